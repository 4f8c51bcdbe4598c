"""Record a defect that a reviewer found, with its severity (P1 is the gravest), its place and its class. Give the
same class to each instance of one kind of mistake: `git hypo report --review` lists a class once.

The command after `--` is a test that fails while the defect is there. Only a red run makes the finding a fact.
A crash is red if its stack passes through FILE, or `--expect` names it. With no command, or a run that is green or
broken, the finding is recorded all the same, and worded "may". A red command is also run at the base, in a scratch
checkout that has today's tests and new scripts; if it fails the same way there, the finding is pre-existing. The
base is the source before the topic's first fix or unit. In place of a command, `--run` cites a `bisect` or an `isolate`
that found a cause.

`--recheck` runs the commands of the open findings again: a fact whose command has turned green is resolved.

Examples:
    git hypo finding P1 shop.py:14 --class off-by-one -m "the last price is dropped" -- pytest -k last_price
    git hypo finding P3 shop.py:30 --class race -m "two carts share the cache"
    git hypo finding --recheck
    git hypo finding --withdraw F2 -m "the cache is per cart"
"""

from argparse import Namespace
from typing import get_args

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.capabilities.guard import findings
from libhypo.capabilities.guard.events import Severity
from libhypo.capabilities.guard.review_report import finding_facts
from libhypo.capabilities.guard.views import finding_line
from libhypo.errors import UsageError
from libhypo.views.document import Para
from libhypo.views.labels import Labels


def configure(parser: Parser) -> None:
    parser.add_argument("severity", nargs="?", type=str.upper, choices=get_args(Severity), help="how grave it is")
    parser.add_argument("location", nargs="?", metavar="FILE:LINE", help="where it is")
    parser.add_argument("--class", dest="title", metavar="CLASS", help="the kind of mistake, in a word or two")
    arguments.add_text(parser, "TEXT", "what goes wrong, and for which input")
    arguments.add_check(parser)
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--run", default="", metavar="RUN", help="the recorded search that shows it")
    group.add_argument("--recheck", action="store_true", help="run the commands of the open findings again")
    group.add_argument("--withdraw", metavar="FINDING", help="take a finding back, by its id, such as F2")


def run(args: Namespace, session: Session) -> None:
    parts = [args.severity, args.location, args.title is not None]
    if any([*parts, args.command]) if args.recheck or args.withdraw else not all(parts) or (args.run and args.command):
        raise UsageError(
            "usage",
            "give a severity, a place and a class; or --recheck alone; or --withdraw with -m",
            "git hypo finding P2 FILE:LINE --class CLASS -m TEXT -- COMMAND",
        )
    topic = session.topic
    if args.recheck:
        found = findings.recheck(topic, args.jobs)
        session.data["findings"] = [finding_facts(finding) for finding in found]
        if not found:
            session.say("no open finding has a command")
    elif args.withdraw:
        found = [findings.withdraw(topic, args.withdraw, arguments.text(args, "why the finding does not hold"))]
    else:
        message, check = arguments.text(args, "what goes wrong"), arguments.check(topic, args)
        found = [findings.record(topic, args.severity, args.location, args.title, message, check, args.jobs, args.run)]
    if not args.recheck:
        session.data["finding"] = finding_facts(found[0])
    session.show(*(Para(*finding_line(finding, Labels())) for finding in found))
