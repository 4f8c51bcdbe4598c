"""A topic's own trail, for the steps that write to it."""

from libhypo.capabilities.trail.store import NewRow, append
from libhypo.ledger import files
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic


def trail_path(topic: Topic) -> str:
    return files.confined(topic.root, topic.path(topic.layout.trail))


def draft_row(draft: Draft, phase: str, decision: str, why: str, evidence: str, result: str) -> None:
    """Add a row now, for the step's commit to take along. Call it once no rule can refuse the step any more."""
    append(trail_path(draft.topic), [NewRow(phase, decision, why, evidence, result)], draft.topic.redactor.output)
