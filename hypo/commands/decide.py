"""Record the user's word. `go` passes the checkpoint before a round. `fix` and `defer` answer the cost gate.
`continue` leaves escalation. `autonomous` and `supervised` work at any time, and say whether rounds wait at the
checkpoint; the cost gate and escalation hold either way.

At escalation or between rounds, `fix H` takes up a fix that was deferred. The probes of its diagnosis run again, and
its round goes back to repair with the cost accepted. If they are no longer red, the hypothesis is pending again.

`accept PATH` lets a fix or a unit that changes an acceptance surface be approved; `git hypo help scan` says what
those are. It covers the changed files at PATH as they are now, so a further edit needs it again. Where nothing at
PATH has changed yet, it covers the next approved fix or unit that changes it.

Examples:
    git hypo decide go
    git hypo decide defer -m "after the release"
    git hypo decide fix H2
    git hypo decide accept tests/acceptance/test_total.py -m "the old total was wrong"
"""

from argparse import Namespace
from typing import get_args

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import UsageError
from libhypo.loop.board import decide
from libhypo.protocol.events import Choice
from libhypo.views.document import Para


def configure(parser: Parser) -> None:
    parser.add_argument("choice", type=str.lower, choices=(*get_args(Choice), "accept"), help="the decision")
    parser.add_argument("paths", nargs="*", metavar="PATH|H", help="what to accept, or whose deferred fix to take up")
    arguments.add_text(parser, "TEXT", "why")


def run(args: Namespace, session: Session) -> None:
    hypothesis = args.paths.pop() if args.choice == "fix" and len(args.paths) == 1 else None
    if bool(args.paths) != (args.choice == "accept") or "" in args.paths:
        why = "accept takes a path, fix at most one hypothesis, and the other decisions nothing"
        raise UsageError("usage", why, "git hypo decide accept PATH, or git hypo decide fix H")
    if args.paths:
        from libhypo.capabilities.guard.gate import accept
        from libhypo.capabilities.guard.views import acceptance_line

        events = accept(session.topic, args.paths, arguments.text(args))
        session.show(*(Para(*acceptance_line(event, session.tr)) for event in events))
    else:
        decide(session.topic, args.choice, arguments.text(args), hypothesis)
