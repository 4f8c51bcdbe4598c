"""The one judge of a change. A fix, a unit, a closing or `certify` says what it requires, and maps the result.

In clean checkouts of what will be committed:

1. The checks are green with the change, and no red of theirs stands on that content.
2. They fail without it, at the same time.
3. They are green by the old tests, settings and expected outputs too.
4. The suite has no new failure.
"""

from collections.abc import Sequence
from contextlib import suppress

from libhypo.changes.candidate import Candidate
from libhypo.changes.contrast import fails
from libhypo.changes.hunks_needed import find_all_unneeded, find_few_unneeded
from libhypo.changes.judges import JudgeEdit, edited_judges
from libhypo.changes.new_tests import before_the_change, tests_of
from libhypo.changes.old_judges import weakened_judges
from libhypo.changes.own_checks import OwnChecks
from libhypo.changes.regressions import Suite
from libhypo.changes.risks import find_risks
from libhypo.changes.sides import NeedsMore, Pair, Sides
from libhypo.changes.terms import Flaw, Scope, Tally, Validation
from libhypo.evidence.bench import Bench
from libhypo.evidence.check_files import looks_like_check, named_files, only_searches
from libhypo.git.objects import Change
from libhypo.protocol.events import Event, Trial
from libhypo.protocol.evidence import command_key, is_retired, shows_failure
from libhypo.protocol.repeats import comes_and_goes, runs_to_approve
from libhypo.protocol.requirements import Expectation, Requirement
from libhypo.source.path_kinds import is_test
from libhypo.stats import clean_runs_needed
from libhypo.views.runs import command_text


def validate(bench: Bench, candidate: Candidate, requirements: Sequence[Requirement], scope: Scope) -> Validation:
    """Try a change. It stops after a stage that fails. Every run is recorded, also those that it does not return."""
    lasting = [one.check for one in requirements if not one.stands_in and one.expect != "no-regression"]
    sides = Sides(bench.store, candidate, scope, {path for one in lasting for path in named_files(bench.project, one)})
    while True:
        with suppress(NeedsMore):
            return _Trial(bench, sides, scope, requirements).result()


def without_judges(changes: Sequence[Change], edits: Sequence[JudgeEdit]) -> list[Change]:
    """Return the part of the changes that is the work, each from its file with the judge's part already edited."""
    tests = tests_of(edits)
    found = (change._replace(old=tests.get(change.path, change.old)) for change in changes)
    return [change for change in found if change.old != change.new]


class _Trial:
    def __init__(self, bench: Bench, sides: Sides, scope: Scope, requirements: Sequence[Requirement]) -> None:
        self.bench, self.sides, self.scope, self.requirements = bench, sides, scope, requirements
        self.tally, self.pair, self.changes = Tally(), sides.pair(), sides.as_merged()
        before = self.pair.old.laid({change.path: change.old for change in self.changes})
        # A file that a probe greps may still be what a better check is judged by.
        checks = [one.check for one in requirements if not (one.stands_in and only_searches(bench.project, one.check))]
        metrics = (path for check in checks if "metric" in check for path in named_files(bench.project, check))
        tests = [*scope.test_paths, *filter(looks_like_check, metrics)]  # a benchmark's output is its verdict
        self.edits = edited_judges(bench.project, before, self.changes, checks, tests, scope.work)
        self.checks = OwnChecks(bench, sides, scope, self.tally, requirements)
        self.suites = [Suite(bench, sides, scope, self.tally, one) for one in self.having("no-regression")]

    def having(self, *expectations: Expectation) -> list[Requirement]:
        return [one for one in self.requirements if one.expect in expectations]

    def result(self) -> Validation:
        bench, sides, tally = self.bench, self.sides, self.tally
        bench.reserve(self.pair.old)
        if sides.lent:
            tally.doubt("uncommitted", *sorted(sides.lent))
        # The old judges say whether a test that is gone would have passed.
        bench.watches_tests = not self.scope.work and all(edit.adds_only for edit in self.edits)
        is_met = self._own_checks() and self._old_judges() and all(map(self._catches_defect, self.having("new-test")))
        is_met = self.checks.conclude(is_met)
        is_met = is_met and (self.scope.defers_suite or all(suite.holds() for suite in self.suites))
        if is_met and self.scope.finds_risks:
            self._find_risks()
        needs = [sides.earlier[path] for path in sorted(sides.taken)]
        trial = Trial(
            tree=bench.tree(self.pair.new.laid({path: sides.earlier[path].old for path in sides.lent})),
            needs={change.path: change.new and str(change.new) for change in needs},
            doubts=tally.doubts,
            risks=tally.risks,
        )
        broken = (run for run in tally.runs if run.data["outcome"] == "broken" and not is_retired(run))
        stopped_by = None if is_met else next((run for run in broken if not self._was_planned(run)), None)
        return Validation(tally.runs, trial, is_met, tally.flaw, stopped_by, needs)

    def _find_risks(self) -> None:
        bench, pair, tally, work = self.bench, self.pair, self.tally, without_judges(self.changes, self.edits)
        work = [change for change in work if not is_test(change.path)] or work
        find_risks(bench, pair.old, work, self.requirements, tally)
        checks = list(
            {(command_key(one.check), one.role): one for one, its in self.checks.green if its.new == pair.new}.values()
        )
        if self.scope.hunks == "all":
            find_all_unneeded(bench, pair, work, checks, self.suites, tally)
        elif self.scope.hunks == "few" and self.checks.shown and not tally.doubts:
            find_few_unneeded(bench, pair, work, checks, tally)

    def _was_planned(self, run: Event) -> bool:
        return any(
            one.is_planned and one.old_role == run.data["role"] and shows_failure(run.data) for one in self.requirements
        )

    def _own_checks(self) -> bool:
        """Run all that have to turn green, so that no red hides another, and then those that have to stay so."""
        is_met, tests, runs = True, tests_of(self.edits), self.tally.runs
        own = self.having("turns-green", "new-test", "improves")
        for one in [one for one in self.requirements if one in own or one.role == "repro"]:
            twins = [it for it in own if command_key(it.check) == command_key(one.check) and it.expect == one.expect]
            done = len(runs)
            is_met &= self.checks.run(one._replace(clean_runs=max(it.clean_runs for it in (one, *twins))), tests)
            if self.tally.flaw or any(run.data["outcome"] == "broken" for run in runs[done : done + 1]):
                return False
        guards = [one for one in self.having("stays-green") if one.role != "repro"]
        return is_met and all(self.checks.run(one, tests) for one in guards)

    def _old_judges(self) -> bool:
        watches, self.bench.watches_tests = self.bench.watches_tests, not self.scope.work
        if paths := weakened_judges(self.bench, self.pair.new, self.edits, self.checks.green, self.suites):
            self.tally.flaw = Flaw("test-weakened", paths)
        self.bench.watches_tests = watches
        return not paths

    def _catches_defect(self, test: Requirement) -> bool:
        bench, tally = self.bench, self.tally
        if not any(one.check == test.check for one, _ in self.checks.green):  # it runs only in the worktree
            return True
        source, found, names_new = before_the_change(bench, test, self.pair.old, self.changes, self.edits, self.scope)
        if names_new and not test.is_the_problem:
            bench.note(found, "old")
            tally.runs[:] = [run for run in tally.runs if (run.data["role"], run.data["check"]) != ("test", test.check)]
            tally.risk("test-names-new", command_text(test.check["command"]))
            return True
        tally.runs.append(bench.record(found, test.old_role))
        if names_new:
            tally.flaw = Flaw("names-new", run=tally.runs[-1])
        if names_new or not fails(test, found):
            return False
        if not test.measures_rate or "once" in found.run or found.outcome != "red":
            self.checks.shown.append(test)
            return True
        is_flaky, needed = comes_and_goes(tally.runs[-1]), clean_runs_needed(found.run["reds"], found.run["count"])
        again = test._replace(expect="turns-green", clean_runs=runs_to_approve(needed, is_flaky), tries=needed)
        return self.checks.run(again._replace(is_flaky=is_flaky), {}, Pair(source, self.pair.new))
