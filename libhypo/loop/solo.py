"""One person in every role: a whole diagnosis or fix in one command, out of the same steps."""

from collections.abc import Callable, Sequence

from libhypo.errors import Negative, UsageError
from libhypo.evidence.broken import broken
from libhypo.loop import board, diagnosis, repair
from libhypo.loop.review import review
from libhypo.protocol import evidence, rules
from libhypo.protocol.events import Check, Decision, Event, Finding
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic
from libhypo.topic.writing import allow, writing
from libhypo.views.labels import labels_of


def _rerank(draft: Draft) -> None:
    state = draft.topic.state
    if state.phase == "rerank":
        hypothesis, tr = state.current.hypothesis, labels_of(state)
        first = [number for number in state.pinned if number in state.pending]
        board.draft_rank(draft, first, f"{hypothesis.id} {tr(hypothesis.status)}{tr.colon}{hypothesis.claim}")


def solo_round(
    topic: Topic,
    hypothesis: str | None = None,
    why: str = "",
    probe: Check | Callable[[Check | None], Check | None] | None = None,
    jobs: int | None = None,
) -> None:
    """Open a round or continue the open one, then probe, conclude, review and commit. With no probe, only open it.

    `probe` may be a function, which makes the probe out of the stored one.
    """
    check = probe(None) if callable(probe) else probe
    allow(topic, "any")
    if topic.state.phase == "rerank":
        if hypothesis:
            topic.state.hypothesis(hypothesis)
        with writing(topic) as draft:
            _rerank(draft)
    state = topic.state
    is_open = state.phase in ("checkpoint", "diagnosis", "diagnosis-review") and (
        hypothesis is None or state.hypothesis(hypothesis) is state.current.hypothesis
    )
    if not is_open:
        board.open_round(topic, hypothesis, why, check)
    if topic.state.phase == "checkpoint" and not is_open:
        return
    stored = diagnosis.stored_probe(topic.state)
    check = check or (probe(stored) if callable(probe) else stored)
    if topic.state.phase == "checkpoint" or (is_open and not check and topic.state.phase == "diagnosis"):
        rules.allow(topic.state, "round")
    if topic.state.phase == "diagnosis" and check:
        _probe_and_conclude(topic, check, why, jobs)
    if topic.state.phase == "diagnosis-review":
        _self_review(topic, jobs)


def _probe_and_conclude(topic: Topic, check: Check, why: str, jobs: int | None) -> None:
    run = diagnosis.probe(topic, check, jobs)
    if run.data["outcome"] == "broken":
        raise broken(topic, run)
    tr, current = labels_of(topic.state), topic.state.current
    finding: Finding = "true" if run.data["outcome"] == "red" else "false"
    said = tr(
        "The probe is red, so the criterion is met."
        if finding == "true"
        else "The probe is green, so the criterion is not met."
    )
    diagnosis.conclude(topic, finding, f"{said} {why or current.opening.data['why']}".strip())


def _self_review(topic: Topic, jobs: int | None) -> None:
    tr = labels_of(topic.state)
    try:
        review(topic, "approve", tr("The evidence held when it was run again."), jobs=jobs, then=_rerank)
    except Negative as error:
        if error.code not in ("does-not-hold", "broken-run"):
            raise
        review(topic, "rework", error.message)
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
        return review(topic, "approve", tr("The evidence held when it was run again."), partial, jobs, _rerank)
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
        review(topic, decision, error.details.get("reason", error.message), then=_rerank)
        hint = error.hint if error.code == "broken-run" else rules.next_hint(topic.state)
        if could_be_partial and topic.state.phase == "repair":
            hint += "\nif this is one cause of several: git hypo fix --partial -m WHAT"
        raise Negative(error.code, error.message, hint) from None
