"""The proof of a change with no topic, and of a closed topic in CI."""

import json
import shlex
import sys

import pytest
import yaml

from tests.examples import block
from tests.project import BUGGY, FILES, FIXED, ONCE, RED, ROOT, Project, python

PAGE, BRANCH = "docs/hooks-and-ci.md", "hypo-driven-ps-total"
PYTEST = ("--", sys.executable, "-m", "pytest", "-q")
TAX = "\n\ndef tax(amount):\n    return amount // 5\n"
TEST_TAX = "import shop\n\n\ndef test_tax():\n    assert shop.tax(10) == 2\n"
TEST_ONE = "\n\ndef test_one():\n    assert shop.total([5]) == 5\n"
TEST_NONE = "\n\ndef test_none():\n    assert shop.total([]) == 0\n"
SUITE = ("--suite", shlex.join(PYTEST[1:]))
CURE = {"shop.py": FIXED + TAX}
BREAKS_TAX = {"shop.py": FIXED + TAX.replace("5", "2")}


@pytest.fixture
def p(tmp_path):
    return Project(tmp_path, FILES | {"shop.py": BUGGY + TAX, "test_shop.py": TEST_TAX, ".gitignore": "local*\n"})


def edit(p, files):
    for name, content in files.items():
        p.write(p.root / name, content)


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_fix_with_its_tests_is_proven_and_nothing_is_written(p):
    edit(p, {"shop.py": FIXED + TAX + "SPARE = 1\n", "test_shop.py": TEST_TAX + TEST_ONE + TEST_NONE})
    before = everything(p.top)
    found = p.json("certify", "--minimal", *PYTEST)
    assert (found["result"], found["reasons"], found["unneeded"]) == ("proven", [], ["shop.py:7"])
    assert (found["failedBefore"], found["passWithout"]) == (["test_shop.py::test_one"], ["test_shop.py::test_none"])
    assert everything(p.top) == before


# name: (the edits, the arguments, the result, a part of its first reason)
REFUSED = {
    "no change": ({}, ("--", *RED), "not-proven", "nothing has changed"),
    "no cure": ({"notes.txt": "x"}, ("--", *RED), "not-proven", "fails with the change"),
    "a test that never failed": (CURE | {"test_shop.py": TEST_TAX + TEST_NONE}, PYTEST, "not-proven", "passes without"),
    "a regression": (BREAKS_TAX, (*SUITE, "--", *RED), "not-proven", "test_shop.py::test_tax"),
    "a regression whose test was rewritten": (
        BREAKS_TAX | {"test_shop.py": TEST_TAX.replace("2", "5")},
        (*SUITE, "--", *RED),
        "not-proven",
        "test_shop.py as it was",
    ),
    "a test of a new name": (
        {"shop.py": FIXED + TAX + "RETRIES = 3\n", "test_new.py": "import shop\ndef test_it(): assert shop.RETRIES\n"},
        PYTEST,
        "not-proven",
        "want of a name",
    ),
    "an ignored file": (
        {"shop.py": "from local import total\n", "local.py": FIXED},
        ("--", *RED),
        "inconclusive",
        "No module named 'local'",
    ),
    "a suite that tells nothing": (CURE, ("--suite", "false", "--", *RED), "inconclusive", "cannot be compared"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_not_proven(p, name):
    files, arguments, result, reason = REFUSED[name]
    edit(p, files)
    found = p.json("certify", ONCE, *arguments, code=1)
    assert found["result"] == result and reason in found["reasons"][0] and found["error"]["hint"]


def test_a_test_that_was_at_fault_is_declared(p):
    p.commit({"shop.py": FIXED + TAX, "test_shop.py": TEST_TAX.replace("2", "7")})
    edit(p, {"test_shop.py": TEST_TAX})
    assert "--source test_shop.py" in p.hypo("certify", ONCE, *PYTEST, code=1).stderr
    p.hypo("certify", ONCE, "--source", "test_shop.py", *PYTEST)


@pytest.mark.parametrize(("period", "result"), [(0, "proven"), (30, "not-proven")])
def test_a_flaky_failure_takes_its_clean_runs_and_every_run_is_counted(p, period, result):
    p.commit({"period": "3\n"})
    edit(p, {"period": f"{period}\n"})
    flaky = f'echo >>{p.top}/runs; read n <period; [ "$n" = 0 ] || [ $((HYPO_RUN % n)) != 0 ]'
    found = p.json("certify", "--", "sh", "-c", flaky, code=None)
    assert (found["result"], found["runs"]) == (result, len((p.top / "runs").read_text()))
    found = p.json("certify", "--budget", "9", "--", "sh", "-c", flaky, code=1)
    assert (found["result"], found["runs"]) == ("inconclusive", 9)


@pytest.mark.parametrize(("cost", "code"), [(10, 0), (99, 1)])
def test_a_metric(p, cost, code):
    p.commit({"cost.py": "COST = 99\n"})
    edit(p, {"cost.py": f"COST = {cost} \n"})
    bench = python("import cost, os; print('took', cost.COST + int(os.environ['HYPO_RUN']))")
    p.hypo("certify", "--metric", r"took (\d+)", "--above", "50", "--", *bench, code=code)


def test_a_branch_from_a_subfolder_with_a_path_into_the_checkout(p):
    p.commit({"sub/check.py": "import sys; sys.path[0] += '/..'\n" + RED[2]})
    p.git("switch", "-qc", "work")
    p.commit(CURE)
    p.hypo("certify", ONCE, "--base", "main", "--", sys.executable, p.root / "sub/check.py", cwd=p.root / "sub")
    p.hypo("certify", ONCE, "--base", "main", "--", sys.executable, "check.py", cwd=p.root / "sub")


def test_a_hint_works_from_a_subfolder_and_the_declared_judge_is_named(p):
    p.commit({"sub/test_it.py": "def test_it(): assert False\n"})
    edit(p, {"sub/test_it.py": "def test_it(): pass\n"})
    found = p.json("certify", ONCE, "--source", "sub/test_it.py", *PYTEST, cwd=p.root / "sub")
    assert found["risks"] == ["Tests declared to be at fault: sub/test_it.py", "no suite was run"]


def test_the_suite_of_the_old_settings_is_held_against_the_change(p):
    p.commit({".hypo.toml": f"suite = {json.dumps(SUITE[1])}\n"})
    edit(p, BREAKS_TAX | {".hypo.toml": 'suite = "true"\n'})
    assert "test_tax" in p.json("certify", ONCE, "--", *RED, code=1)["reasons"][0]


def test_a_set_up_never_writes_to_the_users_dependencies(p):
    p.commit({".gitignore": ".venv\n"})
    edit(p, CURE | {".venv/installed": "mine"})
    p.hypo("certify", ONCE, "--link", ".venv", "--setup", "mkdir -p .venv; pwd >.venv/installed", "--", *RED)
    assert (p.root / ".venv/installed").read_text() == "mine"


def test_a_file_that_the_change_adds_may_be_the_cure(p):
    edit(p, {"table.csv": ""})
    p.hypo("certify", ONCE, "--", "test", "-e", "table.csv")


def test_a_smaller_benchmark_is_no_cure(p):
    p.commit({"bench.py": "N = 100\nprint('took', N)\n"})
    edit(p, {"bench.py": "N = 10\nprint('took', N)\n"})
    p.hypo("certify", "--metric", r"took (\d+)", "--above", "50", "--", sys.executable, "bench.py", code=1)


def test_bad_input(p):
    assert p.error("certify", "--base", "main", "--allow-empty", "-t", "typo", code=2) == "no-topic"
    assert p.error("certify", code=2) == "no-command"
    assert p.error("certify", "--base", "nowhere", "--", "true", code=2) == "bad-revision"
    assert p.error("certify", "--base", "main", code=2) == "no-topic"
    assert p.json("certify", "--base", "main", "--allow-empty")["topics"] == []


def test_in_a_topic_it_is_one_run_of_the_record(p):
    p.start(ONCE).write(p.work / "shop.py", FIXED + TAX)
    before = len(p.events())
    p.hypo("certify", cwd=p.work)
    (event,) = p.events()[before:]
    assert "certify: proven" in p.hypo("show", event["id"][:8]).stdout
    p.hypo("verify", cwd=p.work)


@pytest.fixture
def solved(p):
    p.start("--solo", ONCE, *SUITE).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED + TAX)
    p.hypo("fix", "-m", "sum every price")
    p.hypo("close", "-m", "a slice")
    return p


@pytest.mark.parametrize(
    ("later", "reason"),
    [
        ({"NEWS": "mended\n"}, None),
        ({"shop.py": BUGGY + TAX}, "fails with the change"),
        (BREAKS_TAX, "regressed"),
        (BREAKS_TAX | {"test_shop.py": "def test_tax(): pass\n"}, "weakens"),
    ],
)
def test_the_ci_recipe_in_a_shallow_clone(solved, later, reason):
    p = solved
    p.commit(later, cwd=p.work)
    p.git("clone", "-q", "--depth=1", "--branch", BRANCH, p.root.as_uri(), clone := p.top / "ci")
    env = {"BASE": "main", "GITHUB_STEP_SUMMARY": str(summary := p.top / "summary")}
    script = block(PAGE, "A CI script").partition("git change-scope")[0] + block(PAGE, "Repeat the proof in CI")
    said = p.run("bash", "-c", script, cwd=clone, env=env, code=int(bool(reason))).stdout
    assert said.index("total · repro: ") < said.index("total · suite: ") < said.index("Reproduction")
    assert (reason or "**proven**") in summary.read_text()


def test_a_merge_commit_with_a_newer_main_is_proven_and_a_merged_topic_is_not_run_again(solved):
    p = solved
    p.commit({"test_shop.py": TEST_TAX.replace("(10) == 2", "(15) == 3")})
    p.git("switch", "-q", "--detach")
    p.git("merge", "-q", "--no-edit", BRANCH)
    assert [topic["result"] for topic in p.json("certify", "--base", "main")["topics"]] == ["proven"]
    assert p.error("certify", "--base", BRANCH, code=2) == "no-topic"


def test_a_cure_that_main_has_by_now_is_not_the_branchs(solved):
    p = solved
    p.commit(CURE)
    p.git("merge", "-q", "--no-edit", "main", cwd=p.work)
    assert "passes without" in p.json("certify", "--base", "main", cwd=p.work, code=1)["reasons"][0]


def test_a_defect_of_the_branch_itself(p):
    p.commit({"shop.py": FIXED + TAX})
    p.git("switch", "-qc", "feature")
    p.commit({"shop.py": BUGGY + TAX})
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED + TAX)
    p.hypo("fix", "-m", "sum every price")
    p.hypo("close", "-m", "a slice")
    p.hypo("certify", "--base", "main", cwd=p.work)


def test_a_regression_from_before_the_topic_is_the_branchs_too(p):
    p.git("switch", "-qc", "feature")
    p.commit({"shop.py": BUGGY + TAX.replace("5", "2")})
    p.start("--solo", ONCE, *SUITE).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", BREAKS_TAX["shop.py"])
    p.hypo("fix", "-m", "sum every price")
    p.hypo("close", "-m", "a slice")
    assert "test_tax" in p.json("certify", "--base", "main", cwd=p.work, code=1)["reasons"][0]


def test_a_topic_that_claims_no_pass_need_not_block_its_branch(p):
    p.start("--solo", ONCE, repro=f"case $PWD in */.worktrees/*) {shlex.join(RED)};; esac")
    p.hypo("round", "H2", "--", "sh", "-c", f"case $PWD in */.worktrees/*) {shlex.join(RED)};; esac")
    p.write(p.work / "shop.py", FIXED + TAX)
    p.hypo("fix", "-m", "sum every price")
    p.hypo("close", "-m", "a slice")
    p.hypo("certify", "--base", "main", cwd=p.work, code=1)
    assert "without PASS" in p.hypo("certify", "--base", "main", "--allow-empty", cwd=p.work).stderr


def test_a_plan_is_repeated(p):
    p.open("--solo", ONCE, "--done", "grep -q new notes.txt").hypo("unit", "add", "sum", "--check", shlex.join(RED))
    p.hypo("unit", "add", "note", "--check", "grep -q new notes.txt")
    for name, content in (("shop.py", FIXED + TAX), ("notes.txt", "new\n")):
        p.write(p.work / name, content)
        p.hypo("unit", "try")
    p.hypo("close", "-m", "done")
    p.hypo("certify", "--base", "main", cwd=p.work)
    p.commit({"shop.py": BUGGY + TAX}, cwd=p.work)
    p.hypo("certify", "--base", "main", cwd=p.work, code=1)


def test_the_pre_commit_hook(solved):
    p = solved
    p.git("clone", "-q", "--bare", "--single-branch", p.root, p.top / "remote")
    p.git("remote", "add", "origin", p.top / "remote")
    p.git("fetch", "-q", "origin")
    shipped = next(
        one for one in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text()) if "certify" in one["id"]
    )
    hook = shipped | {"language": "system", "args": ["--base", "origin/main"]}
    p.commit({".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})}, cwd=p.work)
    p.run("pre-commit", "install", "-t", "pre-push", cwd=p.work)
    assert "Passed" in p.git("push", "origin", BRANCH, cwd=p.work)
    p.commit({"shop.py": BUGGY + TAX}, cwd=p.work)
    assert "not-proven" in p.git("push", "origin", BRANCH, cwd=p.work, code=1)
