"""When rounds stop, the user is advised, and can take up a fix that they had put off."""

import shlex

from libhypo.ledger.history import History
from libhypo.views.briefing import escalation_report
from libhypo.views.plain import plain
from tests.project import FIXED, ONCE, RED, ROOT, UNMEASURED, python

NOTES = python("assert open('notes.txt').read() == 'mended'")


def defer(p, hypothesis, probe):
    """Confirm a hypothesis of a solo topic, and put its fix off."""
    p.hypo("round", hypothesis, "--", *probe, env=UNMEASURED)
    p.hypo("cost", "--signal", "interface", "-m", "change what it returns", env=UNMEASURED)
    p.hypo("decide", "defer", "-m", "after the release", env=UNMEASURED)


def test_the_fix_is_taken_up_where_it_was_left(p):
    p.start("--autonomous", ONCE).hypo("set", "H1", "--moot", "-m", "carts are never empty")
    p.confirm().write(p.work / "shop.py", FIXED)
    p.write(p.work / "migrations/001.sql", "select 1;\n")
    assert p.error("fix", "-m", "sum them all") == "cost-gate"
    assert p.json("decide", "defer", "-m", "later")["next"]["commands"][0].startswith("git hypo rank --recommend")
    p.hypo("rank", "-m", "nothing else is left", "--recommend", "take up H2: it is the only cause")
    brief = p.json("brief", "user")
    assert brief["commands"][0] == "git hypo decide fix H2" and "nothing is pending" in brief["text"]
    assert "The orchestrator recommends\n- take up H2: it is the only cause" in brief["text"]
    assert p.error("decide", "fix", "H1") == "not-deferred"

    status = p.json("decide", "fix", "H2")  # by the verdict's own author
    assert (status["phase"], status["hypothesis"], status["escalation"]) == ("repair", "H2", [])
    restore = status["notes"][0].partition(": ")[2]
    assert restore in p.hypo("brief").stdout
    p.run(*shlex.split(restore))
    p.hypo("fix", "-m", "sum them all")  # the cost is accepted
    assert p.error("review", "approve", "-m", "mine") == "reviewer-is-author"
    p.review()
    p.hypo("close", "-m", "done")
    assert p.json("report")["status"] == "PASS" and p.json("verify", cwd=p.work)["ok"]
    assert p.hypo("report", "--postmortem").stdout.count("Cause found") == 1


def test_a_later_rounds_fix_is_no_part_of_it(p):
    p.start("--solo", ONCE, repro=None)
    defer(p, "H2", RED)
    p.hypo("round", "H1", "--", *NOTES)
    assert p.error("decide", "fix", "H2") == "wrong-gate"
    p.write(p.work / "notes.txt", "mended")
    p.hypo("fix", "-m", "mend the notes")
    assert p.json("decide", "fix")["round"] == 1
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum them all")
    assert [[file["path"] for file in one["data"]["files"]] for one in p.events("attempt")] == [
        ["notes.txt"],
        ["shop.py"],
    ]
    assert p.statuses() == {"H1": "fixed", "H2": "fixed"} and p.json("verify", cwd=p.work)["ok"]


def test_a_defect_that_has_gone_is_not_repaired(p):
    p.start("--solo", ONCE, repro=None)
    defer(p, "H2", RED)
    defer(p, "H1", NOTES)
    assert p.error("decide", "fix", code=2) == "usage"
    p.commit({"shop.py": FIXED}, "somebody else's fix", p.work)
    assert p.error("decide", "fix", "H2", code=1) == "does-not-hold"
    assert p.statuses() == {"H1": "deferred", "H2": "pending"} and p.phase() == "rerank"


def test_after_two_failed_fixes_the_architecture_is_suspect():
    ledger = ROOT / "tests/formats/v1/docs/hypo-driven-ps/2027-01-04-loop/loop-ledger.jsonl"
    state = History(ledger.name, ledger.read_bytes()).state()
    said = []
    failed = state.rounds[2].failed
    for count in (1, 2):
        state.rounds[2].failed = failed[:count]
        said.append("architecture is suspect" in plain(escalation_report(state)))
    assert said == [False, True]
