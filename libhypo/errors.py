"""Every failure that a user can meet. The class is the category, `code` names the rule or cause."""


class HypoError(Exception):
    """A failure with a stable `code`, and a `hint` that names the way forward."""

    exit_status = 4

    def __init__(self, code: str, message: str, hint: str) -> None:
        super().__init__(message)
        self.code, self.message, self.hint = code, message, hint


class Negative(HypoError):
    """The step ran, and the answer is no."""

    exit_status = 1


class UsageError(HypoError):
    """The input cannot be understood."""

    exit_status = 2


class Refused(HypoError):
    """A rule of the protocol forbids the step."""

    exit_status = 3


class Failed(HypoError):
    """Git, the disk or the environment failed."""


class Damaged(Failed):
    """Stored data contradicts its format or its checksums."""


class TooNew(Failed):
    """Stored data comes from a later release."""
