"""Record the user's word. `go` passes the checkpoint before a round. `fix` and `defer` answer the cost gate.
`continue` leaves escalation. `autonomous` and `supervised` work at any time, and say whether rounds wait at the
checkpoint; the cost gate and escalation hold either way.

Examples:
    git hypo decide go
    git hypo decide defer -m "after the release"
"""

from argparse import Namespace
from typing import get_args

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.loop.board import decide
from libhypo.protocol.events import Choice


def configure(parser: Parser) -> None:
    parser.add_argument("choice", type=str.lower, choices=get_args(Choice), help="the decision")
    arguments.add_text(parser, "TEXT", "why")


def run(args: Namespace, session: Session) -> None:
    decide(session.topic, args.choice, arguments.text(args))
