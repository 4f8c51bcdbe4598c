"""Properties of the ranking, on seeded random traces that are folded in memory."""

import random

import pytest

from libhypo.capabilities.trace.ranking import rank
from libhypo.capabilities.trace.views import rank_text
from libhypo.protocol.events import Event
from libhypo.protocol.fold import fold
from libhypo.views.labels import Labels

SIDES = ("for", "against", "gap")
SOURCES = [{"kind": "proof", "pointer": "a", "event": "proof"}, {"kind": "commit", "pointer": "b"}]  # earn any tier
SEEDS = range(400)


def ranking(count, evidence, more=(), confidence=None):
    """`evidence` is of (claim, tier, {hypothesis: side})."""
    start = {"topic": "t", "branch": "", "solo": True, "autonomous": True, "framing": {}}
    rows = [("start", start), ("proof", {"round": 0, "purpose": "p", "files": []})]
    for number in range(1, count + 1):
        traits = {"claim": str(number), "confidence": (confidence or {}).get(number, "medium")}
        rows.append(("add", {"hypothesis": number, "traits": traits, "status": "pending"}))
    for claim, tier, sides in evidence:
        bears = [{"hypothesis": number, "side": side} for number, side in sides.items()]
        rows.append(("trace.evidence", {"claim": claim, "tier": tier, "bears": bears, "sources": SOURCES}))
    events = [
        Event(kind if kind == "proof" else f"e{n}", [], "", "", kind, data)
        for n, (kind, data) in enumerate([*rows, *more])
    ]
    return rank(fold(events))


def numbers(found):
    return [entry.number for entry in found.entries]


def sample(seed):
    chance = random.Random(seed)
    count = chance.randint(2, 6)
    evidence = [
        (
            f"c{n}",
            chance.randint(1, 6),
            {h: chance.choice(SIDES) for h in chance.sample(range(1, count + 1), chance.randint(1, 2))},
        )
        for n in range(chance.randint(0, 14))
    ]
    return chance, count, evidence


def best(evidence, number, side):
    return min((tier for _, tier, sides in evidence if sides.get(number) == side), default=7)


def test_the_order_of_evidence_and_repeats_change_nothing():
    def told(found):
        return [(entry.number, entry.strength, [why.reason for why in entry.reasons]) for entry in found.entries]

    for seed in SEEDS:
        chance, count, evidence = sample(seed)
        wanted = told(ranking(count, evidence))
        again = evidence + chance.choices(evidence or [None], k=3 * bool(evidence))
        chance.shuffle(again)
        assert told(ranking(count, again)) == wanted, seed


def test_no_amount_of_weak_support_outweighs_stronger_counter_evidence():
    tried = 0
    for seed in SEEDS:
        chance, count, evidence = sample(seed)
        beaten = {h for h in range(1, count + 1) if best(evidence, h, "against") < best(evidence, h, "for")}
        for number in beaten:
            weaker = range(best(evidence, number, "against") + 1, 7)
            evidence += [(f"w{number}-{n}", chance.choice(weaker), {number: "for"}) for n in range(60 * bool(weaker))]
        found = numbers(ranking(count, evidence, confidence=dict.fromkeys(beaten, "high")))
        assert set(found[count - len(beaten) :]) == beaten, seed
        tried += 0 < len(beaten) < count
    assert tried > 100


def test_support_never_lowers_and_doubt_never_raises():
    for seed in SEEDS:
        chance, count, evidence = sample(seed)
        number, tier, before = chance.randint(1, count), chance.randint(1, 6), numbers(ranking(count, evidence))
        for side in SIDES:
            after = numbers(ranking(count, [*evidence, ("new", tier, {number: side})]))
            rise = before.index(number) - after.index(number)
            assert rise >= 0 if side == "for" else rise <= 0, (seed, side)
            assert [h for h in after if h != number] == [h for h in before if h != number], seed


def test_nobody_is_dropped_and_only_a_tie_lacks_a_reason():
    for seed in SEEDS:
        chance, count, evidence = sample(seed)
        pairs = [chance.sample(range(1, count + 1), 2) for _ in range(chance.randint(0, 3))]  # loops too
        merges = [("trace.merge", {"hypothesis": a, "other": b, "basis": "mechanism", "message": ""}) for a, b in pairs]
        found = ranking(count, evidence, merges)
        assert sorted(numbers(found)) == list(range(1, count + 1)), seed
        assert found.leader is found.entries[0] and not found.leader.reasons, seed
        for entry in found.entries[1:]:
            assert entry.reasons or entry.sort_key()[:-1] == found.leader.sort_key()[:-1], seed


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("for 4", "for 5, for 5, for 5", "explains-less"),
        ("for 2, for 2", "for 2, for 3, for 3", "explains-less"),
        ("for 4", "for 1, against 1", "contradicted"),
        ("for 2, against 2", "for 5", "explains-less"),
        ("for 6", "", "explains-less"),
        ("", "for 2, against 1", "contradicted"),
        ("against 5", "for 3, against 2", "contradicted"),
        ("for 2", "for 2, against 6", "contradicted"),
        ("for 2", "for 2, gap 3, for 4", "predicted-observation-missing"),
        ("for 6", "for 4, for 4, for 4, gap 2", "predicted-observation-missing"),
        ("for 4, gap 4", "for 5", "explains-less"),
        ("for 4, gap 2", "", "explains-less"),
    ],
)
def test_which_of_two_leads(first, second, reason):
    evidence = [
        (f"{number}-{place}", int(word[-1]), {number: word.split()[0]})
        for number, words in ((2, first), (1, second))
        for place, word in enumerate(filter(None, words.split(", ")))
    ]
    found = ranking(2, evidence)
    assert numbers(found) == [2, 1] and found.entries[1].reasons[0].reason == reason


def test_confidence_breaks_only_ties():
    assert numbers(ranking(2, [], confidence={2: "high"})) == [2, 1]
    assert numbers(ranking(2, [("a", 6, {1: "for"})], confidence={1: "low", 2: "high"})) == [1, 2]


def test_a_leader_does_not_hide_a_gap_that_is_stronger_than_its_support():
    found = ranking(2, [("a", 4, {1: "for"}), ("b", 2, {1: "gap"})])
    assert found.leader.strength == "undercut" and "see E2" in rank_text(found.leader, found, Labels())
