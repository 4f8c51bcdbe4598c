"""Submit an attempt: all that changed outside the archive since the diagnosis was approved, committed or not, or
only the paths named with `--path`. Older uncommitted edits and files that runs left behind are not part of it. An
older untracked file joins it when `--path` names it, and so does a test written during the diagnosis when `--test`
names it or the fix adds to it.

It saves the patch, and runs the confirming probes and the reproduction in a clean checkout of what will be committed,
as often as the baseline demands. It exits 1 if any is not green. Either way the review is next, unless a run was
broken. A change to a manifest's dependencies or to a migrations folder stops at the cost gate first, with exit 3.

Green counts only if the old code still fails at the same time, and no red stands on the same content. Earlier
uncommitted work that the fix needs is committed just before it. A fix that works only with ignored files, or with
edits that `--path` leaves out, is refused.

The old tests, runner settings, expected outputs and check scripts have to pass on the new code, unless `--source`
puts on record that one was at fault. `--test` has to fail by the defect on the old code, with the new tests laid over
it. `--test-path` names tests that are not known as such. A refusal costs no strike.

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
    arguments.add_paths(parser, "--path", "limit the attempt to this file or folder")
    arguments.add_paths(parser, "--test-path", "a test file or folder that convention does not reveal")
    arguments.add_source(parser)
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
