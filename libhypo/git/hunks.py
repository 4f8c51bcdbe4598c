"""Diff buffers in memory. This loads pygit2, which is slow to import: keep it off the quick commands."""

from typing import NamedTuple

import pygit2
from pygit2.enums import DiffOption


class Hunk(NamedTuple):
    """Lines `start` up to `end` of the old text become `lines`."""

    start: int
    end: int
    lines: tuple[bytes, ...]


def lines_of(content: bytes) -> list[bytes]:
    *whole, rest = content.split(b"\n")
    return [line + b"\n" for line in whole] + ([rest] if rest else [])


def hunks(old: bytes, new: bytes) -> list[Hunk]:
    lines, found = lines_of(new), []
    for hunk in pygit2.Patch.create_from(old, new, flag=DiffOption.FORCE_TEXT, context_lines=0).hunks:
        start, first = hunk.old_start - bool(hunk.old_lines), hunk.new_start - bool(hunk.new_lines)
        found.append(Hunk(start, start + hunk.old_lines, tuple(lines[first : first + hunk.new_lines])))
    return found


def patched(old: bytes, kept: list[Hunk]) -> bytes:
    """Return `old` with some of its hunks applied."""
    lines = lines_of(old)
    for hunk in reversed(kept):
        lines[hunk.start : hunk.end] = hunk.lines
    return b"".join(lines)


def line_counts(old: bytes, new: bytes) -> tuple[int, int] | tuple[None, None]:
    """Return the lines added and removed, whatever diff drivers say, or None for binary content."""
    if b"\0" in old[:8000] or b"\0" in new[:8000]:
        return None, None
    found = hunks(old, new)
    return sum(len(hunk.lines) for hunk in found), sum(hunk.end - hunk.start for hunk in found)


def binary_body(old: bytes, new: bytes) -> bytes:
    """Return the change as the body of a binary patch."""
    patch: bytes = pygit2.Patch.create_from(old, new, flag=DiffOption.FORCE_BINARY | DiffOption.SHOW_BINARY).data
    return patch[patch.index(b"GIT binary patch\n") :]


def transplant(old: bytes, new: bytes, onto: bytes) -> bytes | None:
    """Make the change from `old` to `new` in `onto`, another version of `old`. None if the two are entangled.

    Unlike a merge, it tells neighbouring lines apart, and where the change rewrote a line, the change wins.
    """
    if any(b"\0" in content for content in (old, new, onto)):
        return None
    ours, theirs = hunks(old, new), hunks(old, onto)
    rewritten = {line for hunk in ours for line in range(hunk.start, hunk.end)}
    dropped, inserted = set(rewritten), {hunk.start: hunk.lines for hunk in ours}
    for hunk in theirs:
        span = set(range(hunk.start, hunk.end))
        if hunk in ours or (span and span <= rewritten):
            continue
        is_inside = {hunk.start - 1, hunk.start} <= rewritten
        if hunk.lines and (span & rewritten or is_inside or any(line in inserted for line in span - {hunk.start})):
            return None
        dropped |= span
        mine = inserted.get(hunk.start, ())
        inserted[hunk.start] = hunk.lines + mine if hunk.start in rewritten else mine + hunk.lines
    lines = lines_of(old)
    kept = [
        line
        for number in range(len(lines) + 1)
        for line in (*inserted.get(number, ()), *lines[number : number + (number not in dropped)])
    ]
    return b"".join(line if line.endswith(b"\n") else line + b"\n" for line in kept[:-1]) + b"".join(kept[-1:])


def merges_cleanly(old: bytes, ours: bytes, theirs: bytes) -> bool:
    """Whether git would merge two versions of a file. It takes changes that touch for a conflict."""
    if ours == theirs or any(b"\0" in content or not content for content in (old, ours, theirs)):
        return ours == theirs
    mine = hunks(old, ours)
    return all(
        one == other or one.end < other.start or other.end < one.start for other in hunks(old, theirs) for one in mine
    )
