"""JUnit XML as runners really write it, and the comparison of two runs of a suite."""

import pytest

from libhypo.runs.comparison import SuiteRun, compare, dump, load
from libhypo.runs.outcome import results_of
from libhypo.runs.reports import UnreadableReport, read_reports

FAIL = "<failure>wrong</failure>"


def xml(*cases):
    rows = (
        f'<testcase name="{name}"{more}>{inside}</testcase>' for name, inside, more in ((*c, "")[:3] for c in cases)
    )
    return f"<testsuite>{''.join(rows)}</testsuite>"


def states(content, has_passed=False):
    return {test.name: test.state for test in read_reports({"junit.xml": content}, has_passed).tests}


@pytest.mark.parametrize("mark", ["\x1b[31m", "&#27;[31m", "&#x1B;[0m", "\0", "&#8;"])
@pytest.mark.parametrize("saved", [str.encode, lambda text: f"\ufeff\r\n<?xml version='1.0'?>\r\n{text}\r\n".encode()])
def test_control_characters_hide_nothing(mark, saved):
    assert states(saved(xml((f"a{mark}", f"<failure>{mark}no</failure>"), ("b", "")))) == {"a": "failed", "b": "passed"}


def test_utf_16():
    assert states(xml(("é", FAIL)).encode("utf-16")) == {"é": "failed"}


@pytest.mark.parametrize("content", [b"", b"<testsuite><testcase", b"<html/>", b'{"tests": []}'])
def test_an_unreadable_report_is_named(content):
    with pytest.raises(UnreadableReport, match=r"junit\.xml"):
        states(content)


def test_retries_and_disabled_tests():
    cases = ("a", FAIL), ("a", ""), ("b", "<flakyFailure/>"), ("c", "", ' status="disabled"'), ("d", ""), ("d", "")
    assert states(xml(*cases).encode(), True) == {"a": "retried", "b": "retried", "c": "skipped", "d": "passed"}


def suite_run(report):
    """A run of the suite that wrote this XML, or printed this text."""
    has_passed = not any(word in report for word in ("<failure", "<error", "FAIL"))
    files = {"junit.xml": report.encode()} if report.startswith("<") else {}
    results = results_of("" if files else report, files, has_passed, "script")
    return SuiteRun("green" if has_passed else "red", load(dump(results)), results.ran)


def unittest(ran, *failed, skipped=0):
    blocks = "".join(f"{'=' * 70}\nFAIL: {name} (m.T.{name})\n{'-' * 70}\nAssertionError\n\n" for name in failed)
    return f"{blocks}{'-' * 70}\nRan {ran} tests in 0.1s\n\nFAILED (failures={len(failed)}, skipped={skipped})\n"


TEARDOWN = '<error message="failed on teardown with x"/>'
GO = "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tm/a\t0.1s\n"


@pytest.mark.parametrize(
    ("before", "after", "result"),
    [
        (xml(("a", FAIL)), xml(("a", FAIL * 2)), "regression"),
        (xml(("a", FAIL * 2)), xml(("a", FAIL)), "clean"),
        (xml(("a", FAIL), ("a", "")), xml(("a", FAIL), ("a", FAIL)), "regression"),
        (xml(("a", FAIL)), xml(("a", FAIL), ("a", TEARDOWN)), "regression"),
        (xml(("a", FAIL), ("a", TEARDOWN)), xml(("a", "")), "clean"),
        (xml(("a", ""), ("a", ""), ("a", "")), xml(("a", "")), "clean"),
        (xml(("a", ""), ("b", "")), xml(("a", ""), ("b", "", ' status="disabled"')), "tests-lost"),
        (unittest(3, "test_a"), unittest(3, "test_a"), "clean"),
        (unittest(3, "test_a"), unittest(3, "test_b"), "regression"),
        (unittest(3, "test_a"), unittest(3, "test_a", skipped=1), "tests-lost"),
        (GO + "ok  \tm/b\t0.1s\n", GO + GO.replace("m/a", "m/b"), "regression"),
        (GO + "ok  \tm/b\t0.1s\n", GO + "FAIL\tm/b [build failed]\n", "regression"),
        ("  0 passing (1ms)\n  1 failing\nFAIL", "  0 passing (1ms)\n  1 failing\nFAIL", "unknown"),
    ],
)
def test_only_what_is_new_counts(before, after, result):
    assert compare(suite_run(before), suite_run(after))["result"] == result
