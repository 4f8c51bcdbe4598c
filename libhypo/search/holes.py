"""The versions that cannot be run: which candidates they hide, and where a version that runs may be found."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from libhypo.search.graph import Line, Span

_STRIKES = 3  # broken runs in a row, after which a version that has run before is given up
_GIVE_UP = 32  # broken versions in a stretch, after which those between them are taken to be broken


class Stretch(NamedTuple):
    """Broken versions with none between them that has run."""

    broken: Sequence[int]
    before: int  # the nearest that has run, or one past the end
    after: int

    def ways_round(self) -> Iterator[int]:
        """Yield the versions to try: outwards by doubling, halfway to what has run, and in the widest gap."""
        first, last = self.broken[0], self.broken[-1]
        for step in (1, 3, 8, 2 * (last - first)):
            yield from (max(first - step, self.before + 1), min(last + step, self.after - 1))
        yield from ((self.before + 1 + first) // 2, (last + self.after) // 2)
        yield sum(max(pairwise([first, *self.broken]), key=lambda gap: gap[1] - gap[0])) // 2

    def chance_to_run(self, version: int) -> float:
        at, width = bisect_left(self.broken, version), self.broken[-1] - self.broken[0] + 1
        distance = min(abs(version - other) for other in self.broken[max(0, at - 1) : at + 1])
        is_inside = 0 < at < len(self.broken)
        return (
            distance
            / (distance + width * (1 - 1 / (2 * len(self.broken))))
            / (len(self.broken) - 1 if is_inside else 1)
        )


class Holes:
    def __init__(self, graph: Line) -> None:
        self._graph, self._ran = graph, [-1, graph.size]
        self.strikes: Counter[int] = Counter()

    def has_run(self, version: int) -> bool:
        return self._ran[bisect_left(self._ran, version)] == version

    def is_lost(self, version: int) -> bool:
        return self.strikes[version] >= (_STRIKES if self.has_run(version) else 1)

    def note(self, version: int, is_broken: bool) -> None:
        if is_broken or version in self.strikes or (self.strikes and not self.has_run(version)):
            was_barred, self.strikes[version] = self.barred, (self.strikes[version] + 1) * is_broken
            self.strikes = +self.strikes
            for name in ("stretches", "barred"):
                vars(self).pop(name, None)
            if is_broken or version in was_barred:
                vars(self).pop("_stand_ins", None)
                vars(self).pop("pools", None)
        if not is_broken and not self.has_run(version):
            insort(self._ran, version)

    @cached_property
    def stretches(self) -> list[Stretch]:
        groups = groupby(sorted(filter(self.is_lost, self.strikes)), lambda version: bisect_left(self._ran, version))
        return [Stretch(list(broken), self._ran[at - 1], self._ran[at]) for at, broken in groups]

    @cached_property
    def barred(self) -> set[int]:
        """The versions that are not to be run."""
        wide = (range(one.broken[0], one.broken[-1]) for one in self.stretches if len(one.broken) >= _GIVE_UP)
        return {version for one in self.stretches for version in one.broken}.union(*wide)

    def chance_to_run(self, version: int) -> float:
        near = next((one for one in self.stretches if one.before < version < one.after), None)
        return 0 if version in self.barred else near.chance_to_run(version) if near else 1

    @cached_property
    def _stand_ins(self) -> dict[int, frozenset[int]]:
        found: dict[int, frozenset[int]] = {}
        for version in sorted(self.barred, reverse=True):
            first, *others = [found.get(child, frozenset([child])) for child in self._graph.children(version)] or [
                frozenset()
            ]
            if others and (every := first.union(*others)) != first:
                first = frozenset(a for a in every if not any(b < a and self._graph.holds(a, b) for b in every))
            found[version] = first
        return found

    def stand_ins(self, candidate: int) -> frozenset[int]:
        """Return the earliest versions that hold a candidate and may be run."""
        return self._stand_ins.get(candidate, frozenset([candidate]))

    @cached_property
    def pools(self) -> list[list[Span]]:
        """The groups of candidates that no version which may be run tells apart."""
        members: dict[frozenset[int], list[int]] = {}
        for candidate, stand_ins in self._stand_ins.items():
            members.setdefault(stand_ins, list(stand_ins) if len(stand_ins) == 1 else []).append(candidate)
        return [_spans(sorted(pool)) for pool in members.values()]


def _spans(numbers: Sequence[int]) -> list[Span]:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return [(run[0], run[-1] + 1) for run in runs]
