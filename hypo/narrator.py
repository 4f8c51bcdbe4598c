"""Tell the user what a step does, as it does it."""

import time
from collections.abc import Iterator
from typing import Any

from hypo.output import Output
from libhypo.protocol.events import Check, Event, Remark, Review, Run
from libhypo.protocol.state import State
from libhypo.topic.listener import Listener
from libhypo.views.document import Block, Code, Listing, Para, Strong, code_list, one_line
from libhypo.views.labels import Labels, labels_of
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


def _run_narration(event: Event, tr: Labels, phase: str = "") -> Iterator[Block]:
    data = event.data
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


def _review_line(state: State, data: Review, tr: Labels) -> Para:
    round_ = state.rounds[data["round"]]
    strike = tr.comma + tr("strike {n} of 3", n=round_.strikes) if data["decision"] == "fail" else ""
    decision, status = tr.toned(DECISIONS[data["decision"]]), tr.toned(round_.hypothesis.status)
    lead, standing = tr("{node} review: ", node=round_.name), tr("{id} is ", id=round_.hypothesis.id)
    return Para(lead, decision, strike, tr.semicolon, standing, status)


def _narration(state: State, event: Event) -> Iterator[Block]:
    kind, data, tr = event.kind, event.data, labels_of(state)
    if kind == "run":
        yield from _run_narration(event, tr, state.phase)
    elif kind in ("add", "revise"):
        hypothesis = state.hypotheses[data["hypothesis"]]
        action = f" {tr('added' if kind == 'add' else 'revised')}{tr.comma}"
        yield Para(Strong(hypothesis.id), action, tr.toned(hypothesis.status), tr.colon, hypothesis.claim)
    elif kind == "round":
        round_ = state.rounds[data["round"]]
        yield Para(Strong(round_.name), tr.colon, round_.claim)
        if round_.criterion:
            yield Para(tr("criterion: "), round_.criterion)
    elif kind == "frame" and data["framing"].keys() == {"symptom"}:
        yield Para(tr("symptom: "), data["framing"]["symptom"])
    elif kind == "frame":
        yield Para(tr("revised"), tr.colon, tr.comma.join(map(tr, data["framing"])))
    elif kind == "verdict":
        yield Para(tr("{node} verdict: ", node=state.node(data["round"])), tr.toned(data["finding"]))
    elif kind == "review":
        yield _review_line(state, data, tr)
    elif kind == "attempt":
        number = len(state.rounds[data["round"]].attempts)
        yield Para(f"{state.node(data['round'])} {tr('attempt {n}', n=number)}{tr.colon.strip()}")
        yield files_table(data["files"], tr)
        if data["left_out"]:
            yield Para(tr("changed, but left out (--path names what goes in): "), *code_list(data["left_out"]))
        if state.framing.get("suite") and not state.solo:
            yield Para(tr("the suite runs at approval"))
    elif kind == "decide":
        yield Para(tr("decided: "), Strong(tr(data["choice"])))
    elif kind in ("proof", "withdraw", "waive", "cost", "retract", "stale"):
        yield from event_blocks(state, None, event, tr)
    for remark in _news(state, event):
        yield Para(tr("no PASS: " if remark in data["trial"]["doubts"] else "risk: "), *remark_line(remark, tr))
    if kind in ("review", "decide") and data.get("rollback", {}).get("paths"):
        yield Para(tr("archived and rolled back: "), *code_list(data["rollback"]["paths"]))
        yield from (Para(file_link(file)) for file in data["rollback"]["archives"])


class Narrator(Listener):
    def __init__(self, output: Output) -> None:
        self._output = output
        self.events: list[Event] = []
        self.commits: list[dict[str, Any]] = []
        self.notices: list[str] = []
        self._count, self._began, self._last_progress = 0, 0.0, 0.0

    def running(self, role: str, check: Check, count: int, expected_ms: int | None) -> None:
        tr = self._output.labels()
        plan = [tr("up to {n} runs", n=count)] if count > 1 else []
        if expected_ms is not None and (count > 1 or expected_ms >= 1000):
            plan.append(tr("about {time}", time=duration(expected_ms)))
        outlook = " " + tr.aside(tr.comma.join(plan)) if plan else ""  # the space keeps it apart from the command
        self._output.aside(f"{tr(role)}{tr.colon}{command_text(check['command'])}{outlook}")
        self._count, self._began, self._last_progress = count, time.monotonic(), time.monotonic()
        if self._output.terminal:
            self._output.terminal.start_progress(count)

    def progress(self, done: int) -> None:
        if self._output.terminal:
            self._output.terminal.done = done
        elif time.monotonic() - self._last_progress > _PIPE_PROGRESS and done < self._count:
            self._last_progress = time.monotonic()
            left = duration(int((self._last_progress - self._began) / done * (self._count - done) * 1000))
            tr = self._output.labels()
            line = tr("{done} of up to {n} runs; at most {time} more", done=done, n=self._count, time=left)
            self._output.aside(line, "progress")

    def searching(self, done: int, candidates: int, confidence: float, expected_ms: int) -> None:
        tr, values = self._output.labels(), {"n": candidates, "time": duration(expected_ms)}
        line = tr(
            "{done} runs, {n} candidates left, the likeliest at {chance}, about {time} more",
            done=done,
            chance=f"{confidence:.0%}",
            **values,
        )
        if self._output.terminal:
            is_brief = bool(self._output.terminal.question)  # which takes half of the line
            self._output.terminal.outlook = (tr("{n} left, {time} more", **values) if is_brief else line) + tr.comma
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
        self._output.show(_run_narration(run, self._output.labels()))

    def committed(self, commit: str, subject: str) -> None:
        self.commits.append({"commit": commit, "subject": subject})
        tr = self._output.labels()
        self._output.show([Para(tr("committed "), Code(commit[:8]), " ", subject)])

    def notice(self, text: str) -> None:
        self.notices.append(text)
        self._output.aside(text, "note")
