"""Briefs, the driver and the report, where a topic has units, a trace, a trail or guardrails."""

import pytest

from tests.agents.test_driver import cast, drive, roles
from tests.agents.test_report import part, status
from tests.project import BUGGY, FIXED, ONCE, REPRO

WORKER = "cat > ~/worker; printf '%s' '{}' > shop.py; git hypo unit try"


def planned(p, *options):
    p.open("--done", REPRO, ONCE, *options)
    assert "git hypo unit add" in p.hypo("brief").stdout
    p.hypo("unit", "add", "sum every price", "--check", REPRO)
    return p


def test_agents_work_through_a_plan(p):
    cast(
        planned(p, "--rigor", "high", "--suite", "true"),
        orchestrator="git hypo close -m done",
        diagnostician=WORKER.format(FIXED) + " -m PRIVATE",
        reviewer="cat > ~/reviewer; git hypo review approve -m fine",
    )
    assert p.error("round", "--agents") == "checkpoint" and status(p) == "BLOCKED"
    assert "sum every price" in p.hypo("brief").stdout
    p.hypo("decide", "go")
    p.hypo("tell", "diagnostician", "-m", "keep the name")
    assert roles(drive(p, "--rounds", "1")) == "dr" and roles(drive(p)) == "o"
    worker, reviewer = ((p.top / "home" / name).read_text() for name in ("worker", "reviewer"))
    assert "git hypo unit try U1" in worker and "keep the name" in worker and "hypothesis" not in worker
    assert "+    return sum(prices)" in reviewer and "PRIVATE" not in reviewer
    assert p.json("brief", "diagnostician")["tells"] == []
    report = p.hypo("report").stdout
    assert status(p) == "PASS" and "VERIFIED" in part(report, "Works")
    assert "no regression" in part(report, "No regression") and "U1 VERIFIED" in p.hypo("report", "--postmortem").stdout
    p.run("bash", "-ec", part(report, "Undo").split("```")[1].removeprefix("sh"), cwd=p.work)
    assert (p.work / "shop.py").read_text() == BUGGY


def test_a_unit_that_keeps_failing(p):
    result = drive(cast(planned(p, "--autonomous"), diagnostician=WORKER.format(BUGGY + "# no\n")), code=1)
    assert (result["stopped"], roles(result), status(p)) == ("repeated-rework", "ddd", "FAIL")
    p.hypo("unit", "drop", "U1", "-m", "it cannot be done so")
    assert status(p) == "NO_GO"


def test_a_lane_gets_its_whole_contract_in_a_small_brief(p):
    long = "很长的一句话" * 200
    p.hypo("start", "why", "--symptom", long, "--non-goal", "no new API")
    assert "git hypo brief --lane LANE" in p.hypo("brief").stdout
    for lane in ("code-path", "code-path", "config-env"):
        p.hypo("add", long, "--lane", lane, "--predicts", long, "--refuted-by", long)
    p.hypo("evidence", "--for", "H3", "--source", "shop.py:2", "-m", "OTHER lane")
    p.hypo("tell", "diagnostician", "-m", "mind the logs")
    cut, whole = (p.hypo("brief", "--lane", "code-path", *more).stdout for more in ([], ["--full"]))
    commands = [line for line in whole.splitlines() if " --as lane-code-path " in line]
    assert len(cut.encode()) <= 4000 < len(whole.encode()) and commands and set(commands) <= set(cut.splitlines())
    assert "mind the logs" in cut and "no new API" in cut and "OTHER" not in whole
    assert "Best explanation" in p.hypo("brief").stdout and "Best explanation" in p.hypo("report").stdout
    p.error("brief", "reviewer", "--lane", "code-path", code=2)


def test_the_reviewer_sees_the_scan_and_the_driver_waits_for_the_user(p):
    pytest.importorskip("ast_grep_py")
    p.commit({"acceptance/cases.txt": "6\n"})
    cast(p.start("--autonomous", ONCE).confirm())
    p.write(p.work / "acceptance/cases.txt", "5\n")
    p.write(p.work / "shop.py", "def total(p):\n    try:\n        return sum(p)\n    except Exception:\n        pass\n")
    p.hypo("fix", "-m", "sum them")
    assert "shop.py:4: " in p.hypo("brief").stdout
    result = drive(p)
    assert result["stopped"] == "gate" and "git hypo decide accept acceptance/cases.txt" in result["reason"]
    p.hypo(
        "finding",
        "P2",
        "shop.py:4",
        "--class",
        "swallowed",
        "-m",
        "it hides",
        "--",
        "bash",
        "-c",
        "! grep -q except shop.py",
    )
    assert p.hypo("report", "--review").stdout.startswith("STATUS: FAIL\nSUMMARY: 1 P1, 1 P2")
    assert p.json("report", "--review")["counts"]["P2"] == 1
    p.hypo("decide", "accept", "acceptance/cases.txt", actor="user")
    assert drive(p)["state"] == "solved" and status(p) == "INCOMPLETE"
    assert all(word in part(p.hypo("report").stdout, "Risk") for word in ("it hides", "acceptance/cases.txt"))


def test_attention_ends_the_report(p):
    p.start(ONCE).hypo("trail", "add", "plan", "test H1", "it is cheap", "shop.py:2", "open", cwd=p.work)
    assert "Attention" not in p.hypo("report").stdout
    p.hypo("trail", "attention", "--model", "other-model", "--flag", "1:no run shows this", cwd=p.work)
    ending = p.hypo("report").stdout.rpartition("\n## ")[2]
    assert ending.startswith("Attention\n\nother-model\n") and "no run shows this" in ending


@pytest.mark.parametrize(("rigor", "steps"), [("low", "d"), ("high", "dr")])
def test_an_edited_acceptance_test_in_a_unit_is_a_gate(p, rigor, steps):
    p.commit({"acceptance/cases.txt": "6\n"})
    worker = "echo 5 > acceptance/cases.txt; " + WORKER.format(FIXED)
    cast(planned(p, "--autonomous", "--rigor", rigor), diagnostician=worker, reviewer="git hypo review approve -m ok")
    result, accept = drive(p), "git hypo decide accept acceptance/cases.txt"
    assert (result["stopped"], roles(result), status(p)) == ("gate", steps, "BLOCKED") and accept in result["reason"]
    assert accept in p.json("brief", "user")["commands"]
    own = p.json("brief")
    assert "Only the user can accept" in own["text"] and accept not in own["commands"]
    p.hypo(*accept.split()[2:], actor="user")
    assert drive(p, "--rounds", "1")["units"][0]["status"] == "verified"
    assert "Only the user can accept" not in p.hypo("brief").stdout


def test_each_role_is_told_its_own_part_in_a_plan(p):
    planned(p, "--autonomous").write(p.work / "shop.py", "def total(prices):\n    raise ValueError('TELLING')\n")
    p.hypo("unit", "try", code=1)
    texts = {role: p.hypo("brief", role).stdout for role in ("orchestrator", "diagnostician", "user")}
    assert [role for role, text in texts.items() if "smallest change" in text] == ["diagnostician"]
    assert "ValueError: TELLING" in texts["diagnostician"]
