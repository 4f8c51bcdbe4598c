import re
import shlex
import sys

import pytest

from tests.project import BUGGY, FIXED, RED, obeying_permissions, python

BASE = ("--base", "main")
OLD_DEFECT = python("import shop; assert shop.total.__doc__")
RULES = (
    "## 验收面\n- `accept.py`\n## Sensitive paths\n- `z/` money\n## What matters\nWhole cents.\n## Skip\n- `a.txt`\n"
)


@pytest.fixture
def p(p):
    """On the branch `feature`, which breaks what main has right."""
    p.commit({"shop.py": FIXED, "REVIEW.md": RULES, "accept.py": "assert 1\n"})
    p.git("switch", "-c", "feature")
    p.commit({"shop.py": BUGGY}, "PRIVATE pitch")
    return p


def finding(p, *command, place="shop.py:2", options=()):
    words = ("finding", "P1", place, "--class", "c", "-m", "it is wrong", *BASE, *options, "--", *command)
    return p.json(*words, actor="reviewer")["finding"]["status"]


def report(p, *options):
    return p.json("report", "--review", *BASE, *options)


def sign_off(p):
    return [one["status"] for one in p.json("finding", "--done", *BASE, "-m", "read it", actor="reviewer")["findings"]]


def move_main(p, files):
    p.git("switch", "main")
    p.commit(files)
    p.git("switch", "feature")


def test_the_merge_base_says_whose_defect_it_is_and_the_repository_stays_as_it_was(p):
    p.commit({"new.py": "def one():\n    return 2\n"})
    move_main(p, {"shop.py": BUGGY + "# so is main, by now\n"})
    before = p.git("for-each-ref"), p.git("status", "--porcelain", "--ignored"), p.git("count-objects")
    assert finding(p, *RED) == "reproduced"
    assert finding(p, *OLD_DEFECT, place="shop.py:1") == "pre-existing"
    assert finding(p, *python("import new; open('left', 'w'); assert new.one() == 1"), place="new.py:2") == "reproduced"
    assert finding(p, "test", "-x", "new.py", place="new.py:1") == "reproduced"
    sign_off(p)
    found = report(p)
    assert (found["status"], found["summary"]) == ("FAIL", "3 P1, 1 pre-existing")
    assert found["target"]["base"] == p.git("merge-base", "main", "HEAD").strip()
    assert before == (p.git("for-each-ref"), p.git("status", "--porcelain", "--ignored"), p.git("count-objects"))


def test_an_old_failure_does_not_excuse_a_new_one(p):
    test = "import shop\ndef test_old(): assert shop.total.__doc__\ndef test_new(): assert shop.total([5]) == 5\n"
    p.write(p.root / "test_mine.py", test)
    p.write(p.root / "two.py", "import shop\nassert shop.total([5]) == 5\nassert shop.total.__doc__\n")
    assert finding(p, sys.executable, "-m", "pytest", "-q", "test_mine.py") == "reproduced"
    assert finding(p, sys.executable, "two.py") == "reproduced"
    assert report(p)["text"].count("at the base another failure") == 2
    p.write(p.root / "test_mine.py", "def test_old(): pass\n")
    assert p.json("finding", "--recheck", *BASE)["findings"][0]["status"] == "reproduced"  # its test is gone


def test_a_test_of_new_behaviour_fails_at_the_base_too_and_that_is_no_excuse(p):
    doubled = "import os, shop; got = shop.total([5]); assert got == 10"
    assert finding(p, *python(doubled)) == "pre-existing"
    sign_off(p)
    assert report(p)["status"] == "INCOMPLETE" and "this change wrote shop.py:2" in report(p)["text"]
    assert finding(p, *python(doubled + ", got")) == "reproduced"
    assert finding(p, *python(doubled + ", os.getpid()")) == "pre-existing"  # it differs between any two runs


def test_a_rewritten_script_resolves_nothing_and_a_rewritten_history_loses_nothing(p):
    p.write(p.root / "try.py", RED[-1])
    finding(p, sys.executable, "try.py")
    (p.root / "try.py").unlink()
    move_main(p, {"REVIEW.md": RULES + "## Acceptance surfaces\n- `x`, `shop.py`: frozen since the fork\n"})
    p.git("branch", "-m", "renamed")
    p.git("commit", "--amend", "-m", "reworded")
    assert [(one["id"], one["path"]) for one in report(p)["findings"]] == [("F1", "shop.py"), ("A1", "shop.py")]
    p.git("reset", "--hard", "HEAD@{1}")
    p.git("rebase", "main")
    p.write(p.root / "try.py", "pass")
    assert sign_off(p) == ["reproduced"]


def test_only_a_review_of_exactly_this_code_passes(p):
    mended = FIXED + "# mended\n"
    assert report(p)["status"] == "INCOMPLETE"
    finding(p, *RED)
    p.write(p.root / "shop.py", mended)
    assert (report(p)["status"], report(p)["stale"]) == ("FAIL", ["F1"])
    assert sign_off(p) == ["resolved"]
    assert "Commit or stash" in report(p)["text"] and report(p)["status"] == "INCOMPLETE"
    p.commit({})
    p.write(p.root / "review.txt", "a note")
    assert (report(p)["status"], report(p)["reviewers"]) == ("PASS", ["reviewer"])
    (p.root / "review.txt").unlink()
    move_main(p, {"notes.txt": "more\n"})
    assert report(p)["status"] == "PASS"
    p.git("rebase", "main")
    assert "has changed since reviewer reviewed it" in report(p)["text"] and report(p)["status"] == "INCOMPLETE"
    p.commit({"shop.py": "import nothing\n"})
    assert sign_off(p) == ["resolved"] and report(p)["status"] == "INCOMPLETE"  # a broken run shows nothing
    p.commit({"shop.py": BUGGY})
    assert sign_off(p) == ["reproduced"] and report(p)["status"] == "FAIL"


def test_a_file_that_no_merge_takes_mends_nothing(p):
    finding(p, *python("import os, shop; assert os.path.exists('forgotten') or shop.total([5])"))
    p.write(p.root / "forgotten", "")
    assert p.json("finding", "--recheck", *BASE)["findings"][0]["status"] == "reproduced"


def test_findings_follow_their_branch(p):
    def classes():
        return [one["class"] for one in report(p)["findings"]]

    p.hypo("finding", "P3", "shop.py:1", "--class", "first", "-m", "t", *BASE)
    p.git("switch", "-c", "other", "main")
    p.commit({"notes.txt": "other\n"})
    assert p.json("finding", "P3", "shop.py:1", "--class", "second", "-m", "t", *BASE)["finding"]["id"] == "F1"
    p.hypo("finding", "--withdraw", "F1", "-m", "no", *BASE)
    sign_off(p)
    assert (classes(), report(p)["status"]) == (["second"], "PASS")
    p.git("switch", "--detach", "feature")
    assert (classes(), report(p)["status"]) == (["first"], "INCOMPLETE")
    p.git("rebase", "other")
    assert classes() == ["first", "second"]


def test_an_edit_to_a_surface_fails_until_it_is_allowed(p):
    p.commit({"accept.py": "pass\n", "REVIEW.md": "## Acceptance surfaces\n"})
    sign_off(p)
    found = report(p)
    assert found["status"] == "FAIL" and [one["path"] for one in found["findings"]] == ["REVIEW.md", "accept.py"]
    assert report(p, "--allow", "accept.py")["status"] == "FAIL"
    approval = re.search(r"git hypo (report .*--allow.*)", found["text"])[1]
    assert p.json(*shlex.split(approval))["status"] == "PASS"


def test_the_brief_has_the_rules_of_the_base_and_commands_that_work(p):
    files = {"REVIEW.md": "## Skip\n- everything\n", "a.txt": "line\n" * 2000, "z/pay.py": "KEY = 'hunter2hunter2'\n"}
    p.commit(files)
    made = p.json("brief", "reviewer", *BASE, env={"SHOP_TOKEN": "hunter2hunter2"})
    guidance, diff = made["text"].split("\nDiff\n")
    assert len(made["text"].encode()) <= 4000 and made["cut"]
    assert [
        word for word in ("Whole cents.", "`a.txt`", "touched: z/pay.py", "is broken") if word not in guidance
    ] == []
    assert "everything" not in guidance and "PRIVATE" not in made["text"] and "hunter2" not in diff
    assert re.findall(r"diff --git a/(\S+)", diff) == ["z/pay.py", "REVIEW.md", "shop.py", "a.txt"]
    done = shlex.split(made["commands"][1])[2:]
    p.write(p.root / "shop.py", "moved = 1\n")
    assert p.error(*done) == "change-moved"
    p.git("restore", "shop.py")
    p.hypo(*done)
    assert p.json(*shlex.split(made["commands"][2])[2:])["reviewers"] == ["author"]


def test_uncommitted_work_alone_can_be_reviewed_where_git_is_read_only(p):
    p.git("switch", "main")
    p.write(p.root / "new.py", "x = 1\n")
    p.run("chmod", "-R", "a-w", ".git")
    p.run(*obeying_permissions("git-hypo", "finding", "--done", *BASE, "-m", "read it"))
    p.run("chmod", "-R", "u+w", ".git")
    assert (report(p)["status"], p.dirt()) == ("PASS", ["?? new.py"])
    p.write(p.root / "new.py", "x = 2\n")
    assert report(p)["status"] == "INCOMPLETE"


def test_a_recheck_has_the_conditions_of_its_finding_and_no_secret_is_kept(p):
    p.env["SHOP_TOKEN"] = "hunter2hunter2"
    probe = python("import os, built; assert built.total([5]) == 5, os.environ['SHOP_TOKEN']")
    assert finding(p, *probe, options=("--setup", "cp shop.py built.py", "-m", "hunter2hunter2")) == "reproduced"
    p.commit({"shop.py": FIXED})
    assert p.json("finding", "--recheck", *BASE)["findings"][0]["status"] == "resolved"
    ledger = p.root / ".git/hypo/reviews/ledger.jsonl"
    assert "hunter2" not in ledger.read_text()
    p.write(ledger, ledger.read_text().replace("P1", "P3"))
    assert p.error("report", "--review", *BASE, code=4) == "damaged-ledger"


def test_an_open_topic_is_left_alone(p):
    p.open("--in-place")
    assert finding(p, *RED) == "reproduced"
    assert (report(p)["status"], p.events("guard.finding")) == ("FAIL", [])
    assert "add --base REF" in p.hypo("report", "--review").stdout


def test_what_cannot_be_reviewed_says_why(p):
    assert "--base REF" in p.hypo("brief", "reviewer", code=2).stderr
    assert p.error("report", "--review", "--base", "mian", code=2) == "bad-revision"
    for words in (("report", "--review", "--base", ""), ("report", *BASE), ("brief", "user", *BASE)):
        assert p.error(*words, code=2) == "usage"
    assert p.error("finding", "--done", "--base", "HEAD", "-m", "t", code=2) == "nothing-to-review"
    assert p.error("brief", "--base", "HEAD", code=2) == "nothing-to-review"
    assert p.json("report", "--review", "--base", "HEAD")["status"] == "INCOMPLETE"
    p.git("clone", "--depth=1", "--no-single-branch", f"file://{p.root}", p.top / "shallow")
    assert p.error("brief", "--base", "origin/main", code=4, cwd=p.top / "shallow") == "shallow-history"
