"""Run one check on the code with a change and without it, under the same conditions and at the same time."""

import random
from typing import NamedTuple

from libhypo import stats
from libhypo.changes.sides import Pair
from libhypo.evidence.bench import Bench, Count, Measurement
from libhypo.protocol.earlier_runs import clean_runs_on
from libhypo.protocol.evidence import shows_failure
from libhypo.protocol.requirements import Requirement
from libhypo.runs.strategy import Compare, Interleave
from libhypo.source.model import Source


class Contrast(NamedTuple):
    """A metric has two batches on each side, and any other check one."""

    new: list[Measurement]
    old: list[Measurement]
    is_shown: bool = False  # the two differ beyond chance

    @property
    def is_green(self) -> bool:
        return bool(self.new) and all(found.outcome == "green" for found in self.new)


def fails(requirement: Requirement, old: Measurement) -> bool:
    return shows_failure(old.run) if requirement.is_planned else old.outcome == "red"


def _as_expected(requirement: Requirement, found: Measurement) -> Measurement:
    if found.outcome == "broken" and found.run["reason"] in requirement.other_failures:
        return found.having(outcome="red", reason="other-failure", reds=1)
    return found


def look(bench: Bench, requirement: Requirement, source: Source | None, count: int = 0) -> Measurement:
    """Run a check on one version, by default as often as it may take to be red. With no source, in the worktree."""
    variant = bench.variant(requirement.check, source)
    return _as_expected(requirement, bench.run(requirement.role, variant, Count(count or requirement.tries)))


def contrast(bench: Bench, requirement: Requirement, pair: Pair) -> Contrast:
    """Run a check on the new code, and on the old too if it has to turn green. Nothing is recorded."""
    check, role = requirement.check, requirement.role
    has_control = requirement.expect in ("turns-green", "improves")
    if "metric" in check:
        if has_control:
            return _of_metric(bench, requirement, pair)
        return Contrast([look(bench, requirement, pair.new, requirement.clean_runs)], [])
    pooled = clean_runs_on(bench.events, check, bench.tree(pair.new), True)
    clean = max(1, requirement.clean_runs - pooled)
    if has_control:
        begun, old, new = bench.begin(role, check), *(bench.variant(check, source) for source in pair)
        strategy = Interleave(old, new, clean, requirement.tries, requirement.is_flaky, lambda: random.random() < 0.5)
        series = bench.play(role, strategy, check, Count(clean * 2 if requirement.is_flaky else clean + 1), False)
        now, *was = (_as_expected(requirement, bench.judged(begun, one)) for one in series[:2] if one)
        is_shown = (
            bool(was) and fails(requirement, was[0]) and (series.is_shown or not series.old or not series.old.reds)
        )
    else:
        now, was, is_shown = look(bench, requirement, pair.new, clean), [], False
    return Contrast([now.having(pooled=pooled) if pooled and now.outcome == "green" else now], was, is_shown)


def _of_metric(bench: Bench, requirement: Requirement, pair: Pair) -> Contrast:
    check, role, count = requirement.check, requirement.role, requirement.clean_runs
    begun, old, new = bench.begin(role, check), *(bench.variant(check, source) for source in pair)
    batches = bench.play(role, Compare(old, new, count), check, Count(4 * count), False)
    found = [bench.summed_up(begun, series) for series in batches]
    if found[-1].outcome == "broken":
        return Contrast(found[1:3] or [look(bench, requirement, pair.new, count)], found[::3])
    shift = stats.shift([series.values for series in batches[::3]], [series.values for series in batches[1:3]])
    is_better = shift.direction == (-1 if check["metric"]["red"] == "above" else 1)
    return Contrast(found[1:3], found[::3], is_better)
