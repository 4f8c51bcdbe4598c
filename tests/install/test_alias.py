"""The alias by which hooks and the skill find git-hypo where PATH lacks it."""

import json

import pytest

from tests.install.login_shell import path_with_only_git


def alias(p):
    return p.git("config", "--show-scope", "alias.hypo", code=None)


@pytest.mark.parametrize(("options", "scope"), [([], "local"), (["--user"], "global")])
def test_a_hook_works_without_the_path(p, options, scope):
    p.hypo("install", "codex", *options)
    file = (p.top / "home" if options else p.root) / ".codex/hooks.json"
    command = json.loads(file.read_text())["hooks"]["Stop"][0]["hooks"][0]["command"]
    assert command == "git hypo hook --client codex" and alias(p).startswith(scope)
    p.write(p.root / "golden/a", "1")
    reset = path_with_only_git(p)
    assert "golden/a" in p.run("sh", "-c", reset + command, stdin='{"hook_event_name": "Stop"}').stdout
    assert "PATH" not in p.run("sh", "-c", reset + "git hypo doctor").stdout


def test_the_skills_commands_keep_their_folder_their_tools_and_their_exit_status(p):
    p.commit({"sub/here": ""})
    p.hypo("install", "skill")
    p.start("--autonomous", "--once").hypo("round", "H1")
    reset = path_with_only_git(p)
    p.run("sh", "-c", reset + "git hypo probe -- pytest --version", cwd=p.work)
    assert [run["exit"] for run in p.runs("probe")] == [0]
    p.run("sh", "-c", reset + "git hypo trail add --file own.tsv a b c d e", cwd=p.work / "sub")
    assert (p.work / "sub/own.tsv").exists()
    p.run("sh", "-c", reset + "git hypo close -m early", code=3)


def test_it_goes_with_the_last_part_that_needs_it(p):
    assert "would create alias.hypo" in p.hypo("install", "skill", "-n").stdout and not alias(p)
    parts = [["skill"], ["claude"], ["pre-push", "--base", "main"]]
    assert [p.json("install", *part)["alias"] for part in parts] == ["create", "keep", "keep"]
    assert [p.json("install", part[0], "--remove")["alias"] for part in parts] == ["keep", "keep", "remove"]
    assert not alias(p)


def test_the_users_own_alias_stays(p):
    p.git("config", "alias.hypo", "!mine")
    for options in ([], ["--remove"]):
        p.hypo("install", "skill", *options)
        assert alias(p) == "local\t!mine\n"


def test_a_config_that_cannot_be_written_does_not_stop_the_install(p):
    p.write(p.root / ".git/config.lock", "")
    assert any("cannot create alias.hypo" in note for note in p.json("install", "claude")["notes"])
    assert (p.root / ".claude/settings.json").exists()
