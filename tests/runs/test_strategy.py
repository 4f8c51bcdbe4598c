"""Strategies, with no process and no repository."""

import random

import pytest

from libhypo.runs.outcome import RunOutcome
from libhypo.runs.strategy import Compare, Repeat, Sample, Variant
from libhypo.source.model import Source

CHECK = Variant({"command": "x"})
OUTCOMES = {"r": "red", "g": "green", "b": "broken"}


def play(strategy, sample_of, slots=1):
    """Return the result, and the variants that were told. Up to `slots` runs are under way at once."""
    under_way, told = [], []
    while (result := strategy.result()) is None:
        under_way += strategy.ask(slots - len(under_way))
        told.append(under_way.pop(0))
        strategy.tell(sample_of(told[-1]))
    return result, told


def scripted(letters):
    return lambda variant: Sample(variant, RunOutcome(OUTCOMES[letters[variant.number - 1]], ""), variant.number, 10)


@pytest.mark.parametrize(
    ("count", "letters", "outcome", "runs", "reds", "shown"),
    [
        ((3, 1, 1), "gggr", "green", 3, 0, 3),
        ((3, 1, 1), "grg", "red", 2, 1, 2),
        ((2, 2, 5), "grggr", "red", 5, 2, 2),
        ((2, 3, 4), "rgggr", "red", 4, 1, 1),
        ((2, 2, 5), "rbr", "broken", 2, 1, 2),
    ],
)
def test_repeat(count, letters, outcome, runs, reds, shown):
    series, _ = play(Repeat(CHECK, *count), scripted(letters))
    assert (series.result.outcome, len(series.seeds), series.reds, series.shown.seed) == (outcome, runs, reds, shown)
    assert series.ms == 10 * runs


def test_running_side_by_side_changes_no_result():
    rng = random.Random(1)
    for _ in range(300):
        letters, count = rng.choices("rgb", (5, 20, 1), k=40), [rng.randint(1, n) for n in (12, 4, 30)]
        alone, together = (play(Repeat(CHECK, *count), scripted(letters), slots)[0] for slots in (1, rng.randint(2, 9)))
        assert alone == together


@pytest.mark.parametrize(("red", "outcome"), [("above", "red"), ("below", "green")])
def test_a_metric_is_judged_by_its_median(red, outcome):
    variant = Variant({"command": "x", "metric": {"pattern": "", "red": red, "limit": "4"}})
    values = iter([1, 5, 6])
    series, _ = play(Repeat(variant, 3), lambda one: Sample(one, RunOutcome("green", ""), value=next(values)))
    assert (series.median, series.result.outcome) == (5, outcome)


@pytest.mark.parametrize(("broken", "order"), [("", "oonnnnoo"), ("n", "oon")])
def test_compare_runs_old_new_new_old(broken, order):
    def sample_of(variant):
        return Sample(variant, RunOutcome("broken" if variant.source.commit == broken else "green", ""))

    batches, told = play(
        Compare(CHECK._replace(source=Source("o")), CHECK._replace(source=Source("n")), 2), sample_of, 3
    )
    assert "".join(variant.source.commit for variant in told) == order and len(batches) == (len(order) + 1) // 2
