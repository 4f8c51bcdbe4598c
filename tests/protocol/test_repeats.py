"""The repeat rule. `python -m tests.protocol.test_repeats` prints the figures of docs/evidence.md."""

import random
import statistics
from fractions import Fraction
from functools import cache
from math import comb

import pytest

from libhypo.protocol.repeats import BASELINE_LIMIT, BASELINE_REDS, runs_to_approve
from libhypo.runs.outcome import RunOutcome
from libhypo.runs.strategy import Interleave, Sample, Variant
from libhypo.stats import clean_runs_needed

RATES = (0.8, 0.55, 0.2, 0.05)
DRIFTS = {
    "a tenth as often": lambda _: 0.03,
    "in bursts": lambda runs: 0.9 * (runs % 40 < 4),
    "on every other run": lambda runs: runs % 2 == 0,
}
RED, GREEN = RunOutcome("red", "assertion"), RunOutcome("green", "passed")
needed = cache(clean_runs_needed)


@pytest.mark.parametrize(("reds", "count"), [(5, 5), (5, 9), (5, 25), (5, 100), (3, 100), (1, 20), (1, 1)])
def test_it_is_the_least_count_that_passes_fishers_test(reds, count):
    def p_value(clean):
        return Fraction(comb(count, reds), comb(count + clean, reds))

    assert p_value(needed(reds, count)) <= Fraction(1, 100) < p_value(needed(reds, count) - 1)


def trial(rng, clean, tries, is_flaky, old_rate, new_rate):
    """One step's runs through the real strategy. A rate is a function of how many runs there have been."""
    old, new = Variant({"command": "old"}), Variant({"command": "new"})
    strategy, runs = Interleave(old, new, clean, tries, is_flaky, lambda: rng.random() < 0.5), 0
    while not (found := strategy.result()):
        (variant,) = strategy.ask(1)
        rate = old_rate if variant.check is old.check else new_rate
        strategy.tell(Sample(variant, RED if rng.random() < rate(runs := runs + 1) else GREEN))
    return found.new.result is GREEN and found.is_shown, len(found.new.seeds), runs


def simulate(rate, trials, later=None, is_cure=False):
    """The runs of each fix with its approval, and how many were approved. `later` is the rate after the baseline."""
    rng, costs, approved = random.Random(1), [], 0
    old_rate = later or (lambda _: rate)
    new_rate = (lambda _: 0) if is_cure else old_rate
    for _ in range(trials):
        reds = count = 0
        while reds < BASELINE_REDS and count < BASELINE_LIMIT:
            count, reds = count + 1, reds + (rng.random() < rate)
        if reds:  # else `start` says that the reproduction never fails
            clean, is_flaky = needed(reds, count), reds < count
            passed, pooled, runs = trial(rng, clean, clean, is_flaky, old_rate, new_rate)
            if passed:
                rest = max(1, runs_to_approve(clean, is_flaky) - pooled)
                passed, _, more = trial(rng, rest, clean, is_flaky, old_rate, new_rate)
                runs += more
            costs.append(runs)
            approved += passed
    return costs, approved


@pytest.mark.parametrize("rate", RATES)
def test_an_unchanged_bug_is_hardly_ever_approved(rate):
    costs, approved = simulate(rate, 5000)
    assert approved < len(costs) / 500


@pytest.mark.parametrize("name", DRIFTS)
def test_nor_is_it_when_the_failure_fades_by_itself(name):
    costs, approved = simulate(0.3, 3000, DRIFTS[name])
    assert approved < len(costs) / 500


@pytest.mark.parametrize("rate", [0.2, 0.55, 1])
def test_a_cure_is_approved(rate):
    costs, approved = simulate(rate, 500, is_cure=True)
    assert approved > 0.98 * len(costs)


if __name__ == "__main__":
    for rate, name in (*((rate, "") for rate in (1, *RATES)), *((0.3, name) for name in DRIFTS)):
        costs, approved = simulate(rate, 50_000, DRIFTS.get(name))
        runs, cured = simulate(rate, 5000, DRIFTS.get(name), is_cure=True)
        cure = f"a cure takes {statistics.median(runs):.0f} runs, and {cured / len(runs):.1%} are approved"
        print(f"{rate:.0%} {name}: {cure}; unchanged, {approved} of {len(costs)}")
