"""Keep paths below a root that may have been cloned from anyone."""

import os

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
