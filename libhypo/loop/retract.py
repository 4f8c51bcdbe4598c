"""End a round without its fix: retract the diagnosis, or defer the repair. Edits are archived, then rolled back."""

from typing import NamedTuple

from libhypo.changes.archive import attempt_name, store_patch
from libhypo.changes.base import base_of_fix
from libhypo.changes.candidate import changes_of, collect
from libhypo.changes.rollback import RollbackPlan, plan_rollback, to_roll_back
from libhypo.protocol import rules
from libhypo.protocol.events import Decide, Event, Retract, Stored
from libhypo.protocol.state import IN_REPAIR
from libhypo.topic.draft import Draft
from libhypo.topic.owed import give_up_rejected
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.labels import round_summary


class _Archived(NamedTuple):
    attempt: int
    patch: Stored
    plan: RollbackPlan


def _archive_edits(draft: Draft) -> _Archived | None:
    """Archive the edits since the diagnosis was approved, if there are any, and plan their rollback."""
    topic, current = draft.topic, draft.topic.state.current
    if topic.state.phase not in IN_REPAIR:
        return None
    base, last = base_of_fix(topic), current.attempts[-1].data if current.attempts else {}
    number, changes = len(current.attempts), changes_of(last.get("files", ()))
    is_submitted = topic.state.phase == "repair-review"
    found = changes if is_submitted else collect(topic.sources, base, last.get("named", ())).changes
    if found and found == changes:
        patch = last["patch"]
    elif any(change.old != change.new for change in found):
        number += 1
        patch = store_patch(draft, base, found, attempt_name(topic, current.name, f"attempt{number}"))
    else:
        return None
    own = to_roll_back(topic, base, [change.path for change in found], last.get("named", ()))
    return _Archived(number, patch, plan_rollback(draft, base, own, patch, current.name))


def retract(topic: Topic, why: str) -> Event:
    with writing(topic) as draft:
        if not topic.state.open_round and topic.state.round and (fix := topic.state.round.fix):
            give_up_rejected(draft, fix.id)
        rules.allow(topic.state, "retract")
        data = Retract(round=topic.state.current.number, message=why)
        rules.check(topic.state, "retract", data, topic.actor)
        if archived := _archive_edits(draft):
            data["attempt"], data["patch"], data["rollback"] = archived.attempt, archived.patch, archived.plan.record
        event = draft.add("retract", data)
        if archived:
            archived.plan.commit(draft, "board", round_summary(topic.state, "retracted"), [event.data["message"]])
        else:
            draft.commit("board", round_summary(topic.state, "retracted"), [event.data["message"]])
        return event


def defer(topic: Topic, why: str) -> Event:
    """Left in the tree, the fix that was put off would decide the probes of later rounds."""
    with writing(topic) as draft:
        rules.allow(topic.state, "defer")
        data = Decide(choice="defer", message=why)
        if archived := _archive_edits(draft):
            data["rollback"] = archived.plan.record
            data["rollback"]["archives"].insert(0, archived.patch)
        event = draft.add("decide", data)
        if archived:
            archived.plan.commit(draft, "board", round_summary(topic.state, "deferred"), [event.data["message"]])
        return event
