"""End a topic. Nothing is merged, and nothing is cleaned up."""

from collections.abc import Sequence

from libhypo.changes.base import base_at_start, committed_at_start
from libhypo.changes.branch import lasting_checks, whole_branch
from libhypo.changes.candidate import Candidate, changes_of
from libhypo.changes.refusals import refusal, source_option
from libhypo.changes.terms import Validation
from libhypo.errors import HypoError, Negative, Refused, first_few
from libhypo.evidence.broken import broken
from libhypo.evidence.record import Recorder
from libhypo.git.commits import carry_over
from libhypo.protocol import evidence, repeats, rules
from libhypo.protocol.capability import active, has_changed_source, kept_changes
from libhypo.protocol.earlier_runs import standing_red
from libhypo.protocol.events import Close, Ending, Event, Remark
from libhypo.protocol.guide import ADD, NEW_ROUND
from libhypo.protocol.ids import short
from libhypo.protocol.requirements import Requirement, of_probes, of_suites
from libhypo.protocol.state import State
from libhypo.runs.workspace import remove_kept
from libhypo.source.model import Source
from libhypo.topic.capability import StepHooks
from libhypo.topic.owed import give_up_rejected
from libhypo.topic.topic import Topic
from libhypo.topic.writing import allow, writing
from libhypo.views.labels import labels_of

_RED = ("repro", "rerun", "test", "unit", "done")  # the roles of runs that have to be green
_NAMED = 20  # paths in a closing


def _is_shown(state: State, requirement: Requirement) -> bool:
    """Whether a kept change was approved beyond doubt, on runs in which this check failed without it."""
    for _, _, approval in kept_changes(state):
        runs = state.cited(approval.data) if approval.data.get("trial", {}).get("doubts") == [] else []
        olds = (run.data for run in runs if run.data["role"] in evidence.OLD_ROLES)
        if any(evidence.command_key(run["check"]) == evidence.command_key(requirement.check) for run in olds):
            return True
    return False


def _holds_approved_changes(topic: Topic, source: Source) -> bool:
    """Whether the last approved edit of each file is still there, whatever else the file has gained."""
    store, kept = topic.sources, kept_changes(topic.state)
    approved = {change.path: change for one in kept for change in changes_of(one.attempt.data["files"])}
    entries = source.entries(store.objects, approved)
    moved = [change for change in approved.values() if change.new != entries[change.path]]
    sides = {str(entry): entry for change in moved for entry in (change.old, change.new)}
    return store.having_objects(sides) == sides and all(
        carry_over(store.objects, change, entries[change.path]) == (True, entries[change.path]) for change in moved
    )


def _closing_checks(topic: Topic, branch: Candidate, tree: str) -> list[Requirement]:
    """Return the lasting checks. What was shown of a change that is still there only has to stay green.

    A probe runs again if it has been red on this tree.
    """
    state, kept = topic.state, kept_changes(topic.state)
    is_unmoved = kept[-1].approval.data.get("trial", {}).get("tree") == tree
    is_intact = is_unmoved or _holds_approved_changes(topic, branch.new)
    found = []
    for one in lasting_checks(state):
        if not (_is_shown(state, one) and (is_intact or one.role == "unit")):
            found.append(one)
        elif one.expect == "improves" and "limit" not in one.check["metric"]:
            found += [] if is_unmoved and _is_last(state, one) else [one]
        elif not (is_unmoved and one.stands_in):
            found.append(one._replace(expect="stays-green", clean_runs=one.tries))
    probes = (probe for fixed in state.fixes for probe in of_probes(state, fixed, False))
    doubted = (one for one in probes if standing_red(state.events.values(), one.check, tree, True))
    return found + [one._replace(expect="stays-green") for one in doubted if all(one.check != it.check for it in found)]


def _is_last(state: State, requirement: Requirement) -> bool:
    return any(run.data.get("check") == requirement.check for run in state.cited(kept_changes(state)[-1].approval.data))


def _require_green_worktree(recorder: Recorder, branch: Candidate, wanted: Sequence[Requirement]) -> None:
    """Refuse if edits that were made since the start, and are not committed, bring the problem back."""
    topic = recorder.topic
    older = base_at_start(topic).entries if branch.others else {}
    if not any(change.old and change.new != older.get(change.path, "") for change in branch.others):
        return
    for one in (one for one in wanted if one.is_the_problem or one.role == "rerun"):
        found = recorder.run(one.role, recorder.variant(one.check))
        if found.outcome != "green":
            paths = first_few([change.path for change in branch.others if change.old])
            topic.listener.notice(f"this ran in the worktree, with the uncommitted edits to {paths}")
            raise _not_solved(topic, [recorder.record(found)])
        recorder.note(found, "worktree")


def _prove(topic: Topic, source: Sequence[str], jobs: int | None) -> Validation:
    """Try the branch as it will be merged. Raise unless its checks are green there."""
    from libhypo.changes.validate import validate

    state = topic.state
    if not has_changed_source(state):
        raise rules.no_fix(state)
    if state.fixes and all(f.fix and f.fix.data.get("partial") for f in state.fixes) and not repeats.has_failed(state):
        raise Refused(
            "needs-failing-baseline",
            "the fixes were partial, and the present reproduction has never failed, so its green shows nothing",
            "put back one that did: git hypo set --repro COMMAND -m WHY\nor: git hypo close --mitigated -m WHY",
        )
    for hooks in active(StepHooks, state):
        hooks.before_solving(topic, jobs)
    branch, scope = whole_branch(topic)
    befores = [event for event in state.events.values() if event.kind == "run" and event.data["role"] == "suite-before"]
    with Recorder(topic, jobs) as recorder:
        wanted = [*_closing_checks(topic, branch, recorder.tree(branch.new)), *of_suites(state, befores[::-1])]
        found = validate(recorder, branch, wanted, scope._replace(subject=state.start.id, work=[*scope.work, *source]))
        if found.is_met:
            _require_green_worktree(recorder, branch, wanted)
    if found.flaw:
        include = "commit it, or undo it; then close again"
        raise refusal(
            found.flaw, source_option("git hypo close -m SUMMARY", source), include, "git hypo close --abandon"
        )
    if not found.is_met:
        raise _not_solved(topic, [found.broken] if found.broken else found.runs)
    if all(one.expect == "stays-green" for one in lasting_checks(state)):
        found.trial["doubts"].append(Remark(kind="observed", about=[]))
    return found


def _not_solved(topic: Topic, runs: Sequence[Event]) -> HypoError:
    run = next((run for run in runs if run.data["outcome"] == "red" and run.data["role"] in _RED), runs[-1])
    if error := next(filter(None, (hooks.not_solved(topic, run) for hooks in active(StepHooks, topic.state))), None):
        return error
    if run.data["outcome"] == "broken":
        return broken(topic, run)
    if "suite" in run.data:
        names = first_few(run.data["suite"]["regressed"], 10)
        return Negative(
            "not-solved",
            "the suite has regressed on the branch" + (f": {names}" if names else ""),
            f"mend or revert the commit that broke it, then close again; the output: git hypo show {short(run.id)}",
        )
    what = "its regression test green" if run.data["role"].startswith("test") else "a green reproduction"
    return Negative(
        "not-solved",
        f"solved needs {what} now, and it is red",
        f"look for another cause: {NEW_ROUND if topic.state.solo else ADD}",
    )


def _require_no_stale_edits(topic: Topic) -> None:
    """Refuse while edits are left whose approval went stale. The closing runs would see them, and no clone would."""
    events = (event for event in topic.state.events.values() if event.kind.rpartition(".")[2] == "stale")
    paths = {path for event in events for path in event.data["paths"]}
    last = {file["path"]: file["new"] for kept in kept_changes(topic.state) for file in kept.attempt.data["files"]}
    present = topic.sources.on_disk(paths.intersection(topic.sources.snapshot().dirty)) if paths else {}
    if left := sorted(path for path, entry in present.items() if entry != last.get(path, "")):
        raise Refused(
            "stale-edits",
            f"{first_few(left)} has edits that are neither approved nor committed, since their approval went stale",
            "undo them, or commit them yourself; then close again",
        )


def _committed_by_hand(topic: Topic) -> list[str]:
    """Return the source that the branch's own commits have changed since the start."""
    old = committed_at_start(topic).current(topic.sources)
    return [change.path for change in topic.sources.diff(old, Source(topic.checkout.exact.text("rev-parse", "HEAD")))]


def close(
    topic: Topic,
    ending: Ending,
    message: str,
    monitoring: str = "",
    jobs: int | None = None,
    source: Sequence[str] = (),
) -> Event:
    """End a topic. `source` are judges that later commits edited, and that were themselves at fault."""
    allow(topic, rules.closing_step(ending))
    for hooks in active(StepHooks, topic.state):
        hooks.before_close(topic, ending)
    data = Close(ending=ending, message=message, monitoring=monitoring, runs=[])
    if ending == "solved":
        _require_no_stale_edits(topic)
        data["head"], found = topic.checkout.exact.text("rev-parse", "HEAD"), _prove(topic, source, jobs)
        data["runs"], data["trial"] = [run.id for run in found.runs], found.trial
        if source:
            data["source"] = list(source)
    if ending == "explained" and (edited := _committed_by_hand(topic)):
        data["edited"] = edited[:_NAMED]
        topic.listener.notice(f"the branch has commits that change {first_few(edited)}, and nothing has proved them")
    remove_kept(topic.root, topic.dated)
    with writing(topic) as draft:
        if ending == "abandoned":
            give_up_rejected(draft)
        event = draft.add("close", data)
        tr = labels_of(topic.state)
        draft.commit(
            "board", tr("close {topic}: {ending}", topic=topic.name, ending=tr(ending)), [event.data["message"]]
        )
        return event
