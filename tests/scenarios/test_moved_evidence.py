"""A run is bound to the content that it ran on."""

import shlex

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
