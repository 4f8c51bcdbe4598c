"""End a topic. Nothing is merged, and nothing is cleaned up."""

from libhypo.errors import Negative, Refused, first_few
from libhypo.evidence.broken import broken
from libhypo.evidence.record import Count, measure
from libhypo.protocol import evidence, repeats, rules
from libhypo.protocol.capability import active, has_changed_source, kept_changes
from libhypo.protocol.events import Check, Close, Ending, Event, Role
from libhypo.topic.capability import StepHooks
from libhypo.topic.owed import give_up_rejected
from libhypo.topic.topic import Topic
from libhypo.topic.writing import allow, writing
from libhypo.views.labels import labels_of


def _require_green(topic: Topic, jobs: int | None) -> list[Event]:
    """Require a green reproduction, or else green probes of the last fixed defect. Return those runs."""
    state = topic.state
    if not has_changed_source(state):
        raise rules.no_fix(state)
    if state.fixes and all(f.fix and f.fix.data.get("partial") for f in state.fixes) and not repeats.has_failed(state):
        raise Refused(
            "needs-failing-baseline",
            "the fixes were partial, and the present reproduction has never failed, so its green shows nothing",
            "put back one that did: git hypo set --repro COMMAND -m WHY\nor: git hypo close --mitigated -m WHY",
        )
    todo: list[tuple[Role, Check, int]]
    if reproduction := evidence.reproduction(state):
        todo = [("repro", reproduction, repeats.repro_runs(state))]
    else:
        todo = [
            ("rerun", run.data["check"], repeats.runs_to_confirm_fix(state, run))
            for fixed in state.fixes[-1:]
            for run in evidence.confirming(state, fixed)
        ]
    runs = []
    for role, check, count in todo:
        runs.append(run := measure(topic, role, check, Count(count), jobs))
        if run.data["outcome"] == "broken":
            raise broken(topic, run)
        if run.data["outcome"] == "red":
            raise Negative(
                "not-solved",
                "solved needs a green reproduction now, and it is red",
                "look for another cause: git hypo add CLAIM --criterion TEXT",
            )
    return runs


def _require_no_stale_edits(topic: Topic) -> None:
    """Refuse while edits are left whose approval went stale. The closing runs would see them, and no clone would."""
    events = (event for event in topic.state.events.values() if event.kind.rpartition(".")[2] == "stale")
    paths = {path for event in events for path in event.data["paths"]}
    last = {file["path"]: file["new"] for kept in kept_changes(topic.state) for file in kept.attempt.data["files"]}
    present = topic.sources.on_disk(paths.intersection(topic.sources.snapshot().dirty)) if paths else {}
    if left := sorted(path for path, entry in present.items() if entry != last.get(path, "")):
        raise Refused(
            "stale-edits",
            f"{first_few(left)} has edits that are neither approved nor committed, since their approval went stale",
            "undo them, or commit them yourself; then close again",
        )


def close(topic: Topic, ending: Ending, message: str, monitoring: str = "", jobs: int | None = None) -> Event:
    allow(topic, "any" if ending == "abandoned" else "close")
    for hooks in active(StepHooks, topic.state):
        hooks.before_close(topic, ending)
    runs = []
    if ending == "solved":
        _require_no_stale_edits(topic)
        runs += _require_green(topic, jobs)
        for hooks in active(StepHooks, topic.state):
            runs += hooks.closing_runs(topic, jobs)
    with writing(topic) as draft:
        if ending == "abandoned":
            give_up_rejected(draft)
        event = draft.add(
            "close", Close(ending=ending, message=message, monitoring=monitoring, runs=[run.id for run in runs])
        )
        tr = labels_of(topic.state)
        draft.commit(
            "board", tr("close {topic}: {ending}", topic=topic.name, ending=tr(ending)), [event.data["message"]]
        )
        return event
