"""One round's page. It tells the round's events in order, so it only grows."""

from collections.abc import Iterator

from libhypo.ledger.layout import Layout
from libhypo.protocol import evidence
from libhypo.protocol.events import Event
from libhypo.protocol.ids import short
from libhypo.protocol.state import Round, State
from libhypo.views.document import Block, Code, Heading, Items, Link, Para, Text, code_list, separated
from libhypo.views.labels import Labels, labels_of
from libhypo.views.remarks import remark_line, remarks_of
from libhypo.views.runs import file_link, files_summary, files_table, proof_line, run_blocks

_SECTIONS = {
    "checkpoint": "diagnostic",
    "diagnosis": "diagnostic",
    "diagnosis-review": "diagnostic-review",
    "repair": "repair",
    "cost-gate": "repair",
    "repair-review": "repair-review",
}
DECISIONS = {"approve": "approved", "rework": "sent back", "fail": "failed"}


def byline(event: Event, state: State, tr: Labels) -> str:
    who = tr("{name}, self-reviewed", name=event.actor) if state.solo and event.kind == "review" else event.actor
    return f"{who}{tr.comma}{event.time}"


def verdict_page(state: State, round_: Round) -> list[Block]:
    tr, layout = labels_of(state), Layout(state.name)
    facts = [
        tr.field("Hypothesis", round_.claim),
        tr.field("Criterion", round_.criterion or tr("the probe is red")),
        tr.field("Opened", byline(round_.opening, state, tr)),
    ]
    if why := round_.opening.data["why"]:
        facts.append(tr.field("Why now", why))
    links = [Link(tr("Board"), layout.board, True), Link(tr("Log"), layout.log, True)]
    blocks: list[Block] = [Heading(1, f"{round_.name} · {state.name}"), Para(*separated(links)), Items(facts)]
    section, attempts = "", 0
    attempt_runs: list[Block] = []  # an attempt's runs come before it in the ledger, and read better after it
    for phase, event in round_.events:
        name = _SECTIONS.get(phase, "afterwards")
        title = tr(name)
        if name.startswith("repair"):
            title += " · " + tr("attempt {n}", n=attempts + (name == "repair"))
        if title != section:
            blocks += [*attempt_runs, Heading(2, section := title)]
            attempt_runs = []
        if event.kind == "attempt":
            attempts += 1
            blocks += [*_attempt_blocks(event, tr), *attempt_runs, _digest(state, round_, event, tr)]
        elif name == "repair" and _belongs_to_attempt(event):
            attempt_runs += run_blocks(event, tr)
            continue
        else:
            blocks += [*attempt_runs, *event_blocks(state, round_, event, tr)]
        attempt_runs = []
    return blocks


def _belongs_to_attempt(event: Event) -> bool:
    return event.kind == "run" and event.data["role"] not in ("triage", "control") and event.data["outcome"] != "broken"


def _attempt_blocks(event: Event, tr: Labels) -> Iterator[Block]:
    data = event.data
    yield Para(*tr.field("Fix", data["message"]))
    yield files_table(data["files"], tr)
    if data["source"]:
        yield Para(*tr.field("Tests declared to be at fault", code_list(data["source"])))
    if data["left_out"]:
        yield Para(*tr.field("Changed, but left out", code_list(data["left_out"])))
    if remarks := remarks_of(event):
        yield Items(remark_line(remark, tr) for remark in remarks)


def _digest(state: State, round_: Round, event: Event, tr: Labels) -> Para:
    data, outcomes = event.data, _outcomes(state, event, tr)
    parts: list[Text]
    if event.kind == "verdict":
        parts = [tr.toned(data["finding"]), outcomes]
    elif event.kind == "attempt":
        parts = [files_summary(data["files"], tr), outcomes, Link(tr("patch"), data["patch"]["path"])]
    else:
        strike = next((index for index, (_, review) in enumerate(round_.failed, 1) if review.id == event.id), 0)
        parts = [
            tr.toned(DECISIONS[data["decision"]]),
            tr("strike {n} of 3", n=strike) if strike else "",
            tr("partial: one cause of several") if data.get("partial") else "",
            outcomes,
        ]
    return Para(*tr.field("Digest", separated([*parts, byline(event, state, tr)])))


def _outcomes(state: State, event: Event, tr: Labels) -> str:
    runs = state.cited(event.data)
    counted = [run.data for run in runs if run.data["role"] not in ("test-before", "without")]
    reds = sum(run["reds"] or 1 for run in counted if run["outcome"] == "red")
    greens = sum(run["count"] for run in counted if run["outcome"] == "green")
    counts = [f"{tr(outcome)} ×{count}" for outcome, count in (("red", reds), ("green", greens)) if count]
    if len(evidence.scripted(runs)) < len(runs):
        counts.append(tr("rests on an observation"))
    if any(run.data.get("once") for run in runs):
        counts.append(tr("declared deterministic with --once, so not repeated"))
    return tr.comma.join(counts)


def event_blocks(state: State, round_: Round | None, event: Event, tr: Labels) -> Iterator[Block]:
    """Yield the blocks for any event of a round but an attempt. Only runs and proofs happen outside a round."""
    kind, data = event.kind, event.data
    if kind == "run":
        yield from run_blocks(event, tr)
    elif kind == "proof":
        yield Para(*proof_line(event, tr))
    elif kind in ("withdraw", "waive"):
        yield Para(*tr.field("Withdrawn", separated([*(Code(short(run)) for run in data["runs"]), data["reason"]])))
    elif kind in ("verdict", "review") and round_:
        yield Para(*tr.field("Reasoning" if kind == "verdict" else "Learning", data["message"]))
        yield _digest(state, round_, event, tr)
    elif kind == "cost":
        yield Para(*tr.field("Costly fix", separated([tr.comma.join(map(tr, data["signals"])), data["message"]])))
    elif kind == "decide":
        yield Para(*tr.field("Decision", separated([tr(data["choice"]), data["message"], byline(event, state, tr)])))
    elif kind == "retract":
        yield Para(*tr.field("Retracted", separated([data["message"], byline(event, state, tr)])))
    elif kind == "stale":
        yield Para(*tr.field("Approval stale, since this was not committed as reviewed", code_list(data["paths"])))
    if "rollback" in data:
        yield Para(*tr.field("Rolled back", code_list(data["rollback"]["paths"])))
        if archives := data["rollback"]["archives"]:
            yield Para(*tr.field("Archived first", separated(map(file_link, archives))))
