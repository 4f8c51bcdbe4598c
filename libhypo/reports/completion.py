"""The completion report. It states what the ledger holds, and says so where that is nothing."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from libhypo.changes.consent import awaited_consent
from libhypo.protocol.capability import active, causes, has_plan, kept_changes
from libhypo.protocol.events import Event
from libhypo.protocol.ids import short
from libhypo.protocol.state import State
from libhypo.reports.mermaid import flowchart
from libhypo.reports.proof import Vouched, vouched_for
from libhypo.reports.risks import risks
from libhypo.reports.status import ReportStatus, report_status, statuses
from libhypo.topic.gate import restore_command
from libhypo.topic.topic import Topic
from libhypo.topic.turns import turn
from libhypo.views.capability import Views
from libhypo.views.checks import check_rows, checks_table, each_command_once, suite_blocks, suite_run
from libhypo.views.document import (
    Block,
    Code,
    Heading,
    Items,
    Listing,
    Para,
    Span,
    Strong,
    Text,
    code_list,
    separated,
)
from libhypo.views.findings import quoted, ruled_out, weighings, work_items
from libhypo.views.labels import Labels, labels_of
from libhypo.views.remarks import remark_line


def status_of(topic: Topic) -> ReportStatus:
    if topic.history.is_diverged:
        return ReportStatus("INCOMPLETE", "Two branches continued it, and their ledgers are not joined yet.")
    return report_status(topic.state, turn(topic).role == "user" or awaited_consent(topic) is not None)


def status_reason(found: ReportStatus, tr: Labels) -> list[str | Span]:
    before, field, after = tr(found.reason).partition("{ids}")
    doubts = separated([remark_line(doubt, tr) for doubt in found.doubts], tr.semicolon)
    return [before, *(doubts or [quoted(tr.listed(", ".join(found.ids)))] if field else ()), after]


def _causes(state: State, tr: Labels) -> Iterator[Text]:
    weighed = weighings(state, tr)
    for h in causes(state):
        standing = weighed[h.number].strength if h.number in weighed else tr.toned(h.status)
        yield [h.id, *tr.bracketed(standing), tr.colon, quoted(h.claim)]


def opening(topic: Topic, vouched: Vouched | None, tr: Labels) -> Iterator[Block]:
    state, found = topic.state, status_of(topic)
    framing = state.framing
    yield Para(*tr.field("Status", Strong(found.status), " · ", status_reason(found, tr)))
    ending = state.closing
    fields = (
        ("Symptom", framing.get("symptom")),
        ("Success criterion", framing.get("success")),
        ("Non-goals", tr.semicolon.join(framing.get("non_goals", ()))),
        ("Closed", ending and ending.data["message"]),
    )
    items: list[Text] = [tr.field(label, quoted(text)) for label, text in fields if text]
    if vouched and vouched.moved:
        items.append(tr.field("The branch has moved on since, and this does not cover", code_list(vouched.moved[:10])))
    yield Items(items)


def record_line(topic: Topic, vouched: Vouched | None, tr: Labels) -> Para:
    """Return where the record is, and what it covers: the tree that was tried, else the events so far."""
    word, key = (tr("tree"), vouched.tree[:12]) if vouched else (tr("up to event"), short(topic.state.last.id))
    return Para(*tr.field("The record", Code(topic.folder), " · ", word, " ", Code(key)))


def _prediction(state: State, tr: Labels) -> Iterator[Block]:
    """Yield the prediction as it was first made, which alone is worth something, and what happened."""
    framings = (event.data["framing"] for event in state.events.values() if event.kind in ("start", "frame"))
    if not (made := list(dict.fromkeys(filter(None, (framing.get("predict") for framing in framings))))):
        return
    first = "Predicted" if state.start.data["framing"].get("predict") else "Predicted after the start"
    refuted = ", ".join(h.id for h in state.hypotheses.values() if h.status == "ruled-out")
    work: list[Text] = [f"{name} {tr(status)}" for name, status in statuses(state).items()]
    happened = [*_causes(state, tr), *work] or [tr("no cause is confirmed")]
    if refuted:
        happened.append(f"{tr('ruled-out')} {refuted}")
    items = [tr.field("Revised to" if index else first, quoted(text)) for index, text in enumerate(made)]
    yield Heading(2, tr("Prediction"))
    yield Items([*items, tr.field("What happened", separated(happened, tr.semicolon))])


def _works(state: State, tr: Labels) -> Iterator[Block]:
    yield Items(work_items(state, tr))
    yield checks_table(check_rows(state, tr), tr)
    if not (state.fixes or has_plan(state) or state.ending == "explained"):
        yield Para(tr("Not shown: no fix is approved."))


def _no_regression(state: State, tr: Labels) -> Iterator[Block]:
    changes = kept_changes(state)
    yield from suite_blocks(state, tr)
    if unchecked := [name for name, _, approval in changes if not suite_run(state, approval)]:
        yield Para(", ".join(unchecked), " · ", tr("Not checked: no suite was set."))
    if not changes:
        yield Para(tr("Not checked: no fix is approved."))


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
    yield Listing("\n".join(undoing), "sh")
    yield Items(
        [name, tr.colon, tr("commit"), " ", Code(commits[approval.id])]
        for name, _, approval in changes
        if approval.id in commits
    )


def _hypotheses(state: State, tr: Labels) -> Iterator[Block]:
    """Yield what was ruled out, and the flowchart. One hypothesis that was fixed needs no picture."""
    if refuted := ruled_out(state, tr, with_probes=True):
        yield from section("Ruled out", [Items(refuted)], tr)
    if [h.status for h in state.hypotheses.values()] not in ([], ["fixed"]):
        yield from section("Hypotheses", [flowchart(state, tr)], tr)


def section(title: str, blocks: Iterable[Block], tr: Labels) -> list[Block]:
    return [Heading(2, tr(title)), *blocks]


def completion_report(topic: Topic) -> list[Block]:
    state, vouched = topic.state, vouched_for(topic)
    tr = labels_of(state)
    is_answer = state.ending == "explained"  # nothing was changed, so nothing can regress or be undone
    blocks = [
        Heading(1, f"{tr('Report')} · {state.name}"),
        *opening(topic, vouched, tr),
        *_prediction(state, tr),
        *(block for views in active(Views, state) for block in views.summary(state)),
        *section("Explanation" if is_answer else "Works", _works(state, tr), tr),
        *(() if is_answer else section("No regression", _no_regression(state, tr), tr)),
        *section("Risk", [Items(risks(state, tr) or [tr("None is recorded.")])], tr),
        *(() if is_answer else section("Undo", _undo(topic, tr), tr)),
        *_hypotheses(state, tr),
        record_line(topic, vouched, tr),
    ]
    return each_command_once(blocks, tr)
