"""trace.json, in and out."""

import json
from pathlib import Path

import pytest

from libhypo.capabilities.trace.oms.reading import read
from libhypo.errors import UsageError
from tests.project import Project
from tests.trace.tracing import begin, blocking, complete, observe, order

SAMPLE = Path(__file__).with_name("oms.json")


def exported(p):
    return json.loads(p.hypo("trace", "export").stdout)


def test_an_imported_tier_is_only_claimed(p):
    facts = p.open().json("trace", "import", SAMPLE)
    assert facts["imported"] == {"hypotheses": 3, "evidence": 4, "unearned": 2}
    assert [(e["tier"], e.get("claimedTier")) for e in facts["evidence"]] == [(6, 1), (5, None), (2, 1), (3, None)]
    assert (facts["evidence"][2]["for"], facts["evidence"][2]["against"]) == (["H2"], ["H3"])
    assert order(facts) == ["H2", "H1", "H3"] and "ranking is not taken over" in facts["notes"][0]
    assert "rebuttal" in blocking(facts) and not any("probe" in h for h in facts["hypotheses"])
    draft = p.hypo("trace", "report", "--draft").stdout
    assert "claimed tier 1, not earned" in draft and "it works on my machine" in draft and "since Monday" in draft
    p.hypo("verify", cwd=p.work)


def test_a_source_given_later_earns_the_claimed_tier(p):
    claims = [{"claim": claim, "tier": 2, "source": "their.log:1"} for claim in "ab"]
    p.open().hypo("trace", "import", p.write(p.top / "t.json", json.dumps({"hypotheses": [{"evidence_for": claims}]})))
    assert p.json("evidence", "--replace", "E1", "--source", "shop.py:2")["tier"] == 2
    assert p.json("evidence", "--replace", "E2", "--source", "gone.py:2")["tier"] == 6


def test_a_foreign_file_comes_back_out(p):
    p.open().hypo("trace", "import", "-", stdin=SAMPLE.read_text())
    theirs, ours = json.loads(SAMPLE.read_text()), exported(p)
    for trace in (theirs, ours):  # what follows from earned evidence
        del trace["ranking"]
        for hypothesis in trace["hypotheses"]:
            del hypothesis["strength"]
            for claim in hypothesis["evidence_for"] + hypothesis["evidence_against"]:
                claim.pop("earned_tier", None)
    assert ours == theirs and list(ours) == list(theirs)


def test_our_own_trace_survives_a_round_trip(p):
    complete(begin(p))
    observe(p, "--gap H2 --source https://example.invalid/a,b --source shop.py:1-2", "no such error")
    p.hypo("trace", "probe", "-m", "one price", "--", "true")
    p.hypo("trace", "export", file := p.top / "trace.json")
    assert file.read_text() == p.hypo("trace", "export").stdout
    before = p.ledger.read_bytes()
    p.hypo("trace", "import", file)
    assert p.ledger.read_bytes() == before
    other = Project(p.top / "other").open()
    assert order(other.json("trace", "import", file)) == order(p.json("trace"))
    assert exported(other) == exported(p)
    p.hypo("trace", "export", file)
    assert p.error("trace", "export", "shop.py") == "file-exists" and "def total" in (p.root / "shop.py").read_text()


def test_importing_again_adds_only_what_is_new(p):
    late = json.loads(SAMPLE.read_text())
    early = {"hypotheses": [{key: h[key] for key in ("lane", "hypothesis")} for h in late["hypotheses"]]}
    p.open().hypo("trace", "import", "-", stdin=json.dumps(early))
    assert set(p.statuses().values()) == {"inconclusive"}
    assert p.json("trace", "import", SAMPLE)["imported"]["hypotheses"] == 0
    assert p.statuses() == {"H1": "pending", "H2": "pending", "H3": "inconclusive"}
    observe(p, "--withdraw E1")
    before = p.ledger.read_bytes()
    p.hypo("trace", "import", p.write(p.top / "t.json", b"\xef\xbb\xbf" + SAMPLE.read_bytes().replace(b"\n", b"\r\n")))
    assert p.ledger.read_bytes() == before


def test_missing_keys_are_fine_and_secrets_stay_out(p):
    p.open()
    token = "ghp_" + "a1" * 15
    claim = {"claim": token, "source": token}
    for trace in (
        {},
        {"hypotheses": [{}, None, {"evidence_for": [{}, "a bare claim", {"source": "shop.py:1"}]}], "rebuttal": None},
        {"hypotheses": [{"evidence_for": [claim], "evidence_against": [claim], "lane": token, "hypothesis": token}]},
        {"observation": token, "rebuttal": {"leader_response": token}, "critical_unknown": token, "trace_id": 7},
    ):
        p.hypo("trace", "import", "-", stdin=json.dumps(trace))
    assert len(p.json("trace")["evidence"]) == 4 and token not in p.ledger.read_text()
    p.hypo("verify", cwd=p.work)


def test_a_bad_file_records_nothing(p):
    before = p.open().ledger.read_bytes()
    said = p.hypo("trace", "import", "-", stdin='{"hypotheses": [{"hypothesis": "fine"}, {"lane": 3}]}', code=2).stderr
    assert "hypotheses[1].lane must be text" in said and p.ledger.read_bytes() == before
    assert p.error("trace", "import", "nothing.json", code=2) == "no-file"
    assert p.error("trace", "import", p.write(p.top / "big.json", " " * (9 << 20)), code=2) == "too-large"


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("null", "the top level"),
        ("[]", "the top level"),
        ('{"hypotheses": {}}', "hypotheses must"),
        ('{"hypotheses": ["x"]}', "hypotheses[0] must"),
        ('{"hypotheses": [{"evidence_for": "x"}]}', "hypotheses[0].evidence_for must"),
        *(
            (
                f'{{"hypotheses": [{{"evidence_against": [{{"tier": {tier}}}]}}]}}',
                "hypotheses[0].evidence_against[0].tier",
            )
            for tier in ("0", "7", "12", "1.5", "true", "[]", '"best"', "NaN")
        ),
        ('{"hypotheses": [{"evidence_for": [{"source": {}}]}]}', ".source must"),
        ('{"hypotheses": [{"confidence": []}]}', ".confidence must"),
        ('{"ranking": "code-path"}', "ranking must"),
        ('{"ranking": [1]}', "ranking[0] must"),
        ('{"rebuttal": {"re_ranked": "no"}}', "rebuttal.re_ranked must"),
        ('{"observation": 0}', "observation must"),
        ('{"a": ', "not JSON"),
        pytest.param(json.dumps({"hypotheses": [{}] * 1001}), "over the limit", id="many hypotheses"),
        pytest.param(json.dumps({"hypotheses": [{"evidence_for": [""] * 10_001}] * 2}), "over the limit", id="claims"),
        pytest.param("[" * 100_000, "not JSON", id="deep"),
    ],
)
def test_a_wrong_shape_names_the_key(content, named):
    with pytest.raises(UsageError) as error:
        read(content.encode())
    assert named in error.value.message


def test_tiers_and_confidence_as_models_write_them():
    tiers = [2, 2.0, "2", "T2", "Tier 2: primary", "Primary artifact"]
    levels = ["High", 0.9, "85%", "moderate", 0.1, "unsure"]
    rows = [{"confidence": c, "evidence_for": [{"claim": "x", "tier": t}]} for t, c in zip(tiers, levels, strict=True)]
    found = read(json.dumps({"hypotheses": rows}).encode()).explanations
    assert {one.claims[0].tier for one in found} == {2}
    assert [one.traits.get("confidence") for one in found] == ["high", "high", "high", "medium", "low", None]
