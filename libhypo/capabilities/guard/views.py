"""Findings and acceptances, as the board and the commands show them."""

from libhypo.capabilities.guard.statuses import OPEN, FindingStatus, finding_statuses
from libhypo.protocol.events import Event
from libhypo.protocol.ids import short
from libhypo.protocol.state import State
from libhypo.views.document import Block, Code, Heading, Items, Span, Strong, Text, code_list, one_line, separated
from libhypo.views.labels import Labels, labels_of


def location(finding: FindingStatus) -> str:
    data = finding.event.data
    return f"{data['path']}:{data['line']}"


def finding_message(finding: FindingStatus, tr: Labels) -> str:
    """Return a finding's message. Only a red run lets it be stated as a fact."""
    text = one_line(finding.event.data["message"])
    return f"{tr('may be a defect')}{tr.colon}{text}" if finding.status == "unreproduced" else text


def finding_line(finding: FindingStatus, tr: Labels) -> list[str | Span]:
    data = finding.event.data
    head: Text = [Strong(finding.name), f" [{data['severity']}] ", Code(location(finding)), " ", data["title"]]
    runs = [Code(short(run.id)) for run in finding.runs]
    return separated([head, tr.toned(finding.status), finding_message(finding, tr), *runs])


def open_findings(state: State, tr: Labels) -> list[Text]:
    return [finding_line(finding, tr) for finding in finding_statuses(state) if finding.status in OPEN]


def acceptance_line(event: Event, tr: Labels) -> list[str | Span]:
    data = event.data
    word = (
        "this version is accepted by {actor}"
        if data["files"]
        else "accepted by {actor} in advance, for the next fix or unit that changes it"
    )
    paths = code_list(data["files"] or [data["path"]])
    return separated([[*paths, tr.colon, tr(word, actor=event.actor)], one_line(data["message"])])


def acceptances(state: State, tr: Labels) -> list[Text]:
    return [acceptance_line(event, tr) for event in state.events_of("guard") if event.kind == "guard.accept"]


def board_blocks(state: State) -> list[Block]:
    tr = labels_of(state)
    sections: dict[str, list[Text]] = {
        "Review findings": [finding_line(finding, tr) for finding in finding_statuses(state)],
        "Accepted changes to acceptance surfaces": acceptances(state, tr),
    }
    return [block for name, items in sections.items() if items for block in (Heading(2, tr(name)), Items(items))]
