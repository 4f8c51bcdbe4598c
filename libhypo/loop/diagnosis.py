"""The diagnostician's steps up to the diagnosis review: probe, observe, withdraw, conclude."""

from collections.abc import Sequence
from typing import Literal

from libhypo.errors import Refused, UsageError, first_few
from libhypo.evidence import inputs
from libhypo.evidence.bench import Count, Measurement
from libhypo.evidence.pointers import find_run
from libhypo.evidence.proofs import store_proofs
from libhypo.evidence.record import Recorder
from libhypo.loop.baseline import ensure_baseline
from libhypo.protocol import evidence, repeats, rules
from libhypo.protocol.earlier_runs import runs_of
from libhypo.protocol.events import Check, Event, Finding, Role, Run, Verdict, Waive, Withdraw
from libhypo.protocol.ids import short
from libhypo.protocol.state import IN_REPAIR, State
from libhypo.source.path_kinds import is_under
from libhypo.subsets import fewest
from libhypo.topic.probes import probe_files
from libhypo.topic.topic import Topic
from libhypo.topic.writing import allow, writing


def stored_probe(state: State) -> Check | None:
    """Return what `probe` runs with no command: the plan, the hypothesis's probe, or the round's last one."""
    current = state.open_round
    if current is None:
        return None
    traits = current.hypothesis.traits
    check = Check(command=traits["probe"], cwd=traits.get("cwd", "")) if traits.get("probe") else None
    if check and traits.get("expect"):
        check["expect"] = traits["expect"]
    was_broken = check and current.probes and current.probes[-1].data["outcome"] == "broken"
    earlier = [run.data["check"] for run in evidence.scripted(current.runs("probe"))]
    return (check if was_broken else current.check or check) or (earlier[-1] if earlier else None)


def _role(state: State) -> Role:
    return "probe" if state.phase == "diagnosis" else "triage"


def probe(topic: Topic, check: Check, jobs: int | None = None) -> Event:
    """Run a test that fails while the suspected defect is there. Outside diagnosis it is triage."""
    allow(topic, "probe")
    if topic.state.phase == "diagnosis":
        ensure_baseline(topic, jobs)
    role = _role(topic.state)
    count = repeats.probe_runs(topic.state, check) if role == "probe" or "metric" in check else check.get("repeat", 1)
    asked = check.get("repeat", 1)  # so many are run even after a red, to show a rate
    with Recorder(topic, jobs) as recorder:
        found = recorder.run(role, recorder.variant(check), runs := Count(count, asked, asked))
        try:
            if (role, found.outcome) == ("probe", "green") and "on" not in check and _may_be_edited(recorder):
                found = _without_edits(recorder, found, runs)
        finally:
            event = recorder.record(found)
        return event


def _may_be_edited(recorder: Recorder) -> bool:
    """Whether the worktree may differ from the start. Most probes run on unedited code, so this is quick."""
    topic, snapshot = recorder.topic, recorder.snapshot
    if not (snapshot and (start := topic.recall("start"))):
        return snapshot is not None and not topic.state.start.data["dirty"]
    dirty = {path: found for path, found in snapshot.dirty.items() if not is_under(path, topic.archive)}
    has_never_failed = bool(dirty and topic.state.baseline) and not repeats.has_failed(topic.state)
    return has_never_failed or [dirty, snapshot._replace(dirty={}).digest()] != start[::2]


def _without_edits(recorder: Recorder, green: Measurement, count: Count) -> Measurement:
    """Return the probe's run without the edits that have been made, if they are what makes it green."""
    from libhypo.changes.tried import tried_edits

    check, listener = green.run["check"], recorder.topic.listener
    if not (tried := tried_edits(recorder.topic, check)) or not (paths := tried.edits.paths):
        return green

    def passes_with(some: Sequence[str]) -> bool:
        source = tried.without.apply(tried.only(some).edits.changes)
        recorder.note(found := recorder.run("probe", recorder.variant(check, source), count), "edited")
        return found.outcome == "green"

    listener.notice(f"it is green with the edits to {first_few(paths)}; now without them")
    without = recorder.run("probe", recorder.variant(check, tried.without), count)
    if without.outcome == "red" and passes_with(paths):  # a scratch checkout differs in more than the edits
        if not recorder.topic.has_own_worktree:  # the user's other edits are none of ours to commit or undo
            paths = fewest(passes_with, [], paths)
        recorder.note(green, "worktree")
        listener.notice(f"the edits to {first_few(paths)} turn it green, so they will be the attempt: git hypo fix")
        return without.having(without=paths)
    recorder.note(without, "old")
    if without.outcome != "green":
        listener.notice(f"a clean checkout cannot tell; if {first_few(paths)} holds a fix, undo it and probe again")
    return green


def observe(topic: Topic, outcome: Literal["red", "green"], proofs: Sequence[str]) -> Event:
    """Record what cannot be scripted."""
    if not proofs:
        raise UsageError(
            "no-proof", "an observation needs its proof", f"git hypo probe --observed {outcome} --proof FILE"
        )
    digest = topic.sources.snapshot().digest()
    with writing(topic) as draft:
        state = topic.state
        return draft.add(
            "run",
            Run(
                round=state.filing_round,
                role=_role(state),
                outcome=outcome,
                reason="observed",
                content=digest,
                count=1,
                reds=int(outcome == "red"),
                proofs=store_proofs(draft, proofs, "observed"),
            ),
        )


def withdraw(topic: Topic, run: str, reason: str) -> Event:
    """Take a probe out of the round's evidence, with all of its runs. After the diagnosis, withdraw a red."""
    with writing(topic) as draft:
        state = topic.state
        rules.allow(state, "any")
        named = find_run(state, run)
        probes = state.current.probes if state.phase == "diagnosis" else ()
        if runs := [event.id for event in probes if evidence.same_probe(event) == evidence.same_probe(named)]:
            return draft.add("withdraw", Withdraw(round=state.current.number, runs=runs, reason=reason))
        if runs := _reds_like(state, named):
            return draft.add("waive", Waive(runs=runs, reason=reason))
        rules.allow(state, "withdraw")
        raise Refused(
            "not-a-probe",
            f"run {run} is not among this round's probes",
            f"see them: git hypo show R{state.current.number:02}",
        )


def _reds_like(state: State, run: Event) -> list[str]:
    """Return a red that stands against a change, with the others of its command on the same code."""
    data = run.data
    if data["outcome"] != "red" or run.id in state.waived or data["role"] in ("probe", "baseline"):
        return []
    if "tree" not in data:
        return [run.id] if data["role"] == "triage" and state.phase in IN_REPAIR else []
    same = (one for one in runs_of(state.events.values(), data["check"], ()) if one.data["tree"] == data["tree"])
    return [one.id for one in same if one.data["outcome"] == "red"][::-1]


def bound_probes(topic: Topic, runs: Sequence[Event]) -> dict[str, str]:
    return inputs.fingerprints(topic, [run.data["check"] for run in evidence.scripted(runs)], probe_files(topic))


def conclude(topic: Topic, finding: Finding, message: str) -> Event:
    """Submit the verdict. From here to its review, the probes must stay as they are."""
    with writing(topic) as draft:
        state = topic.state
        rules.allow(state, "verdict")
        runs = evidence.grounds(state.current, finding)
        event = draft.add(
            "verdict",
            Verdict(
                round=state.current.number,
                finding=finding,
                message=message,
                runs=[run.id for run in runs],
                probes=bound_probes(topic, runs),
            ),
        )
        for run in runs:
            if edited := [
                path for path, was in run.data.get("inputs", {}).items() if event.data["probes"].get(path) != was
            ]:
                raise Refused(
                    "probe-changed",
                    f"{edited[0]} changed after run {short(run.id)}, so that run is not about it",
                    f"run the probe again, or: git hypo probe --withdraw {short(run.id)} -m WHY",
                )
        return event
