"""The parts of a trace that the command, the board, the briefs and the report share."""

from collections.abc import Iterator, Sequence

from libhypo.capabilities.trace.completeness import (
    SEARCHED,
    Todo,
    critical_unknown,
    needs_search,
    probe_target,
    some_of,
    todos,
)
from libhypo.capabilities.trace.events import Source
from libhypo.capabilities.trace.lanes import DEFAULT_LANES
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


def lane_text(lane: str, tr: Labels) -> str:
    return tr(lane) if lane in DEFAULT_LANES else lane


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
    """Return why an entry has its rank. For the leader, that includes the reasons stated against it."""
    first = ranking.entries[0]
    if entry is first:
        return tr.semicolon.join([_lead(entry, tr), *(reason_text(why, tr) for why in entry.stated_reasons)])
    reasons = tr.semicolon.join(reason_text(why, tr) for why in entry.reasons)
    return reasons or tr("the evidence is level with that of {id}, and no reason is given yet", id=first.id)


def _cut(text: str, width: int) -> str:
    return one_line(text, width) if width else text


def _cell(evidence: Sequence[Observation]) -> str:
    names = ", ".join(f"{found.name} (T{found.tier})" for found in evidence[:_IN_CELL]) or "-"
    return f"{names}, +{len(evidence) - _IN_CELL}" if len(evidence) > _IN_CELL else names


def ranking_table(ranking: Ranking, tr: Labels, is_whole: bool = False) -> Table:
    """Return the ranking as a table: all columns if `is_whole`, else those that fit a terminal."""
    header = ["Rank", "ID", "Lane", "Hypothesis", "Strength", "For", "Against", "Gaps"]
    if is_whole:
        header += ["Confidence", "Reason"]
    rows = []
    for index, entry in enumerate(ranking.entries, 1):
        row: list[Text] = [str(index), entry.id, lane_text(entry.lane, tr) or "-", entry.hypothesis.claim]
        row += [strength_span(entry.strength, tr), *(_cell(entry.evidence[side]) for side in SIDES)]
        if is_whole:
            reasons = dict.fromkeys(reason_name(why, tr) for why in entry.reasons)
            row += [tr(entry.hypothesis.traits.get("confidence", "-")), tr.comma.join(reasons) or "-"]
        rows.append(row)
    return Table([tr(label) for label in header], rows)


def reason_items(ranking: Ranking, tr: Labels) -> Items:
    return Items(tr.field(entry.id, rank_text(entry, ranking, tr)) for entry in ranking.entries)


def lane_items(ranking: Ranking, tr: Labels) -> Items:
    items: list[Text] = []
    for lane, entries in ranking.lanes().items():
        ids = tr.aside(tr.listed(", ".join(entry.id for entry in entries)))
        items.append([Strong(lane_text(lane, tr)), tr.colon, strength_span(lane_strength(entries), tr), ids])
    return Items(items)


def source_text(source: Source, tr: Labels, is_whole: bool) -> list[str | Span]:
    kind, pointer = source["kind"], source["pointer"]
    name: Span = Code(pointer[:12] if kind == "commit" else pointer)
    if kind == "proof" and is_whole and "/" in pointer and "text" not in source:
        name = Link(pointer.rpartition("/")[2], pointer, is_navigation=True)
    if kind in ("url", "unresolved"):
        return [name, tr.aside(tr("not checked" if kind == "url" else "does not resolve"))]
    if source.get("text", "").strip():
        return [name, " → ", Code(one_line(source["text"], 0 if is_whole else 80))]
    return [name, tr.aside(tr("text withheld")) if kind == "line" and "text" not in source else ""]


def evidence_text(found: Observation, tr: Labels, is_whole: bool = True) -> list[str | Span]:
    sides = [
        tr(SIDE_LABELS[side], ids=tr.listed(some_of(f"H{number}" for number in numbers)))
        for side in SIDES
        if (numbers := found.hypotheses(side))
    ]
    tier = tr("tier {tier}, {name}", tier=found.tier, name=tr(TIERS[found.tier]))
    if found.tier != found.claimed:
        tier = tr("claimed tier {claimed}, not earned; counts as {text}", claimed=found.claimed, text=tier)
    claim: Text = [Strong(found.name), f" {tr.comma.join(sides)}{tr.colon}", _cut(found.claim, 0 if is_whole else 160)]
    sources: list[Text] = [source_text(source, tr, is_whole) for source in found.sources]
    return separated([claim, tier, *(sources or [tr("no source")])])


def todo_items(missing: Sequence[Todo], tr: Labels) -> Items:
    items: list[Text] = []
    for todo in missing:
        note = "" if todo.blocks else tr.aside(tr("optional"))
        items.append([tr(todo.what, **todo.values), note, tr.colon, Code(str(todo.command))])
    if needs_search(missing):
        items.append([tr("where you looked and found nothing"), tr.colon, Code(str(SEARCHED))])
    return Items(items)


def probe_text(ranking: Ranking, width: int = 0) -> list[str | Span]:
    """Return the discriminating probe, or nothing if none is recorded."""
    probe, target = ranking.trace.probe, probe_target(ranking)
    if probe is None:
        return []
    command = [Code(command_text(probe["check"]["command"]))] if "check" in probe else []
    return separated([_cut(probe["message"], width), target.id if target else "", command])


def open_questions(ranking: Ranking, tr: Labels, width: int = 0) -> Iterator[Text]:
    if unknown := critical_unknown(ranking):
        yield tr.field("Critical unknown", _cut(unknown, width))
    if probe := probe_text(ranking, width):
        yield tr.field("Discriminating probe", probe)


def ranking_line(ranking: Ranking) -> Para:
    """Return the ranking in one line, for the end of a step."""
    tr = labels_of(ranking.state)
    best: list[Text] = [[entry.id, " ", strength_span(entry.strength, tr)] for entry in ranking.entries[:5]]
    if len(ranking.entries) > 5:
        best.append("…")
    return Para(tr("ranking: "), *separated(best, tr.comma)) if best else Para(tr("no hypothesis yet"))


def overview(state: State) -> list[Block]:
    ranking, tr = rank(state), labels_of(state)
    evidence, missing = ranking.trace.evidence, todos(ranking)
    blocks: list[Block] = [Heading(1, f"{tr('Trace')} · {state.name}"), Para(state.framing.get("symptom", ""))]
    if ranking.entries:
        blocks += [Heading(2, tr("Ranking")), ranking_table(ranking, tr)]
        blocks += [Heading(2, tr("Reasons for each rank")), reason_items(ranking, tr)]
    blocks += [Heading(2, tr("Lanes")), lane_items(ranking, tr)]
    if evidence:
        listed: list[Text] = [evidence_text(found, tr, False) for found in evidence[-_LISTED:]]
        if (more := len(evidence) - _LISTED) > 0:
            listed.insert(0, [tr("{n} more", n=more), tr.colon, Code("git hypo trace report --draft")])
        blocks += [Heading(2, tr("Evidence")), Items(listed)]
    if questions := list(open_questions(ranking, tr)):
        blocks += [Heading(2, tr("Open questions")), Items(questions)]
    return [*blocks, Heading(2, tr("Still missing")), todo_items(missing, tr)] if missing else blocks


def report_link(state: State, tr: Labels) -> list[Link]:
    """Return the link to the report, or nothing until there is one."""
    is_written = any(event.kind == "trace.report" for event in state.events_of("trace"))
    return [Link(tr("Trace report"), report_name(state))] if is_written else []


def board_section(state: State) -> list[Block]:
    tr = labels_of(state)
    return [Heading(2, tr("Trace")), ranking_table(rank(state), tr), *map(Para, report_link(state, tr))]
