"""How a caller follows a step while it runs. The library itself never prints."""

from libhypo.protocol.events import Check, Event
from libhypo.protocol.state import State


class Listener:
    """Does nothing. Override the calls that you need."""

    def running(self, role: str, check: Check, count: int, expected_ms: int | None) -> None:
        """Called when a command is about to run, up to `count` times. In a search that is 0: nobody knows."""

    def progress(self, done: int) -> None:
        """Called when `done` runs have ended."""

    def searching(self, done: int, candidates: int, confidence: float, expected_ms: int) -> None:
        """Called now and then in a search, with the candidates that are left and the chance of the likeliest."""

    def asking(self, question: str) -> None:
        """Called with the question that the next runs are to answer."""

    def ran(self) -> None:
        """Called when the runs are over, whatever came of them."""

    def recorded(self, state: State, event: Event) -> None:
        """Called when an event is in the ledger."""

    def measured(self, run: Event) -> None:
        """Called with the result of runs that go into no ledger."""

    def committed(self, commit: str, subject: str) -> None:
        """Called when a commit was made."""

    def notice(self, text: str) -> None:
        """Called with something that the user should know, and that stops nothing."""
