"""Put units on the plan, and revise them. Either way the check is measured without the present edits."""

from libhypo.capabilities.units import checks, rules
from libhypo.capabilities.units.base import base_at, present_base
from libhypo.capabilities.units.events import Measured, Terms
from libhypo.capabilities.units.plan import Unit, last_own_round, plan_of
from libhypo.changes.base import save_base
from libhypo.changes.candidate import changes_of
from libhypo.changes.consent import require_consent
from libhypo.changes.settle import describe_files
from libhypo.evidence.suite import measure_suite
from libhypo.protocol.events import Event
from libhypo.protocol.ids import short
from libhypo.protocol.requirements import suite_check
from libhypo.topic.capability import DecisionRow
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic
from libhypo.topic.writing import allow, try_owed_changes, writing
from libhypo.views.labels import labels_of


def begin_step(topic: Topic, is_review: bool = False) -> int:
    """Refuse a step before any time is spent on its runs. Returns the mark for `require_unmoved`."""
    allow(topic, "any")
    rules.require_between_rounds(topic.state)
    try_owed_changes(topic)
    if not is_review:
        rules.require_no_review(topic.state)
    return len(topic.state.events_of("units"))


def require_unmoved(topic: Topic, seen: int) -> None:
    if len(topic.state.events_of("units")) != seen:
        raise rules.moved_on(topic.state)


def commit_check(draft: Draft, event: Event, name: str, run: Event) -> None:
    """Log and commit a revised check, or a new one that brings files, apart from any unit."""

    changes, why = changes_of(event.data["files"]), event.data["message"]
    evidence = ", ".join([f"run {short(run.id)}", *(change.path for change in changes[:10] if change.new)])
    decision = "add the check" if event.kind == "units.add" else "revise the check"
    draft.log_decision(DecisionRow(name, decision, why, evidence, run.data["outcome"]))
    draft.commit("check", f"{name} {labels_of(draft.topic.state)('check')}", [why], changes)


def _record(topic: Topic, kind: str, number: int, terms: Terms, message: str, seen: int, jobs: int | None) -> Unit:
    own = checks.files_of_check(topic, terms)
    # What was done while no unit was open is no unit's work.
    base = None if kind == "units.add" and not plan_of(topic.state).open_units() else present_base(topic)
    changes, has_edits = checks.split_edits(topic, base, own) if base else ([], False)
    require_consent(topic, [change.path for change in changes])
    runs = [checks.measure_before(topic, "unit-before", terms["check"], jobs, base if has_edits else None, changes)]
    if not base and (suite := suite_check(topic.state.framing)):
        runs.append(measure_suite(topic, suite, [runs[0], *filter(None, [topic.state.baseline])]))
    with writing(topic) as draft:
        require_unmoved(topic, seen)
        measured = Measured(runs=[run.id for run in runs], message=message, files=[])
        if not base:
            measured["base"], measured["round"] = save_base(topic, runs[0].id), last_own_round(topic.state)
            changes = checks.split_edits(topic, base_at(topic, runs[0]._replace(data=measured)), own)[0]
            require_consent(topic, [change.path for change in changes])
        measured["files"] = describe_files(topic.sources.objects, changes)
        event = draft.add(kind, {"unit": number, "terms": terms, **measured})
        if changes or kind == "units.revise":
            commit_check(draft, event, f"U{number}", runs[0])
    return plan_of(topic.state).unit(number)


def add_unit(topic: Topic, terms: Terms, note: str = "", jobs: int | None = None) -> Unit:
    seen, number = begin_step(topic), len(plan_of(topic.state).units) + 1
    rules.require_sound(topic.state, number, terms)
    return _record(topic, "units.add", number, terms, note, seen, jobs)


def revise_unit(topic: Topic, name: str | int, terms: Terms, why: str, jobs: int | None = None) -> Unit:
    """Replace a unit's terms. Edits to the files of its check are committed, apart from any unit."""
    seen, unit = begin_step(topic), plan_of(topic.state).unit(name)
    rules.require_revisable(topic.state, unit)
    rules.require_sound(topic.state, unit.number, terms)
    return _record(topic, "units.revise", unit.number, terms, why, seen, jobs)
