"""Where errors pass only if the code checks for them, to delete the check hides them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from libhypo.capabilities.guard.sites import UNRAISED, Site
from libhypo.capabilities.guard.source import SourceFile


def lost_strictness(old: SourceFile, new: SourceFile) -> Iterator[tuple[Site, str]]:
    """A mode such as `set -e` that was on, and is no longer mentioned. The text is that of the old line."""
    for mode in old.language.modes if new.content.strip() else ():
        if (was := mode.search(old.content)) and was["on"] and not mode.search(new.content):
            line = min(old.content.count(b"\n", 0, was.start()), new.content.rstrip().count(b"\n")) + 1
            yield Site(line, UNRAISED, "mode", "", ()), "removed: " + was[0].decode(errors="replace").strip()
            return


def lost_checks(old: SourceFile, new: SourceFile, checks: Iterable[Site]) -> Iterator[tuple[Site, str]]:
    """The statements that newly stand bare, each where one of these checks, now gone, guarded it."""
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
