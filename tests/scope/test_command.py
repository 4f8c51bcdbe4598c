"""The report's exact shape, --names and --pre-push."""

import json
import os
import subprocess

import jsonschema
import pytest


@pytest.fixture
def p(p):
    p.git("switch", "-c", "feature")
    p.commit({"é.py": "", "notes.txt": None})
    return p


def scope(p, *args, **options):
    return p.run("git", "change-scope", "--base", "main", *args, **options)


def test_the_report_is_exact_and_fits_its_schema(p):
    base, head = p.git("rev-parse", "main", "HEAD").split()
    report = {
        "formatVersion": 1,
        "repositoryRoot": str(p.root),
        "input": {"base": "main", "head": "HEAD"},
        "resolved": {"baseSha": base, "headSha": head, "mergeBaseSha": base},
        "paths": {"committed": ["notes.txt", "é.py"], "staged": [], "unstaged": [], "untracked": []},
    }
    text = json.dumps(report, indent=2, ensure_ascii=False) + "\n"
    assert scope(p).stdout == p.run("change-scope", "--base=main").stdout == text
    schema = json.loads(p.run("change-scope", "--schema").stdout)
    jsonschema.validate(report, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(report | {"paths": {}}, schema)


def test_names(p):
    p.write(p.root / "new", "")
    (p.root / "shop.py").unlink()
    assert scope(p, "--names").stdout == "new\nnotes.txt\nshop.py\né.py\n"
    assert scope(p, "--names", "unstaged,untracked", "-z").stdout == "new\0shop.py\0"
    assert scope(p, "--names", "--existing").stdout == "new\né.py\n"
    p.write(p.root / "two\nlines", "")
    refused = scope(p, "--names", code=4)
    assert not refused.stdout and "-z" in refused.stderr
    assert "two\nlines\0" in scope(p, "--names", "-z").stdout


def test_existing_follows_a_head_that_is_not_checked_out(p):
    p.git("switch", "main")
    assert scope(p, "--head", "feature", "--names", "--existing").stdout == "é.py\n"


@pytest.mark.parametrize("args", [[], ["--pre-push"], ["--base=main", "-z"], ["--base=main", "--names=all"]])
def test_usage(p, args):
    done = p.run("git", "change-scope", *args, code=2)
    assert not done.stdout and "hint:" in done.stderr


def test_a_closed_pipe_is_quiet(p):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(["change-scope", "--base=main"], cwd=p.root, env=p.env, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("is_linked", [False, True])
def test_real_pushes(p, is_linked):
    p.git("init", "--bare", p.top / "remote")
    p.git("push", p.top / "remote", "main", "main:old")
    p.git("tag", "-a", "-m", "release", "v1")
    tagged, here = p.git("rev-parse", "HEAD").strip(), p.root
    if is_linked:
        p.git("switch", "main")
        p.git("worktree", "add", here := p.top / "linked", "feature")
    tip = p.commit({"sub/later": ""}, cwd=here)
    p.hook("pre-push", f"cd sub && git change-scope --base main --pre-push >'{p.top}/seen'")

    def push(*refs):
        p.git("push", p.top / "remote", *refs, cwd=here)
        return [json.loads(line) for line in (p.top / "seen").read_text().splitlines()]

    reports = push("feature", "v1", ":old", "HEAD@{0 seconds ago}:refs/heads/dated")
    assert {r["input"]["head"]: r["resolved"]["headSha"] for r in reports} == {
        "refs/heads/feature": tip,
        "refs/tags/v1": tagged,
        "HEAD@{0 seconds ago}": tip,
    }
    assert {r["repositoryRoot"] for r in reports} == {str(here)}
    assert sorted(len(r["paths"]["committed"]) for r in reports) == [2, 3, 3]
    assert push("feature") == []


def test_a_bad_line_prints_no_report(p):
    head = p.git("rev-parse", "HEAD").strip()
    good = f"refs/heads/feature {head} refs/heads/feature {'0' * 40}\r\n"
    assert len(scope(p, "--pre-push", stdin=good + "\n").stdout.splitlines()) == 1
    done = scope(p, "--pre-push", stdin=good + "garbage\n", code=2)
    assert not done.stdout and "line 2" in done.stderr


def test_a_missing_temporary_folder_is_no_obstacle(p):
    words = ("change-scope", "--base", "main", "--names")
    assert p.git(*words, env={"TMPDIR": str(p.top / "gone")}) == p.git(*words) != ""
