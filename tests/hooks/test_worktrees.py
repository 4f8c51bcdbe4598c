"""A session that stays in the main checkout, while it or its subagents work in a topic's worktree."""

import json
import os
import re

import pytest

HIDING = "try:\n    read()\nexcept Exception:\n    pass\n"


def blocked(p, one):
    return re.findall(r"(?m)^- ([^:]+)", one.stop().replace(f"{p.work}/", "work/"))


def test_each_way_to_reach_a_worktree(p, agent):
    p.open()
    inside = p.work.relative_to(p.root)
    (p.top / "link").symlink_to(p.top / "shop")
    reaching = [
        f"cd {p.work} && echo 5 >golden/a",
        f"echo 5 >'{inside}/golden/a'",
        f"cd .worktrees; cd {p.work.name}; make",
        f"W={p.top}/link/{inside}; sed -i s/a/b/ $W/golden/a",
        f"git -C {inside} apply",
        'cd "$(git hypo path)" && make',
        "git hypo brief diagnostician -t total --as diagnostician",
        "git-hypo-exec --topic=total -- make",
        "git hypo start total",
    ]
    others = [
        "ls",
        "git hypo status",
        "echo git hypo path",
        f"cat {p.work}2/a",
        "git hypo brief -t none",
        "cat 'hypo\0'",
    ]
    sessions = {command: agent(session=command).start() for command in (*reaching, *others)}
    p.write(p.work / "golden/a", "5")
    for command, one in sessions.items():
        one.ran(command, 0, agent_id="a")
    found = {command: blocked(p, one) for command, one in sessions.items()}
    assert found == dict.fromkeys(reaching, ["work/golden/a"]) | dict.fromkeys(others, [])


@pytest.mark.parametrize(("client", "tool"), [("claude", "Edit"), ("claude", "Write"), ("codex", "apply_patch")])
def test_an_edit_tool_reaches_it_too(p, agent, client, tool):
    p.hypo("install", client)
    hooks = json.loads(next(p.root.glob(f".{client}/*.json")).read_text())["hooks"]
    assert re.fullmatch(hooks["PostToolUse"][0]["matcher"], tool)
    one = agent(client).start()
    file = p.write(p.open().work / "io.py", HIDING)
    given = {"file_path": str(file)} if client == "claude" else {"command": f"*** Begin Patch\n*** Add File: {file}\n"}
    one.send("PostToolUse", tool_name=tool, tool_input=given, agent_id="a")
    assert f"{file}:3" in one.stop("SubagentStop", agent_id="a")


def test_what_start_copies_is_not_the_sessions_but_a_commit_before_the_first_event_is(p, agent):
    p.write(p.root / "golden/mine", "1")
    one = agent().start()
    p.open()
    p.write(p.work / "io.py", HIDING)
    p.git("add", "io.py", cwd=p.work)
    p.git("commit", "-qm", "io", cwd=p.work, env={"GIT_COMMITTER_DATE": "2099-01-01T00:00:00"})
    one.ran(f"cd {p.work} && git commit", 0, agent_id="a")
    assert blocked(p, one) == ["work/io.py"]
    p.write(p.work / "golden/mine", "2")
    assert blocked(p, one) == ["work/golden/mine"]


def test_an_earlier_sessions_work_is_not_this_ones(p, agent):
    p.commit({"golden/gone": "1", "golden/kept": "1"})
    p.open().commit({"golden/committed": "1"}, cwd=p.work)
    p.write(p.work / "io.py", HIDING)
    os.unlink(p.work / "golden/gone")
    one = agent().start()
    p.write(p.work / "new.py", HIDING)
    one.ran(f"cd {p.work} && make", 0, agent_id="a")
    assert blocked(p, one) == ["work/new.py"]


def test_a_session_in_a_worktree_reaches_the_main_checkout_only_by_working_there(p, agent):
    p.open()
    agent().send("SessionStart", cwd=p.work)
    p.write(p.root / "golden/a", "5")
    agent().ran(f"{p.root}/.venv/bin/pytest", 0, cwd=p.work)
    assert not agent().stop(cwd=p.work)
    agent().ran("cd ../.. && echo 5 >golden/a", 0, cwd=p.work)
    assert f"{p.root}/golden/a" in agent().stop(cwd=p.work)
