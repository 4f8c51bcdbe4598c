"""A change to scan: its paths, and the versions on both sides. The paths come from change-scope's code."""

import os
from collections import Counter
from collections.abc import Container
from functools import partial
from typing import NamedTuple

from libhypo.capabilities.guard.contents import Reader, in_commit, in_index, on_disk, read_file
from libhypo.git.changes import start_tree_diff, uncommitted
from libhypo.git.checkout import Checkout
from libhypo.git.objects import Objects
from libhypo.git.revisions import merge_base, resolve
from libhypo.git.runner import split
from libhypo.scope.report import reports
from libhypo.source.model import Source
from libhypo.source.snapshot import FILE_LIMIT


class Layer(NamedTuple):
    """A version that a later one hides, for some paths. It can still be committed or pushed."""

    name: str
    version: Reader
    paths: set[str]


class ScannedChange(NamedTuple):
    base: str
    before: Reader
    after: Reader
    paths: set[str]
    untracked: set[str]
    hidden: list[Layer]
    unsure: set[str]  # paths that may be as they were


def of_checkout(checkout: Checkout, base: str) -> ScannedChange:
    """Return every change since the merge base: committed, staged, unstaged and untracked."""
    report = reports(checkout, base, [("HEAD", "HEAD")])[0]
    fork, head = report["resolved"]["mergeBaseSha"], report["resolved"]["headSha"]
    committed, staged, unstaged, untracked = ({p.rstrip("/") for p in paths} for paths in report["paths"].values())
    sparse = {path for path in committed - unstaged if not os.path.lexists(f"{checkout.root}/{path}")}
    hidden = [
        Layer("staged", in_index(checkout), staged & (unstaged | untracked)),
        Layer("committed", in_commit(checkout, head), committed & (staged | unstaged) | sparse),
    ]
    paths = committed | staged | unstaged | untracked
    return ScannedChange(fork, in_commit(checkout, fork), on_disk(checkout), paths, untracked, hidden, set())


def of_commit(checkout: Checkout, base: str, head: str) -> ScannedChange:
    base, head = resolve(checkout, base, head)
    fork = merge_base(checkout, base, head)
    paths = set(split(start_tree_diff(checkout.exact, fork, head).output()))
    return ScannedChange(fork, in_commit(checkout, fork), in_commit(checkout, head), paths, set(), [], set())


def since_source(checkout: Checkout, start: Source, objects: Objects, untouched: Container[str]) -> ScannedChange:
    """Return the change from a starting point to the working tree, whatever was committed or staged on the way."""
    git = checkout.exact
    committed = split(start_tree_diff(git, start.commit, "HEAD").output() if start.commit else git("ls-files", "-z"))
    dirty = uncommitted(checkout)
    untracked = {path.rstrip("/") for path in dirty.untracked}
    seen = Counter([*committed, *dirty.staged, *dirty.unstaged, *untracked, *start.overlay])
    paths = {path for path in seen if path not in untouched}
    unsure = {path for path in paths if seen[path] > 1 or path in start.overlay}
    return ScannedChange(start.commit, partial(start.read, objects), on_disk(checkout), paths, untracked, [], unsure)


def really_changed(checkout: Checkout, change: ScannedChange, paths: list[str]) -> list[str]:
    unsure = change.unsure.intersection(paths)
    before = change.before(unsure)
    return [path for path in paths if path not in unsure or before.get(path) != read_file(checkout, path, FILE_LIMIT)]
