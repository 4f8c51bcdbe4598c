"""Record a search over many versions of the code as one run, which can be cited and repeated like any other."""

import json
from collections.abc import Mapping, Sequence

from libhypo.evidence.bench import Measurement
from libhypo.evidence.record import draft_run, store_text
from libhypo.git.patches import applied, make_patch
from libhypo.ledger import files
from libhypo.protocol.events import Event, Experiment, Version
from libhypo.source.model import Source
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic


def draft_experiment(
    draft: Draft,
    found: Measurement,
    kind: str,
    parameters: Mapping[str, str],
    conclusion: str,
    rows: Sequence[object],
    result: str = "",
) -> Event:
    """Add the run that decided an experiment, with a line of JSON for each of the others."""
    run = found.run | {"role": "triage", "round": draft.topic.state.filing_round}
    run["experiment"] = Experiment(
        kind=kind,
        parameters={name: draft.topic.redactor.output(value) for name, value in parameters.items()},
        conclusion=conclusion,
        samples=store_text(draft, run, "".join(json.dumps(row) + "\n" for row in rows), "-samples"),
    )
    if result:
        run["experiment"]["result"] = result
    return draft_run(draft, found._replace(run=run, output="", tests=""))


def draft_version(draft: Draft, source: Source) -> Version:
    """Return how a check names this code. What differs from its commit is stored as a patch."""
    topic, version = draft.topic, Version(commit=source.commit)
    if changes := topic.sources.diff(Source(source.commit), source):
        patch = make_patch(topic.sources.objects, changes)
        name = topic.layout.proof(
            topic.state.node(topic.state.filing_round), "runs", f"{files.checksum(patch)[:8]}.diff"
        )
        version["patch"] = draft.store(
            name, patch, "kept-out" if source.overlay.keys() & topic.sources.snapshot().dirty else None
        )
    return version


def source_of(topic: Topic, version: Version) -> Source:
    """Return the code that a recorded check names."""
    store = topic.sources
    source = store.at(version["commit"])
    if "patch" not in version:
        return source
    tree = applied(store.objects, topic.read(version["patch"]["path"]) or b"", source.commit)
    return source.apply(store.objects.differences(source.commit, tree))
