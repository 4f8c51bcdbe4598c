"""git hypo isolate, on real repositories and with a real pytest."""

import json
import re
import sys

import pytest

from libhypo.errors import UsageError
from libhypo.experiments.variables import parse_environment
from tests.causes.histories import names, searched, sh
from tests.project import Project, python

PYTEST = [sys.executable, "-m", "pytest", "-q"]
IGNORE = {".gitignore": "__pycache__/\n.pytest_cache/\n*.out\n"}


def spaced(*lines):
    """Line 10 * i + 1 is lines[i], so each edit is a hunk."""
    return "".join(line + "\n" * 10 for line in lines)


def shown_command(p, *words, **options):
    return p.hypo("isolate", *words, **options).stdout.rpartition("to see it fail: ")[2].strip().strip("`")


class TestHunks:
    def test_a_cause_comes_with_the_definitions_that_it_needs(self, tmp_path):
        old = {"a.py": spaced("import b", "X = 0", "Y = 0", "Z = 0"), "b.py": spaced("K = 0", "L = 0"), "gone": ""}
        p = Project(tmp_path, old | IGNORE)
        p.write(p.root / "a.py", spaced("import b", "X = b.two()", "Y = b.ONE", "Z = 1"))
        p.write(p.root / "b.py", spaced("ONE = 1", "def two(): return 2"))
        p.write(p.root / "new.bin", b"\0")
        (p.root / "gone").unlink()
        command = python("import a; assert a.X < 2")
        found = searched(p, "isolate", "hunks", "--once", "--output", tmp_path / "patch", "--", *command)
        use, definition = ({"name": f"{path}:11", "path": path, "line": 11} for path in ("a.py", "b.py"))
        assert found["causes"] == [use, definition | {"brokenWithout": True}]
        p.git("stash", "-u")
        p.git("apply", tmp_path / "patch")
        assert "AssertionError" in p.run(*command, code=1).stderr

    @pytest.mark.parametrize("ending", ["\n", "\r\n"])
    def test_the_bad_pin_among_its_neighbours(self, tmp_path, ending):
        p = Project(tmp_path, {"lock": "".join(f"p{i}==1{ending}" for i in range(12))} | IGNORE)
        p.write(p.root / "lock", "".join(f"p{i}==2{ending}" for i in ("new", *range(11))))
        words = ["--once", "--setup", "cp lock installed.out", *sh("! grep -q p7==2 installed.out")]
        assert names(searched(p, "isolate", "hunks", *words)) == ["lock:9"]

    @pytest.mark.parametrize("which", [["--commit", "HEAD~1"], ["--base", "HEAD~2"]])
    def test_the_tests_of_a_committed_change_are_no_cause(self, tmp_path, which):
        p = Project(tmp_path, {"app.sh": spaced("a=0", "b=0")})
        p.commit({"app.sh": spaced("a=1", "b=1"), "check.sh": ". ./app.sh; test $b = 0", "README.md": "b"})
        p.commit({"later": ""})
        assert names(searched(p, "isolate", "hunks", *which, "--", "sh", "check.sh")) == ["app.sh:11"]

    def test_a_script_that_the_command_runs_is_searched_and_a_test_only_if_asked(self, tmp_path):
        p = Project(tmp_path, {"app.sh": "true\n", "check.sh": "true\n"})
        for name in ("app.sh", "check.sh"):
            p.write(p.root / name, "true\nfalse\n")
        words = ["isolate", "hunks", "--once"]
        assert names(searched(p, *words, "--", "sh", "app.sh")) == ["app.sh:2"]
        assert searched(p, *words, "--", "sh", "check.sh", code=1)["result"] == "no-change"
        assert names(searched(p, *words, "--source", "check.sh", "--", "sh", "check.sh")) == ["check.sh:2"]

    def test_a_stale_build_does_not_mislead(self, tmp_path):
        p = Project(tmp_path, {"a": spaced("0", "0", "0")} | IGNORE)
        p.write(p.root / "a", spaced("1", "bug", "1"))
        script = "test -f a.out || cp a a.out; ! grep -q bug a.out"
        assert names(searched(p, "isolate", "hunks", "--once", *sh(script))) == ["a:11"]


def suite(victim, **more):
    tests = "".join(f"def test_{i}(): shared.SEEN.add({i}); assert {i} != 2\n" for i in range(12))
    files = {"test_a.py": tests, "test_v.py": f"def test_victim(): assert {victim}\n"} | more
    return {name: "import shared\n" + text for name, text in files.items()} | {"shared.py": "SEEN = set()"} | IGNORE


class TestTests:
    VICTIM = "test_v.py::test_victim"

    def isolate(self, p, *words, **options):
        return p.json("isolate", "tests", self.VICTIM, "--once", *words, **options)

    def test_two_are_needed_whatever_else_fails(self, tmp_path):
        p = Project(tmp_path, suite("not {4, 9} <= shared.SEEN"))
        command = shown_command(p, "tests", self.VICTIM, "--once", "--", *PYTEST, "-x", "-n2")
        assert command.endswith(f"-n0 test_a.py::test_4 test_a.py::test_9 {self.VICTIM}")
        assert "1 failed, 2 passed" in p.run("sh", "-c", command, code=1).stdout

    def test_a_shuffled_order_is_kept(self, tmp_path):
        shuffle = (
            "import os\ndef pytest_collection_modifyitems(items):\n"
            "    if not os.path.exists('once.out'): items.reverse(); open('once.out', 'w')\n"
        )
        more = {"conftest.py": shuffle, "test_z.py": "def test_late(): shared.SEEN.add(99)"}
        assert names(self.isolate(Project(tmp_path, suite("99 not in shared.SEEN", **more)))) == [
            "test_z.py::test_late"
        ]

    def test_an_import_pollutes(self, tmp_path):
        p = Project(tmp_path, suite("99 not in shared.SEEN", **{"test_z.py": "shared.SEEN.add(99)"}))
        assert self.isolate(p)["causes"] == [{"name": "test_z.py", "imported": True}]

    def test_a_file_pollutes_and_the_victim_needs_an_ignored_one(self, tmp_path):
        victim = "open('needed.out') and not __import__('os').path.exists('left.out')"
        p = Project(tmp_path, suite(victim, **{"test_a.py": "def test_a(): open('left.out', 'w')\ndef test_b(): pass"}))
        p.write(p.root / "needed.out", "")
        assert names(searched(p, "isolate", "tests", self.VICTIM, "--once")) == ["test_a.py::test_a"]

    def test_no_polluter_is_invented(self, tmp_path):
        p = Project(tmp_path, suite("0"))
        assert self.isolate(p, code=1)["result"] == "no-change"
        assert self.isolate(p, "--", "true", code=2)["error"]["code"] == "not-pytest"
        assert self.VICTIM in p.json("isolate", "tests", "test_victim", code=2)["error"]["hint"]


class TestEnv:
    def test_one_is_set_and_one_is_not_and_no_value_is_told(self, p):
        good = p.write(p.top / "good", p.run("env", env={"MODE": "a\nb", "API_TOKEN": "good-0123456789"}).stdout)
        p.open()
        here = {"API_TOKEN": "here-9876543210", "NOISE": "db.internal"}
        script = 'echo "$API_TOKEN $NOISE"; test -n "$MODE" || test "${API_TOKEN%%-*}" != here'
        done = p.hypo("--json", "isolate", "env", "--good", good, *sh(script), env=here)
        assert json.loads(done.stdout)["causes"] == [
            {"name": "API_TOKEN", "state": "changed"},
            {"name": "MODE", "state": "unset"},
        ]
        told = done.stdout + done.stderr + "".join(file.read_text() for file in p.render().rglob("*.*"))
        assert "isolate env" in told and not re.search("0123456789|9876543210|db.internal", told)

    @pytest.mark.parametrize(
        "text", ["A=1\nB=x\ny z\nC=\n", "\r\nA=1\r\n\r\nB=x\r\ny z\r\nC=\r\n\r\n", "A=1\0B=x\ny z\0C=\0"]
    )
    def test_the_forms_of_the_file(self, text):
        assert parse_environment("good", text.encode()) == {"A": "1", "B": "x\ny z", "C": ""}

    @pytest.mark.parametrize("text", [b"", b'declare -x A="1"\n', b'{"A": "1"}'])
    def test_another_file_is_refused(self, text):
        with pytest.raises(UsageError, match="not the output of env"):
            parse_environment("good", text)


class TestLines:
    BOTH = sh('test "$(grep -cxE "it.s 3|item 40" "$HYPO_ITEMS")" != 2')

    @pytest.mark.parametrize(("start", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
    def test_two_lines_and_the_command_that_shows_them(self, p, start, ending):
        p.write(p.root / "list", start + ending.join(["it's 3", "", *(f"item {i}" for i in range(60))]))
        found = searched(p, "isolate", "lines", "list", "--output", p.top / "out", *self.BOTH)
        assert found["causes"] == [{"name": "it's 3", "line": 1}, {"name": "item 40", "line": 43}]
        assert (p.top / "out").read_text() == "it's 3\nitem 40\n"
        assert not p.run("sh", "-c", shown_command(p, "lines", "list", "--once", *self.BOTH), code=1).stderr

    def test_an_empty_list_may_mean_everything(self, p):
        p.write(p.root / "list", "a\nb\nc\n")
        script = 'test -s "$HYPO_ITEMS" && ! grep -q b "$HYPO_ITEMS"'
        assert names(p.json("isolate", "lines", "list", "--once", *sh(script))) == ["b"]
        assert p.json("isolate", "lines", "list", "--once", "--", "false", code=1)["result"] == "no-change"

    def test_line_endings_may_be_the_cause(self, p):
        p.write(p.root / "list", "a\nb\r\nc\n")
        assert names(p.json("isolate", "lines", "list", "--once", *sh('! grep -q "\r" "$HYPO_ITEMS"'))) == ["b"]

    def test_a_spent_budget_gives_a_set_that_fails(self, p):
        p.write(p.root / "list", "".join(f"item {i}\n" for i in range(100)))
        found = p.json("isolate", "lines", "list", "--once", "--budget", "4", *sh('! grep -q 20 "$HYPO_ITEMS"'), code=1)
        assert found["result"] == "undecided" and "item 20" in names(found) and len(found["causes"]) <= 26


@pytest.mark.parametrize(
    ("words", "error"),
    [
        ("lines", "usage"),
        ("hunks notes.txt", "usage"),
        ("env", "usage"),
        ("lines notes.txt --base HEAD", "usage"),
        ("lines absent", "no-file"),
        ("lines notes.txt --output notes.txt", "bad-path"),
        ("lines notes.txt --output no/folder", "bad-path"),
        ("lines ../wide", "bad-text"),
        ("lines ../old-mac", "bad-text"),
        ("lines ../long", "too-many"),
        ("lines /dev/null", "no-items"),
        ("hunks --output shop.py", "bad-path"),
        ("hunks", "no-items"),
        ("hunks --commit HEAD", "no-parent"),
    ],
)
def test_bad_input(p, words, error):
    p.write(p.top / "wide", "a\n".encode("utf-16"))
    p.write(p.top / "old-mac", "a\rb\r")
    p.write(p.top / "long", "a\n" * 100_001)
    assert p.error("isolate", *words.split(), "--", "false", code=2) == error
