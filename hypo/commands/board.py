"""Show the framing, the hypotheses with their criteria, and this round's plan. TOPIC-board.md holds the same for a
forge, with the baseline.

Examples:
    git hypo board
"""

from argparse import Namespace

from hypo.session import Session
from libhypo.views.board import board_page


def run(args: Namespace, session: Session) -> None:
    topic = session.topic
    if not args.json:
        session.show(*board_page(topic.state, is_whole=False))
