"""The parts of a trace that the command, the board, the briefs and the report share."""

from collections.abc import Iterator, Sequence

from libhypo.capabilities.trace.completeness import (
    NAMED,
    SEARCHED,
    Lack,
    critical_unknown,
    lacks,
    needs_search,
    probe_target,
    some_of,
)
from libhypo.capabilities.trace.events import Source
from libhypo.capabilities.trace.ranking import SIDES, Entry, Ranking, Why, lane_strength, rank
from libhypo.capabilities.trace.record import Observation
from libhypo.capabilities.trace.tiers import TIERS
from libhypo.ledger.layout import Layout
from libhypo.protocol.state import State
from libhypo.views.document import (
    Block,
    Code,
    Heading,
    Items,
    Link,
    Para,
    Span,
    Strong,
    Table,
    Text,
    one_line,
    separated,
)
from libhypo.views.labels import Labels, labels_of
from libhypo.views.runs import command_text

SIDE_LABELS = {"for": "for {ids}", "against": "against {ids}", "gap": "gap in {ids}"}
ORDER = (
    "Ranked by the strongest evidence on each side, then tier by tier. "
    "No amount of weak support outweighs stronger counter-evidence."
)
_TONES = {"strong": "green", "moderate": "green", "contested": "broken", "undercut": "broken", "contradicted": "red"}
_IN_CELL, _LISTED = 4, 30


def strength_span(strength: str, say: Labels) -> Strong:
    return Strong(say(strength), _TONES.get(strength, ""))


def reason_name(why: Why, say: Labels) -> str:
    return say(why.reason.replace("-", " "))


def reason_text(why: Why, say: Labels) -> str:
    return f"{reason_name(why, say)}{say.colon}{say(why.detail, **why.values)}"


def _lead(entry: Entry, say: Labels) -> str:
    if entry.strength == "untested":
        return say("it leads without evidence")
    if entry.strength == "contradicted":
        return say("it leads only as the least contradicted")
    if entry.strength == "undercut":
        gap = entry.evidence["gap"][0]
        return say("it leads though what it predicts is missing: see {id} (tier {tier})", id=gap.name, tier=gap.tier)
    tier = entry.best("for")
    text = "it leads on {id}, tier {tier} ({name}), " + (
        "though evidence as strong speaks against it"
        if entry.best("against") == tier
        else "and nothing as strong speaks against it"
    )
    return say(text, id=entry.evidence["for"][0].name, tier=tier, name=say(TIERS[tier]))


def rank_text(entry: Entry, ranking: Ranking, say: Labels) -> str:
    """Why an entry stands where it does. What was said against the leader stays in sight."""
    first = ranking.entries[0]
    if entry is first:
        return "; ".join([_lead(entry, say), *(reason_text(why, say) for why in entry.given)])
    reasons = "; ".join(reason_text(why, say) for why in entry.reasons)
    return reasons or say("the evidence is level with that of {id}, and no reason is given yet", id=first.id)


def _cut(text: str, width: int) -> str:
    return one_line(text, width) if width else text


def _cell(evidence: Sequence[Observation]) -> str:
    shown = [f"{found.name} (T{found.tier})" for found in evidence[:_IN_CELL]]
    return ", ".join(shown + [f"+{len(evidence) - _IN_CELL}"] * (len(evidence) > _IN_CELL)) or "-"


def ranking_table(ranking: Ranking, say: Labels, is_whole: bool = False) -> Table:
    """Unless `is_whole`, what fits a terminal."""
    header = ["Rank", "ID", "Lane", "Hypothesis", "Strength", "For", "Against", "Gaps"]
    rows: list[list[Text]] = []
    for place, entry in enumerate(ranking.entries, 1):
        row: list[Text] = [str(place), entry.id, entry.lane or "-", entry.hypothesis.claim]
        row += [strength_span(entry.strength, say), *(_cell(entry.evidence[side]) for side in SIDES)]
        confidence = say(entry.hypothesis.traits.get("confidence", "-"))
        rows.append(
            row
            + [confidence, ", ".join(dict.fromkeys(reason_name(why, say) for why in entry.reasons)) or "-"] * is_whole
        )
    return Table([say(label) for label in header + ["Confidence", "Reason"] * is_whole], rows)


def reason_items(ranking: Ranking, say: Labels) -> Items:
    return Items(say.field(entry.id, rank_text(entry, ranking, say)) for entry in ranking.entries)


def lane_items(ranking: Ranking, say: Labels) -> Items:
    return Items(
        [
            Strong(lane),
            say.colon,
            strength_span(lane_strength(entries), say),
            f" ({', '.join(e.id for e in entries)})" * bool(entries),
        ]
        for lane, entries in ranking.lanes().items()
    )


def source_text(source: Source, say: Labels, is_whole: bool = True) -> list[str | Span]:
    kind, pointer = source["kind"], source["pointer"]
    shown: Span = Code(pointer[:12] if kind == "commit" else pointer)
    if kind == "proof" and is_whole and "/" in pointer and "text" not in source:
        shown = Link(pointer.rpartition("/")[2], pointer, is_navigation=True)
    if kind in ("url", "unresolved"):
        return [shown, f" ({say('not checked' if kind == 'url' else 'does not resolve')})"]
    if "text" in source:
        return (
            [shown, " → ", Code(one_line(source["text"], 0 if is_whole else 80))] if source["text"].strip() else [shown]
        )
    return [shown, f" ({say('text withheld')})" * (kind == "line")]


def tier_text(found: Observation, say: Labels) -> str:
    text = say("tier {tier}, {name}", tier=found.tier, name=say(TIERS[found.tier]))
    return (
        text
        if found.tier == found.claimed
        else say("claimed tier {claimed}, not earned; counts as {text}", claimed=found.claimed, text=text)
    )


def evidence_text(found: Observation, say: Labels, is_whole: bool = True) -> list[str | Span]:
    bearings = [
        say(SIDE_LABELS[side], ids=some_of([f"H{number}" for number in numbers[: NAMED + 1]]))
        for side in SIDES
        if (numbers := found.hypotheses(side))
    ]
    return separated(
        [
            [Strong(found.name), f" {', '.join(bearings)}{say.colon}", _cut(found.claim, 0 if is_whole else 160)],
            tier_text(found, say),
            *(source_text(source, say, is_whole) for source in found.sources),
            say("no source") * (not found.sources),
        ]
    )


def lack_items(lacking: Sequence[Lack], say: Labels) -> Items:
    items: list[Text] = [
        [say(lack.what, **lack.values), f" ({say('optional')})" * (not lack.blocks), say.colon, Code(lack.command)]
        for lack in lacking
    ]
    return Items(
        items + [[say("where you looked and found nothing"), say.colon, Code(SEARCHED)]] * needs_search(lacking)
    )


def probe_text(ranking: Ranking, width: int = 0) -> list[str | Span]:
    """Empty where none is recorded."""
    probe, target = ranking.trace.probe, probe_target(ranking)
    if probe is None:
        return []
    command = [Code(_cut(command_text(probe["check"]["command"]), width))] if "check" in probe else []
    return separated([_cut(probe["message"], width), target.id if target else "", command])


def open_questions(ranking: Ranking, say: Labels, width: int = 0) -> Iterator[Text]:
    if unknown := critical_unknown(ranking):
        yield say.field("Critical unknown", _cut(unknown, width))
    if probe := probe_text(ranking, width):
        yield say.field("Discriminating probe", probe)


def standing(ranking: Ranking) -> Para:
    """The ranking in one line, for the end of a step."""
    shown: list[Text] = [[entry.id, " ", strength_span(entry.strength, Labels())] for entry in ranking.entries[:5]]
    return (
        Para("ranking: ", *separated([*shown, "…" * (len(ranking.entries) > 5)], ", "))
        if shown
        else Para("no hypothesis yet")
    )


def overview(state: State) -> list[Block]:
    ranking, say = rank(state), labels_of(state)
    evidence, lacking = ranking.trace.evidence, lacks(ranking)
    blocks: list[Block] = [Heading(1, f"{say('Trace')} · {state.name}"), Para(state.framing.get("symptom", ""))]
    if ranking.entries:
        blocks += [Heading(2, say("Ranking")), ranking_table(ranking, say)]
        blocks += [Heading(2, say("Reasons for each rank")), reason_items(ranking, say)]
    blocks += [Heading(2, say("Lanes")), lane_items(ranking, say)]
    if evidence:
        earlier: list[Text] = [
            [say("{n} more", n=len(evidence) - _LISTED), say.colon, Code("git hypo trace report --draft")]
        ]
        listed = [evidence_text(found, say, False) for found in evidence[-_LISTED:]]
        blocks += [Heading(2, say("Evidence")), Items(earlier * (len(evidence) > _LISTED) + list(listed))]
    if questions := list(open_questions(ranking, say)):
        blocks += [Heading(2, say("Open questions")), Items(questions)]
    return [*blocks, Heading(2, say("Still missing")), lack_items(lacking, say)] if lacking else blocks


def report_link(state: State, say: Labels) -> list[Link]:
    """Empty until there is a report."""
    is_written = any(event.kind == "trace.report" for event in state.extra.get("trace", ()))
    return [Link(say("Trace report"), Layout(state.name).trace)] * is_written


def board_section(state: State) -> list[Block]:
    say = labels_of(state)
    return [Heading(2, say("Trace")), ranking_table(rank(state), say), *map(Para, report_link(state, say))]
