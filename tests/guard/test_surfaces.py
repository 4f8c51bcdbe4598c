import pytest

from libhypo.capabilities.guard.review_file import MATTERS, SENSITIVE, SKIP, SURFACES, read_review
from libhypo.capabilities.guard.surfaces import Globs

REVIEW = "# Review\n\n## Acceptance surfaces\n\n- `checks/` the judge\n- data/*.csv\n\n## Skip\n\n- `notes.txt`\n"


def read(text):
    return read_review(lambda _: {"REVIEW.md": text.encode()})


def listed_globs(text):
    return read(text).globs(SURFACES)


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
        ("## 一、验收面\n- a.py：总价\n1、b/（样例）\n### 其他\n- c/\n", ["a.py", "b/"]),
        ("##验收面（Acceptance surfaces）\n- `a/`\n", ["a/"]),
        ("## 不是验收面\n- a/\n## Not acceptance surfaces\n- b/\n", None),
    ],
)
def test_the_section(text, globs):
    assert listed_globs(text) == globs


@pytest.mark.parametrize("titles", [("What matters", "Sensitive paths", "Skip"), ("关注点", "敏感路径", "跳过")])
def test_the_owners_guidance(titles):
    text = "## {}\nWhole\ncents.\n### Time\nUTC\n- one\n  more\n```\n# f()\n```\n"
    text += "## Other\nno\n## {}\n- pay/ money\n## {}\n- style"
    found = read(text.format(*titles))
    assert found.remarks(MATTERS) == ["Whole cents.", "### Time", "UTC", "one more", "# f()"]
    assert (found.globs(SENSITIVE), found.remarks(SKIP)) == (["pay/"], ["style"])


def test_a_file_that_freezes_nothing_says_so(p):
    def notes():
        return "".join(p.json("scan", "--base", "HEAD", "--acceptance-only", code=None)["notes"])

    assert notes() == ""
    p.commit({"REVIEW.md": "## Frozen\n- `shop.py`\n"})
    assert "no heading" in notes() and "freezes nothing" in notes()
    p.write(p.root / "REVIEW.md", "## Acceptance surfaces\n| `shop.py` | the shop |\n")
    assert "lists no acceptance surface" in notes()
    p.write(p.root / "REVIEW.md", REVIEW)
    assert notes() == ""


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


@pytest.mark.parametrize("content", [REVIEW.encode("utf-16"), "## 验收面\n- a/\n".encode("gbk")], ids=["utf-16", "gbk"])
def test_an_unreadable_list_is_an_error(p, content):
    p.write(p.root / "REVIEW.md", content)
    assert p.error("scan", "--base", "HEAD", code=4) == "bad-review"


def test_the_draft_reads_back_and_saves_nothing(p):
    p.commit({"tests/e2e/a.py": "", "tests/unit.py": "", "ui/x.snap": "", "src/auth/a.py": ""})
    draft = p.hypo("scan", "--draft-review").stdout
    assert listed_globs(draft) == ["**/*.snap", "tests/e2e/"]
    assert read(draft).remarks(MATTERS) == []
    assert "`src/auth/`" in draft and "`tests/` acceptance tests?" in draft
    assert p.dirt() == []
