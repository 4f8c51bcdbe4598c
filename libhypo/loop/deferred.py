"""Take up a fix that the user had put off. Its round goes back to repair, if its probes are still red."""

from libhypo.errors import Negative, Refused, UsageError, first_few
from libhypo.loop.retract import retract
from libhypo.loop.review import review
from libhypo.loop.solo import rerank_alone
from libhypo.protocol import rules
from libhypo.protocol.events import Decide, Event
from libhypo.protocol.evidence import confirming
from libhypo.protocol.guide import take_up_command
from libhypo.protocol.state import Round, State
from libhypo.topic.gate import restore_command
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.labels import labels_of


def round_to_take_up(state: State, hypothesis: str | int | None) -> Round | None:
    """Return the round whose fix `decide fix` takes up, or None where it can only mean the cost gate."""
    named, deferred = None if hypothesis is None else state.hypothesis(hypothesis), state.deferred_rounds()
    if (state.phase == "cost-gate" and named in (None, state.current.hypothesis)) or not (named or deferred):
        return None
    rules.allow(state, "any" if state.solo and state.phase == "rerank" else "take-up")
    found = [round_ for round_ in deferred if named in (None, round_.hypothesis)]
    if named and not found:
        why = f"only a deferred fix is taken up, and {named.id} is {named.status}"
        raise Refused("not-deferred", why, rules.next_hint(state))
    if len(found) > 1:
        ids = first_few([round_.hypothesis.id for round_ in found])
        raise UsageError("usage", f"several fixes are deferred: {ids}", take_up_command(found[0]))
    return found[0]


def take_up(topic: Topic, number: int, message: str) -> Event:
    """Go back to the repair of a round. If its defect no longer shows, retract it instead."""
    with writing(topic) as draft:
        if topic.state.solo:
            rerank_alone(draft)
        event = draft.add("decide", Decide(choice="fix", message=message, round=number))
    tr, is_scripted = labels_of(topic.state), bool(confirming(topic.state, topic.state.current))
    held = tr("The evidence held when it was run again." if is_scripted else "The observation was not made again.")
    try:
        review(topic, "approve", held)
    except Negative as error:
        if error.code != "does-not-hold":
            raise
        retract(topic, tr.message(reason := error.details["reason"]))
        why = f"the diagnosis no longer holds, so {topic.state.current.hypothesis.id} is pending again: {reason}"
        raise Negative(error.code, why, rules.next_hint(topic.state)) from None
    if patch := topic.state.current.deferred_patch:
        topic.listener.notice(f"to bring back the edits that were rolled back: {restore_command(topic, patch)}")
    return event
