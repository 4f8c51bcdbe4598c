"""Make the runs that judge a unit's edits."""

from collections.abc import Sequence
from contextlib import ExitStack

from libhypo.capabilities.units.judgment import clean_runs, judge_check, runs_of
from libhypo.capabilities.units.plan import Unit, base_of, plan_of
from libhypo.capabilities.units.source import is_undisturbed, scratch_tree
from libhypo.loop.measure import measure
from libhypo.loop.origin import Origin
from libhypo.loop.suite import run_suite, suite_check
from libhypo.protocol.events import Check, Event, Role
from libhypo.protocol.evidence import is_clean
from libhypo.runs.series import Plan
from libhypo.topic.topic import Topic


class _Trial:
    """Scratch checkouts are made when first needed, and last until `stack` closes."""

    def __init__(self, topic: Topic, origin: Origin, paths: Sequence[str], jobs: int | None, stack: ExitStack) -> None:
        self.topic, self.origin, self.paths, self.jobs, self.stack = topic, origin, paths, jobs, stack
        self.runs: list[Event] = []
        self._trees: dict[bool, str] = {}

    def tree(self, is_changed: bool) -> str:
        if is_changed not in self._trees:
            scratch = scratch_tree(self.topic, self.origin, self.paths if is_changed else ())
            self._trees[is_changed] = self.stack.enter_context(scratch)
        return self._trees[is_changed]

    def run(self, role: Role, check: Check, count: int, tree: str | None) -> str:
        self.runs.append(measure(self.topic, role, check, Plan(count), self.jobs, tree))
        return str(self.runs[-1].data["outcome"])

    def compare(self, unit: Unit) -> None:
        """Old, new, new, old, so that a drift of the machine hits both alike. Neither side gets warm caches."""
        trees = {False: self.tree(False), True: self.tree(True)}
        for is_changed in (False, True, True, False):
            role: Role = "unit" if is_changed else "unit-before"
            if self.run(role, unit.check, clean_runs(unit.before), trees[is_changed]) == "broken":
                break

    def check(self, unit: Unit, tree: str | None) -> None:
        """Where the source has moved on since the check failed, something else may have turned it green."""
        is_green = self.run("unit", unit.check, clean_runs(unit.before), tree) == "green"
        if not is_green or unit.terms["guard"] or unit.flag == "already-passes":
            return
        if unit.flag or unit.measured_after != len(plan_of(self.topic.state).kept) or not is_undisturbed(self.topic):
            count = clean_runs(unit.before) if "metric" in unit.check else unit.check.get("repeat", 1)
            self.run("unit-before", unit.check, count, self.tree(False))

    def guards(self, tree: str | None) -> bool:
        for guard in plan_of(self.topic.state).guards():
            count, same = clean_runs(guard.before), runs_of(self.runs, "unit", guard.check)
            if not (same and is_clean(same[-1], count)) and self.run("unit", guard.check, count, tree) != "green":
                return False
        return True

    def suite(self, unit: Unit, check: Check, tree: str | None) -> None:
        """The run that the last kept change ended with is this one's run before."""
        state = self.topic.state
        last = [base_of(state), *plan_of(state).kept][-1]
        known = [run for run in state.cited(last.data) if run.data["role"].startswith("suite")] if last else []
        if known and known[-1].data.get("check") == check and is_undisturbed(self.topic):
            before = known[-1]
        else:
            before = run_suite(self.topic, "suite-before", check, self.tree(False))
        self.runs.append(run_suite(self.topic, "suite", check, tree, (unit.origin, before)))


def run_trial(
    topic: Topic, unit: Unit, origin: Origin, paths: Sequence[str], is_alone: bool, jobs: int | None
) -> list[Event]:
    """`paths` are the unit's edits. Unless they are alone in the worktree, they are tried in a scratch checkout."""
    with ExitStack() as stack:
        trial = _Trial(topic, origin, paths, jobs, stack)
        tree = None if is_alone else trial.tree(True)
        if unit.is_compared:
            trial.compare(unit)
        else:
            trial.check(unit, tree)
        is_verified = judge_check(unit, trial.runs).result == "verified"
        if is_verified and trial.guards(tree) and (suite := suite_check(topic)):
            trial.suite(unit, suite, tree)
        return trial.runs
