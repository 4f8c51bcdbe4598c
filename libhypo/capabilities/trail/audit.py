"""Check a trail against the repository, the clock and what ran."""

import os
import re
import time
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from libhypo.capabilities.trail.attention import is_review
from libhypo.capabilities.trail.citations import Cited, cited_in
from libhypo.capabilities.trail.claims import Claim, claim_of
from libhypo.capabilities.trail.corroboration import ClaimResult, corroborate, worst
from libhypo.capabilities.trail.evidence import NEVER, CitationResolver, CitationStatus
from libhypo.capabilities.trail.history import misplaced, out_of_order, written_on_branches
from libhypo.capabilities.trail.locate import Trail
from libhypo.capabilities.trail.references import Rows, superseding
from libhypo.capabilities.trail.table import Row, timestamp, utc
from libhypo.capabilities.trail.unmentioned import Commit, unmentioned_commits
from libhypo.evidence.pointers import Pointer
from libhypo.git.checkout import open_checkout
from libhypo.topic.capability import DecisionRow
from libhypo.views.document import one_line

PHASE = "audit"
_CLOCK_SKEW = 60  # seconds that another machine's clock may be ahead
_Statuses = list[tuple[str, CitationStatus]]  # of one evidence cell, by the text of each citation


class Remark(NamedTuple):
    row: Row
    kind: str  # unchecked, or a problem: unresolved, temporary, prose, malformed, bad-time, future, out-of-order
    reason: str


class Audit(NamedTuple):
    live: list[Row]
    problems: list[Remark]
    unchecked: list[Remark]
    claims: dict[Row, ClaimResult]
    unmentioned: list[Commit]
    unread: list[str]

    @property
    def faults(self) -> dict[Row, list[str]]:
        """Each row that does not stand, with the reasons."""
        found: dict[Row, list[str]] = {}
        for problem in self.problems:
            found.setdefault(problem.row, []).append(problem.reason)
        for row, judgment in self.claims.items():
            if judgment.verdict == "contradicted":
                found.setdefault(row, []).append(f"contradicted: {judgment.reason}")
        return dict(sorted(found.items()))


def _is_correction(row: Row) -> bool:
    return row.phase == PHASE and re.fullmatch(r"row [0-9]+", row.evidence) is not None and "[supersedes " in row.why


def _realigned(row: Row) -> Row:
    """Return a row that lacks one or two cells, with the last one that cites something as its evidence."""
    if row.lacks not in (1, 2):
        return row
    cells = list(row.cells[1 + bool(utc(row.ts)) : -row.lacks])
    first = int(bool(utc(row.ts)))  # what stands first after a time and a phase is the decision
    found = [cited_in(cell) for cell in cells]
    pointing = [at for at, one in enumerate(found) if one.commands or any(cited.is_sure for cited in one.citations)]
    naming = [at for at, one in enumerate(found) if one.names]
    at = max([at for at in pointing if at >= first] or [at for at in naming if at >= first] or [len(cells) - 1])
    return row._replace(evidence=cells[at], result=" ".join(cells[at + 1 :]), flaw="")


def _time_problems(rows: Sequence[Row], resolver: CitationResolver, path: str) -> Iterator[Remark]:
    now = timestamp(time.time() + _CLOCK_SKEW)
    timed = []
    for row in rows:
        if utc(row.ts) and row.ts <= now:
            timed.append(row)
        elif utc(row.ts) or utc(f"{row.ts}T00:00+14:00") > now:
            yield Remark(row, "future", f"its timestamp {row.ts} is in the future")
        elif utc(f"{row.ts}T00:00"):
            yield Remark(row, "unchecked", f"its timestamp {row.ts} has no time of day")
        elif not row.flaw:
            yield Remark(row, "bad-time", f"its timestamp {row.ts[:40]!r} is not a time such as {now[:11]}09:00:00Z")
    excused = written_on_branches(resolver.checkout, path, timed) if path and out_of_order(timed) else set()
    for row, other in misplaced([row for row in timed if row.number not in excused]).items():
        side = "above" if other.number < row.number else "below"
        yield Remark(row, "out-of-order", f"its timestamp {row.ts} is out of order: {other.ts} stands {side} it")


def _weighed(found: Cited, known: Mapping[Pointer, CitationStatus], resolver: CitationResolver) -> _Statuses:
    """Return what one cell cites. What is not found is a fault only if the cell can mean nothing else by it."""
    names = [one.text for one in found.citations if " " in one.text and known[one.pointer].kind == "resolves"]
    statuses, is_elsewhere, is_other_project = [], False, False
    for one in found.citations:
        status = known[one.pointer]
        is_cited = one.is_sure and not any(one.text in name.split() for name in names)
        is_gone = status.kind == "temporary" and " " not in one.text
        if not (is_cited or is_gone or status.kind == "resolves"):
            continue
        is_plain = one.is_plain and not (is_elsewhere if status.reason == NEVER else is_other_project)
        if status.kind == "unresolved" and (one.is_disowned or not (status.is_certain or is_plain)):
            status = CitationStatus("unchecked", f"{status.reason}, but it may mean something else")
        elif one.anchor and status.path and not resolver.has_anchor(status.path, one.anchor):
            status = CitationStatus("unchecked", f"the file is there, but {one.anchor} is not found in it")
        is_elsewhere |= status.is_elsewhere
        is_other_project |= status.is_elsewhere and status.kind == "unchecked" and one.pointer.kind != "url"
        statuses.append((one.text, status))
    return statuses


def _citation_statuses(cited: Mapping[str, Cited], resolver: CitationResolver) -> dict[str, _Statuses]:
    """For each evidence cell, what it cites. A file that has changed since may stand in a commit of the same cell."""
    known = resolver.statuses({one.pointer for found in cited.values() for one in found.citations})
    past: dict[str, list[tuple[str, Pointer]]] = {}
    for cell, found in cited.items():
        pointers = [one.pointer for one in found.citations if one.is_sure]
        commits = [known[pointer].commit for pointer in pointers if known[pointer].commit][:10]
        missing = [one for one in pointers if one.kind in ("line", "path") and known[one].kind != "resolves"]
        past[cell] = [(commit, pointer) for pointer in missing for commit in commits]
    existing = resolver.found_in_commits({pair for pairs in past.values() for pair in pairs})
    statuses = {}
    for cell, found in cited.items():
        committed = {pair[1]: CitationStatus("resolves") for pair in past[cell] if pair in existing}
        statuses[cell] = _weighed(found, ChainMap(committed, known), resolver)
    return statuses


def _remarks(row: Row, statuses: _Statuses, cited: Cited, judgment: ClaimResult | None) -> Iterator[Remark]:
    commands, lack = cited.commands, f"it lacks {'a cell' if row.lacks == 1 else f'{row.lacks} cells'}"
    if row.lacks and (commands or statuses or cited.names):
        yield Remark(row, "unchecked", f"{lack}; this is taken for its evidence: {one_line(row.evidence, 80)}")
    for text, status in dict(statuses).items():
        if status.kind != "resolves":
            verb = " does not resolve" if status.kind == "unresolved" else ""
            yield Remark(row, status.kind, f"{text}{verb}: {status.reason}")
    if commands and judgment is None:
        yield from (Remark(row, "unchecked", f"`{command}`: a command needs --transcript") for command in commands)
    elif commands and judgment and not judgment.has_run and not statuses:
        yield Remark(row, "unresolved", f"`{commands[0]}` does not resolve: nothing shows that it had run")
    elif commands or statuses:
        return
    elif cited.names:
        yield Remark(row, "unchecked", f"{one_line(cited.names[0], 80)}: it is no file, commit or known command")
    elif row.lacks:
        yield Remark(row, "malformed", f"{lack}, and none of the others is evidence")
    else:
        reason = f"its evidence is only prose: {row.evidence[:80]}" if row.evidence else "it has no evidence"
        yield Remark(row, "prose", reason)


def _judge_by_ledger(claim: Claim, statuses: _Statuses) -> ClaimResult | None:
    """A run that the tool made is in no transcript. Its own record answers for it."""
    runs = [status.run for _, status in statuses if status.run]
    if not runs or claim.commands:
        return None
    last = max(reversed(runs), key=lambda run: run.time)
    reason = f"run {last.id[:8]} is {last.data['outcome']} in the ledger"
    if last.data["outcome"] == "broken" or claim.ending != "pass" or "check" not in last.data:
        return ClaimResult("unknown", reason)
    return ClaimResult("supported" if last.data["outcome"] == "green" else "contradicted", reason)


def _judge_rows(
    rows: Sequence[Row], cited: Mapping[str, Cited], transcripts: Sequence[str]
) -> tuple[dict[Row, tuple[Claim, ClaimResult]], list[str]]:
    """A row that cites no known command goes by a guess that did run, or by a script whose outcome it states."""
    asked = []
    for row in rows:
        _, commands, guesses, _ = cited[row.evidence]
        readings = [commands] if commands else [[], *([guess] for guess in guesses)]
        asked += [(row, claim) for reading in readings if (claim := claim_of(row, reading))]
    judgments, unread = corroborate(asked, transcripts)
    judged: dict[Row, tuple[Claim, ClaimResult]] = {}
    guessed: dict[Row, dict[ClaimResult, Claim]] = {}
    for (row, claim), judgment in zip(asked, judgments, strict=True):
        found = cited[row.evidence]
        if found.commands or not set(claim.commands).intersection(found.guesses):
            judged[row] = claim, judgment
        elif judgment.has_run or (claim.ending and claim.commands[0].endswith(".sh")):
            guessed.setdefault(row, {})[judgment] = claim
    judged |= {row: (claims[worst(claims)], worst(claims)) for row, claims in guessed.items()}
    return dict(sorted(judged.items())), unread


def audit(trail: Trail, rows: Rows, base: str | None, transcripts: Sequence[str]) -> Audit:
    """Check the live rows: their evidence, their times, and with `transcripts`, their claims.

    With `base`, also list the commits since then that no row mentions.
    """
    checkout, path = trail.checkout or open_checkout("."), trail.from_root
    resolver = CitationResolver(checkout, list(dict.fromkeys(("", os.path.dirname(path)))))
    standing = [_realigned(row) for row in rows.live()]
    live = [row for row in standing if not is_review(row)]
    decisions = [row for row in live if not row.flaw and not _is_correction(row)]
    cited = {cell: cited_in(cell) for cell in {row.evidence for row in decisions}}
    statuses = _citation_statuses(cited, resolver)
    missed = list(unmentioned_commits(resolver, base, rows.all, path)) if base is not None else []
    judged, unread = _judge_rows(decisions, cited, transcripts) if transcripts else ({}, [])
    judgments = {
        row: _judge_by_ledger(claim, statuses[row.evidence]) or found for row, (claim, found) in judged.items()
    }
    remarks = [Remark(row, "malformed", row.flaw) for row in live if row.flaw]
    for row in live:
        if lost := rows.dangling.get(row.number):
            remarks.append(Remark(row, "unresolved", f"the row that it supersedes ({lost}) was changed or removed"))
    for row in decisions:
        found = cited[row.evidence]
        if row in judged and judgments[row].has_run:
            found = found._replace(commands=judged[row][0].commands)
        remarks += _remarks(row, statuses[row.evidence], found, judgments.get(row))
    remarks = sorted([*remarks, *_time_problems(standing, resolver, path)], key=lambda remark: remark.row.number)
    problems = [remark for remark in remarks if remark.kind != "unchecked"]
    unchecked = [remark for remark in remarks if remark.kind == "unchecked"]
    return Audit(live, problems, unchecked, judgments, missed, unread)


def corrections(found: Audit) -> list[DecisionRow]:
    """Return rows that put the audit's findings on record. They invent no evidence and no reason."""
    entries = []
    for row, reasons in found.faults.items():
        is_refuted = row in found.claims and found.claims[row].verdict == "contradicted"
        result = "contradicted" if is_refuted else "unverified"
        entry = DecisionRow(PHASE, f"correction: {row.decision}", "; ".join(reasons), f"row {row.number}", result)
        entries.append(superseding(entry, [row]))
    for commit in found.unmentioned:
        why = f"no row mentioned this {commit.kind}"
        entries.append(
            DecisionRow(PHASE, commit.subject or "(no subject)", why, f"commit {commit.id[:12]}", "unexplained")
        )
    return entries
