"""Packages that add their own events to the one ledger.

An event of kind `NAME.something` belongs to the package NAME. The core keeps such events in
`State.extra[NAME]`, and loads the package only for a ledger that holds one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from libhypo.protocol import guide
from libhypo.protocol.events import KINDS, Event
from libhypo.protocol.guide import Next

if TYPE_CHECKING:
    from libhypo.protocol.state import State
    from libhypo.views.document import Block

PACKAGES = ("agents", "guard", "trace", "units")


class Capability(NamedTuple):
    """Each package has one, as `CAPABILITY` in its module `capability`. Every function is pure."""

    kinds: Mapping[str, type]
    # The package's rules. It sees every event before it is recorded, the core's too, and may raise Refused.
    check: Callable[[State, str, Any, str], None] | None = None
    # Sections for the end of the board.
    board: Callable[[State], Sequence[Block]] | None = None
    # Whose turn it is, where the package knows better than the loop. It is given the loop's answer.
    guide: Callable[[State, Next], Next] | None = None
    # More keys for the JSON of every step.
    facts: Callable[[State], Mapping[str, Any]] | None = None
    # After a merge: the (kind, data) that repeat here what the other side recorded. It is given our state, theirs,
    # the package's events that only they have, and our number for each of their hypotheses.
    carry: Callable[[State, State, Sequence[Event], Mapping[int, int]], Iterable[tuple[str, Any]]] | None = None


@cache
def load(package: str) -> Capability:
    capability: Capability = import_module(f"libhypo.capabilities.{package}.capability").CAPABILITY
    return capability


def shape_of(kind: str) -> type | None:
    """The type of an event's data, or None for a kind that this release lacks."""
    if kind in KINDS:
        return KINDS[kind]
    package = kind.partition(".")[0]
    return load(package).kinds.get(kind) if package in PACKAGES else None


def in_use(state: State, kind: str = "") -> Iterator[Capability]:
    """The packages that have events in this topic, or that own `kind`."""
    return (load(package) for package in PACKAGES if package in state.extra or kind.startswith(package + "."))


def next_step(state: State) -> Next:
    step = guide.next_step(state)
    for capability in in_use(state):
        step = capability.guide(state, step) if capability.guide else step
    return step
