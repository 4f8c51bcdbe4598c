"""Where documents go: to a terminal with rich, to a pipe as plain text, or, under --json, nowhere."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from hypo.process import write
from libhypo.views.document import Block, visible
from libhypo.views.labels import Labels
from libhypo.views.plain import Place, escape_ci_commands, plain

if TYPE_CHECKING:
    from hypo.terminal import Terminal


class Output:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self.place: Place = str
        self.labels: Callable[[], Labels] = Labels  # those of the topic, once there is one

    @cached_property
    def terminal(self) -> Terminal | None:
        if self.as_json or not os.isatty(1) or os.environ.get("TERM") == "dumb":
            return None
        from hypo.terminal import Terminal

        return Terminal(lambda: self.labels())

    def show(self, blocks: Iterable[Block]) -> None:
        if self.terminal:
            self.terminal.show(blocks, self.place)
        elif not self.as_json:
            write(plain(blocks, self.place))

    def aside(self, line: str, label: str = "") -> None:
        """Print a line that is no result. Under --json it goes to stderr, and so does one with a `label`.

        A line with a label is a message, and is translated here.
        """
        if self.terminal and not label:
            self.terminal.aside(visible(line))
        else:
            tr = self.labels()
            text = f"{tr.message(label)}{tr.colon}{tr.message(line)}" if label else line
            write(escape_ci_commands(visible(text) + "\n"), 2 if self.as_json or label else 1)
