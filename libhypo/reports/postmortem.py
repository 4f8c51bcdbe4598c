"""A postmortem's first draft. The ledger gives the facts, and what only a person can know is marked."""

from collections.abc import Iterator

from libhypo.protocol.capability import kept_changes
from libhypo.protocol.ids import short
from libhypo.protocol.state import State
from libhypo.reports.completion import causes, opening, probe_item, quoted, risks, run_item, section
from libhypo.topic.topic import Topic
from libhypo.views.describe import describe
from libhypo.views.document import Block, Code, Heading, Items, Para, Strong, Table, Text, one_line, separated
from libhypo.views.labels import Labels, labels_of

TO_WRITE = {
    "Impact": "Who was affected, how badly, and for how long?",
    "Timeline": "When did the problem begin, how was it noticed, and when did the fix reach users?",
    "Root cause": "Why was this possible, and why was it not caught sooner?",
    "Guardrails": "What else will prevent it or reveal it sooner, who does that, and by when?",
}


def _timeline(state: State, tr: Labels) -> Table:
    rows: list[list[Text]] = [
        [event.time, Code(short(event.id)), event.actor, what]
        for event in sorted(state.events.values(), key=lambda event: event.time)
        if (what := describe(state, event, tr).headline)
    ]
    return Table([tr("Time (UTC)"), tr("Event"), tr("Who"), tr("What happened")], rows)


def _root_cause(state: State, tr: Labels) -> Iterator[Block]:
    yield Items(list(causes(state, tr)) or [tr("no cause is confirmed")])
    for round_ in state.rounds.values():
        if round_.verdict and round_.diagnosis and round_.verdict.data["finding"] == "true" and not round_.retracted:
            yield Para(Strong(round_.name), tr.colon, quoted(round_.verdict.data["message"]))
            yield Items(probe_item(run, tr) for run in state.cited(round_.diagnosis.data))
    if refuted := [f"{h.id} {one_line(h.claim, 100)}" for h in state.hypotheses.values() if h.status == "ruled-out"]:
        yield Para(*tr.field("ruled-out", separated(refuted, "; ")))


def _guardrails(state: State, tr: Labels) -> Iterator[Block]:
    items: list[Text] = []
    for name, attempt, approval in kept_changes(state):
        items.append(tr.field("Fix", separated([name, quoted(attempt.data["message"]), Code(short(approval.id))])))
        items += [
            run_item(run, tr) for run in state.cited(approval.data) if run.data["role"] in ("test", "unit", "suite")
        ]
    yield Items(items or [tr("None is recorded.")])
    if gaps := risks(state, tr):
        yield from (Heading(3, tr("Risk")), Items(gaps))


def postmortem(topic: Topic) -> list[Block]:
    state = topic.state
    tr = labels_of(state)
    facts: dict[str, list[Block]] = {
        "Impact": [Items([run_item(state.baseline, tr)] if state.baseline else [])],
        "Timeline": [_timeline(state, tr)],
        "Root cause": list(_root_cause(state, tr)),
        "Guardrails": list(_guardrails(state, tr)),
    }
    blocks = [Heading(1, f"{tr('Postmortem')} · {state.name}"), *section("Summary", opening(topic, tr), tr)]
    for title, question in TO_WRITE.items():
        blocks += section(title, [*facts[title], Para(*tr.field("TODO, for a person to write", tr(question)))], tr)
    return blocks
