"""Hold any change to the standard of `fix`, with no topic. The change is the working tree against HEAD, or against
the merge base with `--base`. In clean checkouts, the command has to fail on the old code with the change's tests laid
over it, and to pass on the new code as often as the repeat rule asks. The suite may not regress, and the old tests,
settings and expected outputs have to pass on the new code, unless `--source` says that one was at fault.

The result is `proven`, `not-proven` or `inconclusive`, and only the first exits 0. Where the runner names its tests, it
lists the new ones that failed before, and those that pass without the change. `--minimal` also lists the hunks that no
check needs; that never changes the result. Your checkout is not touched, and nothing is written to the repository.
In a topic's own worktree, the command defaults to the reproduction, and the result is recorded as one run.

With `--base` and no command, it repeats the checks of each topic that the branch has closed as solved, on the tracked
files. It prints the commands first. They come from the branch, so trust them no more than its tests. With no such
topic it exits 2. `--allow-empty` makes that 0, and passes over a topic that was closed without PASS.
On GitHub Actions it writes a step summary.

Examples:
    git hypo certify -- pytest tests/test_cart.py
    git hypo certify --base main --suite "pytest -q" --minimal -- pytest -k first_price
    git hypo certify --base origin/main
"""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from hypo import arguments
from hypo.annotations import summarize
from hypo.experimenting import bench_for, open_bench, require_budget
from hypo.own_topic import named_or_open_topic
from hypo.parser import Parser
from hypo.session import Session
from libhypo.changes.branch import declared_judges
from libhypo.changes.terms import Scope
from libhypo.errors import Negative, UsageError, first_few
from libhypo.evidence.bench import Bench
from libhypo.evidence.experiment import draft_experiment
from libhypo.experiments.certify import Certificate, certify
from libhypo.experiments.replay import commands_of, replay, solved_since
from libhypo.git.revisions import fork_of
from libhypo.loop.commands import source_paths
from libhypo.topic.project import open_project
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.document import Block, Code, Items, Para, Span, Strong, Text
from libhypo.views.labels import Labels, labels_of
from libhypo.views.remarks import remark_line, remark_text

_TONES = {"proven": "green", "not-proven": "red", "inconclusive": "broken"}


def configure(parser: Parser) -> None:
    parser.takes_command = True
    parser.add_argument("--base", metavar="REV", help="count the change from the merge base with REV")
    arguments.add_source(parser)
    arguments.add_paths(parser, "--carry", "a test file or folder that convention does not reveal")
    parser.add_argument("--minimal", action="store_true", help="list the hunks that no check needs")
    parser.add_argument("--allow-empty", action="store_true", help="with no topic to repeat, exit 0")
    arguments.add_budget(parser)
    arguments.add_conditions(parser)
    arguments.add_metric(parser)


def _of_change(args: Namespace, session: Session) -> tuple[Certificate, int]:
    topic, is_here = named_or_open_topic(args)
    topic = session.use(topic) if topic and is_here else None
    hint = "git hypo certify -- COMMAND\nor, to repeat the topics that a branch has closed: --base REV"
    no_command = UsageError("no-command", "no command says what the change has to turn green", hint)
    with open_bench(args, session, topic, no_command) as (bench, check):
        work, tests = (source_paths(bench.project, typed) for typed in (args.source, args.carry))
        scope = Scope(work=work, test_paths=tests, hunks="all" if args.minimal else "none")
        found = certify(bench, check, fork_of(bench.store.checkout, args.base), scope)
        if topic and found.runs:
            _record(topic, bench, found, args.base or "HEAD")
        return found, bench.executions


def _record(topic: Topic, bench: Bench, found: Certificate, base: str) -> None:
    keys = ("role", "control", "tree", "outcome", "reason", "count", "reds", "ms")
    rows = [{key: run.data[key] for key in keys if key in run.data} for run in reversed(bench.events)][::-1]
    with writing(topic) as draft:
        conclusion = ": ".join([found.result, *found.reasons[:1]])
        draft_experiment(draft, bench.recorded(found.runs[0]), "certify", {"base": base}, conclusion, rows)


def _of_topics(args: Namespace, session: Session) -> Iterator[tuple[str, Certificate, int]]:
    with open_project(".", {}) as project:
        topics = solved_since(project, fork := fork_of(project.checkout, args.base))
        declared = [
            *source_paths(project, args.source),
            *(path for one in topics for path in declared_judges(one.state)),
        ]
    chosen = [topic for topic in topics if args.topic in (None, topic.name, topic.dated)]
    if args.topic and not chosen:
        names = ", ".join(topic.name for topic in topics) or "none"
        raise UsageError("no-topic", f"this branch has not closed {args.topic} as solved", f"it has closed: {names}")
    if len({labels_of(topic.state).language for topic in chosen}) == 1:
        session.output.labels = lambda: labels_of(chosen[0].state)
    for topic in chosen:
        framing, closing = topic.state.framing, topic.state.closing
        if args.allow_empty and closing and closing.data.get("trial", {}).get("doubts"):
            session.narrator.notice(f"{topic.name} was closed without PASS, so it has no proof to repeat")
            continue
        with open_project(".", framing, session.narrator) as project, bench_for(project, framing, args) as bench:
            for line in commands_of(topic, bench.framing):
                session.output.aside(f"{topic.name} · {session.tr.message(line)}")
            yield topic.name, replay(bench, topic, fork, declared), bench.executions


def _blocks(name: str, found: Certificate, runs: int, tr: Labels) -> Iterator[Block]:
    tree: list[str | Span] = [f" · {tr('tree')} ", Code(found.tree[:12])] if found.tree else []
    result = Strong(tr(found.result), _TONES[found.result])
    yield Para(name + tr.colon if name else "", result, " · " + tr("{n} runs", n=runs), *tree)
    lists = (
        (tr("new tests that failed before"), found.failed_before),
        (tr("new tests that pass without it"), found.pass_without),
    )
    items: list[Text] = [*map(tr.message, found.reasons)]
    items += [label + tr.colon + tr.message(first_few(names)) for label, names in lists if names]
    if items := [*items, *([tr("risk") + tr.colon, *remark_line(risk, tr)] for risk in found.risks)]:
        yield Items(items)


def _facts(found: Certificate, runs: int, is_minimal: bool) -> dict[str, Any]:
    unneeded = [place for risk in found.risks if risk["kind"] == "unneeded" for place in risk["about"]]
    return {
        "result": found.result,
        "reasons": found.reasons,
        "runs": runs,
        "tree": found.tree or None,
        "failedBefore": list(found.failed_before),
        "passWithout": list(found.pass_without),
        "risks": [remark_text(risk) for risk in found.risks],
        **({"unneeded": unneeded} if is_minimal else {}),
    }


def run(args: Namespace, session: Session) -> None:
    session.shows_next = False
    require_budget(args)
    is_replay = args.base and not args.command
    results = list(_of_topics(args, session)) if is_replay else [("", *_of_change(args, session))]
    if not results:
        if not args.allow_empty:
            hint = (
                "give the command to prove: git hypo certify --base REV -- COMMAND\nin a hook or in CI: --allow-empty"
            )
            raise UsageError("no-topic", f"no topic was closed as solved since the merge base with {args.base}", hint)
        session.data = {"result": None, "reasons": [], "runs": 0, "topics": []}
        session.say(session.tr("this branch has no proof to repeat"))
        return
    _, worst, _ = max(results, key=lambda one: ("proven", "inconclusive", "not-proven").index(one[1].result))
    session.data = _facts(worst, sum(runs for _, _, runs in results), args.minimal)
    if is_replay:
        session.data["topics"] = [{"topic": name, **_facts(found, runs, False)} for name, found, runs in results]
    session.show(*(blocks := [block for one in results for block in _blocks(*one, session.tr)]))
    try:
        summarize("git hypo certify", blocks)
    except OSError as error:
        session.narrator.notice(f"the step summary cannot be written: {error.strerror}")
    if worst.result != "proven":
        raise Negative(worst.result, f"{worst.result}: {worst.reasons[0]}", worst.hint)
