import re

import pytest

from tests.project import GREEN, ONCE, RED, python

SLOPPY = "def total(prices):\n    return sum(prices) if prices else None\n"
OLD_DEFECT = python("import shop; assert shop.total.__doc__")


@pytest.fixture
def reviewing(p):
    p.start("--autonomous", ONCE).confirm()
    p.write(p.work / "shop.py", SLOPPY)
    p.hypo("fix", "-m", "sum all")
    return p


def finding(p, severity, line, name, *command):
    words = [
        severity,
        f"shop.py:{line}",
        "--class",
        name,
        "-m",
        f"{name} goes\nwrong",
        *["--"] * bool(command),
        *command,
    ]
    return p.json("finding", *words, actor="reviewer")["finding"]["status"]


def sign_off(p):
    p.hypo("finding", "--done", "-m", "read it", actor="reviewer")


def report(p):
    return p.hypo("report", "--review", code=None).stdout


def test_only_a_red_run_that_the_base_lacks_fails_the_review(reviewing):
    p = reviewing
    assert report(p).startswith("STATUS: INCOMPLETE\nSUMMARY: No findings.\n")
    assert p.error("finding", "--done", "-m", "it is mine") == "reviewer-is-author"
    sign_off(p)
    assert finding(p, "P1", 1, "no-doc", *OLD_DEFECT) == "pre-existing"
    assert report(p).startswith("STATUS: PASS\nSUMMARY: 1 pre-existing\n")
    assert finding(p, "p3", 1, "race") == "unreproduced"
    assert finding(p, "P1", 2, "race", "true") == "unreproduced"
    assert finding(p, "P1", 2, "race", "no-such-program") == "unreproduced"
    assert report(p).startswith("STATUS: INCOMPLETE\n")

    p.write(p.work / "check.py", "from shop import total\nassert total([]) == 0\n")
    assert finding(p, "P2", 2, "Empty input", *GREEN) == "reproduced"
    assert finding(p, "P1", 1, "empty-input", GREEN[0], "check.py") == "reproduced"
    assert p.events("run")[-1]["data"]["outcome"] == "green"
    text = report(p)
    assert re.findall(r"(?m)^[A-Z]+:", text) == ["STATUS:", "SUMMARY:", "TARGET:", "FINDINGS:", "LIMITATIONS:", "RULE:"]
    assert text.startswith("STATUS: FAIL\nSUMMARY: 1 P1, 1 P2, 1 pre-existing, 3 unreproduced\n")
    facts, doubts = text.split("LIMITATIONS:")
    assert re.findall(r"(?m)^- (.*)|^  - (\S+ \S+)", facts) == [
        ("empty-input", ""),
        ("", "[P1] shop.py:1"),
        ("", "[P2] shop.py:2"),
        ("no-doc", ""),
        ("", "[pre-existing] shop.py:1"),
    ]
    assert (facts.count("may"), doubts.count("may")) == (0, 3)
    assert p.json("report", "--review", code=None)["counts"]["P2"] == 1
    assert (p.work / "shop.py").read_text() == SLOPPY
    p.hypo("verify", cwd=p.work)


def test_a_crash_in_the_named_file_is_red_and_any_other_gets_a_hint(reviewing):
    p = reviewing
    p.write(p.work / "shop.py", SLOPPY + "def mean(prices):\n    return sum(prices) / len(prices)\n")
    assert finding(p, "P1", 4, "crash", *python("import shop; shop.mean([])")) == "reproduced"
    assert finding(p, "P1", 2, "crash", *python("import shop; shop.total([1, None])")) == "pre-existing"
    words = ("finding", "P1", "shop.py:4", "--class", "crash", "-m", "t", "--", *python("import shop; shop.typo()"))
    assert "--expect AttributeError" in p.hypo(*words).stderr
    assert report(p).count("may be") == 1


def test_another_failure_at_the_base_is_not_the_same_finding(reviewing):
    p = reviewing
    p.write(p.work / "shop.py", SLOPPY + "def count(prices):\n    return 0\n")
    test = "import shop, unittest\nclass T(unittest.TestCase):\n    def test(self): assert vars(shop)['count']([1])\n"
    p.write(p.work / "test_count.py", test)
    assert finding(p, "P1", 4, "count", GREEN[0], "-m", "unittest", "test_count") == "reproduced"
    assert p.events("run")[-1]["data"]["outcome"] == "red"


def test_a_finding_is_resolved_by_a_green_run_or_withdrawn(reviewing):
    p = reviewing
    finding(p, "P1", 2, "empty", *GREEN)
    finding(p, "P3", 2, "race")
    p.write(p.work / "shop.py", SLOPPY.replace("None", "0"))
    assert "git hypo finding --recheck" in report(p)
    assert [one["status"] for one in p.json("finding", "--recheck")["findings"]] == ["resolved"]
    assert report(p).startswith("STATUS: INCOMPLETE")
    p.hypo("finding", "--withdraw", "f2", "-m", "there is one thread")
    sign_off(p)
    assert report(p).startswith("STATUS: PASS")
    p.write(p.work / "shop.py", SLOPPY)
    assert report(p).startswith("STATUS: INCOMPLETE")
    sign_off(p)
    assert report(p).startswith("STATUS: FAIL")


def test_an_approval_is_a_review_of_what_it_covers(p):
    rules = "## Acceptance surfaces\n- notes.txt\n## Sensitive paths\n- shop.py\n## What matters\nWhole cents.\n"
    p.commit({"REVIEW.md": rules})
    p.start("--autonomous", ONCE).confirm()
    p.write(p.work / "shop.py", SLOPPY)
    p.write(p.work / "notes.txt", "gutted\n")
    p.hypo("fix", "-m", "sum all")
    assert report(p).startswith("STATUS: FAIL\nSUMMARY: 1 P1") and "decide accept notes.txt" in report(p)
    brief = p.hypo("brief", actor="reviewer").stdout
    assert "Whole cents." in brief and "touched: shop.py" in brief and "runs the suite and commits" in brief
    assert "Reviewer's probe" in p.hypo("probe", "--", "true", actor="reviewer").stdout
    assert "Triage" in p.hypo("probe", "--", "true").stdout
    p.hypo("decide", "accept", "notes.txt")
    assert report(p).startswith("STATUS: INCOMPLETE")
    p.review()
    assert report(p).startswith("STATUS: PASS")
    p.commit({"shop.py": SLOPPY + "more = 1\n"}, cwd=p.work)
    assert report(p).startswith("STATUS: INCOMPLETE")


def test_an_authors_own_approval_is_no_review(p):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", SLOPPY)
    p.hypo("fix", "-m", "sum all")
    assert p.statuses()["H2"] == "fixed" and "Nobody has reviewed" in report(p)
    p.hypo("close", "-m", "done")
    assert "takes no sign-off" in report(p)


def test_bad_input_records_nothing(p):
    p.start(ONCE)
    for place in ("shop.py", "shop.py:0", "shop.py:3", "nothing.py:1"):
        assert p.error("finding", "P1", place, "--class", "c", "-m", "t", code=2) == "bad-place"
    assert p.error("finding", "P1", "shop.py:1", "-m", "t", code=2) == "usage"
    assert p.error("finding", "P1", "shop.py:1", "--class", " ", "-m", "t", code=2) == "bad-class"
    assert p.error("finding", "--withdraw", "F1", "-m", "t", code=2) == "no-finding"
    assert p.events("guard.finding") == []


def test_reconcile_keeps_the_other_sides_findings(p):
    p.start("--in-place", "--solo", ONCE)
    p.git("branch", "other")
    finding(p, "P3", 1, "ours")
    p.as_in_a_clone().commit({})
    p.git("switch", "other")
    p.hypo("start", "total", "--in-place")
    finding(p, "P1", 1, "theirs", *OLD_DEFECT)
    finding(p, "P2", 1, "mistaken")
    p.hypo("finding", "--withdraw", "F2", "-m", "no")
    p.as_in_a_clone().commit({})
    p.git("switch", "main")
    p.git("merge", "other", code=None)
    p.hypo("reconcile")
    found = {one["class"]: one["status"] for one in p.json("report", "--review", code=None)["findings"]}
    assert found == {"ours": "unreproduced", "theirs": "pre-existing", "mistaken": "withdrawn"}
