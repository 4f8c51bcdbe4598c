"""Find the edits that were made before a diagnosis: people try the fix first."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from libhypo.changes.base import base_at_start, commit_of
from libhypo.changes.candidate import Candidate, changes_of, collect
from libhypo.changes.carried import owed_changes
from libhypo.errors import Refused
from libhypo.protocol.capability import kept_changes
from libhypo.protocol.events import Check
from libhypo.source.base import Base
from libhypo.source.model import Source
from libhypo.topic.topic import Topic


class Tried(NamedTuple):
    edits: Candidate  # less the tests
    without: Source  # the code without them, and with the tests

    def only(self, paths: Collection[str]) -> Tried:
        """Return those at these paths, and take the others for a part of the old code."""
        changes, rest = ([c for c in self.edits.changes if (c.path in paths) == is_in] for is_in in (True, False))
        return Tried(self.edits._replace(changes=changes), self.without.apply(rest))


def with_tests(topic: Topic, edits: Candidate, check: Check) -> Tried:
    """Part some edits into the tests, which travel with a check, and the rest."""
    from libhypo.changes.judges import edited_judges
    from libhypo.changes.new_tests import tests_of
    from libhypo.changes.validate import without_judges

    judges = edited_judges(topic, edits.old, edits.changes, [check])
    work = {change.path for change in without_judges(edits.changes, judges)}
    return Tried(edits._replace(changes=[c for c in edits.changes if c.path in work]), edits.old.laid(tests_of(judges)))


def _unedited(topic: Topic) -> Base:
    """Return the source as the topic found it, with the changes that were kept.

    Where the reproduction was green on the uncommitted work at the start, that may be the fix, and counts as edits.
    """
    state, base = topic.state, base_at_start(topic)
    if state.baseline and state.baseline.data["outcome"] == "green" and not state.fixes:
        tracked = topic.sources.reader.committed(base.commit, base.entries)
        base = base.advanced(base.commit, tracked, {})
    if kept := kept_changes(state):
        files = {change.path: change.new for one in kept for change in changes_of(one.attempt.data["files"])}
        mixed = {path: entry for path, entry in files.items() if path in base.entries}
        base = base.advanced(commit_of(topic, kept[-1].approval.id), files, mixed | owed_changes(topic))
    return base


def tried_edits(topic: Topic, check: Check) -> Tried | None:
    """Return the edits since the start or the last kept change, unless no patch could hold them."""
    with suppress(Refused):
        return with_tests(topic, collect(topic.sources, _unedited(topic)), check)
    return None
