"""The search for one change, with no process and no repository."""

import random

import pytest

from libhypo.search.graph import History, Line
from libhypo.search.rates import Counts, flaky_fit
from libhypo.search.search import Search, question
from tests.search.simulation import Command, commit_trial, means, parents_of, play


def tangled(rng, size):
    """A history with octopus merges, merges in both directions and several roots."""
    parents = {}
    for number in range(1, size + 1):
        earlier = [str(one) for one in range(max(-2, number - 9), number)]
        parents[str(number)] = rng.sample(earlier, rng.choice((0, 1, 1, 1, 1, 2, 2, 3)))
    return parents


def ancestors(parents, commit):
    found, waiting = set(), [commit]
    while waiting:
        if (one := waiting.pop()) in parents and one not in found:
            found.add(one)
            waiting += parents[one]
    return found


@pytest.mark.parametrize("seed", range(12))
def test_spans_are_the_ancestors(seed):
    parents = tangled(random.Random(seed), 60) | {"tip": ["60", "59", "58"]}
    history = History("0", "tip", parents)
    for number, commit in enumerate(history.ids):
        held = [history.ids[one] for span in history.spans(number) for one in range(*span)]
        assert sorted(held) == sorted({"0", *ancestors(parents, commit)})
        children = [child for child in range(history.size) if number in history.parents(child)]
        assert sorted(set(history.children(number))) == children


@pytest.mark.parametrize("seed", range(30))
def test_a_steady_answer_is_all_that_no_runnable_commit_tells_apart(seed):
    rng = random.Random(seed)
    history = History("0", "tip", tangled(rng, 40) | {"tip": ["40", "39"]})
    numbers = range(history.size)
    culprit, broken = rng.choice(numbers[1:]), {one for one in numbers[1:-1] if rng.random() < 0.4}

    def seen_by(change):
        return [history.holds(one, change) for one in numbers if one not in broken]

    def run(version):
        return "broken" if version in broken else "red" if history.holds(version, culprit) else "green"

    search = Search(history, is_steady=True)
    search.tell(numbers[-1], "red")
    assert play(search, run).candidates == [one for one in numbers if seen_by(one) == seen_by(culprit)]


def test_a_steady_search_takes_ten_runs_and_the_ends():
    assert means(commit_trial(seed, (0, 1), once=True) for seed in range(20))[:3] == (12, 0, 0)


@pytest.mark.parametrize(
    ("rates", "options", "most"),
    [
        ((0, 1), {}, 21),
        ((0, 0.5), {}, 85),
        ((0, 0.5), {"broken": 0.1, "merges": True}, 95),
        ((0.05, 0.4), {}, 220),
        ((0, 0.5), {"bursts": 20}, 250),
        ((0.3, 0.3), {}, 450),
    ],
)
def test_a_flaky_search_is_right(rates, options, most):
    found = means(commit_trial(seed, rates, **options) for seed in range(12))
    assert found.runs <= most and found.wrong + found.undecided < 0.1 and found.checkouts < 35


def test_a_quiet_spell_names_no_culprit_until_a_red_is_followed_by_a_control():
    search = Search(Line(3))
    for version, outcomes in ((2, ["red", "green"] * 10), (1, ["green"] * 40), (0, ["green"] * 20)):
        for outcome in outcomes:
            search.tell(version, outcome)
    assert search.so_far().candidates == [2] and search.result() is None
    assert play(search, lambda version: "red" if version else "green").candidates == [1]


@pytest.mark.parametrize("is_steady", [True, False])
@pytest.mark.parametrize(("culprit", "expected"), [(5000, range(4000, 7001)), (3999, [3999]), (7001, [7001])])
def test_a_long_broken_stretch_is_not_tried_commit_by_commit(is_steady, culprit, expected):
    command, search = Command(0, (0, 1)), Search(Line(10_000), is_steady)
    search.tell(9999, "red")
    found = play(search, lambda version: command(version >= culprit, 4000 <= version < 7000))
    assert found.candidates == list(expected) and command.runs < 90


def test_a_commit_that_broke_once_gets_a_second_chance():
    search = Search(Line(9))
    search.tell(4, "broken")
    assert play(search, lambda version: "red" if version >= 5 else "green").candidates == [5]


@pytest.mark.parametrize(("outcome", "answer"), [("red", [0]), ("green", [1]), ("broken", [1])])
def test_a_question_has_two_answers(outcome, answer):
    assert play(question(False, Counts(3, 6)), lambda version: "red" if version else outcome).candidates == answer


def test_jobs_spread_over_a_steady_range_and_repeat_a_flaky_commit():
    assert Search(Line(101), is_steady=True).ask(3) == pytest.approx([25, 50, 75], abs=2)
    assert len(set(Search(Line(101), earlier=Counts(3, 12)).ask(3))) == 1


def test_a_steady_run_that_contradicts_the_others_is_passed_over():
    search = Search(Line(9), is_steady=True)
    for version, outcome in ((3, "red"), (6, "green"), (2, "green")):
        search.tell(version, outcome)
    assert search.result().candidates == [3]


def test_a_search_that_is_cut_short_keeps_the_culprit_in_its_range():
    history = History("0", "500", parents_of(random.Random(1), 500, merges=True))
    search = Search(history, is_steady=True)
    for _ in range(4):
        (version,) = search.ask()
        search.tell(version, "red" if history.holds(version, 321) else "green")
    assert 321 in search.so_far().candidates and search.outlook()[::2] == pytest.approx((32, 6), rel=0.3)


def test_many_runs_do_not_underflow():
    fit = flaky_fit(Counts(9000, 20_000, 700, 20_000))
    assert fit[1:] == pytest.approx((0.45, 0.035))
