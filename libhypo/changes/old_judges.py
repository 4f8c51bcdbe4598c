"""Try a change by the tests, settings, expected outputs and check scripts as they were before it."""

from collections.abc import Sequence

from libhypo.changes.contrast import contrast, look
from libhypo.changes.judges import JudgeEdit
from libhypo.changes.regressions import Suite
from libhypo.changes.sides import Pair
from libhypo.evidence.bench import Bench
from libhypo.evidence.check_files import CheckFiles
from libhypo.protocol.earlier_runs import clean_runs_on
from libhypo.protocol.requirements import Requirement
from libhypo.source.model import Source

_TRIED_APART = 6  # edited judges; more are named together


def weakened_judges(
    bench: Bench,
    new: Source,
    edits: Sequence[JudgeEdit],
    green: Sequence[tuple[Requirement, Pair]],
    suites: Sequence[Suite],
) -> list[str]:
    """Return the edited judges that fail on the new code when they are put back."""

    def is_weakened(some: Sequence[JudgeEdit]) -> bool:
        if not all(_holds(bench, requirement, pair, some) for requirement, pair in green):
            return True
        undone = {edit.path: edit.undone for edit in some if not edit.adds_only}
        return bool(undone) and any(suite.regresses(new.laid(undone), "old-judges") for suite in suites)

    if not edits or not is_weakened(edits):
        return []
    apart = [edit for edit in edits if is_weakened([edit])] if 1 < len(edits) <= _TRIED_APART else []
    rest = [edit for edit in edits if edit not in apart]
    return [edit.path for edit in (apart if apart and not (rest and is_weakened(rest)) else edits)]


def _holds(bench: Bench, requirement: Requirement, pair: Pair, edits: Sequence[JudgeEdit]) -> bool:
    """Whether a check is as green by the old judges. A new test file that it collects may rig the others."""
    files = CheckFiles(bench.project, requirement.check)
    if requirement.role == "test" or (requirement.stands_in and files.only_searches):
        return True
    undone = {
        edit.path: edit.undone
        for edit in edits
        if not edit.adds_only or (not edit.undone and files.runs_tests and files.covers(edit.path))
        if edit.undone or not files.names(edit.path)
    }
    if not undone:
        return True
    source = pair.new.laid(undone)
    if "metric" in requirement.check and requirement.expect != "stays-green":
        both = contrast(bench, requirement, Pair(pair.old, source))
        for one in both.new:
            bench.note(one, "old-judges")
        return both.is_green and both.is_shown
    count = requirement.tries - clean_runs_on(bench.events, requirement.check, bench.tree(source), True)
    if count <= 0:
        return True
    bench.note(found := look(bench, requirement, source, count), "old-judges")
    if found.outcome != "broken" or found.run["reason"] == "test-lost":
        return found.outcome == "green"
    if requirement.stands_in:
        return True
    bench.note(old := look(bench, requirement, pair.old.laid(undone)), "old")  # it may name a test that is new
    return old.outcome == "broken"
