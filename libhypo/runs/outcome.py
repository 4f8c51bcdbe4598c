"""An exit status is not an outcome: decide what a run showed."""

import re
import signal
from collections.abc import Callable
from typing import NamedTuple

from libhypo.protocol.events import Outcome
from libhypo.runs import runners
from libhypo.runs.process import Ended

WRONG_CODE = "git-hypo: wrong code:"  # printed by shim/sitecustomize.py

# A pattern turns a hang, a crash or a set-up failure red only if it names that kind of failure.
_NAMES_HANG = r"(?i)\b(?:timed?.?out|hangs?)\b"
_NAMES_CRASH = r"SIG[A-Z]{3}|(?i:signal|segmentation|segfault|crash|abort|killed|core dumped)"
_NAMES_SETUP = (
    r"(?i)import|module.?not.?found|no module|cannot find|syntax|indentation|compil|collect|not found"
    r"|build failed|error\W*E\d|TS\d"
)
_EXCEPTION = r"(?m)^(?:E +)?((?:\w+\.)*\w*(?:Error|Exception|Exit|Interrupt)\b[^\n]*|panic: [^\n]*)"


class Judge(NamedTuple):
    """What counts as red."""

    expect: str = ""
    any_failure: bool = False  # for the reproduction and the suite
    known: str = ""  # the signature of the baseline's failure
    redact: Callable[[str], str] = str  # a signature is recorded


class RunOutcome(NamedTuple):
    outcome: Outcome
    reason: str
    signature: str = ""


def fatal_signal(status: int) -> str | None:
    """Return the name of the signal that ended a run. A shell reports its child's as 128 + N."""
    number = -status if status < 0 else status - 128
    return signal.Signals(number).name if 0 < number < 32 else None


def key_line(output: str) -> str:
    """Return the line that best says why a run failed."""
    lines: list[str] = re.findall(_EXCEPTION, output) or output.strip().splitlines()
    return lines[-1].strip()[:200] if lines else ""


def judge(ended: Ended, output: str, by: Judge) -> RunOutcome:
    status = ended.exit
    if WRONG_CODE in output:
        return RunOutcome("broken", "wrong-code")
    if ended.timed_out:
        return _unless_chased(by, re.search(_NAMES_HANG, by.expect), "timeout", "timeout")
    if status is None or status in (125, 126, 127):
        is_chased = status == 127 and "expect" in ended.capture.found and re.search(_NAMES_SETUP, by.expect)
        return RunOutcome("red", "expected") if is_chased else RunOutcome("broken", "cannot-start")
    name = fatal_signal(status)
    if name and (by.expect or name != "SIGABRT" or not runners.last("asserted", output)):  # C's assert aborts
        words = f"killed by signal {name}: {signal.strsignal(signal.Signals[name])}, crash, core dumped"
        matches = by.expect and (
            "expect" in ended.capture.found or re.search(by.expect, words + (", segfault" if name == "SIGSEGV" else ""))
        )
        return _unless_chased(by, matches and re.search(_NAMES_CRASH, by.expect), "killed", name)
    if status == 0 and not (output and runners.hides_failure(output)):
        return RunOutcome("broken", "no-tests") if runners.ran_nothing(output) else RunOutcome("green", "passed")
    signature = f"{status} " + re.sub(r"0x[0-9a-f]+|/tmp/\S+|\d+", "N", key_line(by.redact(output)))
    matched = "expect" in ended.capture.found
    if runners.last("setup", output) > runners.last("asserted", output):
        return _unless_chased(by, matched and re.search(_NAMES_SETUP, by.expect), "setup", signature)
    if runners.ran_nothing(output):
        return RunOutcome("broken", "no-tests")
    if by.expect:
        return RunOutcome("red" if matched else "broken", "expected" if matched else "unexpected", signature)
    for reason, holds in (
        ("assertion", runners.last("asserted", output) or runners.last("failed", output)),
        ("silent", status == 1 and not output.strip()),
        ("failed", by.any_failure),
        ("baseline", signature == by.known),
    ):
        if holds:
            return RunOutcome("red", reason, signature)
    return RunOutcome("broken", "unrecognised", signature)


def _unless_chased(by: Judge, is_named: object, reason: str, signature: str) -> RunOutcome:
    if is_named:
        return RunOutcome("red", "expected", signature)
    if signature == by.known and not by.expect:
        return RunOutcome("red", "baseline", signature)
    return RunOutcome("broken", reason, signature)


def suggested_expect(reason: str, status: int | None, output: str) -> str | None:
    """The `--expect` that would have made this broken run red."""
    if reason == "timeout":
        return "timeout"
    if reason == "killed" and status:
        return fatal_signal(status)
    if reason not in ("setup", "unexpected", "unrecognised", "lacks-file"):
        return None
    line = key_line(output)
    words = re.match(r"[\w.]*(?:Error|Exception)\b", line) or re.search(r"[^\W\d][^\\\d]{0,40}", line)
    if reason == "setup" and not (words and re.search(_NAMES_SETUP, words[0])):
        named = [*re.finditer(rf"(?i)\b\w{{0,40}}(?:{_NAMES_SETUP.removeprefix('(?i)')})\w*", output)]
        if not named:
            return None
        words = named[-1]
    return re.sub(r"[][(){}.*+?^$|]", r"\\\g<0>", words[0].strip()) if words else "^"


def metric_value(matched: str) -> float | None:
    """Return the one number in a match. Digits in a name, as in p99, are none; bash's 1m7.5s is in seconds."""
    if clock := re.fullmatch(r"\D*(\d{1,9})m(\d{1,9}\.\d+)s\D*", matched):
        return int(clock[1]) * 60 + float(clock[2])
    text = re.sub(r"(?<=\d),(?=\d{3}\b)|\b[A-Za-z_]+\d+\w*(?=\s*[=: ])", "", matched)
    found = re.findall(r"-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?", text)
    return float(found[0]) if len(found) == 1 and len(found[0]) < 40 else None
