"""From a session's start to its stops."""

import re

import pytest

from tests.project import Project, obeying_permissions

HIDING = "def load():\n    try:\n        return read()\n    except Exception:\n        pass\n"


@pytest.mark.parametrize("client", ["claude", "codex", "cursor"])
def test_it_blocks_once_for_each_new_finding_and_further_edit(p, agent, client):
    p.commit({"acceptance/a b.txt": "1\n"})
    one = agent(client).start()
    assert not one.stop()
    p.commit({"io.py": HIDING, "acceptance/a b.txt": "2\n"})
    one.start("resume")
    assert "io.py:4" in (reason := one.stop()) and "acceptance/a b.txt" in reason
    p.write(p.root / "io.py", "import os\n" + HIDING)
    assert not one.stop()
    p.write(p.root / "acceptance/a b.txt", "3\n")
    assert "acceptance/a b.txt" in (reason := one.stop(stop_hook_active=True)) and "io.py" not in reason
    p.write(p.root / "io.py", HIDING + HIDING.replace("load", "save"))
    assert one.stop().count("io.py") == 1
    assert not one.stop()


def test_earlier_work_is_not_the_sessions(p, agent):
    p.commit({"golden/gone.txt": "0\n"})
    (p.root / "golden/gone.txt").unlink()
    for name, content in {
        "io.py": HIDING,
        "golden/a.bin": "\0",
        "golden/big": "x" * (3 << 20),
        ".env": "K=hush",
    }.items():
        p.write(p.root / name, content)
    one = agent().start()
    assert not any(b"K=hush" in file.read_bytes() for file in (p.root / ".git/hypo").rglob("*") if file.is_file())
    p.commit({"io.py": HIDING + "x = 1\n"})
    assert not one.stop()
    (p.root / "golden/a.bin").unlink()
    p.write(p.root / "golden/big", "y" * (3 << 20))
    assert "golden/a.bin" in (reason := one.stop()) and "golden/big" in reason and "gone" not in reason


def test_sessions_are_told_apart_and_a_finding_that_returns_is_new(p, agent):
    one, two = agent().start(), agent(session="../../x").start()
    p.write(p.root / "io.py", HIDING)
    assert one.stop() and two.stop() and agent(session="never started").stop()
    (p.root / "io.py").unlink()
    assert not one.stop()
    p.write(p.root / "io.py", HIDING)
    assert one.stop() and p.dirt() == ["?? io.py"]


def test_neither_a_subagent_nor_an_abort_uses_up_the_block(p, agent):
    one = agent("cursor").start()
    p.write(p.root / "io.py", HIDING)
    assert not one.stop(status="aborted")
    assert one.stop("SubagentStop") and not one.stop("SubagentStop")
    assert one.stop(status="completed")


def test_blocks_in_a_row_end_and_the_rest_waits_for_the_next_turn(p, agent):
    one, blocked = agent("codex").start(), []
    for number in range(9):
        p.write(p.root / "golden/a", str(number))
        blocked.append(bool(one.stop(stop_hook_active=number > 0)))
    assert blocked == [True] * 8 + [False] and one.stop()


def test_it_answers_for_each_worktree_and_workspace_root(p, agent):
    one, other = agent().start(), p.top / "other"
    p.git("worktree", "add", "-q", other)
    one.ran("ls", 0, cwd=other)
    p.commit({"io.py": HIDING}, cwd=other)
    assert f"{other}/io.py" in one.stop()
    second = Project(p.top, name="second").root
    p.write(second / "golden/a", "1")
    assert f"{second}/golden/a" in agent("cursor", "c").stop(workspace_roots=[str(p.top), str(p.root), str(second)])


def test_a_repository_without_commits(p, agent):
    p.git("checkout", "-q", "--orphan", "new")
    one = agent().start()
    p.commit({"io.py": HIDING})
    assert "io.py" in one.stop()


def test_without_the_extra_surfaces_still_block_and_the_lack_is_said(p, agent):
    p.env["PYTHONPATH"] = str(p.write(p.top / "lib/ast_grep_py.py", "raise ImportError").parent)
    one = agent().start()
    p.write(p.root / "io.py", HIDING)
    assert not one.stop(code=1) and "ast-grep-py" in p.hypo("doctor").stdout
    p.write(p.root / "golden/a", "1")
    assert "golden/a" in one.stop()


def test_a_read_only_git_folder(p):
    p.write(p.root / "io.py", HIDING)
    (p.root / ".git").chmod(0o555)
    said = [p.run(*obeying_permissions("git-hypo", "hook"), stdin='{"hook_event_name":"Stop"}').stdout for _ in "12"]
    (p.root / ".git").chmod(0o755)
    assert "io.py" in said[0] and not said[1] and p.dirt() == ["?? io.py"]


def test_nothing_happens_outside_git(p, agent):
    before = sorted(p.top.rglob("*"))
    for name in ("SessionStart", "Stop", "PostToolUse"):
        assert agent().send(name, cwd=p.top) is agent().send(name, cwd=p.top / "gone\0") is None
    assert agent().send("Notification") is None and sorted(p.top.rglob("*")) == before


@pytest.mark.parametrize("stdin", ["", "{", "[]", "\udcff", "[" * 99_999, '{"hook_event_name": 1}'], ids=range(6))
def test_garbage_exits_1(p, stdin):
    done = p.hypo("hook", stdin=stdin, code=1)
    assert not done.stdout and done.stderr.startswith("error: ")


@pytest.mark.parametrize(
    "words", ["--json hook x", "hook --client", "hook --client x", "--client x hook", "hook --pre-push"]
)
def test_a_usage_error_exits_1(p, words):
    assert not p.hypo(*words.split(), code=1).stdout


@pytest.mark.parametrize("how", ["--ff-only", "--no-rebase", "--rebase"])
def test_what_a_pull_brings_is_not_the_sessions(p, agent, how):
    p.commit({"golden/a": "1\n", "golden/b": "1\n"})
    p.git("clone", "-q", p.root, theirs := p.top / "theirs")
    p.git("remote", "add", "origin", theirs)
    one = agent().start()
    p.commit({"golden/own": "1\n", "own.py": HIDING.replace("read", "mine")})
    if how == "--ff-only":  # their work stands on the session's
        p.git("pull", "-q", cwd=theirs)
    p.commit({"golden/a": "2\n", "golden/b": "2\n", "io.py": HIDING}, cwd=theirs)
    p.git("pull", "-q", "--no-edit", how, "origin", "main")
    p.commit({"io.py": HIDING + "x = 1\n"})
    p.write(p.root / "golden/b", "1\n")
    assert re.findall(r"(?m)^- ([^:]+)", one.stop()) == ["golden/b", "golden/own", "own.py"]


def test_an_older_branch_is_not_the_sessions_but_its_own_branch_is(p, agent):
    p.git("switch", "-qc", "older")
    p.commit({"golden/a": "1\n", "io.py": HIDING})
    p.git("switch", "-q", "main")
    one = agent().start()
    p.git("switch", "-q", "older")
    assert not one.stop()
    p.git("worktree", "add", "-q", unseen := p.top / "unseen")
    p.commit({"golden/own": "1\n"}, cwd=unseen)
    p.git("merge", "-q", "unseen")
    assert re.findall(r"(?m)^- ([^:]+)", one.stop()) == ["golden/own"]


def test_a_rebase_does_not_make_earlier_commits_the_sessions(p, agent):
    p.git("branch", "feature")
    p.commit({"golden/a": "1\n"})
    p.git("switch", "-q", "feature")
    p.commit({"golden/b": "1\n", "io.py": HIDING})
    one = agent().start()
    p.git("rebase", "-q", "main")
    assert not one.stop()
