"""Tell whether a weak password is also a name that the project uses openly."""

import os
import re
from collections.abc import Sequence

from libhypo.git.runner import Git, unhooked_environment


class PublicWords:
    """`folders` are where relative paths and programs are looked for."""

    def __init__(self, worktree: str, folders: Sequence[str]) -> None:
        self._worktree, self._folders = worktree, folders
        self._committed: dict[str, bool] = {}
        self._paths: str | None = None

    def holds(self, text: str, start: int, end: int) -> bool:
        """Whether this stretch of a text is a word of the last commit, or part of a path that exists."""
        if self.is_committed(word := text[start:end]):
            return True
        before = re.split(r"[^\w./~-]", text[max(0, start - 300) : start])[-1]
        path = os.path.expanduser(before) + word + re.split(r"[^\w.-]", text[end : end + 100])[0].rstrip(".")
        return any(os.path.lexists(os.path.join(folder, path)) for folder in self._folders)

    def is_committed(self, word: str) -> bool:
        if word not in self._committed:
            self._committed[word] = self._is_committed(word)
        return self._committed[word]

    def _is_committed(self, word: str) -> bool:
        """Look only in HEAD: a secret that was just pasted into a tracked file is still a secret."""
        if not self._worktree or not word.isprintable():
            return False
        git = Git(self._worktree, unhooked_environment()).exact()
        if self._paths is None:
            self._paths = git.ask("ls-tree", "-rz", "--name-only", "HEAD") or ""
        if word in self._paths and re.search(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", self._paths):
            return True
        return git.start("grep", "-qIwF", "-f", "-", "HEAD", "--", stdin=os.fsencode(word)).wait()[0] == 0
