"""High rigor: someone else looks before a unit is kept."""

import pytest

from tests.units.migration import FILES, NEW_A


@pytest.fixture
def tried(m):
    m.begin("--rigor", "high")
    m.hypo("unit", "add", "move a", "--check", f"grep -q new a.txt && ! test -e {m.top}/spoilt")
    m.edit(a=NEW_A)
    assert m.attempt() == ("IN REVIEW", "turned-green")
    return m


def test_approval_commits(tried):
    assert (tried.source_dirt(), tried.status()["next"]["role"]) == ([" M a.txt"], "reviewer")
    assert tried.error("close", "-m", "done") == "units-open"
    assert tried.error("unit", "try") == "unit-under-review"
    assert tried.error("review", "approve", "-m", "mine", actor="AUTHOR") == "reviewer-is-author"
    tried.review()
    assert (tried.units(), tried.last_source(), tried.dirt()) == ({"U1": "verified"}, ["a.txt"], [])
    assert [row[5] for row in tried.rows()] == ["IN REVIEW", "VERIFIED"]
    assert tried.error("review", "approve", "-m", "again", actor="reviewer") == "nothing-to-review"
    tried.verify()


def test_edits_after_the_try_need_another(tried):
    tried.edit(b="smuggled\n")
    assert tried.error("review", "approve", "-m", "fine", actor="reviewer") == "attempt-changed"
    tried.review("rework")
    assert (tried.units(), tried.text("a")) == ({"U1": "pending"}, NEW_A)
    tried.attempt()
    tried.review()
    assert tried.last_source() == ["a.txt", "b.txt"]


def test_a_red_rerun_is_never_outweighed_and_fail_reverts(tried):
    spoilt = tried.write(tried.top / "spoilt", "")
    tried.review(code=1)
    spoilt.unlink()
    tried.review(code=1)
    tried.edit(a="a later thought\n")
    tried.review("fail")
    assert (tried.units(), tried.text("a"), tried.dirt()) == ({"U1": "not-verified"}, FILES["a.txt"], [])
    assert any("+a later thought" in file.read_text() for file in tried.folder.rglob("*.patch"))
    tried.verify()


def test_solo_needs_no_reviewer(m):
    m.begin("--rigor", "high", mode=["--solo"]).add("a")
    m.edit(a=NEW_A)
    assert m.attempt() == ("VERIFIED", "turned-green")
    assert "self-reviewed" in m.page("board.md")
