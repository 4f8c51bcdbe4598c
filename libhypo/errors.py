"""Every failure that a user can meet. The class is the category, `code` names the rule or cause."""

from __future__ import annotations

TYPE_CHECKING = False  # importing typing would slow change-scope down
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from libhypo.suggestions import Suggestion

RESTORE = "restore the ledger from git (git log -p shows who changed it), then run: git hypo verify"


def first_few(names: Sequence[str], most: int = 5) -> str:
    """List names in a message, and count those that there is no room for."""
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown


class HypoError(Exception):
    """A failure with a stable `code`, and a `hint` that names the way forward.

    The message and the hint are for people. Code reads `suggestions` and `details` instead.
    """

    exit_status = 4

    def __init__(
        self, code: str, message: str, hint: str | Suggestion, *suggestions: Suggestion, **details: Any
    ) -> None:
        super().__init__(message)
        self.code, self.message, self.hint, self.details = code, message, str(hint), details
        self.suggestions = suggestions if isinstance(hint, str) else (hint, *suggestions)


class Negative(HypoError):
    """The step ran, and the answer is no."""

    exit_status = 1


class UsageError(HypoError):
    """The input cannot be understood."""

    exit_status = 2


class Refused(HypoError):
    """A rule of the protocol forbids the step."""

    exit_status = 3


class NeedsConsent(Refused):
    """Only the user can allow the step, with the first of `suggestions`."""


class Failed(HypoError):
    """Git, the disk or the environment failed."""


class Damaged(Failed):
    """Stored data contradicts its format or its checksums."""


class TooNew(Failed):
    """Stored data comes from a later release."""
