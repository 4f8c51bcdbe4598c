"""The plan, as the board, the briefs and the report show it."""

from collections.abc import Iterator
from typing import Any

from libhypo.capabilities.units.judgment import CAUSES, done_check, done_failure, judge, metric_shift
from libhypo.capabilities.units.plan import Unit, is_waiting, plan_of
from libhypo.protocol.events import Event
from libhypo.protocol.ids import short
from libhypo.protocol.state import State
from libhypo.views.document import (
    Block,
    Code,
    Heading,
    Items,
    Link,
    Para,
    Strong,
    Table,
    Text,
    code_list,
    one_line,
    separated,
)
from libhypo.views.labels import Labels, labels_of
from libhypo.views.remarks import revised
from libhypo.views.runs import command_text, files_summary, files_table, run_blocks, run_line

FLAGS = {
    "already-passes": "its check already passes, so it cannot show a change",
    "guard-fails": "it is a guard, but does not pass yet",
    "broken": "its check was broken before any change",
}
_RESULTS = {
    "verified": "VERIFIED",
    "not-verified": "NOT VERIFIED",
    "inconclusive": "INCONCLUSIVE",
    "in-review": "IN REVIEW",
    "approve": "VERIFIED",
    "fail": "NOT VERIFIED",
    "rework": "SENT BACK",
}
_TONES = {"verified": "green", "not-verified": "red", "in-review": "confirmed", "dropped": "moot"}
_OF_METRICS = ("better", "worse", "misses-limit", "within-noise")
_SHOWN = 20


def result_of(event: Event) -> str:
    """Return the result of a try, a review or a drop."""
    return _RESULTS.get(event.data.get("result") or event.data.get("decision"), "DROPPED")


def cause_of(state: State, attempt: Event, tr: Labels | None = None) -> str:
    cause, shift = attempt.data["cause"], metric_shift(state.cited(attempt.data))
    tr = tr or Labels()
    numbers = f"{shift.old:g} → {shift.new:g}" if shift and cause in _OF_METRICS else ""
    return tr(CAUSES.get(cause, cause)) + tr.aside(numbers)


def headline(state: State, event: Event, tr: Labels) -> str:
    """Return what a try, a review or a drop settled about a unit. Any other step has none."""
    if event.kind not in ("units.try", "units.review", "units.drop") or result_of(event) in ("IN REVIEW", "SENT BACK"):
        return ""
    unit = plan_of(state).units.get(event.data["unit"])
    name = f"U{event.data['unit']} {tr(result_of(event))}"
    return name + tr.aside(one_line(unit.title, 100)) if unit and event in unit.events else name


def _listed(items: list[Text]) -> list[Block]:
    return [Items(items)] if items else []


def _status(unit: Unit, tr: Labels) -> Strong:
    return Strong(tr(unit.status), _TONES.get(unit.status, unit.status))


def _before(unit: Unit, tr: Labels) -> Text:
    run = unit.before.data
    if "median" in run and unit.is_compared:
        return tr("{value}, {better} is better", value=run["median"], better=tr(unit.better or ""))
    note = "guard" if unit.terms["guard"] else "already passes" if unit.flag == "already-passes" else ""
    return separated([tr.toned(run["outcome"]), tr(note)], tr.comma)


def plan_table(state: State, tr: Labels) -> Table:
    return Table(
        [tr(label) for label in ("ID", "Status", "Unit", "Risk", "Depends on", "Before", "Check")],
        (
            [
                unit.id,
                _status(unit, tr),
                unit.title,
                tr(unit.terms["risk"]),
                ", ".join(f"U{number}" for number in unit.terms["after"]),
                _before(unit, tr),
                Code(command_text(unit.check["command"])),
            ]
            for unit in plan_of(state).ordered()
        ),
    )


def step_line(state: State, event: Event, tr: Labels) -> Text:
    """Show a step on one unit, or on the predicate."""
    kind, data = event.kind.removeprefix("units."), event.data
    if kind == "stale":
        return tr.field("Approval stale, since this was not committed as reviewed", code_list(data["paths"]))
    name, parts = f"U{data['unit']}" if "unit" in data else tr("Done when"), [data.get("message", "")]
    if kind == "try":
        parts = [cause_of(state, event, tr), *parts]
    if data.get("files"):
        parts.append(files_summary(data["files"], tr))
    what = {"carry": "carried over from a merge", "revise": "revised", "predicate": "revised"}.get(kind)
    tone = _TONES.get(data.get("result", ""), "")
    patch = Link(tr("reverted" if "rollback" in data else "patch"), data["patch"]["path"]) if "patch" in data else ""
    return separated([[name, " ", Strong(tr(what or result_of(event)), tone)], *parts, patch, event.actor])


def step_para(state: State, event: Event) -> Block:
    """Show a try, a review or a drop to the one who has just made it."""
    data = event.data
    unit, tr = plan_of(state).unit(data["unit"]), labels_of(state)
    cause = cause_of(state, event, tr) if "cause" in data else ""
    patch = Link(tr("archived and reverted"), data["patch"]["path"]) if "rollback" in data else ""
    result = Strong(tr(result_of(event)), _status(unit, tr).tone)
    return Para(*separated([[unit.id, " ", result], unit.title, cause, patch]))


def step_facts(state: State, event: Event) -> dict[str, Any]:
    data = event.data
    facts = {"unit": unit_facts(plan_of(state).unit(data["unit"])), "result": result_of(event)}
    shift = metric_shift(state.cited(data)) if "runs" in data else None
    metric = {"metric": {"old": shift.old, "new": shift.new}} if shift else {}
    return facts | {key: data[key] for key in ("cause", "files", "patch") if key in data} | metric


def _steps(state: State) -> list[Event]:
    return [event for event in state.events_of("units") if event.kind != "units.add"]


def _notes(state: State, tr: Labels) -> Iterator[Text]:
    for unit in plan_of(state).open_units():
        if unit.flag:
            yield tr.field("Flagged", unit.id, tr.comma, tr(FLAGS[unit.flag]))
    if done_check(state) and not done_failure(state):
        yield tr.field("Flagged", tr("the overall predicate has not been seen to fail"))
    if is_waiting(state) and not state.ending:
        yield tr.field("Phase", tr("the plan waits for the user's go"))


def plan_blocks(state: State, tr: Labels) -> list[Block]:
    rigor = "high rigor, self-reviewed" if state.solo else "high rigor, each unit is reviewed"
    title = separated([tr("Planned units"), (tr(rigor) if state.framing.get("rigor") == "high" else "")])
    notes = list(_notes(state, tr))
    return [Heading(2, title), plan_table(state, tr), *_listed(notes)]


def board_blocks(state: State) -> list[Block]:
    tr = labels_of(state)
    steps = [step_line(state, event, tr) for event in _steps(state)[-_SHOWN:]]
    return [*plan_blocks(state, tr), *([Heading(3, tr("Latest steps")), Items(steps)] if steps else [])]


def try_blocks(attempt: Event, tr: Labels) -> list[Block]:
    """The files of a try."""
    data = attempt.data
    blocks: list[Block] = [files_table(data["files"], tr)] if data["files"] else []
    if data["left_out"]:
        blocks.append(Para(*tr.field("Changed, but left out", code_list(data["left_out"]))))
    return blocks


def unit_brief(state: State, unit: Unit, role: str) -> list[Block]:
    """Return the unit at hand. A reviewer gets its patch and runs, and none of the author's own words."""
    plan, tr = plan_of(state), labels_of(state)
    note = unit.events[0].data["message"]
    blocks: list[Block] = [
        Heading(2, f"{unit.id}{tr.colon}{unit.title}"),
        *([Para(note)] if note else []),
        *run_blocks(unit.before, tr),
    ]
    if role == "reviewer" and plan.under_review:
        attempt = unit.tries[-1]
        patch = [Link(tr("patch"), attempt.data["patch"]["path"])] if "patch" in attempt.data else []
        runs = [run_line(run, tr) for run in state.cited(attempt.data)]
        return [*blocks, *try_blocks(attempt, tr), Items([*patch, *runs])]
    steps = [step_line(state, event, tr) for event in unit.events[1:][-5:]]
    against = judge(state, unit, state.cited(unit.tries[-1].data)).run if unit.tries else None
    return [*blocks, *_listed(steps), *(run_blocks(against, tr) if against else ())]


def _outcome(state: State, unit: Unit, tr: Labels) -> Iterator[Text]:
    """Yield how a unit's last try went, or why the unit was dropped."""
    if unit.status == "dropped" and unit.settled_by:
        yield one_line(unit.settled_by.data.get("message", ""), 400)
    if unit.tries:
        last = unit.tries[-1].data
        yield cause_of(state, unit.tries[-1], tr)
        yield files_summary(last["files"], tr) if last["files"] else ""
        yield tr("{n} tries", n=len(unit.tries)) if unit.tries[1:] else ""
    if review := next((event for event in unit.events[-1:] if event.kind == "units.review"), None):
        yield f"{review.actor}{tr.colon}{one_line(review.data['message'], 400)}"


def report_items(state: State) -> Iterator[Text]:
    """Yield what came of each unit."""
    tr = labels_of(state)
    for unit in plan_of(state).ordered():
        status = Strong(tr(_RESULTS.get(unit.status, "DROPPED" if unit.status == "dropped" else unit.status)))
        yield separated([[unit.id, " ", status], one_line(unit.title, 400), *_outcome(state, unit, tr)])
    yield from _notes(state, tr)


def first_runs(state: State) -> Iterator[tuple[str, Event]]:
    """Yield the overall predicate's failure, and each unit's check as it was measured when it was planned, and last."""
    if failure := done_failure(state):
        yield labels_of(state)("Done check"), failure
    for unit in (unit for unit in plan_of(state).ordered() if unit.status != "dropped"):
        planned = (run for event in unit.events if "terms" in event.data for run in state.cited(event.data))
        yield from ((unit.id, run) for run in (*planned, unit.before) if run.data.get("check") == unit.check)


def risks(state: State) -> Iterator[Text]:
    """Yield the tests that a verified unit was free to edit, and the checks that were revised after a try."""
    tr = labels_of(state)
    for unit in plan_of(state).units.values():
        if unit.status == "verified" and (subjects := unit.terms.get("subjects")):
            yield [unit.id, tr.colon, *tr.field("Tests declared to be at fault", code_list(subjects[:10]))]
        first = unit.events.index(unit.tries[0]) if unit.tries else len(unit.events)
        tried = [event.data["terms"]["check"] for event in unit.events[:first] if "terms" in event.data][-1:]
        if unit.status == "verified" and tried and tried != [unit.check]:
            was, now = (command_text(check["command"]) for check in (*tried, unit.check))
            yield [unit.id, tr.colon, *revised("--check", was, now, tr)]


def unit_facts(unit: Unit) -> dict[str, Any]:
    before = unit.before.data
    return {
        "id": unit.id,
        "title": unit.title,
        "status": unit.status,
        "risk": unit.terms["risk"],
        "after": [f"U{number}" for number in unit.terms["after"]],
        "guard": unit.terms["guard"],
        "check": unit.check,
        "better": unit.better,
        "before": {"run": short(unit.before.id), "outcome": before["outcome"], "median": before.get("median")},
        "flag": unit.flag,
        "tries": len(unit.tries),
        "reason": unit.settled_by.data["message"] if unit.settled_by and unit.status == "dropped" else None,
    }


def plan_facts(state: State) -> dict[str, Any]:
    """Return the plan's keys for the JSON of every step."""
    plan = plan_of(state)
    facts: dict[str, Any] = {"units": [*map(unit_facts, plan.ordered())]}
    if state.phase == "ready" and (plan.under_review or is_waiting(state)):
        facts["phase"] = "unit-review" if plan.under_review else "checkpoint"
    return facts
