"""An exit status is not an outcome."""

import shlex

import pytest

from tests.project import BUGGY, FILES, FIXED, ONCE, RED, Project, python


@pytest.mark.parametrize("code", ["{}['price']", "print('Cannot find module \\'x\\'\\n# duration_ms 5'); exit(1)"])
def test_a_broken_probe_proves_nothing_and_its_hint_works(p, code):
    p.start("--autonomous", ONCE)
    p.hypo("round", "H2")
    crash = python(code)
    hint = p.json("probe", "--", *crash, code=1)["error"]["hint"]
    assert p.error("verdict", "true", "-m", "it crashed") == "needs-red-run"
    assert p.error("verdict", "false", "-m", "it was not red") == "needs-green-run"
    option = shlex.split(hint[hint.index("--expect") :].partition(" -- ")[0])
    assert p.json("probe", *option, "--", *crash)["outcome"] == "red"


def test_the_baselines_failure_is_red_for_a_probe(p):
    p.start("--autonomous", ONCE, repro=shlex.join(python("[][3]")))
    p.hypo("round")
    assert p.json("probe", "--", *python("x = []; x[0]"))["outcome"] == "red"


def test_a_broken_fix_costs_no_strike(p):
    p.start("--solo", ONCE)
    p.hypo("round", "H2", "--", *RED)
    for _ in range(3):
        p.write(p.work / "shop.py", "def total(:\n")
        assert p.error("fix", "-m", "a typo", code=1) == "broken-run"
    assert (p.phase(), p.status()["strikes"]) == ("repair", 0)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    assert p.statuses()["H2"] == "fixed"


def test_solo_continues_the_round_after_a_broken_probe(p):
    p.start("--solo", ONCE)
    p.hypo("round", "H2", "--", "no-such-program", code=1)
    p.hypo("round", "H2", "--", *RED)
    assert (p.status()["round"], p.phase()) == (1, "repair")


def test_a_reproduction_that_never_fails_leaves_the_topic_open(p):
    p.open("--repro", "true", code=1)
    assert p.status()["state"] == "open" and p.runs("baseline")[0]["count"] == 100


def test_an_import_error_is_not_the_symptom_unless_it_is_chased(p):
    p.open("--repro", shlex.join(python("import absent")), ONCE, code=1)
    p.hypo("set", "--expect", "ModuleNotFoundError", "-m", "that is the bug")
    assert [run["outcome"] for run in p.runs("baseline")] == ["broken", "red"]


def test_a_hang_can_be_the_symptom(p):
    p.open("--repro", "sleep 60", "--timeout", "0.1", ONCE, code=1)
    p.hypo("set", "--expect", "timeout", "-m", "the hang is the bug")
    assert [run["outcome"] for run in p.runs("baseline")] == ["broken", "red"]


def test_a_metric_is_judged_by_its_median(p):
    p.start("--autonomous", ONCE)
    p.hypo("round")
    timing = ["--", "sh", "-c", "echo took $((HYPO_RUN == 2 ? 900 : 10)).5 ms"]
    for limit, outcome in (("--above=50", "green"), ("--below=50", "red")):
        assert p.json("probe", "--metric", r"took ([\d.]+)", limit, *timing)["outcome"] == outcome
    assert p.runs("probe")[-1]["median"] == "10.5"
    assert p.json("probe", "--metric", r"spent (\d+)", "--above=1", *timing, code=1)["outcome"] == "broken"


SKIPPING = """import pytest, shop
def test_other(): pass
@pytest.mark.parametrize("prices", getattr(shop, "CASES", [[], [5]]), ids=str)
def test_total(prices):
    if hasattr(shop, "OFF"): pytest.skip()
    assert shop.total(prices) == sum(prices)
"""


@pytest.mark.parametrize("dodge", ["OFF = True", "CASES = [[]]"])
def test_the_test_that_failed_has_to_run_again(tmp_path, dodge):
    p = Project(tmp_path, FILES | {"test_shop.py": SKIPPING}).start("--solo", ONCE, repro="pytest -q")
    p.hypo("round", "H2", "--", "pytest", "-q")
    p.write(p.work / "shop.py", f"{BUGGY}{dodge}\n")
    assert "test_total[[5]]" in p.hypo("fix", "-m", "dodge it", code=1).stdout
    assert (p.runs("rerun")[-1]["reason"], p.status()["strikes"]) == ("test-lost", 0)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    p.write(p.work / "shop.py", f"{BUGGY}{dodge}\n")
    assert p.error("close", "-m", "done", code=1) == "broken-run"


def test_a_failed_test_may_go_if_it_is_declared_to_be_the_defect(tmp_path):
    p = Project(tmp_path, FILES | {"test_shop.py": SKIPPING}).start("--solo", ONCE, repro="pytest -q")
    p.hypo("round", "H2", "--", "pytest", "-q")
    p.write(p.work / "test_shop.py", "def test_other(): pass\n")
    assert p.error("fix", "-m", "it is obsolete") == "test-weakened"
    p.hypo("fix", "-m", "it is obsolete", "--source", "test_shop.py")
    p.hypo("close", "-m", "done")


def test_a_flaky_baseline_keeps_a_green_output_beside_the_red(p):
    p.open("--repro", 'echo "run $HYPO_RUN"; test $((HYPO_RUN % 2)) = 1')
    run, folder = p.runs("baseline")[0], p.render()
    assert [(folder / run[key]["path"]).read_text() for key in ("green", "output")] == ["run 1\n", "run 2\n"]
    assert run["green"]["path"] in p.page("board.md")
    p.hypo("verify", cwd=p.work)


def test_a_failure_in_the_middle_of_a_long_output_is_seen_and_kept(p):
    passes = "seq -f 'ok %g - a test with a long enough name' "
    script = f"echo 1..9001; {passes} 4000; echo 'not ok 4001 - sums'; echo '# got 4242'; {passes} 4002 9001"
    run = p.open().json("probe", "--", "sh", "-c", script)["run"]
    assert (run["outcome"], run["decisive"]) == ("red", ["sums"]) and "4242" in run["excerpt"]
