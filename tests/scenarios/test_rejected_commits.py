"""A commit that a hook rejects never blocks a topic, and the default messages suit the usual hooks."""

import shutil
from pathlib import Path

import pytest

from tests.project import BUGGY, FIXED, GREEN, ONCE, RED

DEBUG = FIXED + "# DEBUG\n"
LONG = "the first price is skipped because the slice starts at one when the cart has come from the session store"


def rejected(p):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.hook("pre-commit", "! git show :shop.py | grep DEBUG")
    p.write(p.work / "shop.py", DEBUG)
    assert "the step is recorded, but not committed" in p.hypo("fix", "-m", "sum every price", code=4).stderr
    assert p.dirt() == [" M shop.py"]
    return p


def committed(p):
    return p.git("show", "HEAD:shop.py", cwd=p.work)


@pytest.mark.parametrize("first", [[], ["commit"]])
def test_a_mended_fix_is_submitted_again(p, first):
    rejected(p).write(p.work / "shop.py", FIXED)
    said = [p.hypo(verb, code=1).stderr for verb in first] + [p.hypo("fix", "-m", "without the line").stderr]
    assert "the approval is stale" in said[0] and committed(p) == FIXED and p.dirt() == []
    assert p.json("close", "-m", "done")["uncommittedSteps"] == 0 and p.json("verify", cwd=p.work)["ok"]


def test_the_users_own_commit_stands(p):
    rejected(p).commit({"shop.py": FIXED}, "mine", cwd=p.work)
    p.hypo("commit", code=1)
    assert committed(p) == FIXED
    p.hypo("fix", "-m", "as I committed it")
    assert p.statuses()["H2"] == "fixed"


def test_the_same_fix_committed_past_the_hook_stays_approved(p):
    rejected(p).git("commit", "-anm", "mine", cwd=p.work)
    p.hook("pre-commit", "true")
    p.hypo("commit")
    assert p.statuses()["H2"] == "fixed" and committed(p) == DEBUG and p.dirt() == []


def test_a_rejected_fix_can_be_retracted(p):
    rejected(p).hypo("retract", "-m", "never mind")
    assert p.statuses()["H2"] == "pending" and committed(p) == BUGGY and p.dirt() == []
    p.hypo("verify", cwd=p.work)


def test_a_topic_with_a_rejected_fix_can_be_abandoned(p):
    status = rejected(p).json("close", "--abandon", "-m", "enough")
    assert (status["state"], status["leftovers"], status["uncommittedSteps"]) == ("abandoned", ["shop.py"], 0)
    assert committed(p) == BUGGY and p.json("verify", cwd=p.work)["ok"]


def test_an_error_says_recorded_only_of_a_step_that_was(p):
    assert "recorded" not in rejected(p).hypo("commit", code=4).stderr


def test_a_commit_is_reworded(p):
    p.hook("commit-msg", 'grep -q "^Mine" "$1"')
    p.hypo("start", "total", "--symptom=low", code=4)
    assert p.json("commit", "-m", "Mine: a start", "-m", "A body.")["commits"][0]["subject"] == "Mine: a start"


def test_a_hook_is_told_about_the_sign_off_and_the_ticket(p):
    p.hook("commit-msg", 'grep -q "^SHOP-12 " "$1" && grep -q "^Signed-off-by: Test" "$1"')
    said = p.hypo("start", "total", "--symptom=low", "--solo", code=4).stderr
    assert all(word in said for word in ("--signoff", "--ticket", "subject", ".hypo.toml"))
    p.hypo("commit", "--signoff", "--ticket", "SHOP-12")
    assert p.json("close", "--abandon", "-m", "no")["commits"][0]["subject"].startswith("SHOP-12 hypo-driven-ps(board)")
    p.write(p.root / ".hypo.toml", 'signoff = true\nticket = "SHOP-12"\n')
    p.open(name="other")


@pytest.mark.parametrize("setting", ['signoff = "yes"', "ticket = 12", "worktrees = []", 'subject = "{who}"'])
def test_a_wrong_setting_is_named(p, setting):
    p.write(p.root / ".hypo.toml", setting)
    assert setting.split()[0] in p.hypo("start", "total", "--symptom=low", code=2).stderr


def test_bodies_are_wrapped_and_subjects_are_short(p):
    p.hook("commit-msg", '! grep -qE "^.{75}" "$1"')
    p.start("--solo", ONCE).hypo("add", f"{LONG} https://example.invalid/{'x' * 150}", "--criterion", "it shows")
    p.hypo("round", "H3", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", LONG)
    assert p.subjects()[0] == "hypo-driven-ps(fix): R01 H3 fixed: the first price is skipped because…"
    assert LONG in " ".join(p.git("log", "-1", "--format=%b", "HEAD", cwd=p.work).replace(">", "").split())


@pytest.mark.parametrize(
    ("message", "options", "subject"),
    [
        ("Sum every price.", (), "fix: sum every price"),
        ("URL parsing keeps the port", ("--lang", "zh"), "fix: `URL` parsing keeps the port"),
        ("perf(cart): Sum once", ("--ticket", "SHOP-12", "--signoff"), "perf(cart): [SHOP-12] sum once"),
    ],
)
def test_the_default_messages_pass_commitlint(p, message, options, subject):
    if not (program := shutil.which("commitlint")):
        pytest.skip("needs commitlint")
    rules = Path(program).resolve().parents[1] / "config-conventional/lib/index.js"
    p.commit({".commitlintrc.json": f'{{"extends": ["{rules}"]}}'})
    p.start("--solo", ONCE, *options).hypo("add", LONG, "--criterion", "it shows")
    p.hypo("round", "H3", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", message)
    p.hypo("close", "-m", f"BREAKING CHANGE: {LONG}")
    assert subject in p.subjects()
    p.run(program, "--from", "main", cwd=p.work)


def test_a_history_of_conventional_commits_is_followed(p):
    for subject in ("feat: one", "fix(cart): two"):
        p.commit({}, subject)
    assert p.open().subjects()[0] == "docs: hypo-driven-ps(board) start total"


def test_a_formatter_of_pages_and_proofs_needs_no_second_command(p):
    p.start("--solo", ONCE).hypo("proof", p.write(p.top / "seen.json", '{"a":1}\n'), "--purpose", "notes")
    staged = "$(git diff --cached --name-only -- '*.md' '*.json')"
    p.hook(
        "pre-commit", f"""for f in {staged}; do sed -i.o 's/^- /* /; s/":1/": 1/' $f; rm $f.o; done; git diff --quiet"""
    )
    p.hypo("round", "H1", "--", *GREEN)
    assert p.dirt() == [] and p.json("verify", cwd=p.work)["ok"]
    assert p.hypo("restore", "seen.json", "--print").stdout == '{"a":1}\n'


def test_a_proof_that_a_hook_rewrites_and_stages_still_verifies(p):
    p.start(ONCE).hypo("proof", p.write(p.top / "seen.json", "{}\n"), "--purpose", "notes")
    p.hook("pre-commit", "for f in $(git grep --cached -lx '{}'); do echo '{ }' >$f; git add $f; done")
    p.hypo("commit")
    assert p.dirt() == [] and p.json("verify", cwd=p.work)["ok"]


def test_a_probe_that_a_linter_rejects_can_be_withheld(p):
    p.start("--solo", ONCE).hook("pre-commit", "! git grep --cached -l 'DEBU[G]' -- '*.sh'")
    probe = p.write(p.folder / "total-probes/look.sh", "false # DEBUG\n")
    assert "git hypo withhold" in p.hypo("round", "H2", "--", "sh", probe, code=4).stderr
    assert p.json("withhold", "look.sh", "-m", "it is untidy")["uncommittedSteps"] == 0
    assert probe.exists() and "look.sh" not in p.git("ls-files", cwd=p.work) and p.phase() == "repair"


def test_a_fix_that_waits_behind_a_rejected_commit_can_be_retracted(p):
    p.start("--solo", ONCE).hook("pre-commit", "exit 1")
    p.hypo("round", "H2", "--", *RED, code=4)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price", code=4)
    p.hypo("retract", "-m", "never mind", code=4)
    p.hook("pre-commit", "exit 0")
    p.hypo("commit")
    assert p.statuses()["H2"] == "pending" and committed(p) == BUGGY and p.dirt() == []
    p.hypo("verify", cwd=p.work)


def test_a_topic_is_not_solved_on_edits_whose_approval_went_stale(p):
    rejected(p).hypo("add", "the notes are old", "--probe", "grep -q new notes.txt")
    p.hypo("round", "H3", code=4)
    p.write(p.work / "notes.txt", "new\n")
    p.hypo("fix", "-m", "renew them", code=4)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("commit", code=1)
    assert p.error("close", "-m", "done") == "stale-edits"
    p.commit({}, cwd=p.work)
    p.hypo("close", "-m", "done")


def test_a_rejected_wording_is_not_tried_again(p):
    p.hook("commit-msg", 'grep -q "^SHOP-12 " "$1"')
    p.hypo("start", "total", "--symptom=low", code=4)
    p.hypo("commit", "-m", "mine", code=4)
    p.hypo("commit", "--ticket", "SHOP-12")


def test_an_uncommitted_edit_to_pre_commits_settings_stops_no_commit(p):
    hooks = "repos: [{repo: local, hooks: [{id: a, name: a, language: system, entry: 'true'}]}]\n"
    p.commit({".pre-commit-config.yaml": hooks})
    p.run("pre-commit", "install")
    p.write(p.root / ".pre-commit-config.yaml", hooks + "# mine\n")
    assert p.open().dirt() == [" M .pre-commit-config.yaml"]


def test_what_a_hook_adds_to_a_commit_is_named(p):
    p.hook("pre-commit", "git add -u")
    p.write(p.root / "notes.txt", "my own\n")
    assert "a hook has added this to the commit: notes.txt" in p.hypo("start", "total", "--symptom=low").stderr
