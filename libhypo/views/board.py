"""The board: where a topic stands now."""

from collections.abc import Iterator, Sequence

from libhypo.ledger.layout import Layout
from libhypo.protocol.capability import active
from libhypo.protocol.state import Hypothesis, State
from libhypo.views.capability import Views
from libhypo.views.document import Block, Code, Heading, Items, Link, Para, Table, Text, code_list, separated
from libhypo.views.labels import Labels, labels_of
from libhypo.views.log import IMPASSES
from libhypo.views.runs import proof_line, run_blocks, run_line

_FRAMING = {
    "symptom": "Symptom",
    "success": "Success criterion",
    "scope": "Scope",
    "non_goals": "Non-goals",
    "predict": "Prediction",
}
_COMMANDS = {"repro": "Reproduction", "suite": "Suite", "done": "Done when", "setup": "Set-up"}
_OUTSIDE_LIMIT = 20


def priority(hypothesis: Hypothesis) -> str:
    return f"{hypothesis.priority:.2g}"


def _framing_items(state: State, tr: Labels) -> Items:
    framing: dict[str, object] = dict(state.framing)
    items = [
        tr.field(label, tr.semicolon.join(value) if isinstance(value, list) else str(value))
        for key, label in _FRAMING.items()
        if (value := framing.get(key))
    ]
    items += [tr.field(label, Code(str(framing[key]))) for key, label in _COMMANDS.items() if framing.get(key)]
    return Items(items)


def _criterion(hypothesis: Hypothesis) -> Text:
    return hypothesis.criterion or Code(hypothesis.traits.get("probe", ""))


def hypothesis_table(hypotheses: Sequence[Hypothesis], tr: Labels, layout: Layout | None = None) -> Table:
    """Return the board's whole table if there is a `layout`; else what fits a terminal, the long text last."""
    header = ["ID", "Status", "Likelihood", "Cost", "Priority", "Hypothesis"]
    if layout:
        header = ["ID", "Status", "Hypothesis", "Criterion", "Likelihood", "Cost", "Gain", "Priority", "Verdicts"]
    rows: list[list[Text]] = []
    for h in hypotheses:
        status, likelihood, cost = tr.toned(h.status), tr(h.traits["likelihood"]), tr(h.traits["cost"])
        if layout:
            criterion, gain = _criterion(h), tr(h.traits["gain"])
            verdicts = separated([Link(round_.name, layout.verdict(round_.name), True) for round_ in h.rounds], ", ")
            rows.append([h.id, status, h.claim, criterion, likelihood, cost, gain, priority(h), verdicts])
        else:
            rows.append([h.id, status, likelihood, cost, priority(h), h.claim])
    return Table([tr(label) for label in header], rows)


def why_stopped(state: State, tr: Labels) -> str:
    """Return the impasses that still hold."""
    reasons = [
        tr(IMPASSES[i]) for i in state.impasses if not (i == "nothing-pending" and (state.pending or state.is_fixed))
    ]
    return tr.semicolon.join(reasons) or tr("the user has yet to say whether to go on")


def plan(state: State, tr: Labels) -> Iterator[Text]:
    if current := state.open_round:
        yield tr.field(current.name, current.claim)
        yield tr.field("Criterion", current.criterion or tr("the probe is red"))
        if why := current.opening.data["why"]:
            yield tr.field("Why now", why)
        strikes = tr.comma + tr("strike {n} of 3", n=current.strikes) if current.strikes else ""
        yield tr.field("Phase", tr(state.phase), strikes)
    elif closing := state.closing:
        yield tr.field("Closed", tr(closing.data["ending"]), " · ", closing.data["message"])
    elif state.impasses:
        yield tr.field("ask the user", why_stopped(state, tr))
    elif state.phase == "rerank":
        yield tr.field("Phase", tr("rerank"))
    elif state.is_fixed:
        yield tr.field("Next plan", tr("close the topic"))
    elif queue := state.queue():
        yield tr.field("Next plan", queue[0].id, tr.colon, queue[0].claim)
    else:
        yield tr.field("Next plan", tr("add hypotheses"))


def _baseline(state: State, tr: Labels) -> Iterator[Block]:
    start = state.start.data
    yield Heading(2, tr("Baseline"))
    if state.baseline:
        yield from run_blocks(state.baseline, tr)
    items: list[Text] = [tr.field("Recent commits", code_list(start["recent"] or [start["head"]]))]
    if start["dirty"]:
        items.append(tr.field("Uncommitted at the start", code_list(start["dirty"])))
    yield Items(items)
    if others := [event for event in state.outside if event is not state.baseline][-_OUTSIDE_LIMIT:]:
        yield Heading(2, tr("Latest evidence outside the rounds"))
        yield Items(run_line(event, tr) if event.kind == "run" else proof_line(event, tr) for event in others)


def board_page(state: State, is_whole: bool = True) -> list[Block]:
    """Return the board. Unless `is_whole`, it fits a terminal: no baseline, and the criteria under a narrower table."""
    tr, layout = labels_of(state), Layout(state.name)
    ranked = state.ranked()
    mode = "solo, self-reviewed" if state.solo else "autonomous" if state.autonomous else "supervised"
    facts = [
        tr.field("State", tr(state.standing)),
        tr.field("Latest round", f"R{state.last_round:02}"),
        tr.field("Branch", Code(state.branch or "HEAD")),
        tr.field("Mode", tr(mode)),
        tr.field("Language", tr(tr.language)),
    ]
    blocks: list[Block] = [
        Heading(1, f"{tr('Board')} · {state.name}"),
        Para(*separated(facts)),
        Para(Link(tr("Log"), layout.log, True)),
        _framing_items(state, tr),
    ]
    if ranked:
        blocks += [Heading(2, tr("Hypotheses")), hypothesis_table(ranked, tr, layout if is_whole else None)]
    if ranked and not is_whole:
        blocks += [Heading(2, tr("Criteria")), Items(tr.field(h.id, _criterion(h)) for h in ranked)]
    if ranked or state.ending or not state.capability_events:
        blocks += [Heading(2, tr("Plan")), Items(plan(state, tr))]
    for capability in active(Views, state):
        blocks += capability.board(state)
    return [*blocks, *_baseline(state, tr)] if is_whole else blocks
