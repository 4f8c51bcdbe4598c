"""Isolate the hunks of a change: by file, then by hunk, then by line."""

from collections.abc import Collection, Sequence
from itertools import groupby

from libhypo.changes.pieces import Diff, Piece
from libhypo.errors import UsageError, first_few
from libhypo.evidence.bench import Bench
from libhypo.experiments.definitions import Text, needs_among
from libhypo.experiments.isolate import Cause, Isolation, Isolator, require_few
from libhypo.experiments.lab import Lab, Version
from libhypo.experiments.travelling import Named, is_check_file, uncommitted_tests
from libhypo.git.history import step_back
from libhypo.git.objects import Change
from libhypo.git.patches import make_patch
from libhypo.git.revisions import fork_of, shallow_boundary
from libhypo.protocol.events import Check
from libhypo.search.sets import Shrinker, in_order_of_need
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_prose, is_test, is_under
from libhypo.source.snapshot import Snapshot
from libhypo.source.store import SourceStore

FILE_LIMIT, HUNK_LIMIT = 10_000, 50_000
_CONTEXT = 6  # unchanged lines, up to which git shows two edits as one hunk
_UNLIKELY = 0.05  # the weight of prose, comments and tests

Part = tuple[Piece, ...]  # of one file: all of its change, a hunk, or a line


def change_of(
    bench: Bench, check: Check, commit: str | None, base: str | None, searched: Sequence[str]
) -> tuple[Source, list[Change]]:
    """Return the old source, and the changes to search. The check's own files go to the bench, unless `searched`."""
    old, changes, tests = split_change(bench, check, bench.store.snapshot(), commit, base, searched)
    if not changes:
        hint = "name a commit with --commit REV, or a branch's start with --base REV; --source PATH searches a test"
        raise UsageError(
            "no-items", "no hunk is there to search" + " but the tests that the command names" * bool(tests), hint
        )
    return old, changes


def split_change(
    bench: Bench,
    check: Check,
    snapshot: Snapshot,
    commit: str | None = None,
    base: str | None = None,
    searched: Sequence[str] = (),
) -> tuple[Source, list[Change], list[Change]]:
    """Return the old source, the changes of the code, and those of the check's own files, which go to the bench."""
    store, project = bench.store, bench.project
    named, now = Named(project, check), store.worktree(snapshot)
    new = store.at(commit) if commit else now
    old = Source(_parent(store, new.commit) if commit else fork_of(store.checkout, base))
    changes = [change for change in store.diff(old, new) if change.path not in bench.probes]
    tests = uncommitted_tests(bench, named, now.overlay)
    if not commit:  # an edited script that the command runs is the code under test
        tracked = store.reader.staged(tests)
        tests = {path: entry for path, entry in tests.items() if is_check_file(path) or path not in tracked}
    absent = [path for path, entry in new.entries(store.reader, named.checks()).items() if not entry]
    own = set(filter(is_check_file, named.among([change.path for change in changes])))
    tests = {change.path: change.new for change in changes if change.path in own} | store.on_disk(absent) | tests
    tests = {path: entry for path, entry in tests.items() if not is_under(path, searched)}
    unread = [] if commit else [path for path in snapshot.dirty if path not in now.overlay]
    if unread:  # no patch could hold these
        project.listener.notice(
            f"not searched: {first_few(sorted(unread))}; for a submodule, run this command inside it"
        )
    if tests:
        project.listener.notice(f"the same in every version: {first_few(sorted(tests))}")
    bench.probes = {**tests, **bench.probes}
    return old, [one for one in changes if one.path not in tests], [one for one in changes if one.path in tests]


def _parent(store: SourceStore, commit: str) -> str:
    if (parent := step_back(store.checkout.exact, commit, 1)) == commit:
        is_cut = commit in shallow_boundary(store.checkout)
        why = "its parent is cut off in this shallow clone" if is_cut else "it is the first commit"
        hint = "fetch the history: git fetch --unshallow" if is_cut else "name a later one"
        raise UsageError("no-parent", f"{commit[:12]} has nothing to be compared with: {why}", hint)
    return parent


class Hunks(Isolator[Part]):
    """The `changes` lead from the source `old` to one that fails."""

    noun, moves_cost = "hunks", True
    no_change_hint = (
        "if the cause is older: git hypo bisect\nif it is in a file that was the same in every version: --source PATH"
    )

    def __init__(self, lab: Lab, old: Source, changes: Sequence[Change]) -> None:
        require_few(len(changes), "changed files", FILE_LIMIT)
        self._old, self._diff = old, Diff(lab.bench.store.objects, changes)
        files = {change.path: tuple(self._diff.pieces(change.path)) for change in changes}
        require_few(sum(map(len, files.values())), "hunks", HUNK_LIMIT)
        self._hunks = {path: _joined(pieces) for path, pieces in files.items()}
        hunks = [hunk for of_file in self._hunks.values() for hunk in of_file]
        super().__init__(lab, list(files.values()))
        needs = needs_among({hunk: self._texts(hunk) for hunk in hunks if not is_prose(hunk[0].path)})
        weights = {hunk: 1.0 if self._is_likely(hunk) else _UNLIKELY for hunk in hunks}
        for path, file in files.items():
            others = {other[0].path for hunk in self._hunks[path] for other in needs.get(hunk, ())} - {path}
            needs[file] = [*needs.get(file, ()), *(files[other] for other in others)]
            weights[file] = sum(weights[hunk] for hunk in self._hunks[path])
        self.needs, self.weights = needs, weights

    def _texts(self, part: Part) -> list[Text]:
        path, old, new = self._diff.changes[part[0].path]
        removed = b"".join(line for piece in part for line in self._diff.removed(piece))
        added = b"".join(line for piece in part if piece.hunk for line in piece.hunk.lines)
        return [
            Text(path, removed.decode(errors="replace"), not new),
            Text(path, added.decode(errors="replace"), not old),
        ]

    def _is_likely(self, part: Part) -> bool:
        return not (is_prose(part[0].path) or is_test(part[0].path)) and any(map(self._diff.is_code, part))

    def _ordered(self, parts: Sequence[Part]) -> list[Part]:
        """A search keeps the front of the list longest, so what is unlikely goes last."""
        return in_order_of_need(sorted(parts, key=lambda part: self.weights[part] < 1), self.needs)

    def _source(self, chosen: Sequence[Part]) -> Source:
        by_path = groupby(sorted(chosen, key=lambda part: part[0].path), lambda part: part[0].path)
        entry = self._diff.entry
        return self._old.laid({path: entry(path, [one for part in parts for one in part]) for path, parts in by_path})

    def version(self, chosen: Sequence[Part]) -> Version:
        return Version(f"{sum(map(len, chosen))} edits", self._source(chosen))

    def narrow(self, shrinker: Shrinker[Part]) -> Sequence[Part]:
        files = shrinker.shrink(self._ordered(self.items)) if len(self.items) > 1 else self.items
        hunks = self._ordered([hunk for file in files for hunk in self._hunks[file[0].path]])
        kept = shrinker.prune(shrinker.shrink(hunks) if len(hunks) > len(files) or len(self.items) == 1 else hunks)
        for hunk in [hunk for hunk in kept if hunk not in shrinker.supports]:
            lines = [(line,) for piece in hunk for line in self._diff.lines(piece)]
            others = [other for other in kept if other != hunk]
            if len(lines) > 1:
                needed = shrinker.shrink(lines, others, gives_up=True)
                is_rough = not shrinker.supports.isdisjoint(needed)
                kept = others + ([tuple(line for (line,) in needed)] if is_rough else needed)
                shrinker.supports.difference_update(needed)
        return kept

    def told(self, found: Isolation, chosen: Sequence[Part], supports: Collection[Part]) -> Isolation:
        """Name each hunk that could not be taken apart, and each run of adjacent lines."""
        is_found = found.result == "found"
        whole = [part for part in chosen if is_found and (len(part) > 1 or part in supports)]
        rest = sorted((piece for part in chosen if part not in whole for piece in part), key=lambda one: one[:2])
        causes = [
            Cause(str(part[0]), {"path": part[0].path, "line": part[0].line}, part in supports)
            for part in sorted([*whole, *_joined(rest, 0 if is_found else _CONTEXT)], key=lambda part: part[0][:2])
        ]
        store = self.lab.bench.store
        changes = store.objects.differences(store.tree(self._old), store.tree(self._source(chosen)))
        return found._replace(causes=causes, output=make_patch(store.objects, changes) if changes else b"")


def _joined(pieces: Sequence[Piece], gap: int = _CONTEXT) -> list[Part]:
    """Group the pieces that have no more than `gap` unchanged lines between them."""
    found: list[list[Piece]] = []
    for piece in pieces:
        last = found[-1][-1] if found else None
        is_near = (
            last and last.path == piece.path and last.hunk and piece.hunk and piece.hunk.start - last.hunk.end <= gap
        )
        if not is_near:
            found.append([])
        found[-1].append(piece)
    return list(map(tuple, found))
