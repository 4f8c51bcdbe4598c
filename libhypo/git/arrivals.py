"""Tell the commits that came from elsewhere from those that were made here by hand."""

from collections.abc import Container
from itertools import pairwise

from libhypo.git.runner import Git

_SHAPE = "--format=%H %P;%(trailers:key=Hypo-Event,valueonly,separator=%x20)"


def brought_in(git: Git, anchor: str, own: Container[str] | None) -> list[str]:
    """Since `anchor`, oldest first: merges, what a pull fast-forwarded over, and commits of events not in `own`."""
    walk = git.text("rev-list", "--reverse", "--first-parent", "--no-commit-header", _SHAPE, f"{anchor}..HEAD")
    rows = [[part.split() for part in line.split(";", 1)] for line in walk.splitlines()]
    ours = {ids[0] for ids, events in rows if any(own is None or event in own for event in events)}
    foreign = {ids[0] for ids, events in rows if len(ids) > 2 or (events and ids[0] not in ours)}
    order = [ids[0] for ids, _ in rows]
    if len(ours | foreign) < len(rows):
        place = {commit: number for number, commit in enumerate([anchor, *order])}
        moves = git.ask("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "-1000", "HEAD", "--") or ""
        for (new, *said), (old, *_) in pairwise(line.split() for line in moves.split("\n") if line):
            if new in place and said[-1:] == ["Fast-forward"] and said[0].startswith("pull"):
                pulled = order[place.get(old, 0) : place[new]]
                if ours.isdisjoint(pulled):  # else it is this topic's own work, from another clone
                    foreign.update(pulled)
    return [commit for commit in order if commit in foreign]
