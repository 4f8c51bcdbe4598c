"""What the user is told before a round, and when rounds stop."""

from collections.abc import Iterator

from libhypo.protocol.state import Hypothesis, State
from libhypo.views.board import hypothesis_table, priority, why_stopped
from libhypo.views.document import Block, Heading, Items, Para, Text, separated
from libhypo.views.labels import Labels, labels_of
from libhypo.views.log import board_change


def _why_it_leads(state: State, hypothesis: Hypothesis, say: Labels) -> Text:
    traits = hypothesis.traits
    reason = say(
        "priority {priority} = gain {gain} ÷ cost {cost}; likelihood {likelihood}",
        priority=priority(hypothesis),
        gain=say(traits["gain"]),
        cost=say(traits["cost"]),
        likelihood=say(traits["likelihood"]),
    )
    return say.field(
        hypothesis.id, say("put first by the last reranking; ") * (hypothesis.number in state.pinned), reason
    )


def round_briefing(state: State) -> Iterator[Block]:
    say, current = labels_of(state), state.current
    yield Heading(1, f"R{current.number:02} · {current.hypothesis.id}{say.colon}{current.claim}")
    yield Para(*say.field("Criterion", current.criterion or say("the probe is red")))
    yield hypothesis_table(state.ranked(), say)
    yield Para(say("Why these lead"), say.colon.strip())
    yield Items(_why_it_leads(state, hypothesis, say) for hypothesis in state.queue()[:3])
    if last := next((entry for entry in reversed(state.log) if entry.event.kind == "rank"), None):
        insight = last.event.data["message"]
        changes = [board_change(change, say) for change in last.changes if change.what != "added"]
        yield Para(*say.field("The last round", separated([*(c for c in changes if c not in insight), insight], "; ")))


def learning(hypothesis: Hypothesis) -> str:
    """The last thing that anyone concluded about a hypothesis."""
    said = [
        event for told in hypothesis.rounds for _, event in told.story if event.kind in ("review", "cost", "decide")
    ]
    return "; ".join(dict.fromkeys(filter(None, (event.data["message"] for event in said[-3:]))))


def escalation_report(state: State) -> Iterator[Block]:
    say = labels_of(state)
    yield Heading(1, say("Rounds have stopped") + say.colon + why_stopped(state, say))
    for title, statuses in (
        ("Deferred and failed fixes", ("deferred", "fix-failed")),
        ("Inconclusive hypotheses", ("inconclusive",)),
    ):
        if found := [hypothesis for hypothesis in state.ranked() if hypothesis.status in statuses]:
            yield Heading(2, say(title))
            yield Items(separated([h.id, say.toned(h.status), h.claim, learning(h)]) for h in found)
    yield Heading(2, say("New directions"))
    yield Para(say("Which cause, layer or source of evidence has not been tried?"))
    yield Heading(2, say("The framing"))
    yield Para(say("Is this the real symptom, and the right success criterion?"))
    yield Items(
        [
            say.field("Symptom", state.framing.get("symptom", "")),
            say.field("Success criterion", state.framing.get("success", "")),
        ]
    )
