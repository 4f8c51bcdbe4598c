"""The topic's folder in its worktree, as something to write to and to put back."""

import os

from libhypo.git.worktrees import remove_file
from libhypo.ledger import files
from libhypo.topic.topic import Topic


class TrackedFolder:
    """`before` has what each file held before it was first written, or None for a new one."""

    def __init__(self, topic: Topic) -> None:
        self.topic, self.root = topic, topic.checkout.root
        self.read = topic.location.read
        self.before: dict[str, bytes | None] = {}

    def has(self, name: str) -> bool:
        return os.path.lexists(f"{self.root}/{self.topic.path(name)}")

    def write(self, name: str, content: bytes | None) -> None:
        """Give a file this content. None removes it."""
        if (found := self.read(name)) != content:
            self.before.setdefault(name, found)
            self._put(name, content)

    def put_back(self) -> None:
        """Undo the writes, the last one first."""
        while self.before:
            self._put(*self.before.popitem())

    def _put(self, name: str, content: bytes | None) -> None:
        if content is not None:
            files.write(self.root, self.topic.path(name), content)
        elif self.has(name):
            remove_file(self.root, self.topic.path(name))
