"""The change-scope report: given this base, what changed?"""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from libhypo.errors import Failed
from libhypo.git.changes import Survey, start_tree_diff
from libhypo.git.checkout import Checkout, inherited_checkout
from libhypo.git.revisions import merge_base, resolve
from libhypo.git.runner import split
from libhypo.git.scratch import Scratch

LISTS = ("committed", "staged", "unstaged", "untracked")


TYPE_CHECKING = False  # importing typing costs a twentieth of a whole run
if TYPE_CHECKING:
    from typing import TypedDict

    class Report(TypedDict):
        """Version 1. Scripts rely on the keys and their order; report.schema.json describes them."""

        formatVersion: int
        repositoryRoot: str
        input: dict[str, str]
        resolved: dict[str, str]
        paths: dict[str, list[str]]


def change_scope(base: str, head: str = "HEAD", folder: str = ".") -> Report:
    return reports(inherited_checkout(folder), base, [(head, head)])[0]


def reports(checkout: Checkout, base: str, heads: Sequence[tuple[str, str]]) -> list[Report]:
    """Return one report for each (name to show, revision) in `heads`. The checkout is surveyed once."""
    with Scratch() as scratch:
        survey = Survey(checkout, scratch)
        try:
            base_id, *head_ids = resolve(checkout, base, *(revision for _, revision in heads))
            forks = {head: merge_base(checkout, base_id, head) for head in dict.fromkeys(head_ids)}
            committed = {
                head: _listed(split(start_tree_diff(checkout.exact, fork, head).output()))
                for head, fork in forks.items()
            }
        except BaseException:
            survey.abandon()
            raise
        changes = survey.finish()
    dirty = {
        "staged": _listed(changes.staged),
        "unstaged": _listed(changes.unstaged),
        "untracked": _listed(changes.untracked),
    }
    return [
        {
            "formatVersion": 1,
            "repositoryRoot": _listed([checkout.root])[0],
            "input": {"base": _listed([base])[0], "head": _listed([name])[0]},
            "resolved": {"baseSha": base_id, "headSha": head, "mergeBaseSha": forks[head]},
            "paths": {"committed": committed[head], **dirty},
        }
        for (name, _), head in zip(heads, head_ids, strict=True)
    ]


def _listed(paths: Iterable[str]) -> list[str]:
    """Return the paths unique, in code-point order, and read as UTF-8 whatever the locale is."""
    try:
        return sorted(filter(None, dict.fromkeys(os.fsencode("\0".join(paths)).decode().split("\0"))))
    except UnicodeDecodeError as error:
        name = error.object[error.object.rfind(b"\0", 0, error.start) + 1 :].partition(b"\0")[0]
        raise Failed(
            "not-utf8",
            f"the name {name.decode(errors='backslashreplace')} is not UTF-8",
            "rename it, or have git ignore it: a report cannot hold that name",
        ) from None


def names(checkout: Checkout, found: Iterable[Report], lists: Sequence[str], existing: bool) -> list[str]:
    """Return the union of some lists. With `existing`, leave out the deleted paths."""
    union: set[str] = set()
    checked_out = checkout.exact.ask("rev-parse", "--verify", "--quiet", "HEAD") if existing else None
    for report in found:
        head = report["resolved"]["headSha"]
        for name in lists:
            paths: Iterable[str] = report["paths"][name]
            if existing and name == "committed" and head != checked_out:
                kept = start_tree_diff(checkout.exact, report["resolved"]["mergeBaseSha"], head, "--diff-filter=d")
                paths = _listed(split(kept.output()))
            elif existing:
                paths = (path for path in paths if _is_there(os.fsencode(checkout.root) + b"/" + path.encode()))
            union.update(paths)
    return sorted(union)


def _is_there(file: bytes) -> bool:
    """Whether a path still exists. A plain folder in a file's place is a deletion; a submodule is not."""
    if os.path.isdir(file) and not os.path.islink(file):
        return os.path.lexists(file + b"/.git")
    return os.path.lexists(file)
