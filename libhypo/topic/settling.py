"""Make the commits that are owed, in order. None that is rejected stands in the way of the topic."""

from libhypo.errors import Failed, HypoError, Negative
from libhypo.git import commits
from libhypo.protocol.events import Withhold
from libhypo.topic.appending import append, note_published
from libhypo.topic.committing import Rewritten, make_commit, require_committable
from libhypo.topic.draft import Draft, PendingCommit
from libhypo.topic.owed import why_stale, withdraw_approval
from libhypo.topic.probes import restore_probes
from libhypo.topic.publishing import hold_back, uncommitted_archive
from libhypo.topic.topic import Topic

_RESUBMIT = "submit it again as it is now, or undo it; git hypo status says where the topic stands"


def settle(topic: Topic, jobs: list[PendingCommit], has_recorded: bool, variables: dict[str, str]) -> None:
    """`has_recorded` says whether the caller's own step is in the ledger, for an error to say so truly."""
    stale: list[str] = []
    try:
        require_committable(topic)
        restore_probes(topic)
        dirty: list[str] | None = uncommitted_archive(topic)
        hold_back(draft := Draft(topic, jobs), dirty or ())
        append(draft)
        while jobs:
            try:
                make_commit(topic, jobs, dirty, variables)
                _finish_first(topic, jobs)
            except Rewritten as rewritten:
                stale += rewritten.reviewed
                _follow_rewrite(Draft(topic, jobs), rewritten)
                if rewritten.failure and rewritten.reviewed:
                    raise Failed("commit-failed", rewritten.failure.message, _RESUBMIT) from None
            except commits.Rejected:
                if not jobs[0].get("source_only"):
                    topic.journal.save("jobs", jobs)
                    raise
                _join_next(topic, jobs)
            dirty = None
    except HypoError as error:
        lead = why_stale(stale) + "\n" if stale else ""
        lead += "the step is recorded, but not committed" if has_recorded else "a commit is still owed"
        hint = (
            error.hint
            if error.code in ("commit-failed", "other-branch")
            else f"{error.hint}\nthen run: {commits.FINISH}"
        )
        raise Failed("commit-failed", f"{lead}: {error.message}", hint) from None
    if stale:
        raise Negative("approval-stale", why_stale(stale), _RESUBMIT)


def _finish_first(topic: Topic, jobs: list[PendingCommit]) -> None:
    if not jobs[0].get("source_only"):
        note_published(topic, jobs[0]["event"] if jobs[1:] else topic.state.last.id)
    del jobs[0]
    if jobs:  # the next one may name the same event, and must not be taken for made
        jobs[0]["head"] = topic.checkout.exact.text("rev-parse", "HEAD")
    topic.journal.save("jobs", jobs)


def _follow_rewrite(draft: Draft, rewritten: Rewritten) -> None:
    """Record what came of a hook's or the user's edits to files that were to be committed as they were."""
    topic = draft.topic
    if rewritten.reviewed:
        withdraw_approval(draft, draft.owed[0], rewritten.reviewed)
    elif rewritten.is_made:
        _finish_first(topic, draft.owed)
    if rewritten.recorded:
        held = [draft.store(name, topic.read(name) or b"", "rewritten") for name in rewritten.recorded]
        draft.add("withhold", Withhold(files=held, reason=""))
        if rewritten.is_made:
            draft.commit_record()
    append(draft)


def _join_next(topic: Topic, jobs: list[PendingCommit]) -> None:
    """Commit older work together with the change that needs it, since a hook rejects it alone."""
    older = jobs.pop(0)
    if jobs and jobs[0]["event"] == older["event"] and jobs[0]["reviewed"]:
        job, paths = jobs[0], [change[0] for change in older["changes"]]
        whole = {path: [path, None, new] for path, _, new in older["changes"]}
        whole |= {path: [path, None if path in whole else old, new] for path, old, new in job["changes"]}
        job["changes"], job["reviewed"] = list(whole.values()), sorted({*job["reviewed"], *paths})
        job["seen"] = older["seen"] | job["seen"]
    topic.journal.save("jobs", jobs)
