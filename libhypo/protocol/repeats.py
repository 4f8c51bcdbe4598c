"""How often a command must run before its result means something. docs/evidence.md has the reasoning."""

from libhypo.protocol.events import Check, Event
from libhypo.protocol.state import State

BASELINE_REDS = 5
BASELINE_LIMIT = 100
BASELINE_SETTINGS = ("repro", "expect", "cwd", "env", "setup", "copy", "repeat", "once")  # it is measured under these
CONTROL_REDS = 5  # of the old code, between clean runs of the new, for a failure that comes and goes
METRIC_REPEATS = 5
JOBS_LIMIT = 256


def has_failed(state: State) -> bool:
    """Whether the reproduction has been seen red, so that green can mean something."""
    return state.baseline is not None and state.baseline.data["outcome"] == "red"


def known_failure(state: State) -> str:
    """Return the signature of the reproduction's failure, if it has failed."""
    return str(state.baseline.data.get("signature", "")) if state.baseline and has_failed(state) else ""


def comes_and_goes(run: Event) -> bool:
    return bool(0 < run.data["reds"] < run.data["count"])


def is_flaky(state: State) -> bool:
    return state.baseline is not None and comes_and_goes(state.baseline)


def runs_to_approve(clean_runs: int, is_flaky: bool) -> int:
    """Return how many clean runs a change needs in all before it is kept, if it needs `clean_runs` to be submitted."""
    return 2 * clean_runs if is_flaky else clean_runs + (clean_runs > 1)


def repro_runs(state: State) -> int:
    return int(state.baseline.data.get("needed", 1)) if state.baseline else 1


def probe_runs(state: State, check: Check) -> int:
    """Return how many clean runs make a probe green, which are also the tries that it gets to be red."""
    if "metric" in check:
        return check.get("repeat", METRIC_REPEATS)
    return max(check.get("repeat", 1), repro_runs(state) if is_flaky(state) else 1)


def needs_own_rate(state: State, probe: Event) -> bool:
    """Whether only the probe's own failure rate can say how many clean runs a fix needs."""
    if state.framing.get("once") or "metric" in probe.data["check"]:
        return False
    is_flakier = probe.data["reds"] < probe.data["count"] and probe_runs(state, {"command": ""}) == 1
    return is_flakier or not has_failed(state)


def runs_to_confirm_fix(state: State, confirming: Event) -> int:
    """Return how many clean runs show a confirming probe to have turned green."""
    return max(probe_runs(state, confirming.data["check"]), int(confirming.data.get("needed", 1)))
