"""The code without a change and with it, as clean checkouts of the branch would have it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import NamedTuple

from libhypo.changes.candidate import Candidate
from libhypo.changes.terms import Scope
from libhypo.git.commits import carry_over
from libhypo.git.objects import Change, Overlay
from libhypo.source.model import Source
from libhypo.source.store import SourceStore
from libhypo.subsets import fewest


class Pair(NamedTuple):
    old: Source
    new: Source

    def laid(self, entries: Overlay) -> Pair:
        return Pair(self.old.laid(entries), self.new.laid(entries))


class NeedsMore(Exception):
    """The sides have taken in more of the earlier work, so the trial begins again."""


def earlier_work(store: SourceStore, candidate: Candidate, owed: Overlay) -> dict[str, Change]:
    """Return what was uncommitted before the change was begun, and still is."""
    old = candidate.old
    paths = [path for path in candidate.base.entries if path in old.overlay and path not in owed]
    head, then = store.objects.committed("HEAD", paths), store.objects.committed(old.commit, paths)
    return {
        path: Change(path, head.get(path), old.overlay[path])
        for path in paths
        if old.overlay[path] != head.get(path) == then.get(path)
    }


class Sides:
    """Both have HEAD's files, and of the earlier uncommitted work only what is `taken` or `lent`.

    What is taken will be committed. What is lent may not be, so it costs the PASS.
    """

    def __init__(self, store: SourceStore, candidate: Candidate, scope: Scope, named: Collection[str]) -> None:
        """`named` are files that lasting checks run. Those that git has never had are needed for certain."""
        self.candidate, self._scope = candidate, scope
        self._head = Source(store.objects.git.text("rev-parse", "HEAD"), scope.owed)
        self.earlier = earlier = earlier_work(store, candidate, scope.owed)
        committed = self._head.entries(store.objects, scope.lendable)
        earlier |= {path: Change(path, committed[path], entry) for path, entry in scope.lendable.items()}
        self._alone: dict[str, Change] = {}  # the change, without the earlier work in the same file
        self._mixed: set[str] = set()  # the files that are committed whole
        for change in (
            change for change in candidate.changes if change.path in earlier and change.path not in committed
        ):
            fits, entry = carry_over(store.objects, change, head := earlier[change.path].old)
            if fits and change.path not in candidate.whole:
                self._alone[change.path] = Change(change.path, head, entry)
            else:
                self._mixed.add(change.path)
        certain = {*scope.needs, *(path for path in named if path in earlier and not earlier[path].old)} - self._mixed
        certain |= self._mixed.intersection(scope.older)
        self.taken = {path for path in certain if path in scope.takeable}
        self.lent: set[str] = set()

    @property
    def spare(self) -> list[str]:
        return sorted(self.earlier.keys() - self.taken - self.lent - self._mixed)

    def changes(self, more: Collection[str] = ()) -> list[Change]:
        kept = {*self.taken, *self.lent, *more}
        return [self._alone.get(c.path, c) if c.path not in kept else c for c in self.candidate.changes]

    def pair(self, more: Collection[str] = ()) -> Pair:
        """Return the two sides, with `more` of the earlier work."""
        both = self._head.apply(self.earlier[path] for path in {*self.taken, *self.lent, *more})
        changes = self.changes(more)
        lent = {path: entry for path, entry in self._scope.lendable.items() if path in {*self.lent, *more}}
        return Pair(both.laid({change.path: change.old for change in changes}), both.apply(changes).laid(lent))

    @property
    def full(self) -> Pair:
        return self.pair(self.spare)

    def as_merged(self) -> list[Change]:
        """Return the change with the edits that it takes in, apart from the work that the topic began with."""
        own = {change.path: change for change in self.changes()}
        for path in {*self.taken, *self._mixed}:
            earlier = self.earlier[path]
            own[path] = Change(path, self._scope.older.get(path, earlier.old), own.get(path, earlier).new)
        return [own[path] for path in sorted(own) if own[path].old != own[path].new]

    def take(self, works: Callable[[Pair], bool]) -> NeedsMore:
        """Take in the least of the spare work with which a check `works`, as it does with all."""
        among = allowed = [path for path in self.spare if path in self._scope.takeable]
        if not allowed or (allowed != self.spare and not works(self.pair(allowed))):
            among = self.spare
        for path in fewest(lambda paths: works(self.pair(paths)), [], among):
            (self.taken if path in allowed else self.lent).add(path)
        return NeedsMore()
