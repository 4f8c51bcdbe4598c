"""Archive a change: a patch for the record, and exact copies of what no patch can hold."""

import io
import os
import tarfile
from collections.abc import Collection, Iterable, Sequence
from difflib import SequenceMatcher
from hashlib import sha256

from libhypo.git.commits import hidden_flags
from libhypo.git.objects import Change
from libhypo.git.patches import make_patch
from libhypo.ledger import files
from libhypo.protocol.events import Local, Stored
from libhypo.source.base import Base
from libhypo.source.kept_out import filters
from libhypo.source.on_disk import identity
from libhypo.source.path_kinds import is_among, is_env
from libhypo.source.snapshot import fingerprint
from libhypo.source.store import SourceStore
from libhypo.topic.draft import Draft
from libhypo.topic.gate import SIZE_LIMIT
from libhypo.topic.topic import Topic

_COMPARED = 1 << 20  # bytes of a file that may be another one, edited


def store_patch(draft: Draft, base: Base, changes: Sequence[Change], stem: str, whole: Collection[str] = ()) -> Stored:
    """Save a patch that has been shown to restore the changes. `stem` has a field for its checksum.

    The user means to commit the files in `whole` with all that they hold.
    """
    patch = make_patch(draft.topic.sources.objects, changes)
    local = None if len(patch) > SIZE_LIMIT else _why_local(draft.topic, base, changes, patch, whole)
    return draft.store(stem.replace("{}", files.checksum(patch)[:8]), patch, local)


def attempt_name(topic: Topic, node: str, label: str) -> str:
    return topic.layout.proof(node, "attempts", label + "-{}.diff")


def _why_local(
    topic: Topic, base: Base, changes: Sequence[Change], patch: bytes, whole: Collection[str]
) -> Local | None:
    """Judge what the gate cannot see in a patch's bytes."""
    store, paths, ignored = topic.sources, [change.path for change in changes], set(base.ignored)
    older = [c for c in changes if c.old and c.path in base.entries and c.path not in whole]
    is_binary = b"\nGIT binary patch\n" in patch
    if (
        any(not c.old and (is_env(os.path.basename(c.path)) or is_among(c.path, ignored)) for c in changes)
        or hidden_flags(topic.checkout, paths)
        or from_ignored(store, base, changes)
        or any(is_binary or line in patch for line in _uncommitted_lines(store, base, older))
    ):
        return "kept-out"
    blobs = store.objects.blobs(entry for change in changes for entry in change[1:]) if is_binary else {}
    return "secret" if any(map(topic.redactor.secret_in, blobs.values())) else None


def _uncommitted_lines(store: SourceStore, base: Base, changes: Sequence[Change]) -> Iterable[bytes]:
    """Yield the start of each line that the files had before the change, and that is in no commit."""
    then, now = (store.objects.committed(commit, [c.path for c in changes]) for commit in (base.commit, "HEAD"))
    blobs = store.objects.blobs([*then.values(), *now.values(), *(change.old for change in changes)])
    for path, old, _ in changes:
        lines = set(blobs[old].splitlines()) - {*blobs[then.get(path)].splitlines(), *blobs[now.get(path)].splitlines()}
        yield from filter(None, (line.strip()[:60] for line in lines))


def from_ignored(store: SourceStore, base: Base, changes: Sequence[Change]) -> dict[str, str]:
    """Return for each changed path the ignored file that was renamed or copied to it, if one was."""
    ignored = base.on_disk["ignored"] if base.on_disk else {}
    gone = {path for path in ignored if not os.path.lexists(store.checkout.path(path))}
    found = {}
    for path in (change.path for change in changes if ignored and change.new and change.new.is_file):
        if not os.path.isfile(file := store.checkout.path(path)) or path in ignored:
            continue
        now = identity(os.lstat(file))
        suspects = [name for name, then in ignored.items() if name in gone or then[1] == now[1] > 0]
        for name in sorted(suspects, key=lambda name: ignored[name] != now):
            copy = base.copy_of(store, name) or store.checkout.path(name)
            if ignored[name] == now or (os.path.isfile(copy) and _is_like(copy, file, name in gone)):
                found[path] = name
                break
    return found


def _is_like(one: str, other: str, may_be_edited: bool) -> bool:
    if not may_be_edited or max(map(os.path.getsize, (one, other))) > _COMPARED:
        return fingerprint(*os.path.split(one))[5:] == fingerprint(*os.path.split(other))[5:]
    with open(one, "rb") as first, open(other, "rb") as second:
        return SequenceMatcher(None, first.read().splitlines(), second.read().splitlines()).quick_ratio() >= 0.5


def filtered_paths(store: SourceStore, changes: Sequence[Change]) -> Collection[str]:
    """Return the files of which the patch holds only what a filter lets through, such as an LFS pointer."""
    return filters(store.checkout, [c.path for c in changes if c.new and c.new != c.old and c.new.is_file]).keys()


def store_exact(draft: Draft, paths: Collection[str], node: str) -> Stored:
    """Save files byte for byte. They hold what git leaves out, so they always stay local."""
    topic, buffer = draft.topic, io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as tar:
        for path in sorted(paths):
            tar.add(topic.checkout.path(path), path)
    name = f"exact-bytes-{sha256(buffer.getvalue()).hexdigest()[:8]}.tar.gz"
    return draft.store(topic.layout.proof(node, "attempts", name), buffer.getvalue(), "kept-out")
