"""Bring a trace.json into a topic. oms rewrites its file as it goes, so importing it again adds only what is new."""

from collections.abc import Mapping
from typing import NamedTuple, cast

from libhypo.capabilities.trace.completeness import critical_unknown
from libhypo.capabilities.trace.events import Evidence, Probe, Stance, Tier, Unknown
from libhypo.capabilities.trace.lanes import lane_name, lane_of
from libhypo.capabilities.trace.oms.exporting import export
from libhypo.capabilities.trace.oms.reading import OmsTrace, read
from libhypo.capabilities.trace.ranking import rank
from libhypo.capabilities.trace.record import identity
from libhypo.capabilities.trace.sources import Resolved, distinct, resolve_sources
from libhypo.loop.board import draft_hypothesis, draft_revision
from libhypo.protocol.events import Traits
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing


class Imported(NamedTuple):
    hypotheses: int
    evidence: int
    unearned: int


def _hypotheses(draft: Draft, theirs: OmsTrace) -> list[int]:
    """Our number for each. Their probe is prose and is never run: it becomes the criterion."""
    topic = draft.topic
    known = {(lane_of(h), h.claim): h for h in topic.state.hypotheses.values()}
    numbers = []
    for explanation in theirs.explanations:
        traits = cast(Traits, {key: topic.redactor.output(str(value)) for key, value in explanation.traits.items()})
        key = lane_name(traits.get("lane", "")), traits["claim"]
        is_testable = not traits.keys().isdisjoint(("criterion", "predicts", "refuted_by"))
        if key not in known:
            known[key] = topic.state.hypotheses[draft_hypothesis(draft, traits, not is_testable).data["hypothesis"]]
        elif not known[key].rounds:  # only blanks are filled, since what stands here may be the user's own
            ours = known[key]
            blanks = {name: value for name, value in traits.items() if not ours.traits.get(name)}
            if blanks.get("criterion") == ours.traits.get("probe", ""):
                del blanks["criterion"]
            reopens = ours.status == "inconclusive" and "criterion" in blanks
            draft_revision(draft, ours.number, cast(Traits, blanks), "imported", "pending" if reopens else None)
        numbers.append(known[key].number)
    return numbers


def _evidence(draft: Draft, theirs: OmsTrace, numbers: list[int], resolved: Mapping[str, Resolved]) -> list[str]:
    """oms repeats an observation under each hypothesis that it concerns. Here it is one. Return the new ids."""
    seen = {
        (identity(found.claim, found.claimed, found.sources), stance["hypothesis"], stance["side"])
        for found in rank(draft.topic.state).trace.observations.values()
        for stance in found.stances
    }
    new: dict[tuple[object, ...], Evidence] = {}
    taken: dict[tuple[object, int], int] = {}  # how many sides an observation has taken on a hypothesis
    for number, explanation in zip(numbers, theirs.explanations, strict=True):
        for side, text, tier, pointers in explanation.claims:
            claim, sources = draft.topic.redactor.output(text), distinct(resolved[pointer] for pointer in pointers)
            key = identity(claim, tier, sources)
            if (key, number, side) not in seen:
                seen.add((key, number, side))
                taken[key, number] = taken.get((key, number), 0) + 1
                blank = Evidence(claim=claim, bears=[], tier=cast(Tier, tier), sources=sources, imported=True)
                data = new.setdefault((key, taken[key, number]), blank)
                data["bears"].append(Stance(hypothesis=number, side=side))
    return [draft.add("trace.evidence", data).id for data in new.values()]


def _conclusions(draft: Draft, theirs: OmsTrace) -> None:
    topic = draft.topic
    ranking, clean, ours = rank(topic.state), topic.redactor.output, export(topic)
    known = ours | (ours["rebuttal"] or {})
    notes = {key: clean(value) if isinstance(value, str) else value for key, value in theirs.notes.items()}
    if any(value != known.get(key) for key, value in notes.items()):
        draft.add("trace.import", notes)
    if theirs.unknown and clean(theirs.unknown) != critical_unknown(ranking):
        draft.add("trace.unknown", Unknown(message=theirs.unknown))
    probe = ranking.trace.probe
    if theirs.probe and clean(theirs.probe) != ours["discriminating_probe"]:
        if probe and "check" in probe:
            topic.listener.notice("the file's discriminating probe is left out: the one recorded here has a command")
        else:
            draft.add("trace.probe", Probe(message=theirs.probe))
    lanes = [lane_name(lane) for lane in theirs.ranking]
    if lanes and lanes != ours["ranking"][: len(lanes)]:
        topic.listener.notice(
            f"the file's ranking is not taken over; by earned evidence it is {', '.join(ours['ranking']) or 'empty'}"
        )


def import_trace(topic: Topic, content: bytes) -> Imported:
    """Import a trace.json: all of it, or nothing."""
    theirs = read(content)
    pointers = {pointer for one in theirs.explanations for claim in one.claims for pointer in claim.pointers}
    resolved = resolve_sources(topic, pointers)
    with writing(topic) as draft:
        before = len(topic.state.hypotheses)
        added = _evidence(draft, theirs, _hypotheses(draft, theirs), resolved)
        observations = rank(topic.state).trace.observations
        _conclusions(draft, theirs)
    unearned = sum(observations[key].tier != observations[key].claimed for key in added)
    return Imported(len(topic.state.hypotheses) - before, len(added), unearned)
