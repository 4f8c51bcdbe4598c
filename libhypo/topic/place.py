"""Refuse to work where a topic does not belong: on an unrelated branch, or inside a submodule."""

import os
import shlex

from libhypo.errors import Failed, Refused
from libhypo.git.checkout import Checkout
from libhypo.ledger.layout import SETTINGS
from libhypo.topic.topic import Topic


def require_own_branch(topic: Topic, then: str = ", and run the command again") -> None:
    """Refuse if HEAD lacks commits of the record that the topic's own branch has."""
    git, own = topic.checkout.exact, topic.state.branch
    if own and topic.branch != own:
        ledger = topic.location.ledger
        theirs, ours = (
            git.ask("rev-parse", "-q", "--verify", f"{tip}:{ledger}") for tip in (f"refs/heads/{own}", "HEAD")
        )
        if theirs and theirs != ours and not (ours and _size(topic, ours) > _size(topic, theirs)):
            raise Failed(
                "other-branch",
                f"{topic.name} is on the branch {own}, and HEAD is elsewhere",
                f"git switch {shlex.quote(own)}{then}\nor move the topic here: git hypo start {topic.name} --in-place",
            )


def _size(topic: Topic, oid: str) -> int:
    return int(topic.checkout.exact.text("cat-file", "-s", oid))


def require_room_for_archive(checkout: Checkout, folder: str) -> None:
    """Refuse if a file or another repository stands on the way to the topic's folder. A commit would replace it."""
    while folder := os.path.dirname(folder):
        path = checkout.path(folder)
        is_empty = not os.path.isdir(path) or not os.listdir(path)  # as a submodule that was never fetched
        is_repository = os.path.lexists(path + "/.git") or (
            is_empty and checkout.exact("--literal-pathspecs", "ls-tree", "HEAD", "--", folder).startswith(b"160000")
        )
        if is_repository or os.path.isfile(path):
            what = "a repository of its own" if is_repository else "a file"
            raise Refused(
                "no-room-for-archive",
                f"{folder} is {what}, so the record cannot go there",
                f'name another folder in {SETTINGS}, as in: root = "hypo-driven-ps"',
            )
