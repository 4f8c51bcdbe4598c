"""Apply events to a state. No rule is checked here, so a later rule cannot invalidate an old archive."""

from collections.abc import Callable, Mapping, Sequence

from libhypo.protocol.capability import values_of
from libhypo.protocol.events import Event, RunId, Status, Stored
from libhypo.protocol.evidence import inquiries, overturns
from libhypo.protocol.repeats import BASELINE_SETTINGS
from libhypo.protocol.state import IN_ROUND, BoardChange, Hypothesis, LogEntry, Round, State

_FOUND: dict[str, Status] = {"true": "confirmed", "false": "ruled-out", "inconclusive": "inconclusive"}


def fold(line: Sequence[Event], others: Mapping[str, Event] | None = None) -> State:
    """Return the state after one line of descent. `others` are the events that merges brought in."""
    state = State(line[0])
    adopt(state, others or {})
    for event in line[1:]:
        apply(state, event)
    return state


def adopt(state: State, others: Mapping[str, Event]) -> None:
    state.events.update(others)
    for event in others.values():
        _note_files(state, event)


def apply(state: State, event: Event) -> None:
    state.events[event.id] = state.last = event
    kind = event.kind
    _require_cited(state, event)
    if "." in kind:
        state.capability_events.setdefault(kind.partition(".")[0], []).append(event)
    else:
        if kind in _ROUND_KINDS and event.data["round"]:
            state.rounds[event.data["round"]].events.append((state.phase, event))
        _APPLY[kind](state, event)
    _note_files(state, event)


def _note_files(state: State, event: Event) -> None:
    """A file that is local stays so, whichever event names it again."""
    for file in stored_files(event):
        state.files[file["path"]] = state.files.get(file["path"], file) | file


def _require_cited(state: State, event: Event) -> None:
    """Look up the runs that an event cites, so that no view meets a reference that leads nowhere."""
    for run in values_of(event.kind, event.data, RunId):
        state.event(run, "run")


def stored_files(event: Event) -> list[Stored]:
    """Return the files that an event vouches for."""
    return values_of(event.kind, event.data, Stored)


def _note_fields(state: State, fields: Mapping[str, object]) -> None:
    state.fields.update(filter(fields.get, fields))


def _set_status(state: State, hypothesis: Hypothesis, status: Status, text: str = "") -> None:
    if status != hypothesis.status:
        state.changes.append(BoardChange(hypothesis.number, status, text))
    hypothesis.status = status
    for members, name in ((state.pending, "pending"), (state.failures, "fix-failed")):
        (members.add if status == name else members.discard)(hypothesis.number)


def _resume(state: State, event: Event) -> None:
    state.branch = event.data["branch"]
    if state.ending:
        state.has_recurred |= state.ending == "solved"
        state.ending, state.phase = None, state.resume_phase
        state.log.append(LogEntry(event, None))


def _frame(state: State, event: Event) -> None:
    changed = event.data["framing"]
    state.framing = state.framing | changed
    _note_fields(state, changed)
    if not changed.keys().isdisjoint(BASELINE_SETTINGS):
        state.baseline = None
    state.changes.append(BoardChange(0, "revised", event.data["reason"]))


def _add(state: State, event: Event) -> None:
    data = event.data
    hypothesis = Hypothesis(data["hypothesis"], data["traits"], data.get("origin", event.id))
    state.hypotheses[hypothesis.number] = hypothesis
    _note_fields(state, data["traits"])
    state.changes.append(BoardChange(hypothesis.number, "added", hypothesis.claim))
    _set_status(state, hypothesis, data["status"])


def _revise(state: State, event: Event) -> None:
    data = event.data
    hypothesis = state.hypotheses[data["hypothesis"]]
    if data["traits"]:
        _note_fields(state, data["traits"])
        hypothesis.traits = hypothesis.traits | data["traits"]
        state.changes.append(BoardChange(hypothesis.number, "revised", data["reason"]))
    if "status" in data:
        _set_status(state, hypothesis, data["status"], data["reason"])
    if data.get("escalation"):
        state.phase, state.impasses = "escalation", data["escalation"]


def _register(state: State, new: Round) -> None:
    state.rounds[new.number] = new
    state.last_round = max(state.last_round, new.number)
    new.hypothesis.rounds.append(new)


def _round(state: State, event: Event) -> None:
    hypothesis = state.hypotheses[event.data["hypothesis"]]
    state.round = Round(event.data["round"], hypothesis, event, hypothesis.claim, hypothesis.criterion)
    state.round.check = event.data.get("check")
    _register(state, state.round)
    state.phase = "diagnosis" if state.autonomous else "checkpoint"


def _leave_escalation(state: State) -> None:
    state.phase, state.impasses = "ready", []
    state.acknowledged = (len(state.failures), len(state.regressions))


def _take_up(state: State, event: Event) -> None:
    """Open the round of a deferred fix again, where its diagnosis is reviewed. The cost is accepted."""
    if state.phase == "escalation":
        _leave_escalation(state)
    state.round = current = state.rounds[event.data["round"]]
    current.accepted.update(signal for cost in current.of_kind("cost") for signal in cost.data["signals"])
    current.events.append((state.phase, event))
    state.log.append(LogEntry(event, current))
    state.phase = "diagnosis-review"


def _decide(state: State, event: Event) -> None:
    if "round" in event.data:
        _take_up(state, event)
        return
    choice, current = event.data["choice"], state.open_round
    state.log.append(LogEntry(event, current))
    if choice in ("autonomous", "supervised"):
        state.autonomous = choice == "autonomous"
        if state.autonomous and state.phase == "checkpoint":
            state.phase = "diagnosis"
    elif choice == "continue":
        _leave_escalation(state)
    elif choice == "go":  # outside a round, it passes a plan
        state.phase = "diagnosis" if current else state.phase
    else:
        state.current.events.append((state.phase, event))
        if choice == "fix":
            state.current.accepted.update(state.current.raised)
            state.phase = "repair"
        else:
            _set_status(state, state.current.hypothesis, "deferred", event.data["message"])
            state.phase = "rerank"


def _run(state: State, event: Event) -> None:
    data = event.data
    if not data["round"]:
        state.outside.append(event)
    if inquiries([event]):
        state.log.append(LogEntry(event, None))
    if data["role"] == "baseline":
        state.baseline = event
    elif data["role"] == "probe" and state.phase == "diagnosis":
        state.rounds[data["round"]].probes.append(event)
    elif data["role"] in ("rerun", "triage") and data["outcome"] == "red" and state.phase == "diagnosis-review":
        verdict = state.current.verdict
        is_evidence = data["role"] == "rerun" or (verdict and overturns(event, state.cited(verdict.data)))
        if verdict and verdict.data["finding"] == "false" and is_evidence:  # a red counts, whoever saw it
            state.current.probes.append(event)
    elif data["role"] == "repro" and not state.open_round and data["outcome"] != "broken":
        state.has_recurred = data["outcome"] == "red"
    elif data["round"] and "suite" in data and data["suite"]["result"] == "regression":
        state.regressions.add(data["round"])


def _proof(state: State, event: Event) -> None:
    if not event.data["round"]:
        state.outside.append(event)


def _withdraw(state: State, event: Event) -> None:
    state.current.probes = [run for run in state.current.probes if run.id not in event.data["runs"]]


def _waive(state: State, event: Event) -> None:
    state.waived.update(event.data["runs"])
    if any(run.data["role"] == "repro" and not run.data["round"] for run in state.cited(event.data)):
        state.has_recurred = False


def _verdict(state: State, event: Event) -> None:
    state.current.verdict, state.phase = event, "diagnosis-review"


def _review(state: State, event: Event) -> None:
    current, data = state.current, event.data
    subject = state.event(data["of"], "verdict", "attempt")
    if data["decision"] == "rework":
        state.phase = "diagnosis" if subject.kind == "verdict" else "repair"
        return
    if subject.kind == "verdict":
        current.diagnosis, status = event, _FOUND[subject.data["finding"]]
    elif data["decision"] == "approve":
        current.fix, status, state.has_recurred = event, "fixed", False
        state.fixes.append(current)
    else:
        current.failed.append((current.attempts.index(subject) + 1, event))
        if "rollback" not in data:
            state.phase = "repair"
            return
        status = "fix-failed"
    _set_status(state, current.hypothesis, status)
    state.log.append(LogEntry(event, current))
    state.phase = "repair" if status == "confirmed" else "rerank"


def _cost(state: State, event: Event) -> None:
    state.current.raised, state.phase = event.data["signals"], "cost-gate"


def _attempt(state: State, event: Event) -> None:
    state.current.attempts.append(event)
    state.phase = "repair-review"


def _retract(state: State, event: Event) -> None:
    state.current.retracted, state.phase = True, "rerank"
    _set_status(state, state.current.hypothesis, "pending", event.data["message"])
    state.log.append(LogEntry(event, state.current))


def _stale(state: State, event: Event) -> None:
    stale = state.rounds[event.data["round"]]
    was_fix = stale.fix is not None and stale.fix.id == event.data["of"]
    if stale in state.fixes:
        state.fixes.remove(stale)
    stale.fix = None
    if not was_fix:
        stale.diagnosis, stale.probes = None, []
    state.log.append(LogEntry(event, stale))
    if state.ending:
        state.ending, state.phase = None, state.resume_phase
    if stale is state.round:
        state.phase, state.impasses = "repair" if was_fix else "diagnosis", []
    _set_status(state, stale.hypothesis, "confirmed" if was_fix and stale is state.round else "pending")


def _rank(state: State, event: Event) -> None:
    data = event.data
    state.pinned, state.impasses = data["order"], data["escalation"]
    upcoming = "" if data["next"] is None else state.hypotheses[data["next"]].claim
    state.log.append(LogEntry(event, state.round, tuple(state.changes), upcoming))
    state.changes = []
    state.phase = "escalation" if state.impasses else "ready"


def _close(state: State, event: Event) -> None:
    state.log.append(LogEntry(event, None))
    state.resume_phase, state.phase, state.ending = state.phase, "closed", event.data["ending"]


def _carry(state: State, event: Event) -> None:
    data = event.data
    hypothesis = state.hypotheses[data["hypothesis"]]
    if data["round"] not in state.rounds:
        opening = state.event(data["origin"], "round")
        _register(state, Round(data["round"], hypothesis, opening, data["claim"], data["criterion"]))
    carried = state.rounds[data["round"]]
    known = {past.id for _, past in carried.events}
    for moment in data["story"]:
        past = state.event(moment["event"], "decide", *_ROUND_KINDS)
        if past.id in known:
            continue
        _require_cited(state, past)
        carried.events.append((moment["phase"], past))
        if past.kind == "attempt":
            carried.attempts.append(past)
        elif past.kind == "stale" and carried in state.fixes:
            state.fixes.remove(carried)
        elif past.kind == "review" and past.data["decision"] != "rework":
            _carry_review(state, carried, past)
    state.log.append(LogEntry(event, carried))
    if not (state.phase in IN_ROUND and state.current.hypothesis is hypothesis):
        _set_status(state, hypothesis, data["status"])


def _carry_review(state: State, carried: Round, review: Event) -> None:
    subject = state.event(review.data["of"], "verdict", "attempt")
    if subject.kind == "verdict":
        carried.verdict, carried.diagnosis = subject, review
    elif review.data["decision"] == "approve":
        carried.fix = review
        state.fixes.append(carried)
    else:
        carried.failed.append((carried.attempts.index(subject) + 1, review))
        if "rollback" not in review.data:
            return
    state.log.append(LogEntry(review, carried))


def _reconcile(state: State, event: Event) -> None:
    state.log.append(LogEntry(event, None))


_APPLY: dict[str, Callable[[State, Event], None]] = {
    "resume": _resume,
    "frame": _frame,
    "add": _add,
    "revise": _revise,
    "round": _round,
    "decide": _decide,
    "run": _run,
    "proof": _proof,
    "withhold": lambda state, event: None,
    "withdraw": _withdraw,
    "waive": _waive,
    "verdict": _verdict,
    "review": _review,
    "cost": _cost,
    "attempt": _attempt,
    "retract": _retract,
    "stale": _stale,
    "rank": _rank,
    "close": _close,
    "carry": _carry,
    "reconcile": _reconcile,
}
_ROUND_KINDS = frozenset({"run", "proof", "withdraw", "verdict", "review", "cost", "attempt", "retract", "stale"})
