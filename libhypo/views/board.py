"""The board: where a topic stands now."""

from collections.abc import Iterator, Sequence

from libhypo.extension import in_use
from libhypo.ledger.layout import Layout
from libhypo.protocol.state import Hypothesis, State
from libhypo.views.document import Block, Code, Heading, Items, Link, Para, Table, Text, separated
from libhypo.views.labels import Labels, labels_of
from libhypo.views.log import IMPASSES
from libhypo.views.runs import file_link, run_blocks, run_line

_FRAMING = {
    "symptom": "Symptom",
    "success": "Success criterion",
    "scope": "Scope",
    "non_goals": "Non-goals",
    "predict": "Prediction",
}
_COMMANDS = {"repro": "Reproduction", "suite": "Suite", "done": "Done when"}
_OUTSIDE_SHOWN = 20


def priority(hypothesis: Hypothesis) -> str:
    return f"{hypothesis.priority:.2g}"


def framing_items(state: State, say: Labels) -> Items:
    framing: dict[str, object] = dict(state.framing)
    items = [
        say.field(label, "; ".join(value) if isinstance(value, list) else str(value))
        for key, label in _FRAMING.items()
        if (value := framing.get(key))
    ]
    return Items(
        items + [say.field(label, Code(str(framing[key]))) for key, label in _COMMANDS.items() if framing.get(key)]
    )


def hypothesis_table(hypotheses: Sequence[Hypothesis], say: Labels, layout: Layout | None = None) -> Table:
    """With a `layout`, the whole table of the board's page; else what fits a terminal, with the long text last."""
    header = ["ID", "Status", "Likelihood", "Cost", "Priority", "Hypothesis"]
    if layout:
        header = ["ID", "Status", "Hypothesis", "Criterion", "Likelihood", "Cost", "Gain", "Priority", "Verdicts"]
    rows: list[list[Text]] = []
    for h in hypotheses:
        status, likelihood, cost = say.toned(h.status), say(h.traits["likelihood"]), say(h.traits["cost"])
        if layout:
            criterion, gain = h.criterion or Code(h.traits.get("probe", "")), say(h.traits["gain"])
            verdicts = separated([Link(told.name, layout.verdict(told.name), True) for told in h.rounds], ", ")
            rows.append([h.id, status, h.claim, criterion, likelihood, cost, gain, priority(h), verdicts])
        else:
            rows.append([h.id, status, likelihood, cost, priority(h), h.claim])
    return Table([say(label) for label in header], rows)


def why_stopped(state: State, say: Labels) -> str:
    """The impasses that still hold."""
    reasons = [say(IMPASSES[i]) for i in state.impasses if not (i == "nothing-pending" and state.pending)]
    return "; ".join(reasons) or say("the user has yet to say whether to go on")


def plan(state: State, say: Labels) -> Iterator[Text]:
    if current := state.open_round:
        yield say.field(current.name, current.claim)
        yield say.field("Criterion", current.criterion or say("the probe is red"))
        if why := current.opening.data["why"]:
            yield say.field("Why now", why)
        yield say.field(
            "Phase", say(state.phase), f", {say('strike {n} of 3', n=current.strikes)}" * bool(current.strikes)
        )
    elif state.ending:
        closing = next(entry.event for entry in reversed(state.log) if entry.event.kind == "close")
        yield say.field("Closed", say(state.ending), " · ", closing.data["message"])
    elif state.impasses:
        yield say.field("ask the user", why_stopped(state, say))
    elif state.phase == "rerank":
        yield say.field("Phase", say("rerank"))
    elif state.is_fixed:
        yield say.field("Next plan", say("close the topic"))
    elif queue := state.queue():
        yield say.field("Next plan", queue[0].id, say.colon, queue[0].claim)
    else:
        yield say.field("Next plan", say("add hypotheses"))


def _baseline(state: State, say: Labels) -> Iterator[Block]:
    start = state.start.data
    yield Heading(2, say("Baseline"))
    if state.baseline:
        yield from run_blocks(state.baseline, say)
    items: list[Text] = [say.field("Recent commits", separated(map(Code, start["recent"] or [start["head"]]), ", "))]
    if start["dirty"]:
        items.append(say.field("Uncommitted at the start", separated(map(Code, start["dirty"]), ", ")))
    yield Items(items)
    if others := [event for event in state.outside if event is not state.baseline][-_OUTSIDE_SHOWN:]:
        yield Heading(2, say("Latest evidence outside the rounds"))
        yield Items(
            run_line(event, say)
            if event.kind == "run"
            else say.field("Proof", separated([event.data["purpose"], *map(file_link, event.data["files"])]))
            for event in others
        )


def board_page(state: State, is_whole: bool = True) -> list[Block]:
    """A terminal gets less than the whole: no baseline, and the criteria under a narrower table."""
    say, layout = labels_of(state), Layout(state.name)
    ranked = state.ranked()
    mode = "solo, self-reviewed" if state.solo else "autonomous" if state.autonomous else "supervised"
    blocks: list[Block] = [
        Heading(1, f"{say('Board')} · {state.name}"),
        Para(
            *separated(
                [
                    say.field("State", say(state.standing)),
                    say.field("Latest round", f"R{state.last_round:02}"),
                    say.field("Branch", Code(state.branch or "HEAD")),
                    say.field("Mode", say(mode)),
                    say.field("Language", state.framing.get("lang", "en")),
                ]
            )
        ),
        Para(Link(say("Log"), layout.log, True)),
        framing_items(state, say),
    ]
    if ranked:
        blocks += [Heading(2, say("Hypotheses")), hypothesis_table(ranked, say, layout if is_whole else None)]
    if ranked and not is_whole:
        blocks += [
            Heading(2, say("Criteria")),
            Items(say.field(h.id, h.criterion or Code(h.traits.get("probe", ""))) for h in ranked),
        ]
    if ranked or state.ending or not state.extra:
        blocks += [Heading(2, say("Plan")), Items(plan(state, say))]
    for capability in in_use(state):
        blocks += capability.board(state) if capability.board else ()
    return [*blocks, *_baseline(state, say)] if is_whole else blocks
