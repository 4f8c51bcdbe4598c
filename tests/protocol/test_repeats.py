"""The repeat rule. `python -m tests.protocol.test_repeats` prints the figures of docs/evidence.md."""

import random
import statistics
from fractions import Fraction
from functools import cache
from math import comb

import pytest

from libhypo.protocol.repeats import BASELINE_LIMIT, BASELINE_REDS
from libhypo.stats import clean_runs_needed

RATES = (0.05, 0.2, 0.55)
needed = cache(clean_runs_needed)


@pytest.mark.parametrize(("reds", "count"), [(5, 5), (5, 9), (5, 25), (5, 100), (3, 100), (1, 20), (1, 1)])
def test_it_is_the_least_count_that_passes_fishers_test(reds, count):
    def p_value(clean):
        return Fraction(comb(count, reds), comb(count + clean, reds))

    assert p_value(needed(reds, count)) <= Fraction(1, 100) < p_value(needed(reds, count) - 1)


def simulate(rate, trials):
    """The clean runs that each trial's baseline demands, and how often an unchanged bug passed them twice."""
    rng, demands, approved = random.Random(1), [], 0
    for _ in range(trials):
        reds = count = 0
        while reds < BASELINE_REDS and count < BASELINE_LIMIT:
            count, reds = count + 1, reds + (rng.random() < rate)
        if reds:  # else `start` says that the reproduction never fails
            demands.append(needed(reds, count))
            approved += all(rng.random() >= rate for _ in range(2 * demands[-1]))
    return demands, approved


@pytest.mark.parametrize("rate", RATES)
def test_an_unchanged_bug_is_hardly_ever_approved(rate):
    demands, approved = simulate(rate, 10_000)
    assert approved < len(demands) / 500


if __name__ == "__main__":
    for rate in RATES:
        demands, approved = simulate(rate, 200_000)
        print(f"{rate:.0%}: median {statistics.median(demands):.0f} clean runs; {approved} of {len(demands)} approved")
