import os
from unittest import mock

import pytest

pytest.register_assert_rewrite("tests.project")

from tests.project import Project, private_environment  # noqa: E402

pytest_plugins = ["tests.skips"]


@pytest.fixture
def p(tmp_path):
    """The repository with the bug, before any topic."""
    return Project(tmp_path)


@pytest.fixture
def in_process(tmp_path):
    """Give library calls the same private home as the commands get."""
    with mock.patch.dict(os.environ, private_environment(tmp_path.resolve() / "home"), clear=True):
        yield
