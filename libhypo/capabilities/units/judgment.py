"""What the runs of a try show. Whatever is not shown is inconclusive, never a pass."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from libhypo.capabilities.units.events import Result
from libhypo.capabilities.units.plan import Unit, plan_of, shows_failure
from libhypo.protocol import repeats
from libhypo.protocol.events import Check, Event
from libhypo.protocol.evidence import is_clean
from libhypo.protocol.state import State
from libhypo.stats import Shift, clean_runs_needed, shift

# Each cause, as it is told.
CAUSES = {
    "turned-green": "its check failed before the change, and passes now",
    "stayed-green": "its guard still passes",
    "better": "its metric is better",
    "red": "its check fails",
    "worse": "its metric is worse",
    "misses-limit": "its metric is better, but misses its limit",
    "guard-red": "it breaks a guard",
    "regression": "the suite has regressed",
    "broken-run": "a run is broken, and proves nothing",
    "within-noise": "the difference is within noise",
    "already-passes": "its check already passes without the change, so it shows nothing",
    "never-failed": "its check is broken without the change, so it was never seen to fail",
    "unmeasured": "a run is lacking",
}


class UnitResult(NamedTuple):
    result: Result
    cause: str
    run: Event | None = None  # the one that decided


def clean_runs(before: Event) -> int:
    """Return how many green runs show a check to pass, given how often it failed before."""
    run = before.data
    check = run.get("check", {})
    if "metric" in check:
        return max(int(check.get("repeat", 0)), repeats.METRIC_REPEATS)
    has_rate = run["outcome"] == "red" and not run.get("once")
    return max(int(check.get("repeat", 1)), clean_runs_needed(run["reds"], run["count"]) if has_rate else 1)


def runs_of(runs: Sequence[Event], role: str, check: Check) -> list[Event]:
    return [run for run in runs if run.data["role"] == role and run.data.get("check") == check]


def metric_shift(runs: Sequence[Event]) -> Shift | None:
    """Return how a try moved its metric, if it compared one."""
    olds = [run for run in runs if run.data["role"] == "unit-before" and run.data.get("values")]
    news = [run for run in runs_of(runs, "unit", olds[0].data.get("check")) if run.data.get("values")] if olds else []
    if len(olds) < 2 or len(news) < 2:
        return None
    return shift(*([[*map(float, run.data["values"])] for run in side] for side in (olds, news)))


def _against(unit: Unit, runs: Sequence[Event], cause: str) -> UnitResult | None:
    """Return what speaks against a unit, or None if its check is green as often as it has to be."""
    own = runs_of(runs, "unit", unit.check)
    for run in own:
        if run.data["outcome"] == "red":
            return UnitResult("not-verified", cause, run)
        if run.data["outcome"] == "broken":
            return UnitResult("inconclusive", "broken-run", run)
    is_enough = own and is_clean(own[-1], clean_runs(unit.before))
    return None if is_enough else UnitResult("inconclusive", "unmeasured")


def _compared(unit: Unit, runs: Sequence[Event]) -> UnitResult:
    own = [run for run in runs if run.data.get("check") == unit.check]
    if broken := [run for run in own if run.data["outcome"] == "broken"]:
        return UnitResult("inconclusive", "broken-run", broken[0])
    shift = metric_shift(own)
    if shift is None:
        return UnitResult("inconclusive", "unmeasured")
    if not shift.direction:
        return UnitResult("inconclusive", "within-noise")
    if (shift.direction > 0) != (unit.better == "higher"):
        return UnitResult("not-verified", "worse")
    return _against(unit, own, "misses-limit") or UnitResult("verified", "better")


def judge_check(unit: Unit, runs: Sequence[Event]) -> UnitResult:
    """Judge a try by the unit's own check alone."""
    if unit.is_compared:
        return _compared(unit, runs)
    if against := _against(unit, runs, "red"):
        return against
    if unit.terms["guard"]:
        return UnitResult("verified", "turned-green" if unit.flag else "stayed-green")
    befores = [unit.before, *runs_of(runs, "unit-before", unit.check)]
    if any(run.data["outcome"] == "green" for run in befores):
        return UnitResult("inconclusive", "already-passes")
    if not any(map(shows_failure, befores)):
        return UnitResult("inconclusive", "never-failed")
    return UnitResult("verified", "turned-green")


def judge(state: State, unit: Unit, runs: Sequence[Event]) -> UnitResult:
    """Judge a try by the unit's check, the plan's guards and the topic's suite."""
    own = judge_check(unit, runs)
    if own.result != "verified":
        return own
    for guard in plan_of(state).guards():
        if against := _against(guard, runs, "guard-red"):
            return against
    suite = next((run for run in runs if run.data["role"] == "suite" and "suite" in run.data), None)
    if suite is None:
        return UnitResult("inconclusive", "unmeasured") if state.framing.get("suite") else own
    if suite.data["suite"]["result"] != "regression":
        return own
    is_broken = suite.data["outcome"] == "broken"
    return (
        UnitResult("inconclusive", "broken-run", suite)
        if is_broken
        else UnitResult("not-verified", "regression", suite)
    )


def done_check(state: State) -> Check | None:
    framing = state.framing
    return Check(command=framing["done"], cwd=framing.get("cwd", "")) if framing.get("done") else None


def done_failure(state: State) -> Event | None:
    """Return the first run in which the overall predicate, as it is worded and written now, was seen to fail."""
    check = done_check(state)
    events = [*(run for round_ in state.rounds.values() for run in round_.runs("done")), *state.outside]
    runs = runs_of([event for event in events if event.kind == "run"], "done", check) if check else []
    changes = [event for event in state.events_of("units") if event.kind == "units.predicate"]
    if changes and (since := [run for run in state.cited(changes[-1].data) if run in runs]):
        runs = runs[runs.index(since[0]) :]
    return next(filter(shows_failure, runs), None)
