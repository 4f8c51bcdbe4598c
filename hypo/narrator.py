"""Tell the user what a step does, as it does it."""

import time
from collections.abc import Iterator
from typing import Any

from hypo.output import Output
from libhypo.protocol.events import Check, Event, Remark, Run
from libhypo.protocol.state import State
from libhypo.topic.listener import Listener
from libhypo.views.document import Block, Code, Listing, Para, Strong, code_list, one_line
from libhypo.views.labels import Labels
from libhypo.views.remarks import remark_line, remarks_of
from libhypo.views.runs import command_text, comparison_blocks, duration, file_link, files_table, run_line
from libhypo.views.verdict import DECISIONS, event_blocks

_RED_AGAIN = (("rerun", "diagnosis-review"), ("test-before", "repair-review"))
_PIPE_PROGRESS = 10  # seconds between lines, where there is no terminal


def _needs_excerpt(run: Run, phase: str) -> bool:
    """Whether a run's output is worth showing. That of an expected red run is not."""
    if "experiment" in run:  # its search has shown the failure
        return False
    if run["role"] == "control":
        return run["outcome"] != "green" and run.get("control") in ("old-judges", "new", "unlike")
    if run["outcome"] == "broken" or run["role"] in ("probe", "triage"):
        return True
    is_expected = run["role"] in ("suite-before", "without") or (run["role"], phase) in _RED_AGAIN
    return run["outcome"] == "red" and not is_expected


def _run_narration(event: Event, phase: str = "") -> Iterator[Block]:
    data, tr = event.data, Labels()
    yield Para(*run_line(event, tr, with_output=data["outcome"] == "broken"))
    if "excerpt" in data and _needs_excerpt(data, phase):
        yield Listing(data["excerpt"])
    if "suite" in data:
        yield from comparison_blocks(data["suite"], tr)


def _news(state: State, event: Event) -> list[Remark]:
    """Return what a trial left open, less what the attempt under review had said."""
    remarks = remarks_of(event)
    said = remarks_of(state.events[event.data["of"]]) if remarks and "of" in event.data else []
    return [remark for remark in remarks if remark not in said]


def _narration(state: State, event: Event) -> Iterator[Block]:
    kind, data, tr = event.kind, event.data, Labels()
    if kind == "run":
        yield from _run_narration(event, state.phase)
    elif kind in ("add", "revise"):
        hypothesis = state.hypotheses[data["hypothesis"]]
        action = " added, " if kind == "add" else " revised, "
        yield Para(Strong(hypothesis.id), action, tr.toned(hypothesis.status), ": ", hypothesis.claim)
    elif kind == "round":
        round_ = state.rounds[data["round"]]
        yield Para(Strong(round_.name), ": ", round_.claim)
        if round_.criterion:
            yield Para("criterion: ", round_.criterion)
    elif kind == "frame" and data["framing"].keys() == {"symptom"}:
        yield Para("symptom: ", data["framing"]["symptom"])
    elif kind == "frame":
        yield Para("revised: ", ", ".join(data["framing"]))
    elif kind == "verdict":
        yield Para(f"{state.node(data['round'])} verdict: ", tr.toned(data["finding"]))
    elif kind == "review":
        round_ = state.rounds[data["round"]]
        strike = f", strike {round_.strikes} of 3" if data["decision"] == "fail" else ""
        decision, status = tr.toned(DECISIONS[data["decision"]]), tr.toned(round_.hypothesis.status)
        yield Para(f"{round_.name} review: ", decision, strike, f"; {round_.hypothesis.id} is ", status)
    elif kind == "attempt":
        yield Para(f"{state.node(data['round'])} attempt {len(state.rounds[data['round']].attempts)}:")
        yield files_table(data["files"], tr)
        if data["left_out"]:
            yield Para("changed, but left out (--path names what goes in): ", *code_list(data["left_out"]))
        if state.framing.get("suite") and not state.solo:
            yield Para("the suite runs at approval")
    elif kind == "decide":
        yield Para("decided: ", Strong(data["choice"]))
    elif kind in ("proof", "withdraw", "waive", "cost", "retract", "stale"):
        yield from event_blocks(state, None, event, tr)
    for remark in _news(state, event):
        yield Para("no PASS: " if remark in data["trial"]["doubts"] else "risk: ", *remark_line(remark, tr))
    if kind in ("review", "decide") and data.get("rollback", {}).get("paths"):
        yield Para("archived and rolled back: ", *code_list(data["rollback"]["paths"]))
        yield from (Para(file_link(file)) for file in data["rollback"]["archives"])


class Narrator(Listener):
    def __init__(self, output: Output) -> None:
        self._output = output
        self.events: list[Event] = []
        self.commits: list[dict[str, Any]] = []
        self.notices: list[str] = []
        self._count, self._began, self._last_progress = 0, 0.0, 0.0

    def running(self, role: str, check: Check, count: int, expected_ms: int | None) -> None:
        plan = [f"up to {count} runs"] if count > 1 else []
        if expected_ms is not None and (count > 1 or expected_ms >= 1000):
            plan.append(f"about {duration(expected_ms)}")
        self._output.aside(f"{role}: {command_text(check['command'])}" + (f"  ({', '.join(plan)})" if plan else ""))
        self._count, self._began, self._last_progress = count, time.monotonic(), time.monotonic()
        if self._output.terminal:
            self._output.terminal.start_progress(count)

    def progress(self, done: int) -> None:
        if self._output.terminal:
            self._output.terminal.done = done
        elif time.monotonic() - self._last_progress > _PIPE_PROGRESS and done < self._count:
            self._last_progress = time.monotonic()
            left = duration(int((self._last_progress - self._began) / done * (self._count - done) * 1000))
            self._output.aside(f"{done} of up to {self._count} runs; at most {left} more", "progress")

    def searching(self, done: int, candidates: int, confidence: float, expected_ms: int) -> None:
        left = f"{candidates} candidates left, the likeliest at {confidence:.0%}"
        line = f"{done} runs, {left}, about {duration(expected_ms)} more"
        if self._output.terminal:
            is_brief = bool(self._output.terminal.question)  # which takes half of the line
            self._output.terminal.outlook = (
                f"{candidates} left, {duration(expected_ms)} more" if is_brief else line
            ) + ", "
        elif time.monotonic() - self._last_progress > _PIPE_PROGRESS:
            self._last_progress = time.monotonic()
            self._output.aside(line, "progress")

    def asking(self, question: str) -> None:
        if self._output.terminal:
            self._output.terminal.question, self._output.terminal.outlook = one_line(question, 60), ""
        elif time.monotonic() - self._last_progress > _PIPE_PROGRESS:
            self._last_progress = time.monotonic()
            self._output.aside(one_line(question), "progress")

    def ran(self) -> None:
        if self._output.terminal:
            self._output.terminal.stop_progress()

    def recorded(self, state: State, event: Event) -> None:
        self.events.append(event)
        if event.kind == "round" and not (state.solo or self._output.as_json):
            from libhypo.views.briefing import round_briefing

            self._output.show(round_briefing(state))
        elif not self._output.as_json:
            self._output.show(_narration(state, event))

    def measured(self, run: Event) -> None:
        self._output.show(_run_narration(run))

    def committed(self, commit: str, subject: str) -> None:
        self.commits.append({"commit": commit, "subject": subject})
        self._output.show([Para("committed ", Code(commit[:8]), " ", subject)])

    def notice(self, text: str) -> None:
        self.notices.append(text)
        self._output.aside(text, "note")
