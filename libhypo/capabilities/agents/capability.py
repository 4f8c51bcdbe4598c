"""The events of this package: a user's instruction for a role, and the reading of it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, TypedDict

from libhypo.extension import Capability
from libhypo.protocol.events import Event, Hex
from libhypo.protocol.state import State

Agent = Literal["orchestrator", "diagnostician", "reviewer"]
AGENTS: tuple[Agent, ...] = ("orchestrator", "diagnostician", "reviewer")


class Tell(TypedDict):
    role: Agent
    message: str


class Read(TypedDict):
    """A brief showed these instructions whole, in the turn of their role."""

    tells: list[Hex]


def _carry(ours: State, theirs: State, new: Sequence[Event], numbers: Mapping[int, int]) -> Iterator[tuple[str, Any]]:
    from libhypo.capabilities.agents.tells import held

    yield from ((tell.kind, tell.data) for tell in held(theirs) if tell in new)


CAPABILITY = Capability(kinds={"agents.tell": Tell, "agents.read": Read}, carry=_carry)
