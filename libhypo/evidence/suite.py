"""Run the suite test by test, and name what a change broke."""

import re
from collections.abc import Sequence

from libhypo.evidence.abridging import is_abridged
from libhypo.evidence.bench import Measurement
from libhypo.evidence.broken import broken
from libhypo.evidence.record import Recorder
from libhypo.protocol.events import Check, Comparison, Event
from libhypo.runs import comparison, runners
from libhypo.runs.failures import cause_line, key_line
from libhypo.runs.pipelines import stops_at_failure
from libhypo.topic.topic import Topic


def measure_suite(topic: Topic, check: Check, failures: Sequence[Event]) -> Event:
    """Run the suite in the worktree, and record it for later changes to be compared with.

    Raise if it is broken, unless by one of the `failures` that are to be fixed.
    """
    with Recorder(topic) as recorder:
        event = recorder.record(found := recorder.run("suite-before", recorder.variant(check)))
    if found.outcome == "broken" and not any(_is_broken_by(found, recorder.recorded(one)) for one in failures):
        raise broken(topic, event)
    return event


def _is_broken_by(suite: Measurement, failure: Measurement) -> bool:
    if failure.outcome == "green" or suite.run["reason"] == "bad-report":
        return False
    if suite.run["reason"] in ("timeout", "killed"):
        return suite.run["reason"] == "killed" or "exit" not in failure.run

    def causes(output: str) -> set[str]:
        lines = [match[0] for match in runners.signs("setup", output)]
        return {re.sub(r"^E +", "", line) for line in (*lines, key_line(output)) if line and "Interrupted" not in line}

    expect = failure.run.get("check", {}).get("expect")
    is_expected = expect and any(re.search(expect, line) for line in causes(suite.output))
    return bool(is_expected or causes(suite.output) & causes(failure.output))


def is_comparable(event: Event) -> bool:
    """Whether a recorded run names its tests as a new one would. Release 0.1.0 named them otherwise."""
    return "ran" in event.data or "tests" not in event.data


def names_every_test(found: Measurement) -> bool:
    """Whether a recorded run's results are at hand as they were measured. Another clone has only a part."""
    return "tests" not in found.run or (bool(found.tests) and not is_abridged(found.tests))


def _as_compared(found: Measurement) -> comparison.SuiteRun:
    command, has_stopped, may_have_stopped = found.run["check"]["command"], False, False
    if found.outcome == "red":
        has_stopped = runners.has("stopped", found.output) or stops_at_failure(command)
        may_have_stopped = has_stopped or runners.has("unreached", found.output)
    tests = comparison.load(found.tests)
    return comparison.SuiteRun(found.outcome, tests, found.run.get("ran"), has_stopped, may_have_stopped)


def compare(before: Measurement, after: Measurement) -> Comparison:
    new = _as_compared(after)
    if before.outcome == "red" and not new.ran and (cause := cause_line(after.output)) and cause in before.output:
        new = new._replace(outcome="red")  # an old error is all that is left, now that the assertion is gone
    old = _as_compared(before)
    if is_abridged(before.tests):  # it names every test that it skipped
        skipped = [name for name, state in new.tests.items() if state == "skipped"]
        old = old._replace(tests={**dict.fromkeys(skipped, "passed"), **old.tests})
    return comparison.compare(old, new)
