"""Tell the commits that were made here from those that a merge, a pull or a change of branch brought in."""

import re
from collections.abc import Container, Iterable
from itertools import pairwise

from libhypo.git.objects import Entry, Objects
from libhypo.git.runner import Git, split
from libhypo.source.model import Source

_WITH_EVENTS = "--format=%H %P;%(trailers:key=Hypo-Event,valueonly,separator=%x20)"
# Of the subjects in HEAD's reflog.
_CATCHES_UP = re.compile(r"pull.*: Fast-forward$|(?:pull|rebase)[^:]*\(start\): ")
_BRINGS_IN = re.compile(r"checkout|pull|merge|rebase|reset: moving to (?:\w+/|@\{u|FETCH_HEAD)")
_COMMITS = re.compile(r"commit|cherry-pick|revert|am\b|[^:]*\((?!start|finish|abort)\w+\):|[^:]*: Merge made")


def _reflog(git: Git) -> list[tuple[str, str]]:
    """Return where HEAD has been and why, the latest first."""
    log = git.ask("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "-1000", "HEAD", "--") or ""
    return [line.partition(" ")[::2] for line in log.split("\n")]


def incoming_commits(git: Git, since: str, own_events: Container[str]) -> list[str]:
    """Return, oldest first, the merges, what a pull or a rebase caught up with, and the commits of other topics."""
    walk = git.text("rev-list", "--reverse", "--first-parent", "--no-commit-header", _WITH_EVENTS, f"{since}..HEAD")
    rows = [[part.split() for part in line.split(";", 1)] for line in walk.splitlines()]
    ours = {ids[0] for ids, events in rows if any(event in own_events for event in events)}
    foreign = {ids[0] for ids, events in rows if len(ids) > 2 or (events and ids[0] not in ours)}
    order = {ids[0]: None for ids, _ in rows}
    moves = _reflog(git) if len(ours | foreign) < len(rows) else []
    made_here = {commit for commit, why in moves if _COMMITS.match(why)}  # as on a side branch
    for (new, why), (old, _) in pairwise(moves):
        if new in order and _CATCHES_UP.match(why):
            gained = (git.ask("rev-list", "--first-parent", new, f"^{old}", f"^{since}", "--") or "").split()
            if ours.isdisjoint(gained):  # else it is this topic's own work, from another clone
                foreign.update(set(gained) - made_here)
    return [commit for commit in order if commit in foreign]


def _lines(words: Iterable[str]) -> bytes:
    return "".join(word + "\n" for word in words).encode()


def _own_commits(git: Git, start: str, tips: list[str]) -> list[str] | None:
    """Return those made since the start, oldest first; None where nothing came in, or no reflog tells."""
    moves = _reflog(git)
    since = moves[: next((index + 1 for index, (commit, _) in enumerate(moves) if commit == start), 0)]
    if not any(new != old and _BRINGS_IN.match(why) for (new, why), (old, _) in pairwise(since)):
        return None
    walk = ("rev-list", "--reverse", "--topo-order", "--ignore-missing", "--stdin", "HEAD")
    known = _lines("^" + commit for commit in (start, *tips))
    unfetched = git.text(*walk, "--not", "--remotes", "FETCH_HEAD", "--", stdin=known).split()
    own = {*unfetched, *(commit for commit, why in moves if _COMMITS.match(why))}  # own work may have been pushed
    return [commit for commit in git.text(*walk, "--", stdin=known).split() if commit in own]


def _before_commits(git: Git, commits: list[str]) -> dict[str, Entry | None]:
    """Return each path's entry before the first of them that changes it. A merge changes what no parent has."""
    options = ("--stdin", "-r", "-z", "-c", "--raw", "--root", "--no-commit-id", "--no-renames")
    fields = split(git("diff-tree", *options, stdin=_lines(commits)))
    found: dict[str, Entry | None] = {}
    for facts, path in zip(fields[::2], fields[1::2], strict=True):
        parts = facts.lstrip(":").split()
        found.setdefault(path, Entry.of(parts[0], parts[facts.count(":") + 1]))
    return found


def across_branches(objects: Objects, start: Source, head: str, tips: list[str]) -> Source:
    """Return a starting point with all that has come in since, where HEAD may have left its branch.

    No line of commits need lead from the start to HEAD, so this works backwards: it is HEAD without the commits that
    were made here. `tips` are those of the branches at the start.
    """
    git = objects.git
    own = _own_commits(git, start.commit, tips) if head and start.commit not in ("", head) else None
    if own is None:
        return start
    entries = _before_commits(git, own)
    if entries and (fork := git.ask("merge-base", start.commit, head)):
        # Where nothing came in, the start holds: a rebase makes earlier commits anew.
        at_fork, at_start = objects.committed(fork, entries), objects.committed(start.commit, entries)
        entries |= {path: at_start.get(path) for path, entry in entries.items() if entry == at_fork.get(path)}
    return Source(head, entries).laid(start.overlay)
