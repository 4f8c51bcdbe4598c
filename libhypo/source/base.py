"""A saved starting point: what edits are measured from, and rolled back to."""

from __future__ import annotations

import os
from collections.abc import Collection, Container, Mapping
from typing import NamedTuple, cast

from libhypo.disk.atomic import copy_file
from libhypo.git.commits import carry_over
from libhypo.git.objects import Entry, Overlay
from libhypo.git.worktrees import ignored_paths
from libhypo.source.history import incoming_commits
from libhypo.source.model import Source
from libhypo.source.on_disk import OnDisk, save_ignored, save_on_disk
from libhypo.source.path_kinds import is_among, is_under
from libhypo.source.snapshot import ABSENT, Snapshot, fingerprint
from libhypo.source.store import SourceStore


class Base(NamedTuple):
    """A commit and its dirty files. The contents are in one worktree's private store, and unknown in another clone."""

    commit: str
    fingerprints: Mapping[str, str] = {}  # of the dirty files
    entries: Overlay = {}
    staged: Overlay = {}
    ignored: Collection[str] = ()
    copies: str = ""  # where the private store has the dirty files, byte for byte
    own_events: Container[str] = ()  # a commit that names one of these is our own work
    on_disk: OnDisk | None = None
    claimed: Collection[str] = ()  # edits that another topic has submitted
    rebased_from: str = ""  # the commit that was saved, where a rebase has replaced it

    @classmethod
    def of(cls, store: SourceStore, snapshot: Snapshot) -> Base:
        """Return a base that can tell later edits, but not undo them. Nothing is written."""
        artifacts = store.artifacts()
        return cls(snapshot.head, {path: found for path, found in snapshot.dirty.items() if path not in artifacts})

    @classmethod
    def save(
        cls, store: SourceStore, name: str, key: str, since: Base | None = None, edited: Collection[str] = ()
    ) -> Base:
        """Save the checkout as it is now, in place of whatever was saved under that `name`.

        The paths that were `edited` are saved as the base `since` has them.
        """
        import shutil

        snapshot = store.snapshot()
        commit, dirty = snapshot.head, dict(cls.of(store, snapshot).fingerprints)
        entries = store.on_disk({path: dirty[path] for path in dirty if path not in edited})
        folder = os.path.dirname(store.private.writable(f"{name}/{key}"))
        for earlier in os.listdir(folder):
            shutil.rmtree(os.path.join(folder, earlier))
        for path in filter(entries.get, entries):
            copy_file(store.checkout.path(path), f"{folder}/{key}/{path}")
        if since:
            if any(change.path in edited for change in store.reader.differences(since.commit, commit)):
                commit = since.commit
            entries |= {path: since.entries[path] for path in edited if path in since.entries}
            dirty = {path: dirty[path] for path in dirty if path not in edited}
            dirty |= {path: since.fingerprints[path] for path in edited if path in since.fingerprints}
        staged = dict.fromkeys(entries) | store.objects.staged(entries)
        ignored = [*ignored_paths(store.checkout), *snapshot.withheld]
        on_disk = save_on_disk(store, commit, {*dirty, *edited}, ignored, f"{folder}/{key}")
        on_disk["converted"] |= dict.fromkeys(edited, False)
        store.private.save(f"{name}.json", [key, commit, dirty, entries, staged, ignored, on_disk])
        return cls(commit, dirty, entries, staged, ignored, f"{name}/{key}", on_disk=on_disk)

    @classmethod
    def load(cls, store: SourceStore, name: str, key: str) -> Base | None:
        saved = store.private.load(f"{name}.json")
        if not saved or saved[0] != key:
            return None
        commit, dirty, entries, staged, ignored = saved[1:6]
        entries, staged = ({path: Entry.parse(text) for path, text in rows.items()} for rows in (entries, staged))
        on_disk = next((part for part in saved[6:] if isinstance(part, dict) and "modes" in part), None)
        return cls(commit, dirty, entries, staged, ignored, f"{name}/{key}", on_disk=cast("OnDisk | None", on_disk))

    @property
    def saved(self) -> Source:
        """The source as it was, before anything came in."""
        return Source(self.rebased_from or self.commit, self.entries)

    def current(self, store: SourceStore) -> Source:
        """Return the source without our own edits, but with what merges, pulls and other topics have brought in."""
        objects, source = store.objects, Source(self.commit, self.entries)
        for commit in incoming_commits(objects.git, self.commit, self.own_events):
            changes = [
                one for one in objects.differences(commit + "^", commit) if not is_under(one.path, store.records)
            ]
            onto = source.entries(objects, [change.path for change in changes])
            source = source.laid({one.path: carry_over(objects, one, onto[one.path])[1] for one in changes})
        return source

    def advanced(self, commit: str, settled: Collection[str], entries: Overlay) -> Base:
        """Return this base at a later commit. The `settled` paths are as that has them, unless `entries` says more."""
        return self._replace(
            commit=commit,
            fingerprints={path: found for path, found in self.fingerprints.items() if path not in settled},
            entries={path: entry for path, entry in self.entries.items() if path not in settled} | dict(entries),
            staged={path: entry for path, entry in self.staged.items() if path not in settled},
            rebased_from=self.rebased_from if commit == self.commit else "",
        )

    def saved_at(self, store: SourceStore) -> int | None:
        """Return when it was saved or last moved on, in the file system's nanoseconds."""
        file = store.private.find(self.copies.rpartition("/")[0] + ".json") if self.copies else None
        return os.stat(file).st_mtime_ns if file else None

    def copy_of(self, store: SourceStore, path: str, entry: Entry | None = None) -> str | None:
        """Return the file that holds a path's bytes as they were when it was saved, or when it was `entry`."""
        return store.private.find(f"{self.copies}{f'-{entry.oid}' if entry else ''}/{path}") if self.copies else None

    def save_copies(self, store: SourceStore, entries: Overlay) -> None:
        """Save the bytes of edited files that later edits may be rolled back to."""
        for path, entry in entries.items() if self.copies else ():
            if entry and os.path.lexists(file := store.checkout.path(path)):
                copy_file(file, store.private.writable(f"{self.copies}-{entry.oid}/{path}"))

    def save_ignored_again(self, store: SourceStore) -> None:
        """Take the ignored files as they are now, for a base that is moving on."""
        name = self.copies.rpartition("/")[0] + ".json"
        if self.on_disk and (saved := store.private.load(name)):
            folder = os.path.dirname(store.private.writable(f"{self.copies}/"))
            ignored = save_ignored(store.root, ignored_paths(store.checkout), folder)
            store.private.save(name, [*saved[:6], self.on_disk | {"ignored": ignored}])

    def touched(
        self, store: SourceStore, snapshot: Snapshot, whole: Collection[str] = ()
    ) -> tuple[dict[str, str], set[str]]:
        """Return the fingerprints of the paths that may have been edited since, committed or not, and the strays.

        A stray is what a run left, a file that was ignored then, or a new .env file. The `whole` paths count anyway.
        """
        committed = {change.path for change in store.reader.differences(self.commit, snapshot.head)}
        artifacts, ignored = store.artifacts(), set(self.ignored)
        edited, strays = {}, {path for path in snapshot.withheld if not (path in whole or is_among(path, ignored))}
        for path in {*snapshot.dirty, *self.fingerprints, *committed, *filter(None, whole)}:
            if is_under(path, store.records):
                continue
            now = snapshot.dirty.get(path) or fingerprint(store.root, path)
            if now == ABSENT and not (path in snapshot.dirty or path in committed or path in self.fingerprints):
                continue
            if path not in whole:
                if self.fingerprints.get(path) in (now, artifacts.without_runs(path, now)):
                    continue
                if path not in committed and (
                    path in artifacts or (path in snapshot.untracked and is_among(path, ignored))
                ):
                    strays.add(path)
                    continue
            edited[path] = now
        return edited, strays
