"""Tell a real difference between runs from chance. docs/evidence.md and docs/units.md give the error rates."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

REPEAT_LIMIT = 10_000
_Z = 3.09  # one-sided p = 0.001


class Shift(NamedTuple):
    old: float  # medians
    new: float
    direction: int  # -1 lower, 1 higher, 0 within noise


def shift(old: Sequence[Sequence[float]], new: Sequence[Sequence[float]]) -> Shift:
    """Compare two sides, each some batches of values. A shift is real if it passes two tests.

    The Mann-Whitney rank test answers for noise from run to run. It is blind to a machine that is slower for a whole
    batch, so the gap between the sides also has to be twice any gap between two batches of the same code.
    """
    from statistics import median

    before, after = sorted(value for batch in old for value in batch), [value for batch in new for value in batch]
    pairs = len(before) * len(after)
    higher = sum(bisect_left(before, value) + bisect_right(before, value) for value in after) / 2
    z = (higher - pairs / 2) / (pairs * (len(before) + len(after) + 1) / 12) ** 0.5
    drift = max(max(medians) - min(medians) for medians in ([*map(median, old)], [*map(median, new)]))
    was, now = median(before), median(after)
    is_real = abs(z) >= _Z and abs(now - was) > 2 * drift and (now > was) == (z > 0)
    return Shift(was, now, (1 if z > 0 else -1) if is_real else 0)


def clean_runs_needed(reds: int, count: int) -> int:
    """Return the least n for which `reds` in `count`, against none in n, has p <= 0.01 by Fisher's one-sided test.

    That p is the chance that all the reds fall in the first `count` of `count + n` runs.
    """
    numerator = denominator = 1
    clean = 0
    while numerator * 100 > denominator and clean < REPEAT_LIMIT:
        clean += 1
        numerator *= count + clean - reds
        denominator *= count + clean
    return clean
