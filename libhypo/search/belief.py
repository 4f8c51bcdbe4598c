"""The chance of each candidate, after the runs so far.

Candidate N says that the failure rate rises with version N's change, and candidate 0 that the good end fails as often.
Neighbours that no run has told apart share a segment, so the work follows the number of runs, not of candidates.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from math import exp, inf, log2
from typing import NamedTuple

from libhypo.search.graph import Span
from libhypo.search.rates import Counts, Fit, entropy, surprise

_NEGLIGIBLE = 1e-9
_LEADING = 0.2


class Segment(NamedTuple):
    start: int
    end: int
    prior: float  # of each candidate in it
    reds: int = 0  # of the runs on versions that hold them
    runs: int = 0


class Tally:
    """The runs of one search. `prior` covers every candidate, in order. `earlier` runs count for each of them alike."""

    def __init__(self, prior: Iterable[Segment], earlier: Counts) -> None:
        self.segments, self._earlier = [one for one in prior if one.start < one.end], earlier
        self.reds = self.runs = 0

    def _cut(self, at: int) -> int:
        """Return the index of the segment that starts at a candidate, after a split if need be."""
        index = bisect_left(self.segments, (at,))
        if index and (before := self.segments[index - 1]).end > at:
            self.segments[index - 1 : index] = before._replace(end=at), before._replace(start=at)
        return index

    def add(self, spans: Iterable[Span], is_red: bool) -> None:
        self.reds, self.runs = self.reds + is_red, self.runs + 1
        for start, end in spans:
            inside = slice(self._cut(start), self._cut(end))
            self.segments[inside] = [
                Segment(*one[:3], one.reds + is_red, one.runs + 1) for one in self.segments[inside]
            ]

    def rule_out(self, spans: Iterable[Span]) -> None:
        for start, end in spans:
            inside = slice(self._cut(start), self._cut(end))
            self.segments[inside] = [one._replace(prior=0) for one in self.segments[inside]]

    def counts(self, reds: int, runs: int) -> Counts:
        """Return all the runs, as a candidate divides them that has these on its bad side."""
        bad_reds, bad_runs, good_reds, good_runs = self._earlier
        return Counts(bad_reds + reds, bad_runs + runs, good_reds + self.reds - reds, good_runs + self.runs - runs)

    def counts_of(self, candidate: int) -> Counts:
        return self.counts(*self.segments[bisect_left(self.segments, (candidate + 1,)) - 1][3:])


class Share(NamedTuple):
    """A segment that is still possible."""

    start: int
    end: int
    each: float  # the chance of each candidate in it
    fit: Fit

    @property
    def chance(self) -> float:
        return self.each * (self.end - self.start)


class Belief:
    def __init__(self, tally: Tally, fit: Callable[[Counts], Fit]) -> None:
        fits = {key: fit(tally.counts(*key)) for key in {one[3:] for one in tally.segments if one.prior}}
        scale = max(one.log_likelihood for one in fits.values())
        weights = {key: exp(one.log_likelihood - scale) for key, one in fits.items() if one.log_likelihood > -inf}
        rows = [(one, one.prior * weights.get(one[3:], 0)) for one in tally.segments]
        total = sum(weight * (one.end - one.start) for one, weight in rows)
        self.shares = [
            Share(one.start, one.end, weight / total, fits[one[3:]])
            for one, weight in rows
            if weight * (one.end - one.start) > _NEGLIGIBLE * total
        ]
        self.leader = max(self.shares, key=lambda share: share.each)
        self._starts = [share.start for share in self.shares]
        self._red_rate = sum(share.chance * share.fit.good_rate for share in self.shares)  # where none is held
        self._noise = sum(share.chance * entropy(share.fit.good_rate) for share in self.shares)
        # For a candidate that a version holds: its chance, and what it adds to those two.
        self._steps = [
            (each, each * (bad - good), each * (entropy(bad) - entropy(good)))
            for _, _, each, (_, bad, good) in self.shares
        ]
        sizes = [share.end - share.start for share in self.shares]
        self._sums = [
            [0, *accumulate(step * size for step, size in zip(column, sizes, strict=True))]
            for column in zip(*self._steps, strict=True)
        ]

    def _over(self, spans: Iterable[Span]) -> tuple[float, float, float]:
        """Sum the steps of these candidates."""
        chance = rate = noise = 0.0
        chances, rates, noises = self._sums
        for span in spans:
            for sign, at in zip((-1, 1), span, strict=True):
                if (index := bisect_right(self._starts, at) - 1) >= 0:
                    count, step = min(at, self.shares[index].end) - self._starts[index], self._steps[index]
                    chance += sign * (chances[index] + count * step[0])
                    rate += sign * (rates[index] + count * step[1])
                    noise += sign * (noises[index] + count * step[2])
        return chance, rate, noise

    def chance(self, spans: Iterable[Span]) -> float:
        return min(1, self._over(spans)[0])

    def gain(self, spans: Sequence[Span]) -> float:
        """Return the bits that a run is expected to tell about the cause, on a version that holds these candidates.

        A candidate that leads is held against all the others, not against a mean that is mostly its own. That is the
        extrinsic divergence of Naghshvar and Javidi, and it picks the runs that raise its odds fastest.
        """
        _, rate, noise = self._over(spans)
        mean, (start, _, each, fit) = self._red_rate + rate, self.leader
        bits = entropy(mean) - self._noise - noise
        if _LEADING < each < 1 - _NEGLIGIBLE and fit.good_rate:
            own = fit.bad_rate if any(first <= start < end for first, end in spans) else fit.good_rate
            bits += each * (surprise(own, (mean - each * own) / (1 - each)) - surprise(own, mean))
        return bits

    def quantile(self, chance: float) -> int:
        """Return the first candidate at which the chances so far add up to this much."""
        index = min(bisect_left(self._sums[0], chance), len(self.shares)) - 1
        start, end, each, _ = self.shares[index]
        return min(end - 1, start + int((chance - self._sums[0][index]) / each))

    def likeliest(self, chance: float) -> Sequence[Share]:
        """Return the fewest segments that have this chance together, the likeliest candidates first."""
        ranked = sorted(self.shares, key=lambda share: -share.each)
        return ranked[: bisect_left(list(accumulate(share.chance for share in ranked)), chance) + 1]

    @property
    def bits(self) -> float:
        """What is still to be learnt."""
        return -sum(share.chance * log2(share.each) for share in self.shares)

    @property
    def bad_rate(self) -> float:
        return sum(share.chance * share.fit.bad_rate for share in self.shares)
