"""Measure how the reproduction fails before anything is fixed."""

from libhypo.errors import Negative
from libhypo.evidence.broken import broken
from libhypo.evidence.record import ONCE, RATE, Count, Recorder, measure
from libhypo.protocol import evidence
from libhypo.protocol.events import Event
from libhypo.protocol.state import IN_REPAIR
from libhypo.topic.topic import Topic


def measure_baseline(topic: Topic, jobs: int | None = None) -> Event | None:
    """Run the reproduction, if there is one, until its failure rate is known. In repair, it runs without the fix."""
    state = topic.state
    check = evidence.reproduction(state)
    if check is None:
        return None
    repeat = state.framing.get("repeat")
    count = ONCE if state.framing.get("once") else Count(repeat, repeat + 1, repeat) if repeat else RATE
    if state.phase not in IN_REPAIR:
        return measure(topic, "baseline", check, count, jobs)
    from libhypo.changes.base import base_of_fix
    from libhypo.changes.candidate import collect
    from libhypo.changes.validate import test_edits

    edits = collect(topic.sources, base_of_fix(topic))
    with Recorder(topic, jobs, edits.base.ignored) as recorder:
        return recorder.measure("baseline", check, count, edits.old.apply(test_edits(topic, edits.changes, check)))


def ensure_baseline(topic: Topic, jobs: int | None = None, or_broken: bool = False) -> None:
    known = topic.state.baseline
    if known is None or (or_broken and known.data["outcome"] == "broken"):
        measure_baseline(topic, jobs)


def require_red(topic: Topic, baseline: Event | None) -> None:
    if baseline and baseline.data["outcome"] == "broken":
        raise broken(topic, baseline)
    if baseline and baseline.data["outcome"] == "green":
        raise Negative(
            "never-fails",
            f"the reproduction never failed in {baseline.data['count']} runs; the topic is open",
            "give one that fails while the problem is there: git hypo set --repro COMMAND -m WHY\n"
            "or look for a rarer failure: git hypo set --repeat 1000 -m WHY",
        )
