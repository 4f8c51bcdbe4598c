"""On GitHub Actions every finding is an annotation at its place in the repository, and a line of the summary."""

from hypo.annotations import annotate, summarize
from libhypo.views.document import Para
from tests.trail.trails import row, trail


def test_the_audit_annotates_from_the_root_and_lists_every_fault(p):
    p.write(p.root / ".audit/a.tsv", trail(*(row(f"gone{number}.py") for number in range(12))))
    (p.root / "app").mkdir()
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary := p.top / "summary")}
    said = p.hypo("trail", "audit", "--task", "a", cwd=p.root / "app", env=env, code=1).stdout
    assert said.count("\n::error file=.audit/a.tsv,line=") == 12
    heading, items = summary.read_text().strip().split("\n\n")
    assert heading == "### git hypo trail audit"
    assert [line.split()[1:3] for line in items.split("\n")] == [
        [f"`.audit/a.tsv:{number + 2}`:", f"gone{number}.py"] for number in range(12)
    ]


def test_text_stays_text(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary := tmp_path / "summary"))
    annotate(False, "a`\n# b.py", 3, "git hypo scan: broad", "<img src=x>\n# ![a](b) *c*")
    assert summary.read_text() == (
        "\n### git hypo scan\n\n- `` a` # b.py:3 ``: broad: &lt;img src=x> # ![a]\\(b) \\*c\\*\n"
    )


def test_the_summary_stays_under_its_limit_with_what_the_step_wrote_before(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary := tmp_path / "summary"))
    summary.write_text("x" * 1_000_000)
    for line in range(1, 100):
        annotate(False, "a.py", line, "git hypo scan", "数" * 1000)
    text = summary.read_text()
    assert "`a.py:1`" in text and text.count("The summary is full") == 1
    summarize("git hypo certify", [Para("y" * 50_000)])
    assert summary.stat().st_size < 1 << 20


def test_a_summary_that_cannot_be_written_stops_nothing(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path))
    for line in (1, 2):
        annotate(False, "a.py", line, "git hypo scan", "found", always=True)
    said = capfd.readouterr()
    assert said.out.count("::error") == 2 and said.err.count("cannot be written") == 1
