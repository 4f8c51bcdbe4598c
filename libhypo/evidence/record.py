"""Run checks for a topic, in its worktree too, and record what came of them. Every step's runs go through here."""

from __future__ import annotations

import time
from collections.abc import Iterator, Reversible, Sequence
from contextlib import contextmanager

from libhypo.errors import Negative
from libhypo.evidence import inputs
from libhypo.evidence.abridging import abridged_output, abridged_results
from libhypo.evidence.bench import ONCE, Bench, Count, Measurement
from libhypo.evidence.parity import paths_that_matter
from libhypo.evidence.sharing import bring_ignored, bring_scripts
from libhypo.git.objects import Entry
from libhypo.ledger import files
from libhypo.ledger.layout import hidden_from_jekyll
from libhypo.protocol import repeats
from libhypo.protocol.capability import has_plan, is_reviewing
from libhypo.protocol.events import Check, Event, Framing, Role, Run, Stored
from libhypo.protocol.evidence import is_shown_by_trial
from libhypo.protocol.state import IN_REPAIR
from libhypo.runs.environment import drop_bytecode
from libhypo.runs.excerpt import excerpt
from libhypo.runs.strategy import Sample, Series, Variant
from libhypo.runs.transcript import transcript
from libhypo.source.base import Base
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_under
from libhypo.source.snapshot import Snapshot
from libhypo.source.store import SourceStore
from libhypo.topic.draft import Draft
from libhypo.topic.journal import WHOLE
from libhypo.topic.probes import SHIELD, needs_shield, probe_files, save_probes, shield_probes
from libhypo.topic.topic import Topic
from libhypo.topic.tracked_folder import TrackedFolder
from libhypo.topic.writing import writing


def stored_probes(topic: Topic, store: SourceStore) -> dict[str, Entry | None]:
    """Return the probes as they are now, to lay over a source."""
    entries = store.on_disk(list(probe_files(topic)))
    if needs_shield(entries):
        entries |= {topic.path(name): store.objects.store(text) for name, text in SHIELD.items()}
    return entries


class Recorder(Bench):
    """A bench whose runs go into a topic's ledger. Its scratch checkouts are kept until the topic is closed."""

    has_worktree = True

    def __init__(self, topic: Topic, jobs: int | None = None, framing: Framing | None = None) -> None:
        super().__init__(topic, jobs, framing, topic.dated)
        self.topic, self._has_probes, self.known_failure = topic, False, repeats.known_failure(topic.state)
        self.is_cause_shown = is_shown_by_trial(topic.state, topic.state.open_round)
        self.is_reviewers |= is_reviewing(topic.state, topic.actor)
        self.snapshot: Snapshot | None = None  # of the worktree, when the last strategy there began

    @property
    def events(self) -> Reversible[Event]:
        return self.topic.state.events.values()

    def variant(self, check: Check, source: Source | None = None) -> Variant:
        """Return a check on `source`, with the probes as they are now. By default it runs where the check says."""
        if on := check.get("on"):
            from libhypo.evidence.experiment import source_of

            source = source or source_of(self.topic, on)
        if source and not self._has_probes:
            self.probes, self._has_probes = stored_probes(self.topic, self.store), True
        return super().variant(check, source)._replace(env=on.get("env", {}) if on else {})

    @contextmanager
    def _prepared(self, check: Check, count: Count, in_worktree: bool) -> Iterator[int | None]:
        topic, began = self.topic, time.time_ns()
        bring_ignored(topic)
        save_probes(topic)
        shield_probes(shield := TrackedFolder(topic), is_committing=False)
        if before := inputs.with_probes(topic) if in_worktree else None:
            self.snapshot = before
            drop_bytecode(topic.root, list(before.dirty))
        try:
            if before:
                self._set_up(before)
            yield _expected_ms(topic, check, -(-count.tries // self._runner.jobs))
        finally:
            shield.put_back()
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

    def _paths_that_matter(self, run: Run, series: Series, named: list[str]) -> list[str]:
        topic, variant = self.topic, series.shown.variant

        def ending(found: Series) -> object:
            outcome, _, signature, results, _ = found.result
            return outcome, signature, results.ran, len(results.having("failed"))

        def rerun(times: int) -> object:
            found = self._repeat(run["role"], variant, Count(times))
            return ending(series if found.result.outcome == "broken" and not named else found)

        if variant.source or topic.root == topic.worktrees[0].root:
            return named
        is_steady = not variant.check.get("repeat") and not repeats.is_flaky(topic.state)
        or_any = run["role"] == "baseline" or (run["role"] in ("probe", "unit-before") and is_steady)
        return [] if series.green else paths_that_matter(topic, variant.check, named, or_any, ending(series), rerun)

    def begin(self, role: Role, check: Check) -> Measurement:
        """Note what has to be known from before a run: the round, the phase and the scripts that the check names."""
        if not role.startswith("suite"):  # the user's unfinished tests are no part of it
            bring_scripts(self.topic, check)
        state, run = self.topic.state, super().begin(role, check).run
        run["round"] = 0 if role == "baseline" else state.filing_round
        if scripts := inputs.fingerprints(self.topic, [check]):
            run["inputs"] = scripts
        return Measurement(run, state.phase, "")

    def summed_up(self, begun: Measurement, series: Series) -> Measurement:
        found, snapshot = super().summed_up(begun, series), self.snapshot
        if snapshot and not series.shown.variant.source:
            found.run["content"] = snapshot.digest()
            if self._bears_on_a_change(found.run):
                dirty = Base.of(self.store, snapshot).fingerprints
                edits = {path: dirty[path] for path in dirty if not is_under(path, self.store.records)}
                found.run["tree"] = self.tree(Source(snapshot.head, self.store.on_disk(edits)))
        return found if self._judge.is_suite else found._replace(tests="")

    def _bears_on_a_change(self, run: Run) -> bool:
        """Whether it is worth the time to find out which tree the worktree held."""
        state = self.topic.state
        if run["role"] == "triage":
            return run["outcome"] == "red" and bool(state.phase in IN_REPAIR or state.fixes or has_plan(state))
        return run["role"] not in ("probe", "baseline") and (run["role"], state.phase) != ("rerun", "diagnosis-review")

    def _keep(self, found: Measurement) -> Event:
        with writing(self.topic) as draft:
            return draft_run(draft, found)

    def recorded(self, event: Event) -> Measurement:
        run, topic = event.data, self.topic
        return Measurement(run, topic.state.phase, topic.text(run.get("output")), topic.text(run.get("tests")))


def measure(topic: Topic, role: Role, check: Check, count: Count = ONCE, jobs: int | None = None) -> Event:
    """Run one check by itself, and record it."""
    with Recorder(topic, jobs) as recorder:
        return recorder.measure(role, check, count)


def draft_run(draft: Draft, found: Measurement) -> Event:
    state, run = draft.topic.state, found.run.copy()
    if run["role"] == "probe" and (state.filing_round, state.phase) != (run["round"], found.phase):
        run["role"] = "triage"  # the diagnosis ended while it ran
    is_suite = run["role"].startswith("suite") or (
        "check" in run and run["check"]["command"] == state.framing.get("suite")
    )

    def stored_output(text: str, kind: str) -> Stored:
        is_green_suite = is_suite and run["outcome"] == "green"
        short = abridged_output(text, found.tests, is_green_suite) if is_suite or "ran" in run else text
        return _store_abridged(draft, run, text, short, kind)

    if found.output and "output" not in run:
        run["output"] = stored_output(found.output, "")
    if found.green:
        run["green"] = stored_output(found.green, "-green")
    if found.tests and "tests" not in run:
        run["tests"] = _store_abridged(draft, run, found.tests, abridged_results(found.tests), "-tests")
    return draft.add("run", run)


def _store_abridged(draft: Draft, run: Run, whole: str, short: str, kind: str) -> Stored:
    """Store the short form for the archive, and keep the whole for this clone."""
    file = store_text(draft, run, short, kind)
    if short != whole:
        draft.topic.journal.write(WHOLE + file["checksum"], whole.encode(errors="backslashreplace"), "local" in file)
    return file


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
