"""The diagnostician's steps after the diagnosis is approved: raise a cost, or submit a fix."""

import shlex
from collections.abc import Sequence

from libhypo.changes.archive import attempt_name, filtered_paths, store_exact, store_patch
from libhypo.changes.base import base_of_fix
from libhypo.changes.candidate import Candidate, collect, collect_again
from libhypo.changes.carried import scope_of
from libhypo.changes.consent import judged_by_user
from libhypo.changes.costs import cost_signals
from libhypo.changes.refusals import refusal, source_option
from libhypo.changes.settle import submit
from libhypo.changes.terms import Scope, Validation
from libhypo.errors import Negative, Refused, UsageError, first_few
from libhypo.evidence.broken import broken
from libhypo.evidence.check_files import OUTSIDE, named_files
from libhypo.evidence.record import Recorder
from libhypo.git.objects import Objects
from libhypo.loop.baseline import ensure_baseline
from libhypo.loop.diagnosis import bound_probes
from libhypo.protocol import evidence, requirements, rules
from libhypo.protocol.events import Attempt, Check, Cost, Event, Remark, Signal
from libhypo.protocol.guide import FIX, review_command
from libhypo.protocol.requirements import Requirement
from libhypo.protocol.state import State
from libhypo.source.base import Base
from libhypo.source.path_kinds import is_test, is_under
from libhypo.source.snapshot import fingerprint
from libhypo.topic.topic import Topic
from libhypo.topic.writing import allow, writing

# How the reproduction may break once one cause is gone. Unless the fix is said to be partial, only the first counts.
_SECOND_CAUSE = ("unexpected", "killed", "timeout", "setup", "typo")


def raise_cost(topic: Topic, signals: Sequence[Signal], plan: str) -> Event:
    with writing(topic) as draft:
        rules.allow(topic.state, "cost")
        return draft.add(
            "cost", Cost(round=topic.state.current.number, signals=list(dict.fromkeys(signals)), message=plan)
        )


def require_same_probes(topic: Topic) -> None:
    """Refuse if a probe has changed since it confirmed the defect."""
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


def fix_requirements(state: State, tests: Sequence[Check], partial: bool | None, is_last: bool) -> list[Requirement]:
    """Return what a fix has to do: turn the confirming probes, the reproduction and its own tests green.

    `partial` is None where a reviewer will say whether the reproduction may stay red.
    """
    current, is_cured = state.current, state.is_fixed
    has_second_cause = partial is not False or any(one.fix and one.fix.data.get("partial") for one in state.fixes)
    other_failures = _SECOND_CAUSE if partial else _SECOND_CAUSE[:1] if has_second_cause else ()
    lasting = [
        one._replace(is_optional=partial is not False, other_failures=other_failures)
        for one in requirements.of_reproduction(state, not is_cured, is_last)
    ] + requirements.of_tests(state, current, tests)
    stands_in = any(one.expect != "stays-green" for one in lasting)
    probes = [one._replace(stands_in=stands_in) for one in requirements.of_probes(state, current, is_last)]
    return [*probes, *lasting, *requirements.of_suites(state, current.runs("suite-before"))]


def try_fix(
    topic: Topic, candidate: Candidate, wanted: Sequence[Requirement], scope: Scope, jobs: int | None
) -> Validation:
    """Validate a fix. Raise if a run is broken, or a control has failed."""
    from libhypo.changes.validate import validate

    declared = list(scope.work)
    scope = scope._replace(work=[*declared, *judged_by_user(topic, candidate.paths)])
    with Recorder(topic, jobs) as recorder:
        found = validate(recorder, candidate, wanted, scope)
    if found.flaw:
        include = (
            f"name it too: git hypo fix -m WHAT --path {shlex.join([*candidate.paths[:20], *found.flaw.paths[:20]])}"
        )
        give_up = "archive the edits and end the round, with a note of what the cure was: git hypo retract -m WHY"
        error = refusal(found.flaw, source_option("git hypo fix -m WHAT", declared), include, give_up)
        if topic.state.phase == "repair-review" and not topic.state.solo:
            error.hint += f"\nthe fix goes back to its author with: {review_command(topic.state, 'rework', 'WHY')}"
        raise error
    if found.broken and "suite" not in found.broken.data:
        raise broken(topic, found.broken)
    if not any(one.expect in ("turns-green", "new-test") for one in wanted):
        found.trial["doubts"].append(Remark(kind="observed", about=[]))
    return found


def _observation(topic: Topic) -> list[Event]:
    """Return the observation of the present code: a red one, else the last. A defect only observed needs one."""
    state = topic.state
    observed = [run for run in state.current.runs("triage") if "check" not in run.data]
    digest = topic.sources.snapshot().digest() if observed else ""
    seen = [run for run in observed if run.data["content"] == digest and run.id not in state.waived]
    if not (seen or evidence.confirming(state, state.current) or evidence.reproduction(state)):
        raise Refused(
            "needs-evidence",
            "the defect was observed, so no command can show it fixed",
            "look again, on the code as it is now: git hypo probe --observed green --proof FILE",
        )
    return [run for run in seen if run.data["outcome"] == "red"][:1] or seen[-1:]


def _pass_cost_gate(topic: Topic, edits: Candidate, message: str) -> None:
    found = {
        signal: paths
        for signal, paths in cost_signals(topic.sources.objects, edits.changes).items()
        if signal not in topic.state.current.accepted
    }
    if found:
        what = "; ".join(f"{signal}: {first_few(paths)}" for signal, paths in found.items())
        raise_cost(topic, list(found), f"{message} ({what})")
        raise Refused("cost-gate", f"a costly fix waits for the user ({what})", rules.next_hint(topic.state))


def _require_edits(topic: Topic, edits: Candidate, named: Sequence[str]) -> None:
    if idle := [name for name in named if not any(is_under(change.path, [name]) for change in edits.changes)]:
        raise UsageError(
            "no-change",
            f"nothing has changed at {idle[0] or '.'} since the diagnosis was approved",
            "name a changed path, or leave --path out",
        )
    if edits.is_empty:
        others = f"; left by runs, or ignored before: {first_few(edits.left_out)}" if edits.left_out else ""
        raise Refused(
            "no-change",
            f"nothing has changed since the diagnosis was approved{others}",
            f"edit the code in {topic.root}, then: git hypo fix -m WHAT" + (" (--path adds a file)" if others else ""),
        )


def _whole_tests(topic: Topic, base: Base, test: Check | None, test_paths: Sequence[str]) -> list[str]:
    """Tests that were begun before the diagnosis was approved, and join the fix whole.

    Those are the regression test's files, a probe's where the fix goes on with it, and any beside a fix that was tried
    first. Work from before the topic stays out, unless git has never had the file.
    """
    probes = {
        path for run in evidence.confirming(topic.state, topic.state.current) for path in run.data.get("inputs", ())
    }
    continued = [
        path for path in probes & base.fingerprints.keys() if base.fingerprints[path] != fingerprint(topic.root, path)
    ]
    was_tried = any("without" in run.data for run in evidence.confirming(topic.state, topic.state.current))
    if was_tried and topic.has_own_worktree:
        continued += base.fingerprints
    named = [*filter(is_test, named_files(topic, test) if test else ()), *test_paths]
    older = topic.state.start.data["dirty"]
    tracked = Objects(topic.checkout.exact).committed("HEAD", [path for path in named if path in older])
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
    partial: bool | None = None,
) -> Event:
    """Record the attempt, with runs that may be green or not. `require_green` tells which.

    `source` are judges that are themselves at fault. `partial` says beforehand whether the reproduction may stay red.
    """
    allow(topic, "attempt")
    require_same_probes(topic)
    base, number = base_of_fix(topic), topic.state.current.number
    tried = collect(topic.sources, base, named, _whole_tests(topic, base, test, test_paths))
    _require_edits(topic, tried, named)
    _pass_cost_gate(topic, tried, message)
    runs = _observation(topic)
    ensure_baseline(topic, jobs)
    scope = scope_of(topic, tried)._replace(work=source, test_paths=test_paths, defers_suite=True, finds_risks=True)
    wanted = fix_requirements(topic.state, [test] if test else [], partial, False)
    found = try_fix(topic, tried, wanted, scope._replace(is_judged_alone=bool(partial)), jobs)
    runs += found.runs
    with writing(topic) as draft:
        final = collect_again(topic.sources, tried, "the fix", str(FIX))
        _require_edits(topic, final, ())
        files = submit(topic, final, may_be_kept=not evidence.why_not_fixed(topic.state, runs, partial=True))
        current = topic.state.rounds[number]
        name = attempt_name(topic, current.name, f"attempt{len(current.attempts) + 1}")
        attempt = Attempt(
            round=number,
            message=message,
            files=files,
            patch=store_patch(draft, base, final.changes, name, final.whole),
            runs=[run.id for run in runs],
            named=list(named),
            also=list(final.whole),
            source=list(source),
            left_out=final.left_out,
            trial=found.trial,
        )
        if test_paths:
            attempt["tests"] = list(test_paths)
        if filtered := filtered_paths(topic.sources, final.changes):
            attempt["exact"] = store_exact(draft, filtered, current.name)
        return draft.add("attempt", attempt)


def require_green(topic: Topic, attempt: Event, partial: bool = False) -> None:
    if lacking := evidence.why_not_fixed(topic.state, topic.state.cited(attempt.data), partial):
        raise Negative("not-fixed", f"the attempt is recorded, but {lacking}", rules.next_hint(topic.state))
