"""The short forms for one person."""

import shlex

import pytest

from libhypo.loop.evident_suite import evident_suite
from libhypo.protocol.ids import is_claim
from tests.project import FIXED, GREEN, ONCE, RED, python, write

CLAIM = "the first price is skipped"


def test_a_name_a_command_and_claims_are_enough(p):
    p.commit({"Makefile": f"test:\n\ttouch {p.top}/suite-ran\n"})
    failing = python("import shop; assert shop.total([1, 2]) == 3, 'the total is low'")
    status = p.json("start", "total", "--solo", ONCE, "--", *failing)
    assert status["framing"]["symptom"] == "the reproduction fails: AssertionError: the total is low"
    assert status["framing"]["success"] == "the reproduction passes"
    assert shlex.split(status["framing"]["repro"]) == failing
    assert status["suggestedSuite"] == "make test" and "suite" not in status["framing"]
    p.work = p.root / status["worktree"]
    said = p.hypo("round", "empty carts break it", "--", *GREEN).stdout
    assert said.endswith(
        'next: git hypo round "CLAIM" -- COMMAND\n  or: git hypo add CLAIM --criterion TEXT\n'
        "  or: git hypo close --abandon -m WHY\n"
    )
    assert "New directions" not in said and p.error("round", "H1", "--", *RED) == "escalation"
    assert p.error("round", "Empty carts  break it", "--", *RED) == "not-pending" and p.phase() == "escalation"
    assert p.error("round", "H99", "--", *RED, code=2) == "no-hypothesis"
    assert "empty carts" not in p.hypo("round", CLAIM, "--", *failing).stdout
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    assert p.dirt() == [] and p.statuses() == {"H1": "ruled-out", "H2": "fixed"}
    assert [subject.split()[0] for subject in p.subjects()[:4]] == [
        f"hypo-driven-ps({kind}):" for kind in ("fix", "diag", "diag", "board")
    ]
    log = p.hypo("log").stdout
    assert "the probe fails: AssertionError: the total is low" in log
    assert "the probe passes" in log
    p.hypo("verify", cwd=p.work)
    assert not (p.top / "suite-ran").exists()


def test_a_refused_claim_leaves_nothing_and_a_broken_one_goes_on(p):
    p.open("--solo", ONCE)
    for words in (("H99", "--", *RED), ("H1x", "--", *RED), (CLAIM,), (CLAIM, "--expect", "(", "--", *RED)):
        p.hypo("round", *words, code=2)
    assert [event["kind"] for event in p.events()] == ["start"]
    p.hypo("round", CLAIM, "--", "no-such-program", code=1)
    assert p.error("round", "another claim", "--", *RED) == "one-round-at-a-time"
    status = p.json("round", CLAIM, "--", *RED)
    assert [(h["status"], shlex.split(h["probe"])) for h in status["hypotheses"]] == [("confirmed", RED)]
    assert status["round"] == 1 and p.error("round", CLAIM, "--", *RED) == "one-round-at-a-time"


def test_in_a_team_a_claim_opens_a_round_and_passes_no_gate(p):
    p.open("--autonomous", ONCE)
    status = p.json("round", CLAIM, "--", *GREEN)
    assert (status["phase"], status["hypotheses"][0]["claim"]) == ("diagnosis", CLAIM)
    p.hypo("probe")
    p.hypo("verdict", "false", "-m", "it is green")
    p.review()
    p.hypo("rank", "-m", "nothing is left")
    assert p.error("round", "another claim", "--", *RED) == "escalation" and list(p.statuses()) == ["H1"]


@pytest.mark.parametrize(("is_edited", "runs"), [(False, "xx"), (True, "xxx")])
def test_round_concludes_from_the_last_probe_while_it_stands(p, is_edited, runs):
    p.open("--solo", ONCE).hypo("add", CLAIM, "--probe", "no-such-program")
    p.hypo("round", code=1)
    status = p.json("probe", "--", "sh", "-c", f"printf x >>{p.top}/runs; exit 1")
    assert status["next"]["commands"][0] == "git hypo round"
    if is_edited:
        p.write(p.work / "notes.txt", "an edit\n")
    assert p.json("round")["phase"] == "repair" and (p.top / "runs").read_text() == runs


def test_round_concludes_from_an_observation(p):
    p.open("--solo").hypo("add", CLAIM, "--criterion", "the receipt lacks it")
    p.hypo("round")
    p.hypo("probe", "--observed", "red", "--proof", p.write(p.top / "receipt.txt", "2 3\n"))
    assert p.json("round")["phase"] == "repair"


def test_the_defaults_follow_a_reproduction_that_is_mended(p):
    for words in (("--repro=false", "--", "false"), ("--", "pytest -k total")):
        assert p.error("start", "total", *words, code=2) == "usage"
    p.hypo("start", "total", ONCE, "--repro", "no-such-program", code=1)
    framing = p.json("set", "--repro", "echo 'no rate'; exit 3", "-m", "a typo")["framing"]
    assert framing["symptom"] == "the reproduction fails: no rate"
    assert framing["success"] == "the reproduction passes"


def test_a_slip_in_an_id_is_no_claim():
    assert [
        text for text in ("H99", "h01", "7", "H", "Hl", "H1x", "HH2", "H 2", "H1,H2", "R02", " ") if is_claim(text)
    ] == []
    assert all(map(is_claim, ("caching", "缓存过期", "H2 is too narrow", "utf8", "404 on login")))


@pytest.mark.parametrize(
    ("repro", "files", "suite"),
    [
        ("uv run pytest -x tests/test_a.py -k one", {}, "uv run pytest"),
        ("cd api && TZ=UTC python -m unittest a.B", {}, "cd api && TZ=UTC python -m unittest"),
        ("python -m unittest discover -s checks -k one", {}, "python -m unittest discover -s checks"),
        ("go test ./cart -run TestTotal", {}, "go test ./..."),
        ("sh -c 'npx vitest cart'", {}, "npx vitest run"),
        ("node --test cart.test.js", {}, "node --test"),
        ("ctest --test-dir build -R parse", {}, "ctest --test-dir build"),
        ("$PYTHON/pytest a.py", {}, None),
        ("pytest", {"pytest.ini": "[pytest]\n"}, None),
        ("node a.js", {"package.json": '{"scripts": {"test": "jest"}}', "yarn.lock": ""}, "yarn test"),
        ("node a.js", {"package.json": '{"scripts": {"test": "echo \\"Error: no test\\""}}'}, None),
        ("./run", {"Cargo.toml": ""}, "cargo test"),
        ("python a.py", {"tests/test_a.py": "def test_a(): pass"}, "pytest"),
        ("python a.py", {"tests/test_a.py": "class A(TestCase): pass"}, "python3 -m unittest discover -s tests"),
        ("python a.py", {"a.py": ""}, None),
    ],
)
def test_the_evident_suite(tmp_path, repro, files, suite):
    for name, content in files.items():
        write(tmp_path / name, content)
    assert evident_suite(str(tmp_path), repro) == suite
