"""Order the explanations by their evidence, and say why each stands where it does.

Tiers are compared, never added up, so no amount of weak evidence outweighs one stronger piece.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from libhypo.capabilities.trace.events import Side
from libhypo.capabilities.trace.lanes import DEFAULT_LANES, lane_of
from libhypo.capabilities.trace.record import Observation, Rebuttal, Trace, identity
from libhypo.capabilities.trace.tiers import INFERENCE, NONE, TIERS
from libhypo.protocol.state import WEIGHT, Hypothesis, State

STRENGTHS = ("strong", "moderate", "contested", "weak", "undercut", "untested", "contradicted")
SIDES: tuple[Side, ...] = ("for", "against", "gap")


class Why(NamedTuple):
    """Why a hypothesis ranks lower. `reason` is one of the six. `detail` is a label, with fields for `values`."""

    reason: str
    detail: str
    values: dict[str, object]


class RankedHypothesis:
    """A hypothesis with its evidence, strongest first, and that of those merged into it."""

    def __init__(self, hypothesis: Hypothesis, root: int) -> None:
        self.hypothesis, self.number, self.id = hypothesis, hypothesis.number, hypothesis.id
        self.lane, self.root = lane_of(hypothesis), root
        self.evidence: dict[Side, list[Observation]] = {side: [] for side in SIDES}
        self.searched: set[str] = set()
        self.stated_reasons: list[Why] = []
        self.lost: dict[int, Rebuttal] = {}  # by the winner
        self.reasons: list[Why] = []

    @property
    def is_contender(self) -> bool:
        return self.root == self.number and self.hypothesis.status != "moot"

    def best(self, side: Side) -> int:
        return self.evidence[side][0].tier if self.evidence[side] else NONE

    @cached_property
    def counts(self) -> dict[Side, list[int]]:
        """For each side, how many observations there are of each tier. Saying one again adds nothing."""
        counts: dict[Side, list[int]] = {side: [0] * len(TIERS) for side in SIDES}
        for side in SIDES:
            for _, tier, _ in {identity(found.claim, found.tier, found.sources) for found in self.evidence[side]}:
                counts[side][tier - 1] += 1
        return counts

    @property
    def strength(self) -> str:
        support, counter = self.best("for"), self.best("against")
        if counter < support:
            return "contradicted"
        if self.best("gap") < support < NONE:
            return "undercut"
        if support > INFERENCE:
            return "untested" if support == NONE else "weak"
        return "contested" if counter == support else "strong" if support <= 2 else "moderate"

    @property
    def strength_rank(self) -> tuple[int, int]:
        """The part of its rank that only stronger evidence can change."""
        strength = self.strength
        return STRENGTHS.index(strength), -self.best("against") if strength == "contradicted" else self.best("for")

    @property
    def balance(self) -> list[tuple[int, int]]:
        """Tier by tier: what speaks against it less what speaks for it, and its gaps."""
        return [(no - yes, gaps) for yes, no, gaps in zip(*self.counts.values(), strict=True)]

    def sort_key(self) -> tuple[object, ...]:
        return (
            self.root != self.number,
            not self.is_contender,
            self.strength_rank,
            any(rebuttal.leader == self.number for rebuttal in self.lost.values()),
            self.balance,
            len(self.stated_reasons),
            -WEIGHT[self.hypothesis.traits.get("confidence", "medium")],
            self.number,
        )

    @cached_property
    def unsought(self) -> list[str]:
        """The sides on which nobody has looked. A gap stands in for either one.

        A round tests both, and what a controlled experiment has refuted needs no search for support.
        """
        if self.best("against") == 1 or any(found.is_round for side in SIDES for found in self.evidence[side]):
            return []
        sides = [side for side in SIDES[:2] if not self.evidence[side] and side not in self.searched]
        return list(sides[:-1] if self.evidence["gap"] else sides)


def _cite(reason: str, detail: str, found: Observation) -> Why:
    return Why(reason, detail, {"id": found.name, "tier": found.tier})


def _derived(entry: RankedHypothesis, leader: RankedHypothesis) -> Iterator[Why]:
    against, gaps = entry.evidence["against"], entry.evidence["gap"]
    if entry.root != entry.number:
        yield Why("merged", "{id} stands for both", {"id": f"H{entry.root}"})
        return
    if against and entry.best("against") <= entry.best("for"):
        detail = "{id} (tier {tier}) outweighs all its support"
        if entry.best("against") == entry.best("for"):
            detail = "{id} (tier {tier}) is as strong as its best support"
        yield _cite("contradicted", detail, against[0])
    if gaps:
        yield _cite("predicted-observation-missing", "see {id} (tier {tier})", gaps[0])
    for winner in entry.lost:
        yield Why("lost-the-rebuttal", "{id} won", {"id": f"H{winner}"})
    yield from entry.stated_reasons
    if entry.hypothesis.status == "moot":
        yield Why("explains-less", "it was marked moot", {})
    elif entry.counts["for"] < leader.counts["for"]:
        values: dict[str, object] = {"id": leader.id, "tier": entry.best("for"), "best": leader.best("for")}
        if entry.best("for") == NONE:
            yield Why("explains-less", "nothing supports it", {})
        elif entry.best("for") > leader.best("for"):
            yield Why("explains-less", "its best support is tier {tier}, and that of {id} tier {best}", values)
        else:
            yield Why("explains-less", "less evidence supports it than supports {id}", values)


def _explain(entry: RankedHypothesis, leader: RankedHypothesis) -> list[Why]:
    """Return why it ranks below the leader. There is no reason only if the evidence cannot tell them apart."""
    reasons = list(_derived(entry, leader))
    if not reasons and entry.evidence["against"] and entry.balance != leader.balance:
        return [_cite("contradicted", "{id} (tier {tier}) tips the balance", entry.evidence["against"][0])]
    return reasons


class Ranking:
    """Every hypothesis, best first. None is ever left out."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self.state = trace, trace.state
        self.of = {number: RankedHypothesis(h, trace.roots[number]) for number, h in self.state.hypotheses.items()}
        self._gather()
        self.entries = sorted(self.of.values(), key=RankedHypothesis.sort_key)
        self.contenders = [entry for entry in self.entries if entry.is_contender]
        self.leader = self.contenders[0] if self.contenders else None
        self.runner_up = self.contenders[1] if len(self.contenders) > 1 else None
        for entry in self.entries[1:]:
            entry.reasons = _explain(entry, self.entries[0])

    def _gather(self) -> None:
        trace = self.trace
        for found in sorted(trace.evidence, key=lambda found: found.tier):
            stances = {(stance["hypothesis"], stance["side"]) for stance in found.stances}
            for number, side in stances | {(trace.roots[number], side) for number, side in stances}:
                self.of[number].evidence[side].append(found)
        for search in trace.searches:
            self.of[search["hypothesis"]].searched.add(search["side"])
        for reason in trace.reasons.values():
            why = Why(reason["judgement"], "{why}", {"why": reason["message"]})
            self.of[reason["hypothesis"]].stated_reasons.append(why)
        for rebuttal in filter(trace.is_answered, trace.rebuttals.values()):
            winner, loser = rebuttal.sides
            self.of[winner].lost.pop(loser, None)
            self.of[loser].lost[winner] = rebuttal

    def lanes(self) -> dict[str, list[RankedHypothesis]]:
        """Return each lane in use, strongest first, and then the default ones that are empty."""
        lanes: dict[str, list[RankedHypothesis]] = {}
        for entry in self.entries:
            if entry.lane:
                lanes.setdefault(entry.lane, []).append(entry)
        return lanes | {lane: [] for lane in DEFAULT_LANES if lane not in lanes}

    def challenges(self) -> list[Rebuttal]:
        """Return the rebuttals against the present leader."""
        return [one for one in self.trace.rebuttals.values() if self.of[one.leader] is self.leader]

    @property
    def is_doubtful(self) -> bool:
        """Whether the leader is without strong support, a clear lead or its author's confidence."""
        leader, second = self.leader, self.runner_up
        return (
            leader is None
            or leader.strength != "strong"
            or leader.hypothesis.traits.get("confidence") == "low"
            or (second is not None and second.strength_rank == leader.strength_rank)
        )


def lane_strength(entries: Sequence[RankedHypothesis]) -> str:
    return entries[0].strength if entries else "empty"


def rank(state: State) -> Ranking:
    """Return the ranking. It is made anew after each event, since rounds and withdrawn runs affect it too."""
    return state.model("trace", lambda state, _ranking, _events: Ranking(Trace(state)))
