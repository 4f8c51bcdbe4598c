"""`start` harms nothing, commits only the work that is needed, and what `close` prints works as printed."""

import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.project import BUGGY, FILES, FIXED, ONCE, RED, Project

BRANCH = "hypo-driven-ps-total"
START = ("start", "total", "--symptom=low")
TAIL = "".join(f"# line {number}\n" for number in range(9))


def branches(p):
    return p.git("branch", "--format=%(refname:short)").split()


@pytest.mark.parametrize("docs", ["submodule", "unfetched submodule", "file"])
def test_no_record_takes_the_place_of_a_submodule_or_a_file(p, docs):
    if docs == "file":
        p.write(p.root / "docs", "see the wiki\n")
    else:
        p.git("submodule", "add", Project(p.top, name="site").root, "docs")
    p.commit({})
    if docs == "unfetched submodule":
        p.git("submodule", "deinit", "docs")
    assert p.error(*START) == "no-room-for-archive" and branches(p) == ["main"]
    p.write(p.root / ".hypo.toml", 'root = "hypo-driven-ps"\n')
    assert p.open().git("diff", "--name-only", "main", BRANCH, "--", "docs") == ""


@pytest.mark.parametrize("command", ["rebase side", "merge side", "cherry-pick side", "stash pop"])
def test_start_waits_for_a_conflict_to_be_resolved(p, command):
    p.git("switch", "-c", "side")
    p.commit({"notes.txt": "side\n"})
    p.git("switch", "main")
    p.write(p.root / "notes.txt", "stashed\n")
    p.git("stash")
    p.commit({"notes.txt": "main\n"})
    p.git(*command.split(), code=1)
    assert p.error(*START) == "git-busy" and BRANCH not in branches(p)


@pytest.mark.parametrize("cause", ["filter", "hook", "event"])
def test_a_start_that_fails_leaves_nothing(p, cause):
    if cause == "filter":
        p.commit({".gitattributes": "notes.txt filter=vault\n"})
        for key, value in (("clean", "cat"), ("smudge", "false"), ("required", "true")):
            p.git("config", f"filter.vault.{key}", value)
    elif cause == "hook":
        p.hook("post-checkout", "exit 1")
    else:
        p.write(p.root / ".hypo.toml", "[env]\nA = '" + '"' * 1_000_000 + "'\n")
    options = [f"--non-goal={chr(1) * 100_000}"] * 5 * (cause == "event")
    said = p.hypo(*START, *options, code=2 if cause == "event" else 4).stderr
    assert (
        branches(p) == ["main"] and not (p.root / ".worktrees").exists() and (cause == "event" or "--in-place" in said)
    )


@pytest.mark.parametrize("move", [shutil.move, lambda old, new: shutil.copytree(old, new, symlinks=True)])
def test_a_project_is_moved_or_copied(p, move):
    p.write(p.root / ".git/info/exclude", "data\n")
    p.write(p.root / "data/file", "shared\n")
    p.start("--solo", ONCE, "--link", "data")
    old, p.root = p.root, p.top / "renamed"
    move(old, p.root)
    assert p.json("round", "H1", "--", "cat", "data/file")["worktree"] == str(p.root / ".worktrees" / BRANCH)
    assert p.statuses()["H1"] == "ruled-out"
    assert not old.exists() or p.json("status", cwd=old / ".worktrees" / BRANCH)["round"] == 0


@pytest.mark.parametrize(("options", "commits"), [((), 1), (("--in-place",), 2)])
def test_a_bare_repositorys_main_worktree_is_the_main_checkout(p, options, commits):
    p.git("clone", "--bare", p.root, bare := p.top / "bare.git")
    p.git("worktree", "add", "-b", "another", p.top / "another", cwd=bare)
    p.git("worktree", "add", p.top / "main", "main", cwd=bare)
    p.root = p.top / "main"
    p.open(*options)
    assert int(p.git("rev-list", "--count", "main")) == commits and p.git("status", "--porcelain") == ""
    assert p.work == (p.root if options else p.root / ".worktrees" / BRANCH)


def test_a_setting_moves_the_worktrees(p):
    p.commit({".hypo.toml": 'worktrees = "../topics"\n', "package.json": '{"scripts": {"test": "jest"}}'})
    assert "jest" not in p.hypo(*START).stderr and p.json("path")["path"] == str(p.top / "topics" / BRANCH)
    p.commit({".hypo.toml": None})
    assert ".worktrees" in next(note for note in p.json("start", "other", "--symptom=low")["notes"] if "jest" in note)


def check(code):
    return shlex.join([sys.executable, "-c", code])


HELPER = "from helper import add\ndef total(prices):\n    return add(prices)\n"
# name: (the committed shop.py, the uncommitted work, the reproduction, the fixed shop.py, the work that is needed)
WORK = {
    "unrelated": (BUGGY, {}, None, FIXED, []),
    "unrelated in the same file": (
        BUGGY + TAIL,
        {"shop.py": BUGGY + TAIL + "# mine\n"},
        None,
        FIXED + TAIL + "# mine\n",
        [],
    ),
    "unrelated in the next line": (BUGGY, {"shop.py": BUGGY + "# mine\n"}, None, FIXED + "# mine\n", []),
    "the bug": ("", {"shop.py": BUGGY}, None, FIXED, ["shop.py"]),
    "a regression": (FIXED, {"shop.py": BUGGY}, None, FIXED + "# again\n", ["shop.py"]),
    "a regression that the fix undoes": (FIXED, {"shop.py": BUGGY}, None, FIXED, ["shop.py"]),
    "the test": (BUGGY, {"check.py": RED[2]}, f"{sys.executable} check.py", FIXED, ["check.py"]),
    "the test's data": (
        BUGGY,
        {"five": "5"},
        check("import shop; assert shop.total([5]) == int(open('five').read())"),
        FIXED,
        ["five"],
    ),
    "a helper": (
        BUGGY,
        {"helper.py": "from adder import add\n", "adder.py": "add = sum\n"},
        None,
        HELPER,
        ["adder.py", "helper.py"],
    ),
}


@pytest.mark.parametrize("case", WORK)
def test_only_needed_work_is_committed_and_the_printed_commands_work(tmp_path, case):
    committed, work, repro, fixed, needed = WORK[case]
    p = Project(tmp_path, FILES | {"shop.py": committed})
    p.git("init", "--bare", p.top / "remote.git")
    p.git("remote", "add", "fork", p.top / "remote.git")
    for name, content in (work | {"notes.txt": "my own\n", "draft.txt": "mine\n"}).items():
        p.write(p.root / name, content)
    p.git("add", "notes.txt")
    repro = repro or check(RED[2])
    p.start("--solo", ONCE, repro=repro).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", fixed)
    p.hypo("fix", "-m", "sum every price")
    assert p.git("log", "--format=", "--name-only", "--grep=(wip)", BRANCH).split() == needed
    p.write(p.work / "afterthought", "only here\n")
    closed = p.json("close", "-m", "done")
    assert {"notes.txt", "draft.txt", "afterthought"} <= set(closed["leftovers"])
    assert "mine" not in p.git("log", "-p", BRANCH) and "my own" not in p.git("log", "-p", BRANCH)
    for command in closed["waysOn"].values():
        p.run("sh", "-c", command, cwd=p.work)
    assert branches(p) == ["main"] and not p.work.exists() and p.git("ls-files", "--unmerged") == ""
    assert [(p.root / name).read_text() for name in ("notes.txt", "draft.txt")] == ["my own\n", "mine\n"]
    assert p.git("show", "stash^3:afterthought") == "only here\n"
    assert (p.root / "shop.py").read_text() == fixed or "# mine" in p.git("show", "stash@{1}:shop.py")
    p.git("clone", "-b", BRANCH, p.top / "remote.git", clone := p.top / "clone")
    p.run("sh", "-c", repro, cwd=clone)


def test_needed_work_that_a_hook_rejects_alone_goes_in_with_the_fix(tmp_path):
    p = Project(tmp_path, FILES | {"shop.py": ""})
    p.write(p.root / "shop.py", BUGGY)
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.hook("pre-commit", "! git show :shop.py | grep 1:")
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    assert p.git("show", "HEAD:shop.py", cwd=p.work) == FIXED and p.dirt() == []


def test_a_unit_takes_along_the_work_that_it_needs(p):
    p.write(p.root / "helper.py", "add = sum\n")
    p.write(p.root / "draft.txt", "mine\n")
    p.open("--solo", ONCE).hypo("unit", "add", "sum", "--check", check(RED[2]))
    p.hypo("unit", "add", "note", "--check", "grep -q new notes.txt")
    for name, content in (("shop.py", HELPER), ("notes.txt", "new\n")):
        p.write(p.work / name, content)
        p.hypo("unit", "try")
    assert p.dirt() == ["?? draft.txt"]


def test_the_merge_gets_past_a_hidden_local_edit(tmp_path):
    p = Project(tmp_path, FILES | {"shop.py": BUGGY + TAIL})
    p.git("update-index", "--skip-worktree", "shop.py")
    p.write(p.root / "shop.py", BUGGY + TAIL + "# mine\n")
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED + TAIL + "# mine\n")
    p.hypo("fix", "-m", "sum every price")
    ways = p.json("close", "-m", "done")["waysOn"]
    p.run("sh", "-c", f"{ways['merge']} && {ways['clean up']}")
    assert (p.root / "shop.py").read_text() == FIXED + TAIL + "# mine\n" and p.git("status", "--porcelain") == ""


def test_an_abandoned_topic_is_cleaned_up_unmerged(p):
    p.run("sh", "-c", p.start(ONCE).json("close", "--abandon", "-m", "enough")["waysOn"]["clean up"])
    assert not p.work.exists() and BRANCH in branches(p) and p.error("status", code=2) == "no-topic"


@pytest.mark.parametrize("is_python", [True, False])
def test_pytest_never_collects_a_probe(tmp_path, is_python):
    p = Project(tmp_path, FILES if is_python else {"notes.txt": ""}).open("--solo", ONCE)
    probe = p.write(Path(p.json("path", "--probes")["path"]) / "test_probe.py", "def test_probe(): assert False\n")
    p.write(p.work / "test_own.py", "def test_own(): pass\n")
    everything = ("pytest", "-q", "-p", "no:cacheprovider")
    assert p.json("probe", "--", *everything)["outcome"] == "green"
    assert p.json("probe", "--", *everything, probe)["outcome"] == "red"
    assert len(p.dirt()) == 2


def test_pytest_is_kept_out_from_the_first_commit(p):
    p.write(p.open().folder / "total-probes/test_probe.py", "def test_probe(): assert False\n")
    p.run("pytest", "-q", "-p", "no:cacheprovider", cwd=p.work, code=5)


def test_mypy_sees_no_probe_of_any_topic(tmp_path):
    p = Project(tmp_path, {"mypy.ini": "[mypy]\nstrict = True\n", "tests/conftest.py": "", "look.py": ""})
    for name in ("one", "two"):
        p.open("--solo", ONCE, "--in-place", name=name)
        probe = p.write(Path(p.json("path", "--probes", "-t", name)["path"]) / "look.py", "def look(): pass\n")
        p.hypo("probe", "-t", name, "--", sys.executable, probe)
        p.hypo("commit", "-t", name)
    assert p.git("ls-files").count("look.py") == 3
    p.run("mypy", "--cache-dir=/dev/null", ".")


def test_the_merge_is_signed_off_and_names_the_ticket(p):
    p.start("--solo", ONCE, "--signoff", "--ticket=SHOP-12").commit({"notes.txt": "main has moved\n"})
    p.hook("commit-msg", 'grep -q SHOP-12 "$1" && grep -q ^Signed-off-by "$1"')
    p.run("sh", "-c", p.json("close", "--abandon", "-m", "enough")["waysOn"]["merge"])


def test_a_worktree_that_is_made_again_gets_its_uncommitted_work_again(p):
    p.write(p.root / "mine.txt", "from before\n")
    p.open().write(p.root / "later.txt", "from after\n")
    p.git("worktree", "remove", "--force", p.work)
    assert p.open().dirt() == ["?? mine.txt"]


def test_the_script_of_a_plans_goal_is_needed(p):
    p.write(p.root / "goal.sh", "grep -q new notes.txt\n")
    p.open("--solo", ONCE, "--done", "sh goal.sh").hypo("unit", "add", "note", "--check", "grep -q new notes.txt")
    p.write(p.work / "notes.txt", "new\n")
    p.hypo("unit", "try")
    assert p.dirt() == []
