"""Looking back on earlier topics."""

import json
import shutil

import pytest

from libhypo.git.checkout import open_checkout
from libhypo.topic.earlier import earlier_blocks, earlier_topics
from libhypo.topic.failure import failure_line, marks
from libhypo.views.plain import plain
from tests.project import FILES, FIXED, GREEN, ONCE, RED, Project

FAILING = """python3 -c "import shop; assert shop.total([1, 2]) == 3, 'cart 17 is too cheap'" """


def red(excerpt, **more):
    return {"outcome": "red", "excerpt": excerpt, **more}


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    """A repository whose one topic was solved and never merged, beside a damaged copy of it."""
    p = Project(tmp_path_factory.mktemp("earlier"), FILES).open("--solo", ONCE, "--repro", FAILING)
    p.hypo("round", "empty carts break it", "--", *GREEN)
    p.hypo("round", "the first price is skipped", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    p.hypo("close", "-m", "an off-by-one slice (Größe)")
    p.write(p.root / "docs/hypo-driven-ps/2020-01-01-torn/torn-ledger.jsonl", p.ledger.read_bytes()[:-20])
    p.git("worktree", "remove", "--force", p.work)
    return p


def test_the_same_failure_or_the_same_files(solved, in_process):
    def found(run, *paths):
        return [(one.name, one.is_same_failure, one.files) for one in earlier_topics(checkout, run, paths)]

    checkout = open_checkout(str(solved.root))
    assert found(red("AssertionError: cart 4 is too cheap")) == [("total", True, [])]
    assert found(red("AssertionError"), "shop.py") == [("total", False, ["shop.py"])]
    assert found(red('  File "./shop.py", line 2, in total\nKeyError')) == [("total", False, ["shop.py"])]
    assert found(red("AssertionError: cart 4 is too dear"), "notes.txt") == found(red("AssertionError")) == []
    many = earlier_topics(checkout, None, ["shop.py"]) * 9
    assert plain(earlier_blocks(many)).count("\n") == 10 and earlier_blocks([]) == []


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("TOTALS  are low", ["symptom"]),
        ("empty carts", ["claim"]),
        ("every price", ["fix"]),
        ("(GRÖSSE)", ["closing"]),
        ("AssertionError: cart", ["failure"]),
        ("shop.py", ["file"]),
        ("sum.*price", []),
    ],
)
def test_grep(solved, text, fields):
    found = solved.json("list", "--grep", text)
    assert [match["field"] for row in found["topics"] for match in row["matches"]] == fields
    assert len(found["topics"]) == bool(fields) and found["unreadable"] == ["2020-01-01-torn"]


def test_start_tells_of_them(solved, tmp_path):
    p = Project(tmp_path)
    shutil.copytree(solved.root / "docs", p.root / "docs")
    shutil.copytree(solved.root / ".git/hypo", p.root / ".git/hypo")
    said = p.hypo("start", "again", ONCE, "--repro", FAILING).stdout
    assert f"{solved.folder.name} (solved), the same failure\n- cause: the first price is skipped\n" in said
    assert "- ruled out: empty carts break it\n" in said and said.count("earlier:") == 1
    assert "sum every price" in p.run("sh", "-c", said.partition("to read one: ")[2].partition("\n")[0]).stdout
    (earlier,) = json.loads(p.hypo("start", "again", "--json").stdout)["earlier"]
    assert (earlier["sameFiles"], earlier["ruledOut"]) == (["shop.py"], ["empty carts break it"])
    assert "- claim: empty carts break it" in p.hypo("list", "--grep", "EMPTY").stdout
    assert p.error("list", "--grep", " ", code=2) == "usage"


@pytest.mark.parametrize(
    "output",
    [
        "",
        'Traceback (most recent call last):\n  File "<string>", line 1, in <module>\nAssertionError',
        "AssertionError: 5 != 6",
        "E       assert 5 == 6\ntest_a.py:3: AssertionError\n1 failed in 0.01s",
        "make: *** [Makefile:2: check] Error 1",
        "AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:\nNode.js v22.1.0",
        "Segmentation fault (core dumped)",
        "--- FAIL: TestB (0.00s)\n    cart_test.go:5: got 42, want 41\nFAIL\tcart\t0.002s",
        "expect(received).toBe(expected) // Object.is equality\nExpected: 41\nReceived: 42",
        "AssertionError: expected 42 to be 41 // Object.is equality",
    ],
)
def test_what_any_failure_could_say_marks_none(output):
    assert marks(red(output)) == set()


def test_a_failure_is_marked_by_its_message_and_its_tests():
    output = ">   assert total([5]) == 5\nE   KeyError: 'sku7'\nFAILED test_a.py::test_sum\n1 failed in 0.01s"
    run = red(output, ran=1, decisive=["test_a.py::test_sum"])
    assert failure_line(run) == "KeyError: 'sku7'" and marks(run) == {"KeyError: 'sku#'", "test_a.py::test_sum"}
