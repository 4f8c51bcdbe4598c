"""Topics that the first release left unfinished, with their private state: how they were made, and how to restore one.

Each folder of v1-unfinished/ holds the commits as a bundle, the uncommitted files of the topic's worktree, and that
worktree's private folder. Never regenerate them with a later release. They were made with:

    python -m tests.formats.unfinished FOLDER-OF-THE-RELEASED-COMMANDS
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.project import BUGGY, FILES, FIXED, ONCE, ROOT, Project

FIXTURES = ROOT / "tests/formats/v1-unfinished"
BRANCH = "hypo-driven-ps-total"
TAIL = "".join(f"# line {number}\n" for number in range(8))
OLDER_EDIT = "# an edit from before the diagnosis\n"
REPRO = "python3 -c 'from shop import total; assert total([1, 2, 3]) == 6'"
PROBE = ["python3", "-c", "open('probe.out', 'w').write('ran'); from shop import total; assert total([5]) == 5"]


def _diagnosed(p):
    p.start("--autonomous", ONCE, repro=REPRO)
    p.write(p.work / "shop.py", BUGGY + TAIL + OLDER_EDIT)
    p.write(p.work / "draft.txt", "older and untracked\r\n")
    p.confirm(PROBE)


def repair(p):
    """In repair after one failed attempt, which is still in the worktree."""
    _diagnosed(p)
    p.write(p.work / "shop.py", BUGGY.replace("1:", "2:") + TAIL + OLDER_EDIT)
    p.write(p.work / "draft.txt", "changed by the attempt\n")
    p.hypo("fix", "-m", "skip two prices", code=1)
    p.review("fail")


def owed(p):
    """The fix is approved, and a hook rejected its commit."""
    _diagnosed(p)
    p.write(p.work / "shop.py", FIXED + TAIL + OLDER_EDIT)
    p.hypo("fix", "-m", "sum every price")
    p.hook("pre-commit", "exit 1")
    p.review(code=4)


def plan(p):
    """U1 is verified, and U2 is open. An edit of notes.txt is older than both."""
    p.open("--autonomous", ONCE, "--done", "test -f a.txt -a -f b.txt")
    p.write(p.work / "notes.txt", OLDER_EDIT)
    for name in "ab":
        p.hypo("unit", "add", f"write {name}", "--check", f"grep -qs new {name}.txt || exit 1")
    p.write(p.work / "a.txt", "new\n")
    p.hypo("unit", "try", "U1")


def _private(p):
    return Path(p.git("rev-parse", "--absolute-git-dir", cwd=p.work).strip(), "hypo")


def _save(p, folder):
    folder.mkdir(parents=True)
    p.git("bundle", "create", folder / "commits.bundle", "main", BRANCH)
    for line in p.dirt():
        assert line[:2] in (" M", "??"), line
        p.write(folder / "worktree" / line[3:], (p.work / line[3:]).read_bytes())
    shutil.copytree(_private(p), folder / "private")


def restore(top, name):
    """A project whose topic stands as the release left it."""
    p, folder = Project(top), FIXTURES / name
    p.git("fetch", "--update-head-ok", folder / "commits.bundle", "+refs/heads/*:refs/heads/*")
    p.git("reset", "--hard")
    p.name, p.work = "total", p.top / "worktree"
    p.git("worktree", "add", p.work, BRANCH)
    shutil.copytree(folder / "worktree", p.work, dirs_exist_ok=True, copy_function=shutil.copyfile)
    shutil.copytree(folder / "private", _private(p), copy_function=shutil.copyfile)
    (p.ledger,) = p.work.glob("docs/*/*/total-ledger.jsonl")
    p.folder = p.ledger.parent
    return p


if __name__ == "__main__":
    for prepare in (repair, owed, plan):
        with tempfile.TemporaryDirectory() as scratch:
            project = Project(scratch, FILES | {"shop.py": BUGGY + TAIL})
            project.env["PATH"] = sys.argv[1] + os.pathsep + project.env["PATH"]
            prepare(project)
            _save(project, FIXTURES / prepare.__name__)
