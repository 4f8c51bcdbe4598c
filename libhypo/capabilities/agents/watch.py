"""Tell whether someone edited the source, apart from what the tool's own steps and runs did to it."""

from collections.abc import Sequence

from libhypo.git.changes import start_tree_diff
from libhypo.git.runner import split
from libhypo.loop import content
from libhypo.protocol.events import Event
from libhypo.source.path_kinds import is_under
from libhypo.source.snapshot import fingerprint
from libhypo.topic.leftovers import Leftovers
from libhypo.topic.topic import Topic


class Watch:
    def __init__(self, topic: Topic) -> None:
        self._topic, self._before = topic, content.source(topic)
        leftovers = Leftovers(topic)
        self._origins = {path: leftovers.origin(path, was) for path, was in self._before.dirty.items()}
        self._strays = set(filter(leftovers.is_leftover, self._before.dirty))

    def edited(self, recorded: Sequence[Event]) -> list[str]:
        """Since the watch began, committed or not. `recorded` are the events of that time."""
        topic, before = self._topic, self._before
        after, leftovers = content.source(topic), Leftovers(topic)
        paths = {*before.dirty, *after.dirty}
        if before.head != after.head:
            paths.update(split(start_tree_diff(topic.checkout.exact, before.head, after.head).output()))
        for event in recorded:
            paths.difference_update(event.data.get("rollback", {}).get("paths", ()))
            paths.difference_update(event.data["paths"] if event.kind.endswith("stale") else ())

        def is_same(path: str) -> bool:
            now = after.dirty.get(path) or fingerprint(topic.root, path)
            if path in before.dirty and (
                now == before.dirty[path] or leftovers.origin(path, now) == self._origins[path]
            ):
                return True
            return path in self._strays or (path not in before.dirty and leftovers.is_leftover(path))

        return sorted(path for path in paths if not is_under(path, topic.archive) and not is_same(path))
