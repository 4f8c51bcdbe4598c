"""Answer one client event. The installed hooks come straight here, since argparse would double their cost."""

import os
import sys

from hypo.process import write_json
from libhypo.errors import UsageError
from libhypo.integrations.hooks.clients import CLIENTS, EVENT_LIMIT, Event


def is_plain(words: list[str]) -> bool:
    """Whether these are the arguments that `git hypo install` writes."""
    return not words or (len(words) == 2 and words[0] == "--client" and words[1] in CLIENTS)


def answer_event(client: str | None) -> int:
    from libhypo.integrations.hooks.dispatch import message_for

    if sys.stdin is None or os.isatty(0):
        raise UsageError("usage", "git hypo hook reads a client's event on stdin", "git hypo install sets that up")
    event = Event(sys.stdin.buffer.read(EVENT_LIMIT + 1), client)
    if message := message_for(event):
        write_json(event.answer(message), None)
    return 0
