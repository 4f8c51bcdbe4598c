"""Isolate the paths that git ignores, by giving a clean checkout copies of some of them."""

import os
from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

from libhypo.disk.paths import files_in
from libhypo.evidence.bench import Bench
from libhypo.experiments.isolate import Cause, Isolation, Isolator
from libhypo.experiments.lab import Lab, Version
from libhypo.git.private import FALLBACK
from libhypo.git.worktrees import HOME, ignored_paths
from libhypo.search.sets import Shrinker
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_dependency, is_scrap, is_under

_MOST_FILES, _MOST_BYTES = 2000, 64 << 20  # that are copied for each run
_UNLIKELY = 0.05  # the weight of caches, logs and an editor's settings


class Ignored(NamedTuple):
    copied: list[str]  # as many as can be copied for each run
    left_out: list[str]


def _is_unread(path: str) -> bool:
    return is_scrap(path) and not path.endswith(".egg-info")


def ignored_in(bench: Bench, with_scrap: bool = True) -> Ignored:
    """Return the ignored paths of the checkout, less those that every scratch checkout shares with it."""
    store = bench.store
    worktrees = (os.path.relpath(tree.root, store.root) for tree in bench.project.worktrees)
    shared = (*store.links, *store.records, ".env", FALLBACK, HOME, *worktrees)
    paths = [path for path in ignored_paths(store.checkout) if not (is_dependency(path) or is_under(path, shared))]
    files = {
        path: list(islice(files_in(store.root, path), _MOST_FILES + 1))
        for path in paths
        if with_scrap or not _is_unread(path)
    }
    found, count, size = Ignored([], []), 0, 0
    for path in sorted(files, key=lambda path: (_is_unread(path), len(files[path]))):
        more = sum(os.lstat(store.checkout.path(file)).st_size for file in files[path])
        is_venv = any(file.endswith("pyvenv.cfg") for file in files[path])
        if is_venv or count + len(files[path]) > _MOST_FILES or size + more > _MOST_BYTES:
            found.left_out.append(path)
        else:
            found.copied.append(path)
            count, size = count + len(files[path]), size + more
    return found


def stand_in(bench: Bench, code: Source) -> Version:
    """Return a scratch checkout of `code` with the ignored files, or else the checkout itself."""
    if bench.framing.get("setup"):
        return Version("a copy", code)
    copied, left_out = ignored_in(bench, with_scrap=False)
    if left_out:
        bench.project.listener.notice("its ignored files are too much to copy, so the tests run in this checkout")
        return Version("this checkout")
    return Version("a copy", code, mirrored=tuple(sorted(copied)))


class IgnoredFiles(Isolator[str]):
    """A run has the source `code`, and the chosen paths. Folders are searched first, and then their files."""

    noun, moves_cost = "ignored paths", True
    no_change_hint = ""

    def __init__(self, lab: Lab, code: Source, paths: Sequence[str]) -> None:
        super().__init__(lab, paths)
        self._code = code
        self.weights = {path: _UNLIKELY for path in paths if _is_unread(path)}

    def version(self, chosen: Sequence[str]) -> Version:
        return Version(f"{len(chosen)} ignored paths", self._code, mirrored=tuple(sorted(chosen)))

    def narrow(self, shrinker: Shrinker[str]) -> Sequence[str]:
        kept = shrinker.prune(shrinker.shrink(self.items))
        for path in [path for path in kept if path not in shrinker.supports]:
            others = [other for other in kept if other != path]
            if files := sorted(files_in(self.lab.bench.store.root, path)):
                needed = shrinker.shrink(files, others, gives_up=True)
                kept = others + (needed if shrinker.supports.isdisjoint(needed) else [path])
        return kept

    def told(self, found: Isolation, chosen: Sequence[str], supports: Collection[str]) -> Isolation:
        return found._replace(causes=[Cause(path, {"path": path}, path in supports) for path in sorted(chosen)])
