"""One green run is not a fix."""

import pytest

from tests.project import FIXED, ONCE, RED, Project

# Fails on every run whose number the period divides. Period 0 never fails.
FLAKY = 'read n <period; [ "$n" = 0 ] || [ $((HYPO_RUN % n)) != 0 ]'


@pytest.fixture
def flaky(tmp_path):
    return Project(tmp_path, {"period": "4\n"}).start("--autonomous", repro=FLAKY)


def test_the_baseline_sets_the_runs_that_a_fix_needs_twice(flaky):
    (baseline,) = flaky.runs("baseline")
    assert (baseline["reds"], baseline["count"], baseline["needed"], len(set(baseline["seeds"]))) == (5, 20, 28, 20)
    flaky.confirm(["sh", "-c", FLAKY])
    flaky.write(flaky.work / "period", "25\n")
    flaky.hypo("fix", "-m", "half a fix", code=1)
    assert flaky.runs("repro")[-1]["count"] == 25
    flaky.review(code=1)
    flaky.review("fail")
    flaky.write(flaky.work / "period", "0\n")
    assert "up to 56 runs, about" in flaky.hypo("fix", "-m", "a whole one", "--jobs", "4").stdout
    flaky.review()
    assert [(run["outcome"], run["count"]) for run in flaky.runs("repro")[-2:]] == [("green", 28)] * 2


def test_on_a_flaky_topic_green_takes_as_many_runs(flaky):
    flaky.hypo("round")
    flaky.hypo("probe", "--", "true")
    assert flaky.runs("probe")[-1]["count"] == 28


def test_a_red_at_review_is_not_outweighed_by_later_luck(p):
    flag = p.top / "flag"
    p.start("--autonomous", ONCE, repro=f"grep -q 'sum(prices)' shop.py && ! test -e {flag}").confirm()
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    flag.touch()
    p.review(code=1)
    flag.unlink()
    p.review(code=1)
    assert p.statuses()["H2"] == "confirmed"


def test_once_is_said_in_the_verdict(p):
    p.start("--solo", ONCE)
    p.hypo("round", "H2", "--", *RED)
    assert p.runs("baseline")[0]["count"] == 1 and "--once" in p.page("verdicts/R01-H02.md")


def test_repeat_overrides_the_baseline(p):
    p.open("--repro", "false", "--repeat", "7")
    assert (p.runs("baseline")[0]["count"], p.runs("baseline")[0]["reds"]) == (7, 7)


def test_the_reviewers_own_red_run_stands(p):
    probe = ["sh", "-c", 'test -z "$UNLUCKY"']
    p.start("--autonomous", ONCE).hypo("round")
    p.hypo("probe", "--", *probe)
    p.hypo("verdict", "false", "-m", "it was green")
    p.hypo("probe", "--", "false")
    assert "approve" in p.status()["next"]["commands"][0]
    p.hypo("probe", "--", *probe, env={"UNLUCKY": "1"})
    p.review(code=1)
