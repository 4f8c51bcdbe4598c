"""Look for what runners.toml describes. That file says what each key means."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, Literal

Sign = Literal[
    "asserted",
    "setup",
    "unstarted",
    "teardown",
    "runner",
    "missing",
    "typo",
    "misuse",
    "origin",
    "denied",
    "refused",
    "crashed",
    "empty",
    "idle",
    "stopped",
    "unreached",
    "replayed",
    "shows",
    "fails",
]
Row = dict[str, Any]


@cache
def _table() -> dict[str, Row]:
    import tomllib

    with open(os.path.join(os.path.dirname(__file__), "runners.toml"), "rb") as file:
        return tomllib.load(file)


def rows() -> dict[str, Row]:
    return {name: row for name, row in _table().items() if name != "words"}


@cache
def _states() -> dict[str, str]:
    return {word: state for state, words in _table()["words"].items() for word in words.split()}


def state_of(row: Row, word: str) -> str | None:
    """Return the state that a runner means by a word."""
    word = "".join(word.lower().split())
    return row.get("words", {}).get(word) or _states().get(word)


@cache
def needle(pattern: str) -> str:
    """Return text that every match holds. Looking for it first spares compiling and running most patterns."""
    flat = re.sub(r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]", "\0", pattern)
    while (outer := re.sub(r"\([^()]*\)", "\0", flat)) != flat:
        flat = outer
    return "" if "|" in flat else max(re.split(r".(?:[?*]|\{[\d,]+\})|[\0.^$+?]", flat), key=len)


def matches(pattern: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(pattern, text, re.MULTILINE) if needle(pattern) in text else iter(())


def found_in(row: Row, key: str, text: str) -> Iterator[re.Match[str]]:
    return (match for pattern in row.get(key, ()) for match in matches(pattern, text))


def signs(sign: Sign, text: str) -> Iterator[re.Match[str]]:
    """Yield where any runner's sign stands, in the order of the table."""
    return (match for row in rows().values() for match in found_in(row, sign, text)) if text else iter(())


def has(sign: Sign, text: str) -> bool:
    return next(signs(sign, text), None) is not None


def last(sign: Sign, text: str) -> int:
    """Return where the last such sign ends, or 0 if there is none."""
    return max((match.end() for match in signs(sign, text)), default=0)
