"""Keep paths below a root that may have been cloned from anyone."""

import os

from libhypo.errors import Damaged


def confined(root: str, relative: str) -> str:
    """Return the absolute path, provided that no symlink on the way to it leads out of `root` or into .git."""
    path = os.path.normpath(os.path.join(root, relative))
    folder = os.path.realpath(os.path.dirname(path))
    if not (folder + "/").startswith(root + "/") or "/.git/" in folder[len(root) :].lower() + "/":
        raise Damaged(
            "outside-worktree",
            f"{relative} leads outside the worktree",
            "replace the symlink on that path with a real folder",
        )
    return path
