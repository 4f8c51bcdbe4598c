"""With H, revise that hypothesis, mark it moot, or reopen it. Without, revise the topic's framing and commands.
Either way the reason is recorded. The claim and criterion under test are frozen during their round.

A changed reproduction, `--expect`, `--env`, `--setup` or `--copy` measures the baseline again. After a diagnosis it
does so on the code before the fix, and takes effect only if that still fails; so does a repeat count. A suite that is
replaced after it has run is still held against each fix. The report shows the old and the new values.

`--env`, `--link` and `--copy` add to what is there. `--unlink`
removes a link, or stops the copying of a path. An empty value removes a command.

Examples:
    git hypo set H3 --cost high -m "needs a production dump"
    git hypo set H1 --confidence low --unknown "which worker served it" -m "the log has no worker id"
    git hypo set H2 --moot -m "that module was deleted"
    git hypo set --setup "cmake -B build && cmake --build build" -m "ctest needs a build"
    git hypo set --unlink data -m "the tests write there"
"""

import os
from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import UsageError
from libhypo.loop.board import revise


def configure(parser: Parser) -> None:
    parser.add_argument("hypothesis", nargs="?", metavar="H", help="the hypothesis to revise")
    arguments.add_text(parser, "WHY", "the reason")
    parser.add_argument("--claim", metavar="TEXT", help="what may be the cause")
    arguments.add_traits(parser)
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--moot", dest="status", action="store_const", const="moot", help="it no longer matters")
    group.add_argument("--reopen", dest="status", action="store_const", const="pending", help="test it again")
    arguments.add_framing(parser)
    parser.add_argument("--unlink", action="append", type=os.path.normpath, metavar="PATH", help="remove a link")


def run(args: Namespace, session: Session) -> None:
    topic, reason = session.topic, arguments.text(args, "why")
    traits, framing = arguments.traits(topic, args), arguments.framing(args)
    if args.hypothesis and (wrong := {*framing, *arguments.given(args, "unlink")} - {"expect"}):
        option = "non-goal" if min(wrong) == "non_goals" else min(wrong)
        raise UsageError("usage", f"--{option} belongs to the topic, not to a hypothesis", "leave out the id")
    if not args.hypothesis and (traits.keys() - {"expect"} or args.status):
        raise UsageError("usage", "name the hypothesis to revise", "as in: git hypo set H1 --cost low -m WHY")
    if not (traits or framing or args.status or args.unlink):
        raise UsageError("usage", "no option says what to revise", "git hypo set -h lists the options")
    if args.hypothesis:
        has_changed = revise(topic, args.hypothesis, traits, reason, args.status) is not None
    else:
        from libhypo.loop.framing import reframe

        has_changed = reframe(topic, framing, reason, args.unlink or ())
    if not has_changed:
        session.say(session.tr("nothing changed"))
