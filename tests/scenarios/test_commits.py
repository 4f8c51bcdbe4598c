"""Hooks always run, and a step whose commit cannot be made is kept."""

import pytest
from dulwich.repo import Repo

from tests.project import BUGGY, FIXED, ONCE, RED, obeying_permissions, python


def fixed(p):
    p.start("--autonomous", ONCE).confirm()
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    return p


@pytest.mark.parametrize("obstacle", ["hook", "lock", "merge", "identity", "signing"])
def test_commit_finishes_the_step_once(p, obstacle):
    git_dir = fixed(p).root / ".git/worktrees/hypo-driven-ps-total"
    settings = {"identity": "[user]\nname =\n", "signing": "[commit]\ngpgSign = true\n[gpg]\nprogram = false\n"}
    p.git("config", "include.path", p.top / "settings")
    if obstacle == "hook":
        p.hook("pre-commit", "exit 1")
        file = p.root / ".git/hooks/pre-commit"
    elif obstacle in settings:
        file = p.write(p.top / "settings", settings[obstacle])
    else:
        file = p.write(git_dir / {"lock": "index.lock", "merge": "MERGE_HEAD"}[obstacle], p.git("rev-parse", "main"))
    assert "git hypo commit" in p.review(code=4).stderr
    assert p.statuses()["H2"] == "fixed" and p.status()["next"]["commands"][0] == "git hypo commit"
    p.hypo("rank", "-m", "a slice", code=4)
    p.hypo("commit", code=4)
    assert p.dirt() == [" M shop.py"]
    file.unlink()
    p.write(p.work / "notes.txt", "unreviewed\n")
    for _ in range(2):
        p.hypo("commit")
        assert p.subjects()[:2] == [
            "hypo-driven-ps(board): R01 rerank",
            "hypo-driven-ps(fix): R01 H2 fixed: sum every price",
        ]
    assert p.git("show", "HEAD:shop.py", cwd=p.work) == FIXED and p.dirt() == [" M notes.txt"]
    p.git("switch", "--detach", "HEAD^", cwd=p.work)
    p.hypo("verify", cwd=p.work)


def test_a_whole_round_with_a_read_only_git_folder(p):
    p.start("--solo", ONCE)
    p.run("chmod", "-R", "a-w", p.root / ".git")

    def sandboxed(*args, code):
        return p.run(*obeying_permissions("git-hypo", *args), code=code)

    sandboxed("add", "another", "--criterion", "it shows", code=0)
    sandboxed("round", "H2", "--", *RED, code=0)
    p.write(p.work / "shop.py", FIXED)
    sandboxed("fix", "-m", "sum every price", code=0)
    assert "fixed" in sandboxed("board", code=0).stdout
    p.run("chmod", "-R", "u+w", p.root / ".git")
    p.hypo("commit")
    assert p.git("show", "HEAD:shop.py", cwd=p.work) == FIXED and p.dirt() == []
    assert sum("(fix)" in subject or "(diag)" in subject for subject in p.subjects()) == 2


def test_what_we_write_passes_the_usual_fixers(p):
    fixers = (
        "trailing-whitespace-fixer",
        "end-of-file-fixer",
        "mixed-line-ending",
        "check-merge-conflict --assume-in-merge",
    )
    staged = "git diff --cached --name-only -z --diff-filter=d | xargs -0r"
    p.hook("pre-commit", "set -e\ngit diff --cached --check\n" + "".join(f"{staged} {fixer}\n" for fixer in fixers))
    p.start("--solo", ONCE)
    p.hypo("add", "spaces  \n\n", "--criterion", "tab\t\nend ")
    p.hypo("round", "H2", "--", *python("print('a \\r\\n=======\\n\\n\\n', end=' ');" + RED[2]))
    for text in (BUGGY + "\n\n# a \n", BUGGY.replace("\n", "\r\n"), "\n" + BUGGY + "# no newline"):
        p.write(p.work / "shop.py", text)
        p.hypo("fix", "-m", "a try", code=1)
    assert p.dirt() == [] and any("(fix-failed)" in subject for subject in p.subjects())


@pytest.mark.parametrize(("ending", "code"), [("git add shop.py", 1), ("exit 1", 4)])
def test_a_hook_that_rewrites_the_fix_makes_the_approval_stale(p, ending, code):
    fixed(p).hook("pre-commit", f"grep -q formatted shop.py && exit; echo '# formatted' >>shop.py; {ending}")
    assert "stale" in p.review(code=code).stderr
    assert (p.phase(), p.statuses()["H2"]) == ("repair", "confirmed")
    p.hypo("fix", "-m", "as the hook left it")
    p.review()
    assert p.statuses()["H2"] == "fixed" and p.dirt() == []
    p.hypo("verify", cwd=p.work)


def test_probes_are_committed_and_their_clutter_is_not(p):
    p.commit({".gitignore": "*.log\n*.txt\n"})
    p.start("--solo", ONCE)
    for name in ("seen.log", ".env", "__pycache__/a.pyc", "node_modules/a/b.js"):
        p.write(p.folder / "total-probes" / name, "x\n")
    p.hypo("round", "H2", "--", *RED)
    with Repo(str(p.work)) as repo:
        head = repo[repo.head()]
        _, probes = repo[head.tree].lookup_path(repo.__getitem__, bytes(p.folder.relative_to(p.work) / "total-probes"))
        assert list(repo[probes]) == [b"seen.log"]
    assert head.message.endswith(f"\n\nHypo-Event: {p.events()[-1]['id']}\n".encode())


def test_users_text_cannot_pass_for_a_trailer(p):
    p.start("--solo", ONCE)
    p.hypo("close", "--abandon", "-m", "done\n\nSigned-off-by: nobody\n---\n# kept")
    assert p.git("log", "-1", "--format=%(trailers:keyonly)", cwd=p.work).split() == ["Hypo-Event"]
    assert "# kept" in p.git("log", "-1", cwd=p.work)


def test_hooks_in_an_ignored_folder_run_too(p):
    p.write(p.root / ".husky/_/.gitignore", "*\n")
    p.write(p.root / ".husky/_/pre-commit", f"#!/bin/sh\npwd >{p.top}/ran\n").chmod(0o755)
    p.git("config", "core.hooksPath", ".husky/_")
    assert f"{p.open().work}\n" == (p.top / "ran").read_text()


def test_no_commit_lands_on_a_detached_head_and_close_names_the_real_branch(p):
    fixed(p).git("switch", "--detach", cwd=p.work)
    assert "git switch hypo-driven-ps-total" in p.review(code=4).stderr
    p.git("switch", "-c", "side", cwd=p.work)
    assert p.json("close", "-m", "done")["waysOn"]["merge"].endswith(" merge side") and p.dirt() == []


def test_docs_may_be_a_symlink(p):
    (p.root / "docs").symlink_to("site")
    p.commit({"site/index.md": ""})
    fixed(p).review()
    assert p.folder.parent == p.work / "site/hypo-driven-ps" and p.dirt() == []
