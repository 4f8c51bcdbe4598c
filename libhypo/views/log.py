"""The log, which only grows: an A entry for each approval or rollback, a B entry for each reranking, and decisions."""

from collections.abc import Iterator

from libhypo.ledger.layout import Layout
from libhypo.protocol import rules
from libhypo.protocol.ids import short
from libhypo.protocol.state import BoardChange, LogEntry, Round, State
from libhypo.views.document import Block, Heading, Items, Link, Para, Strong, Text, code_list, separated
from libhypo.views.labels import Labels, fix_result, labels_of
from libhypo.views.runs import files_summary
from libhypo.views.verdict import byline

IMPASSES = {
    "nothing-pending": "nothing is pending, and the problem is unsolved",
    "fixes-failed": "the fixes of two hypotheses have failed",
    "regressions": "fixes in two rounds caused regressions",
}


def log_page(state: State, after: int | None = None) -> list[Block]:
    """Return the whole page, or what follows its first `after` entries."""
    tr, layout = labels_of(state), Layout(state.name)
    blocks: list[Block] = []
    if after is None:
        blocks += [Heading(1, f"{tr('Log')} · {state.name}"), Para(Link(tr("Board"), layout.board, True))]
    for entry in state.log[after:]:
        blocks += _entry_blocks(state, entry, tr, layout)
    return blocks


def _entry_blocks(state: State, entry: LogEntry, tr: Labels, layout: Layout) -> list[Block]:
    event, round_ = entry.event, entry.round
    kind, data = event.kind, event.data
    node = round_.name if round_ else ""
    items: list[Text] = []
    if kind == "review" and round_:
        title, items = _node(state, entry, round_, tr, layout)
    elif kind == "rank":
        title, items = ["B", node, tr("rerank")], list(_reranking(entry, tr))
    elif kind == "decide":
        title = [tr("Decision"), node, tr(data["choice"])]
    elif kind == "close":
        title = [tr("Closed"), tr(data["ending"])]
    elif kind == "run":
        title, items = ["why", short(event.id)], [tr.field("Conclusion", data["experiment"]["conclusion"])]
    elif kind == "stale":
        title = [node, tr("approval stale")]
        items = [tr.field("Approval stale, since this was not committed as reviewed", code_list(data["paths"]))]
    elif kind == "carry":
        title = [node, tr("carried over from a merge")]
        items = [tr.field("Hypothesis", data["claim"]), tr.field("Status", tr(data["status"]))]
    else:
        title = [node, tr({"retract": "Retracted", "resume": "Reopened"}.get(kind, "Merged"))]
    if kind not in ("review", "rank"):
        for key, label in (("message", "Note"), ("monitoring", "Monitoring")):
            if data.get(key):
                items.append(tr.field(label, data[key]))
    link = Link(tr("verdict"), layout.verdict(node)) if round_ and kind not in ("rank", "decide") else ""
    return [Heading(2, separated(title)), Items([*items, separated([byline(event, state, tr), link])])]


def _node(state: State, entry: LogEntry, round_: Round, tr: Labels, layout: Layout) -> tuple[list[str], list[Text]]:
    review = entry.event.data
    subject = state.events[review["of"]]
    if subject.kind == "verdict":
        result, detail = f"{tr('diagnosis')}{tr.colon}{tr(subject.data['finding'])}", ""
    else:
        result = tr(fix_result(review))
        detail = tr.aside(files_summary(subject.data["files"], tr))
    items: list[Text] = [
        tr.field("Hypothesis", round_.claim),
        tr.field("Conclusion", subject.data["message"], detail),
        tr.field("Learning", review["message"]),
    ]
    if "rollback" in review:
        for number, failure in round_.failed[: rules.STRIKES - 1]:
            messages = [state.events[failure.data["of"]].data["message"], failure.data["message"]]
            items.append([Strong(tr("attempt {n}", n=number)), tr.colon, *separated(messages)])
        items.append(tr.field("Rolled back", Link(tr("patch"), layout.failed_fix(round_.name))))
    return ["A", round_.name, result], items


def board_change(change: BoardChange, tr: Labels) -> str:
    subject = f"H{change.hypothesis}" if change.hypothesis else tr("framing")
    return f"{subject} {tr(change.what)}" + tr.aside(change.text)


def _reranking(entry: LogEntry, tr: Labels) -> Iterator[Text]:
    data = entry.event.data
    yield tr.field("Insight", data["message"])
    changes = [board_change(change, tr) for change in entry.changes]
    if data["order"]:
        changes.append(tr("put first: {ids}", ids=tr.listed(", ".join(f"H{number}" for number in data["order"]))))
    yield tr.field("Board changes", tr.semicolon.join(changes) or tr("none"))
    if data["escalation"]:
        reasons = tr.semicolon.join(tr(IMPASSES[impasse]) for impasse in data["escalation"])
        yield tr.field("Next plan", tr("ask the user"), tr.colon, reasons)
    elif data["next"] is None:
        yield tr.field("Next plan", tr("close the topic"))
    else:
        yield tr.field("Next plan", f"H{data['next']}", tr.colon, entry.next_claim)
    if "recommendation" in data:
        yield tr.field("The orchestrator recommends", data["recommendation"])
