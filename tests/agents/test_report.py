import re

from markdown_it import MarkdownIt

from tests.project import BUGGY, FIXED, GREEN, ONCE, RED


def status(p):
    made = p.json("report")
    assert f"**{made['status']}**" in made["text"]
    return made["status"]


def part(report, title):
    return re.split(r"(?m)^## ", report.partition(f"## {title}\n")[2])[0]


def fix(p, *options):
    p.hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price", *options)


def test_a_solved_topic(p):
    p.start("--solo", ONCE, "--suite", "echo suite", "--predict", "the empty cart")
    assert status(p) == "INCOMPLETE" and "Not shown" in p.hypo("report").stdout
    p.hypo("round", "H1", "--", *GREEN)
    p.hypo("set", "--predict", "the slice, of course", "-m", "hindsight")
    fix(p, "--test", "! grep -qF 1: shop.py")
    assert status(p) == "INCOMPLETE"
    p.hypo("close", "-m", "an off-by-one slice")
    ledger, report = p.ledger.read_text(), p.hypo("report").stdout
    assert status(p) == "PASS" and str(p.top) not in report and p.ledger.read_text() == ledger
    assert re.search(r"Predicted\W+the empty cart\n.*Revised to\W+the slice.*\n.*H2 \(\*\*fixed", report)
    works = part(report, "Works")
    assert "`shop.py` +1 -1" in works and re.search(r"Regression test\W+red\W+green.*! grep", works)
    assert "no regression" in part(report, "No regression") and "self-reviewed" in part(report, "Risk")
    assert re.search(r"Root cause\W+the first price is skipped\n", works) and "The probe is" not in report
    assert re.search(r"Probe\W+red\W+green.*total\(\[5\]\) == 5", works)
    assert re.search(r"H1.*empty carts.*green.*total\(\[\]\) == 0", part(report, "Ruled out"))
    assert re.search(r"H1\[.*ruled-out.*\n.*H2\[.*fixed", part(report, "Hypotheses"))
    assert p.git("log", "-1", "--format=%h", "--", "shop.py", cwd=p.work).strip() in part(report, "Undo")

    story = p.hypo("report", "--postmortem").stdout
    assert re.findall(r"(?m)^## (.*)", story) == ["Summary", "Impact", "Timeline", "Root cause", "Guardrails"]
    assert re.findall(r"`\w{8}` \| author \| (.*) \|", part(story, "Timeline")) == [
        "Problem reported: totals are low",
        "Reproduced: 1 of 1 runs red",
        "Ruled out: empty carts break the sum",
        "Cause found: the first price is skipped",
        "Fixed: sum every price",
        "Closed, solved: an off-by-one slice",
    ]
    assert "TODO" in part(story, "Impact") and "the first price is skipped" in part(story, "Root cause")
    assert "! grep" in part(story, "Guardrails")

    p.git("merge", "--squash", "hypo-driven-ps-total")
    p.git("commit", "-qm", "squashed")
    p.run("bash", "-ec", re.search(r"```sh\n(.*?)```", report, re.S)[1])
    assert (p.root / "shop.py").read_text() == BUGGY


def test_a_fix_that_does_not_last_fails_and_what_was_not_checked_is_said(p):
    fix(p.start("--solo", ONCE))
    report = p.hypo("report").stdout
    assert "Not checked" in part(report, "No regression")
    assert "no regression test" in part(report, "Risk") and "Not tested**: H1 · " in part(report, "Risk")
    p.write(p.work / "shop.py", BUGGY)
    p.hypo("close", "-m", "done", code=1)
    assert status(p) == "FAIL" and "| Reproduction | **red** | **red** |" in p.hypo("report").stdout


def test_a_suite_that_says_nothing_earns_no_pass(p):
    fix(p.start("--solo", ONCE, "--suite", "false"))
    p.hypo("close", "-m", "done")
    assert status(p) == "INCOMPLETE"


def test_three_strikes_fail(p):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    for number in range(3):
        assert status(p) == "INCOMPLETE"
        p.write(p.work / "shop.py", f"def total(prices):\n    return {number}\n")
        p.hypo("fix", "-m", "guess", code=1)
    assert status(p) == "FAIL" and "Nothing to undo" in p.hypo("report").stdout


def test_waiting_on_something_outside_is_blocked(p):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.hypo("cost", "--signal", "risk", "-m", "it touches billing")
    assert status(p) == "BLOCKED"
    p.hypo("decide", "defer", "-m", "after the release")
    assert status(p) == "BLOCKED" and "after the release" in part(p.hypo("report").stdout, "Risk")
    p.hypo("close", "--mitigated", "-m", "retry", "--monitoring", "an alert")
    assert status(p) == "BLOCKED" and "an alert" in part(p.hypo("report").stdout, "Risk")


def test_only_refutation_earns_no_go(p):
    p.start("--solo", ONCE).hypo("round", "H1", "--", *GREEN)
    p.hypo("close", "--abandon", "-m", "tired")
    assert status(p) == "INCOMPLETE"
    p.open().hypo("round", "H2", "--", *GREEN)
    assert status(p) == "NO_GO"
    p.hypo("add", "the vendor", "--unmeasurable")
    assert status(p) == "BLOCKED"


def test_text_stays_text(p):
    odd = 'a"] --> X["<img src=x> | `b` %%{init}%% #1;\n```\n## Undo\n::error::\x1b[31m'
    p.open("--lang", "zh", "--symptom", odd, "--predict", odd).hypo("add", odd, "--criterion", odd)
    for options in ([], ["--postmortem"]):
        report = p.hypo("report", *options).stdout
        html = MarkdownIt().enable("table").render(report)
        assert "<img" not in html and "<h2>Undo" not in html and "\x1b" not in report and "\n::" not in report
        assert "INCOMPLETE" in html and "工作仍在进行" in html
    (chart,) = (token.content for token in MarkdownIt().parse(p.hypo("report").stdout) if token.info == "mermaid")
    label = r"""(?:[\w ,.'·…]|\b[-/]\b|#\d+;)+"""
    assert re.fullmatch(
        rf'flowchart LR\n +S\(\["{label}"\]\)\n +S -\.-> H1\["{label}<br/>待验证"\]\n +style .*\n', chart
    )


def test_a_test_that_was_declared_at_fault_is_shown_to_the_reviewer_and_in_the_report(p):
    p.commit({"tests/test_it.sh": "test 1 = 2\n"})
    p.open("--autonomous", ONCE).hypo("add", "the test is wrong", "--probe", "sh tests/test_it.sh")
    for step in (["round"], ["probe"], ["verdict", "true", "-m", "it is"]):
        p.hypo(*step)
    p.hypo("review", "approve", "-m", "so it is", actor="reviewer")
    assert "--source PATH" in p.hypo("brief").stdout
    p.write(p.work / "tests/test_it.sh", "test 1 = 1\n")
    p.hypo("fix", "-m", "fix the test", "--source", "tests/test_it.sh", cwd=p.work)
    assert re.search(r"declared to be at fault.*tests/test_it.sh", p.hypo("brief").stdout)
    p.hypo("review", "approve", "-m", "it was", actor="reviewer")
    assert re.search(r"declared to be at fault.*tests/test_it.sh", part(p.hypo("report").stdout, "Risk"))


def test_a_deferred_fix_can_be_found_again(p):
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("cost", "--signal", "risk", "-m", "it touches money")
    assert "defer archives" in p.hypo("brief").stdout
    p.hypo("decide", "defer", "-m", "later")
    p.git("apply", re.search(r"Rolled back.*\((\S+)\)", part(p.hypo("report").stdout, "Risk"))[1], cwd=p.work)
    assert (p.work / "shop.py").read_text() == FIXED
    assert "Rolled back" in part(p.hypo("report", "--postmortem").stdout, "Timeline")
