"""Move between files, blobs and small trees, through scratch indexes. The cost follows the paths asked for."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from libhypo.errors import Failed
from libhypo.git.runner import Git, joined, split

Entries = dict[str, str]  # path: "mode id"
GITLINK = "160000"
_NAMED_PATHS = 200  # beyond this, listing a whole tree is quicker than matching names


class Change(NamedTuple):
    path: str
    old: str | None  # "mode id", or None where there is no file
    new: str | None


def index_rows(entries: Mapping[str, str | None], id_length: int = 40) -> bytes:
    """Input for `update-index -z --index-info`. Removals go first, so that a folder can take a file's place."""
    gone = "0 " + "0" * id_length
    return joined(f"{entry or gone}\t{path}" for path, entry in sorted(entries.items(), key=lambda row: bool(row[1])))


def listed(output: bytes, mode: int, oid: int) -> Entries:
    """Entries from `ls-tree -z` or `ls-files -z --stage`, given the places of the two fields."""
    rows = (row.partition("\t") for row in split(output))
    return {path: f"{fields[mode]} {fields[oid]}" for facts, _, path in rows if (fields := facts.split())}


class Objects:
    """`git` decides where new objects go; `scratch` is a folder that outlives this object's use."""

    def __init__(self, git: Git, scratch: str) -> None:
        self.git, self.scratch = git.using("core.sparseCheckout=false"), scratch

    def fresh(self, prefix: str) -> str:
        return os.path.join(self.scratch, f"{prefix}-{os.urandom(4).hex()}")

    def index(self, entries: Mapping[str, str | None]) -> Git:
        """A git whose index holds just these entries."""
        git = self.git.using(GIT_INDEX_FILE=self.fresh("index"))
        git("update-index", "-z", "--index-info", stdin=index_rows({p: e for p, e in entries.items() if e}))
        return git

    def _among(self, paths: Collection[str], *command: str, oid: int) -> Entries:
        if not paths:
            return {}
        names = list(paths) if len(paths) <= _NAMED_PATHS else []
        found = listed(self.git("--literal-pathspecs", *command, "--", *names), 0, oid)
        return {path: found[path] for path in paths if path in found}

    def committed(self, commit: str, paths: Collection[str]) -> Entries:
        return self._among(paths, "ls-tree", "-r", "-z", commit, oid=2)

    def staged(self, paths: Collection[str]) -> Entries:
        return self._among(paths, "ls-files", "-z", "--stage", oid=1)

    def on_disk(self, paths: Collection[str], known: Entries) -> Entries:
        """What `git add` would record for these files. `known` entries decide modes and line endings as there."""
        if not paths:
            return {}
        git = self.index({path: known.get(path) for path in paths})
        git("update-index", "-z", "--add", "--replace", "--stdin", stdin=joined(paths))
        return listed(git("ls-files", "-z", "--stage"), 0, 1)

    def blobs(self, entries: Iterable[str | None]) -> dict[str | None, bytes]:
        """The content of each entry. That of None is empty."""
        wanted = list({entry: None for entry in entries if entry})
        found: dict[str | None, bytes] = {None: b""}
        output, at = self.git("cat-file", "--batch", stdin="".join(e[7:] + "\n" for e in wanted).encode()), 0
        for entry in wanted:
            start = output.index(b"\n", at) + 1
            if output[at:start].endswith(b" missing\n"):
                raise Failed(
                    "missing-object",
                    f"the object {entry[7:19]} is not here, as in a partial clone",
                    "fetch what is missing: git fetch --refetch --no-filter",
                )
            at = start + int(output[at:start].split()[2])
            found[entry] = output[start:at]
            at += 1
        return found

    def store(self, content: bytes, mode: str = "100644") -> str:
        return f"{mode} {self.git.text('hash-object', '-w', '--stdin', stdin=content)}"

    def unpack(self, entries: Mapping[str, str | None], folder: str | None = None) -> str:
        """Write entries out as a checkout would, into a scratch folder that is returned."""
        folder = folder or self.fresh("files")
        os.makedirs(folder, exist_ok=True)
        self.index(entries)("checkout-index", "--all", "--force", f"--prefix={folder}/")
        return folder

    def differences(self, old: str, new: str) -> list[Change]:
        fields = split(self.git("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", old, new, "--"))
        rows = ((facts[1:].split(), path) for facts, path in zip(fields[::2], fields[1::2], strict=True))
        return [
            Change(path, f"{f[0]} {f[2]}" if int(f[0]) else None, f"{f[1]} {f[3]}" if int(f[1]) else None)
            for f, path in rows
        ]
