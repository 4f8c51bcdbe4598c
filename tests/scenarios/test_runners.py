"""A fix is judged rightly through the real test runners, and their projects do not notice the tool."""

import shutil

import pytest

from tests.project import ONCE, Project

GO = {"go.mod": "module m\ngo 1.21\n"}
NODE = {"package.json": "{}"}
ROWS = "def test_rows(subtests):\n for n in 1, 2:\n  with subtests.test(n=n):\n   m.check(n)\n"


def go(body):
    return f'package m\nimport ("testing"; "time")\nvar _ = time.Now\nfunc TestA(t *testing.T) {{ {body} }}\n'


def go_code(body):
    return f"package m\nfunc F() {{ {body} }}\n"


# name: the command, the files, the edit, and the error of the fix
FIXES = {
    "a crash outside any test": (
        "go test ./...",
        GO | {"m.go": go_code('go panic("no")'), "m_test.go": go("F(); time.Sleep(time.Second / 10)")},
        {"m.go": go_code('print("no newline")')},
        None,
    ),
    "a subtest that is always skipped": (
        "go test ./...",
        GO | {"m.go": go_code('panic("no")'), "m_test.go": go('F(); t.Run("db", func(t *testing.T) { t.Skip() })')},
        {"m.go": go_code("")},
        None,
    ),
    "a name that holds the values": (
        "pytest",
        {
            "m.py": "N = 1\n",
            "test_m.py": "import m, pytest\n@pytest.mark.parametrize('n', [m.N])\ndef test_n(n): assert n > 1",
        },
        {"m.py": "N = 2\n"},
        None,
    ),
    "the failing subtest is skipped": (
        "pytest",
        {"m.py": "def check(n): assert n < 2\n", "test_m.py": f"import m\n{ROWS}"},
        {"m.py": "import pytest\ndef check(n): n < 2 or pytest.skip()\n"},
        "test-weakened",
    ),
    "the code ends pytest": (
        "pytest",
        {"m.py": "def f(): assert 0\n", "test_m.py": "import m\ndef test_f(): m.f()\n"},
        {"m.py": "import os\ndef f(): os._exit(0)\n"},
        "broken-run",
    ),
    "the code ends mocha": (
        "mocha t.js",
        NODE | {"m.js": "exports.f = () => require('assert')(0)", "t.js": "it('f', () => require('./m').f())"},
        {"m.js": "exports.f = () => process.exit(0)"},
        "broken-run",
    ),
}


def project(tmp_path, files, command):
    if not shutil.which(program := command.split()[0]):
        pytest.skip(f"{program} is not installed")
    p = Project(tmp_path, files)
    p.env["GOCACHE"] = str(tmp_path.parent / "go")
    return p


@pytest.mark.parametrize("name", FIXES)
def test_a_fix(name, tmp_path):
    command, files, edits, error = FIXES[name]
    p = project(tmp_path, files, command).start("--solo", ONCE, repro=command)
    p.hypo("round", "H2", "--", *command.split())
    for path, content in edits.items():
        p.write(p.work / path, content)
    assert p.json("fix", "-m", "mend it", code=None).get("error", {}).get("code") == error


ARGV = "it('a', () => require('assert').deepEqual(process.argv.filter((word) => word.includes('libhypo')), []))"
OWN = "module.exports = (results) => (require('fs').writeFileSync('own', ''), results)"
UNNOTICED = {
    "jest -i": NODE | {"a.test.js": ARGV},
    "mocha a.js": NODE | {"a.js": ARGV},
    "jest && test -f own": {
        "package.json": '{"jest": {"testResultsProcessor": "./own.js"}}',
        "own.js": OWN,
        "a.test.js": "it('a', () => {})",
    },
    "vitest run --globals && test -f own": NODE
    | {
        "vitest.config.mjs": "export default {test: {reporters: ['junit'], outputFile: 'own'}}",
        "a.test.js": "it('a', () => {})",
    },
    "go version && sh check.sh": GO
    | {"m_test.go": go("t.Log(`error`)"), "check.sh": "go test >log\nif grep -q error log; then exit 1; fi\n"},
}


@pytest.mark.parametrize("command", UNNOTICED)
def test_what_passes_in_a_shell_is_green(command, tmp_path):
    assert (
        project(tmp_path, UNNOTICED[command], command).open().json("probe", "--", "sh", "-c", command)["outcome"]
        == "green"
    )


def test_a_long_diff_is_cut_down_to_what_differs(tmp_path):
    rows = "const rows = (last) => Object.fromEntries([...'abcdefghijklmnopqrst'].map((k) => [k, k < 't' ? 0 : last]))"
    files = NODE | {"a.test.js": f"{rows}\nit('a', () => expect(rows(4242)).toEqual(rows(4141)))"}
    excerpt = project(tmp_path, files, "jest").open().json("probe", "--", "jest")["run"]["excerpt"]
    assert "4141" in excerpt and "4242" in excerpt
