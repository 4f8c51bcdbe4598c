"""Withdraw the round's diagnosis, by a new event: nothing is erased. Edits made since the diagnosis was approved are
archived under failed-fixes, and rolled back. The hypothesis is pending again, and the board is reranked next.

Examples:
    git hypo retract -m "the probe was red for another reason"
"""

from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.loop.retract import retract


def configure(parser: Parser) -> None:
    arguments.add_text(parser, "WHY", "what was wrong with the diagnosis")


def run(args: Namespace, session: Session) -> None:
    retract(session.topic, arguments.text(args, "why"))
