"""Run the loop's hand-offs, one at a time, until the user is needed. It keeps no state: stop it at any time."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from libhypo.capabilities.agents.capability import AGENTS
from libhypo.capabilities.agents.handoff import HandOff, hand_off
from libhypo.changes.consent import awaited_consent
from libhypo.errors import Refused, UsageError, first_few
from libhypo.git.runner import Git
from libhypo.protocol.capability import spec_of
from libhypo.protocol.ids import short
from libhypo.protocol.state import State
from libhypo.topic.owed import commits_wait, pending_jobs
from libhypo.topic.topic import Topic
from libhypo.topic.turns import ended_by, turn
from libhypo.topic.writing import allow, writing
from libhypo.views.describe import describe
from libhypo.views.labels import Labels
from libhypo.views.status import stage

ROUNDS = 10
TIMEOUT = 1800
_MAX_REPEATS = 3  # reworks of one diagnosis or fix, or hand-offs in a row that leave a step unfinished


class Stop(NamedTuple):
    code: str
    reason: str
    hint: str = ""  # there is one if something went wrong


@contextmanager
def _sole_driver(topic: Topic) -> Iterator[None]:
    with open(topic.private.writable("driver.lock"), "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refused(
                "driver-running",
                "hand-offs run one at a time, and agents are already at work in this worktree",
                "follow them with git hypo status, or leave word: git hypo tell ROLE -m TEXT",
            ) from None
        yield


def _is_committed(topic: Topic, file: str) -> bool:
    """Whether git tracks a config file. A repository's config may include one of its own files."""
    return any(
        Git(tree.root, topic.checkout.git.environment)
        .exact()
        .ask("ls-files", "--", f":(literal,icase){path[len(tree.root) + 1 :]}")
        for path in {os.path.normpath(file), os.path.realpath(file)}
        for tree in topic.worktrees
        if path.startswith(tree.root + "/")
    )


def _role_command(topic: Topic, role: str) -> str:
    """Return a role's command. It comes from git config, and never from a file that a clone could bring."""
    key = f"hypo.{role}"
    hint = f"git config {key} COMMAND; git hypo help round has examples"
    origin, _, command = (topic.checkout.git.ask("config", "-z", "--show-origin", "--get", key) or "").partition("\0")
    if not command.strip("\0").strip():
        raise UsageError(
            "no-agent",
            f"it is the {role}'s turn, and git config has no {key}",
            f"{hint}\nor take the step yourself: git hypo brief",
        )
    file = os.path.join(topic.root, origin.removeprefix("file:"))
    if origin.startswith("file:") and _is_committed(topic, file):
        raise Refused(
            "committed-agent",
            f"a role's command never comes from a committed file, and {key} is set in {os.path.normpath(file)}",
            f"take it out of that file, then: {hint}",
        )
    return command.removesuffix("\0")


def _overstepped(state: State, done: HandOff) -> Stop | None:
    for event in done.events:
        spec = spec_of(event.kind)
        owner = "user" if spec and spec.is_users and event.actor == done.actor else ended_by(event)
        if owner == "user" or (owner in AGENTS and owner != done.role and not state.solo):
            return Stop(
                "overstepped",
                f"{event.kind} {short(event.id)} was recorded in the {done.role}'s step, and is the {owner}'s to take",
                "read it in git hypo log; git hypo retract -m WHY withdraws an open round",
            )
    return None


def _fault(state: State, done: HandOff, timeout: float) -> Stop | None:
    if done.edited:
        return Stop(
            "source-edited",
            f"the {done.role} may not edit the source, and changed {first_few(done.edited, 10)}",
            "nothing was reverted: keep or undo those edits in the worktree",
        )
    if stop := _overstepped(state, done):
        return stop
    if done.timed_out:
        return Stop(
            "timeout",
            f"the {done.role} timed out after {timeout:g} s; what it recorded stands",
            "allow more time with --timeout SECONDS",
        )
    return None


def _recorded_nothing(done: HandOff) -> Stop | None:
    if done.events:
        return None
    status = "" if done.exit is None else f" (exit {done.exit})" if done.exit >= 0 else f" (signal {-done.exit})"
    return Stop(
        "nothing-recorded",
        f"the {done.role} recorded nothing{status}",
        f"check that git config hypo.{done.role} reads its brief on stdin, and may run git hypo",
    )


def _awaits_acceptance(topic: Topic, done: HandOff) -> Stop | None:
    """Stop for an edit that needs consent. The role whose turn it is goes first: it may undo it or send it back."""
    found = awaited_consent(topic) if turn(topic).role == done.role else None
    return Stop("gate", f"{found.message}; if they agree: {found.suggestions[0]}") if found else None


def _position(topic: Topic) -> tuple[object, ...]:
    state = topic.state
    return turn(topic).role, state.phase, state.last_round, state.round and state.round.strikes


class _Progress:
    """Counts the rounds, and notices a run that goes round in circles."""

    def __init__(self, topic: Topic, rounds: int) -> None:
        self._topic, self._rounds, self._position = topic, rounds, _position(topic)
        self._last_round = topic.state.last_round + rounds - bool(topic.state.filing_round)
        self._unfinished = self._reworks = 0

    def stalled(self, done: HandOff) -> Stop | None:
        before, self._position = self._position, _position(self._topic)
        steps = [describe(self._topic.state, event, Labels()) for event in done.events]
        tries = sum(step.counts_as_round for step in steps)
        self._last_round -= tries
        self._unfinished = self._unfinished + 1 if before == self._position and not tries else 0
        if any(step.is_setback for step in steps):
            self._reworks += 1
        elif tries or any(event.kind in ("review", "round") for event in done.events):
            self._reworks = 0
        if self._reworks >= _MAX_REPEATS:
            return Stop(
                "repeated-rework",
                f"the work needed rework {self._reworks} times in a row",
                "settle what is wrong: git hypo tell diagnostician|reviewer -m TEXT",
            )
        if self._unfinished >= _MAX_REPEATS:
            return Stop(
                "unfinished",
                f"the {done.role} left its step unfinished {self._unfinished} times in a row",
                f"help it on: git hypo tell {done.role} -m TEXT",
            )
        return None

    def pause(self) -> Stop | None:
        state = self._topic.state
        if state.ending:
            return Stop("closed", f"{state.name} is closed as {state.ending}")
        if turn(self._topic).role == "user":
            return Stop("gate", f"the user is needed: {stage(state)}")
        if state.last_round > self._last_round or (state.last_round == self._last_round and not state.filing_round):
            return Stop("rounds", f"{self._rounds} round{'s are' if self._rounds > 1 else ' is'} done")
        return None


def _commit_pending(topic: Topic) -> None:
    """Make the commits that a role could not, as in a sandbox whose .git is read-only."""
    if pending_jobs(topic) and not (topic.history.is_diverged or commits_wait(topic)):
        with writing(topic, commits=True):
            pass


def drive(
    topic: Topic, rounds: int, timeout: float, began: Callable[[str], None], ended: Callable[[HandOff], None]
) -> Stop:
    """Hand off steps until one ends the run. An open round is the first of `rounds`, and a unit's try counts as one."""
    with _sole_driver(topic):
        allow(topic, "any")
        _commit_pending(topic)
        progress = _Progress(topic, rounds)
        while not (stop := progress.pause()):
            role = turn(topic).role
            command = _role_command(topic, role)
            began(role)
            ended(done := hand_off(topic, role, command, timeout))
            if stop := _fault(topic.state, done, timeout) or _awaits_acceptance(topic, done) or _recorded_nothing(done):
                break
            _commit_pending(topic)
            if stop := progress.stalled(done):
                break
        return stop
