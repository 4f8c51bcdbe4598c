"""Runs use the worktree's code."""

import json
import os
import shutil
import sys

import pytest

from tests.project import BUGGY, FILES, FIXED, ONCE, RED, Project

FINDER = """import sys, importlib.util
class Finder:
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {file!r}) if name == "shop" else None
sys.meta_path.append(Finder)
"""


def environment(p):
    """A fresh virtual environment: its interpreter and its site-packages."""
    p.run(sys.executable, "-m", "venv", "--without-pip", p.top / "env")
    return p.top / "env/bin/python", next((p.top / "env/lib").glob("*/site-packages"))


@pytest.mark.parametrize("install", ["pth", "finder", "PYTHONPATH"])
@pytest.mark.parametrize("file", ["src/shop/__init__.py", "shop/__init__.py"])
def test_editable_installs(tmp_path, file, install):
    p = Project(tmp_path, {file: BUGGY, "checks/one.py": RED[2]})
    interpreter, site = environment(p)
    if install == "finder":
        p.write(site / "shop_finder.py", FINDER.format(file=str(p.root / file)))
        p.write(site / "shop.pth", "import shop_finder\n")
    elif install == "pth":
        p.write(site / "shop.pth", f"{(p.root / file).parents[1]}\n")
    else:
        p.env["PYTHONPATH"] = str((p.root / file).parents[1])
    p.start("--solo", ONCE, repro=f"{interpreter} checks/one.py")
    p.hypo("round", "H2", "--", interpreter, "checks/one.py")
    p.write(p.work / file, FIXED)
    p.hypo("fix", "-m", "sum every price", "--test", f"{interpreter} checks/one.py")
    assert p.statuses()["H2"] == "fixed"


def test_a_command_that_sets_up_python_itself(tmp_path):
    p = Project(tmp_path, {"src/shop/__init__.py": BUGGY})
    interpreter, site = environment(p)
    p.write(site / "shop.pth", f"{p.root}/src\n")
    p.open().write(p.work / "src/shop/__init__.py", FIXED)
    assert p.json("probe", "--", "env", "PYTHONPATH=tests", interpreter, *RED[1:])["outcome"] == "green"
    script = f"cd src/shop && A=1 PYTHONPATH='a b' {interpreter} -c '{RED[2]}'"
    assert p.json("probe", "--", "sh", "-c", script)["outcome"] == "green"
    assert p.error("probe", "--", interpreter, "-I", *RED[1:], code=1) == "wrong-code"
    p.write(p.work / "ci/run.sh", 'cd "$(dirname "$0")" && sh inner.sh\n')
    p.write(p.work / "ci/inner.sh", f"{interpreter} -B -I -c 'import shop'\n")
    assert p.error("probe", "--", "sh", "ci/run.sh", code=1) == "wrong-code"
    child = "import subprocess, sys; subprocess.run([sys.executable, '-' + 'I', '-c', 'import shop'])"
    assert p.json("probe", "--", interpreter, "-c", child, code=1)["run"]["reason"] == "wrong-code"
    (site / "shop.pth").unlink()
    assert p.json("probe", "--", interpreter, "-I", "-c", "pass")["outcome"] == "green"


def test_an_installed_copy_stops_the_run(tmp_path):
    p = Project(tmp_path, {"src/shop/__init__.py": BUGGY})
    interpreter, site = environment(p)
    p.write(site / "shop/__init__.py", BUGGY)
    p.start("--solo", repro=None)
    p.hypo("round", "H2", "--", interpreter, *RED[1:])
    p.write(p.work / "src/shop/__init__.py", FIXED)
    assert "pip install -e" in p.hypo("fix", "-m", "sum every price", code=1).stderr
    assert p.status()["strikes"] == 0


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_npm_workspaces(tmp_path):
    manifest = json.dumps({"workspaces": ["packages/*"]})
    files = {"package.json": manifest, "packages/shop/index.js": "exports.n = 1\n", ".gitignore": "node_modules/\n"}
    p = Project(tmp_path, files)
    p.write(p.root / "node_modules/two/index.js", "exports.n = 2\n")
    (p.root / "node_modules/shop").symlink_to("../packages/shop")
    p.start("--solo", ONCE, repro=None)
    p.hypo("round", "H2", "--", "node", "-e", "assert.equal(require('shop').n, require('two').n)")
    p.write(p.work / "packages/shop/index.js", "exports.n = 2\n")
    p.hypo("fix", "-m", "count to two")
    assert p.statuses()["H2"] == "fixed" and p.dirt() == []


def test_a_missing_ignored_file_suggests_link(tmp_path):
    p = Project(tmp_path, FILES | {".gitignore": ".env\n"})
    p.write(p.root / ".env", "A=1\n")
    error = p.open("--repro", ". ./.env && test $A = 2", code=1).json("start", "total", code=None)
    assert p.runs("baseline")[0]["outcome"] == "broken", error
    assert "--link .env" in p.hypo("probe", "--", "cat", ".env", code=1).stderr
    p.hypo("set", "--link", ".env", "-m", "it needs the settings")
    assert p.json("probe", "--", "cat", ".env")["outcome"] == "green"
    assert ".env" not in " ".join(p.dirt())


def test_stale_bytecode_never_decides(tmp_path):
    p = Project(tmp_path, FILES)
    p.start("--solo", ONCE)
    p.hypo("round", "H2", "--", *RED)
    p.run(sys.executable, "-c", "import shop", cwd=p.work)
    before = (p.work / "shop.py").stat()
    p.write(p.work / "shop.py", BUGGY.replace("1:", "0:"))
    os.utime(p.work / "shop.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    p.hypo("fix", "-m", "the same size, in the same second")
    assert p.statuses()["H2"] == "fixed"


def test_hook_variables_do_not_leak(p):
    p.start(ONCE)
    inherited = {"GIT_DIR": str(p.root / ".git"), "GIT_INDEX_FILE": str(p.root / ".git/index")}
    check = 'test -z "$GIT_DIR$GIT_INDEX_FILE" -a "$(git rev-parse --show-toplevel)" = "$PWD"'
    assert p.json("probe", "--", "sh", "-c", check, env=inherited)["outcome"] == "green"


def test_only_a_complaint_about_the_ignored_thing_suggests_it(tmp_path):
    p = Project(tmp_path, {".gitignore": "build/\n_version.py\n.venv/\n", "shop/__init__.py": ""})
    for name in ("build/a", "shop/_version.py", ".venv/a"):
        p.write(p.root / name, "")
    p.open()
    said = "assert False, '/x/.venv/a.py: user not found after build'"
    assert p.json("probe", "--", sys.executable, "-c", said)["outcome"] == "red"
    assert "--copy build -m" in p.hypo("probe", "--", "cat", "build/a", code=1).stderr
    assert "--copy shop/_version.py -m" in p.hypo("probe", "--", "python", "-c", "import shop._version", code=1).stderr


def test_exec_runs_in_the_topics_environment_and_start_names_it(tmp_path):
    p = Project(tmp_path, {"src/shop/__init__.py": BUGGY})
    interpreter, site = environment(p)
    p.write(site / "shop.pth", f"{p.root}/src\n")
    p.env["PATH"] = f"{interpreter.parent}:{p.env['PATH']}"
    assert "git hypo exec" in p.hypo("start", "total", "--symptom", "low", "--env", "RATE=3").stderr
    p.open().write(p.work / "src/shop/__init__.py", FIXED)
    before = p.events()
    code = "import os, shop; print(input(), shop.total([5]), os.environ['RATE'], '[$HOME]'); exit(7)"
    assert p.hypo("exec", "--", "python", "-c", code, stdin="typed\n", code=7).stdout == "typed 5 3 [$HOME]\n"
    assert p.events() == before and "no-such" in p.hypo("exec", "--", "no-such", code=4).stderr
