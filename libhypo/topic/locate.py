"""Find the topics of a repository, in all of its worktrees, and pick one."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from libhypo.disk.paths import confined_folder
from libhypo.errors import Damaged, HypoError, UsageError
from libhypo.git.worktrees import Worktree
from libhypo.ledger import files
from libhypo.ledger.layout import DEFAULT_ROOT, FOLDER, LEDGER_LIMIT, SETTINGS, SETTINGS_LIMIT, Layout, branch_name
from libhypo.topic.journal import FILES, LEDGER, Journal, journaled_topics

if TYPE_CHECKING:
    from libhypo.ledger.history import History

START = "git hypo start TOPIC -- COMMAND"


class Location(NamedTuple):
    """One copy of a topic, and the journal that all copies share."""

    worktree: Worktree
    folder: str
    name: str
    size: int  # of the ledger in the worktree; -1 if it is missing
    journal: Journal
    is_homeless: bool = False  # its worktree was removed

    @property
    def dated(self) -> str:
        return os.path.basename(self.folder)

    @property
    def ledger(self) -> str:
        return f"{self.folder}/{Layout(self.name).ledger}"

    def read(self, name: str) -> bytes | None:
        """Read a file of the topic's folder."""
        return files.read(self.worktree.root, f"{self.folder}/{name}", LEDGER_LIMIT)

    def content(self) -> bytes:
        return files.read(self.worktree.root, self.ledger, LEDGER_LIMIT) or b""

    def history(self, strict: bool = False) -> "History":
        """Return the events of this copy and of the journal."""
        from libhypo.ledger.history import History

        tracked, kept = self.content(), self.journal.read(LEDGER)
        if kept is None:
            return History(self.ledger, tracked, strict)
        try:
            history = History(path := self.journal.find(LEDGER) or "", kept, strict)
        except Damaged as error:
            hint = f"move {path} away, to go on from what is committed"
            raise Damaged(error.code, error.message, hint, **error.details) from None
        history.name, history.journaled = self.ledger, len(history.events)
        if not kept.startswith(tracked):
            history.include(tracked, strict)
        return history

    def file(self, name: str) -> str:
        """Return where a recorded file can be read now: in the journal, unless the worktree has it whole."""
        tracked, kept = f"{self.worktree.root}/{self.folder}/{name}", self.journal.find(FILES + name)
        return kept if kept and not (os.path.isfile(tracked) and _size(tracked) == _size(kept)) else tracked

    def is_open(self) -> bool:
        """Whether the topic is open. The last event mostly says so, and there may be hundreds of closed topics."""
        tracked, kept = f"{self.worktree.root}/{self.ledger}", self.journal.find(LEDGER)
        size, path = max((self.size, tracked), (_size(kept) if kept else -1, kept or ""))
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            kinds = re.findall(rb'"kind": ?"([\w.-]+)"', os.pread(descriptor, 2048, max(0, size - 2048)))
        finally:
            os.close(descriptor)
        if kinds[-1:] in ([b"reconcile"], [b"withhold"]):
            return not self.history().state().ending
        return kinds[-1:] != [b"close"]


def _size(path: str) -> int:
    return os.lstat(path).st_size if os.path.lexists(path) else -1


def location_at(worktree: Worktree, folder: str, worktrees: Sequence[Worktree]) -> Location:
    """Return the copy in a dated folder, which need not exist."""
    dated = os.path.basename(folder)
    size = _size(f"{worktree.root}/{folder}/{Layout(dated[11:]).ledger}")
    return Location(worktree, folder, dated[11:], size, Journal([*dict.fromkeys((worktrees[0], worktree))], dated))


def _way_to(worktree: Worktree) -> str:
    """Return where a worktree is, in a form that holds when the whole project is moved."""
    return os.path.relpath(worktree.root, worktree.common_dir)


def note_home(location: Location, branch: str) -> None:
    """Tell the journal where its topic is worked on, for when no worktree has the topic's folder."""
    if location.journal.load("home") != (home := [_way_to(location.worktree), branch, location.folder]):
        location.journal.save("home", home)


def is_home(location: Location) -> bool:
    """Whether the topic's last step was taken in this copy's worktree."""
    return bool((home := location.journal.load("home")) and home[0] == _way_to(location.worktree))


def archive_root(worktree: str) -> str:
    """Return the folder of all topics. Most settings leave it alone, and then their parser is not loaded."""
    content = files.read(worktree, SETTINGS, SETTINGS_LIMIT) or b""
    if b"root" not in content.lower() and b"\0" not in content:
        return _real(worktree, DEFAULT_ROOT)
    from libhypo.topic.config import Config

    return _real(worktree, Config(worktree).root)


def _real(worktree: str, folder: str) -> str:
    """Resolve symlinks, since git sees nothing behind one. One that leads out of the worktree stays, to be refused."""
    real = os.path.realpath(f"{worktree}/{folder}")
    return real[len(worktree) + 1 :] if real.startswith(worktree + "/") else folder


def locations_in(worktree: Worktree, worktrees: Sequence[Worktree]) -> Iterator[Location]:
    """Return every dated folder of one worktree, with or without a ledger."""
    for root in dict.fromkeys((archive_root(worktree.root), _real(worktree.root, DEFAULT_ROOT))):
        if os.path.isdir(f"{worktree.root}/{root}"):
            for dated in filter(FOLDER.fullmatch, sorted(os.listdir(confined_folder(worktree.root, root)))):
                yield location_at(worktree, f"{root}/{dated}", worktrees)


def _home(worktrees: Sequence[Worktree], dated: str) -> Location | None:
    """Return where the journal says that a topic is worked on."""
    journal = Journal(worktrees, dated)
    if not (journal.find(LEDGER) and (home := journal.load("home"))):
        return None
    way, branch, folder = home
    root = os.path.normpath(f"{worktrees[0].common_dir}/{way}")
    found = [tree for tree in worktrees if branch and tree.branch == branch] or [
        tree for tree in worktrees if tree.root == root
    ]
    gone = Worktree(root, branch, False, worktrees[0].common_dir)
    return location_at(found[0] if found else gone, folder, worktrees)._replace(is_homeless=not found)


def copy_in(worktree: Worktree, location: Location, worktrees: Sequence[Worktree]) -> Location | None:
    """Return one worktree's copy of a topic, if it has one."""
    copies = locations_in(worktree, worktrees)
    return next((copy for copy in copies if copy.dated == location.dated and copy.size >= 0), None)


class _Traces(NamedTuple):
    """What a repository has of one topic."""

    dated: str
    copies: list[Location]
    is_journaled: bool

    def main_copy(self, worktrees: Sequence[Worktree], here: str, is_wanted: bool) -> Location | None:
        """`is_wanted` takes the topic even if it is closed, and only the journal has it."""
        dated, known, is_journaled = self
        home = _home(worktrees, dated) if is_journaled and (len(worktrees) > 1 or not known) else None
        is_needed = home and not (known and (home.is_homeless or home.size >= 0))
        if home and is_needed and ((is_wanted and not known) or home.is_open() or home.journal.load("jobs")):
            return home
        return _main_copy(known, here, home) if known else None


def _traces(worktrees: Sequence[Worktree], name: str | None) -> list[_Traces]:
    journaled = {dated for dated in journaled_topics(worktrees) if name in (None, dated, dated[11:])}
    copies: dict[str, list[Location]] = {dated: [] for dated in journaled}
    for worktree in worktrees:
        for location in locations_in(worktree, worktrees):
            if location.size >= 0 and name in (None, location.name, location.dated):
                copies.setdefault(location.dated, []).append(location)
    return [_Traces(dated, known, dated in journaled) for dated, known in sorted(copies.items())]


def find_topics(worktrees: Sequence[Worktree], here: str, name: str | None = None) -> list[Location]:
    """Return the main copy of each topic, or of each of one `name`. Merges and branches leave other copies.

    A closed topic that only the journal has is found by its name alone, unless it still owes a commit.
    """
    return [found for one in _traces(worktrees, name) if (found := one.main_copy(worktrees, here, bool(name)))]


def every_topic(worktrees: Sequence[Worktree], here: str) -> list[Location]:
    """Return the topics to look back on: those that only the journal has too. No damaged one stops the search."""
    found: list[Location | None] = []
    with suppress(HypoError, OSError):
        for one in _traces(worktrees, None):
            try:
                found.append(one.main_copy(worktrees, here, True))
            except (HypoError, OSError, ValueError):  # to read it will say what is wrong
                found += one.copies[:1]
    return list(filter(None, found))


def _main_copy(copies: list[Location], here: str, home: Location | None) -> Location:
    """Return the copy on the topic's own branch, else the one last worked on, else the longest, else the nearest."""
    longest = max(copies, key=lambda location: (location.size, location.worktree.root == here))
    if len(copies) == 1:
        return longest
    if home and home.size >= 0 and not home.is_homeless:
        return home
    branch = os.fsdecode(b"".join(re.findall(rb'"branch": ?"([^"]*)"', longest.content())[-1:]))
    return next((location for location in copies if branch and location.worktree.branch == branch), longest)


def _last_closed_in(here: str, found: Sequence[Location]) -> Location | None:
    """Return the topic that was last worked on in this worktree, else the one that its branch is named for."""

    def last_step(location: Location) -> tuple[int, str]:
        ledger = location.journal.find(LEDGER) if is_home(location) else None
        return os.lstat(ledger).st_mtime_ns if ledger else 0, location.dated

    present = (location for location in found if location.worktree.root == here)
    own = (one for one in present if is_home(one) or one.worktree.branch == branch_name(one.name))
    return max(own, key=last_step, default=None)


def _defaults(found: list[Location], here: str) -> list[Location]:
    """Return the topics that have the best right to be the default.

    A closed one yields to an open one elsewhere only in the main checkout, from which topics leave for worktrees.
    """
    unfinished = [location for location in found if location.is_open()]
    if own := [location for location in unfinished if location.worktree.root == here]:
        return [location for location in own if location.size >= 0] or own
    closed = _last_closed_in(here, found)
    return [closed] if closed and not (unfinished and closed.worktree.is_main) else unfinished or found


def pick(worktrees: Sequence[Worktree], here: str, name: str | None) -> Location:
    found = find_topics(worktrees, here, name)
    if not found and name:
        names = ", ".join(dict.fromkeys(location.name for location in find_topics(worktrees, here)[-10:]))
        raise UsageError(
            "no-topic",
            f"no topic is named {name!r}" + (f"; there is {names}" if names else ""),
            f"see them with git hypo list; start or resume one with {START}",
        )
    if not found:
        raise UsageError("no-topic", "this repository has no topic in any worktree", START)
    if len(found) > 1 and not name:
        found = _defaults([location for location in found if not location.is_homeless] or found, here)
    if len(found) > 1:
        raise UsageError(
            "several-topics",
            "several topics fit: " + ", ".join(location.dated for location in found[-20:]),
            f"pick one, as in: git hypo status -t {found[-1].dated}",
        )
    return found[0]
