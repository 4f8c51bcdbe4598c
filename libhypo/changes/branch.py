"""All that a topic's branch changes, as one change, and the checks that have to hold on it at the end."""

from itertools import takewhile

from libhypo.changes.base import commit_of, committed_at_start
from libhypo.changes.candidate import Candidate, changes_of
from libhypo.changes.carried import owed_changes
from libhypo.changes.consent import judged_by_user
from libhypo.changes.terms import Scope
from libhypo.git.objects import Change, Entry
from libhypo.protocol import repeats, requirements
from libhypo.protocol.capability import Capability, active, kept_changes
from libhypo.protocol.requirements import Requirement
from libhypo.protocol.state import State
from libhypo.source.base import Base
from libhypo.source.model import Source
from libhypo.topic.topic import Topic


def lasting_checks(state: State) -> list[Requirement]:
    """Return what the work as a whole has to do, less the suite, as if nothing had been shown yet.

    The last fix's probes stand in for a reproduction that has never failed.
    """
    has_failed, found = repeats.has_failed(state), requirements.of_reproduction(state, True, True)
    for fixed in state.fixes[-1:]:
        tests = requirements.of_tests(state, fixed, requirements.tests_in(state, fixed.fix) if fixed.fix else [])
        found += [test._replace(stands_in=has_failed) for test in tests]
        found += [] if has_failed or tests else requirements.of_probes(state, fixed, True)
    found += [one for capability in active(Capability, state) for one in capability.lasting_checks(state)]
    return [one._replace(travels=one.expect != "new-test") for one in found]


def declared_judges(state: State) -> list[str]:
    """Return the paths that the record says are at fault, or are the work, though they may look like judges."""
    declared = [path for kept in kept_changes(state) for path in kept.attempt.data.get("source", ())]
    declared += [path for capability in active(Capability, state) for path in capability.declared_work(state)]
    return list(dict.fromkeys([*declared, *(state.closing.data.get("source", ()) if state.closing else ())]))


def declared_tests(state: State) -> list[str]:
    """Return the paths that the record says are tests, whatever they look like."""
    return [path for kept in kept_changes(state) for path in kept.attempt.data.get("tests", ())]


def given_files(state: State) -> dict[str, Entry | None]:
    """Return what the branch commits apart from its changes: work from before the topic, and revised checks."""
    needs = (kept.approval.data.get("trial", {}).get("needs", {}) for kept in kept_changes(state))
    found = {path: Entry.parse(one[path]) for one in needs for path in one if path in state.start.data["dirty"]}
    files = (file for capability in active(Capability, state) for file in capability.revised_checks(state))
    return found | {change.path: change.new for change in changes_of(files)}


def _base(topic: Topic) -> Base:
    """Return the commit that the topic began on; or, for new work after a closing, all that has been merged since."""
    state, base = topic.state, committed_at_start(topic)
    last = kept_changes(state)[-1].approval.id
    earlier = takewhile(lambda event: event.id != last, state.events.values())
    if not (closings := [event for event in earlier if event.kind == "close" and event.data["ending"] == "solved"]):
        return base
    git, closed = topic.checkout.exact, commit_of(topic, closings[-1].id)
    if not topic.has_own_worktree:
        return base._replace(commit=closed)
    fork = git.ask("merge-base", "HEAD", "main-worktree/HEAD")
    return base._replace(commit=fork) if fork and git.ask("merge-base", closed, fork) == closed else base


def whole_branch(topic: Topic) -> tuple[Candidate, Scope]:
    """Return what a merge of the topic's branch would bring. Uncommitted edits are left out of it."""
    state, store, base, owed = topic.state, topic.sources, _base(topic), owed_changes(topic)
    snapshot = store.snapshot()
    new = Source(snapshot.head, owed)
    given = store.having_objects(given_files(state))
    old = base.current(store).laid(given)
    edits = store.on_disk(Base.of(store, snapshot).fingerprints)
    committed = new.entries(store.objects, edits)
    others = [Change(path, committed[path], entry) for path, entry in sorted(edits.items()) if entry != committed[path]]
    # What a change was known to need, and could not take in, costs the PASS again.
    doubts = (doubt for kept in kept_changes(state) for doubt in kept.approval.data.get("trial", {}).get("doubts", ()))
    lent = {path for doubt in doubts if doubt["kind"] == "uncommitted" for path in doubt["about"]}
    earlier = {change.path: change.new for change in others if change.path in lent}
    changes = store.diff(old, new)
    candidate = Candidate(base, old, changes, [], [change for change in others if change.path not in lent])
    work = [*declared_judges(state), *judged_by_user(topic, candidate.paths)]
    return candidate, Scope(work=work, test_paths=declared_tests(state), owed=owed, lendable=earlier, is_kept=True)
