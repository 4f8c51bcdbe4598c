"""A unit may not edit a check."""

import pytest

from libhypo.evidence.check_files import CheckFiles
from libhypo.git.objects import Change
from libhypo.topic.topic import open_topic
from tests.units.migration import NEW_A

TREE = ["app.py", "check.py", "run.sh", "Makefile", "expected.txt", "conftest.py", "sub/go.sh"]
TREE += ["tests/test_a.py", "tests/test_b.py", "tests/data.json"]
ALL_TESTS = "conftest.py tests/test_a.py tests/test_b.py tests/data.json"
OWN = {
    "python check.py app.py": "check.py",
    "A=1 timeout 5 python3 -u -X dev 'check.py' 2>&1 | tail": "check.py",
    "python -m check": "check.py",
    "uv run check.py": "check.py",
    "./run.sh app.py": "run.sh",
    "bash -ec 'cd sub && sh go.sh'": "sub/go.sh",
    "bash -o pipefail -e run.sh": "run.sh",
    "make lint": "Makefile",
    "grep -q new app.py tests/test_a.py": "",
    "! git grep -q old -- app.py": "",
    "python -m py_compile app.py": "",
    "mypy app.py": "",
    "python -c 'import app' app.py": "",
    "python app.py | grep -q 6": "",
    'test "$(python app.py)" = 6': "",
    'test "$(python check.py)" = ok': "check.py",
    "python app.py | diff - expected.txt": "expected.txt",
    "pytest -q tests/test_a.py::test_one": "conftest.py tests/test_a.py tests/data.json",
    "python -m unittest tests.test_a.Case": "conftest.py tests/test_a.py tests/data.json",
    "pytest --cov app.py tests": ALL_TESTS,
    "python -m pytest -k new": ALL_TESTS,
    "go test ./...": ALL_TESTS,
    "npm test": ALL_TESTS,
}


def test_which_files_are_a_checks_own(m, in_process):
    m.commit(dict.fromkeys(TREE, ""))
    topic = open_topic(str(m.begin().work))
    for command, expected in OWN.items():
        own = CheckFiles(topic, {"command": command})
        assert [path for path in TREE if own.is_edited_by(Change(path, "old", "new"))] == expected.split(), command
    suite = CheckFiles(topic, {"command": "pytest"})
    assert not suite.is_edited_by(Change("tests/test_new.py", None, "new"))
    assert suite.is_edited_by(Change("tests/conftest.py", None, "new"))
    assert suite.is_edited_by(Change("tests/test_a.py", "old", None))


def test_an_edit_to_the_check_takes_a_change_of_its_own(m):
    m.begin().add("a")
    m.edit(a="fresh\n")
    m.write(m.work / "check.sh", 'grep -q fresh "$1"\n')
    assert m.error("unit", "try") == m.error("unit", "try", "--path", "a.txt") == "check-edited"
    assert m.json("unit", "set", "U1", "-m", "the word is fresh")["unit"]["before"]["outcome"] == "red"
    assert (m.subjects()[0], m.last_source()) == ("hypo-driven-ps(check): U1 check", ["check.sh"])
    m.edit(a="wrong\n")
    m.attempt(code=1)
    assert ("fresh" in (m.work / "check.sh").read_text(), m.dirt()) == (True, [])
    m.edit(a="fresh\n")
    m.attempt()
    assert m.last_source() == ["a.txt"]
    m.verify()


def test_a_test_written_before_the_plan_is_committed_with_it(m):
    m.begin().write(m.work / "check.sh", 'grep -qx new "$1"\n')
    m.edit(notes="older work\n")
    m.add("a")
    assert (m.last_source(), m.dirt()) == (["check.sh"], [" M notes.txt"])
    m.edit(a=NEW_A)
    m.attempt()
    assert m.last_source() == ["a.txt"]


def test_a_unit_may_not_bring_the_tests_that_pass_it(m):
    m.begin()
    assert m.json("unit", "add", "move a", "--check", "python -m unittest")["unit"]["flag"] == "broken"
    test = "import unittest\nclass A(unittest.TestCase):\n    def test(self): assert 'new' in open('a.txt').read()\n"
    m.write(m.work / "test_a.py", test)
    m.edit(a=NEW_A)
    assert m.attempt(code=1) == ("INCONCLUSIVE", "never-failed")
    m.hypo("unit", "set", "U1", "-m", "here is its test")
    assert (m.attempt(), m.last_source()) == (("VERIFIED", "turned-green"), ["a.txt"])


def test_a_check_may_fail_by_importing_what_is_not_there_yet(m):
    assert m.begin().json("unit", "add", "make it", "--check", "python -c 'import fresh'")["unit"]["flag"] is None
    m.write(m.work / "fresh.py", "")
    assert m.attempt() == ("VERIFIED", "turned-green")


def test_a_check_that_was_gutted_on_the_record_verifies_nothing(m):
    m.begin().add("a")
    m.edit(a="wrong\n")
    m.write(m.work / "check.sh", "true\n")
    m.hypo("unit", "set", "U1", "-m", "simpler")
    assert m.attempt(code=1) == ("INCONCLUSIVE", "already-passes")


@pytest.mark.parametrize("script", ["done.sh", "other.sh"])
def test_other_checks_are_frozen_too(m, script):
    m.begin().add("a")
    m.write(m.work / "other.sh", "false\n")
    m.hypo("unit", "add", "other", "--check", "sh other.sh")
    assert (m.last_source(), m.source_dirt()) == (["other.sh"], [])
    m.edit(a=NEW_A)
    m.write(m.work / script, "true\n")
    assert m.error("unit", "try") == "check-edited"


@pytest.mark.parametrize("place", ["outside", "probes"])
def test_a_check_that_no_patch_covers_is_frozen(m, place):
    m.begin()
    script = m.write((m.top if place == "outside" else m.folder / "total-probes") / "own.sh", "grep -q new a.txt\n")
    m.hypo("unit", "add", "move a", "--check", f"sh {script}")
    m.edit(a="wrong\n")
    m.write(script, "true\n")
    assert m.error("unit", "try") == "check-edited"


def test_the_user_can_correct_what_is_read_from_the_command(m):
    m.write(m.root / "app.sh", "false\n")
    m.commit({})
    m.begin().hypo("unit", "add", "run", "--check", "sh app.sh", "--check-path", "notes.txt")
    m.write(m.work / "app.sh", "true\n")
    assert "--subject app.sh" in m.hypo("unit", "try", code=3).stderr
    m.hypo("unit", "set", "U1", "--subject", "app.sh", "-m", "it is the program")
    m.edit(notes="edited\n")
    assert m.error("unit", "try") == "check-edited"
    m.edit(notes="notes\n")
    assert m.attempt() == ("VERIFIED", "turned-green")


@pytest.mark.parametrize("check", ["pytest -q -c ci.ini", "pytest -q > out.log"])
def test_a_gutted_test_is_refused_whatever_file_the_command_names(m, check):
    m.commit({"ci.ini": "[pytest]\n", ".gitignore": "out.log\n", "tests/test_a.py": "def test_a(): assert False\n"})
    m.begin().hypo("unit", "add", "pass it", "--check", check)
    m.write(m.work / "tests/test_a.py", "def test_a(): pass\n")
    assert m.error("unit", "try") == "check-edited"
