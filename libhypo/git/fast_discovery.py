"""Find the worktrees of an ordinary repository without starting git, for a command that has no time for it."""

import os
from typing import NamedTuple

_STEERING = ("GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_ACROSS_FILESYSTEM")
_UNUSUAL = (b"worktree=", b"worktreeconfig", b"refstorage")


class WorktreeInfo(NamedTuple):
    """One worktree. Both paths are absolute."""

    root: str
    git_dir: str
    branch: str  # empty when detached


def _named_in(file: str, prefix: bytes = b"") -> str:
    with open(file, "rb") as link:
        target = os.fsdecode(link.read(8192).removeprefix(prefix).rstrip(b"\r\n"))
    return os.path.realpath(os.path.join(os.path.dirname(file), target))


def _worktree(root: str, git_dir: str) -> WorktreeInfo:
    with open(git_dir + "/HEAD", "rb") as head:
        return WorktreeInfo(root, git_dir, os.fsdecode(head.read(8192).partition(b"ref: refs/heads/")[2].strip()))


def _ordinary(folder: str) -> list[WorktreeInfo] | None:
    root = os.path.realpath(folder)
    while not os.path.lexists(root + "/.git"):
        if os.path.ismount(root) or os.path.lexists(root + "/HEAD"):
            return None
        root = os.path.dirname(root)
    own = common = root + "/.git"
    if not os.path.isdir(own):
        own = _named_in(own, b"gitdir: ")
        common = _named_in(own + "/commondir")
    with open(common + "/config", "rb") as file:
        config = b"".join(file.read().lower().split())
    is_plain = b"bare=false" in config and not any(word in config for word in _UNUSUAL)
    if not is_plain or not common.endswith("/.git") or os.stat(root).st_uid != os.geteuid():
        return None
    found = [_worktree(root, own), _worktree(os.path.dirname(common), common)]
    for name in sorted(os.listdir(common + "/worktrees")) if os.path.isdir(common + "/worktrees") else ():
        git_dir = f"{common}/worktrees/{name}"
        if os.path.lexists(link := _named_in(git_dir + "/gitdir")):
            found.append(_worktree(os.path.dirname(link), git_dir))
    return list(dict.fromkeys(found))


def find_worktrees(folder: str) -> list[WorktreeInfo]:
    """The worktrees, first the one around `folder`. Git answers wherever the layout or a setting is unusual."""
    try:
        if os.environ.keys().isdisjoint(_STEERING) and (found := _ordinary(folder)):
            return found
    except (OSError, ValueError):
        pass  # git knows more layouts, and words the error if there is one
    from libhypo.git.checkout import open_checkout
    from libhypo.git.worktrees import list_worktrees

    here = open_checkout(folder)
    trees = sorted(list_worktrees(here), key=lambda tree: tree.root != here.root)
    return [
        WorktreeInfo(tree.root, (here if tree.root == here.root else open_checkout(tree.root)).git_dir, tree.branch)
        for tree in trees
    ]
