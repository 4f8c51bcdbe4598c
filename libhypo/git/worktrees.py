"""List worktrees, repair them after a move, and copy uncommitted work into it."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from libhypo.disk.atomic import copy_file, replace_file
from libhypo.git.checkout import Checkout
from libhypo.git.private import FALLBACK
from libhypo.git.runner import split

HOME = ".worktrees"


class Worktree(NamedTuple):
    root: str
    branch: str  # empty when detached
    is_main: bool  # in a bare repository, whether it has the default branch
    common_dir: str = ""


def list_worktrees(checkout: Checkout) -> list[Worktree]:
    """Return the worktrees that exist on disk, the main one first."""
    found: list[Worktree] = []
    common = checkout.common_dir
    blocks = os.fsdecode(checkout.exact("worktree", "list", "--porcelain", "-z")).split("\0\0")[:-1]
    for index, block in enumerate(blocks):
        facts = {key: value for key, _, value in (line.partition(" ") for line in block.split("\0"))}
        if "bare" in facts:
            continue
        # With a separate git folder, as in a submodule, git names that folder instead of the main worktree.
        root = checkout.root if index == 0 and not checkout.is_linked else os.path.realpath(facts["worktree"])
        if found and found[0].is_main and not root.startswith(found[0].root + "/"):
            root = _repaired(common, found[0].root, root)
        if root == checkout.root or os.path.lexists(root + "/.git"):
            found.append(Worktree(root, facts.get("branch", "").removeprefix("refs/heads/"), index == 0, common))
    if all(worktree.root != checkout.root for worktree in found):  # it was moved by hand
        found.append(Worktree(checkout.root, checkout.exact.text("branch", "--show-current"), False, common))
    if "\0bare" in blocks[0]:
        default = checkout.exact.using(GIT_DIR=common).ask("symbolic-ref", "--short", "-q", "HEAD")
        mains = [tree for name in (default, "main", "master") for tree in found if tree.branch == name][:1]
        found = [*(tree._replace(is_main=True) for tree in mains), *(tree for tree in found if tree not in mains)]
    return found


def worktree_at(worktrees: Iterable[Worktree], root: str) -> Worktree:
    return next(tree for tree in worktrees if tree.root == root)


def _repaired(common_dir: str, main: str, listed: str) -> str:
    """Return where a worktree is, after the project that holds it was moved or copied. Its links are set right.

    `git worktree repair` would also turn the original's worktree over to a copy.
    """
    root = f"{main}/{HOME}/{os.path.basename(listed)}"
    if not (listed.endswith(root[len(main) :]) and os.path.isfile(root + "/.git")):
        return listed
    with open(root + "/.git", "rb") as file:
        git_dir = f"{common_dir}/worktrees/{os.path.basename(os.fsdecode(file.read().strip()))}"
    if not (os.path.isdir(git_dir) and os.access(git_dir, os.W_OK)):
        return listed
    replace_file(root + "/.git", os.fsencode(f"gitdir: {git_dir}\n"))
    replace_file(git_dir + "/gitdir", os.fsencode(f"{root}/.git\n"))
    return root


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


def untracked_paths(checkout: Checkout) -> list[str]:
    """Return the files that git neither tracks nor ignores, and the repositories among them."""
    output = checkout.exact.start("ls-files", "-z", "--others", "--exclude-standard")
    return [path.rstrip("/") for path in split(output.wait()[1])]


def ignored_paths(checkout: Checkout) -> list[str]:
    """Return the ignored files and folders, without what lies inside the folders, and without our own."""
    output = checkout.exact.start("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    paths = split(output.wait()[1])
    # A folder that merely holds nothing but ignored files is listed too, just before them.
    return [
        path.rstrip("/")
        for path, after in zip(paths, [*paths[1:], ""], strict=False)
        if not (path.endswith("/") and after.startswith(path)) and not path.startswith(FALLBACK + "/")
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
