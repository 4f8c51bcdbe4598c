"""Whether a verb that needs no topic runs in one."""

import os
from argparse import Namespace
from contextlib import suppress

from hypo.session import Session
from libhypo.errors import HypoError
from libhypo.git.changes import uncommitted
from libhypo.git.checkout import open_checkout
from libhypo.topic.topic import Topic, open_topic


def named_or_open_topic(args: Namespace) -> tuple[Topic | None, bool]:
    """Return the topic that is named or open, and whether it is named or has this very worktree."""
    if args.topic or os.environ.get("HYPO_TOPIC"):
        return open_topic(".", args.topic, args.actor), True
    with suppress(HypoError):
        if not (topic := open_topic(".", None, args.actor)).state.ending:
            return topic, topic.root == open_checkout(".").root
    return None, False


def topic_to_search(args: Namespace, session: Session) -> Topic | None:
    """Return the topic to search in. From another checkout, a command is the topic's only if the code is the same."""
    topic, is_here = named_or_open_topic(args)
    if topic and args.command and not is_here:
        here = open_checkout(".")
        if here.exact.ask("rev-parse", "HEAD") != topic.state.start.data["head"] or uncommitted(here).all():
            session.narrator.notice(f"this searches the checkout that you are in; for the topic: -t {topic.name}")
            return None
    return topic and session.use(topic)


def runs_tests_by_default(args: Namespace) -> bool:
    """Whether there is a topic whose reproduction is a pytest command."""
    topic = named_or_open_topic(args)[0]
    return topic is not None and "pytest" in topic.state.framing.get("repro", "")
