"""The versions of a search, as numbers, and which of them hold which changes.

Version 0 is the good end, and the last is the bad end. Each makes one change, and holds those of its ancestors.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from heapq import heappop, heappush

Span = tuple[int, int]  # from the first up to, and without, the second


class Line:
    """Versions that each add one change to the last."""

    def __init__(self, size: int) -> None:
        self.size = size

    def spans(self, version: int) -> Sequence[Span]:
        """Return a version and its ancestors."""
        return [(0, version + 1)]

    def parents(self, version: int) -> Sequence[int]:
        return [version - 1] if version else []

    def children(self, version: int) -> Sequence[int]:
        return [version + 1] if version + 1 < self.size else []

    def mainline_around(self, version: int) -> Sequence[int]:
        """Return, for a version on a side branch, the merge that brought it in and that merge's first parent."""
        return []

    def holds(self, version: int, change: int) -> bool:
        return any(start <= change < end for start, end in self.spans(version))


class History(Line):
    """The commits that `parents` has a key for, from `tip` down. Any other counts as part of the `good` end.

    They are numbered as a walk that takes first parents first finishes with them. So the commits that the walk reached
    through one are the numbers just before its own, and its ancestors are a few spans, however many they are.
    """

    def __init__(self, good: str, tip: str, parents: Mapping[str, Sequence[str]]) -> None:
        self.ids, self.numbers, self._named_parents = [good], {good: 0}, parents
        self._lowest = [0]  # where each one's own span starts
        self._sources: list[int] = []  # of the edges that leave a commit's own span
        self._targets: list[int] = []
        self._far_children: dict[int, list[int]] = {}  # other than the next number
        stack: list[str | tuple[list[str], int]] = [tip]
        while stack:
            if isinstance(commit := stack.pop(), tuple):
                self._add(*commit)
                continue
            stack.append((chain := [], lowest := len(self.ids)))
            while commit in parents and commit not in self.numbers:
                chain.append(commit)
                if len(named := parents[commit]) > 1:
                    stack += [*named[:0:-1], (chain := [], lowest)]
                commit = named[0] if named else ""
        self._mainline = [number for number, lowest in enumerate(self._lowest) if lowest <= 1]
        super().__init__(len(self.ids))

    def _add(self, chain: Sequence[str], lowest: int) -> None:
        """Number commits that each are the only parent of the one before."""
        number = len(self.ids)
        self.ids += chain[::-1]
        self.numbers.update(zip(chain, range(len(self.ids) - 1, 0, -1), strict=False))
        self._lowest += [lowest] * len(chain)
        for parent in (self._named_parents[chain[-1]] or [""]) if chain else ():
            if (target := self.numbers.get(parent, 0)) != number - 1:
                self._far_children.setdefault(target, []).append(number)
            if 0 < target < lowest:
                self._sources.append(number)
                self._targets.append(target)

    def spans(self, version: int) -> Sequence[Span]:
        found: list[Span] = []
        waiting, floor = [-version, 0], version + 1
        while floor:
            if (top := -heappop(waiting)) >= floor:
                continue
            end = found.pop()[1] if found and floor == top + 1 else top + 1
            found.append((floor := self._lowest[top], end))
            if floor > 1:
                edges = self._targets[bisect_left(self._sources, floor) : bisect_left(self._sources, top + 1)]
                for target in {target for target in edges if target < floor}:
                    heappush(waiting, -target)
        return found

    def parents(self, version: int) -> Sequence[int]:
        named = self._named_parents[self.ids[version]] or [""] if version else []
        return [self.numbers.get(parent, 0) for parent in named]

    def children(self, version: int) -> Sequence[int]:
        near = [child for child in super().children(version) if version in self.parents(child)]
        return near + self._far_children.get(version, [])

    def mainline_around(self, version: int) -> Sequence[int]:
        at = bisect_left(self._mainline, version)
        return [] if self._mainline[at] == version else self._mainline[at - 1 : at + 1]
