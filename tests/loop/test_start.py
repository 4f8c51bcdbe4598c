"""Isolation, choosing a topic, and shared defaults."""

import shutil

import pytest

from tests.project import ONCE


def test_uncommitted_work_is_copied_never_moved(p):
    p.write(p.root / "notes.txt", "staged\n")
    p.git("add", "notes.txt")
    p.write(p.root / "mine.txt", "untracked\n")
    before = p.git("status", "--porcelain")
    p.open()
    assert p.work == p.root / ".worktrees/hypo-driven-ps-total" and p.git("status", "--porcelain") == before
    assert p.git("diff", "--name-only", "main", "HEAD", "--", ":!docs", cwd=p.work) == ""
    assert p.dirt() == [" M notes.txt", "?? mine.txt"]
    p.write(p.work / "new.txt", "")
    said = p.hypo("close", "--abandon", "-m", "enough").stdout
    assert "no commit:\n- new.txt\n" in said and "the same in the main checkout: mine.txt, notes.txt" in said


def test_in_place_and_linked_worktrees_stay_where_they_are(p):
    p.git("worktree", "add", linked := p.top / "linked")
    assert p.open(name="one", cwd=linked).work == linked
    assert p.open("--in-place", name="two").work == p.root
    assert p.json("status", cwd=linked)["topic"] == "one" and p.status()["topic"] == "two"


def test_choosing_a_topic(p):
    assert "git hypo start" in p.hypo().stdout
    p.open(name="one").open(name="one-more")
    assert p.error("status", code=2) == "several-topics"
    assert p.error("status", "-t", "on", code=2) == "no-topic"
    assert p.hypo("path", env={"HYPO_TOPIC": "one-more"}).stdout == f"{p.work}\n"
    p.hypo("close", "--abandon", "-m", "enough", cwd=p.folder)
    assert p.status()["topic"] == "one"
    assert {row["topic"]: row["state"] for row in p.json("list")["topics"]} == {"one": "open", "one-more": "abandoned"}
    shutil.copytree(p.folder, p.folder.with_name("2020-01-01-one-more"))
    assert p.error("status", "-t", "one-more", code=2) == "several-topics"
    assert p.json("status", "-t", "2020-01-01-one-more")["folder"].endswith("2020-01-01-one-more")


def test_commands_run_in_the_callers_folder(p):
    p.commit({"sub/here": ""})
    p.open()
    assert p.json("probe", "--", "test", "-e", "here", cwd=p.work / "sub")["outcome"] == "green"
    assert p.json("probe", "--", "test", "-e", "here", cwd=p.root / "sub")["outcome"] == "red"


def test_outside_git(p):
    assert "git init" in p.hypo("start", "x", "--symptom=s", cwd=p.top, code=3).stderr


@pytest.mark.parametrize("name", ["../x", "a b", "x.lock", ""])
def test_bad_names(p, name):
    assert p.error("start", name, "--symptom=s", code=2) == "bad-name"


def test_shared_defaults_as_windows_saves_them(p):
    settings = 'Root = "notes/bugs"\nLANG = "ZH"\nsubject = "{topic}/{kind}: {summary}"\n\n[env]\nA = "1"\n'
    p.commit({".hypo.toml": "\ufeff" + settings.replace("\n", "\r\n")})
    p.open("--repro", 'test "$A$B" != 12', "--env", "B=2", ONCE)
    assert p.folder.parent == p.work / "notes/bugs" and "假设板" in p.page("board.md")
    assert p.subjects()[0].startswith("total/board: ")


@pytest.mark.parametrize(
    "settings", ["root = '../out'", "sweet = 'x'", "lang = 'fr'", "suite = 1", "suite = ", b"\xff"]
)
def test_bad_settings_name_their_file(p, settings):
    p.write(p.root / ".hypo.toml", settings)
    assert ".hypo.toml" in p.hypo("start", "x", "--symptom=s", code=2).stderr
    assert not (p.root / ".worktrees").exists()


def test_a_sparse_checkout_keeps_the_archive_in_sight(p):
    p.commit({"in/a": "", "out/b": ""})
    p.git("sparse-checkout", "set", "--sparse-index", "in")
    p.open().git("sparse-checkout", "reapply", cwd=p.work)
    assert p.phase() == "ready" and not (p.work / "out").exists() and p.git("sparse-checkout", "list") == "in\n"


def test_a_new_topic_needs_a_symptom_or_a_done_predicate(p):
    assert p.error("start", "x", code=2) == "no-symptom"
    assert p.json("start", "x", "--done", "false", "--scope", "the parser")["framing"]["symptom"] == "the parser"


def test_a_worktrees_own_closed_topic_is_its_default(p):
    for name in ("zeta", "alpha"):
        p.open("--in-place", name=name).hypo("close", "--abandon", "-m", "enough")
    assert p.status()["topic"] == "alpha"
    own = p.open(name="own").work
    p.hypo("close", "--abandon", "-m", "enough")
    p.open(name="other")
    assert p.json("status", cwd=own)["topic"] == "own" and p.status()["topic"] == "other"
    shutil.rmtree(p.root / ".git/hypo")
    assert p.json("status", cwd=own)["topic"] == "own"
