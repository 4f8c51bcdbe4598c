"""The symptom and the success criterion of a topic that was given only a failing command."""

from libhypo.protocol.events import Frame, Framing, Run
from libhypo.topic.failure import failed_tests, failure_line
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.labels import labels_in, labels_of


def default_goal(framing: Framing) -> Framing:
    """Return what can be said before the reproduction has run."""
    tr = labels_in(framing)
    subject = tr("the reproduction")
    return Framing(symptom=tr("{what} fails", what=subject), success=tr("{what} passes", what=subject))


def describe_failure(topic: Topic, baseline: Run) -> None:
    """Say how the reproduction fails, unless somebody has worded the symptom."""
    framing, tr = topic.state.framing, labels_of(topic.state)
    if baseline["outcome"] != "red" or framing.get("symptom") != (default := default_goal(framing)["symptom"]):
        return
    tests, line = failed_tests(baseline), failure_line(baseline)
    symptom = tr("{what} fails", what=tests[0]) if len(tests) == 1 else default
    if (symptom := tr.colon.join(filter(None, (symptom, line)))) != default:
        with writing(topic) as draft:
            draft.add("frame", Frame(framing=Framing(symptom=symptom), reason=tr("Baseline")))
