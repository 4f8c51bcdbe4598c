"""Submit an attempt: all that changed outside the archive since the diagnosis was approved, committed or not, or
only the paths named with `--path`. Older uncommitted edits and files that runs left behind are not part of it. An
older untracked file joins it when `--path` names it, and so does a test written during the diagnosis when `--test`
names it or the fix adds to it.

It saves the patch, runs the confirming probes and the reproduction as often as the baseline demands, and exits 1
if any is not green. Either way the review is next, unless a run was broken. A change to a manifest's dependencies
or to a migrations folder stops at the cost gate first, with exit 3.

`--test` has to be red on the code before the fix, with the new tests laid over it in a scratch checkout, and green
after. Test files are told by convention, or by `--test-path`. Where the attempt edits tests, the probes and the
reproduction have to stay red there too, unless `--source` puts on record that the test was at fault. A fix that
works only with edits that it leaves out is refused.

In a solo topic it also reviews itself: success commits and reranks, and failure is a strike.

Examples:
    git hypo fix -m "sum every price" --test "pytest tests/test_cart.py -k single"
    git hypo fix -m "close the socket" --path src/pool.py
"""

from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import UsageError
from libhypo.loop import repair, solo
from libhypo.loop.commands import folder_in, make_check, source_paths


def configure(parser: Parser) -> None:
    arguments.add_text(parser, "WHAT", "what the fix does")
    parser.add_argument("--test", metavar="COMMAND", help="a regression test, which must fail without the fix")
    parser.add_argument("--expect", metavar="REGEX", help="how that test fails without the fix, if not by a check")
    for option, what in (
        ("--path", "limit the attempt to this file or folder"),
        ("--test-path", "a test file or folder that convention does not reveal"),
        ("--source", "a test that is itself the defect"),
    ):
        parser.add_argument(option, action="extend", nargs="+", default=[], metavar="PATH", help=what)
    parser.add_argument("--partial", action="store_true", help="solo: this fixes one cause of several")
    arguments.add_jobs(parser)


def run(args: Namespace, session: Session) -> None:
    topic, message = session.topic, arguments.text(args, "what the fix does")
    test = None if args.test is None else make_check(topic, args.test, folder_in(topic), args.expect)
    named, test_paths, source = (source_paths(topic, typed) for typed in (args.path, args.test_path, args.source))
    if topic.state.solo:
        solo.solo_fix(topic, message, test, named, test_paths, args.partial, args.jobs, source)
    elif args.partial:
        raise UsageError(
            "usage",
            "outside a solo topic, --partial is the reviewer's to say",
            "git hypo fix -m WHAT, then: git hypo review approve --partial",
        )
    else:
        repair.require_green(topic, repair.submit_fix(topic, message, test, named, test_paths, args.jobs, source))
