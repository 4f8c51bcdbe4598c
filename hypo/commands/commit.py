"""Commit all that is pending: the events and files that wait in the journal, and new probes.

When a step's commit cannot be made (a hook rejects it, index.lock exists, a merge is under way, or git has no
identity), the step is kept and exits 4, and the topic goes on. With a read-only .git, the step exits 0. This makes each
commit that is owed, in order and once, from the files and the settings as they are now. It also finishes a rollback
that was interrupted. If a file has changed since its review, the approval is stale: that is recorded, it exits 1, and
the change has to be submitted again. `retract` and `close --abandon` withdraw an approved change whose commit was
rejected.

`-m` words the first commit yourself. `--signoff` and `--ticket` also hold for the topic's later commits.

Examples:
    git hypo commit
    git hypo commit -m "fix(cart): sum every price"
    git hypo commit --signoff --ticket SHOP-123
"""

from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.loop.maintenance import finish_commits


def configure(parser: Parser) -> None:
    arguments.add_text(parser, "TEXT", "the message of the first commit")
    arguments.add_wording(parser)


def run(args: Namespace, session: Session) -> None:
    finish_commits(session.topic, arguments.text(args), arguments.wording(args))
    if not session.narrator.commits:
        session.say(session.tr("nothing to commit"))
