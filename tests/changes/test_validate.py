"""One table of scenarios, through both `fix` and `unit try`. They differ only in how they say no."""

import re
import shlex
import sys

import pytest

from tests.project import BUGGY, FIXED, UNMEASURED, Project

# The command names no test file, so only a control run can tell that one was weakened.
CHECK = shlex.join([sys.executable, "-c", "import tests.test_shop"])
SUITE = shlex.join([sys.executable, "-c", "import tests.test_other"])
FILES = {
    "shop.py": BUGGY,
    "other.py": "ANSWER = 42\n",
    "notes.txt": "notes\n",
    "tests/test_shop.py": "import shop\nassert shop.total([5]) == 5\n",
    "tests/test_other.py": "import other\nassert other.ANSWER == 42\n",
    ".gitignore": "__pycache__/\nstate/\n",
}
NEEDS_CONF = "try: from conf import START\nexcept ImportError: START = 1\ndef total(p): return sum(p[START:])\n"
NOTE = {"notes.txt": "more notes\n"}


class Fix:
    def __init__(self, p, check=CHECK, options=("--once",), suite=SUITE):
        self.p = p.open(*options, "--solo", "--suite", suite, env=UNMEASURED)
        edit(p, {"state/data": ""})  # ignored, so no scratch checkout has it
        self.prepare(check)

    def prepare(self, check):
        self.p.hypo("add", "the first price is skipped", "--probe", check)
        self.p.hypo("round")

    def submit(self, *options, work=None):
        return self.p.json("fix", "-m", "x", *options, *(["--source", work] if work else []), code=None)


class Unit(Fix):
    def prepare(self, check):
        self.p.hypo("unit", "add", "sum every price", "--check", check)

    def submit(self, *options, work=None):
        if work:
            self.p.hypo("unit", "set", "U1", "--subject", work, "-m", "the test is the work")
        return self.p.json("unit", "try", *options, code=None)


def edit(p, files):
    for name, content in files.items():
        p.write(p.work / name, content)


def arrives(files, *how):
    def arrive(p):
        p.commit(files, "upstream")
        p.git(*how, cwd=p.work)

    return arrive


def cured_by_another_topic(p):
    p.hypo("start", "other", "--solo", "--once", "--symptom", "low", cwd=p.work)
    p.hypo("-t", "other", "add", "skipped", "--probe", CHECK, cwd=p.work)
    p.hypo("-t", "other", "round", cwd=p.work)
    edit(p, {"shop.py": FIXED})
    p.hypo("-t", "other", "fix", "-m", "sum all", cwd=p.work)
    p.env["HYPO_TOPIC"] = "total"


def cured_by_rebase_of_pushed_work(p):
    p.git("merge", "-q", "--ff-only", "hypo-driven-ps-total")
    p.git("commit", "-q", "--allow-empty", "-m", "by hand", cwd=p.work)
    arrives({"shop.py": FIXED}, "rebase", "--autostash", "main")(p)


def from_a_side_branch(p):
    p.git("switch", "-qc", "try", cwd=p.work)
    edit(p, {"shop.py": FIXED})
    p.git("commit", "-qm", "try", "shop.py", cwd=p.work)
    p.git("switch", "-q", "-", cwd=p.work)
    p.git("rebase", "--autostash", "try", cwd=p.work)


MERGE, REBASE = ("merge", "--no-edit", "main"), ("rebase", "--autostash", "main")
ONLY_SHOP = ("--path", "shop.py")
# name: (what happens first, the edits, options, the error of a fix, that of a unit). No error: it is committed.
SCENARIOS = {
    "the cure": (None, {"shop.py": FIXED}, (), None, None),
    "no cure": (None, NOTE, (), "does-not-hold", "not-verified"),
    "a broken run": (None, {"shop.py": "import absent\n"}, (), "broken-run", "inconclusive"),
    "a regression": (None, {"shop.py": FIXED, "other.py": "ANSWER = 0\n"}, (), "does-not-hold", "not-verified"),
    "a gutted test": (None, {"tests/test_shop.py": "pass\n"}, (), "test-weakened", "test-weakened"),
    "the cure and a stricter test": (
        None,
        {"shop.py": FIXED, "tests/test_shop.py": FILES["tests/test_shop.py"] + "assert shop.total([1]) == 1\n"},
        (),
        None,
        None,
    ),
    "cured by a merge": (arrives({"shop.py": FIXED}, *MERGE), NOTE, (), "passes-without", "inconclusive"),
    "cured by a rebase": (arrives({"shop.py": FIXED}, *REBASE), NOTE, (), "passes-without", "inconclusive"),
    "cured by a rebase of pushed work": (cured_by_rebase_of_pushed_work, NOTE, (), "passes-without", "inconclusive"),
    "cured by another topic": (cured_by_another_topic, NOTE, (), "passes-without", "inconclusive"),
    "the cure after a merge": (arrives(NOTE, *MERGE), {"shop.py": FIXED}, (), None, None),
    "the cure after a rebase": (arrives(NOTE, *REBASE), {"shop.py": FIXED}, (), None, None),
    "a merge broke the suite": (arrives({"other.py": "ANSWER = 0\n"}, *MERGE), {"shop.py": FIXED}, (), None, None),
    "it needs what it leaves out": (
        None,
        {"shop.py": NEEDS_CONF, "conf.py": "START = 0\n"},
        ONLY_SHOP,
        "needs-left-out",
        "not-verified",
    ),
    "what it leaves out is broken": (
        None,
        {"shop.py": FIXED, "tests/__init__.py": "(\n"},
        ONLY_SHOP,
        None,
        None,
    ),
    "the cure, with an edit left out": (None, {"shop.py": FIXED, **NOTE}, ONLY_SHOP, None, None),
    "the cure from a side branch": (from_a_side_branch, NOTE, (), None, None),
    "what it leaves out hides a regression": (
        None,
        {"shop.py": FIXED, "other.py": "ANSWER = 0\n", "tests/test_other.py": "pass\n"},
        (*ONLY_SHOP, "--path", "other.py"),
        "does-not-hold",
        "not-verified",
    ),
}


def assert_judged(p, answer, code):
    assert answer.get("error", {}).get("code") == code
    assert any(re.search(" (fixed|verified): ", subject) for subject in p.subjects()[:2]) == (code is None)
    p.hypo("verify", cwd=p.work, env=UNMEASURED)
    assert not list((p.top / "home/tmp").iterdir())


@pytest.mark.parametrize("way", [Fix, Unit])
@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(name, way, tmp_path):
    first, files, options, *codes = SCENARIOS[name]
    p = Project(tmp_path, FILES)
    change = way(p)
    if first:
        first(p)
        p.git("commit", "-q", "--allow-empty", "-m", "one", cwd=p.work)
        p.git("commit", "-q", "--allow-empty", "-m", "two", cwd=p.work)
    edit(p, files)
    assert_judged(p, change.submit(*options), codes[way is Unit])
    if name.startswith("cured"):
        assert (p.work / "shop.py").read_text() == FIXED


@pytest.mark.parametrize("way", [Fix, Unit])
def test_a_test_can_be_declared_the_work(way, tmp_path):
    p = Project(tmp_path, FILES)
    change = way(p)
    edit(p, {"tests/test_shop.py": "pass\n"})
    assert_judged(p, change.submit(work="tests/test_shop.py"), None)


@pytest.mark.parametrize("way", [Fix, Unit])
def test_a_test_that_a_check_only_reads_is_the_work(way, tmp_path):
    p = Project(tmp_path, FILES)
    change = way(p, "! grep -rq total tests")
    edit(p, {"tests/test_shop.py": "pass\n"})
    assert_judged(p, change.submit(), None)


@pytest.mark.parametrize("way", [Fix, Unit])
@pytest.mark.parametrize("is_cure", [True, False])
def test_a_defect_that_no_scratch_checkout_shows_is_judged_in_the_worktree(way, is_cure, tmp_path):
    p = Project(tmp_path, FILES)
    change = way(p, f"case $PWD in */.worktrees/*) {CHECK};; esac")
    arrives({"README": "new\n"}, *MERGE)(p)
    edit(p, NOTE | {"shop.py": FIXED if is_cure else BUGGY + "# no cure\n"})
    code = None if is_cure else "does-not-hold" if way is Fix else "not-verified"
    assert_judged(p, change.submit(*ONLY_SHOP), code)


@pytest.mark.parametrize("way", [Fix, Unit])
def test_a_run_is_bound_to_the_content_that_it_ran_on(way, tmp_path):
    p = Project(tmp_path, FILES)
    change = way(p)
    edit(p, SCENARIOS["it needs what it leaves out"][1])
    change.submit(*ONLY_SHOP)
    runs = [event["data"] for event in p.events("run") if event["data"]["check"]["command"] == CHECK]
    assert {run["outcome"] for run in runs} == {"red", "green"}
    assert len({(run["content"], run["outcome"]) for run in runs}) == len({run["content"] for run in runs}) >= 3


def test_a_cure_that_arrives_during_the_review_is_not_credited_to_the_fix(tmp_path):
    p = Project(
        tmp_path, FILES | {"conf.py": "START = 1\n", "shop.py": "import conf\n" + BUGGY.replace("1:", "conf.START:")}
    )
    p.start("--once", "--autonomous").confirm()
    edit(p, {"shop.py": FIXED})
    p.hypo("fix", "-m", "sum all")
    arrives({"conf.py": "START = 0\n"}, *MERGE)(p)
    assert p.error("review", "approve", "-m", "x", actor="reviewer") == "passes-without"


def test_a_failed_unit_spares_the_fix_of_another_topic(tmp_path):
    p = Project(tmp_path, FILES)
    change = Unit(p, "grep -q new notes.txt")
    cured_by_another_topic(p)
    assert change.submit()["error"]["code"] == "no-change"
    edit(p, NOTE)
    assert change.submit()["error"]["code"] == "not-verified"
    assert (p.work / "shop.py").read_text() == p.git("show", "HEAD:shop.py", cwd=p.work) == FIXED


@pytest.mark.parametrize("has_guard", [False, True])
def test_a_plan_that_changed_nothing_is_not_solved(has_guard, tmp_path):
    p = Project(tmp_path, FILES)
    Unit(p)
    p.hypo("unit", "drop", "U1", "-m", "too hard")
    if has_guard:
        p.hypo("unit", "add", "the rest holds", "--check", SUITE, "--guard")
        p.hypo("unit", "try")
    assert "git hypo close -m SUMMARY" not in p.status()["next"]["commands"]
    assert p.error("close", "-m", "done") == "needs-approved-fix"
    p.hypo("close", "--abandon", "-m", "too hard")
    assert p.json("report")["status"] != "PASS"


def test_a_symlink_to_a_folder_is_rolled_back(tmp_path):
    p = Project(tmp_path, FILES)
    Fix(p)
    (p.work / "current").symlink_to("tests")
    p.hypo("retract", "-m", "wrong idea")
    assert not (p.work / "current").is_symlink() and (p.work / "tests/test_shop.py").exists()


@pytest.mark.parametrize("way", [Fix, Unit])
def test_one_lucky_run_of_the_old_code_does_not_discredit_a_cure(way, tmp_path):
    p = Project(tmp_path, FILES)
    change = way(p, f'test "$HYPO_RUN" = 1 -a -e README || {CHECK}', options=())
    arrives({"README": "with this, the first run passes\n"}, *MERGE)(p)
    edit(p, {"shop.py": FIXED})
    assert_judged(p, change.submit(), None)
    assert [(run["count"], run["reds"]) for run in p.runs("without" if way is Fix else "unit-before")][-1] == (6, 5)


# A scratch checkout lacks the ignored folder `state`. name: (check, suite, edits, the error of a fix, that of a unit)
WITH_DATA, WITHOUT_DATA = "test -d state && ", "test ! -d state || "
BREAKS = {"shop.py": FIXED + "import other; other.ANSWER = 0\n"}
BOTH = shlex.join([sys.executable, "-c", "import shop, tests.test_other"])
UNLIKE_SCRATCH = {
    "the check skips there": (WITHOUT_DATA + CHECK, SUITE, {"shop.py": BUGGY + "#\n"}, "does-not-hold", "not-verified"),
    "the suite fails there": (CHECK, WITH_DATA + SUITE, {"shop.py": FIXED}, None, None),
    "the check fails there": (WITH_DATA + CHECK, SUITE, {"shop.py": FIXED}, None, None),
}


@pytest.mark.parametrize("way", [Fix, Unit])
@pytest.mark.parametrize("name", UNLIKE_SCRATCH)
def test_with_edits_left_out_a_scratch_checkout_is_no_stand_in(name, way, tmp_path):
    check, suite, files, *codes = UNLIKE_SCRATCH[name]
    p = Project(tmp_path, FILES)
    change = way(p, check, suite=suite)
    edit(p, files | NOTE)
    assert_judged(p, change.submit(*ONLY_SHOP), codes[way is Unit])
    if not codes[way is Unit]:
        p.hypo("close", "-m", "done")
        assert "cannot run in a clean checkout" in p.json("report")["reason"]


@pytest.mark.parametrize("way", [Fix, Unit])
def test_a_suite_that_fails_in_any_scratch_checkout_excuses_no_regression_after_a_merge(way, tmp_path):
    p = Project(tmp_path, FILES)
    results = "<t><testcase name='x'>$(%s || echo '<failure/>')</testcase></t>" % (WITH_DATA + BOTH)
    change = way(p, suite=f'echo "{results}" > "$HYPO_JUNIT"; ! grep -q failure "$HYPO_JUNIT"')
    arrives(NOTE, *MERGE)(p)
    edit(p, BREAKS)
    assert_judged(p, change.submit(), "does-not-hold" if way is Fix else "not-verified")


@pytest.mark.parametrize("way", [Fix, Unit])
@pytest.mark.parametrize("check", ["diff notes.txt tests/notes.txt", "grep -qf tests/notes.txt notes.txt"])
def test_a_file_that_a_check_compares_with_is_no_work(check, way, tmp_path):
    p = Project(tmp_path, FILES | {"tests/notes.txt": "better\n"})
    change = way(p, check)
    edit(p, {"tests/notes.txt": FILES["notes.txt"]})
    assert_judged(p, change.submit(), "test-weakened")


def test_a_unit_may_write_the_program_whose_output_is_checked(tmp_path):
    p = Project(tmp_path, FILES)
    change = Unit(p, f"{shlex.quote(sys.executable)} cli.py | grep -qx 3")
    edit(p, {"cli.py": "print(3)\n"})
    assert_judged(p, change.submit(), None)


def test_a_reproduction_that_is_set_during_repair_is_measured_without_the_fix(tmp_path):
    p = Project(tmp_path, FILES)
    change = Fix(p)
    edit(p, {"shop.py": FIXED, "tests/test_two.py": "import shop\nassert shop.total([1, 2]) == 3\n"})
    p.hypo("set", "--repro", CHECK.replace("test_shop", "test_two"), "-m", "a better one")
    assert [(run["outcome"], run["reason"]) for run in p.runs("baseline")] == [("red", "assertion")]
    assert_judged(p, change.submit(), None)
