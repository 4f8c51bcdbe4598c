"""Put an inquiry into a topic: one run for all of it, and a hypothesis for each finding."""

from libhypo.experiments.lab import Lab
from libhypo.experiments.recording import draft_search
from libhypo.experiments.why.inquiry import Explanation
from libhypo.experiments.why.telling import claim, evidence
from libhypo.loop.board import draft_hypothesis
from libhypo.protocol.events import Event, Level, Traits
from libhypo.protocol.ids import short
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.runs import command_text


def record_inquiry(topic: Topic, lab: Lab, found: Explanation) -> tuple[Event, list[int]]:
    """Return the run, and the numbers of the findings' hypotheses, the deepest first. None is added twice."""
    findings, numbers = found.findings[::-1], []
    said = [f"{claim(finding)} ({evidence(finding)})" for finding in findings] or [found.summary]
    said += [f"ruled out {kind}: {reply.evidence}" for kind, reply in found.excluded.items()]
    parameters = {"kind": found.kind, "excluded": ",".join(found.excluded)}
    with writing(topic) as draft:
        check = findings[0].check if findings else None
        result = "found" if findings else "undecided"
        run = draft_search(draft, lab, found.decisive, "why", parameters, result, "; ".join(said), check)
        for finding in findings:
            text = topic.redactor.output(claim(finding))
            if known := [one.number for one in topic.state.hypotheses.values() if one.claim == text]:
                numbers += known[:1]
                continue
            criterion = f"the probe fails. In run {short(run.id)}, {evidence(finding)}"
            likelihood: Level = "high" if finding is findings[0] else "medium"
            traits = Traits(claim=text, criterion=criterion, likelihood=likelihood, cost="low")
            probe = finding.check or lab.check
            if "metric" not in probe:  # a stored probe cannot hold one
                traits |= {"probe": command_text(probe["command"]), "cwd": probe.get("cwd", "")}
            if "expect" in probe:
                traits["expect"] = probe["expect"]
            numbers.append(draft_hypothesis(draft, traits).data["hypothesis"])
    return run, numbers
