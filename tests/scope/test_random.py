"""Random edits, staging, flags and commits, against an answer computed from contents with dulwich."""

import os
import random

import pytest
from dulwich.object_store import iter_tree_contents
from dulwich.repo import Repo

from libhypo.scope.report import change_scope
from tests.project import Project

NAMES = ["a", "b", "d/x", "d/y z", "d/e/é", "[id].js", "-n", "q\nr"]
SKIP_WORKTREE, INTENT_TO_ADD = 0x4000, 0x2000


def on_disk(root):
    found = {}
    for name in NAMES:
        path = root / name
        if path.is_symlink():
            found[name] = (0o120000, os.readlink(path).encode())
        elif path.exists():
            found[name] = (0o100755 if path.stat().st_mode & 0o100 else 0o100644, path.read_bytes())
    return found


def differing(one, other):
    return {name for name in one.keys() | other.keys() if one.get(name) != other.get(name)}


def truth(root):
    with Repo(str(root)) as repo:

        def tree(ref):
            entries = iter_tree_contents(repo.object_store, repo[ref].tree)
            return {entry.path.decode(): (entry.mode, repo[entry.sha].data) for entry in entries}

        index = {name.decode(): entry for name, entry in repo.open_index().items()}
        promised = {name for name, entry in index.items() if entry.extended_flags & INTENT_TO_ADD}
        staged = {name: (entry.mode, repo[entry.sha].data) for name, entry in index.items() if name not in promised}
        base, head, disk = tree(b"refs/heads/main"), tree(b"HEAD"), on_disk(root)
    sparse = {name for name, entry in index.items() if entry.extended_flags & SKIP_WORKTREE and name not in disk}
    return {
        "committed": sorted(differing(base, head)),
        "staged": sorted(differing(head, staged)),
        "unstaged": sorted((differing(staged, disk) & index.keys() | promised) - sparse),
        "untracked": sorted(disk.keys() - index.keys()),
    }


def act(p, rng):
    name = rng.choice(NAMES)
    path, action = p.root / name, rng.choice(["write"] * 3 + ["delete", "link", "chmod", "touch"] + ["git"] * 5)
    if action in ("write", "delete", "link"):
        path.unlink(missing_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
    if action == "write":
        path.write_text(rng.choice(["one\n", "two\n", "", "longer\n"]))
    elif action == "link":
        path.symlink_to(rng.choice(["nowhere", "one\n"]))
    elif action in ("chmod", "touch") and path.is_file():
        path.chmod(path.stat().st_mode ^ 0o111) if action == "chmod" else os.utime(path, (1e9, 1e9))
    elif action == "git":
        flag = rng.choice(["assume-unchanged", "skip-worktree", "no-assume-unchanged", "no-skip-worktree"])
        steps = [["add"], ["add"], ["add", "-N"], ["rm", "-f", "--cached"], ["reset"], ["update-index", f"--{flag}"]]
        step = rng.choice([["commit", "-m", "step"], *([*words, "--", name] for words in [*steps, steps[-1]])])
        p.git("--literal-pathspecs", *step, code=None)


@pytest.mark.parametrize("seed", range(6))
def test_random_changes(seed, tmp_path, each_git, in_process):
    rng, p = random.Random(seed), Project(tmp_path, dict.fromkeys(NAMES[::2], "one\n"))
    p.git("switch", "-c", "feature")
    for _ in range(20):
        for _ in range(4):
            act(p, rng)
        assert change_scope("main", folder=str(p.root))["paths"] == truth(p.root)
