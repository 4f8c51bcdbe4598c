"""What the verbs of a review share: whether it is about a topic or a branch, and the paths that the user allows."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import HypoError, UsageError
from libhypo.views.labels import labels_in

if TYPE_CHECKING:
    from libhypo.capabilities.guard.branch_work import BranchWork
    from libhypo.capabilities.guard.work import Work
    from libhypo.protocol.events import Framing
    from libhypo.topic.topic import Topic


def add_base(parser: Parser) -> None:
    parser.add_argument("--base", metavar="REF", help="review this checkout since its merge base with REF; no topic")


def allowed_paths(root: str, folder: str, typed: Sequence[str]) -> list[str]:
    """Return the --allow paths from the root. Each may be given from here, as git takes it, or as a scan prints it."""
    if "" in typed:
        raise UsageError("usage", "--allow is given an empty path", "name a file, a folder or a glob")
    here = os.path.realpath(folder)
    found = []
    for path in typed:
        local = os.path.join(here, path)
        is_local = path.startswith(("./", "../", root)) or os.path.lexists(local)
        found.append(os.path.relpath(local, root) if is_local else path)
    return found


def reviewed_topic(args: Namespace, session: Session) -> Topic:
    """Return the topic. Where there is none, say that a branch needs none."""
    try:
        return session.topic
    except UsageError as error:
        if error.code != "no-topic" or args.topic:
            raise
        hint = f"to review the branch that is checked out, add --base REF\nor: {error.hint}"
        raise UsageError(error.code, error.message, hint) from None


@contextmanager
def open_branch(
    args: Namespace, session: Session, allow: Sequence[str] = (), conditions: Framing | None = None
) -> Iterator[BranchWork]:
    """Yield this checkout's work since --base, or that in the worktree of the topic that -t names."""
    from libhypo.capabilities.guard.branch_work import BranchWork
    from libhypo.git.checkout import open_checkout
    from libhypo.topic.config import Config
    from libhypo.topic.project import actor_name, open_project
    from libhypo.topic.topic import open_topic

    if not args.base:
        raise UsageError("usage", "--base is empty, and a base is never guessed", "as in: --base origin/main")
    checkout = open_topic(".", args.topic).checkout if args.topic else open_checkout(".")
    root, session.shows_next = checkout.root, False
    framing = Config(root).framing
    with suppress(HypoError):
        if (topic := open_topic(root, args.topic)).root == root and "lang" in topic.state.framing:
            framing = framing | {"lang": topic.state.framing["lang"]}
    with open_project(root, framing, session.narrator) as project:
        session.output.labels = lambda: labels_in(project.framing)
        if conditions:
            from libhypo.loop.commands import recorded_framing, require_sound
            from libhypo.loop.furnishing import require_no_shared_build

            require_sound(conditions)
            require_no_shared_build(project.worktrees[0].root, conditions)
            conditions = recorded_framing(project, conditions)
        actor = actor_name(checkout, args.actor)
        yield BranchWork(project, args.base, actor, allowed_paths(root, ".", allow), conditions)


@contextmanager
def open_work(
    args: Namespace, session: Session, allow: Sequence[str] = (), conditions: Framing | None = None
) -> Iterator[Work]:
    """Yield the branch if --base is given, else the topic's work."""
    if args.base is None:
        from libhypo.capabilities.guard.topic_work import TopicWork

        yield TopicWork(reviewed_topic(args, session))
    else:
        with open_branch(args, session, allow, conditions) as work:
            yield work
