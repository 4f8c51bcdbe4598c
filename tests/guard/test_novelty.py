"""What counts as new: each case is a commit, an edit, and the findings that the edit must give."""

import random

import pytest

from libhypo.capabilities.guard import novelty
from libhypo.capabilities.guard.scan import scan
from libhypo.git.checkout import open_checkout
from libhypo.source.model import Source
from libhypo.source.store import SourceStore


def function(name, body="work()", caught="Exception", handler="pass"):
    handler = handler.replace("; ", "\n        ")
    return f"def {name}(x):\n    try:\n        {body}\n    except {caught}:\n        {handler}\n\n\n"


def go(handler):
    return f"package a\n\nfunc f() error {{\n\tif err := g(); err != nil {{\n\t\t{handler}\n\t}}\n\treturn h()\n}}\n"


UNCHECKED = "package a\n\nfunc f() error {{\n\t{}\n\treturn h()\n}}\n"
OLD = function("f")
LONG = "; ".join(f"step{n}()" for n in range(60))
CASES = {
    "the guarded code is edited": (OLD, function("f", "other(x, 1)"), []),
    "the function is renamed": (OLD, function("g"), []),
    "a comment is added": (OLD, function("f", handler="pass  # fine"), []),
    "it is narrowed": (OLD, function("f", caught="OSError"), []),
    "it now logs": (OLD, function("f", handler="log.error('no')"), []),
    "the functions change places": (OLD + function("g", "b()"), function("g", "b()") + OLD, []),
    "a twin is added above": (OLD, function("g") + OLD, [(4, "swallowed-exception")]),
    "a twin is added below": (OLD, OLD + function("g"), [(11, "swallowed-exception")]),
    "one goes and another comes": (OLD, function("g", "pay(x)"), [(4, "swallowed-exception")]),
    "it is widened": (function("f", caught="OSError"), OLD, [(4, "swallowed-exception")]),
    "a type is added": (function("f", caught="A"), function("f", caught="(A, B)"), [(4, "swallowed-exception")]),
    "its log line goes": (function("f", handler="log.error('no')"), OLD, [(4, "swallowed-exception")]),
    "the raise goes": (
        function("f", caught="OSError", handler="undo(); raise"),
        function("f", caught="OSError", handler="undo()"),
        [(4, "removed-reraise")],
    ),
    "the raise goes, far below": (
        function("f", caught="OSError", handler=LONG + "; raise"),
        function("f", caught="OSError", handler=LONG),
        [(4, "removed-reraise")],
    ),
    "the raise becomes a comment": (
        function("f", handler="undo(); raise"),
        function("f", handler="undo(); # raise"),
        [(4, "removed-reraise")],
    ),
    "the raise is wrapped": (function("f", handler="raise"), function("f", handler="raise Bad()"), []),
    "the whole handler goes": (function("f", handler="raise"), "def f(x):\n    work()\n", []),
    "it comes out of a string": (
        f'"""\n\n\n\n{OLD}x = 1\n"""\n',
        f"\n\n\n\n{OLD}x = 1\n",
        [(8, "swallowed-exception")],
    ),
    "it is added inside a string": ('A = """\n\ndef a(): 1\n\n"""\n', f'A = """\n\ndef a(): 1\n\n{OLD}"""\n', []),
}


def findings(p, base="HEAD"):
    return scan(open_checkout(str(p.root), p.env), base).findings


@pytest.mark.parametrize("case", CASES)
def test_edit(p, case):
    old, new, expected = CASES[case]
    p.commit({"app.py": old})
    p.write(p.root / "app.py", new)
    assert [(finding.line, finding.kind) for finding in findings(p)] == expected


@pytest.mark.parametrize(
    ("name", "old", "new", "is_found"),
    [
        ("a.go", go("return err"), go("log.Print(err)"), True),
        ("a.go", go("undo()\n\t\treturn err"), go("undo()"), True),
        ("a.go", go("return err"), go("errs = append(errs, err)"), False),
        ("a.go", go("return err"), UNCHECKED.format("g()"), True),
        ("a.go", go("return err"), UNCHECKED.format("err = g()"), True),
        ("a.go", go("return err"), UNCHECKED.format("err = g()\n\tmust(err)"), False),
        ("a.go", go("return err"), UNCHECKED.format("other()"), False),
        ("a.go", go("return err"), UNCHECKED.format("g()") + "\nfunc g() {\n}\n", False),
        ("a.go", go("return err"), UNCHECKED.replace("h()", "err").format("err := g()\n\tundo()"), False),
        ("a.sh", "make || exit 1\n", "make\n", True),
        ("a.sh", "set -e\nmake || exit 1\n", "set -e\nmake\n", False),
        ("a.sh", "set -e\nmake\n", "make\n", True),
        ("a.sh", "set -euo pipefail\nmake\n", "set -u\nmake\n", True),
        ("a.sh", "set -eo pipefail\nmake\n", "set -e\nmake\n", True),
        ("a.sh", "#!/bin/sh -e\nmake\n", "#!/bin/sh\n# set -e\nmake\n", True),
        ("a.sh", "set -e\nmake\n", "#!/bin/sh\nset -u -o errexit\nmake\n", False),
        ("a.js", "try { a() } catch (e) { undo(); throw e }\n", "try { a() } catch (e) { undo() }\n", True),
        ("a.sh", "make || exit 1\n", "make || echo failed\n", True),
    ],
)
def test_a_removed_reraise_in_other_languages(p, name, old, new, is_found):
    p.commit({name: old})
    p.write(p.root / name, new)
    assert [finding.kind for finding in findings(p)] == ["removed-reraise"] * is_found


def test_a_move_to_another_file_is_silent_and_a_copy_is_not(p):
    p.commit({"a.py": OLD + "x = 1\n"})
    p.write(p.root / "b.py", "class B:\n" + "".join(f"    {line}\n" for line in OLD.split("\n")))
    assert [finding.path for finding in findings(p)] == ["b.py"]
    p.write(p.root / "a.py", "x = 1\n")
    assert findings(p) == []


def test_a_key_outlives_edits_elsewhere(p):
    p.write(p.root / "a.py", OLD)
    (first,) = findings(p)
    p.write(p.root / "a.py", "import os\n\n\n" + OLD.replace("    ", "  "))
    (second,) = findings(p)
    assert (second.key, second.line) == (first.key, first.line + 3)


def test_a_session_answers_only_for_its_own_edits(p):
    head = p.commit({"golden/a.txt": "a\n", "golden/b.txt": "b\n", "golden/c.txt": "c\n"})
    earlier = {"a.py": OLD.encode(), "golden/a.txt": b"edited before\n", "golden/b.txt": b"edited before\n"}
    for path, content in earlier.items():
        p.write(p.root / path, content)
    p.commit({"golden/c.txt": "there\n"})
    p.write(p.root / "golden/c.txt", "c\n")
    checkout = open_checkout(str(p.root), p.env)
    objects = SourceStore(checkout).objects
    start = Source(head, {path: objects.store(content) for path, content in earlier.items()})
    quiet = scan(checkout, start, objects=objects)
    assert (quiet.findings, quiet.acceptance_changes) == ([], {})

    p.write(p.root / "a.py", OLD + function("g", "pay()"))
    p.write(p.root / "golden/b.txt", "b\n")
    result = scan(checkout, start, objects=objects)
    assert ([finding.line for finding in result.findings], list(result.acceptance_changes)) == ([11], ["golden/b.txt"])
    p.write(p.root / "golden/b.txt", "again\n")
    assert scan(checkout, start, objects=objects).acceptance_changes != result.acceptance_changes


def test_a_removal_that_is_another_finding_too_is_told_once(p):
    p.commit({"a.sh": "set -e\nmake\n", "a.go": go("return err")})
    p.write(p.root / "a.sh", "set +e\nmake\n")
    p.write(p.root / "a.go", UNCHECKED.format("_ = g()"))
    assert [(finding.path, finding.line) for finding in findings(p)] == [("a.go", 4), ("a.sh", 1)]


def python_piece(rng, name):
    handler = function(name, f"{name}_work()", rng.choice(["Exception", "A"]), rng.choice(["pass", "a(); raise"]))
    return rng.choice([handler, handler, f"def {name}():\n    return 1\n\n\n", f'T = """\n\n{handler}"""\n\n'])


def java_piece(rng, name):
    inner = rng.choice(["", "Job job = new Job() {\n\n    public void run() {}\n  };"])
    catch = f"catch ({rng.choice(['Exception', 'A'])} e) {{ {rng.choice(['', 'throw raise;'])} }}"
    method = f"  void {name}() {{\n    try {{\n      {name}(); {inner}\n    }} {catch}\n  }}\n\n"
    return rng.choice([method, method, f"  int {name};\n\n", f"  /*\n\n{method}  */\n\n"])


@pytest.mark.parametrize(
    ("suffix", "piece", "frame"),
    [("py", python_piece, "{}"), *((suffix, java_piece, "class A {{\n{}}}\n") for suffix in ("java", "cs"))],
)
def test_parsing_less_changes_no_answer(p, monkeypatch, suffix, piece, frame):
    rng = random.Random(1)
    names = (f"f{number}" for number in range(1000))
    files = {f"m{number}.{suffix}": [piece(rng, next(names)) for _ in range(5)] for number in range(150)}
    p.commit({name: frame.format("".join(pieces)) for name, pieces in files.items()})
    for name, pieces in files.items():
        place, new = rng.randrange(6), piece(rng, next(names))
        old = "".join(pieces[place : place + 1])
        pieces[place : place + 1] = [
            rng.choice([new, old + new, old.replace("throw ", "").replace("raise", "b()"), ""])
        ]
        p.write(p.root / name, frame.format("".join(pieces)))
    quick = findings(p)
    monkeypatch.setattr(novelty, "narrowed", lambda old, new: (old, new))
    monkeypatch.setattr(novelty.SourceFile, "could_add_to", lambda self, old: True)
    assert quick == findings(p)
    assert len(quick) > 10


def test_a_file_that_is_ported_keeps_its_handlers(p):
    p.commit({"A.java": "class A { void load() { try { Util.parse(getText()); } catch (IOException e) {} } }\n"})
    (p.root / "A.java").unlink()
    handler = "try {{ text.toInt() }} catch (e: {}) {{}}\n"
    p.write(p.root / "A.kt", f"fun load() {{\n{handler.format('IOException')}{handler.format('Other')}}}\n")
    assert [finding.line for finding in findings(p)] == [3]
