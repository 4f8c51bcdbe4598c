"""The one judge of a change. A fix, a unit or any other caller says what it requires, and maps the result.

A check that `turns-green` has to pass four tests:

1. It is green with the change.
2. It is so without the edits that the change leaves out.
3. It is still red without the change, if the code has moved since it was seen to fail.
4. It is still red with only the change's edits to tests.
"""

import os
import re
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Literal, NamedTuple

from libhypo import stats
from libhypo.changes.candidate import Candidate
from libhypo.changes.carried import needed_work
from libhypo.errors import Refused, first_few
from libhypo.evidence import suite
from libhypo.evidence.check_files import CheckFiles, named_files
from libhypo.evidence.record import Count, Measurement, Recorder
from libhypo.git.objects import Change
from libhypo.protocol.capability import every
from libhypo.protocol.events import Check, Event, Role
from libhypo.protocol.evidence import is_clean
from libhypo.runs.strategy import Compare
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_runner_setting, is_test, is_under
from libhypo.topic.capability import StepHooks
from libhypo.topic.topic import Topic

Expectation = Literal["turns-green", "new-test", "improves", "stays-green", "no-regression"]
_SAYS_NOTHING = ("bad-report", "replayed", "denied", "setup-command")  # of a suite; other breakage may be the change's
_CHECKER = r"(?i)(?<![a-z])(?:check|repro|reproduce|probe|test|verify|assert)s?(?![a-z])"


class Requirement(NamedTuple):
    """A check, and what it has to do. A `new-test` also has to fail on the old code with the change's tests."""

    expect: Expectation
    check: Check
    role: Role  # of its runs with the change
    old_role: Role  # of those without
    clean_runs: int = 1
    tries: int = 1  # that the old code gets to be red, if more than the clean runs
    is_optional: bool = False  # it may stay red
    was_red_elsewhere: bool = False  # it was seen to fail on other code than the base, if at all
    before: Event | None = None  # for a suite, its run on the base
    patterns: Sequence[str] = ()  # for a new test, how else it may fail


class Scope(NamedTuple):
    """What the caller knows of the change."""

    subject: str = ""  # the event that a run of the suite is about
    work: Collection[str] = ()  # paths that look like tests, and are the code at fault
    test_paths: Sequence[str] = ()  # paths that are tests, whatever they look like
    is_review: bool = False  # it has passed the controls for its edits to tests before
    is_last: bool = False  # it is committed if it passes
    is_judged_alone: bool = False  # the edits that it leaves out are other work, and may fail its checks meanwhile


class Flaw(NamedTuple):
    """Why green runs are not the change's doing."""

    code: Literal["needs-left-out", "passes-without", "test-weakened"]
    paths: Sequence[str] = ()


class Validation(NamedTuple):
    runs: list[Event]  # the evidence, for the caller's event to cite
    flaw: Flaw | None = None
    broken: Event | None = None  # the run that stopped it, by proving nothing
    needs: Sequence[Change] = ()  # uncommitted work from the start, without which the commit would prove nothing


def validate(
    topic: Topic, candidate: Candidate, requirements: Sequence[Requirement], scope: Scope, jobs: int | None = None
) -> Validation:
    """Run the change's own checks, their controls, the checks that have to stay green, and then the suite.

    It stops after a stage that fails, or at a broken run. Every run is recorded, also those that it does not return.
    """

    def having(*expectations: Expectation) -> list[Requirement]:
        return [one for one in requirements if one.expect in expectations]

    with Recorder(topic, jobs, candidate.base.ignored) as recorder:
        recorder.watches_tests = not scope.work
        trial = _Trial(recorder, candidate, scope)
        if (
            trial.own_checks(having("turns-green", "new-test", "improves"))
            and trial.fails_without(having("turns-green"))
            and (scope.is_review or trial.fails_with_edited_tests(having("turns-green")))
            and (scope.is_review or all(map(trial.catches_defect, having("new-test"))))
            and all(map(trial.holds, having("stays-green")))
            and all(map(trial.compare_suites, having("no-regression")))
        ):
            return Validation(trial.runs, needs=trial.older_work(requirements) if scope.is_last else ())
        last = trial.runs[-1]
        if last.data["reason"] == "test-lost" and (edits := trial.edited_judges([last.data["check"]])):
            return Validation(trial.runs, Flaw("test-weakened", [change.path for change in edits]))
        return Validation(trial.runs, trial.flaw, last if last.data["outcome"] == "broken" else None)


def weakened(flaw: Flaw, declare: str) -> Refused:
    """Return the refusal for `test-weakened`. `declare` is the command that says those tests are the work."""
    return Refused(
        flaw.code,
        f"the edits to {first_few(flaw.paths)} turn the check green by themselves, on the old code",
        f"undo them; or, if the test is itself the defect, put that on record: {declare}",
    )


def test_edits(topic: Topic, changes: Sequence[Change], check: Check, test_paths: Sequence[str] = ()) -> list[Change]:
    """Return the changes to tests: by convention, under `test_paths`, or new scripts that the check names."""
    named = named_files(topic, check)
    return [c for c in changes if is_test(c.path) or is_under(c.path, test_paths) or (c.path in named and not c.old)]


class _Trial:
    def __init__(self, recorder: Recorder, candidate: Candidate, scope: Scope) -> None:
        self.recorder, self.topic, self.candidate, self.scope = recorder, recorder.topic, candidate, scope
        self.runs: list[Event] = []
        self.flaw: Flaw | None = None

    def _run(self, role: Role, check: Check, count: int, source: Source | None) -> Measurement:
        return self.recorder.run(role, self.recorder.variant(check, source), Count(count))

    def _run_old(self, requirement: Requirement, source: Source) -> Measurement:
        """Run a check on code without the change. Green means no more there than here, so it takes as many runs."""
        return self._run(
            requirement.old_role, requirement.check, max(requirement.tries, requirement.clean_runs), source
        )

    def _cite(self, found: Measurement, role: Role | None = None) -> str:
        self.runs.append(self.recorder.record(found, role))
        return found.outcome

    def _note(self, found: Measurement) -> str:
        """Record a run that only decides how to go on."""
        self.recorder.record(found, "triage")
        return found.outcome

    def _passed(self, requirements: Sequence[Requirement]) -> list[Requirement]:
        green = [(run.data["role"], run.data["check"]) for run in self.runs if run.data["outcome"] == "green"]
        return [one for one in requirements if (one.role, one.check) in green]

    def own_checks(self, requirements: Sequence[Requirement]) -> bool:
        is_met = True
        for requirement in requirements:
            is_met &= self._improves(requirement) if requirement.expect == "improves" else self.holds(requirement)
            if self.flaw or self.runs[-1].data["outcome"] == "broken":
                return False
        return is_met

    def holds(self, requirement: Requirement) -> bool:
        """Run a check with the change, unless it has just been green often enough."""
        role, check, count = requirement.role, requirement.check, requirement.clean_runs
        if any((run.data["role"], run.data["check"]) == (role, check) and is_clean(run, count) for run in self.runs):
            return True
        run = partial(self._run, role, check, count)
        if self.scope.is_review and not self.scope.is_judged_alone:  # it has passed without the other edits before
            self._cite(run(None))
        elif self._cite_without_others(run(None), run, lambda found: found.outcome == "green"):
            self.flaw = Flaw("needs-left-out", [change.path for change in self.candidate.others])
        outcome = self.runs[-1].data["outcome"]
        return not self.flaw and (outcome == "green" or (outcome == "red" and requirement.is_optional))

    def _cite_without_others(
        self, found: Measurement, run: Callable[[Source], Measurement], is_good: Callable[[Measurement], bool]
    ) -> bool:
        """Cite a run in the worktree, or the same on the change alone if the edits left out made the difference.

        A scratch checkout lacks ignored folders, so it may be what made the difference. A run there with those edits
        tells which. Return whether the change was good only with them.
        """
        candidate, is_alone = self.candidate, self.scope.is_judged_alone
        if not candidate.others or not (is_good(found) or is_alone):
            self._cite(found)
            return False
        event = self.recorder.record(found) if is_good(found) else None
        alone = run(candidate.new)
        if is_good(alone) and event:
            decides = False
        elif is_alone and not is_good(alone):
            decides = True
        else:
            self._note(both := run(candidate.new.apply(candidate.others)))
            decides = is_good(both) == is_good(found)
        if not event:
            event = self.recorder.record(found, "triage" if decides else None)
        control = self.recorder.record(alone, None if decides else "triage")
        self.runs.append(control if decides else event)
        return decides and is_good(found)

    def _improves(self, requirement: Requirement) -> bool:
        """Compare a metric, with both sides in scratch checkouts so that neither has warm caches."""
        recorder, check, count = self.recorder, requirement.check, requirement.clean_runs
        old, new = (recorder.variant(check, source) for source in (self.candidate.old, self.candidate.new))
        begun = recorder.begin(requirement.role, check)
        batches = recorder.play(requirement.role, Compare(old, new, count), check, Count(4 * count), False)
        for series, role in zip(batches, (requirement.old_role, None, None, requirement.old_role), strict=False):
            self._cite(recorder.summed_up(begun, series), role)
        was, now = batches[::3], batches[1:3]
        if batches[-1].result.outcome == "broken" or any(series.result.outcome != "green" for series in now):
            return False
        shift = stats.shift([series.values for series in was], [series.values for series in now])
        return shift.direction == (-1 if check["metric"]["red"] == "above" else 1)

    def fails_without(self, requirements: Sequence[Requirement]) -> bool:
        """Whether a check is still red without the change. If the code has moved, something else may have cured it."""
        candidate = self.candidate
        due = [one for one in self._passed(requirements) if one.was_red_elsewhere or candidate.has_moved]
        if not due:
            return True
        olds = []
        for one in due:
            olds.append(self._run_old(one, candidate.old))
            if olds[-1].outcome != "green":
                break
        if olds[-1].outcome == "green" and self._shows_in_scratch(due):
            self.flaw = Flaw("passes-without")
        for old in olds:
            (self._cite if self.flaw or old.outcome != "green" else self._note)(old)
        return not self.flaw

    def _shows_in_scratch(self, requirements: Sequence[Requirement]) -> bool:
        """Whether green in a scratch checkout means anything: not if the code that failed is green there too."""
        saved = self.candidate.base.saved
        if any(one.was_red_elsewhere for one in requirements) or not self.recorder.store.has(saved):
            return True
        return any(self._note(self._run_old(one, saved)) != "green" for one in requirements)

    def fails_with_edited_tests(self, requirements: Sequence[Requirement]) -> bool:
        """Whether the checks are still red on the old code with only the change's edits to tests."""
        passed = self._passed(requirements)
        edits = self.edited_judges([one.check for one in passed])
        old, weakened = self.candidate.old, []
        for one in passed if edits else ():
            found = self._run_old(one, old.apply(edits))
            if found.outcome == "green":
                weakened.append(one)
            (self._cite if found.outcome == "red" else self.recorder.record)(found)
        # A defect that no scratch checkout shows proves nothing here.
        if any(self._note(self._run_old(one, old)) != "green" for one in weakened):
            self.flaw = Flaw("test-weakened", [change.path for change in edits])
        return not self.flaw

    def edited_judges(self, checks: Sequence[Check]) -> list[Change]:
        """Return the edits to files that have a say in these checks, less those that the user judges."""
        topic, scope, start = self.topic, self.scope, self.topic.state.start.data
        commands = [CheckFiles(topic, check) for check in checks]
        if not any(not command.only_searches for command in commands):
            return []
        named = {path for check in checks for path in named_files(topic, check)}

        def is_judge(change: Change) -> bool:
            path = change.path
            if is_runner_setting(path) and (is_test(path) or any(command.runs_tests for command in commands)):
                return True
            if is_test(path) or is_under(path, scope.test_paths):
                return bool(change.old) or path in named
            # A script that a check names may be the program itself, unless its name or its age says otherwise.
            return path in named and bool(
                re.search(_CHECKER, os.path.basename(path))
                or (path not in start["dirty"] and not self.recorder.store.reader.committed(start["head"], [path]))
            )

        edits = [
            c for c in self.candidate.changes if c.old != c.new and not is_under(c.path, scope.work) and is_judge(c)
        ]
        for hooks in every(StepHooks) if edits else ():
            judged = hooks.user_judged(topic, [change.path for change in edits])
            edits = [change for change in edits if change.path not in judged]
        return edits

    def catches_defect(self, test: Requirement) -> bool:
        """Run a new test on the old code. It may fail as the defect was expected to."""
        source = self.candidate.old.apply(
            test_edits(self.topic, self.candidate.changes, test.check, self.scope.test_paths)
        )
        found = self._run_old(test, source)
        for pattern in () if "expect" in test.check else test.patterns:
            if found.outcome == "broken":
                self.recorder.record(found)
                found = self._run_old(test._replace(check=test.check | {"expect": pattern}), source)
        return self._cite(found) == "red"

    def older_work(self, requirements: Sequence[Requirement]) -> list[Change]:
        """Return the carried work without which a check would not be red before the change and green after it."""
        passed = [one for one in self._passed(requirements) if one.expect != "no-regression"]
        lasting = [one for one in passed if one.role != "rerun"] or passed  # probes only stand in for the others
        checks = [one for index, one in enumerate(lasting) if all(one.check != it.check for it in lasting[:index])]

        def is_proved(old: Source, new: Source) -> bool:
            return all(self._note(self._run(one.role, one.check, 1, new)) == "green" for one in checks) and all(
                self._note(self._run(one.role, one.check, one.tries, old)) == "red"
                for one in checks
                if one.expect == "turns-green"
            )

        named = {path for one in checks for path in named_files(self.topic, one.check)}
        return needed_work(self.topic, self.candidate, named, is_proved)

    def compare_suites(self, requirement: Requirement) -> bool:
        """Run the suite with the change, and return whether that tells anything.

        Only what the change breaks counts, not what failed before or came with a merge.
        """
        run = partial(suite.run_suite, self.recorder, requirement.role, requirement.check)
        known = requirement.before if requirement.before and suite.is_comparable(requirement.before) else None
        if known:
            before = suite.recorded(self.topic, known)
        else:
            self.recorder.record(before := run(self.candidate.old), requirement.old_role)
        after = run(None)
        if after.run["reason"] in _SAYS_NOTHING:
            self._cite(after)
            return False
        if known and self.candidate.has_moved and not suite.is_all_clean(before, after):
            before = self._suite_after_move(run, before, after)

        def compared(found: Measurement) -> Measurement:
            return found._replace(run=found.run | {"of": self.scope.subject, "suite": suite.compare(before, found)})

        self._cite_without_others(
            compared(after), lambda source: compared(run(source)), lambda found: not suite.regresses(before, found)
        )
        return True

    def _suite_after_move(
        self, run: Callable[[Source], Measurement], known: Measurement, after: Measurement
    ) -> Measurement:
        """Return the suite's run on the moved base, unless the scratch checkout is why it differs from `known`."""
        saved = self.candidate.base.saved
        self._note(moved := run(self.candidate.old))
        if suite.regresses(moved, after) != suite.regresses(known, after) and self.recorder.store.has(saved):
            self._note(same := run(saved))
            if (same.outcome, same.tests) != (known.outcome, known.tests):
                return known
        return known if moved.outcome == "broken" else moved
