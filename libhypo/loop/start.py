"""Start a topic, or resume one."""

import os
import re
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import cast

from libhypo.errors import Failed, Refused, UsageError
from libhypo.git.changes import uncommitted
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.git.commits import under_way, unmerged
from libhypo.git.private import FALLBACK
from libhypo.git.revisions import resolve
from libhypo.git.runner import split
from libhypo.git.worktrees import Worktree, exclude, list_worktrees
from libhypo.loop.baseline import measure_baseline, require_red
from libhypo.loop.board import decide
from libhypo.loop.commands import folder_in, recorded_framing, require_sound
from libhypo.loop.framing import link_all, reframe, tell_capabilities
from libhypo.loop.worktree import branch_name, copy_uncommitted, find_on_branches, make_worktree, new_worktree
from libhypo.protocol.events import Framing, Resume, Start
from libhypo.topic.config import Config
from libhypo.topic.listener import Listener
from libhypo.topic.locate import START, Location, archive_root, find_topics, location_at, locations_in, pick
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
    whole = config.framing | framing
    if "env" in whole:
        whole["env"] = config.framing.get("env", {}) | framing.get("env", {})
    if "link" in whole:
        whole["link"] = list(dict.fromkeys([*config.framing.get("link", ()), *framing.get("link", ())]))
    require_sound(whole)
    head = resolve(here, "HEAD")[0]
    roots = {tree.root for tree in list_worktrees(here)}
    if location := _existing(here, name, in_place):
        topic = Topic(location, here, list_worktrees(here), actor, listener)
        if topic.root not in roots and not topic.state.ending:
            _carry_again(topic)
        opened(topic)
        set_wording(topic, wording or {})
        _resume(topic, location.worktree, framing, solo, autonomous)
        return topic
    if framing.get("done") and not framing.get("symptom"):  # planned work has a goal instead
        whole["symptom"] = framing.get("success") or framing.get("scope") or f"not done yet: {framing['done']}"
    if not whole.get("symptom", "").strip():
        raise UsageError("no-symptom", f"there is no topic {name} to resume, and a new one needs its symptom", START)

    _require_calm(here)
    archive = f"{archive_root(here.root)}/{time.strftime('%Y-%m-%d')}-{name}"
    require_room_for_archive(here, archive)
    dirty = sorted(uncommitted(here).all())
    more = [f"… {len(dirty) - _DIRTY_SHOWN} more"] if len(dirty) > _DIRTY_SHOWN else []
    recent = here.exact.text("rev-list", "-5", "--no-commit-header", "--format=%h %s", head, "--").split("\n")
    is_main = any(tree.is_main and tree.root == here.root for tree in list_worktrees(here))
    with new_worktree(here, name, head, listener) if is_main and not in_place else nullcontext(here) as there:
        carried = [] if there.root == here.root else copy_uncommitted(here, there, listener)
        worktrees = list_worktrees(here)
        worktree = next(tree for tree in worktrees if tree.root == there.root)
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
            draft.begin(
                Start(
                    topic=name,
                    branch=worktree.branch,
                    in_place=in_place,
                    solo=solo,
                    autonomous=autonomous or solo,
                    framing=recorded_framing(topic, whole),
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
    what = "a conflict" if unmerged(here) else None
    if what := (None if under_way(here) == "a bisection" else under_way(here)) or what:
        raise Refused(
            "git-busy",
            f"{what} is unfinished here, so these files are no version of the code",
            "finish or abort it (git status says how), then run git hypo start again",
        )


def _measure_and_commit(topic: Topic) -> None:
    link_all(topic)
    baseline, flaw = measure_baseline(topic), tell_capabilities(topic, topic.state.framing)
    with writing(topic) as draft:
        draft.commit("board", labels_of(topic.state)("start {topic}", topic=topic.name))
    require_red(topic, baseline)
    if flaw:
        raise flaw


def _existing(here: Checkout, name: str, in_place: bool) -> Location | None:
    """The topic of that name, in a worktree that is made again where it is gone."""
    worktrees = list_worktrees(here)
    location = pick(worktrees, here.root, name) if find_topics(worktrees, here.root, name) else None
    if location and location.size < 0 and not location.is_homeless and (in_place or not location.worktree.is_main):
        return location  # its first commit is still owed, or its worktree is on another branch
    if location and location.size < 0:
        if in_place:
            return location_at(next(tree for tree in worktrees if tree.root == here.root), location.folder, worktrees)
        if not location.is_homeless and Topic(location, here, worktrees).state.start.data["in_place"]:
            return location
        return _rehoused(here, location)
    if location:
        state = Topic(location, here, worktrees).state
        if (
            in_place
            or not location.worktree.is_main
            or state.start.data["in_place"]
            or (location.worktree.branch == state.branch)
        ):
            return location
    kept = find_on_branches(here, archive_root(here.root), name)
    if kept and (not location or (kept.is_own and kept.size > location.size)):
        there = make_worktree(here, kept.name, kept.ref)
    elif location and kept:
        try:
            there = make_worktree(here, location.name, location.worktree.branch or "HEAD")
        except Refused:  # its branch was squashed or rebased into this one
            own = f"refs/heads/{branch_name(location.name)}"
            if kept.ref != own or kept.size != location.size:
                raise
            there = make_worktree(here, location.name, own)
    else:
        return location
    worktrees = list_worktrees(here)
    return next(
        copy
        for tree in worktrees
        if tree.root == there.root
        for copy in reversed(list(locations_in(tree, worktrees)))
        if (copy.dated == location.dated if location else name in (copy.name, copy.dated))
    )


def _carry_again(topic: Topic) -> None:
    """Give a worktree that was made anew the uncommitted work that it had, as the main checkout has that now."""
    since = topic.checkout.exact.start(
        "diff", "--name-only", "--no-renames", "-z", topic.state.start.data["head"], "HEAD"
    )
    if paths := set(topic.journal.load("carried") or ()).difference(split(since.wait()[1])):
        copy_uncommitted(open_checkout(topic.worktrees[0].root), topic.checkout, topic.listener, paths)


def _rehoused(here: Checkout, location: Location) -> Location:
    """Give a topic that only the journal has a worktree: on its own branch if that is left, else from HEAD."""
    kept = find_on_branches(here, os.path.dirname(location.folder), location.dated)
    own = f"refs/heads/{branch_name(location.name)}"
    start = own if here.exact.ask("rev-parse", "-q", "--verify", own) else kept.ref if kept else "HEAD"
    there, worktrees = make_worktree(here, location.name, start), list_worktrees(here)
    return location_at(next(tree for tree in worktrees if tree.root == there.root), location.folder, worktrees)


def _resume(topic: Topic, worktree: Worktree, framing: Framing, solo: bool, autonomous: bool) -> None:
    state = topic.state
    topic.listener.notice(f"resuming {topic.dated} after round {state.last_round}")
    if (solo and not state.solo) or framing.get("lang") not in (None, state.framing.get("lang", "en")):
        topic.listener.notice("a topic keeps the language and the --solo with which it was started")
    if state.ending or worktree.branch != state.branch:
        with writing(topic) as draft:
            draft.add("resume", Resume(branch=worktree.branch))
    if autonomous and not topic.state.autonomous:
        decide(topic, "autonomous")
    link_all(topic)
    try:
        if not reframe(topic, cast(Framing, {k: v for k, v in framing.items() if k != "lang"}), "resumed") and (
            topic.state.baseline is None
        ):
            require_red(topic, measure_baseline(topic))
    finally:
        with writing(topic) as draft:
            draft.commit("board", labels_of(topic.state)("resume {topic}", topic=topic.name))
