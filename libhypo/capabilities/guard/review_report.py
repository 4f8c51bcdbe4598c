"""The review report: status, counts, target, each class with all its instances, limitations, and the rule."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from libhypo.capabilities.guard.base import base_of_topic
from libhypo.capabilities.guard.statuses import OPEN, FindingStatus, finding_statuses
from libhypo.capabilities.guard.views import finding_message, location
from libhypo.evidence.inputs import with_probes
from libhypo.protocol.ids import short
from libhypo.topic.topic import Topic
from libhypo.views.document import Code, Para, Span, one_line
from libhypo.views.labels import Labels
from libhypo.views.plain import escape_ci_commands, plain
from libhypo.views.runs import command_text

_RULE = (
    "FAIL needs a finding whose command is red now, and does not fail that way at the base. "
    "Findings with no red run alone give INCOMPLETE. Pre-existing ones never affect the status."
)


def _label(finding: FindingStatus) -> str:
    return "pre-existing" if finding.status == "pre-existing" else str(finding.event.data["severity"])


def _evidence(finding: FindingStatus) -> list[str | Span]:
    if not finding.runs:
        return ["no command was run"]
    phrases = (
        f"{where}{run.data['outcome']} in run {short(run.id)}"
        for where, run in zip(("", "at the base "), finding.runs, strict=False)
    )
    return [f"{', '.join(phrases)}: ", Code(command_text(finding.runs[0].data["check"]["command"]))]


def _by_class(found: Sequence[FindingStatus]) -> dict[str, list[FindingStatus]]:
    """Group findings by class, the gravest first. Letter case and separators do not make another class."""
    classes: dict[str, list[FindingStatus]] = {}
    spelling: dict[str, str] = {}
    for finding in sorted(found, key=lambda one: (_label(one), one.event.data["path"], one.event.data["line"])):
        title = one_line(finding.event.data["title"])
        key = title.casefold().replace("_", " ").replace("-", " ")
        classes.setdefault(spelling.setdefault(key, title), []).append(finding)
    return classes


def _section(found: Sequence[FindingStatus]) -> Iterator[str]:
    for title, instances in _by_class(found).items():
        yield f"- {title}"
        for one in instances:
            where = f"[{_label(one)}] {one_line(location(one))}"
            line = Para(f"  - {where} {finding_message(one, Labels())} ({one.name}; ", *_evidence(one), ")")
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


def review_report(topic: Topic) -> tuple[str, dict[str, Any]]:
    """Return the text, and the same as JSON. The labels are a format that others read, so they stay English."""
    every = finding_statuses(topic.state)
    proven = [one for one in every if one.status in ("reproduced", "pre-existing")]
    unproven = [one for one in every if one.status == "unreproduced"]
    tally = Counter(map(_label, proven))
    counts = {label: tally[label] for label in ("P1", "P2", "P3", "pre-existing")} | {"unreproduced": len(unproven)}
    status = "FAIL" if len(proven) > tally["pre-existing"] else "INCOMPLETE" if unproven else "PASS"
    summary = ", ".join(f"{count} {label}" for label, count in counts.items() if count) or "No findings."
    base = base_of_topic(topic).commit
    notes = [f"{one.name} at {one_line(location(one))} is {one.status}." for one in every if one.status not in OPEN]
    digest = with_probes(topic).digest() if proven else ""
    if outdated := [one.name for one in proven if one.runs[0].data["content"] != digest]:
        notes.append(f"The code has changed since the run of {', '.join(outdated)}: git hypo finding --recheck")
    lines = [
        f"STATUS: {status}",
        f"SUMMARY: {summary}",
        f"TARGET: topic {topic.name}, the working tree of {one_line(topic.state.branch)} against {base[:12]}",
        "FINDINGS:" if proven else "FINDINGS: none",
        *_section(proven),
        "LIMITATIONS:" if unproven or notes else "LIMITATIONS: none",
        *_section(unproven),
        *(f"- {note}" for note in notes),
        f"RULE: {_RULE}",
    ]
    return escape_ci_commands("\n".join(lines) + "\n"), {
        "status": status,
        "summary": summary,
        "counts": counts,
        "target": {"topic": topic.name, "branch": topic.state.branch, "base": base},
        "findings": [finding_facts(one) for one in every],
        "classes": {title: [one.name for one in found] for title, found in _by_class(proven + unproven).items()},
        "limitations": [f"{one.name} at {location(one)} {finding_message(one, Labels())}" for one in unproven] + notes,
        "rule": _RULE,
    }
