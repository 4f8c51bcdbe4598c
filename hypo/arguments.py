"""Options that several verbs share, so that each means the same everywhere."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentTypeError, Namespace
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

from hypo.parser import Parser
from hypo.verbs import VERBS
from libhypo.errors import UsageError

if TYPE_CHECKING:
    from libhypo.protocol.events import Check, Framing, Metric, Traits
    from libhypo.topic.messages import Wording
    from libhypo.topic.project import Project
    from libhypo.topic.topic import Topic

TEXT_LIMIT = 256 << 10
LEVELS = ("high", "medium", "low")


def load(verb: str) -> tuple[ModuleType, Parser]:
    module = import_module(f"hypo.commands.{verb}")
    parser = Parser(f"git hypo {verb}", VERBS[verb])
    if hasattr(module, "configure"):
        module.configure(parser)
    parser.add_argument("-t", "--topic", help="the topic, by name or as DATE-NAME; the default is HYPO_TOPIC")
    parser.add_argument(
        "--as", dest="actor", metavar="NAME", help="who acts; the default is HYPO_ACTOR, else user.name"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return module, parser


def manual(verb: str) -> str:
    module, parser = load(verb)
    return f"{parser.format_help()}\n{(module.__doc__ or '').strip()}\n"


def add_text(parser: Parser, metavar: str, what: str) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("-m", "--message", action="append", metavar=metavar, help=what)
    group.add_argument(
        "-F", "--file", dest="message_file", metavar="FILE", help="read that text from a file; - is stdin"
    )


def _read_text(name: str) -> str:
    try:
        with open(sys.stdin.fileno() if name == "-" else name, encoding="utf-8-sig", closefd=name != "-") as file:
            return file.read(TEXT_LIMIT + 1)
    except OSError as error:
        raise UsageError(
            "no-file", f"cannot read {name}: {error.strerror}", "name another file, or use -m TEXT"
        ) from None
    except UnicodeDecodeError:
        raise UsageError("bad-text", f"{name} is not UTF-8 text", "save it as UTF-8, or use -m TEXT") from None


def text(args: Namespace, needed: str = "") -> str:
    """Return the text of -m or -F. `needed` says what it has to tell, if it may not be left out."""
    found = _read_text(args.message_file) if args.message_file else "\n\n".join(args.message or ())
    if len(found) > TEXT_LIMIT:
        raise UsageError(
            "text-too-long",
            f"the text is over the limit of {TEXT_LIMIT >> 10} KiB",
            "sum it up, and file the rest: git hypo proof FILE --purpose notes",
        )
    if "\0" in found:
        raise UsageError("bad-text", f"{args.message_file} is not UTF-8 text", "save it as UTF-8, or use -m TEXT")
    found = "\n".join(line.rstrip() for line in found.split("\n")).strip()
    if needed and not found:
        raise UsageError("no-text", f"this step has to say {needed}", "run it again with -m TEXT, or -F FILE")
    return found


def number(typed: str) -> float:
    value = float(typed)
    if value != value or abs(value) == float("inf"):
        raise ArgumentTypeError(f"{typed!r} is not a number")
    return value


def _jobs(typed: str) -> int:
    from libhypo.protocol.repeats import JOBS_LIMIT

    if not (typed.isdecimal() and 0 < int(typed) <= JOBS_LIMIT):
        raise ArgumentTypeError(f"{typed!r} is not a number from 1 to {JOBS_LIMIT}")
    return int(typed)


def add_jobs(parser: Parser) -> None:
    parser.add_argument("--jobs", type=_jobs, metavar="N", help="run up to N repeats side by side")


def add_paths(parser: Parser, option: str, what: str) -> None:
    parser.add_argument(option, action="extend", nargs="+", default=[], metavar="PATH", help=what)


def add_source(parser: Parser) -> None:
    add_paths(parser, "--source", "a test, setting or expected output that is itself at fault")


def add_metric(parser: Parser) -> None:
    parser.add_argument(
        "--metric", metavar="REGEX", help="judge the number that this finds, by its median over repeats"
    )
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--above", type=number, metavar="X", help="the metric is red above X")
    group.add_argument("--below", type=number, metavar="X", help="the metric is red below X")


def add_check(parser: Parser) -> None:
    """Add the options of a probe, and its command after `--`."""
    parser.takes_command = True
    parser.add_argument("--expect", metavar="REGEX", help="the failure is red only if its output matches")
    parser.add_argument("--repeat", type=int, metavar="N", help="run it N times; one red makes it red")
    parser.add_argument("--timeout", type=number, metavar="SECONDS", help="end a run after this long (default 1800)")
    add_metric(parser)
    add_jobs(parser)


def metric(args: Namespace) -> Metric | None:
    limit = args.below if args.above is None else args.above
    if (args.metric is None) != (limit is None):
        raise UsageError(
            "usage",
            "--metric and one of --above and --below go together",
            r"as in: --metric 'took ([\d.]+)' --above 200",
        )
    if limit is None:
        return None
    return {"pattern": args.metric, "red": "below" if args.above is None else "above", "limit": f"{limit:.12g}"}


def check(topic: Project, args: Namespace, stored: Check | None = None) -> Check | None:
    """Return the probe that the arguments give, or the `stored` one with their options."""
    from libhypo.loop.commands import folder_in, make_check, with_options

    options = (args.expect, args.timeout, args.repeat, metric(args))
    if args.command:
        return make_check(topic, args.command, folder_in(topic), *options)
    return stored and with_options(topic, stored, *options)


def given(args: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def _add_level(parser: Parser, option: str, what: str) -> None:
    parser.add_argument(option, type=str.lower, choices=LEVELS, metavar="LEVEL", help=what)


def add_traits(parser: Parser) -> None:
    parser.add_argument("--criterion", metavar="TEXT", help="what you would see if the claim were true")
    levels = "high, medium (the default) or low"
    _add_level(parser, "--likelihood", f"how likely the claim is: {levels}")
    _add_level(parser, "--cost", f"how hard it is to test: {levels}")
    _add_level(parser, "--gain", f"how much the answer would tell: {levels}")
    parser.add_argument("--probe", metavar="COMMAND", help="a test that fails while this defect is there")
    parser.add_argument("--lane", help="in a trace: code-path, config-env, measurement-artifact, or one of your own")
    parser.add_argument("--predicts", metavar="TEXT", help="in a trace: what must be seen if the claim is true")
    parser.add_argument("--refuted-by", metavar="TEXT", help="in a trace: what would show the claim to be false")
    parser.add_argument("--unknown", metavar="TEXT", help="in a trace: the fact that would settle it, and is lacking")
    _add_level(parser, "--confidence", "in a trace: high, medium or low")


def traits(topic: Topic, args: Namespace) -> Traits:
    from libhypo.protocol.events import Traits

    found = given(args, *Traits.__annotations__)
    if "probe" in found:
        from libhypo.loop.commands import folder_in

        found["cwd"] = folder_in(topic)
    return cast(Traits, found)


def _assignment(typed: str) -> tuple[str, str]:
    name, equals, value = typed.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{typed!r} is not NAME=VALUE")
    return name, value


def add_framing(parser: Parser) -> None:
    parser.add_argument("--symptom", metavar="TEXT", help="what is wrong")
    parser.add_argument("--success", metavar="TEXT", help="how you will know that it is solved")
    parser.add_argument("--repro", metavar="COMMAND", help="a command that fails while the problem is there")
    add_conditions(parser)
    parser.add_argument("--non-goal", dest="non_goals", action="append", metavar="TEXT", help="what is not to be done")
    parser.add_argument(
        "--predict", metavar="TEXT", help="what you expect to find; the report sets it beside the result"
    )
    parser.add_argument("--done", metavar="COMMAND", help="for planned units: a command that passes when all is done")
    parser.add_argument("--scope", metavar="TEXT", help="for planned units: what the work may touch")
    parser.add_argument("--rigor", type=str.lower, choices=("low", "high"), help="high has each unit reviewed")


def add_furnishing(parser: Parser) -> None:
    """Add the options that say what a clean checkout needs."""
    parser.add_argument("--env", action="append", type=_assignment, metavar="NAME=VALUE", help="set this for every run")
    parser.add_argument(
        "--link",
        action="append",
        type=os.path.normpath,
        metavar="PATH",
        help="share an ignored path of the main checkout; never a build",
    )
    parser.add_argument(
        "--copy", action="append", type=os.path.normpath, metavar="PATH", help="give each checkout a copy of one"
    )
    parser.add_argument("--setup", metavar="COMMAND", help="install and build, in each checkout that the tool makes")


def add_conditions(parser: Parser, is_search: bool = False) -> None:
    """Add the options that say how a project's commands are run."""
    if not is_search:
        parser.add_argument("--suite", metavar="COMMAND", help="the tests that a fix may not break")
    parser.add_argument("--expect", metavar="REGEX", help="a failure is red only if its output matches")
    add_furnishing(parser)
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "--repeat",
        type=int,
        metavar="N",
        help="give the bad end N tries to fail (default 100)" if is_search else "run the baseline exactly N times",
    )
    group.add_argument("--once", action="store_true", default=None, help="it is slow and deterministic: repeat nothing")
    parser.add_argument("--timeout", type=number, metavar="SECONDS", help="end a run after this long (default 1800)")
    add_jobs(parser)


def add_budget(parser: Parser) -> None:
    parser.add_argument("--budget", type=int, default=1000, metavar="N", help="give up after N runs (default 1000)")


def add_search(parser: Parser) -> None:
    parser.takes_command = True
    add_paths(parser, "--carry", "lay this file or folder over every version, as it is now")
    add_budget(parser)
    parser.add_argument("--restart", action="store_true", help="forget the runs of a search that was cut short")
    add_conditions(parser, is_search=True)
    add_metric(parser)


def framing(args: Namespace) -> Framing:
    from libhypo.protocol.events import Framing

    found = given(args, *Framing.__annotations__)
    if "env" in found:
        found["env"] = dict(found["env"])
    if "timeout" in found:
        found["timeout"] = f"{found['timeout']:g}"
    return cast(Framing, found)


def add_wording(parser: Parser) -> None:
    parser.add_argument("--signoff", action="store_true", help="add Signed-off-by to the topic's commits")
    parser.add_argument("--ticket", metavar="ID", help="begin the subjects of the topic's commits with this")


def wording(args: Namespace) -> Wording:
    found: Wording = {"signoff": True} if args.signoff else {}
    if args.ticket is not None:
        found["ticket"] = " ".join(args.ticket.split())
    return found
