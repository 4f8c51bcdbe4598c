"""The source from which a unit's edits count: the plan's base, with every change that was kept since."""

from libhypo.capabilities.units.plan import base_of, changes_in, plan_of
from libhypo.changes.base import commit_of, load_base
from libhypo.changes.candidate import changes_of
from libhypo.protocol.events import Event
from libhypo.source.base import Base
from libhypo.topic.owed import pending_jobs
from libhypo.topic.topic import Topic


def base_at(topic: Topic, event: Event) -> Base:
    return load_base(topic, event.data["runs"][0], event.data["base"], event.id)


def present_base(topic: Topic) -> Base | None:
    """Return the base of the next unit, or None before the plan has one.

    It is worked out afresh from the ledger, so no crash, failed commit or stale approval can leave it half moved.
    """
    state, first = topic.state, base_of(topic.state)
    if first is None:
        return None
    base, kept = base_at(topic, first), plan_of(state).kept
    changes = [changes_of(changes_in(state, event).data["files"]) for event in kept]
    owed = {job["event"] for job in pending_jobs(topic)}
    count = max((index for index, event in enumerate(kept, 1) if _is_unit(event) and event.id not in owed), default=0)
    if count:  # older work that shares a file with a unit is still uncommitted at the last unit's commit
        commit = commit_of(topic, kept[count - 1].id)
        committed = {change.path: change.new for change in topic.sources.reader.differences(base.commit, commit)}
        latest = {change.path: change.new for some in changes[:count] for change in some}
        mixed = {path: new for path, new in latest.items() if path in base.entries and new != committed.get(path)}
        base = base.advanced(commit, {*committed, *latest}, mixed)
    later = {change.path: change.new for some in changes[count:] for change in some}
    return base.advanced(base.commit, later, later)


def _is_unit(kept: Event) -> bool:
    return kept.kind in ("units.try", "units.review")
