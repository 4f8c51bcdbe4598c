"""One version of a source file. It is parsed only if its text, near where errors are handled, has changed."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache, cached_property

from libhypo.guard.languages import Language
from libhypo.guard.sites import Site, Tree

_ABOVE = 3  # lines, which tell one handler from its twin around other code
_FLAT = re.compile(rb"(?:\n.*){0,12}")
_QUOTING = (b'"""', b"'''", b"/*", b"*/", b"`", b"=begin", b"<<")


@cache
def _block(indent: int) -> re.Pattern[bytes]:
    """Deeper lines, and the blank lines, comments and brackets among them."""
    return re.compile(rb"(?:(?:\n[ \t]*(?:[{)#/].*)?(?=\n))*\n[ \t]{%d,}\S.*)*" % (indent + 1))


class Source:
    def __init__(self, content: bytes, language: Language) -> None:
        self.content, self.language = content.replace(b"\r\n", b"\n"), language

    @cached_property
    def _trigger_lines(self) -> list[tuple[int, int]]:
        content, found = self.content, set()
        for word in self.language.triggers:
            end = 0
            while (at := content.find(word, end)) >= 0:
                end = content.find(b"\n", at) % (len(content) + 1)
                found.add((content.rfind(b"\n", 0, at) + 1, end))
        return sorted(found)

    def _window(self, start: int, end: int) -> bytes:
        content, line = self.content, self.content[start:end]
        below = _block(len(line) - len(line.lstrip())).match(content, end)
        if not (below and below[0]):
            below = _FLAT.match(content, end)
        for _ in range(_ABOVE):
            start = content.rfind(b"\n", 0, max(0, start - 1)) + 1
        return content[start : below.end() if below else end]

    @cached_property
    def windows(self) -> Counter[bytes]:
        """Each line that holds a trigger word, with the block under it."""
        return Counter(self._window(*line) for line in self._trigger_lines)

    def could_add_to(self, old: Source) -> bool:
        """Whether a site may be here that `old` lacks. Code can also come out of a comment or a string."""
        if not (self._trigger_lines and old._trigger_lines):
            return bool(self._trigger_lines)
        return not self.windows <= old.windows or any(
            self.content.count(mark) < old.content.count(mark) for mark in _QUOTING
        )

    @cached_property
    def _text(self) -> str:
        return self.content.decode("utf-8-sig", "replace")

    @cached_property
    def lines(self) -> list[str]:
        return self._text.split("\n")

    @cached_property
    def _parsed(self) -> tuple[list[Site], list[range]]:
        if not self._trigger_lines:
            return [], []
        tree = Tree(self._text, self.language)
        return tree.sites(), tree.broken_spans()

    @property
    def is_parsed(self) -> bool:
        return "_parsed" in vars(self)

    @property
    def sites(self) -> list[Site]:
        return self._parsed[0]

    def first_unparsed(self, old: Source) -> int:
        """The first line, of those that could matter, with syntax that the grammar lacks; else 0."""
        broken, number, counted = {line for span in self._parsed[1] for line in span}, 1, 0
        for start, end in self._trigger_lines if broken else ():
            number, counted = number + self.content.count(b"\n", counted, start), start
            if number in broken and self._window(start, end) not in old.windows:
                return number
        return 0
