"""The log: an A entry for each node, a B entry for each reranking, and the user's decisions. It only grows."""

from collections.abc import Iterator

from libhypo.ledger.layout import Layout
from libhypo.protocol import rules
from libhypo.protocol.events import Event
from libhypo.protocol.state import BoardChange, Entry, Round, State
from libhypo.views.document import Block, Code, Heading, Items, Link, Para, Span, Strong, Text, separated
from libhypo.views.labels import Labels, labels_of
from libhypo.views.runs import files_summary
from libhypo.views.verdict import signed

IMPASSES = {
    "nothing-pending": "nothing is pending, and the problem is unsolved",
    "fixes-failed": "the fixes of two hypotheses have failed",
    "regressions": "fixes in two rounds caused regressions",
}


def log_page(state: State, after: int | None = None) -> list[Block]:
    """The whole page, or what follows its first `after` entries."""
    say, layout = labels_of(state), Layout(state.name)
    blocks: list[Block] = []
    if after is None:
        blocks += [Heading(1, f"{say('Log')} · {state.name}"), Para(Link(say("Board"), layout.board, True))]
    for entry in state.log[after:]:
        blocks += entry_blocks(state, entry, say, layout)
    return blocks


def entry_blocks(state: State, entry: Entry, say: Labels, layout: Layout) -> list[Block]:
    event, told = entry.event, entry.round
    kind, data = event.kind, event.data
    node = told.name if told else ""
    items: list[Text] = []
    if kind == "review" and told:
        title, items = _node(state, entry, told, say, layout)
    elif kind == "rank":
        title, items = ["B", node, say("rerank")], list(_reranking(entry, say))
    elif kind == "decide":
        title = [say("Decision"), node, say(data["choice"])]
    elif kind == "close":
        title = [say("Closed"), say(data["ending"])]
    elif kind == "stale":
        title = [node, say("approval stale")]
        items = [say.field("Approval stale, since a hook rewrote", separated(map(Code, data["paths"]), ", "))]
    elif kind == "carry":
        title, items = (
            [node, say("carried over from a merge")],
            [say.field("Hypothesis", data["claim"]), say.field("Status", say(data["status"]))],
        )
    else:
        title = [node, say({"retract": "Retracted", "resume": "Reopened"}.get(kind, "Merged"))]
    if kind not in ("review", "rank"):
        items += [
            say.field(label, data[key])
            for key, label in (("message", "Note"), ("monitoring", "Monitoring"))
            if data.get(key)
        ]
    link = Link(say("verdict"), layout.verdict(node)) if told and kind not in ("rank", "decide") else ""
    return [Heading(2, separated(title)), Items([*items, separated([signed(event, state, say), link])])]


def _node(state: State, entry: Entry, told: Round, say: Labels, layout: Layout) -> tuple[list[str], list[Text]]:
    review = entry.event.data
    subject = state.events[review["of"]]
    if subject.kind == "verdict":
        result, detail = f"{say('diagnosis')}{say.colon}{say(subject.data['finding'])}", ""
    else:
        result = say("fix-failed" if "rollback" in review else "partly fixed" if review.get("partial") else "fixed")
        detail = f" ({files_summary(subject.data['files'], say)})"
    items: list[Text] = [
        say.field("Hypothesis", told.claim),
        say.field("Conclusion", subject.data["message"], detail),
        say.field("Learning", review["message"]),
    ]
    if "rollback" in review:
        items += [
            [Strong(say("attempt {n}", n=number)), say.colon, *_failure(state, failure)]
            for number, failure in told.failed[: rules.STRIKES - 1]
        ]
        items.append(say.field("Rolled back", Link(say("patch"), layout.failed_fix(told.name))))
    return ["A", told.name, result], items


def _failure(state: State, review: Event) -> list[str | Span]:
    return separated([state.events[review.data["of"]].data["message"], review.data["message"]])


def board_change(change: BoardChange, say: Labels) -> str:
    subject = f"H{change.hypothesis}" if change.hypothesis else say("framing")
    return f"{subject} {say(change.what)}" + f" ({change.text})" * bool(change.text)


def _reranking(entry: Entry, say: Labels) -> Iterator[Text]:
    data = entry.event.data
    yield say.field("Insight", data["message"])
    changes = [board_change(change, say) for change in entry.changes]
    if data["order"]:
        changes.append(say("put first: {ids}", ids=", ".join(f"H{number}" for number in data["order"])))
    yield say.field("Board changes", "; ".join(changes) or say("none"))
    if data["escalation"]:
        yield say.field(
            "Next plan",
            say("ask the user"),
            say.colon,
            "; ".join(say(IMPASSES[impasse]) for impasse in data["escalation"]),
        )
    elif data["next"] is None:
        yield say.field("Next plan", say("close the topic"))
    else:
        yield say.field("Next plan", f"H{data['next']}", say.colon, entry.next_claim)
