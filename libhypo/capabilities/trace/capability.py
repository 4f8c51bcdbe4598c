"""How a trace joins the ledger, the board, the next step and `reconcile`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from libhypo.capabilities.trace.events import KINDS
from libhypo.extension import Capability
from libhypo.protocol.events import Event
from libhypo.protocol.guide import ADD, Next

if TYPE_CHECKING:
    from libhypo.protocol.state import State
    from libhypo.views.document import Block


def _check(state: State, kind: str, data: Any, actor: str) -> None:
    if kind in KINDS:
        from libhypo.capabilities.trace.rules import check

        check(state, kind, data)


def _board(state: State) -> list[Block]:
    from libhypo.capabilities.trace.views import board_section

    return board_section(state)


def _guide(state: State, step: Next) -> Next:
    """Between rounds. A topic that has a reproduction, or has begun its rounds, is led by the loop."""
    if state.phase != "ready" or state.is_fixed:
        return step
    from libhypo.capabilities.trace.completeness import next_command
    from libhypo.capabilities.trace.ranking import rank

    command = next_command(rank(state))
    if command is None:
        return step
    if state.framing.get("repro") or state.rounds:
        return Next(step.role, [*step.commands, command])
    return Next(step.role, [command, *(other for other in step.commands if other != ADD)])


def _renumbered(row: Any, numbers: Mapping[int, int]) -> Any:
    return row | {key: numbers.get(row[key], 0) for key in ("hypothesis", "other") if key in row}


def _carry(
    ours: State, theirs: State, events: Sequence[Event], numbers: Mapping[int, int]
) -> Iterator[tuple[str, Any]]:
    from libhypo.capabilities.trace.record import origin_of

    known = set(map(origin_of, ours.extra.get("trace", ())))
    for event in events:
        if origin_of(event) not in known:
            data = _renumbered(event.data, numbers) | {"origin": origin_of(event)}
            if "bears" in data:
                data["bears"] = [_renumbered(bearing, numbers) for bearing in data["bears"]]
            yield event.kind, data


CAPABILITY = Capability(KINDS, check=_check, board=_board, guide=_guide, carry=_carry)
