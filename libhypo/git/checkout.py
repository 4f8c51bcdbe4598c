"""Find the checkout that a folder belongs to."""

import os
from collections.abc import Mapping

from libhypo.errors import Failed
from libhypo.git.runner import Git, unhooked_environment

_QUESTIONS = (
    ("--show-toplevel",),
    ("--git-dir",),
    ("--git-common-dir",),
    ("--git-path", "index"),
    ("--git-path", "objects"),
)


class Checkout:
    """One working tree. All paths are absolute.

    `git` is the user's own, with hooks and all. `exact` is for reading facts.
    """

    def __init__(self, git: Git, root: str, git_dir: str, common_dir: str, index: str, objects: str) -> None:
        self.root, self.git_dir, self.common_dir, self.index, self.objects = root, git_dir, common_dir, index, objects
        self.git = Git(root, git.environment)
        self.exact = self.git.exact()

    @property
    def is_linked(self) -> bool:
        return self.git_dir != self.common_dir

    @property
    def is_read_only(self) -> bool:
        """Whether git can store nothing for this checkout, as in an agent's sandbox."""
        return not all(os.access(folder, os.W_OK) for folder in (self.git_dir, self.objects))

    def path(self, relative: str) -> str:
        return os.path.join(self.root, relative)


def open_checkout(folder: str, environment: Mapping[str, str] | None = None) -> Checkout:
    """Return the checkout around `folder`, whatever repository a calling hook is in."""
    git = Git(folder, unhooked_environment() if environment is None else environment)
    exact = git.exact()
    call = exact.start("rev-parse", "--path-format=absolute", *(word for words in _QUESTIONS for word in words))
    answer = call.answer()
    if answer is None:
        if "not a git repository: " in call.stderr and "/worktrees/" in call.stderr:
            raise Failed(
                "moved-worktree",
                "this worktree has lost its repository, as after a move",
                "in the main checkout, run git hypo list, or git worktree repair with this worktree's path",
            )
        if "not a git repository" in call.stderr:
            raise Failed(
                "no-repository",
                f"{os.path.abspath(folder)} is not in a git repository",
                "change to a repository, or make one: git init",
            )
        if "must be run in a work tree" in call.stderr:
            raise Failed(
                "no-worktree",
                "this is a bare repository or a .git folder, with no working tree",
                "change to a checkout, or make one: git worktree add PATH",
            )
        raise Failed("git-failed", f"git rev-parse: {call.stderr}", "fix what git reports, and try again")
    paths = answer.split("\n")
    if len(paths) != len(_QUESTIONS):  # the repository's own path holds a newline
        paths = [exact.text("rev-parse", "--path-format=absolute", *words) for words in _QUESTIONS]
    return Checkout(git, *paths)


def inherited_checkout(folder: str) -> Checkout:
    """Return the checkout that git's own variables name, as in a hook; else the one around `folder`."""
    environment = dict(os.environ)
    index = environment.get("GIT_INDEX_FILE")
    checkout = open_checkout(folder, environment)
    if index is not None and not os.path.isfile(checkout.index):
        raise Failed("no-index", f"GIT_INDEX_FILE names no file: {index}", "unset GIT_INDEX_FILE")
    if "GIT_DIR" not in environment and "GIT_WORK_TREE" not in environment:
        return checkout
    root = checkout.root
    if "GIT_WORK_TREE" not in environment and not checkout.exact.ask("config", "core.worktree"):
        root = _true_root(folder, checkout.git_dir)
    environment.update(GIT_DIR=checkout.git_dir, GIT_WORK_TREE=root)
    return open_checkout(root, environment)


def _true_root(folder: str, git_dir: str) -> str:
    """With GIT_DIR alone, git takes the current folder for the root, even after a `cd`."""
    around = Git(folder, unhooked_environment())
    found = around.ask("rev-parse", "--absolute-git-dir")
    if found is None or not os.path.samefile(found, git_dir):
        raise Failed(
            "foreign-git-dir",
            f"GIT_DIR names {git_dir}, whose working tree is not this folder",
            "set GIT_WORK_TREE too, or unset GIT_DIR",
        )
    return around.text("rev-parse", "--show-toplevel")
