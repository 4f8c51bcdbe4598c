"""Which trail a command means."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from libhypo.errors import Failed, UsageError
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.git.worktrees import list_worktrees, worktree_at
from libhypo.ledger.layout import DEFAULT_ROOT, JOURNALS, TRAILS, Layout, branch_name

if TYPE_CHECKING:
    from libhypo.topic.locate import Location

ROOT_TRAIL, TASKS = TRAILS


class Trail(NamedTuple):
    path: str  # absolute
    checkout: Checkout | None  # the worktree whose facts it cites
    location: Location | None = None  # the topic that it belongs to

    @property
    def name(self) -> str:
        """The shorter way to the file from the caller's folder."""
        return min(os.path.relpath(self.path), self.path, key=len)

    @property
    def from_root(self) -> str:
        """The way to the file from its worktree's root, or "" if it lies in none."""
        root = f"{self.checkout.root}/" if self.checkout else ""
        return self.path[len(root) :] if root and self.path.startswith(root) else ""

    def file(self, is_reading: bool = True) -> str:
        """Return where all of its rows are. A topic's newest rows are in the journal until its next commit."""
        if not self.location:
            return self.path
        from libhypo.topic.growing import growing_file

        return growing_file(self.location, Layout(self.location.name).trail, is_reading) or self.path

    def redactor(self) -> Callable[[str], str]:
        """Return a function that removes secrets and, since a topic's trail is committed, this machine's paths."""
        from libhypo.runs.redact import Redactor

        if self.location:
            return Redactor(os.environ, self.location.worktree.root, [self.location.journal.worktrees[0].root]).output
        return Redactor({**os.environ, "HOME": ""}, "").output


def _in_topic(checkout: Checkout, location: Location) -> Trail:
    from libhypo.disk.paths import confined

    if checkout.root != location.worktree.root:
        checkout = open_checkout(location.worktree.root)
    return Trail(confined(checkout.root, f"{location.folder}/{Layout(location.name).trail}"), checkout, location)


def _topic_around(checkout: Checkout, name: str | None, is_reading: bool) -> Location | None:
    """The named topic, else this worktree's. Failing that and a trail at this root, the one that other verbs pick."""
    here, worktrees = checkout.root, list_worktrees(checkout)
    signs = [f"{tree.root}/{sign}" for tree in worktrees for sign in (DEFAULT_ROOT, ".hypo.toml")]
    if not name and not any(map(os.path.lexists, (*signs, f"{checkout.common_dir}/{JOURNALS}"))):
        return None
    from libhypo.topic.locate import find_topics, pick

    if name:
        return pick(worktrees, here, name)
    locations = [location for location in find_topics(worktrees, here) if not location.is_homeless]
    unfinished = [location for location in locations if location.is_open()]
    if own := [location for location in unfinished if location.worktree.root == here]:
        return own[0] if len(own) == 1 else pick(worktrees, here, None)
    branch = worktree_at(worktrees, here).branch
    if own := [location for location in locations if branch == branch_name(location.name)]:
        return own[-1]
    others = unfinished or (locations if is_reading else [])
    return others[0] if len(others) == 1 and not os.path.lexists(f"{here}/{ROOT_TRAIL}") else None


def _named_file(file: str) -> Trail:
    path = os.path.realpath(file)
    for folder in filter(os.path.isdir, (os.path.dirname(path), ".")):
        try:
            return Trail(path, open_checkout(folder))
        except Failed as error:
            if error.code not in ("no-repository", "no-worktree"):
                raise
    return Trail(path, None)


def _task_file(checkout: Checkout, task: str) -> Trail:
    from libhypo.disk.paths import confined

    stem = task.strip().removesuffix(".tsv")
    if not stem or stem[0] == "." or "/" in stem or "\\" in stem or not stem.isprintable() or len(stem.encode()) > 200:
        raise UsageError(
            "bad-task", f"{task!r} cannot name a file in {TASKS}", "use a plain name, such as --task migrate-db"
        )
    return Trail(confined(checkout.root, f"{TASKS}/{stem}.tsv"), checkout)


def find_trail(file: str | None, task: str | None, topic: str | None, is_reading: bool) -> Trail:
    """Return the trail that the options name, or else the default one.

    `is_reading` admits the trail of a finished topic, where there is no other.
    """
    if file is not None:
        return _named_file(file)
    checkout = open_checkout(".")
    if task is not None:
        return _task_file(checkout, task)
    location = _topic_around(checkout, topic or os.environ.get("HYPO_TOPIC"), is_reading)
    return _in_topic(checkout, location) if location else Trail(f"{checkout.root}/{ROOT_TRAIL}", checkout)
