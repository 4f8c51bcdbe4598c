"""Relate paths to their roots, and keep them below a root that may have been cloned from anyone."""

import os
from collections.abc import Iterable, Iterator

from libhypo.errors import Damaged


def confined(root: str, relative: str) -> str:
    """Return the absolute path, provided that no symlink on the way to it leads out of `root` or into .git."""
    path = os.path.normpath(os.path.join(root, relative))
    _require_inside(root, os.path.dirname(path), relative)
    return path


def confined_folder(root: str, relative: str) -> str:
    """Do the same for a folder that will be entered, so that a symlink in its own place counts too."""
    path = os.path.normpath(os.path.join(root, relative))
    _require_inside(root, path, relative)
    return path


def _require_inside(root: str, folder: str, name: str) -> None:
    real = os.path.realpath(folder)
    if not (real + "/").startswith(root + "/") or "/.git/" in real[len(root) :].lower() + "/":
        raise Damaged(
            "outside-worktree",
            f"{name} leads outside the worktree",
            "replace the symlink on that path with a real folder",
        )


def root_of(path: str, roots: Iterable[str]) -> str:
    """Return the innermost of `roots` that is `path` or holds it, or "" if none does. Worktrees lie inside others."""
    return max((root for root in roots if (path + "/").startswith(root + "/")), key=len, default="")


def latest(name: str, folders: Iterable[str]) -> str | None:
    """Return the path of the copy of `name` that was written last, if any of the folders has one."""
    found = [path for folder in folders if os.path.lexists(path := os.path.join(folder, name))]
    return max(found, key=lambda path: os.lstat(path).st_mtime_ns, default=None)


def files_in(root: str, path: str) -> Iterator[str]:
    """Yield the path if it is a file or a symlink, else those below it. Repositories' own folders are left out."""
    file = os.path.join(root, path)
    if os.path.islink(file) or os.path.isfile(file):
        yield path
    elif os.path.isdir(file) and os.access(file, os.R_OK | os.X_OK):
        for name in os.listdir(file):
            yield from files_in(root, f"{path}/{name}") if name != ".git" else ()
