"""Read a trail, as this tool, other tools, editors and spreadsheets save it."""

import re
import time
from collections.abc import Iterator
from typing import NamedTuple

from libhypo.capabilities.trail.cells import from_cell
from libhypo.errors import UsageError

COLUMNS = ("ts", "phase", "decision", "why", "evidence", "result")
HEADER = "\t".join(COLUMNS)
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"
HEAD_SIZE = 64 << 10  # the header lies within this many bytes
# The format has no quoting, but spreadsheets add it. With no tab inside, a stray quote cannot swallow a row.
_QUOTED = r'"(?<![^\t\n]")((?:[^"\t]++|"")*+)"(?![^\t\n])'
_TIME = r"([0-9]{4})[-/]([0-9]{2})[-/]([0-9]{2})[Tt ] *([0-9]{1,2})(:[0-9]{2}[0-9:.,]*) ?(?i:(Z|UTC)|([-+][0-9:]+))?"


class Row(NamedTuple):
    number: int  # the first row below the header is 1
    line: int
    ts: str  # in TIME_FORMAT, wherever it can be understood
    phase: str
    decision: str
    why: str
    evidence: str
    result: str
    flaw: str = ""
    lacks: int = 0  # cells; those after a missing one stand in the wrong columns

    @property
    def cells(self) -> tuple[str, ...]:
        return self[2:8]


def _bad(name: str, what: str, hint: str) -> UsageError:
    return UsageError("bad-trail", f"{name} {what}", hint)


def decode(content: bytes, name: str) -> str:
    """Return the text, with every line ending as a newline."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise _bad(
            name,
            "is not UTF-8 text",
            'save it as UTF-8; for a spreadsheet\'s "Unicode text" that is: iconv -f UTF-16 -t UTF-8\n'
            'and for its "Text (tab delimited)" on a Western Windows: iconv -f CP1252 -t UTF-8',
        )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _names(line: str) -> list[str]:
    names = [cell.strip(' "\ufeff').lower() for cell in line.rstrip().split("\t")]
    return ["ts" if name == "timestamp" else name for name in names]


def find_header(text: str, name: str) -> tuple[list[str], int]:
    """Return the names of the file's columns, and how many lines stand above its first row."""
    lines = text[:HEAD_SIZE].split("\n")
    for index, line in enumerate(lines):
        names = _names(line)
        if all(names.count(column) == 1 for column in COLUMNS):
            return names, index + 1
        if len(names) == len(COLUMNS) and utc(names[0]):
            break
    first = next((_names(line) for line in lines if line.strip()), None)
    if first is None or (len(first) == len(COLUMNS) and utc(first[0])):
        return list(COLUMNS), 0
    if any(re.match(r"(?i)\W*ts[ \"]*[^\t\w]+phase[^\t]*$", line) for line in lines):
        raise _bad(name, "has no tabs between its columns", "save it as tab-separated text, not as CSV")
    raise _bad(
        name,
        f"is not a decision trail: it lacks the tab-separated header {' '.join(COLUMNS)}",
        "restore the header, or name another file with --file",
    )


def timestamp(seconds: float) -> str:
    return time.strftime(TIME_FORMAT, time.gmtime(seconds))


def utc(typed: str) -> str:
    """Return a time in TIME_FORMAT, or "" if it is none. Without a zone it is UTC, as the format has it."""
    from datetime import UTC, datetime

    try:
        if len(typed) == 20 and typed[4::3] == "--T::Z":
            datetime.fromisoformat(typed)
            return typed
        match = re.fullmatch(_TIME, typed)
        moment = match and f"{match[1]}-{match[2]}-{match[3]}T{match[4]:0>2}{match[5]}{match[7] or 'Z'}"
        return datetime.fromisoformat(moment or "").astimezone(UTC).strftime(TIME_FORMAT)
    except (ValueError, OverflowError):
        return ""


def _unquoted(match: re.Match[str]) -> str:
    return match[1].replace('""', '"').replace("\n", "\r")  # the breaks still count as lines


def parse(content: bytes, name: str) -> Iterator[Row]:
    """Yield a trail's rows. Blank rows, comments, repeated headers and other columns are skipped."""
    text = decode(content, name)
    names, line = find_header(text, name)
    indexes, width, number = [names.index(column) for column in COLUMNS], len(names), 0
    body = "".join(text.split("\n", line)[line:])
    for record in (re.sub(_QUOTED, _unquoted, body) if '"' in body else body).split("\n"):
        start = line + 1
        line = start + record.count("\r")
        if not record[:1].isdigit():
            if record.startswith(("<<<<<<< ", ">>>>>>> ")):
                raise _bad(f"{name}:{start}", "is in a merge conflict", "keep both sides' rows, and delete the markers")
            if not record.strip() or record.startswith(("#", "```")) or _names(record) == names:
                continue
        cells = record.replace("\r", " ").rstrip().split("\t")
        count, number = len(cells), number + 1
        if count > width:
            cells[width - 1 :] = [" ".join(cells[width - 1 :])]
        cells += [""] * (width - count)
        tidy = from_cell if "'" in record else str.strip
        ts, phase, decision, why, evidence, result = [tidy(cells[index]) for index in indexes]
        is_whole = count <= width and record.count("\t") >= min(width, len(COLUMNS)) - 2
        flaw = "" if is_whole else f"it has {count} cell{'s' if count > 1 else ''}, and the header has {width}"
        lacks = max(0, max(indexes) - record.count("\t"))
        yield Row(number, start, utc(ts) or ts, phase, decision, why, evidence, result, flaw, lacks)
