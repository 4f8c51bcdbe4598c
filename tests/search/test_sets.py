"""The search for several items, with no process and no repository."""

import random

import pytest

from libhypo.experiments.definitions import Text, needs_among
from libhypo.search.rates import Counts
from libhypo.search.sets import Misled, Shrinker, in_order_of_need
from tests.search.simulation import means, play, set_trial


def shrinker(outcome, is_steady=True, **options):
    """Return a shrinker, and the list of the sets that it has run."""
    asked = []

    def run(chosen):
        asked.append(set(chosen))
        return outcome(asked[-1])

    def play_sets(search, chosen_by):
        return play(search, lambda version: run(chosen_by(version)))

    return Shrinker(play_sets, Counts(3, 3), is_steady, **options), asked


@pytest.mark.parametrize(("count", "most"), [(1, 13), (2, 24), (3, 34)])
def test_steady_causes(count, most):
    found = means(set_trial(seed, (0, 1), 1000, count, once=True) for seed in range(20))
    assert found.runs <= most and not found.wrong


@pytest.mark.parametrize("are_tests", [False, True])
def test_two_flaky_causes(are_tests):
    found = means(set_trial(seed, (0, 0.5), 400, 2, are_tests=are_tests) for seed in range(10))
    assert found.runs < 200 and found.wrong + found.undecided <= 0.1


def test_a_failure_without_any_item_has_no_cause():
    search, asked = shrinker(lambda chosen: "red")
    assert (search.shrink(range(100)), asked) == ([], [set()])


def test_many_causes_side_by_side_cost_few_runs_each():
    search, asked = shrinker(lambda chosen: "red" if chosen >= set(range(700, 740)) else "green")
    assert search.shrink(range(1000)) == list(range(700, 740)) and len(set(map(frozenset, asked))) < 4.5 * 40


@pytest.mark.parametrize("seed", range(25))
def test_items_that_need_each_other_leave_a_set_from_which_none_can_go(seed):
    rng = random.Random(seed)
    cause, needs = rng.randrange(40), {rng.randrange(40): rng.randrange(40) for _ in range(6)}

    def outcome(chosen):
        return (
            "broken"
            if any(needs.get(one, one) not in chosen for one in chosen)
            else "red"
            if cause in chosen
            else "green"
        )

    search, _ = shrinker(outcome)
    found = set(search.prune(search.shrink(range(40))))
    assert outcome(found) == "red" and all(outcome(found - {one}) != "red" for one in found)


def test_a_known_need_is_found_sooner():
    def outcome(chosen):
        return "green" if 900 not in chosen else "red" if 300 in chosen else "broken"

    (blind, many), (told, few) = shrinker(outcome), shrinker(outcome, needs={900: [300]})
    assert blind.shrink(range(1000)) == told.shrink(range(1000)) == [300, 900]
    assert told.supports == {300} and len(few) <= len(many) - 5


def test_a_stage_that_dropped_a_cause_is_noticed():
    search, asked = shrinker(lambda chosen: "red" if 90 in chosen or (chosen and len(asked) < 40) else "green", False)
    search.shrink(range(100))
    asked += [None] * 40
    with pytest.raises(Misled):
        search.shrink(range(50))


def test_an_item_follows_what_it_needs():
    assert in_order_of_need("abcde", {"a": "dz", "d": "c", "b": "e", "e": "b"}) == list("cdaeb")


@pytest.mark.parametrize(
    ("definition", "use", "is_shared"),
    [
        ("def half(x):\n", "    return half(y)\n", True),
        ("LIMIT = 3\n", "if n > LIMIT:\n", True),
        ("        self.depth = 0\n", "    print(node.depth)\n", True),
        ("static int half(int x)\n{\n", "    y = half(y);\n", True),
        ("func (r *Ring) Half() int {\n", "\tn := r.Half()\n", True),
        ("from .text import fold\n", "    return fold(name)\n", False),
        ("    key = left.value\n", "    use(key)\n", False),
    ],
)
def test_a_use_needs_its_definition_and_a_removal_needs_that_of_the_uses(definition, use, is_shared):
    texts = {"use": ("a", use), "far": ("b", use), "definition": ("a", definition), "other": ("a", "pass\n")}
    users = ["use", "far"][: 1 + is_shared]
    added = {name: [Text(path, ""), Text(path, text)] for name, (path, text) in texts.items()}
    assert needs_among(added) == {name: ["definition"] for name in users}
    assert needs_among({name: sides[::-1] for name, sides in added.items()}) == {"definition": users}
