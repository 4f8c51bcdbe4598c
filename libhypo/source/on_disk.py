"""What a checkout holds that git does not: permissions, bytes that a checkout would not give back, ignored files."""

import os
import stat
from collections.abc import Collection, Iterator
from itertools import islice
from typing import TypedDict

from libhypo.disk.atomic import copy_file
from libhypo.git.private import FALLBACK
from libhypo.git.runner import split
from libhypo.source.path_kinds import is_cache, is_installed
from libhypo.source.store import SourceStore

_FILTERED_LIMIT = 64 << 20  # bytes that are copied of files with a filter
COPY_LIMIT, COPIED_FILES = 1 << 20, 300  # of each converted or ignored file, and how many of either
_IGNORED_SEEN = 5000


class OnDisk(TypedDict):
    commit: str
    modes: dict[str, int]  # where they are not the umask's
    folders: dict[str, int]  # the modes of such folders, and of empty ones
    converted: dict[str, bool]  # the clean files that may differ from their blobs, and whether each has a copy
    ignored: dict[str, list[int]]  # inode, size and time


def identity(facts: os.stat_result) -> list[int]:
    """Return what a file keeps when it is renamed."""
    return [facts.st_ino, facts.st_size, facts.st_mtime_ns]


def save_on_disk(store: SourceStore, commit: str, dirty: Collection[str], ignored: Collection[str], to: str) -> OnDisk:
    """Survey the clean and the ignored files, and copy into the folder `to` those that nothing else could restore."""
    root, git, records = store.root, store.checkout.exact, tuple(path + "/" for path in store.records)
    listing = git.start("ls-tree", "-r", "-t", "-l", "-z", commit)
    untracked = git.start("ls-files", "-z", "--others", "--directory", "--exclude-standard")
    filtered = set(split(git.start("ls-files", "-z", "--", ".", ":(exclude,attr:!filter)").wait()[1]))
    os.umask(umask := os.umask(0))
    usual = {stat.S_IFREG | (mode & ~umask) for mode in (0o666, 0o777)}
    found, sizes = OnDisk(commit=commit, modes={}, folders={}, converted={}, ignored={}), {}
    for row in split(listing.wait()[1]):
        facts, _, path = row.partition("\t")
        if path.startswith(records):
            continue
        try:
            file = os.lstat(f"{root}/{path}")
        except OSError:
            continue
        if file.st_mode not in usual:
            if stat.S_ISDIR(file.st_mode) and file.st_mode & 0o777 != 0o777 & ~umask:
                found["folders"][path] = stat.S_IMODE(file.st_mode)
            if not stat.S_ISREG(file.st_mode):
                continue
            found["modes"][path] = stat.S_IMODE(file.st_mode)
        if (not facts.endswith(f" {file.st_size}") or path in filtered) and path not in dirty:
            sizes[path] = file.st_size
    room, files = _FILTERED_LIMIT, COPIED_FILES
    for path in sorted(sizes, key=sizes.__getitem__):
        if path in filtered:
            fits = (room := room - sizes[path]) >= 0
        else:
            fits = (files := files - 1) >= 0 and sizes[path] <= COPY_LIMIT
        found["converted"][path] = fits and _copy(root, path, to)
    for path in split(untracked.wait()[1]):
        if path.endswith("/") and os.access(f"{root}/{path}", os.R_OK) and not os.listdir(f"{root}/{path}"):
            found["folders"][path[:-1]] = stat.S_IMODE(os.lstat(f"{root}/{path}").st_mode)
    found["ignored"] = save_ignored(root, ignored, to)
    return found


def save_ignored(root: str, ignored: Collection[str], to: str) -> dict[str, list[int]]:
    """Return the identity of each ignored file, and copy the first small ones into the folder `to`."""
    found = {}
    for number, path in enumerate(islice(_ignored_files(root, ignored), _IGNORED_SEEN)):
        if os.path.isfile(name := f"{root}/{path}") and not os.path.islink(name):
            found[path] = identity(file := os.lstat(name))
            if number < COPIED_FILES and file.st_size <= COPY_LIMIT:
                _copy(root, path, to)
    return found


def _copy(root: str, path: str, to: str) -> bool:
    if is_readable := os.access(f"{root}/{path}", os.R_OK):
        copy_file(f"{root}/{path}", f"{to}/{path}")
    return is_readable


def _ignored_files(root: str, ignored: Collection[str]) -> Iterator[str]:
    """Yield what a person may have put among the ignored paths, the shallowest first."""
    todo = list(ignored)
    for path in todo:
        if is_installed(path) or is_cache(path + "/") or path == FALLBACK or os.path.lexists(f"{root}/{path}/.git"):
            continue
        if os.path.islink(file := f"{root}/{path}") or not os.path.isdir(file):
            yield path
        elif len(todo) < _IGNORED_SEEN and os.access(file, os.R_OK):
            todo += (f"{path}/{name}" for name in os.listdir(file))
