"""A search needs only a strategy: the core runs it, and records it as one event."""

import json

from libhypo.evidence.experiment import Conclusion, run_experiment
from libhypo.evidence.record import Recorder, measure
from libhypo.runs.strategy import Repeat
from libhypo.topic.topic import open_topic

CHECK = {"command": 'test "$(cat number)" -lt "${LIMIT-6}"'}


class Sweep:
    """Run each variant so often, and conclude with the first that is red."""

    def __init__(self, variants, count):
        self.todo, self.done = [Repeat(variant, count, count + 1, count) for variant in variants], []

    def ask(self, slots):
        return self.todo[len(self.done)].ask(slots)

    def tell(self, sample):
        self.todo[len(self.done)].tell(sample)
        self.done += filter(None, [self.todo[len(self.done)].result()])

    def result(self):
        if len(self.done) == len(self.todo):
            return Conclusion("the first red", next(series for series in self.done if series.reds))
        return None


def test_200_samples_over_10_commits_add_one_event_and_one_file(p, in_process):
    commits = [p.commit({"number": str(number)}) for number in range(10)]
    topic = open_topic(str(p.open().work))
    events, files = len(p.events()), set(p.folder.rglob("*.*"))
    with Recorder(topic, 2) as recorder:
        sweep = Sweep([recorder.variant(CHECK, recorder.store.at(commit)) for commit in commits], 20)
        run = run_experiment(recorder, "sweep", {"from": commits[0]}, CHECK, sweep, 200).data
    (added,) = set(p.render().rglob("*.*")) - files
    samples = [json.loads(line) for line in added.read_text().splitlines()]
    assert len(p.events()) == events + 1 and added == p.folder / run["experiment"]["samples"]["path"]
    assert [sample["outcome"] for sample in samples] == ["green"] * 120 + ["red"] * 80
    assert (run["outcome"], run["check"]["on"]) == ("red", {"commit": commits[6]})
    p.hypo("verify")


def test_the_decisive_run_is_repeated_on_its_own_code(p, in_process):
    p.commit({"number": "0"})
    topic = open_topic(str(p.open().work))
    with Recorder(topic) as recorder:
        source = recorder.store.at("HEAD").laid({"number": recorder.store.objects.store(b"3")})
        variant = recorder.variant(CHECK, source)._replace(env={"LIMIT": "2"})
        run = run_experiment(recorder, "sweep", {}, CHECK, Sweep([variant], 1), 1).data
    again = measure(topic, "triage", run["check"]).data
    assert (again["outcome"], again["content"]) == ("red", run["content"])
    assert measure(topic, "triage", CHECK).data["outcome"] == "green"
    p.hypo("verify")
