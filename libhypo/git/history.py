"""Read a range of history, and undo one commit in another version. Only objects are written."""

import re
from collections.abc import Collection, Sequence

from libhypo.git.objects import NAMED_PATHS, Change, Objects
from libhypo.git.runner import Git, split

COMMIT_LIMIT = 200_000
_NOBODY = {f"GIT_{who}_{what}": "git-hypo" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
_LINES = 20  # of a commit, by which it is known again


class Commits:
    """The commits of `bad` that `good` lacks. Git begins to list them at once, up to one more than the limit."""

    def __init__(self, git: Git, good: str, bad: str, *options: str) -> None:
        self.good, most = good, f"--max-count={COMMIT_LIMIT + 1}"
        self._call = git.using(GIT_FLUSH="0").start("rev-list", "--parents", most, *options, bad, "^" + good, "--")

    def parents(self) -> dict[str, list[str]]:
        return {row[0]: row[1:] for row in map(str.split, self._call.output().decode().splitlines())}


def first_parents(git: Git, commit: str, steps: int) -> list[str]:
    """Return a commit, and up to so many first parents after it."""
    return git.text("rev-list", "--first-parent", f"--max-count={steps + 1}", commit, "--").split("\n")


def step_back(git: Git, commit: str, steps: int) -> str:
    """Return the commit so many first parents back, or else the oldest."""
    return first_parents(git, commit, steps)[-1]


def blamed(git: Git, commit: str, path: str, line: int) -> str:
    """Return the commit that wrote a line, or "" if the file has no such line."""
    said = git.ask("blame", "--porcelain", "--ignore-revs-file=", f"-L{line},{line}", commit, "--", path)
    return (said or "").partition(" ")[0]


def parents_of(git: Git, commits: Sequence[str]) -> dict[str, list[str]]:
    rows = git.text("rev-list", "--no-walk=unsorted", "--parents", "--stdin", stdin="\n".join(commits).encode())
    return {row[0]: row[1:] for row in map(str.split, rows.splitlines())}


def subjects(git: Git, commits: Sequence[str]) -> dict[str, str]:
    options = ("--no-walk=unsorted", "--no-commit-header", "--encoding=UTF-8", "--format=%H %s")
    rows = git("rev-list", *options, *commits, "--").decode(errors="replace").split("\n")[:-1] if commits else []
    return dict(row.partition(" ")[::2] for row in rows)


def before(git: Git, commit: str) -> str:
    """Return a commit's first parent, or else the empty tree."""
    parent = step_back(git, commit, 1)
    return parent if parent != commit else git.text("hash-object", "-t", "tree", "--stdin")


def reverting(objects: Objects, commit: str, onto: str) -> tuple[list[Change], list[str]]:
    """Return what `git revert -m 1` of a commit changes in `onto`, less the conflicts, and the paths of those."""
    git = objects.git.using("commit.gpgSign=false", **_NOBODY)
    calls = [
        git.start("commit-tree", "-p", commit, "-m", "revert", f"{one}^{{tree}}") for one in (onto, before(git, commit))
    ]
    sides = [call.output().decode().strip() for call in calls]
    status, output = git.start("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", *sides).wait()
    if status > 1 or not output:
        return [], [""]
    tree, *conflicts = split(output)
    return [change for change in objects.differences(onto, tree) if change.path not in conflicts], conflicts


def touching_again(git: Git, commit: str, tip: str, paths: Collection[str]) -> list[str]:
    """Return the later commits up to `tip` that add or remove lines which a commit did in these paths, newest first."""
    git, names = git.using(GIT_LITERAL_PATHSPECS="1"), ["--", *sorted(paths)[:NAMED_PATHS]]
    plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-renames")
    patch = git("diff-tree", "-r", "-p", "-U0", *plain, before(git, commit), commit, *names).decode(errors="replace")
    lines = set(re.findall(r"(?m)^[-+](?!\+\+ |-- )\s*?([!-~][ -~]{0,200}?)\r?$", patch))
    if not (longest := sorted((line for line in lines if re.search(r"\w", line)), key=lambda one: (-len(one), one))):
        return []
    escaped = (re.sub(r"[][\\.*+?^$(){}|]", r"\\\g<0>", line) for line in longest[:_LINES])
    pattern = f"-G^[[:space:]]*({'|'.join(escaped)})[[:space:]]*$"
    options = ("--format=%H", "--no-patch", "--no-show-signature", "--no-follow", "--ancestry-path", *plain)
    return git.text("log", *options, pattern, f"{commit}..{tip}", *names).split()
