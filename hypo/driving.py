"""`git hypo round --agents`: tell the user of each hand-off, and brief them when the driver stops."""

from argparse import Namespace
from collections.abc import Iterator

from hypo import arguments
from hypo.session import Session
from hypo.ways_on import show_ways_on
from libhypo.capabilities.agents import driver
from libhypo.capabilities.agents.briefs import briefing
from libhypo.capabilities.agents.handoff import HandOff
from libhypo.errors import Negative, Refused, UsageError
from libhypo.loop.board import open_round
from libhypo.protocol.events import Event
from libhypo.protocol.state import State
from libhypo.topic.turns import turn
from libhypo.views.describe import describe
from libhypo.views.document import Block, Listing, Para, Strong
from libhypo.views.labels import Labels, labels_of
from libhypo.views.runs import duration
from libhypo.views.status import stage

_RESUME = "to resume: git hypo round --agents"


def _check_options(args: Namespace) -> None:
    if not args.agents:
        raise UsageError("usage", "--rounds goes with --agents", "git hypo round --agents --rounds N")
    if args.command or arguments.given(args, "expect", "repeat", "metric", "above", "below", "jobs"):
        raise UsageError(
            "usage",
            "with --agents, the probe is the diagnostician's",
            "store one: git hypo set H --probe COMMAND -m WHY",
        )
    for name, value in arguments.given(args, "rounds", "timeout").items():
        if value <= 0:
            raise UsageError("bad-value", f"--{name} must be above 0", f"pass another --{name}")


def _step(event: Event, tr: Labels) -> str:
    return tr(f"step: {event.kind}").removeprefix("step: ")


def _summary(state: State, done: HandOff) -> Iterator[Block]:
    events = [event for event in done.events if event.kind != "run" or event.data["role"] == "probe"]
    tr = labels_of(state)
    steps = [f"{_step(event, tr)} {tr(describe(state, event, tr).result)}".strip() for event in events]
    yield Para("  ", tr.comma.join(dict.fromkeys(steps)) or tr("no step"), tr.aside(duration(done.ms)))
    if lines := done.digest if done.exit == 0 and done.events else done.last_lines:
        yield Listing("\n".join(lines))


def run_agents(args: Namespace, session: Session) -> None:
    _check_options(args)
    topic, why = session.topic, arguments.text(args)
    hand_offs: list[dict[str, object]] = []

    def began(role: str) -> None:
        state, tr = topic.state, session.tr
        phase = tr(stage(state))
        if state.filing_round:
            phase = tr("{phase} of {node}", phase=phase, node=state.node(state.filing_round))
        session.output.aside(f"{tr(role)}{tr.colon}{phase}")

    def ended(done: HandOff) -> None:
        session.show(*_summary(topic.state, done))
        facts = {"exit": done.exit, "ms": done.ms, "digest": done.digest, "events": [event.id for event in done.events]}
        hand_offs.append({"role": done.role, "actor": done.actor, **facts})

    if args.hypothesis or why:
        open_round(topic, args.hypothesis, why)
    stop = driver.drive(topic, args.rounds or driver.ROUNDS, args.timeout or driver.TIMEOUT, began, ended)
    session.data |= {"stopped": stop.code, "reason": stop.reason, "handOffs": hand_offs}
    if not stop.hint:
        session.show(Para(Strong(session.tr("stopped: ")), session.tr.message(stop.reason)))
    session.show(*briefing(topic))
    if topic.state.ending:
        show_ways_on(session)
    if stop.hint:
        raise Negative(stop.code, stop.reason, f"{stop.hint}\n{_RESUME}")
    if not hand_offs and not session.narrator.events and turn(topic).role == "user":
        raise Refused(stage(topic.state), stop.reason, " or ".join(map(str, turn(topic).commands[:2])))
