"""The reviewer's step. Approval runs the evidence again, and then commits."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from libhypo.changes.base import base_of_fix, save_base
from libhypo.changes.candidate import Candidate, changes_of, collect, require_same
from libhypo.changes.carried import scope_of
from libhypo.changes.consent import require_consent, require_consent_to_fix
from libhypo.changes.rollback import plan_rollback, to_roll_back
from libhypo.changes.settle import keep
from libhypo.changes.terms import Validation
from libhypo.changes.tried import Tried, tried_edits
from libhypo.errors import Negative, Refused, first_few
from libhypo.evidence import inputs
from libhypo.evidence.bench import RATE, Count
from libhypo.evidence.broken import broken
from libhypo.evidence.clean import rerun_clean
from libhypo.evidence.record import Recorder, measure
from libhypo.evidence.suite import measure_suite
from libhypo.git import commits
from libhypo.git.objects import Change
from libhypo.loop.baseline import ensure_baseline
from libhypo.loop.diagnosis import bound_probes
from libhypo.loop.repair import fix_requirements, require_same_probes, try_fix
from libhypo.protocol import evidence, repeats, rules
from libhypo.protocol.events import Decision, Event, Review
from libhypo.protocol.guide import review_command
from libhypo.protocol.ids import short
from libhypo.protocol.requirements import suite_check, tests_in
from libhypo.source.path_kinds import is_under
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic
from libhypo.topic.writing import allow, writing
from libhypo.views.labels import fix_result, round_summary

_JUDGING = ("rerun", "repro", "test", "suite", "triage")  # roles whose red counts against an attempt


def review(
    topic: Topic,
    decision: Decision,
    learning: str,
    partial: bool = False,
    jobs: int | None = None,
    then: Callable[[Draft], None] | None = None,
) -> Event:
    """Record a review. Approval runs the evidence again first. `then` adds to the same atomic step."""
    allow(topic, "review")
    state, current = topic.state, topic.state.current
    rules.require_reviewer(state, topic.actor)
    subject = current.attempts[-1] if state.phase == "repair-review" else current.of_kind("verdict")[-1]
    data = Review(round=current.number, of=subject.id, decision=decision, message=learning, runs=[])
    is_fix = subject.kind == "attempt"
    if partial:
        data["partial"] = True
    if not is_fix and (partial or decision == "fail"):
        rules.check(state, "review", data, topic.actor)
    needs: Sequence[Change] = ()
    if decision == "approve":
        if is_fix:
            found = _check_fix(topic, subject, partial, jobs)
            runs, needs, data["trial"] = found.runs, found.needs, found.trial
        else:
            runs = _check_diagnosis(topic, subject, jobs)
        data["runs"] = [run.id for run in runs]
        if partial and not evidence.why_not_fixed(topic.state, runs, partial=False) and evidence.reproduction(state):
            del data["partial"]  # the reproduction is green, so nothing is left over
    with writing(topic) as draft:
        rules.require_subject(topic.state, subject.id)
        if decision == "approve":
            (_submitted if is_fix else _require_same_diagnosis)(topic, subject)
        event = _record_fix(draft, subject, data, needs) if is_fix else _record_diagnosis(draft, subject, data)
        if then:
            then(draft)
        return event


def _does_not_hold(topic: Topic, why: str) -> Negative:
    state = topic.state
    hint = str(review_command(state, "rework", "WHY")) if state.phase == "diagnosis-review" else rules.next_hint(state)
    later = takewhile(lambda event: event.kind != "attempt", reversed(state.events.values()))
    reds = (run for run in later if run.kind == "run" and run.data["outcome"] == "red" and run.id not in state.waived)
    if state.phase == "repair-review" and (red := next((run for run in reds if run.data["role"] in _JUDGING), None)):
        hint += f"\nif an outage caused it, the user can say so: git hypo probe --withdraw {short(red.id)} -m WHY"
    return Negative("does-not-hold", f"not approved: {why}", hint, reason=why)


def _require_same_diagnosis(topic: Topic, verdict: Event) -> None:
    runs = topic.state.cited(verdict.data)
    if runs and (moved := inputs.moved(verdict.data["probes"], bound_probes(topic, runs))):
        raise Refused(
            "probe-changed",
            f"{first_few(moved)} changed after the verdict was submitted",
            "put it back, or send the verdict back: git hypo review rework -m WHY",
        )


def _check_diagnosis(topic: Topic, verdict: Event, jobs: int | None) -> list[Event]:
    _require_same_diagnosis(topic, verdict)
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
        count = Count(repeats.probe_runs(state, check))
        if is_true and repeats.needs_own_rate(state, claimed):
            count = RATE._replace(tries=max(count.tries, RATE.tries))
        runs.append(
            run := _rerun(topic, claimed, count, jobs) if is_true else measure(topic, "rerun", check, count, jobs)
        )
        if run.data["outcome"] == "broken":
            raise broken(topic, run)
        if run.data["outcome"] != claimed.data["outcome"]:
            raise _does_not_hold(
                topic,
                f"run {short(claimed.id)} was {claimed.data['outcome']}, and its probe is {run.data['outcome']} now",
            )
    if is_true and (suite := suite_check(state.framing)) and not _tried(topic, runs):
        measure_suite(topic, suite, [*runs, *filter(None, [topic.state.baseline])])
    return runs


def _tried(topic: Topic, runs: Sequence[Event]) -> Tried | None:
    """Return the edits that a confirming probe is green with, if there are any."""
    marked = [run.data for run in runs if "without" in run.data]
    tried = tried_edits(topic, marked[0]["check"]) if marked else None
    return tried and tried.only({path for run in marked for path in run["without"]})


def _rerun(topic: Topic, claimed: Event, count: Count, jobs: int | None) -> Event:
    """Run a red probe again: in a clean checkout, as the fix will be, and if it differs there in the worktree."""
    check = claimed.data["check"]
    with Recorder(topic, jobs) as recorder:
        if tried := _tried(topic, [claimed]):
            found = recorder.run("rerun", recorder.variant(check, tried.without), count)
            return recorder.record(found.having(without=claimed.data["without"]))
        return recorder.measure("rerun", check, count) if "on" in check else rerun_clean(recorder, claimed, count)


def _record_diagnosis(draft: Draft, verdict: Event, data: Review) -> Event:
    topic, finding = draft.topic, verdict.data["finding"]
    if data["decision"] != "approve":
        return draft.add("review", data)
    if finding == "true":
        tried = _tried(topic, topic.state.cited(data))
        data["base"] = save_base(topic, verdict.id, tried.edits if tried else None)
    event = draft.add("review", data)
    if loose := [path for path in verdict.data["probes"] if path in data.get("base", {}).get("dirty", ())]:
        topic.listener.notice(
            f"the probe's {first_few(loose)} is not committed with this diagnosis, so no other clone can run it; "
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


def _submitted(topic: Topic, attempt: Event) -> Candidate:
    """Return the edits under review. Refuse if they, or the probes, are no longer as they were submitted."""
    require_same_probes(topic)
    submitted = changes_of(attempt.data["files"])
    # A merge that is under way has changed other files, and those are not the author's.
    is_merging = commits.under_way(topic.checkout)
    named = [change.path for change in submitted] if is_merging else attempt.data["named"]
    found = collect(topic.sources, base_of_fix(topic), named, attempt.data["also"])
    hint = "put it back, or send the fix back to be submitted again: git hypo review rework -m WHY"
    require_same(submitted, found.changes, "after the fix was submitted", hint)
    return found._replace(others=[]) if is_merging else found


def _check_fix(topic: Topic, attempt: Event, partial: bool, jobs: int | None) -> Validation:
    """Try the fix again. The runs that are returned are all that the approval rests on."""
    state, data, candidate = topic.state, attempt.data, _submitted(topic, attempt)
    if why := evidence.against_attempt(state, partial):
        raise _does_not_hold(topic, why)
    require_consent_to_fix(topic, attempt)
    scope = scope_of(topic, candidate)._replace(
        subject=attempt.id,
        is_judged_alone=partial,
        work=data["source"],
        test_paths=data.get("tests", ()),
        needs=data.get("trial", {}).get("needs", ()),
    )
    found = try_fix(topic, candidate, fix_requirements(state, tests_in(state, attempt), partial, True), scope, jobs)
    runs = [*(run for run in state.cited(data) if run.data["role"] == "triage"), *found.runs]
    if why := evidence.why_not_fixed(topic.state, runs, partial) or evidence.against_attempt(topic.state, partial):
        raise _does_not_hold(topic, why)
    if not found.is_met:
        raise broken(topic, found.broken or runs[-1])
    require_consent(topic, [change.path for change in found.needs if change.path not in scope.older])
    return found._replace(runs=runs)


def _record_fix(draft: Draft, attempt: Event, data: Review, needs: Sequence[Change]) -> Event:
    topic, current = draft.topic, draft.topic.state.current
    body = [attempt.data["message"], current.claim]
    if data["decision"] == "fail" and current.strikes + 1 >= rules.STRIKES:
        base = base_of_fix(topic)
        own = to_roll_back(topic, base, [file["path"] for file in attempt.data["files"]], attempt.data["named"])
        plan = plan_rollback(draft, base, own, attempt.data["patch"], current.name)
        data["rollback"] = plan.record
        event = draft.add("review", data)
        plan.commit(
            draft, "fix-failed", round_summary(topic.state, "fix-failed"), [current.claim, event.data["message"]]
        )
        return event
    event = draft.add("review", data)
    if data["decision"] == "approve":
        summary = round_summary(topic.state, fix_result(data))
        keep(draft, attempt.data["files"], "fix", summary, body, needs, attempt.data["also"])
    return event
