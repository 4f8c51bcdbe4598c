"""Put an inquiry into a topic: one run for all of it, and a hypothesis for each finding."""

from libhypo.experiments.lab import Lab
from libhypo.experiments.recording import draft_search
from libhypo.experiments.variables import with_variables
from libhypo.experiments.why.inquiry import Explanation
from libhypo.experiments.why.telling import claim, evidence
from libhypo.loop.board import draft_hypothesis
from libhypo.loop.claims import claimed, probe_traits
from libhypo.protocol.events import Event, Level, Traits
from libhypo.protocol.ids import short
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.labels import labels_of


def record_inquiry(topic: Topic, lab: Lab, found: Explanation) -> tuple[Event, list[int]]:
    """Return the run, and the numbers of the findings' hypotheses, the deepest first. None is added twice."""
    findings, numbers = found.findings[::-1], list[int]()
    tr = labels_of(topic.state)
    said = [tr.message(claim(one)) + tr.aside(tr.message(evidence(one))) for one in findings] or [
        tr.message(found.summary)
    ]
    said += [tr.message(f"ruled out {kind}: {reply.evidence}") for kind, reply in found.excluded.items()]
    parameters = {"kind": found.kind, "excluded": ",".join(found.excluded)}
    given = dict(lab.bench.framing.get("env", {}).items() - topic.state.framing.get("env", {}).items())  # by --env
    with writing(topic) as draft:
        check = findings[0].check if findings else None
        result = "found" if findings else "undecided"
        run = draft_search(draft, lab, found.decisive, "why", parameters, result, tr.semicolon.join(said), check)
        for finding in findings:
            text = topic.redactor.output(tr.message(claim(finding)))
            if known := claimed(topic, text):
                numbers.append(known.number)
                continue
            probe = finding.check or lab.check
            probe = with_variables(probe, given) if given else probe
            likelihood: Level = "high" if finding is findings[0] else "medium"
            criterion = tr.message(f"the probe fails. In run {short(run.id)}, {evidence(finding)}")
            traits = probe_traits(topic, probe) | Traits(
                claim=text, criterion=criterion, likelihood=likelihood, cost="low"
            )
            numbers.append(draft_hypothesis(draft, traits).data["hypothesis"])
    return run, numbers
