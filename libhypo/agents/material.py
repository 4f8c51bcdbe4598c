"""What each role gets to work with. The reviewer gets the work, and never its author's words about it."""

import os
from collections.abc import Iterable, Iterator

from libhypo.agents import recollection
from libhypo.agents.fitting import Section
from libhypo.protocol import evidence
from libhypo.protocol.state import IN_REPAIR, Round
from libhypo.topic.topic import Topic
from libhypo.views.document import Items, Listing, Para, one_line

REFERENCES = os.path.join(os.path.dirname(__file__), "skill", "references")


def listed(title: str, lines: Iterable[str], weight: int, in_order: bool = False) -> Section:
    items = [one_line(line) for line in lines]
    return Section(title, [Items(items)] * bool(items), weight, in_order)


def _probe_files(topic: Topic) -> list[str]:
    """The latest first."""
    from libhypo.loop.content import probe_files

    folder = topic.path(topic.layout.probes)
    paths = sorted(probe_files(topic), key=lambda path: -os.lstat(topic.checkout.path(path)).st_mtime_ns)
    return [f"Files in the probes folder: {', '.join(path[len(folder) + 1 :] for path in paths)}"] * bool(paths)


def _learnings(topic: Topic, weight: int, reviews_only: bool = False) -> Section:
    return listed("Learnings, latest first", recollection.learnings(topic.state, reviews_only), weight)


def for_orchestrator(topic: Topic) -> Iterator[Section]:
    state = topic.state
    yield listed("Goal", [*recollection.goal(state, False), *recollection.baseline(state)], 3)
    if told := state.round if state.filing_round else None:
        said = [f"Diagnostician: {event.data['message']}" for event in (told.verdict, *told.attempts[-1:]) if event]
        yield listed("This round", [*recollection.under_test(told), f"Status: {told.hypothesis.status}", *said], 3)
    yield listed("Board, in rank order", map(recollection.hypothesis_line, state.ranked()), 5)
    yield _learnings(topic, 0 if state.phase == "rerank" else 3)


def _plan(topic: Topic, told: Round) -> Iterator[str]:
    from libhypo.loop.diagnosis import stored_probe
    from libhypo.views.runs import command_text

    yield from recollection.under_test(told)
    if topic.state.phase in IN_REPAIR:
        yield from [f"Diagnosis: {told.verdict.data['message']}"] if told.verdict else ()
        for event in (*told.events("cost")[-1:], *told.events("decide")[-1:]):
            label = "Costly plan" if event.kind == "cost" else f"The user said {event.data['choice']}"
            yield f"{label}: {event.data['message']}".removesuffix(": ")
        for number, attempt in list(enumerate(told.attempts, 1))[:-4:-1]:
            yield f"Attempt {number}, whose edits are still there: {attempt.data['message']}"
        return
    if why := told.opening.data["why"]:
        yield f"Why now: {why}"
    if not told.probes and (stored := stored_probe(topic.state)):
        yield f"Stored probe, which runs if no COMMAND is given: {command_text(stored['command'])}"


def for_diagnostician(topic: Topic) -> Iterator[Section]:
    state = topic.state
    yield listed("Goal", [*recollection.goal(state, True), *recollection.baseline(state)], 4)
    if told := state.open_round:
        in_repair = state.phase in IN_REPAIR
        yield listed("Plan", _plan(topic, told), 6)
        yield listed("The reviewer's objections, latest first", recollection.objections(told), 6, True)
        runs = evidence.confirming(state, told) if in_repair else reversed(told.probes)
        yield listed("Must turn green" if in_repair else "Runs of this round", map(recollection.run_summary, runs), 3)
        if not in_repair:
            rivals = (f"{h.id}: {h.claim}" for h in state.queue() if h is not told.hypothesis)
            yield listed("Rival causes", rivals, 1)
    if state.phase not in IN_REPAIR:
        yield listed("Reusable probes", [*_probe_files(topic), *recollection.earlier_probes(state)], 3, True)
    yield _learnings(topic, 4)
    names = "validation,waiting" if state.phase in IN_REPAIR else "triage,boundaries,known-good,waiting"
    yield Section("Techniques, if you are stuck", [Para(f"{REFERENCES}/{{{names}}}.md")])


def _diagnosis_under_review(topic: Topic, told: Round) -> Iterator[Section]:
    verdict = told.events("verdict")[-1]
    runs = topic.state.cited(verdict.data) or told.probes
    lines = [f"Verdict: {verdict.data['finding']}", *map(recollection.run_summary, runs)]
    lines += [f"Also: {recollection.run_summary(run)}" for run in told.probes if run not in runs]
    lines += [
        f"Withdrawn by the author: {recollection.run_summary(run)}"
        for run in told.runs("probe")
        if run not in told.probes
    ]
    yield listed("Evidence (git hypo show RUN has the output)", lines, 6)
    excerpts = [Listing(run.data["excerpt"]) for run in runs[-1:] if run.data.get("excerpt")]
    yield Section("Output of the last of them", excerpts, 2, True)


def _fix_under_review(topic: Topic, told: Round) -> Iterator[Section]:
    from libhypo.agents.diffs import readable_diff

    attempt = told.attempts[-1].data
    against = evidence.against_attempt(topic.state, partial=False)
    lines = [
        *[f"It cannot be approved as a whole fix: {against}"] * bool(against),
        *map(recollection.run_summary, topic.state.cited(attempt)),
        *[f"Changed, but left out: {', '.join(attempt['left_out'])}"] * bool(attempt["left_out"]),
    ]
    yield listed("Tests (git hypo show RUN has the output)", lines, 5)
    counts = (
        f"{f['path']} " + ("binary" if f["added"] is None else f"+{f['added']} -{f['removed']}")
        for f in attempt["files"]
    )
    yield Section("Diff", [Para(", ".join(counts))], 2)
    yield Section("", [Listing(readable_diff(topic, attempt["patch"]), "diff")], 12, True)


def for_reviewer(topic: Topic) -> Iterator[Section]:
    state = topic.state
    told = state.open_round
    yield listed("Goal", [*recollection.goal(state, True), *(recollection.under_test(told) if told else ())], 8)
    if told:
        yield listed("Earlier objections, latest first", recollection.objections(told), 3, True)
        if state.phase == "diagnosis-review":
            yield from _diagnosis_under_review(topic, told)
        elif state.phase == "repair-review":
            yield from _fix_under_review(topic, told)
    yield _learnings(topic, 1, reviews_only=True)


def for_user(topic: Topic) -> Iterator[Section]:
    from libhypo.views.board import plan
    from libhypo.views.briefing import escalation_report
    from libhypo.views.labels import Labels

    state = topic.state
    if state.phase == "escalation":
        yield Section("", list(escalation_report(state)), 6)
    else:
        yield Section("Plan", [Items(plan(state, Labels()))], 4)
    if state.phase == "cost-gate":
        cost = state.current.events("cost")[-1].data
        yield listed("The fix is costly", [f"Signals: {', '.join(cost['signals'])}", f"Plan: {cost['message']}"], 6)
    yield listed("Board, in rank order", map(recollection.hypothesis_line, state.ranked()), 4)
    yield _learnings(topic, 2)
