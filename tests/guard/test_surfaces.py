import pytest

from libhypo.capabilities.guard.surfaces import Globs, listed_globs

REVIEW = "# Review\n\n## Acceptance surfaces\n\n- `checks/` the judge\n- data/*.csv\n\n## Skip\n\n- `notes.txt`\n"


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("a/b", ["a/b", "a/b/c/d"], ["a/bc", "x/a/b", "A/b"]),
        ("./a/*.py", ["a/x.py"], ["a/b/x.py", "a/x.py/y"]),
        ("/a/**", ["a/x", "a/b/c\nd"], ["ab/x"]),
        ("**/gold?.txt", ["gold1.txt", "a/b/gold1.txt"], ["gold/.txt", "agold1.txt"]),
        ("a/*/", ["a/b/c/d"], ["b/a/c"]),
        ("app/[id]/{x}.ts", ["app/[id]/{x}.ts"], ["app/i/x.ts"]),
    ],
)
def test_globs(glob, inside, outside):
    assert [path for path in inside + outside if path in Globs([glob])] == inside


@pytest.mark.parametrize(
    ("text", "globs"),
    [
        (REVIEW, ["checks/", "data/*.csv"]),
        (
            "###### ACCEPTANCE Surfaces ##\n* a.py, why\n+ `b c`\n  - d/\n- Prose here\n# Next\n- e/",
            ["a.py", "b c", "d/"],
        ),
        ("Acceptance surfaces\n---\n- a/\n\nSkip\n---\n- b/\n", ["a/"]),
        ("## Acceptance surfaces\n```sh\n# run\n- a/\n```\n<!--\n- b/\n-->\n- c/\n", ["c/"]),
        ("## Acceptance surfaces\n", []),
        ("## Other\n- a/\n", None),
    ],
)
def test_the_section(text, globs):
    assert listed_globs(text) == globs


def changes(p, *options):
    found = p.json("scan", "--base", "HEAD", "--acceptance-only", *options, code=None)
    return found["acceptance_changes"], found["acceptance_source"]


def test_the_convention_holds_until_the_base_has_a_section(p):
    for path in ("a/Golden/x.bin", "evals/y z.txt", "evaluate/x", "golden/__pycache__/x.pyc", "benchmark.py"):
        p.write(p.root / path, b"\0")
    frozen = ["a/Golden/x.bin", "evals/y z.txt"]
    assert changes(p) == (frozen, "directory convention")
    p.write(p.root / "REVIEW.md", "## Acceptance surfaces\n")
    assert changes(p) == (["REVIEW.md", *frozen], "REVIEW.md")
    p.commit({})
    p.write(p.root / "evals/y z.txt", "edited")
    assert changes(p) == ([], "REVIEW.md")


def test_both_versions_of_the_list_count(p):
    p.commit({"REVIEW.md": "\ufeff" + REVIEW.replace("\n", "\r\n"), "checks/a": "a", "checks/b": "b", "new/c": "c"})
    p.git("config", "diff.noprefix", "true")
    p.git("update-index", "--assume-unchanged", "checks/a")
    p.git("mv", "checks/b", "elsewhere")
    for path, text in {"REVIEW.md": "## Acceptance surfaces\n- new/\n", "checks/a": "1", "new/c": "2"}.items():
        p.write(p.root / path, text)
    assert changes(p)[0] == ["REVIEW.md", "checks/a", "checks/b", "new/c"]
    assert changes(p, "--allow", "REVIEW.md", "--allow", "./checks/")[0] == ["new/c"]
    (p.root / "REVIEW.md").unlink()
    assert changes(p)[0] == ["REVIEW.md", "checks/a", "checks/b"]


def test_a_linked_list_is_read_and_frozen(p):
    (p.root / "REVIEW.md").symlink_to("docs/review.md")
    p.commit({"docs/review.md": REVIEW})
    p.write(p.root / "docs/review.md", "")
    p.write(p.root / "checks/a", "")
    assert changes(p)[0] == ["checks/a", "docs/review.md"]


def test_an_unreadable_list_is_an_error(p):
    p.write(p.root / "REVIEW.md", REVIEW.encode("utf-16"))
    assert p.error("scan", "--base", "HEAD", code=4) == "bad-review"


def test_the_draft_reads_back_and_saves_nothing(p):
    p.commit({"tests/e2e/a.py": "", "tests/unit.py": "", "ui/x.snap": "", "src/auth/a.py": ""})
    draft = p.hypo("scan", "--draft-review").stdout
    assert listed_globs(draft) == ["**/*.snap", "tests/e2e/"]
    assert "`src/auth/`" in draft and "`tests/` acceptance tests?" in draft
    assert p.dirt() == []
