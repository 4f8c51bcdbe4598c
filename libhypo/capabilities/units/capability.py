"""How planned units join the one ledger."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from libhypo.capabilities.units import rules, views
from libhypo.capabilities.units.events import KINDS, Add, Carry
from libhypo.capabilities.units.plan import plan_of
from libhypo.extension import Capability
from libhypo.protocol.events import Event
from libhypo.protocol.state import State


def _carry(
    state: State, theirs: State, events: Sequence[Event], hypotheses: Mapping[int, int]
) -> Iterator[tuple[str, Any]]:
    """Their new units join ours under fresh numbers. What either side verified is verified."""
    ours = {unit.origin: unit.number for unit in plan_of(state).units.values()}
    numbers: dict[int, int] = {}
    for unit in plan_of(theirs).ordered():
        number = numbers[unit.number] = ours.get(unit.origin, len(plan_of(state).units) + 1)
        if unit.origin not in ours:
            terms = unit.terms.copy()
            terms["after"] = [numbers[earlier] for earlier in terms["after"] if earlier in numbers]
            note, runs = unit.events[0].data["message"], [unit.before.id]
            yield "units.add", Add(unit=number, terms=terms, message=note, runs=runs, files=[], origin=unit.origin)
        own = plan_of(state).units[number]
        if unit.settled_by and own.status != "verified" and own.status != unit.status:
            yield "units.carry", Carry(unit=number, of=unit.settled_by.id)


CAPABILITY = Capability(KINDS, rules.check, views.board_blocks, rules.next_step, views.plan_facts, _carry)
