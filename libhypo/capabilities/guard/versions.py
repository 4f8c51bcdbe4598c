"""The content of files: in a commit, in the index, on disk, or at a session's start."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from libhypo.errors import Failed
from libhypo.git.checkout import Checkout
from libhypo.git.objects import GITLINK, Entries, Objects

SIZE_LIMIT = 2 << 20


class Symlink(bytes):
    """A symlink's target."""


# Gives the content of the paths that hold a file. Past SIZE_LIMIT, content may be cut.
Version = Callable[[Collection[str]], dict[str, bytes]]


class Start(NamedTuple):
    """A session's starting point."""

    commit: str  # empty for an unborn HEAD
    earlier: Mapping[str, bytes | None]  # the files that differed from it; None for one that was absent


def _stored(checkout: Checkout, list_entries: Callable[[Objects, Collection[str]], Entries]) -> Version:
    objects = Objects(checkout.exact, "")

    def read(paths: Collection[str]) -> dict[str, bytes]:
        entries = {path: entry for path, entry in list_entries(objects, paths).items() if not entry.startswith(GITLINK)}
        blobs = objects.blobs(entries.values()) if entries else {}
        return {path: Symlink(blobs[e]) if e.startswith("120000") else blobs[e] for path, e in entries.items()}

    return read


def in_commit(checkout: Checkout, commit: str) -> Version:
    return _stored(checkout, lambda objects, paths: objects.committed(commit, paths) if commit else {})


def in_index(checkout: Checkout) -> Version:
    return _stored(checkout, Objects.staged)


def at_start(checkout: Checkout, start: Start) -> Version:
    def read(paths: Collection[str]) -> dict[str, bytes]:
        saved = {path: start.earlier[path] for path in paths if path in start.earlier}
        committed = in_commit(checkout, start.commit)([path for path in paths if path not in saved])
        return committed | {path: content for path, content in saved.items() if content is not None}

    return read


def read_file(checkout: Checkout, path: str, limit: int = SIZE_LIMIT + 1) -> bytes | None:
    file = f"{checkout.root}/{path}"
    try:
        facts = os.lstat(file)
        if stat.S_ISLNK(facts.st_mode):
            return Symlink(os.fsencode(os.readlink(file)))
        if not stat.S_ISREG(facts.st_mode):
            return None
        with open(file, "rb", buffering=0) as content:
            return content.read(min(limit, facts.st_size))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except PermissionError:
        raise Failed(
            "unreadable-file",
            f"cannot read {path}, so it cannot be scanned",
            "give this user access to that file, and run the command again",
        ) from None


def on_disk(checkout: Checkout) -> Version:
    return lambda paths: {path: content for path in paths if (content := read_file(checkout, path)) is not None}
