"""A try keeps, reverts or leaves the edits, with the guarantees of a fix."""

import os
import shutil
from pathlib import Path

import pytest

from tests.units.migration import FILES, NEW_A


def test_verified_commits_the_edits_and_its_row(m):
    m.begin().add("a")
    assert m.error("unit", "try") == "no-change"
    m.edit(a=NEW_A, extra="more\n")
    assert m.attempt("-m", "one word") == ("VERIFIED", "turned-green")
    assert (m.subjects()[0], m.last_source()) == ("hypo-driven-ps(unit): U1 verified: move a", ["a.txt", "extra.txt"])
    assert (m.dirt(), [(row[1], row[2], row[5]) for row in m.rows()]) == ([], [("U1", "move a", "VERIFIED")])
    assert m.error("unit", "try", "U1") == "unit-settled"
    m.verify()


def test_not_verified_archives_a_patch_that_restores_and_reverts(m):
    m.begin().add("a")
    m.edit(a="wrong\n")
    m.write(m.work / "deep/binary", b"\0\1\2")
    (m.work / "b.txt").unlink()
    (m.work / "notes.txt").chmod(0o755)
    os.symlink("a.txt", m.work / "link")
    m.git("add", "a.txt", cwd=m.work)
    assert m.attempt(code=1) == ("NOT VERIFIED", "red")
    assert (m.dirt(), m.last_source(), m.rows()[0][5]) == ([], [], "NOT VERIFIED")
    m.verify()
    m.hypo("trail", "audit", cwd=m.work)
    (patch,) = m.folder.rglob("*.patch")
    m.git("apply", patch, cwd=m.work)
    assert m.source_dirt() == [" M a.txt", " D b.txt", " M notes.txt", "?? deep/binary", "?? link"]


def test_a_broken_run_leaves_the_edits_and_a_drop_archives_them(m):
    m.begin().hypo("unit", "add", "move a", "--check", "grep -q boom a.txt && exit 127; grep -q new a.txt")
    head = m.subjects()
    m.edit(a="boom\n")
    assert m.attempt(code=1) == ("INCONCLUSIVE", "broken-run")
    assert (m.text("a"), m.subjects(), m.rows()[0][5]) == ("boom\n", head, "INCONCLUSIVE")
    assert m.error("close", "-m", "done") == "units-open"
    m.hypo("unit", "drop", "U1", "-m", "too hard")
    assert (m.dirt(), m.units()) == ([], {"U1": "dropped"})
    assert "+boom" in next(m.folder.rglob("*.patch")).read_text()
    m.verify()


def test_older_work_and_leftovers_are_spared_through_several_units(m):
    m.begin()
    older = FILES["a.txt"].replace("end", "my end")
    m.edit(a=older, notes="mine\n", scratch="untracked\n")
    m.git("add", "notes.txt", cwd=m.work)
    m.hypo("unit", "add", "move a", "--check", "date +%N > run.log; grep -q new a.txt")
    m.add("b")
    m.edit(a=older.replace("old", "new"))
    m.attempt()
    assert m.git("show", "HEAD:a.txt", cwd=m.work) == NEW_A
    m.edit(a="ruined\n", b="wrong\n", notes="ruined\n")
    m.attempt(code=1)
    assert (m.text("a"), m.text("notes")) == (older.replace("old", "new"), "mine\n")
    assert m.git("show", "HEAD:a.txt", cwd=m.work) == NEW_A
    m.edit(b="new\n")
    m.attempt()
    assert m.last_source() == ["b.txt"]
    assert m.dirt() == [" M a.txt", "M  notes.txt", "?? run.log", "?? scratch.txt"]
    m.verify()


def test_edits_committed_by_hand_are_measured_and_reverted_only_by_the_user(m):
    m.begin().add("a")
    m.edit(a="wrong\n")
    m.git("commit", "-qm", "by hand", "a.txt", cwd=m.work)
    said = m.hypo("unit", "try", code=1).stderr
    assert (m.text("a"), m.dirt()) == ("wrong\n", []) and "by hand" in said and "reverted" not in said
    m.run("sh", "-c", said.partition("to undo that too: ")[2].splitlines()[0])
    assert m.text("a") == FILES["a.txt"]


@pytest.mark.parametrize("ending", ["try", "review", "drop"])
def test_a_commit_beside_the_edits_outlives_their_failure(m, ending):
    m.begin("--rigor", "high")
    m.hypo("unit", "add", "move a", "--check", "grep -q boom a.txt && exit 127; grep -q new a.txt")
    mine = FILES["a.txt"].replace("end", "my end")
    m.edit(a=mine, notes="unrelated\n")
    m.git("commit", "-qm", "by hand", "a.txt", "notes.txt", cwd=m.work)
    m.edit(a=mine.replace("old", {"try": "wrong", "review": "new", "drop": "boom"}[ending]))
    said = m.hypo("unit", "try", code=int(ending != "review"))
    if ending == "review":
        said = m.hypo("review", "fail", "-m", "no", actor="reviewer")
    elif ending == "drop":
        said = m.hypo("unit", "drop", "U1", "-m", "no")
    assert (m.text("a"), m.text("notes"), m.dirt()) == (mine, "unrelated\n", [])
    assert "committed by hand stays: a.txt, notes.txt" in said.stdout + said.stderr
    m.verify()


def test_a_commit_that_one_try_spared_is_spared_by_the_next(m):
    m.begin().add("a")
    m.edit(notes="unrelated\n")
    m.git("commit", "-qm", "by hand", "notes.txt", cwd=m.work)
    m.edit(a="wrong\n")
    m.attempt(code=1)
    m.git("apply", "--check", next(m.folder.rglob("*.patch")), cwd=m.work)
    assert "reverted" not in m.hypo("unit", "try", code=1).stderr
    assert (m.text("a"), m.text("notes"), m.dirt()) == (FILES["a.txt"], "unrelated\n", [])


def test_a_guard_that_was_planned_first_does_not_take_the_edits(m):
    m.begin().hypo("unit", "add", "keep the notes", "--check", "grep -q notes notes.txt", "--guard", "--risk", "high")
    m.add("a")
    m.edit(a=NEW_A)
    assert m.attempt() == ("VERIFIED", "turned-green")
    assert m.units() == {"U1": "pending", "U2": "verified"}


def test_path_limits_the_edits_and_what_the_check_sees(m):
    m.begin().hypo("unit", "add", "both", "--check", "sh done.sh")
    m.edit(a=NEW_A, b="new\n")
    assert m.attempt("--path", "a.txt", code=1) == ("NOT VERIFIED", "red")
    assert m.source_dirt() == [" M b.txt"]


def test_a_unit_gets_no_credit_for_an_earlier_one(m):
    m.begin().add("a")
    m.add("b")
    m.edit(a=NEW_A, b="new\n")
    m.attempt()
    m.edit(notes="idle\n")
    assert m.attempt(code=1) == ("INCONCLUSIVE", "already-passes")


def test_a_lucky_pass_is_not_verified(m):
    m.open("--autonomous").hypo("unit", "add", "flaky", "--check", 'grep -q new a.txt && [ "$HYPO_RUN" != 4 ]')
    m.edit(a=NEW_A)
    assert m.attempt(code=1) == ("NOT VERIFIED", "red")


@pytest.mark.parametrize("cause", ["guard-red", "regression"])
def test_guards_and_the_suite_judge_every_unit(m, cause):
    keeps = "grep -q notes notes.txt"
    m.begin(*["--suite", keeps] * (cause == "regression")).add("a")
    m.add("b")
    if cause == "guard-red":
        assert m.json("unit", "add", "keep the notes", "--check", keeps, "--guard")["unit"]["flag"] is None
    m.edit(a=NEW_A)
    m.attempt()
    m.edit(b="new\n", notes="gone\n")
    assert m.attempt(code=1) == ("NOT VERIFIED", cause)
    assert m.dirt() == []
    m.verify()


def test_a_failed_commit_is_finished_later(m):
    m.begin().add("a")
    m.add("b")
    m.hook("pre-commit", "exit 1")
    m.edit(a=NEW_A)
    assert m.error("unit", "try", code=4) == "commit-failed"
    m.edit(b="wrong\n")
    assert m.error("unit", "try", code=4) == "commit-failed"
    assert m.units() == {"U1": "verified", "U2": "not-verified"} and m.dirt() == [" M a.txt"]
    m.hook("pre-commit", "exit 0")
    m.hypo("commit")
    assert m.git("diff", "--name-only", "main", "HEAD", "--", ":!docs", cwd=m.work) == "a.txt\n"
    assert (m.text("a"), m.dirt()) == (NEW_A, [])
    m.verify()


@pytest.mark.parametrize(("ending", "code"), [("git add a.txt", 1), ("exit 1", 4)])
def test_a_hook_that_rewrites_the_edits_unverifies_them(m, ending, code):
    m.begin().add("a")
    m.hook("pre-commit", f"grep -q tidy a.txt && exit 0; echo tidy >> a.txt; {ending}")
    m.edit(a=NEW_A)
    m.error("unit", "try", code=code)
    assert m.units() == {"U1": "pending"}
    assert m.rows()[-1][5] == "STALE"
    m.attempt()
    assert (m.git("show", "HEAD:a.txt", cwd=m.work), m.dirt()) == (NEW_A + "tidy\n", [])
    m.verify()


@pytest.mark.parametrize("history", ["as it was", "rebased"])
def test_it_resumes_in_a_fresh_clone(m, history):
    m.begin().add("a")
    m.add("b")
    m.edit(a=NEW_A)
    m.attempt()
    if history == "rebased":
        m.commit({"upstream.txt": "theirs\n"})
        m.git("rebase", "-q", "main", cwd=m.work)
    m.git("clone", "-q", "--no-local", m.root, m.top / "clone")
    shutil.rmtree(m.root)
    m.root = m.top / "clone"
    m.open()
    m.edit(a="ruined\n", b="wrong\n")
    facts = m.json("unit", "try", code=1)
    assert ([file["path"] for file in facts["files"]], m.text("a")) == (["a.txt", "b.txt"], NEW_A)
    m.edit(b="new\n")
    m.attempt()
    m.hypo("close", "-m", "done")
    m.verify()


def test_two_branches_join_their_plans(m):
    m.begin().add("a")
    m.hypo("commit")
    ours, branch = m.work, m.status()["branch"]
    m.git("clone", "-q", "-b", branch, m.root, theirs := m.top / "theirs")
    m.add("b", cwd=theirs)
    m.write(theirs / "b.txt", "new\n")
    m.hypo("unit", "try", "U2", cwd=theirs)
    m.hypo("unit", "add", "note it", "--check", "grep -q moved notes.txt")
    m.edit(a=NEW_A)
    m.attempt()
    m.git("pull", "-q", "--no-rebase", theirs, branch, cwd=ours, code=1)
    m.hypo("reconcile", cwd=ours)
    m.git("commit", "-q", "--no-edit", cwd=ours)
    assert m.units() == {"U1": "verified", "U2": "pending", "U3": "verified"}
    m.edit(notes="wrong\n")
    m.attempt(code=1)
    assert (m.text("b"), m.dirt(), Path(m.status()["worktree"])) == ("new\n", [], ours)
    m.verify()


def test_an_acceptance_surface_waits_for_the_user(m):
    m.commit({"tests/acceptance/spec.txt": "spec\n"})
    m.begin().add("a")
    m.edit(a=NEW_A, **{"tests/acceptance/spec": "weaker\n"})
    assert m.error("unit", "try") == "acceptance-surface"
    m.hypo("decide", "accept", "tests/acceptance/spec.txt")
    assert m.attempt() == ("VERIFIED", "turned-green")


def test_a_failed_unit_gives_back_the_bytes_that_the_last_one_left(m):
    m.git("config", "core.autocrlf", "input")
    m.begin().add("a")
    m.add("b")
    m.edit(a=(kept := NEW_A.replace("\n", "\r\n")))
    m.attempt()
    m.edit(a=kept + "wrong\r\n")
    m.attempt(code=1)
    assert (m.work / "a.txt").read_bytes() == kept.encode()


def test_a_unit_whose_commit_is_rejected_can_be_dropped(m):
    m.begin().add("a")
    m.hook("pre-commit", "! git show :a.txt | grep new")
    m.edit(a=NEW_A)
    m.hypo("unit", "try", code=4)
    m.hypo("unit", "drop", "U1", "-m", "never mind")
    assert m.units() == {"U1": "dropped"} and m.git("show", "HEAD:a.txt", cwd=m.work) == FILES["a.txt"]
    m.verify()


def test_an_ignored_file_from_after_the_plan_gets_its_name_back(m):
    m.write(m.root / ".git/info/exclude", "*.local\n")
    m.begin().add("a")
    m.add("b")
    ignored = m.write(m.work / "site.local", "word=sesame\n")
    m.edit(a=NEW_A)
    m.attempt()
    ignored.rename(m.work / "site.cfg")
    m.attempt(code=1)
    assert ignored.read_text() == "word=sesame\n" and "sesame" not in m.git("log", "--all", "-p")
