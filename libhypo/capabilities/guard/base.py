"""What a topic's work is compared with."""

from libhypo.capabilities.guard.contents import in_commit, on_disk
from libhypo.capabilities.guard.surfaces import Surfaces
from libhypo.changes.base import base_at_start, base_of_fix
from libhypo.protocol.capability import has_plan
from libhypo.protocol.state import IN_REPAIR
from libhypo.source.base import Base
from libhypo.topic.topic import Topic


def base_of_topic(topic: Topic) -> Base:
    """Return the source before the topic's first fix, else as the topic found it."""
    state = topic.state
    repairs = [*state.fixes, state.current] if state.phase in IN_REPAIR else state.fixes
    for round_ in () if has_plan(state) else repairs:
        if round_.diagnosis and "base" in round_.diagnosis.data:
            return base_of_fix(topic, round_)
    return base_at_start(topic)._replace(fingerprints={}, entries={})


def surfaces_of(topic: Topic) -> Surfaces:
    checkout = topic.checkout
    return Surfaces(in_commit(checkout, base_at_start(topic).commit), in_commit(checkout, "HEAD"), on_disk(checkout))
