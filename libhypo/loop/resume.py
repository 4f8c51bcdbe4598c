"""Go on with a topic that exists: find it, give it a worktree if it has none, and reopen it."""

from collections.abc import Sequence
from typing import cast

from libhypo.errors import Refused
from libhypo.git.changes import start_tree_diff
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.git.runner import split
from libhypo.git.worktrees import Worktree, list_worktrees, worktree_at
from libhypo.ledger.layout import branch_name
from libhypo.loop.baseline import measure_baseline, require_red
from libhypo.loop.board import decide
from libhypo.loop.framing import reframe
from libhypo.loop.furnishing import furnish, tell_differences
from libhypo.loop.worktree import copy_uncommitted, find_on_branches, make_worktree
from libhypo.protocol.events import Framing, Resume
from libhypo.topic.locate import Location, archive_root, find_topics, location_at, locations_in, pick
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.labels import labels_of


def existing(here: Checkout, worktrees: Sequence[Worktree], name: str, in_place: bool) -> Location | None:
    """Return the topic of that name, in a worktree that is made again where it is gone."""
    location = pick(worktrees, here.root, name) if find_topics(worktrees, here.root, name) else None
    if location and not location.is_homeless:
        state, worktree = Topic(location, here, worktrees).state, location.worktree
        if in_place or not worktree.is_main or state.start.data["in_place"] or worktree.branch == state.branch:
            return location
    there = here if location and in_place else _new_home(here, name, location)
    if there is None:
        return location
    worktree = worktree_at(worktrees := list_worktrees(here), there.root)
    if location:
        return location_at(worktree, location.folder, worktrees)
    return [copy for copy in locations_in(worktree, worktrees) if name in (copy.name, copy.dated)][-1]


def _new_home(here: Checkout, name: str, location: Location | None) -> Checkout | None:
    """Make a worktree from the best branch that has the topic. One that only the journal has starts from HEAD."""
    kept = find_on_branches(here, archive_root(here.root), name)
    if location is None:
        return kept and make_worktree(here, kept.name, kept.ref)
    own = f"refs/heads/{branch_name(location.name)}"
    if location.size < 0:
        start = own if here.exact.ask("rev-parse", "-q", "--verify", own) else kept.ref if kept else "HEAD"
        return make_worktree(here, location.name, start)
    if kept is None:
        return None
    if kept.is_own and kept.size > location.size:
        return make_worktree(here, kept.name, kept.ref)
    try:
        return make_worktree(here, location.name, location.worktree.branch or "HEAD")
    except Refused:  # its branch was squashed or rebased into this one
        if kept.ref != own or kept.size != location.size:
            raise
        return make_worktree(here, location.name, own)


def carry_again(topic: Topic) -> None:
    """Give a worktree that was made anew the uncommitted work that it had, as the main checkout has that now."""
    since = start_tree_diff(topic.checkout.exact, topic.state.start.data["head"], "HEAD")
    if paths := set(topic.journal.load("carried") or ()).difference(split(since.wait()[1])):
        copy_uncommitted(open_checkout(topic.worktrees[0].root), topic.checkout, paths)


def resume(topic: Topic, framing: Framing, solo: bool, autonomous: bool) -> None:
    state = topic.state
    topic.listener.notice(f"resuming {topic.dated} after round {state.last_round}")
    if (solo and not state.solo) or framing.get("lang") not in (None, state.framing.get("lang", "en")):
        topic.listener.notice("a topic keeps the language and the --solo with which it was started")
    if state.ending or topic.branch != state.branch:
        with writing(topic) as draft:
            draft.add("resume", Resume(branch=topic.branch))
    if autonomous and not topic.state.autonomous:
        decide(topic, "autonomous")
    try:
        if framing.get("setup") in (None, topic.state.framing.get("setup")):  # else the new one is run instead
            furnish(topic)
        has_changed = reframe(topic, cast(Framing, {k: v for k, v in framing.items() if k != "lang"}), "resumed")
        tell_differences(topic)
        if not has_changed and (not (known := topic.state.baseline) or known.data["outcome"] == "broken"):
            require_red(topic, measure_baseline(topic))
    finally:
        with writing(topic) as draft:
            draft.commit("board", labels_of(topic.state)("resume {topic}", topic=topic.name))
