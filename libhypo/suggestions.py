"""A command that the tool suggests, as data. It becomes text only when it is shown."""

import shlex
from typing import NamedTuple


class Suggestion(NamedTuple):
    """`arguments` and `last` are shell text, in which words in capitals stand for the user's own."""

    verb: str
    arguments: str = ""
    last: str = ""  # what follows every option: -m TEXT, or -- COMMAND
    actor: str = ""

    def render(self, topic: str = "", actor: str = "") -> str:
        """Return the command line, for this topic and actor where they have to be named."""
        options = (("-t", topic), ("--as", self.actor or actor))
        named = (f"{option} {shlex.quote(value)}" for option, value in options if value)
        return " ".join(filter(None, ("git hypo", self.verb, self.arguments, *named, self.last)))

    def __str__(self) -> str:
        return self.render()
