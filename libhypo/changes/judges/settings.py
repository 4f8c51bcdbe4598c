"""Know the files that tell a test runner what to do, and the judge's part of those that also say how to build."""

import json
import os
import re
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from libhypo.changes.judges.outline import BOM, lines_of, outline
from libhypo.changes.judges.parts import Edit, Parts, by_hunks, by_sections, unique
from libhypo.changes.judges.tasks import Makefile, package_of

_PYTHON = "pytest|py.test|tox|nox|nose|hatch|unittest|manage.py"
# A file's name, and the programs that read it.
_SETTINGS = {
    r"conftest\.py|\.?pytest\.(?:ini|toml)|\.coveragerc": _PYTHON,
    r"tox\.(?:ini|toml)": "pytest|py.test|tox",
    r"noxfile\.py": "nox",
    r"(?:site|user)customize\.py": "",
    r"jest\.(?:config|setup)\..+": "jest|react-scripts",
    r"vitest\.(?:config|workspace|setup)\..+": "vitest",
    r"\.mocharc(?:\.\w+)?|mocha\.opts": "mocha",
    r"(?:ava|playwright|cypress|karma)\.conf(?:ig)?\.\w+": "ava|playwright|cypress|karma",
    r"\.(?:tap|nyc|c8)rc.*": "tap|nyc|c8",
    r"\.rspec": "rspec|rake",
    r"phpunit(?:\.dist)?\.xml(?:\.dist)?": "phpunit|pest|composer|artisan",
    r"nextest\.toml": "cargo",
    r"CTest(?:Custom|Config)\.cmake": "ctest|make",
}
_TEST_SECTION = (
    r"tool$|(?:tool[.:])?(?:pytest|tox|nox|coverage|nosetests|testenv)\b|test$|profile\.test\b"
    r"|tool\.(?:hatch\.envs\.[\w-]+\.scripts|pdm\.scripts|poe\.tasks|taskipy)\b"
)
_PACKAGE_KEYS = ("jest", "mocha", "ava", "vitest", "tap", "nyc", "c8", "jasmine")
_CMAKE = r"(?i)(?:\w*_)?test(?:s|ing)?(?:_\w+)? *\(|(?:\w+ *= *)?\w+ *\([^ ,)]*test|\w*test\w* *\+?="
_GRADLE = r"""test *\{|tasks\b.*\b[tT]est\b"""
# A file that is a judge only in the statements that match, and the programs that read it.
_STATEMENTS = {
    r"CMakeLists\.txt|.*\.cmake|meson\.build": (_CMAKE, "cmake|ctest|make|meson|ninja"),
    r"vite\.config\.\w+": (r"test *:", "vitest"),
    r"Rakefile": (r"(?i)(?:task|rake::|rspec::|minitest::).*(?:test|spec|default)", "rake"),
    r"build\.gradle(?:\.kts)?": (_GRADLE, "gradle"),
    r"pom\.xml": (r"<(?:skip\w*|maven\.test\.\w+|testFailureIgnore|excludes?|excludedGroups)>", "mvn"),
}
_CARGO = r"(?:(?:doc)?test|autotests|harness|debug-assertions|overflow-checks) *="
Uses = Callable[[str], bool]  # whether a check runs a program that a pattern matches


def is_setting(path: str, is_used: Uses = lambda _: True) -> bool:
    """Whether a file is all settings of a test runner, and of one that is used."""
    name = os.path.basename(path)
    return any(re.fullmatch(file, name) and (not by or is_used(by)) for file, by in _SETTINGS.items())


def is_makefile(path: str) -> bool:
    return re.fullmatch(r"(?i)(?:gnu)?makefile(?:\.\w+)?|.*\.mk|\.?justfile", os.path.basename(path)) is not None


def _test_sections(is_used: Uses, text: str) -> dict[str, range]:
    lines = lines_of(text)
    heads = [
        (n, head[1]) for n, line in enumerate(lines) if (head := re.match(r"\s*\[+([^\],]+)\]+\s*(?:[#;]|$)", line))
    ]
    found: dict[str, range] = {}
    for (start, name), (end, _) in zip(heads, [*heads[1:], (len(lines), "")], strict=False):
        while not lines[end - 1].strip():
            end -= 1
        is_idle = re.search(r"\b(?:tox|testenv)\b", name) and not is_used("tox")
        if re.match(_TEST_SECTION, re.sub(r"""["' ]""", "", name)) and not is_idle:
            found[unique(name, found)] = range(start, end)
    return found


def _by_lines(old: str, new: str, judging: Callable[[str], Collection[int]]) -> Parts | None:
    """Split by the hunks that touch a line which judges, or that compile the assertions out."""
    was, now, old_lines, new_lines = judging(old), judging(new), lines_of(old), lines_of(new)

    def is_judge(edit: Edit) -> bool:
        disables = sum("DNDEBUG" in new_lines[n] for n in edit.added) > sum(
            "DNDEBUG" in old_lines[n] for n in edit.removed
        )
        return disables or any(n in was for n in edit.removed) or any(n in now for n in edit.added)

    return by_hunks(old, new, is_judge)


def _by_statements(pattern: str, old: str, new: str) -> Parts | None:
    def judging(text: str) -> set[int]:
        code = outline(text, "script")
        return {line for start, _ in code.matching(pattern, as_written=True) for line in code.statement(start)}

    return _by_lines(old, new, judging)


def _with_keys(host: dict[str, Any], donor: dict[str, Any], keys: Collection[str]) -> dict[str, Any]:
    merged = host | {key: donor[key] for key in keys if key in donor}
    return {key: value for key, value in merged.items() if key in donor or key not in keys}


def package_parts(old: str, new: str, is_used: Uses, is_judge: Callable[[str], bool]) -> Parts | None:
    """Split an edit to a package.json. `is_judge` is asked about each script that differs."""
    was, now = package_of(old), package_of(new)
    if was is None or now is None:
        return None
    before, after = was.get("scripts", {}), now.get("scripts", {})
    keys = [key for key in _PACKAGE_KEYS if was.get(key) != now.get(key) and is_used(f"{key}|react-scripts")]
    scripts = [name for name in before | after if before.get(name) != after.get(name) and is_judge(name)]

    def mixed(host: dict[str, Any], donor: dict[str, Any]) -> str:
        package = _with_keys(host, donor, keys)
        if scripts:
            package["scripts"] = _with_keys(host.get("scripts", {}), donor.get("scripts", {}), scripts)
        written = BOM * new.startswith(BOM) + json.dumps(package, indent=2) + "\n"
        return old if package == was else new if package == now else written

    return Parts(mixed(now, was), mixed(was, now)) if keys or scripts else None


def build_file_parts(path: str, old: str, new: str, is_used: Uses) -> Parts | None:
    """Split an edit to a file that says both how to build and how to test. None for any other file or edit."""
    name, parts, readers = os.path.basename(path), None, ""
    sections = partial(_test_sections, is_used)
    if is_makefile(path):
        readers = "just" if "just" in name.lower() else "g?make"
        parts = _by_lines(old, new, lambda text: set(range(len(lines_of(text)))) - Makefile(text).building_lines())
        parts = Parts(old, new) if parts and not (old and new) else parts  # half of one could hide another
    elif name in ("pyproject.toml", "setup.cfg"):
        parts, readers = by_sections(old, new, sections, lambda *_: None), f"{_PYTHON}|pdm|poe|task"
    elif name == "Cargo.toml":
        parts, readers = by_sections(old, new, sections, partial(_by_statements, _CARGO)), "cargo"
    for file, (pattern, programs) in _STATEMENTS.items():
        if re.fullmatch(file, name) and old and new:
            parts, readers = _by_statements(pattern, old, new), programs
    return parts if parts and is_used(readers) else None
