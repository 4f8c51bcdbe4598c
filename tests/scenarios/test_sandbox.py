"""An agent's sandbox, in which .git is read-only."""

import errno
import json
import os
from contextlib import contextmanager

from hypo.process import guarded
from tests.project import FIXED, ONCE, RED, REPRO, obeying_permissions


@contextmanager
def sandbox(p):
    def hypo(*args, code=0):
        return json.loads(p.run(*obeying_permissions("git-hypo", "--json", *args), code=code).stdout)

    p.run("chmod", "-R", "a-w", p.root / ".git")
    yield hypo
    p.run("chmod", "-R", "u+w", p.root / ".git")


def solve(p, hypo):
    confirmed = hypo("round", "the first price is skipped", "--", *RED)
    assert "read-only" in confirmed["notes"][-1] and "git hypo commit" not in confirmed["next"]["commands"]
    p.write(p.work / "shop.py", FIXED)
    hypo("fix", "-m", "sum every price")
    closed = hypo("close", "-m", "a slice")
    assert closed["leftovers"] == [] and hypo("commit", code=4)["error"]["code"] == "commit-failed"
    return closed["waysOn"]


def test_a_new_topic_stays_in_place_and_is_committed_afterwards(p):
    with sandbox(p) as hypo:
        started = hypo("start", "total", "--solo", ONCE, "--repro", REPRO)
        assert started["worktree"] == str(p.root) and "--in-place" in started["notes"][0]
        ways_on = solve(p, hypo)
    p.run("sh", "-c", ways_on["commit"], cwd=p.top)
    assert p.git("show", "HEAD:shop.py") == FIXED and p.dirt() == [] and "**PASS**" in p.hypo("report").stdout


def test_the_merge_that_close_prints_brings_the_fix(p):
    p.open("--solo", ONCE, "--repro", REPRO)
    with sandbox(p) as hypo:
        ways_on = solve(p, hypo)
    p.run("sh", "-ec", f"{ways_on['merge']} && {ways_on['clean up']}", cwd=p.top)
    assert p.git("show", "HEAD:shop.py") == FIXED and not p.work.exists()


def test_a_topic_that_has_lost_its_worktree_names_the_way_on(p):
    p.git("worktree", "remove", "--force", p.open().work)
    with sandbox(p) as hypo:
        error = hypo("start", "total", code=4)["error"]
    assert error["code"] == "read-only" and "outside the sandbox" in error["hint"]


def test_any_other_write_that_is_forbidden_names_the_sandbox(capfd, monkeypatch):
    def write():
        raise OSError(errno.EROFS, os.strerror(errno.EROFS), ".git/x")

    for name in ("signal.signal", "gc.freeze", "gc.set_threshold"):  # these would outlast the test
        monkeypatch.setattr(name, lambda *_: None)
    assert guarded(write) == 4 and "sandbox" in capfd.readouterr().err
