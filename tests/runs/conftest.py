import os

import pytest

from libhypo.git.checkout import open_checkout
from libhypo.runs.redact import Redactor
from libhypo.runs.runner import Runner
from libhypo.runs.workspace import WorkspacePool
from libhypo.source.store import SourceStore


@pytest.fixture
def store(p, in_process):
    return SourceStore(open_checkout(str(p.root)), ("records",))


@pytest.fixture
def pool(store):
    pool = WorkspacePool(store, 2)
    yield pool
    pool.close()


@pytest.fixture
def runner(pool):
    return Runner(pool, Redactor(os.environ, pool.store.root))
