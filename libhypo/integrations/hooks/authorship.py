"""What a pull, a merge or a change of branch brings into a session is not the session's work."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterable
from itertools import pairwise

from libhypo.capabilities.guard.versions import Start
from libhypo.git.checkout import Checkout
from libhypo.git.objects import GITLINK, Objects
from libhypo.git.runner import Git, split

# Of the subjects in HEAD's reflog.
_ARRIVAL = re.compile(r"checkout|pull|merge|rebase|reset: moving to (?:\w+/|@\{u|FETCH_HEAD)")
_MADE = re.compile(r"commit|cherry-pick|revert|am\b|[^:]*\((?!start|finish|abort)\w+\):|[^:]*: Merge made")


def _lines(words: Iterable[str]) -> bytes:
    return "".join(word + "\n" for word in words).encode()


def _own_commits(git: Git, start: str, tips: list[str]) -> list[str] | None:
    """Those made since the start, oldest first; None where nothing has arrived, or no reflog tells."""
    log = git.ask("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "-1000", "HEAD", "--") or ""
    moves = [line.partition(" ")[::2] for line in log.split("\n")]
    since = moves[: next((index + 1 for index, (commit, _) in enumerate(moves) if commit == start), 0)]
    if not any(new != old and _ARRIVAL.match(said) for (new, said), (old, _) in pairwise(since)):
        return None
    walk = ("rev-list", "--reverse", "--topo-order", "--ignore-missing", "--stdin", "HEAD")
    known = _lines("^" + commit for commit in (start, *tips))
    unfetched = git.text(*walk, "--not", "--remotes", "FETCH_HEAD", "--", stdin=known).split()
    own = {*unfetched, *(commit for commit, said in moves if _MADE.match(said))}  # own work may have been pushed
    return [commit for commit in git.text(*walk, "--", stdin=known).split() if commit in own]


def _before_commits(git: Git, commits: list[str]) -> dict[str, str | None]:
    """The entry of each path before the first of them that changes it. A merge changes what no parent has."""
    options = ("--stdin", "-r", "-z", "-c", "--raw", "--root", "--no-commit-id", "--no-renames")
    fields = split(git("diff-tree", *options, stdin=_lines(commits)))
    found: dict[str, str | None] = {}
    for facts, path in zip(fields[::2], fields[1::2], strict=True):
        parts = facts.lstrip(":").split()
        found.setdefault(path, f"{parts[0]} {parts[facts.count(':') + 1]}" if int(parts[0]) else None)
    return found


def past_arrivals(checkout: Checkout, start: Start, head: str, tips: list[str]) -> Start:
    """The starting point as if all that arrived had been there. `tips` are those of the branches at the start."""
    git = checkout.exact
    own = _own_commits(git, start.commit, tips) if head and start.commit not in ("", head) else None
    if own is None:
        return start
    objects, entries = Objects(git, ""), _before_commits(git, own)
    if entries and (fork := git.ask("merge-base", start.commit, head)):
        # Where nothing arrived, the start holds: a rebase makes earlier commits anew.
        at_fork, at_start = objects.committed(fork, entries), objects.committed(start.commit, entries)
        entries |= {path: at_start.get(path) for path, entry in entries.items() if entry == at_fork.get(path)}
    entries = {path: None if (entry or "").startswith(GITLINK) else entry for path, entry in entries.items()}
    blobs = objects.blobs(entries.values())
    earlier = {path: blobs[entry] if entry else None for path, entry in entries.items()}
    return Start(head, ChainMap(start.earlier, earlier))  # type: ignore[arg-type]  # it is only read
