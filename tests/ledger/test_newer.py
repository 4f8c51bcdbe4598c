"""What a later release wrote is reported as newer. What no release could write is damage."""

import hashlib
import json

import pytest

EVIDENCE = {"claim": "x", "bears": [], "sources": []}
NEWER = {
    "a role": lambda event: event["data"].update(role="later"),
    "an outcome": lambda event: event["data"].update(outcome="later"),
    "a field": lambda event: event["data"].update(later=1),
    "a field further in": lambda event: event["data"]["check"].update(later=1),
    "a value further in": lambda event: event["data"]["check"].update(metric={"pattern": "x", "red": "later"}),
    "a value in a list": lambda event: event.update(kind="cost", data={"round": 1, "signals": ["x"], "message": ""}),
    "a number": lambda event: event.update(kind="trace.evidence", data=EVIDENCE | {"tier": 7}),
    "a kind": lambda event: event.update(kind="later"),
    "a capability": lambda event: event.update(kind="later.step"),
    "a capability's kind": lambda event: event.update(kind="units.later"),
    "a key of the event": lambda event: event.update(signature="x"),
    "a version": lambda event: event.update(v=2),
}
DAMAGED = {
    "a missing field": lambda event: event["data"].pop("outcome"),
    "a wrong type": lambda event: event["data"].update(role=1),
    "a path that leaves": lambda event: event["data"]["check"].update(cwd="../x"),
}


@pytest.mark.parametrize("name", [*NEWER, *DAMAGED])
def test_a_correctly_hashed_event(p, name):
    p.open("--once", "--repro", "false")
    event = p.events()[-1]
    event["parents"] = [event.pop("id")]
    (NEWER | DAMAGED)[name](event)
    body = json.dumps(event, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    with p.ledger.open("a") as ledger:
        ledger.write(f'{{"id":"{hashlib.sha256(body.encode()).hexdigest()[:20]}",{body[1:]}\n')
    assert p.error("status", code=4) == ("newer-format" if name in NEWER else "damaged-ledger")
    problems = p.json("verify", cwd=p.work, code=1)["problems"]
    assert [(one["kind"], one["line"]) for one in problems] == [("newer" if name in NEWER else "damaged", 3)]
