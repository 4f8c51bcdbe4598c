"""How a trace joins the ledger, the pages and the next step. Its larger modules are loaded only when they are asked."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from libhypo.capabilities.trace.events import KINDS
from libhypo.protocol.capability import Capability, Next, is_explained
from libhypo.protocol.events import Event
from libhypo.protocol.guide import ADD, EXPLAINED
from libhypo.protocol.state import Hypothesis, State
from libhypo.suggestions import Suggestion
from libhypo.views.capability import Description, Duty, Views, Weighing, Weighted
from libhypo.views.document import Block, one_line
from libhypo.views.labels import Labels

_DUTY = (
    "Find the best explanation, with no change to any source. Give each lane (code-path, config-env, "
    "measurement-artifact) to a fresh worker, with git hypo brief --lane LANE. git hypo trace then shows the ranking, "
    "and the command for all that is missing. Go on until git hypo trace report succeeds."
)
_ANSWERED = (
    "The question has an answer. If doubt is high and a discriminating probe is recorded, give it a round first. "
    "Else close the topic as explained, with the answer in a sentence."
)


def _renumbered(row: Any, numbers: Mapping[int, int]) -> Any:
    return row | {key: numbers.get(row[key], 0) for key in ("hypothesis", "other") if key in row}


def _is_question(state: State) -> bool:
    """Whether the topic asks why, and names nothing that a fix would have to do."""
    return not (state.framing.get("repro") or state.framing.get("success"))


class Tracing(Capability, Views):
    kinds = KINDS

    def check(self, state: State, kind: str, data: Any, actor: str) -> None:
        if kind in KINDS:
            from libhypo.capabilities.trace.rules import check

            check(state, kind, data)

    def next_step(self, state: State, default: Next) -> Next:
        """Add the trace's next command. It comes after the loop's if the topic has a reproduction or a round."""
        if state.phase in ("repair", "rerank") and _is_question(state) and is_explained(state):
            return Next(default.role, [*default.commands, EXPLAINED])
        if state.phase != "ready" or state.is_fixed:
            return default
        from libhypo.capabilities.trace.completeness import next_command
        from libhypo.capabilities.trace.ranking import rank

        commands = [*filter(None, [next_command(rank(state))]), *[EXPLAINED] * is_explained(state)]
        if not commands:
            return default
        if state.framing.get("repro") or state.rounds:
            return Next(default.role, [*default.commands, *commands])
        return Next(default.role, [*commands, *(other for other in default.commands if other != ADD)])

    def explanation(self, state: State) -> Hypothesis | None:
        from libhypo.capabilities.trace.conclusion import explanation
        from libhypo.capabilities.trace.ranking import rank

        found = explanation(rank(state))
        return found.hypothesis if found else None

    def carry(
        self, ours: State, theirs: State, events: Sequence[Event], numbers: Mapping[int, int]
    ) -> Iterator[tuple[str, Any]]:
        from libhypo.capabilities.trace.record import origin_of

        known = set(map(origin_of, ours.events_of("trace")))
        for event in events:
            if origin_of(event) not in known:
                data = _renumbered(event.data, numbers) | {"origin": origin_of(event)}
                if "bears" in data:
                    data["bears"] = [_renumbered(stance, numbers) for stance in data["bears"]]
                yield event.kind, data

    def describe(self, state: State, event: Event, tr: Labels) -> Description:
        data = event.data
        parts = (f"H{data['hypothesis']}" if "hypothesis" in data else "", data.get("claim") or data.get("lens"))
        if event.kind == "trace.report":
            claim = state.hypothesis(data["hypothesis"]).claim
            return Description(parts[0], headline=f"{tr('Best explanation')}{tr.colon}{one_line(claim, 200)}")
        return Description(": ".join(filter(None, parts)), data.get("message", ""))

    def board(self, state: State) -> Sequence[Block]:
        from libhypo.capabilities.trace.views import board_section

        return board_section(state)

    def weighings(self, state: State, tr: Labels) -> Mapping[int, Weighing]:
        from libhypo.capabilities.trace.conclusion import weighings
        from libhypo.capabilities.trace.ranking import rank

        return weighings(rank(state), tr)

    def snapshots(self, state: State) -> list[str]:
        from libhypo.capabilities.trace.record import report_name

        return [report_name(state)]

    def duty(self, state: State, role: str) -> Duty | None:
        """Ask for a trace in a topic that has only a symptom. One with a reproduction or a round is in the loop."""
        recorded = state.events_of("trace")
        if _is_question(state) and is_explained(state):
            return Duty(_ANSWERED)
        if state.rounds or state.framing.get("repro") or (recorded and recorded[-1].kind == "trace.report"):
            return None
        commands = [Suggestion("brief", "--lane LANE"), Suggestion("trace")]
        return Duty(_DUTY, commands) if recorded or not state.framing.get("success") else None

    def brief(self, state: State, role: str) -> list[Weighted]:
        return [Weighted(self.summary(state), 3)] if role in ("orchestrator", "user") else []

    def summary(self, state: State) -> Sequence[Block]:
        from libhypo.capabilities.trace.brief import summary

        return summary(state)


CAPABILITY = Tracing()
