"""Plan a rollback, and archive first whatever it would remove. `libhypo.topic.rollback` carries it out."""

import io
import os
import tarfile
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from libhypo.changes.candidate import present_entries
from libhypo.changes.settle import store_patch
from libhypo.disk.paths import confined
from libhypo.errors import Failed, Refused
from libhypo.git import commits
from libhypo.git.objects import Change, Objects, Overlay
from libhypo.git.patches import require_restores
from libhypo.protocol.events import Rollback, Stored
from libhypo.source.base import Base
from libhypo.source.path_kinds import is_under
from libhypo.source.snapshot import ABSENT, fingerprint
from libhypo.source.store import SourceStore
from libhypo.topic.draft import Draft, Undo
from libhypo.topic.topic import Topic


class RollbackPlan(NamedTuple):
    record: Rollback
    undo: dict[str, Undo]
    reverts: list[Change]  # for what was committed by hand

    def commit(self, draft: Draft, kind: str, summary: str, body: Sequence[str]) -> None:
        """Ask for the rollback and its commit, once the event that holds `record` is added."""
        draft.commit(kind, summary, body, self.reverts)["undo"] = self.undo


def plan_rollback(draft: Draft, base: Base, changes: Sequence[Change], patch: Stored, node: str) -> RollbackPlan:
    """Plan to take these paths back to the base. `patch` is the archive of `changes`."""
    topic, store = draft.topic, draft.topic.sources
    if what := commits.under_way(topic.checkout):
        raise Failed("git-busy", f"{what} is under way, so nothing is rolled back", "finish or abort it, and try again")
    paths = [change.path for change in changes]
    for path in paths:
        confined(topic.root, path.partition("/")[0])
    found = {path: fingerprint(topic.root, path) for path in paths}
    old = base.current(store).entries(store.objects, paths)
    _require_room(topic, old)
    now = present_entries(store, found, store.snapshot().dirty)
    archives = _archive(
        draft, store.objects, [Change(path, old[path], now[path]) for path in paths], patch, node, found
    )
    was = base._replace(entries={}).current(store).entries(store.objects, paths)
    head, undo = store.objects.committed("HEAD", paths), {}
    for path, _, new in changes:
        entry = old[path]
        if entry is None and is_under(path, base.ignored):
            found[path] = "spared"  # it was there all along, ignored
        if head.get(path) == was[path]:
            index = base.staged.get(path, was[path])
        else:
            index = entry if head.get(path) == entry else was[path]
        undo[path] = Undo(
            archived=found[path] if entry != now[path] else "in place",
            entry=entry,
            copy=base.exact_copy(store, path) if entry == base.entries.get(path) else None,
            staged=[new, now[path], head.get(path), *_earlier(topic, path)],
            index=index,
        )
    reverts = [
        Change(path, head.get(path), was[path]) for path in paths if head.get(path) not in (was[path], old[path])
    ]
    return RollbackPlan(Rollback(paths=paths, archives=archives), undo, reverts)


def sparing_commits(store: SourceStore, base: Base, edits: Sequence[Change], commit: str) -> tuple[Base, list[Change]]:
    """Return the base had all that is committed up to `commit` come before it, and what is then left of the edits."""
    objects = store.objects
    committed = objects.differences(base.commit, commit)
    older = {
        c.path: commits.carry_over(objects, c, base.entries[c.path])[1] for c in committed if c.path in base.entries
    }
    base = base.advanced(commit, {change.path for change in committed}, older)
    old = base.current(store).entries(objects, [change.path for change in edits])
    return base, [Change(path, old[path], new) for path, _, new in edits if old[path] != new]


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
    draft: Draft,
    objects: Objects,
    present: list[Change],
    patch: Stored,
    node: str,
    found: dict[str, str],
) -> list[Stored]:
    topic, archives = draft.topic, []
    if any(change.old != change.new for change in present):
        try:
            require_restores(objects, topic.read(patch["path"]) or b"", present)
        except Failed:  # edited since, or the patch was
            archives.append(store_patch(draft, present, node, "at-rollback"))
    # Filters and line-ending rules can lose bytes on the way into a patch.
    with objects.unpacked({change.path: change.new for change in present}) as folder:
        lossy = [path for path, old, new in present if new and new != old and fingerprint(folder, path) != found[path]]
    if lossy:
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
            for path in lossy:
                tar.add(topic.checkout.path(path), path, filter=_anonymous)
        name = f"exact-bytes-{sha256(buffer.getvalue()).hexdigest()[:8]}.tar.gz"
        archives.append(draft.store(topic.layout.proof(node, "attempts", name), buffer.getvalue()))
    return archives


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member
