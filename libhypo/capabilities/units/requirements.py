"""What a unit's edits have to do, and what has to hold when the plan is done."""

from libhypo.capabilities.units.judgment import clean_runs, done_check, done_failure
from libhypo.capabilities.units.plan import Unit, base_of, plan_of
from libhypo.protocol.events import Check, Event, Role
from libhypo.protocol.repeats import comes_and_goes
from libhypo.protocol.requirements import Expectation, Requirement, of_suites, repeated
from libhypo.protocol.state import State


def _requirement(expect: Expectation, check: Check, role: Role, before: Event, is_last: bool) -> Requirement:
    found = repeated(expect, check, role, clean_runs(before), comes_and_goes(before), is_last)
    return found._replace(old_role="unit-before" if role == "unit" else "without", is_planned=True)


def _own(unit: Unit, is_last: bool) -> Requirement:
    stays = unit.terms["guard"] or unit.flag == "already-passes"
    expect: Expectation = "improves" if unit.is_compared else "stays-green" if stays else "turns-green"
    earlier = [event.data["terms"]["check"] for event in unit.events if "terms" in event.data and unit.is_open]
    return _requirement(expect, unit.check, "unit", unit.before, is_last)._replace(replaces=earlier)


def requirements_of(state: State, unit: Unit, is_last: bool) -> list[Requirement]:
    """Return the unit's own check, the plan's guards and the topic's suite."""
    plan, own = plan_of(state), _own(unit, is_last)
    if own.expect == "stays-green" and not unit.terms["guard"]:  # it can show nothing, so nothing else need run
        return [own]
    # The run of the suite that the last kept change ended with is this one's run before.
    cited = (run for event in (base_of(state), *plan.kept) if event for run in state.cited(event.data))
    befores = [run for run in cited if run.data["role"].startswith("suite")]
    return [own, *(_own(guard, is_last) for guard in plan.guards() if guard is not unit), *of_suites(state, befores)]


def lasting_requirements(state: State) -> list[Requirement]:
    """Return the overall predicate, and the check of every verified unit."""
    check, failure = done_check(state), done_failure(state)
    done = (
        [_requirement("turns-green", check, "done", failure, True)._replace(is_the_problem=True)]
        if check and failure
        else []
    )
    return [*done, *(_own(unit, True) for unit in plan_of(state).units.values() if unit.status == "verified")]
