"""Compare the suite on the code with a change and without it. A result is reused for the same tree."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from libhypo.changes.sides import Pair, Sides
from libhypo.changes.terms import Scope, Tally
from libhypo.evidence.bench import Bench, Measurement
from libhypo.evidence.suite import compare, is_comparable, names_every_test
from libhypo.git.worktrees import ignored_paths
from libhypo.protocol.earlier_runs import runs_on
from libhypo.protocol.events import Comparison, Control, Run
from libhypo.protocol.requirements import Requirement
from libhypo.runs.failures import cause_line
from libhypo.runs.results import stable
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_dependency, is_scrap
from libhypo.views.runs import command_text

_SAYS_NOTHING = ("bad-report", "replayed", "denied", "setup-command")  # other breakage may be the change's
_SLOW_MS = 60_000  # such a suite gets one more run on each side, not two


class Compared(NamedTuple):
    after: Measurement
    comparison: Comparison | None  # None if the run says nothing
    flaky: list[str] | None = None  # the new failures that did not come again, or came on the old code too

    @property
    def is_regression(self) -> bool:
        return self.comparison is not None and self.comparison["result"] == "regression"


def _can_be_reused(run: Run) -> bool:
    """Whether this ran as a suite, and told something. A check's run of the same command keeps no tests."""
    is_suite = run["role"].startswith("suite") or (run["role"] == "control" and ("tests" in run or "ran" not in run))
    return is_suite and run["outcome"] != "broken" and "reused" not in run


def _stands(found: Measurement, control: Control) -> bool:
    """Whether this run has already shown the change to be a regression, which no later run undoes."""
    return control == "new" and "suite" in found.run and found.run["suite"]["result"] == "regression"


class Suite:
    def __init__(self, bench: Bench, sides: Sides, scope: Scope, tally: Tally, requirement: Requirement) -> None:
        self._bench, self._sides, self._scope, self._tally = bench, sides, scope, tally
        self._requirement, self._old = requirement, scope.suite_base or sides.pair().old
        self._fresh: list[tuple[Measurement, Control]] = []  # yet to be recorded
        earlier = requirement.before
        self._known = bench.recorded(earlier) if earlier and is_comparable(earlier) else None
        self._has_looked_back = False

    def _runs(self, source: Source | None, control: Control) -> Iterator[Measurement]:
        """Yield the run on this code that decided last, else the latest, if there is one; then new ones without end."""
        bench, (_, check, role, old_role, *_) = self._bench, self._requirement
        tree = bench.tree(source or self._sides.full.new.apply(self._sides.candidate.others))
        known = [run for run in runs_on(bench.events, check, tree, bool(source)) if _can_be_reused(run.data)]
        for event in sorted(known, key=lambda run: "suite" not in run.data):
            if names_every_test(earlier := bench.recorded(event)) or _stands(earlier, control):
                yield earlier.having(reused=event.id)
                break
        while True:
            found = bench.run(role, bench.variant(check, source))
            if control == "old":
                bench.record(found, old_role)
            else:
                self._fresh.append((found, control))
            yield found

    @cached_property
    def _olds(self) -> Iterator[Measurement]:
        self._has_looked_back = True
        return self._runs(self._old, "old")

    @cached_property
    def _before(self) -> Measurement:
        return next(self._olds)

    def _is_settled(self, known: Measurement, found: Compared) -> bool:
        """Whether no run of the old code could change this comparison with an earlier run."""
        if not names_every_test(known):
            return False
        result = found.comparison["result"] if found.comparison else ""
        if result == "clean" and found.after.outcome == "green":
            return True
        is_same = known.run.get("tree") == self._bench.tree(self._old)
        return is_same and (result == "clean" or (result != "regression" and "scratch" in known.run))

    def _compared(self, source: Source, control: Control) -> Compared:
        news = self._runs(source, control)
        after = next(news)
        if after.run["reason"] in _SAYS_NOTHING:
            return Compared(after, None)
        if _stands(after, control):
            return Compared(after, after.run["suite"])
        if (known := self._known) and self._is_settled(known, found := Compared(after, compare(known, after))):
            return found
        return self._confirmed(self._before, after, news, self._olds)

    def _confirmed(
        self, before: Measurement, after: Measurement, news: Iterator[Measurement], olds: Iterator[Measurement] | None
    ) -> Compared:
        """Compare, and run both sides again while a test seems to have regressed. It has to do so every time."""
        first = found = compare(before, after)
        greens = [one for one in (before, self._known) if one and one.outcome == "green"]
        lasting = set(found["regressed"])
        for is_new in (True, False) * (1 if after.run.get("ms", 0) > _SLOW_MS else 2):
            is_open = found["result"] == "regression" or (found["result"] == "unknown" and greens)
            if not is_open or "broken" in (after.outcome, before.outcome):
                break
            if (again := next(news) if is_new else next(olds) if olds else before).outcome == "broken":
                continue
            before, after = (before, again) if is_new else (again, after)
            found = compare(before, after)
            if lasting and found["regressed"] and found["counts"]["regressed"] == len(found["regressed"]):
                lasting.intersection_update(found["regressed"])
                found["regressed"], found["counts"]["regressed"] = sorted(lasting), len(lasting)
                if not lasting:
                    found["result"] = "tests-lost" if found["vanished"] or found["skipped"] else "clean"
        is_flaky = first["result"] == "regression" != found["result"]
        return Compared(after, found, first["regressed"] if is_flaky else None)

    def regresses(self, source: Source, control: Control) -> bool:
        """Whether the suite has a new failure on another version of the new code."""
        try:
            return self._compared(source, control).is_regression
        finally:
            self._note_all()

    def _note_all(self, but: Measurement | None = None) -> None:
        while self._fresh:
            if (fresh := self._fresh.pop(0))[0] is not but:
                self._bench.note(*fresh)

    def _works(self, pair: Pair) -> bool:
        return not self._compared(pair.new, "uncommitted").is_regression

    def holds(self) -> bool:
        """Run the suite with the change, cite that run, and return whether it shows no regression."""
        sides, tally, is_optional, cited = self._sides, self._tally, self._requirement.is_optional, None
        try:
            found = self._compared(sides.pair().new, "new")
            if found.is_regression and "reused" not in found.after.run and sides.spare and self._works(sides.full):
                raise sides.take(self._works)
            if self._has_looked_back and self._bench.has_worktree and not found.is_regression:
                found = self._with_worktree(found)
            if is_optional and not (found.is_regression and found.after.outcome == "red"):
                return True
            cited = found.after
        finally:
            self._note_all(but=cited)
        if found.flaky is not None:
            tally.risk("flaky-suite", *(found.flaky or [command_text(self._requirement.check["command"])]))
        run = cited.having(round=self._bench.begin("suite", self._requirement.check).run["round"])
        run.run.pop("control", None)
        if found.comparison:
            run = run.having(of=self._scope.subject, suite=found.comparison)
        tally.runs.append(self._bench.record(run, self._requirement.role))
        return found.comparison is not None and not found.is_regression

    def _with_worktree(self, found: Compared) -> Compared:
        """Let the worktree speak for the tests that a scratch checkout cannot run."""
        known, before = self._known, self._before
        is_useless = "broken" in (before.outcome, found.after.outcome) or found.comparison is None
        if known is None:
            if found.after.outcome != "broken":
                return found
            if (there := next(self._runs(None, "worktree"))).outcome != "green":
                return Compared(found.after, None)
            found = Compared(there, compare(there, there))
        else:
            lost = self._lost_in_scratch(known, before)
            if lost is None:
                return found
            news = self._runs(None, "worktree")
            seen = self._confirmed(known, next(news), news, None)
            regressed = seen.comparison["regressed"] if seen.comparison else []
            if seen.is_regression and self._is_outage(before, seen.after):
                return found
            if seen.is_regression and (not regressed or not lost or not lost.isdisjoint(regressed)):
                return found if self._scope.is_judged_alone and self._sides.candidate.others else seen
            if not (is_useless or (found.comparison and found.comparison["result"] == "unknown")):
                return found
            found = seen
        if not self._requirement.is_optional:
            self._tally.doubt(
                "no-scratch", command_text(self._requirement.check["command"]), *before.run.get("missing", ())
            )
        return found

    def _is_outage(self, before: Measurement, there: Measurement) -> bool:
        """Whether the worktree now fails as the old code does in a scratch checkout, which is then not the cause.

        Where neither says how, that holds only if the worktree has no ignored path that the other could lack.
        """
        was, now = (stable(cause_line(one.output)) for one in (before, there))
        if was or now or before.outcome != there.outcome:
            return was == now and before.outcome == there.outcome
        return all(is_scrap(path) or is_dependency(path) for path in ignored_paths(self._bench.store.checkout))

    def _lost_in_scratch(self, known: Measurement, before: Measurement) -> set[str] | None:
        """Return the tests that passed in the worktree, and on the same code do not in a scratch checkout.

        It is None if nothing differs, and empty if something does and no test is named.
        """

        def lost(found: Measurement) -> set[str] | None:
            told = compare(known, found)
            names = {*chain(told["regressed"], told["skipped"])}
            return names if names or told["result"] == "regression" else None

        if "scratch" in known.run or lost(before) is None:
            return None
        tree = known.run.get("tree")
        same = self._bench.store.of_tree(tree) if tree and tree != before.run.get("tree") else None
        return lost(next(self._runs(same, "clean")) if same else before)
