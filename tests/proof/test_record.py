"""What a proof costs, what it leaves behind, and what the report says of it."""

import shlex

import pytest

from tests.project import BUGGY, FILES, FIXED, ONCE, RED, REPRO, Project


def solve(p, *options):
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price", *options)
    p.hypo("close", "-m", "a slice")
    return p.json("report")


@pytest.mark.parametrize(("is_own_probe", "runs"), [(True, 13), (False, 15)])
def test_the_runs_of_a_steady_solo_bug(p, is_own_probe, runs):
    repro = f"printf x >>{p.top}/repro; {REPRO}"
    p.start("--solo", "--suite", f"printf x >>{p.top}/suite", repro=repro)
    p.hypo("round", "H2", "--", *(RED if is_own_probe else ["sh", "-c", repro]))
    assert solve(p)["status"] == "PASS"
    assert [len((p.top / name).read_text()) for name in ("repro", "suite")] == [runs, 2]


@pytest.mark.parametrize("ending", [(), ("--abandon",)])
def test_scratch_checkouts_last_until_the_closing(p, ending):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    kept = (p.top / "home/.cache").rglob("shop.py")
    assert sorted(file.read_text() for file in kept) == sorted([BUGGY, FIXED])
    p.hypo("close", *ending, "-m", "done")
    assert not list((p.top / "home/.cache").iterdir()) and not list((p.top / "home/tmp").iterdir())


def test_the_report_names_the_tree_and_what_came_later(p):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    report = solve(p)
    p.commit({"shop.py": FIXED})
    assert report["tree"] == p.git("rev-parse", "main^{tree}").strip() and report["tree"][:12] in report["text"]
    assert report["movedOn"] == p.json("report")["movedOn"] == [] and "moved on" not in report["text"]
    p.commit({"notes.txt": "later\n"}, cwd=p.work)
    assert p.json("report")["movedOn"] == ["notes.txt"]


def test_a_topic_without_pass_earns_it_once_a_clean_checkout_has_what_it_lacked(tmp_path):
    p = Project(tmp_path, FILES | {".gitignore": "data/\n"})
    p.write(p.root / "data/rows", "")
    p.start("--solo", ONCE, "--in-place", repro=f"cat data/rows && {REPRO}").hypo("round", "H2", "--", *RED)
    report = solve(p)
    assert report["status"] == "INCOMPLETE" and "clean checkout" in report["reason"] and "data" in report["reason"]
    p.hypo("start", "total", "--copy", "data")
    p.hypo("close", "-m", "again")
    assert p.json("report")["status"] == "PASS"


def test_a_revision_that_shows_no_failure_changes_nothing(p):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    assert p.error("set", "--repro", "true", "-m", "easier", code=1) == "never-fails"
    assert p.error("set", "--repro", "", "-m", "none") == "needs-reproduction"
    assert not p.events("frame")
    p.hypo("set", "--repro", shlex.join(RED), "--env", "TZ=UTC", "-m", "smaller")
    risk = solve(p)["text"].partition("## Risk")[2]
    assert f"`{REPRO}` → (see Reproduction) · smaller" in risk and "none → `TZ=UTC`" in risk


def test_a_fix_that_was_tried_first_is_rolled_back_exactly(p):
    mine = BUGGY + "# mine\n"
    p.write(p.root / "shop.py", mine)
    p.start("--solo", ONCE).write(p.work / "shop.py", FIXED + "# mine\n")
    p.hypo("round", "H2", "--", *RED)
    assert p.statuses()["H2"] == "confirmed" and "without the edits to `shop.py`" in p.page("verdicts/R01-H02.md")
    p.hypo("retract", "-m", "another idea")
    assert (p.work / "shop.py").read_text() == mine
    assert "+    return sum(prices)" in next(p.journal.rglob("*.diff")).read_text()


def test_an_edit_that_cures_nothing_leaves_a_green_probe_green(p):
    p.start("--solo", ONCE).write(p.work / "notes.txt", "an idea\n")
    p.hypo("round", "H1", "--", "true")
    assert p.statuses()["H1"] == "ruled-out"


def test_a_verified_check_that_later_work_outdates_is_revised_in_the_open(p):
    p.open("--solo", ONCE)
    for word in ("shim", "final"):
        p.hypo("unit", "add", word, "--check", f"grep -q {word} notes.txt")
        p.write(p.work / "notes.txt", word)
        p.hypo("unit", "try")
    assert p.error("unit", "set", "U1", "--check", "true", "-m", "x") == "unit-settled"
    assert "git hypo unit set U1 --check" in p.hypo("close", "-m", "done", code=1).stderr
    p.hypo("unit", "set", "U1", "--check", "test -s notes.txt", "-m", "the shim is gone")
    p.hypo("close", "-m", "done")
    report = p.json("report")["text"]
    assert "`grep -q shim notes.txt` → (see U1)" in report and report.count("`test -s notes.txt`") == 1
    p.hypo("verify", cwd=p.work)


@pytest.mark.parametrize("is_before_start", [False, True])
def test_in_the_users_checkout_only_the_edits_that_cure_become_the_attempt(p, is_before_start):
    if is_before_start:
        p.write(p.root / "shop.py", FIXED)
    p.start("--solo", ONCE, "--in-place", code=int(is_before_start))
    for name, content in {"shop.py": FIXED, "notes.txt": "mine\n", "todo.md": "mine\n"}.items():
        p.write(p.root / name, content)
    p.hypo("round", "H2", "--", *RED)
    p.hypo("fix", "-m", "sum every price")
    assert p.dirt() == [" M notes.txt", "?? todo.md"]


@pytest.mark.parametrize("is_merged", [False, True])
def test_reopening_hides_no_commit_that_is_still_to_be_merged(p, is_merged):
    p.start("--solo", ONCE, "--suite", "grep -q notes notes.txt").hypo("round", "H2", "--", *RED)
    solve(p)
    p.commit({"notes.txt": "broken\n"}, cwd=p.work)
    if is_merged:
        p.git("merge", "-q", "hypo-driven-ps-total")
    p.open().hypo("round", "H1", "--", "test", "-e", "more")
    p.write(p.work / "more", "")
    p.hypo("fix", "-m", "one more")
    said = p.hypo("close", "-m", "again", code=int(not is_merged)).stderr
    assert is_merged or "the suite has regressed" in said


def test_a_fix_that_came_back_through_main_keeps_its_pass(p):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    p.git("merge", "-q", "hypo-driven-ps-total")
    p.commit({"shop.py": FIXED + "\n\nMORE = 1\n"})
    p.git("merge", "-q", "--no-ff", "--no-edit", "main", cwd=p.work)
    p.hypo("close", "-m", "done")
    assert p.json("report")["status"] == "PASS"


@pytest.mark.parametrize("revision", [("--setup", "true"), ("--env", "A=1"), ("--repro", "sh ./check.sh")])
def test_no_revision_clears_a_red(p, revision):
    p.commit({"check.sh": f"test ! -e {p.top}/down && {REPRO}\n"})
    p.start("--solo", ONCE, repro="sh check.sh").hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    (p.top / "down").touch()
    p.hypo("fix", "-m", "sum every price", code=1)
    (p.top / "down").unlink()
    p.hypo("set", *revision, "-m", "harmless")
    hint = p.json("fix", "-m", "sum every price", code=1)["error"]["hint"]
    p.hypo(*hint.rpartition("git hypo ")[2].split()[:-1], "the service was down")
    assert "the service was down" in solve(p)["text"]


def test_no_variable_hides_a_regression(p):
    p.start("--solo", ONCE, "--suite", 'test -n "$QUICK" || grep -q notes notes.txt').hypo("round", "H2", "--", *RED)
    p.hypo("set", "--env", "QUICK=1", "-m", "faster")
    for name, content in {"shop.py": FIXED, "notes.txt": "broken\n"}.items():
        p.write(p.work / name, content)
    assert "the suite has regressed" in p.hypo("fix", "-m", "sum every price", code=1).stderr


def test_a_partial_fix_may_leave_the_edit_for_the_next_cause_out(p):
    p.start("--solo", ONCE, repro=f"{REPRO} && grep -q new notes.txt").hypo("round", "H2", "--", *RED)
    for name, content in {"shop.py": FIXED, "notes.txt": "new\n"}.items():
        p.write(p.work / name, content)
    p.hypo("fix", "--partial", "--path", "shop.py", "-m", "the first cause")
    assert p.dirt() == [" M notes.txt"]


def test_an_outage_of_the_suite_costs_no_strike_and_a_later_closing_runs_it_again(p):
    down = p.top / "down"
    p.start("--solo", ONCE, "--suite", f"test ! -e {down}").hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    down.touch()
    p.hypo("fix", "-m", "sum every price")
    down.unlink()
    p.hypo("close", "-m", "done")
    assert p.json("report")["status"] == "PASS"
