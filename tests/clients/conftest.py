import pytest

from tests.clients.clients import Claude, Codex
from tests.clients.isolation import require_isolation
from tests.clients.model import Model
from tests.project import FILES, Project

require_isolation()

TEST = "from shop import total\n\n\ndef test_total():\n    assert total([1, 2, 3]) == 6\n"


@pytest.fixture
def p(tmp_path_factory):
    """The repository with the bug and its test. Codex puts sockets in the home, so the path is short."""
    return Project(tmp_path_factory.mktemp("p"), FILES | {"test_shop.py": TEST})


@pytest.fixture
def model():
    with Model() as server:
        yield server
        server.shutdown()


@pytest.fixture
def claude(p, model):
    return Claude(p, model)


@pytest.fixture
def codex(p, model):
    return Codex(p, model)


@pytest.fixture(params=["claude", "codex"])
def client(request):
    return request.getfixturevalue(request.param)
