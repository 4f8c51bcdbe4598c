"""A topic's own steps, in the columns of a trail."""

from collections.abc import Iterator

from libhypo.capabilities.trail.cells import to_line
from libhypo.capabilities.trail.table import HEADER
from libhypo.protocol.capability import values_of
from libhypo.protocol.events import RunId
from libhypo.protocol.fold import stored_files
from libhypo.protocol.ids import short
from libhypo.topic.topic import Topic
from libhypo.views.describe import describe
from libhypo.views.labels import Labels


def step_rows(topic: Topic) -> Iterator[tuple[str, ...]]:
    """Yield a row for each event. Its evidence is the runs and files that it rests on, else its ledger line."""
    state, lines = topic.state, {key: line for line, key in enumerate(topic.history.events, 1)}
    for event in sorted(topic.history.events.values(), key=lambda event: event.time):
        data, is_run = event.data, event.kind == "run"
        evidence = [f"run {short(run)}" for run in ([event.id] if is_run else values_of(event.kind, data, RunId))]
        evidence += [topic.path(file["path"]) for file in stored_files(event) if not is_run]
        step = data["role"] if is_run else event.kind.replace(".", " ")
        found = describe(state, event, Labels())
        subject = found.subject if event.id in state.events else ""
        yield (
            event.time,
            step,
            f"{step} {subject}".strip(),
            found.reason,
            ", ".join(evidence) or f"{topic.path(topic.layout.ledger)}:{lines[event.id]}",
            found.result or "recorded",
        )


def steps_tsv(topic: Topic) -> str:
    return "".join(line + "\n" for line in (HEADER, *map(to_line, step_rows(topic))))
