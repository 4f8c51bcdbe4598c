"""Check a trail against the repository, the clock and what ran."""

import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from libhypo.capabilities.trail.attention import is_review
from libhypo.capabilities.trail.citations import Cited, cited_in
from libhypo.capabilities.trail.claims import Claim, claim_of
from libhypo.capabilities.trail.corroboration import ClaimResult, corroborate, worst
from libhypo.capabilities.trail.evidence import CitationResolver, CitationStatus
from libhypo.capabilities.trail.history import out_of_order, written_on_branches
from libhypo.capabilities.trail.locate import Trail
from libhypo.capabilities.trail.references import Rows, superseding
from libhypo.capabilities.trail.table import Row, timestamp, utc
from libhypo.capabilities.trail.unmentioned import Commit, unmentioned_commits
from libhypo.evidence.pointers import Pointer
from libhypo.git.checkout import open_checkout
from libhypo.topic.capability import DecisionRow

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


def _time_problems(rows: Rows, resolver: CitationResolver, path: str) -> Iterator[Remark]:
    now = timestamp(time.time() + _CLOCK_SKEW)
    timed = []
    for row in rows.live():
        if not utc(row.ts):
            yield Remark(row, "bad-time", f"its timestamp {row.ts[:40]!r} is not a time such as {now[:11]}09:00:00Z")
        elif row.ts > now:
            yield Remark(row, "future", f"its timestamp {row.ts} is in the future")
        else:
            timed.append(row)
    early = out_of_order(timed)
    excused = written_on_branches(resolver.checkout, path, timed) if early and path else set()
    for row, later in early.items():
        if row.number not in excused:
            yield Remark(row, "out-of-order", f"its timestamp {row.ts} is out of order: {later} stands above it")


def _citation_statuses(cited: Mapping[str, Cited], resolver: CitationResolver) -> dict[str, _Statuses]:
    """For each evidence cell, what it cites. A file that has changed since may stand in a commit of the same cell."""
    known = resolver.statuses({one.pointer for found in cited.values() for one in found.citations})
    past: dict[tuple[str, Pointer], list[tuple[str, Pointer]]] = {}
    for cell, found in cited.items():
        pointers = [one.pointer for one in found.citations if one.is_sure]
        commits = [known[pointer].commit for pointer in pointers if known[pointer].commit]
        for pointer in pointers:
            if pointer.kind in ("line", "path") and known[pointer].kind == "unresolved":
                past[cell, pointer] = [(commit, pointer) for commit in commits[:10]]
    existing = resolver.found_in_commits({pair for pairs in past.values() for pair in pairs})
    in_commits = {key for key, pairs in past.items() if existing.intersection(pairs)}
    statuses = {}
    for cell, found in cited.items():
        names = [one.text for one in found.citations if " " in one.text and known[one.pointer].kind == "resolves"]
        statuses[cell] = [
            (text, CitationStatus("resolves") if (cell, pointer) in in_commits else known[pointer])
            for text, pointer, is_sure in found.citations
            if (is_sure and not any(text in name.split() for name in names))
            or known[pointer].kind == "resolves"
            or (known[pointer].kind == "temporary" and " " not in text)
        ]
    return statuses


def _remarks(row: Row, statuses: _Statuses, commands: list[str], judgment: ClaimResult | None) -> Iterator[Remark]:
    for text, status in dict(statuses).items():
        if status.kind != "resolves":
            verb = " does not resolve" if status.kind == "unresolved" else ""
            yield Remark(row, status.kind, f"{text}{verb}: {status.reason}")
    if commands and judgment is None:
        yield from (Remark(row, "unchecked", f"`{command}`: a command needs --transcript") for command in commands)
    elif commands and judgment and not judgment.has_run and not statuses:
        yield Remark(row, "unresolved", f"`{commands[0]}` does not resolve: nothing shows that it had run")
    elif not commands and not statuses:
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
        _, commands, guesses = cited[row.evidence]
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
    checkout = trail.checkout or open_checkout(".")
    path = trail.path.removeprefix(checkout.root + "/") if trail.path.startswith(checkout.root + "/") else ""
    resolver = CitationResolver(checkout, list(dict.fromkeys(("", os.path.dirname(path)))))
    live = [row for row in rows.live() if not is_review(row)]
    decisions = [row for row in live if not _is_correction(row)]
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
        commands = judged[row][0].commands if row in judged and judgments[row].has_run else cited[row.evidence].commands
        remarks += _remarks(row, statuses[row.evidence], commands, judgments.get(row))
    remarks = sorted([*remarks, *_time_problems(rows, resolver, path)], key=lambda remark: remark.row.number)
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
