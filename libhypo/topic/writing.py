"""The one write path: lock, fold, check the rule, append, commit."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from libhypo.disk.lock import locked
from libhypo.errors import Failed, Negative, Refused
from libhypo.protocol import rules
from libhypo.topic.appending import append, roll_back
from libhypo.topic.draft import Draft
from libhypo.topic.owed import WAITING, changed_since_review, commits_wait, pending_jobs, why_stale, withdraw_approval
from libhypo.topic.resealing import forget_new_secrets
from libhypo.topic.topic import Topic

LOCKED = "HYPO_LOCKED"  # tells the hooks of our commit which journal is locked


def _require_joined(topic: Topic) -> None:
    if topic.history.is_diverged:
        raise Refused(
            "diverged", "two branches continued this topic, and their ledgers are not joined yet", "git hypo reconcile"
        )


def allow(topic: Topic, step: str) -> None:
    """Refuse a step before any time is spent on its runs. First catch up with what the user did to the worktree."""
    topic.refresh()
    _require_joined(topic)
    if not topic.is_rechecked:
        with writing(topic, commits=False):
            pass
    if not topic.location.is_homeless:
        _restore_probes(topic)
        if any(job.get("is_rejected") and job["reviewed"] for job in pending_jobs(topic)):
            with writing(topic, commits=False) as draft:
                for job in draft.owed:
                    if job.get("is_rejected") and (paths := changed_since_review(topic, job, draft.owed)):
                        withdraw_approval(draft, job, paths)
                        topic.listener.notice(why_stale(paths))
    rules.allow(topic.state, step)


def _restore_probes(topic: Topic) -> None:
    if topic.journal.find("probes"):
        from libhypo.topic.probes import restore_probes

        restore_probes(topic)


@contextmanager
def writing(
    topic: Topic, is_new: bool = False, is_joining: bool = False, commits: bool | None = None
) -> Iterator[Draft]:
    """Record a step whole, or not at all. Never run a user's command in here: the lock is held.

    A step that asks for a commit also makes those that earlier steps still owe, unless `commits` says otherwise.
    """
    if os.environ.get(LOCKED) == topic.journal.folder:
        raise Refused(
            "inside-a-commit",
            "a hook cannot record a step in the topic that is being committed",
            "keep hooks to commands that only read, such as git hypo verify",
        )
    with suppress(OSError):
        os.makedirs(topic.journal.folder, exist_ok=True)
    lock = topic.journal.folder if os.path.isdir(topic.journal.folder) else topic.root
    with locked(lock):
        draft = Draft(topic, [])
        if not is_new or topic.exists():
            topic.journal.gather()
            topic.refresh()
            if is_new:
                raise Refused("moved-on", "someone else has just started this topic", "git hypo status")
            if not is_joining:
                _require_joined(topic)
            if not topic.is_rechecked:  # once, before this command holds the id of any event
                forget_new_secrets(topic)
            draft.owed = pending_jobs(topic)
            roll_back(topic, draft.owed)
        topic.is_rechecked = True
        try:
            yield draft
            is_step = bool(draft.events) or commits is None
            commits = bool(draft.jobs) if commits is None else commits
            append(draft)
        except BaseException:
            if draft.events and not is_new:
                topic.mark(is_current=False)
                topic.refresh()
            raise
        if commits and draft.owed and is_step and commits_wait(topic):
            topic.listener.notice(WAITING)
        elif commits and draft.owed:
            from libhypo.topic.settling import settle

            with (
                locked(topic.checkout.root) if lock != topic.root and not topic.location.is_homeless else nullcontext()
            ):
                settle(topic, draft.owed, is_step, {LOCKED: topic.journal.folder})


def try_owed_changes(topic: Topic) -> None:
    """Commit the changes to the source that are still owed, if git lets them through now."""
    if any(job["changes"] or "undo" in job for job in pending_jobs(topic)) and not commits_wait(topic):
        try:
            with writing(topic, commits=True):
                pass
        except (Failed, Negative) as error:
            if error.code not in ("commit-failed", "approval-stale"):
                raise
            topic.listener.notice(error.message)
