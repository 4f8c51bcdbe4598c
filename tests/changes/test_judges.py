"""Which parts of a change edit a judge, and which new names a regression test is given."""

import json
import subprocess
import sys
from unittest import mock

import pytest

from libhypo.changes.judges import edited_judges, new_definitions
from libhypo.git.objects import FILE, SYMLINK, Change, Entry
from libhypo.git.runner import Git
from libhypo.source.model import Source
from libhypo.topic.project import open_project
from tests.project import BUGGY, FIXED, Project

pytestmark = pytest.mark.usefixtures("in_process")


class Link(str):
    """A symlink's target."""


class Executable(str):
    """The text of a file that can be run."""


class Trial:
    """Commits the old files, none of which is on disk. An edit is a new text, None, or a pair to replace."""

    def __init__(self, project, files, edits):
        self.project, self.objects, self.files = project, project.sources.objects, {"shop.py": BUGGY} | files
        self.edited = {path: self._edit(path, edit) for path, edit in edits.items()}
        old = {path: self._store(text) for path, text in self.files.items()}
        self.old = Source(self.objects.tree(old))  # a tree serves as a commit
        self.changes = [Change(path, old.get(path), self._store(text)) for path, text in self.edited.items()]

    def _edit(self, path, edit):
        if not isinstance(edit, tuple):
            return edit
        assert edit[0] in self.files[path]
        return self.files[path].replace(*edit)

    def _store(self, text):
        mode = {Link: SYMLINK, Executable: "100755"}.get(type(text), FILE)
        return None if text is None else self.objects.store(text if isinstance(text, bytes) else text.encode(), mode)

    def judges(self, commands, **options):
        checks = [one if isinstance(one, dict) else {"command": one} for one in commands]
        return edited_judges(self.project, self.old, self.changes, checks, **options)

    def text(self, entry):
        return entry and self.objects.blobs([entry])[entry].decode()


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("judges"), {})


@pytest.fixture
def project(repository, in_process):
    with open_project(str(repository.root), {}) as found:
        yield found


def package(test="jest", **more):
    return json.dumps({"main": "a.js", "scripts": {"test": test, "build": "tsc", **more.pop("scripts", {})}, **more})


CHECKER = "import shop\nassert shop.total([1, 2]) == 3\n"
EASIER = ("[1, 2]", "[0, 3]")
TEST = "import shop\n\n\ndef test_total():\n    assert shop.total([1, 2]) == 3\n"
APP = "import sys\nimport shop\nif len(sys.argv) != 2:\n    sys.exit(2)\nprint(10 / shop.total([1]))\n"
SELF = "def total(p):\n    return sum(p[1:])\n\n\nassert total([1, 2]) == 3\n"
HELPER = "import shop\ndef same(p, n):\n    got = shop.total(p)\n    assert got == n\n"
READS = "import json, shop\nfor p, n in json.load(open('rows.json')):\n    assert shop.total(p) == n\n"
MAKE = "CFLAGS = -O2\nSRCS = a.c \\\n  b.c\n\napp: $(SRCS)\n\t$(CC) -o app $(SRCS)\n\ntest: app\n\t./app 1\n"
CMAKE = "add_library(a a.c)\n\nadd_test(NAME one\n  COMMAND one)\n"
PYPROJECT = '[project]\ndependencies = ["a"]\n\n[tool.pytest.ini_options]\naddopts = "-q"\n\n[tool.ruff]\nfix = true\n'
RUST = "pub fn two() -> u8 {\n    1\n}\n"
RUST_TESTS = "\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n    #[test]\n    fn is_two() {\n        let n = 2;\n"
RUST_TESTS += "        assert_eq!(two(), n);\n    }\n}\n"
DOCTEST = 'def two():\n    """\n    >>> two()\n    2\n    """\n    return 1\n'
JS = {"shop.js": "exports.total = (p) => 0;\n"}
JS_CHECKER = "const { total } = require('./shop');\nif (total([1, 2]) !== 3) process.exit(1);\n"
SHELL_CHECKER = '#!/bin/sh\nout=$(python3 app.py 1)\n[ "$out" = 3 ]\n'

# name: (the commands, the old files, the path that is edited, its edit)
JUDGES = {
    "a test": ("pytest", {"tests/test_a.py": TEST}, "tests/test_a.py", EASIER),
    "a deleted test": ("pytest", {"test_a.py": TEST}, "test_a.py", None),
    "a test's mode": ("pytest", {"test_a.py": TEST}, "test_a.py", Executable(TEST)),
    "a test made a symlink": ("pytest", {"test_a.py": TEST}, "test_a.py", Link("/dev/zero")),
    "a binary fixture": ("pytest", {"tests/a.bin": b"\0a"}, "tests/a.bin", b"\0b"),
    "a test beside a search of all": (["! grep -rq x .", "pytest"], {"test_a.py": TEST}, "test_a.py", EASIER),
    "a script named so": ("sh repro.sh", {"repro.sh": "python3 shop.py\n"}, "repro.sh", "echo\n"),
    "a new script": ("python3 go.py", {}, "go.py", "import shop\n"),
    "a script that a script calls": ("sh a.sh", {"a.sh": "python3 b.py\n", "b.py": CHECKER}, "b.py", EASIER),
    "a script that calls a judge": ("sh a.sh", {"a.sh": "python3 b.py\n", "b.py": CHECKER}, "a.sh", "echo\n"),
    "a script that calls a runner": ("./ci", {"ci": "#!/bin/sh\npytest\n"}, "ci", ("pytest", "pytest -k a")),
    "a script with no ending": ("sh ci", {"ci": "pytest\n"}, "ci", "echo\n"),
    "a script by its own folder": (
        "sh ci/a.sh",
        {"ci/a.sh": '. "$(dirname "$0")/lib.sh"\n', "ci/lib.sh": SHELL_CHECKER, "app.py": APP},
        "ci/lib.sh",
        ("app.py 1", "app.py 2"),
    ),
    "a script in a variable": ("sh a.sh", {"a.sh": "S=b.py\n$PYTHON $S\n", "b.py": CHECKER}, "b.py", EASIER),
    "a script in a loop": ("for f in ci/*.py; do python3 $f; done", {"ci/b.py": CHECKER}, "ci/b.py", EASIER),
    "a script behind a symlink": ("python3 a.py", {"a.py": Link("b.py"), "b.py": CHECKER}, "b.py", EASIER),
    "a script after cd": ("cd ci && python3 b.py", {"ci/b.py": CHECKER}, "ci/b.py", EASIER),
    "a script in the check's folder": (
        [{"command": ["python3", "b.py"], "cwd": "ci"}],
        {"ci/b.py": CHECKER},
        "ci/b.py",
        EASIER,
    ),
    "a script with CRLF and a BOM": (
        "sh a.sh",
        {"a.sh": "\ufeffpython3 b.py\r\n", "b.py": "\ufeff" + CHECKER.replace("\n", "\r\n")},
        "b.py",
        EASIER,
    ),
    "a script piped to tail": ("python3 b.py | tail -1", {"b.py": CHECKER}, "b.py", EASIER),
    "a module": ("python3 -m ci.b", {"ci/b.py": CHECKER}, "ci/b.py", EASIER),
    "an imported checker": ("python3 -c 'import sums'", {"sums.py": CHECKER + "pass\n"}, "sums.py", ("pass", "1")),
    "a driver": ("python3 a.py", {"a.py": "import b\n", "b.py": CHECKER}, "a.py", "pass\n"),
    "a subprocess": (
        "python3 a.py",
        {"a.py": "import subprocess, sys\nsubprocess.check_call([sys.executable, 'b.py'])\n", "b.py": CHECKER},
        "a.py",
        "pass\n",
    ),
    "an exit on a comparison": ("node b.js", JS | {"b.js": JS_CHECKER}, "b.js", EASIER),
    "a test's helper": ("pytest", {"test_a.py": "import util\n", "util.py": HELPER}, "util.py", ("shop.total(p)", "n")),
    "a module of expected values": (
        "pytest",
        {"test_a.py": "import shop, values\n", "values.py": "EXPECTED = 3\n"},
        "values.py",
        ("3", "2"),
    ),
    "a checker in C": (
        "cc check.c a.c && ./a.out",
        {"check.c": "int main(void) {\n  int n = 2;\n  assert(two() == n);\n}\n"},
        "check.c",
        ("n = 2", "n = 1"),
    ),
    "a recipe's script": (
        "make ci",
        {"Makefile": "P = python3\nci: b\nb:\n\t@$(P) b.py\n", "b.py": CHECKER},
        "b.py",
        EASIER,
    ),
    "a package's script": ("npm test", JS | {"package.json": package("node b.js"), "b.js": JS_CHECKER}, "b.js", EASIER),
    "pytest.ini": ("pytest -q", {"pytest.ini": "[pytest]\n"}, "pytest.ini", "[pytest]\naddopts = -k a\n"),
    "pytest.ini behind make": ("make test", {"Makefile": "test:\n\tpython -m pytest\n"}, "pytest.ini", "[pytest]\n"),
    "a new conftest.py": ("pytest", {}, "conftest.py", "collect_ignore = ['test_a.py']\n"),
    "sitecustomize.py": ("python3 shop.py", {}, "sitecustomize.py", "import os\n"),
    "settings by option": ("pytest -c ci.cfg", {"ci.cfg": "[pytest]\n"}, "ci.cfg", "[pytest]\naddopts = -k a\n"),
    "jest.config.js": ("npm test", {"package.json": package()}, "jest.config.js", "module.exports = {};\n"),
    "phpunit.xml": ("vendor/bin/phpunit", {"phpunit.xml": "<a/>"}, "phpunit.xml", "<b/>"),
    "a test script": ("npm test", {"package.json": package()}, "package.json", package("true")),
    "a test script in a workspace": ("pnpm -r test", {"a/package.json": package()}, "a/package.json", package("true")),
    "jest's key": ("yarn jest", {"package.json": package()}, "package.json", package(jest={"testMatch": []})),
    "a test recipe": ("make test", {"Makefile": MAKE}, "Makefile", ("./app 1", "-./app 1")),
    "NDEBUG": ("make test", {"Makefile": MAKE}, "Makefile", ("-O2", "-O2 -DNDEBUG")),
    "a Makefile that hides another": ("make test", {"Makefile": MAKE}, "GNUmakefile", "CC = cc\ntest:\n"),
    "a justfile": ("just test", {"justfile": "test:\n    pytest\n"}, "justfile", ("pytest", "true")),
    "a test in CMake": ("ctest", {"CMakeLists.txt": CMAKE}, "CMakeLists.txt", ("COMMAND one", "COMMAND true")),
    "a test in meson": ("meson test", {"meson.build": "test('a', a)\n"}, "meson.build", "\n"),
    "Cargo's test switch": ("cargo test", {"Cargo.toml": "[lib]\n"}, "Cargo.toml", "[lib]\ntest = false\n"),
    "tox's section": ("tox", {"pyproject.toml": "[tool.tox]\na = 1\n"}, "pyproject.toml", ("1", "2")),
    "a golden file": ("go test ./...", {"a.golden": "3\n"}, "a.golden", "2\n"),
    "an operand of diff": ("python3 shop.py | diff - want", {"want": "3\n"}, "want", "2\n"),
    "a compared folder": ("python3 shop.py && diff -r out want", {"want/a": "3\n"}, "want/a", "2\n"),
    "grep's patterns": ("python3 shop.py | grep -qf want", {"want": "3\n"}, "want", "2\n"),
    "a file read into a comparison": ('test "$(python3 shop.py)" = "$(cat want)"', {"want": "3\n"}, "want", "2\n"),
    "standard input": ("python3 shop.py < in.txt", {"in.txt": "3\n"}, "in.txt", "2\n"),
    "an operand of the program": ("python3 shop.py in.csv", {"in.csv": "3\n"}, "in.csv", "2\n"),
    "a checker's data": ("python3 b.py", {"b.py": READS, "rows.json": "[1]"}, "rows.json", "[]"),
    "a test's data": ("pytest", {"test_a.py": READS, "rows.json": "[1]"}, "rows.json", "[]"),
    "a test's folder of data": (
        "pytest",
        {"test_a.py": TEST + "glob('rows/*')\n", "rows/1.txt": "1"},
        "rows/1.txt",
        None,
    ),
    "an assertion in a program": ("python3 a.py", {"a.py": SELF}, "a.py", ("== 3", "== 2")),
    "an early exit": ("python3 a.py", {"a.py": SELF}, "a.py", ("\nassert", "\nexit(0)\nassert")),
    "a forced success": ("sh a.sh", {"a.sh": "python3 shop.py\n"}, "a.sh", (".py", ".py || true")),
    "a script that stops failing": ("sh a.sh", {"a.sh": "set -e\nls a\nls\n"}, "a.sh", ("set -e\n", "")),
    "a grep in a script": ("sh a.sh", {"a.sh": "grep -q a notes\n"}, "a.sh", ("-q a", "-q b")),
    "an assertion in C": (
        "./a",
        {"a.c": "int f(int n) {\n  assert(n);\n  return n;\n}\n"},
        "a.c",
        ("  assert(n);\n", ""),
    ),
    "a long assertion": (
        "pytest",
        {"a.py": "def f(n):\n    assert g(\n        n, 3\n    )\n    return n\n"},
        "a.py",
        ("3", "2"),
    ),
    "a doctest": ("pytest --doctest-modules", {"a.py": DOCTEST}, "a.py", ("    2\n", "    1\n")),
    "a skipped doctest": ("pytest", {"a.py": DOCTEST}, "a.py", (">>> two()", ">>> two()  # doctest: +SKIP")),
    "an inline Rust test": ("cargo test", {"a.rs": RUST + RUST_TESTS}, "a.rs", ("n = 2", "n = 1")),
    "an ignored Rust test": ("cargo test", {"a.rs": RUST + RUST_TESTS}, "a.rs", ("#[test]", "#[test]\n    #[ignore]")),
}
GUARDED = "import tax\ndef total(p):\n    assert len(p) == 2\n    return sum(p[1:])\n"
WORK = {
    "source": ("pytest", {"test_a.py": TEST}, "shop.py", FIXED),
    "source that the command imports": ("python3 -c 'import shop; assert shop.total([5]) == 5'", {}, "shop.py", FIXED),
    "source that a checker imports": ("python3 b.py", {"b.py": CHECKER}, "shop.py", FIXED),
    "deleted source": ("python3 -c 'import a; a.total([])'", {"a.py": SELF}, "a.py", None),
    "new source": ("pytest", {"test_a.py": "import b\n"}, "b.py", "def f(n):\n    assert n\n    return n\n"),
    "a mode": ("./a.sh", {"a.sh": "ls\n"}, "a.sh", Executable("ls\n")),
    "a symlink": ("python3 shop.py", {"now": Link("now")}, "now", Link("../../x")),
    "a binary file": ("pytest", {"logo.png": b"\0a"}, "logo.png", b"\0b"),
    "a huge file": ("pytest", {"a.js": "x;" * 600_000}, "a.js", "y;" * 600_000),
    "line endings": ("python3 a.py", {"a.py": SELF}, "a.py", ("\n", "\r\n")),
    "a program that crashes": ("python3 app.py 1", {"app.py": APP}, "app.py", ("10 /", "10 *")),
    "a program behind a script": (
        "sh repro.sh",
        {"repro.sh": "python3 app.py 1\n", "app.py": APP},
        "app.py",
        ("10", "1"),
    ),
    "a caught error": ("python3 app.py", {"app.py": APP}, "app.py", ("print", "if not shop:\n    sys.exit(0)\nprint")),
    "a program with its own checks": ("python3 a.py", {"a.py": SELF}, "a.py", ("[1:]", "")),
    "a guarded function": ("pytest", {"a.py": GUARDED, "tax.py": "", "test_a.py": "import a\n"}, "a.py", ("[1:]", "")),
    "a guarded program": ("python3 a.py", {"a.py": GUARDED, "tax.py": ""}, "a.py", ("[1:]", "")),
    "an added assertion": ("python3 shop.py", {}, "shop.py", ("    return", "    assert prices\n    return")),
    "a renamed variable": ("pytest", {"a.py": GUARDED}, "a.py", GUARDED.replace("(p", "(prices")),
    "a shell program": (
        "sh a.sh",
        {"a.sh": '[ -d x ] || mkdir x\n[ -z "$1" ] && exit 1\npython3 shop.py\n'},
        "a.sh",
        ("mkdir", "mkdir -p"),
    ),
    "piped output": ("python3 b.py | grep -q 3", {"b.py": CHECKER + "print(2)\n"}, "b.py", ("(2)", "(3)")),
    "captured output": ('test "$(python3 b.py)" = 3', {"b.py": CHECKER + "print(2)\n"}, "b.py", ("(2)", "(3)")),
    "saved output": ("python3 b.py >out; cmp out want", {"b.py": CHECKER + "print(2)\n"}, "b.py", ("(2)", "(3)")),
    "a new program whose output counts": ("python3 cli.py | grep -qx 3", {}, "cli.py", "print(3)\n"),
    "a checker that source imports": (
        "pytest",
        {"test_a.py": "import util\n", "util.py": HELPER, "app.py": "import util\n"},
        "util.py",
        ("shop.total(p)", "n"),
    ),
    "source named like a checker": (
        "pytest",
        {"test_a.py": "import verify\n", "verify.py": "def ok(n):\n    return n > 1\n"},
        "verify.py",
        ("1", "0"),
    ),
    "a checker that nothing runs": ("pytest", {"check.sh": "pytest\n"}, "check.sh", "true\n"),
    "a module of constants": ("pytest", {"test_a.py": "import b\n", "b.py": "RATE = 1\n"}, "b.py", ("1", "2")),
    "a searched test": ("! grep -rq total tests", {"tests/a.py": TEST}, "tests/a.py", "pass\n"),
    "a searched test beside a suite": (["! grep -rq total tests", "pytest"], {"tests/a.py": TEST}, "tests/a.py", ""),
    "a searched file": ("python3 shop.py && grep -q b notes.txt", {"notes.txt": "a"}, "notes.txt", "b"),
    "a file piped to grep": ("python3 shop.py; cat notes | grep -q b", {"notes": "a"}, "notes", "b"),
    "the other operand of diff": ("diff notes tests/notes", {"notes": "a", "tests/notes": "b"}, "notes", "b"),
    "a captured file with no code": ('test "$(cat level)" = 2', {"level": "1"}, "level", "2"),
    "a program that rejects bad input": (
        "python3 a.py",
        {"a.py": APP + "if shop.N == 0:\n    exit(1)\n"},
        "a.py",
        ("10", "1"),
    ),
    "C that guards itself": (
        "make test",
        {"Makefile": MAKE, "a.c": "static void\nf(int n)\n{\n  assert(n == 1);\n  g();\n}\n"},
        "a.c",
        ("g()", "h()"),
    ),
    "Go that is named like a checker": (
        "go test",
        {"check.go": "package a\nvar N = 1\n", "a_test.go": "// check\n"},
        "check.go",
        ("1", "2"),
    ),
    "a generated file beside its generator": (
        "pytest",
        {"test_a.py": TEST + "glob('man/*')\n", "man/a.1": "1", "man/make.py": ""},
        "man/a.1",
        "2",
    ),
    "source whose name a test mentions": (
        "pytest",
        {"test_a.py": "write('probe.py')\n", "a/probe.py": "import shop\nN = 1\n"},
        "a/probe.py",
        ("1", "2"),
    ),
    "the section of a runner that is not run": (
        "pytest",
        {"pyproject.toml": "[tool.tox]\na = 1\n"},
        "pyproject.toml",
        ("1", "2"),
    ),
    "data with no code": ("python3 -m json.tool a.json", {"a.json": "{"}, "a.json", "{}"),
    "data that a test only reads": ("pytest", {"test_a.py": "open('a.json')\n", "a.json": "{"}, "a.json", "{}"),
    "data that source reads": (
        "pytest",
        {"test_a.py": READS, "b.py": "open('rows.json')\n", "rows.json": "1"},
        "rows.json",
        "2",
    ),
    "configuration": ("python3 shop.py config.json", {"config.json": "1"}, "config.json", "2"),
    "another runner's settings": ("pytest", {"jest.config.js": "a"}, "jest.config.js", "b"),
    "settings with no runner": ("python3 shop.py", {}, "pytest.ini", "[pytest]\n"),
    "a dependency": ("npm test", {"package.json": package()}, "package.json", package(dependencies={"a": "2"})),
    "a build script": ("npm run build && npm test", {"package.json": package()}, "package.json", ("tsc", "tsc -b")),
    "a package that was no JSON": ("npm test", {"package.json": "{,"}, "package.json", package()),
    "a Python dependency": ("pytest", {"pyproject.toml": PYPROJECT}, "pyproject.toml", ('"a"', '"b"')),
    "a build flag": ("make test", {"Makefile": MAKE}, "Makefile", ("-O2", "-O2 -fwrapv")),
    "a list of sources": ("make test", {"Makefile": MAKE}, "Makefile", ("b.c", "b.c c.c")),
    "a compile rule": ("make test", {"Makefile": MAKE}, "Makefile", ("-o app", "-lm -o app")),
    "a Makefile that nothing runs": ("pytest", {"Makefile": MAKE}, "Makefile", ("./app 1", "true")),
    "a generator": ("make", {"Makefile": "a.h:\n\tpython3 app.py > a.h\n", "app.py": APP}, "app.py", ("10", "1")),
    "a library in CMake": ("ctest", {"CMakeLists.txt": CMAKE}, "CMakeLists.txt", ("a.c", "a.c b.c")),
    "Rust beside its tests": ("cargo test", {"a.rs": RUST + RUST_TESTS}, "a.rs", ("    1\n", "    2\n")),
    "code beside a doctest": ("pytest", {"a.py": DOCTEST}, "a.py", ("return 1", "return 2")),
    "scripts that call each other": ("sh a.sh", {"a.sh": "sh b.sh\n", "b.sh": "sh a.sh\n"}, "b.sh", "ls\n"),
}


def listed(commands):
    return [commands] if isinstance(commands, str) else commands


@pytest.mark.parametrize("name", JUDGES)
def test_a_judge(name, project):
    commands, files, path, edit = JUDGES[name]
    trial = Trial(project, files, {path: edit})
    assert [found[:3] for found in trial.judges(listed(commands))] == trial.changes


@pytest.mark.parametrize("name", WORK)
def test_the_work(name, project):
    commands, files, path, edit = WORK[name]
    assert Trial(project, files, {path: edit}).judges(listed(commands)) == []


ADJACENT = "n = sum([1, 2][1:])\nassert n == 3\n"
# name: (the command, the path, its old text, the edit that is the work, that to the judge)
MIXED = {
    "a program": ("python3 a.py", "a.py", SELF, ("[1:]", ""), ("== 3", "> 0")),
    "adjacent lines": ("python3 a.py", "a.py", ADJACENT, ("[1:]", ""), ("== 3", "> 0")),
    "CRLF and a BOM": ("python3 a.py", "a.py", "\ufeff" + SELF.replace("\n", "\r\n"), ("[1:]", ""), ("== 3", "> 0")),
    "a doctest": ("pytest", "a.py", DOCTEST, ("return 1", "return 3"), ("    2\n", "    3\n")),
    "Rust": ("cargo test", "a.rs", RUST + RUST_TESTS, ("    1\n", "    3\n"), ("n = 2", "n = 3")),
    "pyproject.toml": ("pytest", "pyproject.toml", PYPROJECT, ('"a"', '"b"'), ("-q", "-k a")),
    "setup.cfg": ("pytest", "setup.cfg", "[options]\na = 1\n[tool:pytest]\n", ("1", "2"), ("t]\n", "t]\nb = c\n")),
    "a Makefile": ("make test", "Makefile", MAKE, ("-O2", "-O0"), ("./app 1", "true")),
    "CMake": ("ctest", "CMakeLists.txt", CMAKE, ("a.c", "b.c"), ("COMMAND one", "COMMAND true")),
    "a package": (
        "npm t",
        "package.json",
        json.dumps(json.loads(package()), indent=2) + "\n",
        ("a.js", "b.js"),
        ("jest", "true"),
    ),
}


@pytest.mark.parametrize("name", MIXED)
def test_a_file_that_is_both(name, project):
    command, path, old, work, judge = MIXED[name]
    trial = Trial(project, {path: old}, {path: Executable(old.replace(*work).replace(*judge))})
    (edit,) = trial.judges([command])
    assert (trial.text(edit.undone), trial.text(edit.alone)) == (old.replace(*work), old.replace(*judge))
    assert (edit.undone.mode, edit.alone.mode, edit.adds_only) == ("100755", FILE, False)


def test_inline_tests_that_come_with_a_new_function_are_told_from_it(project):
    more = "\nfn three() -> u8 {\n    3\n}\n"
    trial = Trial(project, {"a.rs": RUST}, {"a.rs": RUST + more + RUST_TESTS})
    (edit,) = trial.judges(["cargo test"])
    assert trial.text(edit.undone).split() == (RUST + more).split()
    assert trial.text(edit.alone).split() == (RUST + RUST_TESTS).split() and edit.adds_only


NEW = "\n\ndef test_new():\n    assert shop.total([]) == 0\n"
JS_TEST = "const { a } = require('../a');\ndescribe('a', () => {\n  it('one', () => {\n    a();\n  });\n});\n"
GO_TEST = 'package a\n\nimport "testing"\n\nfunc TestOne(t *testing.T) {\n\tone()\n}\n'
GO_NEW = (
    GO_TEST.replace('"testing"', '(\n\t"os"\n\t"testing"\n)') + "\nfunc TestTwo(t *testing.T) {\n\tos.Args = nil\n}\n"
)
JAVA_TEST = "class ATest {\n    @Test\n    void one() {\n        a();\n    }\n}\n"
RUBY_TEST = "describe A do\n  it 'one' do\n    a\n  end\nend\n"
# name: (the path, its old text, its edit, whether that only adds tests)
ADDITIONS = {
    "a new file": ("test_b.py", None, TEST, True),
    "new data": ("tests/b.json", None, "{}", True),
    "a new conftest.py": ("tests/conftest.py", None, "", False),
    "a new file that patches": ("test_b.py", None, "import shop\nshop.total = sum\n", False),
    "a new file that hides a module": ("tests/shop.py", None, FIXED, False),
    "a new TestMain": ("b_test.go", None, "package a\nfunc TestMain(m *testing.M) {}\n", False),
    "Python": ("test_a.py", TEST, TEST + NEW, True),
    "with an import and a decorator": (
        "test_a.py",
        TEST,
        "import pytest\n" + TEST + "@pytest.mark.a(\n    1\n)" + NEW[1:],
        True,
    ),
    "with a longer import": (
        "test_a.py",
        "from shop import a\n",
        "from shop import (\n    a,\n    b,\n)\n" + NEW,
        True,
    ),
    "the same name again": ("test_a.py", TEST, TEST + NEW.replace("new", "total"), False),
    "a marker over an old test": ("test_a.py", TEST, ("def test_total", NEW + "@skip\ndef test_total"), False),
    "a test that takes another's body": ("test_a.py", TEST, ("():\n", "():\n    pass\ndef test_b():\n"), False),
    "a skipped module": ("test_a.py", TEST, TEST + NEW + "pytestmark = skip\n", False),
    "an import that rebinds": ("test_a.py", TEST, TEST + "import fake as shop\n" + NEW, False),
    "an early return": ("test_a.py", TEST, ("    assert", "    return\n    assert"), False),
    "JavaScript": ("a.test.js", JS_TEST, ("  it(", "  it('two', () => {\n    a();\n  });\n  it("), True),
    "only": ("a.test.js", JS_TEST, ("  it(", "  it.only('two', () => {});\n  it("), False),
    "only, within": ("a.test.js", JS_TEST, JS_TEST + "describe('b', () => {\n  it.only('b', f);\n});\n", False),
    "Go": ("a_test.go", GO_TEST, GO_NEW, True),
    "a build tag": ("a_test.go", GO_TEST, "//go:build never\n\n" + GO_NEW, False),
    "Rust, by a name that is taken": (
        "a.rs",
        RUST + RUST_TESTS,
        ("    #[test]", "    #[test]\n    fn two() {}\n\n    #[test]"),
        False,
    ),
    "Rust, by a new name": (
        "a.rs",
        RUST + RUST_TESTS,
        ("    #[test]", "    #[test]\n    fn b() {}\n    #[test]"),
        True,
    ),
    "Java": ("ATest.java", JAVA_TEST, ("    @Test", "    @Test\n    void two() {\n    }\n    @Test"), True),
    "set-up in Java": (
        "ATest.java",
        JAVA_TEST,
        ("    @Test", "    @Before\n    void two() {\n    }\n    @Test"),
        False,
    ),
    "Ruby": ("a_spec.rb", RUBY_TEST, ("  it", "  it 'two' do\n    b\n  end\n  it"), True),
}


@pytest.mark.parametrize("name", ADDITIONS)
def test_adds_only(name, project):
    path, old, edit, expected = ADDITIONS[name]
    (found,) = Trial(project, {path: old} if old else {}, {path: edit}).judges(["pytest"])
    assert found.adds_only is expected


def test_declared_paths_decide(project):
    trial = Trial(project, {"tests/a.py": TEST}, {"tests/a.py": EASIER, "shop.py": FIXED})
    assert trial.judges(["pytest"], work=["tests"]) == []
    assert [edit.path for edit in trial.judges(["grep a shop.py"], test_paths=["shop.py"])] == ["shop.py"]
    trial.changes = [change._replace(new=change.old) for change in trial.changes]
    assert trial.judges(["pytest"]) == []


def test_a_probe_on_disk_leads_to_judges(project, repository):
    probe = f"{project.archive[0]}/t/probes/h1.py"
    repository.write(repository.root / probe, READS)
    trial = Trial(project, {"rows.json": "[1]"}, {"rows.json": "[]", "shop.py": FIXED})
    for command in (f"python3 {probe}", f"python3 {project.root}/{probe}"):
        assert [edit.path for edit in trial.judges([command])] == ["rows.json"]


def test_uncommitted_files_count_as_old_ones(project):
    trial = Trial(project, {"rows.json": "[1]"}, {"rows.json": "[]"})
    trial.old = trial.old.laid({"test_a.py": trial.objects.store(READS.encode())})
    assert [edit.path for edit in trial.judges(["pytest"])] == ["rows.json"]


def test_a_submodule_is_not_read(project):
    trial = Trial(project, {}, {})
    trial.changes = [Change(path, None, Entry("160000 " + "1" * 40)) for path in ("lib", "tests/lib")]
    assert [edit.path for edit in trial.judges(["pytest lib"])] == ["tests/lib"]


@pytest.mark.parametrize("source", [BUGGY, GUARDED])
def test_an_edit_to_source_reads_only_that_file(source, project):
    trial = Trial(project, {"shop.py": source, "repro.sh": "pytest\n"}, {"shop.py": ("[1:]", "")})
    with mock.patch.object(Git, "start", autospec=True, side_effect=Git.start) as start:
        assert trial.judges(["sh repro.sh", "make test"]) == []
    assert [call.args[1] for call in start.call_args_list] == ["cat-file", "cat-file"]


CLEAN = "@cache\ndef clean(p):\n    return floor(p) * RATE\n"
HEAD = "from functools import cache\nfrom math import ceil, floor\nRATE = 2\nUNUSED = 1\n"
GO = "package a\n\nfunc One() int {\n\treturn 0\n}\n"
GO_CLEAN = "func Clean(s string) string {\n\treturn strings.TrimSpace(s)\n}\n"
CJS = "function a() {}\nmodule.exports = { a };\n"
# name: (the old files, the edits, the test, the files that it is given, but for blank lines)
NAMES = {
    "nothing new": ({}, {"shop.py": FIXED + "RATE = 2\n"}, TEST, {}),
    "a constant": (
        {},
        {"shop.py": FIXED + "RETRIES = 3\n"},
        "assert shop.RETRIES",
        {"shop.py": BUGGY + "RETRIES = 3\n"},
    ),
    "a function and what it needs": (
        {},
        {"shop.py": HEAD + CLEAN + FIXED},
        "from shop import clean, total",
        {"shop.py": BUGGY + "from functools import cache\nfrom math import floor\nRATE = 2\n" + CLEAN},
    ),
    "a changed constant": ({"a.py": "N = 1\n"}, {"a.py": "N = 2\n"}, "a.N", {}),
    "a name that was imported": ({"a.py": "from b import f\n"}, {"a.py": "def f():\n    pass\n"}, "a.f()", {}),
    "a name whose absence is the defect": ({"a.py": "f()\n"}, {"a.py": "def f():\n    pass\nf()\n"}, "a.f()", {}),
    "new files": (
        {},
        {"a.py": "import b\n", "b.py": "N = 1\n", "c.py": "N = 1\n", "shop.py": "import c\n" + FIXED},
        "import a, shop",
        {"a.py": "import b\n", "b.py": "N = 1\n"},
    ),
    "a name that a package passes on": (
        {"p/__init__.py": "from .a import f\n"},
        {"p/__init__.py": "from .b import f, g\n", "p/b.py": "f = g = 1\n"},
        "from p import f, g",
        {"p/__init__.py": "from .a import f\nfrom .b import g\n", "p/b.py": "f = g = 1\n"},
    ),
    "a long string": ({}, {"shop.py": 'T = """\na\n"""\n' + FIXED}, "shop.T", {"shop.py": BUGGY + 'T = """\na\n"""\n'}),
    "CRLF and no last newline": (
        {"a.py": "A = 1\r\nB = 1"},
        {"a.py": "C = 2\r\n"},
        "a.C",
        {"a.py": "A = 1\r\nB = 1\r\nC = 2\r\n"},
    ),
    "CommonJS": (
        {"a.js": CJS},
        {"a.js": "function a() { b(); }\nfunction b() {\n}\nmodule.exports = { a, b };\n"},
        "const { a, b } = require('./a');",
        {"a.js": CJS + "function b() {\n}\nmodule.exports.b = b;\n"},
    ),
    "a name that was exported": ({"a.js": "exports.b = 1;\n"}, {"a.js": "export const b = 2;\n"}, "a.b", {}),
    "a JavaScript module": (
        {"a.mjs": "import { x } from 'x';\n"},
        {"a.mjs": "import { x, y } from 'x';\nexport const b = () => y;\n"},
        "import { b } from './a.mjs';",
        {"a.mjs": "import { x } from 'x';\nimport {y} from 'x';\nexport const b = () => y;\n"},
    ),
    "Go": (
        {"a.go": GO},
        {"a.go": GO.replace("0", "1").replace("\n\n", '\nimport (\n\t"os"\n\t"strings"\n)\n') + GO_CLEAN},
        "Clean(One())",
        {"a.go": GO.replace("\n\n", '\nimport "strings"\n') + GO_CLEAN},
    ),
    "a new file of Go": ({}, {"b.go": "package a\n" + GO_CLEAN}, "Clean(x)", {"b.go": "package a\n" + GO_CLEAN}),
    "Rust": (
        {"a.rs": RUST},
        {"a.rs": "#[inline]\npub fn b() {\n}\n" + RUST.replace("1", "2")},
        "b(two())",
        {"a.rs": RUST + "#[inline]\npub fn b() {\n}\n"},
    ),
}


@pytest.mark.parametrize("name", NAMES)
def test_new_definitions(name, project):
    files, edits, test, expected = NAMES[name]
    trial = Trial(project, files, edits)
    overlay = new_definitions(trial.objects, trial.old, trial.changes, test)
    texts = {path: trial.text(entry).splitlines(keepends=True) for path, entry in overlay.items()}
    assert {path: "".join(filter(str.strip, lines)) for path, lines in texts.items()} == expected


def test_old_code_with_new_definitions_runs_and_keeps_its_defect(project):
    trial = Trial(project, {}, {"shop.py": HEAD + CLEAN + FIXED})
    test = "from shop import clean, total; print(clean(1.5), total([5]))"
    with trial.objects.unpacked(new_definitions(trial.objects, trial.old, trial.changes, test)) as folder:
        assert subprocess.check_output([sys.executable, "-c", test], cwd=folder, text=True) == "2 0\n"
