"""Tiers are earned, and sources are what they say."""

import subprocess

import pytest

from libhypo.capabilities.trace.excerpts import redacted_excerpt
from libhypo.runs.redact import Redactor
from tests.project import GREEN, RED
from tests.trace.tracing import LANES, begin, observe, order, refusal, step


def test_a_tier_is_earned(p):
    begin(p, lanes=LANES[:1])
    head = p.git("rev-parse", "HEAD").strip()
    board = p.folder.relative_to(p.work) / "total-board.md"
    for words in (
        "--tier 1",
        "--tier 1 --source shop.py:2",
        "--tier 2",
        "--tier 2 --source shop.py:3",
        "--tier 2 --source https://example.invalid/a",
        "--tier 2 --source 0123456789abcdef",
        f"--tier 2 --source {board}:1",
        "--tier 2 --source docs/",
        "--tier 3 --source shop.py:2 --source ./shop.py:2",
        "--tier 3 --source shop.py:2 --source shop.py:1-2",
        "--tier 3 --source shop.py:2 --source shop.py",
        "--tier 3 --source shop.py:2 --source nowhere.py:1",
        f"--tier 3 --source {head} --source {head[:8]} --source main",
        "--tier 3 --source https://example.invalid/a --source http://example.invalid/a/#b",
    ):
        assert refusal(p, "evidence", f"--for H1 {words}") == "tier-not-earned", words
    for tier, words in (
        (6, ""),
        (4, "--tier 4"),
        (2, "--tier 2 --source shop.py:2"),
        (2, f"--tier 2 --source {head[:7]}"),
        (3, "--tier 3 --source shop.py:1 --source shop.py:2"),
        (3, "--tier 3 --source main --source https://example.invalid/a"),
    ):
        assert observe(p, f"--for h01 {words}")["tier"] == tier
    for folder in (p.root, p.work):
        source = observe(p, "--for H1 --source HEAD", cwd=folder)["sources"][0]
        assert source["pointer"] == p.git("rev-parse", "HEAD", cwd=folder).strip()
    assert "example.invalid/a (not checked)" in p.hypo("trace").stdout
    p.hypo("verify", cwd=p.work)


def test_bad_input(p):
    begin(p, lanes=LANES[:1])
    for words in ("", "--for H9", "--for H1 --against H1", "--for H1 --tier 7", "--for one", "--withdraw E1"):
        refusal(p, "evidence", words, code=2)
    assert p.error("evidence", "--for", "H1", code=2) == "no-text"
    said = p.hypo("evidence", "--for=H1", "--tier=2", "--source=shop.py:9", "-m", "x", code=3).stderr
    assert "the file has 2 lines" in said
    kept = observe(p, "--for H1 --source shpo.py:2")
    assert kept["sources"][0]["kind"] == "unresolved" and "does not resolve" in kept["notes"][0]


def test_tier_one_takes_a_run_or_a_proof(p):
    begin(p, lanes=LANES[:1])
    p.hypo("probe", "--", *RED)
    p.hypo("probe", "--", "no-such-program", code=1)
    good, broken = (event["id"][:8] for event in p.events("run"))
    assert refusal(p, "evidence", f"--for H1 --tier 1 --source {broken}") == "tier-not-earned"
    output = p.events("run")[0]["data"]["output"]["path"]
    assert refusal(p, "evidence", f"--for H1 --tier 3 --source {good} --source {output}") == "tier-not-earned"
    p.hypo("proof", p.write(p.top / "capture.txt", "one\ntwo\n"), "--purpose", "logs")
    proof = p.events("proof")[0]
    filed = proof["data"]["files"][0]["path"]
    for pointer in (
        good,
        f"run:{good.upper()}",
        proof["id"][:8],
        "capture.txt",
        p.top / "capture.txt",
        p.folder / filed,
    ):
        assert observe(p, f"--for H1 --tier 1 --source {pointer}")["tier"] == 1
    assert observe(p, "--for H1 --tier 1 --source capture.txt:2")["sources"][0]["text"] == "two"
    p.write(p.root / "capture.txt", "another file of that name\n")
    assert refusal(p, "evidence", "--for H1 --tier 1 --source capture.txt") == "tier-not-earned"


def test_a_withdrawn_run_stops_earning(p):
    begin(p, "--autonomous", lanes=LANES[:1])
    p.hypo("round")
    p.hypo("probe", "--", *RED)
    run = p.events("run")[0]["id"][:8]
    observe(p, f"--for H1 --tier 1 --source {run}")
    p.hypo("probe", "--withdraw", run, "-m", "it tested something else")
    assert [(found["tier"], found["claimedTier"]) for found in p.json("trace")["evidence"]] == [(2, 1)]
    assert refusal(p, "evidence", f"--for H1 --tier 1 --source {run}") == "tier-not-earned"


def test_only_an_approved_round_counts(p):
    begin(p, "--autonomous", lanes=LANES[:2])
    observe(p, "--for H1 --tier 2 --source shop.py:2")
    p.hypo("round", "H1")
    p.hypo("probe", "--", *GREEN)
    p.hypo("verdict", "false", "-m", "empty carts are fine")
    assert order(p.json("trace")) == ["H1", "H2"]
    p.review()
    facts = p.json("trace")
    assert (
        order(facts) == ["H2", "H1"] and facts["ranking"][1]["against"] == ["R01"] and facts["evidence"][1]["tier"] == 1
    )
    assert refusal(p, "evidence", "--withdraw R1") == "round-stands"
    p.hypo("set", "H1", "--reopen", "--claim", "something else", "-m", "that was not the point")
    assert order(p.json("trace")) == ["H1", "H2"]


def test_a_pinned_line_outlives_edits(p):
    p.commit({"src/a.py": b"\xef\xbb\xbffirst = 1\r\nsecond = 2\r\n"})
    begin(p, lanes=LANES[:1])
    for folder, pointer in (
        (p.root, "src/a.py:1"),
        (p.root / "src", "a.py:1"),
        (p.work / "src", "a.py:1:4"),
        (p.work / "src", "src/a.py#L1"),
        (p.root, f"{p.work.relative_to(p.root)}/src/a.py:1"),
        (p.root, f"{p.root}/src/a.py:1"),
    ):
        source = observe(p, f"--for H1 --tier 2 --source {pointer}", cwd=folder)["sources"][0]
        assert (source["pointer"], source["text"]) == ("src/a.py:1", "first = 1")
    (p.work / "src/a.py").unlink()
    assert "first = 1" in p.hypo("trace", "report", "--draft").stdout
    assert p.json("trace")["ranking"][0]["strength"] == "strong"


def test_no_secret_is_pinned(p):
    p.commit({".gitignore": "*.log\n", "deploy/id.pem": "hush1\n", "link": "x"})
    begin(p, lanes=LANES[:1])
    p.write(p.root / "app.log", "hush2\n")  # ignored, so only the main checkout has it
    p.write(p.work / ".env", "COLOUR=hush3\n")
    p.write(p.work / "blob", b"hush4\0\n")
    p.write(p.work / "run.py", "connect('hush5-from-env')\n")
    (p.work / "alias.txt").symlink_to(".env")
    (p.work / "out.txt").symlink_to(p.write(p.top / "outside", "hush6\n"))
    for name in ("deploy/id.pem", "app.log", ".env", "blob", "alias.txt", "run.py"):
        observe(p, f"--for H1 --tier 2 --source {name}:1", env={"DB_PASSWORD": "hush5-from-env"})
    for name in ("out.txt", p.top / "outside", "../outside", ".git/config", p.root / ".git/config"):
        assert observe(p, f"--for H1 --source {name}:1")["sources"][0]["kind"] == "unresolved"
    observe(p, "--for H1 --source https://me:hush7777@example.invalid/?token=hush8888")
    assert "hush" not in p.ledger.read_text() and "text withheld" in p.hypo("trace").stdout


@pytest.mark.parametrize(
    ("path", "line", "pinned"),
    [
        ("a.py", 'connect(user="me", password="hush hush")', 'connect(user="me", password="[redacted]")'),
        ("a.py", "api_key: str = 'hush'", "api_key: str = '[redacted]'"),
        ("a.py", 'os.environ["SECRET"] = "hush"', 'os.environ["SECRET"] = "[redacted]"'),
        ("a.json", '{"db": {"password": "hu\\"sh", "port": 1}}', '{"db": {"password": "[redacted]", "port": 1}}'),
        ("a.yml", "  password: correct horse battery", "  password: [redacted]"),
        ("a.txt", "at noon url=x?a=b&pwd=hush user=7", "at noon url=x?a=b&pwd=[redacted] user=7"),
        ("a.sh", "export db_pass=hush123", "export db_pass=[redacted]"),
        ("a.xml", "<password>hush</password>", "<password>[redacted]</password>"),
        ("a.py", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7", "[redacted]"),
        ("a.py", 'cache_key = "totals"; key = "user"', None),
        ("a.py", "token = next_token(lexer2)", None),
        ("a.yml", "token_ttl: 300", None),
        ("a.yml", "password: ${FROM_VAULT}", None),
        ("a.js", "x" * 9000, "x" * 300 + "…"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_masked_in_a_line(path, line, pinned):
    assert redacted_excerpt(Redactor({}, "/nowhere"), path, [line]) == (pinned or line)


def test_a_mistake_is_corrected_and_stays_on_record(p):
    begin(p, lanes=LANES[:2])
    observe(p, "--for H1 --tier 4", "the wrong one")
    assert refusal(p, "evidence", "--replace E1 --tier 2") == "tier-not-earned"
    fixed = p.json("evidence", "--replace", "e01", "--for", "H2", "--source", "shop.py:2")
    assert (fixed["id"], fixed["claim"], fixed["tier"], fixed["for"]) == ("E2", "the wrong one", 4, ["H2"])
    assert order(p.json("trace")) == ["H2", "H1"]
    observe(p, "--withdraw E2", "misread")
    assert refusal(p, "evidence", "--withdraw E2") == "withdrawn"
    facts = p.json("trace", "report", "--draft")
    assert facts["evidence"] == [] and facts["report"].count("the wrong one") == 2 and "misread" in facts["report"]


def test_lanes_write_side_by_side(p):
    begin(p)
    one = 'git-hypo evidence --as "$0" --for "$1" --tier 2 --source shop.py:2 -m "$0 $n"'
    script = f"for n in 1 2 3 4 5; do {one} || exit; done"
    workers = {f"worker{n}": f"H{n % 3 + 1}" for n in range(6)}
    running = [
        subprocess.Popen(["sh", "-c", script, *pair], cwd=p.root, env=p.env, stdout=subprocess.PIPE, text=True)
        for pair in workers.items()
    ]
    printed = [line for worker in running for line in worker.communicate()[0].splitlines() if line.startswith("E")]
    assert [worker.returncode for worker in running] == [0] * 6
    evidence = p.json("trace")["evidence"]
    assert {(e["actor"], e["claim"], *e["for"]) for e in evidence} == {
        (name, f"{name} {n}", h) for name, h in workers.items() for n in range(1, 6)
    }
    assert {line.partition(" ·")[0] for line in printed} == {
        f"{e['id']} for {e['for'][0]}: {e['claim']}" for e in evidence
    }
    p.hypo("verify", cwd=p.work)


def test_each_lane_has_its_own_brief(p):
    begin(p, lanes=("Code path", "Configuration and environment", "measurement_artefact", "Timing"))
    observe(p, "--for H1 --tier 2 --source shop.py:2", "a finding of the first lane")
    lanes = step(p, "searched H2 against")["lanes"]
    assert [(lane["lane"], lane["strength"]) for lane in lanes] == [
        ("code-path", "strong"),
        *((lane, "untested") for lane in (*LANES[1:], "timing")),
    ]
    code, config = (p.hypo("brief", "--lane", lane).stdout for lane in ("code", "config-env"))
    assert "a finding of the first lane" in code and "--against H1" in code
    assert "a finding of the first lane" not in config and "look for evidence for H2" in config
    assert "look for evidence against H2" not in config
    assert "key reused across entities" in p.hypo("brief", "--lane", "measurement").stdout


def test_a_folder_is_no_source_but_a_branch_of_its_name_is(p):
    head = p.commit({"docs/a": "", "lib/a": ""})
    p.git("branch", "docs")
    begin(p, lanes=LANES[:1])
    assert "it is a folder" in observe(p, "--for H1 --tier 2 --source lib", code=3)["error"]["message"]
    assert observe(p, "--for H1 --tier 2 --source docs")["sources"][0]["pointer"] == head
