"""The true list of changed paths, whatever local configuration or index flags say.

Porcelain is no help: `git diff` rewrites the index, and `git status` reports edits that a filter erases.
The plumbing used here is fast but trusts stat data and flags, so just the doubtful entries are read again.
"""

import os
import re
from collections.abc import Iterator

from libhypo.errors import Failed
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.git.runner import Call, Git, split
from libhypo.git.scratch import Scratch

_DIFF = ("-z", "--no-renames", "--no-ext-diff", "--no-textconv")
_GITLINK = b"160000"
# Rows of `ls-files -v --stage` that need a second look: assume-unchanged entries, and submodules.
_FLAGGED = rb"\0h (\d+) (\w+) 0\t([^\0]*)"
_SUBMODULE = rb"\0H 160000 \w+ 0\t([^\0]*)"
_RAW = re.compile(rb":(\d+) (\d+) (\w+) (\w+) (\w)\0([^\0]*)\0")
_SUBMODULES_AT_ONCE = 4


def start_tree_diff(git: Git, old: str, new: str, *options: str) -> Call:
    """Start listing the paths that differ between two commits or trees."""
    git = git.using(GIT_INDEX_FILE="/nonexistent/index")  # it would read the index for nothing, and expand a sparse one
    return git.start("diff-tree", "-r", "--name-only", "--ignore-submodules=none", *_DIFF, *options, old, new, "--")


class Changes:
    """Root-relative paths, in no order. A nested repository is one untracked path with a trailing slash."""

    def __init__(self, staged: list[str], unstaged: list[str], untracked: list[str]) -> None:
        self.staged, self.unstaged, self.untracked = staged, unstaged, untracked

    def all(self) -> set[str]:
        return {*self.staged, *self.unstaged, *self.untracked}


def uncommitted(checkout: Checkout) -> Changes:
    with Scratch() as scratch:
        return Survey(checkout, scratch).finish()


class Survey:
    """Starts its git calls at once, so that the caller can work until `finish`."""

    def __init__(self, checkout: Checkout, scratch: str) -> None:
        self._checkout, self._scratch = checkout, scratch
        # Expanding a sparse index writes objects, so they go to the scratch folder. With sparseCheckout on,
        # git itself drops the skip-worktree flag of each file that is present; an absent one is clean.
        git = checkout.exact.writing_objects_to(scratch, checkout.objects).using("core.sparseCheckout=true")
        self._git = git
        self._others = git.start("ls-files", "-z", "--others", "--exclude-standard")
        self._files = git.start("diff-files", "--raw", "--no-abbrev", "--ignore-submodules=dirty", *_DIFF)
        self._entries = git.start("ls-files", "-z", "-v", "--stage", "--sparse")
        self._index = self._start_staged("HEAD")

    def _start_staged(self, tree: str) -> Call:
        options = ("--cached", "--name-only", "--ita-invisible-in-index", "--ignore-submodules=none", *_DIFF)
        return self._git.start("diff-index", *options, tree, "--")

    def _staged(self) -> list[str]:
        try:
            return split(self._index.output())
        except Failed:
            if self._git.ask("rev-parse", "--verify", "--quiet", "HEAD"):
                raise
            nothing = self._git.text("hash-object", "-t", "tree", "--stdin", stdin=b"")
            return split(self._start_staged(nothing).output())

    def abandon(self) -> None:
        for call in (self._others, self._files, self._entries, self._index):
            call.stop()

    def finish(self) -> Changes:
        try:
            return self._collect()
        except BaseException:
            self.abandon()
            raise

    def _collect(self) -> Changes:
        entries = b"\0" + self._entries.output()
        flagged = re.findall(_FLAGGED, entries) if b"\0h " in entries else []
        doubtful = {path: mode + b" " + oid for mode, oid, path in flagged}
        submodules = re.findall(_SUBMODULE, entries) if b"\0H 160000 " in entries else []
        submodules += [path for mode, _, path in flagged if mode == _GITLINK]
        changed: set[bytes] = set()
        for old_mode, new_mode, oid, _, status, path in _RAW.findall(self._files.output()):
            if status == b"M" and old_mode == new_mode != _GITLINK:
                doubtful[path] = old_mode + b" " + oid
            else:
                changed.add(path)
        doubtful = {path: entry for path, entry in doubtful.items() if path not in changed}
        if doubtful:
            changed.update(self._really_changed(doubtful, entries))
        unstaged = [os.fsdecode(path) for path in changed]
        unstaged += self._dirty_submodules([os.fsdecode(path) for path in submodules if path not in changed])
        return Changes(self._staged(), unstaged, split(self._others.output()))

    def _really_changed(self, doubtful: dict[bytes, bytes], entries: bytes) -> Iterator[bytes]:
        """Enter them into an empty index, where they have no stat data or flags, and compare contents."""
        rows = [*_attribute_rows(entries), *(entry + b"\t" + path for path, entry in doubtful.items())]
        git = self._git.using(
            "core.sparseCheckout=false", GIT_INDEX_FILE=os.path.join(self._scratch, f"index-{os.urandom(4).hex()}")
        )
        git("update-index", "-z", "--index-info", stdin=b"\0".join(rows) + b"\0")
        root = os.fsencode(self._checkout.root)
        for path in git("ls-files", "-z", "--modified").split(b"\0"):
            if path in doubtful:
                file = os.path.join(root, path)
                if not os.access(file, os.R_OK) and os.path.isfile(file) and not os.path.islink(file):
                    raise Failed(
                        "unreadable-file",
                        f"cannot read {os.fsdecode(path)}, so it cannot be compared",
                        "give this user access to that file, and run the command again",
                    )
                yield path
        # `ls-files` follows a folder that has become a symlink, where git add sees deletions.
        folders = {os.path.dirname(path) for path in doubtful}
        moved = {name for name in folders if name and os.path.realpath(root + b"/" + name) != root + b"/" + name}
        if moved:
            yield from (path for path in doubtful if os.path.dirname(path) in moved)

    def _dirty_submodules(self, paths: list[str]) -> Iterator[str]:
        """A submodule can hide edits by the same flags and settings, so it gets the same survey."""
        present = [path for path in paths if os.path.lexists(self._checkout.path(path + "/.git"))]
        if not present:
            return
        from concurrent.futures import ThreadPoolExecutor

        def is_dirty(path: str) -> bool:
            inner = open_checkout(self._checkout.path(path))
            if not os.path.samefile(inner.root, self._checkout.path(path)):
                raise Failed(
                    "broken-submodule",
                    f"the submodule {path} is not a working repository",
                    "fix it: git submodule update --init",
                )
            return bool(Survey(inner, self._scratch).finish().all())

        with ThreadPoolExecutor(_SUBMODULES_AT_ONCE) as pool:
            yield from (path for path, dirty in zip(present, pool.map(is_dirty, present), strict=True) if dirty)


def _attribute_rows(entries: bytes) -> Iterator[bytes]:
    """The index's .gitattributes files: git falls back on them where the working tree has none."""
    end = 0
    while (found := entries.find(b".gitattributes\0", end)) >= 0:
        end = entries.index(b"\0", found)
        row = entries[entries.rindex(b"\0", 0, found) + 3 : end]
        if b" 0\t" in row:
            yield row
