"""Take in any amount of output with bounded memory."""

import re
from collections.abc import Mapping
from hashlib import sha256

KEPT = 32 << 10  # of the head, and of the tail
MARGIN = 8 << 10  # more at each cut, so that redaction sees a secret that straddles it
_OVERLAP = 8 << 10  # how far a pattern may reach back over a block's edge
WHOLE_LIMIT = 16 << 20  # of output in which every test is seen
_BLOCK = 1 << 20
_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][A-Z0-9])"


def plain(output: bytes) -> str:
    """Text without colours, with LF for every line ending."""
    text = output.decode(errors="backslashreplace").replace("\r\n", "\n").replace("\r", "\n")
    return re.sub(_ESCAPES, "", text) if "\x1b" in text else text


class Capture:
    """Keeps the head, the tail, the size and the checksum, and looks for `patterns` in all of it."""

    def __init__(self, patterns: Mapping[str, re.Pattern[str]]) -> None:
        self.head, self.tail, self.size = b"", b"", 0
        self.sha256 = sha256()
        self.found: dict[str, str] = {}  # the last match of each pattern: its first group, if it has one
        self._patterns = dict(patterns)
        self._unread, self._whole = bytearray(), bytearray()

    @property
    def is_cut(self) -> bool:
        return self.size > len(self.head) + len(self.tail)

    def feed(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self.sha256.update(chunk)
        if self.size <= WHOLE_LIMIT:
            self._whole += chunk
        else:
            self._whole.clear()
        room = KEPT + MARGIN - len(self.head)
        self.head += chunk[:room]
        self.tail = (self.tail + chunk[room:])[-(KEPT + MARGIN) :]
        if self._patterns:
            self._unread += chunk
            if len(self._unread) > _BLOCK:
                # Search whole lines where there are any, so that ^ and $ mean what they say.
                end = self._unread.rfind(b"\n", _BLOCK // 2) + 1 or len(self._unread)
                self._search(bytes(self._unread[:end]))
                start = self._unread.rfind(b"\n", end - 2 * _OVERLAP, end - _OVERLAP) + 1 or end - _OVERLAP
                del self._unread[:start]

    def close(self) -> None:
        self._search(bytes(self._unread))
        self._unread.clear()

    def _search(self, block: bytes) -> None:
        text = plain(block)
        for name, pattern in list(self._patterns.items()):
            for match in pattern.finditer(text):
                self.found[name] = (match[1] if pattern.groups else match[0]) or ""
                if name == "expect":  # one match settles it
                    del self._patterns[name]
                    break

    def whole(self) -> str:
        """Return all of the output, if it is within the limit. Else it is the head and the tail."""
        return plain(bytes(self._whole)) if self._whole else self.text()

    def text(self) -> str:
        return plain(self.head + (b"\n" if self.is_cut else b"") + self.tail)
