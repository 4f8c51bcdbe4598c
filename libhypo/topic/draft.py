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
from libhypo.protocol.events import Event, Local, Prose, Start, Stored
from libhypo.protocol.fold import apply
from libhypo.protocol.shapes import changed_at
from libhypo.protocol.state import State
from libhypo.topic.capability import DecisionRow, StepHooks
from libhypo.topic.gate import REASONS, why_local
from libhypo.topic.journal import FILES
from libhypo.topic.project import Project
from libhypo.topic.topic import Topic
from libhypo.views.labels import labels_of

if TYPE_CHECKING:
    from libhypo.git.objects import Change


class Undo(TypedDict):
    """How to roll one path back. It is done only while the path still holds what was archived."""

    archived: str  # the file's fingerprint
    entry: str | None  # what takes its place
    copy: str | None  # the same, byte for byte, in the private store
    is_raw: NotRequired[bool]  # the blob is the file, whatever a checkout would make of it
    mode: NotRequired[int]  # its permissions
    folders: NotRequired[dict[str, int]]  # those above it that have to be there, and their permissions
    staged: list[str | None]  # index entries that the archives hold
    index: str | None  # what takes their place


class PendingCommit(TypedDict):
    """What is left to do after a step is in the ledger. It is saved first, so that a crash cannot lose it."""

    event: str
    kind: str
    summary: str
    body: list[str]
    headline: NotRequired[str]  # what a change to the source does, in its author's words
    reworded: NotRequired[str]  # the user's own message
    head: str
    changes: list[Sequence[Any]]  # source changes, each a Change
    reviewed: list[str]  # a change to one of these makes the approval stale
    seen: dict[str, str]  # the fingerprints of both
    pages: NotRequired[dict[str, str]]  # that do not follow from the ledger alone
    source_only: NotRequired[bool]
    replaces: NotRequired[str]  # the approval that is stale, and whose commit is no longer owed
    is_thorough: NotRequired[bool]  # every page is made again
    is_rejected: NotRequired[bool]  # by git, or waiting behind one that is
    undo: NotRequired[dict[str, Undo]]
    undone: NotRequired[bool]


def redacted(project: Project, kind: str, data: Any) -> Any:
    """Return an event's data without the secrets in its prose."""
    for route in routes_in(kind, Prose):
        data = changed_at(data, route, lambda text: project.redactor.output(text) if type(text) is str else text)
    return data


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Draft:
    """Events take effect on `topic.state` at once, and reach the disk together when the step ends."""

    def __init__(self, topic: Topic, owed: list[PendingCommit]) -> None:
        self.topic, self.owed = topic, owed  # by earlier steps
        self.events: list[Event] = []
        self.jobs: list[PendingCommit] = []

    def _seal(self, parents: list[str], kind: str, data: Any) -> tuple[Event, bytes]:
        event, line = seal(parents, now(), self.topic.actor, kind, data)
        self.events.append(event)
        return event, line

    def begin(self, data: Start) -> Event:
        event, line = self._seal([], "start", redacted(self.topic, "start", data))
        self.topic.history = History(self.topic.path(self.topic.layout.ledger), line)
        self.topic.state = State(event)
        return event

    def add(self, kind: str, data: Any, merged: Iterable[str] = ()) -> Event:
        """Check the rules, and record an event. `merged` are further parents."""
        state, data = self.topic.state, redacted(self.topic, kind, data)
        rules.check(state, kind, data, self.topic.actor)
        event, line = self._seal([state.last.id, *merged], kind, data)
        self.topic.history.append(event, line)
        apply(state, event)
        return event

    def store(self, name: str, content: bytes, local: Local | None = None) -> Stored:
        """Put a file in the journal, for an event to vouch for. It is `local` if the caller or the gate says so."""
        topic, file = self.topic, Stored(path=name, checksum=files.checksum(content))
        known = topic.state.files.get(name, file).get("local")
        if local := local or known or why_local(topic, content):
            file["local"] = local
            if not known:
                topic.listener.notice(f"{name} stays local, in no commit: {REASONS[local]}")
        topic.journal.write(FILES + name, content, is_secret=bool(local))
        return file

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
        from libhypo.source.snapshot import fingerprint

        topic, changes, reviewed = self.topic, list(changes), list(reviewed)
        job = PendingCommit(
            event=topic.state.last.id,
            kind=kind,
            summary=summary,
            body=list(body),
            changes=list(changes),
            head="" if topic.location.is_homeless else topic.checkout.exact.ask("rev-parse", "HEAD") or "",
            reviewed=reviewed,
            seen={path: fingerprint(topic.root, path) for path in (*reviewed, *(change.path for change in changes))},
        )
        self.jobs.append(job)
        return job

    def commit_record(self, body: Iterable[str] = ()) -> None:
        """Ask for a commit of the archive alone, where no step gives it a subject."""
        self.commit("board", labels_of(self.topic.state)("update {topic}", topic=self.topic.name), body)
