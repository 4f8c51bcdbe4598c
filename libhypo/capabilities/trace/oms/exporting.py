"""A trace in the shape of trace.json. The few keys that oms lacks appear only where they have something to say."""

import json
import os
from typing import Any

from libhypo.capabilities.trace.completeness import critical_unknown, is_reported
from libhypo.capabilities.trace.events import Side
from libhypo.capabilities.trace.ranking import RankedHypothesis, Ranking, rank
from libhypo.capabilities.trace.record import report_name
from libhypo.errors import Refused
from libhypo.topic.topic import Topic


def _claims(entry: RankedHypothesis, *sides: Side) -> list[dict[str, Any]]:
    """Its own evidence, without that of hypotheses merged into it, which the file lists too."""
    return [
        {
            "claim": found.claim,
            "tier": found.claimed,
            "source": ", ".join(source["pointer"] for source in found.sources),
            **({"earned_tier": found.tier} if found.tier != found.claimed else {}),
            **({"gap": True} if side == "gap" else {}),
        }
        for side in sides
        for found in entry.evidence[side]
        if entry.number in found.hypotheses(side)
    ]


def _hypothesis(entry: RankedHypothesis) -> dict[str, Any]:
    traits = entry.hypothesis.traits
    return {
        "lane": entry.lane,
        "hypothesis": entry.hypothesis.claim,
        "evidence_for": _claims(entry, "for"),
        "evidence_against": _claims(entry, "against", "gap"),
        "strength": entry.strength if entry.strength in ("strong", "moderate") else "weak",
        "confidence": traits.get("confidence"),
        "critical_unknown": traits.get("unknown", ""),
        "discriminating_probe": traits["criterion"] or traits.get("probe", ""),
        **{key: value for key in ("predicts", "refuted_by") if (value := traits.get(key))},
    }


def _rebuttal(ranking: Ranking) -> dict[str, Any] | None:
    trace, imported = ranking.trace, ranking.trace.imported
    if rebuttals := ranking.challenges() or list(trace.rebuttals.values()):
        rebuttal = rebuttals[-1]
        challenger = ranking.of[rebuttal.challenger]
        return {
            "challenger": challenger.lane or challenger.id,
            "challenge": rebuttal.message,
            "leader_response": rebuttal.answer["message"] if rebuttal.answer else "",
            "re_ranked": any(ranking.of[one.leader] is not ranking.leader for one in trace.rebuttals.values()),
        }
    keys = ("challenger", "challenge", "leader_response", "re_ranked")
    notes = {key: value for key, value in imported.items() if key in keys}
    return {"challenger": "", "leader_response": "", "re_ranked": False} | notes if notes else None


def _phase(ranking: Ranking) -> str:
    reached = {
        "synthesized": is_reported(ranking),
        "rebuttal": _rebuttal(ranking),
        "cross-check": ranking.trace.lenses,
        "evidence-gathering": ranking.trace.evidence,
    }
    return next((phase for phase, sign in reached.items() if sign), "lane-spawn")


def _convergence(ranking: Ranking) -> str:
    trace = ranking.trace
    if trace.merges:
        return "merged" if len(set(trace.roots.values())) == 1 else "partial"
    return "separate" if trace.separations else trace.imported.get("convergence", "separate")


def export(topic: Topic) -> dict[str, Any]:
    state = topic.state
    ranking = rank(state)
    trace, report = ranking.trace, report_name(topic.state)
    return {
        "trace_id": trace.imported.get("trace_id", topic.dated),
        "observation": trace.imported.get("observation", state.framing.get("symptom", "")),
        "phase": _phase(ranking),
        "hypotheses": [_hypothesis(entry) for entry in ranking.of.values()],
        "ranking": [lane for lane, entries in ranking.lanes().items() if entries and trace.evidence],
        "rebuttal": _rebuttal(ranking),
        "convergence": _convergence(ranking),
        "critical_unknown": critical_unknown(ranking),
        "discriminating_probe": trace.probe["message"] if trace.probe else "",
        "report_path": topic.path(report) if topic.read(report) is not None else None,
    }


def save(exported: dict[str, Any], path: str) -> None:
    """Write the export. It replaces an earlier one of the same trace, but no other file: that is someone's work."""
    if os.path.isfile(path) and os.path.getsize(path):
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            opening = json.dumps({"trace_id": exported["trace_id"]}, ensure_ascii=False, indent=2)[:-2]
            if file.read(len(opening)) != opening:
                raise Refused("file-exists", f"{path} exists, and is not this trace", "name another file, or remove it")
    content = json.dumps(exported, ensure_ascii=False, indent=2) + "\n"
    with open(path, "w", encoding="utf-8", errors="backslashreplace") as file:
        file.write(content)
