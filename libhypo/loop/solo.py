"""One person in every role: a whole diagnosis or fix in one command, out of the same steps."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from libhypo.errors import Negative, UsageError
from libhypo.evidence import inputs
from libhypo.evidence.broken import broken
from libhypo.loop import board, claims, diagnosis, repair
from libhypo.loop.review import review
from libhypo.loop.seen import verdict_message
from libhypo.protocol import evidence, rules
from libhypo.protocol.events import Check, Decide, Decision, Event
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic
from libhypo.topic.writing import allow, writing
from libhypo.views.labels import labels_of

_DIAGNOSING = ("checkpoint", "diagnosis", "diagnosis-review")


def rerank_alone(draft: Draft) -> None:
    """Rerank, if that is due, with the round's result as the insight."""
    state = draft.topic.state
    if state.phase == "rerank":
        hypothesis, tr = state.current.hypothesis, labels_of(state)
        first = [number for number in state.pinned if number in state.pending]
        insight = f"{hypothesis.id} {tr(hypothesis.status)}{tr.colon}{hypothesis.claim}"
        board.draft_rank(draft, first, insight, commits=False)


def solo_round(
    topic: Topic,
    hypothesis: str | None = None,
    why: str = "",
    probe: Check | Callable[[Check | None], Check | None] | None = None,
    jobs: int | None = None,
) -> None:
    """Open a round or continue the open one, then probe, conclude, review and commit. With no probe, only open it.

    A probe that has just run in the round is not run again before the verdict.
    `probe` may be a function, which makes the probe out of the stored one.
    """
    check = probe(None) if callable(probe) else probe
    allow(topic, "any")
    if hypothesis:
        topic.state.hypothesis(hypothesis)
    if topic.state.phase == "rerank":
        with writing(topic) as draft:
            rerank_alone(draft)
    state = topic.state
    is_open = state.phase in _DIAGNOSING and (
        hypothesis is None or state.hypothesis(hypothesis) is state.current.hypothesis
    )
    if not is_open:
        board.open_round(topic, hypothesis, why, check)
    if topic.state.phase == "checkpoint" and not is_open:
        return
    last = evidence.unconcluded(topic.state.current)
    stored = last.data.get("check") if last else diagnosis.stored_probe(topic.state)
    check = check or (probe(stored) if callable(probe) else stored)
    if topic.state.phase == "checkpoint" or (is_open and not (check or last) and topic.state.phase == "diagnosis"):
        rules.allow(topic.state, "round")
    if topic.state.phase == "diagnosis":
        if last and check == last.data.get("check") and _still_stands(topic, last):
            _conclude(topic, last, why)
        elif check:
            _conclude(topic, _probe(topic, check, jobs), why)
    if topic.state.phase == "diagnosis-review":
        _self_review(topic, jobs)


def solo_claim(topic: Topic, claim: str, check: Check, why: str = "", jobs: int | None = None) -> None:
    """Add a hypothesis and test it. To name a claim and its probe is the user's word that rounds go on."""
    allow(topic, "any")
    with writing(topic) as draft:
        current = topic.state.open_round
        if not (current and current.hypothesis is claims.claimed(topic, claim)):
            rerank_alone(draft)
            if topic.state.phase == "escalation":
                draft.add("decide", Decide(choice="continue", message=claim))
            claims.draft_claim(draft, claim, why, check)
        elif topic.state.phase not in _DIAGNOSING:
            rules.allow(topic.state, "round")
    if current or topic.state.phase != "checkpoint":
        solo_round(topic, None, why, check, jobs)


def _still_stands(topic: Topic, probe: Event) -> bool:
    """Whether the worktree and the conditions of runs are as they were for this probe."""
    if "check" not in probe.data:
        return True
    runs = topic.state.current.of_kind("run")
    in_worktree = runs[runs.index(probe) - 1] if "without" in probe.data else probe  # which showed the edits green
    later = takewhile(lambda event: event is not probe, reversed(topic.state.events.values()))
    is_reframed = any(event.kind == "frame" for event in later)
    return not is_reframed and in_worktree.data["content"] == inputs.with_probes(topic).digest()


def _probe(topic: Topic, check: Check, jobs: int | None) -> Event:
    run = diagnosis.probe(topic, check, jobs)
    if run.data["outcome"] == "broken":
        raise broken(topic, run)
    return run


def _conclude(topic: Topic, run: Event, why: str) -> None:
    if "check" in run.data:
        claims.replace_broken_probe(topic, run.data["check"])
    current = topic.state.current
    message = verdict_message(run.data, why or current.opening.data["why"], labels_of(topic.state))
    diagnosis.conclude(topic, "true" if run.data["outcome"] == "red" else "false", message)


def _self_review(topic: Topic, jobs: int | None) -> None:
    tr = labels_of(topic.state)
    try:
        review(topic, "approve", tr("The evidence held when it was run again."), jobs=jobs, then=rerank_alone)
    except Negative as error:
        if error.code not in ("does-not-hold", "broken-run"):
            raise
        review(topic, "rework", tr.message(error.message))
        hint = (
            error.hint
            if error.code == "broken-run"
            else ("a probe that comes and goes needs repeats: git hypo round --repeat 50 -- COMMAND")
        )
        raise Negative(error.code, error.message, hint) from None


def solo_fix(
    topic: Topic,
    message: str,
    test: Check | None = None,
    named: Sequence[str] = (),
    test_paths: Sequence[str] = (),
    partial: bool = False,
    jobs: int | None = None,
    source: Sequence[str] = (),
) -> Event:
    """Submit a fix and review it. Success reranks; a failure is a strike, unless it proves nothing."""
    if not topic.state.solo:
        raise UsageError("not-solo", "only a solo topic reviews its own fixes", "git hypo fix -m WHAT")
    if topic.state.phase == "repair-review":  # the last one was interrupted, or waited for the user
        review(topic, "rework", labels_of(topic.state)("Submitted again."))
    attempt = repair.submit_fix(topic, message, test, named, test_paths, jobs, source, partial)
    tr = labels_of(topic.state)
    try:
        return review(topic, "approve", tr("The evidence held when it was run again."), partial, jobs, rerank_alone)
    except Negative as error:
        if error.code not in ("does-not-hold", "broken-run"):
            raise
        runs = topic.state.cited(attempt.data)
        is_test_at_fault = evidence.why_not_fixed(topic.state, runs, partial) and not evidence.why_not_fixed(
            topic.state, [run for run in runs if run.data["role"] != "test-before"], partial
        )
        could_be_partial = evidence.against_attempt(topic.state, False) and not evidence.against_attempt(
            topic.state, True
        )
        decision: Decision = "rework" if error.code == "broken-run" or is_test_at_fault else "fail"
        review(topic, decision, tr.message(error.details.get("reason", error.message)), then=rerank_alone)
        hint = error.hint if error.code == "broken-run" else rules.next_hint(topic.state)
        if could_be_partial and topic.state.phase == "repair":
            hint += "\nif this is one cause of several: git hypo fix --partial -m WHAT"
        raise Negative(error.code, error.message, hint) from None
