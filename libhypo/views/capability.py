"""What a capability adds to the pages, briefs and reports. Every method is pure, and its default adds nothing."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from libhypo.protocol.events import Event
from libhypo.protocol.state import State
from libhypo.suggestions import Suggestion
from libhypo.views.document import Block, Strong, Text
from libhypo.views.labels import Labels


class Description(NamedTuple):
    """One event, for whatever lists events."""

    subject: str = ""
    reason: str = ""
    result: str = ""
    headline: str = ""  # for a postmortem's timeline, in the topic's language; empty unless it is a finding
    changed_paths: Sequence[str] = ()  # source that a rollback or a hook changed
    is_setback: bool = False  # the work was sent back
    counts_as_round: bool = False


class Duty(NamedTuple):
    """What a role has to do next, for its brief."""

    text: str
    commands: Sequence[Suggestion] = ()  # they go before those of the next step
    full_forms: Mapping[Suggestion, Sequence[Suggestion]] = {}  # what takes the place of a next step's command


class Weighted(NamedTuple):
    """A part of a brief, and its claim on the room that is short. With no weight, it is never cut."""

    blocks: Sequence[Block]
    weight: int


class Weighing(NamedTuple):
    """What evidence from outside the rounds says of a hypothesis."""

    strength: Strong
    evidence: Sequence[Text]  # the strongest on the side that decides
    is_refuted: bool = False
    is_provisional: bool = False  # it leads, but doubt is high
    is_the_cause: bool = False  # or is merged with it


class Views:
    def describe(self, state: State, event: Event, tr: Labels) -> Description:
        """Describe one of the capability's own events."""
        return Description(reason=event.data.get("message", ""))

    def facts(self, state: State) -> Mapping[str, Any]:
        """Return more keys for the JSON of every step. A `phase` among them replaces the loop's."""
        return {}

    def board(self, state: State) -> Sequence[Block]:
        return ()

    def status(self, state: State) -> Sequence[Block]:
        return ()

    def snapshots(self, state: State) -> Sequence[str]:
        """Return the names of the pages that it writes on request. In a merge, ours stands until the next."""
        return ()

    def duty(self, state: State, role: str) -> Duty | None:
        """Return the duty of the role whose turn it is. It is asked between rounds, of every capability."""
        return None

    def brief(self, state: State, role: str) -> Iterable[Weighted]:
        return ()

    def summary(self, state: State) -> Sequence[Block]:
        """Return a section for the story and the reports."""
        return ()

    def works(self, state: State) -> Sequence[Text]:
        """Return a line for each piece of its work, for the story and the reports."""
        return ()

    def checks(self, state: State) -> Iterable[tuple[str, Event]]:
        """Return the runs of its checks before any change, each with a name. Kept changes supply the runs after."""
        return ()

    def risks(self, state: State) -> Sequence[Text]:
        return ()

    def weighings(self, state: State, tr: Labels) -> Mapping[int, Weighing]:
        """Return, by number, the hypotheses that it has weighed and that no round has settled."""
        return {}

    def statuses(self, state: State) -> Mapping[str, str]:
        """Return the status of each piece of its work, by id. They count towards the report's status."""
        return {}

    def open_defects(self, state: State) -> Sequence[str]:
        """Return the ids of proven defects that keep a solved topic from PASS."""
        return ()
