"""`why` on a real history, with a simulated command. The tests and the benchmark share it."""

import random
from functools import partial
from itertools import count
from unittest import mock

from libhypo.evidence.bench import Bench, OutOfBudget
from libhypo.experiments.lab import Lab
from libhypo.experiments.why import examiner
from libhypo.experiments.why.inquiry import Inquiry
from libhypo.runs.outcome import RunOutcome
from libhypo.runs.strategy import Sample
from libhypo.topic.project import open_project
from tests.causes.histories import Story
from tests.search.simulation import BUDGET, Command, Trial

HUNKS = 8  # of each commit


def history(top, size):
    """Commit i adds the files i/0 to i/7."""
    return Story(top, size, lambda i: {f"{i}/{hunk}": "x\n" for hunk in range(HUNKS)})


def at_rates(good, bad, bursts=0):
    return lambda seed: Command(seed, (good, bad), bursts)


def in_turn(pattern):
    """Fails by the count of its runs alone: R is red, and the pattern repeats."""
    return lambda seed: partial(
        lambda runs, _: "red" if pattern[next(runs) % len(pattern)] == "R" else "green", count()
    )


class SimulatedBench(Bench):
    def drive(self, strategy, by):
        while not (answer := strategy.result()):
            (variant,) = strategy.ask(1)
            outcome = self.command(variant)
            result = RunOutcome(outcome, "assertion" if outcome == "red" else "passed")
            strategy.tell(Sample(variant, result, exit=int(outcome == "red"), root=self.store.root))
        return answer


def why_trial(seed, story, make_command, has_cause=True):
    """Plant the cause in one hunk of one commit. Without a cause, any finding is wrong."""
    rng = random.Random(f"why {seed}")
    ids, command = story.ids, make_command(seed)
    culprit, numbers = rng.randrange(1, len(ids)), {commit: number for number, commit in enumerate(ids)}
    path = f"{culprit}/{rng.randrange(HUNKS)}"

    def run(variant):
        source = variant.source
        is_there = not source or source.overlay.get(path, numbers[source.commit] >= culprit)
        return command(bool(is_there) or not has_cause)

    with (
        mock.patch.object(examiner, "getrandbits", rng.getrandbits),
        open_project(str(story.root), {}) as project,
        SimulatedBench(project) as bench,
    ):
        bench.command, bench.budget = run, BUDGET
        lab = Lab(bench, {"command": "simulated"}, seed, is_fresh=True)
        lab.distrust_builds = lambda: False
        inquiry = Inquiry(lab, bench.store.at("HEAD"), [], [])
        try:
            found = inquiry.run()
        except OutOfBudget:
            found = inquiry.so_far("spent", "more")
        lab.finish()
    said = [(one.kind, list(one.commits), [cause.name for cause in one.causes]) for one in found.findings]
    right = [[("commit", [ids[culprit]], hunks)] for hunks in ([f"{path}:1"], [])] if has_cause else []
    is_wrong = (bool(said) and said not in right) or (has_cause and "commit" in found.excluded)
    return Trial(bench.executions, is_wrong, has_cause and not said)
