"""How planned units join the ledger, the pages and the core's steps."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from libhypo.capabilities.units import rules, views
from libhypo.capabilities.units.events import KINDS, Add, Carry, Stale
from libhypo.capabilities.units.plan import base_of, changes_in, plan_of
from libhypo.capabilities.units.requirements import lasting_requirements
from libhypo.protocol.capability import Capability, KeptChange, Next
from libhypo.protocol.events import Ending, Event, FileChange, Framing
from libhypo.protocol.requirements import Requirement
from libhypo.protocol.state import State
from libhypo.topic.capability import DecisionRow, StepHooks
from libhypo.views.capability import Description, Duty, Views, Weighted
from libhypo.views.document import Block, Text
from libhypo.views.labels import Labels, labels_of

if TYPE_CHECKING:
    from libhypo.errors import HypoError
    from libhypo.topic.draft import Draft
    from libhypo.topic.topic import Topic

_DUTIES = {
    "orchestrator": (
        "Plan the work as small units, each with a check that fails until that unit is done. Fix or drop a flagged "
        "unit. Close the topic once every unit is settled and the goal is met."
    ),
    "diagnostician": (
        "Make the smallest change that passes the check of the unit at hand, and leave the check's own files alone. "
        "A guard that passes needs no change. Then try it, and stop after one try, whatever its result."
    ),
    "reviewer": (
        "Approve only if the diff does what the unit's title says, within the scope, and not by a trick. approve "
        "reruns the checks and keeps the change; rework sends it back; fail reverts it."
    ),
}


class Units(Capability, Views, StepHooks):
    kinds = KINDS

    def check(self, state: State, kind: str, data: Any, actor: str) -> None:
        rules.check(state, kind, data, actor)

    def leads(self, state: State) -> bool:
        return rules.leads(state)

    def next_step(self, state: State, default: Next) -> Next:
        return rules.next_step(state) if rules.leads(state) else default

    def has_plan(self, state: State) -> bool:
        return bool(plan_of(state).units)

    def under_review(self, state: State) -> Sequence[Event]:
        unit = plan_of(state).under_review
        return unit.tries if unit else ()

    def kept_changes(self, state: State) -> Iterator[KeptChange]:
        for unit in plan_of(state).units.values():
            if unit.status == "verified" and unit.settled_by:
                yield KeptChange(unit.id, changes_in(state, unit.settled_by), unit.settled_by)

    def lasting_checks(self, state: State) -> list[Requirement]:
        return lasting_requirements(state)

    def declared_work(self, state: State) -> list[str]:
        tries = (changes_in(state, kept.approval) for kept in self.kept_changes(state))
        subjects = (path for unit in plan_of(state).units.values() for path in unit.terms.get("subjects", ()))
        return [*subjects, *(path for one in tries for path in one.data.get("work", ()))]

    def revised_checks(self, state: State) -> list[FileChange]:
        revisions = (
            one for one in state.events_of("units") if one.kind in ("units.add", "units.revise", "units.predicate")
        )
        return [file for event in revisions for file in event.data["files"]]

    def risks(self, state: State) -> list[Text]:
        return list(views.risks(state))

    def kept_paths(self, state: State, event: Event) -> list[str]:
        if event.data.get("result", event.data.get("decision", "verified")) not in ("verified", "approve"):
            return []
        return [file["path"] for file in changes_in(state, event).data.get("files", ())]

    def carry(
        self, ours: State, theirs: State, events: Sequence[Event], numbers: Mapping[int, int]
    ) -> Iterator[tuple[str, Any]]:
        """Add their new units to ours, under fresh numbers. What either side verified is verified."""
        known = {unit.origin: unit.number for unit in plan_of(ours).units.values()}
        renumbered: dict[int, int] = {}
        for unit in plan_of(theirs).ordered():
            number = renumbered[unit.number] = known.get(unit.origin, len(plan_of(ours).units) + 1)
            if unit.origin not in known:
                terms = unit.terms.copy()
                terms["after"] = [renumbered[earlier] for earlier in terms["after"] if earlier in renumbered]
                note, runs = unit.events[0].data["message"], [unit.before.id]
                yield "units.add", Add(unit=number, terms=terms, message=note, runs=runs, files=[], origin=unit.origin)
            own = plan_of(ours).units[number]
            if unit.settled_by and own.status not in ("verified", unit.status):
                yield "units.carry", Carry(unit=number, of=unit.settled_by.id)

    def describe(self, state: State, event: Event, tr: Labels) -> Description:
        kind, data = event.kind.removeprefix("units."), event.data
        name, result = f"U{data['unit']}" if "unit" in data else "", data.get("result") or data.get("decision", "")
        return Description(
            subject=f"{name}: {data['terms']['title']}" if "terms" in data else name,
            reason=data.get("message", ""),
            result=result,
            headline=views.headline(state, event, tr),
            changed_paths=data["paths"] if kind == "stale" else (),
            is_setback=kind == "stale" or result in ("not-verified", "inconclusive", "rework", "fail"),
            counts_as_round=kind in ("try", "review", "drop") and result != "in-review",
        )

    def facts(self, state: State) -> Mapping[str, Any]:
        return views.plan_facts(state) if self.has_plan(state) else {}

    def board(self, state: State) -> Sequence[Block]:
        return views.board_blocks(state) if self.has_plan(state) else ()

    status = board

    def duty(self, state: State, role: str) -> Duty | None:
        add = rules.ADD_UNIT
        options = ("--risk high|medium|low", "--after U", "--guard")
        full_forms = {add: [add._replace(arguments=f"{add.arguments} {option}") for option in options]}
        return Duty(_DUTIES[role], (), full_forms) if rules.leads(state) else None

    def brief(self, state: State, role: str) -> Iterator[Weighted]:
        plan = plan_of(state)
        if plan.units and rules.leads(state) and (role != "reviewer" or plan.under_review):
            unit = plan.next_unit()
            yield Weighted(views.plan_blocks(state, labels_of(state)), 2 if unit else 8)
            if unit:
                yield Weighted(views.unit_brief(state, unit, role), 8)

    def works(self, state: State) -> list[Text]:
        return list(views.report_items(state)) if self.has_plan(state) else []

    def checks(self, state: State) -> Iterator[tuple[str, Event]]:
        return views.first_runs(state)

    def statuses(self, state: State) -> dict[str, str]:
        """Return each unit's status. One that was dropped after its change had failed counts as refuted."""
        return {
            unit.id: "refuted" if unit.status == "dropped" and unit.has_failed else unit.status
            for unit in plan_of(state).units.values()
        }

    def on_framing(self, topic: Topic, change: Framing) -> HypoError | None:
        from libhypo.capabilities.units.predicate import measure_done

        return measure_done(topic) if change.get("done") else None

    def paths_to_keep(self, topic: Topic) -> list[str]:
        state = topic.state
        if tries := self.under_review(state):
            return [file["path"] for file in tries[-1].data["files"]]
        if not plan_of(state).open_units() or not base_of(state) or rules.needs_review(state):
            return []
        from libhypo.capabilities.units.trying import present_edits

        return present_edits(topic).paths

    def on_stale(self, draft: Draft, approval: Event, paths: Sequence[str], why: str) -> None:
        draft.add("units.stale", Stale(of=approval.id, paths=list(paths)))
        unit = f"U{approval.data['unit']}"
        draft.log_decision(DecisionRow(unit, "withdraw the verification", why, ", ".join(paths[:10]), "STALE"))
        draft.commit("board", labels_of(draft.topic.state)("approval stale"))

    def before_close(self, topic: Topic, ending: Ending) -> None:
        from libhypo.topic.writing import try_owed_changes

        if ending != "abandoned" and self.has_plan(topic.state):
            try_owed_changes(topic)  # a unit whose commit is still owed may yet turn out stale
            rules.require_settled(topic.state)

    def before_solving(self, topic: Topic, jobs: int | None) -> None:
        from libhypo.capabilities.units.predicate import require_fit_predicate

        require_fit_predicate(topic, jobs)

    def not_solved(self, topic: Topic, run: Event) -> HypoError | None:
        from libhypo.capabilities.units.predicate import not_done

        return not_done(topic, run)


CAPABILITY = Units()
