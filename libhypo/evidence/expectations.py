"""What earlier runs say that bears on the outcome of a run."""

import os
from collections.abc import Reversible

from libhypo.evidence.check_files import OUTSIDE, looks_like_check, named_files
from libhypo.protocol.events import Check, Event, Role, Run
from libhypo.runs.failures import Context
from libhypo.runs.outcome import Judge, decisive_name
from libhypo.runs.redact import Redactor
from libhypo.runs.results import Results, is_stand_in
from libhypo.topic.project import Project
from libhypo.views.runs import command_text

# For these, any failure past set-up is red. A probe or a regression test has to fail as a check.
_ANY_FAILURE = ("baseline", "repro", "suite-before", "suite", "unit", "unit-before", "done")
# These measure the old code afresh, or are compared as a whole.
_UNWATCHED = ("baseline", "suite-before", "suite", "test-before", "unit-before")
_DECISIVE = 20


def _last_run(events: Reversible[Event], check: Check) -> Run | None:
    """Return the last run of this command that showed something of the present code, or of the code before a fix."""
    command = command_text(check["command"]), check.get("cwd", "")
    for event in reversed(events):
        run: Run = event.data
        if event.kind != "run" or "ran" not in run or run["outcome"] == "broken" or run["role"].startswith("suite"):
            continue
        is_control = run["role"] in ("triage", "control") or (
            run["role"] in ("test-before", "without") and run["outcome"] == "green"
        )
        if not is_control and (command_text(run["check"]["command"]), run["check"].get("cwd", "")) == command:
            return run
    return None


def judge_for(
    project: Project, events: Reversible[Event], known: str, role: Role, check: Check, watches_tests: bool
) -> Judge:
    """Return what counts as red. `known` is the signature of the baseline's failure."""
    scripts = [
        os.path.basename(file)
        for key, file in named_files(project, check).items()
        if key.startswith(OUTSIDE) or looks_like_check(key) or "repro" in key
    ]
    earlier = _last_run(events, check) if watches_tests and role not in _UNWATCHED else None
    return Judge(
        any_failure=role in _ANY_FAILURE,
        known="" if role == "baseline" else known,
        is_suite=role.startswith("suite"),
        context=Context(scripts=scripts, is_probe=role not in _ANY_FAILURE),
        watched=earlier.get("decisive", ()) if earlier else (),
        ran_before=earlier["ran"] if earlier else 0,
    )


def note_tests(run: Run, results: Results, by: Judge, root: str, redactor: Redactor) -> None:
    """Add to a run what a later one of the same command is held against."""
    if not results.is_told:
        return
    run["ran"] = results.ran
    tests = [test for test in results.having("failed", "retried") if not is_stand_in(test.name)]
    failed = list(dict.fromkeys(decisive_name(test, root) for test in tests))[:_DECISIVE]
    decisive = {"red": [redactor.output(name) for name in failed], "green": list(by.watched)}.get(run["outcome"])
    if decisive and not by.is_suite:
        run["decisive"] = decisive
