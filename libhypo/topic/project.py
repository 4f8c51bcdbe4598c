"""A checkout, and the settings under which its commands run. A `Topic` is one that also keeps a record."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from libhypo.git.checkout import Checkout, open_checkout
from libhypo.git.private import Private
from libhypo.git.worktrees import Worktree, list_worktrees
from libhypo.ledger.layout import TRAILS
from libhypo.topic.listener import Listener

if TYPE_CHECKING:
    from libhypo.protocol.events import Framing
    from libhypo.runs.redact import Redactor
    from libhypo.source.store import SourceStore


def actor_name(checkout: Checkout, given: str | None) -> str:
    """Return who acts: the name that is given, else HYPO_ACTOR, else git's user."""
    name = (given or "").strip() or os.environ.get("HYPO_ACTOR", "").strip()
    name = name or checkout.git.ask("config", "user.name") or ""
    return " ".join((name or os.environ.get("GIT_AUTHOR_NAME") or os.environ.get("USER") or "unknown").split())


class Project:
    """`root` is the checkout's absolute path, and `archive` the paths in it that hold records, and so no source."""

    root: str
    worktrees: Sequence[Worktree]
    archive: tuple[str, ...]
    listener: Listener
    _here: Checkout
    _framing: Framing

    @cached_property
    def checkout(self) -> Checkout:
        return self._here

    @cached_property
    def private(self) -> Private:
        return Private(self.checkout)

    @property
    def framing(self) -> Framing:
        return self._framing

    @property
    def has_own_worktree(self) -> bool:
        """Whether the tool made this checkout. Any other is the user's, and no set-up may rewrite it."""
        return False

    @property
    def sources(self) -> SourceStore:
        from libhypo.source.store import SourceStore

        return SourceStore(self.checkout, self.archive, self.framing.get("link", ()), self.private)

    @cached_property
    def redactor(self) -> Redactor:
        return self.redactor_for(self.framing)

    def recordable(self, text: str) -> str:
        """Return a command or a pattern without secrets, and with this checkout's path as a mark for any."""
        return self.redactor.command(text)

    def redactor_for(self, framing: Framing) -> Redactor:
        """Return a redactor that knows the .env files which this framing's runs can see."""
        from libhypo.runs.redact import Redactor

        main = self.worktrees[0].root
        paths = (framing.get("cwd", ""), *framing.get("link", ()), *framing.get("copy", ()))
        folders = [f"{root}/{path}" for root in (self.root, main) for path in ("", *paths)]
        return Redactor(os.environ, self.root, folders)


class _Unrecorded(Project):
    def __init__(self, checkout: Checkout, archive: str, framing: Framing, private: str, listener: Listener) -> None:
        self.root, self._here, self.worktrees = checkout.root, checkout, list_worktrees(checkout)
        self.archive, self.private = (archive, *TRAILS), Private(checkout, private)
        self.listener, self._framing = listener, framing


@contextmanager
def open_project(folder: str, framing: Framing, listener: Listener | None = None) -> Iterator[Project]:
    """Yield the checkout around `folder`, with no topic. Nothing is written to its repository."""
    from libhypo.git.objects import temporary_folder
    from libhypo.topic.locate import archive_root

    checkout = open_checkout(folder)
    with temporary_folder() as private:
        yield _Unrecorded(checkout, archive_root(checkout.root), framing, private, listener or Listener())
