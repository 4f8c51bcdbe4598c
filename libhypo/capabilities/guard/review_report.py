"""The review report: status, counts, target, each class with all its instances, limitations, and the rule."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from libhypo.capabilities.guard.review_file import read_review
from libhypo.capabilities.guard.statuses import OPEN, OTHER_FAILURE, FindingStatus, finding_statuses, sign_offs
from libhypo.capabilities.guard.surfaces import sensitive_among
from libhypo.capabilities.guard.views import finding_message, location
from libhypo.capabilities.guard.work import Work
from libhypo.errors import first_few
from libhypo.protocol.ids import short
from libhypo.views.document import Code, Para, Span, one_line, visible
from libhypo.views.labels import Labels, labels_in
from libhypo.views.plain import escape_ci_commands, plain
from libhypo.views.runs import command_text

_SURFACE = "acceptance-surface"  # the class of an unapproved edit to one


def _rule(tr: Labels) -> str:
    return tr(
        "FAIL needs a finding whose command is red, and does not fail that way at the base, or an unapproved edit to "
        "an acceptance surface. PASS needs a review of exactly this change, and no finding that is unreproduced or "
        "was last run on other code. All else is INCOMPLETE. A pre-existing defect never fails a review."
    )


def _label(finding: FindingStatus) -> str:
    return "pre-existing" if finding.status == "pre-existing" else str(finding.event.data["severity"])


def _evidence(finding: FindingStatus, tr: Labels) -> list[str | Span]:
    if not finding.runs:
        return [tr("no command was run")]
    now, *before = finding.runs
    phrases = [tr("{outcome} in run {id}", outcome=tr(now.data["outcome"]), id=short(now.id))]
    for run in before:
        if (run.data["outcome"], run.data["reason"]) == ("red", OTHER_FAILURE):
            phrases.append(tr("at the base another failure in run {id}", id=short(run.id)))
        else:
            phrases.append(tr("at the base {outcome} in run {id}", outcome=tr(run.data["outcome"]), id=short(run.id)))
    return [tr.comma.join(phrases), tr.colon, Code(command_text(now.data["check"]["command"]))]


def _by_class(found: Sequence[FindingStatus]) -> dict[str, list[FindingStatus]]:
    """Group findings by class, the gravest first. Letter case and separators do not make another class."""
    classes: dict[str, list[FindingStatus]] = {}
    spelling: dict[str, str] = {}
    for finding in sorted(found, key=lambda one: (_label(one), one.event.data["path"], one.event.data["line"])):
        title = one_line(finding.event.data["title"])
        key = title.casefold().replace("_", " ").replace("-", " ")
        classes.setdefault(spelling.setdefault(key, title), []).append(finding)
    return classes


def _section(found: Sequence[FindingStatus], tr: Labels) -> Iterator[str]:
    for title, instances in _by_class(found).items():
        yield f"- {title}"
        for one in instances:
            where = f"[{tr(_label(one))}] {one_line(location(one))}"
            evidence = tr.bracketed([one.name, tr.semicolon, *_evidence(one, tr)])
            line = Para(f"  - {where} {finding_message(one, tr)}", *evidence)
            yield plain([line]).removesuffix("\n")


def finding_facts(finding: FindingStatus) -> dict[str, Any]:
    data = finding.event.data
    return {
        "id": finding.name,
        "severity": data["severity"],
        "path": data["path"],
        "line": data["line"],
        "class": data["title"],
        "message": finding_message(finding, Labels()),
        "status": finding.status,
        "reproduced": finding.status in ("reproduced", "pre-existing"),
        "preExisting": finding.status == "pre-existing",
        "reviewer": finding.event.actor,
        "runs": [short(run.id) for run in finding.runs],
    }


def _surface_facts(paths: Sequence[str], tr: Labels) -> list[dict[str, Any]]:
    """Return unapproved edits to surfaces as findings. No one records them, so no one can withdraw them."""
    same: dict[str, Any] = {"severity": "P1", "line": 1, "class": _SURFACE, "status": "unapproved", "reviewer": None}
    same |= {"reproduced": True, "preExisting": False, "runs": []}
    message = tr("This acceptance surface was changed without the user's approval.")
    return [{"id": f"A{number}", "path": path, "message": message, **same} for number, path in enumerate(paths, 1)]


def _summary(counts: dict[str, int], tr: Labels) -> str:
    return tr.comma.join(tr("{n} {kind}", n=count, kind=tr(label)) for label, count in counts.items() if count) or tr(
        "No findings."
    )


def _doubts(work: Work, reviewers: Sequence[str], stale: Sequence[str], tr: Labels) -> Iterator[str]:
    """Yield what keeps the work from PASS, apart from its findings."""
    done = work.command("finding", "--done", "-m TEXT")
    if not work.paths and work.option:
        yield tr("Nothing has changed since the merge base, so there is nothing to review.")
    elif not work.paths:
        yield tr("The topic has changed nothing. To review its branch as a whole, add --base REF.")
    elif not reviewers and (earlier := sign_offs(work.state)):
        yield tr(
            "The code has changed since {actor} reviewed it. After a new review: {command}",
            actor=earlier[-1].actor,
            command=done,
        )
    elif not reviewers:
        yield tr("Nobody has reviewed this change. After a review: {command}", command=done)
    if stale:
        again = work.command("finding", "--recheck")
        yield tr("The code has changed since the run of {ids}: {command}", ids=", ".join(stale), command=again)
    for one in finding_statuses(work.state):
        if one.status == "pre-existing" and one.event.data.get("is_new_line"):
            yield tr(
                "{id} fails at the base too, but this change wrote {place}, so the defect can be its own. "
                "Record it with a test that shows the values, or at the older line, and withdraw this one.",
                id=one.name,
                place=location(one),
            )
    yield from work.doubts(tr)


def _remarks(work: Work, waiting: Sequence[str], sensitive: Sequence[str], tr: Labels) -> Iterator[str]:
    if waiting:
        yield tr("If the user approves of the edits to acceptance surfaces: {command}", command=work.approving(waiting))
    if work.allowed:
        yield tr("Edits to acceptance surfaces that --allow approves: {paths}.", paths=", ".join(work.allowed))
    if sensitive:
        yield tr("Sensitive paths are touched, which asks for a deeper review: {paths}.", paths=first_few(sensitive))
    for one in finding_statuses(work.state):
        if one.status not in OPEN:
            yield tr("{id} at {place} is {status}.", id=one.name, place=location(one), status=tr(one.status))
    yield from (*work.remarks(tr), *work.surfaces.warnings(tr))


def review_report(work: Work) -> tuple[str, dict[str, Any]]:
    """Return the text, and the same as JSON. The words in capitals are a format that others read, and stay English."""
    tr, english = labels_in(work.project.framing), Labels()
    every, waiting = finding_statuses(work.state), work.unapproved()
    proven = [one for one in every if one.status in ("reproduced", "pre-existing")]
    unproven = [one for one in every if one.status == "unreproduced"]
    tally = Counter([*map(_label, proven), *["P1"] * len(waiting)])
    counts = {label: tally[label] for label in ("P1", "P2", "P3", "pre-existing")} | {"unreproduced": len(unproven)}
    reviewers = work.reviewers() if work.paths else []
    stale = [one.name for one in every if work.is_stale(one)]
    sensitive = sensitive_among(read_review(work.rules), work.paths)

    def notes_in(labels: Labels) -> list[str]:
        return [*_doubts(work, reviewers, stale, labels), *_remarks(work, waiting, sensitive, labels)]

    doubts, notes = any(_doubts(work, reviewers, stale, tr)), notes_in(tr)
    status = "FAIL" if tally.total() > tally["pre-existing"] else "INCOMPLETE" if unproven or doubts else "PASS"
    target, target_facts = work.target(tr)
    if reviewers:
        target = tr("{target}; reviewed by {actors}", target=target, actors=one_line(", ".join(reviewers)))
    edits = _surface_facts(waiting, english)
    lines = [
        f"STATUS: {status}",
        f"SUMMARY: {_summary(counts, tr)}",
        f"TARGET: {target}",
        "FINDINGS:" if proven or edits else f"FINDINGS: {tr('none')}",
        *([f"- {tr(_SURFACE)}"] if edits else ()),
        *(
            f"  - [P1] {one_line(one['path'])}:1 {one['message']}{tr.aside(one['id'])}"
            for one in _surface_facts(waiting, tr)
        ),
        *_section(proven, tr),
        "LIMITATIONS:" if unproven or notes else f"LIMITATIONS: {tr('none')}",
        *_section(unproven, tr),
        *("- " + visible(note).replace("\n", " ") for note in notes),
        f"RULE: {_rule(tr)}",
    ]
    classes = {title: [one.name for one in found] for title, found in _by_class(proven + unproven).items()}
    for edit in edits:
        classes.setdefault(_SURFACE, []).append(edit["id"])
    return escape_ci_commands("\n".join(lines) + "\n"), {
        "status": status,
        "summary": _summary(counts, english),
        "counts": counts,
        "target": target_facts | {"change": work.change},
        "reviewers": reviewers,
        "stale": stale,
        "sensitive": sensitive,
        "allowed": list(work.allowed),
        "findings": [*map(finding_facts, every), *edits],
        "classes": classes,
        "limitations": [f"{one.name} at {location(one)} {finding_message(one, english)}" for one in unproven]
        + notes_in(english),
        "rule": _rule(english),
    }
