"""Put a search into a topic's ledger."""

from collections.abc import Mapping

from libhypo.evidence.experiment import draft_experiment, draft_version
from libhypo.experiments.lab import Lab, Version
from libhypo.protocol.events import Check, Event
from libhypo.topic.draft import Draft
from libhypo.views.labels import labels_of


def draft_search(
    draft: Draft,
    lab: Lab,
    decisive: Version | None,
    kind: str,
    parameters: Mapping[str, str],
    result: str,
    conclusion: str,
    check: Check | None = None,
) -> Event:
    """Add the red run of the `decisive` version, or else a run of the bad end. `check` repeats it."""
    topic, (key, sample, outcome) = draft.topic, lab.shown(decisive)
    found = lab.measurement(sample, outcome, key)
    found.run["check"] = (check or lab.check).copy()
    found.run["content"] = found.run["content"] or topic.sources.snapshot().digest()
    if source := sample.variant.source:
        own = {path: entry for path, entry in source.overlay.items() if not path.startswith(topic.folder + "/")}
        found.run["check"]["on"] = draft_version(draft, source._replace(overlay=own))
    said = labels_of(topic.state).message(f"{result}: {conclusion}")
    return draft_experiment(draft, found, kind, parameters, said, lab.rows, result)
