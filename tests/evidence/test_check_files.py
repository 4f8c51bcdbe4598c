"""Only a test runner's own operands narrow the tests that belong to a check."""

import os

import pytest

from libhypo import shell
from libhypo.evidence.check_files import OUTSIDE, CheckFiles, named_files
from libhypo.runs.reporting import named_reports
from libhypo.topic.topic import open_topic
from tests.units.migration import Migration

A, B, C = TESTS = ["tests/test_a.py", "tests/unit/test_b.py", "pkg/c_test.go"]
TREE = [*TESTS, "app.py", "ci.ini", "ci.js", "out.log", "in.sql", "manage.py", "my check.py", "run", "bin/test"]
ALL = " ".join(TESTS)
COVERED = {
    # An option's value
    "pytest -c ci.ini": f"{ALL} ci.ini",
    "pytest -qcci.ini": f"{ALL} ci.ini",
    f"pytest --config-file=ci.ini {A}": f"{A} ci.ini",
    "pytest --rootdir tests/unit": ALL,
    "pytest -o pkg -p pkg --basetemp pkg": ALL,
    "pytest --junitxml out.log --log-file out.log": ALL,
    f"pytest --deselect {A} --ignore tests/unit": ALL,
    "python -m unittest discover -s tests/unit -t pkg": ALL,
    "cd pkg && python -m unittest discover -s ../tests/unit": f"{B} {C}",
    "npx jest --config ci.js --outputFile out.log": f"{ALL} ci.js",
    "npx vitest run -c ci.js --dir tests/unit": f"{ALL} ci.js",
    f"mocha --config ci.js -c {A}": f"{A} ci.js",
    f"node --test --import ./ci.js {A}": f"{A} ci.js",
    "go test -coverprofile out.log": ALL,
    "go test -coverprofile out.log -v ./pkg": C,
    "npm test -- --config=ci.js": f"{ALL} ci.js",
    "tox -c ci.ini": f"{ALL} ci.ini",
    # A redirection
    "pytest > out.log": ALL,
    "pytest 2>>out.log <in.sql": ALL,
    "pytest &> 'out.log' tests/unit": B,
    "pytest 2>&1 | tee out.log": ALL,
    f"pytest {A} 2>&1 >out.log": A,
    "sh -c 'pytest -q >out.log'": ALL,
    # In doubt
    f"pytest --new-option {A}": ALL,
    f"jest --testPathIgnorePatterns {A} {B}": ALL,
    "pytest --new-option ci.ini": f"{ALL} ci.ini",
    "pytest app.py": f"{ALL} app.py",
    f"pytest {A} --doctest-modules app.py": ALL,
    f"jest --findRelatedTests app.py {A}": ALL,
    f"pytest {A} tests/unit/*.py": ALL,
    f"pytest {A} $(cat list)": ALL,
    "jest pkg": ALL,
    '(cd pkg; ls); cd "$ROOT"; pytest': ALL,
    # A selection
    f"timeout 9 uv run pytest -xq --tb short -n 2 {A}::test_one": A,
    f"docker run image pytest -k x {A} {C}": f"{A} {C}",
    f"npm test -- {A}": A,
    "pytest pkg": C,
    "(cd tests; ls); cd pkg; pytest": C,
    # Other ways to start one
    "hatch run test": ALL,
    "python manage.py test": f"{ALL} manage.py",
    "bash <<E\npytest\nE": ALL,
    "sh bin/test": "bin/test",
    "python < app.py": "app.py",
}
NAMED = {
    f"A=1 python -u app.py>out.log&&pytest '{A}::test[a b]'": ["app.py", A],
    "./run < in.sql; ./bin/test": ["run", "in.sql"],
    "bash -c \"node 'ci.js'\" | tail": ["ci.js"],
    "python -c \"exec(open('app.py').read())\"": ["app.py"],
    "jest --config='ci.js' --x=app.py ci.ini gone.py": ["ci.js"],
    "sh <<E\npython app.py\nE": ["app.py"],
    "python 'my check.py'": ["my check.py"],
}


@pytest.fixture
def topic(tmp_path, in_process):
    project = Migration(tmp_path)
    project.commit(dict.fromkeys(TREE, ""))
    return open_topic(str(project.begin().work))


def test_which_files_a_runner_covers(topic):
    found = {command: " ".join(filter(CheckFiles(topic, {"command": command}).covers, TREE)) for command in COVERED}
    assert found == COVERED


def test_the_scripts_that_a_command_names(topic, tmp_path):
    assert {command: list(named_files(topic, {"command": command})) for command in NAMED} == NAMED
    (tmp_path / "own.sh").touch()
    assert list(named_files(topic, {"command": ["sh", f"{tmp_path}/own.sh", "sh app.py"]})) == [OUTSIDE + "own.sh"]


@pytest.mark.parametrize(
    ("command", "reports"),
    [
        ("pytest --junitxml=a.xml; cd d && pytest --junit-xml 'b c.xml'>log", {"/t/w/a.xml", "/t/w/d/b c.xml"}),
        ("(cd d; make); PYTEST_ADDOPTS='-q --junitxml=/a.xml' tox -- --junitxml b.xml", {"/a.xml", "/t/w/b.xml"}),
        (["sh", "-c", "cd .. && pytest --junitxml=a.xml"], {"/t/a.xml"}),
        ("pytest --junitxml # --junitxml=a.xml", set()),
    ],
)
def test_where_a_commands_own_reports_go(command, reports):
    assert {
        os.path.normpath(path) for found in shell.walk(command, "/t/w") for path in named_reports(*found)
    } == reports
