"""Read the tests from what a runner printed."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress

from libhypo.runs import runners
from libhypo.runs.results import FAILURES, PART, Results, Test, joined, merged
from libhypo.runs.runners import Row, found_in, state_of

_COUNT = r"(\d+) (?:tests? )?([a-z]+)|([A-Za-z][a-z ]*?)(?:=|:? +)(\d+)"


def readable(output: str) -> str:
    """Return the output as one runner prints it: without a task runner's prefixes, and `go test -json` as text."""
    for row in runners.rows().values():
        if "discard" in row and any(found_in(row, "when", output)):
            output = re.sub("|".join(row["discard"]), "", output, flags=re.MULTILINE)
    if '"Action":"output"' not in output:
        return output
    packages: dict[str, list[str]] = {}
    for line in output.splitlines(keepends=True):
        event = {"Output": line}
        with suppress(ValueError):
            event = json.loads(line) if line.startswith('{"') and '"Action":"' in line else event
        packages.setdefault(str(event.get("Package", "")), []).append(str(event.get("Output", "")))
    return "".join(text for texts in packages.values() for text in texts)


def read_printed(output: str, has_passed: bool, skipped: Collection[str] = ()) -> Results:
    """Return the results in `readable` output, but for the `skipped` rows of the table."""
    output += "" if output.endswith("\n") else "\n"
    table = runners.rows()
    skipped = {*skipped, *(inner for name in skipped for inner in table.get(name, {}).get("covers", ()))}
    rows = [row for name, row in table.items() if name not in skipped and any(found_in(row, "when", output))]
    return joined(_read_row(row, output, has_passed) for row in [row for row in rows if "wraps" in row] or rows)


def _groups(row: Row, output: str) -> Iterator[tuple[str, str]]:
    """Yield the name and the text of each package or file."""
    name, start = "", 0
    for line in found_in(row, "closes", output):
        yield line["name"], output[start : line.end() + 1]
        start = line.end() + 1
    for line in found_in(row, "opens", output):
        yield name, output[start : line.start()]
        name, start = " ".join(filter(None, line.groups())), line.start()
    yield name, output[start:]


def _read_row(row: Row, output: str, has_passed: bool) -> Results:
    groups = list(_groups(row, output))
    if "closes" in row:  # each has a summary of its own
        parts = [_summed_up(row, name, text, _tests(row, name, text, has_passed)) for name, text in groups]
    else:
        tests = [test for name, text in groups for test in _tests(row, name, text, has_passed)]
        parts = [_summed_up(row, "", output, merged(tests, has_passed))]
    causes = ([match["detail"] for match in runners.matches(pattern, output)] for pattern in row.get("cause", ()))
    return joined(parts)._replace(names_vary=row.get("names_vary", False), causes=next(filter(None, causes), []))


def _tests(row: Row, group: str, text: str, has_passed: bool) -> list[Test]:
    tests, fixtures = [], {name for match in found_in(row, "fixture", text) for name in match["name"].split()}
    for match in sorted(found_in(row, "test", text), key=re.Match.start):
        said = match.groupdict("")
        name = "::".join(filter(None, (group, " ".join(said.get("name", "").split()) or said.get("number"))))
        name += PART + said["part"].strip() if said.get("part") else ""
        state = next((state for state in FAILURES if state in said), None) or state_of(row, said.get("state", ""))
        tests.append(Test(name, "unstarted" if name in fixtures else state or "failed", said.get("detail", "")))
    if "closes" in row:
        tests = _without_parents(tests, any(found_in(row, "empty", text)))
    return merged(tests, has_passed, row.get("names_vary", False))


def _without_parents(tests: list[Test], is_empty: bool) -> list[Test]:
    """Return Go's tests, and mark those that passed without running a subtest."""
    ran = {test.name.rpartition("/")[0] for test in tests if test.state != "skipped"}
    idle = {test.name.rpartition("/")[0] for test in tests} - ran
    state = "skipped" if is_empty else "idle"
    return [t._replace(state=state) if t.state == "passed" and (is_empty or t.name in idle) else t for t in tests]


def _counts(row: Row, text: str) -> Counter[str | None] | None:
    """Return the sum of the summaries, or None if there is none."""
    total: Counter[str | None] | None = None
    for match in found_in(row, "count", text):
        said = match.groupdict("")
        counts = Counter(state_of(row, mark) for mark in [*said.get("marks", ""), said.get("state")] if mark)
        for number, word, label, value in re.findall(_COUNT, said.get("counts", "")):
            counts[state_of(row, word or label)] += int(number or value)
        if (rest := int(said.get("total") or 0) - counts["failed"] - counts["skipped"]) > 0:
            counts["passed"] = rest
        total = Counter() if total is None else total
        total.update(counts)
    return total


def _summed_up(row: Row, group: str, text: str, tests: list[Test]) -> Results:
    """Join the tests that are named with those that the summary only counts."""
    counts = _counts(row, text)
    if counts is None:
        return Results(tests, is_told=bool(tests))
    if not counts["passed"] and any(found_in(row, "least", text)):
        counts["passed"] = 1
    failures = counts["failed"] + counts["unstarted"]
    if not failures and counts["passed"] and not any(found_in(row, "cause", text)):
        tests = [test for test in tests if test.state != "failed"]  # a passing test printed them
    if counts.get("passed") == 0:
        tests = [test for test in tests if test.state != "passed"]  # they are groups
    states = Counter(test.state for test in tests)
    passed = 0 if group and tests else max(0, counts["passed"] - states["passed"] - states["retried"])
    unnamed = max(0, counts["failed"] - sum(states[state] for state in FAILURES))
    if unnamed and group:
        tests, unnamed = [*tests, Test(group + "::", "failed")], 0
    if counts["unstarted"] and not states["unstarted"]:
        tests = [*tests, Test("", "unstarted")]
    return Results(tests, passed, unnamed, counts["retried"], is_told=True)
