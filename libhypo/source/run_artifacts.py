"""Tell what runs did to the worktree from what people did."""

import os
import time

from libhypo.disk.lock import locked
from libhypo.git.checkout import Checkout
from libhypo.git.private import Private
from libhypo.source.path_kinds import is_under
from libhypo.source.snapshot import ABSENT, Snapshot, fingerprint

CLEAN = "clean"  # as HEAD has it


class RunArtifacts:
    """For each path that a run changed: its fingerprint before the first such run, and after the last."""

    def __init__(self, checkout: Checkout, private: Private, records: tuple[str, ...]) -> None:
        self._checkout, self._private, self._records = checkout, private, records
        self._paths: dict[str, list[str]] = private.load("leftovers.json") or {}

    def without_runs(self, path: str, present: str) -> str:
        """Return a path's fingerprint had nothing run. A file that a run made stays its output, whoever rewrites it."""
        first, last = self._paths.get(path, (present, present))
        return first if last == present or first == ABSENT else present

    def __contains__(self, path: str) -> bool:
        """Whether a path differs from HEAD only by what runs did."""
        return path in self._paths and self.without_runs(path, fingerprint(self._checkout.root, path)) in (
            ABSENT,
            CLEAN,
        )

    def _is_rewritten(self, path: str, since: int) -> bool:
        file = self._checkout.path(path)
        return os.path.isfile(file) and since <= os.lstat(file).st_mtime_ns <= time.time_ns()

    def note(self, before: Snapshot, after: Snapshot, began: int) -> None:
        """Learn from a run. An untracked file that it wrote again, byte for byte, is its output too."""
        changed = {
            path: now
            for path, now in after.dirty.items()
            if before.dirty.get(path) != now
            or (path in after.untracked and not is_under(path, self._records) and self._is_rewritten(path, began))
        }
        gone = [path for path in self._paths if path not in before.dirty and path not in after.dirty]
        if (changed or gone) and before.head == after.head:
            with locked(self._checkout.git_dir):
                self._paths = self._private.load("leftovers.json") or {}
                for path, now in changed.items():
                    was = before.dirty.get(path)
                    first = (
                        self.without_runs(path, was)
                        if was and was != now
                        else ABSENT
                        if path in after.untracked
                        else CLEAN
                    )
                    self._paths[path] = [first, now]
                self._save(gone)

    def forget(self, paths: list[str]) -> None:
        """Count these as the user's own from now on."""
        if not self._paths.keys().isdisjoint(paths):
            self._save(paths)

    def _save(self, without: list[str]) -> None:
        for path in without:
            self._paths.pop(path, None)
        self._private.save("leftovers.json", self._paths)
