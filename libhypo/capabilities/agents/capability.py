"""The events of this package: a user's instruction for a role, and the reading of it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, TypedDict, get_args

from libhypo.protocol.capability import Capability
from libhypo.protocol.events import Event, EventSpec, Hex, Prose
from libhypo.protocol.state import State
from libhypo.views.capability import Views

Agent = Literal["orchestrator", "diagnostician", "reviewer"]
AGENTS: tuple[Agent, ...] = get_args(Agent)


class Tell(TypedDict):
    role: Agent
    message: Prose


class Read(TypedDict):
    """A brief showed these instructions whole, in the turn of their role."""

    tells: list[Hex]


class Agents(Capability, Views):
    kinds = {"agents.tell": EventSpec(Tell), "agents.read": EventSpec(Read)}

    def carry(
        self, ours: State, theirs: State, events: Sequence[Event], numbers: Mapping[int, int]
    ) -> Iterator[tuple[str, Any]]:
        from libhypo.capabilities.agents.tells import pending_tells

        yield from ((tell.kind, tell.data) for tell in pending_tells(theirs) if tell in events)


CAPABILITY = Agents()
