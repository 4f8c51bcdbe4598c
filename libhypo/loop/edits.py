"""What has changed in the source since an origin, committed or not."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from libhypo.errors import Refused, UsageError
from libhypo.git import commits
from libhypo.git.objects import GITLINK, Change, Objects
from libhypo.git.patches import make_patch
from libhypo.git.scratch import Scratch
from libhypo.ledger import files
from libhypo.loop import content
from libhypo.loop.origin import Origin
from libhypo.protocol.events import FileChange, Stored
from libhypo.source.path_kinds import is_under
from libhypo.source.snapshot import ABSENT, FILE_LIMIT, Snapshot, fingerprint, is_opaque
from libhypo.topic.draft import Draft
from libhypo.topic.leftovers import Leftovers
from libhypo.topic.topic import Topic

_LEFT_OUT_SHOWN = 50


class Edits(NamedTuple):
    changes: list[Change]
    left_out: list[str]  # changed too, but left by a run, ignored at the origin, or not among the named paths


@contextmanager
def private_objects(topic: Topic) -> Iterator[Objects]:
    with Scratch() as scratch:
        yield Objects(topic.private.git(), scratch)


def source_paths(topic: Topic, typed: Sequence[str], folder: str = ".") -> list[str]:
    """Paths as a user typed them in `folder`, from the worktree's root. Every character is literal."""
    from libhypo.loop.commands import folder_in

    found = []
    for name in typed:
        path = os.path.normpath(os.path.join(topic.root, folder_in(topic, folder), name))
        homes = [tree.root for tree in topic.worktrees if (path + "/").startswith(tree.root + "/")]
        inside = path[len(max(homes, key=len, default="")) + 1 :]
        if not homes or is_under(inside, (*topic.archive, ".git")):
            raise UsageError(
                "bad-path", f"{name} is not source in the topic's worktree", "see where that is: git hypo path"
            )
        found.append(inside)
    return found


def _is_among(path: str, folders: Collection[str]) -> bool:
    while path and path not in folders:
        path = path.rpartition("/")[0]
    return bool(path)


def _candidates(
    topic: Topic, origin: Origin, objects: Objects, snapshot: Snapshot, named: Collection[str], whole: Collection[str]
) -> tuple[dict[str, str], set[str]]:
    """The tokens of the paths that may have changed, and those that have but do not count."""
    committed = {change.path for change in objects.differences(origin.anchor, "HEAD")}
    leftovers, ignored = Leftovers(topic), set(origin.ignored)
    tokens, left_out = {}, {path for path in snapshot.withheld if not (path in whole or _is_among(path, ignored))}
    for path in {*snapshot.dirty, *origin.tokens, *committed, *filter(None, whole)}:
        now = snapshot.dirty.get(path) or fingerprint(topic.root, path)
        if is_under(path, topic.archive) or (
            now == ABSENT and path not in snapshot.dirty and path not in committed and path not in origin.entries
        ):
            continue
        if path not in whole:
            if origin.tokens.get(path) in (now, leftovers.origin(path, now)):
                continue
            is_stray = leftovers.is_leftover(path) or (path in snapshot.untracked and _is_among(path, ignored))
            if (is_stray and path not in committed) or (named and not is_under(path, named)):
                left_out.add(path)
                continue
        tokens[path] = now
    return tokens, left_out


def present_versions(topic: Topic, objects: Objects, tokens: dict[str, str], dirty: Collection[str]) -> dict[str, str]:
    """The entries of the files on disk. One that a sparse checkout leaves out is as HEAD has it."""
    if opaque := sorted(path for path, found in tokens.items() if is_opaque(found)):
        raise _cannot_archive(opaque[0])
    head = objects.committed("HEAD", tokens)
    sparse = {
        path: head[path] for path, found in tokens.items() if found == ABSENT and path in head and path not in dirty
    }
    return sparse | objects.on_disk([path for path, found in tokens.items() if found != ABSENT], head)


def _cannot_archive(path: str) -> Refused:
    return Refused(
        "cannot-archive",
        f"{path} has changed, and no patch can hold it: it is a submodule, a nested "
        f"repository, unreadable, or over {FILE_LIMIT >> 20} MiB",
        "undo that change or have git ignore it, or name the other paths with --path",
    )


def edits_since(
    topic: Topic, origin: Origin, objects: Objects, named: Collection[str] = (), also: Collection[str] = ()
) -> Edits:
    """`named` limits them. A file that is named, or in `also`, counts even if it was untracked all along.

    One in `also` does so if it is uncommitted in any way.
    """
    snapshot = content.source(topic)
    whole = {*named, *also}
    tokens, left_out = _candidates(topic, origin, objects, snapshot, named, whole)
    old = origin.versions(objects, tokens)
    unchanged = {
        path
        for path, found in tokens.items()
        if is_opaque(found) and path not in snapshot.dirty and objects.committed("HEAD", [path]).get(path) == old[path]
    }  # as after a merge
    tokens = {path: found for path, found in tokens.items() if path not in unchanged}
    new = present_versions(topic, objects, tokens, snapshot.dirty)
    changes = [
        Change(path, old[path], new.get(path))
        for path in sorted(tokens)
        if old[path] != new.get(path)
        or (path in whole and path in snapshot.untracked)
        or (path in also and path in snapshot.dirty)
    ]
    for change in changes:
        if any(entry and entry.startswith(GITLINK) for entry in change[1:]) or is_opaque(
            origin.tokens.get(change.path, "")
        ):
            raise _cannot_archive(change.path)
    return Edits(changes, sorted(left_out)[:_LEFT_OUT_SHOWN])


def require_separable(objects: Objects, changes: Sequence[Change], whole: Collection[str]) -> None:
    """Older uncommitted work stays out of a commit, unless its file is named."""
    head = objects.committed("HEAD", [change.path for change in changes])
    for change in changes:
        if change.path not in whole and not commits.carry_over(objects, change, head.get(change.path))[0]:
            raise Refused(
                "older-edits",
                f"{change.path} holds older uncommitted work that cannot be told from this change",
                "to commit that file whole, name it, and the others, with --path; else undo your edit to it",
            )


def describe(objects: Objects, changes: Sequence[Change]) -> list[FileChange]:
    from libhypo.git.hunks import line_counts

    head = objects.committed("HEAD", [path for path, old, new in changes if old == new])
    blobs = objects.blobs([*head.values(), *(entry for change in changes for entry in change[1:])])
    counts = [line_counts(blobs[head.get(path) if old == new else old], blobs[new]) for path, old, new in changes]
    return [
        FileChange(path=path, old=old, new=new, added=added, removed=removed)
        for (path, old, new), (added, removed) in zip(changes, counts, strict=True)
    ]


def changes_of(described: Sequence[FileChange]) -> list[Change]:
    return [Change(file["path"], file["old"], file["new"]) for file in described]


def store_patch(draft: Draft, objects: Objects, changes: Sequence[Change], node: str, label: str) -> Stored:
    """Save a patch that has been shown to restore the changes."""
    patch = make_patch(objects, changes)
    return draft.store(draft.topic.layout.proof(node, "attempts", f"{label}-{files.checksum(patch)[:8]}.diff"), patch)
