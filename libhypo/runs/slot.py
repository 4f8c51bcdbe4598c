"""One scratch checkout: moving it to a tree, and telling whether it is still as it was left."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from libhypo.disk.atomic import replace_file
from libhypo.disk.paths import files_in
from libhypo.disk.removal import remove_all
from libhypo.errors import Failed
from libhypo.git.checkout import open_checkout
from libhypo.git.runner import Git, split
from libhypo.git.submodules import fill_submodules, filled_submodules
from libhypo.runs.furniture import Furniture
from libhypo.runs.kept import NOTE
from libhypo.source.snapshot import fingerprint
from libhypo.source.store import SourceStore

LAYER = ".venv"  # a checkout's root with this ending is the virtualenv that its set-up installs to
_MOST_WORKERS = 4


class Note(NamedTuple):
    """What a checkout holds. No note exists during a move, and it has no `stamp` until the set-up has succeeded."""

    tree: str = ""
    is_impure: bool = False  # it may hold builds of another tree
    stamp: str = ""  # of its furniture
    edits: dict[str, str] = {}  # fingerprints of its submodules, and of the tracked files that the set-up changed
    made: list[str] = []  # the files that the set-up added, from its root


class Slot:
    """A checkout in `folder`, which is the caller's alone. `git` has the repository's settings and objects."""

    def __init__(self, folder: str, store: SourceStore, git: Git) -> None:
        self.folder, self._store = folder, store
        self.root = os.path.join(folder, os.path.basename(store.root))
        self._index = self.root + ".index"
        self._git = Git(self.root, git.environment, git.options, git.is_exact).using(
            GIT_DIR=store.checkout.git_dir, GIT_WORK_TREE=self.root, GIT_INDEX_FILE=self._index
        )
        self.note = Note()
        with suppress(OSError, ValueError, TypeError), open(f"{folder}/{NOTE}", "rb") as file:
            self.note = Note(**json.load(file))

    def prepare(
        self, commit: str, tree: str, furniture: Furniture, keep_builds: bool, on_move: Callable[[str], object]
    ) -> None:
        """Make this a checkout of `tree` whose HEAD is `commit`, with no move if it is one already."""
        self._furniture = furniture
        if not (os.path.realpath(self.root) == self.root and os.path.isdir(self.root) and os.path.isfile(self._index)):
            self.note = Note()
        is_ready = self.note.stamp == self._furniture.stamp
        if is_ready and self.note.tree == tree and (keep_builds or not self.note.is_impure) and self._tidy():
            self._write_repository(commit)
            self._furniture.bring(self.root)
            return
        self._move(commit, tree, keep_builds and is_ready)
        self._save(Note(tree, keep_builds))
        on_move(self.root)
        edits, made = self._edits(may_differ=bool(self._furniture.setup)), self._made()
        if edits is not None:
            self._save(Note(tree, keep_builds, self._furniture.stamp, edits, made))

    def _save(self, note: Note) -> None:
        replace_file(f"{self.folder}/{NOTE}", json.dumps(note._asdict()).encode())
        self.note = note

    def _tidy(self) -> bool:
        """Remove what runs left, as far as that is known. Return whether the rest is as it was after the set-up."""
        if os.path.realpath(folder := self.root + "/.git") != folder or not os.path.isfile(folder + "/config"):
            return False
        clean = None if self._furniture.setup else self._git.start("clean", "-ffdq" + "x" * self._furniture.is_mirror)
        try:
            is_same = self._edits() == self.note.edits
        finally:
            is_clean = not clean or not (clean.wait()[0] or clean.warnings())
        return is_same and is_clean and all(os.path.lexists(f"{self.root}/{path}") for path in self.note.made)

    def _edits(self, may_differ: bool = True) -> dict[str, str] | None:
        """Return the fingerprints of the submodules, and of the tracked files that differ. None if git cannot tell."""
        try:
            paths = filled_submodules(open_checkout(self.root)) if os.path.exists(self.root + "/.gitmodules") else []
            if may_differ:  # unlike a diff, this saves what it learns, so that files are read only once
                call = self._git.start("update-index", "--ignore-submodules", "--refresh")
                status, output = call.wait()
                *edited, rest = os.fsdecode(output).split(": needs update\n")
                if rest or status != bool(edited):
                    return None
                paths += edited
            return {path: fingerprint(self.root, path) for path in paths}
        except Failed:
            return None

    def _made(self) -> list[str]:
        if not self._furniture.setup:
            return []
        layer = files_in(self.root, f"../{os.path.basename(self.root)}{LAYER}")
        return [*split(self._git.start("ls-files", "-z", "--others").wait()[1]), *layer]

    def _move(self, commit: str, tree: str, keep_builds: bool) -> None:
        held, self.note = self.note.tree, Note()
        with suppress(FileNotFoundError):
            os.unlink(f"{self.folder}/{NOTE}")
        if not (held and self._update(held, tree, keep_builds)):
            for name in os.listdir(self.folder):
                remove_all(f"{self.folder}/{name}")
            os.mkdir(self.root)
            self._read_tree(tree)
        if not keep_builds:
            remove_all(self.root + LAYER)
        remove_all(self.root + "/.git")  # a run may have committed there
        self._write_repository(commit)
        self._fill_submodules()
        self._furniture.bring(self.root)

    def _read_tree(self, tree: str) -> None:
        workers = f"checkout.workers={min(os.cpu_count() or 1, _MOST_WORKERS)}"
        self._git.using(workers)("read-tree", "-u", "--reset", "--no-recurse-submodules", tree)

    def _update(self, old: str, new: str, keep_builds: bool) -> bool:
        """Change only the files that differ. Return False if that will not do.

        New attributes may change any file, the old tree may be gone, or a run may have left what git cannot remove.
        """
        try:
            attributes = self._git.start("diff-tree", "-r", "--name-only", old, new, "--", ":(glob)**/.gitattributes")
            try:
                self._read_tree(new)
            finally:
                have_changed = attributes.output()
            if have_changed:
                return False
            self._git("clean", "-ffdq" if keep_builds else "-ffdqx")
        except Failed:
            return False
        return True

    def _write_repository(self, commit: str) -> None:
        """Give the checkout a .git of its own, for tools that ask git. It borrows objects, and cannot change them."""
        import shutil

        folder, checkout = self.root + "/.git", self._store.checkout
        borrowed = "\n".join([checkout.objects, *self._store.private.object_folders()])
        texts = {"HEAD": commit or "ref: refs/heads/main", "objects/info/alternates": borrowed}
        if not os.path.exists(folder + "/config"):
            sha256 = "repositoryformatversion = 1\n[extensions]\nobjectformat = sha256"
            texts["config"] = "[core]\nbare = false\n" + (sha256 if len(commit) > 40 else "repositoryformatversion = 0")
        os.makedirs(folder + "/refs", exist_ok=True)
        for name, text in texts.items():
            replace_file(f"{folder}/{name}", os.fsencode(text + "\n"))
        for name, file in {"index": self._index, "shallow": checkout.common_dir + "/shallow"}.items():
            remove_all(f"{folder}/{name}")
            if os.path.exists(file):
                shutil.copy2(file, f"{folder}/{name}")

    def _fill_submodules(self) -> None:
        if os.path.exists(self.root + "/.gitmodules"):
            there = open_checkout(self.root)
            for path in filled_submodules(there):  # for another version, and a run may have written there
                remove_all(there.path(path))
                os.mkdir(there.path(path))
            fill_submodules(self._store.checkout, there)
