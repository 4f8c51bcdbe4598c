"""The command: what it covers, what it prints, and how it fails."""

import json

from tests.project import obeying_permissions


def bad(call):
    return f"try:\n    {call}()\nexcept Exception:\n    pass\n"


def places(p, *options, **run):
    found = p.json("scan", "--base", "main", *options, code=None, **run)["findings"]
    return [(finding["path"], finding.get("only_in")) for finding in found]


def test_all_four_states_since_the_merge_base(p):
    p.commit({"theirs.py": bad("old")})
    p.git("branch", "feature")
    p.commit({"theirs.py": "", "golden/theirs": ""})
    p.git("switch", "feature")
    p.commit({"a b.py": bad("a"), "pushed.py": bad("p")})
    for name in ("staged.py", "hidden.py"):
        p.write(p.root / name, bad(name[:-3]))
    p.git("add", "-A")
    for name, text in {"shop.py": bad("c"), "sub/é.py": bad("d"), "hidden.py": "", "pushed.py": ""}.items():
        p.write(p.root / name, text)
    p.write(p.root / "staged.py", "\n" + bad("staged"))
    assert places(p, cwd=p.root / "sub") == [
        ("a b.py", None),
        ("hidden.py", "staged"),
        ("pushed.py", "committed"),
        ("shop.py", None),
        ("staged.py", None),
        ("sub/é.py", None),
    ]
    assert places(p, "--head", "HEAD") == [("a b.py", None), ("pushed.py", None)]
    head, zeros = p.git("rev-parse", "HEAD").strip(), "0" * 40
    pushed = f"refs/heads/feature {head} refs/heads/feature {zeros}\n(delete) {zeros} refs/heads/x {head}\n"
    assert places(p, "--pre-push", stdin=pushed) == [("a b.py", None), ("pushed.py", None)]
    p.hypo("scan", "--base", "main", "--pre-push")


def test_the_peers_formats_and_annotations(p):
    assert p.hypo("scan", "--base", "HEAD").stdout == "no findings\n"
    p.write(p.root / "a,b.py", bad("a").replace("Exception:", "Exception:  # 100% \x1b[2J"))
    p.write(p.root / "oracle/x", "")
    done = p.hypo("scan", "--base", "HEAD", code=1, env={"GITHUB_ACTIONS": "true"})
    assert done.stdout.splitlines()[:3] == [
        "a,b.py:3: swallowed-exception: except Exception: # 100% \\x1b[2J",
        "oracle/x: acceptance-surface (directory convention)",
        "::error file=a%2Cb.py,line=3,title=git hypo scan%3A swallowed-exception::except Exception: # 100%25 \\x1b[2J",
    ]
    assert p.hypo("scan", "--base", "HEAD", "--format", "github", code=1).stdout == done.stdout
    assert "--allow oracle/x" in done.stderr
    found = json.loads(p.hypo("scan", "--base=HEAD", "--format=json", "--cwd", p.root, cwd=p.top, code=1).stdout)
    assert (found["root"], found["base"], found["acceptance_changes"]) == (str(p.root), "HEAD", ["oracle/x"])
    assert list(found["findings"][0]) == ["path", "line", "kind", "text"]


def test_what_was_not_scanned_is_named(p):
    files = {
        "a.m": "@try {} @catch (id e) {}",
        "big.py": "#" * (3 << 20),
        "broken.js": "try { a( } catch (e) { ]\n",
        "min.js": "try{a()}catch(e){};" * 500,
        "wide.cs": "class A {}".encode("utf-16"),
        "tests/test_a.py": bad("a"),
        "bin/tool": "#!/usr/bin/env python3\n" + bad("a"),
        "latin.py": b"# \xe9\n" + bad("b").encode(),
        "notes.md": bad("a"),
    }
    for name, content in files.items():
        p.write(p.root / name, content)
    found = p.json("scan", "--base", "HEAD", code=1)
    assert [entry["path"] for entry in found["not_scanned"]] == list(files)[:5]
    assert found["skipped_tests"] == ["tests/test_a.py"]
    assert [finding["path"] for finding in found["findings"]] == ["bin/tool", "latin.py"]
    assert "not scanned: a.m (no rules for this language)" in p.hypo("scan", "--base", "HEAD", code=1).stdout


def test_it_never_passes_on_an_error(p):
    assert p.error("scan", code=2) == "usage"
    assert p.error("scan", "--base", "nowhere", code=2) == "bad-revision"
    assert p.error("scan", "--base", "HEAD", cwd=p.top, code=4) == "no-repository"
    p.write(p.root / "secret.py", bad("a")).chmod(0)
    assert "secret.py" in p.run(*obeying_permissions("git-hypo", "scan", "--base", "HEAD"), code=4).stderr


def test_without_the_extra(p):
    p.write(p.top / "lacking/ast_grep_py.py", "raise ModuleNotFoundError('ast_grep_py')")
    env = {"PYTHONPATH": str(p.top / "lacking")}
    assert "git-hypo[scan]" in p.hypo("scan", "--base", "HEAD", env=env, code=4).stderr
    p.hypo("scan", "--base", "HEAD", "--acceptance-only", env=env)
    p.write(p.root / "golden/x", "")
    p.hypo("scan", "--base", "HEAD", "--acceptance-only", env=env, code=1)
