"""Findings and acceptances, as the board and the commands show them."""

from __future__ import annotations

from libhypo.capabilities.guard.capability import Standing, standings
from libhypo.protocol.events import Event
from libhypo.protocol.ids import short
from libhypo.protocol.state import State
from libhypo.views.document import Block, Code, Heading, Items, Span, Strong, Text, one_line, separated
from libhypo.views.labels import Labels, labels_of

OPEN = ("reproduced", "pre-existing", "unreproduced")


def place(standing: Standing) -> str:
    data = standing.event.data
    return f"{data['path']}:{data['line']}"


def worded(standing: Standing, say: Labels) -> str:
    """Only a red run lets a finding be stated as a fact."""
    text = one_line(standing.event.data["message"])
    return f"{say('may be a defect')}{say.colon}{text}" if standing.status == "unreproduced" else text


def finding_line(standing: Standing, say: Labels) -> list[str | Span]:
    data = standing.event.data
    head: Text = [Strong(standing.name), f" [{data['severity']}] ", Code(place(standing)), " ", data["title"]]
    runs = [Code(short(run.id)) for run in standing.runs]
    return separated([head, say.toned(standing.status), worded(standing, say), *runs])


def open_findings(state: State, say: Labels) -> list[Text]:
    return [finding_line(standing, say) for standing in standings(state) if standing.status in OPEN]


def acceptance_line(event: Event, say: Labels) -> list[str | Span]:
    data = event.data
    word = (
        "this version is accepted by {actor}"
        if data["files"]
        else "accepted by {actor} in advance, for the next fix or unit that changes it"
    )
    paths = separated(map(Code, data["files"] or [data["path"]]), ", ")
    return separated([[*paths, say.colon, say(word, actor=event.actor)], one_line(data["message"])])


def board_blocks(state: State) -> list[Block]:
    say = labels_of(state)
    sections = {
        "Review findings": [finding_line(standing, say) for standing in standings(state)],
        "Accepted changes to acceptance surfaces": [
            acceptance_line(event, say) for event in state.extra["guard"] if event.kind == "guard.accept"
        ],
    }
    return [block for name, items in sections.items() if items for block in (Heading(2, say(name)), Items(items))]
