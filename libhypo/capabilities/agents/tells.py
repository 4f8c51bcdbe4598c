"""A user's instructions for a role. Each is held until the role has read it and then finished a step.

So neither a crash nor someone else's look at the brief can use one up. In doubt it is shown once more.
"""

from collections.abc import Sequence
from contextlib import suppress

from libhypo.capabilities.agents.capability import Agent, Read, Tell
from libhypo.errors import Refused
from libhypo.protocol.events import Event
from libhypo.protocol.state import State
from libhypo.topic.topic import Topic
from libhypo.topic.turns import ended_by


def tell(topic: Topic, role: Agent, message: str) -> Event:
    from libhypo.topic.writing import writing

    with writing(topic) as draft:
        return draft.add("agents.tell", Tell(role=role, message=message))


def _replay(state: State) -> tuple[dict[str, Event], set[tuple[str, str | None]]]:
    """Return the held instructions, and who has read which in the open step. None stands for whoever ends it."""
    waiting: dict[str, Event] = {}
    late: set[str] = set()  # given during this step, so perhaps after the role was briefed
    read: set[tuple[str, str | None]] = set()
    own = {event.id for event in state.events_of("agents")}  # not those of a merged branch
    for event in state.events.values() if own else ():
        if event.id in own and event.kind == "agents.tell":
            waiting[event.id] = event
            late.add(event.id)
        elif event.id in own:
            read.update((key, event.actor if key in late else None) for key in event.data["tells"])
        elif role := ended_by(event):
            for key, reader in read:
                if key in waiting and waiting[key].data["role"] == role and reader in (None, event.actor):
                    del waiting[key]
            late, read = set(), set()
    return waiting, read


def pending_tells(state: State, role: str | None = None) -> list[Event]:
    """Return the instructions that are still held, for one role or for all, oldest first."""
    return [event for event in _replay(state)[0].values() if role in (None, event.data["role"])]


def mark_read(topic: Topic, tells: Sequence[Event]) -> None:
    """Record that a brief showed these instructions. Where nothing can be recorded, they simply stay held."""
    read = _replay(topic.state)[1]
    if new := [event.id for event in tells if read.isdisjoint([(event.id, None), (event.id, topic.actor)])]:
        from libhypo.topic.writing import writing

        last = topic.state.last.id
        with suppress(OSError, Refused), writing(topic) as draft:
            if topic.state.last.id == last:
                draft.add("agents.read", Read(tells=new))
