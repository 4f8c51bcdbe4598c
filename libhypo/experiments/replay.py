"""Repeat the proof of each topic that a branch closed as solved, so that nobody has to trust its ledger."""

from collections.abc import Sequence

from libhypo.changes.base import base_at_start, is_in_history
from libhypo.changes.branch import declared_judges, declared_tests, given_files, lasting_checks
from libhypo.changes.terms import Scope
from libhypo.evidence.bench import Bench
from libhypo.evidence.record import stored_probes
from libhypo.experiments.certify import Certificate, prove
from libhypo.git.commits import carry_over
from libhypo.git.objects import Objects
from libhypo.git.worktrees import worktree_at
from libhypo.protocol import repeats
from libhypo.protocol.events import Framing
from libhypo.protocol.requirements import Requirement
from libhypo.source.model import Source
from libhypo.source.store import SourceStore
from libhypo.topic.locate import locations_in
from libhypo.topic.project import Project
from libhypo.topic.topic import Topic
from libhypo.views.remarks import REMARKS
from libhypo.views.runs import command_text


def solved_since(project: Project, fork: str) -> list[Topic]:
    """Return the topics of this checkout whose closing as solved the commit `fork` lacks."""
    worktrees, objects = project.worktrees, Objects(project.checkout.exact)
    places = [place for place in locations_in(worktree_at(worktrees, project.root), worktrees) if place.size >= 0]
    then = objects.committed(fork, [place.ledger for place in places])
    blobs = objects.blobs(then.values())
    ledgers = {place: blobs[then.get(place.ledger)] for place in places}
    topics = {
        Topic(place, project.checkout, worktrees): old for place, old in ledgers.items() if old != place.content()
    }
    return [
        topic
        for topic, old in topics.items()
        if topic.state.ending == "solved" and topic.state.closing and topic.state.closing.id.encode() not in old
    ]


def commands_of(topic: Topic, framing: Framing) -> list[str]:
    """Return all that a replay will run, and the settings under which it does."""
    lines = [f"{one.role}: {command_text(one.check['command'])}" for one in lasting_checks(topic.state)]
    lines += [f"{key}: {framing.get(key)}" for key in ("suite", "setup") if framing.get(key)]
    lines += [f"env: {name}={value}" for name, value in framing.get("env", {}).items()]
    lines += [f"declared to be at fault: {path}" for path in declared_judges(topic.state)]
    return lines + [f"taken as given: {path}" for path in given_files(topic.state)]


def _as_found(store: SourceStore, topic: Topic, fork: str) -> Source:
    """Return the merge base, with what the branch held before the topic began. The defect may lie in that."""
    start, objects = base_at_start(topic).commit, store.objects
    common = objects.git.ask("merge-base", fork, start)
    changes = store.diff(Source(common), Source(start)) if common else []
    onto = objects.committed(fork, [change.path for change in changes])
    return Source(fork, {change.path: carry_over(objects, change, onto.get(change.path))[1] for change in changes})


def _afresh(requirement: Requirement) -> Requirement:
    """Have the reproduction's failure rate measured again."""
    if (requirement.role, requirement.expect) != ("repro", "turns-green"):
        return requirement
    return requirement._replace(expect="new-test", clean_runs=1, measures_rate=True, is_known=True, travels=False)


def replay(bench: Bench, topic: Topic, fork: str, declared: Sequence[str]) -> Certificate:
    """Try the tracked files as they are now by a topic's checks. Untracked ones would not be merged."""
    state, store = topic.state, bench.store
    wanted = [_afresh(one) for one in lasting_checks(state)]
    if all(one.expect == "stays-green" for one in wanted):
        return Certificate("inconclusive", [REMARKS["observed"]], "look at its proofs yourself: git hypo report")
    snapshot = store.snapshot()
    edits = {path: found for path, found in snapshot.dirty.items() if path not in snapshot.untracked}
    old = _as_found(store, topic, fork).laid(store.having_objects(given_files(state)))
    bench.probes, bench.known_failure = stored_probes(topic, store), repeats.known_failure(state)
    scope = Scope(work=declared, test_paths=declared_tests(state), suite_base=Source(fork), hunks="none")
    found = prove(bench, old, Source(snapshot.head, store.on_disk(edits)), wanted, scope)
    if found.result != "proven" and not is_in_history(topic, state.start.data["head"]):
        more = "if the defect came with this branch, a squash may have left no commit that shows it"
        return found._replace(hint=f"{found.hint}\n{more}")
    return found
