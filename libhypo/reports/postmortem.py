"""A postmortem's first draft. The ledger gives the facts, and what only a person can know is marked."""

from collections.abc import Iterator

from libhypo.protocol.events import Event
from libhypo.protocol.ids import short
from libhypo.protocol.state import State
from libhypo.reports.completion import causes, opening, probe_item, quoted, risks, run_item, section
from libhypo.reports.status import kept
from libhypo.topic.topic import Topic
from libhypo.views.document import Block, Code, Heading, Items, Para, Strong, Table, Text, one_line, separated
from libhypo.views.labels import Labels, labels_of
from libhypo.views.verdict import DECISIONS

_TITLES = {
    "start": "Opened",
    "resume": "Reopened",
    "frame": "framing",
    "cost": "Costly fix",
    "attempt": "Fix",
    "retract": "Retracted",
    "stale": "approval stale",
    "rank": "Insight",
    "reconcile": "Merged",
}
TO_WRITE = {
    "Impact": "Who was affected, how badly, and for how long?",
    "Timeline": "When did the problem begin, how was it noticed, and when did the fix reach users?",
    "Root cause": "Why was this possible, and why was it not caught sooner?",
    "Guardrails": "What else will prevent it or reveal it sooner, who does that, and by when?",
}


def _happening(state: State, event: Event, say: Labels) -> str:
    """Empty for an event that is only a detail."""
    kind, data = event.kind, event.data
    said = data.get("message") or data.get("reason") or data.get("framing", {}).get("symptom", "")
    if kind == "run" and data["role"] == "baseline":
        title, said = say("Baseline"), say("{reds} of {count} runs red", reds=data["reds"], count=data["count"])
    elif kind == "round":
        told = next((told for told in state.rounds.values() if told.origin == event.id), None)
        title, said = (told.name, told.claim) if told else ("", "")
    elif kind == "verdict":
        title = f"{say('diagnosis')} {say(data['finding'])}"
    elif kind == "units.try":
        title = f"U{data['unit']} {say(data['result'])}"
    elif kind in ("review", "units.review"):
        title = f"U{data['unit']} " if "unit" in data else ""
        title += say(DECISIONS[data["decision"]])
    elif kind in ("decide", "close"):
        title = f"{say('Decision' if kind == 'decide' else 'Closed')} {say(data.get('choice') or data['ending'])}"
    else:
        title = say(_TITLES.get(kind, ""))
    title += f", {say('Rolled back')}" * bool(title and "rollback" in data)
    return title and title + (say.colon + one_line(said, 200)) * bool(said)


def _timeline(state: State, say: Labels) -> Table:
    rows: list[list[Text]] = [
        [event.time, Code(short(event.id)), event.actor, what]
        for event in sorted(state.events.values(), key=lambda event: event.time)
        if (what := _happening(state, event, say))
    ]
    return Table([say("Time (UTC)"), say("Event"), say("Who"), say("What happened")], rows)


def _root_cause(state: State, say: Labels) -> Iterator[Block]:
    yield Items(list(causes(state, say)) or [say("no cause is confirmed")])
    for told in state.rounds.values():
        if told.verdict and told.diagnosis and told.verdict.data["finding"] == "true" and not told.retracted:
            yield Para(Strong(told.name), say.colon, quoted(told.verdict.data["message"]))
            yield Items(probe_item(run, say) for run in state.cited(told.diagnosis.data))
    if refuted := [f"{h.id} {one_line(h.claim, 100)}" for h in state.hypotheses.values() if h.status == "ruled-out"]:
        yield Para(*say.field("ruled-out", separated(refuted, "; ")))


def _guardrails(state: State, say: Labels) -> Iterator[Block]:
    items: list[Text] = []
    for name, attempt, approval in kept(state):
        items.append(say.field("Fix", separated([name, quoted(attempt.data["message"]), Code(short(approval.id))])))
        items += [
            run_item(run, say) for run in state.cited(approval.data) if run.data["role"] in ("test", "unit", "suite")
        ]
    yield Items(items or [say("None is recorded.")])
    if gaps := risks(state, say):
        yield from (Heading(3, say("Risk")), Items(gaps))


def postmortem(topic: Topic) -> list[Block]:
    state = topic.state
    say = labels_of(state)
    facts: dict[str, list[Block]] = {
        "Impact": [Items([run_item(state.baseline, say)] if state.baseline else [])],
        "Timeline": [_timeline(state, say)],
        "Root cause": list(_root_cause(state, say)),
        "Guardrails": list(_guardrails(state, say)),
    }
    blocks = [Heading(1, f"{say('Postmortem')} · {state.name}"), *section("Summary", opening(topic, say), say)]
    for title, question in TO_WRITE.items():
        blocks += section(title, [*facts[title], Para(*say.field("TODO, for a person to write", say(question)))], say)
    return blocks
