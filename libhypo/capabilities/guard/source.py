"""One version of a source file. A parse is the costly part, so only the text that could matter gets one."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from functools import cache, cached_property

from libhypo.capabilities.guard.languages import Language, Patterns
from libhypo.capabilities.guard.sites import Declared, Site, Tree

_ABOVE = 3  # lines, which tell one handler from its twin around other code
_FLAT = re.compile(rb"(?:\n.*){0,12}")
_FIRST_MEMBER = re.compile(rb"(?m)^[\w ]*\b(?:class|interface|enum|record|namespace) [^{};]*\{\s*\n([ \t]+)")
_COMMENTING = (b"/*", b"*/", b"=begin", b"<<")


@cache
def _block(indent: int) -> re.Pattern[bytes]:
    """Match deeper lines, and the blank lines, comments and brackets among them."""
    return re.compile(rb"(?:(?:\n[ \t]*(?:[{)#/].*)?(?=\n))*+\n[ \t]{%d,}\S.*)*+" % (indent + 1))


def _common_start(one: bytes, other: bytes) -> int:
    if other.startswith(one):
        return len(one)
    return bisect_left(range(1, len(one) + 1), True, key=lambda length: not other.startswith(one[:length]))


def _is_closed(text: bytes, language: Language) -> bool:
    """Whether every string and comment that can span lines seems to end in it."""
    return text.rfind(b"/*") <= text.rfind(b"*/") and not any(text.count(mark) % 2 for mark in language.long_quotes)


class SourceFile:
    """`content` is the whole file, or the part of it below `skipped` lines."""

    def __init__(self, content: bytes, language: Language, declared: Declared, skipped: int = 0) -> None:
        self.content, self.language, self._declared, self._skipped = content, language, declared, skipped

    def part(self, content: bytes = b"", skipped: int = 0) -> SourceFile:
        return SourceFile(content, self.language, self._declared, skipped)

    def _trigger_lines(self) -> list[tuple[int, int]]:
        content, found = self.content, set()
        for word in self.language.triggers:
            end = 0
            while (at := content.find(word, end)) >= 0:
                end = content.find(b"\n", at) % (len(content) + 1)
                found.add((content.rfind(b"\n", 0, at) + 1, end))
        return sorted(found)

    def _has_trigger(self) -> bool:
        return any(map(self.content.__contains__, self.language.triggers))

    def _window(self, start: int, end: int) -> bytes:
        """Return a line that holds a trigger, with the block under it and a few lines above."""
        content, line = self.content, self.content[start:end]
        below = _block(len(line) - len(line.lstrip())).match(content, end)
        if not (below and below[0]):
            below = _FLAT.match(content, end)
        for _ in range(_ABOVE):
            start = content.rfind(b"\n", 0, max(0, start - 1)) + 1
        return content[start : below.end() if below else end]

    def _windows(self) -> Counter[bytes]:
        return Counter(self._window(*line) for line in self._trigger_lines())

    def could_add_to(self, old: SourceFile) -> bool:
        """Whether a site may be here that `old` lacks. Code can also come out of a comment or a string."""
        if not self._has_trigger():
            return False
        if not old._has_trigger() or not self._windows() <= old._windows():
            return True
        marks = (*self.language.long_quotes, *_COMMENTING)
        return any(self.content.count(mark) < old.content.count(mark) for mark in marks)

    def _search(self, rules: list[Patterns]) -> tuple[list[tuple[Site, str]], list[range]]:
        text = self.content.decode("utf-8-sig", "replace")
        tree, lines = Tree(text, self.language, self._skipped, self._declared), text.split("\n")
        return [(site, lines[site.line - self._skipped - 1].strip()) for site in tree.sites(rules)], tree.broken_spans()

    @cached_property
    def _parsed(self) -> tuple[list[tuple[Site, str]], list[range]]:
        return self._search(self.language.rules) if self._has_trigger() else ([], [])

    def sites(self) -> list[tuple[Site, str]]:
        """Return the sites, each with the text of its line."""
        return self._parsed[0]

    def bare_sites(self) -> list[tuple[Site, str]]:
        """Return the statements whose errors, if they have any, nothing checks."""
        return self._search(self.language.bare)[0]

    def is_understood(self) -> bool:
        return not self._parsed[1]

    def first_unparsed(self, old: SourceFile) -> int:
        """Return the first line, of those that could matter, with syntax that the grammar lacks; else 0."""
        broken = {line for span in self._parsed[1] for line in span}
        if not broken:
            return 0
        number, counted, known = self._skipped + 1, 0, old._windows()
        for start, end in self._trigger_lines():
            number, counted = number + self.content.count(b"\n", counted, start), start
            if number in broken and self._window(start, end) not in known:
                return number
        return 0


@cache
def _top(language: Language, indent: bytes) -> re.Pattern[bytes]:
    """Match a blank line, and the start of a definition."""
    return re.compile(b"\n\n" + (indent + rb"[\w@/\[]" if indent else b"|\n\n".join(map(re.escape, language.tops))))


def narrowed(old: SourceFile, new: SourceFile) -> tuple[SourceFile, SourceFile]:
    """Return both versions, without the definitions at the start and at the end that they share."""
    was, now, language = old.content, new.content, new.language
    member = _FIRST_MEMBER.search(now) if language.within else None
    if not ((member or language.tops) and was and now):
        return old, new
    top, first = _top(language, member[1] if member else b""), member.start() if member else 0
    start = _common_start(was, now)
    while start > 0:
        blank = now.rfind(b"\n\n", first, start)
        start = blank + 2
        if blank >= 0 and top.match(now, blank) and (start == len(was) or top.match(was, blank)):
            break
        start = blank + 1
    shared = _common_start(was[start:][::-1], now[start:][::-1])
    end = top.search(now, max(first, len(now) - shared))
    tail = len(now) - end.start() - 2 if end else 0
    head, was, now = now[:start], was[start : len(was) - tail], now[start : len(now) - tail]
    if not all(_is_closed(text, language) for text in ((head, was, now) if tail else (head,))):
        return old, new
    skipped = head.count(b"\n")
    if member:  # the class that the cut left open is opened again on the blank line above, and closed below
        opening, closing = ((language.within + b"\n") if head else b""), (b"}" if tail else b"")
        was, now, skipped = opening + was + closing, opening + now + closing, skipped - bool(head)
    return old.part(was, skipped), new.part(now, skipped)
