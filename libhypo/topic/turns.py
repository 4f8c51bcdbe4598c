"""Whose turn it is in a topic, and which events end one."""

from libhypo.protocol.capability import Next, spec_of
from libhypo.protocol.events import Event
from libhypo.protocol.guide import next_step
from libhypo.suggestions import Suggestion
from libhypo.topic.topic import Topic


def turn(topic: Topic) -> Next:
    return Next("user", [Suggestion("reconcile")]) if topic.history.is_diverged else next_step(topic.state)


def ended_by(event: Event) -> str:
    """Return the role whose step this event finishes, if it finishes one."""
    if event.kind == "decide":
        return "user" if event.data["choice"] in ("go", "fix", "defer", "continue") else ""
    spec = spec_of(event.kind)
    return spec.ends_turn if spec else ""
