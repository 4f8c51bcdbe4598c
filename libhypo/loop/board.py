"""The orchestrator's and the user's steps: keep the board, open a round, decide, rerank."""

from collections.abc import Sequence
from typing import cast

from libhypo.errors import Refused, UsageError
from libhypo.protocol import rules
from libhypo.protocol.events import Add, Check, Choice, Decide, Event, Open, Rank, Revise, Status, Traits
from libhypo.protocol.guide import ADD
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.labels import labels_of


def _recorded(topic: Topic, traits: Traits) -> Traits:
    if "claim" in traits and not traits["claim"].strip():
        raise UsageError("no-claim", "the claim is empty", ADD)
    traits = cast(
        Traits,
        {key: value.strip() if isinstance(value, str) and key != "expect" else value for key, value in traits.items()},
    )
    if traits.keys() & {"probe", "expect"}:
        from libhypo.loop.commands import portable, require_pattern

        require_pattern(traits.get("expect", ""), "--expect")
        for key in ("probe", "expect"):
            if key in traits:
                traits[key] = portable(topic, traits[key])
    return traits


def draft_hypothesis(draft: Draft, traits: Traits, unmeasurable: bool = False) -> Event:
    topic = draft.topic
    return draft.add(
        "add",
        Add(
            hypothesis=len(topic.state.hypotheses) + 1,
            traits=_recorded(topic, traits),
            status="inconclusive" if unmeasurable else "pending",
        ),
    )


def add(topic: Topic, traits: Traits, unmeasurable: bool = False) -> Event:
    with writing(topic) as draft:
        return draft_hypothesis(draft, traits, unmeasurable)


def draft_revision(
    draft: Draft, hypothesis: str | int, traits: Traits, reason: str, status: Status | None = None
) -> Event | None:
    """Revise a hypothesis. Return None if that would change nothing."""
    state = draft.topic.state
    target = state.hypothesis(hypothesis)
    changed = {
        key: value for key, value in _recorded(draft.topic, traits).items() if value != target.traits.get(key, "")
    }
    data = Revise(hypothesis=target.number, traits=cast(Traits, changed), reason=reason)
    if status and status != target.status:
        data["status"] = status
        if state.phase == "ready" and status == "moot" and state.pending == {target.number}:
            data["escalation"] = state.new_impasses(0)
    return draft.add("revise", data) if changed or "status" in data else None


def revise(
    topic: Topic, hypothesis: str | int, traits: Traits, reason: str, status: Status | None = None
) -> Event | None:
    with writing(topic) as draft:
        return draft_revision(draft, hypothesis, traits, reason, status)


def draft_round(draft: Draft, hypothesis: str | int | None, why: str, check: Check | None) -> Event:
    state = draft.topic.state
    rules.allow(state, "round")
    if hypothesis is None and not state.pending:
        raise Refused("nothing-pending", "no hypothesis is pending", rules.next_hint(state))
    target = state.queue()[0] if hypothesis is None else state.hypothesis(hypothesis)
    data = Open(round=state.last_round + 1, hypothesis=target.number, why=why)
    if check:
        data["check"] = check
    return draft.add("round", data)


def open_round(topic: Topic, hypothesis: str | int | None = None, why: str = "", check: Check | None = None) -> Event:
    """Open a round on a hypothesis, by default the top pending one. `check` is the probe that it plans to run."""
    with writing(topic) as draft:
        return draft_round(draft, hypothesis, why, check)


def decide(topic: Topic, choice: Choice, message: str = "", hypothesis: str | int | None = None) -> Event:
    """Record the user's word. Away from the cost gate, `fix` takes up the deferred fix of a hypothesis."""
    if choice == "fix":
        from libhypo.loop.deferred import round_to_take_up, take_up

        if round_ := round_to_take_up(topic.state, hypothesis):
            return take_up(topic, round_.number, message)
    if choice == "defer":
        from libhypo.loop.retract import defer

        return defer(topic, message)
    with writing(topic) as draft:
        return draft.add("decide", Decide(choice=choice, message=message))


def draft_rank(
    draft: Draft, first: Sequence[str | int], insight: str, commits: bool = True, recommendation: str = ""
) -> Event:
    """Rerank. Without `commits`, that goes into the step's other commit, or else into the next."""
    state = draft.topic.state
    rules.allow(state, "rank")
    order = list(dict.fromkeys(state.hypothesis(name).number for name in first))
    upcoming = [number for number in order if number in state.pending] or [
        hypothesis.number for hypothesis in state.ranked(pinned=()) if hypothesis.status == "pending"
    ]
    data = Rank(
        order=order,
        message=insight,
        escalation=state.new_impasses(len(state.pending)),
        next=upcoming[0] if upcoming and (order or not state.is_fixed) else None,
    )
    if recommendation:
        data["recommendation"] = recommendation
    event = draft.add("rank", data)
    if commits:
        draft.commit("board", f"R{state.current.number:02} {labels_of(state)('rerank')}", [event.data["message"]])
    return event


def rank(topic: Topic, first: Sequence[str | int], insight: str, recommendation: str = "") -> Event:
    """Rerank. `recommendation` is what the user should do, if the rounds stop here."""
    with writing(topic) as draft:
        return draft_rank(draft, first, insight, recommendation=recommendation)
