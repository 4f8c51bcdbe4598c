"""How one row names another: `row 3 #5f0c2a`. The number is for people; the tag finds the row after a merge."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from zlib import crc32

from libhypo.capabilities.trail.store import read_rows
from libhypo.capabilities.trail.table import Row
from libhypo.errors import UsageError
from libhypo.topic.capability import DecisionRow

REFERENCE = r"row #?([0-9]{1,9})(?: #([0-9a-f]{6}))?"
_SUPERSEDES = rf"(?i)(?:^|[\[(])supersedes {REFERENCE}"


def _tag(row: Row) -> str:
    words = f"{row.ts} {row.phase} {row.decision}".replace('"', "").casefold().split()
    return f"{crc32(' '.join(words).encode()) >> 8:06x}"


def reference(row: Row) -> str:
    return f"row {row.number} #{_tag(row)}"


def superseding(entry: DecisionRow, rows: Iterable[Row]) -> DecisionRow:
    """Return the new row, marked as replacing `rows`."""
    marks = [f"[supersedes {reference(row)}]" for row in rows]
    return entry._replace(why=" ".join([entry.why, *marks]))


def row_by_number(rows: Iterable[Row], typed: str) -> Row:
    """Return the row that a user means by `3`, `#3` or `row 3`. Those after it are not read."""
    match, count = re.fullmatch(r"(?i)(?:r|row ?)?#?([0-9]{1,9})", typed.strip()), 0
    for row in rows:
        if match and row.number == int(match[1]):
            return row
        count += 1
    there = f"the rows are 1 to {count}" if count else "it has none"
    raise UsageError("no-row", f"the trail has no row {typed!r}: {there}", "see their numbers: git hypo trail show")


class Rows:
    """A whole trail, with what its rows say of each other."""

    def __init__(self, path: str) -> None:
        self.all = list(read_rows(path))
        self.successor: dict[int, int] = {}  # a superseded row's number: that of the last row to supersede it
        self.dangling: dict[int, str] = {}  # a row's number: its reference to a row that is not there
        for row in self.all:
            for cell in (row.decision, row.why):
                for match in re.finditer(_SUPERSEDES, cell) if "supersedes" in cell.lower() else ():
                    if earlier := self.referenced_row(row, match[1], match[2]):
                        self.successor[earlier.number] = row.number
                    else:
                        self.dangling[row.number] = f"row {match[1]}"

    @cached_property
    def _tagged(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for row in self.all:
            numbers.setdefault(_tag(row), []).append(row.number)
        return numbers

    def referenced_row(self, by: Row, number: str, tag: str | None) -> Row | None:
        """Return the earlier row that `by` refers to. A merge can only have moved it down."""
        position = int(number)
        if tag and 0 < position < by.number and _tag(self.all[position - 1]) != tag.lower():
            moved = self._tagged.get(tag.lower(), [])
            at = bisect_left(moved, position)
            position = moved[at] if at < len(moved) else 0
        return self.all[position - 1] if 0 < position < by.number else None

    def live(self) -> list[Row]:
        """Return the rows that none supersedes."""
        return [row for row in self.all if row.number not in self.successor]
