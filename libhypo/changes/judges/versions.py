"""Read the files before and after a change, on demand, and each only once."""

import os
from collections.abc import Collection, Iterable, Sequence

from libhypo.git.objects import GITLINK, NAMED_PATHS, SYMLINK, Change, Entry, Objects, listed
from libhypo.git.runner import joined, split
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_under

_TEXT_LIMIT = 1 << 20
_LINK_LIMIT = 8  # of symlinks in a row


def _decoded(content: bytes) -> str | None:
    return None if len(content) > _TEXT_LIMIT or b"\0" in content else content.decode(errors="surrogateescape")


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def read_texts(objects: Objects, entries: Iterable[Entry | None]) -> dict[Entry | None, str | None]:
    """Return the text of each entry. That of None is empty; a huge or binary file and a submodule have none."""
    found: dict[Entry | None, str | None] = {**dict.fromkeys(entries), None: ""}
    if blobs := [entry for entry in found if entry and entry.mode != GITLINK]:
        names = "".join(entry.oid + "\n" for entry in blobs).encode()
        sizes = objects.git("cat-file", "--batch-check=%(objectsize)", stdin=names).splitlines()
        small = [e for e, size in zip(blobs, sizes, strict=True) if size.isdigit() and int(size) <= _TEXT_LIMIT]
        found |= {entry: _decoded(content) for entry, content in objects.blobs(small).items()}
    return found


class Versions:
    """The two sides of a change. Probes under `archive`, and files with absolute paths, are read from the disk."""

    def __init__(self, objects: Objects, old: Source, changes: Sequence[Change], root: str, archive: Sequence[str]):
        self.objects, self.root, self.archive = objects, root, archive
        self.changes = {change.path: change for change in changes}
        self._commit = old.commit
        self._overlay = {**old.overlay, **{change.path: change.old for change in changes}}
        self._old = dict(self._overlay)
        self._texts: dict[Entry | None, str | None] = {None: ""}

    def is_on_disk(self, path: str) -> bool:
        return os.path.isabs(path) or is_under(path, self.archive)

    def _look_up(self, paths: Iterable[str]) -> None:
        wanted = sorted({path for path in paths if path not in self._old and not self.is_on_disk(path)})
        self._old |= dict.fromkeys(wanted)
        for start in range(0, len(wanted) if self._commit else 0, NAMED_PATHS):
            names = wanted[start : start + NAMED_PATHS]  # without -r, as a name may be that of a huge folder
            found = listed(self.objects.git("--literal-pathspecs", "ls-tree", "-z", self._commit, "--", *names), 2)
            self._old |= {path: entry for path, entry in found.items() if path in names and entry.mode != "040000"}

    def _entries(self, path: str) -> tuple[Entry | None, Entry | None]:
        old = self._old.get(path)
        return old, self.changes[path].new if path in self.changes else old

    def load(self, paths: Collection[str]) -> None:
        """Read many files at the cost of one."""
        self._look_up(paths)
        entries = (entry for path in paths for entry in self._entries(path) if entry not in self._texts)
        self._texts |= read_texts(self.objects, entries)

    def existing(self, paths: Collection[str], depth: int = 0) -> set[str]:
        """Return the paths that hold a file on either side, and the files that symlinks among them lead to."""
        self._look_up(paths)
        found = {path for path in paths if any(self._entries(path)) or self._file(path)}
        links = [(path, entry) for path in found for entry in self._entries(path) if entry and entry.mode == SYMLINK]
        if not links or depth == _LINK_LIMIT:
            return found
        self.load([path for path, _ in links])
        targets = {os.path.normpath(os.path.join(os.path.dirname(path), self._texts[e] or "")) for path, e in links}
        return found | self.existing({path for path in targets if not path.startswith(("/", ".."))}, depth + 1)

    def _file(self, path: str) -> str | None:
        file = os.path.join(self.root, path)
        return file if self.is_on_disk(path) and os.path.isfile(file) and os.access(file, os.R_OK) else None

    def sides(self, path: str) -> tuple[str, str] | None:
        """Return the old and the new text, with "" for no file. None if either is no regular file of text."""
        if path not in self.changes and (name := self._file(path)):
            with open(name, "rb") as file:
                text = _decoded(file.read(_TEXT_LIMIT + 1))
            return None if text is None else (text, text)
        self.load([path])
        old, new = (None if entry and not entry.is_file else self._texts[entry] for entry in self._entries(path))
        return None if old is None or new is None else (old, new)

    def text(self, path: str) -> str:
        """Return the text that says what a file is: the old one, so that a change cannot disguise it, if any."""
        if sides := self.sides(path):
            return sides[0] or sides[1]
        old = self._entries(path)[0]
        return (self._texts[old] or "") if old and old.is_file else ""

    def is_new(self, path: str) -> bool:
        return path in self.changes and not self.changes[path].old

    def names_in(self, folder: str) -> list[str]:
        """Return the paths that the old commit has directly in a folder."""
        names = ("--literal-pathspecs", "ls-tree", "-z", "--name-only", self._commit, "--", folder + "/")
        return split(self.objects.git(*names)) if self._commit else []

    def holding(self, words: Collection[str]) -> list[str]:
        """Return the files whose `text` has any of the words. This alone costs more in a larger repository."""
        search = ("grep", "-lzIwF", "--no-color", "--no-recurse-submodules", "-f", "-", self._commit, "--")
        patterns = joined(words).replace(b"\0", b"\n")
        output = self.objects.git.start(*search, stdin=patterns).wait()[1] if self._commit else b""
        committed = {row.partition(":")[2] for row in split(output)} - self._overlay.keys()
        self.load(self._overlay)
        laid = {path for path in self._overlay if any(word in self.text(path) for word in words)}
        return sorted(path for path in committed | laid if not self.is_on_disk(path))
