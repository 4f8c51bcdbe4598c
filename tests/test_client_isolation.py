"""The tests with real clients start none outside their namespace."""

import sys

import pytest

from tests.clients.clients import VERSIONS, Claude, Codex
from tests.project import ROOT


@pytest.mark.parametrize("client", [Claude, Codex])
def test_no_client_is_set_up_here(p, client):
    with pytest.raises(RuntimeError, match="not a network namespace"):
        client(p, None)


def test_pytest_alone_is_refused(p):
    done = p.run(sys.executable, "-m", "pytest", "--collect-only", "tests/clients", cwd=ROOT, code=4)
    assert "make test-clients" in done.stderr


def test_it_says_so_where_no_namespace_can_be_made(p):
    done = p.run(sys.executable, "-m", "tests.clients.isolation", "--check", cwd=ROOT, env={"PATH": ""}, code=1)
    assert "the real clients are not tested" in done.stderr


@pytest.mark.parametrize("page", ["agents.md", "client-hooks.md"])
def test_the_docs_name_the_versions_that_are_tested(page):
    assert "Claude Code {} and Codex {}".format(*VERSIONS.values()) in (ROOT / "docs" / page).read_text()
