"""List worktrees, make one, and copy uncommitted work into it."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from libhypo.disk.atomic import copy_file
from libhypo.git.checkout import Checkout
from libhypo.git.runner import split


class Worktree(NamedTuple):
    root: str
    branch: str  # empty when detached
    is_main: bool


def list_worktrees(checkout: Checkout) -> list[Worktree]:
    """Return the worktrees that exist on disk, the main one first."""
    found = []
    blocks = os.fsdecode(checkout.exact("worktree", "list", "--porcelain", "-z")).split("\0\0")[:-1]
    for index, block in enumerate(blocks):
        facts = {key: value for key, _, value in (line.partition(" ") for line in block.split("\0"))}
        # With a separate git folder, as in a submodule, git names that folder instead of the main worktree.
        root = checkout.root if index == 0 and not checkout.is_linked else os.path.realpath(facts["worktree"])
        if root == checkout.root or ("bare" not in facts and os.path.lexists(root + "/.git")):
            found.append(Worktree(root, facts.get("branch", "").removeprefix("refs/heads/"), index == 0))
    if all(worktree.root != checkout.root for worktree in found):  # it was moved by hand
        found.append(Worktree(checkout.root, checkout.exact.text("branch", "--show-current"), False))
    return found


def exclude(checkout: Checkout, path: str) -> None:
    """Hide a root-relative path from git in all worktrees, without editing a tracked file."""
    line = os.fsencode("/" + re.sub(r"[][*?\\ ]", r"\\\g<0>", path))
    file = os.path.join(checkout.common_dir, "info", "exclude")
    os.makedirs(os.path.dirname(file), exist_ok=True)
    with open(file, "a+b") as rules:
        rules.seek(0)
        present = rules.read()
        if line not in present.splitlines():
            rules.write((b"\n" if present[-1:] not in b"\n" else b"") + line + b"\n")


def ignored_paths(checkout: Checkout) -> list[str]:
    """Return the ignored files and folders, without what lies inside the folders."""
    output = checkout.exact.start("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    paths = split(output.wait()[1])
    # A folder that merely holds nothing but ignored files is listed too, just before them.
    return [
        path.rstrip("/")
        for path, after in zip(paths, [*paths[1:], ""], strict=False)
        if not (path.endswith("/") and after.startswith(path))
    ]


def remove_file(root: str, path: str) -> None:
    """Remove a file, and the folders that it leaves empty, short of the one that the user is in."""
    os.unlink(os.path.join(root, path))
    while (path := os.path.dirname(path)) and not os.listdir(folder := os.path.join(root, path)):
        if os.path.samefile(folder, "."):
            break
        os.rmdir(folder)


def copy_work(source: str, target: str, gone: Iterable[str], present: Iterable[str]) -> None:
    for path in gone:
        if os.path.isfile(file := os.path.join(target, path)) or os.path.islink(file):
            remove_file(target, path)
    for path in present:
        copy_file(os.path.join(source, path), os.path.join(target, path))
