"""An exit status is not an outcome: what commands that are no test runners show."""

import shlex

import pytest

from libhypo.runs.failures import Context
from libhypo.runs.outcome import Judge
from libhypo.runs.strategy import Repeat, Variant


@pytest.fixture
def judged(runner):
    def run(command, expect="", timeout="60", env=None, **by):
        check = {"command": command, "expect": expect, "timeout": timeout}
        context = Context(is_probe=not by.get("any_failure"))
        return runner.run(Repeat(Variant(check, env=env or {})), Judge(context=context, **by)).result

    return run


CRASH = "python -c '[][0]'"
IMPORT = "python -c 'import absent'"
REPRO = {"any_failure": True}


@pytest.mark.parametrize(
    ("command", "by", "outcome"),
    [
        ("exit 1", {}, "red"),
        ("exit 2", {}, "broken"),
        ("exit 2", REPRO, "red"),
        ("exit 125", REPRO, "broken"),
        ("no-such-program", REPRO, "broken"),
        (CRASH, {}, "broken"),
        (CRASH, {"expect": "IndexError"}, "red"),
        (CRASH, {"expect": "KeyError"}, "broken"),
        (CRASH, {"known": "1 IndexError: list index out of range"}, "red"),
        ("echo IndexError", {"expect": "IndexError"}, "green"),
        (IMPORT, REPRO, "broken"),
        (IMPORT, {"expect": "absent"}, "broken"),
        (IMPORT, {"expect": "ModuleNotFoundError"}, "red"),
        ("./notes.txt", REPRO, "broken"),
        ("./notes.txt", {"expect": "Permission denied"}, "red"),
        (["./notes.txt"], {"expect": "Permission denied"}, "red"),
        ("./notes.txt", {"expect": "notes"}, "broken"),
        ("kill -SEGV $$", REPRO, "broken"),
        ("kill -SEGV $$", {"expect": "SIGSEGV"}, "red"),
        ("kill -KILL $$", {"expect": "SIGSEGV"}, "broken"),
        ("printf '1..1\\nnot ok 1\\n'", {}, "red"),
        ("python -c 'totl([5])'", REPRO, "broken"),
        ("python -c 'totl([5])'", {"expect": "NameError"}, "red"),
        ("python -c 'import shop; shop.not_written_yet()'", REPRO, "red"),
        ("echo 'def f(): nme' >m.py; python -c 'import m; m.f()'", REPRO, "red"),
        ("pytest --no-such", {"expect": "unrecognized arguments"}, "red"),
        ("echo notes.txt: >Makefile && make", {"expect": "Nothing to be done"}, "red"),
        ("seq 1000000 | head -1", REPRO, "green"),
        ("echo 'def test_a(): pass' >test_a.py; pytest -q && pytest -q -k other", REPRO, "broken"),
        ("printf '✔ db (1.0ms)\\nℹ pass 0\\nℹ fail 0\\n'", {}, "broken"),
        ('echo \'{"Action":"s3:Get"}\'; exit 1', {}, "broken"),
        # These only look like a runner's summary.
        ("echo '3 files in 0.52s'; echo '0 errors in 1.20s'", {}, "green"),
        ("python -c 'import traceback\ntry: [][0]\nexcept IndexError: traceback.print_exc()' | tail -3", {}, "green"),
    ],
)
def test_exit_status_is_not_the_outcome(command, by, outcome, judged):
    assert judged(command, **by).outcome == outcome


@pytest.mark.parametrize(("expect", "outcome"), [("", "broken"), (".", "broken"), ("timeout", "red")])
def test_a_hang_is_red_only_when_it_is_chased(expect, outcome, judged):
    assert judged("echo waiting; sleep 60", expect, "0.1").outcome == outcome


CLI = """python -c 'raise SystemExit("not a number")' 2>&1"""
PYTEST = "echo 'def test_a(): assert 0' >test_a.py; pytest -q -p no:cacheprovider"


@pytest.mark.parametrize("is_argument_list", [False, True])
@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        (f"{CLI} | grep -q 'not a number'", "green"),
        (f"{CLI} | grep -q Traceback", "red"),
        (f"! {CLI} | grep -q 'not a number'", "red"),
        (f"! {CLI} | grep -q Traceback", "green"),
        (f"{CLI} | diff - <(echo 'not a number')", "green"),
        (f"{CLI} | sort | cmp -s - notes.txt", "red"),
        (f'test "$({CLI} | wc -l)" = 1', "green"),
        ("yes | head -1 | grep -q y", "green"),
        (f"{CRASH} | grep -q total", "red"),
        (f"{IMPORT} | grep -q total", "broken"),
        ("! no-such-program | grep -q error", "broken"),
        (f"{PYTEST} | grep -q '1 failed'", "green"),
        (f"{PYTEST} | grep -q '1 failed' || exit 1", "green"),
        (f"echo a | grep a && echo b | {CRASH}", "broken"),
        (f"{PYTEST} | grep -v warning", "red"),
        (f"{PYTEST} >/dev/null; true", "red"),
        ("python -c 'assert 0' 2>&1 | tail -1", "red"),
        (f"{CRASH} || true", "broken"),
        ("make -f <(echo 'notes.txt:') && test -f notes.txt", "green"),
        ("echo notes.txt: >Makefile && make", "broken"),
    ],
)
def test_pipelines_and_scripts(line, outcome, is_argument_list, judged):
    assert judged(["bash", "-c", line] if is_argument_list else line).outcome == outcome


@pytest.mark.parametrize(
    ("code", "outside"),
    [
        ("raise PermissionError(13, 'Permission denied', '/cache')", "red"),
        ("raise OSError(30, 'Read-only file system', '/cache')", "broken"),
    ],
)
def test_a_denial_is_broken_in_a_sandbox(code, outside, judged, p):
    p.write(p.root / "test_a.py", f"def test_a(): {code}\n")
    sandbox = {"CODEX_SANDBOX": "seatbelt"}
    assert judged("pytest").outcome == outside
    assert judged("pytest", env=sandbox)[:2] == ("broken", "denied")
    assert judged("pytest", "Errno", env=sandbox).outcome == "red"


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("import sys\nsys.path.insert(0, '.')\nN = len('a')\ndef test_a(): assert 0\n", "broken"),
        ("import unittest\nclass T(unittest.TestCase):\n def test_a(self): assert 0\n", "broken"),
        ("def test_a(): pass\nif __name__ == '__main__':\n test_a()\n", "green"),
        ("def test_connection(): pass\nprint('a program')\n", "green"),
    ],
)
def test_a_file_that_only_defines_tests_runs_none(text, outcome, judged, p):
    p.write(p.root / "one.py", text)
    assert judged("python one.py").outcome == outcome


def test_a_runner_that_a_test_starts_is_not_heard(judged, p):
    p.write(p.root / "inner/test_inner.py", "def test_inner(): assert 0\n")
    inner = "subprocess.run(['pytest', 'inner']).returncode == 1 and 'PYTEST_PLUGINS' not in os.environ"
    p.write(p.root / "test_outer.py", f"import os, subprocess\ndef test_outer(): assert {inner}\n")
    found = judged("pytest -s -W error test_outer.py; true")
    assert (found.outcome, [test.name for test in found.results.tests]) == ("green", ["test_outer.py::test_outer"])


def test_retries_are_switched_off_except_in_the_suite(judged, p):
    p.write(p.root / "test_a.py", "seen = []\ndef test_a():\n    seen.append(1)\n    assert len(seen) > 1\n")
    for options in ("", "-n 1"):
        assert judged(f"pytest --reruns 2 {options}")[:2] == ("red", "assertion")
    assert judged("pytest --reruns 2", is_suite=True).outcome == "green"


def test_the_flags_that_go_env_saved_are_kept(judged, p):
    p.write(p.top / "home/.config/go/env", "GOFLAGS=-tags=slow\n")
    assert judged('case "$GOFLAGS" in *-count=1*-tags=slow) ;; *) exit 1; esac').outcome == "green"


@pytest.mark.parametrize("folder", ["/tmp/%s", "/var/folders/%s/T/tmpq", "/private/var/folders/%s/T/pytest-of-me"])
def test_a_signature_ignores_temporary_paths(folder, judged):
    first, second = (judged(shlex.join(["python", "-c", f"raise KeyError({folder % n!r})"])) for n in ("ab", "x_y"))
    assert first.signature == second.signature != judged("python -c 'raise KeyError(\"/srv/a\")'").signature


@pytest.mark.parametrize(("head", "outcome"), [("set -e", "green"), ("", "broken")])
def test_a_script_that_stops_at_a_failure_hides_none(head, outcome, judged, p):
    p.write(p.root / "check.sh", f"{head}\necho 'KeyError: logged, and handled'\necho done\n")
    assert judged("sh check.sh").outcome == outcome


@pytest.mark.parametrize(("head", "outcome"), [("", "broken"), (".PHONY: all test", "green")])
def test_a_silent_make_that_a_folder_keeps_idle(head, outcome, judged, p):
    p.write(p.root / "Makefile", f"{head}\ntest:\n\tsh test/one.sh\n")
    p.write(p.root / "test/one.sh", "")
    assert judged("make -s test").outcome == outcome
