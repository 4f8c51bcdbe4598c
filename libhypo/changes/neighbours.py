"""Tell a topic's edits from those of other topics that share its worktree."""

import os
import re
from collections.abc import Collection, Iterator

from libhypo.errors import Failed
from libhypo.protocol.capability import under_review
from libhypo.protocol.state import IN_REPAIR, State
from libhypo.topic.journal import journaled_topics
from libhypo.topic.locate import is_home, location_at
from libhypo.topic.topic import Topic


def _neighbours(topic: Topic) -> Iterator[State]:
    """Yield the other open topics that are worked on here. One that only came with a merge has no journal."""
    for dated in sorted(journaled_topics(topic.worktrees) - {topic.dated}):
        location = location_at(topic.location.worktree, f"{os.path.dirname(topic.folder)}/{dated}", topic.worktrees)
        if location.size >= 0 and is_home(location) and location.is_open():
            try:
                yield location.history().state()
            except Failed:  # its own commands say so
                continue


def _submitted(state: State) -> set[str]:
    attempts = [*(state.current.attempts if state.phase in IN_REPAIR else ()), *under_review(state)[-1:]]
    return {file["path"] for attempt in attempts for file in attempt.data["files"]}


def claimed_by_others(topic: Topic) -> set[str]:
    """Return the paths of their attempts that are neither committed nor rolled back yet."""
    return {path for state in _neighbours(topic) for path in _submitted(state)}


def maybe_theirs(topic: Topic, paths: Collection[str]) -> set[str]:
    """Return the paths that another topic in repair may have edited.

    A path is ours if it was edited before their diagnosis, if only our commands name it, or if we have submitted it
    while they have submitted others.
    """
    found: set[str] = set()
    for state in _neighbours(topic):
        if state.phase in IN_REPAIR and (approval := state.current.diagnosis):
            ours = {*approval.data.get("base", {}).get("dirty", ()), *_named(topic.state) - _named(state)}
            found.update(set(paths) - ours - (_submitted(topic.state) if state.current.attempts else set()))
    return found


def _named(state: State) -> set[str]:
    """Return the words of every command that a topic has run."""
    commands = {str(event.data["check"]["command"]) for event in state.events.values() if "check" in event.data}
    return set(re.findall(r"[\w./-]+", " ".join(commands)))
