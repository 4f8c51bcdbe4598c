"""How well a count of reds on each side of a candidate fits the idea that the failure rate rises there.

Neither rate is known, so the fit is summed over a grid of pairs in which the bad rate is at least twice the good one.
"""

from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from math import exp, inf, log, log1p, log2
from operator import add, mul
from typing import NamedTuple


class Counts(NamedTuple):
    bad_reds: int = 0  # of the runs on versions that hold the candidate
    bad_runs: int = 0
    good_reds: int = 0
    good_runs: int = 0

    def plus(self, other: "Counts") -> "Counts":
        return Counts(*map(add, self, other))


class Fit(NamedTuple):
    log_likelihood: float
    bad_rate: float  # the chance that the next run is red
    good_rate: float


# rate: prior weight. More weight on a good side that never fails makes the confidence too high where it does.
_BAD = dict.fromkeys((0.015, 0.03, 0.05, 0.08, 0.12, 0.18, 0.25, 0.33, 0.45, 0.6, 0.75, 0.9), 0.5 / 12) | {1.0: 0.5}
_GOOD = dict.fromkeys((0.0, 0.005, 0.015, 0.035, 0.07, 0.12, 0.2, 0.3, 0.45), 1 / 9)
_PARTNERS = [bisect_right(list(_GOOD), rate / 2) - 1 for rate in _BAD]  # the highest good rate that each goes with
_IMPOSSIBLE = Fit(-inf, 1, 0)


def entropy(chance: float) -> float:
    """Return the bits that a run tells if it is red with this chance."""
    return -chance * log2(chance) - (1 - chance) * log2(1 - chance) if 0 < chance < 1 else 0


def surprise(chance: float, expected: float) -> float:
    """Return the mean bits that it takes to tell how a run ended, for one who has the `expected` chance wrong."""
    expected = min(max(expected, 1e-9), 1 - 1e-9)
    return -chance * log2(expected) - (1 - chance) * log2(1 - expected)


def _weights(grid: dict[float, float], reds: int, runs: int) -> tuple[float, list[float]]:
    """Return the logarithm of a scale, and each rate's weight in that scale."""

    def log_likelihood(rate: float) -> float:
        if rate in (0, 1):
            return 0 if reds == rate * runs else -inf
        return reds * log(rate) + (runs - reds) * log1p(-rate)

    scale = max(logs := list(map(log_likelihood, grid)))
    return scale, [weight * exp(one - scale) for weight, one in zip(grid.values(), logs, strict=True)]


@lru_cache(1 << 14)
def _bad_side(reds: int, runs: int) -> tuple[float, list[float], list[float]]:
    scale, weights = _weights(_BAD, reds, runs)
    return scale, weights, list(map(mul, weights, _BAD))


@lru_cache(1 << 14)
def _good_side(reds: int, runs: int) -> tuple[float, list[float], list[float]]:
    """Like `_bad_side`, but summed for each bad rate over its partners."""
    scale, weights = _weights(_GOOD, reds, runs)
    sums, rated = list(accumulate(weights)), list(accumulate(map(mul, weights, _GOOD)))
    return scale, [sums[last] for last in _PARTNERS], [rated[last] for last in _PARTNERS]


def flaky_fit(counts: Counts) -> Fit:
    (bad_scale, bad, bad_rated), (good_scale, good, good_rated) = _bad_side(*counts[:2]), _good_side(*counts[2:])
    if not (total := sum(map(mul, bad, good))):
        return _IMPOSSIBLE
    rates = sum(map(mul, bad_rated, good)) / total, sum(map(mul, bad, good_rated)) / total
    return Fit(bad_scale + good_scale + log(total), *rates)


def steady_fit(counts: Counts) -> Fit:
    """The fit where the bad side always fails, and the good side never."""
    return Fit(0, 1, 0) if counts.bad_reds == counts.bad_runs and not counts.good_reds else _IMPOSSIBLE
