"""What a scratch checkout gets besides its tree: links, copies and submodules."""

from __future__ import annotations

import os
from collections.abc import Collection
from functools import cached_property
from hashlib import sha256

from libhypo.disk.paths import confined, files_in
from libhypo.git.runner import split
from libhypo.git.submodules import filled_submodules
from libhypo.git.worktrees import ignored_paths
from libhypo.runs.copies import copy_absent, copy_dates
from libhypo.runs.links import share_all
from libhypo.source.path_kinds import DEPENDENCIES, is_dependency, is_junk, is_under
from libhypo.source.snapshot import fingerprint
from libhypo.source.store import SourceStore


class Furniture:
    """Links lead to the store's checkout, and `copies` come from `origin`. With a `setup`, no dependency is linked.

    A mirror stands in for `origin`. Its copies are renewed for each run, and its files have the dates that they have
    there, so that a build is as stale as it is there.
    """

    def __init__(
        self, store: SourceStore, copies: Collection[str], setup: str, origin: str, is_mirror: bool = False
    ) -> None:
        self.is_mirror = is_mirror
        self._store, self._copies, self.setup, self._origin = store, copies, setup, origin

    def bring(self, root: str) -> None:
        """Add the copies and the links that the checkout `root` lacks."""
        copy_absent(self._origin, root, self._copies)
        share_all(self._store.root, root, self.links)
        if self.is_mirror and self._copies:
            copy_dates(self._origin, root, self._dated)

    @cached_property
    def _dated(self) -> list[str]:
        sources = split(self._store.checkout.exact("ls-files", "-zco", "--exclude-standard"))
        return [*sources, *(file for path in self._copies for file in files_in(self._origin, path))]

    @cached_property
    def stamp(self) -> str:
        """Text that changes with the set-up, the list of links, or the origin of any copy or submodule."""
        files = sorted(file for path in self._copies for file in files_in("", confined(self._origin, path)))
        dates = [(one.st_size, one.st_mtime_ns, one.st_ctime_ns) for one in map(os.lstat, files)]
        inner = [(path, fingerprint(self._store.root, path)) for path in filled_submodules(self._store.checkout)]
        facts = self.is_mirror, self.setup, self.links, sorted(self._copies), files, dates, inner
        return sha256(ascii(facts).encode()).hexdigest()

    @cached_property
    def links(self) -> list[str]:
        paths = {*self._store.links, ".env", *(() if self.setup else self._dependencies())}
        return sorted(path for path in paths if self._exists(path) and not (self.setup and is_dependency(path)))

    def _exists(self, path: str) -> bool:
        return os.path.exists(self._store.checkout.path(path))

    def _dependencies(self) -> list[str]:
        """Return the folders that a package manager filled. One that is tracked, or could be, is source instead."""
        checkout = self._store.checkout
        top = [name for name in DEPENDENCIES if is_junk(name) and self._exists(name)]
        tracked = split(checkout.exact("ls-files", "-z", "--", *top)) if top else []
        top = [name for name in top if not any(is_under(path, [name]) for path in tracked)]
        return [*top, *filter(is_dependency, ignored_paths(checkout))]
