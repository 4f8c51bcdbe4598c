"""Find a cited file that is not where its path says: by a part of the path, by a pattern, or in the history."""

import os
import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from functools import cached_property

from libhypo.git.checkout import Checkout
from libhypo.git.objects import Entry, Objects
from libhypo.git.runner import joined, split

_COMMITS = 20_000  # the newest are searched
_VERSIONS = 200  # of one file
_INSTALLED = ("node_modules", ".venv", "venv")
_ESTABLISHED = 20  # files
_SOURCE = r"\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|c|h|cc|[ch]pp|cs|php|dart|css)$"
_SUBMODULE = "160000"
# `*`, and what people write in its place: `...`, `<name>`, `{name}` and `01..08`.
_WILDCARD = r"\*+|\.{3}|…|<[\w-]+>|\{[\w.-]+\}|[0-9]+\.\.[a-z]?[0-9]+"


def is_pattern(target: str) -> bool:
    """Return whether a path stands for several."""
    return bool(re.search(rf"{_WILDCARD}|\?|\[[^/]*-[^/]*\]", target))


class Paths:
    """Files and their folders, for look-up by the end of a path."""

    def __init__(self, files: Iterable[str]) -> None:
        self.folders: set[str] = set()
        self._by_name: dict[str, list[str]] = {}
        for path in files:
            self._add(path)
            while (path := path.rpartition("/")[0]) and path not in self.folders:
                self.folders.add(path)
                self._add(path)

    def _add(self, path: str) -> None:
        self._by_name.setdefault(_stem(path), []).append(path)

    def ending_in(self, target: str) -> list[str]:
        """Return the paths that end in these folders and this name, or that match this pattern."""
        target = target.removeprefix("./").rstrip("/")
        if not is_pattern(target):
            return [path for path in self._by_name.get(_stem(target), ()) if f"/{path}".endswith(f"/{target}")]
        pattern = "*/" + re.sub(_WILDCARD, "*", target.replace("**/", "*"))
        return [path for paths in self._by_name.values() for path in paths if fnmatchcase(f"/{path}", pattern)]

    def like(self, target: str) -> list[str]:
        """Return the paths that it may be short for: they have more folders, a suffix more or another case."""
        *folders, name = target.lower().removeprefix("./").rstrip("/").split("/")
        found = []
        for path in self._by_name.get(_stem(name), ()):
            *own, own_name = path.lower().split("/")
            rest = iter(own)
            if f"{own_name}.".startswith(f"{name}.") and all(folder in rest for folder in folders):
                found.append(path)
        return found


def _stem(path: str) -> str:
    return path.rpartition("/")[2].lower().lstrip(".").partition(".")[0]


class Files:
    """The files that a worktree has, and those that its repository has had. Each is listed at the first need."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._git = checkout, checkout.exact

    @cached_property
    def present(self) -> Paths:
        listed = split(self._git("ls-files", "-zco", *(f"--exclude={name}" for name in _INSTALLED)))
        gone = set(split(self._git("ls-files", "-zd")))
        return Paths(dict.fromkeys(path.rstrip("/") for path in listed if path not in gone))

    @cached_property
    def _versions(self) -> dict[str, dict[Entry, str]]:
        """For each path that a commit on any branch wrote, its contents, newest first, each with that commit."""
        commits = self._git("rev-list", "--all", f"--max-count={_COMMITS}")
        changes = self._git("diff-tree", "--stdin", "--root", "-r", "-z", "--no-renames", stdin=commits)
        versions: dict[str, dict[Entry, str]] = {}
        fields, commit = iter(split(changes)), ""
        for field in fields:
            if not field.startswith(":"):
                commit = field
                continue
            old_mode, mode, old, new, _ = field[1:].split()
            known = versions.setdefault(next(fields), {})
            if mode.strip("0"):
                known[Entry(f"{mode} {new}")] = commit
            if old_mode.strip("0"):
                known.setdefault(Entry(f"{old_mode} {old}"), f"{commit[:12]}^")
        return versions

    @cached_property
    def past(self) -> Paths:
        return Paths(self._versions)

    @cached_property
    def submodules(self) -> list[str]:
        return [path for path, known in self._versions.items() if any(entry.mode == _SUBMODULE for entry in known)]

    @property
    def is_established(self) -> bool:
        """Whether the project has enough files to have languages and folders of its own."""
        return len(self._versions) >= _ESTABLISHED

    def is_foreign(self, target: str) -> bool:
        """Return whether a path looks like another project's source: its language or its first folder is new here."""
        paths, source = self.past, re.search(_SOURCE, target)
        if not source or not self.is_established:
            return False
        top, is_nested, _ = target.removeprefix("./").partition("/")
        return source[0] not in self._sources or bool(is_nested and not paths.ending_in(top))

    @cached_property
    def _sources(self) -> set[str]:
        return {found[0] for path in self._versions if (found := re.search(_SOURCE, path))}

    def commit_with(self, path: str, lines: int) -> str:
        """Return a commit in which the file has at least so many lines, or "" if none is found."""
        known = self._versions.get(path, {})
        entries = [entry for entry in known if entry.is_file][:_VERSIONS]
        if lines:
            contents = Objects(self._git).blobs(entries)
            entries = [entry for entry in entries if len(contents[entry].splitlines()) >= lines]
        return re.sub(r"(?<=^\w{12})\w+", "", known[entries[0]]) if entries else ""

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Return the paths that git would ignore, as a file or as a folder."""
        root = self._checkout.root
        plain = {path: os.path.normpath(re.sub(_WILDCARD, "x", path)) for path in paths}
        # Git gives up at a path that leaves the worktree, or leads through a symbolic link.
        inside = {path: name for path, name in plain.items() if os.path.realpath(f"{root}/{name}") == f"{root}/{name}"}
        if not inside:
            return set()
        asked = joined(f"./{name}{end}" for name in inside.values() for end in ("", "/"))
        call = self._git.start("check-ignore", "--no-index", "-z", "--stdin", stdin=asked)
        found = {name[2:].rstrip("/") for name in split(call.wait()[1])}
        return {path for path, name in inside.items() if name in found}
