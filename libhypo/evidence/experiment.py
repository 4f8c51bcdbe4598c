"""Record a search over many versions of the code as one run, which can be cited and repeated like any other."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from libhypo.evidence.bench import Count, Measurement
from libhypo.evidence.record import Recorder, draft_run, store_text
from libhypo.git.patches import applied, make_patch
from libhypo.ledger import files
from libhypo.protocol.events import Check, Event, Experiment, Version
from libhypo.runs.strategy import Sample, Series, Strategy
from libhypo.source.model import Source
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing


class Conclusion(NamedTuple):
    """The result of a strategy that is recorded as an experiment."""

    text: str
    decisive: Series  # the runs to show, and to repeat at a review


def run_experiment(
    recorder: Recorder,
    kind: str,
    parameters: Mapping[str, str],
    check: Check,
    strategy: Strategy[Conclusion],
    most: int,
) -> Event:
    """Run a strategy for up to about `most` runs. One event and one file are added, and a patch if one decided it."""
    topic, rows = recorder.topic, []

    def note(sample: Sample) -> None:
        source = sample.variant.source
        where = {"commit": source.commit, "content": recorder.store.digest(source)} if source else {}
        outcome, reason = sample.result[:2]
        rows.append({**where, "seed": sample.seed, "outcome": outcome, "reason": reason, "ms": sample.ms})

    begun = recorder.begin("triage", check)
    conclusion = recorder.play("triage", strategy, check, Count(most), True, note)
    found, variant = recorder.summed_up(begun, conclusion.decisive), conclusion.decisive.shown.variant
    with writing(topic) as draft:
        found.run["check"] = variant.check.copy()
        if variant.source:
            found.run["check"]["on"] = _version(draft, variant.source, variant.env)
        return draft_experiment(draft, found, kind, parameters, conclusion.text, rows)


def draft_experiment(
    draft: Draft, found: Measurement, kind: str, parameters: Mapping[str, str], conclusion: str, rows: Sequence[object]
) -> Event:
    """Add the run that decided an experiment, with a line of JSON for each of the others."""
    run = found.run | {"role": "triage", "round": draft.topic.state.filing_round}
    run["experiment"] = Experiment(
        kind=kind,
        parameters={name: draft.topic.redactor.output(value) for name, value in parameters.items()},
        conclusion=conclusion,
        samples=store_text(draft, run, "".join(json.dumps(row) + "\n" for row in rows), "-samples"),
    )
    return draft_run(draft, found._replace(run=run, output="", tests=""))


def _version(draft: Draft, source: Source, env: Mapping[str, str | None]) -> Version:
    topic, version = draft.topic, Version(commit=source.commit)
    if changes := topic.sources.diff(Source(source.commit), source):
        patch = make_patch(topic.sources.objects, changes)
        name = topic.layout.proof(
            topic.state.node(topic.state.filing_round), "runs", f"{files.checksum(patch)[:8]}.diff"
        )
        version["patch"] = draft.store(
            name, patch, "kept-out" if source.overlay.keys() & topic.sources.snapshot().dirty else None
        )
    if env:
        version["env"] = {name: value and topic.redactor.variable(name, value) for name, value in env.items()}
    return version


def source_of(topic: Topic, version: Version) -> Source:
    """Return the code that a recorded check names."""
    store = topic.sources
    source = store.at(version["commit"])
    if "patch" not in version:
        return source
    tree = applied(store.objects, topic.read(version["patch"]["path"]) or b"", source.commit)
    return source.apply(store.objects.differences(source.commit, tree))
