"""The second review: who may give it, and where it shows."""

import os

import pytest

from libhypo.capabilities.trail.families import families
from tests.examples import block
from tests.trail.trails import add, problems, row, shown, trail


def ending(done):
    return done.stdout.rpartition("Attention\n")[2].splitlines()


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("claude-opus-4", "Sonnet 4.5", True),
        ("Claude Code", "us.anthropic.haiku", True),
        ("codex", "GPT5", True),
        ("openai/o3-mini", "ｇｐｔ-4o", True),
        ("acme-1", "lab/Acme 2", True),
        ("claude-opus-4", "gpt-4o", False),
        ("gemini-2.5-pro", "deepseek-v3", False),
        ("model-a", "model-b", False),
        ("octopus", "opus", False),
    ],
)
def test_families(one, other, is_same):
    assert bool(families(one) & families(other)) == is_same


def test_the_reviewer_is_named_and_of_another_family(p):
    add(p, actor="claude-opus-4")
    before = (p.root / "decisions.tsv").read_bytes()
    for words, status, code in (
        ([], 2, "no-model"),
        (["--model", " \u200b"], 2, "no-model"),
        (["--model", "Sonnet"], 3, "same-family"),
        (["--model", "Sonnet", "--author", "gpt-5"], 3, "same-family"),
        (["--model", "gpt-5", "--flag", "1:fine", "--flag", "2:none such"], 2, "no-row"),
        (["--model", "gpt-5", "--flag", "1"], 2, "bad-flag"),
    ):
        assert p.error("trail", "attention", *words, code=status, actor="gpt-5") == code
    assert (p.root / "decisions.tsv").read_bytes() == before and "Attention" not in p.hypo("trail", "show").stdout
    p.hypo("trail", "attention", "--model", "gpt-5", actor="gpt-5")
    assert ending(p.hypo("trail", "show")) == ["gpt-5", "No flags."]
    assert problems(p) == {} and shown(p) == ["a choice"]


def test_a_trail_from_elsewhere_has_no_known_author(p):
    p.write(p.root / "decisions.tsv", trail(row()))
    assert p.error("trail", "attention", "--model", "opus", actor="claude") == "same-family"
    assert "may be the same" in ending(p.hypo("trail", "attention", "--model", "opus", actor=""))[-1]


def test_the_author_of_a_deleted_trail_may_review_the_next(p):
    add(p, actor="claude")
    (p.root / "decisions.tsv").unlink()
    (mark,) = p.root.glob(".git/hypo/trail-authors/*/*")
    os.utime(mark, (1, 1))
    add(p, actor="gpt-5")
    p.hypo("trail", "attention", "--model", "opus")
    add(p, actor="claude")
    p.hypo("trail", "attention", "--model", "opus", code=3)


def test_flags_outlast_another_models_review_and_later_rows_are_counted(p):
    add(p, "first", actor="claude")
    p.hypo("trail", "attention", "--model", "gpt-5", "--flag", "1:=risky: no backup")
    p.hypo("trail", "attention", "--model", "gemini")
    add(p, "second", "--supersedes", "1")
    assert ending(p.hypo("trail", "show")) == [
        "gemini",
        "- row 1: =risky: no backup (superseded since; flagged earlier by gpt-5)",
        "Rows added since this review: 1.",
    ]


def test_the_brief_holds_the_rows_the_findings_and_the_command(p):
    add(p, "dropped the table", "--task", "db", evidence="trust me", actor="claude")
    said = p.hypo("trail", "brief", "--task", "db").stdout
    for part in ("The author is claude", "dropped the table", "only prose", "trail attention --task db --model NAME"):
        assert part in said


def test_a_topics_report_ends_with_it(p):
    p.open(actor="claude")
    add(p, actor="")
    p.hypo("close", "--abandon", "-m", "enough", actor="claude")
    assert p.error("trail", "attention", "--model", "opus") == "same-family"
    p.hypo("trail", "attention", "--model", "gpt-5", "--flag", "1:see <b>this</b>")
    assert p.dirt() == []
    lines = [line for line in ending(p.hypo("report", code=None)) if line]
    assert lines == ["gpt-5", "- row 1: see &lt;b>this&lt;/b>"]
    p.hypo("verify")


def test_the_worked_example(p):
    (empty := p.top / "example").mkdir()
    said = p.run("bash", "-ec", block("docs/trail.md", "Example"), cwd=empty).stdout
    for line in block("docs/trail.md", "Example", 1).splitlines():
        assert line in said.splitlines()
