"""A topic's status, for people and for scripts."""

from typing import Any

from libhypo.protocol.capability import active
from libhypo.protocol.guide import next_step
from libhypo.protocol.state import State
from libhypo.views.board import hypothesis_table, plan
from libhypo.views.briefing import escalation_report
from libhypo.views.capability import Views
from libhypo.views.document import Block, Heading, Items, separated
from libhypo.views.labels import labels_of


def status_facts(state: State) -> dict[str, Any]:
    role, commands = next_step(state)
    facts: dict[str, Any] = {
        "topic": state.name,
        "branch": state.branch,
        "state": state.standing,
        "round": state.filing_round or state.last_round,
        "phase": state.phase,
        "strikes": state.current.strikes if state.filing_round else 0,
        "solo": state.solo,
        "autonomous": state.autonomous,
        "hypothesis": state.current.hypothesis.id if state.filing_round else None,
        "escalation": state.impasses,
        "framing": state.framing,
        "next": {"role": role, "commands": list(map(str, commands))},
        "hypotheses": [
            {"id": h.id, **h.traits, "status": h.status, "rounds": [round_.number for round_ in h.rounds]}
            for h in state.ranked()
        ],
    }
    for capability in active(Views, state):
        facts |= capability.facts(state)
    return facts


def status_page(state: State) -> list[Block]:
    tr = labels_of(state)
    round_name = f"R{state.filing_round or state.last_round:02}" if state.last_round else ""
    title = separated([state.name, tr(state.standing), round_name, "" if state.ending else tr(state.phase)])
    blocks: list[Block] = [Heading(1, title), hypothesis_table(state.ranked(), tr)]
    if more := [block for capability in active(Views, state) for block in capability.status(state)]:
        blocks += more
        if not state.hypotheses:
            return blocks
    return [*blocks, *escalation_report(state)] if state.phase == "escalation" else [*blocks, Items(plan(state, tr))]


def stage(state: State) -> str:
    """Return the phase as `status --json` names it. A capability may have gates and reviews of its own."""
    facts = (capability.facts(state) for capability in active(Views, state))
    return next((str(found["phase"]) for found in facts if "phase" in found), state.phase)
