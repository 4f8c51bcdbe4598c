"""Only new failures are regressions, and a regression test has to fail first."""

import pytest

from tests.project import BUGGY, FILES, FIXED, ONCE, RED, REPRO, Project

PYTEST = "pytest -q -p no:cacheprovider -p no:xdist -p no:hypothesispytest"
TESTS = """import shop
def test_old_failure(): assert False
def test_empty(): assert shop.total([]) == 0
def test_other(): pass
"""
# Each line of `results` is a test's name, then any XML for its inside.
JUNIT = r"""{ echo '<testsuite>'; sed 's|^\([a-z]*\)\(.*\)|<testcase name="\1">\2</testcase>|' results
echo '</testsuite>'; } >"$HYPO_JUNIT"; ! grep -q failure results"""


def submitted(tmp_path, suite, before, after):
    p = Project(tmp_path, FILES | before).start("--autonomous", ONCE, "--suite", suite).confirm()
    for name, content in ({"shop.py": FIXED} | after).items():
        p.write(p.work / name, content)
    p.hypo("fix", "-m", "sum every price")
    return p


def test_pytest_names_only_the_new_failure(tmp_path):
    breaking = {"shop.py": "def total(prices):\n    return sum(prices) or None\n"}
    p = submitted(tmp_path, PYTEST, {"test_shop.py": TESTS}, breaking)
    for _ in range(2):
        said = p.review(code=1).stderr
        assert "test_empty" in said and "test_old_failure" not in said
    p.review("fail")
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "keep the zero")
    p.review()
    assert [run["suite"]["result"] for run in p.runs("suite")] == ["regression", "clean"]
    assert p.dirt() == []


@pytest.mark.parametrize(
    ("suite", "result"),
    [
        (f"{PYTEST} -x", "unknown"),
        (f"mkdir -p sub; cd sub && {PYTEST} --junitxml=own.xml ..", "regression"),
        (f"{PYTEST} -k 'not other'; {PYTEST} -k other", "regression"),
    ],
)
def test_the_suites_own_options_hide_no_regression(tmp_path, suite, result):
    p = submitted(tmp_path, suite, {"test_shop.py": TESTS}, {"shop.py": FIXED.replace("(prices)\n", "(prices) or 1\n")})
    p.review(code=int(result == "regression"))
    assert p.runs("suite")[0]["suite"]["result"] == result


def test_every_test_vanishes(tmp_path):
    p = submitted(tmp_path, PYTEST, {"test_shop.py": TESTS}, {"test_shop.py": ""})
    assert "test_empty" in p.review(code=None).stdout


def test_the_scratch_checkout_is_at_the_commit_before(p):
    p.start("--autonomous", ONCE).confirm().write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price", "--test", "git grep -q prices HEAD -- shop.py || exit 1", code=1)


def test_lost_tests_are_reported(tmp_path):
    p = submitted(tmp_path, JUNIT, {"results": "a<failure/>\nb\nc\n"}, {"results": "a<failure/>\nc<skipped/>\n"})
    said = p.review().stdout
    assert "Vanished: b" in said and "Newly skipped: c" in said and "no regression" not in said


def test_a_red_suite_without_results_is_unknown(tmp_path):
    p = submitted(tmp_path, "false", {}, {})
    p.review()
    page = p.page("verdicts/R01-H02.md")
    assert "unknown" in page and "no regression" not in page


def test_a_green_suite_that_turns_red_is_a_regression(tmp_path):
    submitted(tmp_path, "grep -q notes notes.txt", {}, {"notes.txt": "gone\n"}).review(code=1)


def test_the_suite_waits_for_the_cheaper_checks(p):
    p.start("--autonomous", ONCE, "--suite", "true").confirm()
    p.write(p.work / "shop.py", BUGGY + "# no fix\n")
    p.hypo("fix", "-m", "a comment", code=1)
    p.review(code=1)
    assert p.runs("suite") == []


@pytest.mark.parametrize(
    ("file", "options", "prices", "code"),
    [("tests/one.sh", [], "[5]", 0), ("qa/one.sh", ["--test-path", "qa"], "[5]", 0), ("tests/one.sh", [], "[]", 1)],
)
def test_the_regression_test_must_fail_without_the_fix(p, file, options, prices, code):
    p.start("--autonomous", ONCE).confirm()
    p.write(p.work / "shop.py", FIXED)
    p.write(p.work / file, f"python -c 'import shop; assert shop.total({prices}) == sum({prices})'\n")
    before = (p.work / "shop.py").stat()
    p.hypo("fix", "-m", "sum every price", "--test", f"sh {file}", *options, code=code)
    assert p.runs("test-before")[0]["outcome"] == ("green" if code else "red")
    assert (p.work / "shop.py").stat().st_mtime_ns == before.st_mtime_ns
    p.review(code=code)


@pytest.mark.parametrize("is_tracked", [True, False])
@pytest.mark.parametrize("how", ["named", "continued"])
def test_a_test_written_first_is_committed_with_the_fix(tmp_path, is_tracked, how):
    p = Project(tmp_path, FILES | ({"tests/a.sh": "set -e\n"} if is_tracked else {})).start("--solo", ONCE)
    test = p.write(p.work / "tests/a.sh", f"set -e\n{REPRO}\n")
    p.hypo("round", "H2", "--", "sh", "tests/a.sh")
    p.write(p.work / "shop.py", FIXED)
    p.write(test, test.read_text() + "true\n" * (how == "continued"))
    p.hypo("fix", "-m", "sum every price", *["--test", "sh tests/a.sh"] * (how == "named"))
    assert p.git("show", "HEAD:tests/a.sh", cwd=p.work) == test.read_text() and p.dirt() == []


def test_the_suite_collects_no_probe(tmp_path):
    p = Project(tmp_path, FILES | {"test_shop.py": TESTS}).start("--solo", ONCE, "--suite", PYTEST)
    probe = p.write(p.folder / "total-probes/test_shop.py", f"def test_probe(): {RED[2]}\n")
    p.hypo("round", "H2", "--", "python", "-m", *PYTEST.split(), probe)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    assert p.runs("suite")[0]["suite"]["result"] == "clean"


def test_the_regression_test_may_fail_as_the_defect_was_expected_to(tmp_path):
    p = Project(tmp_path, {"shop.py": "import absent\n"}).start("--solo", repro=None)
    p.hypo("round", "--expect", "ModuleNotFoundError", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "drop the import", "--test", REPRO)
    assert p.runs("test-before")[-1]["outcome"] == "red"


ROWS = """import unittest, shop
class T(unittest.TestCase):
    def test_optional(self): import an_optional_extra
    def test_other(self): pass
    def test_rows(self):
        for prices in [], [5]:
            with self.subTest(prices): self.assertEqual(shop.total(prices), sum(prices))
"""


@pytest.mark.parametrize("suite", [PYTEST, "python -m unittest", "python -E -m unittest"])
@pytest.mark.parametrize(("ending", "result"), [("", "clean"), (" or None", "regression")])
def test_one_subtest_cannot_cover_for_another_nor_an_old_import_error_for_all(tmp_path, suite, ending, result):
    p = submitted(tmp_path, suite, {"test_shop.py": ROWS}, {"shop.py": FIXED.rstrip() + ending + "\n"})
    p.review(code=int(result == "regression"))
    assert p.runs("suite")[0]["suite"]["result"] == result


@pytest.mark.parametrize(
    ("suite", "cause"), [("pytset", "not found"), (PYTEST, "an_absent_module"), ("echo '<a' >$HYPO_JUNIT", "XML")]
)
def test_a_suite_that_cannot_start_fails_the_step_that_first_runs_it(tmp_path, suite, cause):
    p = Project(tmp_path, FILES | {"test_a.py": "import an_absent_module\n"}).start("--solo", ONCE, "--suite", suite)
    error = p.json("round", "H2", "--", *RED, code=1)["error"]
    assert cause in error["message"] and "set --suite" in error["hint"] and p.statuses()["H2"] == "pending"
    p.hypo("set", "--suite", "true", "-m", "a typo")
    p.hypo("round")
    assert p.statuses()["H2"] == "confirmed"


def test_a_suite_may_break_by_the_reproduced_failure(tmp_path):
    p = Project(tmp_path, {"shop.py": "import absent\n", "test_shop.py": "import shop\ndef test_a(): pass\n"})
    p.start("--solo", ONCE, "--suite", PYTEST, "--expect", "ModuleNotFoundError").hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "drop the import")
    assert p.runs("suite")[0]["suite"]["result"] == "clean"


def test_a_report_that_the_fix_makes_unreadable_costs_no_strike(tmp_path):
    p = submitted(tmp_path, JUNIT, {"results": "a\n"}, {"results": "a<oops\n"})
    assert "not valid XML" in p.review(code=1).stderr and (p.phase(), p.status()["strikes"]) == ("repair-review", 0)


@pytest.mark.parametrize("suite", [f"{PYTEST} test_a.py && {PYTEST} test_b.py", "python -m unittest -f test_a test_b"])
def test_an_old_failure_that_the_bug_had_hidden_is_not_the_fixs(tmp_path, suite):
    head = "import shop, unittest\nclass T(unittest.TestCase):\n def test_it(self): assert "
    p = submitted(tmp_path, suite, {"test_a.py": head + "shop.total([5])", "test_b.py": head + "0"}, {})
    p.review()
    assert p.runs("suite")[0]["suite"]["result"] == "unknown"


def test_a_suite_that_the_fix_kills_is_not_approved_though_it_was_red(tmp_path):
    killing = FIXED.replace("sum(prices)", "sum(prices) or __import__('os')._exit(3)")
    submitted(tmp_path, PYTEST, {"test_shop.py": TESTS}, {"shop.py": killing}).review(code=1)


def test_an_old_error_that_is_left_in_a_plain_script_is_no_regression(tmp_path):
    p = submitted(tmp_path, f"python -c 'import an_optional_extra'; a=$?; {REPRO} && exit $a", {}, {})
    p.review()
    assert p.runs("suite")[0]["suite"]["result"] == "unknown"
