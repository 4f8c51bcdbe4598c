"""What scripts and programs relied on in the first release is still there. More may be added."""

import json

import pytest

from libhypo import errors
from libhypo.loop import board
from libhypo.loop.start import start
from libhypo.topic.topic import open_topic
from tests.formats.surface import GOLDEN, SCRIPTS, observe, signatures

RELEASED = json.loads(GOLDEN.read_text())


@pytest.mark.parametrize("script", SCRIPTS)
def test_exit_statuses_error_codes_and_keys(p, script):
    found, wanted = {}, {}
    for number, (step, status, code, keys) in enumerate(observe(p, script), 1):
        label = f"{number} {step}"
        old_status, old_code, groups = RELEASED[script][label]
        old_keys = {key for group in groups.split() for key in RELEASED["keys"][group].split()}
        found[label] = {"exit": status, "error": code, "lost keys": sorted(old_keys - keys)}
        wanted[label] = {"exit": old_status, "error": old_code, "lost keys": []}
    assert found == wanted and found.keys() == RELEASED[script].keys()


def test_documented_names_take_the_same_arguments(p):
    found = signatures(p)
    assert {name: found[name][: len(old)] for name, old in RELEASED["library"].items()} == RELEASED["library"]
    added = [(name, new) for name, old in RELEASED["library"].items() for new in found[name][len(old) :]]
    assert [(name, new) for name, new in added if "=" not in new and not new.startswith("*")] == []


def test_errors_keep_their_categories():
    statuses = {"HypoError": 4, "Negative": 1, "UsageError": 2, "Refused": 3, "Failed": 4, "Damaged": 4, "TooNew": 4}
    for name, status in statuses.items():
        error = getattr(errors, name)("code", "message", "hint")
        assert (error.code, error.message, error.hint, error.exit_status) == ("code", "message", "hint", status)
        assert isinstance(error, errors.HypoError) and isinstance(error, errors.Failed) == (
            name in ("Failed", "Damaged", "TooNew")
        )


def test_documented_attributes(p, in_process, monkeypatch):
    monkeypatch.chdir(p.root)
    topic = start("total", {"symptom": "totals are low"})
    reader = open_topic(name="total")
    assert board.add(topic, {"claim": "a slice", "criterion": "it shows"}).data["hypothesis"] == 1
    reader.refresh()
    assert reader.root == p.status()["worktree"] and reader.state.standing == "open" and reader.state.hypotheses
