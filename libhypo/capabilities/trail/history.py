"""A committed trail against its past: which rows are gone, and which were written on another branch."""

import os
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice

from libhypo.capabilities.trail.store import read_rows
from libhypo.capabilities.trail.table import HEADER, Row, parse, timestamp
from libhypo.errors import HypoError
from libhypo.git.checkout import Checkout
from libhypo.git.objects import FILE, Entry, Objects
from libhypo.git.runner import Git, split

_PATHS_AT_ONCE, _VERSIONS_AT_ONCE = 500, 50
_NAMED = r"(?:^|[/-])decisions\.tsv$|^\.audit/[^/]+\.tsv$"
_PROBLEM_LIMIT = 20  # in one file


def _key(row: Row) -> str:
    """What a row says, whatever a spreadsheet did to its quotes and spaces."""
    return "\t".join(" ".join(cell.replace('"', "").split()) for cell in row.cells)


def _rows_of(content: bytes, path: str) -> list[Row]:
    """Return the rows, or none if the content is no trail."""
    with suppress(HypoError):
        return list(parse(content, path))
    return []


def _changed_trails(checkout: Checkout, fork: str) -> Iterator[tuple[str, bytes]]:
    """Each trail at `fork` that may differ on disk: a file named as one, or one with the header."""
    git = checkout.exact.using(GIT_LITERAL_PATHSPECS="1")
    fields = split(git("diff-index", "-z", "--no-renames", "--diff-filter=DMT", fork, "--"))
    entries = {
        path: Entry(f"{facts[0]} {facts[2]}")
        for facts, path in zip((field[1:].split() for field in fields[::2]), fields[1::2], strict=True)
        if facts[0].startswith("100")
    }
    paths, hits = list(entries), set()
    for start in range(0, len(paths), _PATHS_AT_ONCE):
        words = ("-Ilzi", "--no-color", "-E", '-edecision"? *\t|\t"?decision', fork, "--")
        found = split(git.start("grep", *words, *paths[start : start + _PATHS_AT_ONCE]).wait()[1])
        hits |= {hit[len(fork) + 1 :] for hit in found}
    for path, entry in entries.items():
        if (is_named := re.search(_NAMED, path)) or path in hits:
            content = Objects(git).blobs([entry])[entry]
            has_header = HEADER.encode() in content[: len(HEADER) + 3]
            if is_named or has_header or (path.lower().endswith(".tsv") and _rows_of(content, path)):
                yield path, content


def _losses(old: Sequence[Row], new: Sequence[Row], has_merges: bool) -> Iterator[tuple[int, str]]:
    present, wanted = Counter(map(_key, new)), Counter(map(_key, old))
    if gone := wanted - present:
        for row in (row for row in old if _key(row) in gone):
            yield row.line, f"row {row.number} at the merge base was changed or removed: {row.decision[:80]}"
        return
    rest = iter(new)
    for row in old:
        # A merge puts the branch's own rows before those that the base has gained.
        match = next((one for one in rest if _key(one) == _key(row)), None)
        if match is None:
            yield row.line, f"row {row.number} at the merge base was moved: {row.decision[:80]}"
            return
        if match.number != row.number and not has_merges:
            yield row.line, f"a row was put before row {row.number} of the merge base, not at the end"
            return


def lost_rows(checkout: Checkout, fork: str, unchecked: list[str]) -> Iterator[tuple[str, int, str]]:
    """Yield (path, line, reason) wherever a trail that is committed at `fork` has done anything but grow.

    One that cannot be read at `fork` goes into `unchecked`: fixing it must be possible, and changes its bytes.
    """
    for path, content in _changed_trails(checkout, fork):
        try:
            old = list(parse(content, "it"))
        except HypoError as error:
            unchecked.append(f"the rows of {path}: at the merge base, {error.message}")
            continue
        if not old:
            continue
        if not os.path.lexists(checkout.path(path)):
            yield path, 0, "this decision trail is at the merge base, and is gone now"
            continue
        try:
            new = list(read_rows(checkout.path(path), path))
        except HypoError as error:
            yield path, 0, error.message
            continue
        has_merges = bool(checkout.exact("rev-list", "--merges", "-1", f"{fork}..HEAD", "--"))
        for line, reason in islice(_losses(old, new, has_merges), _PROBLEM_LIMIT):
            yield path, line, reason


def out_of_order(rows: Iterable[Row]) -> dict[Row, str]:
    """Return each row that lies below a later time, with that time."""
    early, latest = {}, ""
    for row in rows:
        if row.ts < latest:
            early[row] = latest
        latest = max(latest, row.ts)
    return early


def misplaced(rows: Sequence[Row]) -> dict[Row, Row]:
    """Return the fewest rows without which the times are in order, each with a row that it is at odds with.

    So one time that lies too late is one fault, and not a fault of every row below it.
    """
    ends: list[int] = []  # from the bottom up: the latest time that starts an ordered run of each length, negated
    ranks = {ts: -rank for rank, ts in enumerate(sorted({row.ts for row in rows}))}
    lengths = {}
    for row in reversed(rows):
        lengths[row.number] = at = bisect_right(ends, ranks[row.ts])
        ends[at : at + 1] = [ranks[row.ts]]
    kept: list[Row] = []
    dropped = {}
    for row in rows:
        if lengths[row.number] == len(ends) - len(kept) - 1 and (not kept or kept[-1].ts <= row.ts):
            kept.append(row)
        else:
            dropped[row] = len(kept)
    return {row: kept[at - 1] if at and kept[at - 1].ts > row.ts else kept[at] for row, at in dropped.items()}


def _keys_in(git: Git, commits: Iterable[str], path: str) -> Iterator[set[str]]:
    """Yield the rows of each version that the commits have. Versions share most lines, which are read once."""
    names = os.fsencode("".join(f"{commit}:{path}\n" for commit in commits))
    answers = git.text("cat-file", "--batch-check=%(objecttype) %(objectname)", stdin=names).split("\n")
    entries = [Entry(f"{FILE} {answer[5:]}") for answer in set(answers) if answer.startswith("blob ")]
    header, keys = HEADER.encode(), dict[bytes, str]()
    for start in range(0, len(entries), _VERSIONS_AT_ONCE):
        for content in Objects(git).blobs(entries[start : start + _VERSIONS_AT_ONCE]).values():
            lines = content.splitlines()
            if lines[:1] != [header] or re.search(rb'\t"[^\t]*\n', content):  # a row may take several lines
                yield set(map(_key, _rows_of(content, path)))
                continue
            new = [header, *(line for line in lines if line not in keys)]
            keys |= {new[row.line - 1]: _key(row) for row in _rows_of(b"\n".join(new), path)}
            yield {keys[line] for line in lines if line in keys}


def written_on_branches(checkout: Checkout, path: str, rows: Sequence[Row]) -> set[int]:
    """Return the rows that were in order on their own branch, until a merge or rebase put later ones above them."""
    git = checkout.exact.using(GIT_LITERAL_PATHSPECS="1")
    merges = git.ask("log", "--format=%P", "--no-show-signature", "--merges", "--full-history", "HEAD", "--", path)
    sides = {*(merges or "").split(), *(git.ask("rev-parse", "--quiet", "--verify", "MERGE_HEAD") or "").split()}
    early, keys, apart = out_of_order(rows), [_key(row) for row in rows], set()
    for committed_keys in _keys_in(git, sides, path):
        own = [row for row, key in zip(rows, keys, strict=True) if key in committed_keys]
        apart |= early.keys() & set(own).difference(out_of_order(own))
    first_committed = _replayed_lines(git, path)
    for committed, group in groupby(rows, lambda row: first_committed.get(row.line, "")):
        own = list(group)
        ordered = set(own).difference(out_of_order(own))
        apart |= {row for row in ordered if row.ts <= committed < early.get(row, "")}
    return {row.number for row in apart}


def _replayed_lines(git: Git, path: str) -> dict[int, str]:
    """For each line that a rebase or a cherry-pick has carried, when it was first committed."""
    lines: dict[str, list[int]] = {}
    times: dict[str, list[int]] = {}
    commit = ""
    for fact in (git.ask("blame", "--incremental", "--ignore-revs-file=", "--", path) or "").split("\n"):
        if match := re.fullmatch(r"([0-9a-f]{40,64}) \d+ (\d+) (\d+)", fact):
            commit = match[1]
            lines.setdefault(commit, []).extend(range(int(match[2]), int(match[2]) + int(match[3])))
        elif match := re.fullmatch(r"(?:author|committer)-time (\d{1,11})", fact):
            times.setdefault(commit, []).append(int(match[1]))
    replayed = {commit: timestamp(both[0]) for commit, both in times.items() if both[0] < both[-1]}
    return {line: authored for commit, authored in replayed.items() for line in lines[commit]}
