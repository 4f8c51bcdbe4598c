"""The events of a ledger as a graph. Order is causal: never by clock, nor by place in the file."""

from libhypo.errors import RESTORE, Damaged, TooNew
from libhypo.ledger.codec import decode
from libhypo.protocol.events import Event
from libhypo.protocol.fold import fold
from libhypo.protocol.state import State

_CONFLICT_MARKERS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")


class History:
    """The events of one ledger file. `name` is the file's name, for messages."""

    def __init__(self, name: str, content: bytes, strict: bool = False) -> None:
        self.name = name
        self.events: dict[str, Event] = {}
        self.lines: dict[str, bytes] = {}
        self.has_markers = False
        self.journaled = 0  # how many of the first events the journal has
        self.include(content, strict)

    def include(self, content: bytes, strict: bool = False) -> None:
        """Add the events of another copy of the ledger."""
        known = set(self.lines.values())
        for number, line in enumerate(content.removeprefix(b"\xef\xbb\xbf").split(b"\n"), 1):
            if line.startswith(_CONFLICT_MARKERS):
                self.has_markers = True
            elif (line := line.strip()) and not (known and line in known):
                try:
                    event = decode(line, strict)
                except (Damaged, TooNew) as error:
                    why = error.message
                    raise type(error)(
                        error.code, f"{self.name}:{number}: {why}", error.hint, line=number, reason=why
                    ) from None
                self.events[event.id], self.lines[event.id] = event, line
        self.heads = self._check_chain()

    def _check_chain(self) -> list[str]:
        parents = {parent for event in self.events.values() for parent in event.parents}
        if lost := parents - self.events.keys():
            raise self.damaged(f"the chain is broken: event {min(lost)[:20]} is named as a parent, but is missing")
        if any((event.kind == "start") == bool(event.parents) for event in self.events.values()):
            raise self.damaged("the chain is broken: only a start has no parent")
        if not self.events:
            raise self.damaged("it holds no event")
        return [key for key in self.events if key not in parents]

    def damaged(self, why: str) -> Damaged:
        return Damaged("damaged-ledger", f"{self.name}: {why}", RESTORE, reason=why)

    @property
    def is_diverged(self) -> bool:
        return len(self.heads) > 1 or self.has_markers

    def line(self, head: str) -> list[Event]:
        """Return the events from the start to `head`, by first parents."""
        found = [self.events[head]]
        while found[-1].parents:
            found.append(self.events[found[-1].parents[0]])
            if len(found) > len(self.events):
                raise self.damaged("the chain is a loop")
        return found[::-1]

    def state(self, head: str | None = None) -> State:
        """Return the state at `head`. By default at the first head, which after a merge is ours."""
        line = self.line(head or self.heads[0])
        others = {}
        if len(line) < len(self.events) and any(event.kind in ("carry", "reconcile") for event in line):
            mine = {event.id for event in line}
            others = {key: event for key, event in self.events.items() if key not in mine}
        try:
            return fold(line, others)
        except (LookupError, ValueError) as error:
            raise self.damaged(f"an event refers to something that is not there ({error})") from None

    def append(self, event: Event, line: bytes) -> None:
        self.events[event.id], self.lines[event.id] = event, line.rstrip()
        self.heads = [event.id, *(head for head in self.heads if head not in event.parents)]

    def content(self, through: str | None = None) -> bytes:
        """Return the file's bytes, up to and with one event."""
        lines = list(self.lines.values())
        return b"\n".join(lines[: list(self.lines).index(through) + 1] if through else lines) + b"\n"
