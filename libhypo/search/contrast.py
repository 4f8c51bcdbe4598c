"""Test a suspected cause by a trial in which a coin decides, for each run, whether the cause is there.

If the cause does nothing, how a run ends says nothing of the coin, even where the failure comes in bursts, in turns or
as the machine warms up. So after each run the trial bets on the coin, at the odds that the cause would give. It is won
when the stake has grown by its odds. By Ville's inequality, a false cause wins at most one trial of so many. The odds
double with each trial that was lost before, so that all the trials of an inquiry together keep to `RISK`.
"""

from collections.abc import Callable
from typing import Literal

from libhypo.protocol.events import Outcome
from libhypo.search.rates import Counts, flaky_fit
from libhypo.search.search import Answer

RISK = 1 / 500
WITHOUT, WITH = 0, 1
_LOST = 1 / 50  # of the stake
_EACH = 3  # runs that each side has at least
_BROKEN = 3  # runs, after which a trial that is mostly broken ends


class Contrast:
    """Ask it for versions, WITH or WITHOUT the cause. `earlier` runs tell of the rates, and are no evidence.

    If the failure `is_steady`, one run that ends otherwise than it should loses the trial.
    """

    def __init__(self, is_steady: bool, earlier: Counts, coin: Callable[[], int], lost: int = 0) -> None:
        self._is_steady, self._earlier, self._coin = is_steady, earlier, coin
        self._odds = 2 ** (lost + 1) / RISK
        self.counts, self._stake, self._broken = Counts(), 1.0, 0

    def ask(self, slots: int) -> list[int]:
        if self._stake >= self._odds:  # it is won, and one side is short of runs
            return [WITH if self.counts.bad_runs < _EACH else WITHOUT]
        return [self._coin() for _ in range(slots)]

    def tell(self, version: int, outcome: Outcome) -> None:
        if outcome == "broken":
            self._broken += 1
            return
        is_red, rates = outcome == "red", (0.0, 1.0)
        if not self._is_steady:
            fit = flaky_fit(self._earlier.plus(self.counts))
            rates = fit.good_rate, fit.bad_rate
        chances = [rate if is_red else 1 - rate for rate in rates]
        self._stake *= 2 * chances[version] / sum(chances)
        self.counts = self.counts.plus(Counts(is_red, 1) if version == WITH else Counts(0, 0, is_red, 1))

    @property
    def verdict(self) -> Literal["cause", "no-cause"] | None:
        _, bad_runs, _, good_runs = self.counts
        if self._stake < _LOST or self._broken >= max(_BROKEN, (bad_runs + good_runs) / 2):
            return "no-cause"
        return "cause" if self._stake >= self._odds and min(bad_runs, good_runs) >= _EACH else None

    def result(self) -> Answer | None:
        return self.verdict and Answer([WITH] if self.verdict == "cause" else [], 1 - RISK)
