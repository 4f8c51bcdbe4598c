"""Check each row's claim against what a transcript shows to have run before the row was written."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from libhypo.capabilities.trail.claims import Claim
from libhypo.capabilities.trail.programs import Program, is_lenient, is_setup, is_whole_suite, programs_in, runner_name
from libhypo.capabilities.trail.table import Row, utc
from libhypo.capabilities.trail.transcripts import Execution, Transcript, claude_subagents, codex_subagent
from libhypo.runs.outcome import hides_failure, ran_nothing
from libhypo.runs.printed import read_printed, readable
from libhypo.shell import Words
from libhypo.views.document import one_line

Verdict = Literal["contradicted", "unknown", "supported"]
_WORST_FIRST: tuple[Verdict, ...] = ("contradicted", "unknown", "supported")
_ANY_TESTS: Words = ()
_ALWAYS = "9"  # later than any time
_FAILING_KEPT = 1000
_TEST_WORDS = r"test|spec|check|\bci\b|verify"


class ClaimResult(NamedTuple):
    verdict: Verdict
    reason: str
    has_run: bool = True  # a command that the row cites


def _shown(command: str) -> str:
    """Return a command for a message. Its line breaks are marked, or two commands would read as one."""
    return one_line(command.strip().replace("\n", " ↵ "), 80)


class _ObservedRun(NamedTuple):
    order: tuple[str, int, int]  # a transcript's own order stands where its times are equal or missing
    execution: Execution
    program: Program
    still_failing: str  # another test command, whose last run had failed

    def described(self, what: str) -> str:
        return f"`{_shown(self.execution.command)}` {what} ({self.execution.file}:{self.execution.line})"


@lru_cache(256)  # many rows go by one run
def _outcome(observed: _ObservedRun) -> tuple[bool | None, str]:
    """Whether it passed, and what shows it. Output can take a pass away, but never make one."""
    run, program = observed.execution, observed.program
    if run.exit and program.owns_failure:
        return False, f"exited {run.exit}"
    results = read_printed(output := readable(run.output), not run.exit)
    if runner_name(program.words) and results.has_failure and _has_one_runner(run.command):
        return False, "printed failing tests"
    if run.exit is None:
        return None, f"was called, but {run.doubt}"
    if run.exit or not program.owns_success:
        return None, "ran, but the exit status may be another command's"
    if run.is_lenient and is_lenient(program.words):
        return None, "ran, but the client hides its exit status"
    if ran_nothing(output, results):
        return None, "ran no test"
    if hides_failure(output, results, "program"):
        return None, "exited 0, but printed failing tests"
    return True, "exited 0"


def _has_one_runner(command: str) -> bool:
    return sum(bool(runner_name(program.words)) for program in programs_in(command)) == 1


def _cited_programs(command: str) -> list[Words]:
    """What a cited command line is about, without its `cd` and its `| tail`."""
    found = [program.words for program in programs_in(re.sub(r"\| *(?:tail|head|tee|cat)\b[^|;&]*$", "", command))]
    return [words for words in found if not is_setup(words)] or found


def _subjects(claim: Claim) -> list[Words]:
    programs = [words for command in claim.commands for words in _cited_programs(command)]
    is_covered = any(runner_name(words) or re.search(_TEST_WORDS, " ".join(words)) for words in programs)
    if claim.of_tests and not is_covered:
        programs.append(_ANY_TESTS)
    return programs


class _RunHistory:
    """For each program that rows ask about, its last run before each of those rows. Memory follows the rows."""

    def __init__(self, asked: Mapping[Words, set[str]]) -> None:
        self._times = {words: sorted(times) for words, times in asked.items()}
        self._last: dict[Words, dict[int, _ObservedRun]] = {words: {} for words in asked}
        self._failing: dict[Words, str] = {}
        self.unseen_since: str | None = None  # when the first subagent began whose transcript is missing

    def may_matter(self, command: str) -> bool:
        return bool(self._times) and any(
            program.words in self._times or (_ANY_TESTS in self._times and runner_name(program.words))
            for program in programs_in(command)
        )

    def _track(self, execution: Execution, program: Program) -> str:
        if execution.exit and len(self._failing) < _FAILING_KEPT:
            self._failing[program.words] = _shown(execution.command)
        elif execution.exit == 0 and program.owns_success:
            self._failing.pop(program.words, None)
            if is_whole_suite(program.words):
                runner = runner_name(program.words)
                self._failing = {words: text for words, text in self._failing.items() if runner_name(words) != runner}
        return next(iter(self._failing.values()), "")

    def record(self, execution: Execution, order: tuple[str, int, int]) -> None:
        for program in programs_in(execution.command):
            is_test = bool(runner_name(program.words))
            observed = _ObservedRun(order, execution, program, self._track(execution, program) if is_test else "")
            for words in (program.words, _ANY_TESTS) if is_test else (program.words,):
                if words in self._times:
                    last, index = self._last[words], bisect_left(self._times[words], execution.time)
                    if index not in last or last[index].order <= order:
                        last[index] = observed

    def carry_forward(self) -> None:
        """Carry each run forward to the later rows that have none of their own."""
        for words, last in self._last.items():
            for index in range(1, len(self._times[words])):
                if index not in last and index - 1 in last:
                    last[index] = last[index - 1]

    def before(self, words: Words, time: str) -> _ObservedRun | None:
        return self._last[words].get(bisect_left(self._times[words], time))

    def first(self, words: Words) -> _ObservedRun | None:
        return self._last[words][min(self._last[words])] if self._last[words] else None


def _judge_pass(observed: _ObservedRun, claim: Claim, is_cited: bool) -> ClaimResult:
    """The claim says that it passed, and it did."""
    counts = [int(count) for count in re.findall(r"\b([0-9]{1,9}) pass(?:ed|ing)\b", observed.execution.output)]
    if counts and len(claim.commands) < 2 and claim.passed not in (None, sum(counts), *counts):
        reason = observed.described(f"counted {' + '.join(map(str, counts))} passes, not {claim.passed}")
        # Of many summaries, some may be cut off.
        return ClaimResult("unknown" if counts[1:] else "contradicted", reason)
    reason = observed.described("exited 0")
    if claim.passed is not None and observed.execution.is_cut:
        return ClaimResult("unknown", f"{reason}, but the file with its output and its count of passes is gone")
    if not is_cited and observed.still_failing:
        return ClaimResult("unknown", f"{reason}, but `{observed.still_failing}` had last failed")
    if not is_cited and claim.of_all and not is_whole_suite(observed.program.words):
        return ClaimResult("unknown", f"{reason}, but may have run only some tests")
    return ClaimResult("supported", reason)


def _judge(history: _RunHistory, words: Words, claim: Claim, time: str) -> ClaimResult:
    observed = history.before(words, time)
    if observed is None:
        if later := history.first(words):
            return ClaimResult("unknown", later.described("ran only after the row was written"), False)
        subject = f"`{' '.join(words)}`" if words else "any tests"
        return ClaimResult("unknown", f"the transcript has no run of {subject}", False)
    passed, what = _outcome(observed)
    if passed is None:
        return ClaimResult("unknown", observed.described(what))
    if claim.ending == "unclear" or (not passed and not claim.ending):
        return ClaimResult("unknown", observed.described(what) + ", and the row does not say how it ended")
    if passed == (claim.ending == "fail"):
        return ClaimResult("contradicted", observed.described(what))
    return _judge_pass(observed, claim, bool(words)) if passed else ClaimResult("supported", observed.described(what))


def worst(judgments: Iterable[ClaimResult]) -> ClaimResult:
    """Return the least favourable result."""
    return min(judgments, key=lambda judgment: _WORST_FIRST.index(judgment.verdict))


def _overall(history: _RunHistory, claim: Claim, time: str) -> ClaimResult:
    by_subject = {words: _judge(history, words, claim, time) for words in _subjects(claim)}
    if not (judgments := list(by_subject.values())):
        return ClaimResult("unknown", "it claims a pass, and names no command", False)
    if history.unseen_since is not None and history.unseen_since <= time:
        reason = f"{worst(judgments).reason}, but the transcript of a subagent is missing"
        return ClaimResult("unknown", reason, bool(claim.commands))
    verdicts = {judgment.verdict for judgment in judgments}
    if claim.ending == "fail" and verdicts > {"contradicted"}:  # of several commands, one failure makes it true
        judgments = [judgment for judgment in judgments if judgment.verdict != "contradicted"]
    return worst(judgments)._replace(has_run=any(one.has_run for words, one in by_subject.items() if words))


def _read(paths: Sequence[str], history: _RunHistory) -> Iterator[str]:
    """Record the runs of each transcript, and of the subagents that it leads to. Yield what cannot be read."""
    waiting, done = list(paths), set[str]()
    while waiting:
        if (real := os.path.realpath(path := waiting.pop(0))) in done:
            continue
        done.add(real)
        transcript = Transcript(path, history.may_matter)
        for execution in transcript.executions():
            history.record(execution, (execution.time, len(done), execution.line))
        waiting += claude_subagents(path)
        for thread, since in transcript.threads.items():
            files = [named for named in paths if named.endswith(f"{thread}.jsonl")] or codex_subagent(path, thread)
            waiting += files
            if not files:
                history.unseen_since = min(since, _ALWAYS if history.unseen_since is None else history.unseen_since)
                yield f"{path}: the transcript of its subagent {thread} is not found"
        if lines := transcript.unread:
            numbers = ", ".join(map(str, lines[:5])) + ("…" if len(lines) > 5 else "")
            yield f"{path}: unreadable line{'s' if len(lines) > 1 else ''} {numbers}"
    history.carry_forward()


def corroborate(claims: Sequence[tuple[Row, Claim]], paths: Sequence[str]) -> tuple[list[ClaimResult], list[str]]:
    """Return a result for each claim, and what could not be read."""
    timed = [(claim, utc(row.ts) or _ALWAYS) for row, claim in claims]
    asked: dict[Words, set[str]] = {}
    for claim, time in timed:
        for words in _subjects(claim):
            asked.setdefault(words, set()).add(time)
    history = _RunHistory(asked)
    unread = list(_read(paths, history))
    return [_overall(history, claim, time) for claim, time in timed], unread
