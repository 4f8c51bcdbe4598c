"""Hold any change to the standard of a fix, with no topic."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from libhypo.changes.candidate import Candidate
from libhypo.changes.refusals import refusal, source_option
from libhypo.changes.terms import Scope, Validation
from libhypo.changes.validate import validate
from libhypo.errors import first_few
from libhypo.evidence.bench import Bench, OutOfBudget
from libhypo.evidence.broken import why_broken
from libhypo.ledger.layout import SETTINGS
from libhypo.protocol.events import Check, Event, Remark, Run
from libhypo.protocol.evidence import OLD_ROLES
from libhypo.protocol.repeats import METRIC_REPEATS
from libhypo.protocol.requirements import Requirement, suite_check
from libhypo.runs import comparison
from libhypo.runs.failures import key_line
from libhypo.source.base import Base
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_under
from libhypo.topic.config import Config
from libhypo.views.remarks import remark_text
from libhypo.views.runs import COMPARISONS, command_text

Result = Literal["proven", "not-proven", "inconclusive"]


class Certificate(NamedTuple):
    result: Result
    reasons: list[str]
    hint: str = ""
    tree: str = ""  # of the new code, without records
    runs: Sequence[Event] = ()  # that it rests on
    risks: Sequence[Remark] = ()
    failed_before: Sequence[str] = ()  # the new tests that fail without the change
    pass_without: Sequence[str] = ()


def certify(bench: Bench, check: Check, fork: str, scope: Scope) -> Certificate:
    """Prove that the working tree, against the commit `fork`, turns a check green.

    If the change revises the suite in the project's settings, the old one is held against it too.
    """
    old, new = Source(fork), bench.store.worktree()
    if not bench.store.diff(old, new):
        hint = "make the change first; for one that is committed, name where it began: --base REV"
        return Certificate("not-proven", ["nothing has changed"], hint)
    wanted = Requirement("new-test", check, "repro", is_the_problem=True, measures_rate=True)
    if "metric" in check:
        count = bench.framing.get("repeat", METRIC_REPEATS)
        wanted = Requirement("turns-green", check, "repro", "without", count, count, is_the_problem=True, travels=True)
    settings = old.read(bench.store.objects, [SETTINGS]).get(SETTINGS)
    was, now = (suite_check(one.framing) for one in (Config("", settings or b""), Config(bench.store.root)))
    suites = (
        [Requirement("no-regression", was, "suite", "suite-before", is_optional=True)] if was and was != now else []
    )
    found = prove(bench, old, new, [wanted, *suites], scope)
    return _with_new_tests(bench, found, check, old) if len(found.runs) > 1 else found


def prove(bench: Bench, old: Source, new: Source, wanted: Sequence[Requirement], scope: Scope) -> Certificate:
    """Validate the change from `old` to `new`, with the suite, and say what came of it."""
    if suite := suite_check(bench.framing):
        wanted = [*wanted, Requirement("no-regression", suite, "suite", "suite-before")]
    candidate = Candidate(Base(old.commit), old, bench.store.diff(old, new), [], [])
    try:
        found = validate(bench, candidate, wanted, scope._replace(subject="0" * 8, finds_risks=True))
    except OutOfBudget:
        return Certificate("inconclusive", [f"it was not settled in {bench.executions} runs"], "allow more: --budget N")
    risks = found.trial["risks"]
    if declared := [path for path in candidate.paths if is_under(path, scope.work)]:
        risks.append(Remark(kind="declared", about=declared))
    for told in (run.data["suite"] for run in found.runs if run.data.get("suite", {}).get("result") == "tests-lost"):
        risks.append(Remark(kind="tests-lost", about=[*told["skipped"], *told["vanished"]]))
    if found.is_met and not suite:
        risks.append(Remark(kind="no-suite", about=[]))
    return _concluded(bench, found, scope)._replace(tree=found.trial["tree"], runs=found.runs, risks=risks)


def _concluded(bench: Bench, found: Validation, scope: Scope) -> Certificate:
    if flaw := found.flaw:
        if flaw.code == "names-new" and flaw.run:
            cause = key_line(bench.recorded(flaw.run).output)
            reason = f"the old code fails only for want of a name that the change adds: {cause}"
            return Certificate("not-proven", [reason], "test the behaviour; or, if that is the defect: --expect REGEX")
        error = refusal(flaw, source_option("git hypo certify …", list(scope.work)), "", "leave the change out")
        return Certificate("inconclusive" if flaw.code == "within-noise" else "not-proven", [error.message], error.hint)
    if against := [pair for run in found.runs if not found.is_met and (pair := _against(run.data))]:
        return Certificate("not-proven", [reason for reason, _ in against], against[0][1])
    if found.broken:
        return _of_broken(bench, found.broken)
    if not found.is_met:
        return Certificate("not-proven", ["a metric is no better with the change"], "the runs above give its values")
    reasons = [remark_text(doubt) for doubt in found.trial["doubts"]]
    reasons += [COMPARISONS["unknown"] for run in found.runs if run.data.get("suite", {}).get("result") == "unknown"]
    return Certificate("inconclusive", reasons, "mend that, and run it again") if reasons else Certificate("proven", [])


def _against(run: Run) -> tuple[str, str] | None:
    """Return what a run says against the change, and a hint."""
    command = command_text(run["check"]["command"])
    if "suite" in run:
        names = first_few(run["suite"]["regressed"], 10) or command
        is_regression = run["suite"]["result"] == "regression"
        return (f"the suite has regressed: {names}", "mend what the change broke") if is_regression else None
    if run["role"] in OLD_ROLES and run["outcome"] == "green":
        return (
            f"it passes without the change, in {run['count']} of {run['count']} runs: {command}",
            "give a test that fails while the defect is there; for a rarer failure: --repeat N\n"
            "if the test was itself the defect: --source PATH",
        )
    if run["role"] not in OLD_ROLES and run["outcome"] == "red":
        return f"it fails with the change, in a clean checkout: {command}", "the output above says how"
    return None


def _of_broken(bench: Bench, event: Event) -> Certificate:
    run: Run = event.data
    side = "without" if run["role"] in OLD_ROLES else "with"
    cause, hint = why_broken(bench.framing, bench.recorded(event), may_lack_build=side == "with")
    return Certificate("inconclusive", [f"a run {side} the change proves nothing: {cause}"], hint)


def _with_new_tests(bench: Bench, found: Certificate, check: Check, old: Source) -> Certificate:
    """Name the tests that the change adds, by what they do without it. The old code's own run says which are new."""
    before = next((run for run in found.runs if run.data["role"] == "without"), None)
    if not before or before.data["tree"] == bench.tree(old) or bench.executions >= bench.budget:
        return found
    now, was = (comparison.load(bench.recorded(run).tests) for run in (found.runs[0], before))
    if not (now and was):
        return found
    bench.note(plain := bench.run("baseline", bench.variant(check, old)), "old")
    known = comparison.load(plain.tests)
    new = [name for name in now if name not in known and not name.startswith("(")]
    return found._replace(
        failed_before=[name for name in new if was.get(name) == "failed"],
        pass_without=[name for name in new if was.get(name) == "passed"],
    )
