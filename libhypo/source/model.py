"""A version of the code, as a value."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from libhypo.git.objects import GITLINK, SYMLINK, Change, Entry, Objects, Overlay


class Symlink(bytes):
    """A symlink's target, in place of a file's content."""


class Source(NamedTuple):
    """A commit, and what differs from it. So the cost of working with one follows the changed paths."""

    commit: str  # a full id; empty before the first commit
    overlay: Overlay = {}

    def laid(self, entries: Overlay) -> Source:
        """Return this source with more entries laid over it."""
        return Source(self.commit, {**self.overlay, **entries})

    def apply(self, changes: Iterable[Change]) -> Source:
        return self.laid({change.path: change.new for change in changes})

    def entries(self, objects: Objects, paths: Collection[str]) -> dict[str, Entry | None]:
        rest = [path for path in paths if path not in self.overlay] if self.commit else []
        committed = objects.committed(self.commit, rest)
        return {path: self.overlay.get(path, committed.get(path)) for path in paths}

    def read(self, objects: Objects, paths: Collection[str]) -> dict[str, bytes]:
        """Return the content of those paths that hold a file or a symlink."""
        found = {path: entry for path, entry in self.entries(objects, paths).items() if entry and entry.mode != GITLINK}
        blobs = objects.blobs(found.values())
        return {path: Symlink(blobs[entry]) if entry.mode == SYMLINK else blobs[entry] for path, entry in found.items()}
