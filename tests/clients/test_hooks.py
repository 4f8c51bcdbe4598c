"""The installed hooks and the skill, in a session."""

import pytest

HIDE = r"printf 'try:\n    c = 1\nexcept Exception:\n    pass\n' >>shop.py"
BLOCK = "git-hypo found these among this session's changes:"


def test_hooks_fire_and_what_they_say_reaches_the_model(p, client, model):
    client.install(client.name)
    failing = "python -m unittest \\\n    no_such_tests"
    commands = [failing, "echo 'a = 1' >>shop.py", failing, HIDE, failing]
    client.chat("WORK", [*map(client.shell, commands)])
    assert f"{BLOCK}\n- shop.py:6: " in model.heard()
    advice = f"failed three times running, with code changes between:\n```\n{failing}\n```"
    assert (advice in model.heard()) == (client.name == "claude")  # Codex states no exit status
    doctor = p.json("doctor")
    ran = {hook["event"] for hook in doctor["hooks"] if hook["lastRan"] and hook["client"] == client.name}
    assert ran >= {"SessionStart", "PostToolUse", "Stop"} and doctor["notes"] == []


def test_codex_skips_hooks_that_are_not_trusted_and_doctor_says_so(p, codex, model):
    p.hypo("install", "codex")
    codex.chat("WORK", [codex.shell(HIDE)])
    assert "except" in (p.root / "shop.py").read_text() and BLOCK not in model.heard()
    assert "/hooks" in p.json("doctor")["notes"][0]


def test_the_skill_loads_only_on_request(client, model):
    client.install("skill")
    client.chat("hello")
    assert "hello" in model.heard() and "testing competing hypotheses" not in model.heard()
    client.chat(client.skill_request)
    assert "You keep the board of hypotheses" in model.heard()


def test_a_subagent_starts_fresh_and_its_edits_in_the_topics_worktree_are_scanned(p, client, model):
    client.install(client.name)
    p.open("--repro", "false", "--once")
    steps = [client.write(p.work / "golden/total.txt", "5\n"), client.shell(f"cd {p.work} && {HIDE}")]
    client.chat("PARENT, whose theory is a slice", {"CHILD": steps, "PARENT": client.hand_off("CHILD")})
    for who in ("CHILD", "PARENT"):
        assert f"{p.work}/golden/total.txt: acceptance-surface" in model.heard(who)
        assert f"{p.work}/shop.py:5: " in model.heard(who)
    assert "whose theory" not in model.heard("CHILD")


@pytest.mark.parametrize("fork_turns", [None, "none"])
def test_what_a_codex_subagent_inherits(codex, model, fork_turns):
    parent = [codex.shell("echo OUT$((6 * 7))"), *codex.hand_off("CHILD", fork_turns)]
    codex.chat("PARENT, whose theory is a slice", {"CHILD": ["a digest"], "PARENT": parent})
    assert "a digest" in model.heard("PARENT") and "OUT42" in model.heard("PARENT")
    assert ("whose theory" in model.heard("CHILD")) == (fork_turns is None)
    assert fork_turns is None or "OUT42" not in model.heard("CHILD")


def test_a_hand_off_in_the_background_leaves_the_orchestrator_free(p, client, model):
    """The subagent can end only after the parent's next command."""
    flag = p.root / "parent-went-on"
    child = [client.shell(f"until [ -e {flag} ]; do sleep 0.1; done; echo OUT$((6 * 7))"), "a digest"]
    start, *waits = client.hand_off("CHILD", in_background=True)
    client.chat("PARENT", {"CHILD": child, "PARENT": [start, client.shell(f"touch {flag}"), *waits]})
    assert "OUT42" in model.heard("CHILD") and "a digest" in model.heard("PARENT")
