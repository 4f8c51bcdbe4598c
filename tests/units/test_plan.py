"""Planning: the order, the measure before any change, the checkpoint, and closing."""

from tests.project import FIXED, ONCE
from tests.units.migration import NEW_A


def test_riskiest_first_within_dependencies(m):
    m.begin()
    for options in (["--risk", "low"], ["--risk", "HIGH", "--after", "u01"], [], ["--risk", "high"]):
        m.add("a", *options)
    assert list(m.units()) == ["U4", "U3", "U1", "U2"]
    assert m.status()["next"]["commands"][0] == "git hypo unit try U4"
    board = m.page("board.md")
    assert board.index("| U4") < board.index("| U3") < board.index("| U1") < board.index("| U2")
    m.edit(a=NEW_A)
    assert m.error("unit", "try", "U2") == "unit-blocked"
    assert m.error("unit", "set", "U1", "--after", "U2", "-m", "why") == "unit-cycle"


def test_a_check_that_passes_is_flagged_and_verifies_nothing(m):
    m.begin()
    assert "already passes" in m.hypo("unit", "add", "idle", "--check", "true").stdout
    assert "already passes" in m.page("board.md")
    m.edit(a=NEW_A)
    assert m.attempt(code=1) == ("INCONCLUSIVE", "already-passes")
    assert m.json("unit", "set", "U1", "--guard", "-m", "it only has to hold")["unit"]["flag"] is None
    assert m.attempt() == ("VERIFIED", "stayed-green")


def test_a_later_check_is_measured_without_the_present_edits(m):
    m.begin().add("a")
    m.edit(b="new\n")
    assert m.add("b")["unit"]["before"]["outcome"] == "red"
    assert m.attempt("U2") == ("VERIFIED", "turned-green")


def test_the_checkpoint_is_passed_once(m):
    m.begin(mode=())
    assert m.error("decide", "go") == "wrong-gate"
    assert m.add("a")["phase"] == "checkpoint"
    m.edit(a=NEW_A)
    assert m.error("unit", "try") == "checkpoint"
    assert m.json("decide", "go")["phase"] == "ready"
    assert m.error("decide", "go") == "wrong-gate"
    m.add("b")
    m.attempt()
    m.edit(b="new\n")
    m.attempt()
    m.verify()


def test_close_needs_every_unit_settled_and_the_predicate_green(m):
    m.begin().add("a")
    m.add("b")
    m.edit(a=NEW_A)
    m.attempt()
    assert m.error("close", "-m", "done") == m.error("close", "--mitigated", "-m", "done") == "units-open"
    assert m.error("unit", "drop", "U2", code=2) == "no-text"
    m.hypo("unit", "drop", "U2", "-m", "not needed")
    assert m.error("close", "-m", "done", code=1) == "not-solved"
    m.add("b")
    m.edit(b="new\n")
    m.attempt()
    assert m.json("close", "-m", "done")["state"] == "solved"
    assert [run["outcome"] for run in m.runs("done")] == ["red", "red", "green"]
    assert m.error("unit", "add", "more", "--check", "false") == "topic-closed"
    assert m.dirt() == []
    m.verify()


def test_the_predicate_has_to_be_able_to_fail(m):
    assert m.error("start", "total", "--symptom=old", "--done", "true", "--solo", ONCE, code=1) == "never-fails"
    m.open().add("a")
    m.edit(a=NEW_A)
    m.attempt()
    assert m.error("close", "-m", "done", code=1) == "never-fails"
    m.hypo("set", "--done", "! git grep -q old -- a.txt", "-m", "green now, and red before the work")
    m.hypo("close", "-m", "done")
    m.verify()


def test_an_edited_predicate_does_not_close(m):
    m.begin().add("a")
    m.edit(a=NEW_A)
    m.attempt()
    m.write(m.work / "done.sh", "true\n")
    m.add("b")
    m.hypo("unit", "drop", "U2", "-m", "the edit is older work by now")
    assert m.error("close", "-m", "done") == "check-edited"
    assert m.error("unit", "set", "-m", "easier", code=1) == "never-fails"
    assert m.error("close", "-m", "done", code=1) == "never-fails"
    m.write(m.work / "done.sh", "grep -q new a.txt\n")
    m.hypo("unit", "set", "-m", "b stays as it is")
    m.hypo("close", "-m", "done")
    m.verify()


def test_units_and_rounds_take_turns(p):
    p.start("--solo", ONCE)
    p.hypo("unit", "add", "note it", "--check", "grep -q sum notes.txt")
    assert p.error("round", "H2") == "units-open"
    p.hypo("unit", "drop", "U1", "-m", "the bug comes first")
    p.hypo("round", "H2", "--", "false")
    assert p.error("unit", "add", "more", "--check", "false") == "round-open"
    p.hypo("retract", "-m", "a poor probe")
    p.hypo("round", "H2", "--", "grep", "-qF", "sum(prices)", "shop.py")
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    p.hypo("unit", "add", "note it", "--check", "grep -q sum notes.txt")
    p.write(p.work / "notes.txt", "wrong\n")
    p.hypo("unit", "try", code=1)
    assert ((p.work / "shop.py").read_text(), p.dirt()) == (FIXED, [])
    p.hypo("verify", cwd=p.work)


def test_bad_input_records_nothing(m):
    before, add = m.begin().events(), ["add", "title", "--check", "false"]
    for words in (
        ["add", "title"],
        ["add", " ", "--check", "false"],
        ["add", "title", "--check", " "],
        [*add, "--after", "U9"],
        [*add, "--metric", "("],
        [*add, "--above", "3"],
        [*add, "--metric", "(.*) ops/s"],
        [*add, "--metric", "(.*)", "--guard"],
        [*add, "--metric", "(.*)", "--above", "1", "--better", "higher"],
        [*add, "--subject", "/elsewhere"],
        ["try", "--check", "true"],
        ["try", "H1"],
        ["drop", "-m", "why"],
    ):
        m.error("unit", *words, code=2)
    assert m.events() == before


def test_what_was_done_while_no_unit_was_open_is_spared(m):
    m.begin().add("a")
    m.edit(a=NEW_A)
    m.attempt()
    m.commit({"notes.txt": "a colleague's\n"}, cwd=m.work)
    m.add("b")
    m.edit(b="wrong\n")
    m.attempt(code=1)
    assert m.text("notes") == "a colleague's\n"


def test_chinese_views_keep_titles_as_text(m):
    m.begin("--lang", "zh")
    m.hypo("unit", "add", "=a | <b>\n`c`", "--check", "sh check.sh a.txt")
    m.edit(a=NEW_A)
    assert m.attempt() == ("VERIFIED", "turned-green")
    assert m.subjects()[0] == "hypo-driven-ps(unit): U1 已验证：=a | <b>"
    assert "计划单元" in m.page("board.md") and "<b>" not in m.page("board.md")
    assert m.rows()[0][2].startswith("'=a")
    m.verify()
