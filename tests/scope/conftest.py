import os

import pytest


@pytest.fixture(params=["git", "other git"])
def each_git(request, monkeypatch):
    """HYPO_TEST_OTHER_GIT is the folder of a second git, such as a current one."""
    if request.param == "other git":
        folder = os.environ.get("HYPO_TEST_OTHER_GIT")
        if not folder:
            pytest.skip("needs a second git, in the folder HYPO_TEST_OTHER_GIT")
        monkeypatch.setenv("PATH", folder + os.pathsep + os.environ["PATH"])
