"""List the topics of every worktree, with where each stands and where it lives.

Examples:
    git hypo list
"""

import os
from argparse import Namespace
from typing import Any

from hypo.session import Session
from libhypo.errors import Failed
from libhypo.git.checkout import open_checkout
from libhypo.git.worktrees import list_worktrees
from libhypo.topic.locate import START, Location, find_topics
from libhypo.views.document import Strong, Table, Text


def _row(location: Location) -> dict[str, Any]:
    row = {"topic": location.name, "id": location.dated, "worktree": location.worktree.root, "folder": location.folder}
    try:
        state = location.history().state()
    except Failed as error:
        return row | {"state": "unreadable", "round": 0, "phase": error.code, "error": error.message}
    return row | {"state": state.standing, "round": state.last_round, "phase": state.phase}


def _cells(row: dict[str, Any]) -> list[Text]:
    where = row["worktree"] + ("" if os.path.isdir(row["worktree"]) else " (removed)")
    return [row["id"], Strong(row["state"], row["state"]), str(row["round"]), row["phase"], where]


def run(args: Namespace, session: Session) -> None:
    here = open_checkout(".")
    rows = session.data["topics"] = [
        _row(location) for location in find_topics(list_worktrees(here), here.root, args.topic)
    ]
    session.show(Table(["Topic", "State", "Round", "Phase", "Worktree"], map(_cells, rows)))
    if not rows:
        session.say(f"there is no topic; start one: {START}")
