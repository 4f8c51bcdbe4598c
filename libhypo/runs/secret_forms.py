"""Find known secrets in text, in the forms in which programs print them.

The text is searched once for eight-byte pieces of all forms together, so the time does not grow with their number.
"""

import os
import re
from binascii import b2a_base64
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, compress, count
from typing import NamedTuple

from libhypo.runs.secrets import SHORTEST, is_weak, is_word, is_wordlike

_PIECE = 8
_BLOCK = 1024
_LONG_PHRASE = 16  # words of this length are known by their two ends
_CUT = r"\.\.\.|…|\[\d+ chars\]".encode()
_LINE_START = rb"\n[ \t]*(?:E +)?(?:[>|+-] +)?"
_GAPS = b" \t\r\n"
# What many secrets have in common: a vendor's prefix, the header of a JWT, and a URL's scheme, host and port.
_SLASH = r"(?:\\?/|%2[Ff])"
_HOST = rf"[\w.-]*+(?:(?::|%3[Aa])\d+)?(?:{_SLASH}|$|(?=\?))"
_COMMON = (
    rf"^(?:[a-z]{{2,10}}\d{{0,2}}[-_])+|^eyJ[\w-]*\.|\w{{1,20}}(?::|%3[Aa]){_SLASH}{{2}}(?:{_HOST})?|(?:@|%40){_HOST}"
)
_JOINT = r"""[-_./:,"'{}\s]"""
_WORD = rf"{_JOINT}*((?<![^\W_])(?:[A-Z]?[a-z]{{3,}}|[A-Z]{{3,}})(?![^\W_])|[A-Z]?[a-z]{{5,}}){_JOINT}*"


class Span(NamedTuple):
    start: int
    end: int
    name: str
    value: str  # the whole secret


class _Form(NamedTuple):
    name: str
    value: str
    text: bytes
    source: str  # the text before it was encoded
    width: float  # bytes of the form for each byte of the source
    has_pieces: bool


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _printed(value: str, raw: bytes) -> list[str]:
    """Return a value as it is, escaped, and line by line."""
    if value.isascii() and value.isalnum():
        return [value]
    import json
    from html import escape
    from urllib.parse import quote, quote_plus

    quoted = [quote(raw, ""), quote(raw), quote_plus(raw), json.dumps(value)[1:-1], escape(value)]
    quoted += [re.sub(r"%\w\w", lambda match: match[0].lower(), quoted[0]), quoted[3].replace("/", r"\/")]
    quoted += [json.dumps(value, ensure_ascii=False)[1:-1], repr(value)[1:-1], repr(raw)[2:-1]]
    quoted += [value.replace("'", r"'\''"), value.replace("'", "'\"'\"'")]
    quoted += [raw.decode(errors="backslashreplace"), raw.decode(errors="replace")]
    return [value, *quoted, *(line for line in value.splitlines() if len(line) >= SHORTEST and line[0].isalnum())]


def _forms(name: str, value: str) -> Iterator[_Form]:
    raw, is_strong = os.fsencode(value), not is_weak(value)
    for text in dict.fromkeys(_printed(value, raw)):
        yield _Form(name, value, _bytes(text), text, 1, is_strong or len(value) >= _LONG_PHRASE)
    encoded: dict[bytes, float] = dict.fromkeys((raw.hex().encode(), raw.hex().upper().encode()), 2)
    for shift in range(3):  # only the characters that do not depend on what stands before and after it
        core = b2a_base64(bytes(shift) + raw)[(0, 2, 3)[shift] : (shift + len(raw)) * 4 // 3]
        encoded |= dict.fromkeys((core, core.replace(b"+", b"-").replace(b"/", b"_")), 4 / 3)
    yield from (_Form(name, value, text, value, width, is_strong) for text, width in encoded.items() if len(text) >= 6)


def _numbers(data: bytes, start: int, size: int) -> memoryview:
    """Return the pieces of four or eight bytes that lie end to end from `start`, as numbers."""
    view = memoryview(data)[start : start + max(0, len(data) - start) // size * size]
    return view.cast("I") if size == 4 else view.cast("Q")


def _is_inside_word(data: bytes, start: int, end: int) -> bool:
    before, after = data[max(0, start - 8) : start], data[end : end + 2]
    is_opened = re.search(rb"(?:\\[nrt]|\\x\w\w|\\u\w{4}|%\w\w|\[[\d;]*m|(?:^|\s)-[a-zA-Z])\Z", before)
    joint = rb"[_-]?" if data[start:end].isalpha() else b""  # only a plain word is taken for part of a longer name
    is_glued = re.search(rb"[A-Za-z0-9]%s\Z" % joint, before) and not is_opened
    return bool(is_glued or re.match(joint + rb"[A-Za-z0-9]", after))


def places_before(gaps: Iterable[tuple[int, int]]) -> Callable[[int], int]:
    """Return what maps an index in a text without these stretches to its index in the text with them."""
    starts, removed = [], [0]
    for start, end in gaps:
        starts.append(start - removed[-1])
        removed.append(removed[-1] + end - start)
    return lambda index: index + removed[bisect_right(starts, index)]


class Finder:
    def __init__(self, secrets: Iterable[tuple[str, str]]) -> None:
        forms = [form for name, value in secrets for form in _forms(name, value)]
        self._short = [form for form in forms if len(form.text) < _PIECE]
        self._forms = [form for form in forms if len(form.text) >= _PIECE]
        indexed = [form.text if form.has_pieces else form.text[:_PIECE] for form in self._forms]
        self._all, self._starts = b"\xff".join(indexed), [0, *accumulate(len(text) + 1 for text in indexed)]
        self._halves = set[int]().union(*(_numbers(self._all, start, 4) for start in range(4)))
        self._pieces = set[int]().union(*(_numbers(self._all, start, _PIECE) for start in range(_PIECE)))
        self._owners: dict[bytes, list[tuple[_Form, int]]] = {}
        self._masks: dict[str, bytearray] = {}

    def find(self, text: str) -> list[Span]:
        """Return where secrets stand in a text. The spans may overlap."""
        if not self._forms and not self._short:
            return []
        data = _bytes(text)
        spans = [*self._short_spans(data), *self._spans(data, False)]
        # Wrapped lines and hex dumps put blanks into a value.
        packed = re.sub(_LINE_START, b"", data).translate(None, _GAPS)
        if len(packed) < len(data) and (found := list(self._spans(packed, True))):
            place = places_before(gap.span() for gap in re.finditer(rb"%s|[ \t\r]+" % _LINE_START, data))
            spans += [span._replace(start=place(span.start), end=place(span.end - 1) + 1) for span in found]
        return spans if len(data) == len(text) else _in_characters(data, spans)

    def _short_spans(self, data: bytes) -> Iterator[Span]:
        for form in self._short:
            at = data.find(form.text)
            while at >= 0:
                if self._is_whole(form, data, at):
                    yield Span(at, at + len(form.text), form.name, form.value)
                at = data.find(form.text, at + 1)

    def _hits(self, data: bytes) -> Iterator[int]:
        """Yield where a piece of a form starts. Each piece holds four bytes that start at a multiple of four."""
        for start in range(0, len(data), _BLOCK):
            block = data[start : start + _BLOCK + _PIECE - 1]
            if not self._halves.isdisjoint(_numbers(block, 0, 4)):
                hits: list[int] = []
                for shift in range(_PIECE):
                    if not self._pieces.isdisjoint(pieces := _numbers(block, shift, _PIECE)):
                        hits += compress(count(start + shift, _PIECE), map(self._pieces.__contains__, pieces))
                yield from sorted(hits)

    def _spans(self, data: bytes, is_packed: bool) -> Iterator[Span]:
        done = 0
        for at in self._hits(data):
            if at + _PIECE <= done:
                continue
            for form, offset in self._owners_of(data[at : at + _PIECE]):
                if is_packed and form.width == 1 and is_weak(form.value):
                    continue
                if (end := self._end(form, offset, data, at, is_packed)) > done:
                    done = end
                    yield Span(at, end, form.name, form.value)

    def _owners_of(self, piece: bytes) -> list[tuple[_Form, int]]:
        """Return the forms that hold a piece, and where."""
        if piece not in self._owners:
            owners, at = [], -1
            while (at := self._all.find(piece, at + 1)) >= 0:
                index = bisect_right(self._starts, at) - 1
                owners.append((self._forms[index], at - self._starts[index]))
            self._owners[piece] = owners
        return self._owners[piece]

    def _end(self, form: _Form, offset: int, data: bytes, at: int, is_packed: bool) -> int:
        """Return where the secret text ends that starts with a piece of this form, or 0 if the text is ordinary."""
        if not offset and data.startswith(form.text, at):
            return at + len(form.text) if is_packed or self._is_whole(form, data, at) else 0
        if not form.has_pieces:
            return 0
        piece = os.path.commonprefix((form.text[offset:], data[at : at + len(form.text) - offset])) or b""
        end = at + len(piece)
        if cut := not offset and re.compile(_CUT).match(data, end):
            for size in range(min(200, len(form.text) - len(piece)), 2, -1):
                if data.startswith(form.text[-size:], cut.end()):
                    return cut.end() + size
        is_trivial = len(set(piece)) <= 2 or piece.lower() in b"01234567890123456789abcdefghijklmnopqrstuvwxyz"
        if is_trivial or len(piece) < _PIECE * form.width or is_weak(form.value):
            return 0
        margin = form.width > 1  # an encoded piece has parts of the neighbouring bytes
        first, last = int(offset / form.width) + margin, int((offset + len(piece)) / form.width) - margin
        return end if 0 in self._ordinary(form.source)[first:last] else 0

    def _is_whole(self, form: _Form, data: bytes, at: int) -> bool:
        return form.width > 1 or not (is_wordlike(form.value) and _is_inside_word(data, at, at + len(form.text)))

    def _ordinary(self, source: str) -> bytearray:
        """Return a 1 for each byte of a secret that other text has too, such as a word or a host."""
        if source not in self._masks:
            text = _bytes(source).decode("latin-1")
            mask = bytearray(len(text))
            words = (match for match in re.finditer(_WORD, text) if is_word(match[1]))
            for match in (*re.finditer(_COMMON, text), *words):
                mask[match.start() : match.end()] = b"\1" * len(match[0])
            self._masks[source] = mask
        return self._masks[source]


def _in_characters(data: bytes, spans: list[Span]) -> list[Span]:
    """Return spans of UTF-8 bytes as spans of the text."""
    if not spans:
        return spans
    place, last, index = {}, 0, -1  # the character that each byte belongs to
    for at in sorted({at for span in spans for at in (span.start, span.end - 1)}):
        index += len(data[last : at + 1].translate(None, bytes(range(0x80, 0xC0))))
        place[at], last = index, at + 1
    return [span._replace(start=place[span.start], end=place[span.end - 1] + 1) for span in spans]
