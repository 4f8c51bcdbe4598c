"""Save and find the bases of a topic's changes."""

import os
from itertools import islice

from libhypo.changes.candidate import Candidate
from libhypo.changes.neighbours import claimed_by_others
from libhypo.git.commits import carry_over
from libhypo.git.objects import Entry
from libhypo.protocol import events
from libhypo.protocol.state import Round
from libhypo.source.base import Base
from libhypo.source.model import Source
from libhypo.source.on_disk import COPY_LIMIT
from libhypo.topic.place import require_own_branch
from libhypo.topic.topic import Topic

_NOBODY = {"NAME": "git-hypo", "EMAIL": "", "DATE": "@1 +0000"}  # for a private commit, the same each time
_IN_LEDGER = 500  # dirty paths; the private store has them all


def save_base(topic: Topic, key: str, without: Candidate | None = None) -> events.Base:
    """Save the present source under `key`, an event id. Return the part of it that goes into the ledger.

    `without` are edits that are to count as made afterwards.
    """
    base = Base.save(topic.sources, f"{topic.dated}/origin", key, *((without.base, without.paths) if without else ()))
    return events.Base(head=base.commit, dirty=dict(sorted(base.fingerprints.items())[:_IN_LEDGER]))


def remember_start(topic: Topic) -> None:
    """Note the uncommitted work that the topic begins with, and store the small files among it."""
    store = topic.sources
    dirty = (snapshot := store.snapshot()).dirty
    files = ((path, store.checkout.path(path)) for path in islice(dirty, _IN_LEDGER))
    small = {
        path: dirty[path] for path, file in files if not os.path.isfile(file) or os.path.getsize(file) <= COPY_LIMIT
    }
    topic.remember("start", [dirty, store.on_disk(small), snapshot._replace(dirty={}).digest()])


def base_at_start(topic: Topic) -> Base:
    """Return the source as the topic found it. Another clone knows only the commit."""
    start = topic.state.start
    dirty, entries, _ = topic.recall("start") or ({}, {}, "")
    base = load_base(topic, start.id, {"head": start.data["head"], "dirty": dirty}, start.id)
    return base._replace(entries={path: Entry.parse(entry) for path, entry in entries.items()})


def committed_at_start(topic: Topic) -> Base:
    """Return the source as the topic found it, without the work that was uncommitted then."""
    return base_at_start(topic)._replace(fingerprints={}, entries={})


def load_base(topic: Topic, key: str, recorded: events.Base, event_id: str) -> Base:
    """Return the base that the event `event_id` holds. After a rebase, it stands on the commit of that event."""
    require_own_branch(topic)
    key = (topic.journal.load("first-ids") or {}).get(key, key)
    base = Base.load(topic.sources, f"{topic.dated}/origin", key) or Base(recorded["head"], recorded["dirty"])
    base = base._replace(own_events=topic.history.events, claimed=claimed_by_others(topic))
    if is_in_history(topic, base.commit):
        return base
    found = _commit_with(topic, event_id)
    commit = _unsquashed(topic, found, base.commit) if found else topic.checkout.exact.text("rev-parse", "HEAD")
    return base._replace(commit=commit, rebased_from=base.commit)


def _unsquashed(topic: Topic, commit: str, saved: str) -> str:
    """Return a commit without the later edits that a squash or an amendment has put into it."""
    store, objects = topic.sources, topic.sources.objects
    parent = objects.git.ask("rev-parse", "-q", "--verify", commit + "^")
    changes = store.diff(Source(parent), Source(commit)) if parent else []
    if not parent or not changes or len(objects.differences(parent, commit)) == len(changes):  # no record is in it
        return commit
    fork = objects.git.ask("merge-base", saved, parent)
    earlier = {change.path: change for change in (store.diff(Source(fork), Source(saved)) if fork else ())}
    entries = {path: carry_over(objects, earlier[path], old)[1] for path, old, _ in changes if path in earlier}
    if not entries:
        return parent
    stamp = {f"GIT_{who}_{what}": value for who in ("AUTHOR", "COMMITTER") for what, value in _NOBODY.items()}
    tree = objects.tree(entries, parent)
    return objects.git.using(**stamp).text("commit-tree", "--no-gpg-sign", "-p", parent, "-m", "base", tree)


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
    return _commit_with(topic, event_id) or topic.checkout.exact.text("rev-parse", "HEAD")


def _commit_with(topic: Topic, event_id: str) -> str | None:
    found = topic.checkout.exact.text(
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
    return found[-1] if found else None
