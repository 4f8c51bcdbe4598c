"""Describe a change for the ledger, and commit it. `rollback` is the other way for one to end."""

from collections.abc import Collection, Sequence

from libhypo.changes.archive import from_ignored
from libhypo.changes.candidate import Candidate, changes_of
from libhypo.changes.carried import carried_work
from libhypo.errors import Refused, first_few
from libhypo.git.commits import carry_over, unmerged
from libhypo.git.objects import Change, Objects
from libhypo.protocol.events import FileChange
from libhypo.topic.draft import Draft
from libhypo.topic.gate import SIZE_LIMIT
from libhypo.topic.topic import Topic
from libhypo.views.labels import labels_of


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


def _require_resolved(topic: Topic, candidate: Candidate) -> None:
    if paths := sorted(unmerged(topic.checkout).intersection(candidate.paths)):
        raise Refused(
            "git-busy",
            f"{first_few(paths)} has a conflict that is not resolved",
            "resolve it and git add it, then submit the change again",
        )


def _require_committable(topic: Topic, candidate: Candidate) -> None:
    """Refuse a change whose commit would take in what its author can hardly have meant to publish."""
    store, changes = topic.sources, candidate.changes
    head = store.objects.committed("HEAD", candidate.paths)
    blobs = store.objects.blobs([*head.values(), *(entry for change in changes for entry in change[1:])])
    ignored = from_ignored(store, candidate.base, changes)
    for change in changes:
        path, old, new = change
        is_named = path in candidate.named or path in candidate.whole
        is_whole = is_named or not carry_over(store.objects, change, head.get(path))[0]
        if is_whole and not is_named and path not in carried_work(topic, candidate):
            raise Refused(
                "older-edits",
                f"{path} holds older uncommitted work that cannot be told from this change",
                "to commit that file whole, name it, and the others, with --path; else undo your edit to it",
            )
        known = {line for entry in (head.get(path), None if is_whole else old) for line in blobs[entry].splitlines()}
        if name := topic.redactor.new_secret_in(
            b"\n".join(line for line in blobs[new].splitlines() if line not in known)
        ):
            raise Refused(
                "secret-in-change",
                f"{path} would be committed with the value of {name}",
                f"have the code read {name} when it runs, then submit it again; or commit that file yourself",
            )
        is_large = path not in head and len(blobs[new]) > SIZE_LIMIT
        if (is_large or path in ignored) and not is_named and head.get(path) != new:
            why = f"is new and over {SIZE_LIMIT >> 20} MiB" if is_large else f"holds the ignored {ignored[path]}"
            raise Refused(
                "unmeant-file",
                f"{path} {why}, and would be committed with this change",
                "take it out or have git ignore it; to commit it, name it, and the others, with --path",
            )


def submit(topic: Topic, candidate: Candidate, may_be_kept: bool) -> list[FileChange]:
    """Return a candidate's files for the ledger. From now on they are the user's own, even if a run rewrites them."""
    store = topic.sources
    if may_be_kept:
        _require_resolved(topic, candidate)
        _require_committable(topic, candidate)
        candidate.base.save_copies(store, {change.path: change.new for change in candidate.changes})
    store.artifacts().forget(candidate.paths)
    return describe_files(store.objects, candidate.changes)


def keep(
    draft: Draft,
    kept: Sequence[FileChange],
    kind: str,
    summary: str,
    body: Sequence[str],
    needs: Sequence[Change] = (),
    whole: Collection[str] = (),
) -> None:
    """Ask for the commit of approved files, after one of the older work that they need.

    `body` begins with what they do. Other older work in them stays out, except in those that are kept `whole`.
    """
    if needs:
        paths = [change.path for change in needs]
        is_older = set(paths) <= {*draft.topic.state.start.data["dirty"], *(draft.topic.journal.load("carried") or ())}
        what = "uncommitted work from the start" if is_older else "earlier work"
        draft.topic.listener.notice(f"{what} is needed, and is committed: {first_few(paths)}")
        tr = labels_of(draft.topic.state)
        label = tr("uncommitted work at the start" if is_older else "earlier work that the change needs")
        draft.commit("wip", label, [", ".join(paths)], needs)["source_only"] = True
    changes = [change._replace(old=None) if change.path in whole else change for change in changes_of(kept)]
    draft.commit(kind, summary, body, changes, [change.path for change in changes])["headline"] = body[0]
