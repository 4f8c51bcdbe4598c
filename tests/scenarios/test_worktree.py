"""The worktree behaves like the user's checkout, or the tool says how it differs. The user's is never harmed."""

import shlex
import shutil
import sys

import pytest

from tests.project import BUGGY, FILES, FIXED, ONCE, RED, REPRO, Project

CMAKE = {
    ".gitignore": "out-of-tree/\n",
    "a.c": "int main(void) { return 1; }\n",
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.10)\nproject(a C)\nadd_executable(a a.c)\n"
    "enable_testing()\nadd_test(NAME a COMMAND a)\n",
}


def failed_start(p, *options, code=1):
    return p.json("start", "total", "--symptom", "low", "--solo", ONCE, *options, code=code)["error"]


def follow(p, hint):
    """Run the command that a hint offers."""
    line = next(line for line in hint.splitlines() if "git does not track" in line)
    return p.hypo(*shlex.split(line.partition(": git hypo ")[2]), code=None)


@pytest.mark.skipif(not shutil.which("cmake"), reason="cmake is not installed")
def test_a_cmake_build_is_made_anew_for_each_version_and_never_shared(tmp_path):
    p, ctest = Project(tmp_path, CMAKE), "ctest --test-dir out-of-tree"
    p.run("sh", "-c", "cmake -B out-of-tree && cmake --build out-of-tree")
    built = (p.root / "out-of-tree/a").read_bytes()
    for option in ("--link", "--copy"):
        assert "--setup 'cmake -S . -B out-of-tree" in failed_start(p, option, "out-of-tree", code=2)["hint"]
    follow(p, failed_start(p, "--repro", ctest)["hint"])
    p.start(repro=None).hypo("round", "H2", "--", *ctest.split())
    p.write(p.work / "a.c", "int main(void) { return 0; }\n")
    p.hypo("fix", "-m", "succeed", "--test", ctest)
    assert [run["outcome"] for run in p.runs("baseline") + p.runs("test-before")] == ["broken", *["red"] * 3]
    assert (p.root / "out-of-tree/a").read_bytes() == built


@pytest.mark.parametrize(
    "needs",
    [
        "cat po/fr/shop.mo",
        "cd po/fr && test -f shop.mo && cd ../..",
        "python -c \"import glob; assert glob.glob('po/*/*.mo'), 'not translated'\"",
    ],
)
def test_a_failure_for_want_of_an_ignored_file_is_no_baseline(tmp_path, needs):
    p = Project(tmp_path, FILES | {".gitignore": "*.mo\n*.bin\n", "po/fr/shop.po": ""})
    for name in ("po/fr/shop.mo", "a.bin", "z.bin"):
        p.write(p.root / name, "")
    hint = failed_start(p, "--repro", f"touch ran && {needs} && {REPRO}")["hint"]
    assert "--copy po/fr/shop.mo -m" in hint and not (p.root / "ran").exists()
    assert follow(p, hint).returncode == 0
    assert [run["outcome"] for run in p.open().runs("baseline")] == ["broken", "red"]
    assert not (p.work / "a.bin").exists() and not (p.work / "po/fr/shop.mo").is_symlink()


def test_ignored_files_that_do_not_matter_cost_one_run_and_are_named(tmp_path):
    p = Project(tmp_path, FILES | {".gitignore": "data/\n.idea/\n"})
    p.write(p.root / ".idea/a.xml", "")
    for name, runs in (("first", 1), ("second", 3)):
        said = p.hypo("start", name, "--symptom", "low", ONCE, "--repro", f"echo >>{p.top}/runs; false").stderr
        assert (p.top / "runs").read_text() == "\n" * runs and ("checkout: data;" in said) == (name == "second")
        p.write(p.root / "data/rows", "")


def test_the_set_up_runs_once_for_each_state_of_the_code_and_its_output_is_in_no_fix(p):
    setup = f"cp shop.py built.py && echo >>{p.top}/setups"
    probe = [*RED[:2], RED[2].replace("shop", "built")]
    p.start("--solo", "--setup", setup, repro=shlex.join(probe)).hypo("round", "H2", "--", *probe)
    assert (p.top / "setups").read_text() == "\n" * 2 and not (p.root / "built.py").exists()
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    p.hypo("close", "-m", "done")
    assert (p.top / "setups").read_text() == "\n" * 3  # the worktree, and a scratch checkout of each side
    assert [file["path"] for file in p.events("attempt")[0]["data"]["files"]] == ["shop.py"]


def test_a_set_up_that_fails_is_no_baseline_and_no_strike(p):
    error = failed_start(p, "--repro", REPRO, "--setup", "echo no compiler; false")
    assert "no compiler" in error["message"] and "set --setup" in error["hint"]
    p.hypo("set", "--setup", "! grep oops shop.py", "-m", "a better one")
    p.start(repro=None).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED + "# oops\n")
    assert p.error("fix", "-m", "sum", code=1) == "broken-run" and p.status()["strikes"] == 0


def test_no_set_up_runs_in_the_users_own_checkout(p):
    p.start("--in-place", ONCE, "--setup", "touch made")
    assert not (p.root / "made").exists()


def test_dependencies_are_shared_unless_a_set_up_installs_them(tmp_path):
    p = Project(tmp_path, FILES | {".gitignore": "node_modules/\n.venv/\n"})
    theirs = [p.write(p.root / name, "theirs") for name in ("web/node_modules/a/index.js", ".venv/marker")]
    p.start("--solo", ONCE)
    assert (p.work / "web/node_modules/a/index.js").exists() and (p.work / ".venv/marker").exists()
    setup = "mkdir -p .venv web/node_modules/a && echo ours | tee .venv/marker >web/node_modules/a/index.js"
    p.hypo("set", "--setup", setup, "-m", "install afresh")
    p.hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price", "--test", REPRO)
    assert [file.read_text() for file in theirs] == ["theirs"] * 2 and p.runs("test-before")


def test_a_set_up_cannot_install_into_the_active_virtualenv(p):
    p.run(sys.executable, "-m", "venv", "--without-pip", p.top / "env")
    site = next((p.top / "env/lib").glob("*/site-packages"))
    p.write(site / "theirs.py", "")
    install = "import sysconfig; open(sysconfig.get_path('purelib') + '/ours.py', 'w')"
    p.write(p.top / "env/bin/install", f"#!{p.top}/env/bin/python\n{install}\n").chmod(0o755)
    p.env["PATH"] = f"{p.top}/env/bin:{p.env['PATH']}"
    p.open("--setup", "install")
    assert p.json("probe", "--", "python", "-c", "import ours, theirs")["outcome"] == "green"
    assert not (site / "ours.py").exists()


@pytest.mark.parametrize("path", ["data", "node_modules"])
def test_a_link_can_be_removed(tmp_path, path):
    p = Project(tmp_path, FILES | {".gitignore": f"{path}/\n"})
    theirs = p.write(p.root / path / "a/rows", "")
    assert (p.open("--link", path).work / path / "a/rows").exists()
    p.hypo("set", "--unlink", path, "-m", "a mistake")
    assert p.json("probe", "--", "test", "!", "-e", path)["outcome"] == "green" and theirs.exists()
    assert p.error("set", "--unlink", path, "-m", "again", code=2) == "no-link"


@pytest.mark.parametrize("path", ["build", "objects", "artifacts"])
def test_a_build_is_never_linked(tmp_path, path):
    p = Project(tmp_path, {".gitignore": f"{path}/\n", "Makefile": "artifacts/app: app\n\tcp app $@\n"})
    p.write(p.root / path / ("a.o" if path == "objects" else "app"), "")
    assert failed_start(p, "--link", path, code=2)["code"] == "shared-build"
    assert p.open().error("set", "--link", path, "-m", "for speed", code=2) == "shared-build"


def test_submodules_are_filled_as_the_user_has_them_with_their_remotes_gone(p):
    inner, outer = Project(p.top, name="inner"), Project(p.top, name="outer")
    outer.git("submodule", "add", inner.root, "inner")
    outer.commit({})
    p.git("submodule", "add", outer.root, "lib")
    p.git("submodule", "update", "--init", "--recursive")
    p.commit({})
    p.write(p.root / "lib/notes.txt", "edited\n")
    for remote in (inner, outer):
        shutil.rmtree(remote.root)
    for _ in ("start", "resume"):
        p.open()
        assert (p.work / "lib/inner/shop.py").read_text() == BUGGY
        assert (p.work / "lib/notes.txt").read_text() == "edited\n"
        p.git("worktree", "remove", "--force", p.work)
    assert p.git("status", "--porcelain", cwd=p.root / "lib") == " M notes.txt\n"


def test_a_script_written_in_the_main_checkout_after_the_start_is_brought_along(p):
    p.start("--solo", ONCE).write(p.root / "test_new.py", RED[2])
    p.hypo("round", "H2", "--", "python", "test_new.py")
    p.git("worktree", "remove", "--force", p.work)
    assert (p.open().work / "test_new.py").exists() and p.statuses()["H2"] == "confirmed"


def test_a_warning_about_an_absent_file_does_not_excuse_a_real_failure(tmp_path):
    p = Project(tmp_path, FILES | {".gitignore": "local.cfg\n"})
    p.write(p.root / "local.cfg", "")
    p.open(ONCE, "--repro", f"test -f local.cfg || echo 'local.cfg not found, using defaults'; {REPRO}")
    assert p.runs("baseline")[0]["outcome"] == "red"


def test_a_probe_confirms_nothing_for_want_of_a_file(tmp_path):
    p = Project(tmp_path, FILES | {".gitignore": "*.mo\n"})
    p.write(p.root / "fr.mo", "")
    p.start("--solo", ONCE)
    assert "--copy fr.mo" in p.hypo("round", "--", *RED[:2], "import glob; assert glob.glob('*.mo')", code=1).stderr


def test_what_names_the_users_checkout_is_neither_lent_nor_copied(tmp_path):
    p = Project(tmp_path, {".gitignore": "Makefile\n"})
    p.write(p.root / "Makefile", f"all:\n\ttouch {p.root}/built\n")
    assert "Makefile" in failed_start(p, "--repro", "make || exit 1")["hint"]
    p.hypo("set", "--repro", "make 2>/dev/null || exit 1", "-m", "in silence")
    assert not (p.root / "built").exists()
    assert p.error("set", "--copy", "Makefile", "-m", "it is needed", code=2) == "shared-build"


def test_a_copy_takes_the_place_of_a_link(tmp_path):
    p = Project(tmp_path, {".gitignore": "data/\n"})
    theirs = p.write(p.root / "data/rows", "theirs")
    p.open("--link", "data").hypo("set", "--copy", "data", "-m", "the tests write there")
    p.hypo("probe", "--", "sh", "-c", "grep theirs data/rows && echo ours >data/rows")
    assert theirs.read_text() == "theirs"


def with_submodule(p):
    p.git("submodule", "add", Project(p.top, name="lib").root, "lib")
    p.commit({})
    return p


def test_a_scratch_set_up_cannot_write_in_the_users_submodule(p):
    with_submodule(p).start("--solo", "--in-place", ONCE, "--setup", "echo built >lib/notes.txt")
    p.hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price", "--test", f"grep built lib/notes.txt; {REPRO}")
    assert (p.root / "lib/notes.txt").read_text() == "notes\n" and "built" in p.runs("test-before")[0]["excerpt"]


def test_the_clean_up_keeps_work_that_was_done_in_a_submodule(p):
    lib = with_submodule(p).open().work / "lib"
    p.commit({"committed": ""}, cwd=lib)
    p.write(lib / "loose", "")
    said = p.hypo("close", "--abandon", "-m", "later").stdout
    p.run("sh", "-c", next(line[line.index("git -C") :] for line in said.splitlines() if "worktree remove" in line))
    kept = p.git("log", "--all", "--name-only", "--format=", cwd=p.root / "lib").split()
    assert not lib.exists() and {"committed", "loose"} <= set(kept)


def test_later_tests_that_a_probe_collects_are_brought_along(tmp_path):
    p = Project(tmp_path, FILES | {"tests/test_old.py": "def test_old(): pass\n"}).start("--solo", ONCE)
    p.write(p.root / "tests/conftest.py", "import pytest\n@pytest.fixture\ndef price(): return 5\n")
    p.write(p.root / "tests/test_new.py", "import shop\ndef test_one(price): assert shop.total([price])\n")
    p.write(p.root / "scribbles.py", "")
    p.hypo("round", "H2", "--", "python", "-m", "pytest", "tests")
    assert p.statuses()["H2"] == "confirmed" and not (p.work / "scribbles.py").exists()
