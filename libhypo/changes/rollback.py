"""Plan a rollback, and archive first whatever it would remove. `libhypo.topic.rollback` carries it out."""

import os
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from libhypo.changes.archive import attempt_name, filtered_paths, from_ignored, store_exact, store_patch
from libhypo.changes.candidate import present_entries
from libhypo.changes.neighbours import maybe_theirs
from libhypo.disk.atomic import copy_file
from libhypo.disk.paths import confined
from libhypo.errors import Failed, Refused, first_few
from libhypo.git import commits
from libhypo.git.objects import NAMED_PATHS, Change, Entry, Overlay
from libhypo.git.patches import require_restores
from libhypo.protocol.events import Rollback, Stored
from libhypo.source.base import Base
from libhypo.source.model import Source
from libhypo.source.on_disk import OnDisk
from libhypo.source.path_kinds import is_under
from libhypo.source.snapshot import ABSENT, fingerprint
from libhypo.source.store import SourceStore
from libhypo.topic.draft import Draft, Undo
from libhypo.topic.topic import Topic


class RollbackPlan(NamedTuple):
    record: Rollback
    undo: dict[str, Undo]

    def commit(self, draft: Draft, kind: str, summary: str, body: Sequence[str]) -> None:
        """Ask for the rollback and its commit, once the event that holds `record` is added."""
        draft.commit(kind, summary, body)["undo"] = self.undo


class _Exact:
    """Finds the bytes and the permissions that files had."""

    def __init__(self, store: SourceStore, base: Base, paths: Sequence[str]) -> None:
        self._store, self._base = store, base
        self._disk = base.on_disk or OnDisk(commit="", modes={}, folders={}, converted={}, ignored={})
        is_known = self._disk["commit"] and store.has(Source(self._disk["commit"]))
        self._surveyed = store.objects.committed(self._disk["commit"], paths) if is_known else {}

    def undo(self, path: str, entry: Entry | None) -> Undo:
        store, base, converted = self._store, self._base, self._disk["converted"]
        step = Undo(archived="", entry=entry, copy=entry and base.copy_of(store, path, entry), staged=[], index=None)
        if entry and entry == base.entries.get(path) and path in base.fingerprints:
            step["copy"] = base.copy_of(store, path)
        elif entry and entry.is_file and entry == self._surveyed.get(path) and path not in base.fingerprints:
            step["copy"] = base.copy_of(store, path) if converted.get(path) else None
            step["is_raw"] = path not in converted
        mode = self._disk["modes"].get(path)
        if entry and not step["copy"] and mode is not None and entry.mode == self._surveyed.get(path, entry).mode:
            step["mode"] = mode
        if folders := {name: mode for name, mode in self._disk["folders"].items() if path.startswith(name + "/")}:
            step["folders"] = folders
        return step

    def ignored(self, path: str, renamed: str) -> str:
        """Return a copy of an ignored file. If none was saved, it is still whole under its new name."""
        if not (copy := self._base.copy_of(self._store, path)):
            copy_file(
                self._store.checkout.path(renamed), copy := self._store.private.writable(f"{self._base.copies}/{path}")
            )
        return copy


def to_roll_back(topic: Topic, base: Base, paths: Sequence[str], named: Sequence[str] = ()) -> list[Change]:
    """Return the edits at these paths that are the tool's to take back, each from what it goes back to.

    What was committed by hand stays, and so does what may be another topic's, unless it was `named`.
    """
    store, objects = topic.sources, topic.sources.objects
    if what := commits.under_way(topic.checkout):
        raise Failed("git-busy", f"{what} is under way, so nothing is rolled back", "finish or abort it, and try again")
    unnamed = [path for path in paths if not is_under(path, named)]
    if left := sorted({*maybe_theirs(topic, unnamed), *(path for path in paths if path in base.claimed)}):
        topic.listener.notice(f"another topic is editing this worktree too, so these stay: {first_few(left)}")
    paths = [path for path in paths if path not in left]
    for path in paths:
        confined(topic.root, path.partition("/")[0])
    old, head = base.current(store).entries(objects, paths), objects.committed("HEAD", paths)
    clean = base._replace(entries={}).current(store).entries(objects, paths)
    # A change that is approved, but whose commit is still owed, is in the base already.
    by_hand = [
        Change(path, clean[path], head.get(path)) for path in paths if head.get(path) not in (clean[path], old[path])
    ]
    old |= {change.path: commits.carry_over(objects, change, old[change.path])[1] for change in by_hand}
    _name_commits(topic, base, [change.path for change in by_hand])
    now = present_entries(store, {path: fingerprint(topic.root, path) for path in paths}, store.snapshot().dirty)
    spared = {change.path for change in by_hand}
    return [Change(path, old[path], now[path]) for path in paths if path not in spared or old[path] != now[path]]


def _name_commits(topic: Topic, base: Base, paths: Sequence[str]) -> None:
    if paths:
        walk = ("rev-list", "--no-merges", "--no-commit-header", "--format=%h %s", f"{base.commit}..HEAD")
        made = topic.sources.objects.git.text("--literal-pathspecs", *walk, "--", *paths[:NAMED_PATHS]).splitlines()
        revert = ("git", "-C", topic.root, "revert", "--no-edit", *(row.split()[0] for row in made))
        topic.listener.notice(
            f"what was committed by hand stays: {first_few(paths)}, in {first_few(made)}\n"
            f"to undo that too: {shlex.join(revert)}"
        )


def plan_rollback(draft: Draft, base: Base, changes: Sequence[Change], patch: Stored, node: str) -> RollbackPlan:
    """Plan to undo what `to_roll_back` gave. It is archived anew unless `patch` restores it."""
    topic, store = draft.topic, draft.topic.sources
    paths = [change.path for change in changes]
    found = {path: fingerprint(topic.root, path) for path in paths}
    _require_room(topic, {change.path: change.old for change in changes})
    archives = _archive(draft, base, changes, patch, node, found)
    head, then = (store.objects.committed(commit, paths) for commit in ("HEAD", base.commit))
    exact, undo = _Exact(store, base, paths), {}
    for path, old, new in changes:
        is_spared = old is None and is_under(path, base.ignored)  # it was there all along, ignored
        undo[path] = exact.undo(path, old)
        undo[path]["archived"] = "spared" if is_spared else found[path] if old != new else "in place"
        undo[path]["staged"] = [new, head.get(path), *_earlier(topic, path)]
        undo[path]["index"] = (
            base.staged.get(path, head.get(path)) if head.get(path) == then.get(path) else head.get(path)
        )
    entries = {change.path: change.new for change in changes}
    for path, ignored in from_ignored(store, base, changes).items():
        if undo[path]["archived"] == found[path] and not os.path.lexists(topic.checkout.path(ignored)):
            copy = exact.ignored(ignored, path)
            undo[ignored] = Undo(archived=ABSENT, entry=entries[path], copy=copy, staged=[], index=None)
    return RollbackPlan(Rollback(paths=list(undo), archives=archives), undo)


def _earlier(topic: Topic, path: str) -> list[str | None]:
    """Return the versions of a file that this round's attempts have archived."""
    attempts = topic.state.round.attempts if topic.state.round else []
    return [file["new"] for attempt in attempts for file in attempt.data["files"] if file["path"] == path]


def _require_room(topic: Topic, old: Overlay) -> None:
    """Refuse if a file cannot come back, because something that is not the attempt's has taken its place."""
    for path in (path for path, entry in old.items() if entry):
        file, parts = topic.checkout.path(path), path.split("/")
        inside = (
            [os.path.join(folder, name)[len(topic.root) + 1 :] for folder, _, names in os.walk(file) for name in names]
            if not os.path.islink(file)
            else []
        )
        above = [
            name
            for name in ("/".join(parts[:depth]) for depth in range(1, len(parts)))
            if fingerprint(topic.root, name) != ABSENT
        ]
        if blocking := [name for name in (*inside, *above) if name not in old]:
            raise Refused(
                "in-the-way",
                f"{path} cannot be restored, since {blocking[0]} is in its way",
                "move that away, and run the command again",
            )


def _archive(
    draft: Draft, base: Base, present: Sequence[Change], patch: Stored, node: str, found: dict[str, str]
) -> list[Stored]:
    topic, store, archives = draft.topic, draft.topic.sources, []
    if edited := [change for change in present if change.old != change.new]:
        try:
            require_restores(store.objects, topic.read(patch["path"]) or b"", present)
        except Failed:  # edited since, or the patch was
            archives.append(store_patch(draft, base, present, attempt_name(topic, node, "at-rollback")))
    # Filters and line-ending rules can lose bytes on the way into a patch.
    lossy = set(filtered_paths(store, edited))
    rest = {path: new for path, _, new in edited if new and path not in lossy}
    with store.objects.unpacked(rest) as folder:
        lossy.update(path for path in rest if fingerprint(folder, path) != found[path])
    lossy = {path for path in lossy if found[path] != ABSENT}
    return [*archives, store_exact(draft, lossy, node)] if lossy else archives
