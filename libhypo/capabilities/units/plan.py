"""What the units' events add up to. No rule is checked here."""

import re
from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from itertools import takewhile

from libhypo.capabilities.units.events import Terms
from libhypo.errors import UsageError
from libhypo.protocol import evidence
from libhypo.protocol.events import Check, Event, is_take_up
from libhypo.protocol.state import WEIGHT, State

_REVIEWED = {"approve": "verified", "rework": "pending", "fail": "not-verified"}


def shows_failure(run: Event) -> bool:
    return evidence.shows_failure(run.data)


class Unit:
    """`status` is pending, dropped, or the result of the last try."""

    def __init__(self, number: int, terms: Terms, origin: str, before: Event) -> None:
        self.number, self.terms, self.origin = number, terms, origin
        self.before = before  # the check's run before any change
        self.status = "pending"
        self.measured_after = 0  # how many of the plan's kept changes `before` has seen
        self.events: list[Event] = []
        self.tries: list[Event] = []
        self.settled_by: Event | None = None

    @property
    def id(self) -> str:
        return f"U{self.number}"

    @property
    def title(self) -> str:
        return self.terms["title"]

    @property
    def check(self) -> Check:
        return self.terms["check"]

    @property
    def is_open(self) -> bool:
        return self.status not in ("verified", "dropped")

    @property
    def has_failed(self) -> bool:
        """Whether a try at it was ever failed, by its checks or by a reviewer."""
        return any(
            one.data.get("result") == "not-verified" or one.data.get("decision") == "fail" for one in self.events
        )

    @property
    def is_compared(self) -> bool:
        """Whether the old value is set against the new. A guard's metric only has to keep its limit."""
        return "metric" in self.check and not self.terms["guard"]

    @property
    def holds(self) -> bool:
        """Whether it is a guard that passed before any change."""
        return self.terms["guard"] and not self.flag

    @property
    def better(self) -> str | None:
        """Which way its metric should go."""
        return {"above": "lower", "below": "higher"}[self.check["metric"]["red"]] if "metric" in self.check else None

    @property
    def flag(self) -> str | None:
        """What is amiss with the check, as it was measured before any change."""
        outcome = self.before.data["outcome"]
        if self.terms["guard"]:
            return None if outcome == "green" else "guard-fails"
        if outcome == "green" and ("metric" not in self.check or "limit" in self.check["metric"]):
            return "already-passes"
        return "broken" if outcome == "broken" and ("metric" in self.check or not shows_failure(self.before)) else None


class UnitPlan:
    def __init__(self) -> None:
        self.units: dict[int, Unit] = {}
        self.bases: list[Event] = []  # the events that hold a base; edits count from the last
        self.kept: list[Event] = []  # the events since then whose changes are committed
        self.tried: Unit | None = None  # the unit of the last try

    def unit(self, name: str | int) -> Unit:
        match = re.fullmatch(r"[Uu]?([0-9]{1,9})", str(name).strip())
        if not match or int(match[1]) not in self.units:
            raise UsageError("no-unit", f"{name!r} is not a unit of the plan", "see the ids: git hypo unit list")
        return self.units[int(match[1])]

    def ordered(self) -> list[Unit]:
        """Return the units in order: of those whose dependencies are listed, the riskiest next. Ids break ties."""
        waits = {number: set(unit.terms["after"]) for number, unit in self.units.items()}
        followers: dict[int, list[int]] = {}
        for number, needed in waits.items():
            for earlier in needed:
                followers.setdefault(earlier, []).append(number)
        ready = [self._rank(number) for number, needed in waits.items() if not needed]
        heapify(ready)
        found = []
        while ready:
            found.append(number := heappop(ready)[-1])
            for follower in followers.get(number, ()):
                waits[follower].discard(number)
                if not waits[follower]:
                    heappush(ready, self._rank(follower))
        return [self.units[number] for number in (*found, *(number for number in waits if waits[number]))]

    def _rank(self, number: int) -> tuple[bool, int, int]:
        """A settled unit holds nothing up, so it goes first."""
        unit = self.units[number]
        return unit.is_open, -WEIGHT[unit.terms["risk"]], number

    def open_units(self) -> list[Unit]:
        return [unit for unit in self.ordered() if unit.is_open]

    @property
    def under_review(self) -> Unit | None:
        return self.tried if self.tried and self.tried.status == "in-review" else None

    @property
    def in_progress(self) -> Unit | None:
        """The unit whose edits a try has left in place."""
        return self.tried if self.tried and self.tried.status in ("pending", "inconclusive", "in-review") else None

    def next_unit(self) -> Unit | None:
        """Return the unit to try next. A guard that holds asks for no edits, so it comes after a unit that does."""
        if self.in_progress:
            return self.in_progress
        units = self.open_units()
        numbers = {unit.number for unit in units}
        return min(units, key=lambda unit: (not numbers.isdisjoint(unit.terms["after"]), unit.holds), default=None)

    def guards(self) -> list[Unit]:
        """Return the guards that were green, and so have to stay green through every unit."""
        return [
            unit
            for unit in self.units.values()
            if unit.terms["guard"] and unit.status != "dropped" and (not unit.flag or unit.status == "verified")
        ]


def plan_of(state: State) -> UnitPlan:
    return state.model("units", _fold)


def _fold(state: State, plan: UnitPlan | None, events: Sequence[Event]) -> UnitPlan:
    plan = plan or UnitPlan()
    for event in events:
        _apply(state, plan, event)
    return plan


def changes_in(state: State, kept: Event) -> Event:
    """Return the event that lists the files which `kept` committed."""
    return state.event(kept.data["of"], "units.try") if kept.kind == "units.review" else kept


def base_of(state: State) -> Event | None:
    """Return the event with the source from which edits count, unless a later round has moved the source on."""
    bases = plan_of(state).bases
    if not bases or bases[-1].data.get("round") != last_own_round(state):
        return None
    later = takewhile(lambda event: event.id != bases[-1].id, reversed(state.events.values()))
    return None if state.round and any(is_take_up(event.kind, event.data) for event in later) else bases[-1]


def last_own_round(state: State) -> int:
    return state.round.number if state.round else 0


def has_go(state: State) -> bool:
    return any(
        entry.event.kind == "decide" and entry.event.data["choice"] == "go" and not entry.round for entry in state.log
    )


def is_waiting(state: State) -> bool:
    """Whether the plan stands at the user's checkpoint."""
    plan = plan_of(state)
    return not (state.autonomous or plan.tried or has_go(state)) and any(u.is_open for u in plan.units.values())


def _apply(state: State, plan: UnitPlan, event: Event) -> None:
    kind, data = event.kind.removeprefix("units."), event.data
    runs = state.cited(data) if "runs" in data else []
    if kind in ("add", "revise", "predicate") and not runs:
        raise LookupError("its run")
    if "base" in data:
        plan.bases.append(event)
        plan.kept = []
    if kind in ("add", "revise", "predicate") and data["files"]:
        plan.kept.append(event)
    if kind == "predicate":
        return
    if kind == "add":
        plan.units[data["unit"]] = Unit(data["unit"], data["terms"], data.get("origin", event.id), runs[0])
    named = state.event(data["of"], "units.try", "units.review").data if kind == "stale" else data
    unit = plan.units[named["unit"]]
    unit.events.append(event)
    if kind in ("add", "revise"):
        unit.terms, unit.before = data["terms"], runs[0]
        unit.measured_after = -1 if "origin" in data else len(plan.kept)
    elif kind == "try":
        unit.tries.append(event)
        plan.tried = unit
        _settle(plan, unit, event, data["result"])
    elif kind == "review":
        changes_in(state, event)
        _settle(plan, unit, event, _REVIEWED[data["decision"]])
    elif kind == "drop":
        _settle(plan, unit, event, "dropped")
    elif kind == "stale":
        plan.kept = [kept for kept in plan.kept if kept.id != data["of"]]
        _settle(plan, unit, event, "pending")
    else:
        unit.settled_by = state.event(data["of"], "units.try", "units.review", "units.drop")
        unit.status = "dropped" if unit.settled_by.kind == "units.drop" else "verified"


def _settle(plan: UnitPlan, unit: Unit, event: Event, status: str) -> None:
    unit.status = status
    unit.settled_by = None if unit.is_open else event
    if status == "verified":
        plan.kept.append(event)
