"""The scan of two versions, which a proof asks for."""

import sys

import pytest

from libhypo.capabilities.guard.capability import CAPABILITY
from libhypo.git.objects import Change
from libhypo.topic.project import open_project

HIDES = "try:\n    load()\nexcept Exception:\n    pass\n"


@pytest.mark.parametrize("has_parser", [True, False])
@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("shop.py", HIDES, [3]),
        ("tool", "#!/usr/bin/env python3\n" + HIDES, [4]),
        ("old.py", "import os\n" + HIDES, []),
        ("notes.txt", HIDES, None),
        ("tests/test_shop.py", HIDES, None),
    ],
)
def test_it_reads_the_changes_and_not_the_worktree(path, text, lines, has_parser, p, in_process, monkeypatch):
    """`lines` is None where there is nothing to scan."""
    p.commit({"old.py": HIDES})
    p.write(p.root / "stray.py", HIDES.replace("load", "save"))
    if not has_parser:
        monkeypatch.setitem(sys.modules, "ast_grep_py", None)
    with open_project(str(p.root), {}) as project:
        old, objects = project.sources.at("HEAD"), project.sources.objects
        change = Change(path, old.entries(objects, [path])[path], objects.store(text.encode()))
        found = CAPABILITY.hidden_errors(project, old, [change])
    if has_parser or lines is None:
        assert [one[:2] for one in found] == [(path, line) for line in lines or ()]
        assert all(": except Exception" in one[2] for one in found)
    else:
        assert found is None
