"""Save and find the bases of a topic's changes."""

from libhypo.protocol import events
from libhypo.protocol.state import Round
from libhypo.source.base import Base
from libhypo.topic.topic import Topic

_IN_LEDGER = 500  # dirty paths; the private store has them all


def save_base(topic: Topic, key: str) -> events.Base:
    """Save the present source under `key`, an event id. Return the part of it that goes into the ledger."""
    base = Base.save(topic.sources, f"{topic.dated}/origin", key)
    return events.Base(head=base.commit, dirty=dict(sorted(base.fingerprints.items())[:_IN_LEDGER]))


def load_base(topic: Topic, key: str, recorded: events.Base, event_id: str) -> Base:
    """Return the base that the event `event_id` holds. After a rebase, it stands on the commit of that event."""
    base = Base.load(topic.sources, f"{topic.dated}/origin", key) or Base(recorded["head"], recorded["dirty"])
    base = base._replace(own_events=topic.history.events)
    if is_in_history(topic, base.commit):
        return base
    return base._replace(commit=commit_of(topic, event_id), rebased_from=base.commit)


def base_of_fix(topic: Topic, round_: Round | None = None) -> Base:
    """Return the source when a round's diagnosis was approved. By default, the present round's."""
    approval = (round_ or topic.state.current).diagnosis
    if approval is None or "base" not in approval.data:
        raise topic.history.damaged("a repair has no approved diagnosis")
    return load_base(topic, approval.data["of"], approval.data["base"], approval.id)


def is_in_history(topic: Topic, commit: str) -> bool:
    return topic.checkout.exact.ask("merge-base", "--is-ancestor", commit, "HEAD") is not None


def commit_of(topic: Topic, event_id: str) -> str:
    """Return the commit that brought an event into the ledger, else HEAD."""
    git = topic.checkout.exact
    found = git.text(
        "--literal-pathspecs",
        "log",
        "--format=%H",
        "--no-show-signature",
        "--no-textconv",
        "--text",
        f"-S{event_id}",
        "--",
        topic.path(topic.layout.ledger),
    ).split()
    return found[-1] if found else git.text("rev-parse", "HEAD")
