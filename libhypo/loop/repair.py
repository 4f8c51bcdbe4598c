"""The diagnostician's steps after node 1: raise a cost, or submit a fix."""

from collections.abc import Sequence

from libhypo.errors import Negative, Refused, UsageError
from libhypo.evidence.check_files import OUTSIDE, named_files
from libhypo.git.objects import Objects
from libhypo.loop import content, controls
from libhypo.loop.baseline import ensure_baseline
from libhypo.loop.costs import cost_signals
from libhypo.loop.diagnosis import bound_probes
from libhypo.loop.edits import (
    Edits,
    describe,
    edits_since,
    private_objects,
    require_separable,
    store_patch,
)
from libhypo.loop.measure import allow, broken, measure
from libhypo.loop.origin import Origin, origin_of_fix
from libhypo.protocol import evidence, repeats, rules
from libhypo.protocol.events import Attempt, Check, Cost, Event, Role, Signal
from libhypo.runs.series import Plan
from libhypo.source.path_kinds import is_test, is_under
from libhypo.source.snapshot import fingerprint
from libhypo.topic.leftovers import Leftovers
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing


def raise_cost(topic: Topic, signals: Sequence[Signal], plan: str) -> Event:
    with writing(topic) as draft:
        rules.allow(topic.state, "cost")
        return draft.add(
            "cost", Cost(round=topic.state.current.number, signals=list(dict.fromkeys(signals)), message=plan)
        )


def require_same_probes(topic: Topic) -> None:
    """A fix is judged by the probes that confirmed the defect, as they were then."""
    verdict = topic.state.current.verdict
    then = verdict.data["probes"] if verdict else {}
    now = bound_probes(topic, evidence.confirming(topic.state, topic.state.current))
    for path, was in then.items():
        if now.get(path) != was and (path.startswith(OUTSIDE) or is_under(path, topic.archive)):
            raise Refused(
                "probe-changed",
                f"the probe {path} has changed since it confirmed the defect",
                "put it back as it was, or start the diagnosis again: git hypo retract -m WHY",
            )


def try_fix(topic: Topic, tests: Sequence[Check], jobs: int | None) -> list[Event]:
    """Run the confirming probes, the reproduction and the tests, each as often as a fix needs, or until it is red."""
    state = topic.state
    todo: list[tuple[Role, Check, int]] = [
        ("rerun", run.data["check"], repeats.cured_runs(state, run))
        for run in evidence.confirming(state, state.current)
    ]
    if reproduction := evidence.reproduction(state):
        todo.append(("repro", reproduction, repeats.repro_runs(state)))
    todo += [("test", test, 1) for test in tests]
    runs = []
    for role, check, count in todo:
        runs.append(measure(topic, role, check, Plan(count), jobs))
        if runs[-1].data["outcome"] == "broken":
            raise broken(topic, runs[-1])
    return runs


def _observation(topic: Topic) -> list[Event]:
    """Where a defect was confirmed by eye, the same eye has to see it gone from the present code."""
    state, digest = topic.state, content.source(topic).digest({})
    seen = [run for run in state.current.runs("triage") if "check" not in run.data and run.data["content"] == digest]
    if not (seen or evidence.confirming(state, state.current) or evidence.reproduction(state)):
        raise Refused(
            "needs-evidence",
            "the defect was observed, so no command can show it fixed",
            "look again, on the code as it is now: git hypo probe --observed green --proof FILE",
        )
    return seen[-1:]


def _pass_cost_gate(topic: Topic, objects: Objects, edits: Edits, message: str) -> None:
    found = {
        signal: paths
        for signal, paths in cost_signals(objects, edits.changes).items()
        if signal not in topic.state.current.accepted
    }
    if found:
        what = "; ".join(f"{signal}: {', '.join(paths[:5])}" for signal, paths in found.items())
        raise_cost(topic, list(found), f"{message} ({what})")
        raise Refused("cost-gate", f"a costly fix waits for the user ({what})", rules.way_forward(topic.state))


def _require_edits(topic: Topic, edits: Edits, named: Sequence[str]) -> None:
    if idle := [name for name in named if not any(is_under(change.path, [name]) for change in edits.changes)]:
        raise UsageError(
            "no-change",
            f"nothing has changed at {idle[0] or '.'} since the diagnosis was approved",
            "name a changed path, or leave --path out",
        )
    if all(change.old == change.new for change in edits.changes):
        others = f"; left by runs, or ignored before: {', '.join(edits.left_out[:5])}" if edits.left_out else ""
        raise Refused(
            "no-change",
            f"nothing has changed since the diagnosis was approved{others}",
            f"edit the code in {topic.root}, then: git hypo fix -m WHAT" + (" (--path adds a file)" if others else ""),
        )


def _whole_tests(topic: Topic, origin: Origin, test: Check | None, test_paths: Sequence[str]) -> list[str]:
    """Tests that were begun before the diagnosis was approved, and join the fix whole.

    Those are the regression test's files, and a probe's where the fix goes on with it. Work from before the topic
    stays out, unless git has never had the file.
    """
    probes = {
        path for run in evidence.confirming(topic.state, topic.state.current) for path in run.data.get("inputs", ())
    }
    continued = [path for path in probes & origin.tokens.keys() if origin.tokens[path] != fingerprint(topic.root, path)]
    named = [*filter(is_test, named_files(topic, test) if test else ()), *test_paths]
    older = topic.state.start.data["dirty"]
    tracked = Objects(topic.checkout.exact, "").committed("HEAD", [path for path in named if path in older])
    return [
        *(path for path in named if path not in tracked and not path.startswith(OUTSIDE)),
        *sorted(path for path in continued if is_test(path) and path not in older),
    ]


def submit_fix(
    topic: Topic,
    message: str,
    test: Check | None = None,
    named: Sequence[str] = (),
    test_paths: Sequence[str] = (),
    jobs: int | None = None,
    source: Sequence[str] = (),
) -> Event:
    """Record the attempt, with runs that may be green or not. `require_green` tells which.

    `source` are paths that look like tests, and are the code at fault.
    """
    allow(topic, "attempt")
    require_same_probes(topic)
    origin, number = origin_of_fix(topic), topic.state.current.number
    also = _whole_tests(topic, origin, test, test_paths)
    with private_objects(topic) as objects:
        edits = edits_since(topic, origin, objects, named, also)
        _require_edits(topic, edits, named)
        _pass_cost_gate(topic, objects, edits, message)
        runs = _observation(topic)
        ensure_baseline(topic, jobs)
        runs += try_fix(topic, [test] if test else [], jobs)
        if is_green := not evidence.shortfall(topic.state, runs, partial=True):
            passed = [run.data for run in evidence.scripted(runs) if run.data["outcome"] == "green"]
            was_red = ("rerun", "repro") if repeats.has_failed(topic.state) else ("rerun",)
            controls.require_self_sufficient(topic, origin, edits, [run["check"] for run in passed], jobs)
            checks = [run["check"] for run in passed if run["role"] in was_red]
            runs += controls.still_able_to_fail(topic, origin, edits, checks, test_paths, source, jobs)
            runs += [controls.test_before(topic, test, test_paths, jobs)] if test else []
        with writing(topic) as draft:
            final = edits_since(topic, origin, objects, named, also)
            if unsteady := sorted(change.path for change in {*final.changes} - {*edits.changes}):
                raise Refused(
                    "attempt-changed",
                    f"{', '.join(unsteady[:5])} changed while the fix was being tried",
                    "remove it if it is a run's output, then: git hypo fix -m WHAT",
                )
            _require_edits(topic, final, ())
            if is_green:
                require_separable(objects, final.changes, {*named, *also})
            Leftovers(topic).forget([change.path for change in final.changes])
            current = topic.state.rounds[number]
            patch = store_patch(draft, objects, final.changes, current.name, f"attempt{len(current.attempts) + 1}")
            return draft.add(
                "attempt",
                Attempt(
                    round=number,
                    message=message,
                    files=describe(objects, final.changes),
                    patch=patch,
                    runs=[run.id for run in runs],
                    named=list(named),
                    also=also,
                    source=list(source),
                    left_out=final.left_out,
                ),
            )


def require_green(topic: Topic, attempt: Event, partial: bool = False) -> None:
    if lacking := evidence.shortfall(topic.state, topic.state.cited(attempt.data), partial):
        raise Negative("not-fixed", f"the attempt is recorded, but {lacking}", rules.way_forward(topic.state))
