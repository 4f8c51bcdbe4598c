"""One round's page. It tells the round's events in order, so it only grows."""

from collections.abc import Iterator

from libhypo.ledger.layout import Layout
from libhypo.protocol import evidence
from libhypo.protocol.events import Event
from libhypo.protocol.ids import short
from libhypo.protocol.state import Round, State
from libhypo.views.document import Block, Code, Heading, Items, Link, Para, Text, separated
from libhypo.views.labels import Labels, labels_of
from libhypo.views.runs import file_link, files_summary, files_table, run_blocks

_SECTIONS = {
    "checkpoint": "diagnostic",
    "diagnosis": "diagnostic",
    "diagnosis-review": "diagnostic-review",
    "repair": "repair",
    "cost-gate": "repair",
    "repair-review": "repair-review",
}
DECISIONS = {"approve": "approved", "rework": "sent back", "fail": "failed"}


def signed(event: Event, state: State, say: Labels) -> str:
    who = say("{name}, self-reviewed", name=event.actor) if state.solo and event.kind == "review" else event.actor
    return f"{who}, {event.time}"


def verdict_page(state: State, told: Round) -> list[Block]:
    say, layout = labels_of(state), Layout(state.name)
    facts = [
        say.field("Hypothesis", told.claim),
        say.field("Criterion", told.criterion or say("the probe is red")),
        say.field("Opened", signed(told.opening, state, say)),
    ]
    if why := told.opening.data["why"]:
        facts.append(say.field("Why now", why))
    links = [Link(say("Board"), layout.board, True), Link(say("Log"), layout.log, True)]
    blocks: list[Block] = [Heading(1, f"{told.name} · {state.name}"), Para(*separated(links)), Items(facts)]
    section, attempts = "", 0
    held: list[Block] = []  # an attempt's runs come before it in the ledger, and read better after it
    for phase, event in told.story:
        name = _SECTIONS.get(phase, "afterwards")
        title = say(name)
        if name.startswith("repair"):
            title += " · " + say("attempt {n}", n=attempts + (name == "repair"))
        if title != section:
            blocks += [*held, Heading(2, section := title)]
            held = []
        if event.kind == "attempt":
            attempts += 1
            blocks += [*attempt_blocks(event, say), *held, _digest(state, told, event, say)]
        elif (
            event.kind == "run"
            and name == "repair"
            and event.data["role"] != "triage"
            and (event.data["outcome"] != "broken")
        ):
            held += run_blocks(event, say)
            continue
        else:
            blocks += [*held, *event_blocks(state, told, event, say)]
        held = []
    return blocks


def attempt_blocks(event: Event, say: Labels) -> Iterator[Block]:
    data = event.data
    yield Para(*say.field("Fix", data["message"]))
    yield files_table(data["files"], say)
    if data["source"]:
        yield Para(*say.field("Tests declared to be at fault", separated(map(Code, data["source"]), ", ")))
    if data["left_out"]:
        yield Para(*say.field("Changed, but left out", separated(map(Code, data["left_out"]), ", ")))


def _digest(state: State, told: Round, event: Event, say: Labels) -> Para:
    data = event.data
    parts: list[Text]
    if event.kind == "verdict":
        parts = [say.toned(data["finding"]), _outcomes(state, event, say)]
    elif event.kind == "attempt":
        parts = [
            files_summary(data["files"], say),
            _outcomes(state, event, say),
            Link(say("patch"), data["patch"]["path"]),
        ]
    else:
        strike = next((place for place, (_, review) in enumerate(told.failed, 1) if review.id == event.id), 0)
        parts = [
            say.toned(DECISIONS[data["decision"]]),
            say("strike {n} of 3", n=strike) * bool(strike),
            say("partial: one cause of several") * bool(data.get("partial")),
            _outcomes(state, event, say),
        ]
    return Para(*say.field("Digest", separated([*parts, signed(event, state, say)])))


def _outcomes(state: State, event: Event, say: Labels) -> str:
    runs = state.cited(event.data)
    counts = [
        f"{say(outcome)} ×{count}"
        for outcome in ("red", "green")
        if (
            count := sum(
                run.data["count"] if outcome == "green" else run.data["reds"] or 1
                for run in runs
                if run.data["outcome"] == outcome and run.data["role"] != "test-before"
            )
        )
    ]
    if len(evidence.scripted(runs)) < len(runs):
        counts.append(say("rests on an observation"))
    if any(run.data.get("once") for run in runs):
        counts.append(say("declared deterministic with --once, so not repeated"))
    return ", ".join(counts)


def event_blocks(state: State, told: Round | None, event: Event, say: Labels) -> Iterator[Block]:
    """Any event of a round's story. Only runs and proofs happen outside one."""
    kind, data = event.kind, event.data
    if kind == "run":
        yield from run_blocks(event, say)
    elif kind == "proof":
        yield Para(*say.field("Proof", separated([data["purpose"], *map(file_link, data["files"])])))
    elif kind == "withdraw":
        yield Para(*say.field("Withdrawn", separated([*(Code(short(run)) for run in data["runs"]), data["reason"]])))
    elif kind in ("verdict", "review") and told:
        yield Para(*say.field("Reasoning" if kind == "verdict" else "Learning", data["message"]))
        yield _digest(state, told, event, say)
    elif kind == "attempt" and told:
        yield from attempt_blocks(event, say)
        yield _digest(state, told, event, say)
    elif kind == "cost":
        yield Para(*say.field("Costly fix", separated([", ".join(map(say, data["signals"])), data["message"]])))
    elif kind == "decide":
        yield Para(*say.field("Decision", separated([say(data["choice"]), data["message"], signed(event, state, say)])))
    elif kind == "retract":
        yield Para(*say.field("Retracted", separated([data["message"], signed(event, state, say)])))
    elif kind == "stale":
        yield Para(*say.field("Approval stale, since a hook rewrote", separated(map(Code, data["paths"]), ", ")))
    if "rollback" in data:
        yield Para(*say.field("Rolled back", separated(map(Code, data["rollback"]["paths"]), ", ")))
        if archives := data["rollback"]["archives"]:
            yield Para(*say.field("Archived first", separated(map(file_link, archives))))
