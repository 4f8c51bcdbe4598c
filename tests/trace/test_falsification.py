"""Lenses, rebuttals, merges, reasons and the discriminating probe."""

from tests.project import GREEN, ONCE, RED
from tests.trace.tracing import LANES, begin, blocking, complete, gather, observe, order, reasons, refusal, step


def test_the_runner_up_challenges_and_the_answer_cites_evidence(p):
    gather(begin(p))
    assert refusal(p, "trace", "answer --cite E1") == "no-challenge"
    assert refusal(p, "trace", "rebuttal H3") == refusal(p, "trace", "rebuttal H1") == "not-the-runner-up"
    assert "rebuttal" in blocking(step(p, "rebuttal"))
    assert refusal(p, "trace", "answer") == refusal(p, "trace", "answer --cite E2") == "answer-needs-evidence"
    assert refusal(p, "trace", "answer --cite E9", code=2) == "no-evidence"
    assert refusal(p, "trace", "answer --concede --cite E2") == "evidence-outweighs"
    facts = step(p, "answer --cite E1")
    assert "rebuttal" not in blocking(facts) and "lost-the-rebuttal" in reasons(facts)["H2"]
    observe(p, "--for H1 --tier 2 --source shop.py:1")
    observe(p, "--withdraw E1")
    facts = p.json("trace")
    assert "rebuttal" in blocking(facts) and "lost-the-rebuttal" not in reasons(facts)["H2"]
    assert "rebuttal" not in blocking(step(p, "answer --cite E4"))


def test_a_new_leader_needs_its_own_rebuttal(p):
    complete(begin(p))
    observe(p, "--for H2 --tier 2 --source notes.txt:1")
    observe(p, "--for H1 --tier 2 --source shop.py:1")
    assert "rebuttal" in blocking(step(p, "rebuttal"))
    facts = step(p, "answer --concede --cite E4")
    assert order(facts) == ["H2", "H1", "H3"] and reasons(facts)["H1"] == ["lost-the-rebuttal"]
    assert "present leader, H2" in p.hypo("trace", "report", code=3).stderr
    step(p, "rebuttal")
    facts = step(p, "answer --concede --cite E1")
    assert order(facts) == ["H1", "H2", "H3"] and blocking(facts) == []
    step(p, "rebuttal")
    assert order(step(p, "answer --concede --cite E4")) == ["H2", "H1", "H3"]  # the last word between two stands


def test_a_merge_needs_a_basis_and_drops_nobody(p):
    gather(begin(p))
    assert refusal(p, "trace", "merge H2 H1") == "merge-needs-basis"
    assert refusal(p, "trace", "merge H2 H3 --basis evidence") == "not-independent"
    refusal(p, "trace", "merge H2 H2 --basis mechanism", code=2)
    facts = step(p, "merge H2 H1 --basis evidence")
    assert order(facts) == ["H1", "H3", "H2"] and reasons(facts)["H2"] == ["merged"]
    assert facts["ranking"][0]["for"] == ["E1", "E2"]
    assert refusal(p, "trace", "merge H1 H2 --basis mechanism") == "merged"
    facts = step(p, "merge H3 H1 --basis mechanism")
    assert facts["ranking"][0]["strength"] == "contested"  # it takes over what speaks against H3 too
    assert refusal(p, "trace", "rebuttal") == "no-rival"
    assert refusal(p, "trace", "separate H2 H3") == "merged"
    step(p, "separate H1 H3")
    assert order(step(p, "separate H2 H1")) == ["H1", "H2", "H3"]


def test_the_user_gives_the_reasons_that_cannot_be_derived(p):
    begin(p, lanes=LANES[:2])
    observe(p, "--for H1,H2 --tier 4")
    facts = step(p, "searched H1 against")
    assert reasons(facts)["H2"] == [] and "reason" in blocking(facts)
    refusal(p, "trace", "reason H1 contradicted", code=2)
    facts = step(p, "reason H1 assumptions", "it takes two faults at once")
    assert order(facts) == ["H2", "H1"] and reasons(facts)["H1"] == ["needs-extra-assumptions"]
    assert "it takes two faults at once" in p.hypo("trace").stdout
    p.hypo("set", "H2", "--moot", "-m", "that setting is gone")
    facts = p.json("trace")
    assert order(facts) == ["H1", "H2"] and "two faults" in facts["ranking"][0]["explanation"]


def test_wrong_words_are_usage_errors(p):
    begin(p, lanes=LANES[:1])
    for words in ("lens", "lens luck", "unknown --draft", "unknown H1", "merge H1", "report", "searched H1 up", "x"):
        refusal(p, "trace", words, code=2)
    assert p.error("trace", "lens", "science", "--not-applicable", code=2) == "no-text"
    assert p.error("trace", "probe", "--round") == "no-probe"


def test_the_probe_opens_a_supervised_round(p):
    gather(begin(p))
    p.hypo("trace", "probe", "H2", "-m", "one price tells", "--", *RED)
    assert p.error("trace", "probe", "H1", "--round") == "other-hypothesis"
    facts = p.json("trace", "probe", "--round")
    assert (facts["phase"], facts["hypothesis"]) == ("checkpoint", "H2")
    assert refusal(p, "trace", "probe --round") == "checkpoint"
    p.hypo("decide", "go")
    p.hypo("probe")
    assert [(run["check"]["command"], run["outcome"]) for run in p.runs("probe")] == [(RED, "red")]


def test_a_solo_probe_settles_the_leader(p):
    gather(begin(p, "--solo", ONCE))
    facts = p.json("trace", "probe", "-m", "an empty cart", "--round", "--", *GREEN)
    assert order(facts) == ["H2", "H3", "H1"] and p.statuses()["H1"] == "ruled-out"
    assert p.error("trace", "probe", "--round") == "not-pending"  # it does not move on to the new leader


def test_text_without_its_option_is_told_where_it_goes(p):
    found = begin(p, lanes=()).json("trace", "lens", "science", "--not-applicable", "no sample", code=2)
    assert "goes after -m" in found["error"]["message"]
