"""The audit names the rows that the repository and the clock do not bear out, and no others."""

from tests.project import REPRO
from tests.trail.trails import add, at, cells, problems, row, shown, trail


def test_each_kind_of_evidence(p):
    old = p.commit({"old.py": "1\n2\n3\n"})
    head = p.commit({"old.py": None, "src/a.py": "1\n2\n", "my notes.txt": "1\n", "Makefile": "", "tmp/kept.txt": ""})
    orphan = p.git("commit-tree", "HEAD^{tree}", "-m", "squashed").strip()
    p.git("tag", "v1.0")
    p.write(p.root / "tmp/out.log", "")
    scratch = p.write(p.top / "home/tmp/out.log", "")
    expected = {
        None: [
            f"commit {head[:7]}, src/a.py:2",
            f"{head[:9]};src/a.py:1-2",
            f"{old[:8]}..{head[:8]}",
            "commit v1.0",
            "see `src/a.py:1` (e.g. the and/or case, 3.5s, 12/12 on Node.js at localhost:3000).",
            "src\\a.py:1",
            "src/a.py::test_x",
            "src/",
            "src",
            f"{old[:8]}..HEAD",
            f"main...{head[:8]}",
            "Makefile",
            "my notes.txt",
            "my notes.txt:1",
            "tmp/kept.txt",
            f"{p.root}/src/a.py:1",
            f"commit {old[:7]}, old.py:3",
            f"{old[:7]}:old.py",
            "PR #12",
            "example.invalid/o/r/pull/3, www.example.invalid/a",
            "src/a.py:1,2",
            "[the run](https://example.invalid/a,b/c.log)",
            "`pytest -q tests/test_x.py`",
            "a.b" * 2000 + ":1",
        ],
        "unresolved": [
            "commit 3a9f1c2",
            "fixed in 3a9f1c2.",
            "commit deadbeef",
            "deadbeefdeadbeef",
            f"commit {orphan[:10]}",
            "src/a.py:3",
            "src/a.py:0",
            "src/a.py:1,2-3",
            "src/a.py (line 3)",
            "git show 3a9f1c2",
            "3a9f1c2..HEAD",
            "src/gone.py",
            "shop.py, gone.log",
            "PR #12, see src/gone.py:4 too",
            f"commit {old[:7]}, old.py:4",
            "run 3fa85f64",
        ],
        "temporary": [
            "/tmp/shot.png",
            "shop.py, log in /private/var/folders/x/T/out.txt:3",
            str(scratch),
            "$TMPDIR/out.log",
            "C:\\Users\\a\\AppData\\Local\\Temp\\out.log",
            "tmp/out.log",
            "python /tmp/repro.py",
        ],
        "prose": [
            "looked fine",
            "node crashed twice",
            "curl returned 200",
            "",
            "n/a",
            "tests pass, 12/12",
            "make sure it works",
            "commit message says so",
            "3.5s",
        ],
    }
    cases = [(evidence, kind) for kind, cited in expected.items() for evidence in cited]
    p.write(p.root / "decisions.tsv", trail(*(row(evidence) for evidence, _ in cases)))
    found = problems(p)
    assert not [(cell[:80], found.get(at)) for at, (cell, kind) in enumerate(cases, 1) if found.get(at) != kind]


def test_what_is_not_checked_is_said_and_does_not_fail(p):
    p.write(p.root / "decisions.tsv", trail(row("#12"), row("https://example.invalid/x"), row()))
    assert [line.split(": ")[:3] for line in p.hypo("trail", "audit").stdout.splitlines()[:-1]] == [
        ["decisions.tsv:2", "row 1", "not checked"],
        ["decisions.tsv:3", "row 2", "not checked"],
    ]


def test_times_and_broken_rows(p):
    times = [at(5), at(5), "2999-01-01T00:00:00Z", at(7), at(6), "yesterday", "2020-02-31T00:00:00Z", at(8)]
    p.write(p.root / "decisions.tsv", trail(*(row(ts=ts) for ts in times), row() + "\tmore"))
    assert problems(p) == {3: "future", 5: "out-of-order", 6: "bad-time", 7: "bad-time", 9: "malformed"}


def test_only_live_rows_count(p):
    add(p, "wrong", evidence="gone.py")
    assert problems(p) == {1: "unresolved"}
    add(p, "right", "--supersedes", "1")
    assert problems(p) == {}
    p.write(path := p.root / "decisions.tsv", path.read_text().replace("wrong", "reworded").replace("gone", "shop"))
    assert problems(p) == {2: "unresolved"}


def test_base_lists_commits_and_reverts_that_no_row_mentions(p):
    p.git("switch", "-qc", "work")
    told, silent = p.commit({"a": "1"}, "told"), p.commit({"b": "1"}, "silent")
    p.git("revert", "--no-edit", told)
    revert = p.git("rev-parse", "HEAD").strip()
    add(p, f"made {told[:7]}")
    p.commit({}, "only the trail")
    found = p.json("trail", "audit", "--base", "main", code=1)["unmentioned"]
    assert [(one["commit"], one["reverts"]) for one in found] == [(silent, None), (revert, told)]
    assert f"revert {revert[:12]}" in p.hypo("trail", "audit", "--base", "main", code=1).stdout
    assert p.error("trail", "audit", "--base", "nowhere", code=2) == "bad-revision"


def test_a_name_that_moves_mentions_no_commit(p):
    p.git("switch", "-qc", "work")
    add(p, evidence="commit HEAD, commit work")
    short, silent = p.commit({"a": "1"}), p.commit({"b": "1"})
    add(p, evidence=f"commit {short[:6].upper()}")
    found = p.json("trail", "audit", "--base", "main", code=1)
    assert [one["commit"] for one in found["unmentioned"]] == [silent]


def test_append_puts_each_finding_on_record_once(p):
    p.git("switch", "-qc", "work")
    silent = p.commit({"a": "1"}, "=silent")
    content = trail(row(), row("trust me"), row(ts="2999-01-01T00:00:00Z"))
    path = p.write(p.root / "decisions.tsv", content)
    p.hypo("trail", "audit", "--base", "main", code=1)
    assert path.read_text() == content
    p.hypo("trail", "audit", "--base", "main", "--append", code=1)
    assert path.read_text().startswith(content) and shown(p, key="supersededBy") == [None, 4, 5, None, None, None]
    assert [one[4:] for one in cells(path)[4:]] == [
        ["row 2", "unverified"],
        ["row 3", "unverified"],
        [f"commit {silent[:12]}", "unexplained"],
    ]
    p.hypo("trail", "audit", "--base", "main", "--append")
    assert len(cells(path)) == 7


def test_a_topics_steps_are_a_trail_that_passes_the_audit(p):
    p.start("--solo", "--once")
    p.hypo("round", "H1", "-m", "=cheap\tto\ntest", "--", "true")
    path = p.write(p.top / "steps.tsv", p.hypo("log", "--tsv").stdout)
    header, *rows = cells(path)
    assert header == trail().split() and {len(one) for one in rows} == {6} and len(rows) == len(p.events())
    told = {one[1]: one[2:] for one in rows}
    assert told["round"][:2] == ["round R01-H01: empty carts break the sum", "'=cheap to test"]
    assert told["verdict"][2:] == [told["probe"][2], "false"] and told["probe"][3] == "green"
    assert problems(p, "--file", path, cwd=p.work) == {}


def test_steps_name_their_unit_or_hypothesis(p):
    p.open("--solo", "--autonomous", "--once", "--done", REPRO)
    p.hypo("unit", "add", "count every price", "--check", REPRO)
    p.hypo("unit", "drop", "U1", "-m", "not needed")
    p.hypo("add", "a slice", "--lane", "code", "--predicts", "less")
    p.hypo("trace", "searched", "H1", "against", "-m", "the log")
    told = {one[1]: one[2:4] for one in cells(p.write(p.top / "steps.tsv", p.hypo("log", "--tsv").stdout))}
    assert told["units add"][0] == "units add U1: count every price"
    assert told["units drop"] == ["units drop U1", "not needed"]
    assert told["add"] == ["add H1: a slice", "less"] and told["trace search"] == ["trace search H1", "the log"]


def test_runs_resolve_and_answer_for_their_own_outcome(p):
    p.start("--solo", "--once")
    p.hypo("round", "H1", "--", "true")
    runs = {event["data"]["outcome"]: event["id"][:8] for event in p.events("run")}
    for evidence in (f"run {runs['green']}", runs["red"]):
        p.hypo("trail", "add", "check", "ran it", "to see", f"{evidence}, total-board.md", "passed")
    assert problems(p, "--base", "main") == {} and p.json("trail", "audit", "--base", "main")["ok"]
    claims = p.json("trail", "audit", "--transcript", p.write(p.top / "t.jsonl", ""), code=1)["claims"]
    assert [one["verdict"] for one in claims] == ["supported", "contradicted"]
