"""Revising the board in git's editor."""

from tests.project import ONCE


def edit(p, script, *args, **options):
    return p.hypo("edit", *args, env={"GIT_EDITOR": f"sed -i.orig -e '{script}'"}, **options)


def test_revisions_need_a_reason_and_keep_what_was_typed(p):
    p.start(ONCE)
    assert "reason" in edit(p, 's/cost = "low"/cost = "HIGH"/;s/totals are low/sums are low/', code=2).stderr
    edit(p, "s/^#.*//", "-m", "it needs a dump")
    status = p.status()
    assert status["framing"]["symptom"] == "sums are low" and status["hypotheses"][1]["cost"] == "high"


def test_an_edit_is_whole_or_absent(p):
    p.start(ONCE)
    before = p.events()
    edit(p, 's/totals are low/sums are low/;s/"pending"/"fixed"/', "-m", "wishful", code=3)
    assert p.events() == before
