"""Describe any event, for timelines, tables and summaries."""

from libhypo.protocol.capability import owner, values_of
from libhypo.protocol.events import Event, Rollback
from libhypo.protocol.state import State
from libhypo.views.capability import Description, Views
from libhypo.views.document import one_line
from libhypo.views.labels import Labels
from libhypo.views.runs import REASONS, command_text
from libhypo.views.verdict import DECISIONS

_TITLES = {
    "resume": "Reopened",
    "frame": "framing",
    "waive": "Withdrawn",
    "cost": "Costly fix",
    "attempt": "Fix",
    "retract": "Retracted",
    "stale": "approval stale",
    "rank": "Insight",
    "reconcile": "Merged",
}
_RESULT_FIELDS = {"verdict": "finding", "review": "decision", "decide": "choice", "close": "ending"}


def describe(state: State, event: Event, tr: Labels) -> Description:
    capability = owner(Views, event.kind)
    found, detail = (capability.describe(state, event, tr), None) if capability else _of_core(state, event, tr)
    rollbacks = values_of(event.kind, event.data, Rollback)
    headline = found.headline
    if headline and rollbacks:
        headline += f", {tr('Rolled back')}"
    if headline and (detail := detail or found.reason):
        headline += tr.colon + one_line(detail, 200)
    undone = [path for rollback in rollbacks for path in rollback["paths"]]
    return found._replace(headline=headline, changed_paths=[*found.changed_paths, *undone])


def _of_core(state: State, event: Event, tr: Labels) -> tuple[Description, str | None]:
    """Return the description, and what its headline says if not the reason."""
    kind, data = event.kind, event.data
    if kind == "start":
        symptom = data["framing"].get("symptom", "")
        return Description(f"{state.name}: {symptom}", data["framing"].get("success", ""), "", tr("Opened")), symptom
    if kind == "run":
        command, reason = command_text(data.get("check", {}).get("command", "")), data["reason"]
        title = tr("Baseline") if data["role"] == "baseline" else ""
        rate = tr("{reds} of {count} runs red", reds=data["reds"], count=data["count"])
        return Description(command, REASONS.get(reason, reason), data["outcome"], title), rate
    reason = data.get("message") or data.get("why") or data.get("reason", "")
    if kind in ("add", "revise"):
        traits = data["traits"]
        subject = f"H{data['hypothesis']}: {traits.get('claim', '')}".rstrip(": ")
        reason = reason or traits.get("criterion") or traits.get("predicts", "")
        return Description(subject, reason, data.get("status", "")), None
    round_ = state.rounds.get(data.get("round", 0))
    if kind == "round" and not (round_ and round_.origin == event.id):  # a merge gave it another number
        round_ = next((one for one in state.rounds.values() if one.origin == event.id), None)
    subject = f"{round_.name}: {round_.claim}" if round_ else ""
    if kind == "round":
        return Description(subject, reason, "", round_.name if round_ else ""), round_.claim if round_ else None
    if kind == "rank" and data["next"]:
        subject = f"H{data['next']} is next"
    result = data.get(_RESULT_FIELDS.get(kind, "status"), "")
    if kind == "review":
        title = tr(DECISIONS[result])
    elif kind in _RESULT_FIELDS:
        title = f"{tr({'verdict': 'diagnosis', 'decide': 'Decision', 'close': 'Closed'}[kind])} {tr(result)}"
    else:
        title = tr(_TITLES.get(kind, ""))
    rewritten = data["paths"] if kind == "stale" else ()
    return Description(subject, reason, result, title, rewritten, kind == "stale" or result == "rework"), None
