"""One topic, opened for reading. `libhypo.topic.writing` is the only way to change it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from libhypo.errors import RESTORE, Damaged, Failed
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.git.worktrees import Worktree, list_worktrees, worktree_at
from libhypo.ledger.history import History
from libhypo.ledger.layout import TRAILS, Layout, branch_name
from libhypo.protocol.events import Stored
from libhypo.protocol.state import State
from libhypo.suggestions import Suggestion
from libhypo.topic.config import Config
from libhypo.topic.journal import FILES, LEDGER, WHOLE
from libhypo.topic.listener import Listener
from libhypo.topic.locate import Location, copy_in, pick
from libhypo.topic.project import Project, actor_name

if TYPE_CHECKING:
    from libhypo.protocol.events import Framing
    from libhypo.runs.redact import Redactor


class Topic(Project):
    """`root` is the absolute path of the topic's worktree, and `folder` the topic's folder in it."""

    history: History
    state: State
    is_rechecked = False  # its pending events, for secrets that have become known

    def __init__(
        self,
        location: Location,
        here: Checkout,
        worktrees: Sequence[Worktree],
        actor: str | None = None,
        listener: Listener | None = None,
    ) -> None:
        self.location, self.journal = location, location.journal
        self.root, self.folder = location.worktree.root, location.folder
        self.name, self.dated = location.name, location.dated
        self.layout, self.branch = Layout(self.name), location.worktree.branch
        self.archive = os.path.dirname(self.folder), *TRAILS
        self.worktrees, self.listener = worktrees, listener or Listener()
        self._here, self._actor = here, actor
        self._seen: list[tuple[int, int, int]] | None = None
        if self.exists():
            self.refresh()

    @cached_property
    def checkout(self) -> Checkout:
        if self.location.is_homeless:
            raise Failed("worktree-gone", f"the worktree of {self.name} was removed", Suggestion("start", self.name))
        return self._here if self._here.root == self.root else open_checkout(self.root)

    @cached_property
    def config(self) -> Config:
        return Config(self.root)

    @property
    def framing(self) -> Framing:
        return self.state.framing

    @cached_property
    def actor(self) -> str:
        return actor_name(self._here, self._actor)

    def recordable(self, text: str) -> str:
        """Redact a command or a pattern. The journal keeps any value that may only look like a secret, for reruns."""
        recorded = super().recordable(text)
        if self.redactor.pinned != (self.journal.load("pinned") or {}):
            self.journal.save("pinned", self.redactor.pinned, is_secret=True)
        return recorded

    def redactor_for(self, framing: Framing) -> Redactor:
        redactor = super().redactor_for(framing)
        redactor.pinned = self.journal.load("pinned") or {}
        return redactor

    @property
    def has_own_worktree(self) -> bool:
        return not self.location.worktree.is_main and branch_name(self.name) in (
            self.branch,
            os.path.basename(self.root),
        )

    def path(self, name: str) -> str:
        """Return the path from the worktree's root to a file in the topic's folder."""
        return f"{self.folder}/{name}"

    def read(self, name: str) -> bytes | None:
        """Read a recorded file, committed or not. One that is local to another clone is not there."""
        content = self.journal.read(FILES + name)
        is_elsewhere = "local" in self.state.files.get(name, ())
        return content if content is not None or is_elsewhere else self.location.read(name)

    def text(self, stored: Stored | None) -> str:
        """Read a recorded file as text, and whole if this clone shortened it. One that is local to another is empty."""
        content = stored and (self.journal.read(WHOLE + stored["checksum"]) or self.read(stored["path"]))
        return (content or b"").decode(errors="replace")

    def file(self, name: str) -> str:
        """Return the way from the worktree's root to where a file of the topic can be read now."""
        return self.location.file(name).removeprefix(self.root + "/")

    def recall(self, name: str) -> Any:
        """Return what this worktree remembers about the topic for itself, or None."""
        return self.private.load(f"{self.dated}/{name}.json")

    def remember(self, name: str, value: Any) -> None:
        self.private.save(f"{self.dated}/{name}.json", value)

    def _signature(self) -> list[tuple[int, int, int]]:
        self.journal.look_again()
        paths = (self.journal.find(LEDGER), f"{self.root}/{self.location.ledger}")
        found = (os.lstat(path) for path in paths if path and os.path.lexists(path))
        return [(facts.st_ino, facts.st_size, facts.st_mtime_ns) for facts in found]

    def exists(self) -> bool:
        return bool(self._signature())

    def refresh(self) -> None:
        """Catch up with other writers, and with what git has brought."""
        if not (signature := self._signature()):
            raise Damaged("no-ledger", f"{self.location.ledger} is missing", RESTORE)
        if signature != self._seen:
            self.history = self.location.history()
            self.state, self._seen = self.history.state(), signature
            if self.state.name != self.name:
                raise self.history.damaged(f"it is the ledger of another topic, {self.state.name[:80]!r}")

    def mark(self, is_current: bool) -> None:
        """Say whether what is in memory is what is on disk."""
        self._seen = self._signature() if is_current else None


def open_topic(
    folder: str = ".",
    name: str | None = None,
    actor: str | None = None,
    listener: Listener | None = None,
    prefer_here: bool = False,
) -> Topic:
    """Return the topic that `name`, HYPO_TOPIC or the worktree around `folder` stands for.

    `prefer_here` takes this worktree's copy of it, where there is one, though its home is another.
    """
    here = open_checkout(folder)
    worktrees = list_worktrees(here)
    location = pick(worktrees, here.root, name or os.environ.get("HYPO_TOPIC") or None)
    if prefer_here:
        location = copy_in(worktree_at(worktrees, here.root), location, worktrees) or location
    return Topic(location, here, worktrees, actor, listener)
