"""The archive survives what teams do with git."""

import re
import shutil
import subprocess

import pytest

from tests.project import FIXED, GREEN, ONCE, RED, Project

BRANCH = "hypo-driven-ps-total"


def solved(p):
    p.start("--solo", ONCE)
    p.hypo("round", "H1", "--", *GREEN)
    p.hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    return p


def clone(p, *options):
    p.git("clone", *options, p.root.as_uri(), p.top / "clone")
    return p.top / "clone"


def test_verify_after_a_squash_in_a_shallow_crlf_clone(p):
    solved(p).git("merge", "--squash", BRANCH)
    p.git("commit", "-m", "squashed")
    there = clone(p, "--depth=1", "--config=core.autocrlf=true")
    assert b"\r\n" in next(there.rglob("*-ledger.jsonl")).read_bytes()
    p.hypo("verify", cwd=there)
    shutil.rmtree(there / ".git")
    assert "not checked" in p.hypo("verify", cwd=there).stdout


def test_verify_after_a_formatter(p):
    for page in solved(p).folder.rglob("*.md"):
        page.write_text(re.sub(r"(?m)^- ", "* ", page.read_text()).replace(" | ", "   |   ").replace("\n#", "\n\n#"))
    p.ledger.write_text(p.ledger.read_text().replace(',"kind":', ', "kind": '))
    p.hypo("verify", cwd=p.work)
    assert "edited by hand" not in p.hypo("close", "-m", "done").stderr


@pytest.mark.parametrize(
    ("pattern", "old", "new", "kind"),
    [
        ("*-ledger.jsonl", "empty carts", "large carts", "damaged"),
        ("*-ledger.jsonl", '"v":1', '"v":2', "newer"),
        ("*-board.md", "ruled-out", "pending", "stale-view"),
        ("probe-*.txt", "Assertion", "No", "checksum"),
    ],
)
def test_verify_names_the_file_and_the_kind(p, pattern, old, new, kind):
    file = next(solved(p).folder.rglob(pattern))
    file.write_text(file.read_text().replace(old, new))
    problems = p.json("verify", cwd=p.work, code=1)["problems"]
    assert [(found["kind"], found["file"]) for found in problems] == [(kind, str(file.relative_to(p.work)))]
    assert "::error file=docs/" in p.hypo("verify", cwd=p.work, code=1, env={"GITHUB_ACTIONS": "true"}).stdout


def test_base_demands_that_events_and_topics_survive(p):
    solved(p).git("branch", "before", BRANCH)
    p.git("checkout", "HEAD~2", "--", "docs", cwd=p.work)
    assert "lost" in {found["kind"] for found in p.json("verify", "--base=before", cwd=p.work, code=1)["problems"]}
    shutil.rmtree(p.folder)
    p.hypo("verify", cwd=p.work)
    p.hypo("verify", "--base=before", cwd=p.work, code=1)


def test_hand_edits_are_saved_aside(p):
    board = p.start(ONCE).folder / "total-board.md"
    board.write_text(board.read_text() + "my own thought\n")
    assert "saved as" in p.hypo("commit").stderr
    assert [file for file in p.folder.glob("total-board.md?*") if "my own thought" in file.read_text()]
    made = board.read_text()
    board.unlink()
    p.hypo("render")
    assert board.read_text() == made


@pytest.mark.parametrize("how", ["clone", "worktree remove", "rm", "rebase"])
def test_a_repair_resumes(p, how):
    p.start("--solo", ONCE)
    p.hypo("round", "H2", "--", *RED)
    if how == "clone":
        p.root = clone(p)
    elif how == "rebase":
        p.commit({"upstream": "not part of the fix\n"})
        p.git("rebase", "main", cwd=p.work)
    else:
        shutil.rmtree(p.work) if how == "rm" else p.git("worktree", "remove", p.work)
    p.open()
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    assert [file["path"] for file in p.events("attempt")[0]["data"]["files"]] == ["shop.py"]
    assert p.json("round", "H1")["round"] == 2


@pytest.mark.parametrize("way", ["merge", "rebase", "union"])
def test_two_clones_continue_one_topic(tmp_path, way):
    p = Project(tmp_path).start("--solo", ONCE)
    if way == "union":
        p.write(p.root / ".git/info/attributes", "docs/** merge=union\n")
    p.hypo("round", "H1", "--", *GREEN)
    there = clone(p, "-b", BRANCH)
    for folder, claim, probe in ((p.work, "ours", "true"), (there, "theirs", "false")):
        p.hypo("add", claim, "--probe", probe, cwd=folder)
        p.hypo("round", "H3", cwd=folder)
    theirs = {line[7:27] for line in next(there.rglob("*-ledger.jsonl")).read_text().splitlines()}
    both = theirs | {event["id"] for event in p.events()}
    p.git("pull", "--rebase" if way == "rebase" else "--no-rebase", there, BRANCH, cwd=p.work, code=None)
    assert p.status()["next"]["commands"] == ["git hypo reconcile"]
    assert p.error("add", "more", "--criterion", "it shows") == "diverged"
    p.hypo("reconcile")
    while (
        way != "union" and p.run("git", way, "--continue", cwd=p.work, env={"GIT_EDITOR": "true"}, code=None).returncode
    ):
        assert "staged" in p.hypo("reconcile").stdout  # a rebase stops at each of our commits
    assert both <= {event["id"] for event in p.events()} and p.dirt() == []
    board = {h["claim"]: (h["id"], h["status"]) for h in p.status()["hypotheses"]}
    assert {board["ours"][0], board["theirs"][0]} == {"H3", "H4"}
    assert (board["ours"][1], board["theirs"][1]) == ("ruled-out", "confirmed")
    assert "theirs" in p.page("log.md") and len(list(p.folder.glob("*-verdicts/*"))) == 3
    p.hypo("verify", cwd=p.work)


def test_many_writers(p):
    p.open()
    writers = [
        subprocess.Popen(["git-hypo", "add", f"claim {n}", "--probe=true"], cwd=p.work, env=p.env) for n in range(32)
    ]
    assert [writer.wait() for writer in writers] == [0] * 32
    board = p.status()["hypotheses"]
    assert len({h["id"] for h in board}) == len({h["claim"] for h in board}) == 32
    p.hypo("verify", cwd=p.work)


def test_no_lock_is_held_during_a_run_or_taken_by_a_reader(p):
    p.open()
    p.hook("pre-commit", "git hypo status && git hypo verify")
    assert p.json("probe", "--", "git-hypo", "add", "from inside", "--probe=true")["outcome"] == "green"
    assert len(p.json("close", "--abandon", "-m", "enough")["hypotheses"]) == 1


def test_the_host_project_stays_green(p):
    docs = {"docs/conf.py": "extensions = ['myst_parser']\n", "docs/index.md": "# Shop\n"}
    p.commit(
        docs
        | {"tests/conftest.py": "OWN = 1\n", "tests/test_own.py": "from conftest import OWN\ndef test_own(): pass\n"}
    )
    p.start("--solo", ONCE)
    p.write(p.folder / "total-probes/test_probe.py", "def test_probe(): assert False\n")
    p.hypo("proof", p.write(p.top / "notes.md", "### {nothing}`x` [a](b)\n"), "--purpose", "notes")
    p.hypo("add", "{ref}`x` <b> [a](b) $x$ :::", "--probe", "echo '```'; true")
    p.hypo("round", "H3")
    p.hypo("round", "H2", "--", *RED)
    p.write(p.work / "notes.txt", "no fix\n")
    for _ in range(3):
        p.hypo("fix", "-m", "# a try", code=1)
    assert "1 passed" in p.run("pytest", "-q", "-p", "no:cacheprovider", cwd=p.work).stdout
    assert "1 passed" in p.run("pytest", "-q", "--doctest-modules", "-p", "no:cacheprovider", cwd=p.work).stdout
    p.run("sphinx-build", "-qW", "docs", p.top / "site", cwd=p.work)
