"""Run a check and record what came of it. Every run of every verb goes through `measure`."""

import os
import re
import shlex
import time
from collections.abc import Callable, Mapping

from libhypo.errors import Failed, Negative
from libhypo.git.runner import unhooked_environment
from libhypo.ledger import files
from libhypo.loop import content
from libhypo.loop.sharing import lacking, share_links
from libhypo.protocol import repeats, rules
from libhypo.protocol.events import Check, Event, Role, Run, Stored
from libhypo.protocol.ids import short
from libhypo.runs.environment import blind_install, drop_bytecode, keeping_shim, run_environment
from libhypo.runs.outcome import Judge, suggested_expect
from libhypo.runs.redact import MissingSecret
from libhypo.runs.series import Job, Plan, Series, run_series
from libhypo.runs.transcript import excerpt, transcript
from libhypo.topic.draft import Draft
from libhypo.topic.leftovers import Leftovers
from libhypo.topic.pytest_ignore import shield_probes
from libhypo.topic.topic import Topic
from libhypo.topic.writing import require_joined, writing
from libhypo.views.runs import REASONS

DEFAULT_TIMEOUT = "1800"
RATE = Plan(repeats.BASELINE_LIMIT, repeats.BASELINE_REDS, repeats.BASELINE_LIMIT)
# For these, any failure past set-up is red. A probe or a regression test has to fail as a check.
_ANY_FAILURE = ("baseline", "repro", "suite-before", "suite", "unit", "unit-before", "done")


def allow(topic: Topic, step: str) -> None:
    """Refuse a step before any time is spent on its runs."""
    topic.refresh()
    require_joined(topic)
    rules.allow(topic.state, step)


def _job(topic: Topic, role: Role, check: Check, tree: str, variables: Mapping[str, str]) -> Job:
    state, command = topic.state, check["command"]

    def restored(text: str) -> str:
        return topic.redactor.restore(text, tree)

    try:
        argv = (
            ["bash", "-o", "pipefail", "-c", restored(command)]
            if isinstance(command, str)
            else [*map(restored, command)]
        )
        own = {name: restored(value) for name, value in state.framing.get("env", {}).items()}
        expect = restored(check.get("expect", ""))
    except MissingSecret as missing:
        raise Failed(
            "missing-secret",
            f"this run needs the secret that is recorded only as [redacted:{missing.args[0]}]",
            f"export {missing.args[0]}=…, and run the command again",
        ) from None
    cwd = files.confined(tree, os.path.join(check.get("cwd", ""), "x"))[:-2]
    others = [worktree.root for worktree in topic.worktrees if worktree.root != tree]
    environment = run_environment(unhooked_environment() | own, tree, others)
    if tree != topic.root:
        environment.pop("CARGO_TARGET_DIR", None)  # what is built from other code must not pass for the worktree's
    if install := blind_install(argv, cwd, environment, others):
        raise Negative(
            "wrong-code",
            f"this command would run another checkout's code: {install} leads there, "
            "and Python is told to ignore its environment",
            "leave out -I, -E or env -i, and run the command again",
        )
    for name, value in variables.items():
        environment[name] = f"{environment.get(name, '')} {value}".strip() if name.endswith("OPTS") else value
    known = state.baseline.data.get("signature", "") if state.baseline and repeats.has_failed(state) else ""
    timeout = float(check.get("timeout") or state.framing.get("timeout") or DEFAULT_TIMEOUT)
    return Job(
        keeping_shim(argv),
        cwd,
        environment | {"PWD": cwd},
        timeout,
        Judge(expect, role in _ANY_FAILURE, "" if role == "baseline" else known, topic.redactor.output),
        check.get("metric"),
    )


def _expected_ms(topic: Topic, check: Check, count: int) -> int | None:
    """From the last run of the same command, else from the baseline."""
    state = topic.state
    recent = [event for _, event in state.round.events] if state.round else []
    same = [event for event in recent if event.data.get("check", {}).get("command") == check["command"]]
    last = same[-1] if same else state.baseline
    return int(last.data["ms"] * count / max(1, last.data["count"])) if last and "ms" in last.data else None


def _series(topic: Topic, role: Role, check: Check, job: Job, plan: Plan, jobs: int | None) -> Series:
    jobs = min(jobs or topic.state.framing.get("jobs") or 1, 256)
    plan = Plan(*(min(max(1, number), repeats.REPEAT_LIMIT + 1) for number in plan))
    expected = _expected_ms(topic, check, -(-plan.tries // jobs))
    topic.listener.running(role, check, max(plan.tries, plan.limit), expected)
    try:
        return run_series(job, plan, jobs, topic.listener.progress)
    except re.error as error:
        raise Failed(
            "bad-pattern",
            f"a recorded pattern is not a regular expression: {error}",
            "record another: git hypo set --expect PATTERN -m WHY",
        ) from None
    finally:
        topic.listener.ran()


def _facts(topic: Topic, role: Role, check: Check, series: Series, text: str, digest: str) -> Run:
    outcome, reason, signature = series.judgment
    run = Run(
        round=0,
        role=role,
        outcome=outcome,
        reason=reason,
        content=digest,
        check=check,
        count=series.total,
        reds=series.reds,
        ms=series.ms,
        seeds=series.seeds,
        seed=series.seed,
        bytes=series.shown.capture.size,
        sha256=series.shown.capture.sha256.hexdigest(),
    )
    if series.shown.exit is not None:
        run["exit"] = series.shown.exit
    if shown := excerpt(text, outcome != "green"):
        run["excerpt"] = shown
    if signature and role == "baseline":
        run["signature"] = signature
    if series.median is not None:
        run["median"], run["values"] = f"{series.median:.12g}", [f"{value:.12g}" for value in series.values]
    if topic.state.framing.get("once"):
        run["once"] = True
    return run


def measure(
    topic: Topic,
    role: Role,
    check: Check,
    plan: Plan,
    jobs: int | None = None,
    tree: str | None = None,
    variables: Mapping[str, str] | None = None,
    amend: Callable[[Draft, Run], None] | None = None,
) -> Event:
    """`tree` is a scratch checkout to run in. `amend` adds to the record before it is sealed."""
    state = topic.state
    round_number, phase = 0 if role == "baseline" else state.filing_round, state.phase
    job = _job(topic, role, check, tree or topic.root, variables or {})
    share_links(topic, topic.worktrees[0].root, topic.root)
    if role.startswith("suite"):
        shield_probes(topic, list(content.probe_files(topic)), tree)
    began, before = time.time_ns(), content.with_probes(topic)
    inputs = content.fingerprints(topic, [check])
    drop_bytecode(topic.root, list(before.dirty))
    try:
        series = _series(topic, role, check, job, plan, jobs)
    finally:
        if not tree:
            Leftovers(topic).note(before, content.with_probes(topic), began)
    text = transcript(series.shown.capture, topic.redactor).replace(tree or "\0", ".")
    run = _facts(topic, role, check, series, text, before.digest({"(scratch checkout)": role} if tree else {}))
    if inputs:
        run["inputs"] = inputs
    if run["outcome"] == "red" and run["reason"] != "expected" and lacking(topic, tree or topic.root, text, False):
        run["outcome"], run["reason"] = "broken", "lacks-file"
    if plan.reds > 1 and run["outcome"] == "red" and role in ("baseline", "rerun") and "metric" not in check:
        run["needed"] = repeats.clean_runs_needed(run["reds"], run["count"])
    with writing(topic) as draft:
        is_in_time = (topic.state.filing_round, topic.state.phase) == (round_number, phase)
        run["round"], run["role"] = round_number, "triage" if role == "probe" and not is_in_time else role
        if text:
            run["output"] = store_output(draft, run, text.encode(errors="backslashreplace"))
        if amend:
            amend(draft, run)
        return draft.add("run", run)


def store_output(draft: Draft, run: Run, text: bytes, kind: str = "") -> Stored:
    """Named by content, so that the files of two clones never collide."""
    topic = draft.topic
    name = f"{run['role']}{kind}-{files.checksum(text)[:8]}.txt"
    return draft.store(topic.layout.proof(topic.state.node(run["round"]), "runs", name), text)


def broken(topic: Topic, event: Event) -> Negative:
    """Why a run proves nothing, and how to get one that does."""
    run: Run = event.data
    output = (topic.read(run["output"]["path"]) or b"").decode(errors="replace") if "output" in run else ""
    reason, command = run["reason"], run["check"]["command"]
    hints = []
    if links := lacking(topic, topic.root, output, reason in ("cannot-start", "setup", "wrong-code")):
        options = " ".join(f"--link {shlex.quote(path)}" for path in links[:5])
        hints.append(f"the worktree lacks what the main checkout has: git hypo set {options} -m WHY")
    elif reason == "lacks-file":
        hints.append("share the ignored file that it names: git hypo set --link PATH -m WHY")
    if reason == "wrong-code":
        hints.append("install the project as editable, or uninstall that copy: pip install -e .")
    if reason == "cannot-start" and isinstance(command, list) and " " in command[0]:
        hints.append("after -- comes an argument list; for shell syntax, use: -- bash -c 'COMMAND'")
    if reason == "timeout":
        hints.append("allow more time with --timeout SECONDS")
    if (expect := suggested_expect(reason, run.get("exit"), output)) and run["role"] in ("probe", "triage", "baseline"):
        verb = "git hypo set" if run["role"] == "baseline" else "git hypo probe"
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
    hints.append(f"read its output, mend the cause and run it again: git hypo show {short(event.id)}")
    return Negative(
        "broken-run",
        f"run {short(event.id)} is broken, and proves nothing: {REASONS.get(reason, reason)}",
        "\n".join(hints),
    )
