"""The report, what it takes, and the worked example."""

import json
import re
import shutil

from markdown_it import MarkdownIt

from libhypo.capabilities.trace import ranking
from libhypo.ledger.codec import seal
from libhypo.loop.verify import verify
from tests.examples import block
from tests.project import Project
from tests.trace.tracing import LANES, begin, blocking, complete, gather, observe, order, refusal, step

BRANCH = "hypo-driven-ps-total"
SECTIONS = [
    "Observation",
    "Ranked hypotheses",
    "Evidence for",
    "Evidence against and gaps",
    "Lenses",
    "Rebuttal",
    "Convergence notes",
    "Best explanation",
    "Critical unknown",
    "Discriminating probe",
    "Reasons for each rank",
]


def sections(page):
    return re.findall(r"(?m)^## (.*)", page)


def test_the_worked_example(tmp_path):
    p = Project(tmp_path, {})
    start, gather, table, finish = (block("docs/trace.md", "A worked example", place) for place in range(4))
    assert table in p.run("bash", "-ec", start + gather).stdout
    p.run("bash", "-ec", finish)
    facts = p.json("trace")
    assert (facts["phase"], facts["ranking"][0]["for"]) == ("repair", ["R01", "E2", "E1"])
    report = p.git("show", f"hypo-driven-ps-prices:{facts['folder']}/prices-trace.md")
    assert sections(report) == SECTIONS and "CACHE[item] = catalogue[tenant][item]" in report
    assert all(
        name.startswith("docs/") for name in p.git("diff", "--name-only", "main", "hypo-driven-ps-prices").split()
    )
    p.hypo("verify")


def test_each_lack_blocks_the_report_until_it_is_supplied(p):
    begin(p, lanes=("code-path", "code", "config-env"))
    said = p.hypo("trace", "report", code=3).stderr
    assert all(word in said for word in ("different lanes", "against H1", "premortem", "rebuttal"))
    draft = p.json("trace", "report", "--draft")["report"]
    assert sections(draft) == ["Still missing", *SECTIONS, "Further lanes"] and "MISSING" in draft
    assert not list(p.folder.glob("*-trace.md"))
    observe(p, "--for H1 --tier 2 --source shop.py:2")
    observe(p, "--for H2,H3 --tier 5 --source https://example.invalid/graph")
    observe(p, "--gap H2 --source notes.txt")
    observe(p, "--against H3 --source nowhere.py:1")
    step(p, "lens systems")
    step(p, "lens premortem")
    step(p, "rebuttal")
    left = ["lanes", "evidence-against", "sources", "lens", "rebuttal"]
    for supply in (
        ("set", "H2", "--lane", "timing"),
        ("trace", "searched", "H1", "against"),
        ("evidence", "--for", "H1", "--source", "shop.py:1"),  # four of five
        ("trace", "lens", "science", "--not-applicable"),
        ("trace", "answer", "--cite", "E1"),
    ):
        assert blocking(p.json("trace")) == left and p.error("trace", "report") == "trace-incomplete"
        p.hypo(*supply, "-m", "because")
        del left[0]
    p.hypo("add", "an afterthought", "--lane", "data", "--predicts", "bad rows")
    assert p.status()["next"]["commands"][0] == "git hypo trace report"
    p.hypo("trace", "report")
    assert "an afterthought" in p.page("trace.md") and "total-trace.md" in p.page("board.md")


def test_one_gap_is_not_both_sides(p):
    observe(begin(p, lanes=LANES[:1]), "--gap H1")
    assert "evidence-for" in blocking(p.json("trace"))


def test_the_report_commits_only_the_archive_and_loses_no_edit(p):
    complete(begin(p))
    p.write(p.work / "shop.py", "mine\n")
    p.hypo("trace", "report")
    assert p.subjects()[0] == "hypo-driven-ps(trace): report total: H1 leads" and p.dirt() == [" M shop.py"]
    assert sections(p.page("trace.md")) == SECTIONS and "git hypo trace report" not in p.status()["next"]["commands"]
    before = p.subjects()
    p.hypo("trace", "report")
    assert p.subjects() == before
    p.hypo("set", "H1", "--confidence", "low", "--unknown", "which carts", "-m", "on reflection")
    assert "edited by hand" not in p.hypo("trace", "report").stderr
    assert sections(p.page("trace.md"))[-1] == "Further lanes" and "which carts" in p.page("trace.md")
    p.write(p.folder / "total-trace.md", p.page("trace.md") + "my own thought\n")
    p.hypo("close", "--abandon", "-m", "explained")
    assert "edited by hand" in p.hypo("trace", "report").stderr
    assert refusal(p, "evidence", "--for H1") == "topic-closed"
    p.hypo("verify", cwd=p.work)


def test_text_stays_text(p):
    nasty = "a|b `c` <script>{x}</script> \x1b[31m [l](u)\n# heading\n::error::x"
    p.commit({"odd|name.txt": nasty})
    p.open("--symptom", nasty)
    p.hypo("add", nasty, "--lane", nasty, "--predicts", nasty, "--refuted-by", nasty, "--unknown", nasty)
    p.hypo("add", "plain", "--predicts", "x")
    p.hypo("evidence", "--for=H1", "--source", "odd|name.txt:1-2", "--source", nasty, "-m", nasty)
    for words in ("lens systems", "rebuttal", "answer --cite E1", "reason H2 less", "separate H1 H2", "probe"):
        step(p, words, nasty)
    html = MarkdownIt("commonmark").enable("table").render(p.json("trace", "report", "--draft")["report"])
    assert "<script" not in html and 'href="u"' not in html and html.count("<h1>") == 1 and html.count("<td>") == 20
    for words in (("trace",), ("trace", "report", "--draft"), ("brief", "--lane", nasty)):
        said = p.hypo(*words).stdout
        assert "\x1b" not in said and not re.search(r"(?m)^\s*::", said)


def test_a_chinese_report(p):
    complete(begin(p, "--lang", "zh")).hypo("trace", "report")
    assert "溯因报告" in p.subjects()[0] and not re.search("[A-Za-z]", "".join(sections(p.page("trace.md"))))
    assert p.json("trace")["ranking"][2]["explanation"].startswith("contradicted")


def test_two_clones_continue_one_trace(tmp_path):
    p = complete(begin(Project(tmp_path)))
    p.hypo("commit")
    there = p.top / "clone"
    p.git("clone", "-b", BRANCH, p.root, there)
    for folder, name in ((p.work, "ours"), (there, "theirs")):
        p.hypo("add", name, "--lane", name, "--predicts", name, cwd=folder)
        observe(p, "--for H4 --tier 3 --source shop.py:1 --source notes.txt", name, cwd=folder, actor=name)
        step(p, "searched H4 against", f"nothing in {name}", cwd=folder)
        step(p, "rebuttal", cwd=folder)
        step(p, "answer --cite E1", cwd=folder)
        p.hypo("trace", "report", cwd=folder)
    p.git("branch", "first", BRANCH)
    # Each side merges the other, and then the two merges meet: nothing may be carried over twice.
    for folder, other, branch in ((p.work, there, BRANCH), (there, p.root, "first"), (p.work, there, BRANCH)):
        p.git("pull", "--no-rebase", other, branch, cwd=folder, code=None)
        p.hypo("reconcile", cwd=folder)
        p.git("commit", "--no-edit", cwd=folder)
    facts = p.json("trace")
    told = [(found["id"], found["actor"], found["for"]) for found in facts["evidence"][3:]]
    assert told == [("E4", "ours", ["H4"]), ("E5", "theirs", ["H5"])]
    assert [(one["challenger"], one["winner"]) for one in facts["rebuttals"]] == [(h, "H1") for h in ("H2", "H4", "H5")]
    assert p.page("trace.md").count("<<<") == 0 and facts["next"]["commands"][0] == "git hypo trace report"
    assert p.json("trace", "report", "--draft")["report"].count("nothing in ours") == 1
    p.hypo("verify", cwd=p.work)


def test_evidence_from_another_branch_joins_a_closed_topic(p):
    begin(p, "--in-place").hypo("commit")
    p.git("branch", "side")
    p.hypo("close", "--abandon", "-m", "no time")
    p.as_in_a_clone().git("switch", "-q", "side")
    p.hypo("start", "total", "--in-place")
    complete(p).hypo("evidence", "--replace", "E3", "-m", "reworded")
    p.hypo("trace", "report")
    shutil.rmtree(p.journal)
    p.git("switch", "-q", "main")
    p.git("merge", "side", code=1)
    p.hypo("reconcile")
    p.git("commit", "--no-edit")
    facts = p.json("trace")
    assert (facts["state"], facts["complete"]) == ("abandoned", True)
    assert [found["id"] for found in facts["evidence"]] == ["E1", "E2", "E4"]
    p.hypo("verify", "--base", "side")


def test_verify_does_not_rank_again_for_each_withdrawal(p, in_process, monkeypatch):
    gather(begin(p))
    for name in ("E1", "E2", "E3"):
        observe(p, f"--withdraw {name}")
    p.render()
    made, make = [], ranking.Ranking
    monkeypatch.setattr(ranking, "Ranking", lambda trace: made.append(trace) or make(trace))
    assert verify(str(p.work)).problems == [] and len(made) == 1


def test_a_forged_ledger_earns_nothing_and_crashes_nothing(p):
    begin(p, lanes=LANES[:2]).as_in_a_clone()
    honest, evidence = p.ledger.read_bytes(), {"claim": "x", "bears": [{"hypothesis": 2, "side": "for"}], "sources": []}
    for kind, data, code in (
        ("evidence", evidence | {"tier": 1, "sources": [{"kind": "run", "pointer": "x", "event": "0" * 20}]}, 0),
        ("search", {"hypothesis": 7, "side": "for", "message": ""}, 4),
        ("answer", {"of": "0" * 20, "conceded": True, "cites": [], "message": ""}, 4),
        ("withdraw", {"of": "0" * 20, "message": ""}, 4),
        ("report", {"hypothesis": 1}, 0),
    ):
        last = json.loads(honest.splitlines()[-1])["id"]
        p.ledger.write_bytes(honest + seal([last], "2027-01-01T00:00:00Z", "forger", f"trace.{kind}", data)[1])
        facts = p.json("trace", code=code)
        assert facts["error"]["code"] == "damaged-ledger" if code else len(order(facts)) == 2
        assert all(found["tier"] > 1 for found in facts.get("evidence", ()))
        assert "rule" in {problem["kind"] for problem in p.json("verify", cwd=p.work, code=1)["problems"]} or code
