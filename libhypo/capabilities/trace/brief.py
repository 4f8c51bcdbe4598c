"""A trace in briefs and reports: one lane's contract, and a summary of the whole."""

import shlex

from libhypo.capabilities.trace import views
from libhypo.capabilities.trace.completeness import todos
from libhypo.capabilities.trace.lanes import DEFAULT_LANES, LANES, lane_name
from libhypo.capabilities.trace.ranking import SIDES, RankedHypothesis, rank
from libhypo.capabilities.trace.tiers import NEEDS, TIERS
from libhypo.errors import UsageError
from libhypo.protocol.state import State
from libhypo.views.capability import Weighted
from libhypo.views.document import Block, Code, Heading, Items, Para, Strong, Text, one_line
from libhypo.views.labels import Labels, labels_of

_TRAITS = {"predicts": "Predicts", "refuted_by": "Refuted by", "unknown": "Unknown"}
_OWN, _OTHERS, _EVIDENCE, _WIDTH = 5, 8, 2, 240  # a brief stays small, however large the trace grows


def _own(entry: RankedHypothesis, tr: Labels) -> list[Block]:
    traits: dict[str, object] = dict(entry.hypothesis.traits)
    items: list[Text] = [
        tr.field(label, one_line(str(traits[key]), _WIDTH)) for key, label in _TRAITS.items() if traits.get(key)
    ]
    for side in SIDES:
        for found in entry.evidence[side][:_EVIDENCE]:
            items.append(views.evidence_text(found._replace(sources=found.sources[:2]), tr, False))
    items += [[Strong("To do"), f": look for evidence {side} {entry.id}"] for side in entry.unsought]
    return [Para(*tr.field(entry.id, one_line(entry.hypothesis.claim, _WIDTH))), Items(items)]


def _contract(state: State, lane: str, target: str) -> Items:
    def step(what: str, words: str) -> Text:
        return [f"{what}: ", Code(f"git hypo -t {shlex.quote(state.name)} --as {shlex.quote('lane-' + lane)} {words}")]

    grade = "--tier N --source POINTER -m CLAIM"
    return Items(
        [
            step(
                "State an explanation, and what would refute it",
                f"add CLAIM --lane {shlex.quote(lane)} --predicts TEXT --refuted-by TEXT",
            ),
            step("Record what supports it", f"evidence --for {target} {grade}"),
            step("Try as hard to refute it", f"evidence --against {target} {grade}"),
            step("Run an experiment, and cite the run's id", "probe -- COMMAND"),
            step("If it used to work, find the commit, and cite that run", "bisect -- COMMAND"),
            step("Where something that it predicts is absent", f"evidence --gap {target} {grade}"),
            step("Where you looked for a refutation and found none", f"trace searched {target} against -m WHERE"),
            step("End with what you could not learn", f"set {target} --unknown TEXT --confidence LEVEL -m WHY"),
            "Change no source. Leave the other lanes, the lenses, the rebuttal and the report to the orchestrator.",
        ]
    )


def lane_brief(state: State, lane: str) -> list[Weighted]:
    """Return what one lane's worker needs, without the ranking or other lanes' findings, which would sway them."""
    name, tr = lane_name(lane), Labels()
    if not name:
        raise UsageError(
            "bad-value", f"{lane!r} is not the name of a lane", f"pass --lane with one of {', '.join(DEFAULT_LANES)}"
        )
    entries = rank(state).of.values()
    own = sorted((entry for entry in entries if entry.lane == name), key=lambda entry: not entry.unsought)
    others = [entry for entry in entries if entry.lane != name]
    blocks: list[Block] = [
        Heading(1, f"Lane {name} · {state.name}"),
        Para(*tr.field("Observation", one_line(state.framing.get("symptom", ""), 4 * _WIDTH))),
        Para(*tr.field("Your question", LANES.get(name, f"Can {name} explain it?"))),
        Heading(2, "Your hypotheses"),
        *([block for entry in own[:_OWN] for block in _own(entry, tr)] or [Para("None yet: add the first.")]),
    ]
    if len(own) > _OWN:
        blocks.append(Para(f"{len(own) - _OWN} more: ", Code("git hypo trace")))
    contract: list[Block] = [
        Heading(2, "Contract"),
        _contract(state, name, own[0].id if len(own) == 1 else "H"),
        Heading(2, "Tiers"),
        Items(f"{tier} {title}" + (f": needs {NEEDS[tier]}" if tier in NEEDS else "") for tier, title in TIERS.items()),
        Para("A pointer is FILE:LINE, a commit, a run, a proof or a URL. Give every claim one."),
    ]
    rivals: list[Block] = []
    if others:
        rivals = [
            Heading(2, "Other hypotheses"),
            Para("Where one observation bears on these too, add --for H or --against H to the same command."),
            Items(tr.field(entry.id, one_line(entry.hypothesis.claim, 100)) for entry in others[:_OTHERS]),
        ]
    return [Weighted(blocks, 3), Weighted(contract, 0), Weighted(rivals, 3)]


def summary(state: State) -> list[Block]:
    """Return the trace in a few lines."""
    ranking, tr = rank(state), labels_of(state)
    if not ranking.leader:
        return []
    items: list[Text] = []
    for label, entry in zip(("Best explanation", "Runner-up"), ranking.contenders, strict=False):
        claim = one_line(entry.hypothesis.claim, _WIDTH)
        items.append(tr.field(label, f"{entry.id} ", claim, " · ", views.strength_span(entry.strength, tr)))
    items += views.open_questions(ranking, tr, _WIDTH)
    if missing := [tr(todo.what, **todo.values) for todo in todos(ranking) if todo.blocks]:
        items.append(tr.field("Still missing", one_line(tr.semicolon.join(missing), _WIDTH)))
    return [Heading(2, tr("Trace")), Items([*items, *views.report_link(state, tr)])]
