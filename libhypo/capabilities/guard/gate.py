"""The approval gate: a change to an acceptance surface waits for the user's word."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Iterable, Sequence

from libhypo.capabilities.guard.base import origin_of_topic, surfaces_of
from libhypo.capabilities.guard.capability import Accept
from libhypo.capabilities.guard.scan import Result, Start, scan
from libhypo.capabilities.guard.views import open_findings
from libhypo.errors import HypoError, Refused, UsageError
from libhypo.git.objects import Objects
from libhypo.loop.content import source
from libhypo.loop.edits import source_paths
from libhypo.loop.origin import Origin, origin_of_fix
from libhypo.protocol import rules
from libhypo.protocol.events import Event
from libhypo.protocol.state import IN_REPAIR, State
from libhypo.source.path_kinds import is_under
from libhypo.source.snapshot import fingerprint
from libhypo.topic.leftovers import Leftovers
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.document import Block, Code, Heading, Items, Para, Span, Text
from libhypo.views.labels import Labels

_SHOWN = 20


def _kept_paths(state: State, event: Event) -> list[str]:
    """The source that passed the gate with this event: an approved fix, a verified unit, or a unit's check."""
    if event.data.get("decision") == "approve" and event.data["of"] in state.events:
        event = state.events[event.data["of"]]
    elif event.kind == "attempt" or event.data.get("result", "verified") != "verified":
        return []
    is_work = event.kind == "attempt" or event.kind.startswith("units.")
    return [file["path"] for file in event.data.get("files", ())] if is_work else []


def consents(state: State) -> list[Event]:
    """The acceptances in force. One that was given in advance is spent by the first approval that uses it."""
    live: list[Event] = []
    if "guard" in state.extra:
        own = {event.id for event in state.extra["guard"] if event.kind == "guard.accept"}
        for event in state.events.values():
            if event.id in own:
                live.append(event)
            elif live and (kept := _kept_paths(state, event)):
                live = [
                    one for one in live if one.data["files"] or not any(is_under(p, [one.data["path"]]) for p in kept)
                ]
    return live


def _unaccepted(topic: Topic, surfaces: Iterable[str]) -> list[str]:
    live = [event.data for event in consents(topic.state)]
    in_advance = [data["path"] for data in live if not data["files"]]
    seen = {pair for data in live for pair in data["files"].items()}
    return sorted(
        p for p in set(surfaces) if not is_under(p, in_advance) and (p, fingerprint(topic.root, p)) not in seen
    )


def _accept_command(paths: Sequence[str]) -> str:
    return "git hypo decide accept " + shlex.join(
        ("./" if path.startswith("-") else "") + path for path in paths[:_SHOWN]
    )


def require_accepted(topic: Topic, paths: Collection[str], then: str = "run this command again") -> None:
    """Refuse if any of these changed paths is a surface whose present content the user has not accepted."""
    surfaces = surfaces_of(topic)
    if waiting := _unaccepted(topic, (path for path in paths if path in surfaces)):
        more = f" and {len(waiting) - 5} more" if len(waiting) > 5 else ""
        raise Refused(
            "acceptance-surface",
            f"only the user approves a change to an acceptance surface ({surfaces.source}): "
            f"{', '.join(waiting[:5])}{more}",
            f"if the user agrees to the change as it is now: {_accept_command(waiting)}\nthen {then}",
        )


def require_fix_accepted(topic: Topic, attempt: Event) -> None:
    """An edit that `--path` left out of the fix counts too: the fix's runs saw it."""
    leftovers = Leftovers(topic)
    others = [path for path in attempt.data["left_out"] if not leftovers.is_leftover(path)]
    who = "" if topic.state.solo else " --as REVIEWER"
    require_accepted(
        topic,
        [
            *(file["path"] for file in attempt.data["files"]),
            *Objects(topic.checkout.exact, "").committed("HEAD", others),
        ],
        f"approve: git hypo review approve{who} -m LEARNING\nelse send it back, with no strike, "
        f"and undo that edit: git hypo review rework{who} -m WHY",
    )


def _start(topic: Topic, origin: Origin) -> Start:
    objects = Objects(topic.private.reader(), "")
    blobs = objects.blobs(origin.entries.values()) if origin.entries else {}
    return Start(origin.anchor, {path: blobs[entry] if entry else None for path, entry in origin.entries.items()})


def _scan_work(topic: Topic, acceptance_only: bool) -> Result:
    """The fix that is under way, else all of the topic's work."""
    origin = origin_of_fix(topic) if topic.state.phase in IN_REPAIR else origin_of_topic(topic)
    return scan(topic.checkout, _start(topic, origin), acceptance_only=acceptance_only)


def _committed_since_approval(topic: Topic) -> list[str]:
    """What was committed by hand, for the fix or the unit that is under way."""
    state = topic.state
    if state.phase in IN_REPAIR:
        anchor = origin_of_fix(topic).anchor
    else:
        anchor = origin_of_topic(topic).anchor if "units" in state.extra else "HEAD"
    kept = (
        set() if state.phase in IN_REPAIR else {p for event in state.events.values() for p in _kept_paths(state, event)}
    )
    return [
        change.path
        for change in Objects(topic.checkout.exact, "").differences(anchor, "HEAD")
        if change.path not in kept
    ]


def accept(topic: Topic, typed: Sequence[str], message: str = "") -> list[Event]:
    """Accept the changed surfaces at these paths, as they are now. Where none has changed, the next change."""
    with writing(topic) as draft:
        rules.allow(topic.state, "any")
        surfaces, dirty = surfaces_of(topic), source(topic).dirty
        changed = [path for path in sorted({*dirty, *_committed_since_approval(topic)}) if path in surfaces]
        events = []
        for name in dict.fromkeys(typed):
            # A refusal prints paths from the root, and they have to work from any folder.
            path = name if name in changed else source_paths(topic, [name])[0]
            files = {one: fingerprint(topic.root, one) for one in changed if is_under(one, [path])}
            if not (files or path in surfaces or path + "/" in surfaces):
                raise UsageError(
                    "not-a-surface",
                    f"{path or '.'} is no acceptance surface ({surfaces.source}), and holds none that has changed",
                    _accept_command(changed) if changed else "nothing waits to be accepted: git hypo status",
                )
            events.append(draft.add("guard.accept", Accept(path=path, files=files, message=message)))
        return events


def brief_blocks(topic: Topic) -> list[Block]:
    """For the reviewer: what a scan of the work finds now, and the findings that are still open."""
    items: list[Text] = []
    try:
        try:
            result = _scan_work(topic, acceptance_only=False)
        except HypoError as error:
            if error.code != "no-scan-extra":
                raise
            result = _scan_work(topic, acceptance_only=True)
            items.append(f"The code was not scanned: {error.message}; {error.hint.splitlines()[0]}")
    except HypoError as error:
        return [Heading(2, "Scan"), Para(f"The scan could not run: {error.message}")]
    leftovers = Leftovers(topic)
    touched = [path for path in result.acceptance_changes if not leftovers.is_leftover(path)]
    waiting = _unaccepted(topic, touched)
    for path in touched:
        word: list[str | Span] = (
            ["waits for the user: ", Code(_accept_command([path]))] if path in waiting else ["accepted"]
        )
        items.append([Code(path), ": acceptance-surface, ", *word])
    items += [[Code(f"{one.path}:{one.line}"), f": {one.kind}: ", Code(one.text)] for one in result.findings]
    items += [["not scanned: ", Code(path), f" ({why})"] for path, why in result.not_scanned.items()]
    if len(items) > _SHOWN:
        items[_SHOWN:] = [[f"{len(items) - _SHOWN} more: ", Code(f"git hypo scan --base {result.merge_base[:12]}")]]
    items += open_findings(topic.state, Labels())[:_SHOWN]
    return [Heading(2, "Scan and findings"), Items(items)] if items else []
