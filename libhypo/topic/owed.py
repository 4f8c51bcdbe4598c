"""The commits that steps still owe, and whether the approvals in them still stand."""

import re
from collections.abc import Sequence
from typing import Any

from libhypo.errors import first_few
from libhypo.protocol.capability import owner
from libhypo.protocol.events import Stale
from libhypo.topic.capability import StepHooks
from libhypo.topic.draft import Draft, PendingCommit
from libhypo.topic.topic import Topic
from libhypo.views.labels import labels_of

WAITING = "recorded; .git is read-only here, so the commit waits until git hypo commit runs outside the sandbox"


def commits_wait(topic: Topic) -> bool:
    """Whether no commit can be made here, through no fault of a step: .git is read-only, as in an agent's sandbox."""
    return not topic.location.is_homeless and topic.checkout.is_read_only


def pending_jobs(topic: Topic) -> list[PendingCommit]:
    """Return the commits that are still owed. A job whose step never reached the ledger is void."""
    jobs = topic.journal.load("jobs")
    if jobs is None and not topic.location.is_homeless:
        jobs = map(_migrated, topic.recall("jobs") or ())
    return standing([job for job in jobs or () if job["event"] in topic.history.events])


def standing(jobs: list[PendingCommit]) -> list[PendingCommit]:
    """Return the jobs less those of stale approvals, and less what was only to follow them."""
    stale = {job["replaces"] for job in jobs if "replaces" in job}
    first = next((index for index, job in enumerate(jobs) if job["event"] in stale), len(jobs))
    last = max((index for index, job in enumerate(jobs) if "replaces" in job), default=0)
    return [
        job
        for index, job in enumerate(jobs)
        if job["event"] not in stale and (not first < index < last or job["changes"] or job.keys() & {"undo", "pages"})
    ]


def _migrated(job: Any) -> Any:
    """Convert a job of 0.1.0, which the worktree kept, with its message already worded."""
    subject, *lines = job.pop("message").splitlines()
    usual = re.fullmatch(r"hypo-driven-ps\(([\w-]+)\): (.*)", subject)
    kind, summary = usual.groups() if usual else ("fix" if job["changes"] else "board", subject)
    body = [line[2:] for line in lines if line.startswith("> ")]
    return job | {"kind": kind, "summary": summary, "body": body, "seen": {}, "is_rejected": bool(job["reviewed"])}


def changed_since_review(topic: Topic, job: PendingCommit, jobs: Sequence[PendingCommit]) -> list[str]:
    """Return the reviewed files that are no longer as they were approved, by this one of `jobs` or a later one."""
    from libhypo.source.snapshot import fingerprint

    later = jobs[jobs.index(job) :]
    seen = {path: found for one in later for path, found in one["seen"].items()}
    approved = {path: new for one in later for path, _, new in one["changes"]}
    moved = [path for path in job["reviewed"] if fingerprint(topic.root, path) != seen.get(path)]
    present = topic.sources.on_disk([path for path in moved if path in approved]) if moved else {}
    return [path for path in moved if (present.get(path, "") != approved[path] if path in approved else path in seen)]


def why_stale(paths: Sequence[str]) -> str:
    return f"{first_few(paths)} changed after its review and before its commit, so the approval is stale"


def withdraw_approval(draft: Draft, job: PendingCommit, paths: Sequence[str]) -> None:
    """Record that an approval is stale. Its commit is no longer owed, and one that says why takes its place."""
    topic = draft.topic
    approval = topic.state.events[job["event"]]
    if hooks := owner(StepHooks, approval.kind):
        hooks.on_stale(draft, approval, paths, why_stale(paths))
    else:
        draft.add("stale", Stale(round=approval.data["round"], of=approval.id, paths=list(paths)))
        draft.commit("board", f"R{approval.data['round']:02} {labels_of(topic.state)('approval stale')}")
    draft.jobs[-1]["replaces"] = approval.id


def give_up_rejected(draft: Draft, approval: str = "") -> None:
    """Withdraw each approved change whose commit git has rejected, or that of one `approval`. The edits stay."""
    for job in [
        job for job in draft.owed if job.get("is_rejected") and job["changes"] and approval in ("", job["event"])
    ]:
        if job["reviewed"]:
            withdraw_approval(draft, job, job["reviewed"])
        else:
            job["changes"] = []
