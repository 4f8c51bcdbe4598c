"""What the events of a trace add up to. No rule is checked here."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from libhypo.capabilities.trace import events, tiers
from libhypo.capabilities.trace.events import Side, Source, Stance
from libhypo.errors import UsageError
from libhypo.protocol.events import Event
from libhypo.protocol.ids import short
from libhypo.protocol.state import State

SOURCE_LIMIT = 50  # of one observation


class Observation(NamedTuple):
    """One piece of evidence. `name` is E1, or R01 for an approved round; `tier` is the one that it earned."""

    name: str
    origin: str
    claim: str
    stances: list[Stance]
    tier: int
    claimed: int
    sources: list[Source]
    actor: str

    @property
    def is_round(self) -> bool:
        return self.name[0] == "R"

    @property
    def is_sourced(self) -> bool:
        return any(source["kind"] != "unresolved" for source in self.sources)

    def hypotheses(self, side: Side) -> list[int]:
        return [stance["hypothesis"] for stance in self.stances if stance["side"] == side]


class Rebuttal(NamedTuple):
    origin: str
    challenger: int
    leader: int
    message: str
    answer: events.Answer | None = None

    @property
    def sides(self) -> tuple[int, int]:
        """The winner and the loser. Until it concedes, the leader is the winner."""
        is_conceded = self.answer and self.answer["conceded"]
        return (self.challenger, self.leader) if is_conceded else (self.leader, self.challenger)


def split_ids(typed: str) -> list[str]:
    """Return the ids in one argument: `H1,H2` names two."""
    return typed.replace(",", " ").split() or [typed]


def identity(claim: str, tier: int, sources: Iterable[Source]) -> tuple[str, int, frozenset[str]]:
    """Return a key that is equal for one observation, however often it is recorded."""
    return claim.casefold(), tier, frozenset(source["pointer"] for source in sources)


def origin_of(event: Event) -> str:
    origin: str = event.data.get("origin", event.id)
    return origin


def named_hypotheses(data: Any) -> list[int]:
    """Return every hypothesis that an event's data names."""
    return [row[key] for row in data.get("bears", [data]) for key in ("hypothesis", "other") if key in row]


def _round_evidence(state: State) -> Iterator[Observation]:
    """For each hypothesis, the last approved round that found it true or false as it is worded now."""
    for hypothesis in state.hypotheses.values():
        for round_ in reversed(hypothesis.rounds):
            verdict = round_.verdict
            if not (round_.diagnosis and verdict) or round_.retracted or round_.claim != hypothesis.claim:
                continue
            if verdict.data["finding"] != "inconclusive":
                side: Side = "for" if verdict.data["finding"] == "true" else "against"
                runs = [Source(kind="run", pointer=f"run {short(run)}", event=run) for run in verdict.data["runs"]]
                stances = [Stance(hypothesis=hypothesis.number, side=side)]
                name = f"R{round_.number:02}"
                yield Observation(name, round_.origin, verdict.data["message"], stances, 1, 1, runs, verdict.actor)
                break


class Trace:
    """The state of a trace. Where an event replaces an earlier one, only the last is here; the ledger has both."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.observations: dict[str, Observation] = {}  # by origin, the withdrawn ones too
        self.withdrawn: dict[str, str] = {}  # origin: why
        self.searches: list[events.Search] = []
        self.lenses: dict[str, events.Lens] = {}
        self.rebuttals: dict[str, Rebuttal] = {}
        self.merges: dict[int, events.Merge] = {}  # by the hypothesis that was merged into another
        self.separations: dict[frozenset[int], events.Separation] = {}
        self.reasons: dict[tuple[int, str], events.Reason] = {}
        self.unknown = ""
        self.probe: events.Probe | None = None
        self.imported = events.Import()
        self._withdrawn_runs = tiers.withdrawn_runs(state)
        for event in state.events_of("trace"):
            self._apply(event)
        self.observations.update((found.origin, found) for found in _round_evidence(state))
        self.evidence = [found for key, found in self.observations.items() if key not in self.withdrawn]
        self.roots = self._roots()

    def _apply(self, event: Event) -> None:
        kind, data = event.kind.removeprefix("trace."), event.data
        if unknown := [number for number in named_hypotheses(data) if number not in self.state.hypotheses]:
            raise LookupError(f"H{min(unknown)}")
        if kind == "evidence":
            self._observe(event)
        elif kind == "withdraw":
            self.withdrawn[self.observations[data["of"]].origin] = data["message"]
        elif kind == "search":
            self.searches.append(data)
        elif kind == "lens":
            self.lenses[data["lens"]] = data
        elif kind == "challenge":
            origin = origin_of(event)
            self.rebuttals[origin] = Rebuttal(origin, data["hypothesis"], data["other"], data["message"])
        elif kind == "answer":
            self.rebuttals[data["of"]] = self.rebuttals[data["of"]]._replace(answer=data)
        elif kind == "merge":
            self.merges[data["hypothesis"]] = data
            self.separations.pop(frozenset(named_hypotheses(data)), None)
        elif kind == "separate":
            self.separations[pair := frozenset(named_hypotheses(data))] = data
            for number in pair:
                if number in self.merges and self.merges[number]["other"] in pair:
                    del self.merges[number]
        elif kind == "reason":
            self.reasons[data["hypothesis"], data["judgement"]] = data
        elif kind == "unknown":
            self.unknown = data["message"]
        elif kind == "probe":
            self.probe = data
        elif kind == "import":
            self.imported = self.imported | data

    def _observe(self, event: Event) -> None:
        data, origin = event.data, origin_of(event)
        claimed, sources = data["tier"], data["sources"][:SOURCE_LIMIT]
        tier = tiers.earned(self.state, claimed, sources, self._withdrawn_runs)
        name, actor = f"E{len(self.observations) + 1}", self.state.events.get(origin, event).actor
        self.observations.setdefault(
            origin, Observation(name, origin, data["claim"], data["bears"], tier, claimed, sources, actor)
        )

    def _roots(self) -> dict[int, int]:
        """For each hypothesis, the one that stands for it. Two branches may have merged a pair both ways."""
        roots: dict[int, int] = {}
        for number in self.state.hypotheses:
            path = set()
            while number not in roots and number not in path and number in self.merges:
                path.add(number)
                number = self.merges[number]["other"]
            roots |= dict.fromkeys({number, *path}, roots.get(number, number))
        return roots

    def cited(self, rebuttal: Rebuttal) -> list[Observation]:
        """Return what its answer cites, of the evidence that still stands."""
        cites = rebuttal.answer["cites"] if rebuttal.answer else ()
        return [self.observations[key] for key in cites if key in self.observations and key not in self.withdrawn]

    def favours(self, found: Observation, winner: int, loser: int) -> bool:
        """Whether it supports the winner, or counts against the loser."""
        return any(self.roots[s["hypothesis"]] == (winner if s["side"] == "for" else loser) for s in found.stances)

    def is_answered(self, rebuttal: Rebuttal) -> bool:
        """Whether its answer stands. That lapses when the evidence on its side is withdrawn."""
        winner, loser = (self.roots[number] for number in rebuttal.sides)
        return any(self.favours(found, winner, loser) for found in self.cited(rebuttal))

    def observation(self, typed: str) -> Observation:
        """Return the observation with this id. `E3`, `e03` and `3` are the same."""
        match = re.fullmatch(r"([ER]?)([0-9]{1,9})", typed.strip().upper())
        name = match and (f"R{int(match[2]):02}" if match[1] == "R" else f"E{int(match[2])}")
        for found in self.observations.values():
            if found.name == name:
                return found
        raise UsageError(
            "no-evidence", f"{typed!r} names no evidence, such as E1 or an approved R01", "see the ids: git hypo trace"
        )


def report_name(state: State) -> str:
    return f"{state.name}-trace.md"
