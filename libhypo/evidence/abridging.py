"""Keep passing tests out of the archive. The journal has the whole of what is shortened here."""

import re
from hashlib import sha256
from itertools import groupby

from libhypo.runs import comparison

_NOTE = "[… shortened: the clone that ran it has the whole, sha256 "
_STRETCH = 4  # fewer such lines in a row may be a part of a failure's explanation
_TAIL, _WIDTH = 10, 400  # of a suite that passed
_PASSED = re.compile(
    r"^\s*(?:ok|OK|PASS|--- PASS)\b|\b(?:PASSED|Passed)\b|[:. ](?:ok|passed|PASS)$|\.\. ?OK\b|[✓✔√]|^\[ *(?:RUN|OK) *\]"
    r"|^=== (?:RUN|PAUSE|CONT|NAME)\b|^\s*(?:# Subtest|Start +\d+):"
    r"|^(?:\S+ )?[.sx]+(?: +\[ *\d+%\])?$|^\s*(?:---|\.\.\.|duration_ms: .*|type: '\w+'|1\.\.\d+)?$"
    r'|^\{.*"Action":"(?:run|pass|start|pause|cont)"|^\{.*"Output":"\s*(?:=== |--- PASS)|<testcase [^>]*/>'
)
_FAILED = re.compile(r"\b(?:FAIL|FAILED|ERROR|not ok)\b|^E |^>")
_IDENTIFIER = re.compile(r"\b(?=\w*(?:[^\W\d][_\d]|[a-z][A-Z]))\w+")  # no plain word, which a failure may use too


def _noted(short: str, whole: str) -> str:
    return f"{short}{_NOTE}{sha256(whole.encode(errors='backslashreplace')).hexdigest()} …]\n"


def is_abridged(text: str) -> bool:
    return text.rstrip().rpartition("\n")[2].startswith(_NOTE)


def abridged_results(listing: str) -> str:
    """Return the results of the tests that did not pass."""
    short = comparison.without_passes(listing)
    return listing if short == listing else _noted(short, listing)


def _passing_names(listing: str) -> set[str]:
    """Return the identifiers that end only the names of passing tests. Any runner's lines can be told by them."""
    names: dict[bool, set[str]] = {True: set(), False: set()}
    for name, state in comparison.load(listing).items():
        names[state == "passed"].update(_IDENTIFIER.findall(name.partition("[")[0])[-1:])
    return names[True] - names[False]


def abridged_output(output: str, listing: str, is_green_suite: bool) -> str:
    """Return a test run's output without the lines of passing tests. Of a suite that passed, the end is enough."""
    names, kept = _passing_names(listing), []

    def is_passing(line: str) -> bool:
        is_told = _PASSED.search(line[:1000]) or not names.isdisjoint(_IDENTIFIER.findall(line[:1000]))
        return bool(is_told) and not _FAILED.search(line)

    for passes, group in groupby(output.splitlines(), is_passing):
        lines = [re.sub(r"\.{100,}", "[… dots]", line) for line in group]
        is_left_out = passes and sum(map(bool, lines)) >= _STRETCH
        kept += [f"[… {len(lines) - 1} lines of passing tests]", lines[-1]] if is_left_out else lines
    if is_green_suite:
        kept = [line[:_WIDTH].rstrip() for line in kept[-_TAIL:]]
    return output if kept == output.splitlines() else _noted("".join(line + "\n" for line in kept), output)
