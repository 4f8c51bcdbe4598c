"""When two clones continue one topic, merging them leaves a ledger with two heads, and usually a conflict. Until it
is resolved, reading works and writing is refused.

This keeps every event of both sides. Ours keep their ids; the other side's hypotheses and rounds are carried over
under fresh ones, and the views are made again. A round that the other side left unfinished is kept as a record,
and its hypothesis is pending. Where the sides disagree on the framing, ours stands.

During a merge or rebase the result is staged, for you to finish. Otherwise it is committed.

Examples:
    git pull --no-rebase; git hypo reconcile && git commit --no-edit
"""

from argparse import Namespace

from hypo.session import Session
from libhypo.git.commits import unfinished_operation
from libhypo.loop.reconcile import reconcile
from libhypo.topic.topic import open_topic


def run(args: Namespace, session: Session) -> None:
    topic = session.use(open_topic(".", args.topic, args.actor, prefer_here=True))
    if not reconcile(topic):
        session.say(session.tr("nothing to reconcile"))
        return
    renamed = topic.state.last.data.get("message")
    session.say(
        session.tr("both sides are joined; theirs are now {ids}" if renamed else "both sides are joined", ids=renamed)
    )
    if operation := unfinished_operation(topic.checkout):
        session.say(session.tr("the archive is staged; finish with: "), operation[1])
