"""The trace report: every explanation, the evidence on each side of it, and what would settle the rest."""

from collections.abc import Iterator, Sequence

from libhypo.capabilities.trace import views
from libhypo.capabilities.trace.completeness import LENSES, critical_unknown, lacks
from libhypo.capabilities.trace.events import Side
from libhypo.capabilities.trace.lanes import DEFAULT_LANES, FURTHER_LANES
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


def _missing(say: Labels, what: str) -> Text:
    return [Strong(say("MISSING")), say.colon, say(what)]


def _observation(ranking: Ranking, say: Labels) -> Iterator[Block]:
    symptom, imported = ranking.state.framing.get("symptom", ""), ranking.trace.imported.get("observation")
    yield Para(symptom)
    if imported and imported != symptom:
        yield Para(*say.field("As imported", imported))


def _evidence(ranking: Ranking, say: Labels, sides: Sequence[Side]) -> Iterator[Block]:
    """What each hypothesis predicts stands by its support, and what would refute it by what speaks against it."""
    searches: dict[int, list[Text]] = {}
    for search in ranking.trace.searches:
        if search["side"] == sides[0]:
            searches.setdefault(search["hypothesis"], []).append(say.field("Sought, and none found", search["message"]))
    for entry in ranking.entries:
        items: list[Text] = [views.evidence_text(found, say) for side in sides for found in entry.evidence[side]]
        items += searches.get(entry.number, ())
        if not items:
            items = [_missing(say, "nobody has looked") if sides[0] in entry.unsought else say("none")]
        yield Heading(3, f"{entry.id} · {entry.hypothesis.claim}")
        traits = entry.hypothesis.traits
        if stated := traits.get("predicts") if sides[0] == "for" else traits.get("refuted_by"):
            yield Para(*say.field("Predicts" if sides[0] == "for" else "Refuted by", stated))
        yield Items(items)


def _withdrawn(ranking: Ranking, say: Labels) -> Iterator[Block]:
    if withdrawn := ranking.trace.withdrawn:
        yield Heading(3, say("Withdrawn"))
        yield Items(
            separated([views.evidence_text(ranking.trace.observations[origin], say), why or say("replaced")])
            for origin, why in withdrawn.items()
        )


def _lenses(ranking: Ranking, say: Labels) -> Iterator[Text]:
    for name in LENSES:
        lens = ranking.trace.lenses.get(name)
        if lens is None:
            yield say.field(name, _missing(say, "no finding, and no reason why it does not apply"))
        else:
            yield say.field(name, f"{say('does not apply')}{say.colon}" * (not lens["applies"]), lens["message"])


def _exchange(ranking: Ranking, told: Rebuttal, say: Labels) -> Iterator[Text]:
    yield say.field(say("{id} challenges {other}", id=f"H{told.challenger}", other=f"H{told.leader}"), told.message)
    if told.answer:
        label = say("{id} concedes" if told.answer["conceded"] else "{id} answers", id=f"H{told.leader}")
        cited = ", ".join(found.name for found in ranking.trace.cited(told)) or say("none")
        yield say.field(label, told.answer["message"], " · ", say("cites {ids}", ids=cited))
    if not ranking.trace.is_answered(told):
        yield _missing(say, "an answer that cites evidence")


def _rebuttals(ranking: Ranking, say: Labels) -> Iterator[Text]:
    imported = ranking.trace.imported
    if said := separated(
        [imported.get("challenger", ""), imported.get("challenge", ""), imported.get("leader_response", "")]
    ):
        yield say.field("As imported, with no evidence cited", said)
    for told in ranking.trace.rebuttals.values():
        yield from _exchange(ranking, told, say)
    if not ranking.challenges():
        yield _missing(say, "a rebuttal against the present leader")


def _convergence(ranking: Ranking, say: Labels) -> list[Text]:
    trace = ranking.trace
    labelled = [(_BASES[merge["basis"]], merge) for merge in trace.merges.values()]
    notes: list[Text] = [
        say.field(say(label, id=f"H{data['hypothesis']}", other=f"H{data['other']}"), data["message"])
        for label, data in (*labelled, *(("{id} and {other} stay apart", data) for data in trace.separations.values()))
    ]
    if trace.imported.get("convergence"):
        notes.append(say.field("As imported", trace.imported["convergence"]))
    return notes or [say("No hypotheses were merged.")]


def _best(ranking: Ranking, say: Labels) -> Iterator[Block]:
    leader = ranking.leader
    if leader is None:
        yield Items([_missing(say, "a hypothesis that still stands")])
        return
    yield Para(*say.field(leader.id, leader.hypothesis.claim))
    items: list[Text] = [
        say.field("Strength", views.strength_span(leader.strength, say), " · ", views.rank_text(leader, ranking, say)),
        say.field("Status", say(leader.hypothesis.status)),
    ]
    yield Items(items + [say("Doubt is high, so this is provisional.")] * ranking.is_doubtful)


def _unknowns(ranking: Ranking, say: Labels) -> Iterator[Block]:
    critical = critical_unknown(ranking)
    yield Para(critical) if critical else Para(say("None is recorded."))
    own = ((entry.id, entry.hypothesis.traits.get("unknown", "")) for entry in ranking.entries)
    yield Items(say.field(name, text) for name, text in own if text not in ("", critical))


def further_lanes(ranking: Ranking) -> dict[str, str]:
    """While doubt is high, the lanes that nobody has tried, each with its question."""
    used = {entry.lane for entry in ranking.entries}
    lanes = DEFAULT_LANES | FURTHER_LANES if ranking.is_doubtful else {}
    return {lane: question for lane, question in lanes.items() if lane not in used}


def report_page(state: State, is_draft: bool = False) -> list[Block]:
    ranking, say = rank(state), labels_of(state)
    lacking = lacks(ranking) if is_draft else []
    probe = views.probe_text(ranking) or [say("None is recorded.")]
    further = [say.field(lane, say(question)) for lane, question in further_lanes(ranking).items()]
    sections: dict[str, Sequence[Block]] = {
        "Still missing": [views.lack_items(lacking, say)] * bool(lacking),
        "Observation": [*_observation(ranking, say)],
        "Ranked hypotheses": [views.ranking_table(ranking, say, is_whole=True), views.lane_items(ranking, say)],
        "Evidence for": [*_evidence(ranking, say, ("for",))] or [Para(say("none"))],
        "Evidence against and gaps": [*_evidence(ranking, say, ("against", "gap")), *_withdrawn(ranking, say)]
        or [Para(say("none"))],
        "Lenses": [Items(_lenses(ranking, say))],
        "Rebuttal": [Items(_rebuttals(ranking, say))],
        "Convergence notes": [Items(_convergence(ranking, say))],
        "Best explanation": [*_best(ranking, say)],
        "Critical unknown": [*_unknowns(ranking, say)],
        "Discriminating probe": [Para(*probe)],
        "Reasons for each rank": [Para(say(views.ORDER)), views.reason_items(ranking, say)],
        "Further lanes": [Items(further)] * bool(further),
    }
    page: list[Block] = [
        Heading(1, separated([say("Trace report"), state.name, say("DRAFT") * is_draft])),
        Para(Link(say("Board"), Layout(state.name).board, is_navigation=True)),
    ]
    return page + [block for title, blocks in sections.items() if blocks for block in (Heading(2, say(title)), *blocks)]
