"""A pytest plugin that sums up what was skipped. With CI=true, a skip that is not listed here is a failure."""

import os
import re
from collections import Counter

import pytest

# Debian 12 has git 2.39. The same states run with the second git, which .ci/run installs.
ALLOWED_IN_CI = {"needs git 2.40", "needs git 2.45"}


def _reason(report):
    return report.longrepr[2].removeprefix("Skipped: ")


def _checked(report):
    is_skip = report.skipped and not hasattr(report, "wasxfail")
    if is_skip and os.environ.get("CI") == "true" and (reason := _reason(report)) not in ALLOWED_IN_CI:
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {reason}\nInstall it in .ci/run, or allow the reason in tests/skips.py."
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _checked((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _checked((yield))


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.stats.get("skipped", ())
    missing = Counter(re.sub("^needs | is not installed$", "", _reason(report)) for report in reports)
    if missing:
        terminalreporter.write_line("Tests skipped for want of a tool (.ci/run shows how to install them):")
    for tool, count in missing.most_common():
        terminalreporter.write_line(f"{count:5}  {tool}")
