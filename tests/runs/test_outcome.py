"""Outcomes, judged on the real output of each runner that is installed."""

import os
import re
import shutil

import pytest

from libhypo.runs.capture import Capture
from libhypo.runs.outcome import Judge, judge
from libhypo.runs.process import execute
from tests.project import private_environment, write

CASES = {"pass": "green", "fail": "red", "throw": "red", "skip": "broken", "none": "broken", "syntax": "broken"}
CASES["import"] = "broken"


def js(head, equal):
    return {
        "pass": f"{head} test('t', () => {equal % 1})",
        "fail": f"{head} test('t', () => {equal % 2})",
        "throw": f"{head} test('t', () => null.x)",
        "skip": f"{head} test.skip('t', () => 1)",
        "syntax": f"{head} test('t', () => {{",
        "import": f"{head} import 'absent'" if "import" in head else "require('absent')",
    }


def go(body, imports='"testing"'):
    return f"package m\nimport ({imports})\nfunc TestT(t *testing.T) {{ {body} }}\n"


def unit(body):
    return f"import unittest\nclass T(unittest.TestCase):\n def test_t(self): {body}\n"


PYTHON = {"none": "", "syntax": "def (", "import": "import absent"}
# runner: (command, the test file, other files, that file's content in each case)
RUNNERS = {
    "pytest": (
        "pytest -p no:cacheprovider",
        "test_t.py",
        {},
        PYTHON
        | {
            "pass": "def test_t(): pass",
            "fail": "def test_t(): assert 1 == 2",
            "throw": "def test_t(): [][0]",
            "skip": "import pytest\ndef test_t(): pytest.skip()",
        },
    ),
    "quiet pytest": (
        "pytest -p no:cacheprovider -qq --tb=no",
        "test_t.py",
        {},
        {
            "pass": "def test_t(): pass",
            "throw": "def test_t(): [][0]",
            "import": "def test_t(): import absent",
            "skip": "import pytest\ndef test_t(): pytest.skip()",
        },
    ),
    "unittest": (
        "python -m unittest",
        "test_t.py",
        {},
        PYTHON
        | {
            "pass": unit("pass"),
            "fail": unit("self.fail()"),
            "throw": unit("[][0]"),
            "skip": unit("self.skipTest('')"),
        },
    ),
    "node": (
        "node --test",
        "t.test.mjs",
        {},
        js("import test from 'node:test'; import assert from 'node:assert';", "assert.equal(1, %d)"),
    ),
    "jest": ("jest", "t.test.js", {"package.json": "{}"}, js("", "expect(1).toBe(%d)") | {"none": ""}),
    "vitest": ("vitest run --globals", "t.test.mjs", {}, js("/* import */", "expect(1).toBe(%d)") | {"none": ""}),
    "go": (
        "go test -v ./...",
        "t_test.go",
        {"go.mod": "module m\n"},
        {
            "pass": go(""),
            "fail": go('t.Fatal("no")'),
            "throw": go('panic("no")'),
            "skip": go("t.Skip()"),
            "none": "package m\n",
            "syntax": go("{"),
            "import": go("", '"testing"; "m/absent"'),
        },
    ),
    "cargo": (
        "cargo test --offline --lib",
        "src/lib.rs",
        {"Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n'},
        {
            "pass": "#[test] fn t() {}",
            "fail": "#[test] fn t() { assert_eq!(1, 2) }",
            "throw": '#[test] fn t() { panic!("no") }',
            "skip": "#[test] #[ignore] fn t() {}",
            "none": "",
            "syntax": "fn (",
            "import": "use absent::x;",
        },
    ),
    "cc": (
        "cc t.c && ./a.out",
        "t.c",
        {},
        {
            "pass": "int main(void) { return 0; }",
            "fail": "#include <assert.h>\nint main(void) { assert(1 == 2); }",
            "syntax": "int main(",
        },
    ),
    "perl": (
        "perl t.t",
        "t.t",
        {},
        {
            "pass": "use Test::More; is(1, 1); done_testing;",
            "fail": "use Test::More; is(1, 2); done_testing;",
            "skip": "use Test::More skip_all => 'no';",
            "syntax": "use Test::More; is(1,;;",
            "import": "use Absent;",
        },
    ),
}


def judged(command, folder, by=None, timeout=200, environment=None):
    by = by or Judge()
    capture = Capture({"expect": re.compile(by.expect, re.MULTILINE)} if by.expect else {})
    ended = execute(["bash", "-c", command], str(folder), environment or os.environ, timeout, capture, lambda: False)
    return judge(ended, capture.text(), by).outcome, capture.text()


@pytest.mark.parametrize(("runner", "case"), [(name, case) for name, row in RUNNERS.items() for case in row[3]])
def test_runner(runner, case, tmp_path, tmp_path_factory):
    command, file, others, contents = RUNNERS[runner]
    if not shutil.which(command.split()[0]):
        pytest.skip(f"{runner} is not installed")
    for name, content in (others | {file: contents[case]}).items():
        write(tmp_path / "work" / name, content)
    environment = private_environment(tmp_path_factory.getbasetemp() / "runners") | {
        "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", os.path.expanduser("~/.rustup")),
        "GOPROXY": "off",
        "GOTOOLCHAIN": "local",
    }
    outcome, output = judged(command, tmp_path / "work", environment=environment)
    assert outcome == CASES[case], output


CRASH = "python -c '[][0]'"


@pytest.mark.parametrize(
    ("command", "by", "outcome"),
    [
        ("exit 1", Judge(), "red"),
        ("echo a | grep -q b", Judge(), "red"),
        ("exit 2", Judge(), "broken"),
        ("exit 2", Judge(any_failure=True), "red"),
        ("exit 125", Judge(any_failure=True), "broken"),
        ("no-such-program", Judge(any_failure=True), "broken"),
        (CRASH, Judge(), "broken"),
        (CRASH, Judge("IndexError"), "red"),
        (CRASH, Judge("KeyError"), "broken"),
        (CRASH, Judge(known="1 IndexError: list index out of range"), "red"),
        ("echo IndexError", Judge("IndexError"), "green"),
        ("python -c 'import absent'", Judge(any_failure=True), "broken"),
        ("python -c 'import absent'", Judge("absent"), "broken"),
        ("python -c 'import absent'", Judge("ModuleNotFoundError"), "red"),
        ("kill -SEGV $$", Judge(any_failure=True), "broken"),
        ("kill -SEGV $$", Judge("SIGSEGV"), "red"),
        ("kill -KILL $$", Judge("SIGSEGV"), "broken"),
        ("printf '1..1\\nnot ok 1\\n'", Judge(), "red"),
    ],
)
def test_exit_status_is_not_the_outcome(command, by, outcome, tmp_path):
    assert judged(command, tmp_path, by)[0] == outcome


@pytest.mark.parametrize(("expect", "outcome"), [("", "broken"), (".", "broken"), ("timeout", "red")])
def test_a_hang_is_red_only_when_it_is_chased(expect, outcome, tmp_path):
    assert judged("echo waiting; sleep 60", tmp_path, Judge(expect), timeout=0.1)[0] == outcome
