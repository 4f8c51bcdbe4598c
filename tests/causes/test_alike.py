"""When two failures are the same."""

import pytest

from libhypo.runs.alike import Chased
from libhypo.runs.capture import Capture
from libhypo.runs.failures import telling_line
from libhypo.runs.outcome import RunOutcome
from libhypo.runs.results import Results, Test
from libhypo.runs.strategy import Sample, Variant

Test.__test__ = False


def sample(text="", reason="failed", **tests):
    (capture := Capture({})).feed(text.encode())
    capture.close()
    results = Results([Test(name, "failed" if detail else "passed", detail) for name, detail in tests.items()])
    return Sample(Variant({"command": ""}), RunOutcome("red", reason, "", results), exit=1, output=capture, root="/r")


def chasing(*samples):
    chased = Chased()
    for one in samples:
        chased.add(one)
    return chased


def assertion(line, code, message=""):
    return (
        f'Traceback (most recent call last):\n  File "t.py", line {line}, in f\n    {code}\nAssertionError{message}\n'
    )


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        ("KeyError: 'a' at 0x7f01, id 3fa9", "KeyError: 'a' at 0x55ff, id 77b", "red"),
        ("KeyError: 'a'", "KeyError: 'b'", "broken"),
        ("TypeError: expected str", "TypeError: f() missing an argument", "broken"),
        ("KeyError: 'a'", "ValueError: 'a'", "broken"),
        (assertion(3, "assert total() == 5"), assertion(9, "assert total() == 5"), "red"),
        (assertion(3, "assert total() == 5"), assertion(2, "assert is_ready()"), "broken"),
        (assertion(3, "assert a, b", ": got one"), assertion(3, "assert a, b", ": got two"), "red"),
        ("AssertionError: 'ab' != [1, 2]", "AssertionError: 'cd' != []", "red"),
        ("FAIL: sum is 3\nmake: *** Error 1", "FAIL: sum is 4\ndone\nmake: *** Error 1", "red"),
        ("FAIL: sum is 3\nmake: *** Error 1", "FAIL: no database\nmake: *** Error 1", "broken"),
        ("the total is low", "cannot connect", "broken"),
    ],
)
def test_output(first, second, outcome):
    assert chasing(sample(first)).outcome(sample(second)) == outcome


def test_what_diff_prints_is_data():
    assert chasing(sample("> one", "assertion")).outcome(sample("> two", "assertion")) == "red"


def test_a_message_that_varies_at_the_bad_end_tells_nothing():
    assert chasing(sample("KeyError: 'a'"), sample("KeyError: 'b'")).outcome(sample("KeyError: 'c'")) == "red"


def test_only_the_tests_that_failed_count():
    chased = chasing(sample(a="assert 4 not in {4, 5}", b=""))
    runs = sample(a="assert 4 not in {4}"), sample(a="", b="assert 0"), sample(b="assert 0"), sample(a="NameError: x")
    assert list(map(chased.outcome, runs)) == ["red", "green", "broken", "broken"]


def test_a_test_that_fails_at_the_good_end_too_is_passed_over():
    both, old = sample(a="assert 0", b="assert 0"), sample(a="assert 0", b="")
    chased = chasing(both)
    assert (chased.narrow(both), chased.narrow(old)) == ([], ["a"])
    assert (chased.outcome(both), chased.outcome(old)) == ("red", "green")


def test_an_assertion_is_known_by_its_code_while_that_is_there(tmp_path):
    def failing(source, line):
        (tmp_path / "t.py").write_text(source)
        return sample(t=f'  File "{tmp_path}/t.py", line {line}, in test\nassert 2 == 1')._replace(root=str(tmp_path))

    chased = chasing(failing("assert A == 1\nassert B == 1\n", 2))
    assert chased.outcome(failing("assert A == 1\nassert B == 1\n", 1)) == "broken"
    assert chased.outcome(failing("\nassert A == 1\nassert B==1\n", 3)) == "red"
    assert chased.outcome(failing("assert RENAMED == 1\n", 1)) == "red"


def test_a_javascript_test_that_ends_the_process_is_known_by_its_line(tmp_path):
    def died(line, said=""):
        stack = f"{said}  at Command._exit (index.js:8:13)\n      at Object.<anonymous> (a.test.js:{line}:13)\n"
        return sample(stack, "runner")._replace(root=str(tmp_path))

    (tmp_path / "a.test.js").write_text("parse('--debug');\nparse('--other');\n")
    chased = chasing(died(1, "error: unknown option\n"))
    assert [chased.outcome(died(line)) for line in (1, 2)] == ["red", "broken"]


@pytest.mark.parametrize(
    ("output", "line"),
    [
        ("--- FAIL: TestA\n    a_test.go:9: got [baz]\nFAIL\n", "a_test.go:9: got [baz]"),
        ("error: unknown option\n    at Object.<anonymous> (a.test.js:7:1)\n", "error: unknown option"),
        (
            "AssertionError [ERR]: not equal: at process.run (node:internal/timers:4:2)",
            "AssertionError [ERR]: not equal",
        ),
    ],
)
def test_the_line_that_is_shown(output, line):
    assert telling_line(output) == line
