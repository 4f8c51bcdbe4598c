"""Runs and wrong answers of the searches, in simulation, beside the tools that they replace."""

import io
import os
import random
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path
from unittest import mock

from libhypo.search.graph import History
from libhypo.search.search import Search
from tests.bench.timing import INTERPRETER, best, header, once, row
from tests.causes.histories import STATE, Story, sh
from tests.causes.simulation import at_rates, history, in_turn, why_trial
from tests.search.simulation import Command, Spent, Trial, commit_trial, means, parents_of, set_trial

TRIALS = int(os.environ.get("TRIALS", "400"))
FIRST_SEED = 1_000_000  # no setting was chosen on these
RATES = ((0, 1), (0, 0.5), (0, 0.2), (0.05, 0.4))
OTHER_RATES = ((0.01, 0.5), (0.1, 0.3), (0.2, 0.9), (0, 0.9), (0.4, 1))


def measured(trial, *args, trials=TRIALS, **options):
    with ProcessPoolExecutor() as pool:
        seeds = range(FIRST_SEED, FIRST_SEED + trials)
        return means(pool.map(partial(_call, trial, args, options), seeds, chunksize=10))


def _call(trial, args, options, seed):
    return trial(seed, *args, **options)


def cell(found):
    return f"{found.runs:.1f}, {found.wrong:.1%}" + f", {found.undecided:.0%} no answer" * (found.undecided > 0.005)


def bayesect_trial(seed, rates, broken=0, bursts=0, size=1024):
    """Its own library, stopped at 0.99. Its command line takes exit 125 for a failure, and index 0 is the newest."""
    from git_bayesect import Bisector

    command = Command(seed, rates, bursts)
    culprit, lost = command.random.randrange(size), {i for i in range(1, size) if command.random.random() < broken}
    bisector = Bisector([1.0] * size)
    with suppress(Spent):
        while bisector.distribution.max() < 0.99:
            index = bisector.select()
            bisector.record(index, command(index <= culprit, index in lost) != "green")
        first, last = sorted([int(bisector.distribution.argmax()), culprit])
        return Trial(command.runs, rates[0] == rates[1] or not lost.issuperset(range(first + 1, last + 1)), False)
    return Trial(command.runs, False, True)


def picire_trial(seed, rates, size, count, tries):
    """Tuned: complements only, backwards, each tried until it is red. Its check of the current set is not counted."""
    from picire import DD, Outcome, config_iterators

    command = Command(seed, rates)
    causes = set(command.random.sample(range(size), count))

    def test(chosen, name):
        is_red = "assert" in name or any(command(causes.issubset(chosen)) == "red" for _ in range(tries))
        return Outcome.FAIL if is_red else Outcome.PASS

    with suppress(Spent):
        found = DD(test, subset_iterator=config_iterators.skip, complement_iterator=config_iterators.backward)
        is_wrong = set(found(list(range(size)))) != causes
        return Trial(command.runs, is_wrong, False)
    return Trial(command.runs, False, True)


def pollution_trial(seed, rates, size, count):
    """detect-test-pollution's own search, with the simulation in the place of pytest."""
    import detect_test_pollution as peer

    command = Command(seed, rates)
    causes = set(command.random.sample(range(size), count))

    def passes(_path, _victim, chosen):
        return command(causes.issubset(chosen)) == "green"

    with mock.patch.object(peer, "_passed_with_testlist", passes), redirect_stdout(io.StringIO()):
        try:
            status = peer._bisect("", "victim", [*range(size), "victim"])
        except AssertionError:
            status = 1
    return Trial(command.runs, False, status != 0)


def commits():
    header("1,024 commits; rates before and after", "Runs, wrong", "Checkouts", "Stated", "git_bayesect at 0.99")
    rows = [(f"{rates}", rates, {}) for rates in RATES]
    rows += [(f"{rates}, 10% broken, merges", rates, {"broken": 0.1, "merges": True}) for rates in RATES]
    rows += [("(0, 1), `--once`", (0, 1), {"once": True}), ("(0.3, 0.3): no culprit", (0.3, 0.3), {})]
    rows += [(f"{rates}", rates, {}) for rates in OTHER_RATES]
    rows += [(f"{rates}, bursts of {n}", rates, {"bursts": n}) for rates, n in (((0, 0.5), 20), ((0, 0.3), 8))]
    for name, rates, options in rows:
        ours = measured(commit_trial, rates, **options)
        same = {key: options[key] for key in ("broken", "bursts") if key in options}
        theirs = "" if "once" in options else cell(measured(bayesect_trial, rates, trials=TRIALS // 4, **same))
        row(name, cell(ours), ours.checkouts, f"{ours.confidence / (1 - ours.undecided):.1%}", theirs)


def sets():
    header("1,000 items", "Runs, wrong", "picire, tuned")
    for count in (1, 2, 3):
        for rate, tries in ((1, 1), (0.5, 7)):
            ours = measured(set_trial, (0, rate), 1000, count, once=rate == 1)
            theirs = measured(picire_trial, (0, rate), 1000, count, tries)
            row(
                f"{count} needed, " + ("`--once`" if rate == 1 else "failing in half the runs"),
                cell(ours),
                cell(theirs),
            )
    header("2,000 tests", "Runs, wrong", "detect-test-pollution")
    for count, rate in ((1, 1), (1, 0.5), (2, 1), (2, 0.5)):
        ours = measured(set_trial, (0, rate), 2000, count, are_tests=True)
        row(f"{count} needed, rate {rate}", cell(ours), cell(measured(pollution_trial, (0, rate), 2000, count)))


def inquiries():
    header("why, 1,000 commits of 8 hunks; rates before and after", "Runs, wrong", "Most runs")
    rows = [(f"{rates}", at_rates(*rates), True) for rates in ((0, 1), (0, 0.9), (0, 0.5), (0.05, 0.4))]
    rows += [(f"No cause, rate {rate}", at_rates(rate, rate), False) for rate in (1, 0.5)]
    rows += [("No cause, rate 0.5, bursts of 10", at_rates(0.5, 0.5, 10), False)]
    rows += [("No cause, five red and five green in turn", in_turn("RRRRRGGGGG"), False)]
    with tempfile.TemporaryDirectory() as top:
        story = history(Path(top), 1000)
        with mock.patch.dict(os.environ, story.env, clear=True):
            for name, command, has_cause in rows:
                trials = [why_trial(FIRST_SEED + seed, story, command, has_cause) for seed in range(TRIALS // 8)]
                row(name, cell(means(trials)), max(trial.runs for trial in trials))


def choosing():
    header("20,000 commits, 10% broken, (0.05, 0.4)", "Mean ms to choose a run", "Longest")
    for merges in (False, True):
        rng, command, times = random.Random(0), Command(0, (0.05, 0.4)), []
        history = History("0", "20000", parents_of(rng, 20_000, merges))
        search, culprit = Search(history, moves_cost=True), rng.randint(1, 20_000)
        while True:
            began = time.perf_counter()
            if search.result():
                break
            (version,) = search.ask(1)
            search.tell(version, command(history.holds(version, culprit), version % 10 == 3))
            times.append((time.perf_counter() - began) * 1000)
        row("merges" if merges else "a line", sum(times) / len(times), max(times))


def whole_commands():
    header("A steady search, whole", "ms", "git bisect run, ms", "An interpreter start, ms")
    for count in (64, 20_000):
        with tempfile.TemporaryDirectory() as top:
            p = Story(top, count, lambda i, first=count * 5 // 8: {"state": f"{100 * (i >= first)}\n"})
            theirs = 'git bisect start HEAD "$0" && git bisect run sh -c "$1" && git bisect reset'
            commands = (
                ["git", "hypo", "bisect", "--once", "--good", p.ids[0], *sh(STATE)],
                ["sh", "-c", "export HYPO_RUN=1; " + theirs, p.ids[0], STATE],
                INTERPRETER,
            )
            rows = [[once(p, command, p.root) for command in commands] for _ in range(5)]
            row(f"{count:,} commits", *(round(best(column).ms) for column in zip(*rows, strict=True)))


def causes():
    whole_commands()
    choosing()
    commits()
    sets()
    inquiries()
