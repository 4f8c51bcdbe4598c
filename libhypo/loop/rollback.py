"""Plan a rollback, and archive first whatever it would remove. `libhypo.topic.rollback` carries it out."""

import io
import os
import tarfile
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from libhypo.errors import Failed, Refused
from libhypo.git import commits
from libhypo.git.objects import Change, Objects
from libhypo.git.patches import require_restores
from libhypo.ledger.files import confined
from libhypo.loop import content
from libhypo.loop.edits import present_versions, private_objects, store_patch
from libhypo.loop.origin import Origin
from libhypo.protocol.events import Rollback, Stored
from libhypo.source.snapshot import ABSENT, fingerprint
from libhypo.topic.draft import Draft, Undo
from libhypo.topic.topic import Topic


class Plan(NamedTuple):
    record: Rollback
    undo: dict[str, Undo]
    reverts: list[Change]  # for what was committed by hand

    def commit(self, draft: Draft, kind: str, summary: str, body: Sequence[str]) -> None:
        """Call it after the event that holds `record` is added."""
        draft.commit(kind, summary, body, self.reverts)["undo"] = self.undo


def plan_rollback(draft: Draft, origin: Origin, changes: Sequence[Change], patch: Stored, node: str) -> Plan:
    """`patch` is the archive of `changes`."""
    topic = draft.topic
    if what := commits.under_way(topic.checkout):
        raise Failed("git-busy", f"{what} is under way, so nothing is rolled back", "finish or abort it, and try again")
    paths = [change.path for change in changes]
    for path in paths:
        confined(topic.root, path.partition("/")[0])
    tokens = {path: fingerprint(topic.root, path) for path in paths}
    with private_objects(topic) as objects:
        old = origin.versions(objects, paths)
        _require_room(topic, old)
        now = present_versions(topic, objects, tokens, content.source(topic).dirty)
        present = [Change(path, old[path], now.get(path)) for path in paths]
        archives = _archive(draft, objects, present, patch, node, tokens)
        was, head = origin.committed(objects, paths), objects.committed("HEAD", paths)
    undo = {}
    for change in changes:
        path, entry = change.path, old[change.path]
        if entry is None and any(path == thing or path.startswith(thing + "/") for thing in origin.ignored):
            tokens[path] = "spared"  # it was there all along, ignored
        undo[path] = Undo(
            archived=tokens[path] if entry != now.get(path) else "in place",
            entry=entry,
            copy=origin.copy(topic, path) if entry == origin.entries.get(path) else None,
            staged=[change.new, now.get(path), head.get(path), *_earlier(topic, path)],
            index=was[path]
            if head.get(path) not in (was[path], entry)
            else origin.staged.get(path, was[path])
            if head.get(path) == was[path]
            else entry,
        )
    reverts = [
        Change(path, head.get(path), was[path]) for path in paths if head.get(path) not in (was[path], old[path])
    ]
    return Plan(Rollback(paths=paths, archives=archives), undo, reverts)


def _earlier(topic: Topic, path: str) -> list[str | None]:
    """The versions of a file that this round's attempts have archived."""
    attempts = topic.state.round.attempts if topic.state.round else []
    return [file["new"] for attempt in attempts for file in attempt.data["files"] if file["path"] == path]


def _require_room(topic: Topic, old: dict[str, str | None]) -> None:
    """A file cannot come back where something that is not the attempt's has taken its place."""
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
    tokens: dict[str, str],
) -> list[Stored]:
    topic, archives = draft.topic, []
    if any(change.old != change.new for change in present):
        try:
            require_restores(objects, topic.read(patch["path"]) or b"", present)
        except Failed:  # edited since, or the patch was
            archives.append(store_patch(draft, objects, present, node, "at-rollback"))
    # Filters and line-ending rules can lose bytes on the way into a patch.
    unpacked = os.path.realpath(objects.unpack({change.path: change.new for change in present}))
    if lossy := [
        path for path, old, new in present if new and new != old and fingerprint(unpacked, path) != tokens[path]
    ]:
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
