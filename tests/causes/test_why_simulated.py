"""The runs that `why` takes, and whether chance can lead it to a cause."""

import pytest

from libhypo.experiments.why.difference import difference
from libhypo.experiments.why.surroundings import plain_environment
from tests.causes.simulation import at_rates, history, in_turn, why_trial

pytestmark = pytest.mark.usefixtures("in_process")


def test_one_hunk_among_a_thousand_commits_takes_at_most_fifty_runs(tmp_path):
    story = history(tmp_path, 1000)
    trials = [why_trial(seed, story, at_rates(0, 1)) for seed in range(4)]
    assert all(trial.runs <= 50 and not (trial.wrong or trial.undecided) for trial in trials)


def test_flaky_failures(tmp_path):
    story = history(tmp_path, 20)
    noises = [at_rates(0.8, 0.8), at_rates(0.5, 0.5), at_rates(0.5, 0.5, bursts=10), in_turn("RG"), in_turn("RRRRRGGG")]
    assert not any(why_trial(seed, story, noise, has_cause=False).wrong for noise in noises for seed in range(4))
    trials = [why_trial(seed, story, at_rates(*rates)) for rates in ((0, 0.8), (0.1, 1)) for seed in range(3)]
    assert not any(trial.wrong or trial.undecided for trial in trials)


def test_what_differs_from_run_to_run_is_no_difference():
    reds = ["pid 11\norder b, a\ngot 17 in 0.31s\ntotal 4\n===", "pid 12\norder b, a\ngot 23 in 0.29s\ntotal 4\n==="]
    greens = ["pid 13\norder a, b\ntotal 5", "pid 14\norder a, b\ntotal 5"]
    assert difference(reds, greens) == (["order b, a", "got 17 in 0.31s", "total 4"], ["order a, b", "total 5"])


def test_a_lack_of_a_locale_and_the_machines_zone_are_suspects():
    assert plain_environment({"PGHOST": "x", "LANG": "de_DE.UTF-8", "TZ": "EST"}, is_utc=True) == {"PGHOST": "x"}
    assert plain_environment({"LC_ALL": "C"}, is_utc=True) == {"LC_ALL": "C.UTF-8"}
    assert plain_environment({}, is_utc=False) == {"LANG": "C.UTF-8", "TZ": "UTC"}
