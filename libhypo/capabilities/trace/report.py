"""The trace report: every explanation, the evidence on each side of it, and what would settle the rest."""

from collections.abc import Iterator, Sequence

from libhypo.capabilities.trace import views
from libhypo.capabilities.trace.completeness import LENSES, critical_unknown, todos
from libhypo.capabilities.trace.events import Side
from libhypo.capabilities.trace.lanes import LANES
from libhypo.capabilities.trace.ranking import Ranking, rank
from libhypo.capabilities.trace.record import Rebuttal
from libhypo.ledger.layout import Layout
from libhypo.protocol.state import State
from libhypo.views.document import Block, Heading, Items, Link, Para, Strong, Text, separated
from libhypo.views.labels import Labels, labels_of

_BASES = {
    "mechanism": "{id} is merged into {other}: one mechanism",
    "evidence": "{id} is merged into {other}: independent evidence",
}


def _missing(tr: Labels, what: str) -> Text:
    return [Strong(tr("MISSING")), tr.colon, tr(what)]


def _observation(ranking: Ranking, tr: Labels) -> Iterator[Block]:
    symptom, imported = ranking.state.framing.get("symptom", ""), ranking.trace.imported.get("observation")
    yield Para(symptom)
    if imported and imported != symptom:
        yield Para(*tr.field("As imported", imported))


def _evidence(ranking: Ranking, tr: Labels, sides: Sequence[Side]) -> Iterator[Block]:
    """What each hypothesis predicts stands by its support, and what would refute it by what speaks against it."""
    searches: dict[int, list[Text]] = {}
    for search in ranking.trace.searches:
        if search["side"] == sides[0]:
            searches.setdefault(search["hypothesis"], []).append(tr.field("Sought, and none found", search["message"]))
    for entry in ranking.entries:
        items: list[Text] = [views.evidence_text(found, tr) for side in sides for found in entry.evidence[side]]
        items += searches.get(entry.number, ())
        if not items:
            items = [_missing(tr, "nobody has looked") if sides[0] in entry.unsought else tr("none")]
        yield Heading(3, f"{entry.id} · {entry.hypothesis.claim}")
        traits = entry.hypothesis.traits
        if stated := traits.get("predicts") if sides[0] == "for" else traits.get("refuted_by"):
            yield Para(*tr.field("Predicts" if sides[0] == "for" else "Refuted by", stated))
        yield Items(items)


def _withdrawn(ranking: Ranking, tr: Labels) -> Iterator[Block]:
    if withdrawn := ranking.trace.withdrawn:
        yield Heading(3, tr("Withdrawn"))
        yield Items(
            separated([views.evidence_text(ranking.trace.observations[origin], tr), why or tr("replaced")])
            for origin, why in withdrawn.items()
        )


def _lenses(ranking: Ranking, tr: Labels) -> Iterator[Text]:
    for name in LENSES:
        lens = ranking.trace.lenses.get(name)
        if lens is None:
            yield tr.field(name, _missing(tr, "no finding, and no reason why it does not apply"))
        else:
            yield tr.field(name, "" if lens["applies"] else tr("does not apply") + tr.colon, lens["message"])


def _exchange(ranking: Ranking, rebuttal: Rebuttal, tr: Labels) -> Iterator[Text]:
    leader = f"H{rebuttal.leader}"
    yield tr.field(tr("{id} challenges {other}", id=f"H{rebuttal.challenger}", other=leader), rebuttal.message)
    if rebuttal.answer:
        label = tr("{id} concedes" if rebuttal.answer["conceded"] else "{id} answers", id=leader)
        cited = ", ".join(found.name for found in ranking.trace.cited(rebuttal)) or tr("none")
        yield tr.field(label, rebuttal.answer["message"], " · ", tr("cites {ids}", ids=tr.listed(cited)))
    if not ranking.trace.is_answered(rebuttal):
        yield _missing(tr, "an answer that cites evidence")


def _rebuttals(ranking: Ranking, tr: Labels) -> Iterator[Text]:
    imported = ranking.trace.imported
    parts = [imported.get("challenger", ""), imported.get("challenge", ""), imported.get("leader_response", "")]
    if any(parts):
        yield tr.field("As imported, with no evidence cited", separated(parts))
    for rebuttal in ranking.trace.rebuttals.values():
        yield from _exchange(ranking, rebuttal, tr)
    if not ranking.challenges():
        yield _missing(tr, "a rebuttal against the present leader")


def _convergence(ranking: Ranking, tr: Labels) -> list[Text]:
    trace = ranking.trace
    labelled = [(_BASES[merge["basis"]], merge) for merge in trace.merges.values()]
    notes: list[Text] = [
        tr.field(tr(label, id=f"H{data['hypothesis']}", other=f"H{data['other']}"), data["message"])
        for label, data in (*labelled, *(("{id} and {other} stay apart", data) for data in trace.separations.values()))
    ]
    if trace.imported.get("convergence"):
        notes.append(tr.field("As imported", trace.imported["convergence"]))
    return notes or [tr("No hypotheses were merged.")]


def _best(ranking: Ranking, tr: Labels) -> Iterator[Block]:
    leader = ranking.leader
    if leader is None:
        yield Items([_missing(tr, "a hypothesis that still stands")])
        return
    yield Para(*tr.field(leader.id, leader.hypothesis.claim))
    items: list[Text] = [
        tr.field("Strength", views.strength_span(leader.strength, tr), " · ", views.rank_text(leader, ranking, tr)),
        tr.field("Status", tr(leader.hypothesis.status)),
    ]
    if ranking.is_doubtful:
        items.append(tr("Doubt is high, so this is provisional."))
    yield Items(items)


def _unknowns(ranking: Ranking, tr: Labels) -> Iterator[Block]:
    critical = critical_unknown(ranking)
    yield Para(critical or tr("None is recorded."))
    own = ((entry.id, entry.hypothesis.traits.get("unknown", "")) for entry in ranking.entries)
    yield Items(tr.field(name, text) for name, text in own if text not in ("", critical))


def _further_lanes(ranking: Ranking, tr: Labels) -> Iterator[Block]:
    """While doubt is high, the lanes that nobody has tried, each with its question."""
    used = {entry.lane for entry in ranking.entries}
    if ranking.is_doubtful and (unused := [lane for lane in LANES if lane not in used]):
        yield Items(tr.field(views.lane_text(lane, tr), tr(LANES[lane])) for lane in unused)


def report_page(state: State, is_draft: bool = False) -> list[Block]:
    ranking, tr = rank(state), labels_of(state)
    missing = todos(ranking) if is_draft else []
    probe = views.probe_text(ranking) or [tr("None is recorded.")]
    sections: dict[str, Sequence[Block]] = {
        "Still missing": [views.todo_items(missing, tr)] if missing else [],
        "Observation": [*_observation(ranking, tr)],
        "Ranked hypotheses": [views.ranking_table(ranking, tr, is_whole=True), views.lane_items(ranking, tr)],
        "Evidence for": [*_evidence(ranking, tr, ("for",))] or [Para(tr("none"))],
        "Evidence against and gaps": [*_evidence(ranking, tr, ("against", "gap")), *_withdrawn(ranking, tr)]
        or [Para(tr("none"))],
        "Lenses": [Items(_lenses(ranking, tr))],
        "Rebuttal": [Items(_rebuttals(ranking, tr))],
        "Convergence notes": [Items(_convergence(ranking, tr))],
        "Best explanation": [*_best(ranking, tr)],
        "Critical unknown": [*_unknowns(ranking, tr)],
        "Discriminating probe": [Para(*probe)],
        "Reasons for each rank": [Para(tr(views.ORDER)), views.reason_items(ranking, tr)],
        "Further lanes": [*_further_lanes(ranking, tr)],
    }
    page: list[Block] = [
        Heading(1, separated([tr("Trace report"), state.name, tr("DRAFT") if is_draft else ""])),
        Para(Link(tr("Board"), Layout(state.name).board, is_navigation=True)),
    ]
    return page + [block for title, blocks in sections.items() if blocks for block in (Heading(2, tr(title)), *blocks)]
