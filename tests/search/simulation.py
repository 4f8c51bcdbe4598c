"""Searches for a planted cause, with no process and no repository. The tests and the benchmark share them."""

import random
from contextlib import suppress
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from libhypo.search.graph import History
from libhypo.search.rates import Counts
from libhypo.search.search import BASELINE_REDS, CHECKOUTS, Baseline, Search
from libhypo.search.sets import Misled, Shrinker, by_parts

BUDGET = 1000


class Spent(Exception):
    pass


class Trial(NamedTuple):
    runs: float
    wrong: float
    undecided: float
    checkouts: float = 0
    confidence: float = 0


def means(trials):
    return Trial(*map(fmean, zip(*trials, strict=True)))


class Command:
    """Fails at one rate with the cause, and at another without. In `bursts`, spells of about so many runs alternate
    between 1.9 and 0.1 times that rate."""

    def __init__(self, seed, rates, bursts=0):
        self.random, self.rates, self.bursts = random.Random(seed), rates, bursts
        self.runs, self.is_hot = 0, self.random.random() < 0.5

    def __call__(self, has_cause, is_broken=False):
        if self.runs >= BUDGET:
            raise Spent
        self.runs += 1
        rate = self.rates[has_cause]
        if self.bursts:
            self.is_hot ^= self.random.random() < 1 / self.bursts
            rate *= 1.9 if self.is_hot else 0.1
        return "broken" if is_broken else "red" if self.random.random() < rate else "green"


def play(search, run):
    while not (answer := search.result()):
        (version,) = search.ask(1)
        search.tell(version, run(version))
    return answer


def parents_of(rng, size, merges=False):
    """Commits named 1 to `size`. With merges, about four in five are on branches of 1 to 12 that fork a little back."""
    parents, mainline = {}, ["0"]
    while len(parents) < size:
        side = []
        if merges and rng.random() < 0.6 and size - len(parents) > 13:
            side = [rng.choice(mainline[-8:])]
            for _ in range(rng.randint(1, 12)):
                parents[str(len(parents) + 1)] = side
                side = [str(len(parents))]
        parents[name := str(len(parents) + 1)] = [mainline[-1], *side]
        mainline.append(name)
    return parents


def commit_trial(seed, rates, once=False, broken=0, merges=False, bursts=0, size=1024):
    """Search as `git hypo bisect` does, up to the undoing. With equal rates, any commit is a wrong answer."""
    command = Command(seed, rates, bursts)
    rng = command.random
    history = History("0", str(size), parents_of(rng, size, merges))
    culprit, lost = rng.randint(1, size), {version for version in range(1, size) if rng.random() < broken}
    search, held, moves = Search(history, once, moves_cost=True), [], []
    search.first = [0]

    def run(version):
        moves.extend({version}.difference(held))
        held[:] = [*(other for other in held if other != version), version][-CHECKOUTS:]
        return command(history.holds(version, culprit), version in lost)

    def run_bad_end(_):
        search.tell(size, outcome := run(size))
        return outcome

    with suppress(Spent):
        play(baseline := Baseline(1 if once else 100, BASELINE_REDS), run_bad_end)
        candidates, confidence = play(search, run) if baseline.reds else ([0], 0)
        is_wrong = (culprit if rates[0] != rates[1] else 0) not in candidates
        return Trial(command.runs, is_wrong, False, len(moves), confidence)
    return Trial(command.runs, False, True, len(moves))


def set_trial(seed, rates, size, count, once=False, bursts=0, are_tests=False):
    """Search as `git hypo isolate` does, for `count` items that are needed together."""
    command = Command(seed, rates, bursts)
    causes = set(command.random.sample(range(size), count))

    flat = chain.from_iterable if are_tests else iter

    def play_sets(search, chosen_by):
        return play(search, lambda version: command(causes.issubset(flat(chosen_by(version)))))

    with suppress(Spent):
        play(baseline := Baseline(1 if once else 100, BASELINE_REDS), lambda _: command(True))
        while True:
            with suppress(Misled):
                shrinker = Shrinker(play_sets, Counts(baseline.reds, baseline.runs), once)
                found = flat(by_parts(shrinker, range(size)) if are_tests else shrinker.shrink(range(size)))
                return Trial(command.runs, set(found) != causes, False, confidence=shrinker.confidence)
    return Trial(command.runs, False, True)
