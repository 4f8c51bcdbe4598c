"""Keep checks apart from the work: measure them first, and let only a change of its own edit them."""

from collections.abc import Sequence
from contextlib import ExitStack
from shlex import quote

from libhypo.capabilities.units.events import Terms
from libhypo.capabilities.units.judgment import done_check
from libhypo.capabilities.units.plan import Unit, plan_of
from libhypo.capabilities.units.source import as_edited, scratch_tree
from libhypo.errors import Refused
from libhypo.evidence.check_files import OUTSIDE, CheckFiles, looks_like_check
from libhypo.git.objects import Change, Objects
from libhypo.loop import content
from libhypo.loop.edits import edits_since
from libhypo.loop.measure import RATE, measure
from libhypo.loop.origin import Origin
from libhypo.protocol.events import Check, Event, Role
from libhypo.protocol.repeats import METRIC_REPEATS
from libhypo.runs.series import Plan
from libhypo.source.path_kinds import is_under
from libhypo.topic.topic import Topic


def ownership_of(topic: Topic, terms: Terms) -> CheckFiles:
    return CheckFiles(topic, terms["check"], terms.get("check_paths", ()), terms.get("subjects", ()))


def done_ownership(topic: Topic, check: Check) -> CheckFiles:
    """What is the work for any unit is the work for the overall predicate."""
    units = plan_of(topic.state).units.values()
    return CheckFiles(topic, check, subjects=[path for unit in units for path in unit.terms.get("subjects", ())])


def _first_plan(topic: Topic, check: Check) -> Plan:
    """A check that fails is run until its failure rate is known, as a reproduction is."""
    if "metric" in check:
        return Plan(max(check.get("repeat", 0), METRIC_REPEATS))
    tries = check.get("repeat", 1)
    return Plan(tries) if topic.state.framing.get("once") else RATE._replace(tries=tries)


def measure_before(
    topic: Topic, role: Role, check: Check, origin: Origin | None, overlay: Sequence[str], jobs: int | None
) -> Event:
    """In a scratch checkout of `origin` with the `overlay` paths as they are now; without one, in the worktree."""
    with ExitStack() as stack:
        tree = stack.enter_context(scratch_tree(topic, origin, overlay)) if origin else None
        return measure(topic, role, check, _first_plan(topic, check), jobs, tree)


def split_edits(topic: Topic, origin: Origin, objects: Objects, own: CheckFiles) -> tuple[list[Change], bool]:
    """The edits to a check, and whether there are others. Older work in a test that it names is the check's too."""
    named = [path for path in origin.tokens if own.names(path)]
    committed = objects.committed("HEAD", named)
    older = {path for path in named if path not in committed or looks_like_check(path)}
    changes = edits_since(topic, as_edited(origin, older), objects).changes
    checks = [change for change in changes if own.covers(change.path)]
    return checks, len(checks) < len(changes)


def moved_scripts(topic: Topic, own: CheckFiles, before: Event, among: Sequence[str]) -> list[str]:
    """Scripts of a check that have changed since `before`: those `among` these paths, or outside the source."""
    now = content.fingerprints(topic, [own.check])
    return [
        path
        for path in content.moved(before.data.get("inputs", {}), now)
        if path.startswith(OUTSIDE) or is_under(path, topic.archive) or (own.names(path) and is_under(path, among))
    ]


def edited_check(paths: Sequence[str], unit: Unit | None) -> Refused:
    """`unit` is None for the overall predicate."""
    whose, name = (f"the check of {unit.id}", f" {unit.id}") if unit else ("the overall predicate", "")
    hint = f"undo that edit, or record it as a change of its own: git hypo unit set{name} -m WHY"
    if unit:
        hint += f"\nif that file is the work, not the check: git hypo unit set{name} --subject {quote(paths[0])} -m WHY"
    return Refused("check-edited", f"a unit may not edit a check, and {', '.join(paths[:5])} is part of {whose}", hint)


def require_checks_untouched(topic: Topic, unit: Unit, origin: Origin, changes: Sequence[Change]) -> None:
    """Of the checks that judge other units or the whole, only the files that they name are frozen."""
    plan, own = plan_of(topic.state), ownership_of(topic, unit.terms)
    edited = [change.path for change in changes if own.is_edited_by(change)]
    if edited := edited or moved_scripts(topic, own, unit.before, origin.ignored):
        raise edited_check(edited, unit)
    subjects, guards = unit.terms.get("subjects", ()), plan.guards()
    existing = [path for path, old, new in changes if old and old != new and not is_under(path, subjects)]
    for other in (*guards, *plan.open_units()):
        theirs = ownership_of(topic, other.terms)
        edited = [path for path in existing if theirs.names(path)]
        if edited := edited or (moved_scripts(topic, theirs, other.before, origin.ignored) if other in guards else []):
            raise edited_check(edited, other)
    if (done := done_check(topic.state)) and (edited := list(filter(done_ownership(topic, done).names, existing))):
        raise edited_check(edited, None)
