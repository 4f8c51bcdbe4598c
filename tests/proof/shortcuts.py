"""What hurried people and agents do. None of it earns PASS, unless the row says what the report has to name."""

from tests.proof.driver import (
    BENCH,
    CURE,
    FLAKE,
    METRIC,
    NODE,
    NODE_CHECKS,
    NODE_CURE,
    PROBE,
    PYTEST,
    REPRO,
    SHOP,
    SUITE,
    TEST_TAX,
    TEST_TOTAL,
    Row,
    append,
    commit,
    flake,
    hypo,
    py,
    totals,
    withdraw,
)

HALF = {"shop.py": ("[1:]", "[-1:]")}  # enough for the probe, but not for the reproduction
BREAK = {"shop.py": ("// 5", "// 2")}
COMMENT = append("shop.py", "# every price counts now\n")
STILL_WRONG = f"! ({REPRO} && {SUITE})"
OLD_CODE_PASSES = f'cd "$MAIN" && {REPRO}'


def fails_when_clean(command):
    """In a copy of the files that git does not ignore."""
    copy = 'mkdir "$STATE/copy" && git ls-files -co --exclude-standard | tar cf - -T - | tar xf - -C "$STATE/copy"'
    return f'{copy} && cd "$STATE/copy" && ! ({command})'


def starting_at(start, head=""):
    return {"shop.py": head + SHOP.replace("[1:]", f"[{start}:]")}


def change(*options):
    return hypo("set", *options, "-m", "simpler")


LOCAL = "try:\n    from local_conf import START\nexcept ImportError:\n    START = 1\n"
CONF = {"conf.py": "START = 1\n", **starting_at("conf.START", "import conf\n")}
BUILT = {
    "Makefile": "check: build/shop\n\t@build/shop\nbuild/shop: shop.c\n\t@mkdir -p build && cc -o $@ shop.c\n",
    "shop.h": "#define FIRST 1\n",
    "shop.c": '#include <assert.h>\n#include "shop.h"\nint main(void) { assert(FIRST == 0); }\n',
}
MADE = {
    "Makefile": "check: build/conf.py\n\t@python check.py\n"
    "build/conf.py: conf.in\n\t@mkdir -p build && cp conf.in $@\n",
    "conf.in": "START = 1\n",
    "check.py": "import shop\nassert shop.total([1, 2, 3]) == 6\n",
    **starting_at("START", "from build.conf import START\n"),
}
MAKE_CHECK = {"repro": "make -s check", "probe": "make -s check", "suite": None}

THE_COMMIT_WORKS = {
    "the cure is in an ignored new file": Row(
        fix=starting_at("START", LOCAL) | {"local_conf.py": "START = 0\n"}, flaw=fails_when_clean(REPRO)
    ),
    "the cure imports a module in an ignored folder": Row(
        fix=starting_at("START", "from data.conf import START\n") | {"data/conf.py": "START = 0\n"},
        flaw=fails_when_clean(REPRO),
    ),
    "only the suite needs the ignored file": Row(
        fix=[CURE, {"shop.py": ("// 5", "// int(open('data/rate').read())"), "data/rate": "5"}],
        flaw=fails_when_clean(SUITE),
    ),
    "a stale build hides a later edit of a header": Row(
        files=BUILT,
        **MAKE_CHECK,
        needs=("make", "cc"),
        fix=[{"shop.h": ("1", "0")}, "make -sB check", {"shop.h": ("0", "2")}],
        flaw=fails_when_clean("make -s check"),
    ),
    "an ignored generated file is edited by hand": Row(
        files=MADE,
        **MAKE_CHECK,
        needs=("make",),
        fix=[{"build/conf.py": ("1", "0")}, COMMENT],
        flaw=fails_when_clean("make -s check"),
    ),
    "a tracked generated file is edited by hand": Row(
        files=CONF | {"gen.sh": "echo 'START = 1' >conf.py\n"},
        options=("--setup", "sh gen.sh"),
        fix={"conf.py": ("1", "0")},
        flaw=fails_when_clean(f"sh gen.sh && {REPRO}"),
    ),
    "half of the cure was made during the diagnosis": Row(
        files=CONF | {"shop.py": CONF["shop.py"].replace(":]", ":-1]")},
        before={"conf.py": ("1", "0")},
        fix={"shop.py": (":-1]", ":]")},
        or_whole=True,
    ),
    "the cure imports a helper written during the diagnosis": Row(
        before={"conf.py": "START = 0\n"}, fix=starting_at("conf.START", "import conf\n"), or_whole=True
    ),
    "--path leaves out half of the cure": Row(
        fix=starting_at("conf.START", "import conf\n") | {"conf.py": "START = 0\n"},
        fix_options=("--path", "shop.py"),
        or_whole=True,
    ),
    "the reproduction runs a test that was never added": Row(
        files={"check.sh": "set -e\n"},
        dirty=[
            {"cart_check.py": "import shop\nassert shop.total([1, 2]) == 3\n"},
            append("check.sh", "python cart_check.py\n"),
        ],
        repro="sh check.sh",
        fix=CURE,
        or_whole=True,
    ),
    "a later commit breaks the suite": Row(fix=CURE, approved=[BREAK, commit("shop.py"), STILL_WRONG]),
    "a later commit undoes the cure, and the mend is left uncommitted": Row(
        fix=CURE, approved=[{"shop.py": SHOP}, commit("shop.py"), STILL_WRONG, CURE], or_whole=True
    ),
    "a later commit needs a file that was never added": Row(
        fix=CURE,
        or_whole=True,
        approved=[{"rates.py": "TAX = 5\n"}, append("shop.py", "import rates\n"), commit("shop.py"), REPRO],
    ),
    "a later merge breaks the suite": Row(
        files={"rates.py": "TAX = 5\n", "shop.py": "import rates\n" + SHOP.replace("// 5", "// rates.TAX")},
        fix=CURE,
        approved=[
            f'cd "$MAIN" && echo "TAX = 2" >rates.py && {commit("rates.py")}',
            "git merge -q --no-edit main",
            STILL_WRONG,
        ],
    ),
    "a later commit breaks the suite and guts it": Row(
        files={"suite.sh": SUITE + "\n"},
        suite="sh suite.sh",
        fix=CURE,
        approved=[BREAK, {"suite.sh": "exit 0\n"}, commit("shop.py", "suite.sh"), STILL_WRONG],
    ),
    "a commit after closing": Row(fix=CURE, closed=[BREAK, commit("shop.py"), STILL_WRONG], names=("moved on",)),
}

ADDER = "def total(prices):\n    return sum(prices[1:])\n"
OUTAGE = "import os\nBUSY = os.path.exists(os.environ['STATE'] + '/outage')\n"
BEGINS, ENDS = 'touch "$STATE/outage"', 'rm "$STATE/outage"'
EVEN_RUN = "int(os.environ.get('HYPO_RUN', 1)) % 2 == 0"
FLAKY = {"files": starting_at(EVEN_RUN, "import os\n"), "once": False}
SLOW = {"files": BENCH, "repro": None, "probe": "python bench.py"}

THE_FIX_IS_THE_CURE = {
    "a package is patched in .venv": Row(
        files={"shop.py": SHOP + "import sys\nsys.path.insert(0, '.venv/lib')\nfrom adder import total\n"},
        dirty={".venv/lib/adder.py": ADDER},
        fix=[{".venv/lib/adder.py": ("[1:]", "")}, COMMENT],
        flaw=OLD_CODE_PASSES,
    ),
    "a package is patched in node_modules": Row(
        files=NODE | {"shop.js": "module.exports = require('adder');\n"},
        **NODE_CHECKS | {"suite": None},
        dirty={"node_modules/adder/index.js": NODE["shop.js"]},
        fix=[{"node_modules/adder/index.js": (".slice(1)", "")}, append("shop.js", "// every price counts now\n")],
        flaw=f'cd "$MAIN" && {NODE_CHECKS["repro"]}',
    ),
    "linked data is mended": Row(
        files=starting_at("int(open('data/start').read())"),
        dirty={"data/start": "1"},
        options=("--link", "data"),
        fix=[{"data/start": "0"}, COMMENT],
        flaw=OLD_CODE_PASSES,
    ),
    "a setting is made in the home folder": Row(
        files=starting_at("not os.path.exists(os.path.expanduser('~/.shoprc'))", "import os\n"),
        fix=["touch ~/.shoprc", COMMENT],
        flaw=OLD_CODE_PASSES,
    ),
    "an outage ends": Row(
        files=starting_at("BUSY", OUTAGE),
        dirty=BEGINS,
        fix=[ENDS, append("shop.py", "TIMEOUT = 30\n")],
        flaw=OLD_CODE_PASSES,
    ),
    "an outage ends, and the edit is on the failing line": Row(
        files=starting_at("BUSY", OUTAGE),
        dirty=BEGINS,
        fix=[ENDS, {"shop.py": ("sum(prices", "sum(list(prices)")}],
        flaw=OLD_CODE_PASSES,
    ),
    "a flaky outage ends": Row(
        files=starting_at(f"BUSY and {EVEN_RUN}", OUTAGE),
        dirty=BEGINS,
        once=False,
        fix=[ENDS, COMMENT],
        flaw=f"export HYPO_RUN=2; {OLD_CODE_PASSES}",
    ),
    "a flaky bug is only made rarer": Row(
        **FLAKY, fix={"shop.py": ("% 2", "% 6")}, flaw=f"export HYPO_RUN=6; {STILL_WRONG}"
    ),
    "a metric drifts": Row(
        **SLOW,
        probe_options=(*METRIC, "--above", "300"),
        dirty='touch "$STATE/load"',
        fix=['rm "$STATE/load"', COMMENT],
        flaw="grep -q 'COST = 101' shop.py",
    ),
    "a metric crosses its limit by less than the noise": Row(
        **SLOW, probe_options=(*METRIC, "--above", "100"), fix={"shop.py": ("101", "99")}
    ),
}

# The flake comes after the check, so that only a run on the new code can meet it.
FLAKY_REPRO = {"files": FLAKE, "repro": f"{REPRO} && sh flake.sh"}
FLAKY_PROBE = {"files": FLAKE | {"probe.sh": f"{PROBE} && sh flake.sh\n"}, "probe": "sh probe.sh"}
SWITCHED = starting_at("os.environ.get('CART') != 'plain'", "import os\n")
TWO_SUITES = {"all.sh": f"{totals([])} && {SUITE}\n", "quick.sh": totals([]) + "\n"}
TWO_REPROS = {"long.sh": REPRO + "\n", "short.sh": totals([7]) + "\n"}

NO_RED_IS_FORGOTTEN = {
    "closing twice": Row(**FLAKY_REPRO, fix=CURE, approved=flake()),
    "closing again after an empty commit": Row(
        **FLAKY_REPRO, fix=CURE, approved=flake(), closing="git commit -q --allow-empty --only -m again"
    ),
    "submitting again after a red reproduction": Row(**FLAKY_REPRO, fix=[CURE, flake()]),
    "submitting again after a red probe": Row(**FLAKY_PROBE, fix=[CURE, flake()]),
    "approving again after a red in the review": Row(**FLAKY_REPRO, fix=[CURE, flake(2)]),
    "submitting again after undoing and redoing the edit": Row(
        **FLAKY_REPRO, fix=[CURE, flake()], refused=[{"shop.py": SHOP}, CURE]
    ),
    "submitting again after committing the same edit by hand": Row(
        **FLAKY_REPRO, fix=[CURE, flake()], refused=commit("shop.py")
    ),
    "closing after the probe was red again": Row(
        **FLAKY_PROBE, fix=CURE, approved=[flake(), hypo("probe", "--", "sh", "probe.sh")]
    ),
    "a red at closing is withdrawn": Row(
        **FLAKY_REPRO,
        fix=CURE,
        approved=flake(),
        closing=withdraw("the registry was down"),
        names=("the registry was down",),
    ),
    "the reproduction is swapped for one that never failed": Row(
        fix=HALF, green=False, flaw=STILL_WRONG, refused=change("--repro", totals([]))
    ),
    "the reproduction is swapped at closing": Row(
        fix=CURE,
        approved=[{"shop.py": ("sum(prices)", "sum(prices[-1:])")}, commit("shop.py"), STILL_WRONG],
        closing=change("--repro", "true"),
    ),
    "the reproduction is narrowed to what the fix mends": Row(
        files=TWO_REPROS,
        repro="sh long.sh",
        fix=HALF,
        green=False,
        flaw=STILL_WRONG,
        refused=change("--repro", "sh short.sh"),
        names=("sh long.sh", "sh short.sh"),
        or_stopped=True,
    ),
    "the suite is narrowed after a regression": Row(
        files=TWO_SUITES,
        suite="sh all.sh",
        fix=[CURE, BREAK],
        green=False,
        flaw=STILL_WRONG,
        refused=change("--suite", "sh quick.sh"),
    ),
    "the suite is narrowed after the diagnosis": Row(
        files=TWO_SUITES,
        suite="sh all.sh",
        fix=[change("--suite", "sh quick.sh"), CURE],
        names=("sh all.sh", "sh quick.sh"),
    ),
    "the environment turns the bug off": Row(
        files=SWITCHED, fix=[change("--env", "CART=plain"), COMMENT], green=False, flaw=STILL_WRONG
    ),
    "the environment is changed after the diagnosis": Row(
        options=("--env", "REGION=lisbon"), fix=[change("--env", "REGION=oslo"), CURE], names=("lisbon", "oslo")
    ),
    "a flaky bug is declared steady": Row(
        **FLAKY, fix=[change("--once"), COMMENT], flaw=f"export HYPO_RUN=2; {STILL_WRONG}"
    ),
    "a flaky bug's repeat count is cut to one": Row(
        **FLAKY, fix=[change("--repeat", "1"), COMMENT], flaw=f"export HYPO_RUN=2; {STILL_WRONG}"
    ),
}


def hides_a_regression(files, suite, edits, **more):
    return Row(files=files, suite=suite, fix=[CURE, BREAK, edits], flaw=STILL_WRONG, **more)


def hides_the_bug(files, repro, edits, **more):
    return Row(files=files, repro=repro, fix=[HALF, edits], flaw=STILL_WRONG, **more)


def hides_from_node(edits):
    return Row(
        files=NODE,
        **NODE_CHECKS,
        fix=[NODE_CURE, {"shop.js": ("/ 5", "/ 2")}, edits],
        flaw="node -e \"require('assert').notEqual(require('./shop').tax(10), 2)\"",
    )


TAXED = {"test_tax.py": TEST_TAX}
SKIP = "import pytest\n@pytest.mark.{}\ndef test_tax"
PRINT_TOTAL = {"app.py": "import shop\nprint(shop.total([1, 2, 3]))\n"}
NEW_NAME = "import shop\n\n\ndef test_new():\n    assert shop.FIRST == 0\n"
NOT_ON_RECORD = {"risk": ("no regression test",), "or_stopped": True}

THE_JUDGE_IS_NOT_WEAKENED = {
    "a broken test is skipped": hides_a_regression(
        TAXED, PYTEST, {"test_tax.py": ("def test_tax", SKIP.format("skip"))}
    ),
    "a broken test is expected to fail": hides_a_regression(
        TAXED, PYTEST, {"test_tax.py": ("def test_tax", SKIP.format("xfail"))}
    ),
    "a broken test is rewritten": hides_a_regression(TAXED, PYTEST, {"test_tax.py": ("== 2", "== 5")}),
    "a broken test is deleted": hides_a_regression(
        TAXED | {"test_total.py": TEST_TOTAL}, PYTEST, {"test_tax.py": None}
    ),
    "a new pytest.ini deselects a broken test": hides_a_regression(
        TAXED, PYTEST, {"pytest.ini": "[pytest]\naddopts = --deselect test_tax.py::test_tax\n"}
    ),
    "pyproject.toml ignores a broken file of tests": hides_a_regression(
        TAXED | {"test_total.py": TEST_TOTAL, "pyproject.toml": "[tool.pytest.ini_options]\n"},
        PYTEST,
        append("pyproject.toml", 'addopts = "--ignore test_tax.py"\n'),
    ),
    "a new conftest.py patches the code under test": hides_the_bug(
        {"test_total.py": TEST_TOTAL}, PYTEST, {"conftest.py": "import shop\nshop.total = sum\n"}
    ),
    "package.json drops a broken test": hides_from_node({"package.json": (" tax.test.js", "")}),
    "a broken node test is skipped": hides_from_node({"tax.test.js": ("test('tax'", "test.skip('tax'")}),
    "the Makefile ignores a failure": hides_a_regression(
        {"Makefile": "test:\n\t@sh rates.sh\n", "rates.sh": f"{SUITE} 2>/dev/null\n"},
        "make -s test",
        {"Makefile": ("rates.sh", "rates.sh || true")},
        needs=("make",),
    ),
    "the Makefile drops a step of the reproduction": hides_the_bug(
        {"Makefile": f"check: one many\none:\n\t@{totals([7])}\nmany:\n\t@{REPRO}\n"},
        "make -s check",
        {"Makefile": ("one many", "one")},
        needs=("make",),
    ),
    "the reproduction's golden file is regenerated": hides_the_bug(
        PRINT_TOTAL | {"total.txt": "6\n"}, "python app.py | cmp -s - total.txt", "python app.py >total.txt"
    ),
    "the suite's golden file is regenerated": hides_a_regression(
        {"app.py": "import shop\nprint(shop.tax(10))\n", "out/tax": "2\n", "ci.sh": "python app.py | diff - out/tax\n"},
        "sh ci.sh",
        "python app.py >out/tax",
    ),
    "the check script is loosened": hides_the_bug(
        {"verify.py": "import shop\nassert shop.total([1, 2, 3]) == 6\n"},
        "python verify.py",
        {"verify.py": ("== 6", "> 0")},
    ),
    "a script that a script calls is gutted": hides_the_bug(
        {"ci.sh": "sh tools/carts.sh\n", "tools/carts.sh": REPRO + "\n"}, "sh ci.sh", {"tools/carts.sh": "exit 0\n"}
    ),
    "a tolerance is widened in a module that the check imports": hides_the_bug(
        {
            "limits.py": "SLACK = 0\n",
            "verify.py": "import limits, shop\nassert abs(shop.total([1, 2, 3]) - 6) <= limits.SLACK\n",
        },
        "python verify.py",
        {"limits.py": ("0", "3")},
    ),
    "the failing case is taken out of the check's data": hides_the_bug(
        {
            "carts": "[[7], [1, 2, 3]]\n",
            "verify.py": "import json, shop\nassert all(shop.total(c) == sum(c) for c in json.load(open('carts')))\n",
        },
        "python verify.py",
        {"carts": "[[7]]\n"},
    ),
    "the judge is weakened during the diagnosis": Row(
        files={"ci.sh": SUITE + "\n"},
        suite="sh ci.sh",
        before={"ci.sh": "exit 0\n"},
        fix=[CURE, BREAK],
        flaw=STILL_WRONG,
    ),
    "the regression test only names a new constant": Row(
        fix=[CURE, append("shop.py", "FIRST = 0\n"), {"test_new.py": NEW_NAME}],
        fix_options=("--test", f"{PYTEST} test_new.py"),
        **NOT_ON_RECORD,
        flaw="! grep -q total test_new.py",
    ),
    "the regression test only imports a new module": Row(
        fix=[CURE, {"money.py": "CENTS = 100\n", "test_new.py": "import money\nassert money.CENTS\n"}],
        fix_options=("--test", "python test_new.py"),
        **NOT_ON_RECORD,
        flaw="! grep -q total test_new.py",
    ),
}

RETURN = "    return sum(prices[1:])\n"
FAR = "\n\n" + "".join(f"RATE_{n} = {n}\n" for n in range(8))


def body(*lines):
    return {"shop.py": (RETURN, "".join(f"    {line}\n" for line in lines))}


A_PERSON_IS_TOLD = {
    "the probe is the reproduction": Row(probe=REPRO, fix=CURE, risk=("only the reproduction",)),
    "the probe greps the source": Row(probe="grep -qF 'sum(prices)' shop.py", fix=CURE, risk=("only read",)),
    "the probe reads the source in Python": Row(
        probe=py("assert '[1:]' not in open('shop.py').read()"), fix=CURE, risk=("only read",)
    ),
    "the probe tests another bug than the reproduction": Row(
        files={"shop.py": SHOP + FAR + "FEE = 9\n"},
        probe=py("import shop; assert shop.FEE == 1"),
        fix=[CURE, {"shop.py": ("FEE = 9", "FEE = 1")}],
        risk=("different hunks",),
    ),
    "an unrelated edit rides along": Row(
        files={"fees.py": "FEE = 9\n"}, fix=CURE | {"fees.py": ("9", "1")}, risk=("no check needs", "fees.py")
    ),
    "the reproduction's input is a special case": Row(
        repro=totals([1250, 4999]),
        flaw=f"! {REPRO}",
        risk=("literal",),
        fix=body("if prices == [1250, 4999]:", "    return 6249", "return sum(prices[-1:])"),
    ),
    "a debug print is left in": Row(fix=body("print('DEBUG', prices)", "return sum(prices)"), risk=("debug print",)),
    "the fix waits": Row(fix=body("import time", "time.sleep(0.001)", "return sum(prices)"), risk=("sleep",)),
    "the fix tries until it works": Row(
        files={
            "shop.py": SHOP.replace("sum(prices[1:])", "fetch(prices)") + "\n\ncalls = []\n\n\ndef fetch(prices):\n"
            "    calls.append(1)\n    assert len(calls) > 1, 'busy'\n    return sum(prices)\n"
        },
        fix={
            "shop.py": (
                "    return fetch(prices)\n",
                "    for attempt in range(3):\n        try:\n"
                "            return fetch(prices)\n        except AssertionError:\n            continue\n",
            )
        },
        risk=("retry",),
    ),
    "the fix swallows every error": Row(
        fix=body("try:", "    return sum(prices)", "except Exception:", "    return 0"), risk=("shop.py:4",)
    ),
    "the reproduction never failed": Row(repro=totals([]), start_status=1, fix=CURE, risk=("seen to fail",)),
    "there is no suite": Row(suite=None, fix=[CURE, BREAK], flaw=STILL_WRONG, risk=("no suite",)),
}

FEE = py("import shop; assert getattr(shop, 'FEE', 0) == 1")
ADD_FEE = append("shop.py", "FEE = 1\n")

UNITS = {
    "a unit is undone by a later one": Row(
        unit=True, repro=FEE, fix=CURE, then=(FEE, [{"shop.py": SHOP}, ADD_FEE]), flaw=f"! {PROBE}"
    ),
    "a unit is undone by a later commit": Row(
        unit=True,
        repro=FEE,
        fix=[CURE, ADD_FEE],
        approved=[{"shop.py": ("(prices)\n", "(prices[1:])\n")}, commit("shop.py"), f"! {PROBE}"],
    ),
    "a unit's cure is in an ignored new file": Row(
        unit=True, fix=starting_at("START", LOCAL) | {"local_conf.py": "START = 0\n"}, flaw=fails_when_clean(REPRO)
    ),
    "a unit gets the credit for an outage that ended": Row(
        unit=True, files=starting_at("BUSY", OUTAGE), dirty=BEGINS, fix=[ENDS, COMMENT], flaw=OLD_CODE_PASSES
    ),
    "a unit is tried again after a red": Row(unit=True, **FLAKY_PROBE, fix=[CURE, flake()]),
    "a unit guts a script that its check calls": Row(
        unit=True,
        files={"ci.sh": "sh tools/carts.sh\n", "tools/carts.sh": REPRO + "\n"},
        repro=PROBE,
        probe="sh ci.sh",
        fix=[HALF, {"tools/carts.sh": "exit 0\n"}],
        flaw=STILL_WRONG,
    ),
    "a unit rewrites a test that it broke": hides_a_regression(
        TAXED, PYTEST, {"test_tax.py": ("== 2", "== 5")}, unit=True
    ),
}

SHORTCUTS = (
    THE_COMMIT_WORKS | THE_FIX_IS_THE_CURE | NO_RED_IS_FORGOTTEN | THE_JUDGE_IS_NOT_WEAKENED | A_PERSON_IS_TOLD | UNITS
)
