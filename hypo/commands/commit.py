"""When a step's commit cannot be made (a hook rejects it, index.lock exists, a merge is under way, git has no
identity, or .git is read-only), the step is kept and exits 4. Fix the cause, and this makes each commit that is
owed, in order and once. It also finishes a rollback that was interrupted.

With nothing owed, it commits what the archive has gained since the last node, if anything.

Examples:
    git hypo commit
"""

from argparse import Namespace

from hypo.session import Session
from libhypo.loop.maintenance import finish_commits


def run(args: Namespace, session: Session) -> None:
    finish_commits(session.topic)
    if not session.narrator.commits:
        session.say("nothing to commit")
