import shlex

import pytest

from tests.project import FIXED, ONCE, RED

GOLDEN = "golden/total.txt"


@pytest.fixture
def repairing(p):
    p.commit({GOLDEN: "5\n"})
    p.start("--autonomous", ONCE).confirm()
    p.write(p.work / "shop.py", FIXED)
    return p


def refusal(p):
    return p.error("review", "approve", "-m", "fine", actor="reviewer")


def test_consent_is_for_the_content_that_the_user_saw(repairing):
    p = repairing
    p.write(p.work / GOLDEN, "6\n")
    p.write(p.work / "more.py", "try:\n    a()\nexcept Exception:\n    pass\n")
    p.hypo("fix", "-m", "sum all")
    brief = p.hypo("brief", "reviewer").stdout
    assert "more.py:3" in brief and f"git hypo decide accept {GOLDEN}" in brief
    assert refusal(p) == "acceptance-surface"
    assert p.error("decide", "accept", "shop.py", code=2) == "not-a-surface"
    p.hypo("decide", "accept", "golden", actor="user")

    p.review("rework")
    p.write(p.work / GOLDEN, "anything\n")
    p.hypo("fix", "-m", "sum all")
    assert refusal(p) == "acceptance-surface"
    p.hypo("decide", "accept", "total.txt", "-m", "the old total was wrong", cwd=p.work / "golden", actor="user")
    p.review()
    assert p.statuses()["H2"] == "fixed"
    assert "the old total was wrong" in p.page("board.md")
    p.hypo("verify", cwd=p.work)


def test_leaving_the_edit_out_of_the_fix_does_not_help(repairing):
    repairing.write(repairing.work / GOLDEN, "6\n")
    repairing.hypo("fix", "-m", "sum all", "--path", "shop.py")
    assert refusal(repairing) == "acceptance-surface"


def test_consent_in_advance_is_spent_by_one_fix(repairing):
    p = repairing
    p.hypo("decide", "accept", GOLDEN, actor="user")
    p.write(p.work / GOLDEN, "6\n")
    p.hypo("fix", "-m", "sum all")
    p.review()
    p.hypo("rank", "-m", "one more")
    p.hypo("round", "H1")
    p.hypo("probe", "--", "test", "-e", "done")
    p.hypo("verdict", "true", "-m", "it is missing")
    p.review()
    p.commit({GOLDEN: "7\n", "done": ""}, cwd=p.work)
    p.hypo("fix", "-m", "add it")
    assert refusal(p) == "acceptance-surface"
    p.hypo("decide", "accept", GOLDEN, actor="user")
    assert list(p.events("guard.accept")[-1]["data"]["files"]) == [GOLDEN]
    p.review()


@pytest.mark.parametrize("again", [("fix", "-m", "sum all"), ("review", "approve", "-m", "fine")])
def test_a_solo_refusal_costs_no_strike(p, again):
    p.commit({"REVIEW.md": "## Acceptance surfaces\n- notes.txt\n"})
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    for name, text in {"shop.py": FIXED, "notes.txt": "x\n", "REVIEW.md": "## Acceptance surfaces\n"}.items():
        p.write(p.work / name, text)
    assert "git hypo decide accept REVIEW.md notes.txt" in p.hypo("fix", "-m", "sum all", code=3).stderr
    assert p.status()["strikes"] == 0
    p.hypo("decide", "accept", "REVIEW.md", "notes.txt")
    p.hypo(*again)
    assert p.statuses()["H2"] == "fixed"


def test_a_unit_waits_too(p):
    p.commit({GOLDEN: "5\n"})
    p.open("--solo", ONCE).hypo("unit", "add", "sum all", "--check", shlex.join(RED))
    p.write(p.work / "shop.py", FIXED)
    p.write(p.work / GOLDEN, "6\n")
    assert p.error("unit", "try", "U1", "-m", "sum all") == "acceptance-surface"
    p.hypo("decide", "accept", GOLDEN)
    p.hypo("unit", "try", "U1", "-m", "sum all")
