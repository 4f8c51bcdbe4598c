"""Read JSON Lines in bounded memory, however long a line is."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

LINE_LIMIT = 1 << 20  # a longer line is read with its long strings cut, and has to fit then
_KEPT = 8 << 10  # bytes, at each end of a string
CUT = "\n(cut)\n"  # in a command, the brackets keep any exit status from being attributed


def _pieces(first: bytes, file: BinaryIO) -> Iterator[bytes]:
    """The rest of a line, respelled so that every quote opens or ends a string."""
    piece, held = first, b""
    while piece:
        text = (held + piece).replace(b"\\\\", b"\\u005c").replace(b'\\"', b"\\u0022")
        held = b"\\" if text.endswith(b"\\") else b""
        yield text[: len(text) - len(held)]
        piece = b"" if piece.endswith(b"\n") else file.readline(LINE_LIMIT)


def _ends(string: bytes) -> bytes:
    if len(string) <= 3 * _KEPT:
        return string
    head = re.sub(rb"\\(?:u[0-9a-fA-F]{0,3})?$", b"", string[:_KEPT])
    return head + json.dumps(CUT)[1:-1].encode() + string[-_KEPT:]


def _shortened(pieces: Iterable[bytes]) -> bytes | None:
    """The line with only the two ends of each long string, or None if that is still too long."""
    line, string, is_inside = bytearray(), b"", False
    for piece in pieces:
        for index, part in enumerate(piece.split(b'"') if len(line) <= LINE_LIMIT else ()):
            if index:
                line += string + b'"'
                string, is_inside = b"", not is_inside
            if is_inside:
                string = _ends(string + part)
            else:
                line += part
    return bytes(line) if len(line) <= LINE_LIMIT else None


def read_objects(file: BinaryIO) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """Yield (line number, object), with None for a line that cannot be read. Blank lines are skipped."""
    number = 0
    while line := file.readline(LINE_LIMIT):
        number += 1
        text = _shortened(_pieces(line, file)) if len(line) == LINE_LIMIT else line
        if text is None or not text.isspace():
            try:
                value = json.loads((text or b"").decode("utf-8-sig", errors="replace"))
            except (ValueError, RecursionError):
                value = None
            yield number, value if isinstance(value, dict) else None
