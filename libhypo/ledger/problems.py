"""What `verify` can find wrong with an archive."""

from typing import NamedTuple


class Problem(NamedTuple):
    kind: str  # damaged, newer, diverged, rule, checksum, layout, stale-view or lost
    file: str
    line: int  # 0 for the whole file
    reason: str
    hint: str
