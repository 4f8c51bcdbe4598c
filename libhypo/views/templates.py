"""Translate a finished message, by finding the template that it was made from.

An English template has {} for each field. Its translation numbers the fields, and may mark them:

    {0}     copied as it is
    {0:w}   copied, and the template fits only if it is one word
    {0:l}   a list of names, as `first_few` writes it
    {0:t}   a message or a label, which is translated if it is known
    {0:T}   the same, and the template fits only if it is known
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

FIELD = re.compile(r"\{(\d)(?::([wltT]))?\}")
_MORE = re.compile(r" and \d+ more\Z")
_WAYS, _DEPTH = 8, 10  # ways to lay one template over a text; messages within messages
_ALLOWANCE, _LOOKUP = 60_000, 100  # characters that one line may cost, beyond a few passes; and the least for a look-up


class Reading(NamedTuple):
    """One way to translate a text. The best knows how the text begins, and then accounts for the most letters."""

    text: str
    knows_start: bool = False
    letters: int = 0


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _joined(left: str, right: str) -> str:
    """Join two parts of a translation. A template leaves a space for English, which two wide characters do without."""
    first, second = left.removesuffix(" "), right.removeprefix(" ")
    return left + right if first[-1:].isascii() or second[:1].isascii() else first + second


def _cuts(text: str, marks: Sequence[str], start: int = 0) -> Iterator[list[str]]:
    """Yield the ways to cut a text at each of the marks in turn. A dead end is met once, so there is no blow-up."""
    if not marks:
        yield [text[start:]]
        return
    at = text.find(marks[0], start)
    while at >= 0:
        rest = None
        for rest in _cuts(text, marks[1:], at + len(marks[0])):
            yield [text[start:at], *rest]
        at = -1 if rest is None else text.find(marks[0], at + 1)


class Translator:
    """`templates` pairs English with its translation. `labels` are whole texts, with no fields."""

    def __init__(self, templates: Iterable[tuple[str, str]], labels: Mapping[str, str], comma: str) -> None:
        pairs = list(templates)
        self._whole = {**labels, **{english: other for english, other in pairs if "{}" not in english}}
        self._templates = [(english.split("{}"), other) for english, other in pairs if "{}" in english]
        self._comma, self._allowance = comma, 0
        self._known: dict[str, Reading | None] = {}

    def __call__(self, message: str) -> str:
        """Translate line by line. After a line that ends in a colon comes a list, or another program's output."""
        lines, is_quoted = [], False
        for line in message.split("\n"):
            self._known, self._allowance = {}, _ALLOWANCE + 4 * len(line)
            found = None if is_quoted and not line.startswith("- ") else self._read(line, _DEPTH)
            lines.append(found.text if found else line)
            is_quoted = is_quoted or line.endswith(":")
        return "\n".join(lines)

    def _read(self, text: str, depth: int) -> Reading | None:
        if text in self._whole:
            return Reading(self._whole[text], True, _letters(text))
        if text not in self._known and depth and self._allowance > 0:
            self._allowance -= max(len(text), _LOOKUP)
            self._known[text] = max(self._readings(text, depth), key=lambda one: one[1:], default=None)
        return self._known.get(text)

    def _readings(self, text: str, depth: int) -> Iterator[Reading]:
        for parts, other in self._templates:
            if text.startswith(parts[0]) and text.endswith(parts[-1], len(parts[0])):
                for fields in islice(_cuts(text[len(parts[0]) : len(text) - len(parts[-1])], parts[1:-1]), _WAYS):
                    if filled := self._filled(other, fields, depth - 1):
                        letters = filled.letters + _letters("".join(parts))
                        yield Reading(filled.text, bool(parts[0]) or filled.knows_start, letters)

    def _filled(self, template: str, fields: Sequence[str], depth: int) -> Reading | None:
        text, *rest = FIELD.split(template)
        knows_start, letters = False, 0
        for number, mark, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            if not (field := self._field(fields[int(number)], mark, depth)):
                return None
            text = _joined(_joined(text, field.text), after) if field.letters else text + field.text + after
            letters += field.letters
            knows_start = knows_start or (number == "0" and field.knows_start)
        return Reading(text, knows_start, letters)

    def _field(self, text: str, mark: str | None, depth: int) -> Reading | None:
        if mark == "l":
            counted = self._read(text, depth) if _MORE.search(text[-30:]) else None
            return Reading(counted.text if counted else text.replace(", ", self._comma))
        found = self._read(text, depth) if mark in ("t", "T") else None
        if found or mark == "T" or (mark == "w" and " " in text):
            return found
        return Reading(text)
