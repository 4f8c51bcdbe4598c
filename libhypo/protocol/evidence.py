"""Which runs a verdict or a fix rests on, and whether they bear it out."""

import shlex
from collections.abc import Iterable
from contextlib import suppress

from libhypo.protocol import repeats
from libhypo.protocol.events import Check, Event, Finding, Framing, Run
from libhypo.protocol.ids import short
from libhypo.protocol.state import Round, State

OLD_ROLES = ("without", "test-before", "unit-before")  # of a check's runs on the code without a change


def same_probe(run: Event) -> object:
    """Return a key that is equal for two runs of one probe. Each observation stands alone."""
    return probe_key(run.data["check"]) if "check" in run.data else run.id


def probe_key(check: Check) -> str:
    return repr((check["command"], check.get("cwd", ""), check.get("metric"), check.get("on")))


def command_key(check: Check) -> str:
    """Return a key that is also equal for a command that was given once as a string and once as a list."""
    command = check["command"]
    if isinstance(command, list) and command[1:-1] == ["-c"] and command[0] in ("sh", "bash"):
        command = command[-1]
    with suppress(ValueError):
        command = shlex.split(command) if isinstance(command, str) else command
    return probe_key(check | {"command": command})


def shows_failure(run: Run) -> bool:
    """Whether a check of work that is yet to be done fails: also by importing what is absent, hanging or crashing."""
    return run["outcome"] == "red" or run["reason"] in ("setup", "timeout", "killed")


def supporting(current: Round, finding: Finding) -> list[Event]:
    """Return the last run of each probe that supports the finding."""
    wanted = {"true": "red", "false": "green"}.get(finding)
    return list({same_probe(run): run for run in current.probes if run.data["outcome"] == wanted}.values())


def unconcluded(current: Round) -> Event | None:
    """Return the round's last probe, if it showed something and no verdict has followed it."""
    last = current.probes[-1] if current.probes else None
    if last is None or last.data["outcome"] == "broken":
        return None
    steps = [event for _, event in current.events if event is last or event.kind in ("verdict", "review")]
    return last if steps[-1] is last else None


def has_found_cause(run: Event) -> bool:
    return run.data.get("experiment", {}).get("result") in ("found", "range")


def grounds(current: Round, finding: Finding) -> list[Event]:
    """Return the runs that a verdict rests on. With no red probe, true may rest on a cause that a search has found."""
    found = filter(has_found_cause, current.runs("triage"))
    return supporting(current, finding) or (list(found)[-1:] if finding == "true" else [])


def is_contradicted(current: Round) -> bool:
    """Whether a red run stands against a verdict of false."""
    return bool(current.verdict and current.verdict.data["finding"] == "false" and supporting(current, "true"))


def overturns(run: Event, cited: Iterable[Event]) -> bool:
    """Whether this is red where one of those was green: the same probe, or the eye, on the same content."""
    return run.data["outcome"] == "red" and any(
        green.data["outcome"] == "green"
        and (green.data["content"] == run.data["content"] or green.data.get("tree", "") == run.data.get("tree"))
        and (same_probe(green) == same_probe(run) or not scripted([green, run]))
        for green in cited
    )


def scripted(runs: Iterable[Event]) -> list[Event]:
    return [run for run in runs if "check" in run.data]


def confirming(state: State, current: Round) -> list[Event]:
    """Return the red reruns with which the diagnosis was approved."""
    return scripted(state.cited(current.diagnosis.data)) if current.diagnosis else []


def reproduction(state: State) -> Check | None:
    return reproduction_in(state.framing)


def reproduction_in(framing: Framing) -> Check | None:
    if not framing.get("repro"):
        return None
    check = Check(command=framing["repro"], cwd=framing.get("cwd", ""))
    if framing.get("expect"):
        check["expect"] = framing["expect"]
    return check


def why_not_fixed(state: State, runs: list[Event], partial: bool) -> str | None:
    """Return why these runs do not show the round's defect to be fixed, or None if they do."""
    by_role: dict[str, list[Event]] = {}
    for run in runs:
        by_role.setdefault(run.data["role"], []).append(run)
    reruns = {same_probe(run): run for run in by_role.get("rerun", ())}
    for probe in confirming(state, state.current):
        rerun = reruns.get(same_probe(probe))
        if not (is_clean(rerun, repeats.runs_to_confirm_fix(state, probe)) or (rerun and is_retired(rerun))):
            return "a confirming probe is not green"
    if any(run.data["outcome"] != "green" for run in by_role.get("triage", ())):
        return "the defect was still observed"
    if any(run.data["outcome"] != "red" for run in by_role.get("test-before", ())):
        return "the regression test does not fail on the code before the fix"
    if any(run.data["outcome"] != "green" for run in by_role.get("test", ())):
        return "the regression test is not green"
    if reproduction(state):
        repro = by_role.get("repro", [None])[-1]
        excused = partial and repro and repro.data["outcome"] == "red" and by_role.keys() & {"rerun", "triage"}
        if not excused and not is_clean(repro, repeats.repro_runs(state)):
            return "the reproduction is not green"
    return None


def against_attempt(state: State, partial: bool) -> str | None:
    """Return what already speaks against the attempt under review. A red is never outweighed by later luck."""
    attempt = state.current.attempts[-1]
    if problem := why_not_fixed(state, state.cited(attempt.data), partial):
        return problem
    judging = ("rerun", "test") if partial else ("rerun", "test", "repro")
    for _, event in reversed(state.current.events):
        if event.id == attempt.id:
            break
        run = event.data if event.kind == "run" and event.id not in state.waived else {}
        if run.get("suite", {}).get("result") == "regression" and run["reason"] not in ("timeout", "killed"):
            names = ", ".join(run["suite"]["regressed"][:10])
            return f"the suite has regressed: {names}" if names else "the suite has regressed"
        if run.get("outcome") == "red" and (run["role"] in judging or overturns(event, state.cited(attempt.data))):
            return f"run {short(event.id)} was red on this attempt"
    return None


def is_clean(run: Event | None, count: int) -> bool:
    return run is not None and run.data["outcome"] == "green" and run.data["count"] + run.data.get("pooled", 0) >= count


def is_retired(run: Event) -> bool:
    """Whether this is a probe that the fix has left with nothing to call, and that other checks stand in for."""
    return bool(run.data["reason"] == "retired")


def inquiries(events: Iterable[Event]) -> list[Event]:
    """Return the runs of `why`."""
    return [one for one in events if one.kind == "run" and one.data.get("experiment", {}).get("kind") == "why"]


def is_shown_by_trial(state: State, current: Round | None) -> bool:
    """Whether `why` found the claim of a round, and so has told it from its rivals."""
    found = filter(has_found_cause, inquiries(entry.event for entry in state.log))
    said = (run.data["experiment"]["conclusion"] for run in found)
    return bool(current and any(current.claim + bracket in text for text in said for bracket in (" (", "（")))
