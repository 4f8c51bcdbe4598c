"""A topic that the first release left in the middle of a round goes on."""

from tests.formats.unfinished import OLDER_EDIT, TAIL, restore
from tests.project import BUGGY, FIXED

OLDER_WORK = [" M shop.py", "?? draft.txt", "?? probe.out"]


def assert_sound(p):
    assert p.json("verify", cwd=p.work)["ok"] and not list(p.folder.rglob("*.edited-*"))


def assert_only_the_fix_is_committed(p):
    assert p.statuses()["H2"] == "fixed" and sum("(fix)" in subject for subject in p.subjects()) == 1
    assert p.git("diff", "--name-only", "main", "HEAD", "--", ":!docs", cwd=p.work) == "shop.py\n"
    assert p.git("show", "HEAD:shop.py", cwd=p.work) == FIXED + TAIL
    assert (p.work / "shop.py").read_text() == FIXED + TAIL + OLDER_EDIT and p.dirt() == OLDER_WORK
    assert_sound(p)


def test_a_repair_is_finished(tmp_path):
    p = restore(tmp_path, "repair")
    assert_sound(p)
    p.write(p.work / "shop.py", FIXED + TAIL + OLDER_EDIT)
    p.write(p.work / "draft.txt", "older and untracked\r\n")
    p.hypo("fix", "-m", "sum every price")
    p.review()
    assert_only_the_fix_is_committed(p)
    p.hypo("close", "-m", "an off-by-one slice")
    assert p.status()["state"] == "solved" and len(p.events("attempt")) == 2


def test_a_repair_is_retracted_and_the_older_edits_come_back(tmp_path):
    p = restore(tmp_path, "repair")
    p.hypo("retract", "-m", "the diagnosis was wrong")
    assert (p.work / "shop.py").read_text() == BUGGY + TAIL + OLDER_EDIT
    assert (p.work / "draft.txt").read_bytes() == b"older and untracked\r\n" and p.dirt() == OLDER_WORK
    assert "+    return sum(prices[2:])" in p.page("probes/failed-fixes/R01-H02.patch")
    assert_sound(p)


def test_an_owed_commit_is_made_once(tmp_path):
    p = restore(tmp_path, "owed")
    assert_sound(p)
    assert p.status()["next"]["commands"][0] == "git hypo commit"
    for _ in range(2):
        p.hypo("commit")
        assert_only_the_fix_is_committed(p)


def test_an_owed_commit_is_made_by_the_next_step(tmp_path):
    p = restore(tmp_path, "owed")
    p.hypo("rank", "-m", "it was the slice")
    assert_only_the_fix_is_committed(p)
    p.git("switch", "--detach", "HEAD^", cwd=p.work)
    assert "(fix)" in p.subjects()[0]
    assert_sound(p)


def test_a_plan_is_finished(tmp_path):
    p = restore(tmp_path, "plan")
    assert_sound(p)
    p.write(p.work / "b.txt", "wrong\n")
    p.write(p.work / "notes.txt", "changed by the try\n")
    p.hypo("unit", "try", "U2", code=1)
    assert not (p.work / "b.txt").exists() and (p.work / "a.txt").read_text() == "new\n"
    p.write(p.work / "b.txt", "new\n")
    p.hypo("unit", "try", "U2")
    assert [unit["status"] for unit in p.status()["units"]] == ["verified", "verified"]
    p.hypo("close", "-m", "both exist")
    assert p.git("diff", "--name-only", "main", "HEAD", "--", ":!docs", cwd=p.work).split() == ["a.txt", "b.txt"]
    assert p.dirt() == [" M notes.txt"] and (p.work / "notes.txt").read_text() == OLDER_EDIT
    assert_sound(p)
