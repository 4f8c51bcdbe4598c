"""Run the suite before a fix and after it, and name what the fix broke."""

import os
import shlex
import tempfile

from libhypo.loop.before import tree_before_fix
from libhypo.loop.measure import measure, store_output
from libhypo.protocol.events import Check, Event, Role, Run
from libhypo.runs import junit
from libhypo.runs.series import Plan
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic


def suite_check(topic: Topic) -> Check | None:
    framing = topic.state.framing
    return Check(command=framing["suite"], cwd=framing.get("cwd", "")) if framing.get("suite") else None


def _results(topic: Topic, run: Run) -> junit.Results | None:
    stored = topic.read(run["tests"]["path"]) if "tests" in run else None
    return junit.load(stored.decode(errors="replace")) if stored else None


def run_suite(
    topic: Topic, role: Role, check: Check, tree: str | None = None, against: tuple[str, Event] | None = None
) -> Event:
    """`against` is the id of what is being judged, and the run of the suite before it."""
    with tempfile.TemporaryDirectory(prefix="git-hypo-") as folder:
        report = os.path.join(folder, "junit.xml")
        variables = {"HYPO_JUNIT": report, "PYTEST_ADDOPTS": shlex.quote(f"--junitxml={report}")}

        def amend(draft: Draft, run: Run) -> None:
            if results := junit.read_results(report):
                text = topic.redactor.output(junit.dump(results).replace(tree or "\0", "."))
                run["tests"] = store_output(draft, run, text.encode(errors="backslashreplace"), "-tests")
            if against:
                run["of"], before = against[0], against[1].data
                run["suite"] = junit.compare(
                    before["outcome"], run["outcome"], _results(topic, before), _results(topic, run)
                )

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
