"""The pre-push hook, through real pushes."""

import pytest

INSTALL = ("install", "pre-push", "--base", "origin/main")


@pytest.fixture(autouse=True)
def remote(p):
    p.git("init", "-q", "--bare", p.top / "remote")
    p.git("remote", "add", "origin", p.top / "remote")
    p.git("push", "-q", "origin", "main")


@pytest.mark.parametrize("folder", [".git/hooks", ".githooks"])
def test_it_judges_what_is_pushed_and_not_the_checkout(p, folder):
    p.git("config", "core.hooksPath", folder)
    p.hypo(*INSTALL)
    assert not p.json(*INSTALL)["changed"]
    p.git("switch", "-qc", "bad")
    p.write(p.root / "golden/a", "1")
    p.git("push", "origin", "HEAD:clean")
    p.git("add", "golden")
    p.git("commit", "-qm", "edit")
    p.git("switch", "-q", "main")
    refused = p.run("git", "push", "origin", "main:also", "bad", code=1)
    assert "golden/a" in refused.stdout and "--no-verify" in refused.stderr
    p.git("push", "origin", ":clean")
    assert p.json("doctor")["hooks"][-1]["lastRan"]
    p.hypo("install", "pre-push", "--remove")
    assert not (p.root / folder / "pre-push").exists()


def test_the_base_is_explicit_and_stays_text(p):
    assert p.error("install", "pre-push", code=2) == "usage"
    assert p.error(*INSTALL[:3], "origin/mian", code=2) == "bad-revision"
    p.git("branch", odd := "a'$(touch${IFS}ran)")
    p.hypo(*INSTALL[:3], odd)
    p.git("push", "origin", "main:next")
    assert p.json(*INSTALL)["changed"] and not p.dirt()


def test_someones_hook_is_never_replaced_or_removed(p):
    p.hypo(*INSTALL)
    hook = p.root / ".git/hooks/pre-push"
    hook.write_text(edited := hook.read_text().replace("exec git hypo hook", "make lint; echo"))
    assert "git hypo hook --pre-push --base origin/main" in p.hypo(*INSTALL, code=3).stderr
    p.hypo("install", "pre-push", "--remove")
    assert hook.read_text() == edited


def test_husky_and_shared_hook_folders(p):
    p.git("config", "--global", "core.hooksPath", p.top / "shared")
    assert p.error(*INSTALL) == "shared-hooks"
    p.git("config", "core.hooksPath", ".husky/_")
    p.hypo(*INSTALL)
    assert p.dirt() == ["?? .husky/pre-push"]
