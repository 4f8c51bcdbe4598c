"""The one gate that is no phase: an edit to an acceptance surface, which only the user can accept."""

import re
from typing import NamedTuple

from libhypo.capabilities.agents.planned import try_under_review
from libhypo.errors import HypoError
from libhypo.topic.topic import Topic


class Awaited(NamedTuple):
    reason: str
    command: str  # the user's


def _require_accepted(topic: Topic) -> None:
    """What the next approval, or the next try that needs none, would ask."""
    from libhypo.capabilities.guard import gate

    state = topic.state
    if state.phase == "repair-review":
        gate.require_fix_accepted(topic, state.current.attempts[-1])
    elif tries := try_under_review(state):
        gate.require_accepted(topic, [file["path"] for file in tries[-1].data["files"]])
    else:
        from libhypo.capabilities.units.trying import require_edits_accepted

        require_edits_accepted(topic)


def awaited(topic: Topic) -> Awaited | None:
    """Any other obstacle is for the step itself to report."""
    state = topic.state
    if state.phase == "repair-review" or ("units" in state.extra and state.phase == "ready"):
        try:
            _require_accepted(topic)
        except HypoError as error:
            if error.code == "acceptance-surface" and (command := re.search("git hypo decide accept .*", error.hint)):
                return Awaited(error.message, command[0])
    return None
