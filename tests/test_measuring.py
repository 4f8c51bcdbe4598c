"""`make coverage` measures our commands, and nothing that they run."""

import sys

from tests.project import python


def test_only_our_commands_load_coverage(p):
    imported = p.hypo("--version", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert ("coverage.control" in imported) == ("tests.measuring" in sys.modules)
    probe = python("import sys; assert 'coverage' not in sys.modules and sys.gettrace() is None")
    assert p.open().json("probe", "--", *probe)["outcome"] == "green"
