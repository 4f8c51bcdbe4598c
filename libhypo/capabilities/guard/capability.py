"""The events of this package: the user's consent to a changed surface, and what reviewers find."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

from libhypo.errors import Refused
from libhypo.extension import Capability
from libhypo.protocol.events import Event, Hex, Path
from libhypo.protocol.state import State
from libhypo.views.document import Block

Severity = Literal["P1", "P2", "P3"]


class Accept(TypedDict):
    path: Path  # a file or a folder
    files: dict[Path, str]  # the changed surfaces there, as they were then; none for consent in advance
    message: str


class Finding(TypedDict):
    severity: Severity
    path: Path
    line: int
    title: str  # its class
    message: str
    runs: list[Hex]  # none, or one on the present code and then, if that is red, one at the base


class Revise(TypedDict):
    """A finding's command was run again, or the finding is withdrawn."""

    of: Hex
    runs: list[Hex]
    reason: NotRequired[str]  # why it is withdrawn


class FindingStatus(NamedTuple):
    name: str
    event: Event
    status: str  # "reproduced", "pre-existing", "unreproduced", "resolved" or "withdrawn"
    runs: list[Event]


def _runs(state: State, data: Finding | Revise) -> list[Event]:
    return [run for key in data["runs"] if (run := state.events.get(key)) and run.kind == "run" and "check" in run.data]


def _failure(run: Event) -> str:
    """The class of the exception that ended a run; empty for a failed check."""
    from libhypo.runs.outcome import key_line

    named = re.match(r"(?!\S*Assert)[\w.]*(?:Error|Exception)\b", key_line(run.data.get("excerpt", "")))
    return named[0] if named else ""


def _status(runs: Sequence[Event], was: str) -> str:
    outcomes = [run.data["outcome"] for run in runs]
    if outcomes[:1] == ["red"]:
        return "pre-existing" if outcomes[1:] == ["red"] and _failure(runs[0]) == _failure(runs[1]) else "reproduced"
    return "resolved" if outcomes == ["green"] and was != "unreproduced" else was


def finding_statuses(state: State) -> list[FindingStatus]:
    """Each finding as its runs leave it. No event can say that a finding is a fact."""
    found: dict[str, FindingStatus] = {}
    for event in state.extra.get("guard", ()):
        if event.kind == "guard.finding":
            runs = _runs(state, event.data)
            found[event.id] = FindingStatus(f"F{len(found) + 1}", event, _status(runs, "unreproduced"), runs)
        elif event.kind == "guard.revise" and (was := found.get(event.data["of"])):
            runs = _runs(state, event.data)
            status = "withdrawn" if "reason" in event.data else _status(runs, was.status)
            found[was.event.id] = was._replace(status=status, runs=runs or was.runs)
    return list(found.values())


def _check(state: State, kind: str, data: Any, actor: str) -> None:
    if kind in ("guard.finding", "guard.revise") and len(_runs(state, data)) != len(data["runs"]):
        raise Refused("no-run", "a finding cites a run that is not recorded", "git hypo finding -h")


def _board(state: State) -> Sequence[Block]:
    from libhypo.capabilities.guard.views import board_blocks

    return board_blocks(state)


def _carry(ours: State, theirs: State, new: Sequence[Event], numbers: Mapping[int, int]) -> Iterator[tuple[str, Any]]:
    """A repeated finding gets a new id, which its revisions then have to name."""
    from libhypo.capabilities.guard.gate import consents

    originals = {finding.event.id: finding.event.data for finding in finding_statuses(theirs)}
    live = consents(theirs)
    for event in () if ours.ending else new:
        if event.kind == "guard.revise":
            twins = [
                one.event.id for one in finding_statuses(ours) if one.event.data == originals.get(event.data["of"])
            ]
            yield from ((event.kind, event.data | {"of": twin}) for twin in twins[:1])
        elif event.kind == "guard.accept":
            yield from ([(event.kind, event.data)] if event in live else [])
        elif all(one.event.data != event.data for one in finding_statuses(ours)):
            yield event.kind, event.data


CAPABILITY = Capability(
    kinds={"guard.accept": Accept, "guard.finding": Finding, "guard.revise": Revise},
    check=_check,
    board=_board,
    carry=_carry,
)
