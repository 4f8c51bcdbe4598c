"""Who wrote a trail. Its format has no column for that, so the worktree keeps the declared names for itself."""

import os
from zlib import crc32

from libhypo.capabilities.trail.locate import Trail
from libhypo.capabilities.trail.store import read_rows
from libhypo.capabilities.trail.table import utc

_NAME_LIMIT = 120  # bytes; twice that is the name of a file


def _folder(trail: Trail, root: str) -> str:
    return f"trail-authors/{crc32(os.fsencode(os.path.relpath(trail.path, root))):08x}"


def note_author(trail: Trail, name: str) -> None:
    """Record that `name` wrote to the trail.

    Each name has one empty file, so that parallel writers need no lock. Its time is that of their last row.
    """
    if trail.checkout is None:
        return
    mark = f"{_folder(trail, trail.checkout.root)}/{os.fsencode(name)[:_NAME_LIMIT].hex()}"
    try:
        os.utime(f"{trail.checkout.git_dir}/hypo/{mark}")
    except OSError:  # the first time, or a git folder that is read-only
        from libhypo.git.private import Private

        with open(Private(trail.checkout).writable(mark), "w"):
            pass


def noted_authors(trail: Trail) -> list[str]:
    """Return the recorded authors, without those who only wrote to an earlier trail of the same name."""
    from datetime import datetime

    from libhypo.git.private import Private

    folder = trail.checkout and Private(trail.checkout).find(_folder(trail, trail.checkout.root))
    first = next((row.ts for row in read_rows(trail.file()) if utc(row.ts)), "")
    began = datetime.fromisoformat(first).timestamp() if first else 0
    since = began - 2 if began <= os.stat(trail.file()).st_mtime + 2 else 0  # file times are coarse; rows can lie
    marks = [mark.name for mark in os.scandir(folder) if mark.stat().st_mtime >= since] if folder else []
    return sorted(bytes.fromhex(mark).decode(errors="ignore") for mark in marks)
