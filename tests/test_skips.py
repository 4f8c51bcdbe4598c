"""Skips are summed up, and fail in CI unless they are listed."""

import sys

import pytest

from tests.project import ROOT

TESTS = """
import pytest

@pytest.mark.parametrize("case", range(2))
def test_runner(case):
    pytest.skip("jest is not installed")

@pytest.mark.skipif(True, reason="needs git 2.45")
def test_listed(): ...

@pytest.mark.xfail
def test_expected_failure():
    assert False
"""


def run_pytest(p, code, **env):
    p.write(p.root / "test_a.py", TESTS)
    p.write(p.root / "test_b.py", "import pytest\npytest.skip('needs go', allow_module_level=True)\n")
    command = (sys.executable, "-m", "pytest", "-q", "-n", "1", "-p", "tests.skips")
    return p.run(*command, code=code, env={"PYTHONPATH": str(ROOT), **env}).stdout


def test_missing_tools_are_summed_up(p):
    *_, first, second, third, last = run_pytest(p, code=0).splitlines()
    assert first == "    2  jest" and {second, third} == {"    1  go", "    1  git 2.45"}
    assert last.startswith("4 skipped, 1 xfailed")


def test_only_listed_skips_pass_in_ci(p):
    said = run_pytest(p, code=pytest.ExitCode.TESTS_FAILED, CI="true")
    assert "skipped in CI: jest is not installed" in said and "skipped in CI: needs go" in said
    assert said.splitlines()[-1].startswith("2 failed, 1 skipped, 1 xfailed, 1 error")
