import pytest

from tests.units.migration import Migration


@pytest.fixture
def m(tmp_path):
    """A repository with work to do, before any topic."""
    return Migration(tmp_path)
