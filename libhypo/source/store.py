"""Make versions of the code out of one checkout, and compare them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cached_property
from hashlib import sha256

from libhypo.git.checkout import Checkout
from libhypo.git.objects import Change, Entry, Objects, Overlay
from libhypo.git.private import Private
from libhypo.git.revisions import resolve
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_under
from libhypo.source.run_artifacts import RunArtifacts
from libhypo.source.snapshot import ABSENT, Snapshot, fingerprint, is_opaque, take


class SourceStore:
    """A checkout, with private objects for what is uncommitted. `records` and `links` are paths that hold no source."""

    def __init__(
        self,
        checkout: Checkout,
        records: tuple[str, ...] = (),
        links: Collection[str] = (),
        private: Private | None = None,
    ) -> None:
        self.checkout, self.root, self.private = checkout, checkout.root, private or Private(checkout)
        self.records, self.links = records, links
        self._trees: dict[object, str] = {}

    @cached_property
    def objects(self) -> Objects:
        """Reads and writes. New objects stay out of the repository."""
        return Objects(self.private.git())

    @property
    def reader(self) -> Objects:
        """The same objects, for reading only. That creates no folder."""
        return Objects(self.private.reader())

    def artifacts(self) -> RunArtifacts:
        return RunArtifacts(self.checkout, self.private, self.records)

    def snapshot(self) -> Snapshot:
        """Survey the checkout as it is now."""
        return take(self.checkout, (*self.records, *self.links))

    def at(self, revision: str) -> Source:
        return Source(resolve(self.checkout, revision)[0])

    def of_tree(self, tree: str) -> Source | None:
        """Return the source that `tree` was written from, if that tree is still here."""
        if self.reader.git.ask("cat-file", "-e", tree) is None:
            return None
        head = self.at("HEAD")
        return head.apply(c for c in self.reader.differences(head.commit, tree) if not is_under(c.path, self.records))

    def having_objects(self, entries: Overlay) -> dict[str, Entry | None]:
        """Return the entries less those whose content is not here, as after a squash."""
        asked = "".join(entry.oid + "\n" for entry in entries.values() if entry).encode()
        found = (
            set(self.reader.git.text("cat-file", "--batch-check=%(objectname)", stdin=asked).split("\n"))
            if asked
            else ()
        )
        return {path: entry for path, entry in entries.items() if not entry or entry.oid in found}

    def has(self, source: Source) -> bool:
        """Whether its commit is here. One that a rebase replaced may be gone."""
        return self.reader.git.ask("cat-file", "-e", f"{source.commit}^{{commit}}") is not None

    def worktree(self, snapshot: Snapshot | None = None) -> Source:
        """Return the checkout as it is now, less what no patch could hold. A fresh `snapshot` spares a survey."""
        snapshot = snapshot or self.snapshot()
        return Source(snapshot.head, self.on_disk(snapshot.dirty))

    def on_disk(self, paths: Collection[str] | Mapping[str, str]) -> dict[str, Entry | None]:
        """Store these files as they are now, less what no patch could hold. A mapping gives their fingerprints."""
        known = paths if isinstance(paths, Mapping) else {path: fingerprint(self.root, path) for path in paths}
        kept = [path for path, found in known.items() if not is_opaque(found)]
        present = [path for path in kept if known[path] != ABSENT]
        stored = self.objects.on_disk(present, self.objects.staged(present))
        return {path: stored.get(path) for path in kept}

    def diff(self, old: Source, new: Source) -> list[Change]:
        moved = self.reader.differences(old.commit, new.commit) if old.commit != new.commit else []
        paths = {*old.overlay, *new.overlay, *(change.path for change in moved)}
        was, now = old.entries(self.reader, paths), new.entries(self.reader, paths)
        changes = (Change(path, was[path], now[path]) for path in sorted(paths) if not is_under(path, self.records))
        return [change for change in changes if change.old != change.new]

    def tree(self, source: Source) -> str:
        """Write a source as a git tree. Of the records, it has only those in the overlay."""
        key = source.commit, frozenset(source.overlay.items())
        if key not in self._trees:
            self._trees[key] = self.objects.edited_tree(source.commit, source.overlay, self.records)
        return self._trees[key]

    def digest(self, source: Source) -> str:
        """Return the id of a scratch checkout's content. It is never a worktree's, which has ignored files too."""
        return sha256(f"tree {self.tree(source)}".encode()).hexdigest()[:16]
