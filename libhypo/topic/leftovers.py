"""Tell what runs did to the worktree from what people did."""

import os
import time

from libhypo.ledger.lock import locked
from libhypo.source.path_kinds import is_under
from libhypo.source.snapshot import ABSENT, Snapshot, fingerprint
from libhypo.topic.topic import Topic

CLEAN = "clean"  # as HEAD has it


class Leftovers:
    """For each path that a run changed: its token before the first such run, and after the last."""

    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._paths: dict[str, list[str]] = topic.private.load("leftovers.json") or {}

    def origin(self, path: str, present: str) -> str:
        """What the path would hold had nothing run. A file that a run made stays a leftover, whoever rewrites it."""
        first, last = self._paths.get(path, (present, present))
        return first if last == present or first == ABSENT else present

    def is_leftover(self, path: str) -> bool:
        return path in self._paths and self.origin(path, fingerprint(self._topic.root, path)) in (ABSENT, CLEAN)

    def _is_rewritten(self, path: str, since: int) -> bool:
        file = self._topic.checkout.path(path)
        return os.path.isfile(file) and since <= os.lstat(file).st_mtime_ns <= time.time_ns()

    def note(self, before: Snapshot, after: Snapshot, began: int) -> None:
        """Learn from a run. An untracked file that it wrote again, byte for byte, is its output too."""
        changed = {
            path: now
            for path, now in after.dirty.items()
            if before.dirty.get(path) != now
            or (path in after.untracked and not is_under(path, self._topic.archive) and self._is_rewritten(path, began))
        }
        gone = [path for path in self._paths if path not in before.dirty and path not in after.dirty]
        if (changed or gone) and before.head == after.head:
            with locked(self._topic.checkout.git_dir):
                self._paths = self._topic.private.load("leftovers.json") or {}
                for path, now in changed.items():
                    was = before.dirty.get(path)
                    first = (
                        self.origin(path, was) if was and was != now else ABSENT if path in after.untracked else CLEAN
                    )
                    self._paths[path] = [first, now]
                self._save(gone)

    def forget(self, paths: list[str]) -> None:
        """These are the user's own from now on."""
        if not self._paths.keys().isdisjoint(paths):
            self._save(paths)

    def _save(self, without: list[str]) -> None:
        for path in without:
            self._paths.pop(path, None)
        self._topic.private.save("leftovers.json", self._paths)
