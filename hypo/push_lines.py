"""Read what git tells a pre-push hook on stdin."""

import os
import re
import sys

from libhypo.errors import UsageError

_LIMIT = 64 << 20
# The local ref is whatever the user typed, spaces too.
_LINE = re.compile(r"(.+) ([0-9a-f]{40}|[0-9a-f]{64}) \S+ (?:[0-9a-f]{40}|[0-9a-f]{64})", re.ASCII)


def read_pushed_heads() -> list[tuple[str, str]]:
    """Return (local ref, object id) for each ref that is pushed. Deletions are left out."""
    if sys.stdin is None or os.isatty(0):
        raise UsageError(
            "usage",
            "--pre-push reads the lines that git gives a pre-push hook, and stdin is a terminal or closed",
            "for one commit, use --head REF",
        )
    text = sys.stdin.buffer.read(_LIMIT).decode("utf-8-sig", "surrogateescape")
    heads = []
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.strip(" \t\r")):
            continue
        if not (match := _LINE.fullmatch(line)):
            raise UsageError(
                "bad-push-line",
                f"line {number} of stdin is not a pre-push line: {line[:200]!r}",
                "pass on the hook's stdin unchanged: LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID",
            )
        if match[2].strip("0"):
            heads.append((match[1], match[2]))
    return heads
