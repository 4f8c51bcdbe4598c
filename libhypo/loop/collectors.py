"""Say how to keep the project's JavaScript test runners out of the topics' worktrees.

Their settings are programs, so they are searched as text and never run.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from libhypo.git.runner import Git, unhooked_environment
from libhypo.runs.capture import Capture
from libhypo.runs.process import execute

_SUFFIXES = ("js", "ts", "mjs", "mts", "cjs", "cts", "json")
_COMMENT = re.compile(r"(?m)^\s*/\*[\s\S]*?\*/|(?:^|\s)//.*")
_STRING = r""""[^"\n]*"|'[^'\n]*'|`[^`\n]*`"""
_NODE_OPTION = r"(?:--(?:test-reporter[\w-]*|import|require|loader) +[^-\s]\S*|-\S+)"
_NODE_TEST = re.compile(rf"\bnode(?: +{_NODE_OPTION})* +--test(?: +{_NODE_OPTION})*(?: +\./?)?(?= *(?:$|[;&|>)]|2>))")
_NODE_FILES = "/test/.*[.][cm]?js$|/test(-[^/]+)?[.][cm]?js$|[._-]test[.][cm]?js$"  # what Node 20 looks for
_NODE_SKIPS_HIDDEN = 21


def collector_advice(root: str, folder: str) -> list[str]:
    """Return a sentence for each runner that, run in `root`, would collect the tests below `folder`."""
    package: dict[str, Any] = {}
    with suppress(ValueError):
        package = _table(json.loads(_text(root, "package.json")))
    return [sentence for advise in (_jest, _vitest, _node) for sentence in advise(root, folder, package)]


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(root: str, name: str) -> str:
    with suppress(OSError), open(os.path.join(root, name), encoding="utf-8-sig", errors="replace") as file:
        return file.read()
    return ""


def _scripts(package: dict[str, Any]) -> dict[str, str]:
    return {name: line for name, line in _table(package.get("scripts")).items() if isinstance(line, str)}


def _commands(package: dict[str, Any], runner: str) -> list[str]:
    """Return what follows the runner's name in each script that runs it."""
    pattern = rf"(?:^|[\s;&|/]){runner}(?:\.m?js)?(?=$|\s)([^;&|]*)"
    return [match[1] for line in _scripts(package).values() for match in re.finditer(pattern, line)]


def _is_used(package: dict[str, Any], runner: str) -> bool:
    needs = {*_table(package.get("dependencies")), *_table(package.get("devDependencies"))}
    return runner in needs or bool(_commands(package, runner))


def _settings_file(root: str, commands: list[str], *stems: str) -> str:
    named = [name for line in commands for name in re.findall(r"\s(?:--config|-c)[= ]+['\"]?([^\s'\"]+)", line)]
    names = [*named, *(f"{stem}.config.{suffix}" for stem in stems for suffix in _SUFFIXES)]
    return next((os.path.normpath(name) for name in names if os.path.isfile(os.path.join(root, name))), "")


def _values(text: str, key: str) -> list[str] | None:
    """Return the strings that a key is set to, or None if it is not set."""
    match = re.search(rf"""\b{key}["']?\s*:\s*(\[(?:{_STRING}|[^]"'`])*\]|{_STRING}|)""", text)
    return [string[1:-1] for string in re.findall(_STRING, match[1])] if match else None


def _are_elsewhere(paths: list[str] | None) -> bool:
    """Whether there are paths or globs, and each starts with the name of a folder below the root."""
    pattern = r"(?:<rootDir>/|\./)?\w[\w.-]*(?:/|$)"
    return bool(paths) and all(re.match(pattern, path) for path in paths or () if not path.startswith("!"))


def _jest(root: str, folder: str, package: dict[str, Any]) -> Iterator[str]:
    commands = _commands(package, "jest")
    file = _settings_file(root, commands, "jest")
    if not (file or "jest" in package or _is_used(package, "jest")):
        return
    text = _COMMENT.sub("", _text(root, file)) if file else json.dumps(package.get("jest"))
    key = "modulePathIgnorePatterns"  # unlike testPathIgnorePatterns, it also keeps the haste map out
    ignored, top = _values(text, key), _values(text, "rootDir") or ["."]
    top = [os.path.normpath(os.path.join(os.path.dirname(file), top[0]))]
    if any(folder in pattern for pattern in ignored or ()) or any(key in line and folder in line for line in commands):
        return
    if _are_elsewhere(top) or _are_elsewhere(_values(text, "roots")):
        return
    pattern = json.dumps(f"<rootDir>/{folder}/")
    if ignored is not None:
        is_json = file.endswith(".json") or not file
        line, place = pattern + "," * (bool(ignored) or not is_json), f"{key} in {file or 'package.json'}"
    elif file or "jest" in package:
        line = f'"{key}": [{pattern}]' + "," * bool(re.search(r"\{\s*[^\s}]", text))
        place = f"the settings in {file}" if file else '"jest" in package.json'
    else:
        line, place = f'"jest": {{"{key}": [{pattern}]}},', "the object in package.json"
    yield f"jest also reads the copies in {folder}/; to stop that, put this line at the start of {place}: {line}"


def _vitest(root: str, folder: str, package: dict[str, Any]) -> Iterator[str]:
    commands = _commands(package, "vitest")
    file = _settings_file(root, commands, "vitest", "vite")
    if not (file.startswith("vitest") or _is_used(package, "vitest")):
        return
    text = _COMMENT.sub("", _text(root, file))
    opening = re.search(r"""\btest["']?\s*:\s*\{""", text)
    test = _own_keys(text[opening.end() :]) if opening else ""
    excluded = _values(test, "exclude")
    if folder in test or (commands and all(folder in line or re.search(r"--(dir|root)\b", line) for line in commands)):
        return
    if any(_are_elsewhere(_values(test, key)) for key in ("include", "dir", "root", "projects", "workspace")):
        return
    glob = json.dumps(f"{folder}/**")
    setting = f'exclude: ["**/{{node_modules,dist,cypress}}/**", {glob}]'  # the key replaces vitest's own list
    if excluded is not None:
        line, place = f"{glob},", f"at the start of the list test.exclude in {file}"
    elif opening:
        line, place = f"{setting},", f"at the start of `test` in {file}"
    elif file:
        line, place = f"test: {{ {setting} }},", f"at the start of the settings in {file}"
    else:
        line, place = f"export default {{ test: {{ {setting} }} }};", "in a new file, vitest.config.mjs"
    yield f"vitest also runs the tests in {folder}/; to stop that, put this line {place}: {line}"


def _own_keys(text: str) -> str:
    """Return the rest of an object, without the objects inside it: `coverage` has an `exclude` too."""
    depth, kept = 0, []
    for token in re.findall(rf"{_STRING}|[\s\S]", text):
        if (depth := depth + (token == "{") - (token == "}")) < 0:
            break
        kept += [token] * (depth == 0)
    return "".join(kept)


def _node(root: str, folder: str, package: dict[str, Any]) -> Iterator[str]:
    scripts = _scripts(package)
    name = next((name for name in sorted(scripts, key="test".__ne__) if _NODE_TEST.search(scripts[name])), "")
    has_no_script = "no test specified" in scripts.get("test", "no test specified")
    if not (name or (has_no_script and _imports_node_test(root))) or _node_version(root) >= _NODE_SKIPS_HIDDEN:
        return
    # Node 20 has no option that leaves a folder out, and later ones take no folder as an argument.
    files = f"$(find . -name node_modules -prune -o -path './{folder}' -prune -o -print | grep -E '{_NODE_FILES}')"
    script = _NODE_TEST.sub(
        lambda match: re.sub(r" +\./?$", "", match[0]) + f" {files}", scripts.get(name, "node --test")
    )
    line = f"{json.dumps(name or 'test')}: {json.dumps(script)}"
    yield (
        f"node --test before Node {_NODE_SKIPS_HIDDEN} also runs the tests in {folder}/; to stop that, "
        f'run them through this line of "scripts" in package.json: {line}'
    )


def _imports_node_test(root: str) -> bool:
    search = ("grep", "-lE", "[\"']node:test[\"']", "--", "*test*.js", "*test*.cjs", "*test*.mjs")
    return bool(Git(root, unhooked_environment()).ask(*search))


def _node_version(root: str) -> int:
    """Return the major version of the Node that runs there, or 0 if it does not say."""
    said = execute(["node", "--version"], root, os.environ, 10, Capture({}), lambda: False).capture.text()
    return int(match[1]) if (match := re.search(r"(?m)^v([0-9]+)\.", said)) else 0
