"""The events of this package: the user's consent to a changed surface, and what reviewers find."""

from typing import Literal, NotRequired, TypedDict

from libhypo.protocol.events import EventSpec, Framing, Hex, Path, Prose, RunId

Severity = Literal["P1", "P2", "P3"]


class Accept(TypedDict):
    path: Path  # a file or a folder
    files: dict[Path, str]  # the changed surfaces there, as they were then; none for consent in advance
    message: Prose


class Branch(TypedDict):
    """What was checked out when a review with no topic recorded something."""

    names: list[str]  # the branch; for a detached head, the refs that point at it
    head: Hex
    detached: bool
    stamp: Hex  # of the head's author, date and subject, which a rebase keeps
    tree: Hex  # the head's, which a new message keeps


class Finding(TypedDict):
    severity: Severity
    path: Path
    line: int
    title: Prose  # its class
    message: Prose
    runs: list[RunId]  # none, or one on the present code and then, if that is red, one at the base
    change: NotRequired[Hex]  # the id of the change under review
    is_new_line: NotRequired[bool]  # its command was red, and the change wrote its line
    scripts: NotRequired[dict[Path, Hex]]  # the reviewer's own files that its command names, as they were
    branch: NotRequired[Branch]
    conditions: NotRequired[Framing]  # on a branch, what the options gave its checkouts
    untracked: NotRequired[list[Path]]  # on a branch, the files beside the change that its runs had


class Revise(TypedDict):
    """A finding's command was run again, or the finding is withdrawn."""

    of: Hex
    runs: list[RunId]
    reason: NotRequired[Prose]  # why it is withdrawn
    change: NotRequired[Hex]
    branch: NotRequired[Branch]


class SignOff(TypedDict):
    """A reviewer has read all of one change, and has recorded all that they found."""

    change: Hex
    message: Prose
    branch: NotRequired[Branch]


KINDS = {
    "guard.accept": EventSpec(Accept, is_users=True),
    "guard.finding": EventSpec(Finding),
    "guard.revise": EventSpec(Revise),
    "guard.signoff": EventSpec(SignOff),
}
