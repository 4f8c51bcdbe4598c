"""Record a defect that a reviewer found, with its severity (P1 is the gravest), its place and its class. Give the
same class to each instance of one kind of mistake: `git hypo report --review` lists a class once.

The command after `--` is a test that fails while the defect is there. Only a red run makes the finding a fact.
A crash is red if its stack passes through FILE, or `--expect` names it. With no command, or a run that is green or
broken, the finding is recorded all the same, and worded "may". A red command is also run at the base, in a scratch
checkout that has today's tests and new scripts; if it fails the same way there, the finding is pre-existing. The
base is the source before the topic's first fix or unit. In place of a command, `--run` cites a `bisect` or an `isolate`
that found a cause.

With `--base`, the finding is about the branch that is checked out, and the base is its merge base with REF. That needs
no topic, and makes no branch or commit. Both runs are in clean checkouts, which `.hypo.toml` and `--setup`, `--env`,
`--link` and `--copy` furnish. The record stays in this clone's git folder.

`--recheck` runs the commands of the open findings again: a fact whose command has turned green is resolved. It also
runs those that were resolved on other code.

`--done` signs off: you have read all of this exact change, and have recorded all that you found, if anything. Without
that, or an approval by someone other than the author, a review is never PASS. Any later edit voids it. It first
rechecks the findings that last ran on other code. With the id from the brief, it is refused if the change has moved on.

Examples:
    git hypo finding P1 shop.py:14 --class off-by-one -m "the last price is dropped" -- pytest -k last_price
    git hypo finding P3 shop.py:30 --class race -m "two carts share the cache"
    git hypo finding P2 shop.py:9 --class crash --base main -m "an empty cart" -- pytest test_empty.py
    git hypo finding --done --base main -m "read it all; tried empty and negative prices"
    git hypo finding --recheck
    git hypo finding --withdraw F2 -m "the cache is per cart"
"""

from argparse import Namespace
from typing import get_args

from hypo import arguments
from hypo.parser import Parser
from hypo.reviewing import add_base, open_work
from hypo.session import Session
from libhypo.capabilities.guard import findings
from libhypo.capabilities.guard.events import Severity
from libhypo.capabilities.guard.review_report import finding_facts
from libhypo.capabilities.guard.statuses import FindingStatus
from libhypo.capabilities.guard.views import finding_line
from libhypo.capabilities.guard.work import Work
from libhypo.errors import UsageError
from libhypo.protocol.events import Framing
from libhypo.views.document import Code, Para, Strong


def configure(parser: Parser) -> None:
    parser.add_argument("severity", nargs="?", type=str.upper, choices=get_args(Severity), help="how grave it is")
    parser.add_argument("location", nargs="?", metavar="FILE:LINE", help="where it is")
    parser.add_argument("--class", dest="title", metavar="CLASS", help="the kind of mistake, in a word or two")
    arguments.add_text(parser, "TEXT", "what goes wrong, and for which input")
    arguments.add_check(parser)
    add_base(parser)
    arguments.add_furnishing(parser)
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--run", default="", metavar="RUN", help="the recorded search that shows it")
    group.add_argument("--recheck", action="store_true", help="run the commands of the open findings again")
    group.add_argument("--withdraw", metavar="FINDING", help="take a finding back, by its id, such as F2")
    group.add_argument(
        "--done", nargs="?", const="", metavar="CHANGE", help="sign off: you have reviewed all of this change"
    )


def _conditions(args: Namespace) -> Framing:
    """Check that the options go together, and return those that furnish a branch's checkouts."""
    parts = [args.severity, args.location, args.title is not None]
    is_new = not (args.recheck or args.withdraw is not None or args.done is not None)
    if not all(parts) or (args.run and args.command) if is_new else any([*parts, args.command]):
        raise UsageError(
            "usage",
            "give a severity, a place and a class; or --recheck alone; or --withdraw or --done with -m",
            "git hypo finding P2 FILE:LINE --class CLASS -m TEXT -- COMMAND",
        )
    if args.run and args.base is not None:
        raise UsageError(
            "usage", "--run cites a topic's search, so it does not go with --base", "give its test: -- COMMAND"
        )
    found = arguments.framing(Namespace(**arguments.given(args, "env", "link", "copy", "setup")))
    if found and args.base is None:
        option = f"--{next(iter(found))}"
        raise UsageError("usage", f"{option} goes with --base", f"in a topic: git hypo set {option} VALUE -m WHY")
    return found


def _step(args: Namespace, session: Session, work: Work) -> list[FindingStatus]:
    if args.recheck:
        return findings.recheck(work, args.jobs)
    if args.done is not None:
        found = findings.sign_off(work, arguments.text(args, "what you checked"), args.done, args.jobs)
        session.data["change"] = work.change
        return found
    if args.withdraw is not None:
        return [findings.withdraw(work, args.withdraw, arguments.text(args, "why the finding does not hold"))]
    message, check = arguments.text(args, "what goes wrong"), arguments.check(work.project, args)
    return [findings.record(work, args.severity, args.location, args.title, message, check, args.jobs, args.run)]


def run(args: Namespace, session: Session) -> None:
    with open_work(args, session, conditions=_conditions(args)) as work:
        found, tr = _step(args, session, work), session.tr
    if args.recheck or args.done is not None:
        session.data["findings"] = [finding_facts(finding) for finding in found]
    else:
        session.data["finding"] = finding_facts(found[0])
    session.show(*(Para(*finding_line(finding, tr)) for finding in found))
    if args.done is not None:
        session.say(tr("The review of change {id} is recorded.", id=work.change[:8]))
    elif args.recheck and not found:
        session.say(tr("no open finding has a command"))
    if args.base is not None:
        session.show(
            Para(Strong(tr("next") + tr.colon), Code(work.command("report", "--review").render(args.topic or "")))
        )
