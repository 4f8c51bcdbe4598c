"""The topic's overall predicate. It has to be seen to fail before the work, and to pass at the end."""

from libhypo.capabilities.units import checks, judgment
from libhypo.capabilities.units.base import base_at, present_base
from libhypo.capabilities.units.events import Predicate
from libhypo.capabilities.units.plan import plan_of, shows_failure
from libhypo.capabilities.units.planning import begin_step, commit_check, require_unmoved
from libhypo.capabilities.units.rules import ADD_UNIT
from libhypo.changes.candidate import collect
from libhypo.changes.consent import require_consent
from libhypo.changes.settle import describe_files
from libhypo.errors import Negative, UsageError
from libhypo.evidence.broken import broken
from libhypo.protocol.events import Check, Event
from libhypo.protocol.ids import short
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing

_REWORD = "git hypo set --done COMMAND -m WHY"


def _before_the_work(topic: Topic, check: Check, jobs: int | None) -> Event:
    """Run the predicate: once there is a plan, on its first base, with the predicate's files as they are now."""
    bases = plan_of(topic.state).bases
    if not bases:
        return checks.measure_before(topic, "done", check, jobs)
    first, own = base_at(topic, bases[0]), checks.files_of_predicate(topic, check)
    changes = [change for change in collect(topic.sources, first).changes if own.covers(change.path)]
    return checks.measure_before(topic, "done", check, jobs, first, changes)


def _flaw(topic: Topic, run: Event) -> Negative | None:
    if shows_failure(run):
        return None
    if run.data["outcome"] == "broken":
        error = broken(topic, run)
        return Negative(error.code, error.message, f"if the predicate is at fault: {_REWORD}\n{error.hint}")
    return Negative(
        "never-fails",
        "the --done predicate already passes before the work, so it cannot show that the work is done; "
        "the topic is open",
        f"give one that fails until then: {_REWORD}",
    )


def measure_done(topic: Topic, jobs: int | None = None) -> Negative | None:
    """Run a predicate that has not been seen to fail yet. Returns what is wrong with it, for the caller to raise."""
    check = judgment.done_check(topic.state)
    if check is None or judgment.done_failure(topic.state):
        return None
    return _flaw(topic, _before_the_work(topic, check, jobs))


def revise_predicate(topic: Topic, why: str, jobs: int | None = None) -> None:
    """Commit the edits to the predicate's files as a change of their own, and see that it can still fail."""
    seen, check = begin_step(topic), judgment.done_check(topic.state)
    if check is None:
        raise UsageError("no-unit", "name the unit to revise", "as in: git hypo unit set U1 --risk high -m WHY")
    base = present_base(topic)
    changes = checks.split_edits(topic, base, checks.files_of_predicate(topic, check))[0] if base else []
    require_consent(topic, [change.path for change in changes])
    run = _before_the_work(topic, check, jobs)
    with writing(topic) as draft:
        require_unmoved(topic, seen)
        files = describe_files(topic.sources.objects, changes)
        commit_check(
            draft, draft.add("units.predicate", Predicate(runs=[run.id], files=files, message=why)), "done", run
        )
    if flaw := _flaw(topic, run):
        raise flaw


def _require_untouched(topic: Topic, check: Check, failure: Event) -> None:
    own = checks.files_of_predicate(topic, check)
    base = present_base(topic)
    changes = collect(topic.sources, base).changes if base else []
    edited = [change.path for change in changes if own.is_edited_by(change)]
    if edited := edited or checks.moved_scripts(topic, own, failure, [""]):
        raise checks.edited_check(edited, None)


def require_fit_predicate(topic: Topic, jobs: int | None = None) -> None:
    """Require the predicate, where the topic has one, to have failed and to be as it was then."""
    if flaw := measure_done(topic, jobs):
        raise flaw
    check, failure = judgment.done_check(topic.state), judgment.done_failure(topic.state)
    if check and failure:
        _require_untouched(topic, check, failure)


def not_done(topic: Topic, run: Event) -> Negative | None:
    """Return the error for a run at closing, if it is that of the predicate or of a verified unit's check."""
    if (run.data["role"], run.data["outcome"]) == ("done", "red"):
        return Negative(
            "not-solved", "solved needs the --done predicate green now, and it is red", f"plan more: {ADD_UNIT}"
        )
    units = plan_of(topic.state).units.values() if run.data["role"].startswith("unit") else ()
    if unit := next((unit for unit in units if unit.status == "verified" and unit.check == run.data["check"]), None):
        return Negative(
            "not-solved",
            f"{unit.id} was verified, and its check no longer holds on the branch: git hypo show {short(run.id)}",
            f"mend that in a new unit: {ADD_UNIT}\n"
            f"or, if later work has outdated the check: git hypo unit set {unit.id} --check COMMAND -m WHY",
        )
    return None
