"""What a ledger can say about planned units."""

from typing import Literal, NotRequired, Required, TypedDict

from libhypo.protocol.events import (
    Base,
    Check,
    Decision,
    EventSpec,
    FileChange,
    Hex,
    Level,
    Origin,
    Path,
    Prose,
    Rollback,
    RunId,
    Stored,
    Trial,
)

Result = Literal["verified", "not-verified", "inconclusive", "in-review"]


class Terms(TypedDict, total=False):
    """What a unit is, and what judges it."""

    title: Required[Prose]
    check: Required[Check]
    risk: Required[Level]
    after: Required[list[int]]
    guard: Required[bool]
    check_paths: list[Path]  # they belong to the check, though its command does not show it
    subjects: list[Path]  # the command runs them, but they are the work


class Measured(TypedDict):
    """A check as it stands before the work."""

    runs: list[RunId]
    message: Prose
    files: list[FileChange]  # edits to the check, committed apart from any unit
    base: NotRequired[Base]  # the source from which edits count, where the plan has none yet
    round: NotRequired[int]  # with `base`: the last round before it


class Add(Measured):
    unit: int
    terms: Terms
    origin: NotRequired[Origin]  # the event that added it on another branch


class Revise(Measured):
    unit: int
    terms: Terms


class Predicate(Measured):
    """A change to the files of the topic's overall predicate."""


class Try(TypedDict):
    unit: int
    message: Prose
    result: Result
    cause: str  # a key of judgment.CAUSES
    runs: list[RunId]
    head: Hex
    files: list[FileChange]
    named: list[Path]
    left_out: list[str]
    work: NotRequired[list[Path]]  # edited scripts that the check names, and that are the work
    trial: NotRequired[Trial]
    patch: NotRequired[Stored]
    rollback: NotRequired[Rollback]


class Review(TypedDict):
    unit: int
    of: Hex
    decision: Decision
    message: Prose
    runs: list[RunId]
    trial: NotRequired[Trial]
    patch: NotRequired[Stored]
    rollback: NotRequired[Rollback]


class Drop(TypedDict):
    unit: int
    message: Prose
    patch: NotRequired[Stored]
    rollback: NotRequired[Rollback]


class Stale(TypedDict):
    """A hook rewrote what was verified."""

    of: Hex
    paths: list[str]


class Carry(TypedDict):
    """The other side of a merge settled this unit, by the event `of`."""

    unit: int
    of: Hex


KINDS = {
    "units.add": EventSpec(Add, ends_turn="orchestrator"),
    "units.revise": EventSpec(Revise),
    "units.predicate": EventSpec(Predicate),
    "units.try": EventSpec(Try, ends_turn="diagnostician"),
    "units.review": EventSpec(Review, ends_turn="reviewer"),
    "units.drop": EventSpec(Drop),
    "units.stale": EventSpec(Stale, is_any_time=True),
    "units.carry": EventSpec(Carry, is_any_time=True),
}
