"""Reports each test of pytest and unittest, as a line of JSON in the folder HYPO_RESULTS. PYTEST_DONT_REWRITE

Like sitecustomize.py, which loads it, this runs in the user's interpreter. Only the outermost runner reports: it takes
the variable out of the environment, so that a runner which a test starts is not heard.
"""

import os
import re
import sys
from json import dumps  # a test may patch the module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    Row = tuple[str, str, str]

PART = " » "  # between a test's name and that of its subtest
RETRY_PLUGINS = ("rerunfailures", "flaky", "flaky.flaky_pytest_plugin", "pytest-retry", "pytest_retry")
STATES = {"setup": "unstarted", "collect": "unstarted", "teardown": "teardown"}
folder = ""
rows: "list[Row]" = []


def write(runner: str, target: str, found: "Iterable[Row]") -> None:
    if target and os.path.isdir(target):
        with open(os.path.join(target, runner + "-" + str(os.getpid()) + ".jsonl"), "a") as file:
            file.writelines(dumps(row) + "\n" for row in found)


def join_pytest() -> None:
    os.environ["PYTEST_PLUGINS"] = ",".join(filter(None, [os.environ.get("PYTEST_PLUGINS"), __name__]))


def pytest_addoption() -> None:
    global folder
    folder = os.environ.pop("HYPO_RESULTS", "")
    others = os.environ.pop("PYTEST_PLUGINS", "").rpartition(",")[0]
    if others:
        os.environ["PYTEST_PLUGINS"] = others


def pytest_configure(config: "Any") -> None:
    if getattr(config.option, "testmon", False):  # it leaves out the tests that passed on this code before
        config.option.testmon_noselect = True


def pytest_sessionstart(session: "Any") -> None:
    write("pytest", folder, ())  # so that a session which a test ends is known to have run nothing to its end
    manager = session.config.pluginmanager
    for name in RETRY_PLUGINS if os.environ.get("HYPO_RETRIES") == "0" else ():
        if manager.get_plugin(name):
            manager.unregister(name=name)


def failure_of(report: "Any") -> str:
    """The innermost frame and the exception, as a traceback ends."""
    crash, text = getattr(report.longrepr, "reprcrash", None), str(report.longrepr)
    if crash is None:
        return text[-2000:]
    hook = re.search(r"(?m)^(?:    (?:async )?def |\S+:\d+: in )((?:async)?(?:[sS]etUp|[tT]earDown))\b", text)
    frame = (
        '  File "' + str(crash.path) + '", line ' + str(crash.lineno) + ", in " + (hook.group(1) if hook else "test")
    )
    return frame + "\n" + str(crash.message).partition("\n")[0]


def pytest_collectreport(report: "Any") -> None:
    if not report.passed:
        pytest_runtest_logreport(report)


def pytest_runtest_logreport(report: "Any") -> None:
    name, when, is_subtest = report.nodeid, getattr(report, "when", "collect"), hasattr(report, "context")
    if is_subtest:
        name += PART + report.head_line[len(report.location[2]) :].strip()
    if report.outcome in ("rerun", "retried"):
        rows.append((name, "retried", failure_of(report)))
    elif report.failed and not re.match(r"contains \d+ failed subtest", str(report.longrepr)):
        rows.append((name + (PART + when) * (when == "teardown"), STATES.get(when, "failed"), failure_of(report)))
    elif report.skipped or (when == "call" and not is_subtest):
        rows.append((name, "skipped" if report.skipped else "passed", ""))


def pytest_unconfigure() -> None:
    write("pytest", folder if rows else "", rows)


def unittest_rows(result: "Any", started: "list[str]") -> "Iterator[Row]":
    def name(test: "Any") -> str:
        whole = getattr(test, "test_case", test).id()
        return str(whole + (PART + test.id()[len(whole) :].strip()) * (test.id() != whole))

    told = [(name(test), "skipped", "") for test, _ in result.skipped + result.expectedFailures]
    told += [(name(test), "failed", text) for test, text in result.failures + result.errors]
    told += [(name(test), "failed", "AssertionError: unexpected success") for test in result.unexpectedSuccesses]
    known = {row[0] for row in told}
    yield from told
    yield from ((test, "passed", "") for test in started if test not in known)


def join_unittest() -> None:
    result_class: Any = sys.modules["unittest.result"].TestResult
    start_run, start_test, stop_run = result_class.startTestRun, result_class.startTest, result_class.stopTestRun
    runs: dict[int, tuple[str, list[str]]] = {}

    def on_start_run(self: "Any") -> None:
        runs[id(self)] = os.environ.pop("HYPO_RESULTS", ""), []
        write("unittest", runs[id(self)][0], ())
        start_run(self)

    def on_start_test(self: "Any", test: "Any") -> None:
        if id(self) in runs and hasattr(test, "id"):
            runs[id(self)][1].append(test.id())
        start_test(self, test)

    def on_stop_run(self: "Any") -> None:
        target, started = runs.pop(id(self), ("", []))
        if target:
            os.environ["HYPO_RESULTS"] = target
            write("unittest", target, unittest_rows(self, started))
        stop_run(self)

    result_class.startTestRun, result_class.startTest = on_start_run, on_start_test
    result_class.stopTestRun = on_stop_run


def report_uncalled(path: str) -> None:
    """Report the tests of a file that ran as a plain script as skipped, if all that it does is define them."""
    import ast

    def only_defines(node: ast.AST) -> bool:
        if isinstance(node, (ast.If, ast.Try, ast.ExceptHandler)):
            parts = ("body", "orelse", "handlers", "finalbody")
            return all(only_defines(inner) for part in parts for inner in getattr(node, part, ()))
        if isinstance(node, (ast.Expr, ast.Assign)):
            dumped = ast.dump(node)
            is_preparing = re.match(r"Expr\(value=Call\(func=.{0,60}id='(?:sys|os|warnings|logging)'", dumped)
            calls = re.search(r"(?:id|attr)='(?:[Tt]est\w*|main|run|exit|globals)'", dumped)
            is_skip = "'importorskip'" in dumped
            return not calls and bool(isinstance(node, ast.Assign) or "Call(" not in dumped or is_preparing or is_skip)
        return isinstance(node, (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))

    with open(path, "rb") as file:
        module = ast.parse(file.read())
    functions = (node for node in ast.walk(module) if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)))
    tests = [node.name for node in functions if node.name.startswith("test")]
    if tests and all(map(only_defines, module.body)):
        write("script", os.environ.get("HYPO_RESULTS", ""), [(name, "skipped", "") for name in tests])
