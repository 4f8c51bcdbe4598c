"""End the round: write its insight to the log, reorder the board with the named hypotheses first, and commit.

Rounds then stop for the user if nothing is pending and the problem is unsolved, if the fixes of two hypotheses
have failed, or if fixes in two rounds caused regressions. `--recommend` then tells the user what you would do, and why.

Examples:
    git hypo rank H4 H2 -m "the data is right when it leaves the parser"
    git hypo rank --recommend "fix H2 now: it is the only cause found" -m "the other layers are clean"
"""

from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.loop.board import rank


def configure(parser: Parser) -> None:
    parser.add_argument("first", nargs="*", metavar="H", help="hypotheses to put first, in this order")
    arguments.add_text(parser, "INSIGHT", "what the round changed in your picture")
    parser.add_argument("--recommend", default="", metavar="ADVICE", help="if rounds stop: what the user should do")


def run(args: Namespace, session: Session) -> None:
    rank(session.topic, args.first, arguments.text(args, "what the round taught"), args.recommend.strip())
