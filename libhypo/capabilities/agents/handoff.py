"""One hand-off: a fresh process gets its brief, and the ledger then says what it did."""

import tempfile
from typing import NamedTuple

from libhypo.capabilities.agents.briefs import Reader, brief, mark_delivered, reviewer_name
from libhypo.git.runner import unhooked_environment
from libhypo.protocol.events import Event
from libhypo.runs.capture import Capture
from libhypo.runs.process import execute
from libhypo.source.base import Base
from libhypo.topic.topic import Topic, open_topic
from libhypo.views.describe import describe
from libhypo.views.document import one_line
from libhypo.views.labels import Labels

_GRACE = 3  # seconds for a role to end the runs that it started
_DIGEST_WIDTH = 300


class HandOff(NamedTuple):
    role: str
    actor: str
    exit: int | None
    timed_out: bool
    ms: int
    last_lines: list[str]  # of what it printed
    events: list[Event]  # recorded meanwhile, less the user's instructions
    edited: list[str]  # source that a role changed, though it may not

    @property
    def digest(self) -> list[str]:
        return self.last_lines[-2:]


def _edited(topic: Topic, base: Base, recorded: list[Event]) -> list[str]:
    """Return the source that was edited since the base, less what runs and the `recorded` steps did to it."""
    ours = {path for event in recorded for path in describe(topic.state, event, Labels()).changed_paths}
    return sorted(base.touched(topic.sources, topic.sources.snapshot())[0].keys() - ours)


def hand_off(topic: Topic, role: str, command: str, timeout: float) -> HandOff:
    actor = reviewer_name(topic.state, role) if role == "reviewer" else role
    theirs = open_topic(topic.root, topic.dated, actor)
    made = brief(theirs, Reader(role))
    mark_delivered(theirs, role, made)
    known = set(theirs.state.events)
    base = None if role == "diagnostician" else Base.of(topic.sources, topic.sources.snapshot())
    environment = unhooked_environment() | {"HYPO_ACTOR": actor, "HYPO_TOPIC": topic.dated, "PWD": topic.root}
    with tempfile.TemporaryFile() as stdin:
        stdin.write(made.text.encode(errors="backslashreplace"))
        stdin.seek(0)
        argv = ["bash", "-o", "pipefail", "-c", command]
        ended = execute(argv, topic.root, environment, timeout, Capture({}), lambda: False, stdin.fileno(), _GRACE)
    topic.refresh()
    events = [
        event for key, event in topic.state.events.items() if key not in known and not event.kind.startswith("agents.")
    ]
    lines = [line for line in topic.redactor.output(ended.capture.text()).split("\n") if line.strip()]
    return HandOff(
        role,
        actor,
        ended.exit,
        ended.timed_out,
        ended.ms,
        [one_line(line, _DIGEST_WIDTH) for line in lines[-10:]],
        events,
        _edited(topic, base, events) if base else [],
    )
