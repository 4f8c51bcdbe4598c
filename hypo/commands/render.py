"""Write all that is pending into the topic's folder, and commit nothing: new events, their files, the board, the log
and the verdicts. Between commits those wait in the journal, and the folder does not change. A page that was edited by
hand is first saved beside itself, as NAME.edited-CHECKSUM, and reported.

Examples:
    git hypo render && git hypo commit
"""

from argparse import Namespace

from hypo.session import Session
from libhypo.loop.maintenance import render_all


def run(args: Namespace, session: Session) -> None:
    written = session.data["rendered"] = render_all(session.topic)
    session.say(session.tr("rendered: {paths}" if written else "the views are up to date", paths=", ".join(written)))
