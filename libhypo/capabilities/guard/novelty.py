"""Which sites are new? Each is paired with the old site that it came from, if any, and the two are compared."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from libhypo.capabilities.guard.removals import lost_checks, lost_strictness
from libhypo.capabilities.guard.sites import BROAD, DEFAULT, SWALLOWED, UNRAISED, Site
from libhypo.capabilities.guard.source import SourceFile, narrowed

_GRAVITY = {"": 0, BROAD: 1, DEFAULT: 2, SWALLOWED: 2}
_SURE, _ALIKE = 1.0, 0.6
_TELLING = 5  # distinct words, below which any two pieces of code look alike
_CANDIDATES = 40  # for each edited site, so that the time stays linear


class Placed(NamedTuple):
    path: str
    site: Site
    text: str  # its line


Pairs = list[tuple[Placed, Placed]]
Key = Callable[[Site], Hashable]


def _whole(site: Site) -> Hashable:
    return site.rule, site.guarded, site.caught, site.body, site.kind


_UNCHANGED: tuple[Key, ...] = (lambda site: (site.scope, _whole(site)), _whole)
_REWRITTEN: tuple[Key, ...] = (
    lambda site: (site.rule, site.scope, site.guarded, site.caught),
    lambda site: (site.rule, site.guarded, site.caught),
    lambda site: (site.rule, site.scope, site.guarded),
)


class _Pairing:
    """`old` and `new` hold what is not paired yet."""

    def __init__(self) -> None:
        self.old: list[Placed] = []
        self.new: list[Placed] = []
        self.pairs: Pairs = []

    def by(self, key: Key, is_local: bool, choose: Callable[[Placed, list[Placed]], int | None] | None = None) -> None:
        """Pair sites with equal keys: in order, or as `choose` says."""
        if not (self.old and self.new):
            return
        waiting: dict[Hashable, list[Placed]] = defaultdict(list)
        for old in reversed(self.old):
            waiting[is_local and old.path, key(old.site)].append(old)
        alone = []
        for new in self.new:
            candidates = waiting.get((is_local and new.path, key(new.site)))
            if candidates and (location := choose(new, candidates) if choose else -1) is not None:
                self.pairs.append((candidates.pop(location), new))
            else:
                alone.append(new)
        self.new = alone
        self.old = sorted(old for candidates in waiting.values() for old in candidates)

    def by_port(self, gone: Iterable[str], added: Iterable[str]) -> None:
        """Where a file took another suffix, its code is spelled anew. The function and the types still tell."""
        stems = {os.path.splitext(path)[0]: path for path in added}
        heirs = {path: stems[stem] for path in gone if (stem := os.path.splitext(path)[0]) in stems}
        ported = [old._replace(path=heirs[old.path]) for old in self.old if old.path in heirs]
        others, self.old = [old for old in self.old if old.path not in heirs], ported
        self.by(lambda site: (site.rule, site.scope, site.caught), is_local=True)
        self.old = others


def _likeness(old: Placed, new: Placed) -> float:
    was, now = set(old.site.guarded), set(new.site.guarded)
    fewer, is_same_body = min(len(was), len(now)), old.site.body == new.site.body
    is_same_scope = old.path == new.path and old.site.scope == new.site.scope
    # Under an unchanged handler, code that grew or shrank is still the same code.
    is_resized = old.path == new.path and is_same_body and (fewer >= _TELLING or (is_same_scope and new.site.scope))
    likeness = len(was & now) / ((fewer if is_resized else len(was | now)) or 1)
    was, now = set(old.site.body), set(new.site.body)
    if min(len(was), len(now)) >= _TELLING and old.site.kind == new.site.kind:
        likeness = max(likeness, len(was & now) / len(was | now))
    if is_same_scope:
        likeness += 0.65 if is_same_body and old.text == new.text else (0.3 if new.site.scope else 0)
    return likeness


def _most_alike(new: Placed, candidates: list[Placed], least: float = _ALIKE) -> int | None:
    places = range(max(0, len(candidates) - _CANDIDATES), len(candidates))
    likeness, location = max((_likeness(candidates[location], new), location) for location in places)
    return location if likeness > least else None


def _worsening(old: Site, new: Site) -> str:
    if old.raises and not new.raises and not (new.may_pass_on and set(new.body) - set(old.body)):
        return UNRAISED
    is_wider = not old.is_broad and (new.is_broad or set() < set(old.caught) < set(new.caught))
    return new.kind if is_wider or _GRAVITY[new.kind] > _GRAVITY[old.kind] else ""


def _placed(path: str, source: SourceFile) -> list[Placed]:
    return [Placed(path, site, text) for site, text in source.sites()]


def _differing(
    before: Mapping[str, SourceFile], after: Mapping[str, SourceFile]
) -> dict[str, tuple[SourceFile, SourceFile]]:
    """Both sides of each file that is neither as it was, nor merely renamed."""
    gone = defaultdict(list)
    for path in before.keys() - after.keys():
        gone[before[path].content].append(path)
    found = {}
    for path, new in after.items():
        if path not in before and gone.get(new.content):
            gone[new.content].pop()
        elif (old := before.get(path) or new.part()).content != new.content:
            found[path] = old, new
    for path in (path for paths in gone.values() for path in paths):
        found[path] = before[path], before[path].part()
    return found


def _removals(whole: Mapping[str, tuple[SourceFile, SourceFile]], unpaired: Iterable[Placed]) -> Iterator[Placed]:
    checks: dict[str, list[Site]] = defaultdict(list)
    for path, site, _ in unpaired:
        checks[path] += [site] if site.raises else []
    for path, (old, new) in whole.items():
        yield from (Placed(path, *found) for found in lost_strictness(old, new))
        if checks.get(path) and new.language.bare and new.content:
            yield from (Placed(path, *found) for found in lost_checks(old, new, checks[path]))


def new_sites(
    before: Mapping[str, SourceFile], after: Mapping[str, SourceFile], unparsed: dict[str, int]
) -> Iterator[Placed]:
    """The faulty sites of `after` that `before` does not have, in any of its files.

    `unparsed` gets the first line of each file whose syntax may hide one.
    """
    pairing, whole = _Pairing(), _differing(before, after)
    parts = {path: narrowed(*whole[path]) for path in sorted(whole)}

    def enter(paths: Iterable[str]) -> None:
        for path in paths:
            old, new = parts.pop(path)
            if not (old.is_understood() and new.is_understood()):  # the cut may be at fault
                old, new = whole[path]
                if line := new.first_unparsed(old):
                    unparsed[path] = line
            pairing.old += _placed(path, old)
            pairing.new += _placed(path, new)
        for key in _UNCHANGED:
            pairing.by(key, is_local=True)

    enter([path for path, (old, new) in parts.items() if new.could_add_to(old)])
    enter([path for path, (old, new) in parts.items() if path in after and new.language.bare and old.could_add_to(new)])
    if pairing.new:  # only now do the files that code may have left need a parse
        enter([path for path, (old, new) in parts.items() if old.could_add_to(new)])
    pairing.by(_whole, is_local=False)
    for key in _REWRITTEN:
        pairing.by(key, is_local=True)
    for least in (_SURE, _ALIKE):  # so that a twin added above an edited site does not take its place
        pairing.by(lambda site: (site.rule, site.scope, site.caught), True, partial(_most_alike, least=least))
    pairing.by(lambda site: (site.rule, site.caught), True, _most_alike)
    pairing.by(lambda site: (site.rule, site.scope), True, _most_alike)
    pairing.by(lambda site: (site.rule, site.scope, site.caught), False, _most_alike)
    pairing.by(lambda site: (site.rule, site.guarded, site.kind), is_local=False)
    pairing.by(lambda site: (site.rule, site.kind, site.body[:2]), False, _most_alike)
    pairing.by_port(before.keys() - after.keys(), after.keys() - before.keys())
    yield from (new for new in pairing.new if new.site.kind)
    yield from _removals(whole, pairing.old)
    for old, new in pairing.pairs:
        if kind := _worsening(old.site, new.site):
            yield new._replace(site=new.site._replace(kind=kind))
