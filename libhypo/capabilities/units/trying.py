"""Try a unit's edits, review them or drop them. Each step keeps them, reverts them or leaves them."""

from collections.abc import Sequence
from typing import NamedTuple

from libhypo.capabilities.units import rules, views
from libhypo.capabilities.units.checks import require_checks_untouched
from libhypo.capabilities.units.events import Drop, Review, Try
from libhypo.capabilities.units.judgment import CAUSES, UnitResult, judge
from libhypo.capabilities.units.plan import Unit, base_of, plan_of
from libhypo.capabilities.units.planning import begin_step, require_accepted, require_unmoved
from libhypo.capabilities.units.source import present_origin, to_revert
from libhypo.capabilities.units.trial import run_trial
from libhypo.errors import Negative, Refused
from libhypo.git.objects import Change, Objects
from libhypo.git.patches import make_patch
from libhypo.ledger import files
from libhypo.loop import rollback
from libhypo.loop.edits import changes_of, describe, edits_since, private_objects, require_separable, store_patch
from libhypo.loop.measure import broken
from libhypo.loop.origin import Origin
from libhypo.protocol.events import Decision, Event
from libhypo.protocol.guide import ADD_UNIT
from libhypo.protocol.ids import short
from libhypo.topic.draft import Draft
from libhypo.topic.leftovers import Leftovers
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.labels import labels_of


class _Work(NamedTuple):
    """The present edits, as one unit's."""

    origin: Origin
    changes: list[Change]
    left_out: list[str]
    others: list[Change]  # edits that the named paths leave out

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self.changes]


def _work(topic: Topic, objects: Objects, named: Sequence[str], origin: Origin | None = None) -> _Work:
    origin = origin or present_origin(topic, objects)
    if origin is None:
        raise topic.history.damaged("a unit was tried in a plan with no base")
    edits = edits_since(topic, origin, objects, named)
    others = edits_since(topic, origin, objects).changes if named and edits.left_out else []
    paths = {change.path for change in edits.changes}
    return _Work(origin, *edits, [change for change in others if change.path not in paths])


def _require_same(then: Sequence[Change], now: Sequence[Change], when: str, hint: str) -> None:
    if moved := sorted({path for path, _ in {(c.path, c.new) for c in then} ^ {(c.path, c.new) for c in now}}):
        raise Refused("attempt-changed", f"{', '.join(moved[:5])} changed {when}", hint)


def _require_edits(topic: Topic, unit: Unit, work: _Work) -> None:
    """A guard that holds needs none."""
    if all(change.old == change.new for change in work.changes) and not unit.holds:
        others = f"; left out: {', '.join(work.left_out[:5])}" if work.left_out else ""
        raise Refused(
            "no-change",
            f"there are no edits for {unit.id} to measure{others}",
            f"edit the code in {topic.root}, then: git hypo unit try {unit.id}"
            + (" (--path adds a file)" if others else "")
            + f"\nif nothing is left to do: git hypo unit drop {unit.id} -m WHY",
        )


def _archive(
    draft: Draft, objects: Objects, unit: Unit, origin: Origin, edits: Sequence[Change], data: Try | Review | Drop
) -> rollback.Plan | None:
    """File the patch with the failed fixes, and plan the rollback, if there is any to make. Both go into `data`."""
    topic = draft.topic
    origin, changes = to_revert(topic, objects, origin, edits)
    if spared := sorted(change.path for change in set(edits) - set(changes) if change.old != change.new):
        topic.listener.notice(f"what was committed by hand stays: {', '.join(spared[:5])}")
    if not changes:
        return None
    if "result" in data:
        patch = make_patch(objects, changes)
    else:  # if the try's patch is lost or does not fit, the rollback archives the edits anew
        patch = topic.read(unit.tries[-1].data["patch"]["path"]) or b""
    name = topic.layout.failed_fix(f"U{unit.number:02}", f"-{files.checksum(patch)[:8]}")
    data["patch"] = draft.store(name, patch)
    plan = rollback.plan_rollback(draft, origin, changes, data["patch"], topic.state.node(0))
    data["rollback"] = plan.record
    return plan


def _conclude(draft: Draft, event: Event, why: str, undo: rollback.Plan | None) -> None:
    """Write the step's trail row, and ask for its commit."""
    from libhypo.capabilities.trail.topics import draft_row

    state, data = draft.topic.state, event.data
    unit = plan_of(state).unit(data["unit"])
    evidence = [f"run {short(run)}" for run in data.get("runs", ())]
    if patch := data.get("patch") or (unit.tries[-1].data.get("patch") if event.kind == "units.review" else None):
        evidence.append(draft.topic.path(patch["path"]))
    evidence = evidence or [f"run {short(unit.before.id)}"]
    draft_row(draft, unit.id, unit.title, why, ", ".join(evidence), views.result_of(event))
    summary, body = f"{unit.id} {labels_of(state)(unit.status)}", [unit.title, data["message"]]
    if undo:
        undo.commit(draft, "unit-failed" if unit.is_open else "board", summary, body)
    elif unit.status == "verified":
        changes = changes_of(unit.tries[-1].data["files"])
        draft.commit("unit", summary, body, changes, [change.path for change in changes])
    elif unit.status in ("not-verified", "dropped"):
        draft.commit("board", summary, body)


def try_unit(
    topic: Topic, name: str | None = None, message: str = "", named: Sequence[str] = (), jobs: int | None = None
) -> Event:
    """Record the try, whatever its result. `require_verified` tells which."""
    seen, plan = begin_step(topic), plan_of(topic.state)
    unit = plan.unit(name) if name else plan.next_unit()
    if unit is None:
        raise Refused("no-open-unit", "no unit is open", rules.way_forward(topic.state) if plan.units else ADD_UNIT)
    rules.require_triable(topic.state, unit)
    is_reviewed = rules.needs_review(topic.state)
    with private_objects(topic) as objects:
        work = _work(topic, objects, named)
        require_checks_untouched(topic, unit, work.origin, [*work.changes, *work.others])
        _require_edits(topic, unit, work)
        if not is_reviewed:
            require_accepted(topic, work.changes)
        runs = run_trial(topic, unit, work.origin, work.paths, not work.others, jobs)
        with writing(topic) as draft:
            require_unmoved(topic, seen)
            unit, tried, work = plan_of(topic.state).unit(unit.number), work, _work(topic, objects, named, work.origin)
            _require_same(
                [change for change in tried.changes if change.path in work.paths or change.path not in work.left_out],
                work.changes,
                f"while {unit.id} was being tried",
                f"remove it if it is a run's output, then: git hypo unit try {unit.id}",
            )
            _require_edits(topic, unit, work)
            found = judge(topic.state, unit, runs)
            data = Try(
                unit=unit.number,
                message=message,
                result="in-review" if is_reviewed and found.result == "verified" else found.result,
                cause=found.cause,
                runs=[run.id for run in runs],
                head=topic.checkout.exact.text("rev-parse", "HEAD"),
                files=describe(objects, work.changes),
                named=list(named),
                left_out=work.left_out,
            )
            undo = _store(draft, objects, unit, work, data)
            event = draft.add("units.try", data)
            why = ": ".join(filter(None, (message, views.cause_of(topic.state, event))))
            _conclude(draft, event, why, undo)
            return event


def require_edits_accepted(topic: Topic) -> None:
    """Refuse as a try would, if the present edits need the user's word."""
    if plan_of(topic.state).open_units() and base_of(topic.state) and not rules.needs_review(topic.state):
        with private_objects(topic) as objects:
            require_accepted(topic, _work(topic, objects, ()).changes)


def _store(draft: Draft, objects: Objects, unit: Unit, work: _Work, data: Try) -> rollback.Plan | None:
    if data["result"] in ("verified", "in-review"):
        require_separable(objects, work.changes, data["named"])
    Leftovers(draft.topic).forget(work.paths)
    if data["result"] == "not-verified" and (undo := _archive(draft, objects, unit, work.origin, work.changes, data)):
        return undo
    if work.changes:
        label = f"U{unit.number:02}-try{len(unit.tries) + 1}"
        data["patch"] = store_patch(draft, objects, work.changes, draft.topic.state.node(0), label)
    return None


def _way_on(topic: Topic, unit: Unit, found: UnitResult) -> str:
    again, drop = f"git hypo unit try {unit.id}", f"git hypo unit drop {unit.id} -m WHY"
    other = f"give it a check that fails without the change: git hypo unit set {unit.id} --check COMMAND -m WHY"
    if found.cause == "broken-run" and found.run:
        return broken(topic, found.run).hint.replace("with --timeout", f"with git hypo unit set {unit.id} --timeout")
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
    fate = "the edits are archived and reverted" if "rollback" in event.data else "the edits stay"
    raise Negative(
        result,
        f"{unit.id} is {views.result_of(event)}: {views.cause_of(state, event)}"
        + (f"; {fate}" if "patch" in event.data else ""),
        _way_on(topic, unit, judge(state, unit, state.cited(event.data))),
    )


def _approved_runs(topic: Topic, objects: Objects, unit: Unit, work: _Work, jobs: int | None) -> list[Event]:
    attempt = unit.tries[-1].data
    way_back = "git hypo review rework --as REVIEWER -m WHY"
    unmoved = (changes_of(attempt["files"]), f"after {unit.id} was tried", f"put it back, or send it back: {way_back}")
    _require_same(work.changes, *unmoved)
    require_checks_untouched(topic, unit, work.origin, [*work.changes, *work.others])
    require_accepted(topic, work.changes)
    hint = f"git hypo review fail --as REVIEWER -m WHY, or {way_back}"
    if red := rules.red_since_try(topic.state, unit):
        raise Negative("does-not-hold", f"not approved: run {short(red.id)} was red on this try", hint)
    runs = run_trial(topic, unit, work.origin, work.paths, not work.others, jobs)
    found = judge(topic.state, unit, runs)
    if found.cause == "broken-run" and found.run:
        raise broken(topic, found.run)
    if found.result != "verified":
        raise Negative("does-not-hold", f"not approved: when {unit.id} was run again, {CAUSES[found.cause]}", hint)
    _require_same(_work(topic, objects, attempt["named"], work.origin).changes, *unmoved)
    return runs


def _record(topic: Topic, kind: str, data: Review | Drop, seen: int, back_to: Origin | None) -> Event:
    """With an origin to go `back_to`, the edits of the unit's last try are archived and reverted."""
    with writing(topic) as draft:
        require_unmoved(topic, seen)
        unit, undo = plan_of(topic.state).unit(data["unit"]), None
        if back_to and "patch" in (attempt := unit.tries[-1].data):
            with private_objects(topic) as objects:
                undo = _archive(draft, objects, unit, back_to, changes_of(attempt["files"]), data)
        event = draft.add(kind, data)
        _conclude(draft, event, data["message"], undo)
        return event


def review_unit(topic: Topic, decision: Decision, learning: str, jobs: int | None = None) -> Event:
    """`approve` runs the evidence again and commits, `rework` leaves the edits, and `fail` reverts them."""
    seen = begin_step(topic, is_review=True)
    unit = rules.require_reviewer(topic.state, topic.actor)
    data = Review(unit=unit.number, of=unit.tries[-1].id, decision=decision, message=learning, runs=[])
    with private_objects(topic) as objects:
        if decision == "approve":
            work = _work(topic, objects, unit.tries[-1].data["named"])
            data["runs"] = [run.id for run in _approved_runs(topic, objects, unit, work, jobs)]
        origin = present_origin(topic, objects) if decision == "fail" else None
    return _record(topic, "units.review", data, seen, origin)


def drop_unit(topic: Topic, name: str | int, why: str) -> Event:
    """Edits that its last try left in place are archived and reverted, so that no other unit inherits them."""
    seen, plan = begin_step(topic, is_review=True), plan_of(topic.state)
    unit, origin = plan.unit(name), None
    rules.require_open(topic.state, unit)
    data = Drop(unit=unit.number, message=why)
    if base_of(topic.state) and unit in (plan.in_hand, plan.next_unit()):
        attempt = unit.tries[-1].data if unit is plan.in_hand else {}
        with private_objects(topic) as objects:
            work = _work(topic, objects, attempt.get("named", ()))
        if attempt and set(changes_of(attempt["files"])) <= set(work.changes):
            origin = work.origin
        if left := set(work.changes) - set(changes_of(attempt["files"]) if origin else ()):
            paths = ", ".join(sorted(change.path for change in left)[:5])
            topic.listener.notice(f"edits that were never tried stay, and will count for the next unit: {paths}")
    return _record(topic, "units.drop", data, seen, origin)
