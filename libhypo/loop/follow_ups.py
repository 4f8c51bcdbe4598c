"""What is left when a topic is closed, and the commands that merge it, publish it and clean up after it."""

import os
import shlex
from collections.abc import Collection
from typing import NamedTuple

from libhypo.git.changes import uncommitted
from libhypo.git.checkout import open_checkout
from libhypo.git.commits import hidden_flags
from libhypo.git.runner import split
from libhypo.git.submodules import filled_submodules
from libhypo.protocol.capability import kept_changes
from libhypo.source.path_kinds import is_cache, is_junk, is_under
from libhypo.source.snapshot import ABSENT, fingerprint
from libhypo.source.store import SourceStore
from libhypo.topic.messages import wording
from libhypo.topic.owed import pending_jobs
from libhypo.topic.topic import Topic

PUBLISH = "open a pull request"


class FollowUps(NamedTuple):
    leftovers: dict[str, bool]  # what is uncommitted outside the archive, and whether the main checkout has the same
    commands: dict[str, str]  # by what each does
    has_remote: bool = False


def follow_ups(topic: Topic) -> FollowUps:
    if topic.location.is_homeless:
        return FollowUps({}, {})
    git, main = topic.checkout.exact, topic.worktrees[0]
    is_own = main.is_main and main.root != topic.root
    changes, skipped = uncommitted(topic.checkout), (*topic.archive, *topic.state.framing.get("link", ()))
    edits = {*changes.staged, *changes.unstaged, *(path.rstrip("/") for path in changes.untracked if not is_junk(path))}
    edits -= _owed_paths(topic)
    left = {path: is_own and _is_copy(topic, path) for path in sorted(edits) if not is_under(path, skipped)}
    branch = topic.branch or git.text("rev-parse", "HEAD")
    remotes = git.text("remote").split()
    remote = git.ask("config", "remote.pushDefault") or (
        remotes[0] if remotes and "origin" not in remotes else "origin"
    )
    target = [branch] if topic.branch else [f"{branch}:refs/heads/{topic.state.branch or topic.name}"]
    push = {PUBLISH: _git(topic.root, "push", "-u", remote, *target)}
    commands = push
    if is_own:
        commands = {"merge": _merge(topic, branch, left), **push, "clean up": _clean_up(topic, branch, changes.all())}
    if pending_jobs(topic):  # as in a sandbox; without these commits, the branch lacks the fix
        commit = _git(topic.root, "hypo", "commit", "-t", topic.dated)
        commands = {"commit": commit} | {what: f"{commit} && {command}" for what, command in commands.items()}
    return FollowUps(left, commands, bool(remotes))


def _owed_paths(topic: Topic) -> set[str]:
    return {path for job in pending_jobs(topic) for path, _, _ in job["changes"]}


def _git(folder: str, *words: str) -> str:
    return shlex.join(("git", "-C", folder, *words))


def _is_copy(topic: Topic, path: str) -> bool:
    return fingerprint(topic.worktrees[0].root, path) == fingerprint(topic.root, path)


def _merge(topic: Topic, branch: str, left: Collection[str]) -> str:
    """Return the merge, with a way past the main checkout's uncommitted work. None of that is discarded."""
    root = topic.worktrees[0].root
    main = open_checkout(root)
    changes = uncommitted(main)
    merged = split(main.exact.start("diff", "--name-only", "--no-renames", "-z", f"HEAD...{branch}", "--").wait()[1])
    # A change may undo a part of the work that was carried over, and then the branch shows no trace of either.
    changed = {*merged, *(file["path"] for kept in kept_changes(topic.state) for file in kept.attempt.data["files"])}
    in_the_way = sorted(changes.all() & (changed | _owed_paths(topic)))
    taken_in = set(topic.journal.load("carried") or ()).difference(left)
    aside = _superseded(topic, in_the_way, {*changes.untracked, *taken_in}, branch)
    steps = []
    if hidden := hidden_flags(main, in_the_way):
        flags = ("--no-skip-worktree", "--no-assume-unchanged")
        steps += [_git(root, "update-index", flag, "--", *hidden) for flag in flags]
    if aside:
        stash = ("--literal-pathspecs", "stash", "push", "--include-untracked", "-m", f"before merging {branch}")
        steps.append(_git(root, *stash, "--", *aside))
    is_dirty = changes.staged or set(in_the_way) - set(aside)
    options = [*["--autostash"] * bool(is_dirty), *["--signoff"] * (asked := wording(topic))["signoff"]]
    if asked["ticket"]:
        options += "-m", f"Merge branch {branch}, for {asked['ticket']}"
    steps.append(_git(root, "merge", *options, branch))
    for path, flag in hidden.items():
        steps.append(
            _git(root, "update-index", "--assume-unchanged" if flag == b"h" else "--skip-worktree", "--", path)
        )
    return " && ".join(steps)


def _superseded(topic: Topic, paths: list[str], known: Collection[str], branch: str) -> list[str]:
    """Return the main checkout's files that have to make way: the `known` ones, and those that would conflict."""
    if not paths:
        return []
    from libhypo.git.hunks import merges_cleanly

    root = topic.worktrees[0].root
    main = SourceStore(open_checkout(root)).objects
    old, new = main.committed("HEAD", paths), main.committed(branch, paths)
    theirs = main.on_disk([path for path in paths if fingerprint(root, path) != ABSENT], old)
    blobs = main.blobs([*old.values(), *new.values(), *theirs.values()])
    return [
        path
        for path in paths
        if path in known or not merges_cleanly(*(blobs[side.get(path)] for side in (old, new, theirs)))
    ]


def _clean_up(topic: Topic, branch: str, dirty: Collection[str]) -> str:
    """Return the removal of the worktree. Edits that exist nowhere else go to the stash first."""
    root, artifacts = topic.worktrees[0].root, topic.sources.artifacts()
    steps = []
    if any(not (is_cache(path) or path in artifacts or _is_copy(topic, path)) for path in dirty):
        steps.append(_git(topic.root, "stash", "push", "--include-untracked", "-m", f"left in {branch}"))
    steps += _rescue_submodules(root, topic.root, branch)
    is_forced = dirty or os.path.exists(topic.checkout.path(".gitmodules"))
    steps.append(_git(root, "worktree", "remove", *["--force"] * bool(is_forced), topic.root))
    if topic.branch and topic.state.ending != "abandoned":  # an abandoned one is seldom merged, and holds the record
        steps.append(_git(root, "branch", "-d", branch))
    return " && ".join(steps)


def _rescue_submodules(main: str, tree: str, branch: str) -> list[str]:
    """Return the steps that take work in the worktree's submodules to the user's clones, as branches below `branch`."""
    steps = []
    for path in filled_submodules(open_checkout(tree)):
        theirs, ours = f"{main}/{path}", open_checkout(f"{tree}/{path}")
        if not os.path.lexists(theirs + "/.git"):
            continue
        tips = ours.exact.text("rev-parse", "HEAD", "--branches").split()
        is_ahead = any(open_checkout(theirs).exact.ask("cat-file", "-e", tip) is None for tip in tips)
        edits = (name for name in uncommitted(ours).all() if not is_cache(name) and os.path.isfile(ours.path(name)))
        is_edited = any(fingerprint(theirs, name) != fingerprint(ours.root, name) for name in edits)
        refs = ["+refs/heads/*:refs/heads/{}/*", "+HEAD:refs/heads/{}/detached"]
        if is_edited:
            steps.append(_git(ours.root, "stash", "push", "--include-untracked"))
            refs.append("+refs/stash:refs/heads/{}/uncommitted")
        if is_edited or is_ahead:
            steps.append(_git(theirs, "fetch", ours.root, *(ref.format(branch) for ref in refs)))
        steps += _rescue_submodules(theirs, ours.root, branch)
    return steps
