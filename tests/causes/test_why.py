"""`git hypo why`, with real commands."""

import json
import os
import sys

import pytest

from tests.causes.histories import Story, names, searched, sh
from tests.project import BUGGY, FIXED, RED, UNMEASURED, Project, python

PYTEST = ["--", sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
IS_GOOD = sh("! grep -q bad state")
TEST = "import shop\n\ndef test_one():\n    assert shop.total([5]) == 5\n"


def why(p, *words, **options):
    return searched(p, "why", *words, **options)


def regressed(top, count=12, at=5):
    return Story(top, count, lambda i: {"state": "one\n" + ("bad\n" if i >= at else "good\n")})


def test_a_regression_takes_why_an_edit_and_certify_and_leaves_no_archive(tmp_path):
    p = Story(tmp_path, 40, lambda i: {"shop.py": BUGGY if i >= 7 else FIXED})
    lines = p.hypo("why", "--", *RED).stdout.splitlines()
    assert f"cause: commit {p.ids[7][:12]} (c7) brought it in, at shop.py:2" in lines and len(lines) <= 24
    assert "  | +    return sum(prices[1:])" in lines and "- edits: nothing is uncommitted" in lines
    p.write(p.root / "shop.py", FIXED)
    assert "proven" in p.run("sh", "-c", lines[-1].partition("prove that: ")[2], env=UNMEASURED).stdout
    assert p.git("status", "--porcelain", "--ignored") == " M shop.py\n"


def test_every_run_is_counted(tmp_path):
    p = regressed(tmp_path)
    found = why(p, *sh(f"echo >>{p.top}/runs; ! grep -q bad state"))
    assert (found["kind"], found["culprit"], names(found)) == ("commit", p.ids[5], ["state:2"])
    assert found["runs"] == (p.top / "runs").stat().st_size and found["rate"] == {"reds": 3, "runs": 3}
    assert found["excluded"] == ["edits", "ignored-files", "environment", "seed"]
    assert found["findings"][0]["without"]["reds"] == 0 and found["undoing"] == "cures"


def test_a_good_end_that_fails_too_is_not_the_end(tmp_path):
    p = regressed(tmp_path)
    assert why(p, "--good", p.ids[8], "--once", *IS_GOOD)["culprit"] == p.ids[5]


def test_edits(tmp_path):
    p = regressed(tmp_path, 3, at=9)
    p.write(p.root / "state", "one\nbad\n"), p.write(p.root / "number", "other\n")
    found = why(p, *IS_GOOD)
    assert (found["kind"], names(found), found["culprit"]) == ("edits", ["state:2"], None)


@pytest.mark.parametrize("failing", ["test -e kept.out/old", "test kept.out/old -nt state"])
def test_an_ignored_file_is_found_in_its_folder_and_keeps_its_date(tmp_path, failing):
    p = regressed(tmp_path, 2)
    for name in ("a.out", "kept.out/new", "kept.out/old", "z.out"):
        p.write(p.root / name, "x")
    os.utime(p.root / "state", (1e9 + 100, 1e9 + 100))
    found = why(p, *sh("! " + failing))
    assert (found["kind"], names(found)) == ("ignored-files", ["kept.out/old"])


def test_an_ignored_file_that_every_run_needs_is_no_cause(tmp_path):
    p = regressed(tmp_path)
    p.write(p.root / "version.out", "1"), p.write(p.root / "other.out", "")
    found = why(p, *sh("test -e version.out || exit 125; ! grep -q bad state"))
    assert (found["culprit"], found["excluded"][:2]) == (p.ids[5], ["edits", "ignored-files"])


def test_a_build_that_is_only_copied_rules_out_no_commit(tmp_path):
    p = regressed(tmp_path)
    p.write(p.root / "app.out", "bad")
    check = sh("test -e app.out || exit 125; ! grep -q bad app.out")
    found = why(p, *check, code=1)
    assert found["kind"] == "unknown" and "commit" not in found["excluded"] and "--setup" in found["error"]["hint"]
    assert why(p, "--setup", "cp state app.out", "--once", *check)["culprit"] == p.ids[5]


def test_a_failure_that_no_copy_shows_rules_out_nothing_in_the_code(tmp_path):
    p = regressed(tmp_path)
    found = why(p, *sh("! git rev-parse -q --verify refs/heads/main"), code=1)
    assert found["excluded"] == ["environment", "seed"] and "refs" in found["unsettled"]["ignored-files"]


def test_only_the_usual_suspects_are_taken_away(p):
    env = {"TZ": "Asia/Tokyo", "CI": "true", "COLUMNS": "61", "DATABASE": "for-tests"}
    found = why(p, *sh(f'test -n "$DATABASE" || touch {p.top}/harm; test "$COLUMNS" != 61'), env=env)
    assert (found["kind"], names(found)) == ("environment", ["COLUMNS"])
    found = why(p, *sh(f'test -n "$DATABASE" || touch {p.top}/harm; test -z "$DATABASE"'), env=env, code=1)
    assert found["kind"] == "unknown" and not (p.top / "harm").exists()


def test_order_of_tests(tmp_path):
    tests = "".join(f"def test_{i}():\n    SEEN.add({i})\n" for i in range(4))
    victim = "def test_victim():\n    assert 2 not in SEEN\n"
    p = Project(tmp_path, {"test_a.py": f"SEEN = set()\n{tests}{victim}", ".gitignore": "__pycache__/\n"})
    found = why(p, "--once", *PYTEST)
    assert (found["kind"], names(found)) == ("test-order", ["test_a.py::test_2"])


def test_the_search_goes_on_from_a_seed(tmp_path):
    p = regressed(tmp_path)
    found = why(p, *sh("grep -q good state || { [ $((HYPO_SEED % 2)) = 0 ] || { echo lost; exit 1; }; }; echo fine"))
    assert [one["kind"] for one in found["findings"]] == ["seed", "commit"] and found["culprit"] == p.ids[5]
    assert int(found["findings"][0]["causes"][0]["name"].removeprefix("HYPO_SEED=")) % 2
    assert found["difference"] == {"red": ["lost"], "green": ["fine"]}


def test_a_commit_that_only_changes_what_a_seed_brings_is_no_cause(tmp_path):
    p = regressed(tmp_path, 4, at=2)
    found = why(p, "--budget", "120", *sh("[ $(( (HYPO_SEED + $(grep -c bad state)) % 2 )) = 0 ]"))
    assert (found["kind"], found["culprit"]) == ("seed", None)


def test_a_hash_seed_is_given_that_fails(p):
    check = [sys.executable, "-S", "-c", "assert hash('a') % 2"]
    found = why(p, "--", *check)
    (name,) = names(found)
    assert found["kind"] == "seed" and name.startswith("PYTHONHASHSEED=")
    p.run("env", name, *check, code=1)


def test_a_commit_that_only_brought_the_test_is_not_blamed(tmp_path):
    def files(i):
        return {"state": "bad\n" if i >= 3 else "good\n", "test.sh": "! grep -q bad state\n" if i >= 6 else "true\n"}

    p = Story(tmp_path, 9, files)
    found = why(p, "--once", "--", "sh", "test.sh")
    assert (found["culprit"], names(found)) == (p.ids[3], ["state:1"])


@pytest.mark.parametrize(
    ("edit", "kind"),
    [(TEST.replace("== 5", "== 6"), "edits"), (TEST + "def test_new():\n    assert shop.total([]) == 1\n", "unknown")],
)
def test_an_edited_test_is_the_cause_only_if_it_passed_before(tmp_path, edit, kind):
    p = Project(tmp_path, {"shop.py": FIXED, "test_shop.py": TEST})
    p.write(p.root / "test_shop.py", edit)
    assert why(p, "--once", *PYTEST, "test_shop.py", code=None)["kind"] == kind


def test_broken_commits_hide_the_culprit_but_not_its_hunk(tmp_path):
    p = Story(tmp_path, 9, lambda i: {"state": "bad\n" if i >= 4 else "good\n", "runs": "no" if i in (4, 5) else ""})
    found = why(p, "--once", *sh("test ! -s runs || exit 125; ! grep -q bad state"))
    assert (found["culprit"], found["candidates"], names(found)) == (None, p.ids[4:7], ["state:1"])


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        (["--repeat", "3", "--", "true"], "passes"),
        (["--", "no-such-program"], "broken"),
        (["--once", "--", *python("import no_such_module")], "broken"),
        (["--", "false"], "unknown"),
    ],
)
def test_no_cause(p, words, kind):
    found = why(p, *words, code=1)
    assert (found["kind"], found["causes"], found["culprit"]) == (kind, [], None) and found["error"]["hint"]


def test_a_lead_that_the_budget_cuts_short_is_no_finding(tmp_path):
    found = why(regressed(tmp_path), "--budget", "16", *IS_GOOD, code=1)
    assert (found["kind"], found["culprit"], found["runs"]) == ("unknown", None, 16)
    assert "was confirmed" in found["summary"]
    cut = why(p := regressed(tmp_path / "other"), "--budget", "9", *IS_GOOD, code=1)
    assert p.ids[5] in cut["candidates"] and "are left" in cut["unsettled"]["commit"]


def test_a_shallow_clone_rules_out_no_commit(tmp_path):
    p = regressed(tmp_path)
    p.git("clone", "-q", "--depth=2", f"file://{p.root}", p.top / "cut")
    found = p.json("why", "--once", *IS_GOOD, cwd=p.top / "cut", code=1)
    assert "commit" not in found["excluded"] and "--unshallow" in found["error"]["hint"]


def test_in_a_topic_round_goes_straight_on_and_a_later_why_recalls_it(tmp_path):
    p = regressed(tmp_path).open("--solo", "--once", "--repro", "! grep -q bad state", env=UNMEASURED)
    for _ in range(2):
        assert p.json("why")["hypotheses"] == ["H1"]
    p.hypo("round", env=UNMEASURED)
    assert p.statuses() == {"H1": "confirmed"}
    assert "ruled out environment" in (p.folder / "total-log.md").read_text()
    p.write(p.work / "state", "good\n")
    p.hypo("fix", "-m", "mend", env=UNMEASURED), p.hypo("close", "-m", "done", env=UNMEASURED)
    assert "only the reproduction" not in (report := p.hypo("report").stdout) and "environment variables" in report
    p.hypo("verify", cwd=p.work, env=UNMEASURED)
    (earlier,) = json.loads(p.hypo("--json", "why", "--once", *IS_GOOD).stdout)["earlier"]
    assert earlier["sameFiles"] == ["state"] and p.ids[5][:12] in earlier["causes"][0]


def test_a_merge_is_not_blamed_on_the_word_of_a_branch_that_began_before_broken_commits(tmp_path):
    p = Story(tmp_path, 4, lambda i: {"state": "bad\n" if i >= 2 else "good\n", "runs": "no" if i else ""})
    p.git("switch", "-qc", "side", p.ids[0]), p.commit({"side": ""}), p.git("switch", "-q", "main")
    p.git("merge", "-q", "--no-commit", "side"), p.commit({"runs": ""})
    check = sh("test ! -s runs || exit 125; ! grep -q bad state")
    assert p.ids[2] in p.json("bisect", "--good", p.ids[3], "--once", *check)["candidates"]
    found = p.hypo("why", "--good", p.ids[3], "--once", *check).stdout
    assert "at state:1" in found and f"git blame gives those lines to {p.ids[2][:12]}" in found


def test_it_may_have_worked_only_between_two_steps_back(tmp_path):
    p = Story(tmp_path, 100, lambda i: {"state": "good\n" if 60 <= i < 82 else "bad\n"})
    assert why(p, "--once", *IS_GOOD)["culprit"] == p.ids[82]


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        ("test ! -e .env", "ignored-files"),
        ("TZ=EST false", "environment"),
        ('! grep bad state && test -z "$CI"', "commit"),
    ],
)
def test_what_no_run_was_without_is_not_ruled_out(tmp_path, script, kind):
    p = regressed(tmp_path, 3, at=2)
    p.write(p.root / ".git/info/exclude", ".env\n"), p.write(p.root / ".env", "A=1\n")
    found = why(p, "--once", *sh(script), env={"CI": "1"}, code=1)
    assert kind in found["unsettled"] and kind not in found["excluded"]


def test_a_stored_probe_has_the_variables_of_its_finding(p):
    p.open(
        "--solo",
        "--once",
        "--repro",
        'test -z "$MODE" || test "$TZ" != EST',
        env={"MODE": "1", "TZ": "EST"} | UNMEASURED,
    )
    assert p.json("why", "--env", "MODE=strict", env={"TZ": "EST"})["kind"] == "environment"
    p.hypo("round", env={"TZ": "EST"} | UNMEASURED)
    assert p.statuses() == {"H1": "confirmed"}


def test_the_next_command_has_what_it_takes_to_see_the_failure(tmp_path):
    p = Story(tmp_path, 2, lambda i: {"lib.py": "g = 1\n" if i else "f = 1\n"})
    check = python("import os; os.environ['MODE']; from lib import f")
    last = p.hypo("why", "--once", "--env", "MODE=a b", "--", *check).stdout.splitlines()[-1]
    p.write(p.root / "lib.py", "f = 1\n")
    p.run("sh", "-c", last.partition("prove that: ")[2], env=UNMEASURED)


def test_a_failure_that_has_stopped(p):
    found = why(p, *sh(f"echo >>{p.top}/runs; test $(wc -l <{p.top}/runs) -gt 3"), code=1, env=UNMEASURED)
    assert "stopped failing" in found["summary"] and found["runs"] < 150 and not found["excluded"]
