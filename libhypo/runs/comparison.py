"""What a change did to the suite, test by test."""

from collections.abc import Mapping
from typing import NamedTuple

from libhypo.protocol.events import Comparison
from libhypo.runs.results import FAILURES, PART, Results, is_stand_in, stable, whole

_STATES = ("skipped", "passed", "failed")
_HEALTH = ("green", "red", "broken")
_NAMED = 50
# Stand for the tests that a runner only counted.
_UNNAMED_PASSED, _UNNAMED_FAILED = "(tests that are not named)", "(failures that are not named)"


class SuiteRun(NamedTuple):
    outcome: str
    tests: Mapping[str, str]  # name: one of _STATES
    ran: int | None = None
    has_stopped: bool = False  # at a failure, before its last test
    may_have_stopped: bool = False


def dump(results: Results) -> str:
    """Return a line for each test. One that passed on a retry has passed: the suite runs as its project has it."""
    states = {"retried": "passed", "idle": "passed", **dict.fromkeys(FAILURES, "failed")}
    tests = {stable(test.name) or _UNNAMED_FAILED: states.get(test.state, test.state) for test in results.tests}
    tests |= dict.fromkeys([_UNNAMED_PASSED] * bool(results.passed), "passed")
    tests |= dict.fromkeys([_UNNAMED_FAILED] * bool(results.failed), "failed")
    return _lines(tests)


def _lines(tests: Mapping[str, str]) -> str:
    return "".join(f"{state} {name}\n" for name, state in sorted(tests.items()))


def without_passes(text: str) -> str:
    """Return a dump in which the tests that passed are only counted, as some runners have it."""
    return _lines({_UNNAMED_PASSED if state == "passed" else name: state for name, state in load(text).items()})


def load(text: str) -> dict[str, str]:
    return {name: state for state, _, name in (line.partition(" ") for line in text.splitlines()) if state in _STATES}


def compare(before: SuiteRun, after: SuiteRun) -> Comparison:
    """Compare two runs of the suite. Only new failures count."""
    old, new = before.tests, after.tests
    regressed: list[str] = []
    vanished: list[str] = []
    skipped: list[str] = []
    failing = [name for name, state in new.items() if state == "failed"]
    is_named = _UNNAMED_FAILED not in {*old, *new}
    lost = 0
    if old and after.ran is not None:
        # A suite that broke or stopped before the fix never reached some tests, so their absence says nothing.
        is_cut = before.outcome == "broken" or before.may_have_stopped or _UNNAMED_FAILED in old
        unloaded = tuple(
            name.removesuffix("::") + mark for name, state in old.items() if state == "failed" for mark in ("::", " > ")
        )
        unseen = [name for name in failing if name not in old and (is_cut or name.startswith(unloaded))]
        regressed = [name for name in failing if old.get(name) != "failed" and name not in unseen]
        is_named &= not unseen
        skipped = [name for name, state in new.items() if state == "skipped" and old.get(name, state) != state]
        if _UNNAMED_PASSED in {*old, *new}:
            lost = max(0, (before.ran or 0) - after.ran - len(skipped))
        elif before.outcome != "broken":
            vanished = _vanished(old, new)
    elif before.outcome == "green":
        regressed = failing
    found = Comparison(
        result="clean",
        regressed=regressed[:_NAMED],
        vanished=(vanished or [_UNNAMED_PASSED] * bool(lost))[:_NAMED],
        skipped=skipped[:_NAMED],
        counts={
            "regressed": len(regressed),
            "vanished": len(vanished) + lost,
            "skipped": len(skipped),
            "failing": len(failing),
        },
    )
    is_comparable = old and failing and is_named and before.outcome == after.outcome == "red"
    if regressed or _HEALTH.index(after.outcome) > _HEALTH.index(before.outcome):
        found["result"] = "regression"
    elif after.outcome != "green" and (after.has_stopped or not is_comparable):
        found["result"] = "unknown"
    elif vanished or skipped or lost:
        found["result"] = "tests-lost"
    return found


def _vanished(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    """Return the tests that are gone. A part, a hook or a file is listed only while it fails, so it is never gone."""
    present = {whole(name) for name in new}
    files = {name.partition(mark)[0] for name in new for mark in ("::", " > ")}
    return [
        name
        for name, state in old.items()
        if name not in present
        and PART not in name
        and name not in files
        and not (state == "failed" and is_stand_in(name))
    ]
