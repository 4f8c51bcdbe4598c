"""The recipes of docs/hooks-and-ci.md, as written."""

import json
import shutil

import pytest
import yaml

from tests.examples import block
from tests.project import ROOT

PAGE = "docs/hooks-and-ci.md"


@pytest.fixture
def p(p):
    p.git("init", "--bare", p.top / "remote")
    p.git("remote", "add", "origin", p.top / "remote")
    p.git("push", "origin", "main")
    p.git("switch", "-c", "feature")
    p.commit({"good one.sh": "true\n", "notes.txt": None})
    return p


def test_plain_hook(p):
    p.write(p.root / ".git/hooks/pre-push", block(PAGE, "A plain pre-push hook")).chmod(0o755)
    p.git("push", "origin", "feature")
    p.commit({"bad.sh": "if\n", "z.sh": "true\n"})
    assert "bad.sh" in p.run("git", "push", "origin", "feature", code=1).stderr
    p.git("push", "origin", ":feature")


def test_pre_commit_framework(p):
    """The shipped hooks, taken from the environment of the tests so that nothing is downloaded."""
    shipped = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}
    p.run("pre-commit", "validate-manifest", ROOT / ".pre-commit-hooks.yaml")
    chosen = yaml.safe_load(block(PAGE, "The pre-commit framework"))["repos"][0]["hooks"]
    hooks = [shipped[hook["id"]] | hook | {"language": "system"} for hook in chosen]
    p.git("switch", "main")
    p.commit({".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": hooks}]})})
    p.run("pre-commit", "install", "-t", "pre-push")
    said = p.git("push", "origin", "feature")
    assert '"good one.sh"' in said and said.count("Passed") == 3


@pytest.mark.parametrize(
    ("manager", "file", "place"), [("husky", ".husky/pre-push", 0), ("lefthook", "lefthook.yml", 1)]
)
def test_hook_managers(p, manager, file, place):
    if not shutil.which(manager):
        pytest.skip(f"{manager} is not installed")
    p.commit({file: block(PAGE, "husky and lefthook", place)})
    p.run(manager, *["install"] * (manager == "lefthook"))
    done = p.run("git", "push", "origin", "feature")
    assert '"head":"refs/heads/feature"' in done.stdout + done.stderr


def test_stacked_branches(p):
    p.git("branch", "parent")
    p.commit({"child": ""})
    assert p.run("bash", "-ec", block(PAGE, "Stacked branches")).stdout.splitlines()[1:] == ["child"]


def test_ci_script_in_a_shallow_checkout(p):
    p.git("push", "origin", "feature")
    p.git("clone", "--depth=1", "--branch=feature", (p.top / "remote").as_uri(), clone := p.top / "ci")
    assert "git fetch --unshallow" in p.run("git", "change-scope", "--base=origin/main", cwd=clone, code=2).stderr
    done = p.run("bash", "-c", block(PAGE, "A CI script"), cwd=clone, env={"BASE": "main"})
    assert done.stdout.startswith("good one.sh\nnotes.txt\n")
