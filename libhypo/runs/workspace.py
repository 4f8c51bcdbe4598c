"""Scratch checkouts that are made once, and then moved from one version of the code to the next."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property

from libhypo.errors import Failed
from libhypo.git.checkout import open_checkout
from libhypo.git.runner import Git, split
from libhypo.git.submodules import fill_submodules, filled_submodules
from libhypo.runs.copies import copy_absent
from libhypo.runs.links import share_all
from libhypo.source.model import Source
from libhypo.source.path_kinds import DEPENDENCIES, is_dependency, is_junk
from libhypo.source.store import SourceStore

_COPY_LIMIT = 32 << 20  # of an ignored file


class _Slot:
    def __init__(self) -> None:
        self.root = ""
        self.users, self.lock = 0, threading.Lock()
        self.wanted: tuple[str, str] | None = None  # a commit and a tree
        self.holds: tuple[str, str] | None = None


class WorkspacePool:
    """Up to `size` checkouts outside the project, all gone on `close`. Runs on one source share a checkout.

    Of the worktree's `ignored` paths, dependencies are linked and small files are copied. Other folders are left out:
    they may hold a build of other code, and the user can name them among the `copies`. Where a set-up command
    `installs` the dependencies, none is linked.
    """

    def __init__(
        self,
        store: SourceStore,
        size: int = 1,
        ignored: Collection[str] = (),
        copies: Collection[str] = (),
        installs: bool = False,
    ) -> None:
        self.store, self._size = store, size
        self._ignored, self._copies, self._installs = ignored, copies, installs
        self._slots: list[_Slot] = []
        self._changed, self._folders = threading.Condition(), ExitStack()

    def close(self) -> None:
        self._slots.clear()
        self._folders.close()

    @contextmanager
    def checkout(
        self, source: Source, keep_builds: bool = False, on_move: Callable[[str], object] = id
    ) -> Iterator[str]:
        """Yield the root of a checkout of `source`. With `keep_builds`, a move spares what git ignores.

        `on_move` is given the root after each move, before any run may use it.
        """
        with self._changed:
            wanted = source.commit, self.store.tree(source)
            while not (slot := self._free_slot(wanted)):
                self._changed.wait()
            slot.wanted, slot.users = wanted, slot.users + 1
        try:
            with slot.lock:
                if slot.holds != wanted:
                    self._move(slot, *wanted, keep_builds)
                    on_move(slot.root)
            yield slot.root
        finally:
            with self._changed:
                slot.users -= 1
                self._changed.notify_all()

    def _free_slot(self, wanted: tuple[str, str]) -> _Slot | None:
        usable = [slot for slot in self._slots if slot.wanted == wanted or not slot.users]
        if not usable and len(self._slots) < self._size:
            self._slots.append(_Slot())
            return self._slots[-1]
        return min(usable, key=lambda slot: slot.wanted != wanted, default=None)

    def _move(self, slot: _Slot, commit: str, tree: str, keep_builds: bool) -> None:
        held, slot.holds = slot.holds, None
        if not (held and self._can_reuse(held[1], tree) and self._update(slot, tree, keep_builds)):
            self._renew(slot)
            self._git(slot)("read-tree", "-u", "--reset", "--no-recurse-submodules", tree)
        self._make_repository(slot, commit)
        self._fill_submodules(slot)
        self._bring_ignored(slot)
        slot.holds = commit, tree

    def _can_reuse(self, old: str, new: str) -> bool:
        """Whether the files that two trees share can stay as they are, dates and all."""
        return not self.store.objects.git("diff-tree", "-r", "--name-only", old, new, "--", ":(glob)**/.gitattributes")

    def _update(self, slot: _Slot, tree: str, keep_builds: bool) -> bool:
        """Move a checkout. Return False if a run has left something there that git cannot remove."""
        try:
            self._git(slot)("read-tree", "-u", "--reset", "--no-recurse-submodules", tree)
            self._git(slot)("clean", "-ffdq" if keep_builds else "-ffdqx")
        except Failed:
            return False
        return True

    def _renew(self, slot: _Slot) -> None:
        import shutil
        import tempfile

        if slot.root:
            shutil.rmtree(slot.root, ignore_errors=True)
        top = self._folders.enter_context(tempfile.TemporaryDirectory(prefix="git-hypo-", ignore_cleanup_errors=True))
        slot.root = os.path.join(os.path.realpath(top), os.path.basename(self.store.root))
        os.mkdir(slot.root)

    def _git(self, slot: _Slot) -> Git:
        """Return the repository's git, with its settings and objects, at work in a slot."""
        git, checkout = self.store.objects.git, self.store.checkout
        return Git(slot.root, git.environment, git.options, git.is_exact).using(
            *self._filters,
            GIT_DIR=checkout.git_dir,
            GIT_WORK_TREE=slot.root,
            GIT_INDEX_FILE=slot.root + ".index",
            HYPO_FILTER_FOLDER=checkout.root,
        )

    @cached_property
    def _filters(self) -> list[str]:
        """Settings that run each filter in the worktree, since its command may be a path from there."""
        call = self.store.checkout.exact.start("config", "-z", "--get-regexp", r"^filter\..*\.(clean|smudge|process)$")
        commands = dict(row.partition("\n")[::2] for row in split(call.wait()[1]))
        return [f'{key}=cd "$HYPO_FILTER_FOLDER" && {command}' for key, command in commands.items() if command]

    def _make_repository(self, slot: _Slot, commit: str) -> None:
        """Give a slot a .git of its own, for tools that ask git. It borrows the objects, and cannot change them."""
        import shutil

        folder, checkout = slot.root + "/.git", self.store.checkout
        shutil.rmtree(folder, ignore_errors=True)  # a run may have committed there
        os.makedirs(folder + "/refs")
        os.makedirs(folder + "/objects/info")
        sha256 = "repositoryformatversion = 1\n[extensions]\nobjectformat = sha256"
        for name, text in {
            "HEAD": commit,
            "config": "[core]\nbare = false\n" + (sha256 if len(commit) > 40 else "repositoryformatversion = 0"),
            "objects/info/alternates": "\n".join([checkout.objects, *self.store.private.object_folders()]),
        }.items():
            with open(f"{folder}/{name}", "wb") as file:
                file.write(os.fsencode(text + "\n"))
        shutil.copy2(slot.root + ".index", folder + "/index")
        if os.path.exists(shallow := checkout.common_dir + "/shallow"):
            shutil.copy(shallow, folder)

    def _fill_submodules(self, slot: _Slot) -> None:
        import shutil

        if os.path.exists(slot.root + "/.gitmodules"):
            there = open_checkout(slot.root)
            for path in filled_submodules(there):  # for another version, and a run may have written there
                shutil.rmtree(there.path(path))
                os.mkdir(there.path(path))
            fill_submodules(self.store.checkout, there)

    def _bring_ignored(self, slot: _Slot) -> None:
        root = self.store.root
        copy_absent(root, slot.root, self._copies)
        dependencies = () if self._installs else (*DEPENDENCIES, *filter(is_dependency, self._ignored))
        share_all(root, slot.root, [*self.store.links, ".env", *dependencies])
        files = (path for path in self._ignored if os.path.isfile(f"{root}/{path}") and not is_junk(path))
        copy_absent(root, slot.root, [path for path in files if os.path.getsize(f"{root}/{path}") < _COPY_LIMIT])
