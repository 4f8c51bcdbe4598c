"""What a checkout holds right now, as HEAD and the files that differ from it. Nothing is written."""

from __future__ import annotations

import os
import stat
from hashlib import sha256
from typing import NamedTuple

from libhypo.git.changes import Survey
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.git.scratch import Scratch
from libhypo.source.path_kinds import is_env, is_junk, is_under

FILE_LIMIT = 64 << 20  # a larger file is known by size and time alone, and is never archived
ABSENT = "absent"


def is_opaque(fingerprint: str) -> bool:
    """Whether no patch could hold what this fingerprint stands for."""
    return fingerprint.startswith(("repository:", "large:", "unreadable:"))


def fingerprint(root: str, path: str) -> str:
    """Return text that is equal for files of equal kind and raw content."""
    file = os.path.join(root, path)
    try:
        facts = os.lstat(file)
        if os.path.realpath(os.path.dirname(file)) != os.path.dirname(file):
            return ABSENT  # to git, a file behind a symlink is gone
        if stat.S_ISLNK(facts.st_mode):
            return "link:" + sha256(os.fsencode(os.readlink(file))).hexdigest()[:32]
        if stat.S_ISDIR(facts.st_mode) and os.path.lexists(file + "/.git"):
            inner = open_checkout(file)
            return "repository:" + take(inner, ()).digest() if inner.root == file else ABSENT
        if not stat.S_ISREG(facts.st_mode):
            return ABSENT
        if facts.st_size > FILE_LIMIT:
            return f"large:{facts.st_size}:{facts.st_mtime_ns}"
        with open(file, "rb") as content:
            return ("exec:" if facts.st_mode & 0o100 else "file:") + sha256(content.read()).hexdigest()[:32]
    except (FileNotFoundError, NotADirectoryError):
        return ABSENT
    except PermissionError:
        return "unreadable:"


class Snapshot(NamedTuple):
    head: str
    committed: bytes  # stands for HEAD's tree, less the skipped folders
    dirty: dict[str, str]  # path: fingerprint
    untracked: frozenset[str]
    withheld: list[str]  # untracked .env files

    def digest(self) -> str:
        rows = sorted(self.dirty.items())
        return sha256(self.committed + ascii(rows).encode()).hexdigest()[:16]


def take(checkout: Checkout, skipped: tuple[str, ...]) -> Snapshot:
    """Survey a checkout, without the `skipped` folders and without new junk."""
    above = sorted(
        {"/".join(parts[:depth]) for parts in (path.split("/") for path in skipped) for depth in range(1, len(parts))}
    )
    with Scratch() as scratch:
        survey = Survey(checkout, scratch)
        head = checkout.exact.start("rev-parse", "--verify", "--quiet", "HEAD")
        listing = checkout.exact.start(
            "--literal-pathspecs", "ls-tree", "-z", "HEAD", "--", ".", *(folder + "/" for folder in above)
        )
        changes = survey.finish()
    rows = [row for row in listing.wait()[1].split(b"\0") if os.fsdecode(row.partition(b"\t")[2]) not in skipped]
    untracked = frozenset(path.rstrip("/") for path in changes.untracked if not is_junk(path))
    paths = (path for path in untracked.union(changes.staged, changes.unstaged) if not is_under(path, skipped))
    withheld = [path for path in changes.untracked if is_env(os.path.basename(path)) and not is_under(path, skipped)]
    dirty = {path: fingerprint(checkout.root, path) for path in paths}
    return Snapshot(head.answer() or "", b"\0".join(rows), dirty, untracked, withheld)
