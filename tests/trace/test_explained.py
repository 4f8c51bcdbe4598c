"""A question ends as explained, and its reports give the answer."""

import pytest

from tests.project import FIXED, ONCE, RED, UNMEASURED
from tests.trace.tracing import LANES, begin, blocking, complete, observe, refusal, step


def section(text, title):
    return text.partition(f"# {title}\n")[2].partition("\n#")[0]


def test_a_complete_and_current_report_earns_it(p):
    complete(begin(p))
    assert refusal(p, "close", "--explained") == "needs-explanation"
    assert p.json("trace", "report")["next"]["commands"][0] == "git hypo close --explained -m ANSWER"
    p.hypo("add", "the clock is wrong", "--lane", "timing", "--predicts", "skew")
    assert refusal(p, "close", "--explained") == "needs-explanation"
    p.hypo("trace", "report")
    assert "close --explained" in p.json("close", "-m", "done", code=3)["error"]["hint"]
    assert p.json("close", "--explained", "-m", "the slice drops a price")["state"] == "explained"

    report, postmortem = p.json("report"), p.json("report", "--postmortem")["text"]
    assert (report["status"], report["reason"]) == ("PASS", "It is closed as explained by H1.")
    for text, title in ((report["text"], "Explanation"), (postmortem, "Root cause")):
        assert "**Root cause**: it is code-path" in section(text, title) and "shop.py:2" in section(text, title)
        assert "H3 · it is measurement-artifact · **contradicted**" in section(text, "Ruled out")
        assert "no cause is confirmed" not in text and "pending" not in text.replace("wrong<br/>pending", "")
        risks = section(text, "Risk")
        assert "**Not ruled out**: H2" in risks and "**Not tested**: H4" in risks and risks.count("Not tested") == 1
    assert "**Root cause**: it is code-path" in p.page("story.md")
    assert p.json("verify", cwd=p.work)["ok"]

    p.hypo("start", "total")
    step(p, "merge H2 H1 --basis mechanism")
    step(p, "rebuttal")
    step(p, "answer --cite E1")
    p.hypo("trace", "report")
    p.commit({"shop.py": FIXED}, "by hand", p.work)
    p.hypo("close", "--explained", "-m", "the slice")
    report = p.json("report")
    assert report["status"] == "INCOMPLETE" and report["reason"].endswith("edits that nobody proved: shop.py.")
    assert "Not ruled out" not in report["text"]


@pytest.mark.parametrize(
    ("words", "status"),
    [("--for H1 --against H2,H3 --tier 5", "INCOMPLETE"), ("--against H2,H3 --tier 4", None)],
    ids=["weak", "unsupported"],
)
def test_a_leader_in_doubt_is_provisional_and_one_without_support_explains_nothing(p, words, status):
    p.env |= UNMEASURED
    observe(begin(p), f"{words} --source shop.py:2")
    for side in ("H1 against", "H1 for", "H2 for", "H3 for"):
        step(p, f"searched {side}")
    for lens in ("systems", "premortem", "science"):
        step(p, f"lens {lens}")
    step(p, "rebuttal")
    step(p, "answer --cite E1")
    p.hypo("trace", "report")
    p.hypo("close", "--explained", "-m", "the slice", code=0 if status else 3)
    report = p.json("report")
    assert report["state"] == ("explained" if status else "open") and report["status"] == "INCOMPLETE"
    assert ("**Likely cause**: it is code-path" in report["text"]) == bool(status)
    assert "Root cause" not in report["text"]


def test_a_confirmed_round_earns_it_but_a_failure_that_is_left_gets_no_pass(p):
    p.start("--autonomous", ONCE).hypo("round", "H2")
    assert refusal(p, "close", "--explained") == "round-open"
    p.hypo("probe", "--", *RED)
    p.hypo("verdict", "true", "-m", "one price shows it")
    p.review()
    p.hypo("close", "--explained", "-m", "the slice")
    report = p.json("report")
    assert report["status"] == "INCOMPLETE" and "by H2. The failure is not fixed" in report["reason"]
    assert "**Root cause**: the first price is skipped" in report["text"]

    assert p.json("start", "total")["phase"] == "repair"
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum them all")
    p.review()
    assert refusal(p, "close", "--explained") == "has-changes"


@pytest.mark.parametrize(("tier", "missing"), [(1, 0), (2, 1)])
def test_what_an_experiment_has_refuted_needs_no_search_for_support(p, tier, missing):
    begin(p, lanes=LANES)
    run = p.json("probe", "--", *RED)["recorded"][0]["id"][:8]
    observe(p, "--for H1 --against H3 --tier 2 --source shop.py:2")
    step(p, "searched H3 for")
    observe(p, f"--against H2 --tier {tier} --source {run}")
    assert blocking(p.json("trace")).count("evidence-for") == missing
