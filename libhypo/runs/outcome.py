"""An exit status is not an outcome: decide what a run showed."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from libhypo.errors import first_few
from libhypo.protocol.events import Outcome
from libhypo.runs import failures, runners
from libhypo.runs.expect import fatal_signal, names_crash, names_failure, names_hang, names_idleness
from libhypo.runs.failures import Context, Excuse, key_line
from libhypo.runs.pipelines import Owner
from libhypo.runs.printed import read_printed, readable
from libhypo.runs.process import Ended
from libhypo.runs.reports import UnreadableReport, read_reports, reporters
from libhypo.runs.results import FAILURES, Results, Test, is_stand_in, joined, stable, whole

WRONG_CODE = "git-hypo: wrong code:"  # printed by shim/sitecustomize.py

_EXAMINED = 200  # failures of one run
_END = 3  # lines in which a failure is the last thing that a run says


class Judge(NamedTuple):
    """What counts as red."""

    expect: str = ""
    any_failure: bool = False  # for the reproduction and the suite
    known: str = ""  # the signature of the baseline's failure
    redact: Callable[[str], str] = str  # a signature is recorded
    is_suite: bool = False  # it is compared test by test, so any failure is red once a test has run
    owner: Owner = "script"  # of the exit status
    context: Context = Context()
    watched: Sequence[str] = ()  # the tests that failed before. They have to run for it to be green
    ran_before: int = 0


class RunOutcome(NamedTuple):
    outcome: Outcome
    reason: str
    signature: str = ""
    results: Results = Results()
    remark: str = ""  # what the output does not say, for the transcript


def results_of(output: str, files: Mapping[str, bytes], has_passed: bool, owner: Owner) -> Results:
    """Return the tests of a run: from its reports, and from its `readable` output where those do not tell all."""
    reported = read_reports(files, has_passed)
    covered = reporters(files)
    is_only = owner == "runner" or any(not path.endswith(".jsonl") for path in files)
    if reported.tests and (has_passed or reported.has_failure):
        return reported if is_only else joined([reported, read_printed(output, has_passed, covered)])
    printed = read_printed(output, has_passed)
    if reported.tests and not printed.has_failure:
        return reported
    return printed._replace(is_told=printed.is_told or (reported.is_told and has_passed))


def judge(ended: Ended, by: Judge, files: Mapping[str, bytes]) -> RunOutcome:
    """Judge a run by its output, and by the reports among its `files`."""
    output, status = readable(ended.capture.whole()), ended.exit
    if WRONG_CODE in output or ("isolated" in reporters(files) and not by.is_suite):
        return RunOutcome("broken", "wrong-code")
    if ended.timed_out:
        return _unless_chased(by, names_hang(by.expect), "timeout", "timeout")
    is_authors = by.owner in ("check", "negated") and status == 0 and not by.is_suite
    try:
        reports = {} if is_authors else {path: text for path, text in files.items() if "/isolated-" not in path}
        results = results_of(output, reports, status == 0, by.owner)
    except UnreadableReport as error:
        return RunOutcome("broken", "bad-report", remark=str(error))
    texts = (output, *(test.detail for test in results.tests if test.detail)) if by.expect else ()
    is_expected = "expect" in ended.capture.found or any(re.search(by.expect, text, re.MULTILINE) for text in texts)
    run = _Run(output, status, results, by, is_expected)
    found = run.not_ended() or (run.passed() if status == 0 else None) or run.failed()
    remark = found.remark or (_untold(results, output) if found.outcome != "green" else "")
    return found._replace(results=results, remark=remark)


def _untold(results: Results, output: str) -> str:
    """Return the first failure, if only a report explains it."""
    for test in results.having("failed") or results.having(*FAILURES, "retried"):
        lines = [line for line in test.detail.splitlines() if line.strip()]
        message = next((line for line in lines if not line.startswith("  File ")), "").partition("Error: ")
        if (message[2] or message[0]).strip()[:60] not in output or test.state == "retried":
            return "\n".join([f"{test.name}: {test.state}", *lines[:8]])
        break
    return ""


class _Run(NamedTuple):
    output: str
    status: int | None
    results: Results
    by: Judge
    is_expected: bool

    def not_ended(self) -> RunOutcome | None:
        """Judge a run that could not start, or was killed."""
        status, by = self.status, self.by
        if status and 125 <= status == min(255, len(self.results.having(*FAILURES)) + self.results.failed):
            return None  # mocha exits with the number of its failures
        if status is None or status in (125, 126, 127):
            is_named = status != 125 and (self._names(Excuse("setup", self.output)) or by.expect == str(status))
            return RunOutcome("red", "expected") if is_named else RunOutcome("broken", "cannot-start")
        name = fatal_signal(status)
        if not name or (name == "SIGABRT" and not by.expect and runners.has("asserted", self.output)):  # C's assert
            return None
        is_assertion = self.is_expected and name == "SIGABRT" and runners.has("asserted", self.output)
        return _unless_chased(by, is_assertion or names_crash(by.expect, name, self.is_expected), "killed", name)

    def passed(self) -> RunOutcome | None:
        """Judge a run that exited 0. Return None if that hides a failure."""
        output, results, owner = self.output, self.results, self.by.owner
        if owner in ("check", "negated") and runners.has("missing", output):
            return RunOutcome("broken", "cannot-start")
        if owner == "negated":
            return RunOutcome("green", "passed")
        if hides_failure(output, results, owner):
            return None
        if (results.retried or results.having("retried")) and not self.by.is_suite:
            return self._red("retried")
        if runners.has("replayed", output):
            return RunOutcome("broken", "replayed")
        if (results.tests or results.ran) and (lost := _lost_tests(results, self.by)):
            return RunOutcome("broken", "test-lost", remark=f"failed before, and did not run: {first_few(lost)}")
        is_empty = ran_nothing(output, results) and not (self.by.watched and results.having("idle"))
        if is_empty or (owner in ("make", "runner") and not results.ran and runners.has("idle", output)):
            is_named = self.is_expected and names_idleness(self.by.expect)
            return RunOutcome("red", "expected") if is_named else RunOutcome("broken", "no-tests")
        return RunOutcome("green", "passed")

    def failed(self) -> RunOutcome:
        output, results, by = self.output, self.results, self.by
        if by.is_suite and results.has_failure and self._has_begun():
            return self._red("assertion")
        if results.has_failure:
            excuse = self._excuse_of_tests()
            return self._excused(excuse) if excuse else self._red("assertion")
        if excuse := failures.excuse_of_run(output, by.context):
            return self._excused(excuse)
        if ran_nothing(output, results) or runners.has("empty", _end_of(output)):
            return self._excused(Excuse("no-tests", output))
        if by.owner == "runner" and output.strip() and not results.ran and not runners.has("asserted", output):
            return self._excused(Excuse("runner", output))
        for reason, holds in (
            ("expected", by.expect),
            ("assertion", runners.has("asserted", output)),
            ("silent", self.status == 1 and not output.strip()),
            ("assertion", self.status == 1 and by.owner in ("check", "negated")),
            ("failed", by.any_failure and self.status),
            ("baseline", self._signature() == by.known),
        ):
            if holds:
                return self._red(reason)
        return RunOutcome("broken", "unrecognised" if self.status else "hidden", self._signature())

    def _has_begun(self) -> bool:
        return self.results.ran > sum(is_stand_in(test.name) for test in self.results.having("failed"))

    def _excuse_of_tests(self) -> Excuse | None:
        """Return why the first failure shows nothing, if none of them shows anything."""
        results, context, output = self.results, self.by.context, self.output
        tests: Sequence[Test] = results.having(*FAILURES)
        if results.causes:
            tests = [*(Test("", "failed", cause) for cause in results.causes), *results.having("unstarted")]
        elif results.failed:
            tests = [*tests, Test("", "failed", output)]
        first = None
        for test in sorted(tests, key=lambda test: test.state != "failed")[:_EXAMINED]:
            if first and test.state == "unstarted":
                break
            if not (excuse := failures.excuse_of(test, output, context)):
                return None
            first = first or excuse
        return first

    def _signature(self, text: str = "") -> str:
        """Return what is equal for the same failure: that which `text` tells of, else the first test's or the run's."""
        details = (test.detail for test in self.results.having("failed"))
        line = key_line(self.by.redact((text or next(details, "") or self.output)[-(64 << 10) :]))
        return f"{self.status} " + re.sub(r"\d+", "N", stable(line))

    def _red(self, reason: str) -> RunOutcome:
        if self.by.expect and not self.is_expected:
            return RunOutcome("broken", "unexpected", self._signature())
        return RunOutcome("red", "expected" if self.by.expect else reason, self._signature())

    def _names(self, excuse: Excuse) -> bool:
        return self.is_expected and names_failure(self.by.expect, excuse, self.output)

    def _excused(self, excuse: Excuse) -> RunOutcome:
        # A runner's last line is the same for every failure, so it cannot show this to be the baseline's.
        signature = self._signature(failures.cause_line(excuse.text) or f"{excuse.reason}: {key_line(excuse.text)}")
        return _unless_chased(self.by, self._names(excuse), excuse.reason, signature)


def ran_nothing(output: str, results: Results) -> bool:
    return not (results.ran or results.has_failure) and (results.is_told or runners.has("empty", output))


def hides_failure(output: str, results: Results, owner: Owner) -> bool:
    """Whether a command that exited 0 says otherwise, as bare TAP scripts and `pytest | tee` do."""
    if results.has_failure:
        return owner != "runner" or results.failed > 0 or any(test.detail for test in results.having(*FAILURES))
    if owner not in ("script", "make") or results.ran:
        return False
    return any(runners.has(sign, _end_of(output)) for sign in ("crashed", "runner", "missing"))


def _end_of(output: str) -> str:
    return "\n".join(output.rstrip().rsplit("\n", _END)[-_END:])


def decisive_name(test: Test, root: str) -> str:
    """Return the name by which a test is found again in another run."""
    return stable(test.name.replace(root + "/", "") if root else test.name)


def _lost_tests(results: Results, by: Judge) -> list[str]:
    """Return the watched tests that are skipped or gone.

    A name may hold the values that it checks, or be left unsaid. So one that is absent is not gone if as many tests
    ran as before, or if more ran and the runner does not name them all.
    """
    states = {decisive_name(test, by.context.root): test.state for test in results.tests} if by.watched else {}
    is_exact = results.names_all and not results.names_vary
    stems = {name.partition("[")[0] for name in states if "[" in name}

    def is_lost(name: str) -> bool:
        if state := states.get(name) or states.get(whole(name)):
            return state == "skipped"
        is_replaced = results.ran == by.ran_before or not is_exact or name.partition("[")[0] in stems
        return results.ran < by.ran_before or not is_replaced

    return [name for name in by.watched if "[redacted" not in name and is_lost(name)]


def _unless_chased(by: Judge, is_named: object, reason: str, signature: str) -> RunOutcome:
    if is_named:
        return RunOutcome("red", "expected", signature)
    if signature == by.known and not by.expect and not by.is_suite:
        return RunOutcome("red", "baseline", signature)
    return RunOutcome("broken", reason, signature)


def metric_value(matched: str) -> float | None:
    """Return the one number in a match. Digits in a name, as in p99, are none; bash's 1m7.5s is in seconds."""
    if clock := re.fullmatch(r"\D*(\d{1,9})m(\d{1,9}\.\d+)s\D*", matched):
        return int(clock[1]) * 60 + float(clock[2])
    text = re.sub(r"(?<=\d),(?=\d{3}\b)|\b[A-Za-z_]+\d+\w*(?=\s*[=: ])", "", matched)
    found = re.findall(r"-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?", text)
    return float(found[0]) if len(found) == 1 and len(found[0]) < 40 else None
