"""Show the topic's phase, its hypotheses in rank order, and whose turn it is. Bare `git hypo` does the same.

The JSON has `topic`, `worktree` and `journal` (absolute), `folder` (from the worktree), `branch`, `state` (open,
solved, mitigated or abandoned), `round`, `phase`, `strikes`, `next` (`role`, `commands`) and `hypotheses` (`id`,
`claim`, `status`, …). Every step prints the same keys, with the events that it `recorded` and the `commits` that it
made.

Examples:
    git hypo status --json | jq -r .phase
"""

from argparse import Namespace

from hypo.session import Session
from libhypo.views.status import status_page


def run(args: Namespace, session: Session) -> None:
    topic = session.topic
    if not args.json:
        session.show(*status_page(topic.state))
        if (pending := len(topic.history.events) - topic.location.content().count(b"\n")) > 0:
            session.say(session.tr("events that wait for the next commit: {n}", n=pending))
