"""change-scope. Its budget is 4 interpreter starts and 1.1 times git status."""

import os

from tests.bench.sizes import dirty, path, repository, settle
from tests.bench.timing import beside_yardsticks, header, row
from tests.project import Project


def report(p, name, runs=15):
    took, start, status = beside_yardsticks(p, ["git", "change-scope", "--base", "main"], p.root, runs)
    share = took.ms / (4 * start.ms + 1.1 * status.ms)
    row(name, round(took.ms), round(status.ms), f"{share:.0%}", round(took.megabytes))


def start():
    header("change-scope", "ms", "git status, ms", "of the budget", "MB")


def scope():
    start()
    for count in (300, 8_000, 100_000):
        with repository(count) as p:
            dirty(p)
            report(p, f"{count:,} files")
    with repository(100_000, changed=50_000) as p:
        report(p, "100,000 files, 50,000 changed on the branch")
        for number in range(100_000):
            os.utime(p.root / path(number), (1e9, 1e9))
        report(p, "100,000 files, all touched", 3)
        settle(p)
        p.git("branch", "-f", "main", "HEAD")
        for kind in ("--no-sparse-index", "--sparse-index"):
            p.git("sparse-checkout", "set", "--cone", kind, "pkg1")
            settle(p)
            report(p, f"100,000 files, 1,000 checked out, {kind}")
    with repository(300) as p:
        library = Project(p.top, name="library")
        for number in range(50):
            p.git("submodule", "add", library.root, f"sub{number}")
        p.commit({})
        settle(p)
        report(p, "50 submodules")


def million():
    start()
    with repository(1_000_000) as p:
        dirty(p)
        report(p, "1,000,000 files", 3)
