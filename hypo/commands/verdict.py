"""End the diagnosis. `true` needs a red run. `false` needs a green run and no red one; a probe that was at fault can
be withdrawn with `git hypo probe --withdraw`. `inconclusive` says what cannot be measured now. The probes must
then stay as they are until the review.

Examples:
    git hypo verdict true -m "one price is enough to show it"
"""

from argparse import Namespace
from typing import get_args

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.loop.diagnosis import conclude
from libhypo.protocol.events import Finding


def configure(parser: Parser) -> None:
    parser.add_argument("finding", type=str.lower, choices=get_args(Finding), help="whether the hypothesis holds")
    arguments.add_text(parser, "TEXT", "why these probes suffice, or what cannot be measured")


def run(args: Namespace, session: Session) -> None:
    conclude(session.topic, args.finding, arguments.text(args, "why the probes suffice, or what cannot be measured"))
