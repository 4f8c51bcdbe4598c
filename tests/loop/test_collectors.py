"""The advice comes just when a real runner collects the worktrees, and its line stops that and nothing else."""

import json
import os
import shutil

import pytest

from libhypo.loop.collectors import collector_advice
from tests.project import Project

FOLDER, WORKTREE = ".worktrees", ".worktrees/hypo-driven-ps-total"
NOTE = "appendFileSync(process.env.RAN, %s + '\\n')"
TESTS = {
    "jest": {"src/a.test.js": f"test('a', () => require('fs').{NOTE % '__filename'})\n"},
    "vitest": {
        "src/a.test.mjs": f"import fs from 'fs'\ntest('a', () => fs.{NOTE % 'import.meta.url'})\n",
        "dist/a.test.mjs": "throw 'built'\n",
    },
    "node": dict.fromkeys(
        ("src/a.test.js", "test/deep/b.js", "test-c.cjs"),
        f"require('node:test')('a', () => require('fs').{NOTE % '__filename'})\n",
    ),
}
SCRIPTS = {"jest": "jest --no-watchman", "vitest": "vitest run --globals", "node": "node --test"}
JEST, VITEST, PACKAGE = "jest.config.js", "vitest.config.mjs", "package.json"


def package(script, **more):
    return json.dumps({"name": "shop", "scripts": {"test": script} if script else {}, **more})


def project(tmp_path, runner, files):
    shutil.which(runner) or pytest.skip(f"{runner} is not installed")
    return Project(tmp_path, {PACKAGE: package(SCRIPTS[runner]), ".gitignore": FOLDER} | TESTS[runner] | files)


def ran(p, cwd):
    """Whether each test that ran there was in the worktree, and whether the runner had a complaint."""
    script = json.loads((cwd / PACKAGE).read_text())["scripts"].get("test", "node --test")
    p.write(p.top / "ran", "")
    done = p.run("sh", "-c", script, cwd=cwd, env={"RAN": str(p.top / "ran")}, code=None)
    places = sorted(WORKTREE in line for line in (p.top / "ran").read_text().splitlines())
    return places, bool(done.returncode) or "collision" in done.stdout + done.stderr


def check(p, count, file, edit):
    """`edit` puts the advised line into the text of `file`. Without one, there must be nothing to stop."""
    p.git("worktree", "add", "-q", WORKTREE)
    advice, alone = collector_advice(str(p.root), FOLDER), ([False] * count, False)
    assert len(advice) == (ran(p, p.root) != alone) == bool(edit)
    if edit:
        sentence, _, line = advice[0].partition(": ")
        assert file in sentence
        path = p.root / file
        p.commit({file: edit(path.read_text() if path.exists() else "", line)})
        p.git("merge", "-q", "main", cwd=p.root / WORKTREE)
        assert ran(p, p.root) == alone and ran(p, p.root / WORKTREE) == ([True] * count, False)
        assert collector_advice(str(p.root), FOLDER) == []


def after(opening):
    return lambda text, line: text.replace(opening, f"{opening}\n{line}\n", 1)


@pytest.mark.parametrize(
    ("file", "text", "opening"),
    [
        (PACKAGE, package(SCRIPTS["jest"]), "{"),
        (PACKAGE, package(SCRIPTS["jest"], jest={}), '"jest": {'),
        (PACKAGE, package(SCRIPTS["jest"], jest={"modulePathIgnorePatterns": []}), "["),
        (PACKAGE, package(SCRIPTS["jest"], jest={"testPathIgnorePatterns": ["<rootDir>/.worktrees"]}), '"jest": {'),
        (JEST, "module.exports = {\n  // roots: ['src'],\n  verbose: true }", "{"),
        (JEST, "module.exports = { modulePathIgnorePatterns: ['/[b]uild/'], roots: ['<rootDir>'] }", "["),
        (JEST, "module.exports = { roots: ['<rootDir>/src'] }", None),
        ("jest.config.json", '{"rootDir": "src"}', None),
    ],
)
def test_jest(tmp_path, file, text, opening):
    check(project(tmp_path, "jest", {file: text}), 1, file, opening and after(opening))


@pytest.mark.parametrize(
    ("file", "text", "opening"),
    [
        (VITEST, "", ""),
        ("vite.config.mjs", "export default { base: '/' }", "{"),
        (VITEST, "export default { test: { coverage: { include: ['src/**'], exclude: ['x'] } } }", "test: {"),
        (VITEST, "export default { test: { exclude: ['**/dist/**'] } }", "["),
        (VITEST, "export default { test: { include: ['src/**/*.test.{js,mjs}'] } }", None),
    ],
)
def test_vitest(tmp_path, file, text, opening):
    p = project(tmp_path, "vitest", {file: text} if text else {})
    check(p, 1, file, None if opening is None else after(opening))


@pytest.mark.parametrize(
    ("major", "script", "count", "collects"),
    [
        (20, "node --test", 3, True),
        (20, "true && node --no-warnings --test --test-reporter spec . && true", 3, True),
        (20, "", 3, True),
        (20, "node --test --test-reporter=spec src", 1, False),
        (22, "node --test", 3, False),
    ],
)
def test_node(tmp_path, monkeypatch, major, script, count, collects):
    def use(major):
        folder = os.environ.get(f"HYPO_TEST_NODE_{major}") or pytest.skip(f"Node {major} is not installed")
        monkeypatch.setenv("PATH", folder, os.pathsep)
        return os.environ["PATH"]

    use(major)
    p = project(tmp_path, "node", {PACKAGE: package(script)})
    check(p, count, PACKAGE, collects and (lambda _, line: f'{{"scripts": {{{line}}}}}'))
    if collects:
        p.env["PATH"] = use(22)
        assert ran(p, p.root) == ([False] * count, False)


@pytest.mark.parametrize("text", [None, "{", "[]", '{"scripts": {"test": 1}}', package("mocha --jest-like")])
def test_other_projects_get_no_advice(p, text):
    p.commit({PACKAGE: text} if text else {})
    assert collector_advice(str(p.root), FOLDER) == []
