"""Try a unit's edits, review them or drop them. Each step keeps them, reverts them or leaves them."""

import shlex
from collections.abc import Sequence

from libhypo.capabilities.units import rules, views
from libhypo.capabilities.units.base import present_base
from libhypo.capabilities.units.checks import require_checks_untouched
from libhypo.capabilities.units.events import Drop, Review, Try
from libhypo.capabilities.units.judgment import CAUSES, UnitResult, done_check, judge
from libhypo.capabilities.units.plan import Unit, base_of, plan_of
from libhypo.capabilities.units.planning import begin_step, require_unmoved
from libhypo.capabilities.units.requirements import requirements_of
from libhypo.capabilities.units.rules import ADD_UNIT
from libhypo.changes import rollback
from libhypo.changes.archive import attempt_name, store_patch
from libhypo.changes.candidate import Candidate, changes_of, collect, collect_again, require_same
from libhypo.changes.carried import scope_of
from libhypo.changes.consent import judged_by_user, require_consent
from libhypo.changes.refusals import refusal
from libhypo.changes.settle import keep, submit
from libhypo.changes.terms import Validation
from libhypo.errors import Negative, Refused, first_few
from libhypo.evidence.broken import broken
from libhypo.evidence.check_files import named_files
from libhypo.evidence.record import Recorder
from libhypo.git.objects import Change
from libhypo.protocol.events import Decision, Event
from libhypo.protocol.ids import short
from libhypo.protocol.rules import next_hint
from libhypo.source.base import Base
from libhypo.source.path_kinds import is_test
from libhypo.topic.capability import DecisionRow
from libhypo.topic.draft import Draft
from libhypo.topic.owed import give_up_rejected
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.labels import labels_of


def present_edits(topic: Topic, named: Sequence[str] = ()) -> Candidate:
    base = present_base(topic)
    if base is None:
        raise topic.history.damaged("a unit was tried in a plan with no base")
    return collect(topic.sources, base, named)


def _scripts(topic: Topic, unit: Unit, work: Candidate) -> list[str]:
    """Return the edited scripts that the check names. An edit to one that is its own has been refused by now."""
    return [path for path in named_files(topic, unit.check) if not is_test(path) and path in work.paths]


def _validated(topic: Topic, unit: Unit, work: Candidate, is_review: bool, jobs: int | None) -> Validation:
    """Run what judges a unit's edits. Raise for a flaw that the runs do not show."""
    from libhypo.changes.validate import validate

    done = done_check(topic.state)
    goal = named_files(topic, done) if done else ()  # it cannot pass yet, so no run could show that it needs them
    scope = scope_of(topic, work)._replace(
        subject=unit.origin,
        work=[*unit.terms.get("subjects", ()), *_scripts(topic, unit, work), *judged_by_user(topic, work.paths)],
        test_paths=unit.terms.get("check_paths", ()),
        needs=[*goal, *(unit.tries[-1].data.get("trial", {}).get("needs", ()) if is_review else ())],
        finds_risks=not is_review,
        is_judged_alone=True,
    )
    is_last = is_review or not rules.needs_review(topic.state)
    with Recorder(topic, jobs) as recorder:
        found = validate(recorder, work, requirements_of(topic.state, unit, is_last), scope)

    def declare(paths: Sequence[str]) -> str:
        return f"git hypo unit set {unit.id} {' '.join(f'--subject {shlex.quote(path)}' for path in paths[:50])} -m WHY"

    if found.flaw and found.flaw.code != "passes-without":
        include = f"name it too: git hypo unit try {unit.id} --path PATH…"
        raise refusal(found.flaw, declare, include, f"git hypo unit drop {unit.id} -m WHY")
    if found.is_met and is_last:
        require_consent(topic, [change.path for change in found.needs if change.path not in scope.older])
    return found


def _require_edits(topic: Topic, unit: Unit, work: Candidate) -> None:
    """Refuse a try with no edits. A guard that holds needs none."""
    if work.is_empty and not unit.holds:
        others = f"; left out: {first_few(work.left_out)}" if work.left_out else ""
        raise Refused(
            "no-change",
            f"there are no edits for {unit.id} to measure{others}",
            f"edit the code in {topic.root}, then: git hypo unit try {unit.id}"
            + (" (--path adds a file)" if others else "")
            + f"\nif nothing is left to do: git hypo unit drop {unit.id} -m WHY",
        )


def _archive(
    draft: Draft, unit: Unit, base: Base, attempt: Try, data: Try | Review | Drop
) -> rollback.RollbackPlan | None:
    """File the patch with the failed fixes, and plan the rollback, if there is any to make. Both go into `data`."""
    topic = draft.topic
    changes = rollback.to_roll_back(topic, base, [file["path"] for file in attempt["files"]], attempt["named"])
    if all(change.old == change.new for change in changes):
        return None
    data["patch"] = store_patch(draft, base, changes, topic.layout.failed_fix(f"U{unit.number:02}", "-{}"))
    plan = rollback.plan_rollback(draft, base, changes, data["patch"], topic.state.node(0))
    data["rollback"] = plan.record
    return plan


def _conclude(
    draft: Draft, event: Event, why: str, undo: rollback.RollbackPlan | None, needs: Sequence[Change]
) -> None:
    """Write the step's trail row, and ask for its commit."""

    state, data = draft.topic.state, event.data
    unit = plan_of(state).unit(data["unit"])
    evidence = [f"run {short(run)}" for run in data.get("runs", ())]
    if patch := data.get("patch") or (unit.tries[-1].data.get("patch") if event.kind == "units.review" else None):
        evidence.append(draft.topic.path(patch["path"]))
    evidence = evidence or [f"run {short(unit.before.id)}"]
    draft.log_decision(DecisionRow(unit.id, unit.title, why, ", ".join(evidence), views.result_of(event)))
    summary, body = f"{unit.id} {labels_of(state)(unit.status)}", [unit.title, data["message"]]
    if undo:
        undo.commit(draft, "unit-failed" if unit.is_open else "board", summary, body)
    elif unit.status == "verified":
        keep(draft, unit.tries[-1].data["files"], "unit", summary, body, needs)
    elif unit.status in ("not-verified", "dropped"):
        draft.commit("board", summary, body)


def try_unit(
    topic: Topic, name: str | None = None, message: str = "", named: Sequence[str] = (), jobs: int | None = None
) -> Event:
    """Record the try, whatever its result. `require_verified` tells which."""
    seen, plan = begin_step(topic), plan_of(topic.state)
    unit = plan.unit(name) if name else plan.next_unit()
    if unit is None:
        raise Refused("no-open-unit", "no unit is open", next_hint(topic.state) if plan.units else ADD_UNIT)
    rules.require_triable(topic.state, unit)
    is_reviewed = rules.needs_review(topic.state)
    tried = present_edits(topic, named)
    require_checks_untouched(topic, unit, tried)
    _require_edits(topic, unit, tried)
    if not is_reviewed:
        require_consent(topic, tried.paths)
    validation = _validated(topic, unit, tried, False, jobs)
    runs, needs = validation.runs, validation.needs
    with writing(topic) as draft:
        require_unmoved(topic, seen)
        unit = plan_of(topic.state).unit(unit.number)
        work = collect_again(topic.sources, tried, unit.id, f"git hypo unit try {unit.id}")
        _require_edits(topic, unit, work)
        found = judge(topic.state, unit, runs)
        data = Try(
            unit=unit.number,
            message=message,
            result="in-review" if is_reviewed and found.result == "verified" else found.result,
            cause=found.cause,
            runs=[run.id for run in runs],
            head=topic.checkout.exact.text("rev-parse", "HEAD"),
            files=submit(topic, work, may_be_kept=found.result == "verified"),
            named=list(named),
            left_out=work.left_out,
        )
        if found.result == "verified":
            data["trial"], data["work"] = validation.trial, _scripts(topic, unit, work)
            work.base.save_ignored_again(topic.sources)
        undo = _archive(draft, unit, work.base, data, data) if found.result == "not-verified" else None
        if work.changes and not undo:
            label = f"U{unit.number:02}-try{len(unit.tries) + 1}"
            data["patch"] = store_patch(draft, work.base, work.changes, attempt_name(topic, topic.state.node(0), label))
        event = draft.add("units.try", data)
        tr = labels_of(topic.state)
        _conclude(
            draft, event, tr.colon.join(filter(None, (message, views.cause_of(topic.state, event, tr)))), undo, needs
        )
        return event


def _next_hint(topic: Topic, unit: Unit, found: UnitResult) -> str:
    again, drop = f"git hypo unit try {unit.id}", f"git hypo unit drop {unit.id} -m WHY"
    other = f"give it a check that fails without the change: git hypo unit set {unit.id} --check COMMAND -m WHY"
    if found.cause == "broken-run" and found.run:
        return broken(topic, found.run, f"git hypo unit set {unit.id} --timeout").hint
    if found.cause == "within-noise":
        return f"make a larger difference, or measure more: git hypo unit set {unit.id} --repeat 25 -m WHY\nor: {drop}"
    if found.cause == "never-failed":
        return f"if these edits add its tests, record those on their own: git hypo unit set {unit.id} -m WHY\n{other}"
    if found.cause == "already-passes":
        return f"{other}\nif it only has to stay green: git hypo unit set {unit.id} --guard -m WHY"
    return f"make another change, then: {again}\nor: {drop}"


def require_verified(topic: Topic, event: Event) -> None:
    state, result = topic.state, event.data["result"]
    if result in ("verified", "in-review"):
        return
    unit = plan_of(state).unit(event.data["unit"])
    message = f"{unit.id} is {views.result_of(event)}: {views.cause_of(state, event)}"
    if "patch" in event.data:
        message += "; the edits are archived and reverted" if "rollback" in event.data else "; the edits stay"
    raise Negative(result, message, _next_hint(topic, unit, judge(state, unit, state.cited(event.data))))


def _approved(topic: Topic, unit: Unit, jobs: int | None) -> Validation:
    attempt = unit.tries[-1].data
    way_back = "git hypo review rework --as REVIEWER -m WHY"
    unmoved = (changes_of(attempt["files"]), f"after {unit.id} was tried", f"put it back, or send it back: {way_back}")
    work = present_edits(topic, attempt["named"])
    require_same(work.changes, *unmoved)
    require_checks_untouched(topic, unit, work)
    require_consent(topic, work.paths)
    hint = f"git hypo review fail --as REVIEWER -m WHY, or {way_back}"
    if red := rules.red_since_try(topic.state, unit):
        raise Negative("does-not-hold", f"not approved: run {short(red.id)} was red on this try", hint)
    validation = _validated(topic, unit, work, True, jobs)
    found = judge(topic.state, unit, validation.runs)
    if found.cause == "broken-run" and found.run:
        raise broken(topic, found.run)
    if found.result != "verified":
        raise Negative("does-not-hold", f"not approved: when {unit.id} was run again, {CAUSES[found.cause]}", hint)
    require_same(collect(topic.sources, work.base, work.named).changes, *unmoved)
    return validation


def _record(
    topic: Topic, kind: str, data: Review | Drop, seen: int, back_to: Base | None, needs: Sequence[Change] = ()
) -> Event:
    """Record a review or a drop. With a base to go `back_to`, the last try's edits are archived and reverted."""
    with writing(topic) as draft:
        require_unmoved(topic, seen)
        unit, undo = plan_of(topic.state).unit(data["unit"]), None
        if back_to and "patch" in (attempt := unit.tries[-1].data):
            undo = _archive(draft, unit, back_to, attempt, data)
        event = draft.add(kind, data)
        _conclude(draft, event, data["message"], undo, needs)
        return event


def review_unit(topic: Topic, decision: Decision, learning: str, jobs: int | None = None) -> Event:
    """Review a unit: `approve` runs it again and commits, `rework` leaves the edits, and `fail` reverts them."""
    seen = begin_step(topic, is_review=True)
    unit = rules.require_reviewer(topic.state, topic.actor)
    data = Review(unit=unit.number, of=unit.tries[-1].id, decision=decision, message=learning, runs=[])
    if decision == "approve":
        validation = _approved(topic, unit, jobs)
        data["runs"], data["trial"] = [run.id for run in validation.runs], validation.trial
        return _record(topic, "units.review", data, seen, None, validation.needs)
    return _record(topic, "units.review", data, seen, present_base(topic) if decision == "fail" else None)


def drop_unit(topic: Topic, name: str | int, why: str) -> Event:
    """Edits that its last try left in place are archived and reverted, so that no other unit inherits them."""
    if approval := plan_of(topic.state).unit(name).settled_by:
        with writing(topic, commits=False) as draft:
            give_up_rejected(draft, approval.id)
    seen, plan = begin_step(topic, is_review=True), plan_of(topic.state)
    unit, base = plan.unit(name), None
    rules.require_open(topic.state, unit)
    data = Drop(unit=unit.number, message=why)
    if base_of(topic.state) and unit in (plan.in_progress, plan.next_unit()):
        attempt = unit.tries[-1].data if unit is plan.in_progress else {}
        work = present_edits(topic, attempt.get("named", ()))
        if attempt and set(changes_of(attempt["files"])) <= set(work.changes):
            base = work.base
        if left := set(work.changes) - set(changes_of(attempt["files"]) if base else ()):
            paths = first_few(sorted(change.path for change in left))
            topic.listener.notice(f"edits that were never tried stay, and will count for the next unit: {paths}")
    return _record(topic, "units.drop", data, seen, base)
