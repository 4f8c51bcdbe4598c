"""Find the topics of a repository, in all of its worktrees, and pick one."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from libhypo.disk.paths import confined_folder
from libhypo.errors import UsageError
from libhypo.git.worktrees import Worktree
from libhypo.ledger import files
from libhypo.ledger.layout import DEFAULT_ROOT, FOLDER, LEDGER_LIMIT, SETTINGS, SETTINGS_LIMIT, Layout

START = "git hypo start TOPIC --symptom TEXT --success TEXT"


class Location(NamedTuple):
    """One copy of a topic."""

    worktree: Worktree
    folder: str
    name: str
    size: int  # of the ledger; -1 if it is missing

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

    def is_open(self) -> bool:
        """Whether the topic is open. The last event mostly says so, and there may be hundreds of closed topics."""
        descriptor = os.open(f"{self.worktree.root}/{self.ledger}", os.O_RDONLY | os.O_NONBLOCK)
        try:
            kinds = re.findall(rb'"kind": ?"([\w.-]+)"', os.pread(descriptor, 2048, max(0, self.size - 2048)))
        finally:
            os.close(descriptor)
        if kinds[-1:] == [b"reconcile"]:
            from libhypo.ledger.history import History

            return not History(self.ledger, self.content()).state().ending
        return kinds[-1:] != [b"close"]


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


def locations_in(worktree: Worktree) -> Iterator[Location]:
    """Return every dated folder, with or without a ledger."""
    for root in dict.fromkeys((archive_root(worktree.root), _real(worktree.root, DEFAULT_ROOT))):
        if not os.path.isdir(f"{worktree.root}/{root}"):
            continue
        for entry in sorted(os.listdir(confined_folder(worktree.root, root))):
            if match := FOLDER.fullmatch(entry):
                ledger = f"{worktree.root}/{root}/{entry}/{Layout(match[2]).ledger}"
                size = os.lstat(ledger).st_size if os.path.lexists(ledger) else -1
                yield Location(worktree, f"{root}/{entry}", match[2], size)


def find_topics(worktrees: Sequence[Worktree], here: str, name: str | None = None) -> list[Location]:
    """Return the main copy of each topic, or of each of one `name`. Merges and branches leave other copies."""
    copies: dict[str, list[Location]] = {}
    for worktree in worktrees:
        for location in locations_in(worktree):
            if location.size >= 0 and name in (None, location.name, location.dated):
                copies.setdefault(location.dated, []).append(location)
    return [_main_copy(copies[dated], here) for dated in sorted(copies)]


def _main_copy(copies: list[Location], here: str) -> Location:
    """Return the copy on the topic's own branch, else the longest, else the nearest."""
    longest = max(copies, key=lambda location: (location.size, location.worktree.root == here))
    if len(copies) == 1:
        return longest
    branch = os.fsdecode(b"".join(re.findall(rb'"branch": ?"([^"]*)"', longest.content())[-1:]))
    return next((location for location in copies if branch and location.worktree.branch == branch), longest)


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
        unfinished = [location for location in found if location.is_open()]
        found = [location for location in unfinished if location.worktree.root == here] or unfinished or found
    if len(found) > 1:
        raise UsageError(
            "several-topics",
            "several topics fit: " + ", ".join(location.dated for location in found[-20:]),
            f"pick one, as in: git hypo status -t {found[-1].dated}",
        )
    return found[0]
