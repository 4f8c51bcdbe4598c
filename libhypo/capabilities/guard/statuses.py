"""Where each finding stands. Only its runs decide: no event can say that a finding is a fact."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from libhypo.capabilities.guard.events import Finding, Revise
from libhypo.protocol.events import Event
from libhypo.protocol.state import State

OPEN = ("reproduced", "pre-existing", "unreproduced")
OTHER_FAILURE = "other-failure"  # the reason of a run at the base that is red in another way


class FindingStatus(NamedTuple):
    name: str
    event: Event
    status: str  # "reproduced", "pre-existing", "unreproduced", "resolved" or "withdrawn"
    runs: list[Event]
    change: str = ""  # the id of the change that its status was shown on; the first release recorded none


def cited_runs(state: State, data: Finding | Revise) -> list[Event]:
    return [run for key in data["runs"] if (run := state.events.get(key)) and run.kind == "run" and "check" in run.data]


def _exception_class(run: Event) -> str:
    """Return the class of the exception that ended a run; empty for a failed check."""
    from libhypo.runs.failures import key_line

    named = re.match(r"(?!\S*Assert)[\w.]*(?:Error|Exception)\b", key_line(run.data.get("excerpt", "")))
    return named[0] if named else ""


def _status(runs: Sequence[Event], was: str) -> str:
    outcomes = [run.data["outcome"] for run in runs]
    if outcomes == ["red", "red"] and runs[1].data["reason"] != OTHER_FAILURE:
        return "pre-existing" if _exception_class(runs[0]) == _exception_class(runs[1]) else "reproduced"
    if outcomes[:1] == ["red"]:
        return "reproduced"
    return "resolved" if outcomes == ["green"] and was != "unreproduced" else was


def _fold(state: State, found: dict[str, FindingStatus] | None, events: Sequence[Event]) -> dict[str, FindingStatus]:
    found = found or {}
    for event in events:
        if event.kind == "guard.finding":
            runs = cited_runs(state, event.data)
            status, change = _status(runs, "unreproduced"), event.data.get("change", "")
            found[event.id] = FindingStatus(f"F{len(found) + 1}", event, status, runs, change)
        elif event.kind == "guard.revise" and (was := found.get(event.data["of"])):
            runs = cited_runs(state, event.data)
            status = "withdrawn" if "reason" in event.data else _status(runs, was.status)
            is_shown = bool(runs) and runs[0].data["outcome"] != "broken"
            change = event.data.get("change", "") if is_shown else was.change
            kept = was.runs if not is_shown and was.status != "unreproduced" else runs or was.runs
            found[was.event.id] = was._replace(status=status, runs=kept, change=change)
    return found


def sign_offs(state: State) -> list[Event]:
    return [event for event in state.events_of("guard") if event.kind == "guard.signoff"]


def finding_statuses(state: State) -> list[FindingStatus]:
    return list(state.model("guard", _fold).values())
