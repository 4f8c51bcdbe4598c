"""The events of this package: the user's consent to a changed surface, and what reviewers find."""

from typing import Literal, NotRequired, TypedDict

from libhypo.protocol.events import EventSpec, Hex, Path, Prose, RunId

Severity = Literal["P1", "P2", "P3"]


class Accept(TypedDict):
    path: Path  # a file or a folder
    files: dict[Path, str]  # the changed surfaces there, as they were then; none for consent in advance
    message: Prose


class Finding(TypedDict):
    severity: Severity
    path: Path
    line: int
    title: Prose  # its class
    message: Prose
    runs: list[RunId]  # none, or one on the present code and then, if that is red, one at the base


class Revise(TypedDict):
    """A finding's command was run again, or the finding is withdrawn."""

    of: Hex
    runs: list[RunId]
    reason: NotRequired[Prose]  # why it is withdrawn


KINDS = {
    "guard.accept": EventSpec(Accept, is_users=True),
    "guard.finding": EventSpec(Finding),
    "guard.revise": EventSpec(Revise),
}
