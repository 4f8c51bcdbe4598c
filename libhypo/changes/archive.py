"""Archive a change: a patch for the record, and exact copies of what no patch can hold."""

import io
import os
import tarfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from hashlib import sha256
from itertools import islice

from libhypo.git.checkout import open_checkout
from libhypo.git.commits import hidden_flags
from libhypo.git.objects import Change
from libhypo.git.patches import make_patch
from libhypo.git.worktrees import ignored_paths
from libhypo.ledger import files
from libhypo.protocol.events import Local, Stored
from libhypo.source.base import Base
from libhypo.source.kept_out import filters
from libhypo.source.on_disk import COPIED_FILES, COPY_LIMIT, identity
from libhypo.source.path_kinds import is_among, is_secret_file
from libhypo.source.store import SourceStore
from libhypo.topic.draft import Draft
from libhypo.topic.gate import SIZE_LIMIT
from libhypo.topic.topic import Topic

_TELLING = 6  # bytes that two files have to share, for one to be taken for a copy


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
        any(not c.old and (is_secret_file(c.path) or is_among(c.path, ignored)) for c in changes)
        or any(path in base.fingerprints and path not in base.entries for path in paths)  # its older work is unknown
        or hidden_flags(topic.checkout, paths)
        or from_ignored(store, base, changes)
        or _from_main_checkout(topic, changes)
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
    is_gone = {name: not os.path.lexists(store.checkout.path(name)) for name in ignored}
    copies = {name: copy for name in sorted(ignored, key=is_gone.__getitem__) if (copy := base.copy_of(store, name))}
    found = _copied_from(store, changes, copies)
    renamed = {tuple(facts): name for name, facts in ignored.items() if is_gone[name]}
    for path in (change.path for change in changes if renamed and change.new):
        if os.path.lexists(file := store.checkout.path(path)) and (facts := tuple(identity(os.lstat(file)))) in renamed:
            found[path] = renamed[facts]
    return found


def _copied_from(store: SourceStore, changes: Sequence[Change], files: Mapping[str, str]) -> dict[str, str]:
    """Return for each path the last of the `files` of whose lines it has gained half or more."""
    if not files:
        return {}
    blobs = store.objects.blobs(entry for change in changes for entry in change[1:])
    known = {line for change in changes for line in blobs[change.old].splitlines()}
    gained = {path: set(blobs[new].splitlines()) - known for path, _, new in changes if new and path not in files}
    found = {}
    for name, file in files.items():
        with open(file, "rb") as content:
            lines = set(content.read().splitlines()) - {b""}
        for path, added in gained.items():
            if 2 * len(shared := lines & added) >= len(lines) and sum(map(len, shared)) >= _TELLING:
                found[path] = name
    return found


def _from_main_checkout(topic: Topic, changes: Sequence[Change]) -> bool:
    """Whether a new file is a copy of one that the main checkout ignores."""
    root, new = topic.worktrees[0].root, [change for change in changes if not change.old]
    paths = (f"{root}/{path}" for path in (ignored_paths(open_checkout(root)) if new and root != topic.root else ()))
    small = (
        path
        for path in paths
        if os.access(path, os.R_OK) and os.path.isfile(path) and os.path.getsize(path) <= COPY_LIMIT
    )
    return bool(_copied_from(topic.sources, new, {path: path for path in islice(small, COPIED_FILES)}))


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
