"""The rules of planned units. Every write is checked here, and `verify` replays a ledger through them."""

from collections.abc import Callable
from itertools import takewhile
from typing import Any

from libhypo.capabilities.units import judgment
from libhypo.capabilities.units.events import Add, Carry, Drop, Review, Revise, Terms, Try
from libhypo.capabilities.units.plan import Unit, base_of, has_go, is_waiting, plan_of
from libhypo.errors import Refused, UsageError, first_few
from libhypo.protocol import evidence, rules
from libhypo.protocol.capability import Next, has_changed_source
from libhypo.protocol.events import Close, Event, is_take_up
from libhypo.protocol.guide import ABANDON, ADD, CLOSE, GO, WHY, review_command
from libhypo.protocol.rules import next_hint
from libhypo.protocol.state import BETWEEN_ROUNDS, State
from libhypo.suggestions import Suggestion

ADD_UNIT = Suggestion("unit add", "TITLE --check COMMAND")


def leads(state: State) -> bool:
    """Whether the next step belongs to the plan, and not to the loop."""
    plan = plan_of(state)
    if state.phase not in BETWEEN_ROUNDS:
        return False
    if not plan.units:
        return bool(state.framing.get("done")) and not state.hypotheses
    return bool(plan.next_unit()) or not (state.pending or state.impasses)


def next_step(state: State) -> Next:
    """Return the next step of a plan that leads."""
    plan = plan_of(state)
    unit = plan.next_unit()
    if unit is None:
        if not plan.units:
            return Next("orchestrator", [ADD_UNIT, ADD])
        return Next("orchestrator", [CLOSE, ADD_UNIT] if has_changed_source(state) else [ADD_UNIT, ABANDON])
    drop = Suggestion("unit drop", unit.id, WHY)
    if plan.under_review:
        return Next("reviewer", [review_command(state, decision) for decision in ("approve", "rework", "fail")])
    if is_waiting(state):
        return Next("user", [GO, ADD_UNIT])
    if base_of(state) is None:
        return Next("orchestrator", [Suggestion("unit set", unit.id, WHY), drop])
    if unit.flag == "already-passes":
        return Next("orchestrator", [Suggestion("unit set", f"{unit.id} --check COMMAND", WHY), drop])
    return Next("diagnostician", [Suggestion("unit try", unit.id), drop])


def moved_on(state: State) -> Refused:
    return Refused("moved-on", "someone else moved the plan on while this step ran", next_hint(state))


def needs_review(state: State) -> bool:
    return state.framing.get("rigor") == "high" and not state.solo


def require_between_rounds(state: State) -> None:
    if state.phase not in BETWEEN_ROUNDS:
        why = f"units are worked on between rounds: {state.name} is in {state.phase}"
        raise Refused("round-open", why, next_hint(state))


def require_no_review(state: State) -> None:
    if unit := plan_of(state).under_review:
        raise Refused("unit-under-review", f"the plan stands still until {unit.id} is reviewed", next_hint(state))


def require_open(state: State, unit: Unit) -> None:
    if not unit.is_open:
        raise Refused("unit-settled", f"{unit.id} is {unit.status}; further work is a new unit", ADD_UNIT)


def require_triable(state: State, unit: Unit) -> None:
    plan = plan_of(state)
    require_open(state, unit)
    require_no_review(state)
    if is_waiting(state):
        raise Refused("checkpoint", "the plan waits for the user's go", "git hypo decide go")
    if waiting := [earlier.id for number in unit.terms["after"] if (earlier := plan.unit(number)).is_open]:
        raise Refused("unit-blocked", f"{unit.id} comes after {', '.join(waiting)}, still open", next_hint(state))
    if base_of(state) is None:
        raise Refused(
            "not-measured",
            f"{unit.id} came from another branch, and was never measured on this one",
            f"before any edit, run: git hypo unit set {unit.id} -m WHY",
        )


def require_sound(state: State, number: int, terms: Terms) -> None:
    plan = plan_of(state)
    if not terms["title"].strip():
        raise UsageError("no-title", "the unit's title is empty", ADD_UNIT)
    if terms["guard"] and "metric" in terms["check"] and "limit" not in terms["check"]["metric"]:
        raise UsageError("usage", "a guard on a metric needs a limit to keep", "add --above X or --below X")
    todo, seen = list(terms["after"]), set()
    while todo:
        if (earlier := plan.unit(todo.pop())).number == number:
            raise Refused("unit-cycle", f"U{number} would come after itself", "see the order: git hypo unit list")
        if earlier.number not in seen and number in plan.units:  # nothing comes after a new unit yet
            seen.add(earlier.number)
            todo += earlier.terms["after"]


def require_revisable(state: State, unit: Unit) -> None:
    """Refuse a settled unit, unless its check goes on judging: it is a verified guard, or a closing has run it."""
    if unit.status == "verified" and unit.settled_by:
        later = takewhile(lambda event: event is not unit.settled_by, reversed(state.events.values()))
        if unit.terms["guard"] or judgment.runs_of([run for run in later if run.kind == "run"], "unit", unit.check):
            return
    require_open(state, unit)


def require_reviewer(state: State, actor: str) -> Unit:
    """Return the unit that `actor` may review."""
    unit = plan_of(state).under_review
    if unit is None:
        raise Refused("nothing-to-review", "no unit waits for a review", next_hint(state))
    rules.require_other_reviewer(state, actor, unit.tries)
    return unit


def require_settled(state: State) -> None:
    if units := plan_of(state).open_units():
        names = first_few([unit.id for unit in units], 10)
        raise Refused(
            "units-open", f"every unit has to be verified, or dropped with a reason; open: {names}", next_hint(state)
        )


def red_since_try(state: State, unit: Unit) -> Event | None:
    """Find a run that spoke against the unit under review. A red is never outweighed by later luck."""
    for run in state.outside[::-1]:
        if run.id in unit.tries[-1].data["runs"]:
            break
        is_regression = run.data.get("suite", {}).get("result") == "regression"
        if (
            run.id not in state.waived
            and run.data.get("outcome") == "red"
            and (run.data["role"] == "unit" or is_regression)
        ):
            return run
    return None


def _require_verified(state: State, unit: Unit, data: Try | Review) -> None:
    found = judgment.judge(state, unit, state.cited(data))
    if found.result != "verified":
        why = f"{unit.id} is not verified by its runs: {judgment.CAUSES[found.cause]}"
        raise Refused("evidence-does-not-hold", why, next_hint(state))


def _measured(state: State, data: Add | Revise) -> None:
    require_no_review(state)
    require_sound(state, data["unit"], data["terms"])
    if not judgment.runs_of(state.cited(data)[:1], "unit-before", data["terms"]["check"]):
        raise Refused("not-measured", "a unit's check is measured before any change", ADD_UNIT)


def _add(state: State, data: Add, actor: str) -> None:
    if data["unit"] != len(plan_of(state).units) + 1:
        raise moved_on(state)
    _measured(state, data)


def _revise(state: State, data: Revise, actor: str) -> None:
    require_revisable(state, plan_of(state).unit(data["unit"]))
    _measured(state, data)


def _try(state: State, data: Try, actor: str) -> None:
    unit = plan_of(state).unit(data["unit"])
    require_triable(state, unit)
    if data["result"] in ("verified", "in-review"):
        _require_verified(state, unit, data)
        if (data["result"] == "in-review") != needs_review(state):
            raise Refused("needs-review", "high rigor, and no other, has each unit reviewed", next_hint(state))


def _review(state: State, data: Review, actor: str) -> None:
    unit = require_reviewer(state, actor)
    if (data["unit"], data["of"]) != (unit.number, unit.tries[-1].id):
        raise moved_on(state)
    if data["decision"] == "approve":
        _require_verified(state, unit, data)
        if red_since_try(state, unit):
            raise Refused("evidence-does-not-hold", f"a run was red on this try of {unit.id}", next_hint(state))


def _drop(state: State, data: Drop, actor: str) -> None:
    unit = plan_of(state).unit(data["unit"])
    require_open(state, unit)
    if not data["message"].strip():
        raise Refused("no-reason", "a unit is dropped with a reason", f"git hypo unit drop {unit.id} -m WHY")


def _go(state: State) -> None:
    """Refuse a second go. Where nothing waits for one, a script may say it all the same."""
    if has_go(state) and not state.autonomous:
        raise Refused("wrong-gate", "the plan passes the checkpoint once, and it has", next_hint(state))


def _carry(state: State, data: Carry) -> None:
    theirs = state.event(data["of"], "units.try", "units.review", "units.drop")
    settles = theirs.kind == "units.drop" or theirs.data.get("result", theirs.data.get("decision")) in (
        "verified",
        "approve",
    )
    if not settles or theirs in state.events_of("units"):
        raise Refused("not-settled", "only what the other side of a merge has settled is carried", next_hint(state))


def _close(state: State, data: Close) -> None:
    if data["ending"] != "abandoned":
        require_settled(state)
    if data["ending"] == "solved" and (check := judgment.done_check(state)):
        failure, runs = judgment.done_failure(state), judgment.runs_of(state.cited(data), "done", check)
        if not (failure and runs and evidence.is_clean(runs[-1], judgment.clean_runs(failure))):
            why = "solved needs a predicate that has failed, and is green now"
            raise Refused("needs-green-predicate", why, next_hint(state))


_CHECKS: dict[str, Callable[[State, Any, str], None]] = {
    "units.add": _add,
    "units.revise": _revise,
    "units.predicate": lambda state, data, actor: require_no_review(state),
    "units.try": _try,
    "units.review": _review,
    "units.drop": _drop,
}


def check(state: State, kind: str, data: Any, actor: str) -> None:
    if kind in _CHECKS and "origin" not in data:
        require_between_rounds(state)
        _CHECKS[kind](state, data, actor)
    elif kind == "units.carry":
        _carry(state, data)
    elif not plan_of(state).units:
        return
    elif kind == "round" or is_take_up(kind, data):  # a fix and a unit would each count the other's edits as their own
        require_settled(state)
    elif kind == "close":
        _close(state, data)
    elif kind == "decide" and data["choice"] == "go" and state.phase in BETWEEN_ROUNDS:
        _go(state)
