"""The parts of a trace that the command, the board, the briefs and the report share."""

from collections.abc import Iterator, Sequence

from libhypo.capabilities.trace.completeness import (
    NAMED,
    SEARCHED,
    Gap,
    critical_unknown,
    gaps,
    needs_search,
    probe_target,
    some_of,
)
from libhypo.capabilities.trace.events import Source
from libhypo.capabilities.trace.ranking import SIDES, RankedHypothesis, Ranking, Why, lane_strength, rank
from libhypo.capabilities.trace.record import Observation, report_name
from libhypo.capabilities.trace.tiers import TIERS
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


def strength_span(strength: str, tr: Labels) -> Strong:
    return Strong(tr(strength), _TONES.get(strength, ""))


def reason_name(why: Why, tr: Labels) -> str:
    return tr(why.reason.replace("-", " "))


def reason_text(why: Why, tr: Labels) -> str:
    return f"{reason_name(why, tr)}{tr.colon}{tr(why.detail, **why.values)}"


def _lead(entry: RankedHypothesis, tr: Labels) -> str:
    if entry.strength == "untested":
        return tr("it leads without evidence")
    if entry.strength == "contradicted":
        return tr("it leads only as the least contradicted")
    if entry.strength == "undercut":
        gap = entry.evidence["gap"][0]
        return tr("it leads though what it predicts is missing: see {id} (tier {tier})", id=gap.name, tier=gap.tier)
    tier = entry.best("for")
    text = "it leads on {id}, tier {tier} ({name}), " + (
        "though evidence as strong speaks against it"
        if entry.best("against") == tier
        else "and nothing as strong speaks against it"
    )
    return tr(text, id=entry.evidence["for"][0].name, tier=tier, name=tr(TIERS[tier]))


def rank_text(entry: RankedHypothesis, ranking: Ranking, tr: Labels) -> str:
    """Why an entry stands where it does. What was said against the leader stays in sight."""
    first = ranking.entries[0]
    if entry is first:
        return "; ".join([_lead(entry, tr), *(reason_text(why, tr) for why in entry.given)])
    reasons = "; ".join(reason_text(why, tr) for why in entry.reasons)
    return reasons or tr("the evidence is level with that of {id}, and no reason is given yet", id=first.id)


def _cut(text: str, width: int) -> str:
    return one_line(text, width) if width else text


def _cell(evidence: Sequence[Observation]) -> str:
    shown = [f"{found.name} (T{found.tier})" for found in evidence[:_IN_CELL]]
    return ", ".join(shown + ([f"+{len(evidence) - _IN_CELL}"] if len(evidence) > _IN_CELL else [])) or "-"


def ranking_table(ranking: Ranking, tr: Labels, is_whole: bool = False) -> Table:
    """Unless `is_whole`, what fits a terminal."""
    header = ["Rank", "ID", "Lane", "Hypothesis", "Strength", "For", "Against", "Gaps"]
    rows: list[list[Text]] = []
    for index, entry in enumerate(ranking.entries, 1):
        row: list[Text] = [str(index), entry.id, entry.lane or "-", entry.hypothesis.claim]
        row += [strength_span(entry.strength, tr), *(_cell(entry.evidence[side]) for side in SIDES)]
        confidence = tr(entry.hypothesis.traits.get("confidence", "-"))
        rows.append(
            row
            + (
                [confidence, ", ".join(dict.fromkeys(reason_name(why, tr) for why in entry.reasons)) or "-"]
                if is_whole
                else []
            )
        )
    return Table([tr(label) for label in header + (["Confidence", "Reason"] if is_whole else [])], rows)


def reason_items(ranking: Ranking, tr: Labels) -> Items:
    return Items(tr.field(entry.id, rank_text(entry, ranking, tr)) for entry in ranking.entries)


def lane_items(ranking: Ranking, tr: Labels) -> Items:
    return Items(
        [
            Strong(lane),
            tr.colon,
            strength_span(lane_strength(entries), tr),
            (f" ({', '.join(e.id for e in entries)})" if entries else ""),
        ]
        for lane, entries in ranking.lanes().items()
    )


def source_text(source: Source, tr: Labels, is_whole: bool = True) -> list[str | Span]:
    kind, pointer = source["kind"], source["pointer"]
    shown: Span = Code(pointer[:12] if kind == "commit" else pointer)
    if kind == "proof" and is_whole and "/" in pointer and "text" not in source:
        shown = Link(pointer.rpartition("/")[2], pointer, is_navigation=True)
    if kind in ("url", "unresolved"):
        return [shown, f" ({tr('not checked' if kind == 'url' else 'does not resolve')})"]
    if "text" in source:
        return (
            [shown, " → ", Code(one_line(source["text"], 0 if is_whole else 80))] if source["text"].strip() else [shown]
        )
    return [shown, (f" ({tr('text withheld')})" if kind == "line" else "")]


def tier_text(found: Observation, tr: Labels) -> str:
    text = tr("tier {tier}, {name}", tier=found.tier, name=tr(TIERS[found.tier]))
    return (
        text
        if found.tier == found.claimed
        else tr("claimed tier {claimed}, not earned; counts as {text}", claimed=found.claimed, text=text)
    )


def evidence_text(found: Observation, tr: Labels, is_whole: bool = True) -> list[str | Span]:
    bearings = [
        tr(SIDE_LABELS[side], ids=some_of([f"H{number}" for number in numbers[: NAMED + 1]]))
        for side in SIDES
        if (numbers := found.hypotheses(side))
    ]
    return separated(
        [
            [Strong(found.name), f" {', '.join(bearings)}{tr.colon}", _cut(found.claim, 0 if is_whole else 160)],
            tier_text(found, tr),
            *(source_text(source, tr, is_whole) for source in found.sources),
            (tr("no source") if not found.sources else ""),
        ]
    )


def lack_items(missing: Sequence[Gap], tr: Labels) -> Items:
    items: list[Text] = [
        [
            tr(gap.what, **gap.values),
            (f" ({tr('optional')})" if not gap.blocks else ""),
            tr.colon,
            Code(str(gap.command)),
        ]
        for gap in missing
    ]
    if needs_search(missing):
        items.append([tr("where you looked and found nothing"), tr.colon, Code(str(SEARCHED))])
    return Items(items)


def probe_text(ranking: Ranking, width: int = 0) -> list[str | Span]:
    """Empty where none is recorded."""
    probe, target = ranking.trace.probe, probe_target(ranking)
    if probe is None:
        return []
    command = [Code(_cut(command_text(probe["check"]["command"]), width))] if "check" in probe else []
    return separated([_cut(probe["message"], width), target.id if target else "", command])


def open_questions(ranking: Ranking, tr: Labels, width: int = 0) -> Iterator[Text]:
    if unknown := critical_unknown(ranking):
        yield tr.field("Critical unknown", _cut(unknown, width))
    if probe := probe_text(ranking, width):
        yield tr.field("Discriminating probe", probe)


def standing(ranking: Ranking) -> Para:
    """The ranking in one line, for the end of a step."""
    shown: list[Text] = [[entry.id, " ", strength_span(entry.strength, Labels())] for entry in ranking.entries[:5]]
    return (
        Para("ranking: ", *separated([*shown, ("…" if len(ranking.entries) > 5 else "")], ", "))
        if shown
        else Para("no hypothesis yet")
    )


def overview(state: State) -> list[Block]:
    ranking, tr = rank(state), labels_of(state)
    evidence, missing = ranking.trace.evidence, gaps(ranking)
    blocks: list[Block] = [Heading(1, f"{tr('Trace')} · {state.name}"), Para(state.framing.get("symptom", ""))]
    if ranking.entries:
        blocks += [Heading(2, tr("Ranking")), ranking_table(ranking, tr)]
        blocks += [Heading(2, tr("Reasons for each rank")), reason_items(ranking, tr)]
    blocks += [Heading(2, tr("Lanes")), lane_items(ranking, tr)]
    if evidence:
        earlier: list[Text] = [
            [tr("{n} more", n=len(evidence) - _LISTED), tr.colon, Code("git hypo trace report --draft")]
        ]
        listed = [evidence_text(found, tr, False) for found in evidence[-_LISTED:]]
        blocks += [Heading(2, tr("Evidence")), Items((earlier if len(evidence) > _LISTED else []) + list(listed))]
    if questions := list(open_questions(ranking, tr)):
        blocks += [Heading(2, tr("Open questions")), Items(questions)]
    return [*blocks, Heading(2, tr("Still missing")), lack_items(missing, tr)] if missing else blocks


def report_link(state: State, tr: Labels) -> list[Link]:
    """Empty until there is a report."""
    is_written = any(event.kind == "trace.report" for event in state.events_of("trace"))
    return [Link(tr("Trace report"), report_name(state))] if is_written else []


def board_section(state: State) -> list[Block]:
    tr = labels_of(state)
    return [Heading(2, tr("Trace")), ranking_table(rank(state), tr), *map(Para, report_link(state, tr))]
