"""`git hypo round --agents`, with the settings that docs/agents.md gives."""

import fcntl
import sys

from tests.clients.clients import PATIENCE
from tests.clients.solution import STEPS
from tests.examples import block
from tests.project import FIXED


def brief_in(phase):
    return rf"(?m)^- Topic \S+ (?:R\S+ )?{phase}(?![\w-])"


def cast(p, client):
    p.run("bash", "-ec", block("docs/agents.md", "The driver", ["claude", "codex"].index(client.name)))


def test_a_whole_topic(p, client, model):
    cast(p, client)
    p.open("--autonomous", "--once", "--repro", "pytest -q", "--suite", "pytest -q")
    script = STEPS | {"diagnosis": ["echo OWN $(pytest --version)", *STEPS["diagnosis"]]}
    model.follow({brief_in(phase): [*map(client.shell, steps), f"did {phase}"] for phase, steps in script.items()})
    result = p.json("round", "--agents", timeout=6 * PATIENCE)
    digests = [done["digest"] for done in result["handOffs"]]
    assert digests == [[f"did {phase}"] for phase in STEPS]
    assert (result["state"], result["uncommittedSteps"]) == ("solved", 0)
    assert "H1 is fixed" in model.heard() and "is recorded, but not committed" not in model.heard()
    assert "OWN pytest" in model.heard()  # the role has the virtual environment, whatever its shell
    assert "**PASS**" in p.hypo("report").stdout
    p.run("sh", "-c", result["waysOn"]["merge"])
    assert (p.root / "shop.py").read_text() == FIXED
    p.hypo("verify")


def test_a_hand_off_that_times_out_leaves_no_probe_running(p, client, model):
    """The probe holds a lock while it lives, which shows through a sandbox's own process ids."""
    cast(p, client)
    p.start("--autonomous", "--once").hypo("round", "H2")
    holder = (
        "import fcntl, time; fcntl.flock(f := open('lock', 'w'), fcntl.LOCK_EX); open('began', 'w'); time.sleep(900)"
    )
    probe = client.shell(f'git hypo probe -- {sys.executable} -c "{holder}"')
    model.follow({brief_in("diagnosis"): [probe]})
    for seconds in (10, 30, 120):  # a slow machine needs longer to get as far as the probe
        assert p.error("round", "--agents", "--timeout", seconds, code=1) == "timeout"
        if (p.work / "began").exists():
            break
    assert (p.work / "began").exists()
    p.run(sys.executable, "-c", f"import fcntl; fcntl.flock(open('lock'), {fcntl.LOCK_EX})", cwd=p.work, timeout=60)
