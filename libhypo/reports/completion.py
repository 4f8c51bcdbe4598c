"""The completion report. It states what the ledger holds, and says so where that is nothing."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from libhypo.changes.consent import awaited_consent
from libhypo.protocol import evidence
from libhypo.protocol.capability import active, has_plan, kept_changes
from libhypo.protocol.events import Event
from libhypo.protocol.ids import short
from libhypo.protocol.state import Hypothesis, State
from libhypo.reports.mermaid import flowchart
from libhypo.reports.proof import findings, revisions, vouched_for
from libhypo.reports.status import ReportStatus, fixes, recurrence, report_status, statuses, suite_run
from libhypo.topic.gate import restore_command
from libhypo.topic.topic import Topic
from libhypo.topic.turns import turn
from libhypo.views.briefing import learning
from libhypo.views.capability import Views
from libhypo.views.document import (
    Block,
    Code,
    Heading,
    Items,
    Link,
    Listing,
    Para,
    Span,
    Strong,
    Text,
    code_list,
    one_line,
    separated,
)
from libhypo.views.labels import Labels, labels_of
from libhypo.views.remarks import remark_text
from libhypo.views.runs import command_text, comparison_blocks, files_summary, files_table, run_line

_MAX_LISTED = 30
_WIDTH = 1000  # of a user's text; a forge takes only so much, and the archive has it whole


def status_of(topic: Topic) -> ReportStatus:
    if topic.history.is_diverged:
        return ReportStatus("INCOMPLETE", "Two branches continued it, and their ledgers are not joined yet.")
    return report_status(topic.state, turn(topic).role == "user" or awaited_consent(topic) is not None)


def status_reason(found: ReportStatus, tr: Labels) -> str:
    doubts = "; ".join(remark_text(doubt, tr) for doubt in found.doubts)
    return tr(found.reason, ids=quoted(doubts or ", ".join(found.ids)))


def quoted(text: str) -> str:
    return one_line(text, _WIDTH)


def _capped(items: Sequence[Text], tr: Labels) -> Sequence[Text]:
    return [*items[:_MAX_LISTED], tr("{n} more", n=len(items) - _MAX_LISTED)] if len(items) > _MAX_LISTED else items


def run_item(event: Event, tr: Labels) -> list[str | Span]:
    check = event.data.get("check")
    return separated([run_line(event, tr, False), Code(quoted(command_text(check["command"]))) if check else ""])


def probe_item(rerun: Event, tr: Labels) -> list[str | Span]:
    """Return a probe as the review ran it. That it was a second run is of no use to a report's reader."""
    return run_item(rerun._replace(data=rerun.data | {"role": "probe"}), tr)


def causes(state: State, tr: Labels) -> Iterator[Text]:
    """Yield the causes that a review has confirmed."""
    for h in state.hypotheses.values():
        if h.status in ("confirmed", "fixed", "deferred", "fix-failed"):
            yield [h.id, " (", tr.toned(h.status), ")", tr.colon, quoted(h.claim)]


def opening(topic: Topic, tr: Labels) -> Iterator[Block]:
    state, found = topic.state, status_of(topic)
    framing = state.framing
    yield Para(*tr.field("Status", Strong(found.status), " · ", status_reason(found, tr)))
    ending = state.closing
    fields = (
        ("Symptom", framing.get("symptom")),
        ("Success criterion", framing.get("success")),
        ("Non-goals", "; ".join(framing.get("non_goals", ()))),
        ("Closed", ending and ending.data["message"]),
    )
    items: list[Text] = [tr.field(label, quoted(text)) for label, text in fields if text]
    if vouched := vouched_for(topic):
        items.append(
            tr.field(
                "Tried as", tr("tree"), " ", Code(vouched.tree[:12]), ", ", tr("commit"), " ", Code(vouched.commit[:12])
            )
        )
        if vouched.moved:
            items.append(
                tr.field("The branch has moved on since, and this does not cover", code_list(vouched.moved[:10]))
            )
    yield Items(items)


def _prediction(state: State, tr: Labels) -> Iterator[Block]:
    """Yield the prediction as it was first made, which alone is worth something, and what happened."""
    framings = (event.data["framing"] for event in state.events.values() if event.kind in ("start", "frame"))
    if not (made := list(dict.fromkeys(filter(None, (framing.get("predict") for framing in framings))))):
        return
    first = "Predicted" if state.start.data["framing"].get("predict") else "Predicted after the start"
    refuted = ", ".join(h.id for h in state.hypotheses.values() if h.status == "ruled-out")
    work: list[Text] = [f"{name} {tr(status)}" for name, status in statuses(state).items()]
    happened = [*causes(state, tr), *work] or [tr("no cause is confirmed")]
    if refuted:
        happened.append(f"{tr('ruled-out')} {refuted}")
    items = [tr.field("Revised to" if index else first, quoted(text)) for index, text in enumerate(made)]
    yield Heading(2, tr("Prediction"))
    yield Items([*items, tr.field("What happened", separated(happened, "; "))])


def _works(state: State, tr: Labels) -> Iterator[Block]:
    if state.baseline:
        yield Items([run_item(state.baseline, tr)])
    for round_, attempt, approval in fixes(state):
        files, is_partial = attempt.data["files"], approval.data.get("partial")
        reviewer = tr("{name}, self-reviewed", name=approval.actor) if state.solo else approval.actor
        before = state.cited(round_.diagnosis.data) if round_.diagnosis else []
        yield Heading(3, [round_.name, tr.colon, one_line(round_.claim, 200)])
        items = [tr.field("Root cause", quoted(round_.verdict.data["message"]))] if round_.verdict else []
        items += [
            tr.field("partly fixed" if is_partial else "Fix", quoted(attempt.data["message"])),
            tr.field("Approved by", reviewer, " · ", quoted(approval.data["message"])),
            *(tr.field("Before the fix", probe_item(run, tr)) for run in before),
            *(run_item(run, tr) for run in state.cited(approval.data) if "suite" not in run.data),
        ]
        yield Items(items)
        yield files_table(files[:_MAX_LISTED], tr)
        if len(files) > _MAX_LISTED:
            yield Para(tr("{n} more", n=len(files) - _MAX_LISTED), f" ({files_summary(files, tr)})")
    for views in active(Views, state):
        yield from (Heading(3, block.text) if isinstance(block, Heading) else block for block in views.works(state))
    ending, again = state.closing, recurrence(state)
    if ending and ending.data["runs"]:
        runs = (run for run in state.cited(ending.data) if "suite" not in run.data)
        yield Items(tr.field("At closing", run_item(run, tr)) for run in runs)
    elif again:
        yield Items([tr.field("After the fix", run_item(again, tr))])
    elif not state.fixes and not has_plan(state):
        yield Para(tr("Not shown: no fix is approved."))


def _no_regression(state: State, tr: Labels) -> Iterator[Block]:
    changes = kept_changes(state)
    for name, _, approval in changes:
        if run := suite_run(state, approval):
            yield Para(name, " · ", *run_item(run, tr))
            yield from comparison_blocks(run.data["suite"], tr)
    if state.closing and (run := suite_run(state, state.closing)) and "reused" not in run.data:
        yield Para(tr("At closing"), " · ", *run_item(run, tr))
        yield from comparison_blocks(run.data["suite"], tr)
    if unchecked := [name for name, _, approval in changes if not suite_run(state, approval)]:
        yield Para(", ".join(unchecked), " · ", tr("Not checked: no suite was set."))
    if not changes:
        yield Para(tr("Not checked: no fix is approved."))


def _weak_evidence(state: State, tr: Labels) -> Iterator[Text]:
    if state.solo:
        yield tr("It is self-reviewed: nobody else checked the work.")
    if state.framing.get("once"):
        yield tr("declared deterministic with --once, so not repeated")
    baseline = state.baseline.data if state.baseline and state.baseline.data["outcome"] == "red" else None
    if baseline and baseline["reds"] < baseline["count"]:
        yield tr("The failure comes and goes, so clean runs make it unlikely, not impossible.")
    elif not baseline and not state.framing.get("done"):
        yield tr("No reproduction was seen to fail before the work.")
    caveats_of: dict[str, list[str]] = {}
    for name, attempt, approval in kept_changes(state):
        runs, suite = state.cited(approval.data), suite_run(state, approval)
        result = suite and suite.data["suite"]["result"]
        has_test = attempt.kind != "attempt" or any(run.data["role"] == "test" for run in runs)
        caveats = {
            "partial: one cause of several": approval.data.get("partial"),
            "rests on an observation": len(evidence.scripted(runs)) < len(runs),
            "no regression test was recorded with the fix": not has_test,
            "nobody reviewed it": attempt is approval and not state.solo,
            "no suite was run": not suite,
            "the suite could not be compared": result == "unknown",
            "no new failure, but tests were lost": result == "tests-lost",
        }
        for caveat in filter(caveats.get, caveats):
            caveats_of.setdefault(caveat, []).append(name)
        for label, key in (("Tests declared to be at fault", "source"), ("Changed, but left out", "left_out")):
            if paths := attempt.data.get(key):
                yield [name, tr.colon, *tr.field(label, code_list(paths[:10]))]
    yield from ([", ".join(names), tr.colon, tr(caveat)] for caveat, names in caveats_of.items())
    for round_ in (round_ for round_ in state.fixes if round_.accepted):
        yield [round_.name, tr.colon, *tr.field("Costly fix", ", ".join(map(tr, sorted(round_.accepted))))]


def _deferred_patch(h: Hypothesis, tr: Labels) -> Text:
    """Return a link to the edits of a deferred fix, if any were archived."""
    decisions = h.rounds[-1].of_kind("decide") if h.status == "deferred" and h.rounds else []
    archives = [archive for event in decisions for archive in event.data.get("rollback", {}).get("archives", ())]
    return tr.field("Rolled back", Link(tr("patch"), archives[0]["path"])) if archives else ""


def _loose_ends(state: State, tr: Labels) -> Iterator[Text]:
    ending = state.closing
    if ending and state.ending == "mitigated":
        yield tr.field("Monitoring", quoted(ending.data["monitoring"]) or tr("none"))
    for h in state.ranked():
        if h.status in ("confirmed", "deferred", "fix-failed", "inconclusive"):
            learnt = one_line(learning(h), 400)
            yield separated([h.id, tr.toned(h.status), one_line(h.claim, 200), learnt, _deferred_patch(h, tr)])
    untested = [separated([h.id, one_line(h.claim, 200)]) for h in state.queue()]
    yield from (tr.field("Not tested", text) for text in _capped(untested, tr))
    yield from revisions(state, tr)


def risks(state: State, tr: Labels) -> list[Text]:
    theirs = [risk for views in active(Views, state) for risk in views.risks(state)]
    return [*theirs, *findings(state, tr), *_weak_evidence(state, tr), *_loose_ends(state, tr)]


def _commits_of(topic: Topic, events: Sequence[Event]) -> dict[str, str]:
    """Return the commit that names each event, where this history still has it."""
    greps = [f"--grep=Hypo-Event: {event.id}" for event in events]
    shape = "--format=%h %(trailers:key=Hypo-Event,valueonly,separator=%x20)"
    span = f"{topic.state.start.data['head']}..HEAD"
    found = topic.checkout.exact.ask("rev-list", "--no-commit-header", shape, *greps, span, "--") if events else ""
    rows = (line.split() for line in (found or "").split("\n"))
    return {row[1]: row[0] for row in rows if len(row) == 2}


def _undo(topic: Topic, tr: Labels) -> Iterator[Block]:
    changes = [change for change in kept_changes(topic.state) if "patch" in change.attempt.data]
    if not changes:
        yield Para(tr("Nothing to undo: no change to the source was approved."))
        return
    commits = _commits_of(topic, [change.approval for change in changes])
    undoing = (
        f"{restore_command(topic, name)} --print | git apply -R"
        if "local" in topic.state.files[name]
        else f"git apply -R {shlex.quote(topic.path(name))}"
        for name in (change.attempt.data["patch"]["path"] for change in reversed(changes))
    )
    yield Para(
        tr("From the repository's root. It works after a squash too, and unlike git revert it keeps the record.")
    )
    yield Listing("\n".join(undoing), "sh")
    yield Items(
        [name, tr.colon, tr("commit"), " ", Code(commits[approval.id])]
        for name, _, approval in changes
        if approval.id in commits
    )


def _hypotheses(state: State, tr: Labels) -> Iterator[Block]:
    """Yield the flowchart, and what ruled each hypothesis out."""
    yield flowchart(state, tr)
    items: list[Text] = []
    for h in state.hypotheses.values():
        if h.status == "ruled-out" and h.rounds and (approval := h.rounds[-1].diagnosis):
            runs = [probe_item(run, tr) for run in state.cited(approval.data)[:1]]
            items.append(separated([h.id, tr.toned(h.status), one_line(approval.data["message"], 400), *runs]))
    if items:
        yield Items(_capped(items, tr))


def section(title: str, blocks: Iterable[Block], tr: Labels) -> list[Block]:
    return [Heading(2, tr(title)), *blocks]


def completion_report(topic: Topic) -> list[Block]:
    state = topic.state
    tr = labels_of(state)
    return [
        Heading(1, f"{tr('Report')} · {state.name}"),
        *opening(topic, tr),
        *_prediction(state, tr),
        *(block for views in active(Views, state) for block in views.summary(state)),
        *section("Works", _works(state, tr), tr),
        *section("No regression", _no_regression(state, tr), tr),
        *section("Risk", [Items(risks(state, tr) or [tr("None is recorded.")])], tr),
        *section("Undo", _undo(topic, tr), tr),
        *(section("Hypotheses", _hypotheses(state, tr), tr) if state.hypotheses else ()),
        Para(*tr.field("The record", Code(topic.folder), " · ", tr("up to event"), " ", Code(short(state.last.id)))),
    ]
