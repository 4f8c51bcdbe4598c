"""Run the suite test by test, and name what a change broke."""

import glob
import os
import shlex
from typing import Literal

from libhypo.evidence.check_files import junit_reports
from libhypo.evidence.record import Measurement, Recorder
from libhypo.git.objects import temporary_folder
from libhypo.protocol.events import Check, Comparison, Event, Role
from libhypo.runs import junit
from libhypo.source.model import Source
from libhypo.topic.topic import Topic

_STOPPED = "! stopping after "  # pytest -x, or --maxfail


def suite_check(topic: Topic) -> Check | None:
    framing = topic.state.framing
    return Check(command=framing["suite"], cwd=framing.get("cwd", "")) if framing.get("suite") else None


def run_suite(recorder: Recorder, role: Role, check: Check, source: Source | None = None) -> Measurement:
    """Run the suite once, and read its JUnit reports. Nothing is recorded."""
    topic = recorder.topic
    options = topic.state.framing.get("env", {}).get("PYTEST_ADDOPTS", os.environ.get("PYTEST_ADDOPTS", ""))
    with temporary_folder() as folder:
        # pytest expands HYPO_PYTEST, which the shim sets, so that each of several runs has its own report.
        ours = shlex.quote(f"--junitxml={folder}/$HYPO_PYTEST.xml")
        env = {"HYPO_JUNIT": f"{folder}/junit.xml", "PYTEST_ADDOPTS": f"{options} {ours}".strip()}
        reports = [glob.escape(folder) + name for name in ("/*.xml", "/junit.xml/*.xml")]
        reports += map(glob.escape, junit_reports("", Check(command=check["command"])))
        found = recorder.run(role, recorder.variant(check, source)._replace(env=env, collect=reports))
    results = junit.read_results(found.files.values())
    if results is None:
        return found._replace(files={})
    return found._replace(tests=topic.redactor.output(junit.dump(results).replace(found.root, ".")))


def measure_suite(topic: Topic, check: Check) -> Event:
    """Run the suite in the worktree, and record it for later changes to be compared with."""
    with Recorder(topic) as recorder:
        return recorder.record(run_suite(recorder, "suite-before", check))


def recorded_suite(topic: Topic, event: Event) -> Measurement:
    """Return a run of the suite from the ledger, to compare with."""

    def stored(key: Literal["output", "tests"]) -> str:
        return (topic.read(event.data[key]["path"]) or b"").decode(errors="replace") if key in event.data else ""

    return Measurement(event.data, topic.state.phase, stored("output"), tests=stored("tests"))


def compare(before: Measurement, after: Measurement) -> Comparison:
    results = junit.load(after.tests) if after.files else None
    return junit.compare(before.outcome, after.outcome, junit.load(before.tests), results, _STOPPED in after.output)


def regresses(before: Measurement, after: Measurement) -> bool:
    return compare(before, after)["result"] == "regression"


def is_all_clean(before: Measurement, after: Measurement) -> bool:
    """Whether no test fails or is lost, so that no other run before could change the comparison."""
    return after.outcome == "green" and compare(before, after)["result"] == "clean"
