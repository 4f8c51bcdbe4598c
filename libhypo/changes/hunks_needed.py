"""Find the hunks of a change that its checks need, by leaving them out."""

import math
import re
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from libhypo.changes.regressions import Suite
from libhypo.changes.sides import Pair
from libhypo.changes.terms import Tally
from libhypo.evidence.bench import Bench, Count, OutOfBudget
from libhypo.git.hunks import Hunk, hunks, patched
from libhypo.git.objects import Change, Entry, Objects
from libhypo.protocol.evidence import command_key
from libhypo.protocol.requirements import Requirement
from libhypo.source.model import Source

_PROSE = r"(?i)\.(?:md|rst|adoc)$|(?:^|/)(?:change(?:log|s)|news|authors|readme)(?:\.txt)?$"
_NO_CODE = rb"\s*(?:(?:#(?!\w|!)|//|/\*|\* |\*/|-- ).*)?\s*"
_TEXT_LIMIT = 1 << 20
_FEW, _ALL = 6, 1000  # hunks
_SECONDS = 60  # after which no more of a few are tried


class Piece(NamedTuple):
    """A hunk, or with none a whole file."""

    path: str
    line: int  # on the new side
    hunk: Hunk | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Pieces:
    """The hunks of the `changes`, less prose and comments. Where there are over `most`, the files."""

    def __init__(self, objects: Objects, pair: Pair, changes: Sequence[Change], most: int) -> None:
        self._objects, self._new = objects, pair.new
        self._changes = {c.path: c for c in changes if c.old != c.new and not re.search(_PROSE, c.path)}
        files = [c for c in self._changes.values() if c.old and c.new and c.old.is_file and c.old.mode == c.new.mode]
        self._blobs = objects.blobs(entry for c in files[:most] for entry in c[1:])
        self._hunks = {
            path: hunks(self._blobs[old], self._blobs[new])
            for path, old, new in files[:most]
            if all(len(text) < _TEXT_LIMIT and b"\0" not in text for text in (self._blobs[old], self._blobs[new]))
        }
        by_file = {path: self._of_file(path) for path in self._changes}
        self.all = [piece for pieces in by_file.values() for piece in pieces]
        if len(self.all) > most:
            self.all = [pieces[0]._replace(hunk=None) for pieces in by_file.values() if pieces]

    def _of_file(self, path: str) -> list[Piece]:
        if path not in self._hunks:
            return [Piece(path, 1)]
        old, found, shift = self._blobs[self._changes[path].old].split(b"\n"), [], 0
        for hunk in self._hunks[path]:
            if not all(re.fullmatch(_NO_CODE, line) for line in (*old[hunk.start : hunk.end], *hunk.lines)):
                found.append(Piece(path, max(1, hunk.start + shift + bool(hunk.lines)), hunk))
            shift += len(hunk.lines) - (hunk.end - hunk.start)
        return found

    def without(self, left_out: Collection[Piece]) -> Source:
        entries: dict[str, Entry | None] = {}
        for path in {piece.path for piece in left_out}:
            entries[path], undone = self._changes[path].old, [piece.hunk for piece in left_out if piece.path == path]
            if None not in undone and (old := entries[path]):
                kept = [hunk for hunk in self._hunks[path] if hunk not in undone]
                entries[path] = self._objects.store(patched(self._blobs[old], kept), old.mode)
        return self._new.laid(entries)

    def spare(self, passes: Callable[[Source], bool], among: Sequence[Piece]) -> list[Piece]:
        """Return those that can be left out together. Uses come after definitions, so the last are tried first."""
        found: list[Piece] = []
        for piece in reversed(among):
            if len(found) + 1 < len(self.all) and passes(self.without([*found, piece])):
                found.append(piece)
        return found[::-1]


def _passing(bench: Bench, checks: Sequence[Requirement], deadline: float) -> Callable[[Source], bool]:
    """Return a test of whether these checks are green on a part of the change. It raises after the `deadline`."""

    def is_green(one: Requirement, source: Source) -> bool:
        if time.monotonic() > deadline:
            raise TimeoutError
        variant = bench.variant(one.check, source)._replace(keep_builds=True)
        count = Count(one.tries if one.is_flaky or "metric" in one.check else 1)
        bench.note((found := bench.run(one.role, variant, count))._replace(output=""), "part")
        return found.outcome == "green"

    return lambda source: all(is_green(one, source) for one in checks)


def find_all_unneeded(
    bench: Bench,
    pair: Pair,
    work: Sequence[Change],
    green: Sequence[Requirement],
    suites: Sequence[Suite],
    tally: Tally,
) -> None:
    """Name every hunk without which the checks are green and the suite has no new failure."""
    pieces, passes = Pieces(bench.store.objects, pair, work, _ALL), _passing(bench, green, math.inf)
    with suppress(OutOfBudget):
        spare = pieces.spare(lambda one: passes(one) and not any(s.regresses(one, "part") for s in suites), pieces.all)
        if spare:
            tally.risk("unneeded", *map(str, spare))
        return
    bench.project.listener.notice("the budget of runs was spent before every hunk was tried")


def find_few_unneeded(
    bench: Bench, pair: Pair, work: Sequence[Change], green: Sequence[Requirement], tally: Tally
) -> None:
    """Name the hunks that no check needs, and those that only the probes or only the reproduction need.

    The probes try each hunk. The other checks then take a run or two, unless they disagree.
    """
    slowest = max((run.data.get("ms", 0) // max(1, run.data["count"]) for run in tally.runs), default=0)
    if not green or slowest > _SECONDS * 1000 or any(one.is_flaky or "metric" in one.check for one in green):
        return
    pieces, deadline = Pieces(bench.store.objects, pair, work, _FEW), time.monotonic() + _SECONDS
    if not 1 < len(pieces.all) <= _FEW:
        return
    keys = {command_key(one.check) for one in green if one.role == "rerun"}
    probes, repros, tests = (
        [one for one in green if one.role in roles and (command_key(one.check) in keys) == is_probe]
        for roles, is_probe in ((["rerun"], True), (["repro"], False), (["test", "unit"], False))
    )

    def spare_for(checks: list[Requirement], among: list[Piece]) -> list[Piece]:
        passes = _passing(bench, checks, deadline)
        is_all = not checks or not among or (len(among) < len(pieces.all) and passes(pieces.without(among)))
        return among if is_all else pieces.spare(passes, among) if len(among) > 1 else []

    with suppress(TimeoutError):
        by_probes = spare_for(probes, pieces.all)
        by_both = spare_for(repros, by_probes)
        if probes and repros:
            needed = [piece for piece in pieces.all if piece not in by_probes]
            differ = [piece for piece in by_probes if piece not in by_both]
            if differ := differ or (spare_for(repros, needed[:2]) if len(needed) > 1 else []):
                tally.risk("different-hunks", *map(str, differ))
        if spare := spare_for(tests, by_both):
            tally.risk("unneeded", *map(str, spare))
