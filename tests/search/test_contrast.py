"""The trial that confirms a cause."""

from functools import partial
from random import Random

import pytest

from libhypo.search.contrast import RISK, WITH, Contrast
from libhypo.search.rates import Counts
from tests.search.simulation import Command, play


def coin(seed):
    return partial(Random(seed).getrandbits, 1)


def is_won(seed, run, is_steady):
    contrast = Contrast(is_steady, Counts(3, 6), coin(f"coin {seed}"))
    play(contrast, run)
    return contrast.verdict == "cause"


@pytest.mark.parametrize("bursts", [0, 5])
@pytest.mark.parametrize(("is_steady", "trials"), [(True, 10_000), (False, 150)])
def test_a_false_cause_seldom_wins(is_steady, trials, bursts):
    commands = (Command(seed, (0.5, 0.5), bursts) for seed in range(trials))
    wins = sum(is_won(seed, command, is_steady) for seed, command in enumerate(commands))
    assert wins <= RISK * trials


@pytest.mark.parametrize("rates", [(0, 1), (0, 0.3), (0.1, 0.6)])
def test_a_true_cause_wins(rates):
    assert sum(is_won(seed, Command(seed, rates), False) for seed in range(50)) >= 48


def test_each_lost_trial_costs_the_next_one_a_run():
    def runs(lost):
        play(contrast := Contrast(True, Counts(), coin(1), lost), lambda side: "red" if side == WITH else "green")
        return contrast.counts.bad_runs + contrast.counts.good_runs

    assert [runs(lost) for lost in range(3)] == [10, 11, 12]


def test_a_side_that_cannot_run_shows_nothing():
    assert not is_won(0, lambda side: "red" if side == WITH else "broken", True)
