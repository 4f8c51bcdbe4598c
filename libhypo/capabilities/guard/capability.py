"""How the guard joins the ledger, the pages and the core's steps."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from libhypo.capabilities.guard import views
from libhypo.capabilities.guard.events import KINDS
from libhypo.capabilities.guard.statuses import cited_runs, finding_statuses
from libhypo.errors import Refused
from libhypo.protocol.capability import Capability
from libhypo.protocol.events import Event
from libhypo.protocol.state import State
from libhypo.topic.capability import StepHooks
from libhypo.views.capability import Description, Views, Weighted
from libhypo.views.document import Block, Heading, Items, Text
from libhypo.views.labels import Labels, labels_of

if TYPE_CHECKING:
    from libhypo.git.objects import Change
    from libhypo.source.model import Source
    from libhypo.topic.project import Project
    from libhypo.topic.topic import Topic


class Guard(Capability, Views, StepHooks):
    kinds = KINDS

    def check(self, state: State, kind: str, data: Any, actor: str) -> None:
        if kind in ("guard.finding", "guard.revise") and len(cited_runs(state, data)) != len(data["runs"]):
            raise Refused("no-run", "a finding cites a run that is not recorded", "git hypo finding -h")

    def carry(
        self, ours: State, theirs: State, events: Sequence[Event], numbers: Mapping[int, int]
    ) -> Iterator[tuple[str, Any]]:
        """Yield the events to repeat. A repeated finding gets a new id, which its revisions then have to name."""
        from libhypo.capabilities.guard.gate import consents

        originals = {finding.event.id: finding.event.data for finding in finding_statuses(theirs)}
        live = consents(theirs)
        for event in () if ours.ending else events:
            if event.kind == "guard.revise":
                twins = [one for one in finding_statuses(ours) if one.event.data == originals.get(event.data["of"])]
                yield from ((event.kind, event.data | {"of": twin.event.id}) for twin in twins[:1])
            elif event in live or (
                event.kind == "guard.finding" and all(one.event.data != event.data for one in finding_statuses(ours))
            ):
                yield event.kind, event.data

    def describe(self, state: State, event: Event, tr: Labels) -> Description:
        return Description(reason=event.data.get("message") or event.data.get("reason", ""))

    def board(self, state: State) -> Sequence[Block]:
        return views.board_blocks(state)

    def brief(self, state: State, role: str) -> Iterator[Weighted]:
        if role in ("orchestrator", "diagnostician") and (found := views.open_findings(state, Labels())):
            yield Weighted([Heading(2, "Open findings"), Items(found)], 3)

    def risks(self, state: State) -> Sequence[Text]:
        tr = labels_of(state)
        return [*views.open_findings(state, tr), *views.acceptances(state, tr)]

    def open_defects(self, state: State) -> list[str]:
        return [finding.name for finding in finding_statuses(state) if finding.status == "reproduced"]

    def before_keep(self, topic: Topic, paths: Collection[str], then: str) -> None:
        from libhypo.capabilities.guard.gate import require_accepted

        require_accepted(topic, paths, then)

    def user_judged(self, topic: Topic, paths: Collection[str]) -> list[str]:
        from libhypo.capabilities.guard.base import surfaces_of

        return list(filter(surfaces_of(topic).__contains__, paths))

    def hidden_errors(
        self, project: Project, old: Source, changes: Sequence[Change]
    ) -> Sequence[tuple[str, int, str]] | None:
        from libhypo.capabilities.guard.scan import scan_changes

        found = scan_changes(project.checkout, project.sources.reader, old, changes)
        return None if found is None else [(one.path, one.line, f"{one.kind}: {one.text}") for one in found]

    def review_notes(self, topic: Topic) -> Sequence[Block]:
        from libhypo.capabilities.guard.notes import topic_notes

        return topic_notes(topic)


CAPABILITY = Guard()
