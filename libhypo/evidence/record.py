"""Run checks for a topic, and record what came of them. Every run of every verb goes through a `Recorder`."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from libhypo.errors import Negative
from libhypo.evidence import inputs
from libhypo.evidence.judges import judge_for, note_tests
from libhypo.evidence.missing import missing_paths
from libhypo.evidence.parity import paths_that_matter
from libhypo.evidence.sharing import bring_ignored, bring_scripts
from libhypo.git.objects import Entry
from libhypo.ledger import files
from libhypo.ledger.layout import hidden_from_jekyll
from libhypo.protocol import repeats
from libhypo.protocol.events import Check, Event, Phase, Role, Run, Stored
from libhypo.runs.comparison import dump
from libhypo.runs.environment import drop_bytecode
from libhypo.runs.excerpt import excerpt
from libhypo.runs.outcome import Judge
from libhypo.runs.runner import DEFAULT_TIMEOUT, Runner
from libhypo.runs.strategy import Repeat, Sample, Series, Strategy, Variant
from libhypo.runs.transcript import transcript
from libhypo.runs.workspace import WorkspacePool
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_under
from libhypo.source.snapshot import Snapshot
from libhypo.stats import REPEAT_LIMIT, clean_runs_needed
from libhypo.topic.draft import Draft
from libhypo.topic.probes import SHIELD, needs_shield, probe_files, save_probes, shield_probes
from libhypo.topic.topic import Topic
from libhypo.topic.tracked_folder import TrackedFolder
from libhypo.topic.writing import writing

Result = TypeVar("Result")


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
    tests: str = ""  # for a suite, its results test by test
    green: str = ""  # for a flaky baseline, the output of a run that passed

    @property
    def outcome(self) -> str:
        return self.run["outcome"]


class Recorder:
    """Use it in a `with`, which removes its scratch checkouts. They get what they need of the `ignored` paths."""

    def __init__(self, topic: Topic, jobs: int | None = None, ignored: Collection[str] = ()) -> None:
        framing = topic.state.framing
        self.topic, self.store = topic, topic.sources
        jobs, setup = min(jobs or framing.get("jobs") or 1, repeats.JOBS_LIMIT), framing.get("setup", "")
        self._pool = WorkspacePool(self.store, jobs, framing.get("copy", ()), setup, topic.worktrees[0].root)
        checkouts, timeout = [tree.root for tree in topic.worktrees], float(framing.get("timeout") or DEFAULT_TIMEOUT)
        self._runner = Runner(
            self._pool, topic.redactor, checkouts, framing.get("env"), timeout, jobs, setup, not topic.has_own_worktree
        )
        self._worktree = ""  # its digest, when the last strategy began
        self._judge = Judge()  # of the last strategy
        self.watches_tests = True  # whether green needs the tests that failed before

    def __enter__(self) -> Recorder:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    @cached_property
    def _probes(self) -> dict[str, Entry | None]:
        entries = self.store.on_disk(list(probe_files(self.topic)))
        if needs_shield(entries):
            entries |= {self.topic.path(name): self.store.objects.store(text) for name, text in SHIELD.items()}
        return entries

    def variant(self, check: Check, source: Source | None = None) -> Variant:
        """Return a check on `source`, with the probes as they are now. By default it runs where the check says."""
        env: Mapping[str, str | None] = {}
        if on := check.get("on"):
            from libhypo.evidence.experiment import source_of

            source, env = source or source_of(self.topic, on), on.get("env", {})
        return Variant(check, source.laid(self._probes) if source else None, env)

    def play(
        self,
        role: Role,
        strategy: Strategy[Result],
        check: Check,
        count: Count,
        in_worktree: bool,
        on_sample: Callable[[Sample], object] = id,
    ) -> Result:
        """Run a strategy with the listener's knowledge. `check` and `count` tell the listener what to expect."""
        topic, began, done = self.topic, time.time_ns(), 0
        self._judge = judge_for(topic, role, check, self.watches_tests)

        def note(sample: Sample) -> None:
            nonlocal done
            on_sample(sample)
            topic.listener.progress(done := done + 1)

        bring_ignored(topic)
        save_probes(topic)
        shield_probes(shield := TrackedFolder(topic), is_committing=False)
        if before := inputs.with_probes(topic) if in_worktree else None:
            self._worktree = before.digest()
            drop_bytecode(topic.root, list(before.dirty))
        expected = _expected_ms(topic, check, -(-count.tries // self._runner.jobs))
        try:
            if before:
                self._set_up(before)
            topic.listener.running(role, check, max(count.tries, count.limit), expected)
            return self._runner.run(strategy, self._judge, note)
        finally:
            shield.put_back()
            topic.listener.ran()
            if before:
                self.store.artifacts().note(before, inputs.with_probes(topic), began)

    def _set_up(self, snapshot: Snapshot) -> Sample | None:
        """Run the set-up in the worktree, unless it has run on this code. Return its run if it fails."""
        topic, framing = self.topic, self.topic.state.framing
        if not framing.get("setup") or not topic.has_own_worktree:
            return None
        artifacts = self.store.artifacts()
        edits = {path: artifacts.without_runs(path, found) for path, found in snapshot.dirty.items()}
        edits = {path: edits[path] for path in edits if path not in artifacts and not is_under(path, topic.archive)}
        key = [framing["setup"], framing.get("env"), snapshot._replace(dirty=edits).digest()]
        if topic.recall("set-up") == key:
            return None
        topic.remember("set-up", None)
        topic.listener.running("setup", Check(command=framing["setup"]), 1, None)
        try:
            failure = self._runner.set_up(topic.root)
        finally:
            topic.listener.ran()
        topic.remember("set-up", None if failure else key)
        return failure

    def set_up(self) -> None:
        """Make the worktree ready for a command that is not recorded."""
        bring_ignored(self.topic)
        if not self.topic.state.framing.get("setup"):
            return
        before, began = inputs.with_probes(self.topic), time.time_ns()
        try:
            failure = self._set_up(before)
        finally:
            self.store.artifacts().note(before, inputs.with_probes(self.topic), began)
        if failure:
            said = excerpt(transcript(failure.output, self.topic.redactor), True)
            raise Negative(
                "broken-run",
                f"the set-up command failed, so every run in the worktree is broken\n{said}".strip(),
                "fix the cause, or give another: git hypo set --setup COMMAND -m WHY",
            )

    def command(self, words: Sequence[str], cwd: str) -> tuple[list[str], str, dict[str, str]]:
        """Return the arguments, the folder and the environment with which these words would run in the worktree."""
        check = Check(command=[self.topic.redactor.command(word) for word in words], cwd=cwd)
        bring_scripts(self.topic, check)
        self.set_up()
        return self._runner.command(Variant(check), self.topic.root)

    def run(self, role: Role, variant: Variant, count: Count = ONCE) -> Measurement:
        """Repeat one variant, and record nothing."""
        count = Count(*(min(max(1, number), REPEAT_LIMIT + 1) for number in count))
        begun = self.begin(role, variant.check)
        series = self._repeat(role, variant, count)
        found = self.summed_up(begun, series)
        run = found.run
        if series.result.outcome == "red" and run["reason"] not in ("expected", "metric"):
            self._blame_missing_paths(run, series)
        if count.reds > 1 and run["outcome"] == "red" and role in ("baseline", "rerun") and "median" not in run:
            run["needed"] = clean_runs_needed(run["reds"], run["count"])
        return found

    def _repeat(self, role: Role, variant: Variant, count: Count) -> Series:
        return self.play(role, Repeat(variant, *count), variant.check, count, not variant.source)

    def _blame_missing_paths(self, run: Run, series: Series) -> None:
        """Make a red run broken, if it failed for want of what only another checkout has."""
        topic, variant, missing = self.topic, series.shown.variant, run.pop("missing", [])

        def ending(found: Series) -> object:
            outcome, _, signature, results, _ = found.result
            return outcome, signature, results.ran, len(results.having("failed"))

        def rerun(times: int) -> object:
            found = self._repeat(run["role"], variant, Count(times))
            return ending(series if found.result.outcome == "broken" and not missing else found)

        if not variant.source and topic.root != topic.worktrees[0].root:
            is_steady = not variant.check.get("repeat") and not repeats.is_flaky(topic.state)
            or_any = run["role"] == "baseline" or (run["role"] in ("probe", "unit-before") and is_steady)
            missing = (
                [] if series.green else paths_that_matter(topic, variant.check, missing, or_any, ending(series), rerun)
            )
        if missing:
            run["outcome"], run["reason"], run["missing"] = "broken", "lacks-file", missing

    def begin(self, role: Role, check: Check) -> Measurement:
        """Note what has to be known from before a run: the round, the phase and the scripts that the check names."""
        if not role.startswith("suite"):  # the user's unfinished tests are no part of it
            bring_scripts(self.topic, check)
        state = self.topic.state
        number = 0 if role == "baseline" else state.filing_round
        run = Run(round=number, role=role, outcome="broken", reason="", content="", check=check, count=0, reds=0)
        if scripts := inputs.fingerprints(self.topic, [check]):
            run["inputs"] = scripts
        if state.framing.get("once"):
            run["once"] = True
        return Measurement(run, state.phase, "")

    def summed_up(self, begun: Measurement, series: Series) -> Measurement:
        topic, shown, run = self.topic, series.shown, begun.run.copy()
        text = self._transcript(shown)
        run["outcome"], run["reason"], signature, results, _ = series.result
        note_tests(run, results, self._judge, shown.root, topic.redactor)
        run["content"] = self.store.digest(shown.variant.source) if shown.variant.source else self._worktree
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
            if missing := missing_paths(topic, shown.root, run["check"], text, lacks_more):
                run["missing"] = missing
        tests = topic.redactor.output(dump(results).replace(shown.root, ".")) if self._judge.is_suite else ""
        is_flaky = run["role"] == "baseline" and run["outcome"] == "red"
        return Measurement(
            run, begun.phase, text, tests, self._transcript(series.green) if is_flaky and series.green else ""
        )

    def _transcript(self, sample: Sample) -> str:
        return transcript(sample.output, self.topic.redactor, sample.result.remark).replace(sample.root, ".")

    def record(self, found: Measurement, role: Role | None = None) -> Event:
        """Add a measurement to the ledger, under another role if one is given."""
        run = found.run | {"role": role or found.run["role"]}
        if role == "triage":  # it judges no change
            run.pop("of", None)
            run.pop("suite", None)
        with writing(self.topic) as draft:
            return draft_run(draft, found._replace(run=run))

    def measure(self, role: Role, check: Check, count: Count = ONCE, source: Source | None = None) -> Event:
        """Run a check, then record it."""
        return self.record(self.run(role, self.variant(check, source), count))


def measure(topic: Topic, role: Role, check: Check, count: Count = ONCE, jobs: int | None = None) -> Event:
    """Run one check by itself, and record it."""
    with Recorder(topic, jobs) as recorder:
        return recorder.measure(role, check, count)


def draft_run(draft: Draft, found: Measurement) -> Event:
    state, run = draft.topic.state, found.run.copy()
    if run["role"] == "probe" and (state.filing_round, state.phase) != (run["round"], found.phase):
        run["role"] = "triage"  # the diagnosis ended while it ran
    if found.output:
        run["output"] = store_text(draft, run, found.output)
    if found.green:
        run["green"] = store_text(draft, run, found.green, "-green")
    if found.tests:
        run["tests"] = store_text(draft, run, found.tests, "-tests")
    return draft.add("run", run)


def store_text(draft: Draft, run: Run, text: str, kind: str = "") -> Stored:
    """Store a file of a run. It is named by its content, so that the files of two clones never collide."""
    topic, content = draft.topic, text.encode(errors="backslashreplace")
    name = hidden_from_jekyll(f"{run['role']}{kind}-{files.checksum(content)[:8]}.txt", content)
    return draft.store(topic.layout.proof(topic.state.node(run["round"]), "runs", name), content)


def _expected_ms(topic: Topic, check: Check, count: int) -> int | None:
    """Estimate the time from the last run of the same command, else from the baseline."""
    state = topic.state
    recent = [event for _, event in state.round.events] if state.round else []
    same = [event for event in recent if event.data.get("check", {}).get("command") == check["command"]]
    last = same[-1] if same else state.baseline
    return int(last.data["ms"] * count / max(1, last.data["count"])) if last and "ms" in last.data else None
