"""Make the commit that a step owes, from the present state. Doing it again after a crash is safe."""

import os
import re
import shlex
from collections.abc import Sequence

from libhypo.errors import Failed, first_few
from libhypo.git import commits
from libhypo.git.objects import Change, Entry, Objects, Overlay
from libhypo.git.runner import Git
from libhypo.ledger import files
from libhypo.source.snapshot import fingerprint
from libhypo.topic import messages
from libhypo.topic.draft import PendingCommit
from libhypo.topic.owed import changed_since_review
from libhypo.topic.place import require_own_branch, require_room_for_archive
from libhypo.topic.publishing import is_held_back, publish, uncommitted_archive
from libhypo.topic.rollback import undo_index
from libhypo.topic.topic import Topic
from libhypo.topic.tracked_folder import TrackedFolder

_TRIES = 3  # a formatter's hook fails when it has changed a file, and passes the next time
_WAYS_ON = f"""fix that, then run: {commits.FINISH}
to word it yourself: {commits.FINISH} -m TEXT
for a sign-off or a ticket: {commits.FINISH} --signoff --ticket ID
for all topics, .hypo.toml has signoff, ticket and subject
to leave a probe or a proof out: git hypo withhold FILE -m WHY"""


class Rewritten(Exception):
    """Files changed that must not. `failure` is why no commit was made, if one was tried."""

    def __init__(self, reviewed: list[str], recorded: list[str], failure: Failed | None, is_made: bool) -> None:
        self.reviewed, self.recorded, self.failure, self.is_made = reviewed, recorded, failure, is_made


def require_committable(topic: Topic) -> None:
    checkout, own = topic.checkout, topic.state.branch
    commits.require_committable(checkout)
    require_own_branch(topic, f", then run: {commits.FINISH}")
    if not topic.branch and own and checkout.exact.ask("rev-parse", "--verify", "-q", f"refs/heads/{own}"):
        raise Failed(
            "commit-failed",
            "HEAD is detached, so the commit would be on no branch",
            f"git switch {shlex.quote(own)}, then run: {commits.FINISH}",
        )
    require_room_for_archive(topic.checkout, topic.folder)


def _source(topic: Topic, job: PendingCommit, objects: Objects) -> dict[str, Entry | None]:
    """Return the job's changes, made on HEAD: older uncommitted edits in the same files stay out.

    So does a file that needed no review, once the user has mended or committed it.
    """
    changes = [Change.parse(*change) for change in job["changes"]]
    if not changes:
        return {}
    private = topic.sources.objects
    committed = objects.committed("HEAD", [change.path for change in changes])
    entries = {
        change.path: commits.carry_over(private, change, committed.get(change.path))[1]
        for change in changes
        if change.path in job["reviewed"]
        or fingerprint(topic.root, change.path) == job["seen"].get(change.path)
        or (committed.get(change.path) == change.old and not job.get("is_rejected"))
    }
    commits.import_objects(topic.checkout, private.git, entries.values())
    return entries


def _archive(folder: TrackedFolder, jobs: Sequence[PendingCommit], dirty: list[str]) -> tuple[list[str], Overlay]:
    """Publish the record as of the first job. Return the names to commit, and the paths to take out of HEAD."""
    topic = folder.topic
    if jobs[0].get("source_only"):
        return [], {}
    verdicts = (re.match(r"R(\d+)-H", name.removeprefix(topic.layout.verdicts + "/")) for name in dirty)
    rounds = topic.state.rounds if jobs[0].get("is_thorough") else [int(match[1]) for match in verdicts if match]
    publish(folder, jobs[:1], jobs[0]["event"] if jobs[1:] else "", rounds)
    held = {name for name in topic.state.files if is_held_back(topic, name)}
    gone = dict.fromkeys(topic.path(name) for name in held if topic.state.files[name].get("local") == "withheld")
    return sorted({*dirty, *folder.before} - held), gone


def make_commit(
    topic: Topic, jobs: Sequence[PendingCommit], dirty: list[str] | None, variables: dict[str, str]
) -> None:
    """Make the commit of the first job. Unless it is made, the topic's folder is left as it was.

    `dirty` is the uncommitted archive, if the caller knows it.
    """
    objects, job = Objects(topic.checkout.exact), jobs[0]
    undo_index(topic, objects, job.get("undo", {}))
    if made := _find_commit(topic, job):
        _follow(topic, objects, made)
        return
    if reviewed := changed_since_review(topic, job, jobs):
        raise Rewritten(reviewed, [], None, False)
    folder, source = TrackedFolder(topic), _source(topic, job, objects)
    try:
        names, gone = _archive(folder, jobs, uncommitted_archive(topic) if dirty is None else dirty)
        is_new = _commit(topic, jobs, names, {**gone, **source}, _author(topic, variables))
    except BaseException:
        if not _find_commit(topic, job):
            folder.put_back()
            topic.mark(is_current=True)
        raise
    if not is_new:
        return
    made = _find_commit(topic, job) or objects.git.text("rev-parse", "HEAD")
    changed = _follow(topic, objects, made)
    if extra := [path for path in changed if path not in source and not path.startswith(topic.folder + "/")]:
        topic.listener.notice(f"a hook has added this to the commit: {first_few(extra)}")
    landed = objects.committed(made, checked := source.keys() & job["reviewed"])
    restaged = {path for path in checked if landed.get(path) != source[path]}
    reviewed, recorded = sorted({*changed_since_review(topic, job, jobs), *restaged}), _altered(topic, names)
    if reviewed or recorded:
        raise Rewritten(reviewed, recorded, None, True)


def _commit(topic: Topic, jobs: Sequence[PendingCommit], names: list[str], entries: Overlay, author: Git) -> bool:
    job, paths = jobs[0], [topic.path(name) for name in names]
    message, signs_off = messages.message(topic, job), messages.wording(topic)["signoff"]
    tries = 0
    while True:
        before = [fingerprint(topic.root, path) for path in paths]
        try:
            return commits.commit(topic.checkout, message, paths, entries, author, signs_off)
        except commits.Rejected as rejection:
            for waiting in () if job.get("source_only") else jobs:
                waiting["is_rejected"] = True
            reviewed, recorded = changed_since_review(topic, job, jobs), _altered(topic, names)
            if reviewed or recorded:
                raise Rewritten(reviewed, recorded, rejection, False) from None
            if (tries := tries + 1) == _TRIES or before == [fingerprint(topic.root, path) for path in paths]:
                job.pop("reworded", None)
                raise commits.Rejected(rejection.code, rejection.message, _WAYS_ON) from None


def _altered(topic: Topic, names: list[str]) -> list[str]:
    """Return the recorded files that no longer have their checksums, and that the journal has whole."""
    found = ((name, topic.state.files.get(name)) for name in filter(topic.layout.is_evidence, names))
    return [
        name
        for name, file in found
        if file
        and "local" not in file
        and files.checksum(topic.location.read(name) or b"")
        != file["checksum"]
        == files.checksum(topic.read(name) or b"")
    ]


def _follow(topic: Topic, objects: Objects, made: str) -> list[str]:
    """Bring the index up to a commit, and tell the listener. Return the paths that it changed."""
    subject = objects.git.start("rev-list", "-1", "--no-commit-header", "--format=%s", made, "--")
    changed = commits.follow_commit(topic.checkout, objects, made + "^", made, topic.folder)
    topic.listener.committed(made, subject.answer() or "")
    return changed


def _author(topic: Topic, variables: dict[str, str]) -> Git:
    """Return the user's git. Hooks in an ignored folder, as husky has them, are only in the main checkout."""
    git = topic.checkout.git.using(**variables)
    hooks = git.ask("config", "--type=path", "core.hooksPath") if topic.checkout.is_linked else None
    if hooks and not os.path.isdir(topic.checkout.path(hooks)):
        return git.using(f"core.hooksPath={os.path.join(topic.worktrees[0].root, hooks)}")
    return git


def _find_commit(topic: Topic, job: PendingCommit) -> str | None:
    """Return the job's commit, if there is one."""
    matching = ("--fixed-strings", f"--grep={messages.trailer(topic, job)}")
    return topic.checkout.exact.ask("rev-list", "-1", *matching, f"{job['head']}..HEAD", "--")
