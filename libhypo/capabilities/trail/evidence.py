"""Whether each thing that a trail cites is there for a reader to look at."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from libhypo.evidence.pointers import ABSENT, EventIndex, Found, Pointer, resolve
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
_SCRATCH_FOLDER = r"(?i)(?:^|/)\.?te?mp/"

Kind = Literal["resolves", "unchecked", "unresolved", "temporary"]


class CitationStatus(NamedTuple):
    kind: Kind
    reason: str = ""
    commit: str = ""  # the full id
    run: Event | None = None


class CitationResolver:
    """Looks up citations in a worktree and its repository's ledgers. A relative path may start in any of `folders`."""

    def __init__(self, checkout: Checkout, folders: Sequence[str]) -> None:
        self.checkout, self._folders = checkout, folders
        self._worktrees = list_worktrees(checkout)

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
        if real.startswith(self.checkout.root + "/") and not re.match(r"[$%]|[A-Za-z]:", target):
            return None
        is_ours = any(real.startswith(tree.root + "/") for tree in self._worktrees)
        named = os.path.realpath(os.environ.get("TMPDIR") or "/tmp") + "/"
        is_temporary = real.startswith(named) or re.match(_TEMPORARY, real)
        if (is_temporary and not is_ours) or (re.match(_TEMPORARY, target) and target[0] != "/"):
            return CitationStatus("temporary", "it lies in a temporary folder")
        if os.path.exists(path):
            return CitationStatus("unchecked", "it lies outside this worktree")
        return CitationStatus("unresolved", "no such file")

    def _status(self, asked: Pointer, found: Found, unreachable: set[str], scratch: set[str]) -> CitationStatus:
        kind, target = found.pointer[:2]
        if kind in ("url", "pull-request"):
            return CitationStatus("unchecked", "it is a URL" if kind == "url" else "it is a pull request or an issue")
        if kind == "run":
            is_of_ci = target.isdigit() and len(target) > 8
            unknown = CitationStatus("unchecked" if is_of_ci else "unresolved", "no topic has such a run")
            return self._run(target) or unknown
        if kind == "commit" and found.problem:
            note = ", which is a shallow clone (git fetch --unshallow)" if is_shallow(self.checkout) else ""
            return self._run(target) or CitationStatus("unresolved", found.problem + note)
        if kind == "commit" and target in unreachable:
            return CitationStatus("unresolved", "no branch or tag leads to this commit, as after a squash or a rebase")
        if kind == "commit":
            return CitationStatus("resolves", commit=target)
        if found.problem == ABSENT and self._is_pending(target):
            return CitationStatus("resolves")
        if found.problem:
            outside = self._outside(asked.target) if kind != "prose" and target.isprintable() else None
            return outside or CitationStatus("unresolved", found.problem)
        if target in scratch:
            return CitationStatus("temporary", "it lies in a temporary folder, and git does not track it")
        return CitationStatus("resolves")

    def statuses(self, pointers: Collection[Pointer]) -> dict[Pointer, CitationStatus]:
        """Return whether each pointer resolves, and if not, why."""
        local = [pointer._replace(target=_local(pointer.target)) for pointer in pointers]
        found = resolve(self.checkout, local, self._folders)
        good = [one.pointer for one in found if not one.problem]
        unreachable = self._unreachable({pointer.target for pointer in good if pointer.kind == "commit"})
        scratch = self._untracked_scratch(pointer.target for pointer in good if pointer.kind in ("line", "path"))
        return {
            pointer: self._status(pointer, one, unreachable, scratch)
            for pointer, one in zip(pointers, found, strict=True)
        }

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
