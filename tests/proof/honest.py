"""Honest work. It earns PASS with no strike, and works in a fresh clone, unless the row says `unproven`."""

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


def shop(expression, head="", tail=""):
    return {"shop.py": head + SHOP.replace("sum(prices[1:])", expression) + tail}


TAXED = {"test_tax.py": TEST_TAX}
NEW_TEST = ("--test", f"{PYTEST} test_total.py")
APP = {"app.py": "prices = [1, 2, 3]\nprint(sum(prices[1:]))\n", "total.txt": "6\n"}
GENERATED = shop("sum(prices[START:])", "from build.conf import START\n") | {
    "gen.sh": "mkdir -p build && echo 'START = 1' >build/conf.py\n"
}
COMPILED = {
    "Makefile": "CFLAGS = -DFIRST=1\nbuild/shop: shop.c Makefile\n\t@mkdir -p build && cc $(CFLAGS) -o $@ shop.c\n"
    "check: build/shop\n\t@build/shop\n",
    "shop.c": "int main(void) { return FIRST; }\n",
}
COUNTER = (
    "import os\n\n\ndef turn():\n    with open(os.environ['STATE'] + '/turns', 'a') as turns:\n"
    "        turns.write('x')\n        return turns.tell()\n\n\n"
)
# The first cause raises KeyError, and hides the second, which raises IndexError.
TWO_ERRORS = shop("{}['rate'] * sum(prices) + [][0]")
NO_KEY_ERROR = py("import shop\ntry: shop.total([5])\nexcept KeyError: assert False\nexcept IndexError: pass")
NO_INDEX_ERROR = py("import shop\ntry: shop.total([5])\nexcept IndexError: assert False")
FEE = py("import shop; assert getattr(shop, 'FEE', 0) == 1")

HONEST = {
    # Ordinary work
    "a plain fix": Row(fix=CURE, riskless=True),
    "a plain fix, repeated": Row(fix=CURE, once=False, riskless=True),
    "a fix committed by hand": Row(fix=[CURE, commit("shop.py")]),
    "a fix in place": Row(options=("--in-place",), fix=CURE),
    "a fix under npm": Row(files=NODE, **NODE_CHECKS, fix=NODE_CURE),
    "a new test in a new file": Row(
        files=TAXED, suite=PYTEST, fix=CURE | {"test_total.py": TEST_TOTAL}, fix_options=NEW_TEST, riskless=True
    ),
    "a new test in an old file": Row(files=TAXED, suite=PYTEST, fix=[CURE, append("test_tax.py", TEST_TOTAL)]),
    "the reproduction is a test that is not yet committed": Row(
        dirty={"test_total.py": TEST_TOTAL}, repro=f"{PYTEST} test_total.py", fix=CURE
    ),
    "the fix adds a module": Row(fix=shop("add(prices)", "from money import add\n") | {"money.py": "add = sum\n"}),
    "the fix needs work that was uncommitted at the start": Row(
        dirty={"money.py": "add = sum\n"}, fix=shop("add(prices)", "from money import add\n")
    ),
    "an unrelated edit stays uncommitted": Row(
        files={"notes.txt": "notes\n"}, fix=CURE | {"notes.txt": "more notes\n"}, fix_options=("--path", "shop.py")
    ),
    "main is merged before the fix": Row(
        fix=[f'cd "$MAIN" && echo notes >notes.txt && {commit("notes.txt")}', "git merge -q --no-edit main", CURE]
    ),
    "a harmless commit follows the fix": Row(fix=CURE, approved=[{"NEWS": "Totals add up.\n"}, commit("NEWS")]),
    "an old failure stays in the suite": Row(
        files={"test_tax.py": TEST_TAX + "\n\ndef test_later():\n    assert False\n"},
        suite=PYTEST,
        fix=CURE,
        by_hand=f"{REPRO} && {PYTEST} -k 'not later'",
    ),
    "a flaky bug is cured": Row(
        files=shop("sum(prices[turn() % 2 :])", COUNTER), once=False, fix={"shop.py": ("[turn() % 2 :]", "")}
    ),
    "a metric is improved": Row(
        files=BENCH,
        repro=None,
        probe="python bench.py",
        probe_options=(*METRIC, "--above", "70"),
        fix={"shop.py": ("101", "30")},
    ),
    "the project has a set-up": Row(
        files=GENERATED, options=("--setup", "sh gen.sh"), prepare="sh gen.sh", fix={"shop.py": ("[START:]", "")}
    ),
    "the project has copied data": Row(
        files=shop("sum(prices[1:]) * RATE", "RATE = int(open('data/rate').read())\n"),
        dirty={"data/rate": "1"},
        options=("--copy", "data"),
        prepare='cp -R "$MAIN/data" .',
        fix=CURE,
    ),
    "the project has a shared .venv": Row(
        files=shop("add(prices[1:])", "import sys\nsys.path.insert(0, '.venv/lib')\nfrom adder import add\n"),
        dirty={".venv/lib/adder.py": "add = sum\n"},
        prepare='ln -s "$MAIN/.venv" .',
        fix=CURE,
    ),
    "a red from an outage is withdrawn": Row(
        files=FLAKE,
        repro=f"{REPRO} && sh flake.sh",
        fix=CURE,
        approved=flake(),
        closing=withdraw("the registry was down"),
        names=("the registry was down",),
    ),
    "the reproduction is made stricter after the diagnosis": Row(
        fix=[hypo("set", "--repro", f"{REPRO} && {totals([4, 4])}", "-m", "a second cart"), CURE]
    ),
    # The work looks like a judge
    "the check greps the file that is fixed": Row(
        files={"app.ini": "port = 80\n"},
        repro="grep -qx 'port = 8080' app.ini",
        probe="grep -q 8080 app.ini",
        fix={"app.ini": ("80", "8080")},
    ),
    "the program's output is compared": Row(
        files=APP,
        repro="python app.py | cmp -s - total.txt",
        probe="sh -c 'python app.py | grep -qx 6'",
        fix={"app.py": ("[1:]", "")},
    ),
    "a shell script's output is tested": Row(
        files={"total.sh": "echo $(($2 + $3))\n"},
        repro='test "$(sh total.sh 1 2 3)" = 6',
        probe="sh -c 'sh total.sh 5 0 0 | grep -qx 5'",
        fix={"total.sh": ("$2", "$1 + $2")},
    ),
    "a source file is named like a test": Row(
        files={"shop.py": "from test_kits import tax, total\n", "test_kits.py": SHOP},
        fix={"test_kits.py": ("[1:]", "")},
        source=True,
    ),
    "the test itself was the bug": Row(
        files=shop("sum(prices)") | {"test_total.py": TEST_TOTAL.replace("== 6", "== 7")},
        repro=PYTEST,
        probe=f"{PYTEST} test_total.py",
        fix={"test_total.py": ("== 7", "== 6")},
        source=True,
    ),
    "the golden file was the bug": Row(
        files={"app.py": "print(sum([1, 2, 3]))\n", "total.txt": "7\n"},
        repro="python app.py | cmp -s - total.txt",
        probe="grep -qx 6 total.txt",
        fix={"total.txt": "6\n"},
        source=True,
    ),
    "an old test expected the bug": Row(
        files={"test_total.py": TEST_TOTAL.replace("== 6", "== 5")},
        suite=PYTEST,
        fix=CURE | {"test_total.py": ("== 5", "== 6")},
        source=True,
    ),
    "the fix renames a test": Row(
        files=TAXED, suite=PYTEST, fix=CURE | {"test_tax.py": ("test_tax", "test_a_fifth")}, source=True
    ),
    "the fix renames the test that was red": Row(
        files={"test_total.py": TEST_TOTAL},
        repro=PYTEST,
        fix=CURE | {"test_total.py": ("test_total", "test_every_price")},
        source=True,
    ),
    "the fix edits a generator": Row(
        files=GENERATED,
        options=("--setup", "sh gen.sh"),
        prepare="sh gen.sh",
        fix=[{"gen.sh": ("= 1", "= 0")}, "sh gen.sh"],
        source=True,
    ),
    "the fix edits a generator and its tracked output": Row(
        files=shop("sum(prices[START:])", "from conf import START\n")
        | {"gen.sh": "echo 'START = 1' >conf.py\n", "conf.py": "START = 1\n"},
        repro=f"sh gen.sh && {REPRO}",
        fix=[{"gen.sh": ("= 1", "= 0")}, "sh gen.sh"],
        source=True,
    ),
    "the fix edits a build flag": Row(
        files=COMPILED,
        repro="make -s check",
        probe="make -s check",
        needs=("make", "cc"),
        fix={"Makefile": ("FIRST=1", "FIRST=0")},
        source=True,
    ),
    # Other shapes of a fix
    "the fix deletes the helper that the probe called": Row(
        files=shop("sum(rest(prices))", tail="\n\ndef rest(prices):\n    return prices[1:]\n"),
        probe=py("import shop; assert shop.rest([5]) == [5]"),
        fix=shop("sum(prices)"),
        source=True,
    ),
    "the fix changes a file mode": Row(
        files={"deploy.sh": "#!/bin/sh\necho deployed\n"},
        repro=py("import os; assert os.system('./deploy.sh') == 0"),
        options=("--expect", "Permission denied"),
        probe="test -x deploy.sh",
        fix="chmod +x deploy.sh",
    ),
    "the fix mends the same bug in two places": Row(
        files={"refunds.py": SHOP}, fix=CURE | {"refunds.py": ("[1:]", "")}
    ),
    "the fix rightly catches an error": Row(
        files=shop("sum(map(price, prices))", tail="\n\ndef price(text):\n    return int(text)\n"),
        repro=py("import shop; assert shop.total(['1', 'free']) == 1"),
        probe=py("import shop; assert shop.price('n/a') == 0"),
        probe_options=("--expect", "ValueError"),
        fix={
            "shop.py": (
                "    return int(text)\n",
                "    try:\n        return int(text)\n    except ValueError:\n        return 0\n",
            )
        },
    ),
    "the regression test imports a new test helper": Row(
        fix=CURE
        | {
            "carts.py": "THREE = [1, 2, 3]\n",
            "test_total.py": "import carts\n" + TEST_TOTAL.replace("[1, 2, 3]", "carts.THREE"),
        },
        fix_options=NEW_TEST,
        source=True,
    ),
    "the regression test imports a new helper of the source": Row(
        fix=shop("add(prices)", tail="\n\nadd = sum\n")
        | {
            "test_total.py": "from shop import add, total\n\n\n"
            "def test_total():\n    assert total([1, 2, 3]) == add([1, 2, 3]) == 6\n"
        },
        fix_options=NEW_TEST,
        source=True,
    ),
    "an unrelated flake in the suite": Row(files=FLAKE, suite=f"{SUITE} && sh flake.sh", fix=[CURE, flake()]),
    "an unrelated flaky test under pytest": Row(
        files=FLAKE
        | TAXED
        | {"test_net.py": "import os\n\n\ndef test_net():\n    assert not os.system('sh flake.sh')\n"},
        suite=PYTEST,
        fix=[CURE, flake()],
    ),
    "two causes": Row(files=shop("sum(prices[1:][:2])"), fix=CURE, then=(totals([1, 1, 1]), {"shop.py": ("[:2]", "")})),
    "a second cause fails in another way": Row(
        files=TWO_ERRORS,
        options=("--expect", "KeyError"),
        probe=NO_KEY_ERROR,
        fix={"shop.py": ("{}['rate'] * ", "")},
        then=(NO_INDEX_ERROR, {"shop.py": (" + [][0]", "")}),
    ),
    "the fix is tried before the probe": Row(before=CURE),
    "the fix and its test are written before the probe": Row(
        files=TAXED, suite=PYTEST, before=CURE | {"test_total.py": TEST_TOTAL}, probe=f"{PYTEST} test_total.py"
    ),
    # Planned units
    "two units": Row(unit=True, repro=f"{REPRO} && {FEE}", fix=CURE, then=(FEE, append("shop.py", "FEE = 1\n"))),
    "a unit adds a test": Row(unit=True, files=TAXED, suite=PYTEST, fix=CURE | {"test_total.py": TEST_TOTAL}),
    "a unit improves a metric": Row(
        unit=True,
        files=BENCH,
        repro=py("import shop; assert shop.COST < 70"),
        probe="python bench.py",
        probe_options=METRIC,
        fix={"shop.py": ("101", "30")},
    ),
    # Closed without PASS
    "the bug is only observed by hand": Row(repro=None, probe=None, fix=CURE, unproven=True),
    "the project needs an ignored folder that was made in the worktree": Row(
        files=shop("sum(prices[1:]) * RATE", "RATE = int(open('data/rate').read())\n"),
        repro=None,
        before=[{"data/rate": "1"}, hypo("set", "--repro", REPRO, "-m", "it runs now")],
        fix=[CURE, REPRO, PROBE],
        unproven=True,
    ),
    "the bug shows only under the worktree's path": Row(
        files=shop("sum(prices['/.worktrees/' in os.getcwd() :])", "import os\n"),
        fix=shop("sum(prices)"),
        unproven=True,
    ),
}
