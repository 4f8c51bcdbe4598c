"""One hand-off: a fresh process gets its brief, and the ledger then says what it did."""

import tempfile
from typing import NamedTuple

from libhypo.capabilities.agents.briefs import Reader, brief, mark_delivered, reviewer_name
from libhypo.git.launcher import keeping_path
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
_STDERR_APART = 'exec 2>>"$0"; exec bash -o pipefail -c "$1"'  # a client logs there, and answers on stdout


class HandOff(NamedTuple):
    role: str
    actor: str
    exit: int | None
    timed_out: bool
    ms: int
    digest: list[str]  # the end of its answer
    last_lines: list[str]  # of its log and its answer
    events: list[Event]  # recorded meanwhile, less the user's instructions
    edited: list[str]  # source that a role changed, though it may not


def _edited(topic: Topic, base: Base, recorded: list[Event]) -> list[str]:
    """Return the source that was edited since the base, less what runs and the `recorded` steps did to it."""
    ours = {path for event in recorded for path in describe(topic.state, event, Labels()).changed_paths}
    return sorted(base.touched(topic.sources, topic.sources.snapshot())[0].keys() - ours)


def _last_lines(topic: Topic, capture: Capture) -> list[str]:
    lines = [line for line in topic.redactor.output(capture.text()).split("\n") if line.strip()]
    return [one_line(line, _DIGEST_WIDTH) for line in lines[-10:]]


def hand_off(topic: Topic, role: str, command: str, timeout: float) -> HandOff:
    actor = reviewer_name(topic.state, role) if role == "reviewer" else role
    theirs = open_topic(topic.root, topic.dated, actor)
    made = brief(theirs, Reader(role))
    mark_delivered(theirs, role, made)
    known = set(theirs.state.events)
    base = None if role == "diagnostician" else Base.of(topic.sources, topic.sources.snapshot())
    environment = unhooked_environment() | {"HYPO_ACTOR": actor, "HYPO_TOPIC": topic.dated, "PWD": topic.root}
    with (
        tempfile.TemporaryDirectory() as scratch,
        tempfile.TemporaryFile() as stdin,
        open(f"{scratch}/log", "w+b") as stderr,
    ):
        stdin.write(made.text.encode(errors="backslashreplace"))
        stdin.seek(0)
        argv, environment = ["sh", "-c", _STDERR_APART, stderr.name, command], keeping_path(environment, scratch)
        ended = execute(argv, topic.root, environment, timeout, Capture({}), lambda: False, stdin.fileno(), _GRACE)
        log = Capture({})
        while chunk := stderr.read(1 << 20):
            log.feed(chunk)
    topic.refresh()
    events = [
        event for key, event in topic.state.events.items() if key not in known and not event.kind.startswith("agents.")
    ]
    answer = _last_lines(topic, ended.capture)
    return HandOff(
        role,
        actor,
        ended.exit,
        ended.timed_out,
        ended.ms,
        answer[-2:],
        _last_lines(topic, log)[-max(5, 10 - len(answer)) :] + answer,
        events,
        _edited(topic, base, events) if base else [],
    )
