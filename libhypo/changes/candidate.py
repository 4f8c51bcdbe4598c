"""Collect the edits that have been made since a base, committed or not."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from libhypo.errors import Refused, first_few
from libhypo.git.objects import GITLINK, Change, Entry
from libhypo.protocol.events import FileChange
from libhypo.source.base import Base
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_under
from libhypo.source.snapshot import ABSENT, FILE_LIMIT, is_opaque
from libhypo.source.store import SourceStore

CHANGE_LIMIT = 128 << 20
_LEFT_OUT_SHOWN = 50


class Candidate(NamedTuple):
    """A change that is yet to be kept or reverted."""

    base: Base
    old: Source  # the code without it
    changes: list[Change]
    left_out: list[str]  # changed too, but a run's output, ignored at the base, or not among the named paths
    others: list[Change]  # those of them that a person edited
    named: Sequence[str] = ()
    whole: Sequence[str] = ()

    @property
    def new(self) -> Source:
        return self.old.apply(self.changes)

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self.changes]

    @property
    def is_empty(self) -> bool:
        return all(change.old == change.new for change in self.changes)

    @property
    def has_moved(self) -> bool:
        """Whether a merge, a pull, a rebase or another topic has changed the code under it."""
        return self.old != self.base.saved


def collect(store: SourceStore, base: Base, named: Sequence[str] = (), whole: Sequence[str] = ()) -> Candidate:
    """Return the edits at the `named` paths, by default all.

    A named file counts even if it was untracked all along. One in `whole` does so if it is uncommitted in any way.
    """
    snapshot, source, forced = store.snapshot(), base.current(store), {*named, *whole}
    touched, strays = base.touched(store, snapshot, forced)
    old = source.entries(store.objects, {*touched, *strays})
    opaque = [path for path, found in touched.items() if is_opaque(found) and path not in snapshot.dirty]
    for path, entry in store.objects.committed("HEAD", opaque).items():
        if entry == old[path]:  # as after a merge
            del touched[path]
    own = {
        path: found
        for path, found in touched.items()
        if path in forced or (is_under(path, named) if named else path not in base.claimed)
    }
    new = present_entries(store, own, snapshot.dirty)
    changes = [
        Change(path, old[path], new.get(path))
        for path in sorted(own)
        if old[path] != new.get(path)
        or (path in forced and path in snapshot.untracked)
        or (path in whole and path in snapshot.dirty)
    ]
    for path, *entries in changes:
        if any(entry and entry.mode == GITLINK for entry in entries) or is_opaque(base.fingerprints.get(path, "")):
            raise _cannot_archive(path)
    rest = {path: found for path, found in touched.items() if path not in own}
    theirs = present_entries(
        store, {path: found for path, found in rest.items() if not is_opaque(found)}, snapshot.dirty
    )
    theirs |= store.on_disk(strays.intersection(snapshot.withheld))
    others = [Change(path, old[path], entry) for path, entry in sorted(theirs.items()) if entry != old[path]]
    left_out = {*strays, *(rest.keys() - theirs.keys()), *(change.path for change in others)}
    return Candidate(base, source, changes, sorted(left_out)[:_LEFT_OUT_SHOWN], others, named, whole)


def present_entries(store: SourceStore, found: Mapping[str, str], dirty: Collection[str]) -> dict[str, Entry | None]:
    """Store the files with these fingerprints. One that a sparse checkout leaves out is as HEAD has it."""
    if opaque := sorted(path for path in found if is_opaque(found[path])):
        raise _cannot_archive(opaque[0])
    sizes = {path: os.lstat(store.checkout.path(path)).st_size for path in found if found[path] != ABSENT}
    if sum(sizes.values()) > CHANGE_LIMIT:
        largest = max(sizes, key=sizes.__getitem__)
        raise Refused(
            "cannot-archive",
            f"the changed files are over {CHANGE_LIMIT >> 20} MiB in all; the largest is {largest}",
            "remove what is no part of the change or have git ignore it, or name the other paths with --path",
        )
    head = store.objects.committed("HEAD", found)
    sparse = {path: head[path] for path in head if found[path] == ABSENT and path not in dirty}
    stored = store.objects.on_disk(sizes, head)
    return {path: stored.get(path, sparse.get(path)) for path in found}


def _cannot_archive(path: str) -> Refused:
    return Refused(
        "cannot-archive",
        f"{path} has changed, and no patch can hold it: it is a submodule, a nested "
        f"repository, unreadable, or over {FILE_LIMIT >> 20} MiB",
        "undo that change or have git ignore it, or name the other paths with --path",
    )


def require_same(then: Iterable[Change], now: Iterable[Change], when: str, hint: str) -> None:
    """Refuse if two sets of edits do not end in the same files."""
    if moved := sorted({path for path, _ in {(c.path, c.new) for c in then} ^ {(c.path, c.new) for c in now}}):
        raise Refused("attempt-changed", f"{first_few(moved)} changed {when}", hint)


def collect_again(store: SourceStore, tried: Candidate, what: str, command: str) -> Candidate:
    """Return a candidate after its runs, less the files that proved to be their output. Refuse any other change."""
    now = collect(store, tried.base, tried.named, tried.whole)
    artifacts, paths = store.artifacts(), set(now.paths)
    then = [change for change in tried.changes if change.path in paths or change.path not in artifacts]
    hint = f"remove it if it is a run's output, then: {command}"
    require_same(then, now.changes, f"while {what} was being tried", hint)
    return now


def changes_of(files: Iterable[FileChange]) -> list[Change]:
    return [Change.parse(file["path"], file["old"], file["new"]) for file in files]
