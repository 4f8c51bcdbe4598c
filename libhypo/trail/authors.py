"""Who wrote a trail. Its format has no column for that, so the worktree keeps the declared names for itself."""

import os
from zlib import crc32

from libhypo.trail.choice import Trail

_NAME_LIMIT = 120  # bytes; twice that is the name of a file


def _folder(trail: Trail, root: str) -> str:
    return f"trail-authors/{crc32(os.fsencode(os.path.relpath(trail.path, root))):08x}"


def note_author(trail: Trail, name: str) -> None:
    """One empty file for each name, so that parallel writers need no lock."""
    if trail.home is None:
        return
    mark = f"{_folder(trail, trail.home.root)}/{os.fsencode(name)[:_NAME_LIMIT].hex()}"
    if not os.path.exists(f"{trail.home.git_dir}/hypo/{mark}"):
        from libhypo.git.checkout import open_checkout
        from libhypo.git.private import Private

        with open(Private(open_checkout(trail.home.root)).writable(mark), "w"):
            pass


def noted_authors(trail: Trail) -> list[str]:
    from libhypo.git.checkout import open_checkout
    from libhypo.git.private import Private

    folder = trail.home and Private(open_checkout(trail.home.root)).find(_folder(trail, trail.home.root))
    return sorted(bytes.fromhex(mark).decode(errors="ignore") for mark in os.listdir(folder)) if folder else []
