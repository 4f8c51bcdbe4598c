"""Put a change on record, and commit it. `rollback` is the other way for one to end."""

from collections.abc import Collection, Sequence

from libhypo.changes.candidate import Candidate, changes_of
from libhypo.errors import Refused
from libhypo.git.commits import carry_over
from libhypo.git.objects import Change, Objects
from libhypo.git.patches import make_patch
from libhypo.ledger import files
from libhypo.protocol.events import FileChange, Stored
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic


def describe_files(objects: Objects, changes: Sequence[Change]) -> list[FileChange]:
    """Return the changes as the ledger lists them, with their lines counted."""
    if not changes:
        return []
    from libhypo.git.hunks import line_counts

    head = objects.committed("HEAD", [path for path, old, new in changes if old == new])
    blobs = objects.blobs([*head.values(), *(entry for change in changes for entry in change[1:])])
    counts = [line_counts(blobs[head.get(path) if old == new else old], blobs[new]) for path, old, new in changes]
    return [
        FileChange(path=path, old=old and str(old), new=new and str(new), added=added, removed=removed)
        for (path, old, new), (added, removed) in zip(changes, counts, strict=True)
    ]


def submit(topic: Topic, candidate: Candidate, may_be_kept: bool) -> list[FileChange]:
    """Return a candidate's files for the ledger. From now on they are the user's own, even if a run rewrites them."""
    store = topic.sources
    head = store.objects.committed("HEAD", candidate.paths if may_be_kept else ())
    for change in candidate.changes if may_be_kept else ():
        is_named = change.path in candidate.named or change.path in candidate.whole
        if not is_named and not carry_over(store.objects, change, head.get(change.path))[0]:
            raise Refused(
                "older-edits",
                f"{change.path} holds older uncommitted work that cannot be told from this change",
                "to commit that file whole, name it, and the others, with --path; else undo your edit to it",
            )
    store.artifacts().forget(candidate.paths)
    return describe_files(store.objects, candidate.changes)


def store_patch(draft: Draft, changes: Sequence[Change], node: str, label: str) -> Stored:
    """Save a patch that has been shown to restore the changes."""
    patch = make_patch(draft.topic.sources.objects, changes)
    return draft.store(draft.topic.layout.proof(node, "attempts", f"{label}-{files.checksum(patch)[:8]}.diff"), patch)


def keep(
    draft: Draft, kept: Sequence[FileChange], kind: str, summary: str, body: Sequence[str], whole: Collection[str] = ()
) -> None:
    """Ask for the commit of approved files. Older work in them stays out, except in those that are kept `whole`."""
    changes = [change._replace(old=None) if change.path in whole else change for change in changes_of(kept)]
    draft.commit(kind, summary, body, changes, [change.path for change in changes])
