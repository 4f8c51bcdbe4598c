"""The one page that a pull request shows of a topic: symptom, cause, fix, what was ruled out, and proof."""

from libhypo.ledger.layout import Layout
from libhypo.protocol.capability import active, has_plan
from libhypo.protocol.state import State
from libhypo.views.capability import Views
from libhypo.views.checks import check_rows, checks_table, each_command_once, suite_blocks
from libhypo.views.document import Block, Heading, Items, Link, Para, Text, separated
from libhypo.views.findings import capped, quoted, ruled_out, work_items
from libhypo.views.labels import labels_of
from libhypo.views.remarks import remark_line

_LISTED = 10


def story_page(state: State) -> list[Block]:
    tr, layout, closing = labels_of(state), Layout(state.name), state.closing
    standing: list[Text] = [tr.toned(state.standing), tr("solo, self-reviewed") if state.solo else ""]
    items: list[Text] = [tr.field("Symptom", quoted(symptom))] if (symptom := state.framing.get("symptom")) else []
    items += work_items(state, tr) or ([] if has_plan(state) else [tr("no cause is confirmed")])
    blocks: list[Block] = [
        Heading(1, state.name),
        Para(*tr.field("State", separated([*standing, quoted(closing.data["message"]) if closing else ""]))),
        Items(items),
        *(block for views in active(Views, state) for block in views.summary(state)),
    ]
    if refuted := ruled_out(state, tr, False, _LISTED):
        blocks += [Heading(2, tr("Ruled out")), Items(refuted)]
    rows = check_rows(state, tr)
    proof: list[Block] = [checks_table(rows[:_LISTED], tr)] if rows else []
    proof += [Para(tr("{n} more", n=len(rows) - _LISTED))] if rows[_LISTED:] else []
    if proof := [*proof, *suite_blocks(state, tr)]:
        blocks += [Heading(2, tr("Proof")), *proof]
    doubts = closing.data.get("trial", {}).get("doubts", ()) if closing else ()
    blocks += [Para(*tr.field("No PASS", text)) for text in capped([remark_line(one, tr) for one in doubts], tr)]
    blocks.append(Para(*separated([Link(tr("Board"), layout.board, True), Link(tr("Log"), layout.log, True)])))
    return each_command_once(blocks, tr)
