"""How a capability joins the protocol, and how the core finds it.

A capability is a package whose module `capability` holds a `CAPABILITY`. It owns the events of kind `PACKAGE.*`. Its
class derives from `Capability`, and at need from `views.capability.Views` and `topic.capability.StepHooks`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from libhypo.protocol.events import KINDS, Event, EventSpec, FileChange
from libhypo.protocol.requirements import Requirement
from libhypo.protocol.shapes import Route, routes, values_at
from libhypo.protocol.state import CONFIRMED, Hypothesis, State
from libhypo.suggestions import Suggestion

Part = TypeVar("Part")
_HOME = "libhypo.capabilities"
_PACKAGES: Mapping[str, Sequence[str]] = import_module(_HOME).PACKAGES
_FIELDS = {field for fields in _PACKAGES.values() for field in fields}
_ROUTES: dict[tuple[str, int], tuple[Route, ...]] = {}


class Next(NamedTuple):
    """Whose turn it is, and what they can type."""

    role: str
    commands: list[Suggestion]


class KeptChange(NamedTuple):
    """A change to the source that was approved, and still stands."""

    name: str
    attempt: Event  # it lists the files and the patch
    approval: Event  # the same event, where no review was needed


class Capability:
    """The pure part of a capability. Every default does nothing."""

    kinds: Mapping[str, EventSpec] = {}

    def check(self, state: State, kind: str, data: Any, actor: str) -> None:
        """Raise Refused if an event breaks a rule. The core's events come here too."""

    def next_step(self, state: State, default: Next) -> Next:
        return default

    def leads(self, state: State) -> bool:
        """Whether the next step is the capability's own, in place of a round."""
        return False

    def has_plan(self, state: State) -> bool:
        """Whether it changes the source between rounds. That passes the checkpoint, and can solve a topic."""
        return False

    def explanation(self, state: State) -> Hypothesis | None:
        """Return the hypothesis that its finished work gives as the cause, though no round has confirmed it."""
        return None

    def under_review(self, state: State) -> Sequence[Event]:
        """Return the attempts at the work that waits for a reviewer, the latest last."""
        return ()

    def kept_changes(self, state: State) -> Iterable[KeptChange]:
        return ()

    def lasting_checks(self, state: State) -> Iterable[Requirement]:
        """Return what has to hold when the topic is solved, as if nothing had been shown yet."""
        return ()

    def declared_work(self, state: State) -> Iterable[str]:
        """Return the paths that its kept changes were free to edit, though they may look like judges."""
        return ()

    def revised_checks(self, state: State) -> Iterable[FileChange]:
        """Return the edits to checks that it has committed apart from any change, in order."""
        return ()

    def kept_paths(self, state: State, event: Event) -> Sequence[str]:
        """Return the source paths that one of its own events committed."""
        return ()

    def carry(
        self, ours: State, theirs: State, events: Sequence[Event], numbers: Mapping[int, int]
    ) -> Iterable[tuple[str, Any]]:
        """Yield the (kind, data) that repeat here the `events` which only the other side of a merge has.

        `numbers` gives our number for each of their hypotheses.
        """
        return ()


@cache
def load(package: str) -> Capability:
    capability: Capability = import_module(f"{_HOME}.{package}.capability").CAPABILITY
    return capability


def _having(part: type[Part], packages: Iterable[str]) -> Iterator[Part]:
    return (capability for capability in map(load, packages) if isinstance(capability, part))


def every(part: type[Part]) -> Iterator[Part]:
    """Yield each capability that implements `part`, whether a topic uses it or not."""
    return _having(part, _PACKAGES)


def owner(part: type[Part], kind: str) -> Part | None:
    """Return the capability that owns a kind of event, if it implements `part`."""
    package, dot, _ = kind.partition(".")
    return next(_having(part, [package]), None) if dot and package in _PACKAGES else None


def active(part: type[Part], state: State, kind: str = "") -> Iterator[Part]:
    """Yield each capability that implements `part`, and that the topic uses or that owns `kind`."""
    if not state.capability_events and "." not in kind and _FIELDS.isdisjoint(state.fields):
        return iter(())
    used = (
        package
        for package, fields in _PACKAGES.items()
        if package in state.capability_events or not state.fields.isdisjoint(fields) or kind.startswith(package + ".")
    )
    return _having(part, used)


def spec_of(kind: str) -> EventSpec | None:
    """Return what a kind of event means, or None for a kind that this release lacks."""
    if kind in KINDS:
        return KINDS[kind]
    capability = owner(Capability, kind)
    return capability.kinds.get(kind) if capability else None


def routes_in(kind: str, wanted: Any) -> tuple[Route, ...]:
    """Return where values of one type can stand in an event's data."""
    key = kind, id(wanted)  # the fold asks for each event, and an annotated type is slow to hash
    if key not in _ROUTES:
        spec = spec_of(kind)
        _ROUTES[key] = routes(spec.shape, wanted) if spec else ()
    return _ROUTES[key]


def values_of(kind: str, data: Any, wanted: Any) -> list[Any]:
    """Return the values of one type in an event's data, such as its `Stored` files."""
    found: list[Any] = []
    for route in routes_in(kind, wanted):
        if route[0] in data:
            found += values_at(data, route)
    return found


def has_plan(state: State) -> bool:
    return any(capability.has_plan(state) for capability in active(Capability, state))


def leader(state: State) -> Capability | None:
    """Return the capability whose own step is next, if there is one."""
    return next((capability for capability in active(Capability, state) if capability.leads(state)), None)


def causes(state: State) -> list[Hypothesis]:
    """Return the hypotheses that rounds have confirmed. With none, the explanation that a capability has reached."""
    confirmed = [h for h in state.hypotheses.values() if h.status in CONFIRMED]
    return confirmed or [*filter(None, (one.explanation(state) for one in active(Capability, state)))]


def is_explained(state: State) -> bool:
    """Whether the cause is known, and the source is as it was."""
    return bool(causes(state)) and not has_changed_source(state)


def under_review(state: State) -> list[Event]:
    """Return the attempts at a capability's work that waits for a reviewer."""
    return [event for capability in active(Capability, state) for event in capability.under_review(state)]


def is_reviewing(state: State, actor: str) -> bool:
    """Whether work waits for a reviewer, and `actor` is not its author."""
    work = under_review(state)
    if state.phase.endswith("-review"):
        work = state.current.attempts[-1:] or state.current.of_kind("verdict")[-1:]
    return bool(work) and all(event.actor.casefold() != actor.casefold() for event in work)


def kept_changes(state: State) -> list[KeptChange]:
    """Return the fixes and other changes that stand, in the order in which they were made."""
    found = [KeptChange(one.name, state.events[one.fix.data["of"]], one.fix) for one in state.fixes if one.fix]
    found += [change for capability in active(Capability, state) for change in capability.kept_changes(state)]
    order = {key: index for index, key in enumerate(state.events)}
    return sorted(found, key=lambda change: (change.approval.time, order[change.approval.id]))


def has_changed_source(state: State) -> bool:
    """Whether a change that stands has edited a file. A topic is not solved without one."""
    return any(change.attempt.data["files"] for change in kept_changes(state))


def kept_paths(state: State, event: Event) -> Sequence[str]:
    """Return the source paths that an event committed."""
    if event.kind == "review" and event.data["decision"] == "approve":
        return [file["path"] for file in state.events.get(event.data["of"], event).data.get("files", ())]
    capability = owner(Capability, event.kind)
    return capability.kept_paths(state, event) if capability else ()
