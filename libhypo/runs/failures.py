"""Tell a failure that shows a defect from one that shows nothing."""

import os
import re
from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

from libhypo.runs import runners
from libhypo.runs.results import Test
from libhypo.source.path_kinds import is_test

_EXCEPTION = (
    r"(?m)^(?:E +|[# ]*+(?=\w+(?: \[\w+\])?: ))?((?:\w+\.)*\w*(?:Error|Exception|Exit|Interrupt)\b[^\n]*|panic: [^\n]*)"
)
_CAUSES: tuple[runners.Sign, ...] = ("missing", "setup", "typo", "denied", "runner", "unstarted")
_INLINE = ("<string>", "<stdin>", "[eval]", "[stdin]", "[eval1]")
_TOLD = r"(?m)^(?: +\w+_test\.go:\d+: |error: |fatal: | +● +)\S.*"  # by go test, by a program, or by jest as it dies
_FRAMES = r":?\s+at (?:[\w.<> ]+ \()?\S+:\d+:\d+.*"
_DETAIL_LIMIT = 64 << 10


class Excuse(NamedTuple):
    """Why a failure shows nothing."""

    reason: str
    text: str  # that tells of the failure
    signs: Sequence[str] = ()  # the lines of it that gave the reason


class Context(NamedTuple):
    root: str = ""
    scripts: Collection[str] = ()  # the names of the files that are the check's own
    is_sandboxed: bool = False
    is_probe: bool = True  # else a call of what is not there yet may be the very failure


def is_sandboxed(environment: Collection[str]) -> bool:
    """Whether an agent client says that it runs commands in a sandbox."""
    return any(name.startswith(("CODEX_SANDBOX", "CURSOR_SANDBOX", "SANDBOX_RUNTIME")) for name in environment)


def cause_line(output: str) -> str:
    """Return the last exception, else the first line that says why no test could run, else ""."""
    lines: list[str] = re.findall(_EXCEPTION, output)
    for sign in _CAUSES:
        lines = lines or [match[0].strip().splitlines()[-1] for match in islice(runners.signs(sign, output), 1)]
    return lines[-1].strip()[:200] if lines else ""


def key_line(output: str) -> str:
    """Return the line that best says why a run failed."""
    return cause_line(output) or output.rstrip().rpartition("\n")[2].strip()[:200]


def telling_line(output: str) -> str:
    """Return a line for people that says why a run failed: no stack frame, and not the runner's last word."""
    told = None if cause_line(output) else re.search(_TOLD, output)
    line = told[0].strip()[:200] if told else key_line(output)
    return re.sub(_FRAMES, "", line)


def _excuse(reason: str, text: str, *signs: runners.Sign, after: int = 0) -> Excuse | None:
    lines = [match[0] for sign in signs for match in runners.signs(sign, text) if match.end() > after]
    return Excuse(reason, text, lines) if lines else None


def _is_own(text: str, context: Context) -> bool:
    """Whether the innermost frame is in a test, a probe or the command itself."""
    frame = next(runners.signs("origin", text[-_DETAIL_LIMIT:]), None)
    path = frame["file"].removeprefix(context.root + "/") if frame else ""
    is_inside = not path.startswith("/") and (is_test(path) or "-probes/" in path)
    return path.endswith(_INLINE) or is_inside or os.path.basename(path) in context.scripts


def denial(text: str, context: Context, after: int = 0) -> Excuse | None:
    return _excuse("denied", text, *(("denied", "refused") if context.is_sandboxed else ("denied",)), after=after)


def excuse_in(text: str, context: Context) -> Excuse | None:
    """Return why the failure that a text ends with shows nothing. What came before a failed check does not count."""
    after = runners.last("asserted", text)
    found = (
        _excuse("setup", text, "setup", "missing", after=after)
        or denial(text, context, after)
        or _excuse("typo", text, *(("typo", "misuse") if context.is_probe else ("typo",)), after=after)
    )
    return None if found and found.reason == "typo" and not _is_own(text, context) else found


def excuse_of_run(output: str, context: Context) -> Excuse | None:
    """Return why a run in which no test is known to have failed shows nothing."""
    return excuse_in(output, context) or _excuse("runner", output, "runner", after=runners.last("asserted", output))


def excuse_of(test: Test, output: str, context: Context) -> Excuse | None:
    """Return why a test's failure shows nothing. Where it has no detail of its own, the `output` stands in."""
    text, said = f"{test.name}\n{test.detail}", test.detail or output
    has_asserted = runners.has("asserted", test.detail)
    if test.state == "unstarted" or runners.has("unstarted", text) or runners.has("unstarted", test.detail):
        found = excuse_in(test.detail, context) or excuse_of_run(output, context)
        return found or Excuse("unstarted", said)
    if (test.state == "teardown" or runners.has("teardown", text)) and context.is_probe and not has_asserted:
        return Excuse("teardown", said)
    if not test.detail:
        return denial(output, context)
    return None if has_asserted else excuse_in(test.detail, context)
