"""Make the commit that a step owes. Doing it again after a crash is safe."""

import os
import re
import shlex

from libhypo.disk.atomic import PARTIAL
from libhypo.errors import Failed
from libhypo.git import commits
from libhypo.git.objects import Change, Entry, Objects
from libhypo.git.runner import Git, split
from libhypo.ledger import files
from libhypo.ledger.layout import ASIDE
from libhypo.source.path_kinds import is_junk
from libhypo.source.snapshot import FILE_LIMIT, fingerprint
from libhypo.topic.draft import PendingCommit
from libhypo.topic.pytest_ignore import hide_probes
from libhypo.topic.rendering import render
from libhypo.topic.rollback import undo_index
from libhypo.topic.topic import Topic
from libhypo.views.pages import pages

_ATTRIBUTES = b"""*.patch -text whitespace=-trailing-space,-space-before-tab
*.diff -text whitespace=-trailing-space,-space-before-tab
*-probes/** -text
*-proofs/** -text
*-ledger.jsonl linguist-generated
*-decisions.tsv merge=union
"""


class Rewritten(Exception):
    """Reviewed files changed. `failure` is why no commit was made, if none was."""

    def __init__(self, paths: list[str], failure: Failed | None) -> None:
        self.paths, self.failure = paths, failure


def uncommitted_archive(topic: Topic) -> list[str]:
    """Return what in the topic's folder belongs in the next commit, whatever ignore rules say.

    Names are relative to the folder. Call it with the lock held.
    """
    git = topic.checkout.exact.using(GIT_LITERAL_PATHSPECS="1")
    calls = (
        git.start("ls-files", "-z", "--others", "--", topic.folder),
        git.start("diff-index", "-z", "--name-only", "--no-renames", "HEAD", "--", topic.folder),
    )
    artifacts, names = topic.sources.artifacts(), []
    for path in sorted({path for call in calls for path in split(call.output())}):
        name, file = path[len(topic.folder) + 1 :], topic.checkout.path(path)
        if name.endswith(PARTIAL) and os.path.lexists(file):  # a crash left it
            os.unlink(file)
        elif not os.path.lexists(file):
            if name not in topic.state.files and name != topic.layout.ledger:  # a record's deletion is not committed
                names.append(name)
        elif name in topic.state.files or not (
            name.endswith("/")
            or ASIDE in name
            or is_junk(name)
            or path in artifacts
            or (name != topic.layout.ledger and os.lstat(file).st_size > FILE_LIMIT)
        ):
            names.append(name)
    return names


def _archive(topic: Topic, job: PendingCommit, is_last: bool, objects: Objects) -> tuple[list[str], dict[str, Entry]]:
    """Return the files to commit from disk, and the entries for those that later steps have changed."""
    layout, state = topic.layout, topic.state
    if topic.read(".gitattributes") is None:
        files.write(topic.root, topic.path(".gitattributes"), _ATTRIBUTES)
    names = uncommitted_archive(topic)
    hide_probes(topic, names)
    rounds = {
        int(match[1]) for name in names if (match := re.match(r"R(\d+)-H", name.removeprefix(layout.verdicts + "/")))
    }
    rounds = (rounds | {state.last_round}) & state.rounds.keys()
    names = [*dict.fromkeys([*names, *render(topic, rounds), *(["conftest.py"] if topic.read("conftest.py") else [])])]
    if is_last or job["event"] == state.last.id:
        return [topic.path(name) for name in names], {}
    if job["event"] in (topic.checkout.exact.ask("cat-file", "blob", f"HEAD:{topic.path(layout.ledger)}") or ""):
        return [], {}
    then = topic.history.state(job["event"])
    earlier = {name: text.encode() for name, text in pages(then, rounds & then.rounds.keys())}
    earlier[layout.ledger] = topic.history.content(job["event"])
    kept = [
        name
        for name in names
        if name not in earlier
        and not name.startswith(layout.verdicts + "/")
        and (name in then.files or name not in state.files)
    ]
    entries = {topic.path(name): objects.store(text) for name, text in earlier.items()}
    return [topic.path(name) for name in kept], entries


def _source(topic: Topic, job: PendingCommit, objects: Objects) -> dict[str, Entry | None]:
    """Return the job's changes, made on HEAD: older uncommitted edits in the same files stay out."""
    changes = [Change.parse(*change) for change in job["changes"]]
    if not changes:
        return {}
    private = topic.sources.objects
    committed = objects.committed("HEAD", [change.path for change in changes])
    entries = {change.path: commits.carry_over(private, change, committed.get(change.path))[1] for change in changes}
    commits.import_objects(topic.checkout, private.git, entries.values())
    return entries


def make_commit(topic: Topic, job: PendingCommit, is_last: bool, variables: dict[str, str]) -> None:
    checkout, git = topic.checkout, topic.checkout.exact
    commits.require_committable(checkout)
    own = topic.state.branch
    if checkout.is_linked and not topic.branch and own and git.ask("rev-parse", "--verify", "-q", f"refs/heads/{own}"):
        raise Failed(
            "commit-failed",
            "HEAD is detached, so the commit would be on no branch",
            f"git switch {shlex.quote(own)}, then run: {commits.FINISH}",
        )
    objects = Objects(git)
    undo_index(topic, objects, job.get("undo", {}))
    made, rewritten = _find_commit(topic, job), []
    if not made:
        paths, entries = ([], {}) if job.get("source_only") else _archive(topic, job, is_last, objects)
        source = _source(topic, job, objects)
        reviewed = {path: fingerprint(topic.root, path) for path in job["reviewed"]}
        try:
            is_new = commits.commit(checkout, job["message"], paths, entries | source, _author(topic, variables))
        except Failed as failure:
            if rewritten := _rewritten(topic, reviewed):
                raise Rewritten(rewritten, failure) from None
            raise
        if not is_new:
            return
        made = _find_commit(topic, job) or git.text("rev-parse", "HEAD")
        landed = objects.committed(made, source.keys() & reviewed.keys())
        restaged = {path for path in source.keys() & reviewed.keys() if landed.get(path) != source[path]}
        rewritten = sorted({*_rewritten(topic, reviewed), *restaged})
    commits.follow_commit(checkout, objects, made + "^", made, topic.folder)
    topic.listener.committed(made, job["message"].partition("\n")[0])
    if rewritten:
        raise Rewritten(rewritten, None)


def _author(topic: Topic, variables: dict[str, str]) -> Git:
    """Return the user's git. Hooks in an ignored folder, as husky has them, are only in the main checkout."""
    git = topic.checkout.git.using(**variables)
    hooks = git.ask("config", "--type=path", "core.hooksPath") if topic.checkout.is_linked else None
    if hooks and not os.path.isdir(topic.checkout.path(hooks)):
        return git.using(f"core.hooksPath={os.path.join(topic.worktrees[0].root, hooks)}")
    return git


def _rewritten(topic: Topic, reviewed: dict[str, str]) -> list[str]:
    return [path for path, was in reviewed.items() if fingerprint(topic.root, path) != was]


def _find_commit(topic: Topic, job: PendingCommit) -> str | None:
    """Return the job's commit, if there is one."""
    subject, *_, trailer = job["message"].splitlines()
    matching = ("--fixed-strings", "--all-match", f"--grep={subject}", f"--grep={trailer}")
    return topic.checkout.exact.ask("rev-list", "-1", *matching, f"{job['head']}..HEAD", "--")
