"""How a caller follows a step while it runs. The library itself never prints."""

from libhypo.protocol.events import Check, Event
from libhypo.protocol.state import State


class Listener:
    """Does nothing. Override what you want to hear."""

    def running(self, role: str, check: Check, count: int, expected_ms: int | None) -> None:
        """A command is about to run, up to `count` times."""

    def progress(self, done: int) -> None:
        """That many runs have ended."""

    def ran(self) -> None:
        """The runs are over, whatever came of them."""

    def recorded(self, state: State, event: Event) -> None:
        """An event is in the ledger."""

    def committed(self, commit: str, subject: str) -> None:
        """A commit was made."""

    def notice(self, text: str) -> None:
        """Something that the user should know, and that stops nothing."""
