"""A trail's file: read it whole, or add rows to its end."""

import fcntl
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from libhypo.capabilities.trail.cells import to_line
from libhypo.capabilities.trail.table import COLUMNS, HEAD_SIZE, HEADER, Row, decode, find_header, parse, timestamp
from libhypo.errors import Failed, UsageError
from libhypo.topic.capability import DecisionRow

TRAIL_LIMIT = 64 << 20
ADD = "git hypo trail add PHASE DECISION WHY EVIDENCE RESULT"


def _require_room(path: str, size: int) -> None:
    if size > TRAIL_LIMIT:
        raise Failed(
            "too-large",
            f"{path} passes the limit of {TRAIL_LIMIT >> 20} MiB for a trail",
            f"go on in a new one: {ADD} --task NAME",
        )


@contextmanager
def _locked(path: str, flags: int, lock: int) -> Iterator[tuple[int, int]]:
    """The open file and its size. No symlink is followed, since a clone could bring one."""
    if os.path.lexists(path) and not stat.S_ISREG(os.lstat(path).st_mode):
        raise UsageError("not-a-file", f"{path} is not a regular file", "name the trail itself with --file")
    descriptor = os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o666)
    try:
        fcntl.flock(descriptor, lock)
        yield descriptor, os.fstat(descriptor).st_size
    finally:
        os.close(descriptor)


def read_rows(path: str, name: str = "") -> Iterator[Row]:
    """Read a trail. An error in its content calls it `name`, by default its path."""
    if not os.path.lexists(path):
        raise UsageError("no-trail", f"there is no trail at {path}", f"name one with --file or --task, or: {ADD}")
    with _locked(path, os.O_RDONLY, fcntl.LOCK_SH) as (descriptor, size):
        _require_room(name or path, size)
        return parse(os.pread(descriptor, size, 0), name or path)


def _continuation(descriptor: int, size: int, path: str) -> tuple[list[str], str, str]:
    """The file's columns, its line ending, and what must precede a new row. Only its two ends are read."""
    head = os.pread(descriptor, HEAD_SIZE, 0)
    if size > HEAD_SIZE:
        head = head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1] or head
    text = decode(head, path)
    ending = "\r\n" if b"\r\n" in head else "\r" if b"\r" in head and b"\n" not in head else "\n"
    is_mid_line = text and os.pread(descriptor, 1, size - 1) not in b"\r\n"
    is_blank = size <= HEAD_SIZE and not text.strip()
    missing = ending if is_mid_line else ""
    if is_blank:
        missing += HEADER + ending
    return find_header(text, path)[0], ending, missing


def append(path: str, entries: Iterable[DecisionRow], redact: Callable[[str], str]) -> list[dict[str, str]]:
    """Add all of the rows or none, and return them. The time is taken under the lock, so it never runs backwards."""
    texts = [[redact(text) for text in entry] for entry in entries]
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with _locked(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, fcntl.LOCK_EX) as (descriptor, size):
        names, ending, lead = _continuation(descriptor, size, path)
        now = timestamp(time.time())
        rows = [dict(zip(COLUMNS, (now, *cells), strict=True)) for cells in texts]
        lines = "".join(to_line(row.get(name, "") for name in names) + ending for row in rows)
        rest = (lead + lines).encode(errors="backslashreplace")
        _require_room(path, size + len(rest))
        try:
            while rest:
                rest = rest[os.write(descriptor, rest) :]
        except OSError:
            os.ftruncate(descriptor, size)
            raise
    return rows
