"""Record what a reviewer found. The runs decide whether it is a fact, and whether it was there before."""

import os
import re
import shlex

from libhypo.capabilities.guard.base import base_of_topic
from libhypo.capabilities.guard.contents import SIZE_LIMIT, read_file
from libhypo.capabilities.guard.events import Finding, Revise, Severity
from libhypo.capabilities.guard.statuses import OPEN, FindingStatus, finding_statuses
from libhypo.errors import UsageError
from libhypo.evidence.bench import Count
from libhypo.evidence.check_files import OUTSIDE, named_files
from libhypo.evidence.pointers import find_run
from libhypo.evidence.record import Recorder, measure
from libhypo.git.objects import Objects
from libhypo.loop.commands import source_paths
from libhypo.protocol.events import Check, Event
from libhypo.protocol.evidence import has_found_cause
from libhypo.runs.expect import suggested_expect
from libhypo.source.path_kinds import is_test, is_under
from libhypo.topic.topic import Topic
from libhypo.topic.writing import allow, writing

_CLASS_LIMIT = 80


def _parse_location(topic: Topic, location: str) -> tuple[str, int]:
    """Return the path and line of FILE:LINE, which a range or a column may follow. A deleted file can be named too."""
    match = re.fullmatch(r"(.+?)(?::|#L)([1-9]\d{0,8})(?:[-:]L?\d+)?:?", location, re.DOTALL | re.ASCII)
    if not match:
        raise UsageError("bad-place", f"{location!r} is not FILE:LINE", "as in: src/cart.py:42")
    line = int(match[2])
    for path in (source_paths(topic, [match[1]], folder)[0] for folder in (".", topic.root)):
        text = read_file(topic.checkout, path)
        if text is not None and len(text) <= SIZE_LIMIT and line > (count := max(1, len(text.splitlines()))):
            raise UsageError("bad-place", f"{path} ends at line {count}", "name a line of the file as it is now")
        if text is not None or (path and Objects(topic.checkout.exact).committed(base_of_topic(topic).commit, [path])):
            return path, line
    raise UsageError("bad-place", f"{match[1]} is not a file of the topic's worktree", "see where: git hypo path")


def _run_now(topic: Topic, check: Check, count: Count, jobs: int | None, subject: str) -> Event:
    """Run the check. A crash proves nothing, unless its stack passes through the file at fault."""
    run = measure(topic, "triage", check, count, jobs)
    output = run.data.get("excerpt", "")
    expect = run.data["outcome"] == "broken" and suggested_expect(run.data["reason"], run.data.get("exit"), output)
    frame = rf'(?<![\w.-]){re.escape(os.path.basename(subject))}(?:", line |:)\d'
    if expect and run.data["reason"] == "unrecognised" and re.search(frame, output):
        topic.listener.notice(f"it fails in {subject}; once more, with --expect {shlex.quote(expect)}")
        return measure(topic, "triage", check | {"expect": expect}, count, jobs)
    if expect:
        topic.listener.notice(f"if this failure is the defect itself, record it with --expect {shlex.quote(expect)}")
    return run


def _reproduce(topic: Topic, check: Check, jobs: int | None, subject: str) -> list[str]:
    """Run the check now and, if it is red, at the base, where the tests and new scripts are as they are now.

    `subject`, the file at fault, is never one of those.
    """
    count = Count(check.get("repeat", 1))
    runs = [_run_now(topic, check, count, jobs, subject)]
    if runs[0].data["outcome"] == "red":
        base, store = base_of_topic(topic), topic.sources
        named = [path for path in named_files(topic, check) if not path.startswith(OUTSIDE)]
        old = store.reader.committed(base.commit, named)
        changed = {*store.snapshot().dirty, *(one.path for one in store.reader.differences(base.commit, "HEAD"))}
        tests = {*filter(is_test, changed), *(path for path in named if path not in old)} - {subject}
        source = base.current(store).laid(store.on_disk([path for path in tests if not is_under(path, store.records)]))
        topic.listener.notice("red; now at the base, to see whether it was there before")
        with Recorder(topic, jobs) as recorder:
            runs.append(recorder.measure("triage", runs[0].data["check"], count, source))
    return [run.id for run in runs]


def record(
    topic: Topic,
    severity: Severity,
    location: str,
    title: str,
    message: str,
    check: Check | None,
    jobs: int | None,
    search: str = "",
) -> FindingStatus:
    """Record a finding, with the runs of its check or with the id of a `search` that found the cause."""
    allow(topic, "any")
    path, line = _parse_location(topic, location)
    if not 0 < len(title := " ".join(title.split())) <= _CLASS_LIMIT:
        raise UsageError("bad-class", f"a class has 1 to {_CLASS_LIMIT} characters", "as in: --class swallowed-error")
    if search and not has_found_cause(cited := find_run(topic.state, search)):
        raise UsageError(
            "no-cause", f"run {search} is no search that found a cause", "give its test instead: -- COMMAND"
        )
    runs = [cited.id] if search else _reproduce(topic, check, jobs, path) if check else []
    with writing(topic) as draft:
        finding = Finding(severity=severity, path=path, line=line, title=title, message=message, runs=runs)
        draft.add("guard.finding", finding)
        return finding_statuses(topic.state)[-1]


def recheck(topic: Topic, jobs: int | None) -> list[FindingStatus]:
    """Run the command of each open finding again. A fact whose command is green now is resolved."""
    allow(topic, "any")
    todo = [finding for finding in finding_statuses(topic.state) if finding.runs and finding.status in OPEN]
    for finding in todo:
        (check := finding.runs[0].data["check"].copy()).pop("on", None)  # a search's was on other code
        runs = _reproduce(topic, check, jobs, finding.event.data["path"])
        with writing(topic) as draft:
            draft.add("guard.revise", Revise(of=finding.event.id, runs=runs))
    names = {finding.name for finding in todo}
    return [finding for finding in finding_statuses(topic.state) if finding.name in names]


def withdraw(topic: Topic, name: str, reason: str) -> FindingStatus:
    with writing(topic) as draft:
        wanted = "F" + name.upper().removeprefix("F").lstrip("0")
        finding = next((one for one in finding_statuses(topic.state) if one.name == wanted), None)
        if finding is None:
            raise UsageError("no-finding", f"there is no finding {name}", "see the ids: git hypo report --review")
        draft.add("guard.revise", Revise(of=finding.event.id, runs=[], reason=reason))
        return finding._replace(status="withdrawn")
