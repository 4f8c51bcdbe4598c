"""Find out why a command fails. It measures the failure in your checkout, and then chooses experiments, the cheapest
first. It prints the cause, the evidence, what it ruled out and the next command. It needs no topic and no option.

It states only what it measured. A cause is named after a trial in which a coin decides whether each run has it, so a
failure that comes and goes leads to a false cause less than once in 500 times. `--once` declares a steady failure, and
leaves the trial out. The other code runs in scratch checkouts, so yours is never moved.

Kinds:
edits:: HEAD is good, and these uncommitted hunks break it.
ignored-files:: The same source is good in a clean checkout, and these ignored paths break it.
test-order:: The failing test passes alone, and these tests break it. This is tried for pytest.
environment:: It passes without the usual suspects, and these break it. The suspects are the locale, the time zone,
and the variables of terminals, CI and interpreters. No other variable is taken away, since it may choose a database.
seed:: It comes and goes with a seed, and one that fails every time is given. The search goes on with that seed.
commit:: This commit brought it in, and within it these hunks. `--good` spares the search for a good commit.
unknown:: None of those. Exit 1.
passes, broken:: The command does not fail, or fails in set-up for no cause that was found. Exit 1.

In a topic, the command defaults to the reproduction. Each finding goes on the board with its evidence and a probe, so
`git hypo round` can go on from there, and what was ruled out goes into the log. After Ctrl-C, or when the budget is
spent, it prints what is known so far.

Examples:
    git hypo why -- pytest tests/test_cart.py
    git hypo why --good v1.2 --setup make -- ./build/check
"""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from hypo import arguments, searching
from hypo.advice import Advice
from hypo.own_topic import topic_to_search
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import Negative
from libhypo.evidence.bench import Bench
from libhypo.experiments.hunks import split_change
from libhypo.experiments.lab import Lab
from libhypo.experiments.travelling import asked_for
from libhypo.experiments.why import telling
from libhypo.experiments.why.examiner import Finding
from libhypo.experiments.why.inquiry import Explanation, Inquiry
from libhypo.git.revisions import resolve
from libhypo.loop.commands import source_paths
from libhypo.protocol.events import Check
from libhypo.topic.earlier import earlier_blocks, earlier_json, earlier_topics
from libhypo.views.document import Block, Para, Strong, one_line
from libhypo.views.labels import Labels
from libhypo.views.runs import REASONS


def configure(parser: Parser) -> None:
    parser.add_argument("--good", metavar="REV", help="a commit where it passes; the default is to look for one")
    arguments.add_search(parser)


def _open_inquiry(args: Namespace, bench: Bench, check: Check) -> tuple[Lab, Inquiry]:
    project, store = bench.project, bench.store
    good = None if args.good is None else resolve(store.checkout, args.good)[0]
    bench.probes = {**bench.probes, **store.on_disk(asked_for(project, source_paths(project, args.carry)))}
    code = store.worktree(snapshot := store.snapshot())
    _, edits, test_edits = split_change(bench, check, snapshot) if code.commit else (None, [], [])
    lab = Lab(bench, check, ("why", code.commit, sorted(code.overlay.items())), args.restart)
    return lab, Inquiry(lab, code, edits, test_edits, good, sorted(snapshot.dirty.keys() - code.overlay.keys()))


def _finding_facts(finding: Finding, advice: Advice) -> dict[str, Any]:
    reds, runs, other_reds, other_runs = finding.trial
    return {
        "kind": finding.kind,
        "claim": telling.claim(finding),
        "failure": finding.failure,
        "causes": searching.cause_facts(finding.causes),
        "with": {"reds": reds, "runs": runs},
        "without": {"reds": other_reds, "runs": other_runs},
        "command": finding.check and advice.command(finding.check),
    }


def _facts(found: Explanation, inquiry: Inquiry, advice: Advice) -> dict[str, Any]:
    last = found.findings[-1] if found.findings else None
    commits = list(last.commits) if last else []
    return {
        "kind": found.kind,
        "causes": searching.cause_facts(last.causes if last else ()),
        "culprit": commits[0] if len(commits) == 1 else None,
        "candidates": commits or list(found.candidates),
        "undoing": last and last.undoing,
        "findings": [_finding_facts(finding, advice) for finding in found.findings],
        "excluded": list(found.excluded),
        "unsettled": {kind: reply.reason for kind, reply in found.unsettled.items()},
        "rate": {"reds": inquiry.rate.bad_reds, "runs": inquiry.rate.bad_runs},
        "difference": found.difference and found.difference._asdict(),
    }


def _blocks(found: Explanation, lab: Lab, inquiry: Inquiry, tr: Labels) -> Iterator[Block]:
    redact, (reds, runs, *_) = lab.bench.project.redactor.output, inquiry.rate
    if not reds:
        return  # the error says all
    failure = found.findings[-1].failure if found.findings else lab.failure
    failure = tr(failure) if failure in REASONS.values() else failure  # else it is the command's own line
    rate = tr("the command failed {reds} of {runs} runs", reds=reds, runs=runs)
    yield Para(Strong(tr("failure"), "red"), tr.colon, one_line(failure, 200), f" · {rate}")
    yield from telling.difference_blocks(found, tr)
    for finding in found.findings:
        yield from telling.finding_blocks(finding, redact, tr)
    yield from telling.reply_blocks(found, redact, tr)
    yield Para(tr("{n} runs in all", n=lab.bench.executions))


def _look_back(session: Session, lab: Lab, found: Explanation) -> None:
    """Name the earlier topics that had this failure, or the files of its cause."""
    earlier = []
    if lab.reds:
        _, sample, outcome = lab.shown(None)
        paths = [str(cause.facts["path"]) for one in found.findings for cause in one.causes if "path" in cause.facts]
        own = [session.opened.dated] if session.opened else []
        earlier = earlier_topics(lab.bench.store.checkout, lab.measurement(sample, outcome).run, paths, own)
    session.data["earlier"] = earlier_json(earlier)
    session.show(*earlier_blocks(earlier, session.tr))


def run(args: Namespace, session: Session) -> None:
    topic = topic_to_search(args, session)
    with searching.open_search(args, session, topic, "git hypo why -- COMMAND") as (bench, check):
        lab, inquiry = _open_inquiry(args, bench, check)
        found, error = searching.conduct(session, lab, inquiry)
        session.data |= _facts(found, inquiry, advice := Advice(args, lab, found))
        session.show(*_blocks(found, lab, inquiry, session.tr))
        _look_back(session, lab, found)
        is_whole = not found.hint
        if topic and (found.findings or is_whole):
            from libhypo.experiments.why.recording import record_inquiry

            event, numbers = record_inquiry(topic, lab, found)
            session.data |= {"event": event.id, "hypotheses": [f"H{number}" for number in numbers]}
            if numbers:
                session.show(advice.in_topic(f"H{numbers[0]}", session.tr))
        elif found.findings:
            session.show(*advice.with_no_topic())
        if error and is_whole:
            error = Negative(found.kind, found.summary, advice.without_cause(topic is not None))
        elif error and topic and found.kind == "passes":
            error.hint += f"\nit ran in the topic's worktree, {topic.root}"
    if error:
        raise error
