"""Pick the few lines of a transcript that say why a run failed."""

import re

from libhypo.runs import runners
from libhypo.runs.failures import cause_line, key_line
from libhypo.runs.printed import readable

REMARK = "git-hypo: "  # begins what the tool adds to a transcript

_LINES = 10
_TAIL = 2
_GREEN_LINES = 3
_REACH = 200
_TELLING = r"(?i:\b(?:expected|wanted|want|got|received|actual)\b|\bassert)|--- FAIL"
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


def _start(text: str) -> int:
    """Return where the explanation of the failure begins."""
    if (remark := text.rfind("\n" + REMARK)) >= 0:
        return remark + 1
    if shown := next(runners.signs("shows", text), None):
        return text.rfind("\n", 0, shown.start()) + 1
    if (key := text.rfind(key_line(text))) < 0:
        return len(text)
    frame = text.rfind('\n  File "', max(0, key - 400), key)
    return (frame if frame >= 0 else text.rfind("\n", 0, key)) + 1


def _gap(count: int) -> list[str]:
    return [f"[… {count} {'line' if count == 1 else 'lines'}]"] if count else []


def _explanation(text: str, lines: list[str], useful: list[int]) -> list[int]:
    """Return the numbers of the lines that explain the failure, from among the `useful` ones."""
    first = text.count("\n", 0, _start(text))
    after = [index for index in useful if index >= first][:_REACH]
    chosen = after[:_LINES] if len(after) >= _LINES else useful[-_LINES:]
    if any(re.match(_DIFF_HEAD, lines[index]) for index in chosen):
        changed = [index for index in after[2:] if re.match(_CHANGED, lines[index])]
        return [*after[:2], *changed][:_LINES] if changed and changed[-1] > chosen[-1] else chosen
    telling = [index for index in useful if re.search(_TELLING, lines[index][:1000])]
    if not telling or not set(chosen).isdisjoint(telling) or cause_line("\n".join(lines[i] for i in chosen)):
        return chosen
    at = useful.index(next((index for index in telling if index >= first), telling[-1]))  # past what the test logged
    return useful[max(0, at - _LINES // 2) :][:_LINES]


def excerpt(text: str, has_failed: bool) -> str:
    """Return the failure's explanation and the last lines. A mark says how many lines are left out at each cut."""
    text = readable(text)
    lines = text.split("\n")
    useful = [index for index, line in enumerate(lines) if not re.match(_NOISE, line[:1000])]
    chosen = useful if has_failed else useful[-_GREEN_LINES:]
    if len(chosen) > _LINES + _TAIL:
        chosen = _explanation(text, lines, useful[:-_TAIL]) + useful[-_TAIL:]
    ranks, shown, last = {index: rank for rank, index in enumerate(useful)}, [], -1
    for index in chosen:
        is_cut = ranks[index] != ranks.get(last, -1) + 1
        shown += [*_gap((index - last - 1) * is_cut), lines[index][:_WIDTH] + "…" * (len(lines[index]) > _WIDTH)]
        last = index
    return "\n".join(shown)
