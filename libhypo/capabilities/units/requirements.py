"""What a unit's edits have to do, for `validate`."""

from libhypo.capabilities.units.base import was_rebased
from libhypo.capabilities.units.judgment import clean_runs
from libhypo.capabilities.units.plan import Unit, base_of, plan_of
from libhypo.changes.validate import Expectation, Requirement
from libhypo.evidence.suite import suite_check
from libhypo.topic.topic import Topic


def requirements_of(topic: Topic, unit: Unit) -> list[Requirement]:
    """Return the unit's own check, the plan's guards and the topic's suite."""
    state, plan, is_rebased = topic.state, plan_of(topic.state), was_rebased(topic)

    def requirement(expect: Expectation, one: Unit) -> Requirement:
        return Requirement(expect, one.check, "unit", "unit-before", clean_runs(one.before))

    if unit.is_compared:
        own = requirement("improves", unit)
    elif unit.terms["guard"]:
        own = requirement("stays-green", unit)
    elif unit.flag == "already-passes":  # it can show nothing, so nothing else need run
        return [requirement("stays-green", unit)]
    else:
        is_stale = bool(unit.flag) or unit.measured_after != len(plan.kept) or is_rebased
        own = requirement("turns-green", unit)._replace(was_red_elsewhere=is_stale)
    found = [own, *(requirement("stays-green", guard) for guard in plan.guards())]
    if check := suite_check(topic):  # the run that the last kept change ended with is this one's run before
        last = [base_of(state), *plan.kept][-1]
        known = [run for run in state.cited(last.data) if run.data["role"].startswith("suite")] if last else []
        before = known[-1] if known and known[-1].data.get("check") == check and not is_rebased else None
        found.append(Requirement("no-regression", check, "suite", "suite-before", before=before))
    return found
