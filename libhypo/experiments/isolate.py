"""Find the smallest set of items that makes a command fail. Each kind of item says how a set of them is run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Generic, Literal, NamedTuple, TypeVar

from libhypo.errors import UsageError, first_few
from libhypo.experiments.lab import Lab, Version
from libhypo.protocol.events import Check
from libhypo.search.search import Answer, Search
from libhypo.search.sets import Misled, Shrinker, each_left_out

Item = TypeVar("Item", bound=Hashable)
ITEM_LIMIT = 100_000
_TRIES = 3


class Cause(NamedTuple):
    name: str
    facts: Mapping[str, object] = {}
    is_support: bool = False  # without it, the run is broken and not green


class Isolation(NamedTuple):
    result: Literal["found", "no-change", "undecided"]
    summary: str
    hint: str = ""
    causes: Sequence[Cause] = ()  # if it is undecided, the smallest set that is known to fail
    confidence: float = 0
    decisive: Version | None = None
    output: bytes = b""  # the cause, as a patch or a list
    command: str = ""  # that shows the failure
    check: Check | None = None  # that repeats it, if the version does not say how


def require_few(count: int, noun: str, limit: int = ITEM_LIMIT) -> None:
    if count > limit:
        raise UsageError(
            "too-many", f"there are over {limit:,} {noun}, which is the limit", "begin with a part of them"
        )


class Isolator(ABC, Generic[Item]):
    noun: str  # of the items, in the plural
    no_failure_hint = "for a rarer failure: --repeat N"
    no_change_hint: str
    misled_hint = "if the failure comes and goes, leave out --once"
    moves_cost = needs_green = False

    def __init__(self, lab: Lab, items: Sequence[Item]) -> None:
        self.lab, self.items = lab, items
        self.needs: Mapping[Item, Collection[Item]] = {}
        self.weights: Mapping[Item, float] = {}
        self.chosen: Sequence[Item] = ()  # once they are found
        self._shrinker: Shrinker[Item] | None = None

    @abstractmethod
    def version(self, chosen: Sequence[Item]) -> Version:
        """Return what to run for some of the items, which come in any order."""

    @abstractmethod
    def told(self, found: Isolation, chosen: Sequence[Item], supports: Collection[Item]) -> Isolation:
        """Add the causes, the output and the command to a result."""

    def narrow(self, shrinker: Shrinker[Item]) -> Sequence[Item]:
        return shrinker.prune(shrinker.shrink(self.items))

    def baseline(self) -> bool:
        return self.lab.baseline(self.version(self.items))

    def _play(self, search: Search, chosen_by: Callable[[int], Sequence[Item]]) -> Answer:
        def version_of(number: int) -> Version:
            return self.version(chosen := chosen_by(number))._replace(is_good_end=not chosen)

        return self.lab.play(search, version_of)

    def _smallest(self) -> Sequence[Item] | None:
        """Return None if the set that the runs point to does not fail."""
        lab = self.lab
        for _ in range(1 if lab.is_steady else _TRIES):
            self._shrinker = Shrinker(self._play, lab.counts, lab.is_steady, self.moves_cost, self.needs, self.weights)
            with suppress(Misled):
                chosen = self.narrow(self._shrinker)
                if lab.key(self.version(chosen)) in lab.reds or self._shrinker.fails(chosen):
                    return chosen
        return None

    def run(self) -> Isolation:
        lab = self.lab
        if not self.baseline():
            return Isolation(
                "no-change", f"it does not fail, in {len(lab.rows)} of {len(lab.rows)} runs", self.no_failure_hint
            )
        return self.search()

    def search(self) -> Isolation:
        """Find the set, for a failure that the lab knows."""
        lab, chosen = self.lab, self._smallest()
        assert self._shrinker
        if lab.distrust_builds() and (chosen is None or not self._holds(self._shrinker, chosen)):
            lab.bench.project.listener.notice("builds that were kept have misled the search; again, in clean checkouts")
            chosen = self._smallest()
        if chosen is None:
            return Isolation(
                "undecided", f"the {self.noun} that the runs point to do not fail by themselves", self.misled_hint
            )
        if chosen and not any("green" in outcomes for outcomes in lab.outcomes.values()):
            if self.needs_green:
                return Isolation(
                    "undecided",
                    "no run has passed",
                    "make it run with the good ones, or name another failure: --expect REGEX",
                )
            lab.bench.project.listener.notice(f"no run has passed: with fewer {self.noun}, it is broken")
        if not chosen:
            summary = f"it fails as often with none of the {self.noun}"
            return Isolation("no-change", summary, self.no_change_hint, (), self._shrinker.confidence)
        self.chosen = chosen
        found = self._told(Isolation("found", "", "", (), self._shrinker.confidence, self.version(chosen)), chosen)
        return found._replace(summary=first_few([cause.name for cause in found.causes]))

    def _holds(self, shrinker: Shrinker[Item], chosen: Sequence[Item]) -> bool:
        """Whether the set fails, and fails no more without any one item."""
        return shrinker.fails(chosen) and not any(map(shrinker.fails, each_left_out(chosen)))

    @property
    def supports(self) -> Collection[Item]:
        """The items without which a run was broken, and not green."""
        return self._shrinker.supports if self._shrinker else ()

    def _told(self, found: Isolation, chosen: Sequence[Item]) -> Isolation:
        return self.told(found, chosen, self.supports)

    def so_far(self, why: str, hint: str) -> Isolation:
        """Return what is known of a search that was cut short."""
        if not self._shrinker:
            return Isolation("undecided", f"{why} before the failure was measured", hint)
        found = self._told(Isolation("undecided", "", hint), self._shrinker.so_far())
        return found._replace(summary=f"{why} with {len(found.causes)} {self.noun} left, which fail together")
