"""A second model's review of a trail. It is kept as rows of the trail, so it needs no topic and travels with it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from libhypo.capabilities.trail.families import families, has_known_family
from libhypo.capabilities.trail.references import REFERENCE, Rows, reference, row_by_number
from libhypo.capabilities.trail.table import Row
from libhypo.errors import Refused, UsageError
from libhypo.protocol.state import State
from libhypo.topic.capability import DecisionRow
from libhypo.topic.growing import growing_file
from libhypo.views.document import Block, Heading, Items, Para, one_line
from libhypo.views.labels import Labels, labels_of

if TYPE_CHECKING:
    from libhypo.topic.topic import Topic

PHASE = "attention"
RECORD = "git hypo trail attention --model NAME [--flag ROW:TEXT]…"
_REVIEWED, _FLAG = "reviewed by ", "flag on "
_AUTHORS_STEPS = ("start", "add", "round", "verdict", "attempt", "rank", "close")


class Flag(NamedTuple):
    row: int
    text: str
    model: str
    superseded: bool


class Attention(NamedTuple):
    """The latest review, with the flags of each model's latest."""

    model: str
    flags: list[Flag]
    unreviewed: int  # rows added since
    is_author_known: bool

    def facts(self) -> dict[str, object]:
        return {
            "model": self.model,
            "flags": [flag._asdict() for flag in self.flags],
            "rowsSince": self.unreviewed,
            "authorKnown": self.is_author_known,
        }


def is_review(row: Row) -> bool:
    """Whether the row belongs to a review, and so is no decision."""
    return row.phase == PHASE and row.decision.startswith((_REVIEWED, _FLAG)) and row.evidence.startswith("row")


def topic_authors(state: State) -> list[str]:
    """Return the actors who did a topic's work, without its reviewers."""
    steps = (event for event in state.events.values() if event.kind in _AUTHORS_STEPS or event.kind.endswith(".add"))
    return list(dict.fromkeys(event.actor for event in steps))


def _flag(rows: Rows, typed: str, model: str) -> DecisionRow:
    number, _, text = typed.partition(":")
    if not text.strip():
        raise UsageError("bad-flag", f"{typed!r} is not ROW:TEXT", "as in: --flag '3:no run shows this'")
    row = row_by_number(rows.all, number)
    return DecisionRow(PHASE, _FLAG + reference(row), text, f"row {row.number}", f"flagged by {model}")


def review_entries(rows: Rows, model: str, flags: Iterable[str], authors: Sequence[str]) -> list[DecisionRow]:
    """Return the rows that record a review."""
    model = one_line(model)
    if not any(letter.isalnum() for letter in re.sub(r"\\[xu][0-9a-f]+", "", model)):
        raise UsageError("no-model", "the review has to name the model that made it", RECORD)
    for author in authors:
        if shared := families(model) & families(author):
            raise Refused(
                "same-family",
                f"{model} is of the same family ({min(shared)}) as the author, {author}",
                "give the output of git hypo trail brief to a model of another family, and name that one",
            )
    if not rows.all:
        raise UsageError("no-row", "the trail has no rows to review", "add one: git hypo trail add -h")
    flagged = [_flag(rows, typed, model) for typed in flags]
    why = f"author: {', '.join(authors) or 'not declared'}"
    result = f"{len(flagged) or 'no'} flag{'s' if len(flagged) != 1 else ''}"
    return [DecisionRow(PHASE, _REVIEWED + model, why, f"rows 1-{len(rows.all)}", result), *flagged]


def latest_attention(rows: Rows) -> Attention | None:
    """Return the latest review, or None if the trail has none."""
    latest, model = None, ""
    by_model: dict[str, list[Flag]] = {}
    for row in filter(is_review, rows.live()):
        if row.decision.startswith(_REVIEWED):
            latest, model = row, row.decision.removeprefix(_REVIEWED)
            by_model.pop(model, None)
            by_model[model] = []
        elif latest and (match := re.fullmatch(_FLAG + REFERENCE, row.decision)):
            flagged = rows.referenced_row(row, match[1], match[2])
            number = flagged.number if flagged else int(match[1])
            by_model[model].append(Flag(number, row.why, model, number in rows.successor))
    if latest is None:
        return None
    # A merge can put rows above a review that never saw them, so the count of those that it saw is what tells.
    seen = re.fullmatch(r"rows 1-([0-9]{1,9})", latest.evidence)
    since = sum(not is_review(row) for row in rows.all[min(int(seen[1]), latest.number) if seen else latest.number :])
    flags = [flag for found in reversed(by_model.values()) for flag in found]
    return Attention(model, flags, since, has_known_family(latest.why))


def section(attention: Attention | None, tr: Labels) -> list[Block]:
    """Return a review as a section of a document, or nothing for None."""
    if attention is None:
        return []
    items = []
    for flag in attention.flags:
        notes = [tr("superseded since")] if flag.superseded else []
        if flag.model != attention.model:
            notes.append(tr("flagged earlier by {model}", model=flag.model))
        items.append(f"{tr('row {n}', n=flag.row)}{tr.colon}{flag.text}" + tr.aside(tr.semicolon.join(notes)))
    blocks = [Heading(2, tr("Attention")), Para(attention.model), Items(items) if items else Para(tr("No flags."))]
    if attention.unreviewed:
        blocks.append(Para(tr("Rows added since this review: {n}.", n=attention.unreviewed)))
    if not attention.is_author_known:
        blocks.append(Para(tr("The author declared no known model, so the family may be the same.")))
    return blocks


def _in_topic(topic: Topic) -> Attention | None:
    path = growing_file(topic.location, topic.layout.trail, is_reading=True)
    return latest_attention(Rows(path)) if path else None


def attention_blocks(topic: Topic) -> list[Block]:
    """Return the section that ends a report, or nothing if no review is recorded."""
    return section(_in_topic(topic), labels_of(topic.state))


def attention_of(topic: Topic) -> dict[str, object] | None:
    """Return the topic's latest review for JSON, or None."""
    attention = _in_topic(topic)
    return attention.facts() if attention else None
