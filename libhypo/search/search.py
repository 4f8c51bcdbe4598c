"""Find the change with which the failure rate rises, by running the version that is expected to tell the most."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from libhypo.protocol.events import Outcome
from libhypo.search.belief import Belief, Segment, Tally
from libhypo.search.graph import Line, Span
from libhypo.search.holes import Holes
from libhypo.search.rates import Counts, flaky_fit, steady_fit

CONFIDENCE = 0.99
BASELINE_REDS = 3
NO_CHANGE = 0.02  # the prior chance that the good end fails as often as the bad one
_QUANTILES = (0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85)
_STAY = 0.6  # of the best gain: enough to spare a checkout its move
_NEARLY_STEADY = 0.85
CHECKOUTS = 2
_CONTROLS = 2
_LEADING = 0.7
_RETRIED = 4  # the largest range whose broken versions get a second chance
_NOTHING = 1e-12  # bits
_CERTAIN = 1 - 1e-9


class Answer(NamedTuple):
    candidates: Sequence[int]  # one, unless broken versions hide which, or the search was cut short
    confidence: float


class Outlook(NamedTuple):
    candidates: int  # that are still likely
    confidence: float  # of the likeliest
    runs: int  # that are expected yet


def even_prior(size: int, no_change: float = NO_CHANGE) -> list[Segment]:
    return [Segment(0, 1, no_change), Segment(1, size, (1 - no_change) / (size - 1))]


def _size(spans: Iterable[Span]) -> int:
    return sum(end - start for start, end in spans)


class Search:
    """Ask it for versions, and tell it how their runs ended, until it has a result.

    `earlier` runs tell of the two rates. With `moves_cost`, it prefers to run the last version again. With
    `broken_is_good`, the answer is the first version that is red, whatever keeps the one before it from being so.
    """

    def __init__(
        self,
        graph: Line,
        is_steady: bool = False,
        prior: Iterable[Segment] | None = None,
        earlier: Counts = Counts(),  # noqa: B008
        confidence: float = CONFIDENCE,
        moves_cost: bool = False,
        broken_is_good: bool = False,
    ) -> None:
        self.graph, self.is_steady, self._confidence = graph, is_steady, _CERTAIN if is_steady else confidence
        self._moves_cost, self._broken_is_good = moves_cost, broken_is_good
        self.tally, self._holes = Tally(prior or even_prior(graph.size), earlier), Holes(graph)
        self.first: list[int] = []  # versions to run before any other
        self.broken: set[int] = set()
        self._spans: dict[int, Sequence[Span]] = {}
        self._recent: list[int] = []  # the versions that checkouts hold, the latest last
        self._was_red = False  # the last run
        self._control: tuple[int, int] | None = None  # a version that was asked for as one, and for which candidate
        self._controls: Counter[int] = Counter()  # that were green

    def _held_by(self, version: int) -> Sequence[Span]:
        if version not in self._spans:
            self._spans[version] = self.graph.spans(version)
        return self._spans[version]

    @cached_property
    def belief(self) -> Belief:
        return Belief(self.tally, steady_fit if self.is_steady else flaky_fit)

    def tell(self, version: int, outcome: Outcome) -> None:
        """Take in a run. Of a steady failure, one that contradicts the earlier ones is passed over."""
        held, self.first = self._held_by(version), [one for one in self.first if one != version]
        self.broken = self.broken | {version} if outcome == "broken" else self.broken - {version}
        self._holes.note(version, outcome == "broken")
        if outcome != "broken":
            chance = self.belief.chance(held) if self.is_steady else 0.5
            if (chance if outcome == "red" else 1 - chance) > _NOTHING:
                self.tally.add(held, outcome == "red")
        elif self._broken_is_good and self._holes.is_lost(version) and self.belief.chance(held) < 1 - _NOTHING:
            self.tally.rule_out(held)
            self._holes = Holes(self.graph)
        if self._control and self._control[0] == version:
            self._controls[self._control[1]] += outcome == "green"
        self._recent = [*(one for one in self._recent if one != version), version][-CHECKOUTS:]
        self._control, self._was_red = None, outcome == "red"
        for name in ("belief", "_leader"):
            vars(self).pop(name, None)

    def ask(self, slots: int = 1) -> list[int]:
        """Return up to `slots` versions to run side by side: the same, unless the failure is all but steady."""
        if due := self.first or self._doubted():
            return due[:slots]
        if paired := self._paired():
            return paired * slots
        scores = self._scores(self._shortlist())
        if max(scores.values(), default=0) < _NOTHING:
            scores = self._scores(self._all_that_matter())
        best = max(scores, key=scores.__getitem__)
        if slots > 1 and self.belief.bad_rate > _NEARLY_STEADY:
            spread = self._scores(self.belief.quantile(part / (slots + 1)) for part in range(1, slots + 1))
            useful = [version for version, score in spread.items() if score > scores[best] / (2 * slots)]
            return useful if len(useful) > 1 else [best]
        held = [version for version in self._recent if scores.get(version, 0) >= _STAY * scores[best]]
        return [max(held, key=scores.__getitem__) if held and self._moves_cost else best] * slots

    def _lacks_controls(self, pool: Sequence[Span]) -> bool:
        """Whether a candidate's lead may be owed to a quiet spell, as a failure that comes in bursts has them."""
        first = pool[0][0]
        counts = self.tally.counts_of(first)
        can_pair = self._holes.stand_ins(first) and self._controls_for(first)
        return bool(can_pair) and counts.bad_reds < counts.bad_runs and self._controls[first] < _CONTROLS

    def _controls_for(self, candidate: int) -> list[int]:
        parents = self.graph.parents(candidate)
        return [one for one in parents if one not in self.broken and one not in self._holes.barred]

    def _paired(self) -> list[int]:
        """Return the next run of a pair, if one is due: a red with the leader, and at once a run without it."""
        chance, pool = self._leader
        if chance < _LEADING or not self._lacks_controls(pool):
            return []
        first = pool[0][0]
        if self._was_red and self.graph.holds(self._recent[-1], first):
            parents = self._controls_for(first)
            self._control = parents[self._controls[first] % len(parents)], first
            return [self._control[0]]
        return [min(self._holes.stand_ins(first))] if self._is_sure else []

    def _scores(self, versions: Iterable[int]) -> dict[int, float]:
        holes, gain = self._holes, self.belief.gain
        runnable = sorted({version for version in versions if version >= 0} - holes.barred)
        return {version: gain(self._held_by(version)) * holes.chance_to_run(version) for version in runnable}

    def _shortlist(self) -> Iterator[int]:
        belief, graph = self.belief, self.graph
        for candidate in (*map(belief.quantile, _QUANTILES), *(share.start for share in belief.likeliest(0.999)[:3])):
            yield from (*self._holes.stand_ins(candidate), *graph.parents(candidate), *graph.mainline_around(candidate))
        for stretch in self._holes.stretches:
            if belief.chance([(stretch.before + 1, stretch.after + 1)]) > 1 - CONFIDENCE:
                yield from stretch.ways_round()
        yield from (0, graph.size - 1, *self._recent)

    def _all_that_matter(self) -> Iterator[int]:
        for share in self.belief.shares:
            for candidate in range(share.start, share.end):
                yield from self._holes.stand_ins(candidate)

    @cached_property
    def _leader(self) -> tuple[float, Sequence[Span]]:
        """The likeliest candidate or pool, with its chance."""
        first = self.belief.leader.start
        return max((self.belief.chance(pool), pool) for pool in ([(first, first + 1)], *self._holes.pools))

    @property
    def _is_sure(self) -> bool:
        """A wide pool has most of the chance by its width alone, so it has to beat the rest by more."""
        chance, pool = self._leader
        return (1 - chance) * max(1, _size(pool) / _RETRIED) <= 1 - self._confidence

    def _doubted(self) -> list[int]:
        """Return the versions that broke only once, and that hide the answer in a short range."""
        pool = self._leader[1]
        if self.is_steady or not self._is_sure or not 1 < _size(pool) <= _RETRIED:
            return []
        return [version for span in pool for version in range(*span) if self._holes.strikes[version] == 1]

    def result(self) -> Answer | None:
        chance, pool = self._leader
        if not self._is_sure or self.first or self._doubted() or self._lacks_controls(pool):
            return None
        return Answer([one for span in pool for one in range(*span) if self.belief.chance([(one, one + 1)])], chance)

    def so_far(self) -> Answer:
        """Return the fewest candidates that reach the confidence together."""
        shares = sorted(self.belief.likeliest(self._confidence))
        candidates = [candidate for share in shares for candidate in range(share.start, share.end)]
        return Answer(candidates, min(1, sum(share.chance for share in shares)))

    def outlook(self) -> Outlook:
        belief = self.belief
        left = sum(share.end - share.start for share in belief.likeliest(self._confidence))
        gain = max((belief.gain(self._held_by(one)) for one in self._scores(self._shortlist())), default=0)
        return Outlook(left, self._leader[0], round(belief.bits / gain) + 1 if gain > _NOTHING else 0)


def question(is_steady: bool, earlier: Counts, confidence: float = CONFIDENCE) -> Search:
    """Return a search whose answer is 0 if version 0 fails as the bad end, version 1, does. Else it is 1."""
    return Search(Line(2), is_steady, even_prior(2, 0.5), earlier, confidence, broken_is_good=True)


class Baseline:
    """Run the bad end, as version 0, until it has been red so often, or has had its tries."""

    def __init__(self, tries: int, reds: int) -> None:
        self._tries, self._wanted = tries, reds
        self.reds = self.runs = self._told = 0

    def ask(self, slots: int) -> list[int]:
        return [0] * min(slots, self._tries - self._told)

    def tell(self, version: int, outcome: Outcome) -> None:
        self._told += 1
        self.runs += outcome != "broken"
        self.reds += outcome == "red"

    def result(self) -> Answer | None:
        return Answer([0], 1) if self.reds >= self._wanted or self._told >= self._tries else None
