"""How runs are chosen. A strategy starts no process and reads no repository, so it is tested with neither."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from libhypo.protocol.events import Check
from libhypo.protocol.repeats import CONTROL_REDS
from libhypo.runs.capture import Capture
from libhypo.runs.outcome import RunOutcome
from libhypo.source.model import Source

Result_co = TypeVar("Result_co", covariant=True)
_NEW, _OLD = 0, 1
_PATIENCE = 8  # times the tries for a first red, to see the others


class Variant(NamedTuple):
    """What to run, and on what."""

    check: Check
    source: Source | None = None  # None is the worktree itself
    env: Mapping[str, str | None] = {}  # None unsets
    keep_builds: bool = False  # in a scratch checkout, spare what git ignores from the last source
    seed: int | None = None  # for HYPO_SEED; None draws one
    number: int | None = None  # for HYPO_RUN; None counts the strategy's runs
    mirrored: tuple[str, ...] | None = None  # the ignored paths of the worktree that the scratch checkout has


class Sample(NamedTuple):
    """One execution."""

    variant: Variant
    result: RunOutcome
    seed: int = 0
    ms: int = 0
    exit: int | None = None  # negative for a signal
    value: float | None = None  # of its metric
    output: Capture = Capture({})
    root: str = ""  # of the checkout that it ran in


class Strategy(Protocol[Result_co]):
    def ask(self, slots: int) -> Sequence[Variant]:
        """Return up to `slots` more runs to start. It may return none only while others are under way."""

    def tell(self, sample: Sample) -> None:
        """Take in a sample. They come in the order in which they were asked for, so no quick result is favoured."""

    def result(self) -> Result_co | None:
        """Return the answer, once there is one. Runs that are still under way are then stopped."""


class Series(NamedTuple):
    """The runs of one variant, summed up."""

    result: RunOutcome
    shown: Sample  # the one that decided the outcome
    seeds: list[int]
    reds: int
    ms: int
    values: list[float]
    median: float | None
    green: Sample | None = None  # the first that passed


class Repeat:
    """Run up to `tries` times to see a red; once there is one, up to `limit` times to see `reds`. Stop if broken."""

    def __init__(self, variant: Variant, tries: int = 1, reds: int = 1, limit: int = 1) -> None:
        self._variant, self._tries, self._wanted, self._limit = variant, tries, reds, max(limit, tries)
        self._asked = self._reds = self._ms = 0
        self._seeds: list[int] = []
        self._values: list[float] = []
        self._shown: Sample | None = None
        self._green: Sample | None = None

    def _most(self) -> int:
        return self._limit if self._reds else self._tries

    def ask(self, slots: int) -> list[Variant]:
        first, self._asked = self._asked + 1, min(self._asked + slots, self._most())
        return [self._variant._replace(number=number) for number in range(first, self._asked + 1)]

    def tell(self, sample: Sample) -> None:
        if sample.result.outcome == "broken" or not self._reds:
            self._shown = sample
        if sample.result.outcome == "green":
            self._green = self._green or sample
        if sample.value is not None:
            self._values.append(sample.value)
        self._seeds.append(sample.seed)
        self._reds += sample.result.outcome == "red"
        self._ms += sample.ms

    def result(self) -> Series | None:
        is_over = self._reds >= self._wanted or len(self._seeds) >= self._most()
        return self.so_far() if is_over or (self._shown and self._shown.result.outcome == "broken") else None

    def so_far(self) -> Series | None:
        if self._shown is None:
            return None
        result, median = self._shown.result, None
        if result.outcome != "broken" and (metric := self._variant.check.get("metric")):
            import statistics

            median, limit = statistics.median(self._values), float(metric.get("limit", "nan"))  # nan is never red
            is_red = median > limit if metric["red"] == "above" else median < limit
            result = RunOutcome("red" if is_red else "green", "metric")
        return Series(result, self._shown, self._seeds, self._reds, self._ms, self._values, median, self._green)


class Compare:
    """Run a batch of old, new, new and old, so that a drift of the machine hits both alike. Stop if broken."""

    def __init__(self, old: Variant, new: Variant, count: int) -> None:
        self._batches = [Repeat(variant, count) for variant in (old, new, new, old)]
        self._done: list[Series] = []

    def ask(self, slots: int) -> list[Variant]:
        return self._batches[len(self._done)].ask(slots)

    def tell(self, sample: Sample) -> None:
        batch = self._batches[len(self._done)]
        batch.tell(sample)
        if series := batch.result():
            self._done.append(series)

    def result(self) -> list[Series] | None:
        is_broken = any(series.result.outcome == "broken" for series in self._done)
        return self._done if is_broken or len(self._done) == len(self._batches) else None


class Contrast(NamedTuple):
    new: Series
    old: Series | None  # it is not run if the new code fails first
    is_shown: bool  # the old code was red often enough


class Interleave:
    """Run the new code until it has been green `clean` times, and the old code in between until it has been red.

    One red will do for a steady failure. One that comes and goes needs `CONTROL_REDS`, with a run of the new code
    beside each run of the old, in random order. Whatever the machine does meanwhile, two sides that are alike then
    pass by one chance in two for each red. The old code gets `tries` for its first red. The new code's ends it.
    """

    def __init__(
        self, old: Variant, new: Variant, clean: int, tries: int, is_flaky: bool, toss: Callable[[], bool]
    ) -> None:
        self._variants, self._sides = (new, old), (Repeat(new), Repeat(old))
        self._clean, self._tries, self._is_flaky, self._toss = clean, tries, is_flaky, toss
        self._asked, self._told, self._reds = [0, 0], [0, 0], 0
        self._queue, self._under_way = deque([_NEW, _OLD]), deque[int]()
        self._is_old_broken = self._is_over = False

    def _lacks_reds(self, runs: int) -> bool:
        most = self._tries * (_PATIENCE if self._reds else 2 if self._is_flaky else 1)
        return self._reds < self._wanted() and runs < most and not self._is_old_broken

    def _wanted(self) -> int:
        return CONTROL_REDS if self._is_flaky or self._reds < self._told[_OLD] else 1

    def ask(self, slots: int) -> list[Variant]:
        found: list[Variant] = []
        while len(found) < slots:
            if not self._queue and self._wanted() > 1 and self._lacks_reds(self._asked[_OLD]):
                self._queue += (_OLD, _NEW) if self._toss() else (_NEW, _OLD)
            if not self._queue and self._asked[_NEW] >= self._clean:
                break
            self._under_way.append(side := self._queue.popleft() if self._queue else _NEW)
            self._asked[side] += 1
            found.append(self._variants[side]._replace(number=self._asked[side]))
        return found

    def tell(self, sample: Sample) -> None:
        side, outcome = self._under_way.popleft(), sample.result.outcome
        self._sides[side].tell(sample)
        self._told[side] += 1
        self._is_over |= side == _NEW and outcome != "green"
        self._reds += side == _OLD and outcome == "red"
        self._is_old_broken |= side == _OLD and outcome == "broken"

    def result(self) -> Contrast | None:
        new, old = self._told
        is_done = self._is_over or (new >= max(self._clean, old) and not self._lacks_reds(old))
        if not is_done or not (series := self._sides[_NEW].so_far()):
            return None
        return Contrast(series, self._sides[_OLD].so_far(), self._reds >= self._wanted())
