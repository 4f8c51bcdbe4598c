"""Start a topic. If it exists, `resume` takes over."""

import os
import re
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress

from libhypo.changes.base import remember_start
from libhypo.errors import Failed, Negative, Refused, UsageError
from libhypo.git.changes import uncommitted
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.git.commits import under_way, unmerged
from libhypo.git.private import FALLBACK
from libhypo.git.revisions import resolve
from libhypo.git.worktrees import exclude, list_worktrees, worktree_at
from libhypo.loop.baseline import measure_baseline, require_red
from libhypo.loop.commands import added_to, folder_in, recorded_framing, require_sound
from libhypo.loop.defaults import default_goal
from libhypo.loop.framing import tell_capabilities
from libhypo.loop.furnishing import dependency_folders, furnish, require_no_shared_build, tell_differences
from libhypo.loop.resume import carry_again, existing, resume
from libhypo.loop.worktree import copy_uncommitted, new_worktree
from libhypo.protocol.events import Event, Framing, Start
from libhypo.topic.config import Config
from libhypo.topic.listener import Listener
from libhypo.topic.locate import START, archive_root, location_at
from libhypo.topic.messages import Wording, set_wording
from libhypo.topic.place import require_room_for_archive
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.labels import labels_of

_DIRTY_SHOWN = 50


def _repository(folder: str) -> Checkout:
    try:
        return open_checkout(folder)
    except Failed as error:
        if error.code != "no-repository":
            raise
        raise Refused(
            error.code, f"{error.message}, and a topic lives in one", "make one: git init, then commit the code"
        ) from None


def start(
    name: str,
    framing: Framing,
    folder: str = ".",
    solo: bool = False,
    autonomous: bool = False,
    in_place: bool = False,
    actor: str | None = None,
    listener: Listener | None = None,
    opened: Callable[[Topic], object] = id,
    wording: Wording | None = None,
) -> Topic:
    """Make the worktree, record the baseline and commit. `framing` is laid over the defaults in .hypo.toml.

    With a reproduction, the symptom and the success criterion may be left out.
    `opened` is given the topic early, since a reproduction that does not fail raises with the topic open.
    """
    if not re.fullmatch(r"[^\W_][\w.-]*", name) or re.search(r"\.\.|\.$|\.lock$", name) or len(name.encode()) > 100:
        raise UsageError(
            "bad-name",
            f"{name!r} cannot name a branch and a folder",
            "use up to 100 letters, digits, dots and hyphens, as in: git hypo start slow-login …",
        )
    here, listener = _repository(folder), listener or Listener()
    config = Config(here.root)
    whole = config.framing | added_to(config.framing, framing)
    require_sound(whole)
    head = resolve(here, "HEAD")[0]
    before = list_worktrees(here)
    if location := existing(here, before, name, in_place):
        topic = Topic(location, here, list_worktrees(here), actor, listener)
        if all(tree.root != topic.root for tree in before) and not topic.state.ending:
            carry_again(topic)
        opened(topic)
        set_wording(topic, wording or {})
        resume(topic, framing, solo, autonomous)
        return topic
    if framing.get("done") and not framing.get("symptom"):  # planned work has a goal instead
        whole["symptom"] = framing.get("success") or framing.get("scope") or f"not done yet: {framing['done']}"
    is_worded = bool(whole.get("symptom", "").strip())
    if not (is_worded or framing.get("repro", "").strip()):
        raise UsageError(
            "no-symptom",
            f"there is no topic {name} to resume, and a new one needs a failing command or its symptom",
            f"{START}\nor: git hypo start TOPIC --symptom TEXT",
        )

    _require_calm(here)
    require_no_shared_build(before[0].root, whole)
    archive = f"{archive_root(here.root)}/{time.strftime('%Y-%m-%d')}-{name}"
    require_room_for_archive(here, archive)
    dirty = sorted(uncommitted(here).all())
    more = [f"… {len(dirty) - _DIRTY_SHOWN} more"] if len(dirty) > _DIRTY_SHOWN else []
    recent = here.exact.text("rev-list", "-5", "--no-commit-header", "--format=%h %s", head, "--").split("\n")
    is_main = worktree_at(before, here.root).is_main
    if is_main and not in_place and here.is_read_only:
        in_place = True
        listener.notice(
            ".git is read-only here, so the topic stays in this checkout, as with --in-place; "
            "to give it a branch and a worktree, start it outside the sandbox"
        )
    folders = dependency_folders(here) if is_main and not in_place and not whole.get("setup") else []
    if shared := [path for path in folders if path not in whole.get("copy", ())]:
        whole |= added_to(whole, {"link": shared})
    with new_worktree(here, name, head, listener) if is_main and not in_place else nullcontext(here) as there:
        carried = [] if there.root == here.root else copy_uncommitted(here, there)
        worktrees = list_worktrees(here)
        worktree = worktree_at(worktrees, there.root)
        topic = Topic(location_at(worktree, archive, worktrees), here, worktrees, actor, listener)
        if cwd := folder_in(topic, folder):
            whole["cwd"] = cwd
        elif (
            whole.keys() & {"repro", "suite"}
            and (inside := os.path.relpath(os.path.realpath(folder), here.root)) != "."
        ):
            listener.notice(f"commands run at the worktree's root; for this folder, begin one with: cd {inside} &&")
        topic.redactor = topic.redactor_for(whole)
        with writing(topic, is_new=True) as draft:
            topic.journal.save("carried", carried)
            set_wording(topic, wording or {})
            with suppress(OSError):
                exclude(here, FALLBACK + "/")  # while .git is writable: git clean takes that folder's own .gitignore
            recorded = recorded_framing(topic, whole)
            if not is_worded:
                recorded |= (goal := default_goal(recorded)) | {"success": whole.get("success") or goal["success"]}
            draft.begin(
                Start(
                    topic=name,
                    branch=worktree.branch,
                    in_place=in_place,
                    solo=solo,
                    autonomous=autonomous or solo,
                    framing=recorded,
                    head=head,
                    recent=[line[:100] for line in recent],
                    dirty=dirty[:_DIRTY_SHOWN] + more,
                )
            )
    opened(topic)
    _measure_and_commit(topic)
    return topic


def _require_calm(here: Checkout) -> None:
    """Refuse while the worktree is half way between two versions, or holds a conflict."""
    what = under_way(here)
    if what in (None, "a bisection"):
        what = "a conflict" if unmerged(here) else None
    if what:
        raise Refused(
            "git-busy",
            f"{what} is unfinished here, so these files are no version of the code",
            "finish or abort it (git status says how), then run git hypo start again",
        )


def _measure_and_commit(topic: Topic) -> None:
    baseline: Event | None = None
    try:
        remember_start(topic)
        furnish(topic)
        tell_differences(topic)
        baseline, flaw = measure_baseline(topic), tell_capabilities(topic, topic.state.framing)
    except Negative as error:
        flaw = error
    with writing(topic) as draft:
        draft.commit("board", labels_of(topic.state)("start {topic}", topic=topic.name))
    require_red(topic, baseline)
    if flaw:
        raise flaw
