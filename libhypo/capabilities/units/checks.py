"""Keep checks apart from the work: measure them first, and let only a change of its own edit them."""

from collections.abc import Collection, Sequence
from shlex import quote

from libhypo.capabilities.units.events import Terms
from libhypo.capabilities.units.judgment import clean_runs, done_check
from libhypo.capabilities.units.plan import Unit, plan_of
from libhypo.changes.candidate import Candidate, collect
from libhypo.errors import Refused, first_few
from libhypo.evidence import inputs
from libhypo.evidence.bench import RATE, Count
from libhypo.evidence.check_files import OUTSIDE, CheckFiles, looks_like_check
from libhypo.evidence.clean import look_clean
from libhypo.evidence.record import Recorder
from libhypo.git.objects import Change
from libhypo.protocol.events import Check, Event, Role
from libhypo.protocol.repeats import METRIC_REPEATS
from libhypo.source.base import Base
from libhypo.source.path_kinds import is_under
from libhypo.topic.topic import Topic


def files_of_check(topic: Topic, terms: Terms) -> CheckFiles:
    return CheckFiles(topic, terms["check"], terms.get("check_paths", ()), terms.get("subjects", ()))


def files_of_predicate(topic: Topic, check: Check) -> CheckFiles:
    """Return the files of the overall predicate. What is the work for any unit is not among them."""
    units = plan_of(topic.state).units.values()
    return CheckFiles(topic, check, subjects=[path for unit in units for path in unit.terms.get("subjects", ())])


def measure_before(
    topic: Topic, role: Role, check: Check, jobs: int | None, base: Base | None = None, changes: Sequence[Change] = ()
) -> Event:
    """Run a check until its failure rate is known: on `base` with these `changes`, else in the worktree."""
    tries = check.get("repeat", 1)
    if "metric" in check:
        count = Count(max(tries, METRIC_REPEATS))
    else:
        count = Count(tries) if topic.state.framing.get("once") else RATE._replace(tries=tries)
    with Recorder(topic, jobs) as recorder:
        run = recorder.measure(role, check, count, base.current(recorder.store).apply(changes) if base else None)
        if not base and role == "unit-before" and run.data["outcome"] == "red" and "metric" not in check:
            look_clean(recorder, run, Count(clean_runs(run)))
        return run


def split_edits(topic: Topic, base: Base, own: CheckFiles) -> tuple[list[Change], bool]:
    """Return the edits to a check, and whether there are others. Older work in a test that it names counts too."""
    named = [path for path in base.fingerprints if own.names(path)]
    committed = topic.sources.reader.committed("HEAD", named)
    older = {path for path in named if path not in committed or looks_like_check(path)}
    changes = collect(topic.sources, base.advanced(base.commit, older, {})).changes
    checks = [change for change in changes if own.covers(change.path)]
    return checks, len(checks) < len(changes)


def moved_scripts(topic: Topic, own: CheckFiles, before: Event, among: Collection[str]) -> list[str]:
    """Return a check's scripts that changed since `before`: those `among` these paths, or outside the source."""
    now = inputs.fingerprints(topic, [own.check])
    return [
        path
        for path in inputs.moved(before.data.get("inputs", {}), now)
        if path.startswith(OUTSIDE) or is_under(path, topic.archive) or (own.names(path) and is_under(path, among))
    ]


def edited_check(paths: Sequence[str], unit: Unit | None) -> Refused:
    """Return the refusal of an edit to a unit's check, or with no `unit` to the overall predicate."""
    whose, name = (f"the check of {unit.id}", f" {unit.id}") if unit else ("the overall predicate", "")
    hint = f"undo that edit, or record it as a change of its own: git hypo unit set{name} -m WHY"
    if unit:
        hint += f"\nif that file is the work, not the check: git hypo unit set{name} --subject {quote(paths[0])} -m WHY"
    return Refused("check-edited", f"a unit may not edit a check, and {first_few(paths)} is part of {whose}", hint)


def require_checks_untouched(topic: Topic, unit: Unit, candidate: Candidate) -> None:
    """Refuse edits to a check. Of those that judge other units or the whole, only the files named are frozen."""
    changes, ignored = [*candidate.changes, *candidate.others], candidate.base.ignored
    plan, own = plan_of(topic.state), files_of_check(topic, unit.terms)
    edited = [change.path for change in changes if own.is_edited_by(change)]
    if edited := edited or moved_scripts(topic, own, unit.before, ignored):
        raise edited_check(edited, unit)
    subjects, guards = unit.terms.get("subjects", ()), plan.guards()
    existing = [path for path, old, new in changes if old and old != new and not is_under(path, subjects)]
    for other in (*guards, *plan.open_units()):
        theirs = files_of_check(topic, other.terms)
        edited = [path for path in existing if theirs.names(path)]
        if edited := edited or (moved_scripts(topic, theirs, other.before, ignored) if other in guards else []):
            raise edited_check(edited, other)
    if (done := done_check(topic.state)) and (edited := list(filter(files_of_predicate(topic, done).names, existing))):
        raise edited_check(edited, None)
