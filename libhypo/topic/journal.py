"""A topic's whole record, kept where git's everyday commands do not reach it.

It lies in the common git folder. Where that is read-only, as in agent sandboxes, it goes to a folder of a worktree,
and the next writer that can moves it back.
"""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from libhypo.disk.atomic import PARTIAL, copy_file, replace_file
from libhypo.disk.paths import latest
from libhypo.git.private import FALLBACK, make_fallback
from libhypo.git.worktrees import Worktree
from libhypo.ledger.layout import JOURNALS

LEDGER, FILES = "ledger.jsonl", "files/"
WHOLE = "whole/"  # before the checksum of a recorded file that is a shortened form


def _own_root(worktree: Worktree) -> str:
    return f"{worktree.common_dir}/{JOURNALS}"


def _fallback_root(worktree: Worktree) -> str:
    return f"{worktree.root}/{FALLBACK}/topics"


def _roots(worktrees: Sequence[Worktree]) -> Iterator[str]:
    """Yield the folders that hold journals. No clone can bring a fallback, since that has a .git in it."""
    if worktrees and worktrees[0].common_dir:
        yield _own_root(worktrees[0])
    for worktree in worktrees:
        if os.path.isdir((root := _fallback_root(worktree)) + "/.git") and os.path.realpath(root) == root:
            with suppress(OSError):
                make_fallback(worktree.root)  # git clean takes its .gitignore
            yield root


def journaled_topics(worktrees: Sequence[Worktree]) -> set[str]:
    """Return the dated names of the topics that may have a journal."""
    return {dated for root in _roots(worktrees) if os.path.isdir(root) for dated in os.listdir(root)} - {".git"}


def _can_write(path: str) -> bool:
    while not os.path.exists(path):
        path = os.path.dirname(path)
    return os.access(path, os.W_OK)


class Journal:
    """The files of one topic. Where .git is read-only, the first writable one of `worktrees` takes new ones."""

    def __init__(self, worktrees: Sequence[Worktree], dated: str) -> None:
        self.worktrees, self._dated = worktrees, dated
        self.folder = f"{_own_root(worktrees[0])}/{dated}"
        self._found: list[str] | None = None

    def look_again(self) -> None:
        self._found = None

    def _folders(self) -> list[str]:
        if self._found is None:
            self._found = [f"{root}/{self._dated}" for root in _roots(self.worktrees)]
        return self._found

    def find(self, name: str) -> str | None:
        return latest(name, self._folders())

    def read(self, name: str) -> bytes | None:
        if not (path := self.find(name)):
            return None
        with open(path, "rb") as file:
            return file.read()

    def load(self, name: str) -> Any:
        """Return the value saved under `name`, or None."""
        return json.loads(self.read(f"{name}.json") or "null")

    def writable(self, name: str) -> str:
        """Return the path under which to store `name`."""
        if _can_write(self.folder):
            return f"{self.folder}/{name}"
        usable = (tree for tree in self.worktrees if os.path.realpath(root := _fallback_root(tree)) == root)
        worktree = next((tree for tree in usable if _can_write(_fallback_root(tree))), None)
        if worktree is None:
            return f"{self.folder}/{name}"  # the write will say what is wrong
        if not os.path.exists((root := _fallback_root(worktree)) + "/.git/HEAD"):
            make_fallback(worktree.root)
            for folder in ("objects", "refs"):  # git clean and git stash leave a nested repository alone
                os.makedirs(f"{root}/.git/{folder}", exist_ok=True)
            replace_file(root + "/.git/HEAD", b"ref: refs/heads/main\n")
            self.look_again()
        return f"{root}/{self._dated}/{name}"

    def write(self, name: str, content: bytes, is_secret: bool = False) -> None:
        replace_file(self.writable(name), content, 0o600 if is_secret else None, durable=True)

    def save(self, name: str, value: Any, is_secret: bool = False) -> None:
        self.write(f"{name}.json", json.dumps(value).encode(), is_secret)

    def gather(self) -> None:
        """Move into the git folder what was written while it was read-only."""
        for folder in self._folders()[1:] if _can_write(self.folder) else ():
            for parent, _, names in os.walk(folder, topdown=False):
                for file in (f"{parent}/{name}" for name in names):
                    if not file.endswith(PARTIAL) and self.find(name := file[len(folder) + 1 :]) == file:
                        copy_file(file, f"{self.folder}/{name}")
                    os.unlink(file)
                os.rmdir(parent)
            if os.path.isdir(root := os.path.dirname(folder)) and os.listdir(root) == [".git"]:
                import shutil

                shutil.rmtree(root, ignore_errors=True)
