"""The source as it stood before a change: what an attempt is measured from, and rolled back to."""

import os
import shutil
from collections.abc import Collection, Container
from typing import NamedTuple

from libhypo.atomic import copy_file
from libhypo.git import commits
from libhypo.git.arrivals import brought_in
from libhypo.git.objects import Objects
from libhypo.git.scratch import Scratch
from libhypo.git.worktrees import ignored_things
from libhypo.loop import content
from libhypo.protocol.events import Base
from libhypo.source.snapshot import ABSENT, is_opaque
from libhypo.topic.leftovers import Leftovers
from libhypo.topic.topic import Topic

_IN_LEDGER = 500  # dirty paths; the private record has them all


class Origin(NamedTuple):
    key: str
    anchor: str  # a commit with the committed source of that time
    tokens: dict[str, str]  # what differed from it
    entries: dict[str, str | None]  # the content of those paths; unknown in another clone
    staged: dict[str, str | None]
    ignored: list[str]
    own: Container[str] | None = None  # the topic's events, where it may share its worktree with another

    def committed(self, objects: Objects, paths: Collection[str]) -> dict[str, str | None]:
        """The anchor's entries, with what merges, pulls and other topics have brought in since."""
        return self._merged(objects, dict.fromkeys(paths) | objects.committed(self.anchor, paths))

    def versions(self, objects: Objects, paths: Collection[str]) -> dict[str, str | None]:
        """What these paths would hold without the change."""
        own = {path: self.entries[path] for path in paths if path in self.entries}
        rest = [path for path in paths if path not in own]
        return self._merged(objects, dict.fromkeys(rest) | objects.committed(self.anchor, rest) | own)

    def copy(self, topic: Topic, path: str) -> str | None:
        """A file that was uncommitted then, byte for byte."""
        return topic.private.find(f"{topic.dated}/origin/{self.key}/{path}") if self.entries.get(path) else None

    def _merged(self, objects: Objects, entries: dict[str, str | None]) -> dict[str, str | None]:
        for commit in brought_in(objects.git, self.anchor, self.own) if entries else ():
            for change in objects.differences(commit + "^", commit):
                if change.path in entries:
                    entries[change.path] = commits.carry_over(objects, change, entries[change.path])[1]
        return entries


def save_origin(topic: Topic, key: str) -> Base:
    """Remember the present source under `key`, an event id. Returns the part of it that goes into the ledger."""
    snapshot, leftovers = content.source(topic), Leftovers(topic)
    tokens = {path: fingerprint for path, fingerprint in snapshot.dirty.items() if not leftovers.is_leftover(path)}
    paths = [path for path, fingerprint in tokens.items() if not is_opaque(fingerprint)]
    present = [path for path in paths if tokens[path] != ABSENT]
    with Scratch() as scratch:
        objects = Objects(topic.private.git(), scratch)
        staged = objects.staged(paths)
        entries = objects.on_disk(present, staged)
    folder = os.path.dirname(topic.private.writable(f"{topic.dated}/origin/{key}"))
    for earlier in os.listdir(folder):
        shutil.rmtree(os.path.join(folder, earlier))
    for path in present:
        copy_file(topic.checkout.path(path), f"{folder}/{key}/{path}")
    topic.remember(
        "origin",
        Origin(
            key,
            snapshot.head,
            tokens,
            {path: entries.get(path) for path in paths},
            {path: staged.get(path) for path in paths},
            [*ignored_things(topic.checkout), *snapshot.withheld],
        ),
    )
    return Base(head=snapshot.head, dirty=dict(sorted(tokens.items())[:_IN_LEDGER]))


def load_origin(topic: Topic, key: str, base: Base, event_id: str) -> Origin:
    """`event_id` is the event that holds `base`. After a rebase, the commit that brought it is the anchor."""
    git, saved = topic.checkout.exact, topic.recall("origin")
    origin = Origin(*saved) if saved and saved[0] == key else Origin(key, base["head"], base["dirty"], {}, {}, [])
    origin = origin._replace(own=topic.history.events)
    if git.ask("merge-base", "--is-ancestor", origin.anchor, "HEAD") is not None:
        return origin
    return origin._replace(anchor=commit_of(topic, event_id))


def commit_of(topic: Topic, event_id: str) -> str:
    """The commit that brought an event into the ledger, else HEAD."""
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


def origin_of_fix(topic: Topic) -> Origin:
    """The source when this round's diagnosis was approved."""
    approval = topic.state.current.diagnosis
    if approval is None or "base" not in approval.data:
        raise topic.history.damaged("a repair has no approved diagnosis")
    return load_origin(topic, approval.data["of"], approval.data["base"], approval.id)
