"""Hand out scratch checkouts, so that as few as possible have to be made or moved."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property

from libhypo.disk.removal import remove_all
from libhypo.git.runner import Git, split
from libhypo.git.worktrees import list_worktrees
from libhypo.runs.furniture import Furniture
from libhypo.runs.kept import claim_kept, remove_kept
from libhypo.runs.slot import Slot
from libhypo.source.model import Source
from libhypo.source.store import SourceStore

__all__ = ["WorkspacePool", "remove_kept"]


class _Booking:
    """A slot, and what it holds once its users have prepared it."""

    def __init__(self, slot: Slot | None = None) -> None:
        self.slot = slot  # a temporary one is made when it is first used
        self.users, self.lock = 0, threading.Lock()
        self.commit, self.is_prepared = "", False
        self.furniture: Furniture | None = None
        self.tree, self.is_impure = (slot.note.tree, slot.note.is_impure) if slot else ("", False)
        self.used = os.stat(slot.folder).st_mtime_ns if slot and self.tree else 0
        self.is_idle = slot is not None  # it is kept, and this pool has had no use for it

    def serves(self, tree: str, keep_builds: bool) -> bool:
        return self.tree == tree and (keep_builds or not self.is_impure)


class WorkspacePool:
    """Up to `size` checkouts outside the project. Runs on one source share a checkout.

    Besides its tree, a checkout has only the store's links, .env, submodules, the `copies` from the checkout `origin`
    and links to dependency folders. `setup` identifies a set-up command with its environment; with one, no dependency
    is linked. With a `key`, two checkouts stay for the next pool, until `remove_kept`. All others go on `close`.
    """

    def __init__(
        self,
        store: SourceStore,
        size: int = 1,
        copies: Collection[str] = (),
        setup: str = "",
        origin: str = "",
        key: str = "",
    ) -> None:
        self.store, self._size, self._key = store, size, key
        self._furniture = Furniture(store, copies, setup, origin or store.root)
        self._copies, self._mirrors = copies, dict[tuple[str, ...], Furniture]()
        self._bookings: list[_Booking] = []
        self.builds = 1  # how many checkouts keep their builds
        self.tidies = False  # whether what a run leaves is removed before the next, also on the same source
        self.moves = 0
        self._changed, self._folders = threading.Condition(), ExitStack()

    @property
    def shared(self) -> list[str]:
        """The paths of the store's checkout that each checkout gets, by a link or as a copy."""
        return [*self._furniture.links, *self._copies]

    def copy_too(self, paths: Collection[str]) -> None:
        """Give each checkout copies of these paths of the store's checkout, from now on."""
        self._furniture = Furniture(self.store, [*self._copies, *paths], self._furniture.setup, self.store.root)

    def close(self) -> None:
        self._bookings.clear()
        self._folders.close()

    @contextmanager
    def checkout(
        self,
        source: Source,
        keep_builds: bool = False,
        on_move: Callable[[str], object] = id,
        mirrored: tuple[str, ...] | None = None,
    ) -> Iterator[str]:
        """Yield the root of a checkout of `source`. With `keep_builds`, a move spares what git ignores.

        `on_move` is given the root after each move, before any run may use it. If it raises, the checkout is moved
        again before its next use. With `mirrored`, it has fresh copies of just those ignored paths of the store's.
        """
        with self._changed:
            tree, furniture = self.store.tree(source), self._furniture
            if mirrored is not None:
                mirror = Furniture(self.store, mirrored, furniture.setup, self.store.root, is_mirror=True)
                furniture, keep_builds = self._mirrors.setdefault(mirrored, mirror), False
            while not (booking := self._book(source.commit, tree, furniture, keep_builds)):
                self._changed.wait()
            slot = booking.slot = booking.slot or self._temporary_slot()
            booking.users, booking.is_idle = booking.users + 1, False
        try:
            with booking.lock:
                if not booking.is_prepared:
                    slot.prepare(source.commit, tree, furniture, booking.is_impure, on_move)
                    booking.is_prepared = True
            yield slot.root
        finally:
            with self._changed:
                booking.users, booking.used = booking.users - 1, time.time_ns()
                booking.is_prepared &= bool(booking.users) or not self.tidies
                with suppress(OSError):
                    os.utime(slot.folder, ns=(booking.used, booking.used))
                self._changed.notify_all()

    def _book(self, commit: str, tree: str, furniture: Furniture, keep_builds: bool) -> _Booking | None:
        """Choose the slot that holds the tree, else an impure one, an idle one, an empty one or that unused longest."""

        def is_shared(one: _Booking) -> bool:
            return one.serves(tree, keep_builds) and one.commit == commit and one.furniture is furniture

        def cost(one: _Booking) -> tuple[bool, bool, bool, bool, int]:
            is_wrong_kind = one.is_impure == has_room
            return not is_shared(one), not one.serves(tree, keep_builds), is_wrong_kind, not one.is_idle, one.used

        self._open()
        has_room = sum(one.is_impure for one in self._bookings) < self.builds
        best = min((one for one in self._bookings if is_shared(one) or not one.users), key=cost, default=None)
        if best and not is_shared(best):
            self.moves += 1
            best.is_impure = best.is_impure if best.serves(tree, keep_builds) else keep_builds
            best.commit, best.tree, best.furniture, best.is_prepared = commit, tree, furniture, False
        return best

    def reserve(self, source: Source) -> None:
        """Count a checkout of this source as just used, so that another moves first."""
        tree = self.store.tree(source)
        self._open()
        for booking in (one for one in self._bookings if one.serves(tree, False)):
            booking.used, booking.is_idle = time.time_ns(), False

    def _open(self) -> None:
        if not self._bookings:
            kept = [_Booking(self._slot(folder)) for folder in self._kept_folders()]
            self._bookings = kept + [_Booking() for _ in range(self._size - len(kept))]

    def _kept_folders(self) -> list[str]:
        if not self._key:
            return []
        checkouts = [self.store.checkout.common_dir, *(tree.root for tree in list_worktrees(self.store.checkout))]
        return claim_kept(self.store.root, self._key, self._size, checkouts, self._folders)

    def _temporary_slot(self) -> Slot:
        import tempfile

        folder = os.path.realpath(tempfile.mkdtemp(prefix="git-hypo-"))
        self._folders.callback(remove_all, folder)
        return self._slot(folder)

    def _slot(self, folder: str) -> Slot:
        return Slot(folder, self.store, self._git)

    @cached_property
    def _git(self) -> Git:
        """The store's git, set to run each filter in the worktree, since its command may be a path from there."""
        call = self.store.checkout.exact.start("config", "-z", "--get-regexp", r"^filter\..*\.(clean|smudge|process)$")
        commands = dict(row.partition("\n")[::2] for row in split(call.wait()[1]))
        filters = [f'{key}=cd "$HYPO_FILTER_FOLDER" && {command}' for key, command in commands.items() if command]
        return self.store.objects.git.using(*filters, HYPO_FILTER_FOLDER=self.store.root)
