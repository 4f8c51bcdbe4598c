"""What briefs, the driver and the report need to know of a topic's planned units."""

from collections.abc import Iterator
from typing import NamedTuple

from libhypo.protocol.events import Event
from libhypo.protocol.state import State


class Kept(NamedTuple):
    """A change to the source that stands: an approved fix, or a verified unit."""

    name: str
    attempt: Event
    approval: Event  # the same event, where a unit needs no review


def is_planning(state: State) -> bool:
    """Whether the next step belongs to the plan, and not to the loop."""
    if state.phase not in ("ready", "escalation"):
        return False
    if "units" not in state.extra:
        return bool(state.framing.get("done")) and not state.hypotheses
    from libhypo.capabilities.units.plan import plan_of

    return bool(plan_of(state).next_unit()) or not (state.pending or state.impasses)


def statuses(state: State) -> dict[str, str]:
    """Of each unit. One that was dropped after its change had failed counts as refuted."""
    if "units" not in state.extra:
        return {}
    from libhypo.capabilities.units.plan import plan_of

    return {
        unit.id: "refuted" if unit.status == "dropped" and any(map(_is_failure, unit.events)) else unit.status
        for unit in plan_of(state).units.values()
    }


def _is_failure(event: Event) -> bool:
    return (event.data.get("result") or event.data.get("decision")) in ("not-verified", "fail")


def try_under_review(state: State) -> list[Event]:
    """The tries of the unit that waits for a review, if one does."""
    if "units" not in state.extra:
        return []
    from libhypo.capabilities.units.plan import plan_of

    unit = plan_of(state).under_review
    return unit.tries if unit else []


def kept_units(state: State) -> Iterator[Kept]:
    if "units" in state.extra:
        from libhypo.capabilities.units.plan import changes_in, plan_of

        for unit in plan_of(state).units.values():
            if unit.status == "verified" and unit.settled_by:
                yield Kept(unit.id, changes_in(state, unit.settled_by), unit.settled_by)
