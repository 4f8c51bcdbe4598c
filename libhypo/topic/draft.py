"""A step that is being put together: its events, its files and its commits."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

from libhypo.ledger import files
from libhypo.ledger.codec import seal
from libhypo.ledger.history import History
from libhypo.protocol import rules
from libhypo.protocol.capability import every, routes_in
from libhypo.protocol.events import Event, Prose, Start, Stored
from libhypo.protocol.fold import apply
from libhypo.protocol.shapes import changed_at
from libhypo.protocol.state import State
from libhypo.topic.capability import DecisionRow, StepHooks
from libhypo.topic.topic import Topic
from libhypo.views.document import one_line

if TYPE_CHECKING:
    from libhypo.git.objects import Change


class Undo(TypedDict):
    """How to roll one path back. It is done only while the path still holds what was archived."""

    archived: str  # the file's fingerprint
    entry: str | None  # what takes its place
    copy: str | None  # the same, byte for byte, in the private store
    staged: list[str | None]  # index entries that the archives hold
    index: str | None  # what takes their place


class PendingCommit(TypedDict):
    """What is left to do after a step is in the ledger. It is saved first, so that a crash cannot lose it."""

    event: str
    message: str
    head: str
    changes: list[Sequence[Any]]  # source changes, each a Change
    reviewed: list[str]  # a hook that rewrites one of these makes the approval stale
    source_only: NotRequired[bool]
    undo: NotRequired[dict[str, Undo]]
    undone: NotRequired[bool]


class Draft:
    """Events take effect on `topic.state` at once, and reach the disk together when the step ends."""

    def __init__(self, topic: Topic) -> None:
        self.topic = topic
        self.events: list[Event] = []
        self.jobs: list[PendingCommit] = []

    def _redacted(self, kind: str, data: Any) -> Any:
        for route in routes_in(kind, Prose):
            data = changed_at(data, route, lambda text: self.topic.redactor.output(text) if type(text) is str else text)
        return data

    def _seal(self, parents: list[str], kind: str, data: Any) -> tuple[Event, bytes]:
        event, line = seal(parents, time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), self.topic.actor, kind, data)
        self.events.append(event)
        return event, line

    def begin(self, data: Start) -> Event:
        event, line = self._seal([], "start", self._redacted("start", data))
        self.topic.history = History(self.topic.path(self.topic.layout.ledger), line)
        self.topic.state = State(event)
        return event

    def add(self, kind: str, data: Any, merged: Iterable[str] = ()) -> Event:
        """Check the rules, and record an event. `merged` are further parents."""
        state, data = self.topic.state, self._redacted(kind, data)
        rules.check(state, kind, data, self.topic.actor)
        event, line = self._seal([state.last.id, *merged], kind, data)
        self.topic.history.append(event, line)
        apply(state, event)
        return event

    def store(self, name: str, content: bytes) -> Stored:
        """Write a file into the topic's folder, for an event to vouch for."""
        files.write(self.topic.root, self.topic.path(name), content, durable=True)
        return Stored(path=name, checksum=files.checksum(content))

    def log_decision(self, row: DecisionRow) -> None:
        """Pass a decision on to the capabilities. Call it once no rule can refuse the step any more."""
        for hooks in every(StepHooks):
            hooks.on_decision(self, row)

    def commit(
        self,
        kind: str,
        summary: str,
        body: Iterable[str] = (),
        changes: Iterable[Change] = (),
        reviewed: Iterable[str] = (),
    ) -> PendingCommit:
        """Ask for a commit of the archive as of the last event, with some changes to the source."""
        topic = self.topic
        last = topic.state.last.id
        # Quoted and on one line each, users' words cannot pass for a trailer or for the start of a patch.
        quoted = "\n".join(f"> {one_line(line, 1000)}" for line in body if line)
        parts = (topic.config.subject(kind=kind, summary=summary, topic=topic.name), quoted, f"Hypo-Event: {last}")
        job = PendingCommit(
            event=last,
            message="\n\n".join(filter(None, parts)) + "\n",
            changes=list(changes),
            head=topic.checkout.exact.text("rev-parse", "HEAD"),
            reviewed=list(reviewed),
        )
        self.jobs.append(job)
        return job
