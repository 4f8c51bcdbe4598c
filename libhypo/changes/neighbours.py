"""Tell a topic's edits from those of other topics that share its worktree."""

from collections.abc import Collection, Iterator

from libhypo.errors import Failed
from libhypo.protocol.capability import under_review
from libhypo.protocol.state import IN_REPAIR, State
from libhypo.topic.locate import is_home, locations_in
from libhypo.topic.topic import Topic


def _neighbours(topic: Topic) -> Iterator[State]:
    """Yield the other open topics that are worked on here. One that only came with a merge has no journal."""
    for location in locations_in(topic.location.worktree, topic.worktrees):
        if location.dated != topic.dated and location.size >= 0 and is_home(location) and location.is_open():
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


def maybe_theirs(topic: Topic, paths: Collection[str]) -> dict[str, str]:
    """Return the paths that a topic in repair may have edited, with its name. It has not said yet which it did."""
    found: dict[str, str] = {}
    for state in _neighbours(topic):
        if state.phase in IN_REPAIR and not state.current.attempts and (approval := state.current.diagnosis):
            older = approval.data.get("base", {}).get("dirty", ())
            found |= {path: state.name for path in paths if path not in older}
    return found
