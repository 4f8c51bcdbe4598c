"""Codex's default sandbox: a read-only .git, no sockets, and a login shell."""

import re

from tests.clients.solution import STEPS
from tests.project import FIXED

SERVE = """python -c 'import socket; socket.create_server(("127.0.0.1", 0))'"""


def test_a_topic_goes_from_start_to_close_in_a_chat_and_is_committed_afterwards(p, codex, model):
    codex.install("skill")
    steps = ["git hypo start low --once --autonomous -- pytest -q"]
    for phase, commands in STEPS.items():
        steps += (f"export HYPO_ACTOR={'reviewer' if 'review' in phase else 'author'}; {one}" for one in commands)
    head = p.git("rev-parse", "HEAD")
    codex.chat("WORK", [codex.shell(f"{step} || echo FAILED$?") for step in steps])
    assert "low is closed as solved" in model.heard() and not re.search(r"FAILED\d", model.heard())
    assert p.git("rev-parse", "HEAD") == head
    p.hypo("commit")
    assert p.git("show", "HEAD:shop.py") == FIXED and p.dirt() == [] and "**PASS**" in p.hypo("report").stdout


def test_a_denial_is_no_evidence(p, codex):
    codex.install("skill")
    p.start("--autonomous", "--once").hypo("round", "H1")
    p.run("sh", "-c", SERVE)
    codex.chat("WORK", [codex.shell(f"git hypo probe -- {SERVE}"), codex.shell("git hypo verdict true -m red")])
    p.hypo("commit")
    assert [(run["outcome"], run["reason"]) for run in p.runs("probe")] == [("broken", "denied")]
    assert p.phase() == "diagnosis"
