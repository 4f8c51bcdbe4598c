"""Run the versions that a search asks for, and judge each against the failure of the bad end."""

import os
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from libhypo.disk.atomic import replace_file
from libhypo.disk.removal import remove_all
from libhypo.errors import Negative, first_few
from libhypo.evidence.bench import Bench, Measurement, OutOfBudget
from libhypo.evidence.broken import why_broken
from libhypo.evidence.check_files import named_files
from libhypo.experiments.notebook import Notebook, digest
from libhypo.git.checkout import open_checkout
from libhypo.git.worktrees import ignored_paths
from libhypo.protocol.events import Check, Outcome
from libhypo.protocol.repeats import BASELINE_LIMIT
from libhypo.runs.alike import Chased
from libhypo.runs.failures import telling_line
from libhypo.runs.results import FAILURES, whole
from libhypo.runs.strategy import Sample, Series, Variant
from libhypo.search.rates import Counts
from libhypo.search.search import BASELINE_REDS, CHECKOUTS, CONFIDENCE, Answer, Baseline, Search, question
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_cache, is_under
from libhypo.views.runs import REASONS

# A run that ended so has not tried the code, so it cannot be the failure that is sought.
_UNTRIED = ("cannot-start", "wrong-code", "no-tests", "setup-command", "bad-report", "replayed", "no-metric")
_BROKEN_TRIES = 3
_OUTLOOK = 0.5  # seconds between two estimates


class Version(NamedTuple):
    """What one run is given."""

    label: str  # for the record
    source: Source | None = None  # None is the project's own checkout
    env: Mapping[str, str | None] = {}
    file: tuple[str, str, bytes] | None = None  # a variable that names a file, that file's name and its content
    is_good_end: bool = False  # or is tried as one
    mirrored: tuple[str, ...] | None = None  # see Variant


class Asking(Protocol):
    def ask(self, slots: int) -> list[int]: ...

    def tell(self, version: int, outcome: Outcome) -> None: ...

    def result(self) -> Answer | None: ...


class BrokenEnd(Negative):
    """The bad end cannot be run, so there is no failure to look for."""

    def __init__(self, bench: Bench, found: Measurement) -> None:
        cause, hint = why_broken(bench.framing, found)
        super().__init__("broken-run", f"the first run is broken, and shows no failure: {cause}", hint)
        self.excerpt = found.run.get("excerpt", "")


class Lab:
    """Runs `check` on the `bench`. A search of the same `name` that was cut short is resumed, unless `is_fresh`."""

    def __init__(self, bench: Bench, check: Check, name: object, is_fresh: bool = False) -> None:
        self.bench, self.check, self.is_steady = bench, check, bool(bench.framing.get("once"))
        self.chased, self._judge = Chased(), bench.judge("baseline", check)
        scripts = [(key, os.stat(file).st_mtime_ns) for key, file in named_files(bench.project, check).items()]
        self._notebook = Notebook(bench.store.root, name, check, sorted(bench.framing.items()), scripts)
        if is_fresh:
            self._notebook.discard()
        self.keeps_builds, self.resumed, self.failure, self.last_broken = True, 0, "", ""
        self.outcomes: dict[str, list[Outcome]] = {}  # of each version, by its key
        self.rows: list[dict[str, object]] = []  # one for each run
        self.reds: dict[str, Sample] = {}  # of each version, the last
        self.others: Counter[str] = Counter()  # what the broken runs said
        self.counts = Counts()  # of the baseline
        self.pinned: Mapping[str, str] = {}  # variables that every run has
        self.announces = True  # the failure, once it is known
        self._watchers: list[Callable[[Sample], object]] = []
        self._first: tuple[str, Sample, Outcome] | None = None  # the bad end's red, or else its first run
        self._last_red: Sample | None = None
        self._roots: set[str] = set()
        self._began = self._told_outlook = time.monotonic()
        bench.pool.tidies = True
        bench.pool.builds = 1 if self.is_steady else CHECKOUTS

    @contextmanager
    def running(self) -> Iterator[None]:
        """Tell the listener that runs are under way."""
        listener = self.bench.project.listener
        if self._notebook:
            listener.notice(f"going on from run {len(self._notebook)} of the same search; --restart begins again")
        elif self._notebook.is_outdated:
            listener.notice("the environment has changed since this search was cut short, so it starts again")
        listener.running("search", self.check, 0, None)
        try:
            yield
        finally:
            listener.ran()

    @contextmanager
    def watching(self, on_sample: Callable[[Sample], object]) -> Iterator[None]:
        """Hand each run to a function while its file is still there. No earlier run stands in for one meanwhile."""
        self._watchers.append(on_sample)
        try:
            yield
        finally:
            self._watchers.pop()

    def finish(self) -> None:
        self._notebook.discard()

    def key(self, version: Version, keeps_builds: bool | None = None) -> str:
        source = version.source and self.bench.variant(self.check, version.source).source
        code = source and (
            source.commit,
            sorted(source.overlay.items()),
            version.mirrored,
            version.mirrored is None and (self.keeps_builds if keeps_builds is None else keeps_builds),
        )
        return digest(code, sorted({**self.pinned, **version.env}.items()), version.file)

    @property
    def tries(self) -> int:
        """How many runs a failure is given to show."""
        return 1 if self.is_steady else self.bench.framing.get("repeat", BASELINE_LIMIT)

    def baseline(self, bad: Version, reds: int = BASELINE_REDS, tries: int | None = None) -> bool:
        """Learn how the bad end fails, and how often. Return whether it does."""
        baseline = Baseline(self.tries if tries is None else tries, reds)
        self._drive(baseline, lambda _: bad, is_baseline=True)
        self.counts = (
            Counts(baseline.reds, baseline.runs) if baseline.reds or not self.reds else Counts(1, baseline.runs + 1)
        )
        return bool(self.reds)

    def play(self, search: Asking, version_of: Callable[[int], Version]) -> Answer:
        return self._drive(search, version_of)

    def fails(self, version: Version, bad: Version, counts: Counts, confidence: float = CONFIDENCE) -> bool | None:
        """Return whether a version fails as the `bad` one does, or None if it is broken. `counts` tell of the rates."""
        answer = self.play(search := question(self.is_steady, counts, confidence), (version, bad).__getitem__)
        return True if answer.candidates == [0] else None if 0 in search.broken else False

    def _drive(self, search: Asking, version_of: Callable[[int], Version], is_baseline: bool = False) -> Answer:
        return self.bench.drive(_Driver(self, search, version_of, is_baseline), self._judge)

    def recall(self, key: str, is_baseline: bool) -> Outcome | None:
        """Return how a version's next run ends, if that is known. The failure itself has to be seen anew."""
        if self._watchers:
            return None
        if self.is_steady and key in self.outcomes:
            return self.outcomes[key][0]
        if (is_baseline and not self.reds) or not (outcome := self._notebook.take(key)):
            return None
        self.resumed += 1
        self.outcomes.setdefault(key, []).append(outcome)
        return outcome

    def variant(self, version: Version) -> Variant:
        env = {**self.pinned, **version.env}
        seed = env.pop("HYPO_SEED", None)
        if version.file:
            variable, name, content = version.file
            env[variable] = f"{self.bench.store.private.writable('items/')}{os.urandom(4).hex()}/{name}"
            replace_file(env[variable] or "", content)
        return self.bench.variant(self.check, version.source)._replace(
            env=env, keep_builds=self.keeps_builds, seed=int(seed) if seed else None, mirrored=version.mirrored
        )

    def note(self, version: Version, key: str, sample: Sample, is_baseline: bool) -> Outcome | None:
        """Judge a run, and keep it. Return None if it takes another to tell."""
        for watcher in self._watchers:
            watcher(sample)
        if version.file:
            remove_all(os.path.dirname(sample.variant.env[version.file[0]] or ""))
        narrowed = self._narrow(sample) if version.is_good_end else False
        self.chased.second_look(key, sample)
        outcome = self._outcome(sample, is_baseline)
        self._roots.add(sample.root)
        self.rows.append({"version": version.label, "outcome": outcome, "seed": sample.seed, "ms": sample.ms})
        has_room = self.bench.executions + self.bench.jobs <= self.bench.budget
        if outcome == "broken" and self.is_steady and has_room and self.chased.needs_second_look(key, sample):
            return None
        self.outcomes.setdefault(key, []).append(outcome)
        if not self._first or (outcome == "red" and not self.reds):
            self._first = key, sample, outcome
        if outcome == "red" and not self.reds:
            self.failure = self._said(sample)
            if self.announces:
                self.bench.project.listener.notice(f"the failure to look for: {self.failure}")
        if outcome == "red":
            self.reds[key] = self._last_red = sample
        if outcome == "broken":
            self.last_broken = self._said(sample)
            self.others[self.last_broken] += 1
        if outcome == "broken" and is_baseline and self._is_hopeless(sample):
            raise BrokenEnd(self.bench, self.measurement(sample, outcome))
        if not narrowed and outcome != "broken":  # what broke it may be mended before the search goes on
            self._notebook.write(key, outcome)
        return outcome

    @property
    def last_red(self) -> str:
        """How the last red run failed."""
        return self._said(self._last_red) if self._last_red else ""

    def _said(self, sample: Sample) -> str:
        """Return a line that says how a run failed. Of its tests, one that is chased comes first."""
        if sample.value is not None:
            return f"the metric is {sample.value:g}"
        redactor, failed = self.bench.project.redactor, sample.result.results.having(*FAILURES)
        tests = (test for test in failed if self.chased.victim in ("", whole(test.name)))
        test = min(tests, key=lambda test: (not self.chased.has(test.name), not test.detail), default=None)
        text = redactor.output(test.detail) if test and test.detail else self.bench.transcript(sample)
        line = telling_line(text) or REASONS.get(sample.result.reason, sample.result.reason)
        return f"{redactor.output(test.name)}: {line}" if test and test.name else line

    def _is_hopeless(self, broken: Sample) -> bool:
        """Whether a bad end that has only been broken so far is not worth another run."""
        may_pass = not self.is_steady and (broken.exit == 125 or broken.result.reason == "unexpected")
        is_all_broken = all(row["outcome"] == "broken" for row in self.rows)
        return not self.reds and (not may_pass or (is_all_broken and len(self.rows) >= _BROKEN_TRIES))

    def _narrow(self, good: Sample) -> bool:
        if old := self.chased.narrow(good) if good.result.outcome == "red" else []:
            shown = self.bench.project.redactor.output(first_few(old))
            self.bench.project.listener.notice(f"these fail at the good end too, and are passed over: {shown}")
        return bool(old)

    def _outcome(self, sample: Sample, is_baseline: bool) -> Outcome:
        outcome, reason = sample.result[:2]
        if metric := self.check.get("metric"):
            excess = (sample.value or 0) - float(metric["limit"])
            is_red = excess > 0 if metric["red"] == "above" else excess < 0
            return "broken" if outcome == "broken" else "red" if is_red else "green"
        if victim := self.chased.victim:
            states = {test.state for test in sample.result.results.tests if whole(test.name) == victim}
            if states <= {"passed", "skipped"} and reason not in ("timeout", "killed"):
                return "green" if "passed" in states else "broken"
        if outcome == "green" or "expect" in self.check:
            return outcome
        if reason in _UNTRIED:
            return "broken"
        if is_baseline and not self.reds and "missing" in self.measurement(sample, outcome).run:
            return "broken"  # for want of a file that only the project's own checkout has
        if is_baseline and (outcome == "red" or not self.reds):
            self.chased.add(sample)
        return self.chased.outcome(sample)

    def shown(self, version: Version | None) -> tuple[str, Sample, Outcome]:
        """Return the key of a version, a red run of it and its outcome. Without such a run, the bad end stands in."""
        assert self._first
        keys = [self.key(version, keeps) for keeps in (False, True)] if version else []
        return next(((key, self.reds[key], "red") for key in keys if key in self.reds), self._first)

    def measurement(self, sample: Sample, outcome: Outcome, key: str = "") -> Measurement:
        """Sum up the runs of a version, of which this is one."""
        outcomes = self.outcomes.get(key, [outcome])
        series = Series(
            sample.result, sample, [sample.seed], outcomes.count("red"), sample.ms * len(outcomes), [], None
        )
        return self.bench.summed_up(self.bench.begin("triage", self.check), series).having(
            outcome=outcome, count=len(outcomes)
        )

    def tell_outlook(self, search: Asking) -> None:
        now = time.monotonic()
        self.bench.project.listener.progress(self.bench.executions)
        if isinstance(search, Search) and now - self._told_outlook > _OUTLOOK and not search.result():
            left, confidence, runs = search.outlook()
            ms = (now - self._began) / max(1, self.bench.executions) * runs * 1000
            self.bench.project.listener.searching(self.bench.executions, left, confidence, int(ms))
            self._told_outlook = now

    def distrust_builds(self) -> bool:
        """If runs have left ignored files for later versions to find, start each move clean from now on. Say so."""
        framing = self.bench.framing
        given = [*framing.get("copy", ()), *framing.get("link", ())]
        roots = self._roots - {self.bench.store.root} if self.keeps_builds else ()
        left = (
            path
            for root in roots
            for path in ignored_paths(open_checkout(root))
            if not (is_cache(path + "/") or os.path.islink(f"{root}/{path}") or is_under(path, given))
        )
        if is_doubtful := bool(roots) and any([framing.get("setup")] if framing.get("setup") else left):
            self.keeps_builds = False
        return is_doubtful


class _Driver:
    """The strategy of one search. It asks for a batch at a time, so every run that starts is heard and counted."""

    def __init__(self, lab: Lab, search: Asking, version_of: Callable[[int], Version], is_baseline: bool) -> None:
        self._lab, self._search, self._version_of, self._is_baseline = lab, search, version_of, is_baseline
        self._due: list[tuple[int, Version, str]] = []
        self._under_way: deque[tuple[int, Version, str]] = deque()

    def result(self) -> Answer | None:
        lab, bench = self._lab, self._lab.bench
        while not (self._due or self._under_way):
            if answer := self._search.result():
                return answer
            room = int(min(bench.jobs, bench.budget - bench.executions))
            asked = self._search.ask(max(1, room))
            versions = {number: self._version_of(number) for number in set(asked)}
            for number in asked:
                key = lab.key(versions[number])
                if outcome := lab.recall(key, self._is_baseline):
                    self._search.tell(number, outcome)
                elif room <= 0 or len(lab.rows) >= 2 * bench.budget:  # a set-up that fails starts no run
                    raise OutOfBudget
                else:
                    self._due.append((number, versions[number], key))
        return None

    def ask(self, slots: int) -> list[Variant]:
        started, self._due = self._due[:slots], self._due[slots:]
        self._under_way += started
        return [self._lab.variant(version) for _, version, _ in started]

    def tell(self, sample: Sample) -> None:
        number, version, key = self._under_way.popleft()
        self._lab.bench.count(sample)
        if outcome := self._lab.note(version, key, sample, self._is_baseline):
            self._search.tell(number, outcome)
        else:
            self._due.append((number, version, key))
        self._lab.tell_outlook(self._search)
