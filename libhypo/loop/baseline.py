"""Measure how the reproduction fails before anything is fixed."""

from libhypo.changes.candidate import Candidate, collect
from libhypo.errors import Negative
from libhypo.evidence.bench import Measurement, baseline_count
from libhypo.evidence.broken import broken
from libhypo.evidence.record import Recorder
from libhypo.git.objects import Change
from libhypo.loop.defaults import describe_failure
from libhypo.protocol import evidence
from libhypo.protocol.capability import has_changed_source
from libhypo.protocol.events import Check, Event
from libhypo.protocol.state import IN_REPAIR
from libhypo.source.model import Source
from libhypo.topic.topic import Topic


def measure_baseline(topic: Topic, jobs: int | None = None) -> Event | None:
    """Run the reproduction, if there is one, until its failure rate is known."""
    if not (check := evidence.reproduction(topic.state)):
        return None
    with Recorder(topic, jobs) as recorder:
        baseline = recorder.record(on_old_code(recorder, check, True))
    describe_failure(topic, baseline.data)
    return baseline


def on_old_code(recorder: Recorder, check: Check, may_use_worktree: bool) -> Measurement:
    """Run a reproduction without the fix that is under way and, if it is not red there, without the kept ones too."""
    topic, count = recorder.topic, baseline_count(recorder.framing)
    is_repair, has_kept = topic.state.phase in IN_REPAIR, has_changed_source(topic.state)
    if may_use_worktree and not (is_repair or has_kept):
        return recorder.run("baseline", recorder.variant(check), count)
    from libhypo.changes.base import base_of_fix
    from libhypo.changes.branch import whole_branch
    from libhypo.changes.tried import with_tests

    sources: list[Source | None] = []
    if is_repair:
        tried = with_tests(topic, collect(recorder.store, base_of_fix(topic)), check)
        sources.append(None if may_use_worktree and not tried.edits.changes else tried.without)
    elif topic.state.has_recurred or not topic.state.is_fixed:
        sources.append(None if may_use_worktree else recorder.store.worktree())
    if has_kept:
        branch = whole_branch(topic)[0]
        sources.append(with_tests(topic, branch._replace(changes=_with_edits(branch)), check).without)
    for source in sources[:-1]:
        if (found := recorder.run("baseline", recorder.variant(check, source), count)).outcome == "red":
            return found
        recorder.note(found.having(round=topic.state.filing_round), "old")
    return recorder.run("baseline", recorder.variant(check, sources[-1]), count)


def _with_edits(branch: Candidate) -> list[Change]:
    """Return a branch's changes with the uncommitted edits, among which a new reproduction's files may be."""
    changes = {change.path: change for change in branch.changes}
    return [*(changes | {c.path: c._replace(old=changes.get(c.path, c).old) for c in branch.others}).values()]


def ensure_baseline(topic: Topic, jobs: int | None = None, or_broken: bool = False) -> None:
    known = topic.state.baseline
    if known is None or (or_broken and known.data["outcome"] == "broken"):
        measure_baseline(topic, jobs)


def require_red(topic: Topic, baseline: Event | None) -> None:
    if baseline and baseline.data["outcome"] == "broken":
        raise broken(topic, baseline)
    if baseline and baseline.data["outcome"] == "green":
        raise Negative(
            "never-fails",
            f"the reproduction never failed in {baseline.data['count']} runs; the topic is open",
            "give one that fails while the problem is there: git hypo set --repro COMMAND -m WHY\n"
            "or look for a rarer failure: git hypo set --repeat 1000 -m WHY",
        )
