"""The approval gate: a change to an acceptance surface waits for the user's word."""

import shlex
from collections.abc import Collection, Iterable, Sequence

from libhypo.capabilities.guard.base import base_of_topic, surfaces_of
from libhypo.capabilities.guard.events import Accept
from libhypo.changes.base import base_of_fix
from libhypo.errors import NeedsConsent, UsageError, first_few
from libhypo.git.objects import Objects
from libhypo.loop.commands import source_paths
from libhypo.protocol import rules
from libhypo.protocol.capability import has_plan, kept_paths
from libhypo.protocol.events import Event
from libhypo.protocol.state import IN_REPAIR, State
from libhypo.source.path_kinds import is_under
from libhypo.source.snapshot import fingerprint
from libhypo.suggestions import Suggestion
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing

_MAX_LISTED = 20


def consents(state: State) -> list[Event]:
    """Return the acceptances in force. One that was given in advance is spent by the first approval that uses it."""
    own = {event.id for event in state.events_of("guard") if event.kind == "guard.accept"}
    live: list[Event] = []
    for event in state.events.values() if own else ():
        if event.id in own:
            live.append(event)
        elif live and (kept := kept_paths(state, event)):
            live = [one for one in live if one.data["files"] or not any(is_under(p, [one.data["path"]]) for p in kept)]
    return live


def unaccepted(topic: Topic, surfaces: Iterable[str]) -> list[str]:
    live = [event.data for event in consents(topic.state)]
    in_advance = [data["path"] for data in live if not data["files"]]
    seen = {pair for data in live for pair in data["files"].items()}
    return sorted(
        p for p in set(surfaces) if not is_under(p, in_advance) and (p, fingerprint(topic.root, p)) not in seen
    )


def accept_command(paths: Sequence[str]) -> Suggestion:
    return Suggestion(
        "decide accept", shlex.join(f"./{path}" if path[0] == "-" else path for path in paths[:_MAX_LISTED])
    )


def require_accepted(topic: Topic, paths: Collection[str], then: str) -> None:
    """Refuse if any of these changed paths is a surface whose present content the user has not accepted."""
    surfaces = surfaces_of(topic)
    if waiting := unaccepted(topic, (path for path in paths if path in surfaces)):
        raise NeedsConsent(
            "acceptance-surface",
            f"only the user approves a change to an acceptance surface ({surfaces.source}): {first_few(waiting)}",
            f"if the user agrees to the change as it is now: {accept_command(waiting)}\nthen {then}",
            accept_command(waiting),
        )


def _committed_since_approval(topic: Topic) -> list[str]:
    """Return what was committed by hand, for the fix or the unit that is under way."""
    state, objects = topic.state, Objects(topic.checkout.exact)
    if state.phase in IN_REPAIR:
        return [change.path for change in objects.differences(base_of_fix(topic).commit, "HEAD")]
    if not has_plan(state):
        return []
    kept = {path for event in state.events.values() for path in kept_paths(state, event)}
    changes = objects.differences(base_of_topic(topic).commit, "HEAD")
    return [change.path for change in changes if change.path not in kept]


def accept(topic: Topic, names: Sequence[str], message: str = "") -> list[Event]:
    """Accept the changed surfaces at these paths, as they are now. Where none has changed, the next change."""
    with writing(topic) as draft:
        rules.allow(topic.state, "any")
        surfaces, dirty = surfaces_of(topic), topic.sources.snapshot().dirty
        changed = [path for path in sorted({*dirty, *_committed_since_approval(topic)}) if path in surfaces]
        events = []
        for name in dict.fromkeys(names):
            # A refusal prints paths from the root, and they have to work from any folder.
            path = name if name in changed else source_paths(topic, [name])[0]
            files = {one: fingerprint(topic.root, one) for one in changed if is_under(one, [path])}
            if not (files or path in surfaces or path + "/" in surfaces):
                raise UsageError(
                    "not-a-surface",
                    f"{path or '.'} is no acceptance surface ({surfaces.source}), and holds none that has changed",
                    accept_command(changed) if changed else "nothing waits to be accepted: git hypo status",
                )
            events.append(draft.add("guard.accept", Accept(path=path, files=files, message=message)))
        return events
