"""v1/ is a real archive in format 1. Every later release has to open it, whole. Never regenerate it."""

import json
import shutil

import jsonschema

from libhypo.protocol.events import KINDS
from tests.project import ROOT

ARCHIVE = ROOT / "tests/formats/v1"


def test_it_verifies_and_reads(p):
    shutil.copytree(ARCHIVE / "docs", p.root / "docs")
    p.hypo("verify")
    status = p.json("status", "-t", "loop")
    assert status["state"] == "solved"
    assert {h["id"]: h["status"] for h in status["hypotheses"]} == {
        "H1": "ruled-out",
        "H2": "fixed",
        "H3": "inconclusive",
        "H4": "pending",
        "H5": "ruled-out",
    }
    assert [row["id"] for row in p.json("trace", "-t", "why")["ranking"]][0] == "H1"
    assert p.json("status", "-t", "plan")["state"] == "solved"
    assert p.json("start", "loop", "--in-place")["round"] == status["round"]


def test_its_events_fit_the_schema():
    validator = jsonschema.Draft202012Validator(json.loads((ROOT / "libhypo/ledger/event.schema.json").read_text()))
    events = [json.loads(line) for file in ARCHIVE.rglob("*-ledger.jsonl") for line in file.read_bytes().splitlines()]
    for event in events:
        validator.validate(event)
    assert not validator.is_valid(events[0] | {"data": {}})
    assert KINDS.keys() - {event["kind"] for event in events} <= {"stale", "waive", "withhold"}
