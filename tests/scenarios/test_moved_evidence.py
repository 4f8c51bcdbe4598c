"""A run is bound to the content that it ran on."""

import shlex

import pytest

from tests.project import FIXED, ONCE, RED, REPRO


def scripted_probe(p):
    p.start("--autonomous", ONCE)
    p.hypo("round", "H2")
    script = p.write(p.folder / "total-probes/one.sh", shlex.join(RED) + "\n")
    p.hypo("probe", "--", "sh", script)
    return script


def test_a_probe_edited_after_its_run(p):
    scripted_probe(p).write_text("false\n")
    assert p.error("verdict", "true", "-m", "it was red") == "probe-changed"


def test_a_probe_edited_after_the_verdict(p):
    script = scripted_probe(p)
    p.hypo("verdict", "true", "-m", "it was red")
    script.write_text("false\n")
    assert "probe-changed" in p.review(code=3).stderr


def test_a_probe_edited_to_pass(p):
    script = scripted_probe(p)
    p.hypo("verdict", "true", "-m", "it was red")
    p.review()
    script.write_text("true\n")
    p.write(p.work / "shop.py", FIXED)
    assert p.error("fix", "-m", "sum every price") == "probe-changed"


def test_an_attempt_edited_after_it_was_submitted(p):
    p.start("--autonomous", ONCE).confirm()
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    extra = p.write(p.work / "extra.py", "")
    assert "extra.py" in p.review(code=3).stderr
    extra.unlink()
    p.review()


def test_what_runs_leave_behind_is_in_no_commit(p):
    litter = "echo $HYPO_SEED | tee out.tmp >>notes.txt; touch left-$HYPO_SEED; "
    p.start("--autonomous", ONCE, "--suite", "date >report.xml", repro=litter + REPRO).confirm()
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    p.review()
    assert p.git("diff", "--name-only", "main", "HEAD", "--", ":!docs", cwd=p.work) == "shop.py\n"


@pytest.mark.parametrize(("file", "probe"), [("check.sh", "sh check.sh"), ("tests/a.sh", "cat tests/* | sh")])
def test_weakening_the_test_is_no_fix(p, file, probe):
    p.commit({file: REPRO})
    p.start("--solo", ONCE, repro=probe).hypo("round", "H2", "--", "sh", "-c", probe)
    p.write(p.work / file, "true\n")
    assert f"--source {file}" in p.hypo("fix", "-m", "it passes now", code=3).stderr
    p.hypo("fix", "-m", "the test was wrong", "--source", file)
    assert f"**Tests declared to be at fault**: `{file}`" in p.page("verdicts/R01-H02.md")


def test_a_fix_may_edit_the_program_that_the_probe_names_and_add_to_its_tests(p):
    p.commit({"checkout.sh": "false\n", "tests/a.sh": "sh checkout.sh\n"})
    p.start("--solo", ONCE, repro="sh tests/a.sh").hypo("round", "H2", "--", "sh", "checkout.sh")
    p.write(p.work / "checkout.sh", "true\n")
    p.write(p.work / "tests/a.sh", "sh checkout.sh && sh checkout.sh again\n")
    p.hypo("fix", "-m", "succeed")
    assert [run["outcome"] for run in p.runs("without")] == ["red"] * 4


def test_a_fix_is_not_judged_on_what_it_leaves_out(p):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", "from venv2.venv.core import total\nopen('app.env')\n")
    p.write(p.work / "venv2/venv/core.py", FIXED)
    p.write(p.work / "app.env", "")
    p.write(p.work / "notes.txt", "unrelated\n")
    assert p.error("fix", "-m", "move it") == p.error("fix", "-m", "move it", "--path", "notes.txt") == "needs-left-out"
    p.hypo("fix", "-m", "move it", "--path", "shop.py", "venv2", "app.env")
    assert p.dirt() == [" M notes.txt"]
