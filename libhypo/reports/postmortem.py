"""A postmortem's first draft. The ledger gives the facts, and what only a person can know is marked."""

from collections.abc import Iterable, Iterator

from libhypo.protocol.capability import active
from libhypo.protocol.state import State
from libhypo.reports.completion import opening, record_line, section
from libhypo.reports.proof import vouched_for
from libhypo.reports.risks import risks
from libhypo.reports.timeline import timeline
from libhypo.topic.topic import Topic
from libhypo.views.capability import Views
from libhypo.views.checks import CheckRow, check_rows, checks_table, each_command_once, suite_blocks
from libhypo.views.document import Block, Heading, Items, Para
from libhypo.views.findings import cause_items, explanation_items, fix_items, ruled_out
from libhypo.views.labels import Labels, labels_of

TO_WRITE = {
    "Impact": "Who was affected, how badly, and for how long?",
    "Timeline": "When did the problem begin, how was it noticed, and when did the fix reach users?",
    "Root cause": "Why was this possible, and why was it not caught sooner?",
    "Guardrails": "What else will prevent it or reveal it sooner, who does that, and by when?",
}


def _root_cause(state: State, probes: list[CheckRow], tr: Labels) -> Iterator[Block]:
    causes = [item for round_ in state.confirmed_rounds() for item in cause_items(state, round_, tr)]
    causes += explanation_items(state, tr)
    yield from (Items(causes or [tr("no cause is confirmed")]), checks_table(probes, tr))
    for views in active(Views, state):
        yield from (Heading(3, block.text) if isinstance(block, Heading) else block for block in views.summary(state))
    if refuted := ruled_out(state, tr, with_probes=True):
        yield from (Heading(3, tr("Ruled out")), Items(refuted))


def _guardrails(state: State, lasting: list[CheckRow], tr: Labels) -> Iterator[Block]:
    items = [item for round_ in state.fixes for item in fix_items(state, round_, tr)]
    items += [item for views in active(Views, state) for item in views.works(state)]
    yield from (Items(items or [tr("None is recorded.")]), checks_table(lasting, tr), *suite_blocks(state, tr))
    if gaps := risks(state, tr):
        yield from (Heading(3, tr("Risk")), Items(gaps))


def postmortem(topic: Topic) -> list[Block]:
    state, vouched = topic.state, vouched_for(topic)
    tr = labels_of(state)
    rows = check_rows(state, tr)
    facts: dict[str, Iterable[Block]] = {
        "Impact": [checks_table((row for row in rows if "repro" in row.roles), tr)],
        "Timeline": [timeline(state, tr)],
        "Root cause": _root_cause(state, [row for row in rows if "probe" in row.roles], tr),
        "Guardrails": _guardrails(state, [row for row in rows if row.roles - {"repro", "probe"}], tr),
    }
    summary = [*opening(topic, vouched, tr), record_line(topic, vouched, tr)]
    blocks = [Heading(1, f"{tr('Postmortem')} · {state.name}"), *section("Summary", summary, tr)]
    for title, question in TO_WRITE.items():
        blocks += section(title, [*facts[title], Para(*tr.field("TODO, for a person to write", tr(question)))], tr)
    return each_command_once(blocks, tr)
