"""A claim is supported only by what ran, and never rounded up."""

import io
import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from libhypo.capabilities.trail import jsonlines
from libhypo.capabilities.trail.citations import cited_in
from libhypo.capabilities.trail.claims import claim_of
from libhypo.capabilities.trail.corroboration import corroborate
from libhypo.capabilities.trail.table import parse
from tests.project import write
from tests.trail.trails import at, claude, codex, event, function, jsonl, problems, row, script, shown, trail

YES, NO, OPEN = "supported", "contradicted", "unknown"
PASSED, FAILED = "3 passed in 0.10s", "1 failed, 2 passed in 0.10s"
RUN = 'const r = await tools.exec_command({cmd: "pytest -q"}); text(r);'


def red(command, **options):
    return claude(command, f"Exit code 1\n{FAILED}", True, **options)


def verdicts(tmp_path, records, *rows):
    (path := tmp_path / "session.jsonl").write_text(records if isinstance(records, str) else jsonl(*records))
    parsed = list(parse(trail(*rows).encode(), "t"))
    claims = {one: claim for one in parsed if (claim := claim_of(one, cited_in(one.evidence).commands))}
    judged = dict(zip(claims, corroborate(list(claims.items()), [str(path)])[0], strict=True))
    return [judged[one].verdict if one in judged else None for one in parsed]


@pytest.mark.parametrize(
    ("records", "verdict"),
    [
        (claude("pytest -q", PASSED), YES),
        (
            claude("cd /x && CI=1 timeout 60 .venv/bin/python3 -m pytest -v 2>&1", [{"type": "text", "text": PASSED}]),
            YES,
        ),
        (claude("ruff check . && uv run pytest && echo done\n"), YES),
        (claude("set -o pipefail; pytest -q | tail -3", PASSED), YES),
        (claude("(cd x && pytest -q)"), YES),
        (red("pytest -q"), NO),
        (red("cd x && pytest"), NO),
        (claude("pytest -q | tail -3", FAILED), NO),
        (claude("pytest -q", PASSED) + red("pytest -q", minute=11), NO),
        (red("pytest -q") + claude("pytest -q", PASSED, minute=11), YES),
        (red("pytest -q") + claude("pytest -q", PASSED, minute=31), NO),
        (claude("pytest -q", PASSED, minute=31), OPEN),
        (claude("pytest -q | tail -3", PASSED), OPEN),
        (claude("pytest -q || true"), OPEN),
        (claude("true || pytest -q"), OPEN),
        (claude("pytest -q; echo $?"), OPEN),
        (claude("pytest -q &"), OPEN),
        (claude("cat > a.py <<EOF\n" + "x = (1)\n" * 9000 + "EOF\npytest -q"), YES),
        (claude("pytest -q") + claude("touch " + "x " * 9000 + "; pytest -q", minute=11), OPEN),
        (claude("! pytest -q"), OPEN),
        (claude("if false; then pytest -q; fi"), OPEN),
        (claude("build && pytest -q", "Exit code 2", True), OPEN),
        (claude("echo 'pytest -q'", PASSED), OPEN),
        (claude("cat > run.sh <<'EOF'\npytest -q\nEOF"), OPEN),
        (claude("git hypo trail add a b c 'x && pytest -q' passed # pytest -q"), OPEN),
        (claude("pytest -q tests/test_one.py", PASSED), OPEN),
        (claude("pytest -q", "no tests ran in 0.01s"), OPEN),
        (claude("pytest -q", "Permission to use Bash has been denied", True), OPEN),
        (claude("pytest -q", details={"backgroundTaskId": "b1"}), OPEN),
        (claude("pytest -q", run_in_background=True), OPEN),
        (claude("pytest -q", details={"interrupted": True}), OPEN),
        (claude("pytest -q", PASSED) + claude("pytest -q", minute=11)[:1], OPEN),
        ([{"type": "assistant", "message": {"content": "I ran pytest -q: " + PASSED}}], OPEN),
        (function(f"Wall time: 1\nProcess exited with code 0\nOutput:\n{PASSED}", cmd="pytest -q"), YES),
        (function("Process exited with code 1\nOutput:\nProcess exited with code 0", cmd="pytest -q"), NO),
        (function("Wall time: 1\nOutput:\nProcess exited with code 0", cmd="pytest -q"), OPEN),
        (function("Process running with session ID 7\nOutput:\n", cmd="pytest -q"), OPEN),
        (
            function("Process running with session ID 7\nOutput:\n", cmd="pytest -q")
            + function("Process exited with code 1\nOutput:\n", "write_stdin", "c2", session_id=7),
            NO,
        ),
        (function('{"output": "", "metadata": {"exit_code": 0}}', "shell", command=["bash", "-lc", "pytest -q"]), YES),
        (script(RUN, PASSED), OPEN),
        (script(RUN, json.dumps({"exit_code": 0, "output": PASSED})), YES),
        (script(RUN, json.dumps({"exit_code": 1})), NO),
        (script(RUN + 'text(await tools.exec_command({cmd: "ls"}))', '{"exit_code": 0}'), OPEN),
        (script(RUN)[:1] + event("pytest -q", exit_code=0, status="completed") + script(RUN)[1:], YES),
        (event("pytest -q", exit_code=2, status="failed"), NO),
        (event("pytest -q", exit_code=0, status="declined"), OPEN),
        (event("pytest -q", exit_code=None, status="completed"), OPEN),
    ],
)
def test_what_a_run_shows(tmp_path, records, verdict):
    assert verdicts(tmp_path, records, row("pytest -q", "passed")) == [verdict]


@pytest.mark.parametrize(
    ("evidence", "result", "verdict"),
    [
        ("`npm test`", "green", NO),
        ("ran npm run test, shop.py:1", "all passing, 0 failed", NO),
        ("$ npm test", "was red, now green", NO),
        ("npm test -> exit 0", "kept", NO),
        ("npm test", "1 failed, 2 passed", YES),
        ("npm test", "does not pass", YES),
        ("npm test", "✅", NO),
        ("npm test", "全部通过", NO),
        ("npm test", "未通过", YES),
        ("mocha", "6 passing", NO),
        ("mocha", "5 passing", YES),
        ("cargo test --lib", "7 passed", YES),
        ("cargo test --lib", "9 passed", OPEN),
        ("npm test", "kept", OPEN),
        ("npm test", "passes here, fails there", OPEN),
        ("pytest -q: 3 passed", "kept", YES),
        ("pytest -q", "42 tests passed", NO),
        ("pytest -q", "red", NO),
        ("pytest -q, npm test", "pass", NO),
        ("pytest -q && npm test", "failed", YES),
        ("`pytest -q | tail -1`", "ok", YES),
        ("`acme verify all`", "exit code 0", YES),
        ("`git status`", "tests pass", OPEN),
        ("`grep -r old src`", "ok", OPEN),
        ("cargo test", "passed", OPEN),
        ("python -c 'print(1, 2)'", "exit 0", YES),
        ("./check.sh", "tests pass", YES),
        ("shop.py:1", "tests pass", OPEN),
        ("shop.py:1", "the build passes", OPEN),
        ("shop.py:1", "should pass after the first pass", None),
        ("src/pass.py", "ok", None),
    ],
)
def test_what_a_row_claims(tmp_path, evidence, result, verdict):
    records = red("npm test") + claude("git status") + claude("grep -r old src") + claude("acme verify all")
    records += claude('python3 -c "print(1, 2)"') + claude("bash check.sh") + claude("mocha", "5 passing")
    records += claude("cargo test --lib", "ok. 3 passed; 0 failed\nok. 4 passed; 0 failed")
    assert verdicts(tmp_path, records + claude("pytest -q", PASSED), row(evidence, result)) == [verdict]


def test_a_pass_with_no_command_goes_by_the_last_tests_before_it(tmp_path):
    records = red("pytest", minute=2) + claude("pytest -k one", minute=4) + claude("pytest", minute=6)
    records += claude("pytest -k one", minute=8) + claude("pytest --version", minute=9)
    rows = [row(result="tests pass", ts=at(minute)) for minute in (1, 3, 5, 6, 7, 9)]
    found = verdicts(tmp_path, records, *rows, row(result="all tests pass"))
    assert found == [OPEN, NO, OPEN, YES, YES, YES, OPEN]


def test_evidence_that_the_transcript_shows_to_be_a_command_is_one(p):
    p.commit({"ci/smoke.sh": "", "ci/never.sh": ""})
    records = claude("just test") + red("scripts/migrate up") + red("ci/smoke.sh") + claude("pytest", minute=11)
    cited = ("just test", "scripts/migrate up", "ci/smoke.sh", "ci/never.sh", "looked fine")
    p.write(p.root / "decisions.tsv", trail(*(row(one, "pass") for one in cited), row("ci/never.sh"), row("shop.py")))
    found = p.json("trail", "audit", "--transcript", p.write(p.top / "t.jsonl", jsonl(*records)), code=1)
    assert [one["verdict"] for one in found["claims"]][:4] == [YES, NO, NO, OPEN] and len(found["claims"]) == 5
    assert "just test" in found["claims"][0]["reason"] and [one["row"] for one in found["problems"]] == [5]


def test_odd_lines_are_passed_over(tmp_path):
    odd = [[], None, {"type": []}, {"type": "user", "message": {"content": [1, {"type": "tool_result"}]}}]
    odd += [{"type": "response_item", "timestamp": 5, "payload": {"type": "function_call", "name": {}}}]
    text = "\ufeff" + jsonl(*claude("pytest"), *odd).replace("\n", "\r\n\r\n") + "[" * 100_000 + '\n{"type": "us'
    assert verdicts(tmp_path, text, row("pytest", "passed")) == [YES]


def test_one_huge_line_is_read_in_little_memory(tmp_path):
    (path := tmp_path / "big.jsonl").write_text(jsonl(*claude("pytest | cat", 'a "é" \\ line\n' * 1_500_000 + FAILED)))
    (one,) = parse(trail(row("pytest", "passed")).encode(), "t")
    tracemalloc.start()
    (judged,), unread = corroborate([(one, claim_of(one, ["pytest"]))], [str(path)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (judged.verdict, unread) == (NO, []) and peak < path.stat().st_size / 2


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(st.text('"\\\né数a😀', max_size=6), min_size=2, max_size=2), st.integers(0, 40), st.booleans())
def test_a_long_string_keeps_its_ends_wherever_it_is_split(texts, shift, is_ascii):
    long = "x" * shift + (texts[0] + "y") * 400 + texts[1]
    line = json.dumps({"long": long, "after": texts}, ensure_ascii=is_ascii) + "\n{}\n"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jsonlines, "LINE_LIMIT", 400)
        patch.setattr(jsonlines, "_KEPT", 50)
        (_, value), following = jsonlines.read_objects(io.BytesIO(line.encode()))
    assert value["after"] == texts and following == (2, {})
    assert value["long"][:3] == long[:3] and value["long"][-3:] == long[-3:]


def test_the_command_reads_subagents_and_corrects_what_is_contradicted(p):
    session = p.write(p.top / "session.jsonl", jsonl(*red("npm test"), *claude("make | cat")) + "torn")
    p.write(p.top / "session/subagents/agent-1.jsonl", jsonl(*claude("pytest")))
    p.write(
        p.root / "decisions.tsv", trail(*(row(command, "passed") for command in ("pytest", "npm test", "make", "tox")))
    )
    assert problems(p, "--transcript", session) == {4: "unresolved"}
    said = p.hypo("trail", "audit", "--transcript", session, "--append", code=1).stdout
    assert f"row 2: contradicted: `npm test` exited 1 ({session}:1)" in said and "unreadable line 5" in said
    assert "row 1: supported" in said and "row 3: unknown" in said
    assert shown(p, key="result")[4:] == ["contradicted", "unverified"]
    assert "1 unknown" in p.hypo("trail", "audit", "--transcript", session).stdout
    assert p.error("trail", "audit", "--transcript", "shop.py", code=2) == "bad-transcript"
    assert p.error("trail", "audit", "--transcript", "none.jsonl", code=2) == "no-file"


@pytest.mark.parametrize(
    "rest", ["&& git diff --stat", "&& git -C x grep a", "&& grep a b", "&& find .", "&& test -f a", "| grep -v a"]
)
def test_a_failure_that_claude_calls_a_success_is_no_pass(tmp_path, rest):
    line, claim = f"set -o pipefail; ./lint.sh {rest}", row("`./lint.sh` passes")
    hidden = claude(line, details={"stdout": "", "returnCodeInterpretation": "Files differ"})
    call, result = claude(line)
    bare = [call, {"type": "user", "message": result["message"]}]  # as in a subagent's file
    assert [verdicts(tmp_path, one, claim)[0] for one in (hidden, bare, [call, result])] == [OPEN, OPEN, YES]


@pytest.mark.parametrize("is_in_details", [True, False])
@pytest.mark.parametrize(
    ("place", "end", "expected"),
    [
        ("kept", PASSED, [YES, NO, YES]),
        ("session/tool-results", PASSED, [YES, NO, YES]),
        ("kept", FAILED, [NO, NO, NO]),
        ("lost", PASSED, [OPEN, OPEN, YES]),
    ],
)
def test_output_that_was_stored_apart(tmp_path, is_in_details, place, end, expected):
    write(tmp_path / place / "b1.txt", "9 passed in 0.10s\n" + "x\n" * 40_000 + end)
    named = str(tmp_path / "kept/b1.txt")
    preview = f"<persisted-output>\nOutput too large (78KB). Full output saved to: {named}\n\n9 passed in 0.10s"
    records = claude("pytest", preview, details={"persistedOutputPath": named} if is_in_details else None)
    assert verdicts(tmp_path, records, *(row("pytest", f"{count}passed") for count in ("3 ", "9 ", ""))) == expected


def test_codex_subagents_are_read_at_any_depth_and_missed_aloud(p):
    def rollout(day, name, *records):
        return p.write(p.top / f"sessions/2020/03/{day}/rollout-2020-{name}.jsonl", jsonl(*records))

    def spawned(name):
        return codex("event_msg", type="item_completed", item={"type": "SubAgentActivity", "agent_thread_id": name})

    parent = rollout("02", "parent", *event("pytest", exit_code=0), spawned("child"))
    rollout("02", "child", spawned("parent"), spawned("grandchild"))
    rollout("02", "stranger", *event("tox", exit_code=0))
    last = rollout("03", "grandchild", *event("pytest", exit_code=1))
    p.write(p.root / "decisions.tsv", trail(row("pytest", "passed"), row("tox", "passed")))
    found = p.json("trail", "audit", "--transcript", parent, code=1)
    assert [one["verdict"] for one in found["claims"]] == [NO, OPEN] and found["problems"][0]["row"] == 2
    last.unlink()
    found = p.json("trail", "audit", "--transcript", parent)
    assert [one["verdict"] for one in found["claims"]] == [OPEN, OPEN]
    assert "subagent grandchild is not found" in found["unchecked"][-1]["reason"]


def test_a_message_keeps_the_lines_of_a_command_apart(tmp_path):
    path = write(tmp_path / "t.jsonl", jsonl(*claude("cd web\npytest\n")))
    (one,) = parse(trail(row("pytest", "passed")).encode(), "t")
    assert corroborate([(one, claim_of(one, ["pytest"]))], [str(path)])[0][0].reason.startswith("`cd web ↵ pytest` ")
