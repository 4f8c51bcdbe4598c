"""The archive does not grow with the number of passing tests, and the comparison loses nothing by that."""

import re

import pytest

from libhypo.evidence.abridging import abridged_output, is_abridged
from tests.project import FILES, FIXED, ONCE, RED, Project

# It names each test in its output, in a way that no runner does, and has one old failure.
SUITE = """import os
names = open("names").read().split()
cases = "".join(f'<testcase classname="shop" name="{name}"/>' for name in names)
old = '<testcase classname="shop" name="test_old"><failure/></testcase>'
open(os.environ["HYPO_JUNIT"], "w").write(f"<testsuite>{cases}{old}</testsuite>")
print(*(f"running {name}" for name in names), "test_old has gone wrong", sep="\\n")
raise SystemExit(1)
"""
FAILURE = "GET /a 200 OK\n" * 5 + "  at total (shop.js:2)\n" * 5 + "AssertionError: 0 is not 5\n"


@pytest.mark.parametrize(
    "line",
    [
        "test_a.py::test_{n} PASSED        [ 10%]",
        "test_{n}.py ......s..    [ 10%]",
        "test_{n} (a.T.test_{n}) ... ok",
        "=== RUN   Test{n}\n--- PASS: Test{n} (0.00s)",
        '{{"Action":"pass","Test":"Test{n}"}}',
        "  ✓ adds {n} (2 ms)",
        "# Subtest: a{n}\nok {n} - a\n  ---\n  duration_ms: 0.5\n  ...",
        "[ RUN      ] A.B{n}\n[       OK ] A.B{n} (0 ms)",
    ],
)
def test_lines_of_passing_tests_go_and_a_failure_stays(line):
    outputs = ("".join(line.format(n=n) + "\n" for n in range(count)) + FAILURE for count in (10, 900))
    few, many = (abridged_output(output, "passed a > has a total\n", False) for output in outputs)
    assert few.count("\n") == many.count("\n") and FAILURE in many and is_abridged(many)


def test_of_a_green_suite_the_end_is_kept():
    output = "".join(f"step {n}\n" for n in range(500)) + "." * 5000 + "\n500 done\n"
    assert len(short := abridged_output(output, "", True)) < 300 and "500 done\n" in short
    assert abridged_output(FAILURE, "", False) == FAILURE


def test_a_clone_still_finds_the_test_that_was_lost(tmp_path):
    names = [f"test_{n}" for n in range(1500)]
    p = Project(tmp_path, FILES | {"suite.py": SUITE, "names": " ".join(names)})
    p.start("--solo", ONCE, "--suite", "python suite.py", repro=None).hypo("round", "H2", "--", *RED)
    (before,) = (event["id"] for event in p.events("run") if event["data"]["role"] == "suite-before")
    assert "running test_700\n" in p.hypo("show", before[:8]).stdout
    p.as_in_a_clone().write(p.work / "shop.py", FIXED)
    p.write(p.work / "names", " ".join(names).replace("test_77 ", "test_another "))
    p.hypo("fix", "-m", "sum every price")
    found = p.runs("suite")[-1]["suite"]
    assert (found["result"], found["vanished"], found["counts"]["failing"]) == ("tests-lost", ["shop::test_77"], 1)
    assert re.search(r"Vanished\W+shop::test_77", p.page("story.md"))
    kept = "".join(file.read_text() for file in p.folder.glob("*-proofs/*/runs/*"))
    assert "test_old has gone wrong" in kept and "failed shop::test_old" in kept and len(kept) < 4000
    p.hypo("verify", cwd=p.work)
