"""When `--expect` turns a run red that would else be broken, and which pattern would."""

import re
import signal

from libhypo.runs.failures import Excuse, key_line
from libhypo.runs.printed import readable

# A pattern turns a hang, a crash or a set-up failure red only if it names that kind of failure.
_NAMES_HANG = r"(?i)\b(?:timed?.?out|hangs?)\b"
_NAMES_IDLENESS = r"(?i)skip|deselect|pending|no tests?|nothing|up to date|\b0 (?:tests|pass|items)"
_NAMES_CRASH = r"SIG[A-Z]{3}|(?i:signal|segmentation|segfault|crash|abort|killed|core dumped)"
_NAMES_SETUP = (
    r"(?i)import|module.?not.?found|no module|cannot find|syntax|indentation|compil|collect|not found"
    r"|build failed|error\W*E\d|TS\d|permission|denied|no such file|exec format|interpreter"
)
_NAMEABLE = (
    "setup",
    "unstarted",
    "teardown",
    "runner",
    "typo",
    "denied",
    "hidden",
    "unexpected",
    "unrecognised",
    "lacks-file",
)


def fatal_signal(status: int) -> str | None:
    """Return the name of the signal that ended a run. A shell reports its child's as 128 + N."""
    number = -status if status < 0 else status - 128
    return signal.Signals(number).name if 0 < number < 32 else None


def names_hang(expect: str) -> bool:
    return re.search(_NAMES_HANG, expect) is not None


def names_idleness(expect: str) -> bool:
    return re.search(_NAMES_IDLENESS, expect) is not None


def names_crash(expect: str, name: str, is_in_output: bool) -> bool:
    """Whether the pattern names a death by the signal `name`. The output seldom tells of one."""
    words = f"killed by signal {name}: {signal.strsignal(signal.Signals[name])}, crash, core dumped"
    is_found = is_in_output or re.search(expect, words + ", segfault" * (name == "SIGSEGV"))
    return bool(is_found and re.search(_NAMES_CRASH, expect))


def names_failure(expect: str, excuse: Excuse, output: str) -> bool:
    """Whether a pattern that the output matches names this failure, and not just the source that is printed with it."""
    lines = [*excuse.signs, key_line(excuse.text), key_line(output)]
    if excuse.reason not in ("setup", "typo"):
        lines.append(excuse.text)
    said = re.search(expect, "\n".join(lines), re.MULTILINE)
    return bool(re.search(_NAMES_SETUP, expect) or (said and (excuse.reason != "setup" or " " in said[0].strip())))


def suggested_expect(reason: str, status: int | None, output: str) -> str | None:
    """Return the `--expect` that would have made this broken run red."""
    if reason == "timeout":
        return "timeout"
    if reason == "killed" and status:
        return fatal_signal(status)
    if reason == "cannot-start" and "Permission denied" in output:
        return "Permission denied"
    if reason not in _NAMEABLE:
        return None
    line = key_line(readable(output))
    words = re.match(r"[\w.]*(?:Error|Exception)\b", line) or re.search(r"[^\W\d][^\\\d\t]{0,40}", line)
    if reason == "setup" and not (words and re.search(f"{_NAMES_SETUP}| ", words[0].strip())):
        words = re.search(r"[^\W\d][^\\\d\t ]* [^\\\d\t]{1,40}", line) or re.search(_NAMES_SETUP, output)
    return re.sub(r"[][(){}.*+?^$|]", r"\\\g<0>", words[0].strip()) if words else "^"
