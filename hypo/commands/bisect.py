"""Find the commit that made a command fail, or fail more often, on any side of any merge. `--bad` defaults to HEAD.
Without `--good`, it steps back by doubling until a commit is good.

The failure may come and go, and the good side may fail at times too: no rate is asked for, and it runs until one commit
has a chance of 99%. `--once` declares a steady failure, and then it takes as many runs as `git bisect`. Red is the
failure of the bad end, or what `--expect` matches. A commit that fails in another way, or exits 125, is broken, and the
search steps round it. `--metric` looks for a slowdown.

The commits run in scratch checkouts, so yours is never moved, and nothing is written to the repository. Untracked and
edited files that the command names are laid over each, and so is every `--carry`. Last, the culprit is reverted on the
bad end. If that does not cure it, the failure may have been mended and brought back, and the search goes on.

In a topic, the command defaults to the reproduction, and the result is recorded as one run. After Ctrl-C, or when the
budget is spent, it prints the range so far, and the same command goes on from there.

Results:
found:: One commit. Exit 0.
range:: Broken commits hide which of a few it is. Exit 0.
no-change:: The good end fails as often, or the bad end does not fail. Exit 1.
undecided:: The budget is spent, or the commits cannot be run. Exit 1.

Examples:
    git hypo bisect --good v1.2 -- pytest tests/test_cart.py
    git hypo bisect --once --setup make -- ./build/check
    git hypo bisect --good v1.2 --metric 'took ([0-9]+) ms' --above 130 -- python bench.py
"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from hypo import arguments
from hypo.own_topic import topic_to_search
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import first_few
from libhypo.git.checkout import open_checkout
from libhypo.git.history import Commits, subjects
from libhypo.git.revisions import resolve
from libhypo.views.document import Block, Code, Items, Para, Text
from libhypo.views.labels import Labels

if TYPE_CHECKING:
    from libhypo.experiments.bisect import Bisection
    from libhypo.experiments.lab import Lab

_LISTED = 12
_UNDOING = {
    "cures": "undoing it cures the bad end",
    "does-not-cure": "undoing it does not cure the bad end",
    "not-shown": "it could not be undone on the bad end, so it may not be today's cause",
}


def configure(parser: Parser) -> None:
    parser.add_argument("--good", metavar="REV", help="a commit where it passes; the default is to look for one")
    parser.add_argument("--bad", metavar="REV", default="HEAD", help="a commit where it fails (default HEAD)")
    arguments.add_search(parser)


def _notes(found: Bisection) -> list[str]:
    also = [f"with it undone, {commit[:12]} causes the failure too" for commit in found.also]
    return [_UNDOING[found.undoing], *also] if found.undoing else []


def _blocks(found: Bisection, lab: Lab, tr: Labels) -> Iterator[Block]:
    yield from map(Para, map(tr.message, _notes(found)))
    if found.result != "found" and (commits := found.candidates):
        shown = commits if len(commits) <= _LISTED else [commits[0], commits[-1]]
        said = subjects(lab.bench.store.checkout.exact, shown)
        items: list[Text] = [[Code(commit[:12]), " ", said[commit]] for commit in shown]
        items[1:1] = [tr("… {n} more", n=len(commits) - 2)] * (len(commits) > _LISTED)
        yield Items(items)
    if found.result == "range":
        yield Para(tr("to narrow it, "), tr.message(found.hint))
    if found.result == "found":
        command = f"git hypo isolate hunks --commit {found.candidates[0][:12]} -- COMMAND"
        yield Para(tr("to find its hunks"), tr.colon, Code(command))


def run(args: Namespace, session: Session) -> None:
    topic = topic_to_search(args, session)
    checkout = topic.checkout if topic else open_checkout(".")
    bad, *good = resolve(checkout, args.bad, *([] if args.good is None else [args.good]))
    commits = Commits(checkout.exact, good[0], bad) if good else None  # git lists them while the rest is imported

    from hypo import searching
    from libhypo.experiments.bisect import Bisector
    from libhypo.experiments.lab import Lab
    from libhypo.experiments.travelling import Named, asked_for, uncommitted_tests
    from libhypo.loop.commands import source_paths

    with searching.open_search(args, session, topic, "git hypo bisect --good REV -- COMMAND") as (bench, check):
        project, store = bench.project, bench.store
        named = Named(project, check)
        carried = uncommitted_tests(bench, named, store.snapshot().dirty)
        carried |= store.on_disk(asked_for(project, source_paths(project, args.carry)))
        if carried:
            session.narrator.notice(f"laid over every commit: {first_few(list(carried))}")
        bench.probes = {**bench.probes, **carried}
        lab = Lab(bench, check, ("bisect", good, bad), args.restart)
        bisector = Bisector(lab, commits, bad, named.checks())
        found, error = searching.conduct(session, lab, bisector)
        session.data |= {
            "culprit": found.candidates[0] if found.result == "found" else None,
            "candidates": list(found.candidates),
            "checkouts": bench.pool.moves,
            "undoing": found.undoing,
            "also": list(found.also),
        }
        searching.show_result(session, lab, found)
        session.show(*_blocks(found, lab, session.tr))
        ends = {"bad": bad} | ({"good": good[0]} if good else {})
        searching.record(session, lab, found, "bisect", ends, "; ".join([found.summary, *_notes(found)]))
    if error:
        raise error
