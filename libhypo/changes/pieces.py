"""Take a change apart into files, hunks and lines, and put some of them together again."""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from libhypo.git.hunks import Hunk, hunks, lines_of, patched
from libhypo.git.objects import Change, Entry, Objects

_NO_CODE = rb"\s*(?:(?:#(?!\w|!)|//|/\*|\* |\*/|-- ).*)?\s*"
_TEXT_LIMIT = 1 << 20
_ALIGNED = 2000  # lines of a hunk, beyond which they are not matched with the old ones


def is_code(line: bytes) -> bool:
    """Whether a line is neither blank nor a comment."""
    return not re.fullmatch(_NO_CODE, line)


class Piece(NamedTuple):
    """A hunk, or with none a whole file."""

    path: str
    line: int  # on the new side
    hunk: Hunk | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Diff:
    """The hunks, without context, of the first `most` text files that the changes edit or add."""

    def __init__(self, objects: Objects, changes: Sequence[Change], most: int | None = None) -> None:
        self._objects, self.changes = objects, {change.path: change for change in changes}
        files = [c for c in changes if c.new and c.new.is_file and (not c.old or c.old.mode == c.new.mode)][:most]
        blobs = objects.blobs(entry for change in files for entry in change[1:])
        files = [c for c in files if all(len(blobs[one]) < _TEXT_LIMIT and b"\0" not in blobs[one] for one in c[1:])]
        self._old = {path: lines_of(blobs[old]) for path, old, _ in files}
        self._hunks = {path: hunks(blobs[old], blobs[new]) for path, old, new in files}
        self._entries: dict[object, Entry] = {}

    def pieces(self, path: str) -> list[Piece]:
        found, shift = [], 0
        for hunk in self._hunks.get(path, ()):
            found.append(Piece(path, max(1, hunk.start + shift + bool(hunk.lines)), hunk))
            shift += len(hunk.lines) - (hunk.end - hunk.start)
        return found or [Piece(path, 1)]

    def removed(self, piece: Piece) -> Sequence[bytes]:
        return self._old[piece.path][piece.hunk.start : piece.hunk.end] if piece.hunk else ()

    def is_code(self, piece: Piece) -> bool:
        """Whether it changes more than comments and blank lines."""
        lines = (*self.removed(piece), *piece.hunk.lines) if piece.hunk else ()
        return not piece.hunk or any(map(is_code, lines))

    def lines(self, piece: Piece) -> list[Piece]:
        """Split a hunk into the lines that it replaces one for one, and the statements that it adds or removes."""
        old, hunk = self.removed(piece), piece.hunk
        if not hunk or (old and not old[-1].endswith(b"\n") and len(old) != len(hunk.lines)):
            return [piece]
        return [
            Piece(piece.path, piece.line + first, Hunk(hunk.start + start, hunk.start + end, hunk.lines[first:last]))
            for start, end, first, last in _edits(old, hunk.lines)
        ]

    def entry(self, path: str, pieces: Collection[Piece]) -> Entry | None:
        """Return a file with only these pieces of its change, which may be whole hunks or their lines."""
        _, old, new = self.changes[path]
        kept = [
            piece.hunk for piece in sorted(pieces, key=lambda one: (one.hunk or ())[:2] + (one.line,)) if piece.hunk
        ]
        if not (kept and new) or kept == self._hunks[path]:
            return new if pieces else old
        if (key := (path, *kept)) not in self._entries:
            self._entries[key] = self._objects.store(patched(b"".join(self._old[path]), kept), new.mode)
        return self._entries[key]


def _edits(old: Sequence[bytes], new: Sequence[bytes]) -> Iterator[tuple[int, int, int, int]]:
    """Yield the old and the new lines of each edit. Lines are matched by their first word, as a pin's name is."""
    blocks: Sequence[tuple[str, int, int, int, int]] = [("", 0, len(old), 0, len(new))]
    if len(old) != len(new) and max(len(old), len(new)) <= _ALIGNED:
        first, second = ([re.findall(rb"^\W*[\w.-]*", line)[0] for line in side] for side in (old, new))
        blocks = SequenceMatcher(None, first, second).get_opcodes()
    for _, start, end, at, to in blocks:
        if end - start == to - at:
            yield from ((start + step, start + step + 1, at + step, at + step + 1) for step in range(end - start))
        elif start == end:
            yield from ((start, end, at + a, at + b) for a, b in _statements(new[at:to]))
        elif at == to:
            yield from ((start + a, start + b, at, to) for a, b in _statements(old[start:end]))
        else:
            yield start, end, at, to


def _statements(lines: Sequence[bytes]) -> Iterator[tuple[int, int]]:
    """Yield the runs of lines that begin at the outermost indentation, each with what it holds or decorates."""
    depths = [len(line) - len(line.lstrip()) if line.strip() else None for line in lines]
    outermost, start = min((depth for depth in depths if depth is not None), default=0), 0
    for index in range(1, len(lines)):
        goes_on = re.match(rb"\s*(?:[\])}{]|(?:else|elif|except|finally|end|fi|done)\b)", lines[index])
        if depths[index] == outermost and not goes_on and not lines[index - 1].lstrip().startswith(b"@"):
            yield start, index
            start = index
    yield start, len(lines)
