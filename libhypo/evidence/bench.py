"""Run a project's checks in scratch checkouts, and sum up what came of them. It needs no topic."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Reversible
from contextlib import contextmanager
from hashlib import sha256
from typing import NamedTuple, Self, TypeVar, cast

from libhypo.evidence.expectations import judge_for, note_tests
from libhypo.evidence.missing import missing_paths, only_ignored
from libhypo.git.objects import Overlay
from libhypo.protocol import repeats
from libhypo.protocol.events import Check, Control, Event, Framing, Phase, Role, Run
from libhypo.runs.comparison import dump
from libhypo.runs.excerpt import excerpt
from libhypo.runs.outcome import Judge
from libhypo.runs.runner import DEFAULT_TIMEOUT, Runner
from libhypo.runs.strategy import Repeat, Sample, Series, Strategy, Variant
from libhypo.runs.transcript import transcript
from libhypo.runs.workspace import WorkspacePool
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_under
from libhypo.source.store import SourceStore
from libhypo.stats import REPEAT_LIMIT, clean_runs_needed
from libhypo.topic.project import Project

Result = TypeVar("Result")
_SLOTS_WITH_SETUP = 4  # a move means a new build then, so the versions in between get checkouts of their own


class Count(NamedTuple):
    """How often to run: the arguments of `Repeat`."""

    tries: int = 1
    reds: int = 1
    limit: int = 1


ONCE = Count()
RATE = Count(repeats.BASELINE_LIMIT, repeats.BASELINE_REDS, repeats.BASELINE_LIMIT)  # until the failure rate is known


class Measurement(NamedTuple):
    """The runs of one check, before they are recorded."""

    run: Run
    phase: Phase  # in which they began
    output: str
    tests: str = ""  # the results, test by test
    green: str = ""  # for a flaky baseline, the output of a run that passed

    @property
    def outcome(self) -> str:
        return self.run["outcome"]

    def having(self, **fields: object) -> Measurement:
        return self._replace(run=cast(Run, {**self.run, **fields}))


class OutOfBudget(Exception):
    """The command has been run as often as it may be."""


def baseline_count(framing: Framing) -> Count:
    repeat = framing.get("repeat")
    return ONCE if framing.get("once") else Count(repeat, repeat + 1, repeat) if repeat else RATE


class Bench:
    """Use it in a `with`, which gives up its scratch checkouts. Its runs are kept in memory, and nowhere else.

    `framing` stands in for the project's. Checkouts with a `key` are kept for the next bench that has it.
    """

    has_worktree = False  # whether a check may also run there, as a variant with no source
    is_cause_shown = False  # whether an experiment has told the diagnosed cause from its rivals
    is_reviewers = False  # whether its triage runs are a reviewer's probes

    def __init__(
        self, project: Project, jobs: int | None = None, framing: Framing | None = None, key: str = ""
    ) -> None:
        self.project, self.framing = project, project.framing if framing is None else framing
        framing, checkouts = self.framing, [tree.root for tree in project.worktrees]
        self.store = SourceStore(project.checkout, project.archive, framing.get("link", ()), project.private)
        jobs, setup = min(jobs or framing.get("jobs") or 1, repeats.JOBS_LIMIT), framing.get("setup", "")
        conditions = setup and json.dumps([setup, framing.get("env")])
        self.pool = WorkspacePool(
            self.store,
            max(_SLOTS_WITH_SETUP if setup else 2, jobs),
            framing.get("copy", ()),
            conditions,
            checkouts[0],
            key,
        )
        self._runner = Runner(
            self.pool,
            project.redactor,
            checkouts,
            framing.get("env"),
            float(framing.get("timeout") or DEFAULT_TIMEOUT),
            jobs,
            setup,
            not project.has_own_worktree,
        )
        self.jobs, self._judge = jobs, Judge()  # of the last strategy
        self._found: dict[str, tuple[Event, Measurement]] = {}
        self.probes: Overlay = {}  # laid over every source
        self.watches_tests = True  # whether green needs the tests that failed before
        self.known_failure = ""  # the signature of the baseline's
        self.executions, self.budget = 0, math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.close()

    @property
    def events(self) -> Reversible[Event]:
        """Return what has been recorded, the latest last."""
        return [event for event, _ in self._found.values()]

    def variant(self, check: Check, source: Source | None = None) -> Variant:
        """Return a check on `source`, with the probes."""
        return Variant(check, source.laid(self.probes) if source else None)

    def reserve(self, source: Source) -> None:
        """Keep a checkout that holds this source from being the next to move."""
        self.pool.reserve(self.variant({"command": ""}, source).source or source)

    def tree(self, source: Source) -> str:
        """Return the id by which runs on the same code are known, whatever the probes and the commit."""
        overlay = {path: entry for path, entry in source.overlay.items() if not is_under(path, self.store.records)}
        return self.store.tree(Source(source.commit, overlay))

    @contextmanager
    def _prepared(self, check: Check, count: Count, in_worktree: bool) -> Iterator[int | None]:
        """Get ready for a strategy, and yield how many milliseconds it may take."""
        yield None

    def judge(self, role: Role, check: Check) -> Judge:
        return judge_for(self.project, self.events, self.known_failure, role, check, self.watches_tests)

    def count(self, sample: Sample) -> None:
        self.executions += sample.result.reason != "setup-command"

    def drive(self, strategy: Strategy[Result], by: Judge) -> Result:
        """Run a strategy that counts its own runs, and keeps to the budget."""
        try:
            return self._runner.run(strategy, by)
        finally:
            self.executions = self._runner.started  # with those that an interrupt has stopped

    def play(
        self,
        role: Role,
        strategy: Strategy[Result],
        check: Check,
        count: Count,
        in_worktree: bool,
    ) -> Result:
        """Run a strategy with the listener's knowledge. `check` and `count` tell the listener what to expect."""
        listener, before = self.project.listener, self.executions
        self._judge = self.judge(role, check)

        def note(sample: Sample) -> None:
            self.count(sample)
            listener.progress(self.executions - before)
            if self.executions >= self.budget and strategy.result() is None:
                raise OutOfBudget

        if self.executions >= self.budget:
            raise OutOfBudget
        with self._prepared(check, count, in_worktree) as expected_ms:
            shown = "review" if self.is_reviewers and role == "triage" else role
            listener.running(shown, check, max(count.tries, count.limit), expected_ms)
            try:
                return self._runner.run(strategy, self._judge, note)
            finally:
                listener.ran()

    def run(self, role: Role, variant: Variant, count: Count = ONCE) -> Measurement:
        """Repeat one variant, and record nothing."""
        count = Count(*(min(max(1, number), REPEAT_LIMIT + 1) for number in count))
        begun = self.begin(role, variant.check)
        found = self.judged(begun, self._repeat(role, variant, count))
        run = found.run
        if count.reds > 1 and run["outcome"] == "red" and role in ("baseline", "rerun") and "median" not in run:
            run["needed"] = clean_runs_needed(run["reds"], run["count"])
        return found

    def _repeat(self, role: Role, variant: Variant, count: Count) -> Series:
        return self.play(role, Repeat(variant, *count), variant.check, count, not variant.source)

    def judged(self, begun: Measurement, series: Series) -> Measurement:
        """Sum up a series. A red run is broken if it failed for want of what only another checkout has."""
        found = self.summed_up(begun, series)
        run = found.run
        is_doubtful = series.result.outcome == "red" and run["reason"] not in ("expected", "metric")
        if is_doubtful and (missing := self._paths_that_matter(run, series, run.pop("missing", []))):
            run["outcome"], run["reason"], run["missing"] = "broken", "lacks-file", missing
        return found

    def _paths_that_matter(self, run: Run, series: Series, named: list[str]) -> list[str]:
        return named

    def begin(self, role: Role, check: Check) -> Measurement:
        """Note what has to be known from before a run."""
        run = Run(round=0, role=role, outcome="broken", reason="", content="", check=check, count=0, reds=0)
        if self.framing.get("once"):
            run["once"] = True
        if self.is_reviewers and role == "triage":
            run["in_review"] = True
        return Measurement(run, "ready", "")

    def summed_up(self, begun: Measurement, series: Series) -> Measurement:
        project, shown, run = self.project, series.shown, begun.run.copy()
        text = self.transcript(shown)
        run["outcome"], run["reason"], signature, results, _ = series.result
        note_tests(run, results, self._judge, shown.root, project.redactor)
        if source := shown.variant.source:
            run["content"], run["tree"], run["scratch"] = self.store.digest(source), self.tree(source), True
        run["count"], run["reds"], run["ms"] = len(series.seeds), series.reds, series.ms
        run["seeds"], run["seed"] = series.seeds, shown.seed
        run["bytes"], run["sha256"] = shown.output.size, shown.output.sha256.hexdigest()
        if shown.exit is not None:
            run["exit"] = shown.exit
        if lines := excerpt(text, run["outcome"] != "green"):
            run["excerpt"] = lines
        if signature and run["role"] == "baseline":
            run["signature"] = signature
        if series.median is not None:
            run["median"], run["values"] = f"{series.median:.12g}", [f"{value:.12g}" for value in series.values]
        if run["outcome"] != "green" and run["reason"] not in ("expected", "metric"):
            lacks_more = run["reason"] in ("cannot-start", "setup", "runner", "wrong-code")
            missing = missing_paths(project, shown.root, run["check"], text, lacks_more)
            if missing and source and run["role"] != "triage":  # any other file is a part of the change, or may be
                missing = only_ignored(project, missing)
            if missing:
                run["missing"] = missing
        tests = project.redactor.output(dump(results).replace(shown.root, "."))
        is_flaky = run["role"] == "baseline" and run["outcome"] == "red"
        return Measurement(
            run, begun.phase, text, tests, self.transcript(series.green) if is_flaky and series.green else ""
        )

    def transcript(self, sample: Sample) -> str:
        return transcript(sample.output, self.project.redactor, sample.result.remark).replace(sample.root, ".")

    def record(self, found: Measurement, role: Role | None = None) -> Event:
        """Keep a measurement, under another role if one is given."""
        return self._keep(found.having(role=role or found.run["role"]))

    def note(self, found: Measurement, control: Control) -> Event:
        """Keep a run that only tells how to read others. `control` says what it ran on."""
        found = found.having(role="control", control=control)
        found.run.pop("of", None)
        found.run.pop("suite", None)
        return self._keep(found)

    def _keep(self, found: Measurement) -> Event:
        key = sha256(json.dumps([len(self._found), found.run]).encode()).hexdigest()[:20]
        self._found[key] = (event := Event(key, [], "", "", "run", found.run)), found
        self.project.listener.measured(event)
        return event

    def recorded(self, event: Event) -> Measurement:
        """Return a run that was kept, to compare with."""
        return self._found[event.id][1]

    def measure(self, role: Role, check: Check, count: Count = ONCE, source: Source | None = None) -> Event:
        """Run a check, then record it."""
        return self.record(self.run(role, self.variant(check, source), count))
