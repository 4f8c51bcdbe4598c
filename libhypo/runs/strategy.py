"""How runs are chosen. A strategy starts no process and reads no repository, so it is tested with neither."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from libhypo.protocol.events import Check
from libhypo.runs.capture import Capture
from libhypo.runs.outcome import RunOutcome
from libhypo.source.model import Source

Result_co = TypeVar("Result_co", covariant=True)


class Variant(NamedTuple):
    """What to run, and on what."""

    check: Check
    source: Source | None = None  # None is the worktree itself
    env: Mapping[str, str | None] = {}  # None unsets
    keep_builds: bool = False  # in a scratch checkout, spare what git ignores from the last source
    seed: int | None = None  # for HYPO_SEED; None draws one
    number: int | None = None  # for HYPO_RUN; None counts the strategy's runs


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
        if self._shown is None:
            return None
        result, median = self._shown.result, None
        if result.outcome != "broken":
            if self._reds < self._wanted and len(self._seeds) < self._most():
                return None
            if metric := self._variant.check.get("metric"):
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
