"""The one write path: lock, fold, check the rule, append, render, commit."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from libhypo.disk.lock import locked
from libhypo.disk.paths import confined_folder
from libhypo.errors import Failed, Negative, Refused, first_few
from libhypo.ledger import files
from libhypo.ledger.layout import LEDGER_LIMIT
from libhypo.protocol import rules
from libhypo.protocol.capability import owner
from libhypo.protocol.events import Stale
from libhypo.topic.capability import StepHooks
from libhypo.topic.draft import Draft, PendingCommit
from libhypo.topic.rendering import render
from libhypo.topic.topic import Topic
from libhypo.views.labels import labels_of

LOCKED = "HYPO_LOCKED"  # tells the hooks of our commit which folder is locked
_RESUBMIT = "submit it again as the hook left it: git hypo status"


def _require_joined(topic: Topic) -> None:
    if topic.history.is_diverged:
        raise Refused(
            "diverged", "two branches continued this topic, and their ledgers are not joined yet", "git hypo reconcile"
        )


def allow(topic: Topic, step: str) -> None:
    """Refuse a step before any time is spent on its runs."""
    topic.refresh()
    _require_joined(topic)
    rules.allow(topic.state, step)


def pending_jobs(topic: Topic) -> list[PendingCommit]:
    """Return the commits that are still owed. A job whose step never reached the ledger is void."""
    return [job for job in topic.recall("jobs") or () if job["event"] in topic.history.events]


@contextmanager
def writing(topic: Topic, is_new: bool = False, is_joining: bool = False, settles: bool = False) -> Iterator[Draft]:
    """Record a step whole, or not at all. Never run a user's command in here: the lock is held.

    A step that asks for a commit also makes those that earlier steps still owe; `settles` does so in any case.
    """
    folder = confined_folder(topic.root, topic.folder)
    if os.environ.get(LOCKED) == folder:
        raise Refused(
            "inside-a-commit",
            "a hook cannot record a step in the topic that is being committed",
            "keep hooks to commands that only read, such as git hypo verify",
        )
    os.makedirs(folder, exist_ok=True)
    with locked(folder):
        jobs: list[PendingCommit] = []
        if not is_new or topic.read(topic.layout.ledger) is not None:
            topic.refresh()
            if is_new:
                raise Refused("moved-on", "someone else has just started this topic", "git hypo status")
            if not is_joining:
                _require_joined(topic)
            jobs = pending_jobs(topic)
            _roll_back(topic, jobs)
        draft = Draft(topic)
        try:
            yield draft
            jobs += draft.jobs
            _append(draft, jobs)
        except BaseException:
            if draft.events and not is_new:
                topic.mark(is_current=False)
                topic.refresh()
            raise
        if draft.jobs or settles:
            _make_commits(topic, jobs, {LOCKED: folder})


def _append(draft: Draft, jobs: list[PendingCommit]) -> None:
    topic = draft.topic
    if draft.jobs:
        topic.remember("jobs", jobs)
    if not draft.events:
        return
    content = topic.history.content()
    if len(content) > LEDGER_LIMIT:
        raise Failed(
            "too-large",
            f"the ledger would pass its limit of {LEDGER_LIMIT >> 20} MiB",
            "go on in a new topic: git hypo start",
        )
    files.write(topic.root, topic.path(topic.layout.ledger), content, durable=True)
    topic.mark(is_current=True)
    _roll_back(topic, jobs)
    state = topic.state
    touched = {event.data.get("round") for event in draft.events} | {state.round and state.round.number}
    is_logged = (state.log[-1].event if state.log else state.start) in draft.events or len(draft.events) > 1
    only_runs = all(event.kind == "run" and state.open_round and event.data["round"] for event in draft.events)
    render(topic, [number for number in touched if number in state.rounds], board=not only_runs, log=is_logged)
    for event in draft.events:
        topic.listener.recorded(state, event)


def _roll_back(topic: Topic, jobs: list[PendingCommit]) -> None:
    for job in jobs:
        if "undo" in job and not job.get("undone"):
            from libhypo.topic.rollback import undo_files

            undo_files(topic, job["undo"])
            job["undone"] = True
            topic.remember("jobs", jobs)


def _make_commits(topic: Topic, jobs: list[PendingCommit], variables: dict[str, str]) -> None:
    from libhypo.topic.committing import Rewritten, make_commit

    stale: Rewritten | None = None
    while jobs:
        try:
            with locked(topic.root):  # another topic may share the worktree
                make_commit(topic, jobs[0], len(jobs) == 1, variables)
            del jobs[0]
            topic.remember("jobs", jobs)
        except Rewritten as rewritten:
            stale = rewritten
            _record_stale(topic, jobs, rewritten.paths)
            if failure := rewritten.failure:
                raise Failed("commit-failed", f"{_why_stale(rewritten.paths)}\n{failure.message}", _RESUBMIT) from None
        except Failed as error:
            raise Failed(
                error.code,
                f"the step is recorded, but not committed: {error.message}",
                error.hint if error.code == "commit-failed" else "fix that, then run: git hypo commit",
            ) from None
    if stale:
        raise Negative("approval-stale", _why_stale(stale.paths), _RESUBMIT)


def _why_stale(paths: list[str]) -> str:
    return f"{first_few(paths)} changed after its review, as when a hook rewrites it, so the approval is stale"


def _record_stale(topic: Topic, jobs: list[PendingCommit], paths: list[str]) -> None:
    """The approval's commit is no longer owed. One that records why takes its place."""
    approval = topic.state.events[jobs.pop(0)["event"]]
    draft = Draft(topic)
    if hooks := owner(StepHooks, approval.kind):
        hooks.on_stale(draft, approval, paths, _why_stale(paths))
    else:
        draft.add("stale", Stale(round=approval.data["round"], of=approval.id, paths=paths))
        draft.commit("board", f"R{approval.data['round']:02} {labels_of(topic.state)('approval stale')}")
    jobs[:] = [*(job for job in jobs if job["changes"] or "undo" in job), *draft.jobs]
    _append(draft, jobs)


def finish_owed_changes(topic: Topic) -> None:
    """Make the commits and rollbacks of source that are still owed. They could not be told from new edits."""
    if any(job["changes"] or ("undo" in job and not job.get("undone")) for job in pending_jobs(topic)):
        with writing(topic, settles=True):
            pass
