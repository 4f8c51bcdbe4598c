"""Test a claim in one step: put it on the board with its probe, and open its round."""

from libhypo.loop import board
from libhypo.protocol import rules
from libhypo.protocol.events import Check, Event, Traits
from libhypo.protocol.state import Hypothesis
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.document import one_line
from libhypo.views.labels import labels_of
from libhypo.views.runs import command_text


def claimed(topic: Topic, claim: str) -> Hypothesis | None:
    """Return the hypothesis that is worded so: the one under test, else a pending one, else the latest."""
    state, wording = topic.state, one_line(topic.redactor.output(claim)).casefold()
    same = [one for one in state.hypotheses.values() if one_line(one.claim).casefold() == wording]
    tested = state.open_round and state.open_round.hypothesis
    return max(same, key=lambda one: (one is tested, one.status == "pending", one.number), default=None)


def probe_traits(topic: Topic, check: Check) -> Traits:
    """Return how a hypothesis keeps a probe. It has no room for a metric, without which that probe would mislead."""
    if "metric" in check:
        return Traits(criterion=labels_of(topic.state)("the probe is red"))
    topic.redactor.keeps_marks = True  # the check is in its recorded form already
    traits = Traits(probe=command_text(check["command"]), cwd=check.get("cwd", ""))
    return traits | Traits(expect=check["expect"]) if "expect" in check else traits


def draft_claim(draft: Draft, claim: str, why: str, check: Check) -> Event:
    """Open a round on a claim, which is added unless the board has it."""
    topic = draft.topic
    rules.allow(topic.state, "round")
    if known := claimed(topic, claim):
        return board.draft_round(draft, known.number, why, check)
    added = board.draft_hypothesis(draft, Traits(claim=claim) | probe_traits(topic, check))
    return board.draft_round(draft, added.data["hypothesis"], why, check)


def open_claim(topic: Topic, claim: str, why: str, check: Check) -> Event:
    with writing(topic) as draft:
        return draft_claim(draft, claim, why, check)


def replace_broken_probe(topic: Topic, check: Check) -> None:
    """Let the hypothesis under test keep this probe, if the one that it came with has only ever been broken."""
    current = topic.state.current
    first = current.check and command_text(current.check["command"])
    is_broken = {run.data["outcome"] for run in current.probes[:-1]} == {"broken"}
    if is_broken and current.hypothesis.traits.get("probe") == first is not None and "metric" not in check:
        traits = Traits(expect="") | probe_traits(topic, check)
        board.revise(topic, current.hypothesis.number, traits, labels_of(topic.state)("broken"))
