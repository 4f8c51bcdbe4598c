"""Imports point one way, and each layer keeps to its job."""

import ast
import re

import pytest

from tests.project import ROOT

# Each package imports only from those before it.
ORDER = ["errors", "git", "scope", "protocol", "capabilities", "runs", "ledger", "views", "topic", "loop"]
ORDER += ["trail", "guard", "units", "trace", "agents", "hooks", "install"]
ONLY = {"scope": {"errors", "git"}, "protocol": {"errors"}, "runs": {"protocol"}}
ONLY["views"] = {"protocol", "capabilities", "ledger"}
# Where the loop gives a capability its say. These imports stand inside functions.
CALLS_UP = {
    "capabilities.py": {"views"},  # for a type
    "topic/writing.py": {"trail"},
    "loop/verify.py": {"trail"},
    "loop/review.py": {"guard"},
    "loop/controls.py": {"guard"},
    "loop/start.py": {"units"},
    "loop/framing.py": {"units"},
    "loop/closing.py": {"units"},
}
FILES = sorted(str(path.relative_to(ROOT / "libhypo")) for path in (ROOT / "libhypo").rglob("*.py"))


def imported(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def packages(nodes):
    return {name.split(".")[1] for name in imported(nodes) if name.startswith("libhypo.")}


@pytest.mark.parametrize("package", ORDER)
def test_layer(package):
    allowed = {package, *ONLY.get(package, ORDER[: ORDER.index(package)])}
    for name in (name for name in FILES if re.split(r"[/.]", name)[0] == package):
        text = (ROOT / "libhypo" / name).read_text()
        tree = ast.parse(text)
        assert packages(tree.body) <= allowed, name
        assert packages(ast.walk(tree)) <= allowed | CALLS_UP.get(name, set()), name
        outside = {module.split(".")[0] for module in imported(ast.walk(tree))}
        assert outside.isdisjoint({"hypo", "rich", "argparse"}) and not re.search(r"\b(print|sys\.exit)\(", text), name
        assert "subprocess" not in outside or name == "runs/process.py", name
        assert "libhypo.git.child" not in text or name == "git/runner.py", name
        assert package not in ("protocol", "views") or outside.isdisjoint({"os", "time", "datetime", "random"}), name


def test_every_package_has_its_place():
    assert {re.split(r"[/.]", name)[0] for name in FILES} == {*ORDER, "__init__"}
