"""Where a capability has its say in the core's steps. Unlike its other parts, these may read git and run commands."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from libhypo.errors import HypoError
    from libhypo.git.checkout import Checkout
    from libhypo.git.objects import Change
    from libhypo.ledger.problems import Problem
    from libhypo.protocol.events import Ending, Event, Framing
    from libhypo.source.model import Source
    from libhypo.topic.draft import Draft
    from libhypo.topic.project import Project
    from libhypo.topic.topic import Topic
    from libhypo.views.document import Block


class DecisionRow(NamedTuple):
    """A decision, for whoever keeps a log of them. The log adds its time."""

    phase: str
    decision: str
    why: str
    evidence: str
    result: str


class StepHooks:
    """Every default does nothing. Hooks that guard or log are called whether a topic uses the capability or not."""

    def on_framing(self, topic: Topic, change: Framing) -> HypoError | None:
        """Follow a framing that was just recorded. Return what is wrong with it, for the step to raise at its end."""
        return None

    def paths_to_keep(self, topic: Topic) -> Sequence[str]:
        """Return the edited paths that its next step would commit, if they passed."""
        return ()

    def before_keep(self, topic: Topic, paths: Collection[str], then: str) -> None:
        """Raise NeedsConsent if edits to these paths may not be committed yet. `then` says what to do after that."""

    def user_judged(self, topic: Topic, paths: Collection[str]) -> Collection[str]:
        """Return those of the paths whose edits the user judges, so that no control run has to."""
        return ()

    def hidden_errors(
        self, project: Project, old: Source, changes: Sequence[Change]
    ) -> Sequence[tuple[str, int, str]] | None:
        """Return the path, the line and "kind: text" of each error that `changes` newly hide, or None if unknown."""
        return ()

    def review_notes(self, topic: Topic) -> Sequence[Block]:
        """Return what a reviewer should know of the change under review."""
        return ()

    def on_decision(self, draft: Draft, row: DecisionRow) -> None:
        """Log a decision. No rule can refuse the step any more, and its commit takes along what is written."""

    def on_stale(self, draft: Draft, approval: Event, paths: Sequence[str], why: str) -> None:
        """Record that a hook rewrote the `paths` of one of its own approvals."""

    def before_close(self, topic: Topic, ending: Ending) -> None:
        """Raise Refused if the topic cannot end so."""

    def before_solving(self, topic: Topic, jobs: int | None) -> None:
        """Raise if its lasting checks are not fit to show that the topic is solved."""

    def not_solved(self, topic: Topic, run: Event) -> HypoError | None:
        """Return the error for a run that keeps the topic from being solved, if the check is its own."""
        return None

    def verify(self, checkout: Checkout, fork: str, unchecked: list[str]) -> Iterable[Problem]:
        """Yield what its own files have lost since the commit `fork`."""
        return ()
