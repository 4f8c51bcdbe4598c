"""Find the few items of a list that make a command fail together, by repeating the search for one change.

Version N of a stage is the first N items, with those that are kept already. The stage finds the last item that is
needed, and the next one looks among the items before it, until those that are kept are enough.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Generic, TypeVar

from libhypo.search.belief import Segment
from libhypo.search.graph import Line
from libhypo.search.rates import Counts
from libhypo.search.search import NO_CHANGE, Answer, Search, question

Item = TypeVar("Item", bound=Hashable)
_CONFIDENCE = 0.997  # of each stage, since their errors add up
_PARTS, _FEW = 8, 200


class Misled(Exception):
    """Chance has led a search astray, as when a stage has dropped an item that is needed."""


class Shrinker(Generic[Item]):
    """`play` runs a search to its answer, and is told the items of each version. `counts` are the baseline's.

    `needs` has what an item probably cannot run without, and `weights` how likely one is a cause, if not 1.
    """

    def __init__(
        self,
        play: Callable[[Search, Callable[[int], Sequence[Item]]], Answer],
        counts: Counts,
        is_steady: bool = False,
        moves_cost: bool = False,
        needs: Mapping[Item, Collection[Item]] = {},
        weights: Mapping[Item, float] = {},
    ) -> None:
        self._play, self.counts, self._is_steady, self._moves_cost = play, counts, is_steady, moves_cost
        self._needs, self._weights = needs, weights
        self._whole: Sequence[Item] = ()
        self._failing: Sequence[Item] = ()
        self._under_way: tuple[Search, Sequence[Item], Sequence[Item]] | None = None
        self.supports: set[Item] = set()  # without one of these the run was broken, not green
        self.confidence = 1.0

    def shrink(self, items: Sequence[Item], beside: Sequence[Item] = (), gives_up: bool = False) -> list[Item]:
        """Return the items that are needed, of a list that fails with those `beside` it. An item follows its needs.

        Only the first call doubts that any is needed. With `gives_up`, a broken run ends it with all that are left.
        """
        rest, kept, gaps = list(items), list[Item](), list[int]()
        is_first, self._whole, self._failing = not self._whole, self._whole or [*beside, *items], [*beside, *items]
        while rest and (kept or is_first or len(rest) > 1):
            enough = 1 / max(2, len(kept) - 1) if kept else NO_CHANGE * is_first
            prior = self._prior(rest, [*kept, *beside], enough, gaps[1:][-3:])
            count, is_support = self._stage(rest, [*kept, *beside], prior, is_first and not kept)
            self.supports.update(rest[count - 1 : count] if is_support else ())
            if is_support and gives_up:
                return rest[:count] + kept
            gaps.append(len(rest) - count)
            last, rest = rest[max(0, count - 1) : count], rest[: max(0, count - 1)]
            kept[:0] = last
        return rest + kept

    def _stage(
        self, rest: Sequence[Item], kept: Sequence[Item], prior: Sequence[Segment], tries_none: bool
    ) -> tuple[int, bool]:
        """Return how many of `rest` it takes, and whether the run with one less was broken."""
        search = Search(Line(len(rest) + 1), self._is_steady, prior, self.counts, _CONFIDENCE, self._moves_cost, True)
        search.first = [0] * tries_none
        self._under_way = search, rest, kept
        (*_, count), confidence = self._play(search, lambda count: [*rest[:count], *kept])
        self._under_way = None
        failing = [*rest[:count], *kept]
        # After a wrong stage nothing fails any more, and every later one would keep its last item.
        if count == len(rest) > 1 and not self.fails(failing):
            raise Misled
        self.counts, self._failing = search.tally.counts_of(count), failing
        self.confidence *= confidence
        return count, count - 1 in search.broken

    def _prior(self, rest: Sequence[Item], kept: Sequence[Item], enough: float, gaps: Sequence[int]) -> list[Segment]:
        """Favour what the kept items need, and the next few if the last lay close together.

        In an order that keeps breaking, most items are needed, so halving is given up for small steps.
        """
        weights = [self._weights.get(item, 1.0) for item in rest]
        needed = {other for item in kept for other in self._needs.get(item, ())}
        likely = [index for index, item in enumerate(rest) if item in needed]
        enough /= 2 if likely else 1
        keeps_breaking = len(gaps) > 1 and self.supports.issuperset(kept[:3])
        near = 2 * sorted(gaps)[len(gaps) // 2] + 1 if gaps else len(rest)
        is_close = near < len(rest) / (1 if keeps_breaking else 16)
        total = sum(weights)
        for favoured in likely, range(len(rest) - near * is_close, len(rest)):
            for index in favoured:
                weights[index] += total * (1 + 4 * keeps_breaking) / len(favoured)
        scale, found = (1 - enough) / sum(weights), [Segment(0, 1, enough)]
        for weight, alike in groupby(weights):
            found.append(Segment(found[-1].end, found[-1].end + len(list(alike)), weight * scale))
        return found

    def so_far(self) -> Sequence[Item]:
        """Return the smallest set that is known to fail."""
        if not self._under_way:
            return self._failing
        search, rest, kept = self._under_way
        return [*rest[: search.so_far().candidates[-1]], *kept]

    def fails(self, items: Sequence[Item]) -> bool:
        search = question(self._is_steady, self.counts, _CONFIDENCE)
        return self._play(search, lambda version: self._whole if version else items).candidates == [0]

    def prune(self, kept: Sequence[Item]) -> list[Item]:
        """Drop the supports that only served items which have been dropped since."""
        kept = list(kept)
        supports = [item for item in kept if item in self.supports]
        for spare in [supports] * (len(supports) > 1) + [[item] for item in reversed(supports)]:
            rest = [item for item in kept if item not in spare]
            if 0 < len(rest) < len(kept) and self.fails(rest):
                self._failing = kept = rest
        return kept


def each_left_out(items: Sequence[Item]) -> Iterator[list[Item]]:
    """Yield the items without the first, then without the second, and so on."""
    return ([other for other in items if other != item] for item in items)


def singly(numbers: range) -> list[range]:
    return [range(number, number + 1) for number in numbers]


def by_parts(shrinker: Shrinker[range], numbers: range) -> list[range]:
    """Shrink a list whose runs take longer with each item. A long one loses whole parts first."""
    size = -(-len(numbers) // _PARTS)
    parts = [numbers]
    if len(numbers) > _FEW:
        parts = shrinker.shrink([numbers[start : start + size] for start in range(0, len(numbers), size)])
    return shrinker.shrink([one for part in parts for one in singly(part)])


def in_order_of_need(items: Sequence[Item], needs: Mapping[Item, Collection[Item]]) -> list[Item]:
    """Return the items with each after those that it needs, as far as no two need each other."""
    place = {item: index for index, item in enumerate(items)}
    found, seen = [], set[Item]()

    def wanted(item: Item) -> Iterator[Item]:
        return iter(sorted((other for other in needs.get(item, ()) if other in place), key=place.__getitem__))

    stack: list[tuple[list[Item], Iterator[Item]]] = [([], iter(items))]
    while stack:
        item = next((one for one in stack[-1][1] if one not in seen), None)
        if item is None:
            found += stack.pop()[0]
        else:
            seen.add(item)
            stack.append(([item], wanted(item)))
    return found
