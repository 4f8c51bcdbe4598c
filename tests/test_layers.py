"""Imports point one way, each layer keeps to its job, and the core knows no capability."""

import ast
import json
import re
import subprocess
import sys

import pytest

from libhypo.capabilities import PACKAGES
from tests.project import ROOT

# Each part imports only from those before it, also inside functions.
CORE = [
    "suggestions",
    "errors",
    "shell",
    "stats",
    "subsets",
    "disk",
    "git",
    "scope",
    "protocol",
    "search",
    "source",
    "runs",
    "ledger",
]
CORE += ["views", "topic", "evidence", "changes", "loop", "experiments", "reports"]
ONLY = {
    "scope": {"errors", "git"},
    "protocol": {"errors", "suggestions"},
    "search": {"protocol"},
    "source": {"errors", "disk", "git"},
    "views": {"suggestions", "protocol", "ledger"},
}
CAPABILITIES = [f"capabilities.{name}" for name in PACKAGES]
INTEGRATIONS = ["integrations.hooks", "integrations.install"]
SOURCES = {
    str(path.relative_to(ROOT / "libhypo")): path.read_text()
    for path in (ROOT / "libhypo").rglob("*.py")
    if path.name != "__init__.py"
}


def part_of(module):
    return re.match(r"(?:(?:capabilities|integrations)\.)?\w+", module.replace("/", "."))[0]


def allowed(part):
    if part in CORE:
        return {part, *ONLY.get(part, CORE[: CORE.index(part)])}
    if part in CAPABILITIES:
        return {part, *CORE}
    return {*CORE, *CAPABILITIES, *INTEGRATIONS[: INTEGRATIONS.index(part) + 1]}


def imported(text):
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def files_of(part):
    return {name: text for name, text in SOURCES.items() if part_of(name) == part}


def test_every_package_has_its_place():
    assert set(map(part_of, SOURCES)) == {*CORE, *CAPABILITIES, *INTEGRATIONS}


@pytest.mark.parametrize("part", [*CORE, *CAPABILITIES, *INTEGRATIONS])
def test_layer(part):
    for name, text in files_of(part).items():
        modules = list(imported(text))
        assert {part_of(module[8:]) for module in modules if module.startswith("libhypo.")} <= allowed(part), name
        outside = {module.split(".")[0] for module in modules}
        assert outside.isdisjoint({"hypo", "rich", "argparse"}) and not re.search(r"\b(print|sys\.exit)\(", text), name
        assert "subprocess" not in outside or name == "runs/process.py", name
        assert "libhypo.git.child" not in text or name == "git/runner.py", name
        assert part not in ("protocol", "search", "views") or outside.isdisjoint(
            {"os", "time", "datetime", "random"}
        ), name


@pytest.mark.parametrize("part", [*CORE, *CAPABILITIES])
def test_a_capability_is_named_only_in_its_own_package(part):
    own = part.removeprefix("capabilities.")
    kinds = json.loads((ROOT / "libhypo/ledger/event.schema.json").read_text())["allOf"]
    shapes = [kind["then"] for kind in kinds if kind["if"]["properties"]["kind"]["const"].startswith(own + ".")]
    fields = set(re.findall(r'"(\w+)": \{', json.dumps(shapes)))  # a unit can be a "guard"
    others = "|".join(PACKAGES.keys() - {own})
    for name, text in files_of(part).items():
        strings = {str(node.value) for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant)}
        named = {string for string in strings - fields if re.fullmatch(rf"(?:{others})(?:\.\w*)?", string)}
        assert not named or name.startswith("views/zh/"), name  # the catalogue has every package's labels


def test_no_message_or_hint_is_read_as_text():
    reading = r"\.(?:message|hint)(?:\[|\.(?:split|replace|remove|\w+swith|r?partition))| in \w+\.(?:message|hint)\b"
    for path in (*(ROOT / "libhypo").rglob("*.py"), *(ROOT / "hypo").rglob("*.py")):
        assert not re.search(reading, path.read_text()), path


@pytest.mark.parametrize("module", ["solo", "closing", "start", "framing"])
def test_a_step_that_tries_no_change_loads_no_diff_library(module):
    code = f"import sys, libhypo.loop.{module}; sys.exit('pygit2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
