"""What each role gets to work with. The reviewer gets the work, and never its author's words about it."""

import os
from collections.abc import Iterable, Iterator

from libhypo.capabilities.agents import summaries
from libhypo.capabilities.agents.truncate import Section, sections_of
from libhypo.protocol import evidence
from libhypo.protocol.capability import active, every, leader, under_review
from libhypo.protocol.events import Event
from libhypo.protocol.state import IN_REPAIR, Round
from libhypo.topic.capability import StepHooks
from libhypo.topic.gate import restore_command
from libhypo.topic.topic import Topic
from libhypo.views.capability import Views, Weighted
from libhypo.views.document import Code, Items, Listing, Para, Text, one_line
from libhypo.views.labels import Labels
from libhypo.views.remarks import remark_line, remarks_of
from libhypo.views.runs import command_text

EVERY_LEARNING = "Every learning in the log, latest first"
REFERENCES = os.path.join(os.path.dirname(__file__), "skill", "references")


def listed(title: str, lines: Iterable[Text], weight: int, in_order: bool = False) -> Section:
    items = [one_line(line) if isinstance(line, str) else line for line in lines]
    return Section(title, [Items(items)] if items else [], weight, in_order)


def _probe_files(topic: Topic) -> list[str]:
    """Return a line that names the files in the probes folder, latest first, if there are any."""
    from libhypo.topic.probes import probe_files

    folder = topic.path(topic.layout.probes)
    paths = sorted(probe_files(topic), key=lambda path: -os.lstat(topic.checkout.path(path)).st_mtime_ns)
    return [f"Files in the probes folder: {', '.join(path[len(folder) + 1 :] for path in paths)}"] if paths else []


def _learnings(topic: Topic, weight: int, reviews_only: bool = False) -> Section:
    return listed("Learnings, latest first", summaries.learnings(topic.state, reviews_only), weight)


def as_sections(topic: Topic, parts: Iterable[Weighted]) -> list[Section]:
    """Return parts of other views as sections."""
    return [section for blocks, weight in parts for section in sections_of(blocks, topic.file, weight)]


def of_capabilities(topic: Topic, role: str) -> list[Section]:
    return as_sections(topic, (part for views in active(Views, topic.state) for part in views.brief(topic.state, role)))


def _review_notes(topic: Topic) -> list[Section]:
    return as_sections(topic, (Weighted(hooks.review_notes(topic), 6) for hooks in every(StepHooks)))


def _change(topic: Topic, attempt: Event) -> Iterator[Section]:
    """Yield what the capabilities find in a change, and its diff."""
    from libhypo.capabilities.agents.diffs import readable_diff

    yield from _review_notes(topic)
    if "patch" in attempt.data:
        yield Section("Diff", [Para(", ".join(map(summaries.file_summary, attempt.data["files"])))], 2)
        yield Section("", [Listing(readable_diff(topic, attempt.data["patch"]), "diff")], 12, True)


def for_orchestrator(topic: Topic) -> Iterator[Section]:
    state = topic.state
    yield listed("Goal", [*summaries.goal(state, False), *summaries.baseline(state)], 3)
    if round_ := state.round if state.filing_round else None:
        notes = [
            f"Diagnostician: {event.data['message']}" for event in (round_.verdict, *round_.attempts[-1:]) if event
        ]
        yield listed("This round", [*summaries.under_test(round_), f"Status: {round_.hypothesis.status}", *notes], 3)
    yield listed("Board, in rank order", map(summaries.hypothesis_line, state.ranked()), 5)
    yield from of_capabilities(topic, "orchestrator")
    yield listed(EVERY_LEARNING, summaries.learnings(state), 0) if state.phase == "rerank" else _learnings(topic, 3)


def _round_plan(topic: Topic, round_: Round) -> Iterator[Text]:
    from libhypo.loop.diagnosis import stored_probe

    yield from summaries.under_test(round_)
    if topic.state.phase in IN_REPAIR:
        if round_.verdict:
            yield f"Diagnosis: {round_.verdict.data['message']}"
        for event in (*round_.of_kind("cost")[-1:], *round_.of_kind("decide")[-1:]):
            label = "Costly plan" if event.kind == "cost" else f"The user said {event.data['choice']}"
            yield f"{label}: {event.data['message']}".removesuffix(": ")
        steps = [event for _, event in round_.events]
        undone = steps[: max((index for index, event in enumerate(steps) if "rollback" in event.data), default=0)]
        for number, attempt in list(enumerate(round_.attempts, 1))[:-4:-1]:
            fate = "were rolled back when the fix was deferred" if attempt in undone else "are still there"
            yield f"Attempt {number}, whose edits {fate}: {attempt.data['message']}"
        if patch := round_.deferred_patch:
            yield ["The edits from before it was deferred: ", Code(restore_command(topic, patch))]
        return
    if why := round_.opening.data["why"]:
        yield f"Why now: {why}"
    if not round_.probes and (stored := stored_probe(topic.state)):
        yield ["Stored probe, which runs if no COMMAND is given: ", Code(command_text(stored["command"]))]


def for_diagnostician(topic: Topic) -> Iterator[Section]:
    state = topic.state
    yield listed("Goal", [*summaries.goal(state, True), *summaries.baseline(state)], 4)
    if round_ := state.open_round:
        in_repair = state.phase in IN_REPAIR
        yield listed("Plan", _round_plan(topic, round_), 16)
        yield listed("The reviewer's objections, latest first", summaries.objections(round_), 16, True)
        runs = evidence.confirming(state, round_) if in_repair else reversed(round_.probes)
        title = "Must turn green: the probes, as the review ran them again" if in_repair else "Runs of this round"
        yield listed(title, map(summaries.run_summary, runs), 3)
        if not in_repair:
            rivals = (f"{h.id}: {h.claim}" for h in state.queue() if h is not round_.hypothesis)
            yield listed("Rival causes", rivals, 1)
    yield from of_capabilities(topic, "diagnostician")
    if leader(state):
        return
    if state.phase not in IN_REPAIR:
        yield listed("Reusable probes", [*_probe_files(topic), *summaries.earlier_probes(state)], 3, True)
    yield _learnings(topic, 4)
    if state.phase not in IN_REPAIR and (offers := [*summaries.experiments(state)]):
        yield listed("Experiments; true may rest on a cause that one finds", offers, 3)
    names = "validation,waiting" if state.phase in IN_REPAIR else "triage,boundaries,known-good,experiments,waiting"
    yield Section("Techniques, if you are stuck", [Para(f"{REFERENCES}/{{{names}}}.md")])


def _diagnosis_under_review(topic: Topic, round_: Round) -> Iterator[Section]:
    verdict = round_.of_kind("verdict")[-1]
    runs = topic.state.cited(verdict.data) or round_.probes
    lines: list[Text] = [f"Verdict: {verdict.data['finding']}", *map(summaries.run_summary, runs)]
    lines += [["Also: ", *summaries.run_summary(run)] for run in round_.probes if run not in runs]
    withdrawn = (run for run in round_.runs("probe") if run not in round_.probes)
    lines += [["Withdrawn by the author: ", *summaries.run_summary(run)] for run in withdrawn]
    yield listed("Evidence (git hypo show RUN has the output)", lines, 6)
    excerpts = [Listing(run.data["excerpt"]) for run in runs[-1:] if run.data.get("excerpt")]
    yield Section("Output of the last of them", excerpts, 2, True)


def _fix_under_review(topic: Topic, round_: Round) -> Iterator[Section]:
    attempt = round_.attempts[-1].data
    runs = topic.state.cited(attempt)
    against = evidence.against_attempt(topic.state, partial=False)
    lines: list[Text] = [f"It cannot be approved as a whole fix: {against}"] if against else []
    lines += map(summaries.run_summary, runs)
    if attempt["source"]:
        lines.append(f"Tests declared to be at fault, so judge their edits: {', '.join(attempt['source'])}")
    if attempt["left_out"]:
        lines.append(f"Changed, but left out: {', '.join(attempt['left_out'])}")
    lines += (["Look at this: ", *remark_line(remark, Labels())] for remark in remarks_of(round_.attempts[-1]))
    if any(run.data["role"] == "without" for run in runs):
        lines.append("without is the same check on the old code, and has to be red")
    if any(run.data["role"] == "test-before" for run in runs):
        lines.append("test-before is the old code with the tests as they are now, and has to be red")
    yield listed("Tests (git hypo show RUN has the output)", lines, 5)
    yield from _change(topic, round_.attempts[-1])


def for_reviewer(topic: Topic) -> Iterator[Section]:
    state = topic.state
    round_ = state.open_round
    yield listed("Goal", summaries.goal(state, True), 10)
    if round_:
        yield listed("Under review", summaries.under_test(round_), 12)
        yield listed("Earlier objections, latest first", summaries.objections(round_), 3, True)
    if round_ and state.phase == "repair-review":
        yield from _fix_under_review(topic, round_)
    elif not round_ and (tries := under_review(state)):
        yield from (*of_capabilities(topic, "reviewer"), *_change(topic, tries[-1]))
    else:
        yield from _diagnosis_under_review(topic, round_) if round_ and state.phase == "diagnosis-review" else ()
        yield from _review_notes(topic)
    yield _learnings(topic, 1, reviews_only=True)
