"""What a topic's work is compared with."""

from __future__ import annotations

from libhypo.capabilities.guard.surfaces import Surfaces
from libhypo.capabilities.guard.versions import in_commit, on_disk
from libhypo.loop.origin import Origin, load_origin
from libhypo.protocol.state import IN_REPAIR
from libhypo.topic.topic import Topic


def _at_start(topic: Topic) -> Origin:
    start = topic.state.start
    return load_origin(topic, start.id, {"head": start.data["head"], "dirty": {}}, start.id)


def origin_of_topic(topic: Topic) -> Origin:
    """The source before the topic's first fix, else as the topic found it."""
    state = topic.state
    for round_ in (
        () if "units" in state.extra else [*state.fixes, *([state.current] if state.phase in IN_REPAIR else [])]
    ):
        if round_.diagnosis and "base" in round_.diagnosis.data:
            return load_origin(topic, round_.diagnosis.data["of"], round_.diagnosis.data["base"], round_.diagnosis.id)
    return _at_start(topic)


def surfaces_of(topic: Topic) -> Surfaces:
    checkout = topic.checkout
    return Surfaces(in_commit(checkout, _at_start(topic).anchor), in_commit(checkout, "HEAD"), on_disk(checkout))
