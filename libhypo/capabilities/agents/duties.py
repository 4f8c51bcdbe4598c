"""What each role has to do in each phase, within which bounds, and with which commands."""

from libhypo.capabilities.agents.planned import is_planning
from libhypo.protocol.guide import ADD, ADD_UNIT
from libhypo.protocol.state import State

BOUNDS = {
    "orchestrator": "You keep the board. Do not read source, run tests or edit files.",
    "diagnostician": "Keep to this task, and name other suspects in your message. Never review your own work.",
    "reviewer": "Try to falsify. You are not given the author's reasoning; do not look it up. Edit no file.",
}
SHARED = "Take only this step. Only the user runs decide. Never edit the records or run git commit."
DIGEST = "A digest of one or two lines: what you recorded, and the fact that decided it."
UNACCEPTED = {
    "reviewer": "Only the user can accept that edit. If it is wrong, rework. Else stop, and say they are needed.",
    "author": "Only the user can accept that edit. Undo it if you can do without. Else stop, and say they are needed.",
}

_FIRST_BOARD = (
    "Add two to five rival causes, from different layers. Each criterion is an observation that would come out "
    "otherwise if that claim were false. LEVEL is high, medium or low. Then open a round."
)
_PICK = "Open a round on the hypothesis that tells the most for its cost. Add first any cause that the board lacks."
_SOLVED = (
    "A fix is approved. Close the topic if that meets the success criterion; the reproduction then runs again. "
    "Pending hypotheses can stay: the report lists them as not tested."
)
_RERANK = (
    "Weigh what this round taught against every learning below. Add or revise hypotheses first: with none pending, "
    "rank stops the rounds. Then rank, naming those to test first, if any. --moot retires one that no longer "
    "matters, untested."
)
_DUTIES = {
    "diagnosis": (
        "Find out whether the hypothesis is true. Write a probe: a test that fails by an assertion (red) while this "
        "defect is there, and passes (green) otherwise. A rival cause must not turn it red. Fix nothing yet, and undo "
        "any edit to the source. true needs a red run; false a green run and no red. A broken run proves nothing. "
        "Run it from the worktree's root. COMMAND is an argument list, such as: "
        "env PYTHONPATH=. python PROBES_FOLDER/name.py"
    ),
    "repair": (
        "Fix the confirmed cause with the smallest change, and add a regression test that fails without it. --test "
        "runs that test alone, and is one shell string. Approval also runs the suite, if there is one. Leave the "
        "probes and existing tests as they are; if a test is itself the defect, add --source PATH. For a costly fix, "
        "run cost before you edit; SIGNAL is refactor, interface, migration, risk, dependency or effort. Once fix "
        "has recorded an attempt, green or not, stop."
    ),
    "diagnosis-review": (
        "Read the probes and the code. Red means that the defect is there (true), green that it is not (false). Do "
        "they test the criterion, and could another cause give the same outcome? probe records a run of your own. "
        "approve if the verdict stands, be it true or false; it reruns them. Else rework, and say what is lacking. "
        "Your LEARNING is what later rounds get to know: state the fact that was shown."
    ),
    "repair-review": (
        "Look for an input that the fix gets wrong, a special case for the test, a weakened test, a swallowed error "
        "and work beyond the goal. approve reruns the evidence and the suite. fail is a strike against a wrong fix; "
        "rework sends back an unfinished one. probe records a run of your own. First record each defect as a finding "
        "(P1 is the gravest; CLASS is its kind, in a word), with a COMMAND that fails on it. A risk that is no "
        "defect, such as changed behaviour, is a P3 with no COMMAND: the report shows it."
    ),
}
_UNIT_DUTIES = {
    "orchestrator": (
        "Plan the work as small units, each with a check that fails until that unit is done. Mend or drop a flagged "
        "unit. Close the topic once every unit is settled and the goal is met."
    ),
    "diagnostician": (
        "Make the smallest change that passes the check of the unit at hand, and leave the check's own files alone. "
        "A guard that passes needs no change. Then try it, and stop after one try, whatever its result."
    ),
    "reviewer": (
        "Approve only if the diff does what the unit's title says, within the scope, and not by a trick. approve "
        "reruns the checks and keeps the change; rework sends it back; fail reverts it."
    ),
}
_TRACE = (
    "Find the best explanation, with no change to any source. Give each lane (code-path, config-env, "
    "measurement-artifact) to a fresh worker, with git hypo brief --lane LANE. git hypo trace then shows the ranking, "
    "and the command for all that is missing. Go on until git hypo trace report succeeds."
)
_PROBE = "git hypo probe -- COMMAND"
_FINDINGS = (
    "git hypo finding P1|P2|P3 FILE:LINE --class CLASS -m TEXT -- COMMAND",
    "git hypo finding P3 FILE:LINE --class risk -m TEXT",
)
_ADD = f"{ADD} --likelihood LEVEL --cost LEVEL --gain LEVEL"
_FULLER = {
    ADD: [_ADD],
    ADD_UNIT: [f"{ADD_UNIT} --risk high|medium|low", f"{ADD_UNIT} --after U", f"{ADD_UNIT} --guard"],
    "git hypo round": ["git hypo round H -m WHY"],
    "git hypo rank -m INSIGHT": [
        _ADD,
        "git hypo set H --likelihood LEVEL -m WHY",
        "git hypo set H --moot -m WHY",
        "git hypo rank H… -m INSIGHT",
    ],
    "git hypo fix -m WHAT": ['git hypo fix -m WHAT --test "COMMAND"'],
}


def _is_tracing(state: State) -> bool:
    """A topic that has only a symptom asks why; one with a reproduction or a round has joined the loop."""
    recorded = state.extra.get("trace")
    if state.rounds or state.framing.get("repro") or (recorded and recorded[-1].kind == "trace.report"):
        return False
    return bool(recorded) or not state.framing.get("success")


def duty(state: State, role: str) -> str:
    """That of the role whose turn it is."""
    if is_planning(state):
        return _UNIT_DUTIES[role]
    if _is_tracing(state):
        return _TRACE
    if state.phase in _DUTIES:
        return _DUTIES[state.phase]
    if state.is_fixed:
        return _SOLVED
    return _RERANK if state.phase == "rerank" else _PICK if state.pending else _FIRST_BOARD


def commands(state: State, offered: list[str]) -> list[str]:
    """The guide names the likely next commands. A fresh reader needs all those of the step, with their options."""
    found = [fuller for command in offered for fuller in _FULLER.get(command, [command])]
    if state.phase == "diagnosis" and not state.solo:
        found = [
            *(command for command in found if command == "git hypo probe"),
            _PROBE,
            *(["git hypo probe --withdraw RUN -m WHY"] if state.current.probes else []),
            "git hypo verdict true|false|inconclusive -m WHY",
        ]
    elif state.phase == "repair":
        found.append("git hypo retract -m WHY")
    elif state.phase == "diagnosis-review":
        found.append(_PROBE)
    elif state.phase == "repair-review":
        found += [_PROBE, *_FINDINGS]
    elif _is_tracing(state) and not is_planning(state):
        found = ["git hypo brief --lane LANE", "git hypo trace", *found]
    elif state.is_fixed and state.phase in ("ready", "rerank"):
        found.sort(key=lambda command: " close " not in command)
    return found
