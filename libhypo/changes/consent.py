"""The one gate that is no phase: an edit that only the user can accept."""

from collections.abc import Collection

from libhypo.errors import HypoError, NeedsConsent
from libhypo.protocol.capability import active, every
from libhypo.protocol.events import Event
from libhypo.protocol.guide import review_command
from libhypo.protocol.state import State
from libhypo.topic.capability import StepHooks
from libhypo.topic.topic import Topic


def require_consent(topic: Topic, paths: Collection[str], then: str = "run this command again") -> None:
    """Refuse to keep edits to these paths while one of them waits for the user."""
    for hooks in every(StepHooks) if paths else ():
        hooks.before_keep(topic, paths, then)


def taken_in(state: State, attempt: Event) -> list[str]:
    """Return the edits that were made since the start, before a change, and are committed with it."""
    return [path for path in attempt.data.get("trial", {}).get("needs", ()) if path not in state.start.data["dirty"]]


def judged_by_user(topic: Topic, paths: Collection[str]) -> list[str]:
    """Return the paths whose edits wait for the user's word, so that no control run has to judge them."""
    return [path for hooks in every(StepHooks) for path in hooks.user_judged(topic, paths)]


def require_consent_to_fix(topic: Topic, attempt: Event) -> None:
    """Do so for an attempt. An edit that `--path` left out of it counts too, since its runs may have seen it."""
    store, state = topic.sources, topic.state
    artifacts = store.artifacts()
    others = store.reader.committed("HEAD", [path for path in attempt.data["left_out"] if path not in artifacts])
    require_consent(
        topic,
        [*(file["path"] for file in attempt.data["files"]), *others, *taken_in(state, attempt)],
        f"approve: {review_command(state, 'approve')}\n"
        f"else send it back, with no strike, and undo that edit: {review_command(state, 'rework', 'WHY')}",
    )


def awaited_consent(topic: Topic) -> NeedsConsent | None:
    """Return the refusal that the next approval would meet. Any other obstacle is for the step itself to report."""
    state = topic.state
    try:
        if state.phase == "repair-review":
            require_consent_to_fix(topic, state.current.attempts[-1])
        elif state.phase == "ready":
            require_consent(topic, [path for hooks in active(StepHooks, state) for path in hooks.paths_to_keep(topic)])
    except HypoError as error:
        return error if isinstance(error, NeedsConsent) else None
    return None
