"""Whose turn it is, and which events end one."""

from libhypo.capabilities.agents.planned import try_under_review
from libhypo.extension import in_use, next_step
from libhypo.protocol.events import Event
from libhypo.protocol.guide import Next
from libhypo.protocol.state import State
from libhypo.topic.topic import Topic

_ENDED_BY = {
    "round": "orchestrator",
    "rank": "orchestrator",
    "close": "orchestrator",
    "verdict": "diagnostician",
    "attempt": "diagnostician",
    "cost": "diagnostician",
    "retract": "diagnostician",
    "review": "reviewer",
    "units.add": "orchestrator",
    "units.try": "diagnostician",
    "units.review": "reviewer",
    "trace.report": "orchestrator",
}


def ended_by(event: Event) -> str | None:
    """The role whose step this event finishes, if it finishes one."""
    if event.kind == "decide":
        return "user" if event.data["choice"] in ("go", "fix", "defer", "continue") else None
    return _ENDED_BY.get(event.kind)


def turn(topic: Topic) -> Next:
    return Next("user", ["git hypo reconcile"]) if topic.history.is_diverged else next_step(topic.state)


def stage(state: State) -> str:
    """The phase, as `status --json` names it. A plan has a checkpoint and reviews of its own."""
    facts = (capability.facts(state) for capability in in_use(state) if capability.facts)
    return next((str(found["phase"]) for found in facts if "phase" in found), state.phase)


def independent(state: State, name: str) -> str:
    """`name`, unless it belongs to an author of the work under review."""
    work = [*state.current.attempts, *state.current.of_kind("verdict")] if state.open_round else try_under_review(state)
    authors = {event.actor.casefold() for event in work}
    names = (name, "reviewer", *(f"reviewer-{number}" for number in range(2, len(authors) + 2)))
    return next(name for name in names if name.casefold() not in authors)
