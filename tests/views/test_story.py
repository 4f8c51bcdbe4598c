"""What a pull request shows of a topic, and what its report says was ruled out."""

import re

import pytest

from libhypo.evidence.bench import Measurement
from libhypo.evidence.experiment import draft_experiment
from libhypo.reports.mermaid import _label
from libhypo.topic.topic import open_topic
from libhypo.topic.writing import writing
from tests.project import FIXED, GREEN, ONCE, RED, REPRO


def unfolded(p):
    """The lines that the branch adds, for each file that a forge shows."""
    rows = (line.split("\t") for line in p.git("diff", "--numstat", "main", cwd=p.work).splitlines())
    added = {path: int(count) for count, _, path in rows}
    marks = p.git("check-attr", "linguist-generated", "--", *added, cwd=p.work).splitlines()
    shown = [line.partition(": ")[0] for line in marks if not line.endswith(": set")]
    return {path.removeprefix(f"{p.folder.relative_to(p.work)}/"): added[path] for path in shown}


def test_a_one_line_fix_is_light(p):
    p.open("--solo", ONCE, "--repro", REPRO, "--suite", "true")
    p.hypo("add", "the first price is skipped", "--criterion", "one price costs nothing")
    p.write(p.folder / "total-probes/my-log.md", "a probe's input\n")
    p.hypo("round", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    p.hypo("close", "-m", "an off-by-one slice")
    shown, report = unfolded(p), p.hypo("report").stdout
    assert shown.keys() == {"shop.py", "total-story.md", "total-probes/my-log.md"} and sum(shown.values()) <= 40
    assert len(report.encode()) <= 1300 and "The probe is" not in report
    told = r"totals are low\n.*Root cause\W+the first price is skipped\n.*fails: .*\n.*Fix\W+sum every price"
    story = p.folder / "total-story.md"
    assert re.search(told, story.read_text()) and "| Reproduction | **red** | **green** " in story.read_text()
    p.write(story, story.read_text().replace("**red**", "**green**"))
    assert [one["file"].endswith(story.name) for one in p.json("verify", cwd=p.work, code=1)["problems"]] == [True]


def test_what_was_ruled_out_is_told_in_plain_words(p, in_process):
    p.start("--solo", ONCE).hypo("round", "H1", "-m", "zero is right", "--", *GREEN)
    topic = open_topic(str(p.work))
    for excluded in ("commit", "edits,test-order,seed"):
        with writing(topic) as draft:
            found = Measurement(topic.state.baseline.data, "ready", "")
            draft_experiment(draft, found, "why", {"excluded": excluded}, "no cause was found", [])
    for page in (p.page("story.md"), p.hypo("report").stdout):
        told = page.partition("## Ruled out\n")[2].partition("\n## ")[0]
        assert "H1 · empty carts break the sum · zero is right" in told
        assert ": the uncommitted edits; the order of the tests; the random seed\n" in told


def test_planned_work_shows_its_overall_before_and_after(p):
    p.commit({"cost": "50\n"})
    p.open("--solo", ONCE, "--done", "test $(cat cost) -lt 9")
    for title in ("cheaper", "cheapest"):
        p.hypo("unit", "add", title, "--check", "cat cost", "--metric", r"(\d+)")
    for cost in ("20\n", "7\n"):
        p.write(p.work / "cost", cost)
        p.hypo("unit", "try")
    p.hypo("close", "-m", "fast enough")
    for page in (p.page("story.md"), p.hypo("report").stdout):
        assert "| U1, U2 | 50 | 7 | `cat cost` |" in page and "| Done check | **red** | **green** |" in page
        assert re.search(r"U2 \*\*VERIFIED\*\* · cheapest .*20 → 7", page)


@pytest.mark.parametrize(
    "words", ["text direction RL", "redirection\tTB", "direction\ufeffLR", "a style H1", "click S"]
)
def test_mermaid_sees_no_statement_in_a_label(words):
    assert not re.search(r"(direction|style|click)[\s\ufeff]", label := _label(words)) and words[:5] in label
