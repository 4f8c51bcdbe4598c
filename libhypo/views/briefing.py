"""What the user is told before a round, and when rounds stop."""

from collections.abc import Iterator

from libhypo.protocol.state import Hypothesis, State
from libhypo.views.board import hypothesis_table, priority, why_stopped
from libhypo.views.document import Block, Heading, Items, Para, Text, separated
from libhypo.views.findings import own_words
from libhypo.views.labels import Labels, labels_of
from libhypo.views.log import board_change

SUSPECT = (
    "Fixes have failed more than once, so the architecture is suspect: the design itself may be the cause. "
    "Question it before another fix is tried."
)


def _why_it_leads(state: State, hypothesis: Hypothesis, tr: Labels) -> Text:
    traits = hypothesis.traits
    reason = tr(
        "priority {priority} = gain {gain} ÷ cost {cost}; likelihood {likelihood}",
        priority=priority(hypothesis),
        gain=tr(traits["gain"]),
        cost=tr(traits["cost"]),
        likelihood=tr(traits["likelihood"]),
    )
    if hypothesis.number in state.pinned:
        reason = tr("put first by the last reranking; ") + reason
    return tr.field(hypothesis.id, reason)


def round_briefing(state: State) -> Iterator[Block]:
    tr, current = labels_of(state), state.current
    yield Heading(1, f"R{current.number:02} · {current.hypothesis.id}{tr.colon}{current.claim}")
    yield Para(*tr.field("Criterion", current.criterion or tr("the probe is red")))
    yield hypothesis_table(state.ranked(), tr)
    yield Para(tr("Why these lead"), tr.colon.strip())
    yield Items(_why_it_leads(state, hypothesis, tr) for hypothesis in state.queue()[:3])
    if last := next((entry for entry in reversed(state.log) if entry.event.kind == "rank"), None):
        insight = last.event.data["message"]
        changes = [board_change(change, tr) for change in last.changes if change.what != "added"]
        yield Para(
            *tr.field("The last round", separated([*(c for c in changes if c not in insight), insight], tr.semicolon))
        )


def learning(hypothesis: Hypothesis, tr: Labels) -> str:
    """Return the last things that anyone concluded about a hypothesis."""
    events = (event for round_ in hypothesis.rounds for _, event in round_.events)
    said = [own_words(event) for event in events if event.kind in ("review", "cost", "decide")]
    return tr.semicolon.join([*dict.fromkeys(filter(None, said))][-5:])


def escalation_report(state: State) -> Iterator[Block]:
    tr = labels_of(state)
    yield Heading(1, tr("Rounds have stopped") + tr.colon + why_stopped(state, tr))
    if sum(one.strikes for one in state.rounds.values() if not one.fix) >= 2 or "regressions" in state.impasses:
        yield Para(tr(SUSPECT))
    for title, statuses in (
        ("Deferred and failed fixes", ("deferred", "fix-failed")),
        ("Inconclusive hypotheses", ("inconclusive",)),
    ):
        if found := [hypothesis for hypothesis in state.ranked() if hypothesis.status in statuses]:
            yield Heading(2, tr(title))
            yield Items(separated([h.id, tr.toned(h.status), h.claim, learning(h, tr)]) for h in found)
    yield Heading(2, tr("New directions"))
    yield Para(tr("Which cause, layer or source of evidence has not been tried?"))
    yield Heading(2, tr("The framing"))
    yield Para(tr("Is this the real symptom, and the right success criterion?"))
    symptom, success = state.framing.get("symptom", ""), state.framing.get("success", "")
    yield Items([tr.field("Symptom", symptom), tr.field("Success criterion", success)])
    if advice := recommendation(state):
        yield from (Heading(2, tr("The orchestrator recommends")), Para(advice))


def recommendation(state: State) -> str:
    """Return the advice that came with the reranking which stopped the rounds."""
    last = next((entry.event for entry in reversed(state.log) if entry.event.kind == "rank"), None)
    return str(last.data.get("recommendation", "")) if last and last.data["escalation"] else ""
