"""Tell where the output of the runs that failed differs from that of the runs that passed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from libhypo.runs.results import stable

_MOST = 20
_FRAMING = r"\W*$|[=_-]{3}|Traceback |\s+(?:File \"|at |def )|[.sxFE]+\s+\[ *\d+%\]"  # of a runner's report


class Difference(NamedTuple):
    red: list[str]  # the first lines that only the red runs have
    green: list[str]


def _masked(line: str) -> str:
    return re.sub(r"\d+", "0", stable(line))


def _only_in(outputs: Sequence[str], others: Sequence[str]) -> list[str]:
    """Return the lines of every output and of none of the others. A number counts only if it is seen to recur."""
    ours, theirs = [output.splitlines() for output in outputs], "\n".join(others).splitlines()
    exact = set(ours[0]).intersection(*ours[1:]).difference(theirs) if len(ours) > 1 else set()
    masked = set.intersection(*(set(map(_masked, lines)) for lines in ours)).difference(map(_masked, theirs))
    telling = (line for line in ours[0] if not re.match(_FRAMING, line) and (line in exact or _masked(line) in masked))
    return list(dict.fromkeys(telling))[:_MOST]


def difference(reds: Sequence[str], greens: Sequence[str]) -> Difference:
    return Difference(_only_in(reds, greens), _only_in(greens, reds))
