"""Run the suite before a fix and after it, and name what the fix broke."""

import os
import shlex
import tempfile
from typing import Literal

from libhypo.evidence.check_files import junit_reports
from libhypo.loop.before import tree_before_fix
from libhypo.loop.measure import measure, store_output
from libhypo.protocol.events import Check, Event, Role, Run
from libhypo.runs import junit
from libhypo.runs.series import Plan
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic

_STOPPED = "! stopping after "  # pytest -x, or --maxfail


def suite_check(topic: Topic) -> Check | None:
    framing = topic.state.framing
    return Check(command=framing["suite"], cwd=framing.get("cwd", "")) if framing.get("suite") else None


def _stored(topic: Topic, run: Run, key: Literal["tests", "output"]) -> str:
    return (topic.read(run[key]["path"]) or b"").decode(errors="replace") if key in run else ""


def run_suite(
    topic: Topic, role: Role, check: Check, tree: str | None = None, against: tuple[str, Event] | None = None
) -> Event:
    """`against` is the id of what is being judged, and the run of the suite before it."""
    with tempfile.TemporaryDirectory(prefix="git-hypo-") as folder:
        # pytest expands HYPO_PYTEST, which the shim sets, so that each of several runs has its own report.
        report, began = os.path.join(folder, "junit.xml"), os.path.getmtime(folder)
        variables = {"HYPO_JUNIT": report, "PYTEST_ADDOPTS": shlex.quote(f"--junitxml={folder}/$HYPO_PYTEST.xml")}
        own = junit_reports(tree or topic.root, check)

        def amend(draft: Draft, run: Run) -> None:
            fresh = [file for file in own if os.path.isfile(file) and os.path.getmtime(file) >= began]
            results = junit.read_results(folder, *([report] if os.path.isdir(report) else []), *fresh)
            if results:
                text = topic.redactor.output(junit.dump(results).replace(tree or "\0", "."))
                run["tests"] = store_output(draft, run, text.encode(errors="backslashreplace"), "-tests")
                results = junit.load(text)
            if against:
                run["of"], before = against[0], against[1].data
                old, stopped = junit.load(_stored(topic, before, "tests")), _STOPPED in _stored(topic, run, "output")
                run["suite"] = junit.compare(before["outcome"], run["outcome"], old, results, stopped)

        return measure(topic, role, check, Plan(), tree=tree, variables=variables, amend=amend)


def suite_after_fix(topic: Topic) -> Event | None:
    """The suite's run on the attempt under review. It runs once for each attempt, unless it was broken."""
    check, current = suite_check(topic), topic.state.current
    if check is None:
        return None
    attempt = current.attempts[-1].id
    for run in current.runs("suite"):
        if run.data.get("of") == attempt and run.data["check"] == check and run.data["outcome"] != "broken":
            return run
    earlier = [run for run in current.runs("suite-before") if run.data["check"] == check]
    if earlier and (earlier[-1].data["outcome"] != "broken" or len(earlier) > 1):
        before = earlier[-1]
    else:
        with tree_before_fix(topic) as tree:
            before = run_suite(topic, "suite-before", check, tree)
    return run_suite(topic, "suite", check, against=(attempt, before))
