"""Put units on the plan, and revise them. Either way the check is measured without the present edits."""

from collections.abc import Sequence

from libhypo.capabilities.units import checks, rules
from libhypo.capabilities.units.events import Measured, Terms
from libhypo.capabilities.units.plan import Unit, last_own_round, plan_of
from libhypo.capabilities.units.source import finish_owed_commits, origin_at, present_origin
from libhypo.git.objects import Change
from libhypo.loop.edits import changes_of, describe, private_objects
from libhypo.loop.measure import allow
from libhypo.loop.origin import save_origin
from libhypo.loop.suite import run_suite, suite_check
from libhypo.protocol.events import Event
from libhypo.protocol.ids import short
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.labels import labels_of


def begin_step(topic: Topic, is_review: bool = False) -> int:
    """Refuse a step before any time is spent on its runs. Returns the mark for `require_unmoved`."""
    allow(topic, "any")
    rules.require_between_rounds(topic.state)
    finish_owed_commits(topic)
    if not is_review:
        rules.require_no_review(topic.state)
    return plan_of(topic.state).seen


def require_finished(topic: Topic) -> None:
    """A unit whose commit is still owed may yet turn out stale."""
    finish_owed_commits(topic)
    rules.require_settled(topic.state)


def require_unmoved(topic: Topic, seen: int) -> None:
    if plan_of(topic.state).seen != seen:
        raise rules.moved_on(topic.state)


def require_accepted(topic: Topic, changes: Sequence[Change]) -> None:
    if changes:
        from libhypo.capabilities.guard import gate

        gate.require_accepted(topic, [change.path for change in changes])


def commit_check(draft: Draft, event: Event, name: str, run: Event) -> None:
    """A revision, or a new check that brings files, gets a trail row and a commit that no unit is part of."""
    from libhypo.capabilities.trail.topics import draft_row

    changes, why = changes_of(event.data["files"]), event.data["message"]
    evidence = ", ".join([f"run {short(run.id)}", *(change.path for change in changes[:10] if change.new)])
    draft_row(
        draft,
        name,
        "add the check" if event.kind == "units.add" else "revise the check",
        why,
        evidence,
        run.data["outcome"],
    )
    draft.commit("check", f"{name} {labels_of(draft.topic.state)('check')}", [why], changes)


def _record(topic: Topic, kind: str, number: int, terms: Terms, message: str, seen: int, jobs: int | None) -> Unit:
    own = checks.ownership_of(topic, terms)
    with private_objects(topic) as objects:
        # What was done while no unit was open is no unit's work.
        is_fresh = kind == "units.add" and not plan_of(topic.state).open_units()
        origin = None if is_fresh else present_origin(topic, objects)
        changes, has_edits = checks.split_edits(topic, origin, objects, own) if origin else ([], False)
        require_accepted(topic, changes)
        overlay = [change.path for change in changes]
        runs = [
            checks.measure_before(topic, "unit-before", terms["check"], origin if has_edits else None, overlay, jobs)
        ]
        if not origin and (suite := suite_check(topic)):
            runs.append(run_suite(topic, "suite-before", suite))
        with writing(topic) as draft:
            require_unmoved(topic, seen)
            measured = Measured(runs=[run.id for run in runs], message=message, files=[])
            if not origin:
                measured["base"], measured["round"] = save_origin(topic, runs[0].id), last_own_round(topic.state)
                changes = checks.split_edits(topic, origin_at(topic, runs[0]._replace(data=measured)), objects, own)[0]
                require_accepted(topic, changes)
            measured["files"] = describe(objects, changes) if changes else []
            event = draft.add(kind, {"unit": number, "terms": terms, **measured})
            if changes or kind == "units.revise":
                commit_check(draft, event, f"U{number}", runs[0])
    return plan_of(topic.state).unit(number)


def add_unit(topic: Topic, terms: Terms, note: str = "", jobs: int | None = None) -> Unit:
    seen, number = begin_step(topic), len(plan_of(topic.state).units) + 1
    rules.require_sound(topic.state, number, terms)
    return _record(topic, "units.add", number, terms, note, seen, jobs)


def revise_unit(topic: Topic, name: str | int, terms: Terms, why: str, jobs: int | None = None) -> Unit:
    """`terms` replace the unit's. Edits to the files of its check are committed, apart from any unit."""
    seen, unit = begin_step(topic), plan_of(topic.state).unit(name)
    rules.require_revisable(topic.state, unit)
    rules.require_sound(topic.state, unit.number, terms)
    return _record(topic, "units.revise", unit.number, terms, why, seen, jobs)
