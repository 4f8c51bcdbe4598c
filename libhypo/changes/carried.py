"""The uncommitted work that a topic began with, and which earlier work may be committed with a change."""

import os
from collections.abc import Mapping

from libhypo.changes.base import base_at_start
from libhypo.changes.candidate import Candidate
from libhypo.changes.sides import earlier_work
from libhypo.changes.terms import Scope
from libhypo.git.commits import hidden_flags
from libhypo.git.objects import Change, Entry
from libhypo.source.path_kinds import is_secret_file, is_test
from libhypo.topic.gate import SIZE_LIMIT
from libhypo.topic.owed import pending_jobs
from libhypo.topic.topic import Topic


def owed_changes(topic: Topic) -> dict[str, Entry | None]:
    """Return the approved files whose commits git has not let through yet."""
    return {path: Entry.parse(new) for job in pending_jobs(topic) for path, _, new in job["changes"]}


def carried_work(topic: Topic, candidate: Candidate) -> dict[str, Change]:
    """Return what `start` copied and is still uncommitted, less what may never be committed unasked."""
    carried = set(topic.journal.load("carried") or ())
    earlier = earlier_work(topic.sources, candidate, {}) if carried else {}
    return _committable(topic, {path: earlier[path] for path in earlier if path in carried})


def _committable(topic: Topic, work: Mapping[str, Change]) -> dict[str, Change]:
    hidden = hidden_flags(topic.checkout, work)
    return {
        path: change
        for path, change in work.items()
        if path not in hidden
        and (change.old or not is_secret_file(path))
        and not (os.path.isfile(file := topic.checkout.path(path)) and os.path.getsize(file) > SIZE_LIMIT)
    }


def scope_of(topic: Topic, candidate: Candidate) -> Scope:
    """Return what a topic knows of the work round a change.

    In a checkout of the user's own, an edit to tracked source from before the topic is never committed unasked.
    """
    owed = owed_changes(topic)
    if not (earlier := earlier_work(topic.sources, candidate, owed)):
        return Scope(owed=owed)
    start, carried = base_at_start(topic), set(topic.journal.load("carried") or ())
    known = {*start.fingerprints, *topic.state.start.data["dirty"], *carried}
    older = {path: start.entries.get(path, earlier[path].new) for path in earlier if path in known}
    own = () if topic.has_own_worktree else older
    free = {
        path: change
        for path, change in earlier.items()
        if path not in own or (path not in candidate.paths and (not change.old or is_test(path)))
    }
    return Scope(owed=owed, older=older, takeable=_Harmless(topic, _committable(topic, free)))


class _Harmless:
    """The files that bring no secret. Each is read only when it is asked for."""

    def __init__(self, topic: Topic, work: Mapping[str, Change]) -> None:
        self._topic, self._work = topic, work
        self._known: dict[object, bool] = {}

    def __contains__(self, path: object) -> bool:
        if path not in self._known and isinstance(path, str) and (change := self._work.get(path)):
            blobs, has_secret = self._topic.sources.objects.blobs(change[1:]), self._topic.redactor.secret_in
            self._known[path] = bool(has_secret(blobs[change.old])) or not has_secret(blobs[change.new])
        return self._known.get(path, False)
