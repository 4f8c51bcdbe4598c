"""Explain a run that proves nothing."""

import shlex

from libhypo.errors import Negative, first_few
from libhypo.evidence.bench import Measurement
from libhypo.evidence.missing import mending_hint
from libhypo.protocol.events import Event, Framing, Run
from libhypo.protocol.ids import short
from libhypo.runs import runners
from libhypo.runs.excerpt import REMARK
from libhypo.runs.expect import suggested_expect
from libhypo.runs.failures import key_line
from libhypo.source.path_kinds import is_dependency
from libhypo.topic.topic import Topic
from libhypo.views.runs import REASONS

_ADVICE = {
    "setup-command": "if the set-up is at fault: git hypo set --setup COMMAND -m WHY",
    "wrong-code": "install the project as editable, and start no Python with -I or -E; or give each checkout an "
    "install of its own: git hypo set --setup 'pip install -e .' -m WHY",
    "denied": "run this step outside the sandbox, or allow that access",
    "replayed": "switch the cache off in the command: go test -count=1, gradle --rerun-tasks, "
    "bazel test --nocache_test_results",
    "hidden": "if that error is expected, send it to /dev/null, or end the command with a check of its own",
    "test-lost": "make that test run again; or, if it is itself the defect, name its file: git hypo fix --source PATH",
}


def broken(topic: Topic, event: Event, timeout: str = "--timeout") -> Negative:
    """Return the error that says why, and how to get a better run. `timeout` is what sets this run's."""
    run: Run = event.data
    output = topic.text(run.get("output"))
    reason, command = run["reason"], run["check"]["command"]
    hints = []
    if missing := run.get("missing"):
        hints.append(f"it ran without {first_few(missing)}, which git does not track: {mending_hint(topic, missing)}")
    if reason in _ADVICE:
        hints.append(_ADVICE[reason])
    if reason == "no-tests" and runners.has("idle", output):
        hints.append("the build had nothing to do: declare the target .PHONY, or use make -B or gradle --rerun-tasks")
    if reason == "cannot-start" and isinstance(command, list) and " " in command[0]:
        hints.append("after -- comes an argument list; for shell syntax, use: -- bash -c 'COMMAND'")
    if reason == "timeout":
        hints.append(f"allow more time with {timeout} SECONDS")
    if (expect := suggested_expect(reason, run.get("exit"), output)) and run["role"] in ("probe", "triage", "baseline"):
        is_round = topic.state.solo and run["role"] == "probe"
        verb = "git hypo set" if run["role"] == "baseline" else "git hypo round" if is_round else "git hypo probe"
        rest = "-m WHY" if run["role"] == "baseline" else "-- COMMAND"
        hints.append(f"if this failure is the defect itself, say so: {verb} --expect {shlex.quote(expect)} {rest}")
    if run["role"] == "test-before":
        hints.append(
            "this ran on the code before the fix, with the test files laid over it: put the test in a file of its own "
            "that needs nothing new, name its files with --test-path, say how it fails with --expect, "
            "or leave --test out"
        )
    if run["role"] == "rerun" and topic.state.phase == "repair":
        hints.append("if the probe itself is gone or wrong, diagnose again: git hypo retract -m WHY")
    if run["role"] in ("baseline", "repro"):
        hints.append("if the reproduction is at fault: git hypo set --repro COMMAND -m WHY")
    if run["role"].startswith("suite"):
        hints.append("if the suite's command is at fault: git hypo set --suite COMMAND -m WHY")
    hints.append(f"read its output, fix the cause and run it again: git hypo show {short(event.id)}")
    what, why = f"run {short(event.id)}", REASONS.get(reason, reason)
    if run["role"].startswith("suite"):
        what, why = f"the suite in {what}", f"{why} ({key_line(output).removeprefix(REMARK)})" if output else why
    return Negative(
        "broken-run",
        f"{what} is broken, and proves nothing: {why}",
        "\n".join(hints),
    )


def why_broken(framing: Framing, found: Measurement, may_lack_build: bool = True) -> tuple[str, str]:
    """Return the cause of a broken run that is in no ledger, and a hint that names the options of such a command."""
    run = found.run
    cause = ": ".join(filter(None, (REASONS.get(run["reason"], run["reason"]), key_line(found.output))))
    hint = "if this failure is the defect itself, say so: --expect REGEX"
    if (missing := run.get("missing")) and framing.get("setup") and all(map(is_dependency, missing)):
        hint = f"with --setup, no checkout shares {first_few(missing)}: have the set-up command make it"
    elif missing:
        hint = f"a clean checkout lacks {first_few(missing)}: add it to git, or use --setup, --copy or --link"
    elif run["reason"] == "setup-command":
        hint = "mend the set-up command: it has to work in a new checkout of either side"
    elif run["reason"] == "wrong-code":
        hint = "install the project as editable, or give each checkout an install of its own: --setup 'pip install .'"
    elif run["reason"] == "no-tests":
        hint = "check that the command selects a test, and that the change holds it"
    elif run["reason"] == "no-metric":
        hint = "the command has to exit 0, and --metric to match one number in its output"
    elif run["reason"] == "unexpected":
        hint = "give an --expect that matches this failure, or leave it out"
    elif may_lack_build:
        hint = "if a clean checkout needs a build or an install first: --setup COMMAND"
    return cause, hint
