"""Move between files, blobs and small trees, through scratch indexes. The cost follows the paths asked for."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from libhypo.errors import Failed
from libhypo.git.runner import Git, joined, split

FILE, SYMLINK, GITLINK = "100644", "120000", "160000"
NAMED_PATHS = 200  # beyond this, listing a whole tree is quicker than matching names


class Entry(str):
    """What a tree or an index holds for one path. It is the text "MODE ID", as git and the ledger write it."""

    __slots__ = ()

    @classmethod
    def of(cls, mode: str, oid: str) -> Entry | None:
        """Return None for git's way to write that there is no file: an id of zeros."""
        return cls(f"{mode} {oid}") if oid.strip("0") else None

    @classmethod
    def parse(cls, text: str | None) -> Entry | None:
        return cls(text) if text else None

    @property
    def mode(self) -> str:
        return self[:6]

    @property
    def oid(self) -> str:
        return self[7:]

    @property
    def is_file(self) -> bool:
        return self.mode not in (SYMLINK, GITLINK)


Entries = dict[str, Entry]
Overlay = Mapping[str, Entry | None]  # None is a deletion


class Change(NamedTuple):
    path: str
    old: Entry | None
    new: Entry | None

    @classmethod
    def parse(cls, path: str, old: str | None, new: str | None) -> Change:
        return cls(path, Entry.parse(old), Entry.parse(new))


def index_rows(entries: Overlay, id_length: int = 40) -> bytes:
    """Return input for `update-index -z --index-info`. Removals go first, so that a folder can take a file's place."""
    gone = "0 " + "0" * id_length
    return joined(f"{entry or gone}\t{path}" for path, entry in sorted(entries.items(), key=lambda row: bool(row[1])))


def listed(output: bytes, oid: int) -> Entries:
    """Parse `ls-tree -z`, whose id is field 2, or `ls-files -z --stage`, whose id is field 1."""
    rows = (row.partition("\t") for row in split(output))
    return {path: Entry(f"{fields[0]} {fields[oid]}") for facts, _, path in rows if (fields := facts.split())}


@contextmanager
def temporary_folder() -> Iterator[str]:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="git-hypo-") as folder:
        yield os.path.realpath(folder)


class _TreeDraft:
    """The folders on the way to some paths. Each maps its names to "MODE TYPE ID", as ls-tree and mktree write it."""

    _FOLDER = "040000 tree "

    def __init__(self, paths: Iterable[str]) -> None:
        self.folders: dict[str, dict[str, str]] = {"": {}}
        for path in paths:
            while (path := path.rpartition("/")[0]) not in self.folders:
                self.folders[path] = {}

    def _place(self, path: str) -> tuple[dict[str, str], str]:
        folder, _, name = path.rpartition("/")
        return self.folders.get(folder, {}), name

    def has(self, path: str) -> bool:
        rows, name = self._place(path)
        return name in rows

    def _is_folder(self, path: str) -> bool:
        rows, name = self._place(path)
        return rows.get(name, "").startswith(self._FOLDER)

    def read(self, listing: bytes) -> None:
        for facts, _, path in (row.partition("\t") for row in split(listing)):
            rows, name = self._place(path)
            rows[name] = facts

    def drop(self, path: str) -> None:
        """Remove a file, or a folder with all that it holds."""
        rows, name = self._place(path)
        rows.pop(name, None)
        for folder in self.folders if path in self.folders else ():
            if (folder + "/").startswith(path + "/"):
                self.folders[folder].clear()

    def put(self, path: str, entry: Entry | None) -> None:
        """Do as `update-index --index-info` does: an entry replaces what is in its way, and None removes no folder."""
        if not {"", ".", "..", ".git"}.isdisjoint(path.lower().split("/")):
            return
        if entry or not self._is_folder(path):
            self.drop(path)
        facts = f"{entry.mode} {'commit' if entry.mode == GITLINK else 'blob'} {entry.oid}" if entry else ""
        while facts and path:
            rows, name = self._place(path)
            rows[name], facts, path = facts, self._FOLDER, path.rpartition("/")[0]

    def write(self, git: Git) -> str:
        """Write the trees, with one call for each depth. Return the id of the top one."""

        def ids(folders: Iterable[str]) -> list[str]:
            trees = ([*(f"{facts}\t{name}" for name, facts in self.folders[one].items()), ""] for one in folders)
            return git.text("mktree", "-z", "--missing", "--batch", stdin=b"".join(map(joined, trees))).split()

        levels: dict[int, list[str]] = {}
        for folder in filter(self._is_folder, self.folders):
            levels.setdefault(folder.count("/"), []).append(folder)
        for _, level in sorted(levels.items(), reverse=True):
            for folder, oid in zip(level, ids(level), strict=True):
                rows, name = self._place(folder)
                rows[name] = self._FOLDER + oid
                if not self.folders[folder]:
                    del rows[name]
        return ids([""])[0]


class Objects:
    """Reads and writes git objects. `git` decides where new ones go."""

    def __init__(self, git: Git) -> None:
        self.git = git.using("core.sparseCheckout=false", "index.sparse=false")

    @contextmanager
    def index(self, entries: Overlay, commit: str = "") -> Iterator[Git]:
        """Yield a git whose index holds these entries, laid over those of `commit`."""
        with temporary_folder() as folder:
            git = self.git.using(GIT_INDEX_FILE=f"{folder}/index")
            if commit:
                git("read-tree", commit)
            rows = {path: entry for path, entry in entries.items() if entry or commit}
            git("update-index", "-z", "--index-info", stdin=index_rows(rows, len(commit)))
            yield git

    def tree(self, entries: Overlay, commit: str = "") -> str:
        """Write the tree of such an index."""
        with self.index(entries, commit) as git:
            return git.text("write-tree", "--missing-ok")

    def edited_tree(self, commit: str, entries: Overlay, without: Collection[str] = ()) -> str:
        """Write a commit's tree, less the paths at or below `without`, with `entries` laid over it.

        The id is the one that `tree` gives, but only the trees on the way to those paths are read and written.
        """
        draft = _TreeDraft([*entries, *without])
        if commit:
            whole = None if entries else self.git.start("rev-parse", commit + "^{tree}")
            folders = [f"./{folder}/" for folder in draft.folders]
            which = ["--", *folders] if len(folders) <= NAMED_PATHS else ["-r"]
            draft.read(self.git("--literal-pathspecs", "ls-tree", "-t", "-z", commit, *which))
            if whole and (tree := whole.answer()) and not any(map(draft.has, without)):
                return tree
        for path in without:
            draft.drop(path)
        for path, entry in sorted(entries.items(), key=lambda row: bool(row[1])):
            draft.put(path, entry)
        return draft.write(self.git)

    def _among(self, paths: Collection[str], *command: str, oid: int) -> Entries:
        if not paths:
            return {}
        names = list(paths) if len(paths) <= NAMED_PATHS else []
        found = listed(self.git("--literal-pathspecs", *command, "--", *names), oid)
        return {path: found[path] for path in paths if path in found}

    def committed(self, commit: str, paths: Collection[str]) -> Entries:
        return self._among(paths, "ls-tree", "-r", "-z", commit, oid=2)

    def committed_under(self, commit: str, folders: Collection[str]) -> Entries:
        return (
            listed(self.git("--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", *folders), 2) if folders else {}
        )

    def staged(self, paths: Collection[str]) -> Entries:
        return self._among(paths, "ls-files", "-z", "--stage", oid=1)

    def on_disk(self, paths: Collection[str], known: Entries) -> Entries:
        """Store what `git add` would for these files. `known` entries decide modes and line endings, as there."""
        if not paths:
            return {}
        with self.index({path: known.get(path) for path in paths}) as git:
            git("update-index", "-z", "--add", "--replace", "--stdin", stdin=joined(paths))
            return listed(git("ls-files", "-z", "--stage"), 1)

    def blobs(self, entries: Iterable[Entry | None]) -> dict[Entry | None, bytes]:
        """Read the content of each entry. That of None is empty."""
        wanted = list({entry: None for entry in entries if entry})
        found: dict[Entry | None, bytes] = {None: b""}
        names, at = "".join(entry.oid + "\n" for entry in wanted).encode(), 0
        output = self.git("cat-file", "--batch", stdin=names) if wanted else b""
        for entry in wanted:
            start = output.index(b"\n", at) + 1
            if output[at:start].endswith(b" missing\n"):
                raise Failed(
                    "missing-object",
                    f"the object {entry.oid[:12]} is not here, as in a partial clone",
                    "fetch what is missing: git fetch --refetch --no-filter",
                )
            at = start + int(output[at:start].split()[2])
            found[entry] = output[start:at]
            at += 1
        return found

    def store(self, content: bytes, mode: str = FILE) -> Entry:
        return Entry(f"{mode} {self.git.text('hash-object', '-w', '--stdin', stdin=content)}")

    def store_all(self, contents: Sequence[bytes]) -> list[str]:
        """Store many blobs with one call, uncompressed. Return their ids."""
        rows = (b"blob\nmark :1\ndata %d\n%s\nget-mark :1\n" % (len(content), content) for content in contents)
        git = self.git.using("pack.compression=0", "fastimport.unpackLimit=0", "core.fsync=none")
        return git.text("fast-import", "--quiet", "--depth=0", stdin=b"".join(rows)).split()

    @contextmanager
    def unpacked(self, entries: Overlay) -> Iterator[str]:
        """Yield a folder that holds these entries as a checkout would write them."""
        with temporary_folder() as folder, self.index(entries) as git:
            git("checkout-index", "--all", "--force", f"--prefix={folder}/")
            yield folder

    def differences(self, old: str, new: str) -> list[Change]:
        fields = split(self.git("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", old, new, "--"))
        rows = ((facts[1:].split(), path) for facts, path in zip(fields[::2], fields[1::2], strict=True))
        return [Change(path, Entry.of(f[0], f[2]), Entry.of(f[1], f[3])) for f, path in rows]
