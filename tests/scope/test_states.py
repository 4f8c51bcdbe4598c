"""In every state, change-scope gives the right answer or an honest refusal, and writes nothing."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.project import obeying_permissions
from tests.scope import states_of_files, states_of_git, states_of_places  # noqa: F401  (they fill SCENARIOS)
from tests.scope.repos import SCENARIOS, Unsupported, environment

TOOL = Path(sys.executable).with_name("git-change-scope")


def files(top):
    return {
        path: (path.stat().st_ino, path.stat().st_mode & 0o400 and path.read_bytes())
        for path in top.rglob("*")
        if path.is_file() and "lfs" not in path.parts  # git-lfs stores what its filter cleans
    }


@pytest.mark.parametrize("name", sorted(SCENARIOS))
def test_state(name, tmp_path, each_git):
    top = tmp_path.resolve()
    try:
        case = SCENARIOS[name](top)
    except Unsupported as reason:
        pytest.skip(str(reason))
    before, command = files(top), [TOOL, *case.args]
    done = subprocess.run(
        obeying_permissions(*command) if case.non_root else command,
        cwd=case.cwd,
        env=environment(top) | case.env,
        capture_output=True,
        timeout=120,
    )
    assert files(top) == before
    assert not [marker for marker in case.must_not_exist if marker.exists()]
    if done.returncode:
        assert case.refusal, done.stderr
        assert not done.stdout and done.stderr.startswith(b"error: ") and b"\nhint: " in done.stderr
        return
    assert case.expected is not None, f"it should refuse: {case.refusal}"
    report = json.loads(done.stdout)
    assert report["paths"] == case.expected
    assert case.merge_base in (None, report["resolved"]["mergeBaseSha"])
