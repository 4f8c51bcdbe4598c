"""What a fresh instance cannot remember: the goal, the board, the work so far, and what was learnt."""

import re
from collections.abc import Iterator

from libhypo.protocol import evidence, repeats
from libhypo.protocol.events import Event, FileChange
from libhypo.protocol.ids import short
from libhypo.protocol.state import Hypothesis, Round, State
from libhypo.views.document import Code, Span, Text, one_line
from libhypo.views.labels import ENGLISH, Labels, fix_result
from libhypo.views.runs import REASONS, command_text, shown_role

_ERROR_LINE = r"(?i)error|exception|assert|expected|panic"
_GOAL = {"symptom": "Symptom", "success": "Success", "scope": "Scope"}
_TESTS = {"repro": "Reproduction", "suite": "Suite", "done": "Done when"}


def goal(state: State, with_tests: bool) -> Iterator[Text]:
    framing: dict[str, object] = dict(state.framing)
    yield from (f"{label}: {framing[key]}" for key, label in _GOAL.items() if framing.get(key))
    yield from (f"Non-goal: {text}" for text in state.framing.get("non_goals", ()))
    if with_tests:
        for key in filter(framing.get, _TESTS):
            yield [f"{_TESTS[key]}: ", Code(str(framing[key]))]


def baseline(state: State) -> Iterator[str]:
    if run := state.baseline and state.baseline.data:
        lines = run.get("excerpt", "").splitlines()
        last = one_line(next((line for line in reversed(lines) if re.search(_ERROR_LINE, line)), "".join(lines[-1:])))
        yield f"Baseline: {run['outcome']}, {run['reds']} of {run['count']} runs red" + (f": {last}" if last else "")


def hypothesis_line(h: Hypothesis, tr: Labels = ENGLISH) -> str:
    traits, lead = h.traits, f"{h.id} {tr(h.status)}"
    if h.status != "pending":
        return f"{lead}{tr.colon}{h.claim}"
    levels = {"likelihood": tr(traits["likelihood"]), "cost": tr(traits["cost"]), "gain": tr(traits["gain"])}
    odds = tr("likelihood {likelihood}, cost {cost}, gain {gain}", **levels)
    criterion = tr(". Criterion: ") + traits["criterion"] if traits["criterion"] else ""
    return f"{lead}{tr.aside(odds)}{tr.colon}{h.claim}{criterion}"


def under_test(round_: Round) -> Iterator[str]:
    yield f"Hypothesis {round_.hypothesis.id}: {round_.claim}"
    yield f"Criterion: {round_.criterion or 'the probe is red'}"


def run_summary(event: Event) -> list[str | Span]:
    run = event.data
    rate = f"{run['count']} clean runs" if run["outcome"] == "green" else f"{run['reds']} of {run['count']} runs red"
    notes = [REASONS.get(run["reason"], run["reason"])] if run["outcome"] == "broken" or "check" not in run else []
    if run["count"] > 1:
        notes.append(rate)
    head = f"{shown_role(run)} {short(event.id)} {run['outcome']}" + (f" ({', '.join(notes)})" if notes else "")
    if check := run.get("check"):
        options = f"--expect {check['expect']!r} -- " if "expect" in check else ""
        folder = f" (in {check['cwd']})" if check.get("cwd") else ""
        return [f"{head}{folder}: {options}", Code(command_text(check["command"]))]
    return [one_line(f"{head}: {', '.join(file['path'] for file in run.get('proofs', ()))}")]


def file_summary(file: FileChange) -> str:
    return f"{file['path']} " + ("binary" if file["added"] is None else f"+{file['added']} -{file['removed']}")


def objections(round_: Round, tr: Labels = ENGLISH) -> Iterator[str]:
    """Yield the objections since the last approval, latest first. A hook that spoilt an approval counts as one."""
    for _, event in reversed(round_.events):
        if event.kind == "stale":
            paths = ", ".join(event.data["paths"])
            yield tr("A hook rewrote {paths} after approval. Submit it again as it is now.", paths=paths)
        elif event.kind == "review" and event.data["decision"] == "approve":
            return
        elif event.kind == "review":
            yield f"{tr(event.data['decision'])}{tr.colon}{event.data['message']}"


def earlier_probes(state: State) -> Iterator[Text]:
    """Yield the last run of each probe that worked, outside the open round. The latest come first."""
    seen: set[object] = set()
    now = state.open_round.number if state.open_round else None
    for event in reversed(state.events.values()):
        run = event.data
        if event.kind == "withdraw":
            seen.update(evidence.same_probe(state.events[key]) for key in run["runs"] if key in state.events)
        elif event.kind == "run" and run["role"] in ("probe", "triage") and "check" in run:
            if run["outcome"] != "broken" and run["round"] != now and evidence.same_probe(event) not in seen:
                yield [f"R{run['round']:02} ", *run_summary(event)]
            seen.add(evidence.same_probe(event))


def experiments(state: State) -> Iterator[str]:
    """Yield the searches that fit a topic whose reproduction fails, and that it has not made yet."""
    made = {event.data.get("experiment", {}).get("kind") for event in state.events.values() if event.kind == "run"}
    fitting = (
        ("isolate hunks", "if the uncommitted edits broke it", "", state.start.data["dirty"]),
        ("bisect", "if it used to work", "", len(state.start.data["recent"]) > 1),
        ("isolate tests", "if a test passes alone", " VICTIM", "pytest" in state.framing.get("repro", "")),
    )
    for kind, when, arguments, fits in fitting if repeats.has_failed(state) else ():
        if fits and kind not in made:
            yield f"{when}: git hypo {kind}{arguments}"


def learnings(state: State, reviews_only: bool = False, tr: Labels = ENGLISH) -> Iterator[str]:
    """Yield every learning in the log, the latest first."""
    for entry in reversed(state.log):
        event, lead = entry.event, entry.round.name + " " if entry.round else ""
        if event.kind == "review" and entry.round:
            subject, review = state.events[event.data["of"]], event.data
            yield f"{lead}{tr(subject.data.get('finding', fix_result(review)))}{tr.colon}{review['message']}"
            for number, failure in reversed(entry.round.failed) if subject.kind == "attempt" else ():
                if failure is not event:
                    yield f"{lead}{tr('attempt {n} failed', n=number)}{tr.colon}{failure.data['message']}"
        elif not reviews_only and event.data.get("message"):
            kind = tr("insight" if event.kind == "rank" else event.kind)
            if event.kind == "decide":
                kind = tr("user's {choice}", choice=tr(event.data["choice"]))
            yield f"{lead}{kind}{tr.colon}{event.data['message']}"
