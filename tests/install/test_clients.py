"""Client settings, and what doctor says of them."""

import json
import os

import pytest

FILES = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "cursor": ".cursor/hooks.json"}
THEIRS = {"env": {"A": "é"}, "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "mine"}]}]}}


@pytest.mark.parametrize("client", FILES)
def test_the_written_command_works_and_doctor_sees_it_run(p, client):
    def stop():
        return next(h for h in p.json("doctor")["hooks"] if (h["client"], h["event"]) == (client, "Stop"))

    assert "git hypo hook" in p.hypo("install", client, "--dry-run").stdout and not p.dirt()
    p.hypo("install", client)
    hooks = json.loads((p.root / FILES[client]).read_text())["hooks"]
    assert len(hooks) == (4 if client == "codex" else 5) and not p.json("install", client)["changed"]
    assert stop()["installed"] and not stop()["lastRan"] and ("trust" in p.hypo("doctor").stdout) == (client == "codex")
    handler = hooks["stop"][0] if client == "cursor" else hooks["Stop"][0]["hooks"][0]
    p.run("sh", "-c", handler["command"], stdin='{"hook_event_name": "Stop"}')
    assert stop()["lastRan"] in p.hypo("doctor").stdout
    p.hypo("install", client, "--remove")
    assert not (p.root / f".{client}").exists()


@pytest.mark.parametrize(("indent", "newline"), [(2, "\n"), (4, "\r\n"), ("\t", "\n")])
def test_it_merges_behind_a_symlink_and_remove_restores_the_bytes(p, indent, newline):
    before = (json.dumps(THEIRS, indent=indent, ensure_ascii=False) + "\n").replace("\n", newline).encode()
    file = p.write(p.top / "dotfiles/settings.json", before)
    file.chmod(0o600)
    (p.top / "home/.claude").mkdir()
    (p.top / "home" / FILES["claude"]).symlink_to(file)
    p.hypo("install", "claude", "--user", cwd=p.top)
    stop = json.loads(file.read_bytes())["hooks"]["Stop"]
    assert len(stop) == 2 and stop[0] == THEIRS["hooks"]["Stop"][0] and file.stat().st_mode & 0o777 == 0o600
    p.hypo("install", "claude", "--user", "--remove")
    assert file.read_bytes() == before


@pytest.mark.parametrize("text", ["{", "[]", '{"a": 1, "a": 2}', '{"hooks": []}', '{"hooks": {"Stop": 1}}', "//\n{}"])
def test_a_file_that_it_cannot_keep_whole_is_left_alone(p, text):
    file = p.write(p.root / FILES["claude"], text)
    assert p.error("install", "claude", code=4) == "bad-settings" and file.read_text() == text
    assert str(file) in p.json("doctor")["notes"][-1]


def test_a_cloned_symlink_leads_no_write_outside(p):
    (p.top / "elsewhere").mkdir()
    (p.root / ".claude").symlink_to(p.top / "elsewhere")
    p.commit({})
    assert p.error("install", "claude") == p.error("install", "skill") == "outside-worktree"
    assert not list((p.top / "elsewhere").iterdir())


def test_doctor_doubts_codex_hooks_that_were_edited_since_they_ran(p):
    p.hypo("install", "codex")
    p.hypo("hook", "--client=codex", stdin='{"hook_event_name": "SessionStart"}')
    assert "trust" not in p.hypo("doctor").stdout
    os.utime(file := p.root / FILES["codex"], (2**32, 2**32))  # as a checkout does
    assert "trust" not in p.hypo("doctor").stdout
    file.write_text(file.read_text().replace("git hypo hook", "git-hypo hook"))
    os.utime(file, (2**32, 2**32))
    assert "trust" in p.hypo("doctor").stdout
