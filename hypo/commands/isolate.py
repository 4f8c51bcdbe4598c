"""Find the smallest set of items that makes a command fail. Several may be needed together.

Kinds:
hunks:: The uncommitted edits, one `--commit`, or all since the merge base with `--base`: by file, then hunk, then
line. They run in scratch checkouts. With `--setup`, this finds the bad pin in a lock file. Tests that the command names
stay as they are in every version, unless `--source` names them.
tests VICTIM:: The tests that run before a victim that passes alone, and the files that are imported with them. The
command is a pytest command, by default `pytest`. The order in which the victim failed is kept, even a shuffled one.
env:: The variables that differ from the `--good` file, which is the output of `env` or `env -0`. No value is shown.
lines FILE:: Any list, such as another runner's tests, flags or an input. The command reads the lines of a run from the
file that HYPO_ITEMS names.

Runs:
The failure may come and go, and no rate is asked for; `--once` declares it steady. Red is the failure with all the
items, or what `--expect` matches. A set that fails in another way is broken, and does not count as failing. Tests run
in a scratch copy of your checkout, with its ignored files. Variables and lines run in the checkout itself, unless you
give `--setup`.

In a topic, the command defaults to the reproduction, and the result is recorded as one run. After Ctrl-C, or when the
budget is spent, it prints the smallest set so far, and the same command goes on from there. The result is `found`,
which exits 0, `no-change` or `undecided`.

Examples:
    git hypo isolate hunks --output cause.patch -- pytest tests/test_cart.py
    git hypo isolate tests tests/test_cart.py::test_total -- pytest --randomly-seed=3
    git hypo isolate env --good ci.env -- make check
    git hypo isolate lines flags.txt --once -- sh -c 'cc $(cat "$HYPO_ITEMS") app.c && ./a.out'
"""

import os
import shlex
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from hypo import arguments, searching
from hypo.own_topic import runs_tests_by_default, topic_to_search
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import Failed, HypoError, UsageError, first_few
from libhypo.evidence.bench import Bench
from libhypo.experiments.isolate import Isolation, Isolator
from libhypo.experiments.lab import Lab
from libhypo.experiments.lines import Lines, read_list
from libhypo.experiments.travelling import asked_for
from libhypo.loop.commands import source_paths
from libhypo.protocol.events import Check, Framing
from libhypo.views.document import Block, Code, Items, Listing, Para, Span
from libhypo.views.labels import Labels
from libhypo.views.runs import command_text

_USAGES = {
    "hunks": "hunks [--commit REV | --base REV] -- COMMAND",
    "tests": "tests VICTIM [-- COMMAND]",
    "env": "env --good FILE -- COMMAND",
    "lines": "lines FILE -- COMMAND",
}
_LISTED = 30
_PATCH = 3000  # bytes, of one that is short enough to print
_STATES = {"set": "set here only", "unset": "not set here", "changed": "has another value here"}


def configure(parser: Parser) -> None:
    parser.add_argument("kind", type=str.lower, choices=list(_USAGES), help="what to search among")
    parser.add_argument(
        "subject", nargs="?", metavar="VICTIM|FILE", help="for tests, the one that fails; for lines, the list"
    )
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--commit", metavar="REV", help="for hunks: those of this commit")
    group.add_argument("--base", metavar="REV", help="for hunks: all since the merge base with REV")
    arguments.add_paths(parser, "--source", "for hunks: search this test too, though the command names it")
    parser.add_argument("--good", metavar="FILE", help="for env: the output of env where the command passes")
    parser.add_argument("--output", metavar="FILE", help="write the cause there, as a patch or a list")
    arguments.add_search(parser)


def _require_form(args: Namespace, usage: str) -> None:
    is_of_hunks = args.commit or args.base or args.source
    if "" in (args.commit, args.base):
        raise UsageError("bad-revision", "the revision is empty", usage)
    if (
        bool(args.subject) != (args.kind in ("tests", "lines"))
        or bool(args.good) != (args.kind == "env")
        or (is_of_hunks and args.kind != "hunks")
    ):
        raise UsageError("usage", f"that is not the form of isolate {args.kind}", usage)


def _require_spare(args: Namespace, bench: Bench) -> None:
    """Refuse an --output that cannot be written, or whose file holds work."""
    output, why = args.output, ""
    real, folder = os.path.realpath(output), os.path.dirname(os.path.abspath(output))
    if (
        os.path.isdir(real)
        or not os.path.isdir(folder)
        or not os.access(output if os.path.exists(output) else folder, os.W_OK)
    ):
        why = "cannot be written"
    elif os.path.isfile(real) and os.path.getsize(real):
        is_input = real in [os.path.realpath(name) for name in (args.subject, args.good) if name]
        is_tracked = bench.store.checkout.exact.ask("--literal-pathspecs", "ls-files", "--", real)
        is_work = args.kind == "hunks" and not read_list(real).startswith(b"diff --git")
        why = "holds other work, which would be lost" if is_input or is_tracked or is_work else ""
    if why:
        raise UsageError("bad-path", f"--output {output} {why}", "name another file, in a folder that exists")


def _write(name: str, content: bytes) -> HypoError | None:
    try:
        with open(name, "wb") as file:
            file.write(content)
    except OSError as error:
        return Failed("disk", f"cannot write {name}: {error.strerror}", "name another --output")
    return None


def _isolator(args: Namespace, bench: Bench, check: Check) -> Isolator[Any]:
    project = bench.project
    carried = bench.store.on_disk(asked_for(project, source_paths(project, args.carry)))
    bench.probes = {**bench.probes, **carried}
    if args.kind == "hunks":
        from libhypo.experiments.hunks import Hunks, change_of

        old, changes = change_of(bench, check, args.commit, args.base, source_paths(project, args.source))
        return Hunks(Lab(bench, check, ("hunks", old.commit, changes), args.restart), old, changes)
    code = bench.store.worktree()
    source = code if args.setup else None
    lab = Lab(bench, check, (args.kind, args.subject, code.commit, sorted(code.overlay.items())), args.restart)
    if args.kind == "tests":
        from libhypo.experiments.ignored import stand_in
        from libhypo.experiments.polluters import Polluters

        return Polluters(lab, stand_in(bench, code), args.subject)
    if args.kind == "env":
        from libhypo.experiments.variables import Variables, parse_environment

        return Variables(lab, source, parse_environment(args.good, read_list(args.good)))
    return Lines(lab, source, args.subject, read_list(args.subject))


def _blocks(found: Isolation, args: Namespace, check: Check, framing: Framing, tr: Labels) -> Iterator[Block]:
    items: list[list[str | Span]] = []
    for name, facts, is_support in found.causes[:_LISTED]:
        notes = [
            tr(_STATES.get(str(facts.get("state")), "")),
            tr("importing it is enough") if facts.get("imported") else "",
        ]
        notes.append(tr("without it, the run is broken") if is_support else "")
        items.append([Code(name), *(f" · {note}" for note in notes if note)])
    if len(found.causes) > _LISTED:
        items.append([tr("… {n} more, which --output and --json list", n=len(found.causes) - _LISTED)])
    if sum(map(len, items)) > (found.result == "found"):  # more than the summary says
        yield Items(items)
    if found.result != "found":
        return
    command, output = found.command, args.output and shlex.quote(os.path.abspath(args.output))
    if args.kind == "hunks" and len(found.output) <= _PATCH:
        yield Listing(found.output.decode(errors="replace").removesuffix("# end of patch\n"), "diff")
    if args.kind == "hunks":
        command = command_text(check["command"])
    elif args.kind == "lines" and (output or not command):
        command = f"HYPO_ITEMS={output or 'LIST'} {command_text(check['command'])}"
    first = [f"git switch --detach {shlex.quote(args.commit)}"] if args.commit not in (None, "HEAD") else []
    first += [f"export {name}={shlex.quote(value)}" for name, value in framing.get("env", {}).items()]
    first += [framing["setup"]] if framing.get("setup") else []
    yield Para(tr("to see it fail"), tr.colon, Code(f"({' && '.join([*first, command])})" if first else command))


def run(args: Namespace, session: Session) -> None:
    _require_form(args, usage := f"git hypo isolate {_USAGES[args.kind]}")
    if args.kind == "tests" and not args.command and not runs_tests_by_default(args):
        args.command = ["pytest"]
    with searching.open_search(args, session, topic_to_search(args, session), usage) as (bench, check):
        if args.output is not None:
            _require_spare(args, bench)
        isolator = _isolator(args, bench, check)
        found, error = searching.conduct(session, isolator.lab, isolator)
        session.data["causes"] = searching.cause_facts(found.causes)
        if args.output and found.causes:
            error = _write(args.output, found.output) or error
        searching.show_result(session, isolator.lab, found)
        session.show(*_blocks(found, args, check, bench.framing, session.tr))
        parameters = arguments.given(args, "subject", "commit", "base")
        text = first_few([cause.name for cause in found.causes], _LISTED) or found.summary
        searching.record(session, isolator.lab, found, f"isolate {args.kind}", parameters, text, found.check)
    if error:
        raise error
