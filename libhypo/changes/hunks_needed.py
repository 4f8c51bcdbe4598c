"""Find the hunks of a change that its checks need, by leaving them out."""

import math
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from libhypo.changes.pieces import Diff, Piece
from libhypo.changes.regressions import Suite
from libhypo.changes.sides import Pair
from libhypo.changes.terms import Tally
from libhypo.evidence.bench import Bench, Count, OutOfBudget
from libhypo.git.objects import Change, Objects
from libhypo.protocol.evidence import command_key
from libhypo.protocol.requirements import Requirement
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_prose

_FEW, _ALL = 6, 1000  # hunks
_SECONDS = 60  # after which no more of a few are tried


class Pieces:
    """The hunks of the `changes`, less prose and comments. Where there are over `most`, the files."""

    def __init__(self, objects: Objects, pair: Pair, changes: Sequence[Change], most: int) -> None:
        self._new = pair.new
        self._diff = diff = Diff(objects, [c for c in changes if c.old != c.new and not is_prose(c.path)], most)
        by_file = [
            [piece for piece in diff.pieces(path) if diff.is_code(piece) or not old]
            for path, old, _ in diff.changes.values()
        ]
        self.all = [piece for pieces in by_file for piece in pieces]
        if len(self.all) > most:
            self.all = [pieces[0]._replace(hunk=None) for pieces in by_file if pieces]

    def without(self, left_out: Collection[Piece]) -> Source:
        whole = {piece.path for piece in left_out if not piece.hunk}
        kept = {
            path: [] if path in whole else [piece for piece in self._diff.pieces(path) if piece not in left_out]
            for path in {piece.path for piece in left_out}
        }
        return self._new.laid({path: self._diff.entry(path, pieces) for path, pieces in kept.items()})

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
