"""Choose the language of a verb's errors and notes, also where they come before its topic is open."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from libhypo.errors import HypoError, UsageError
from libhypo.views.labels import Labels, labels_of

if TYPE_CHECKING:
    from hypo.session import Session

_OF_NO_TOPIC = ("start", "list", "install", "doctor", "hook")


def follow(verb: str, session: Session) -> Callable[[HypoError], Labels]:
    """Speak as --lang says until there is a topic. Return what gives an error its labels, and never fails itself."""
    asked = Labels(getattr(session.args, "lang", None) or "en")
    session.output.labels = lambda: asked

    def labels_for(error: HypoError) -> Labels:
        with suppress(HypoError, OSError):
            if not session.opened and isinstance(error, UsageError) and verb not in _OF_NO_TOPIC:
                from libhypo.topic.topic import open_topic  # a verb checks its arguments before it opens the topic

                state = open_topic(".", session.args.topic).state
                if session.args.topic or not state.ending:
                    return labels_of(state)
            return session.tr
        return asked

    return labels_for
