"""Run a command as often as its plan says, and sum the runs up."""

import os
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from libhypo.protocol.events import Metric
from libhypo.runs.capture import Capture
from libhypo.runs.outcome import Judge, RunOutcome, judge
from libhypo.runs.process import Ended, execute


class Plan(NamedTuple):
    """Run up to `tries` times to see a red; once there is one, up to `limit` times to see `reds`."""

    tries: int = 1
    reds: int = 1
    limit: int = 1


class Job(NamedTuple):
    argv: Sequence[str]
    cwd: str
    environment: Mapping[str, str]
    timeout: float
    judge: Judge
    metric: Metric | None = None


class Series(NamedTuple):
    judgment: RunOutcome
    shown: Ended  # the run that decided the outcome
    total: int
    reds: int
    seeds: list[int]  # in the order of HYPO_RUN
    seed: int  # of the run shown
    ms: int
    values: list[float]
    median: float | None


def _number(matched: str) -> float | None:
    """The one number in a match. Digits in a name, as in p99, are none; bash's 1m7.5s is in seconds."""
    if clock := re.fullmatch(r"\D*(\d{1,9})m(\d{1,9}\.\d+)s\D*", matched):
        return int(clock[1]) * 60 + float(clock[2])
    text = re.sub(r"(?<=\d),(?=\d{3}\b)|\b[A-Za-z_]+\d+\w*(?=\s*[=: ])", "", matched)
    found = re.findall(r"-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?", text)
    return float(found[0]) if len(found) == 1 and len(found[0]) < 40 else None


class _Tally:
    """Results are counted in the order of their numbers, so that running side by side favours no quick run."""

    def __init__(self, job: Job, plan: Plan, on_run: Callable[[int], None]) -> None:
        self.job, self.plan, self.on_run = job, plan, on_run
        self.lock = threading.Lock()
        self.started = self.reds = self.ms = 0
        self.is_over = False
        self.waiting: dict[int, tuple[int, Ended, RunOutcome]] = {}
        self.seeds: list[int] = []
        self.values: list[float] = []
        self.shown: tuple[int, Ended, RunOutcome]
        texts = {"expect": job.judge.expect, "metric": job.metric["pattern"] if job.metric else ""}
        self.patterns = {name: re.compile(text, re.MULTILINE) for name, text in texts.items() if text}

    def _most(self) -> int:
        return max(self.plan.limit, self.plan.tries) if self.reds else self.plan.tries

    def work(self) -> None:
        job = self.job
        while True:
            with self.lock:
                if self.is_over or self.started >= self._most():
                    return
                number = self.started = self.started + 1
            seed = int.from_bytes(os.urandom(4)) >> 1
            environment = {**job.environment, "HYPO_RUN": str(number), "HYPO_SEED": str(seed)}
            ended = execute(job.argv, job.cwd, environment, job.timeout, Capture(self.patterns), lambda: self.is_over)
            judgment = judge(ended, ended.capture.text(), job.judge)
            with self.lock:
                self.waiting[number] = seed, ended, judgment
                while not self.is_over and len(self.seeds) + 1 in self.waiting:
                    self._count(*self.waiting.pop(len(self.seeds) + 1))

    def _count(self, seed: int, ended: Ended, judgment: RunOutcome) -> None:
        if self.job.metric and judgment.outcome != "broken":
            value = _number(ended.capture.found.get("metric", ""))
            if value is not None and judgment.outcome == "green":
                self.values.append(value)
            else:
                judgment = RunOutcome("broken", "no-metric")
        if judgment.outcome == "broken" or not self.reds:
            self.shown = seed, ended, judgment
        self.seeds.append(seed)
        self.reds += judgment.outcome == "red"
        self.ms += ended.ms
        self.is_over = judgment.outcome == "broken" or self.reds >= self.plan.reds or len(self.seeds) >= self._most()
        self.on_run(len(self.seeds))


def run_series(job: Job, plan: Plan, jobs: int, on_run: Callable[[int], None]) -> Series:
    tally = _Tally(job, plan, on_run)
    helpers = [threading.Thread(target=tally.work) for _ in range(min(jobs, max(plan.tries, plan.limit)) - 1)]
    try:
        for helper in helpers:
            helper.start()
        tally.work()
        for helper in helpers:
            helper.join()
    finally:
        tally.is_over = True
        for helper in helpers:
            if helper.ident:
                helper.join()
    seed, shown, judgment = tally.shown
    median = None
    if job.metric and judgment.outcome != "broken":
        import statistics

        median, limit = statistics.median(tally.values), float(job.metric.get("limit", "nan"))  # never red
        is_red = median > limit if job.metric["red"] == "above" else median < limit
        judgment = RunOutcome("red" if is_red else "green", "metric")
    return Series(judgment, shown, len(tally.seeds), tally.reds, tally.seeds, seed, tally.ms, tally.values, median)
