"""How hypotheses, rounds and runs are named."""

import re

from libhypo.errors import UsageError


def parse_hypothesis(name: str | int) -> int:
    """Return a hypothesis's number. `H1`, `h1`, `H01` and `1` are one id."""
    match = re.fullmatch(r"[Hh]?([0-9]{1,9})", str(name).strip())
    if not match:
        raise UsageError("bad-id", f"{name!r} is not a hypothesis id, such as H1", "see the ids: git hypo board")
    return int(match[1])


def is_claim(text: str) -> bool:
    """Whether this is a claim in words, and no id: neither a right one, nor one with a slip such as H1x, Hl or R02."""
    return not re.fullmatch(r"(?:[A-Za-z]{0,2}[\W_]?[0-9]+[A-Za-z]?|[Hh]+[A-Za-z]?|\W)*+", text)


def node_name(round_number: int, hypothesis: int) -> str:
    return f"R{round_number:02}-H{hypothesis:02}"


def short(event_id: str) -> str:
    """Return the start of an id, by which a run or any other event is named. It stays unique when two clones merge."""
    return event_id[:8]
