"""The resolver that traces and trails share."""

import pytest

from libhypo.evidence.pointers import classify, resolve
from libhypo.git.checkout import open_checkout


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("https://example.invalid/a.py:3", ("url", "https://example.invalid/a.py:3", 0, 0)),
        ("PR #12", ("pull-request", "PR #12", 0, 0)),
        ("run 3fa85f64", ("run", "3fa85f64", 0, 0)),
        ("commit v1.2", ("commit", "v1.2", 0, 0)),
        ("3a9f1c2", ("commit", "3a9f1c2", 0, 0)),
        (" `src/a b.py:10` ", ("line", "src/a b.py", 10, 10)),
        ("a.py:10:5", ("line", "a.py", 10, 10)),
        ("a.py#L3-L9", ("line", "a.py", 3, 9)),
        ("src/", ("path", "src/", 0, 0)),
        ("it works", ("prose", "it works", 0, 0)),
    ],
)
def test_classify(typed, wanted):
    assert classify(typed) == wanted


def test_one_bad_pointer_spoils_no_other(p, in_process):
    head = p.commit({"Makefile": "all:\n", "a*.txt": "star\nno newline"})
    p.git("tag", "-am", "annotated", "v1")
    blob = p.git("rev-parse", "HEAD:Makefile").strip()
    bad = [
        "commit @{upstream}",
        "commit --all",
        "commit HEAD~99",
        blob,
        "shop.py:0",
        "shop.py:2-1",
        "a\0:1",
        "x" * 5000 + ":1",
    ]
    good = ["commit v1", head[:7].upper(), "Makefile", "a*.txt:2"]
    found = resolve(open_checkout(str(p.root)), [classify(typed) for typed in bad + good])
    assert [bool(one.problem) for one in found] == [True] * len(bad) + [False] * len(good)
    assert [one.pointer.target for one in found[len(bad) :]] == [head, head, "Makefile", "a*.txt"]
    assert found[-1].lines == ["no newline"]


def test_many_files_at_once(p, in_process):
    p.commit({".gitignore": "7.txt\n"} | {f"{n}.txt": f"line {n}\n" for n in range(300)})
    found = resolve(open_checkout(str(p.root)), [classify(f"{n}.txt:1") for n in range(300)])
    assert [one.lines for one in found] == [None if n == 7 else [f"line {n}"] for n in range(300)]
