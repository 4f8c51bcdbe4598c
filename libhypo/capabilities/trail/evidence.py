"""Whether each thing that a trail cites is there for a reader to look at."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from libhypo.capabilities.trail.citations import PATH_LIMIT, has_file_suffix
from libhypo.capabilities.trail.files import Files, is_pattern
from libhypo.errors import Failed
from libhypo.evidence.pointers import ABSENT, OUTSIDE, PROSE, EventIndex, Found, Pointer, quote, resolve
from libhypo.git.checkout import Checkout
from libhypo.git.objects import FILE, Entry, Objects
from libhypo.git.revisions import is_shallow
from libhypo.git.runner import split
from libhypo.git.worktrees import list_worktrees
from libhypo.protocol.events import Event
from libhypo.topic.locate import Location, find_topics

_TEMPORARY = (
    r"(?i)(?:/private)?/(?:var/)?(?:tmp|temp)(?:/|$)|(?:/private)?/var/folders/|/dev/shm/|/run/user/"
    r"|\$\{?(?:TMPDIR|TMP|TEMP|RUNNER_TEMP)\b|%TE?MP%|[a-z]:[\\/](?:.*[\\/])?te?mp[\\/]|~/\.?te?mp/"
)
_SCRATCH_FOLDER = r"(?i)(?:^|/)(?:\.?te?mp|scratchpad)/"
_NAMESAKES = 10  # files of one name, whose lines are counted
_CROWD = 10  # missing files of one trail, in no folder of the project
_SEARCHED = 4 << 20  # characters of a file, for an anchor
_SHALLOW = ", which is a shallow clone (git fetch --unshallow)"
NEVER = "no such file in the worktree or its history"

Kind = Literal["resolves", "unchecked", "unresolved", "temporary"]


class CitationStatus(NamedTuple):
    kind: Kind
    reason: str = ""
    commit: str = ""  # the full id
    run: Event | None = None
    path: str = ""  # from the root
    is_certain: bool = True  # else it is a fault only where the words can mean nothing else
    is_elsewhere: bool = False  # names that follow it may lie beside it


_TEMPORARY_FILE = CitationStatus("temporary", "it lies in a temporary folder", is_elsewhere=True)
_STRAY = CitationStatus("unchecked", f"{NEVER}, like so many of this trail that they may lie elsewhere")
_IGNORED = CitationStatus("unchecked", "git ignores that path, and this worktree lacks it", is_elsewhere=True)


class CitationResolver:
    """Looks up citations in a worktree and its repository's ledgers. A relative path may start in any of `folders`."""

    def __init__(self, checkout: Checkout, folders: Sequence[str]) -> None:
        self.checkout, self._folders = checkout, folders
        self._worktrees, self._files = list_worktrees(checkout), Files(checkout)

    @cached_property
    def _topics(self) -> list[Location]:
        return find_topics(self._worktrees, self.checkout.root)

    @cached_property
    def events(self) -> dict[str, Event]:
        return {key: event for location in self._topics for key, event in location.history().events.items()}

    def _is_pending(self, path: str) -> bool:
        """Whether a file of a topic waits in its journal."""
        homes = (location for location in self._topics if path.startswith(location.folder + "/"))
        return any(os.path.isfile(home.file(path[len(home.folder) + 1 :])) for home in homes)

    @cached_property
    def _runs(self) -> EventIndex:
        return EventIndex(self.events.values())

    def _run(self, prefix: str) -> CitationStatus | None:
        run = self._runs.find(prefix)
        return CitationStatus("resolves", run=run) if run else None

    def _unreachable(self, commits: Collection[str]) -> set[str]:
        """Those that no branch, tag or HEAD leads to. A clone lacks them, and gc will remove them."""
        asked = "".join(commit + "\n" for commit in commits).encode()
        words = ("rev-list", "--stdin", "--not", "--exclude=refs/stash", "--exclude=refs/original/*", "--all")
        return set(self.checkout.exact.text(*words, stdin=asked).split()) if commits else set()

    def _untracked_scratch(self, paths: Iterable[str]) -> set[str]:
        scratch = {path for path in paths if re.search(_SCRATCH_FOLDER, path)}
        return scratch.difference(split(self.checkout.exact("ls-files", "-z"))) if scratch else scratch

    def _outside(self, target: str) -> CitationStatus | None:
        """For a path that leaves this worktree. The worktrees themselves may well lie in a temporary folder."""
        path = os.path.normpath(os.path.join(self.checkout.root, os.path.expanduser(target)))
        real = os.path.realpath(path) + "/"
        if real.startswith(self.checkout.root + "/") and not re.match(r"[$%~]|[A-Za-z]:[\\/]", target):
            return None
        is_ours = any(real.startswith(tree.root + "/") for tree in self._worktrees)
        named = os.path.realpath(os.environ.get("TMPDIR") or "/tmp") + "/"
        is_temporary = (real.startswith(named) or re.match(_TEMPORARY, real)) and real.count("/") > 2
        if target[0] == "/" and is_temporary and not is_ours:
            parts = real.strip("/").split("/")
            ends = ("/".join(parts[start:]) for start in range(2, min(len(parts) - 1, 20)))
            copied = next((end for end in ends if os.path.isfile(self.checkout.path(end))), "")
            if copied and not re.search(_SCRATCH_FOLDER, copied):
                return CitationStatus("unchecked", f"it may be {copied}, in another worktree")
            return _TEMPORARY_FILE
        if target[0] != "/" and re.match(_TEMPORARY, target):
            return _TEMPORARY_FILE
        return CitationStatus("unchecked", "it lies outside this worktree", is_elsewhere=True)

    @cached_property
    def _refs(self) -> set[str]:
        """The names of branches and tags. A remote's branch goes with and without the remote."""
        names = self.checkout.exact.text("for-each-ref", "--format=%(refname)").split("\n")
        starts = ("^", r"^refs/\w+/", r"^refs/remotes/[^/]+/")
        return {re.sub(start, "", name) for name in names for start in starts if name}

    @cached_property
    def _is_shallow(self) -> bool:
        return is_shallow(self.checkout)

    def _too_short(self, pointer: Pointer, paths: Sequence[str], problem: str) -> CitationStatus:
        """For a line that none of these files has now."""
        try:
            commits = (self._files.commit_with(path, pointer.last) for path in paths[:_NAMESAKES])
            commit = next(filter(None, commits), "") if 0 < pointer.first <= pointer.last else ""
        except Failed as error:
            return CitationStatus("unchecked", f"{problem}, and {error.message}")
        if commit:
            return CitationStatus("unchecked", f"{problem} now, but commit {commit} has that line")
        return CitationStatus("unresolved", problem)

    def _among_present(self, pointer: Pointer, paths: Sequence[str]) -> CitationStatus:
        if is_pattern(pointer.target) or (not pointer.last and len(paths) == 1):
            return CitationStatus("resolves", path=paths[0])
        several = CitationStatus("unchecked", f"{len(paths)} files have that name")
        if pointer.kind != "line" or len(paths) > _NAMESAKES:
            return several
        problems = [quote(self.checkout.path(path), [pointer], False)[pointer].problem for path in paths]
        if all(problems):
            had = list(dict.fromkeys((*paths, *self._files.past.ending_in(pointer.target))))
            return self._too_short(pointer, had, f"{paths[0]}: {problems[0]}")
        return several if paths[1:] else CitationStatus("resolves", path=paths[0])

    def _absent(self, pointer: Pointer) -> CitationStatus:
        """For a path that leads to no file from the root or from the trail's folder."""
        target, files = pointer.target.removeprefix(self.checkout.root + "/"), self._files
        pointer = pointer._replace(target=target)
        if target in self._refs or self._is_pending(target):
            return CitationStatus("resolves")
        if pointer.kind == "prose" or not target.strip("./*"):
            return CitationStatus("unresolved", PROSE)
        if paths := files.present.ending_in(target):
            return self._among_present(pointer, paths)
        if paths := files.past.ending_in(target):
            if pointer.kind == "line":
                return self._too_short(pointer, paths, ABSENT)
            commit = files.commit_with(paths[0], 0)
            return CitationStatus("unchecked", f"it is not in the worktree, but in {commit or 'the history'}")
        if paths := files.present.like(target) or files.past.like(target):
            return CitationStatus("unchecked", f"no file has that path; it may mean {paths[0]}")
        if re.search(_SCRATCH_FOLDER, target):
            return _TEMPORARY_FILE
        if any(target.startswith(folder + "/") for folder in files.submodules) or target.startswith(".git/"):
            return CitationStatus("unchecked", "it lies in a submodule, or among git's own files", is_elsewhere=True)
        if self._is_shallow:
            return CitationStatus("unchecked", f"{ABSENT}{_SHALLOW}")
        if files.is_foreign(target):
            return CitationStatus("unchecked", f"{NEVER}, but it may be another project's", is_elsewhere=True)
        folder, _, name = target.removeprefix("./").rstrip("/").rpartition("/")
        is_known = bool(folder) and (folder in files.present.folders or folder in files.past.folders)
        if folder and not is_known and "." in name and len(paths := files.present.ending_in(name)) == 1:
            return CitationStatus("unchecked", f"no file has that path; it may mean {paths[0]}")
        may_be_branch = "." not in name and "/" not in folder and pointer.kind == "path" and target[-1] != "/"
        if re.search(r"\w\.[a-z]{1,4}/|\w\+", target):  # a.py/b.py
            return CitationStatus("unchecked", "no file has that path; it may name several")
        return CitationStatus("unresolved", NEVER, is_certain=is_known and not may_be_branch)

    def _commit(self, found: Found, unreachable: set[str]) -> CitationStatus:
        target = found.pointer.target
        if found.problem and target in self._refs:
            return CitationStatus("resolves")
        if found.problem and self._is_shallow:
            return self._run(target) or CitationStatus("unchecked", found.problem + _SHALLOW)
        if found.problem:
            return self._run(target) or CitationStatus("unresolved", found.problem, is_certain=False)
        if target in unreachable:
            return CitationStatus("unresolved", "no branch or tag leads to this commit, as after a squash or a rebase")
        return CitationStatus("resolves", commit=target)

    def _status(self, asked: Pointer, found: Found, unreachable: set[str], scratch: set[str]) -> CitationStatus:
        kind, target = found.pointer[:2]
        if kind in ("url", "pull-request"):
            reason = "it is a URL" if kind == "url" else "it is a pull request or an issue"
            return CitationStatus("unchecked", reason, is_elsewhere=kind == "url")
        if kind == "run":
            return self._run(target) or CitationStatus("unresolved", "no topic has such a run", is_certain=False)
        if kind == "commit":
            return self._commit(found, unreachable)
        if not found.problem and target in scratch:
            return _TEMPORARY_FILE._replace(reason="it lies in a temporary folder, and git does not track it")
        if not found.problem:
            return CitationStatus("resolves", path=target)
        if found.problem not in (ABSENT, OUTSIDE, PROSE):
            return self._too_short(found.pointer, [target], found.problem)
        if not target.isprintable() or len(target) > PATH_LIMIT:
            return CitationStatus("unresolved", found.problem)
        return (self._outside(asked.target) if kind != "prose" else None) or self._absent(found.pointer)

    def statuses(self, pointers: Collection[Pointer]) -> dict[Pointer, CitationStatus]:
        """Return whether each pointer resolves, and if not, why."""
        local = [pointer._replace(target=_local(pointer.target)) for pointer in pointers]
        found = resolve(self.checkout, local, self._folders)
        good = [one.pointer for one in found if not one.problem]
        unreachable = self._unreachable({pointer.target for pointer in good if pointer.kind == "commit"})
        scratch = self._untracked_scratch(pointer.target for pointer in good if pointer.kind in ("line", "path"))
        known = {
            pointer: self._status(pointer, one, unreachable, scratch)
            for pointer, one in zip(pointers, found, strict=True)
        }
        return known | self._excused(known)

    def _excused(self, known: Mapping[Pointer, CitationStatus]) -> dict[Pointer, CitationStatus]:
        """Return the missing files that need not be here: the ignored ones, and a crowd that has no folder here."""
        places = {
            os.path.join(folder, _local(pointer.target).removeprefix(self.checkout.root + "/")): pointer
            for pointer, status in known.items()
            if status.reason == NEVER
            for folder in self._folders
        }
        ignored = {places[path]: _IGNORED for path in self._files.ignored(places)}
        strays = [one for one in set(places.values()) - ignored.keys() if not known[one].is_certain]
        named = {one.target for one in strays if has_file_suffix(one.target) and " " not in one.target}
        is_crowd = len(named) >= _CROWD and self._files.is_established
        return ignored | dict.fromkeys(strays if is_crowd else (), _STRAY)

    def has_anchor(self, path: str, anchor: str) -> bool:
        """Return whether a file holds a heading or a name, whatever the case and the punctuation."""
        if not os.path.isfile(file := self.checkout.path(path)) or not os.access(file, os.R_OK):
            return False
        with open(file, encoding="utf-8", errors="replace") as opened:
            text, wanted = (re.sub(r"[\W_]+", "", one).casefold() for one in (opened.read(_SEARCHED), anchor))
        return wanted in text

    def found_in_commits(self, pairs: Collection[tuple[str, Pointer]]) -> set[tuple[str, Pointer]]:
        """Return the (commit, file or line) pairs that exist, whatever has become of the file since."""
        asked = [(commit, pointer) for commit, pointer in pairs if re.match(r"(?:\./)?\.?\w", pointer.target)]
        asked = [pair for pair in asked if pair[1].target.isprintable() and ".." not in pair[1].target]
        if not asked:
            return set()
        names = os.fsencode("".join(f"{commit}:{pointer.target}\n" for commit, pointer in asked))
        answers = self.checkout.exact.text("cat-file", "--batch-check=%(objecttype) %(objectname)", stdin=names)
        kinds = dict(zip(asked, answers.split("\n"), strict=True))
        blobs = {
            pair: Entry.of(FILE, kind[5:]) for pair, kind in kinds.items() if kind.startswith("blob ") and pair[1].last
        }
        contents = Objects(self.checkout.exact).blobs(blobs.values())
        lengths = {entry: len(content.splitlines()) for entry, content in contents.items()}
        return {
            pair
            for pair, kind in kinds.items()
            if (0 < pair[1].first <= pair[1].last <= lengths[blobs.get(pair)])
            or (pair[1].kind == "path" and kind.startswith(("blob ", "tree ")))
        }


def _local(target: str) -> str:
    """A path as this machine spells it."""
    return os.path.expanduser(target) if target.startswith("~/") else target.replace("\\", "/")
