"""Measure how the reproduction fails before anything is fixed."""

from libhypo.errors import Negative
from libhypo.loop.measure import RATE, broken, measure
from libhypo.protocol import evidence
from libhypo.protocol.events import Event
from libhypo.protocol.state import IN_REPAIR
from libhypo.runs.series import Plan
from libhypo.topic.topic import Topic


def measure_baseline(topic: Topic, jobs: int | None = None) -> Event | None:
    """None where the topic has no reproduction. In repair, it runs on the code as it was before the fix."""
    state = topic.state
    check = evidence.reproduction(state)
    if check is None:
        return None
    count = state.framing.get("repeat")
    plan = Plan() if state.framing.get("once") else Plan(count, count + 1, count) if count else RATE
    if state.phase not in IN_REPAIR:
        return measure(topic, "baseline", check, plan, jobs)
    from libhypo.loop.before import tree_before_fix

    with tree_before_fix(topic, [check]) as tree:
        return measure(topic, "baseline", check, plan, jobs, tree)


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
