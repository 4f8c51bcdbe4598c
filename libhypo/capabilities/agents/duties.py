"""What each role has to do in each phase, within which bounds, and with which commands."""

from libhypo.protocol.capability import every, leader
from libhypo.protocol.evidence import inquiries
from libhypo.protocol.guide import ADD, CLOSE, COMMAND, FIX, PROBE, RANK, RECOMMEND, RETRACT, ROUND, WHY
from libhypo.protocol.repeats import has_failed
from libhypo.protocol.state import BETWEEN_ROUNDS, State
from libhypo.suggestions import Suggestion
from libhypo.views.capability import Duty, Views

BOUNDS = {
    "orchestrator": "You keep the board. Do not read source, run tests or edit files.",
    "diagnostician": "Keep to this task, and name other suspects in your message. Never review your own work.",
    "reviewer": "Try to falsify. You are not given the author's reasoning; do not look it up. Edit no file.",
}
SHARED_BOUNDS = "Take only this step. Only the user runs decide. Never edit the records or run git commit."
DIGEST = "A digest of one or two lines: what you recorded, and the fact that decided it."
UNACCEPTED = {
    "reviewer": "Only the user can accept that edit. If it is wrong, rework. Else stop, and say they are needed.",
    "author": "Only the user can accept that edit. Undo it if you can do without. Else stop, and say they are needed.",
}

_BROKEN = "A run is broken, and proves nothing, if it ends before a check fails: an import error, a timeout, no test."
BRANCH_BOUNDS = (
    "Try to falsify. Do not read the commit messages: they are the author's reasoning. Edit no tracked file and make "
    "no commit; a test of your own can stay untracked. Only the user approves an edit to an acceptance surface."
)
BRANCH_DUTY = (
    "Review this change. Look for an input that it gets wrong, a caller that it breaks, a weakened test and a "
    "swallowed error. Record each defect as a finding (P1 is the gravest; CLASS is its kind, in a word), with a "
    "COMMAND that fails on it by an assertion. That runs in clean checkouts of the change and of the base. "
    f"{_BROKEN} With no red run, a finding is only a doubt. When you have read all of the change, sign off with "
    "--done, whether you found something or not. That approves nothing, and commits nothing."
)

_FIRST_BOARD = (
    "Add two to five rival causes, from different layers. Each criterion is an observation that would come out "
    "otherwise if that claim were false. LEVEL is high, medium or low. Then open a round."
)
_WHY_FIRST = (
    "Begin with why. It runs experiments on the reproduction, and puts each cause that it finds on the board with a "
    "probe; then open a round on the first. Only if it finds none: "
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
_STOPS = " As things stand, rounds then stop: ADVICE is the one choice that you would make for the user, and why."
_DUTIES = {
    "diagnosis": (
        "Find out whether the hypothesis is true. Write a probe: a test that fails by an assertion (red) while this "
        "defect is there, and passes (green) otherwise. A rival cause must not turn it red. Fix nothing yet, and undo "
        f"any edit to the source. true needs a red run; false a green run and no red. {_BROKEN} "
        "If a crash is the defect itself, name it with --expect REGEX. "
        "Run it from the worktree's root. COMMAND is an argument list, such as: "
        "env PYTHONPATH=. python PROBES_FOLDER/name.py"
    ),
    "repair": (
        "Fix the confirmed cause with the smallest change, and add a regression test that fails without it. --test "
        "runs that test alone, and is one shell string. Approval runs the suite, if there is one, and commits. "
        f"{_BROKEN} Leave the "
        "probes and existing tests as they are; if a test is itself the defect, add --source PATH. For a costly fix, "
        "run cost before you edit; SIGNAL is refactor, interface, migration, risk, dependency or effort. Once fix "
        "has recorded an attempt, green or not, stop."
    ),
    "diagnosis-review": (
        "Read the probes and the code. Red means that the defect is there (true), green that it is not (false). Do "
        "they test the criterion, and could another cause give the same outcome? probe records a run of your own. "
        f"{_BROKEN} approve if the verdict stands, be it true or false: it reruns the probes, runs the suite if the "
        "verdict is true, and commits the record. Else rework, and say what is lacking. "
        "Your LEARNING is what later rounds get to know: state the fact that was shown."
    ),
    "repair-review": (
        "Look for an input that the fix gets wrong, a special case for the test, a weakened test, a swallowed error "
        "and work beyond the goal. approve reruns the evidence, runs the suite and commits the fix. fail is a strike "
        "against a wrong fix; rework sends back an unfinished one. probe records a run of your own. "
        f"{_BROKEN} First record each defect as a finding "
        "(P1 is the gravest; CLASS is its kind, in a word), with a COMMAND that fails on it. A risk that is no "
        "defect, such as changed behaviour, is a P3 with no COMMAND: the report shows it."
    ),
}
_PROBE = PROBE._replace(last=COMMAND)
_ADD = ADD._replace(arguments=f"{ADD.arguments} --likelihood LEVEL --cost LEVEL --gain LEVEL")
_REVISIONS = [_ADD, Suggestion("set", "H --likelihood LEVEL", WHY), Suggestion("set", "H --moot", WHY)]
_FULL_FORMS = {
    ADD: [_ADD],
    ROUND: [Suggestion("round", "H", WHY)],
    RANK: [*_REVISIONS, RANK._replace(arguments="H…")],
    RECOMMEND: [*_REVISIONS, RECOMMEND._replace(arguments=f"H… {RECOMMEND.arguments}")],
    FIX: [FIX._replace(last=f'{FIX.last} --test "COMMAND"')],
}
_EXTRA_COMMANDS = {
    "repair": [RETRACT],
    "diagnosis-review": [_PROBE],
    "repair-review": [
        _PROBE,
        Suggestion("finding", "P1|P2|P3 FILE:LINE --class CLASS", f"-m TEXT {COMMAND}"),
        Suggestion("finding", "P3 FILE:LINE --class risk", "-m TEXT"),
    ],
}


def branch_commands(base: str, change: str) -> list[Suggestion]:
    """Return the commands of a branch's review. `base` is the option that names its base."""
    return [
        Suggestion("finding", f"P1|P2|P3 FILE:LINE --class CLASS {base}", f"-m TEXT {COMMAND}"),
        Suggestion("finding", f"--done {change} {base}", "-m WHAT_YOU_CHECKED"),
        Suggestion("report", f"--review {base}"),
    ]


def _is_unexamined(state: State) -> bool:
    """Whether the reproduction fails, and neither a hypothesis nor `why` has tried to explain that."""
    return has_failed(state) and not state.hypotheses and not inquiries(state.outside)


def duty(state: State, role: str) -> Duty:
    """Return the duty of the role whose turn it is. Between rounds a capability may have one, its leader first."""
    if state.phase in _DUTIES:
        return Duty(_DUTIES[state.phase])
    for views in (leader(state), *every(Views)) if state.phase in BETWEEN_ROUNDS else ():
        if isinstance(views, Views) and (found := views.duty(state, role)):
            return found
    if state.is_fixed:
        return Duty(_SOLVED)
    if _is_unexamined(state):
        return Duty(_WHY_FIRST + _FIRST_BOARD[0].lower() + _FIRST_BOARD[1:], [Suggestion("why")])
    if state.phase == "rerank":
        return Duty(_RERANK + _STOPS * bool(state.new_impasses(len(state.pending))))
    return Duty(_PICK if state.pending else _FIRST_BOARD)


def commands(state: State, role: str, offered: list[Suggestion]) -> list[Suggestion]:
    """Return all the commands of a step, with their options, as a fresh reader needs. The guide offers only a few."""
    if state.phase == "diagnosis" and not state.solo:
        found = [PROBE, _PROBE] if PROBE in offered else [_PROBE]
        if state.current.probes:
            found.append(Suggestion("probe", "--withdraw RUN", WHY))
        return [*found, Suggestion("verdict", "true|false|inconclusive", WHY)]
    own = duty(state, role)
    full_forms = {**_FULL_FORMS, **own.full_forms}
    found = [fuller for command in offered for fuller in full_forms.get(command, [command])]
    found.sort(key=lambda command: not (command == CLOSE and state.is_fixed))
    return [*own.commands, *found, *_EXTRA_COMMANDS.get(state.phase, ())]
