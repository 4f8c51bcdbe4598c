"""What a review is about. Findings, sign-offs and the report are the same for a topic's work and for a branch."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from libhypo.capabilities.guard.contents import Reader
from libhypo.capabilities.guard.events import Finding
from libhypo.capabilities.guard.statuses import FindingStatus, sign_offs
from libhypo.capabilities.guard.surfaces import Surfaces
from libhypo.protocol.events import Check, Event
from libhypo.protocol.state import State
from libhypo.source.model import Source
from libhypo.suggestions import Suggestion
from libhypo.topic.project import Project
from libhypo.views.labels import Labels

if TYPE_CHECKING:
    from libhypo.capabilities.guard.benches import FindingBench

Step = Literal["brief", "finding", "recheck", "sign-off"]


class Work(ABC):
    project: Project
    option = ""  # that a command needs, to be about this work
    allowed: Sequence[str] = ()  # the changed surfaces that an option has approved

    @property
    @abstractmethod
    def state(self) -> State:
        """Return what has been recorded about it."""

    @property
    @abstractmethod
    def base(self) -> str:
        """Return the commit at which a finding is tried, to see whether it was there before."""

    @property
    @abstractmethod
    def change(self) -> str:
        """Return an id that any edit to the work changes, and that committing it does not."""

    @property
    @abstractmethod
    def paths(self) -> list[str]:
        """Return the paths that it changes."""

    @property
    @abstractmethod
    def rules(self) -> Reader:
        """Return the version whose REVIEW.md holds: that from before the work, which cannot have rewritten it."""

    @property
    @abstractmethod
    def surfaces(self) -> Surfaces: ...

    @abstractmethod
    def unapproved(self) -> list[str]:
        """Return the acceptance surfaces that it changes without the user's word."""

    @abstractmethod
    def approving(self, paths: Sequence[str]) -> Suggestion:
        """Return the command with which the user approves of those."""

    @abstractmethod
    def target(self, tr: Labels) -> tuple[str, dict[str, Any]]:
        """Return what is under review, as a sentence and as JSON."""

    @abstractmethod
    def allow(self, step: Step) -> None:
        """Refuse a step for which this is not the time."""

    @abstractmethod
    def record(self, kind: str, data: Any) -> Event: ...

    @abstractmethod
    def bench(self, finding: Finding, jobs: int | None) -> FindingBench: ...

    @abstractmethod
    def present(self, finding: Finding) -> Source | None:
        """Return the code on which to run a finding's command. None stands for the worktree itself."""

    @abstractmethod
    def before(self, finding: Finding, check: Check) -> Source:
        """Return the base, with what the check needs of the present files. The file at fault is never among those."""

    def completed(self, finding: Finding) -> Finding:
        """Return a new finding, with what its later runs have to know."""
        return finding

    def reviewers(self) -> list[str]:
        """Return those who have reviewed exactly this change."""
        return list(dict.fromkeys(one.actor for one in sign_offs(self.state) if one.data["change"] == self.change))

    def is_stale(self, finding: FindingStatus) -> bool:
        """Whether a finding's status was shown on other code."""
        return finding.status not in ("unreproduced", "withdrawn") and finding.change != self.change

    def doubts(self, tr: Labels) -> list[str]:
        """Return what else keeps it from PASS."""
        return []

    def remarks(self, tr: Labels) -> list[str]:
        """Return what else a reader of the report should know."""
        return []

    def command(self, verb: str, arguments: str, last: str = "") -> Suggestion:
        return Suggestion(verb, f"{arguments} {self.option}".strip(), last)
