"""Whose turn it is, and what they can type."""

from libhypo.protocol import evidence
from libhypo.protocol.capability import Capability, Next, active, is_explained
from libhypo.protocol.state import Round, State
from libhypo.suggestions import Suggestion

WHY, COMMAND = "-m WHY", "-- COMMAND"
ADD = Suggestion("add", "CLAIM --criterion TEXT")
ROUND, PROBE = Suggestion("round"), Suggestion("probe")
NEW_ROUND = Suggestion("round", '"CLAIM"', COMMAND)
FIX, RETRACT = Suggestion("fix", last="-m WHAT"), Suggestion("retract", last=WHY)
RANK, CLOSE = Suggestion("rank", last="-m INSIGHT"), Suggestion("close", last="-m SUMMARY")
GO, ABANDON = Suggestion("decide", "go"), Suggestion("close", "--abandon", WHY)
CONTINUE, EXPLAINED = Suggestion("decide", "continue"), Suggestion("close", "--explained", "-m ANSWER")
RECOMMEND = RANK._replace(arguments="--recommend ADVICE")
_AT_GATE = {
    "closed": [],
    "checkpoint": [GO, RETRACT],
    "cost-gate": [Suggestion("decide", "fix"), Suggestion("decide", "defer", WHY)],
}


def next_step(state: State) -> Next:
    step = _in_loop(state)
    for capability in active(Capability, state):
        step = capability.next_step(state, step)
    return step


def review_command(state: State, decision: str, message: str = "LEARNING") -> Suggestion:
    return Suggestion("review", decision, f"-m {message}", "" if state.solo else "REVIEWER")


def take_up_command(deferred: Round) -> Suggestion:
    return Suggestion("decide", f"fix {deferred.hypothesis.id}")


def _at_escalation(state: State) -> list[Suggestion]:
    ways_on = [NEW_ROUND, CONTINUE if state.pending else ADD] if state.solo else [CONTINUE, ADD]
    return [
        *[CLOSE] * state.is_fixed,
        *map(take_up_command, state.deferred_rounds()),
        *ways_on,
        *[EXPLAINED] * is_explained(state),
        ABANDON,
    ]


def _in_loop(state: State) -> Next:
    phase = state.phase
    if phase == "escalation":
        return Next("user", _at_escalation(state))
    if state.solo and phase == "rerank":  # the next round reranks by itself
        return Next("orchestrator", [*_between_rounds(state), RANK])
    if phase in _AT_GATE:
        return Next("user", _AT_GATE[phase])
    if phase == "ready":
        return Next("orchestrator", _between_rounds(state))
    if phase == "diagnosis":
        return Next("diagnostician", _in_diagnosis(state))
    if phase == "repair":
        return Next("diagnostician", [FIX, Suggestion("cost", "--signal SIGNAL", "-m PLAN")])
    if phase == "rerank":
        rank = RECOMMEND if state.new_impasses(len(state.pending)) else RANK
        return Next("orchestrator", [rank, CLOSE] if state.is_fixed else [rank])
    return Next("reviewer", [review_command(state, decision) for decision in _decisions(state)])


def _between_rounds(state: State) -> list[Suggestion]:
    commands = [CLOSE] if state.is_fixed else []
    if state.pending:
        needs_probe = state.solo and not state.queue()[0].traits.get("probe")
        commands.append(ROUND._replace(last=COMMAND) if needs_probe else ROUND)
    if not state.solo:
        return [*commands, ADD]
    commands += map(take_up_command, () if state.pending else state.deferred_rounds())
    return [*commands, NEW_ROUND] if state.rounds else [*commands, NEW_ROUND, ADD]


def _in_diagnosis(state: State) -> list[Suggestion]:
    current, probe = state.current, ROUND if state.solo else PROBE
    if state.solo and evidence.unconcluded(current):
        return [ROUND, PROBE._replace(last=COMMAND)]
    if current.probes or not (current.check or current.hypothesis.traits.get("probe")):
        probe = probe._replace(last=COMMAND)
    outcomes = {run.data["outcome"] for run in current.probes}
    outcomes |= {"red"} if not outcomes and evidence.grounds(current, "true") else set()
    if outcomes & {"red", "green"}:
        return [Suggestion("verdict", "true" if "red" in outcomes else "false", WHY), probe]
    return [probe, Suggestion("verdict", "inconclusive", WHY)]


def _decisions(state: State) -> list[str]:
    if state.phase != "repair-review":
        return ["rework"] if evidence.is_contradicted(state.current) else ["approve", "rework"]
    if evidence.against_attempt(state, partial=True):
        return ["fail", "rework"]
    if evidence.against_attempt(state, partial=False):
        return ["fail", "approve --partial", "rework"]
    return ["approve", "rework", "fail"]
