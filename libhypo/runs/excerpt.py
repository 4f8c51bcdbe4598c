"""Pick the few lines of a transcript that say why a run failed."""

import re

from libhypo.runs import runners
from libhypo.runs.failures import key_line
from libhypo.runs.printed import readable

REMARK = "git-hypo: "  # begins what the tool adds to a transcript

_LINES = 10
_TAIL = 2
_GREEN_LINES = 3
_DIFF_REACH = 200
_DIFF_HEAD = r"\s*(?:E\s+)?(?:- Expected|\+ (?:expected|actual) - )"
_CHANGED = r"\s*(?:E\s+)?[-+]"
_WIDTH = 160
# Rules, frames of the runner, tables of coverage, and the lines round a failing one in a listing.
_NOISE = (
    r"[\s=_^~⎯─.-]*$|\s*(?:at |❯ )?.*(?:\bnode:internal|\bnode:async|/node_modules/).*:\d+\)?$|\s+\d* ?\|(?: |$)"
    r"|\s*(?:duration_ms|Snapshots|Time|Ran all test suites|Start at|Duration)\b|[#ℹ] (?:\w+ 0$|duration_ms)"
    r"|[^|]*\|[ \d.-]+\|[ \d.-]+\|"
    r"|\tat (?:org\.(?:junit|gradle|apache)|java\.base|jdk\.)"
)


def _start(text: str) -> int | None:
    """Return where the explanation of the failure begins."""
    if (remark := text.rfind("\n" + REMARK)) >= 0:
        return remark + 1
    if shown := next(runners.signs("shows", text), None):
        return text.rfind("\n", 0, shown.start()) + 1
    if (key := text.rfind(key_line(text))) < 0:
        return None
    frame = text.rfind('\n  File "', max(0, key - 400), key)
    return (frame if frame >= 0 else text.rfind("\n", 0, key)) + 1


def _without_context(indices: list[int], lines: list[str]) -> list[int]:
    """Return the first lines of a failure, and then only the lines of its diff that differ."""
    return [*indices[:2], *(index for index in indices[2:] if re.match(_CHANGED, lines[index]))][:_LINES]


def _gap(count: int) -> list[str]:
    return [f"[… {count} {'line' if count == 1 else 'lines'}]"] if count else []


def excerpt(text: str, has_failed: bool) -> str:
    """Return the failure's explanation and the last lines. A mark says how many lines are left out at each cut."""
    text = readable(text)
    lines = text.splitlines()
    useful = [index for index, line in enumerate(lines) if not re.match(_NOISE, line[:1000])]
    chosen = useful[-(_LINES + _TAIL if has_failed else _GREEN_LINES) :]
    if (
        has_failed
        and chosen
        and (start := _start(text)) is not None
        and (first := text.count("\n", 0, start)) < chosen[0]
    ):
        after = [index for index in useful[:-_TAIL] if index >= first][:_DIFF_REACH]
        changed = [index for index in after[_LINES:] if re.match(_CHANGED, lines[index])]
        is_diff = changed and any(re.match(_DIFF_HEAD, lines[index]) for index in after[:_LINES])
        chosen = (after[:_LINES] if not is_diff else _without_context(after, lines)) + useful[-_TAIL:]
    ranks, shown, last = {index: rank for rank, index in enumerate(useful)}, [], -1
    for index in chosen:
        is_cut = ranks[index] != ranks.get(last, -1) + 1
        shown += [*_gap((index - last - 1) * is_cut), lines[index][:_WIDTH] + "…" * (len(lines[index]) > _WIDTH)]
        last = index
    return "\n".join(shown)
