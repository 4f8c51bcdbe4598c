"""What a topic found out, in brief, and all of its words that a search looks at."""

from collections.abc import Iterator

from libhypo.protocol import capability
from libhypo.protocol.capability import kept_changes
from libhypo.protocol.events import Event, Run
from libhypo.protocol.state import State
from libhypo.topic.failure import failed_tests
from libhypo.views.document import one_line

_BEFORE, _SHOWN = 40, 140  # characters of a long text: ahead of a match, and in all


def causes(state: State) -> list[str]:
    """Return the claims that explain it. With none, the closing words of a topic that was not given up."""
    claims = [hypothesis.claim for hypothesis in capability.causes(state)]
    closing = state.closing if state.ending != "abandoned" else None
    return claims or ([closing.data["message"]] if closing else [])


def ruled_out(state: State) -> list[str]:
    return [hypothesis.claim for hypothesis in state.hypotheses.values() if hypothesis.status == "ruled-out"]


def failures(state: State) -> list[Run]:
    """Return the runs in which the reproduction failed before any fix."""
    runs = (event.data for event in state.outside if event.kind == "run")
    return [run for run in runs if (run["role"], run["outcome"]) == ("baseline", "red")]


def _attempts(state: State) -> list[Event]:
    tried = [attempt for round_ in state.rounds.values() for attempt in round_.attempts]
    return [*tried, *(kept.attempt for kept in kept_changes(state))]


def changed_files(state: State) -> list[str]:
    """Return the files that a fix or a unit changed, or that a fix tried to."""
    return sorted({file["path"] for attempt in _attempts(state) for file in attempt.data["files"]})


def _texts(state: State) -> Iterator[tuple[str, str]]:
    yield "topic", state.name
    yield "symptom", state.framing.get("symptom", "")
    yield from (("claim", hypothesis.claim) for hypothesis in state.hypotheses.values())
    for round_ in state.rounds.values():
        yield from (("verdict", event.data["message"]) for event in round_.of_kind("verdict"))
        yield from (("review", event.data["message"]) for event in round_.of_kind("review"))
    yield from (("fix", attempt.data.get("message", "")) for attempt in _attempts(state))
    yield from (("closing", entry.event.data["message"]) for entry in state.log if entry.event.kind == "close")
    for run in failures(state):
        yield from (("failure", text) for text in (run.get("excerpt", ""), *failed_tests(run)))
    yield "reproduction", state.framing.get("repro", "")
    yield from (("file", path) for path in changed_files(state))


def search(state: State, wanted: str) -> list[tuple[str, str]]:
    """Return each (field, text) that holds `wanted`, whatever its case and spacing. A long text is cut round it."""
    needle, found = one_line(wanted).casefold(), []
    for field, text in _texts(state):
        if (place := (line := one_line(text)).casefold().find(needle)) >= 0:
            start = max(0, place - _BEFORE) if len(line) > _SHOWN else 0
            found.append((field, one_line("…" * bool(start) + line[start:], max(_SHOWN, _BEFORE + len(needle) + 2))))
    return list(dict.fromkeys(found))
