"""How trails join the core's steps. They have no events of their own."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from libhypo.protocol.capability import Capability
from libhypo.topic.capability import DecisionRow, StepHooks

if TYPE_CHECKING:
    from libhypo.git.checkout import Checkout
    from libhypo.ledger.problems import Problem
    from libhypo.topic.draft import Draft


class Trails(Capability, StepHooks):
    def on_decision(self, draft: Draft, row: DecisionRow) -> None:
        from libhypo.capabilities.trail.store import append
        from libhypo.topic.growing import growing_file

        topic = draft.topic
        append(growing_file(topic.location, topic.layout.trail), [row], topic.redactor.output)

    def verify(self, checkout: Checkout, fork: str, unchecked: list[str]) -> Iterator[Problem]:
        from libhypo.capabilities.trail.history import lost_rows
        from libhypo.ledger.problems import Problem

        for path, line, reason in lost_rows(checkout, fork, unchecked):
            hint = f"rows are only ever added; see what changed: git diff {fork[:12]} -- {shlex.quote(path)}"
            yield Problem("lost", path, line, reason, hint)


CAPABILITY = Trails()
