"""After a crash, a try is whole or absent. In a ledger from a clone, no claim passes without its runs."""

import os
import random
import shutil
import sys

import pytest

from libhypo.ledger.codec import seal
from tests.project import ROOT
from tests.units.migration import NEW_A


@pytest.mark.parametrize("text", [NEW_A, "wrong\n"], ids=["kept", "reverted"])
def test_a_killed_try(m, text):
    """HYPO_TEST_FAULTS=1000 tries every point."""

    def outcome():
        m.verify()
        source = m.git("diff", "main", "HEAD", "--", ":!docs", cwd=m.work)
        return m.units(), m.text("a"), m.text("notes"), m.dirt(), source, len(list(m.folder.rglob("*.patch")))

    m.begin().edit(notes="older work\n")
    m.add("a")
    m.edit(a=text, extra="more\n")
    shutil.copytree(m.root, m.top / "saved", symlinks=True)
    faulty = (sys.executable, ROOT / "tests/scenarios/faulty.py", "kill")
    count = int(m.run(*faulty, 0, "unit", "try", code=None).stdout.split()[-1])
    whole = outcome()
    points = random.Random(1).sample(range(1, count), min(count - 1, int(os.environ.get("HYPO_TEST_FAULTS", 2))))
    print(len(points), "faults of", count - 1)
    for point in points:
        shutil.rmtree(m.root)
        shutil.copytree(m.top / "saved", m.root, symlinks=True)
        m.run(*faulty, point, "unit", "try", code=-9)
        if m.units() == {"U1": "pending"}:
            m.hypo("unit", "try", code=None)
        m.hypo("commit")
        assert outcome() == whole, point


def test_verify_names_a_forged_step(m):
    m.begin().add("a")
    m.edit(a="wrong\n")
    m.attempt(code=1)
    honest, last = m.ledger.read_bytes(), m.events()[-1]
    close = {"ending": "solved", "message": "", "monitoring": "", "runs": []}
    for kind, data, reason in (
        ("units.try", last["data"] | {"result": "verified"}, "evidence-does-not-hold"),
        ("units.try", last["data"] | {"unit": 7}, "not there"),
        ("units.try", last["data"] | {"runs": [last["id"]]}, "is no run"),
        ("units.carry", {"unit": 1, "of": last["id"]}, "not-settled"),
        ("units.drop", {"unit": 1, "message": " "}, "no-reason"),
        ("units.predicate", {"runs": [], "message": "", "files": []}, "not there"),
        ("close", close, "units-open"),
    ):
        m.ledger.write_bytes(honest + seal([last["id"]], last["time"], "forger", kind, data)[1])
        done = m.hypo("verify", cwd=m.work, code=1)
        assert reason in done.stdout + done.stderr
        assert m.hypo("unit", code=None).returncode in (0, 4)
