"""Run a change's new test on the old code, where it has to fail by the defect."""

from collections.abc import Sequence
from typing import NamedTuple

from libhypo.changes.judges import JudgeEdit, new_definitions
from libhypo.changes.terms import Scope
from libhypo.evidence.bench import RATE, Bench, Count, Measurement, baseline_count
from libhypo.evidence.missing import text_of
from libhypo.git.objects import Change, Entry
from libhypo.protocol.requirements import Requirement
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_test, is_under

_TEXT_LIMIT = 1 << 20
_IS_KNOWN = ("expected", "baseline")  # failures that the user has vouched for
_IMPATIENT = 20  # after so many green runs, only a quick check goes on looking for a rare failure
_QUICK_MS = 10_000


class Before(NamedTuple):
    source: Source  # the old code, with the tests
    found: Measurement  # not yet recorded
    names_new: bool = False  # it fails there only for want of a name that the change adds


def tests_of(edits: Sequence[JudgeEdit]) -> dict[str, Entry | None]:
    """Return the change's edits to judges, to lay over the old code."""
    return {edit.path: edit.alone for edit in edits}


def before_the_change(
    bench: Bench, test: Requirement, old: Source, changes: Sequence[Change], edits: Sequence[JudgeEdit], scope: Scope
) -> Before:
    """Run a test on the old code with the change's tests, and with the new names that they need to get as far."""
    objects, tests = bench.store.objects, tests_of(edits)
    declared = {path: new for path, _, new in changes if is_test(path) and is_under(path, scope.work)}
    source = old.laid(tests | declared)
    if declared:  # such a file may be a test that was wrong about the code, or the very code at fault
        if (found := _run(bench, test, source, Count(test.tries))).outcome != "red":
            source = old.laid(tests)
        bench.note(found, "old")
    texts = (text[:_TEXT_LIMIT].decode(errors="replace") for text in source.read(objects, tests | declared).values())
    text = "\n".join([text_of(test.check, bench.project.root), *texts])
    work = [change for change in changes if source.overlay.get(change.path, change.old) != change.new]
    helpers = new_definitions(objects, source, work, text)
    versions = [
        source.laid(helpers),
        *([source] if helpers else ()),
        *([old] if test.is_known and source != old else ()),
    ]
    for version in versions:
        if (found := _measure(bench, test, version)).outcome == "red" or version is versions[-1]:
            break
        bench.note(found, "old")
    lacks_name = found.run["reason"] in ("setup", "typo") or (version is not versions[0] and found.outcome != "green")
    return Before(version, found, lacks_name and not test.is_known and found.run["reason"] not in _IS_KNOWN)


def _measure(bench: Bench, test: Requirement, source: Source) -> Measurement:
    """Run a test until it is red, or until its failure rate is known."""
    rate = baseline_count(bench.framing) if test.measures_rate else Count(test.tries)
    if rate != RATE:
        return _run(bench, test, source, rate)
    found = _run(bench, test, source, rate._replace(tries=_IMPATIENT))
    if found.outcome != "green" or found.run["ms"] > _QUICK_MS:
        return found
    more = _run(bench, test, source, rate._replace(tries=rate.tries - _IMPATIENT))
    return more.having(count=more.run["count"] + found.run["count"])


def _run(bench: Bench, test: Requirement, source: Source, count: Count) -> Measurement:
    """Run a test, which may fail as the defect was expected to."""
    found = bench.run(test.old_role if test.role == "test" else test.role, bench.variant(test.check, source), count)
    for pattern in () if "expect" in test.check else test.patterns:
        if found.outcome == "broken":
            bench.note(found, "old")
            found = bench.run(test.old_role, bench.variant(test.check | {"expect": pattern}, source), count)
    return found
