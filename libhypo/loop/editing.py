"""The board as TOML, for editing by hand."""

from typing import Any, cast

import tomli_w

from libhypo.errors import UsageError
from libhypo.loop.board import draft_hypothesis, draft_revision
from libhypo.loop.framing import draft_framing, follow_framing, framing_change, require_failure_shown
from libhypo.protocol.events import Framing, Traits
from libhypo.protocol.shapes import checker
from libhypo.protocol.state import State
from libhypo.topic.config import framing_of, normalized_keys, parse_toml
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing

_HEADER = """\
# Revise the board, and give a reason. A [[hypothesis]] with no id is added.
# None can be deleted: set its status to "moot". Set it to "pending" to reopen it.
# likelihood, cost and gain are "high", "medium" or "low".

"""
_NAME, _HINT = "the edited board", "correct it: git hypo edit"
_FRAMING = tuple(key for key in Framing.__annotations__ if key != "lang")
_BLANKS: dict[type, Any] = {str: "", list: [], dict: {}, bool: False}


def _form(state: State) -> dict[str, Any]:
    framing = {"symptom": "", "success": "", "repro": "", "suite": "", **state.framing}
    return {
        "framing": {key: value for key, value in framing.items() if key != "lang"},
        "hypothesis": [{"id": h.id, "status": h.status, "probe": "", **h.traits} for h in state.ranked()],
    }


def board_as_toml(state: State, reason: str = "") -> str:
    form = _form(state)
    tables = [
        tomli_w.dumps({"reason": reason}),
        tomli_w.dumps({"framing": form["framing"]}),
        *(
            "[[hypothesis]]\n" + tomli_w.dumps({key: row[key] for key in ("id", "claim", *row)})
            for row in form["hypothesis"]
        ),
    ]
    return _HEADER + "\n".join(tables)


def _wrong(why: str) -> UsageError:
    return UsageError("bad-edit", f"{_NAME}: {why}", _HINT)


def _changed(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Return what differs in the new table. A key that was removed becomes blank."""
    blanks = {key: _BLANKS[type(value)] for key, value in old.items() if type(value) in _BLANKS}
    return {key: value for key, value in (blanks | new).items() if value != old.get(key)}


def _hypothesis(row: Any) -> dict[str, Any]:
    if not isinstance(row, dict):
        raise _wrong("each hypothesis is a [[hypothesis]] table")
    found = normalized_keys(row, _NAME, ("id", "status", *Traits.__annotations__), _HINT)
    for key in found.keys() & {"status", "likelihood", "cost", "gain"}:
        found[key] = str(found[key]).strip().lower()
    if wrong := checker(Traits)({key: value for key, value in found.items() if key not in ("id", "status")}):
        raise _wrong(f"{found.get('id', 'a new hypothesis')}{wrong}")
    return found


def apply_edit(topic: Topic, shown: str, edited: bytes, reason: str = "") -> int:
    """Record what differs between the TOML that was `shown` and the `edited` one. Returns how many things did."""
    topic.redactor.keeps_marks = True
    old = parse_toml(shown.encode(), _NAME, _HINT)
    new = normalized_keys(parse_toml(edited, _NAME, _HINT), _NAME, ("reason", "framing", "hypothesis"), _HINT)
    if not new:
        return 0
    reason = str(new.get("reason", "")).strip() or reason
    framing, rows = new.get("framing", old["framing"]), new.get("hypothesis", [])
    if not isinstance(framing, dict) or not isinstance(rows, list):
        raise _wrong("it has one [framing] table, and [[hypothesis]] tables")
    framing = _changed(old["framing"], framing_of(normalized_keys(framing, _NAME, _FRAMING, _HINT)))
    if wrong := checker(Framing)(framing):
        raise _wrong(f"framing{wrong}")
    before = {row["id"]: row for row in old.get("hypothesis", ())}
    topic.refresh()
    present, change = topic.state.framing, framing_change(topic, cast(Framing, framing))
    baseline = require_failure_shown(topic, change) if reason else None
    with writing(topic) as draft:
        draft_framing(draft, change, reason, baseline)
        for row in map(_hypothesis, rows):
            name, status = row.pop("id", None), row.pop("status", None)
            if not name:
                draft_hypothesis(draft, cast(Traits, {"claim": ""} | row), status == "inconclusive")
            elif was := before.pop(topic.state.hypothesis(name).id, None):
                traits = {key: value for key, value in row.items() if value != was.get(key)}
                draft_revision(draft, name, cast(Traits, traits), reason, None if status == was["status"] else status)
            else:
                raise _wrong(f"{name} stands twice; a new hypothesis has no id")
        if before:
            raise _wrong(f'{", ".join(before)} cannot be deleted; set status = "moot"')
        if not reason and any(event.kind != "add" for event in draft.events):
            raise _wrong("a revision needs its reason, at the top of the file or with -m")
    follow_framing(topic, change, present)
    return len(draft.events)
