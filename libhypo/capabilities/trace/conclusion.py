"""What a trace has concluded: its explanation, and how each other hypothesis stands."""

from libhypo.capabilities.trace.completeness import is_reported, todos
from libhypo.capabilities.trace.ranking import RankedHypothesis, Ranking
from libhypo.capabilities.trace.tiers import INFERENCE
from libhypo.capabilities.trace.views import evidence_text, strength_span
from libhypo.protocol.capability import causes
from libhypo.views.capability import Weighing
from libhypo.views.document import Strong
from libhypo.views.labels import Labels

_CITED = 3


def explanation(ranking: Ranking) -> RankedHypothesis | None:
    """Return the leader of a complete and current report. One that only lacks a better rival explains nothing."""
    leader = ranking.leader
    if not leader or leader.strength in ("untested", "contradicted") or leader.hypothesis.status == "ruled-out":
        return None
    return leader if is_reported(ranking) and not any(todo.blocks for todo in todos(ranking)) else None


def _weighing(entry: RankedHypothesis, ranking: Ranking, tr: Labels) -> Weighing:
    if entry.root != entry.number:
        return Weighing(Strong(tr("merged")), [tr("{id} stands for both", id=f"H{entry.root}")])
    is_contradicted = entry.strength == "contradicted"
    decisive = entry.evidence["against" if is_contradicted else "for"] or entry.evidence["gap"]
    return Weighing(
        strength_span(entry.strength, tr) if decisive else Strong(tr("Sought, and none found")),
        [evidence_text(found._replace(sources=found.sources[:_CITED]), tr, False) for found in decisive[:_CITED]],
        is_refuted=is_contradicted and entry.best("against") <= INFERENCE,
        is_provisional=entry is ranking.leader and ranking.is_doubtful,
    )


def weighings(ranking: Ranking, tr: Labels) -> dict[int, Weighing]:
    """Return the hypotheses that no round has settled, and that somebody has looked into."""
    roots = {ranking.of[cause.number].root for cause in causes(ranking.state)}
    return {
        entry.number: _weighing(entry, ranking, tr)._replace(is_the_cause=entry.root in roots)
        for entry in ranking.entries
        if entry.hypothesis.status in ("pending", "inconclusive")
        and (any(entry.evidence.values()) or "for" in entry.searched or entry.root != entry.number)
    }
