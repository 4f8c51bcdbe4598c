"""Whose turn it is, and what they can type."""

from typing import NamedTuple

from libhypo.protocol import evidence
from libhypo.protocol.state import State

ADD = "git hypo add CLAIM --criterion TEXT"
ADD_UNIT = "git hypo unit add TITLE --check COMMAND"


class Next(NamedTuple):
    """Words in capitals stand for the user's own."""

    role: str
    commands: list[str]


def next_step(state: State) -> Next:
    phase = state.phase
    if phase == "closed":
        return Next("user", [])
    if phase == "ready":
        return Next("orchestrator", _between_rounds(state))
    if phase == "escalation":
        return Next("user", ["git hypo decide continue", ADD, "git hypo close --abandon -m WHY"])
    if phase == "checkpoint":
        return Next("user", ["git hypo decide go", "git hypo retract -m WHY"])
    if phase == "cost-gate":
        return Next("user", ["git hypo decide fix", "git hypo decide defer -m WHY"])
    if phase == "diagnosis":
        return Next("diagnostician", _in_diagnosis(state))
    if phase == "repair":
        return Next("diagnostician", ["git hypo fix -m WHAT", "git hypo cost --signal SIGNAL -m PLAN"])
    if phase == "rerank":
        return Next(
            "orchestrator", ["git hypo rank -m INSIGHT", *(["git hypo close -m SUMMARY"] if state.is_fixed else [])]
        )
    return Next("reviewer", _in_review(state))


def _between_rounds(state: State) -> list[str]:
    if state.framing.get("done") and not state.hypotheses:
        return [ADD_UNIT, ADD]
    commands = ["git hypo close -m SUMMARY"] if state.is_fixed else []
    if state.pending:
        needs_probe = state.solo and not state.queue()[0].traits.get("probe")
        commands.append("git hypo round -- COMMAND" if needs_probe else "git hypo round")
    return [*commands, ADD]


def _in_diagnosis(state: State) -> list[str]:
    current = state.current
    verb = "round" if state.solo else "probe"
    stored = (current.check or current.hypothesis.traits.get("probe")) and not current.probes
    probe = f"git hypo {verb}" if stored else f"git hypo {verb} -- COMMAND"
    outcomes = {run.data["outcome"] for run in current.probes}
    if outcomes & {"red", "green"}:
        return [f"git hypo verdict {'true' if 'red' in outcomes else 'false'} -m WHY", probe]
    return [probe, "git hypo verdict inconclusive -m WHY"]


def _in_review(state: State) -> list[str]:
    choices = ["approve", "rework"]
    if state.phase == "repair-review":
        if evidence.against_attempt(state, partial=True):
            choices = ["fail", "rework"]
        elif evidence.against_attempt(state, partial=False):
            choices = ["fail", "approve --partial", "rework"]
        else:
            choices.append("fail")
    elif evidence.is_contradicted(state.current):
        choices = ["rework"]
    who = "" if state.solo else " --as REVIEWER"
    return [f"git hypo review {choice}{who} -m LEARNING" for choice in choices]
