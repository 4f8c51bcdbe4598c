"""The commits of a branch that no row of its trail mentions."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from libhypo.capabilities.trail.evidence import CitationResolver
from libhypo.capabilities.trail.table import Row
from libhypo.git.revisions import merge_base, resolve

_FEWEST = 4  # digits, as in git
_ID = r"(?<=commit )[0-9a-f]{4,6}\b|\b[0-9a-f]{7,64}\b"  # unmarked, a short one would match ordinary numbers


class Commit(NamedTuple):
    id: str
    subject: str
    kind: Literal["commit", "revert"]
    reverts: str  # the commit, where the message names it


def unmentioned_commits(resolver: CitationResolver, base: str, rows: Iterable[Row], path: str) -> Iterator[Commit]:
    """Yield the commits since `base` that no row mentions, oldest first.

    Merges need no row, nor do commits that a ledger records or that touch only the trail at `path`.
    Only an id mentions a commit: `HEAD` or a branch meant another one when the row was written.
    """
    checkout = resolver.checkout
    tip, head = resolve(checkout, base, "HEAD")
    merge_base(checkout, tip, head)  # refuses unrelated and cut-off histories
    ids: dict[str, set[str]] = {}
    for row in rows:
        for word in re.findall(_ID, " ".join(row.cells).lower()):
            ids.setdefault(word[:_FEWEST], set()).add(word)
    walk = ("rev-list", "--no-merges", "--full-history", f"{tip}..{head}")
    git = checkout.exact
    only_trail = set(git.text(*walk, "--", f":(literal){path}").split()) if path else set()
    if only_trail:
        only_trail -= set(git.text(*walk, "--", ".", f":(exclude,literal){path}").split())
    log = git(*walk, "--reverse", "--no-commit-header", "--encoding=UTF-8", "--format=%H %B%x00", "--")
    for record in log.decode(errors="replace").split("\0")[:-1]:
        commit, _, message = record.strip().partition(" ")
        if commit in only_trail or commit.startswith(tuple(ids.get(commit[:_FEWEST], ()))):
            continue
        if (event := re.search(r"(?m)^Hypo-Event: (\w+)$", message)) and event[1] in resolver.events:
            continue
        reverted = re.search(r"(?m)^This reverts commit ([0-9a-f]{7,64})", message)
        is_revert = reverted or re.match(r"(?i)revert\b", message)
        subject = message.partition("\n")[0]
        yield Commit(commit, subject, "revert" if is_revert else "commit", reverted[1] if reverted else "")
