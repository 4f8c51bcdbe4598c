"""Put what an inquiry found into words, for a terminal and for a topic's board."""

import re
from collections.abc import Callable, Iterator

from libhypo.changes.pieces import is_code
from libhypo.errors import first_few
from libhypo.experiments.why.examiner import Finding, Kind
from libhypo.experiments.why.inquiry import Explanation
from libhypo.views.document import Block, Items, Listing, Para, Strong, one_line
from libhypo.views.labels import Labels

_CLAIMS: dict[Kind, str] = {
    "edits": "the uncommitted edits at {} break it",
    "ignored-files": "the ignored {} breaks it",
    "test-order": "it fails after {}",
    "environment": "it depends on the variable {}",
    "seed": "it fails every time with {}",
    "commit": "{} brought it in",
}
_UNDOING = {"cures": "undoing the commit cures HEAD", "does-not-cure": "undoing the commit does not cure HEAD"}
_HEAD = r'(?:---|\+\+\+) "?(?:[ab]/|/dev/null)'
_WIDTH = 200
_PATCH_LINES, _RED_LINES, _GREEN_LINES = 6, 3, 1


def claim(finding: Finding) -> str:
    hunks = first_few([cause.name for cause in finding.causes], 3) if finding.kind == "commit" else ""
    return _CLAIMS[finding.kind].format(one_line(finding.subject, _WIDTH)) + f", at {hunks}" * bool(hunks)


def evidence(finding: Finding) -> str:
    reds, runs, other_reds, other_runs = finding.trial
    trial = f"with it, {reds} of {runs} runs failed; without it, {other_reds} of {other_runs}"
    return "; ".join(filter(None, [trial, finding.remark, _UNDOING.get(finding.undoing or "")]))


def _edited_lines(patch: str, tr: Labels) -> str:
    lines = [line for line in patch.splitlines() if line[:1] in "+-" and line[1:].strip() and not re.match(_HEAD, line)]
    lines = [line for line in lines if is_code(line[1:].encode())] or lines
    more = [tr("… {n} more lines", n=len(lines) - _PATCH_LINES + 1)] * (len(lines) > _PATCH_LINES)
    return "\n".join([*(line[:_WIDTH] for line in lines[: _PATCH_LINES - len(more)]), *more])


def finding_blocks(finding: Finding, redact: Callable[[str], str], tr: Labels) -> Iterator[Block]:
    yield Para(Strong(tr("cause"), "confirmed"), tr.colon, tr.message(redact(claim(finding))))
    if lines := _edited_lines(redact(finding.patch.decode(errors="replace")), tr):
        yield Listing(lines, "diff")
    yield Para(tr("evidence"), tr.colon, one_line(tr.message(redact(evidence(finding))), 2 * _WIDTH))


def difference_blocks(found: Explanation, tr: Labels) -> Iterator[Block]:
    if found.difference and any(found.difference):
        sides = (tr("red"), found.difference.red[:_RED_LINES]), (tr("green"), found.difference.green[:_GREEN_LINES])
        yield Para(tr("where a red run and a green run first differ") + tr.colon.strip())
        yield Listing("\n".join(f"{side:6}{one_line(line, _WIDTH)}" for side, lines in sides for line in lines))


def reply_blocks(found: Explanation, redact: Callable[[str], str], tr: Labels) -> Iterator[Block]:
    """Yield what was ruled out, and what could not be tried. Kinds with one reason share a line."""
    excluded = {kind: reply.evidence for kind, reply in found.excluded.items()}
    unsettled = {
        kind: reply.reason for kind, reply in found.unsettled.items() if found.kind in ("seed", "unknown", "broken")
    }
    for title, reasons in ((tr("ruled out"), excluded), (tr("not settled"), unsettled)):
        kinds: dict[str, list[str]] = {}
        for kind, reason in reasons.items():
            kinds.setdefault(reason, []).append(tr.message(kind))
        if kinds:
            yield Para(title + tr.colon.strip())
            yield Items(
                tr.comma.join(named) + tr.colon + one_line(tr.message(redact(why)), 2 * _WIDTH)
                for why, named in kinds.items()
            )
