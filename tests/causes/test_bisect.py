"""git hypo bisect, on real repositories."""

import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from tests.causes.histories import STATE, Story, searched, sh
from tests.project import BUGGY, FIXED, RED, REPRO, UNMEASURED, obeying_permissions

ONCE = ["--once", *sh(STATE)]


def rates(top, count, rate):
    return Story(top, count, lambda i: {"state": f"{rate(i)}\n"})


def test_a_steady_failure_costs_the_runs_of_git_bisect_and_each_is_counted(tmp_path):
    p = rates(tmp_path, 65, lambda i: 100 * (i >= 23))
    found = p.bisect("--once", *sh(f"printf x >>{tmp_path}/runs; {STATE}"))
    assert (found["result"], found["culprit"], found["undoing"]) == ("found", p.ids[23], "cures")
    assert found["runs"] == (tmp_path / "runs").stat().st_size == found["checkouts"] == 6 + 3


def test_a_flaky_failure_among_broken_commits_with_jobs(tmp_path):
    p = rates(tmp_path, 16, lambda i: "broken" if i in (4, 8) else 60 * (i >= 11))
    found = p.bisect(
        "--jobs", "3", *sh(f"printf x >>{tmp_path}/runs; {STATE}".replace("HYPO_RUN", "HYPO_SEED")), code=None
    )
    assert found["runs"] == (tmp_path / "runs").stat().st_size > found["checkouts"]
    assert found["confidence"] >= 0.99 and p.ids.index(found["culprit"]) >= 11  # an earlier one has never failed


def test_broken_commits_give_a_range_and_say_how_they_failed(tmp_path):
    codes = ["pass", "raise KeyError('other')", "raise KeyError('price')"]
    p = Story(tmp_path, 12, lambda i: {"app.py": codes[(i >= 4) + (i >= 7)]})
    words = ["--once", "--", sys.executable, "app.py"]
    assert (found := p.bisect(*words))["candidates"] == p.ids[4:8] and found["culprit"] is None
    assert "KeyError: 'other' (3)" in p.hypo("bisect", "--good", p.ids[0], *words).stdout
    assert p.bisect("--expect", "KeyError", *words)["culprit"] == p.ids[4]


@pytest.mark.parametrize(
    ("rate", "good", "said"),
    [(100, ["--good", "HEAD~5"], "fails as often"), (100, [], "first commit"), (0, [], "does not fail")],
)
def test_no_culprit_is_invented(tmp_path, rate, good, said):
    found = searched(rates(tmp_path, 6, lambda i: rate), "bisect", "--repeat", "4", *good, *sh(STATE), code=1)
    assert (found["result"], found["culprit"], found["candidates"]) == ("no-change", None, [])
    assert said in found["error"]["message"]


@pytest.mark.parametrize(("first", "result"), [(9, "found"), (6, "undecided")])
def test_without_a_good_end_it_searches_up_to_the_broken_past(tmp_path, first, result):
    p = rates(tmp_path, 20, lambda i: "broken" if i < 6 else 100 * (i >= first))
    found = searched(p, "bisect", *ONCE, code=int(result != "found"))
    assert (found["result"], found["candidates"][-1]) == (result, p.ids[first])


def test_a_culprit_on_a_side_branch_with_the_good_end_on_another(tmp_path):
    p = rates(tmp_path, 4, lambda i: 0)
    p.git("switch", "-qc", "release", "HEAD~1")
    good = p.commit({"release": ""})
    p.git("switch", "-qc", "side", "HEAD~2")
    ids = [p.commit({"side": str(i), "state": f"{100 * (i >= 1)}\n"}) for i in range(3)]
    p.git("switch", "-q", "main")
    p.git("merge", "-q", "--no-edit", "side")
    assert searched(p, "bisect", "--good", good, *ONCE)["culprit"] == ids[1]


def test_an_old_failure_on_a_branch_from_before_the_good_end_is_not_the_culprit(tmp_path):
    p = Story(tmp_path, 2, lambda i: {"a": "ok" if i else "bug", "b": "ok"})
    p.git("switch", "-qc", "side", "HEAD~1")
    for number in range(9):
        p.commit({"side": str(number)})
    p.git("switch", "-q", "main")
    p.git("merge", "-q", "--no-edit", "side")
    culprit = p.commit({"b": "bug"})
    assert searched(p, "bisect", "--once", "--good", p.ids[1], *sh("! grep -q bug a b"))["culprit"] == culprit


@pytest.mark.parametrize(
    ("a", "b", "culprit", "undoing", "also"),
    [
        ({*range(3, 12), 14, 15}, (), 14, "cures", []),
        (range(3, 12), (14, 15), 14, "cures", []),
        (range(3, 16), (14, 15), 3, "does-not-cure", [14]),
    ],
    ids=["the same line again", "mended, then another", "two at once"],
)
def test_the_culprit_is_todays_cause(tmp_path, a, b, culprit, undoing, also):
    texts = "ok\n", "bug\n"
    p = Story(tmp_path, 16, lambda i: {"a": texts[i in a], "b": texts[i in b], "number": "", "NEWS": f"{i}\n"})
    found = p.bisect("--once", *sh("! grep -q bug a b"))
    assert (found["culprit"], found["undoing"], found["also"]) == (p.ids[culprit], undoing, [p.ids[i] for i in also])


@pytest.mark.parametrize("culprit", [2, 6])
def test_a_stale_build_does_not_mislead(tmp_path, culprit):
    p = rates(tmp_path, 9, lambda i: 100 * (i >= culprit))
    setup = "test -f built.out || cp state built.out"
    assert p.bisect("--once", "--setup", setup, *sh("! grep -q 100 built.out"))["culprit"] == p.ids[culprit]


def test_builds_are_kept_between_commits(tmp_path):
    p = rates(tmp_path, 33, lambda i: 100 * (i >= 9))
    p.write(p.root / "build.sh", f"test -f all.out || printf x >>{tmp_path}/full; cp state all.out")
    assert p.bisect("--once", "--setup", "sh build.sh", *sh("! grep -q 100 all.out"))["culprit"] == p.ids[9]
    assert (tmp_path / "full").read_text() == "xx"  # the first, and the undoing


def test_the_test_travels_and_other_edits_stay(tmp_path):
    p = Story(tmp_path, 8, lambda i: {"shop.py": BUGGY if i >= 3 else FIXED})
    p.commit({"tests/test_one.py": "import shop\ndef test_one(): assert shop.total(eval(open('data/cart').read()))"})
    p.write(p.root / "tests/test_old.py", "def test_old(): assert 0")
    p.write(p.root / "data/cart", "[5]")
    p.write(p.root / "shop.py", FIXED)
    os.symlink(os.path.dirname(os.path.dirname(sys.executable)), tmp_path / "venv")
    words = ["--", "../venv/bin/python", "-m", "pytest", "tests/test_old.py", "tests/test_one.py"]
    assert p.bisect("--once", "--carry", "data", *words)["culprit"] == p.ids[3]


def test_a_slowdown(tmp_path):
    p = Story(tmp_path, 9, lambda i: {"took": f"took {40 + i + 200 * (i >= 6)} ms\n"})
    assert p.bisect("--metric", r"took (\d+)", "--above", "130", "--", "cat", "took")["culprit"] == p.ids[6]


def test_a_spent_budget_gives_the_range_and_the_same_command_goes_on(tmp_path):
    p = rates(tmp_path, 65, lambda i: 100 * (i >= 23))
    first = p.bisect("--budget", "5", *ONCE, code=1)
    assert (first["result"], first["runs"], first["candidates"]) == ("undecided", 5, p.ids[17:25])
    assert p.bisect("--budget", "5", "--restart", *ONCE, code=1)["resumedRuns"] == 0
    second = p.bisect("--budget", "5", *ONCE)
    assert (second["culprit"], second["resumedRuns"]) == (p.ids[23], 4)
    assert not list((tmp_path / "home/.cache").glob("git-hypo/*"))


def test_an_interrupt_prints_the_range_and_leaves_nothing(tmp_path):
    p = rates(tmp_path, 65, lambda i: 100 * (i >= 23))
    os.mkfifo(fifo := tmp_path / "fifo")
    script = f'if [ "$(cat number)" = 24 ] && [ -p {fifo} ]; then echo $$ >{fifo}; sleep 60; fi; {STATE}'
    words = ["git-hypo", "bisect", "--good", p.ids[0], "--once", *sh(script)]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a job in the background inherits SIG_IGN
    with subprocess.Popen(words, cwd=p.root, env=p.env, stdout=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        pid = int(fifo.read_text())
        process.send_signal(signal.SIGINT)
        assert "16 of 64 commits left" in process.stdout.read() and process.wait() == 130
    assert not list((tmp_path / "home/tmp").iterdir())
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
    fifo.unlink()
    assert p.bisect(*words[4:])["resumedRuns"] == 3


def test_a_shallow_clone_works_or_names_its_cut(tmp_path):
    p = rates(tmp_path, 12, lambda i: 100 * (i >= 6))
    for depth, code in ((8, 0), (4, 4)):
        p.git("clone", "-q", f"--depth={depth}", f"file://{p.root}", clone := tmp_path / str(depth))
        found = p.json("bisect", *ONCE, cwd=clone, code=code)
        assert found["error"]["code"] == "shallow-history" if code else found["culprit"] == p.ids[6]


def test_a_read_only_repository_with_a_submodule(tmp_path):
    p, inner = Story(tmp_path, 1, lambda i: {}), rates(tmp_path / "inner", 3, lambda i: 100 * (i >= 2))
    p.git("submodule", "add", "-q", inner.root, "lib")
    ids = []
    for commit in inner.ids:
        p.git("-C", "lib", "checkout", "-q", commit)
        ids.append(p.commit({}))
    p.run("chmod", "-R", "a-w", ".git")
    done = p.run(*obeying_permissions("git-hypo", "bisect", "--once", "--good", ids[0], *sh("cd lib; " + STATE)))
    assert f"found: {ids[2][:12]}" in done.stdout and "undoing it cures" in done.stdout


@pytest.mark.parametrize(
    ("words", "code", "error"),
    [
        ([], 2, "no-command"),
        (["--good", "HEAD", "--bad", "HEAD~1", *ONCE], 2, "empty-range"),
        (["--carry", "nothing", *ONCE], 2, "bad-path"),
        (["--budget", "0", *ONCE], 2, "bad-value"),
        (["--", "no-such-program"], 1, "broken-run"),
        (["--setup", "false", *ONCE], 1, "broken-run"),
        (["--", "cat", "data.out"], 1, "broken-run"),
    ],
)
def test_bad_input(tmp_path, words, code, error):
    p = rates(tmp_path, 2, lambda i: 100 * i)
    p.write(p.root / "data.out", "")
    assert p.error("bisect", *words, code=code) == error


def test_in_a_topic_a_verdict_and_a_fix_rest_on_it(tmp_path):
    p = Story(tmp_path, 6, lambda i: {"shop.py": BUGGY if i >= 3 else FIXED})
    p.start("--once", "--autonomous", repro=REPRO).hypo("round", "H2", env=UNMEASURED)
    before, found = len(p.events()), p.json("bisect")
    (event,) = p.events()[before:]
    assert (event["id"], event["data"]["check"]["on"]) == (found["event"], {"commit": p.ids[3]})
    assert f"found: {p.ids[3][:12]} c3; undoing it cures" in p.hypo("show", event["id"][:8]).stdout
    p.hypo("verdict", "true", "-m", "that commit slices the list")
    assert p.events("verdict")[0]["data"]["runs"] == [event["id"]]
    finding = ["finding", "P1", "shop.py:2", "--class", "slice", "-m", "it drops a price", "--run"]
    assert p.error(*finding, p.events("run")[0]["id"], code=2) == "no-cause"
    assert p.json(*finding, event["id"])["finding"]["status"] == "reproduced"
    p.review(env=UNMEASURED)
    p.write(p.work / "shop.py", FIXED)
    assert p.json("finding", "--recheck")["findings"][0]["status"] == "resolved"
    p.hypo("fix", "-m", "sum every price", env=UNMEASURED)
    p.review(env=UNMEASURED)
    assert p.statuses()["H2"] == "fixed"
    p.hypo("verify", env=UNMEASURED)
    p.commit({"notes": "the main checkout has moved on"})
    assert "event" not in p.json("bisect", "--once", "--", *RED)


def test_stepping_back_passes_over_a_test_that_has_always_failed(tmp_path):
    report = "printf '1..2\\nnot ok 1 - old\\n%s 2 - new\\n' \"$(cat new)\"; exit 1"
    p = Story(tmp_path, 9, lambda i: {"new": "not ok" if i >= 6 else "ok"})
    assert searched(p, "bisect", "--once", *sh(report))["culprit"] == p.ids[6]


def test_a_message_that_is_random_and_a_run_that_leaves_a_mess(tmp_path):
    p = rates(tmp_path, 9, lambda i: 100 * (i >= 3))
    fail = 'echo "KeyError: $(echo $HYPO_SEED | tr 0-9 a-j)"; exit 1'
    script = f"test ! -e mess || exit 125; : >mess; ({STATE}) || {{ {fail}; }}"
    found = p.bisect("--once", *sh(script))
    assert found["culprit"] == p.ids[3] and found["failure"].startswith("KeyError: ")


def test_a_culprit_with_no_parent(tmp_path):
    p = rates(tmp_path, 2, lambda i: 0)
    p.git("switch", "-q", "--orphan", "other")
    culprit = p.commit({"bug": "x"})
    p.git("switch", "-q", "main")
    p.git("merge", "-q", "--no-edit", "--allow-unrelated-histories", "other")
    found = p.bisect("--once", *sh("test ! -e bug"))
    assert (found["culprit"], found["undoing"]) == (culprit, "cures")


def test_a_partial_clone_names_what_to_fetch(tmp_path):
    p = rates(tmp_path, 4, lambda i: 100 * (i >= 2))
    p.git("config", "uploadpack.allowFilter", "true")
    p.git("clone", "-q", "--filter=blob:none", f"file://{p.root}", clone := tmp_path / "clone")
    p.run(*p.json("bisect", *ONCE, cwd=clone, code=4)["error"]["hint"].rpartition(": ")[2].split(), cwd=clone)
    assert p.json("bisect", *ONCE, cwd=clone)["culprit"] == p.ids[2]


def test_a_cause_in_prose_that_conflicts_is_still_the_culprit(tmp_path):
    p = Story(tmp_path, 9, lambda i: {"README.md": f"{'bug' if i >= 3 else 'ok'} {i}\n", "number": ""})
    found = p.bisect("--once", *sh("! grep -q bug README.md"))
    assert (found["culprit"], found["undoing"]) == (p.ids[3], "not-shown")
