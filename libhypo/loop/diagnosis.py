"""The diagnostician's steps up to the diagnosis review: probe, observe, withdraw, conclude."""

from collections.abc import Sequence
from typing import Literal

from libhypo.errors import Refused, UsageError
from libhypo.evidence import inputs
from libhypo.evidence.pointers import find_run
from libhypo.evidence.proofs import store_proofs
from libhypo.evidence.record import Count, measure
from libhypo.loop.baseline import ensure_baseline
from libhypo.protocol import evidence, repeats, rules
from libhypo.protocol.events import Check, Event, Finding, Role, Run, Verdict, Withdraw
from libhypo.protocol.ids import short
from libhypo.protocol.state import State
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
    return measure(topic, role, check, Count(count, asked, asked), jobs)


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
    """Take a probe out of the round's evidence, with all of its runs."""
    with writing(topic) as draft:
        state = topic.state
        rules.allow(state, "withdraw")
        named = evidence.same_probe(find_run(state, run))
        runs = [event.id for event in state.current.probes if evidence.same_probe(event) == named]
        if not runs:
            raise Refused(
                "not-a-probe",
                f"run {run} is not among this round's probes",
                f"see them: git hypo show R{state.current.number:02}",
            )
        return draft.add("withdraw", Withdraw(round=state.current.number, runs=runs, reason=reason))


def bound_probes(topic: Topic, runs: Sequence[Event]) -> dict[str, str]:
    return inputs.fingerprints(topic, [run.data["check"] for run in evidence.scripted(runs)], probe_files(topic))


def conclude(topic: Topic, finding: Finding, message: str) -> Event:
    """Submit the verdict. From here to its review, the probes must stay as they are."""
    with writing(topic) as draft:
        state = topic.state
        rules.allow(state, "verdict")
        runs = evidence.supporting(state.current, finding)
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
