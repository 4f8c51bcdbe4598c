"""Make the board, the log, the verdicts and the copies under failed-fixes again from the ledger. A file that was
edited by hand is first saved beside it, as NAME.edited-CHECKSUM, and reported. Every step does the same for the
views that it touches.

Examples:
    git hypo render && git hypo commit
"""

from argparse import Namespace

from hypo.session import Session
from libhypo.loop.maintenance import render_all


def run(args: Namespace, session: Session) -> None:
    written = session.data["rendered"] = render_all(session.topic)
    session.say(f"rendered: {', '.join(written)}" if written else "the views are up to date")
