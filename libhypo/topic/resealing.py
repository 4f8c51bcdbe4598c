"""Take text out of pending events. They get new ids, which is harmless while only the journal has them."""

import json
from collections.abc import Callable, Collection
from typing import Any

from libhypo.ledger.codec import seal
from libhypo.protocol.capability import routes_in
from libhypo.protocol.events import Event, Prose
from libhypo.protocol.ids import short
from libhypo.protocol.shapes import changed_at
from libhypo.topic.journal import FILES, LEDGER
from libhypo.topic.owed import pending_jobs
from libhypo.topic.topic import Topic


def _pending(topic: Topic) -> list[Event]:
    history = topic.history
    events = list(history.events.values())[topic.journal.load("published") or 0 :]
    if not events or history.is_diverged or history.journaled < len(history.events):
        return []
    tracked = topic.location.content()
    return [event for event in events if event.id.encode() not in tracked]


def forget_new_secrets(topic: Topic) -> None:
    """Redact pending events again, if they hold a secret that was not known when they were recorded."""
    events = _pending(topic)
    if events and topic.redactor.secret_in(b"\n".join(topic.history.lines[event.id] for event in events), True):

        def redacted(event: Event) -> Any:
            data = event.data
            for route in (*routes_in(event.kind, Prose), ("excerpt",), ("signature",)):
                data = changed_at(data, route, topic.redactor.output)
            return data

        _reseal(topic, events, redacted)


def forget_excerpts(topic: Topic, outputs: Collection[str]) -> None:
    """Drop from pending runs what they quote of these files."""

    def without(event: Event) -> Any:
        is_quoting = event.kind == "run" and event.data.get("output", {}).get("path") in outputs
        return {key: value for key, value in event.data.items() if not (is_quoting and key == "excerpt")}

    _reseal(topic, _pending(topic), without)


def _reseal(topic: Topic, events: list[Event], change: Callable[[Event], Any]) -> None:
    ids: dict[str, str] = {}
    lines, journal = dict(topic.history.lines), topic.journal

    def renamed(value: Any) -> Any:
        text = json.dumps(value)
        for old, new in ids.items():
            text = text.replace(old, new).replace(short(old), short(new))
        return json.loads(text)

    for event in events:
        sealed, line = seal(renamed(event.parents), event.time, event.actor, event.kind, renamed(change(event)))
        if sealed.id != event.id:
            ids[event.id], lines[event.id] = sealed.id, line.rstrip()
    if not ids:
        return
    # Whichever ledger a crash leaves, the jobs of the other one are void.
    jobs = pending_jobs(topic)
    journal.save("jobs", [*jobs, *renamed([job for job in jobs if job["event"] in ids])])
    earlier = journal.load("first-ids") or {}
    journal.save("first-ids", earlier | {new: earlier.get(old, old) for old, new in ids.items()})
    journal.write(LEDGER, b"\n".join(lines.values()) + b"\n")
    if trail := journal.read(FILES + topic.layout.trail):
        journal.write(FILES + topic.layout.trail, renamed(trail.decode("latin-1")).encode("latin-1"))
    topic.refresh()
    topic.listener.notice(f"text was taken out of steps that are in no commit yet, so {len(ids)} of them have new ids")
