"""After a crash or a full disk, a step is whole or absent, or `git hypo commit` completes it.

Each test tries a few seeded points. HYPO_TEST_FAULTS=1000 tries them all.
"""

import os
import random
import shutil
import sys
from pathlib import Path

import pytest

from tests.project import BUGGY, FIXED, ONCE, RED, REPRO
from tests.scenarios.test_rollback import tree

FAULTY = Path(__file__).with_name("faulty.py")


def start(p):
    p.write(p.root / "notes.txt", "edited\n")
    p.write(p.root / "mine", "untracked\n")
    return "start", "total", "--symptom=low", "--success=right", ONCE, "--repro", REPRO


def diagnosed(p):
    p.start("--autonomous", ONCE)
    p.write(p.work / "notes.txt", "older work\n")
    p.confirm()


def approve(p):
    diagnosed(p)
    p.write(p.work / "shop.py", FIXED)
    p.write(p.work / "new/file", "new\n")
    p.hypo("fix", "-m", "sum every price")
    return "review", "approve", "--as=reviewer", "-m", "it holds"


def roll_back(p):
    diagnosed(p)
    for attempt in range(3):
        for name in ("shop.py", "notes.txt", "new/file"):
            p.write(p.work / name, BUGGY + f"# {attempt}\n")
        p.hypo("fix", "-m", "a try", code=1)
        if attempt < 2:
            p.review("fail")
    p.write(p.work / "new/file", "a later thought\n")
    return "review", "fail", "--as=reviewer", "-m", "no"


def give_up(p):
    """A hook has rejected the fix, whose patch is local."""
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.hook("pre-commit", "! git show :shop.py | grep DEBUG")
    p.write(p.work / "shop.py", FIXED + f"# DEBUG ghp_{'a1B2' * 9}\n")
    p.hypo("fix", "-m", "sum every price", code=4)
    return "retract", "-m", "never mind"


def outcome(p):
    """All that a user would notice."""
    status = p.status()
    p.work = Path(status["worktree"])
    p.hypo("verify", cwd=p.work)
    archives = {file.read_bytes() for file in (p.work / "docs").rglob("*") if file.suffix in (".patch", ".diff")}
    archives |= {p.hypo("restore", file["path"], "--print").stdout for file in p.json("restore")["local"]}
    main = {name: file for name, file in tree(p.root).items() if not name.startswith(".worktrees")}
    subjects = [subject for subject in p.subjects() if "(board)" not in subject]
    source = p.git("diff", "main", "HEAD", "--", ":!docs", cwd=p.work)
    return status["phase"], tree(p.work), main, p.dirt(), subjects, source, archives


@pytest.mark.parametrize("mode", ["kill", "full"])
@pytest.mark.parametrize("prepare", [start, approve, roll_back, give_up])
def test_fault(p, prepare, mode):
    command = prepare(p)
    phase = prepare is not start and p.phase()
    shutil.copytree(p.root, p.top / "saved", symlinks=True)
    count = int(p.run(sys.executable, FAULTY, mode, 0, *command).stdout.split()[-1])
    whole = outcome(p)
    points = random.Random(mode).sample(range(1, count + 1), min(count, int(os.environ.get("HYPO_TEST_FAULTS", 6))))
    print(len(points), "faults")
    for point in points:
        shutil.rmtree(p.root)
        shutil.copytree(p.top / "saved", p.root, symlinks=True)
        done = p.run(sys.executable, FAULTY, mode, point, *command, code=None)
        assert done.returncode in (0, 4, -9), (point, done.stderr)
        if prepare is start or p.phase() == phase:
            p.hypo(*command)
        p.hypo("commit")
        assert outcome(p) == whole, point
