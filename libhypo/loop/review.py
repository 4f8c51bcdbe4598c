"""The reviewer's step. Approval runs the evidence again, and then commits the node."""

from collections.abc import Callable

from libhypo.errors import Negative, Refused
from libhypo.git import commits
from libhypo.loop import content
from libhypo.loop.baseline import ensure_baseline
from libhypo.loop.diagnosis import bound_probes
from libhypo.loop.edits import changes_of, edits_since, private_objects
from libhypo.loop.measure import RATE, allow, broken, measure
from libhypo.loop.origin import origin_of_fix, save_origin
from libhypo.loop.repair import require_same_probes, try_fix
from libhypo.loop.rollback import plan_rollback
from libhypo.loop.suite import run_suite, suite_after_fix, suite_check
from libhypo.protocol import evidence, repeats, rules
from libhypo.protocol.events import Decision, Event, Review
from libhypo.protocol.ids import short
from libhypo.runs.series import Plan
from libhypo.source.path_kinds import is_under
from libhypo.topic.draft import Draft, check_event
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.labels import round_summary


def review(
    topic: Topic,
    decision: Decision,
    learning: str,
    partial: bool = False,
    jobs: int | None = None,
    then: Callable[[Draft], None] | None = None,
) -> Event:
    """`then` adds to the same atomic step."""
    allow(topic, "review")
    state, current = topic.state, topic.state.current
    rules.require_reviewer(state, topic.actor)
    subject = current.attempts[-1] if state.phase == "repair-review" else current.of_kind("verdict")[-1]
    data = Review(round=current.number, of=subject.id, decision=decision, message=learning, runs=[])
    is_fix = subject.kind == "attempt"
    if partial:
        data["partial"] = True
    if not is_fix and (partial or decision == "fail"):
        check_event(state, "review", data, topic.actor)
    require_unmoved = _require_same_attempt if is_fix else _require_same_diagnosis
    if decision == "approve":
        require_unmoved(topic, subject)
        runs = _check_fix(topic, subject, partial, jobs) if is_fix else _check_diagnosis(topic, subject, jobs)
        data["runs"] = [run.id for run in runs]
        if partial and not evidence.shortfall(topic.state, runs, partial=False) and evidence.reproduction(state):
            del data["partial"]  # the reproduction is green, so nothing is left over
    with writing(topic) as draft:
        rules.require_subject(topic.state, subject.id)
        if decision == "approve":
            require_unmoved(topic, subject)
        event = (_record_fix if is_fix else _record_diagnosis)(draft, subject, data)
        if then:
            then(draft)
        return event


def _does_not_hold(topic: Topic, why: str) -> Negative:
    who = "" if topic.state.solo else " --as REVIEWER"
    hint = f"git hypo review rework{who} -m WHY" if topic.state.phase == "diagnosis-review" else None
    return Negative("does-not-hold", f"not approved: {why}", hint or rules.way_forward(topic.state))


def _require_same_diagnosis(topic: Topic, verdict: Event) -> None:
    runs = topic.state.cited(verdict.data)
    if runs and (moved := content.moved(verdict.data["probes"], bound_probes(topic, runs))):
        raise Refused(
            "probe-changed",
            f"{', '.join(moved[:5])} changed after the verdict was submitted",
            "put it back, or send the verdict back: git hypo review rework -m WHY",
        )


def _check_diagnosis(topic: Topic, verdict: Event, jobs: int | None) -> list[Event]:
    if evidence.is_contradicted(topic.state.current):
        raise _does_not_hold(topic, "a probe was red when it was run again")
    is_true = verdict.data["finding"] == "true"
    if is_true:
        ensure_baseline(topic, jobs, or_broken=True)
    state, runs = topic.state, []
    for claimed in state.cited(verdict.data):
        if not (check := claimed.data.get("check")):
            runs.append(claimed)
            continue
        plan = Plan(repeats.probe_runs(state, check))
        if is_true and repeats.needs_own_rate(state, claimed):
            plan = RATE._replace(tries=max(plan.tries, RATE.tries))
        runs.append(run := measure(topic, "rerun", check, plan, jobs))
        if run.data["outcome"] == "broken":
            raise broken(topic, run)
        if run.data["outcome"] != claimed.data["outcome"]:
            raise _does_not_hold(
                topic,
                f"run {short(claimed.id)} was {claimed.data['outcome']}, and its probe is {run.data['outcome']} now",
            )
    if is_true and (suite := suite_check(topic)):
        run_suite(topic, "suite-before", suite)
    return runs


def _record_diagnosis(draft: Draft, verdict: Event, data: Review) -> Event:
    topic, finding = draft.topic, verdict.data["finding"]
    if data["decision"] != "approve":
        return draft.add("review", data)
    if finding == "true":
        data["base"] = save_origin(topic, verdict.id)
    event = draft.add("review", data)
    if loose := [path for path in verdict.data["probes"] if path in data.get("base", {}).get("dirty", ())]:
        topic.listener.notice(
            f"the probe's {', '.join(loose[:5])} is not committed with this node, so no other clone can run it; "
            "code in the folder of git hypo path --probes is"
        )
    reviewed = [path for path in verdict.data["probes"] if is_under(path, topic.archive) and verdict.data["runs"]]
    draft.commit(
        "diag",
        round_summary(topic.state, finding),
        [topic.state.current.claim, verdict.data["message"]],
        reviewed=reviewed,
    )
    return event


def _require_same_attempt(topic: Topic, attempt: Event) -> None:
    require_same_probes(topic)
    data = attempt.data
    submitted = {change.path: change.new for change in changes_of(data["files"])}
    # A merge that is under way has changed other files, and those are not the author's.
    named = list(submitted) if commits.under_way(topic.checkout) else data["named"]
    with private_objects(topic) as objects:
        found = edits_since(topic, origin_of_fix(topic), objects, named, data["also"]).changes
    present = {change.path: change.new for change in found}
    if moved := sorted({path for path, _ in submitted.items() ^ present.items()}):
        raise Refused(
            "attempt-changed",
            f"{', '.join(moved[:5])} changed after the fix was submitted",
            "put it back, or send the fix back to be submitted again: git hypo review rework -m WHY",
        )


def _check_fix(topic: Topic, attempt: Event, partial: bool, jobs: int | None) -> list[Event]:
    from libhypo.capabilities.guard.gate import require_fix_accepted

    if why := evidence.against_attempt(topic.state, partial):
        raise _does_not_hold(topic, why)
    require_fix_accepted(topic, attempt)
    cited = topic.state.cited(attempt.data)
    runs = [run for run in cited if run.data["role"] in ("triage", "test-before")]
    runs += try_fix(topic, [run.data["check"] for run in cited if run.data["role"] == "test"], jobs)
    if why := evidence.shortfall(topic.state, runs, partial):
        raise _does_not_hold(topic, why)
    if suite := suite_after_fix(topic):
        runs.append(suite)
        if suite.data["suite"]["result"] == "regression":
            why = evidence.against_attempt(topic.state, partial)
            raise _does_not_hold(topic, why) if why else broken(topic, suite)
    return runs


def _record_fix(draft: Draft, attempt: Event, data: Review) -> Event:
    topic, current = draft.topic, draft.topic.state.current
    changes, body = changes_of(attempt.data["files"]), [attempt.data["message"], current.claim]
    if data["decision"] == "fail" and current.strikes + 1 >= rules.STRIKES:
        plan = plan_rollback(draft, origin_of_fix(topic), changes, attempt.data["patch"], current.name)
        data["rollback"] = plan.record
        event = draft.add("review", data)
        plan.commit(
            draft, "fix-failed", round_summary(topic.state, "fix-failed"), [current.claim, event.data["message"]]
        )
        return event
    event = draft.add("review", data)
    if data["decision"] == "approve":
        draft.commit(
            "fix",
            round_summary(topic.state, "partly fixed" if data.get("partial") else "fixed"),
            body,
            [change._replace(old=None) if change.path in attempt.data["also"] else change for change in changes],
            [change.path for change in changes],
        )
    return event
