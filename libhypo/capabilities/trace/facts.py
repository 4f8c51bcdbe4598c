"""A trace for scripts: the JSON of `git hypo trace` and `git hypo evidence`."""

from typing import Any

from libhypo.capabilities.trace.completeness import critical_unknown, todos
from libhypo.capabilities.trace.ranking import SIDES, RankedHypothesis, Ranking, lane_strength, rank
from libhypo.capabilities.trace.record import Observation, Rebuttal, Trace
from libhypo.capabilities.trace.tiers import is_checked
from libhypo.capabilities.trace.views import rank_text
from libhypo.protocol.state import State
from libhypo.views.labels import Labels


def evidence_facts(found: Observation) -> dict[str, Any]:
    return {
        "id": found.name,
        "claim": found.claim,
        "tier": found.tier,
        **({"claimedTier": found.claimed} if found.claimed != found.tier else {}),
        **{side: [f"H{number}" for number in found.hypotheses(side)] for side in SIDES},
        "sources": [{**source, "checked": is_checked(source)} for source in found.sources],
        "actor": found.actor,
    }


def _entry(ranking: Ranking, entry: RankedHypothesis, position: int) -> dict[str, Any]:
    reasons = list(dict.fromkeys(why.reason for why in entry.reasons))
    return {
        "id": entry.id,
        "rank": position,
        "lane": entry.lane or None,
        "claim": entry.hypothesis.claim,
        "status": entry.hypothesis.status,
        "strength": entry.strength,
        "confidence": entry.hypothesis.traits.get("confidence"),
        **{side: [found.name for found in entry.evidence[side]] for side in SIDES},
        "mergedInto": f"H{entry.root}" if entry.root != entry.number else None,
        "reason": reasons[0] if reasons else None,
        "reasons": reasons,
        "explanation": rank_text(entry, ranking, Labels()),
    }


def _rebuttal(trace: Trace, rebuttal: Rebuttal) -> dict[str, Any]:
    return {
        "challenger": f"H{rebuttal.challenger}",
        "leader": f"H{rebuttal.leader}",
        "challenge": rebuttal.message,
        "answer": rebuttal.answer and rebuttal.answer["message"],
        "cites": [found.name for found in trace.cited(rebuttal)],
        "winner": f"H{rebuttal.sides[0]}" if trace.is_answered(rebuttal) else None,
    }


def trace_facts(state: State) -> dict[str, Any]:
    ranking, tr = rank(state), Labels()
    trace, missing = ranking.trace, todos(ranking)
    probe = trace.probe and {"text": trace.probe["message"], "check": trace.probe.get("check")}
    return {
        "leader": ranking.leader and ranking.leader.id,
        "ranking": [_entry(ranking, entry, index) for index, entry in enumerate(ranking.entries, 1)],
        "lanes": [
            {"lane": lane, "strength": lane_strength(entries), "hypotheses": [entry.id for entry in entries]}
            for lane, entries in ranking.lanes().items()
        ],
        "evidence": [evidence_facts(found) for found in trace.evidence],
        "lenses": {name: {"applies": lens["applies"], "text": lens["message"]} for name, lens in trace.lenses.items()},
        "rebuttals": [_rebuttal(trace, rebuttal) for rebuttal in trace.rebuttals.values()],
        "criticalUnknown": critical_unknown(ranking) or None,
        "discriminatingProbe": probe,
        "doubtful": ranking.is_doubtful,
        "complete": not any(todo.blocks for todo in missing),
        "missing": [
            {
                "code": todo.code,
                "message": tr(todo.what, **todo.values),
                "command": str(todo.command),
                "blocks": todo.blocks,
            }
            for todo in missing
        ],
    }
