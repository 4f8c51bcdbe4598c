"""A topic's work, as the subject of a review: all that its worktree has gained since the start."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from libhypo.capabilities.guard.base import base_of_topic, check_files, rules_of, surfaces_of
from libhypo.capabilities.guard.contents import Reader
from libhypo.capabilities.guard.events import Finding
from libhypo.capabilities.guard.gate import accept_command, unaccepted
from libhypo.capabilities.guard.statuses import FindingStatus
from libhypo.capabilities.guard.surfaces import Surfaces
from libhypo.capabilities.guard.work import Step, Work
from libhypo.changes.base import base_at_start
from libhypo.evidence.inputs import with_probes
from libhypo.git.objects import Change, Entry
from libhypo.protocol.capability import Capability, active, kept_changes, under_review
from libhypo.protocol.events import Check, Event
from libhypo.protocol.rules import require_other_reviewer
from libhypo.protocol.state import State
from libhypo.source.model import Source
from libhypo.suggestions import Suggestion
from libhypo.topic.topic import Topic
from libhypo.topic.writing import allow, writing
from libhypo.views.document import one_line
from libhypo.views.labels import Labels

if TYPE_CHECKING:
    from libhypo.capabilities.guard.benches import FindingBench


class TopicWork(Work):
    def __init__(self, topic: Topic) -> None:
        self.project = self.topic = topic
        self._store = topic.sources

    @property
    def state(self) -> State:
        return self.topic.state

    @cached_property
    def base(self) -> str:
        return base_of_topic(self.topic).commit

    @cached_property
    def _sides(self) -> tuple[Source, Source]:
        """Return the source without the work, and with it. What runs have left is in neither."""
        start, store = base_at_start(self.topic), self._store
        old = start.current(store)
        return old, old.laid(store.on_disk(start.touched(store, store.snapshot())[0]))

    @cached_property
    def _changes(self) -> list[Change]:
        return self._store.diff(*self._sides)

    @cached_property
    def change(self) -> str:
        return self._store.digest(self._sides[1])

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self._changes]

    @property
    def rules(self) -> Reader:
        return rules_of(self.topic)

    @cached_property
    def surfaces(self) -> Surfaces:
        return surfaces_of(self.topic)

    def _unsettled(self) -> list[str]:
        """Return the changed paths whose content no step of the topic has approved and committed."""
        files = [file for one in active(Capability, self.state) for file in one.revised_checks(self.state)]
        settled = {(file["path"], Entry.parse(file["new"])) for file in files}
        latest: dict[str, str | None] = {}
        for _, attempt, approval in kept_changes(self.state):
            for event in (attempt, approval):
                latest |= event.data.get("trial", {}).get("needs", {})
            latest |= {file["path"]: file["new"] for file in attempt.data["files"]}
        settled |= {(path, Entry.parse(entry)) for path, entry in latest.items()}
        return [change.path for change in self._changes if (change.path, change.new) not in settled]

    def unapproved(self) -> list[str]:
        return unaccepted(self.topic, (path for path in self._unsettled() if path in self.surfaces))

    def approving(self, paths: Sequence[str]) -> Suggestion:
        return accept_command(paths)

    def reviewers(self) -> list[str]:
        """Return those who signed off; else those who approved its changes, if that covers all of the work."""
        kept = kept_changes(self.state)
        is_independent = all(
            approval.data.get("decision") == "approve" and approval.actor.casefold() != attempt.actor.casefold()
            for _, attempt, approval in kept
        )
        approvers = [one.approval.actor for one in kept] if is_independent and not self._unsettled() else []
        return super().reviewers() or list(dict.fromkeys(approvers))

    def is_stale(self, finding: FindingStatus) -> bool:
        is_undated = not finding.change and finding.runs
        is_same = is_undated and finding.runs[0].data["content"] == with_probes(self.topic).digest()
        return not is_same and super().is_stale(finding)

    def target(self, tr: Labels) -> tuple[str, dict[str, Any]]:
        name, branch = self.topic.name, self.state.branch
        text = tr(
            "topic {topic}, the working tree of {branch} against {commit}",
            topic=name,
            branch=one_line(branch),
            commit=self.base[:12],
        )
        return text, {"topic": name, "branch": branch, "base": self.base}

    def remarks(self, tr: Labels) -> list[str]:
        if self.state.ending and self.paths and not self.reviewers():
            return [tr("The topic is closed, so it takes no sign-off. To review its branch, add --base REF.")]
        return []

    def allow(self, step: Step) -> None:
        allow(self.topic, "any")
        if step == "sign-off":
            state = self.state
            waiting = state.open_round.attempts if state.open_round else under_review(state)
            require_other_reviewer(state, self.topic.actor, [*waiting, *(one.attempt for one in kept_changes(state))])

    def record(self, kind: str, data: Any) -> Event:
        with writing(self.topic) as draft:
            return draft.add(kind, data)

    def bench(self, finding: Finding, jobs: int | None) -> FindingBench:
        from libhypo.capabilities.guard.benches import TopicBench

        return TopicBench(self.topic, jobs)

    def present(self, finding: Finding) -> None:
        return None

    def before(self, finding: Finding, check: Check) -> Source:
        store = self._store
        changed = {*store.snapshot().dirty, *(one.path for one in store.reader.differences(self.base, "HEAD"))}
        old = base_of_topic(self.topic).current(store)
        return old.laid(store.on_disk(check_files(self.topic, check, self.base, changed) - {finding["path"]}))
