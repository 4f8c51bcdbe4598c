"""A postmortem's timeline: the failure, each finding and each change. The steps that led to them are left out."""

from libhypo.protocol.capability import owner
from libhypo.protocol.events import Event, is_take_up
from libhypo.protocol.evidence import has_found_cause
from libhypo.protocol.ids import short
from libhypo.protocol.state import Round, State
from libhypo.views.capability import Views
from libhypo.views.checks import recurrence
from libhypo.views.document import Code, Table, Text, one_line
from libhypo.views.findings import excluded_by, own_words
from libhypo.views.labels import Labels

FINDINGS = {"true": "Cause found", "false": "Ruled out", "inconclusive": "Left open"}
TURNS = {"start": "Problem reported", "resume": "Reopened", "retract": "Retracted", "waive": "A red run was withdrawn"}


def _of_run(event: Event, is_recurrence: bool, tr: Labels) -> tuple[str, str]:
    run = event.data
    rate = tr("{reds} of {count} runs red", reds=run["reds"], count=run["count"])
    if is_recurrence:
        return tr("The problem showed again"), rate
    if run["role"] == "baseline" and run["outcome"] != "broken":
        return tr("Reproduced" if run["outcome"] == "red" else "Not reproduced"), rate
    if excluded := excluded_by(event, tr):
        return tr("Ruled out"), tr.semicolon.join(excluded)
    if has_found_cause(event):
        lead = tr.message(run["experiment"]["result"] + ": ")
        return tr("Narrowed down"), run["experiment"]["conclusion"].removeprefix(lead)
    return "", ""


def _of_review(state: State, event: Event, round_: Round, tr: Labels) -> tuple[str, str]:
    review, subject = event.data, state.events[event.data["of"]]
    if subject.kind == "verdict":
        approvals = (one for one in round_.of_kind("review") if one.data["decision"] == "approve")
        is_first = event is next((one for one in approvals if one.data["of"] == subject.id), None)
        return tr(FINDINGS[subject.data["finding"]]) if is_first else "", round_.claim
    if review["decision"] == "approve":
        return tr("partly fixed" if review.get("partial") else "Fixed"), subject.data["message"]
    return tr("A fix failed") if review["decision"] == "fail" else "", subject.data["message"] + tr.aside(
        own_words(event)
    )


def _of_core(state: State, event: Event, round_: Round | None, tr: Labels) -> tuple[str, str]:
    kind, data = event.kind, event.data
    if kind == "review" and round_:
        return _of_review(state, event, round_, tr)
    if kind == "close":
        return tr("Closed") + tr.comma + tr(data["ending"]), data["message"]
    if kind == "decide" and data["choice"] == "defer":
        return tr("Fix put off"), data["message"]
    if is_take_up(kind, data):
        return tr("Fix taken up"), data["message"]
    said = data["framing"].get("symptom") if kind == "start" else data.get("message") or data.get("reason")
    return tr(TURNS.get(kind, "")), said or ""


def timeline(state: State, tr: Labels) -> Table:
    rounds = {event.id: round_ for round_ in state.rounds.values() for _, event in round_.events}
    again = recurrence(state)
    rows: list[list[Text]] = []
    for event in sorted(state.events.values(), key=lambda event: event.time):
        if views := owner(Views, event.kind):
            found = views.describe(state, event, tr)
            title, detail = found.headline, found.reason
        elif event.kind == "run":
            title, detail = _of_run(event, event is again, tr)
        else:
            title, detail = _of_core(state, event, rounds.get(event.id), tr)
        if title:
            title += (tr.comma + tr("Rolled back")) * ("rollback" in event.data)
            rows.append(
                [
                    event.time,
                    Code(short(event.id)),
                    event.actor,
                    [title, tr.colon * bool(detail), one_line(detail, 200)],
                ]
            )
    return Table([tr("Time (UTC)"), tr("Event"), tr("Who"), tr("What happened")], rows)
