"""Say that the fix would be costly, and stop for the user, even in an autonomous topic. Only `git hypo decide fix`
or `git hypo decide defer` goes on from there. `git hypo fix` raises `dependency` and `migration` by itself.

Examples:
    git hypo cost --signal interface --signal effort -m "every caller passes a currency"
"""

from argparse import Namespace
from typing import get_args

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.loop.repair import raise_cost
from libhypo.protocol.events import Signal


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--signal",
        required=True,
        action="extend",
        nargs="+",
        type=str.lower,
        choices=get_args(Signal),
        metavar="SIGNAL",
        help=f"why it is costly: {', '.join(get_args(Signal))}",
    )
    arguments.add_text(parser, "PLAN", "what the fix would take")


def run(args: Namespace, session: Session) -> None:
    raise_cost(session.topic, args.signal, arguments.text(args, "what the fix would take"))
