"""A report's status, and what earns it. docs/agents.md has the same definitions."""

from typing import Literal, NamedTuple

from libhypo.protocol.capability import active, causes, kept_changes
from libhypo.protocol.events import Remark
from libhypo.protocol.repeats import has_failed
from libhypo.protocol.state import State
from libhypo.views.capability import Views
from libhypo.views.checks import recurrence, suite_run
from libhypo.views.findings import weighings
from libhypo.views.labels import Labels

Status = Literal["PASS", "FAIL", "INCOMPLETE", "BLOCKED", "NO_GO"]


class ReportStatus(NamedTuple):
    """A status and its reason. `reason` is a label, with a field for the `ids`."""

    status: Status
    reason: str
    ids: tuple[str, ...] = ()
    doubts: tuple[Remark, ...] = ()  # they stand in that field


def statuses(state: State) -> dict[str, str]:
    """Return the status of each piece of the capabilities' work."""
    return {name: status for views in active(Views, state) for name, status in views.statuses(state).items()}


def _explained(state: State) -> ReportStatus:
    """PASS is for a question that has its answer. A reproduction that still fails asks for more."""
    found, weighed = causes(state), weighings(state, Labels())
    ids = tuple(h.id for h in found)
    if not found:
        return ReportStatus("INCOMPLETE", "It is closed as explained, but the evidence has changed since.")
    if any(h.number in weighed and weighed[h.number].is_provisional for h in found):
        return ReportStatus("INCOMPLETE", "It is closed as explained, but doubt is high: {ids} is provisional.", ids)
    if edited := tuple(state.closing.data.get("edited", ()) if state.closing else ()):
        return ReportStatus(
            "INCOMPLETE", "It is closed as explained, but its branch has edits that nobody proved: {ids}.", edited
        )
    if has_failed(state):
        return ReportStatus("INCOMPLETE", "It is closed as explained by {ids}. The failure is not fixed.", ids)
    return ReportStatus("PASS", "It is closed as explained by {ids}.", ids)


def _ended(state: State) -> ReportStatus | None:
    if state.ending == "explained":
        return _explained(state)
    if state.ending == "mitigated":
        return ReportStatus("BLOCKED", "The cause lies outside, and is only mitigated.")
    if state.ending != "solved":
        return None
    if found := tuple(name for views in active(Views, state) for name in views.open_defects(state)):
        reason = "It is closed as solved, but a reproduced finding is still open: {ids}."
        return ReportStatus("INCOMPLETE", reason, found)
    closing = [state.closing] if state.closing and "trial" in state.closing.data else []
    if closing and (doubts := closing[0].data["trial"]["doubts"]):
        return ReportStatus("INCOMPLETE", "It is closed as solved, without PASS: {ids}.", doubts=tuple(doubts))
    suites = [suite_run(state, event) for event in closing or [change.approval for change in kept_changes(state)]]
    if suites and suites[-1] and suites[-1].data["suite"]["result"] == "unknown":
        return ReportStatus("INCOMPLETE", "It is closed as solved, but the suite could not show that nothing broke.")
    return ReportStatus("PASS", "It is closed as solved, on evidence that the tool checked.")


def _between_rounds(state: State) -> ReportStatus | None:
    every = {h.id: h.status for h in state.hypotheses.values()} | statuses(state)

    def having(*wanted: str) -> tuple[str, ...]:
        return tuple(name for name, status in every.items() if status in wanted)

    if recurrence(state):
        return ReportStatus("FAIL", "The problem showed again after the approved fix.")
    if state.is_fixed:
        return None
    if found := having("fix-failed"):
        return ReportStatus("FAIL", "The cause is confirmed, and its fix failed: {ids}.", found)
    if found := having("deferred"):
        return ReportStatus("BLOCKED", "The cause is confirmed, and the user put its fix off: {ids}.", found)
    if found := having("not-verified"):
        return ReportStatus("FAIL", "The last try of a unit failed its checks: {ids}.", found)
    if not having("pending", "in-review") and (found := having("inconclusive")):
        return ReportStatus("BLOCKED", "What is left cannot be measured now: {ids}.", found)
    if (found := having("ruled-out", "refuted")) and len(found + having("moot", "dropped")) == len(every):
        return ReportStatus("NO_GO", "The evidence refutes all that still mattered: {ids}.", found)
    return None


def report_status(state: State, waits_for_user: bool) -> ReportStatus:
    if found := _ended(state) or (None if state.open_round else _between_rounds(state)):
        return found
    if state.ending:
        return ReportStatus("INCOMPLETE", "It was abandoned before the evidence settled it.")
    if waits_for_user:
        return ReportStatus("BLOCKED", "It waits for the user's decision.")
    if state.is_fixed and not state.open_round:
        return ReportStatus("INCOMPLETE", "A fix is approved, but the topic is not closed.")
    if not state.rounds and causes(state):
        return ReportStatus("INCOMPLETE", "An explanation is reached, but the topic is not closed.")
    return ReportStatus("INCOMPLETE", "The work is under way.")
