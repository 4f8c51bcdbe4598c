"""Tell whether a run failed in the same way as others, though its code or its input differs from theirs."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, NamedTuple

from libhypo.runs.failures import cause_line, key_line
from libhypo.runs.outcome import decisive_name
from libhypo.runs.printed import readable
from libhypo.runs.results import FAILURES, stable, whole
from libhypo.runs.strategy import Sample
from libhypo.source.path_kinds import is_test

_TAIL, _SOURCE = 64 << 10, 1 << 20
_ERROR = r"(?:\w+\.)*(\w*(?:Error|Exception|Exit|Interrupt))\b:?"
_COMPLAINT = r"(?im)^(?!g?make\b|npm |ninja: ).*\b(?:error|fail|fatal|assert|panic).*"
_FRAME = r'(?m)^  File "([^"\n]*)", line (\d+).*\n(?:    (\S.*))?'
_LAST_FRAME = r"\n +at [^\n(]*\(([^\n()]+):(\d+):\d+\)\s*\Z"
_VALUES = r"""'[^']*'|"[^"]*"|[\[{(].*[\]})]"""
_VALUES_SEEN = r"(?m)^\s*(?:assert |Received\b|left: |\w+_test\.go:\d+: ).*"  # by pytest, jest, cargo and go test


class Failure(NamedTuple):
    kind: str  # an exception's name, or else how the run ended
    message: str = ""  # without what is likely to vary
    place: str = ""  # of an assertion: its code, or else its file and line
    beside: frozenset[str] = frozenset()  # the code of each line in that file

    def is_like(self, known: "Failure") -> bool:
        """An assertion that is false for other values is the same one. Its message counts if it has been rewritten."""
        if self.kind != known.kind:
            return False
        is_rewritten = self.beside and known.place not in self.beside
        if self.place and known.place and not is_rewritten:
            return self.place == known.place
        return self.message == known.message


def _without_numbers(line: str) -> str:
    return re.sub(r"-?\b\w*\d[\w.]*", "N", stable(line)).strip()


def _code_at(root: str, file: str, number: str) -> tuple[str, frozenset[str]] | None:
    """Return the code of a line, and that of all the lines of its file."""
    with suppress(OSError, IndexError), open(os.path.join(root, file), errors="replace") as source:
        lines = [re.sub(r"""[\s'"]""", "", line) for line in source.read(_SOURCE).split("\n")]
        return lines[int(number) - 1], frozenset(lines)
    return None


def _place(text: str, root: str) -> tuple[str, frozenset[str]]:
    """Return the code of Python's innermost frame, and that of its file."""
    for file, number, shown in re.findall(_FRAME, text)[-1:]:
        return _code_at(root, file, number) or (shown or f"{file}:{number}", frozenset())
    return "", frozenset()


def _exception(text: str, root: str) -> Failure | None:
    text = text[-_TAIL:].replace(root, ".")
    line = cause_line(text)
    named = re.match(_ERROR, line)
    if named and named[1] != "AssertionError":
        return Failure(named[1], _without_numbers(line[named.end() :]))
    said = line[named.end() :] if named else next(iter(re.findall(r"(?m)^assert .*", text)), None)
    if said is None:
        return Failure("", _without_numbers(line)) if line else None
    return Failure("AssertionError", _without_numbers(re.sub(_VALUES, "N", said[:200])), *_place(text, root))


def _of_run(sample: Sample, output: str) -> Failure:
    reason = sample.result.reason
    if reason in ("timeout", "killed"):
        return Failure(sample.result.signature)
    if found := _exception(output, sample.root):
        return found
    complaints: list[str] = re.findall(_COMPLAINT, output)
    line = complaints[-1] if complaints else "" if reason == "assertion" else key_line(output)  # diff shows only data
    frame = re.search(_LAST_FRAME, output[-1000:])  # as where a test ends jest's own process
    place = _code_at(sample.root, frame[1], frame[2]) if frame and is_test(frame[1]) else None
    return Failure(f"exit {sample.exit}", _without_numbers(line[:200]), *(place or ("", frozenset())))


def failures_of(sample: Sample, only: str = "") -> dict[str, Failure]:
    """Return the failure of each test, or else that of the run, under no name."""
    tests = [test for test in sample.result.results.having(*FAILURES, "retried") if only in ("", whole(test.name))]
    found = {
        whole(decisive_name(test, sample.root)): _exception(test.detail, sample.root) or Failure("test")
        for test in reversed(tests)
    }
    return found or {"": _of_run(sample, readable(sample.output.whole())[-_TAIL:].replace(sample.root, "."))}


def values_of_failures(sample: Sample) -> dict[str, str]:
    """Return the line that tells of each of `failures_of`, with the values that those leave out."""

    def told(text: str) -> str:
        text = text[-_TAIL:].replace(sample.root, ".")
        return stable(cause_line(text) or next(iter(re.findall(_VALUES_SEEN, text)), ""))

    tests = sample.result.results.having(*FAILURES, "retried")
    found = {whole(decisive_name(test, sample.root)): told(test.detail) for test in reversed(tests)}
    return found or {"": told(readable(sample.output.whole()))}


def _passed(sample: Sample) -> set[str]:
    results = sample.result.results
    failed = {whole(test.name) for test in results.having(*FAILURES, "retried")}
    return {whole(decisive_name(test, sample.root)) for test in results.having("passed") if test.name not in failed}


class Chased:
    """The failures of the bad end."""

    def __init__(self) -> None:
        self.victim = ""  # the only test that counts, if there is one
        self._known: dict[str, set[Failure]] = {}
        self._varying: set[str] = set()  # the kinds whose messages differ from run to run, and so tell nothing
        self._looks: dict[str, dict[str, Failure]] = {}
        self._always: set[str] = set()  # the tests that failed every time

    def add(self, sample: Sample) -> None:
        found = failures_of(sample, self.victim)
        self._always = self._always.intersection(found) if self._known else set(found)
        for name, failure in found.items():
            self._compare(failure, self._known.setdefault(name, set()))
            self._known[name].add(failure)

    def _compare(self, failure: Failure, others: Iterable[Failure]) -> None:
        """Take in failures of one and the same version."""
        if any(other.kind == failure.kind and not failure.is_like(other) and not other.place for other in others):
            self._varying.add(failure.kind)

    def needs_second_look(self, version: str, sample: Sample) -> bool:
        """Whether another run should show if this one's message is random. That is asked for only once."""
        found = failures_of(sample, self.victim) if self._known and not self._looks else {}
        if any(
            one.kind == known.kind and not one.place
            for name, one in found.items()
            for known in self._known.get(name, ())
        ):
            self._looks[version] = found
            return True
        return False

    def second_look(self, version: str, sample: Sample) -> None:
        if (first := self._looks.get(version)) and sample.result.outcome != "green":
            for name, failure in failures_of(sample, self.victim).items():
                self._compare(failure, [first[name]] if name in first else [])

    def narrow(self, good: Sample) -> list[str]:
        """Stop chasing the tests that fail at the good end too, if others pass there. Return them."""
        old = [name for name in failures_of(good) if name in self._known]
        if not self._always & _passed(good):
            return []
        for name in old:
            del self._known[name]
        return old

    def outcome(self, sample: Sample) -> Literal["red", "green", "broken"]:
        """Judge a run that failed. It is green if the tests that are chased have all passed in it."""
        if any(self._is_known(name, failure) for name, failure in failures_of(sample, self.victim).items()):
            return "red"
        return "green" if self.have_passed(sample) else "broken"

    def has(self, test: str) -> bool:
        return whole(stable(test)) in self._known

    def have_passed(self, sample: Sample) -> bool:
        """Whether each test that is chased has run and passed."""
        return _passed(sample).issuperset(self._known)

    def _is_known(self, name: str, failure: Failure) -> bool:
        known = self._known.get(name, set())
        return any(failure.is_like(one) or failure.kind == one.kind in self._varying for one in known)
