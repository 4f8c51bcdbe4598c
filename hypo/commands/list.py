"""List the topics of every worktree, with where each stands and where it lives.

`--grep` lists only those that hold a text, with where it stands: in the name, the symptom, a claim, a verdict, a
review, a fix, the closing message, the reproduction, its failure, or the name of a changed file. The text is no
pattern, and case and spacing do not count. Closed topics whose worktrees were removed are searched too. In the JSON,
each topic has its `matches`, and `unreadable` names those that could not be searched.

Examples:
    git hypo list
    git hypo list --grep "KeyError: 'sku'"
"""

import os
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import Failed, UsageError, first_few
from libhypo.git.checkout import open_checkout
from libhypo.git.worktrees import list_worktrees
from libhypo.topic.locate import START, Location, every_topic, find_topics
from libhypo.views.document import Items, Para, Strong, Table, Text
from libhypo.views.labels import Labels

_MATCHES = 4  # lines for one topic


def configure(parser: Parser) -> None:
    parser.add_argument("--grep", metavar="TEXT", help="only the topics that hold this text")


def _row(location: Location, wanted: str | None = None) -> dict[str, Any]:
    row: dict[str, Any] = {"topic": location.name, "id": location.dated}
    row |= {"worktree": location.worktree.root, "folder": location.folder}
    try:
        state = location.history().state()
        if wanted:
            from libhypo.topic.gist import search

            row["matches"] = [{"field": field, "text": text} for field, text in search(state, wanted)]
    except Failed as error:
        return row | {"state": "unreadable", "round": 0, "phase": error.code, "error": error.message}
    language = state.framing.get("lang", "en")
    return row | {"state": state.standing, "round": state.last_round, "phase": state.phase, "lang": language}


def _table(rows: Sequence[dict[str, Any]]) -> Table:
    """Return the topics, in their language if they share one."""
    languages = {row.get("lang", "en") for row in rows}
    tr = Labels(*languages if len(languages) == 1 else ())

    def cells(row: dict[str, Any]) -> list[Text]:
        where = row["worktree"] + ("" if os.path.isdir(row["worktree"]) else tr.aside(tr("removed")))
        return [row["id"], tr.toned(row["state"]), str(row["round"]), tr(row["phase"]), where]

    return Table([*map(tr, ("Topic", "State", "Round", "Phase", "Worktree"))], map(cells, rows))


def _search(locations: Sequence[Location], wanted: str, session: Session) -> None:
    rows = [_row(location, wanted) for location in locations]
    found, unreadable = [row for row in rows if row.get("matches")], [row["id"] for row in rows if "error" in row]
    session.data |= {"topics": found, "unreadable": unreadable}
    for row in found:
        lines = [f"{match['field']}: {match['text']}" for match in row["matches"]]
        more = [f"and {len(lines) - _MATCHES} more"] if len(lines) > _MATCHES else []
        session.show(Para(Strong(row["id"]), " ", Strong(row["state"], row["state"])), Items(lines[:_MATCHES] + more))
    if unreadable:
        session.output.aside(f"not searched, since unreadable: {first_few(unreadable)}; see git hypo verify", "note")
    if not found:
        session.say(f"no topic holds {wanted!r}")


def run(args: Namespace, session: Session) -> None:
    if args.grep is not None and not args.grep.strip():
        raise UsageError("usage", "--grep needs a text to look for", "to list every topic: git hypo list")
    here = open_checkout(".")
    worktrees = list_worktrees(here)
    if args.grep:
        named = (one for one in every_topic(worktrees, here.root) if args.topic in (None, one.name, one.dated))
        _search(list(named), args.grep, session)
        return
    rows = session.data["topics"] = [_row(location) for location in find_topics(worktrees, here.root, args.topic)]
    session.show(_table(rows))
    if not rows:
        session.say(f"there is no topic; start one: {START}")
