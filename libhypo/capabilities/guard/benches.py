"""Run a finding's command on the code under review, and then at the base."""

import os
import re
import shlex
from collections.abc import Callable
from functools import partial
from typing import Any

from libhypo.capabilities.guard.statuses import OTHER_FAILURE
from libhypo.evidence.bench import Bench, Count, Measurement
from libhypo.evidence.broken import why_broken
from libhypo.evidence.record import Recorder
from libhypo.protocol.events import Check, Event, Framing, Role, Run
from libhypo.runs.alike import Failure, failures_of, values_of_failures
from libhypo.runs.expect import suggested_expect
from libhypo.runs.outcome import Judge
from libhypo.runs.strategy import Series
from libhypo.source.model import Source
from libhypo.topic.project import Project
from libhypo.views.runs import command_text


class FindingBench(Bench):
    is_reviewers = True
    _failures: dict[str, Failure]  # of the last run, by test
    _values: dict[str, str]
    _earlier: Run | None = None  # a run whose failed tests have to pass, for green

    def summed_up(self, begun: Measurement, series: Series) -> Measurement:
        is_failure = series.result.outcome == "red" and series.result.reason != "metric"
        self._failures = failures_of(series.shown) if is_failure else {}
        self._values = values_of_failures(series.shown) if is_failure else {}
        return super().summed_up(begun, series)

    def judge(self, role: Role, check: Check) -> Judge:
        judge, earlier = super().judge(role, check), self._earlier
        return (
            judge._replace(watched=earlier.get("decisive", ()), ran_before=earlier.get("ran", 0)) if earlier else judge
        )

    def run_now(self, check: Check, source: Source | None, subject: str, earlier: Run | None) -> Event:
        """Run the check. A crash proves nothing, unless its stack passes through `subject`, the file at fault."""
        self._earlier, notice = earlier, self.project.listener.notice
        found = self.run("triage", self.variant(check, source), Count(check.get("repeat", 1)))
        event, run = self.record(found), found.run
        if run["outcome"] != "broken":
            return event
        output = run.get("excerpt", "")
        expect = suggested_expect(run["reason"], run.get("exit"), output)
        frame = rf'(?<![\w.-]){re.escape(os.path.basename(subject))}(?:", line |:)\d'
        if expect and run["reason"] == "unrecognised" and "expect" not in check and re.search(frame, output):
            notice(f"it fails in {subject}; once more, with --expect {shlex.quote(expect)}")
            return self.run_now(check | {"expect": expect}, source, subject, earlier)
        if expect:
            notice(f"if this failure is the defect itself, record it with --expect {shlex.quote(expect)}")
        if source and run["reason"] not in ("unrecognised", "typo", "test-lost", "timeout"):
            notice(why_broken(self.framing, found)[1])
        return event

    def run_before(self, check: Check, source: Source, subject: str) -> Event:
        """Run the check that was just red at the base. A red run there says if it lacks one of those failures.

        A failure with other values is another one, unless they differ between two runs at the base too.
        """
        self._earlier, now, values = None, self._failures, self._values
        run = partial(self.run, "triage", self.variant(check, source), Count(check.get("repeat", 1)))
        found, then, first = run(), self._failures, self._values
        is_alike = all(name in then and then[name].is_like(failure) for name, failure in now.items())
        if is_alike and (changed := [name for name in values if values[name] != first[name]]):
            run()
            is_alike = all(self._values.get(name) != first[name] for name in changed)
        if os.path.basename(subject) in command_text(check["command"]):  # it may fail, in silence, for want of it
            is_alike &= source.entries(self.store.reader, [subject])[subject] is not None
        return self.record(found if is_alike or found.outcome != "red" else found.having(reason=OTHER_FAILURE))


class TopicBench(FindingBench, Recorder):
    """Its runs go into the topic's ledger."""


class BranchBench(FindingBench):
    """Its runs go to `record`, with the excerpt of their output."""

    def __init__(self, project: Project, jobs: int | None, framing: Framing, record: Callable[[str, Any], Event]):
        super().__init__(project, jobs, framing)
        self._record = record

    def _keep(self, found: Measurement) -> Event:
        self.project.listener.measured(event := self._record("run", found.run))
        return event
