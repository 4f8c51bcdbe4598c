"""Which sites are new? Each is paired with the old site that it came from, if any, and the two are compared."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from libhypo.capabilities.guard.sites import BROAD, DEFAULT, SWALLOWED, UNRAISED, Site
from libhypo.capabilities.guard.source import SourceFile, narrowed

_SEVERITY = {"": 0, BROAD: 1, DEFAULT: 2, SWALLOWED: 2}
_SURE, _SIMILAR = 1.0, 0.6
_MIN_WORDS = 5  # distinct words, below which any two pieces of code look alike
_CANDIDATES = 40  # for each edited site, so that the time stays linear


class LocatedSite(NamedTuple):
    path: str
    site: Site
    text: str  # its line


Key = Callable[[Site], Hashable]


def _identity(site: Site) -> Hashable:
    return site.rule, site.guarded, site.caught, site.body, site.kind


_UNCHANGED: tuple[Key, ...] = (lambda site: (site.scope, _identity(site)), _identity)
_REWRITTEN: tuple[Key, ...] = (
    lambda site: (site.rule, site.scope, site.guarded, site.caught),
    lambda site: (site.rule, site.guarded, site.caught),
    lambda site: (site.rule, site.scope, site.guarded),
)


class _Pairing:
    """`old` and `new` hold what is not paired yet."""

    def __init__(self) -> None:
        self.old: list[LocatedSite] = []
        self.new: list[LocatedSite] = []
        self.pairs: list[tuple[LocatedSite, LocatedSite]] = []

    def by(self, key: Key, is_local: bool, least: float | None = None) -> None:
        """Pair sites with equal keys: in order, or each with the most similar one that scores above `least`."""
        if not (self.old and self.new):
            return
        waiting: dict[Hashable, list[LocatedSite]] = defaultdict(list)
        for old in reversed(self.old):
            waiting[is_local and old.path, key(old.site)].append(old)
        unpaired = []
        for new in self.new:
            candidates = waiting.get((is_local and new.path, key(new.site)))
            if candidates and (index := -1 if least is None else _most_similar(new, candidates, least)) is not None:
                self.pairs.append((candidates.pop(index), new))
            else:
                unpaired.append(new)
        self.new = unpaired
        self.old = sorted(old for candidates in waiting.values() for old in candidates)

    def by_port(self, gone: Iterable[str], added: Iterable[str]) -> None:
        """Pair the sites of files that took another suffix. Their code is rewritten, but functions and types match."""
        stems = {os.path.splitext(path)[0]: path for path in added}
        renamed = {path: stems[stem] for path in gone if (stem := os.path.splitext(path)[0]) in stems}
        ported = [old._replace(path=renamed[old.path]) for old in self.old if old.path in renamed]
        others, self.old = [old for old in self.old if old.path not in renamed], ported
        self.by(lambda site: (site.rule, site.scope, site.caught), is_local=True)
        self.old = others


def _similarity(old: LocatedSite, new: LocatedSite) -> float:
    was, now = set(old.site.guarded), set(new.site.guarded)
    fewer, is_same_body = min(len(was), len(now)), old.site.body == new.site.body
    is_same_scope = old.path == new.path and old.site.scope == new.site.scope
    # Under an unchanged handler, code that grew or shrank is still the same code.
    is_resized = old.path == new.path and is_same_body and (fewer >= _MIN_WORDS or (is_same_scope and new.site.scope))
    similarity = len(was & now) / ((fewer if is_resized else len(was | now)) or 1)
    was, now = set(old.site.body), set(new.site.body)
    if min(len(was), len(now)) >= _MIN_WORDS and old.site.kind == new.site.kind:
        similarity = max(similarity, len(was & now) / len(was | now))
    if is_same_scope:
        similarity += 0.65 if is_same_body and old.text == new.text else (0.3 if new.site.scope else 0)
    return similarity


def _most_similar(new: LocatedSite, candidates: list[LocatedSite], least: float) -> int | None:
    indexes = range(max(0, len(candidates) - _CANDIDATES), len(candidates))
    similarity, index = max((_similarity(candidates[index], new), index) for index in indexes)
    return index if similarity > least else None


def _new_fault(old: Site, new: Site) -> str:
    if old.raises and not new.raises and not (new.may_pass_on and set(new.body) - set(old.body)):
        return UNRAISED
    is_wider = not old.is_broad and (new.is_broad or set() < set(old.caught) < set(new.caught))
    return new.kind if is_wider or _SEVERITY[new.kind] > _SEVERITY[old.kind] else ""


def _differing(
    before: Mapping[str, SourceFile], after: Mapping[str, SourceFile]
) -> dict[str, tuple[SourceFile, SourceFile]]:
    """Return both sides of each file that is neither as it was, nor merely renamed."""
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


def _lost_strictness(old: SourceFile, new: SourceFile) -> Iterator[tuple[Site, str]]:
    """Yield a mode such as `set -e` that was on, and is no longer mentioned. The text is that of the old line."""
    for mode in old.language.modes if new.content.strip() else ():
        if (was := mode.search(old.content)) and was["on"] and not mode.search(new.content):
            line = min(old.content.count(b"\n", 0, was.start()), new.content.rstrip().count(b"\n")) + 1
            yield Site(line, UNRAISED, "mode", "", ()), "removed: " + was[0].decode(errors="replace").strip()
            return


def _lost_checks(old: SourceFile, new: SourceFile, checks: Iterable[Site]) -> Iterator[tuple[Site, str]]:
    """Yield the statements that newly stand bare, each where one of these checks, now gone, guarded it."""
    if any((now := mode.search(new.content)) and now["on"] for mode in new.language.modes[:1]):
        return
    gone: dict[tuple[str, str, tuple[str, ...]], list[Site]] = defaultdict(list)
    for check in checks:
        gone[check.rule, check.scope, check.guarded[-1:]].append(check)
    before = Counter(site[1:] for site, _ in old.bare_sites())
    for site, text in new.bare_sites():
        before[site[1:]] -= 1
        candidates = gone.get((site.rule, site.scope, site.guarded[-1:]), []) if before[site[1:]] < 0 else []
        if twin := next((one for one in candidates if one.guarded[-len(site.guarded) :] == site.guarded), None):
            candidates.remove(twin)
            yield site, text


def _removals(
    whole: Mapping[str, tuple[SourceFile, SourceFile]], unpaired: Iterable[LocatedSite]
) -> Iterator[LocatedSite]:
    """Yield the deleted checks. Where errors pass only if the code checks for them, to delete the check hides them."""
    checks: dict[str, list[Site]] = defaultdict(list)
    for path, site, _ in unpaired:
        if site.raises:
            checks[path].append(site)
    for path, (old, new) in whole.items():
        yield from (LocatedSite(path, *found) for found in _lost_strictness(old, new))
        if path in checks and new.language.bare and new.content:
            yield from (LocatedSite(path, *found) for found in _lost_checks(old, new, checks[path]))


def new_sites(
    before: Mapping[str, SourceFile], after: Mapping[str, SourceFile], unparsed: dict[str, int]
) -> Iterator[LocatedSite]:
    """Yield the faulty sites of `after` that `before` does not have, in any of its files.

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
            pairing.old += (LocatedSite(path, *found) for found in old.sites())
            pairing.new += (LocatedSite(path, *found) for found in new.sites())
        for key in _UNCHANGED:
            pairing.by(key, is_local=True)

    enter([path for path, (old, new) in parts.items() if new.could_add_to(old)])
    enter([path for path, (old, new) in parts.items() if path in after and new.language.bare and old.could_add_to(new)])
    if pairing.new:  # only now do the files that code may have left need a parse
        enter([path for path, (old, new) in parts.items() if old.could_add_to(new)])
    pairing.by(_identity, is_local=False)
    for key in _REWRITTEN:
        pairing.by(key, is_local=True)
    for least in (_SURE, _SIMILAR):  # so that a twin added above an edited site does not take its place
        pairing.by(lambda site: (site.rule, site.scope, site.caught), True, least)
    pairing.by(lambda site: (site.rule, site.caught), True, _SIMILAR)
    pairing.by(lambda site: (site.rule, site.scope), True, _SIMILAR)
    pairing.by(lambda site: (site.rule, site.scope, site.caught), False, _SIMILAR)
    pairing.by(lambda site: (site.rule, site.guarded, site.kind), is_local=False)
    pairing.by(lambda site: (site.rule, site.kind, site.body[:2]), False, _SIMILAR)
    pairing.by_port(before.keys() - after.keys(), after.keys() - before.keys())
    yield from (new for new in pairing.new if new.site.kind)
    yield from _removals(whole, pairing.old)
    for old, new in pairing.pairs:
        if kind := _new_fault(old.site, new.site):
            yield new._replace(site=new.site._replace(kind=kind))
