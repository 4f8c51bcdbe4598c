"""One event to one line, and back. gitformat-hypo(5) describes the format."""

import json
from hashlib import sha256
from typing import Any, NoReturn

from libhypo.errors import RESTORE, Damaged, TooNew, UsageError
from libhypo.protocol.capability import spec_of
from libhypo.protocol.events import FORMAT_VERSION, Event
from libhypo.protocol.shapes import checker

ID_LENGTH = 20
EVENT_LIMIT = 4 << 20

_BODY = len('{"id":"",') + ID_LENGTH
_KEYS = {"id", "actor", "data", "kind", "parents", "time", "v"}
_dumps = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode


def _canonical(body: dict[str, Any]) -> bytes:
    # A file name that is not UTF-8 arrives with lone surrogates, which JSON can only hold as escapes.
    return _dumps(body).encode(errors="backslashreplace")


def _digest(canonical: bytes) -> str:
    return sha256(canonical).hexdigest()[:ID_LENGTH]


def seal(parents: list[str], time: str, actor: str, kind: str, data: Any) -> tuple[Event, bytes]:
    """Return a new event, and its line. Nothing is written that `decode` would turn away."""
    spec = spec_of(kind)
    if wrong := checker(spec.shape)(data) if spec else " is not a kind of event":
        raise UsageError("bad-value", f"{kind}{wrong}", "correct that value, and run the command again")
    canonical = _canonical(
        {"actor": actor, "data": data, "kind": kind, "parents": parents, "time": time, "v": FORMAT_VERSION}
    )
    if len(canonical) > EVENT_LIMIT - _BODY:
        raise UsageError(
            "event-too-large",
            f"this step would record over {EVENT_LIMIT >> 20} MiB",
            "record less at once; long text belongs in a file: git hypo proof FILE --purpose notes",
        )
    event = Event(_digest(canonical), parents, time, actor, kind, data)
    return event, b'{"id":"%s",%s\n' % (event.id.encode(), canonical[1:])


def _no_float(text: str) -> NoReturn:
    raise ValueError(f"the number {text[:20]} is not an integer")


def _no_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) != len(pairs):
        raise ValueError("a key stands twice")
    return value


_quick = json.JSONDecoder(parse_float=_no_float, parse_constant=_no_float).decode
_strict = json.JSONDecoder(parse_float=_no_float, parse_constant=_no_float, object_pairs_hook=_no_duplicates).decode


def decode(line: bytes, strict: bool = False) -> Event:
    """Read one line. What a correctly hashed event holds and this release lacks is newer, not damaged.

    A line whose bytes hash to its id is as we wrote it. Any other, and all if `strict`, is hashed by value.
    """
    if len(line) > EVENT_LIMIT:
        raise _damaged(f"the event is over the limit of {EVENT_LIMIT >> 20} MiB")
    is_ours = not strict and line[7 : _BODY - 2] == _digest(b"{" + line[_BODY:]).encode()
    try:
        value = (_quick if is_ours else _strict)(line.decode())
    except (ValueError, RecursionError) as error:
        raise _damaged(f"this is not a whole JSON value ({error})") from None
    if type(value) is not dict or type(value.get("v")) is not int or value["v"] < 1:
        raise _damaged("this is not an event")
    if value["v"] > FORMAT_VERSION:
        raise _too_new(f"format version {value['v']}")
    if not value.keys() >= _KEYS:
        raise _damaged(f"the event lacks the key {min(_KEYS - value.keys())!r}")
    event = Event(value.pop("id"), value["parents"], value["time"], value["actor"], value["kind"], value["data"])
    if not is_ours and event.id != _digest(_canonical(value)):
        raise _damaged("the event was changed: its content does not hash to its id")
    if not (
        type(event.id) is type(event.time) is type(event.actor) is type(event.kind) is str
        and type(event.parents) is list
        and all(type(parent) is str for parent in event.parents)
    ):
        raise _damaged("the event's id, parents, time, actor or kind has the wrong type")
    if len(value) >= len(_KEYS):
        raise _too_new(f"the key {min(value.keys() - _KEYS)[:40]!r}")
    spec = spec_of(event.kind)
    if spec is None:
        raise _too_new(f"an event of kind {event.kind[:40]!r}")
    if wrong := checker(spec.shape)(event.data):
        if wrong.is_unknown:
            raise _too_new(f"a field or a value that this release lacks ({event.kind}{wrong.path[:80]})")
        raise _damaged(f"{event.kind}{wrong}")
    return event


def _damaged(why: str) -> Damaged:
    return Damaged("damaged-ledger", why, RESTORE)


def _too_new(what: str) -> TooNew:
    return TooNew("newer-format", f"this is newer than the tool: it holds {what}", "upgrade git-hypo")
