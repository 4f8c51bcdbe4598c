"""Name the command that evidently runs all of a project's tests. It is only ever suggested."""

import os
import shlex
from collections.abc import Iterator
from glob import glob

from libhypo import shell
from libhypo.ledger import files
from libhypo.views.runs import command_text

_FOR_ALL = {"go test": ["./..."], "vitest": ["run"]}  # what a runner needs to run every test, once
_PLACES = ("--test-dir", "-s", "--start-directory", "--manifest-path")  # options that say where the tests are
_PYTEST = ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini")
_PYTHON_TESTS = ("test_*.py", "tests/test_*.py", "test/test_*.py")
_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn"}
_MANIFESTS = {
    "Cargo.toml": "cargo test",
    "go.mod": "go test ./...",
    "mvnw": "./mvnw test",
    "pom.xml": "mvn test",
    "gradlew": "./gradlew test",
}


def _of_command(repro: str) -> Iterator[str]:
    """Yield each test runner's call in a command, started in the same way, but with no test singled out."""
    for folder, command in shell.walk(repro):
        words = command.words
        if not (call := shell.find_runner(shell.unwrap(words))):
            continue
        whole = [*words[: len(words) - len(call.arguments)], *_FOR_ALL.get(call.name, ())]
        if call.name == "node --test":
            whole.append("--test")
        whole += ["discover"] * ("discover" in call.arguments[:1])
        for option, value in zip(call.arguments, call.arguments[1:], strict=False):
            whole += [option, value] if option in _PLACES and (option != "-s" or "discover" in whole) else []
        place = os.path.normpath(folder)
        if not any("$" in word or "`" in word for word in (place, *whole)):  # quoting would change its meaning
            yield ("" if place == "." else f"cd {shlex.quote(place)} && ") + command_text(whole)


def _of_files(folder: str) -> Iterator[str]:
    """Yield what the project's files say runs its tests, its own task first."""

    def has(name: str) -> bool:
        return os.path.isfile(os.path.join(folder, name))

    if files.mentions(folder, ("Makefile", "makefile", "GNUmakefile"), rb"(?m)^test *:(?!=)"):
        yield "make test"
    if files.mentions(folder, ["package.json"], rb'"scripts"\s*:\s*\{(?s:.*?)"test"\s*:\s*"(?!echo )'):
        yield next((tool for lock, tool in _LOCKS.items() if has(lock)), "npm") + " test"
    yield from (command for name, command in _MANIFESTS.items() if has(name))
    tests = [name for pattern in _PYTHON_TESTS for name in sorted(glob(pattern, root_dir=folder))]
    is_set_up = has("conftest.py") or files.mentions(folder, _PYTEST, rb"(?m)^\[(?:tool[.:])?pytest\b")
    if is_set_up or not all(files.mentions(folder, [name], rb"\bTestCase\b") for name in tests):
        yield "pytest"
    elif tests:
        place = os.path.dirname(tests[0])
        yield "python3 -m unittest" + (f" discover -s {place}" if place and not has(f"{place}/__init__.py") else "")


def evident_suite(folder: str, repro: str) -> str | None:
    """Return the suite of a reproduction that runs in `folder`. None if nothing shows one, or it is the same."""
    try:
        suite = next(_of_command(repro), None) or next(_of_files(folder), None)
    except OSError:  # a file that cannot be read shows nothing
        return None
    return None if suite == repro.strip() else suite
