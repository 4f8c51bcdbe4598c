"""Look for a failure of the worktree in a clean checkout, while the code is still as it was.

Later, a check that is green there without a change has then either been cured by something else, or never showed there.
"""

from libhypo.evidence.bench import Count, Measurement
from libhypo.evidence.record import Recorder
from libhypo.protocol.events import Event, Role, Run
from libhypo.source.base import Base
from libhypo.source.model import Source


def _in_scratch(recorder: Recorder, role: Role, failure: Run, count: Count) -> tuple[Measurement, bool]:
    """Run a check on the worktree's source. Return the run, and whether it ended as the `failure` did."""
    store, check = recorder.store, failure["check"]
    base = Base.of(store, store.snapshot())
    found = recorder.run(role, recorder.variant(check, Source(base.commit, store.on_disk(base.fingerprints))), count)
    keys = (
        ("outcome", "reason")
        if "metric" in check or failure["reds"] < failure["count"]
        else ("outcome", "reason", "exit", "decisive")
    )
    return found, all(found.run.get(key) == failure.get(key) for key in keys)


def rerun_clean(recorder: Recorder, claimed: Event, count: Count) -> Event:
    """Record a rerun of a red probe. It is that of a clean checkout if that fails alike, else the worktree's."""
    found, is_alike = _in_scratch(recorder, "rerun", claimed.data, count)
    if is_alike:
        return recorder.record(found)
    there = recorder.run("rerun", recorder.variant(claimed.data["check"]), count)
    recorder.note(found, "unlike" if there.outcome == "red" else "clean")
    if there.outcome == "red":
        _tell(recorder, found)
    return recorder.record(there)


def look_clean(recorder: Recorder, failure: Event, count: Count) -> None:
    """Record whether a clean checkout shows a failure too."""
    found, is_alike = _in_scratch(recorder, failure.data["role"], failure.data, count)
    recorder.note(found, "clean" if is_alike else "unlike")
    if not is_alike:
        _tell(recorder, found)


def _tell(recorder: Recorder, found: Measurement) -> None:
    lacks = f", which lacks {', '.join(missing[:5])}" if (missing := found.run.get("missing")) else ""
    recorder.project.listener.notice(
        f"this does not fail the same way in a clean checkout{lacks}, and PASS has to be earned there; "
        "git hypo set takes --setup COMMAND, --copy PATH and --link PATH"
    )
