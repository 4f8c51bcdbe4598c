"""The record of the reviews that have no topic: one ledger for the clone, in its git folder, and in no commit."""

import os
from collections.abc import Callable
from typing import Any

from libhypo.capabilities.guard.events import Branch
from libhypo.disk.atomic import replace_file
from libhypo.disk.lock import locked
from libhypo.errors import Damaged
from libhypo.git.private import Private
from libhypo.ledger.codec import seal
from libhypo.ledger.history import History
from libhypo.protocol.events import Event, Start
from libhypo.protocol.fold import fold
from libhypo.protocol.state import State
from libhypo.topic.draft import now, redacted
from libhypo.topic.project import Project

_NAME = "reviews/ledger.jsonl"


class BranchLedger:
    def __init__(self, project: Project, actor: str, head: str) -> None:
        self._project, self._actor = project, actor
        self._private = Private(project.checkout, os.path.join(project.checkout.common_dir, "hypo"))
        start = Start(
            topic="reviews",
            branch="",
            in_place=True,
            solo=True,
            autonomous=True,
            framing={},
            head=head,
            recent=[],
            dirty=[],
        )
        self._start = seal([], now(), actor, "start", start)[1]
        self._history = self._read()

    def _read(self) -> History:
        if not (path := self._private.find(_NAME)):
            return History(_NAME, self._start)
        try:
            with open(path, "rb") as file:
                return History(path, file.read())
        except Damaged as error:
            hint = "delete that file, and review again; it holds only this clone's reviews of branches"
            raise Damaged(error.code, error.message, hint) from None

    def state(self, is_ours: Callable[[Branch], bool]) -> State:
        """Return what the events of one review add up to."""
        line = self._history.line(self._history.heads[0])
        return fold([one for one in line if "." not in one.kind or is_ours(one.data["branch"])])

    def append(self, kind: str, data: Any) -> Event:
        path = self._private.writable(_NAME)
        with locked(os.path.dirname(path)):
            history = self._read()
            event, line = seal(history.heads[:1], now(), self._actor, kind, redacted(self._project, kind, data))
            history.append(event, line)
            replace_file(path, history.content(), durable=True)
        self._history = history
        return event
