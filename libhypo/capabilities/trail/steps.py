"""A topic's own steps, in the columns of a trail."""

from collections.abc import Iterator

from libhypo.capabilities.trail.cells import to_line
from libhypo.capabilities.trail.table import HEADER
from libhypo.protocol.events import Event
from libhypo.protocol.fold import stored_files
from libhypo.protocol.ids import short
from libhypo.protocol.state import State
from libhypo.topic.topic import Topic
from libhypo.views.runs import REASONS, command_text

_WHY = ("message", "why", "reason", "text")
_RESULT = ("outcome", "finding", "decision", "choice", "ending", "result", "status")


def _subject(state: State, event: Event) -> str:
    data = event.data
    if event.kind == "start":
        return f"{state.name}: {data['framing'].get('symptom', '')}"
    if event.kind == "run":
        return command_text(data["check"]["command"]) if "check" in data else ""
    if event.kind == "rank":
        return f"H{data['next']} is next" if data["next"] else ""
    if "." in event.kind:
        name = next((f"{key[0].upper()}{data[key]}" for key in ("unit", "hypothesis") if key in data), "")
        title = data["terms"]["title"] if "terms" in data else data.get("claim", data.get("lens", ""))
        return ": ".join(filter(None, (name, title)))
    round_ = state.rounds.get(data.get("round", 0))
    if round_:
        return f"{round_.name}: {round_.claim}"
    return f"H{data['hypothesis']}: {data['traits'].get('claim', '')}".rstrip(": ") if "traits" in data else ""


def _why(event: Event) -> str:
    data = event.data
    if event.kind == "run":
        return REASONS.get(data["reason"], data["reason"])
    if event.kind == "start":
        return str(data["framing"].get("success", ""))
    if event.kind == "add":
        return str(data["traits"].get("criterion") or data["traits"].get("predicts", ""))
    return next((str(data[key]) for key in _WHY if key in data), "")


def step_rows(topic: Topic) -> Iterator[tuple[str, ...]]:
    """One row for each event. Its evidence is the runs and files that it rests on, else its line of the ledger."""
    state, lines = topic.state, {key: line for line, key in enumerate(topic.history.events, 1)}
    for event in sorted(topic.history.events.values(), key=lambda event: event.time):
        data, is_run = event.data, event.kind == "run"
        evidence = [f"run {short(run)}" for run in ([event.id] if is_run else data.get("runs", ()))]
        evidence += [topic.path(file["path"]) for file in stored_files(event) if not is_run]
        step = data["role"] if is_run else event.kind.replace(".", " ")
        subject = _subject(state, event) if event.id in state.events else ""
        yield (
            event.time,
            step,
            f"{step} {subject}".strip(),
            _why(event),
            ", ".join(evidence) or f"{topic.path(topic.layout.ledger)}:{lines[event.id]}",
            next((str(data[key]) for key in _RESULT if key in data), "recorded"),
        )


def steps_tsv(topic: Topic) -> str:
    return "".join(line + "\n" for line in (HEADER, *map(to_line, step_rows(topic))))
