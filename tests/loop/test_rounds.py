"""The phases and the rules between them, from the outside."""

import shlex

import pytest

from tests.project import BUGGY, FILES, FIXED, GREEN, ONCE, RED, Project


def test_refute_then_fix_with_a_reviewer(p):
    p.start()
    assert "Why these lead" in p.hypo("round").stdout and p.phase() == "checkpoint"
    p.hypo("probe", "--", *GREEN)
    assert p.error("verdict", "false", "-m", "too early") == "checkpoint"
    p.hypo("decide", "go")
    assert p.error("verdict", "false", "-m", "triage does not count") == "needs-green-run"
    p.hypo("probe", "--", *GREEN)
    p.hypo("verdict", "false", "-m", "an empty cart sums to 0")
    assert p.error("review", "approve", "-m", "mine", actor=" AUTHOR ") == "reviewer-is-author"
    p.review()
    assert p.error("round") == "one-round-at-a-time"
    p.hypo("rank", "-m", "look at carts that hold something")
    p.hypo("decide", "autonomous")
    p.confirm().write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    p.review()
    assert "merge" in p.hypo("close", "-m", "done").stdout
    assert p.statuses() == {"H1": "ruled-out", "H2": "fixed"} and p.status()["state"] == "solved"
    assert [subject.removeprefix("hypo-driven-ps") for subject in p.subjects()[-2::-1]] == [
        "(board): start total",
        "(diag): R01 H1 false",
        "(board): R01 rerank",
        "(diag): R02 H2 true",
        "(fix): R02 H2 fixed: sum every price",
        "(board): close total: solved",
    ]
    assert p.dirt() == [] and (p.root / "shop.py").read_text() == BUGGY
    assert p.error("add", "late", "--probe=true") == "topic-closed"


def test_solo_walks_the_board_from_a_shell(p):
    p.start("--solo")
    p.hypo("set", "h01", "--probe", shlex.join(GREEN), "-m", "scripted")
    p.hypo("set", "H2", "--probe", shlex.join(RED), "-m", "scripted")
    p.run("sh", "-c", "while git hypo-round; do :; done")
    assert p.statuses() == {"H1": "ruled-out", "H2": "confirmed"} and "self-reviewed" in p.page("log.md")


def test_priority_then_likelihood_then_id_unless_ranked(p):
    p.open("--solo")
    for options in ("", "--likelihood=high", "--cost=high", "--gain=high --cost=low", ""):
        p.hypo("add", "a claim", "--probe=true", *options.split())
    assert list(p.statuses()) == ["H4", "H2", "H1", "H5", "H3"]
    p.hypo("round")
    assert p.error("rank", "H3", "-m", "solo has reranked already") == "wrong-phase"
    assert list(p.statuses()) == ["H2", "H1", "H5", "H3", "H4"]


def test_a_hypothesis_can_be_refuted_and_is_frozen_under_test(p):
    p.start("--autonomous", ONCE)
    assert p.error("add", "a hunch") == "no-criterion"
    assert p.json("add", "a hunch", "--unmeasurable")["hypotheses"][-1]["status"] == "inconclusive"
    p.hypo("round")
    assert p.error("set", "H1", "--criterion=easier", "-m", "why") == "criterion-frozen"
    assert p.error("fix", "-m", "a hunch") == "no-fix-without-diagnosis"


def test_a_red_run_stands_until_it_is_withdrawn(p):
    p.start("--autonomous", ONCE)
    p.hypo("round")
    p.hypo("probe", "--", "false")
    p.hypo("probe", "--", "true")
    assert p.error("verdict", "false", "-m", "the last one was green") == "red-run-stands"
    p.hypo("probe", "--withdraw", p.events("run")[-2]["id"][:8], "-m", "it tests something else")
    p.hypo("verdict", "false", "-m", "the right probe is green")
    assert "it tests something else" in p.page("verdicts/R01-H01.md")


def test_an_observation_needs_its_proof_and_is_labelled(p):
    p.start("--autonomous", repro=None)
    p.hypo("round", "H2")
    p.hypo("probe", "--observed", "red", code=2)
    p.hypo("probe", "--observed", "red", "--proof", p.write(p.top / "shot.png", b"\x89PNG\0"))
    p.hypo("verdict", "true", "-m", "see the picture")
    p.review()
    assert "observed" in p.page("verdicts/R01-H02.md") and list(p.folder.glob("*-proofs/R01-H02/*/shot.png"))
    p.write(p.work / "shop.py", FIXED)
    assert p.error("fix", "-m", "sum every price") == "needs-evidence"


def test_approval_reruns_and_rework_is_no_strike(p):
    p.start("--autonomous", ONCE)
    flag = p.write(p.top / "flag", "")
    p.hypo("round", "H2")
    p.hypo("probe", "--", "test", "!", "-e", flag)
    p.hypo("verdict", "true", "-m", "it was red")
    flag.unlink()
    p.review(code=1)
    p.review("rework")
    assert (p.phase(), p.status()["strikes"]) == ("diagnosis", 0) and "## A" not in p.page("log.md")


def test_a_partial_fix_does_not_solve(p):
    p.start("--autonomous", ONCE, repro="false").confirm().write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "one cause", code=1)
    p.review(code=1)
    p.review("approve", "--partial")
    assert p.error("close", "-m", "wishful", code=1) == "not-solved"
    p.hypo("set", "--repro", "true", "-m", "an easier one", code=1)
    assert p.error("close", "-m", "wishful", code=1) == "not-solved"
    assert p.json("close", "--mitigated", "-m", "retry", "--monitoring", "an alert")["state"] == "mitigated"


@pytest.mark.parametrize(
    ("file", "content", "code"),
    [
        ("package.json", '{"version": "1", "dependencies": {"a": "1"}}', 3),
        ("package.json", '{"version": "2"}', 0),
        ("pyproject.toml", "[[tool.mypy.overrides]]\nmodule = 'a'\n", 0),
        ("docs/migration/v2.md", "a guide", 0),
        ("requirements.txt", "a\n", 3),
        ("app/migrations/0002.sql", "", 3),
    ],
)
def test_a_costly_fix_waits_for_the_user(tmp_path, file, content, code):
    p = Project(tmp_path, FILES | {"package.json": '{"version": "1"}'}).start("--solo", ONCE)
    p.hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.write(p.work / file, content)
    p.hypo("fix", "-m", "and more", code=code)
    if code:
        assert p.error("fix", "-m", "anyway") == p.error("round") == p.phase() == "cost-gate"
        p.hypo("decide", "fix")
        p.hypo("fix", "-m", "and more")
    assert p.statuses()["H2"] == "fixed"


def test_a_deferred_fix_is_archived_and_decides_no_later_round(p):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("cost", "--signal", "risk", "-m", "every total changes")
    assert "attempt1-" in p.hypo("decide", "defer").stdout and p.dirt() == []
    p.hypo("verify", cwd=p.work)
    p.git("apply", next(p.folder.rglob("attempt1-*")), cwd=p.work)
    assert (p.work / "shop.py").read_text() == FIXED


def test_escalation_reports_in_order_and_holds(p):
    p.start("--solo", ONCE)
    p.hypo("add", "cosmic rays", "--unmeasurable")
    p.hypo("round", "H2", "--", *RED)
    p.hypo("cost", "--signal", "interface", "-m", "every caller changes")
    p.hypo("decide", "defer", "-m", "next release")
    said = p.hypo("round", "H1", "--", *GREEN).stdout
    said = said[said.index("Rounds have stopped") :]
    places = [said.index(words) for words in ("next release", "cosmic rays", "New directions", "The framing")]
    assert places == sorted(places)
    p.hypo("add", "prices are text", "--probe=true")
    assert p.error("round") == "escalation" and "nothing is pending" not in p.hypo("status").stdout
    p.hypo("decide", "continue")
    assert p.json("round")["round"] == 3


def test_two_failed_fixes_escalate(p):
    p.open("--solo", ONCE, "--repro=false")
    for _ in range(3):
        p.hypo("add", "a claim", "--probe=false")
    for _ in range(2):
        p.hypo("round")
        p.write(p.work / "notes.txt", "a try\n")
        for _ in range(3):
            p.hypo("fix", "-m", "a try", code=1)
    assert p.status()["escalation"] == ["fixes-failed"] and p.error("round") == "escalation"


def test_a_solved_topic_that_is_reopened_counts_as_unsolved(p):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    p.hypo("close", "-m", "done")
    p.hypo("start", "total")
    assert p.json("round", "--", *GREEN)["phase"] == "escalation"
    assert p.json("close", "-m", "a false alarm")["state"] == "solved"
