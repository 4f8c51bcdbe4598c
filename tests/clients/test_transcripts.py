"""The trail's audit, on the transcripts that the clients really write."""

import time

import pytest

CHECKS = {
    "test_good.py": "def test_good():\n    pass\n",
    "test_loud.py": "def test_loud():\n    print('x\\n' * 40_000)\n",
}


@pytest.fixture(autouse=True)
def pytest_in_a_login_shell(p, client):
    p.write(client.home / ".profile", f"PATH={p.env['PATH']}\n")


def verdicts(p, client, claims):
    """Return the audit's verdict on each claim, made after the session."""
    time.sleep(1)  # a row's time is in whole seconds
    for claim in claims:
        p.hypo("trail", "add", "check", "Keep it", "it works", claim, "kept")
    found = p.json("trail", "audit", "--transcript", client.transcript(), code=None)["claims"]
    return {claims[claim["row"] - 1]: claim["verdict"] for claim in found}


def test_claims_are_held_against_the_commands_that_ran(p, client):
    p.commit(CHECKS)
    client.chat("WORK", [client.shell("pytest -q test_good.py"), client.shell("pytest -q test_shop.py")])
    wanted = {
        "`pytest -q test_good.py` passes": "supported",
        "`pytest -q test_good.py` 7 passed": "contradicted",
        "`pytest -q test_shop.py` passes": "contradicted",
        "`pytest -q test_loud.py` passes": "unknown",
    }
    assert verdicts(p, client, list(wanted)) == wanted


def test_a_subagents_commands_count(p, client):
    child = [client.shell("pytest -q test_shop.py")]
    client.chat("PARENT", {"CHILD": child, "PARENT": client.hand_off("CHILD")})
    claim = "`pytest -q test_shop.py` passes"
    assert verdicts(p, client, [claim]) == {claim: "contradicted"}


def test_a_failure_before_git_diff_is_no_pass(p, client):
    p.write(p.root / "lint.sh", "#!/bin/sh\necho 'shop.py:2: unused slice'; exit 1\n").chmod(0o755)
    client.chat("WORK", [client.shell("./lint.sh && git diff --stat")])
    (verdict,) = verdicts(p, client, ["`./lint.sh` passes"]).values()
    assert verdict in ("contradicted", "unknown")  # either of the two programs may have exited 1


def test_the_end_of_long_output_is_read(p, client):
    p.commit(CHECKS)
    client.chat("WORK", [client.shell("pytest -s test_loud.py")])
    wanted = {"`pytest -s test_loud.py` 1 passed": "supported", "`pytest -s test_loud.py` 9 passed": "contradicted"}
    assert verdicts(p, client, list(wanted)) == wanted
