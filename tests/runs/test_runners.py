"""The table of runners, on what the real ones printed and on the real ones themselves.

HYPO_TEST_RUNNERS=all runs every sample for real, Maven's and Gradle's too.
"""

import os
import random
import re
import shutil

import pytest

from libhypo.runs import runners
from libhypo.runs.excerpt import excerpt
from libhypo.runs.expect import suggested_expect
from libhypo.runs.outcome import Judge
from libhypo.runs.redact import Redactor
from libhypo.runs.transcript import transcript
from tests.runs.recording import SAMPLES, arguments, judged, recordings, run

MAIN = "pytest unittest tox nox uv jest vitest mocha node npm go cargo ctest make bats maven gradle"
REQUIRED = {"pass", "fail", "nothing-selected", "all-skipped", "set-up-error", "build-error", "bad-option"}
# Nothing that the run prints or writes tells these from another outcome. docs/evidence.md lists them.
UNDECIDABLE = {
    "bats": "retried",
    "ctest": "teardown-error",
    "node": "empty-file",
    "npm": "nothing-selected",
    "perl": "throw",
}
# These need the reports and variables that the tool adds.
NEED_HELP = {
    "go": "all-skipped-quiet",
    "jest": "set-up-error set-up-all-error teardown-error retried",
    "mocha": "retried",
    "vitest": "set-up-error teardown-error retried retried-verbose",
    "maven": "set-up-error set-up-class-error teardown-error hidden",
    "gradle": "all-skipped set-up-error set-up-class-error teardown-error hidden",
}


def truth(runner, case, mode):
    """What a run shows. Where the tool has switched a cache off, it is a real run."""
    is_rerun = case.startswith("cached") and mode == "helped" and "--build-cache" not in arguments(runner, case)[-1]
    return "green" if is_rerun else SAMPLES[runner]["cases"][case]["outcome"]


def is_decidable(runner, case, mode):
    return case not in f"{UNDECIDABLE.get(runner)} {NEED_HELP.get(runner) if mode == 'bare' else ''}".split()


def recorded(runner, outcome=None):
    for name, recording in recordings(runner).items():
        case, mode = name.split()
        if is_decidable(runner, case, mode) and outcome in (None, truth(runner, case, mode)):
            yield case, mode, recording


@pytest.mark.parametrize("runner", SAMPLES)
def test_recorded_outputs(runner):
    cases = SAMPLES[runner]["cases"]
    assert runner not in MAIN.split() or cases.keys() >= REQUIRED
    assert recordings(runner).keys() == {f"{case} {mode}" for case in cases for mode in ("bare", "helped")}
    for name, recording in recordings(runner).items():
        case, mode = name.split()
        is_right = judged(runner, case, recording)[0].outcome == truth(runner, case, mode)
        assert is_right == is_decidable(runner, case, mode), f"{name}\n{recording['output']}"


@pytest.mark.parametrize("runner", SAMPLES)
def test_what_never_began_is_no_reproduction_either(runner):
    for case, _, recording in recorded(runner, "broken"):
        if "teardown" not in case and (runner, case) != ("make", "set-up-error"):
            assert judged(runner, case, recording, Judge(any_failure=True))[0].outcome == "broken", case


@pytest.mark.parametrize("runner", SAMPLES)
def test_the_suggested_expect_makes_any_failure_red(runner):
    for case, mode, recording in recorded(runner, "broken"):
        found, capture = judged(runner, case, recording)
        text = transcript(capture, Redactor({}, "/nowhere"), found.remark)
        if recording["exit"] and found.reason not in ("no-tests", "cannot-start"):
            expect = suggested_expect(found.reason, recording["exit"], text)
            assert expect and judged(runner, case, recording, Judge(expect))[0].outcome == "red", (case, mode, expect)


@pytest.mark.parametrize("runner", SAMPLES)
def test_an_excerpt_has_the_values_and_marks_its_cuts(runner):
    for case, _, recording in recorded(runner, "red"):
        found, capture = judged(runner, case, recording)
        text = transcript(capture, Redactor({}, "/nowhere"), found.remark)
        shown = excerpt(text, True)
        assert all(value in shown for value in ("4141", "4242") if value in text), f"{case}\n{shown}"
        assert len(shown.splitlines()) <= 14
        assert "[… " in shown or len(text.splitlines()) < 40 or '"Action"' in text


def test_no_pattern_is_passed_over_for_its_needle():
    rng = random.Random(1)
    texts = [one["output"] for runner in SAMPLES for one in rng.sample(list(recordings(runner).values()), 12)]
    keys = {*runners.Sign.__args__, "when", "test", "count", "cause", "opens", "closes", "discard", "fixture", "least"}
    for pattern in (pattern for row in runners.rows().values() for key in keys for pattern in row.get(key, ())):
        assert all(runners.needle(pattern) in text for text in texts if re.search(pattern, text, re.MULTILINE)), pattern


@pytest.mark.parametrize("seed", range(3))
def test_any_mixture_of_outputs_is_judged_and_a_failure_is_never_green(seed):
    rng = random.Random(seed)
    lines = [one["output"].splitlines(True) for runner in SAMPLES for one in recordings(runner).values()]
    for _ in range(150):
        parts = [part[rng.randrange(len(part) + 1) :][: rng.randrange(40)] for part in rng.sample(lines, 3)]
        recording = {"exit": rng.choice([1, 2, 8, 101]), "output": "".join(map("".join, parts)), "reports": {}}
        assert judged("make", "pass", recording)[0].outcome != "green"
        assert len(excerpt(recording["output"], True).splitlines()) <= 26


IS_ALL = os.environ.get("HYPO_TEST_RUNNERS") == "all"
LIVE = [
    (runner, case)
    for runner in (SAMPLES if IS_ALL else MAIN.split()[:-2])
    for case in SAMPLES[runner]["cases"]
    if is_decidable(runner, case, "helped")
    and (IS_ALL or case in ("pass", "fail", "all-skipped", "set-up-error", "typo", "subtests", "retried", "cached"))
]


@pytest.mark.parametrize(("runner", "case"), LIVE)
def test_the_real_runner(runner, case, tmp_path, tmp_path_factory):
    for program in SAMPLES[runner]["needs"]:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    recording = run(runner, case, tmp_path.resolve(), tmp_path_factory.getbasetemp())
    assert judged(runner, case, recording)[0].outcome == truth(runner, case, "helped"), recording


@pytest.mark.parametrize("runner", MAIN.split())
def test_no_broken_run_passes_for_the_baselines_failure(runner):
    known = {judged(runner, case, recording)[0].signature for case, _, recording in recorded(runner, "red")}
    for case, _, recording in recorded(runner, "broken"):
        found = judged(runner, case, recording)[0]
        if found.reason != "unrecognised" and not re.search("no database|(?i:assert)|absent.module", found.signature):
            assert found.signature not in known, case


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("//a:t   (cached) PASSED in 0.0s\n\nExecuted 0 out of 1 test: 1 test passes.\n", "replayed"),
        ("//a:t   FLAKY, failed in 1 out of 2 in 0.1s\n\nExecuted 1 out of 1 test: 1 test passes.\n", "retried"),
        ("     Summary [   0.01s] 1 test run: 1 passed (1 flaky), 0 skipped\n", "retried"),
        ("  1 flaky\n    a.spec.ts:3:1\n  2 passed (3.1s)\n", "retried"),
        ("web:test: cache hit, replaying logs 1234\n", "replayed"),
        ("> nx run a:test  [local cache]\n", "replayed"),
        ("BUILD SUCCESSFUL in 1s\n3 actionable tasks: 3 up-to-date\n", "no-tests"),
        (f"s.\n{'-' * 70}\nRan 1 test in 0.000s\n\nOK (skipped=1)\n", "passed"),
    ],
)
def test_wordings_that_no_sample_has(output, reason):
    assert judged("gradle", "pass", {"exit": 0, "output": output, "reports": {}})[0].reason == reason


LOGS = "".join(f"    a_test.go:3: step {number}\n" for number in range(30))


@pytest.mark.parametrize(
    "output",
    [
        f"=== RUN   TestA\n{LOGS}    a_test.go:9: F() is 4242\n--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tm\t0.1s\n",
        f"1/1 Test #1: a ...***Failed  0.0 sec\n{LOGS}a: a.c:3: main: Assertion `f() == 4242' failed.\n{LOGS}",
        f"{LOGS}expected 4242, got 1\n{LOGS}",
    ],
)
def test_an_excerpt_passes_over_what_a_test_logged(output):
    assert "4242" in excerpt(output, True)
