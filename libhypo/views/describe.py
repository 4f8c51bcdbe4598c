"""Describe any event, for tables and summaries."""

from libhypo.protocol.capability import owner, values_of
from libhypo.protocol.events import Event, Rollback
from libhypo.protocol.state import State
from libhypo.views.capability import Description, Views
from libhypo.views.labels import Labels
from libhypo.views.runs import REASONS, command_text

_RESULT_FIELDS = {"verdict": "finding", "review": "decision", "decide": "choice", "close": "ending"}


def describe(state: State, event: Event, tr: Labels) -> Description:
    capability = owner(Views, event.kind)
    found = capability.describe(state, event, tr) if capability else _of_core(state, event)
    undone = [path for rollback in values_of(event.kind, event.data, Rollback) for path in rollback["paths"]]
    return found._replace(changed_paths=[*found.changed_paths, *undone])


def _of_core(state: State, event: Event) -> Description:
    kind, data = event.kind, event.data
    if kind == "start":
        return Description(f"{state.name}: {data['framing'].get('symptom', '')}", data["framing"].get("success", ""))
    if kind == "run":
        command, reason = command_text(data.get("check", {}).get("command", "")), data["reason"]
        return Description(command, REASONS.get(reason, reason), data["outcome"])
    reason = data.get("message") or data.get("why") or data.get("reason", "")
    if kind in ("add", "revise"):
        traits = data["traits"]
        subject = f"H{data['hypothesis']}: {traits.get('claim', '')}".rstrip(": ")
        reason = reason or traits.get("criterion") or traits.get("predicts", "")
        return Description(subject, reason, data.get("status", ""))
    round_ = state.rounds.get(data.get("round", 0))
    if kind == "round" and not (round_ and round_.origin == event.id):  # a merge gave it another number
        round_ = next((one for one in state.rounds.values() if one.origin == event.id), None)
    subject = f"{round_.name}: {round_.claim}" if round_ else ""
    if kind == "rank" and data["next"]:
        subject = f"H{data['next']} is next"
    result = data.get(_RESULT_FIELDS.get(kind, "status"), "")
    rewritten = data["paths"] if kind == "stale" else ()
    return Description(subject, reason, result, "", rewritten, kind == "stale" or result == "rework")
