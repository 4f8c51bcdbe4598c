"""All that is known about what test runners print. Each field is a pattern, in multi-line mode."""

import re
from functools import cache
from typing import Literal, NamedTuple

Sign = Literal["setup", "asserted", "failed", "ran", "empty"]


class Runner(NamedTuple):
    setup: str = ""  # the code under test was never reached
    asserted: str = ""  # one check failed
    failed: str = ""  # the summary, when a test failed
    ran: str = ""  # the summary, when a test passed
    empty: str = ""  # the summary, when no test ran


_PYTEST_END = r"[^\n]* in \d+\.\d+s"
_PYTEST_START = r"^(?:=+ )?(?:\d+ \w+, )*"

RUNNERS = {
    "python": Runner(
        setup=r"^(?:E +)?(?:ModuleNotFound|Import|Indentation|Tab)Error\b|^(?:E +)?SyntaxError: (?![^\n]*JSON)"
        r"|^\S*python[\d.]*: (?:can't open file|No module named|Error while finding module)",
        asserted=r"^(?:E +)?(?:\w+\.)*AssertionError\b",
    ),
    "pytest": Runner(
        setup=r"^!+ Interrupted: \d+ errors? during collection|^ERROR: (?:usage|not found|file or directory not)"
        r"|^ImportError while loading conftest|^INTERNALERROR>"
        r"|^FAILED \S+ - (?:ModuleNotFound|Import)Err"
        r"|^(?:=+ )?(?:\d+ (?!failed)\w+, )*\d+ errors? in \d+\.\d+s",
        asserted=r"^E +(?:assert |Failed: )|^FAILED \S+ - (?:assert|AssertionErr)",
        failed=_PYTEST_START + r"\d+ failed" + _PYTEST_END + r"|^[.sxX]*F[.sxXF]* +\[ *\d+%\]$",
        ran=_PYTEST_START + r"\d+ x?passed" + _PYTEST_END + r"|^[sx]*[.X][.sxX]* +\[ *\d+%\]$",
        empty=r"^(?:=+ )?(?:no tests (?:ran|collected)|\d+ (?:skipped|deselected|xfailed|warnings?|tests? collected))"
        + _PYTEST_END
        + r"|^collected 0 items|^[sx]+ +\[100%\]$",
    ),
    "unittest": Runner(
        setup=r"^ERROR: [^\n]*_FailedTest[\s\S]*?^FAILED \(|^ERROR: setUp(?:Class|Module) [\s\S]*?^FAILED \(errors",
        failed=r"^FAILED \((?:failures|errors)=",
        ran=r"^Ran ([1-9]\d*) tests? in \S+\n\nOK(?! \(skipped=\1\))",
        empty=r"^Ran 0 tests in|^Ran \d+ tests? in \S+\n\n(?:OK|NO TESTS RAN) \(skipped=",
    ),
    "node": Runner(
        setup=r"\b(?:ERR_MODULE_NOT_FOUND|ERR_REQUIRE_ESM|Cannot find (?:module|package) ['\"])"
        r"|^[# ]*SyntaxError: (?![^\n]*JSON)|^Could not find '|^npm (?:error|ERR!) (?:Missing script|enoent)"
        r"|\berror TS\d+: ",
        asserted=r"\bERR_ASSERTION\b",
        failed=r"^[#ℹ] fail +[1-9]",
        ran=r"^[#ℹ] pass +[1-9]",
        empty=r"^[#ℹ] pass +0$",
    ),
    "jest": Runner(
        setup=r"● Test suite failed to run",
        asserted=r"^ +expect\(\w+\)\.",
        failed=r"^Tests: +\d+ failed",
        ran=r"^Tests: [^\n]*\d+ passed",
        empty=r"^No tests found|^Tests: +(?:0 total|\d+ (?:skipped|todo))",
    ),
    "vitest": Runner(
        setup=r" Failed Suites \d",
        failed=r"^ +Tests +\d+ failed",
        ran=r"^ +Tests [^\n]*\d+ passed",
        empty=r"^No test files found|^ +Tests +(?:no tests|\d+ (?:skipped|todo))",
    ),
    "go": Runner(
        setup=r"^FAIL\s[^\n]*\[(?:build|setup) failed\]|^go: (?:cannot find|go\.mod|no )|^no Go files in"
        r"|^# [^\n]+\n\S+\.go:\d+:\d+: ",
        failed=r"^ *--- FAIL: |^FAIL\t\S+\t\d",
        # With -v, a package's "ok" follows a test's own PASS or SKIP, and those tell the truth.
        ran=r"^ *--- PASS: |(?<!PASS\n)^ok  \t\S+\t(?![^\n]*\[no tests to run\])"
        r"|\APASS\nok  \t(?![^\n]*\[no tests to run\])",
        empty=r"\[no test(?: files|s to run)\]$|^ *--- SKIP: |^testing: warning: no tests to run",
    ),
    "cargo": Runner(
        setup=r"^error(?:\[E\d+\]|: (?:could not (?:compile|find `Cargo)|no test target"
        r"|failed to (?:parse|load|run cus)))",
        asserted=r"^assertion (?:failed|`[^\n]*` failed)",
        failed=r"^test result: FAILED\.",
        ran=r"^test result: ok\. [1-9]",
        empty=r"^test result: ok\. 0 passed",
    ),
    "tap": Runner(
        setup=r"^Bail out!|^Can't locate \S+ in @INC|aborted due to compilation errors",
        failed=r"^not ok\b(?![^\n]*# *(?i:todo|skip))",
        ran=r"^ok\b(?!  \t)(?: \d+| -|$)(?![^\n]*# *(?i:todo|skip))|^Result: PASS",
        empty=r"^1\.\.0\b|^ok\b[^\n]*# *(?i:skip)|^Result: NOTESTS",
    ),
    "shell and compilers": Runner(
        setup=r"^\S+: (?:-c: )?(?:line )?\d+: (?:[Ss]yntax error|[^\n]*: (?:command )?not found$)"
        r"|^\S+\.(?:c|cc|cpp|h|hpp|java):\d+(?::\d+)?: (?:fatal )?error: |^collect2: error"
        r"|^make(?:\[\d+\])?: \*\*\* No (?:rule to make|targets)",
        asserted=r": Assertion [`'][^\n]*' failed\.$|^Assertion failed: \("
        r"|^[^\n]+ differ: (?:byte|char) \d|^cmp: EOF on |\A\d+(?:,\d+)?[acd]\d+|\A--- [^\n]+\n\+\+\+ ",
    ),
}


@cache
def _patterns(sign: Sign) -> list[re.Pattern[str]]:
    return [re.compile(text, re.MULTILINE) for runner in RUNNERS.values() if (text := getattr(runner, sign))]


def last(sign: Sign, output: str) -> int:
    """Return where the last such sign ends, or 0 if there is none."""
    if not output:
        return 0
    return max((match.end() for pattern in _patterns(sign) for match in pattern.finditer(output)), default=0)


def ran_nothing(output: str) -> bool:
    if not last("empty", output) or last("failed", output):
        return False
    # Node counts a suite whose tests were all skipped as "ok", so its summary has the last word.
    summaries = re.findall(r"^[#ℹ] pass +(\d+)$", output, re.MULTILINE)
    return not any(map(int, summaries)) if summaries else not last("ran", output)


def hides_failure(output: str) -> bool:
    """Whether a command that exited 0 says otherwise, as bare TAP scripts and `pytest | tee` do."""
    is_tap = re.search(r"^1\.\.\d+$", output, re.MULTILINE) and re.search(RUNNERS["tap"].failed, output, re.MULTILINE)
    failed = last("failed", output)
    return bool(is_tap or (failed and output.count("\n", failed) <= 1))
