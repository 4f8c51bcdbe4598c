"""Give a topic its own branch and worktree, or find the ones that it had."""

import os
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from libhypo.errors import Failed, Refused
from libhypo.git.changes import uncommitted
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.git.commits import hidden_flags
from libhypo.git.runner import joined, split
from libhypo.git.worktrees import copy_work, exclude, list_worktrees
from libhypo.ledger.layout import FOLDER, SETTINGS, Layout, branch_name
from libhypo.loop.collectors import collector_advice
from libhypo.source.snapshot import ABSENT, fingerprint
from libhypo.topic.config import Config
from libhypo.topic.listener import Listener
from libhypo.topic.locate import archive_root, find_topics


class TopicBranch(NamedTuple):
    """A branch that holds a topic."""

    is_own: bool
    is_local: bool
    size: int
    ref: str
    name: str


def find_on_branches(checkout: Checkout, root: str, name: str) -> TopicBranch | None:
    """Return the best branch, local or remote, from which to resume a topic that no worktree has."""
    git = checkout.exact
    refs = git.text("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes").split()
    answers = git.text(
        "cat-file",
        "--batch-check=%(objecttype) %(objectname)",
        stdin=os.fsencode("".join(f"{ref}:{root}\n" for ref in refs)),
    ).splitlines()
    trees: dict[str, list[str]] = {}
    for ref, answer in zip(refs, answers, strict=False):
        if answer.startswith("tree "):
            trees.setdefault(answer[5:], []).append(ref)
    found = []
    for tree, holders in trees.items():
        for dated in split(git("ls-tree", "-z", "--name-only", tree)):
            match = FOLDER.fullmatch(dated)
            if (
                match
                and name in (dated, match[2])
                and (size := git.ask("cat-file", "-s", f"{tree}:{dated}/{Layout(match[2]).ledger}"))
            ):
                found += [
                    TopicBranch(
                        ref.endswith("/" + branch_name(match[2])),
                        ref.startswith("refs/heads/"),
                        int(size),
                        ref,
                        match[2],
                    )
                    for ref in holders
                ]
    return max(found, default=None)


def make_worktree(here: Checkout, name: str, start: str) -> Checkout:
    """The topic's worktree, on its branch at `start`. One that an interrupted start left is taken up again."""
    if here.is_read_only:
        raise Failed(
            "read-only",
            f"{name} needs a worktree, and git can make none while {here.git_dir} is read-only",
            f"run this one step outside the sandbox, or ask the user to: git hypo start {name}",
        )
    trees = list_worktrees(here)
    branch, home = branch_name(name), _home(here, trees[0].root)
    path = os.path.join(home, branch)
    if home.startswith(trees[0].root + "/"):
        exclude(here, home[len(trees[0].root) + 1 :] + "/")
    if made := next((tree for tree in trees if tree.branch == branch), None):
        checkout = open_checkout(made.root)
        if os.path.exists(checkout.index):
            return checkout
        here.git("worktree", "remove", "--force", "--force", made.root)  # its checkout never finished
    tip = here.exact.ask("rev-parse", "--verify", "--quiet", f"refs/heads/{branch}")
    if start == f"refs/heads/{branch}":
        words = [path, branch]
    elif tip is None or here.exact.ask("merge-base", "--is-ancestor", tip, start) is not None:
        words = ["-B", branch, *(["--no-track"] if not start.endswith("/" + branch) else []), path, start]
    else:
        raise Refused(
            "branch-taken",
            f"the branch {branch} exists, and holds other work than this topic",
            f"rename it (git branch -m {branch} NEW), or pass --in-place",
        )
    if os.path.isdir(path) and os.listdir(path):
        raise Refused(
            "folder-taken",
            f"{path} exists, and is not this topic's worktree",
            "move it away, or pick another name, and run git hypo start again",
        )
    if tip:
        here.git.ask("worktree", "remove", "--force", "--force", path)  # forgets one whose folder was deleted
    try:
        here.git("worktree", "add", "--quiet", *words)
    except Failed as error:
        _remove(here, path, "" if tip else branch)
        hint = "fix what git reports; or, where a filter or a hook works only in this checkout, pass --in-place"
        raise Failed(error.code, error.message, hint) from None
    made_now = open_checkout(path)
    if made_now.exact.ask("config", "--bool", "core.sparseCheckout") == "true":  # else git would hide the archive
        made_now.git("sparse-checkout", "add", archive_root(here.root))
    return made_now


def _home(here: Checkout, main: str) -> str:
    """Return the folder of the topics' worktrees."""
    return os.path.realpath(os.path.join(main, os.path.expanduser(Config(here.root).worktrees)))


def _remove(here: Checkout, path: str, branch: str) -> None:
    here.exact.ask("worktree", "remove", "--force", "--force", path)
    if branch:
        here.exact.ask("branch", "-D", branch)
    with suppress(OSError):
        os.rmdir(os.path.dirname(path))


@contextmanager
def new_worktree(here: Checkout, name: str, start: str, listener: Listener) -> Iterator[Checkout]:
    """Yield a new topic's worktree. If the topic cannot be begun there, it is removed with its branch."""
    is_new = here.exact.ask("rev-parse", "--verify", "--quiet", f"refs/heads/{branch_name(name)}") is None
    there = make_worktree(here, name, start)
    try:
        yield there
    except BaseException:
        if is_new and not find_topics(list_worktrees(here), there.root, name):
            _remove(here, there.root, branch_name(name))
        raise
    if there.root.startswith(here.root + "/"):
        for advice in collector_advice(here.root, os.path.dirname(there.root)[len(here.root) + 1 :]):
            listener.notice(advice)


def copy_uncommitted(here: Checkout, there: Checkout, only: Container[str] | None = None) -> list[str]:
    """Copy the uncommitted work, less other repositories. Return its paths."""
    changes, edited_there = uncommitted(here), uncommitted(there).all()
    tracked = {*changes.staged, *changes.unstaged}
    settings = [SETTINGS] if os.path.isfile(here.path(SETTINGS)) and not os.path.lexists(there.path(SETTINGS)) else []
    paths = sorted({*tracked, *changes.untracked, *settings})
    paths = [
        path for path in paths if not os.path.lexists(here.path(path + "/.git")) and (only is None or path in only)
    ]
    gone = {path for path in paths if fingerprint(here.root, path) == ABSENT}
    copy_work(
        here.root,
        there.root,
        gone - edited_there,
        [path for path in paths if path not in gone and path not in edited_there],
    )
    hidden = hidden_flags(here, tracked)
    there.git.start("update-index", "-z", "--assume-unchanged", "--stdin", stdin=joined(hidden)).wait()
    return paths
