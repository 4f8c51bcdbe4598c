"""The stdin of a pre-push hook."""

import os
import sys

from libhypo.errors import UsageError
from libhypo.scope.push import pushed_heads

_LIMIT = 64 << 20


def read_pushed_heads() -> list[tuple[str, str]]:
    if sys.stdin is None or os.isatty(0):
        raise UsageError(
            "usage",
            "--pre-push reads the lines that git gives a pre-push hook, and stdin is a terminal or closed",
            "for one commit, use --head REF",
        )
    return pushed_heads(sys.stdin.buffer.read(_LIMIT).decode("utf-8-sig", "surrogateescape"))
