"""Read what git tells a pre-push hook."""

import re

from libhypo.errors import UsageError

# The local ref is whatever the user typed, spaces too.
_LINE = re.compile(r"(.+) ([0-9a-f]{40}|[0-9a-f]{64}) \S+ (?:[0-9a-f]{40}|[0-9a-f]{64})", re.ASCII)


def pushed_heads(text: str) -> list[tuple[str, str]]:
    """(local ref, object id) for each ref that is pushed. Deletions are left out."""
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
