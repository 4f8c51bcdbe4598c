"""The rules of the protocol. Every write is checked here, and `verify` replays a ledger through them."""

from collections.abc import Callable, Sequence
from typing import Any

from libhypo.errors import Refused
from libhypo.protocol import evidence, repeats
from libhypo.protocol.capability import (
    Capability,
    active,
    causes,
    has_changed_source,
    has_plan,
    is_explained,
    spec_of,
    values_of,
)
from libhypo.protocol.events import (
    Add,
    Attempt,
    Close,
    Decide,
    Ending,
    Event,
    Open,
    Origin,
    Rank,
    Review,
    Revise,
    Run,
    Verdict,
)
from libhypo.protocol.guide import ADD, CLOSE, EXPLAINED, next_step
from libhypo.protocol.state import BETWEEN_ROUNDS, IN_ROUND, State

STRIKES = 3

# step: (the phases that allow it, the rule's name, the rule)
_WHEN: dict[str, tuple[tuple[str, ...], str, str]] = {
    "round": (("ready",), "one-round-at-a-time", "a round opens only when the last one is reranked"),
    "withdraw": (("diagnosis",), "wrong-phase", "a probe can be withdrawn only during diagnosis"),
    "verdict": (("diagnosis",), "wrong-phase", "a verdict ends a diagnosis"),
    "review": (("diagnosis-review", "repair-review"), "nothing-to-review", "a review needs a verdict or a fix"),
    "cost": (("repair",), "wrong-phase", "a cost is raised during repair"),
    "attempt": (("repair",), "no-fix-without-diagnosis", "a fix is submitted in repair, after an approved diagnosis"),
    "retract": ((*IN_ROUND, "rerank"), "wrong-phase", "only an open round can be retracted"),
    "rank": (("rerank",), "wrong-phase", "the board is reranked once, after each round"),
    "close": (("ready", "rerank", "escalation"), "round-open", "a topic closes between rounds, or with --abandon"),
    "explain": (("ready", "repair", "rerank", "escalation"), "round-open", "a topic is explained after a review"),
    "take-up": (BETWEEN_ROUNDS, "wrong-gate", "fix answers the cost gate, or takes up a deferred fix between rounds"),
    "go": (("checkpoint",), "wrong-gate", "go passes the checkpoint"),
    "fix": (("cost-gate",), "wrong-gate", "fix answers the cost gate"),
    "defer": (("cost-gate",), "wrong-gate", "defer answers the cost gate"),
    "continue": (("escalation",), "wrong-gate", "continue leaves escalation"),
}
_GATES = {
    "checkpoint": "the round waits for the user's go",
    "cost-gate": "a costly fix waits for the user",
    "escalation": "rounds have stopped until the user decides",
}


def next_hint(state: State) -> str:
    return " or ".join(map(str, next_step(state).commands[:2])) or f"reopen it: git hypo start {state.name}"


def allow(state: State, step: str) -> None:
    """Refuse a step that this phase has no room for. Steps call it before they spend time on runs."""
    if state.ending:
        raise Refused("topic-closed", f"{state.name} is closed as {state.ending}", next_hint(state))
    if step in _WHEN and state.phase not in _WHEN[step][0]:
        _, code, rule = _WHEN[step]
        if state.phase in _GATES and code != "wrong-gate":
            code, rule = state.phase, _GATES[state.phase]
        current = state.open_round
        where = f"R{current.number:02} on {current.hypothesis.id}" if current else state.name
        raise Refused(code, f"{rule}: {where} is in {state.phase}", next_hint(state))


def check(state: State, kind: str, data: Any, actor: str) -> None:
    """Refuse an event that breaks a rule of the core, or of a capability that the topic uses."""
    spec = spec_of(kind)
    if not (spec and spec.is_any_time) and not values_of(kind, data, Origin):
        _check_loop(state, kind, data, actor)
    for capability in active(Capability, state, kind):
        capability.check(state, kind, data, actor)


def _check_loop(state: State, kind: str, data: Any, actor: str) -> None:
    step = closing_step(data["ending"]) if kind == "close" else kind
    if kind == "decide":
        step = "take-up" if "round" in data else "any" if _is_other_go(state, data) else data["choice"]
    allow(state, step)
    if kind in _WHEN and kind != "round" and "round" in data and data["round"] != state.current.number:
        raise _moved_on(state)
    if kind == "review":
        require_reviewer(state, actor)
    if kind in _CHECKS:
        _CHECKS[kind](state, data)


def closing_step(ending: Ending) -> str:
    return {"abandoned": "any", "explained": "explain"}.get(ending, "close")


def _is_other_go(state: State, data: Decide) -> bool:
    """A plan's go comes between rounds. Solo rounds skip the checkpoint; a script may say go all the same."""
    if data["choice"] != "go":
        return False
    return (state.solo and state.phase == "diagnosis") or (has_plan(state) and state.phase in BETWEEN_ROUNDS)


def _moved_on(state: State) -> Refused:
    return Refused("moved-on", "someone else moved the topic on while this step ran", next_hint(state))


def require_reviewer(state: State, actor: str) -> None:
    """Refuse the author. Anyone may run the evidence again for a verdict that a reviewer has approved before."""
    current = state.current
    work = current.attempts if state.phase == "repair-review" else current.of_kind("verdict")[-1:]
    if not (current.diagnosis and [current.diagnosis.data["of"]] == [event.id for event in work]):
        require_other_reviewer(state, actor, work)


def require_other_reviewer(state: State, actor: str, work: Sequence[Event]) -> None:
    if not state.solo and any(event.actor.casefold() == actor.casefold() for event in work):
        raise Refused(
            "reviewer-is-author",
            f"the reviewer is not the author, and {actor} wrote this",
            "have someone else run: git hypo review approve --as NAME -m LEARNING",
        )


def _require_measure(traits: Any, status: str, hint: str) -> None:
    if status == "pending" and not any(traits.get(key) for key in ("criterion", "probe", "predicts", "refuted_by")):
        raise Refused("no-criterion", "a hypothesis needs a criterion or a probe that could refute it", hint)


def _add(state: State, data: Add) -> None:
    if data["hypothesis"] != len(state.hypotheses) + 1 or data["status"] not in ("pending", "inconclusive"):
        raise Refused("bad-hypothesis", "a new hypothesis takes the next id, and is untested", ADD)
    _require_measure(data["traits"], data["status"], f"{ADD} (or --probe COMMAND, or --unmeasurable)")


def _revise(state: State, data: Revise) -> None:
    hypothesis = state.hypothesis(data["hypothesis"])
    status = data.get("status", hypothesis.status)
    reworded = not data["traits"].keys().isdisjoint(("claim", "criterion"))
    if state.open_round and state.current.hypothesis is hypothesis and (reworded or "status" in data):
        raise Refused(
            "criterion-frozen",
            f"{hypothesis.id} is under test, so its claim, criterion and status are frozen",
            "finish the round, or withdraw it: git hypo retract -m WHY",
        )
    if "status" in data and status not in ("pending", "moot"):
        raise Refused("status-is-earned", f"only a round makes a hypothesis {status}", next_hint(state))
    if reworded and hypothesis.rounds and status not in ("pending", "inconclusive", "moot"):
        raise Refused(
            "finding-stands",
            f"{hypothesis.id} is {status} as it is worded now",
            f"test the new wording: git hypo set {hypothesis.id} --reopen …, or {ADD}",
        )
    _require_measure(
        hypothesis.traits | data["traits"], status, f"git hypo set {hypothesis.id} --reopen --criterion TEXT -m WHY"
    )


def _round(state: State, data: Open) -> None:
    hypothesis = state.hypothesis(data["hypothesis"])
    if data["round"] != state.last_round + 1:
        raise _moved_on(state)
    if hypothesis.status != "pending":
        raise Refused(
            "not-pending",
            f"only a pending hypothesis is tested, and {hypothesis.id} is {hypothesis.status}",
            f"git hypo set {hypothesis.id} --reopen -m WHY",
        )


def _decide(state: State, data: Decide) -> None:
    if "round" in data and (data["choice"] != "fix" or state.rounds.get(data["round"]) not in state.deferred_rounds()):
        raise _moved_on(state)


def _run(state: State, data: Run) -> None:
    if data["role"] == "probe" and (state.phase != "diagnosis" or data["round"] != state.current.number):
        raise _moved_on(state)


def _verdict(state: State, data: Verdict) -> None:
    current, finding = state.current, data["finding"]
    reds = evidence.supporting(current, "true")
    if finding == "true" and not evidence.grounds(current, finding):
        raise Refused(
            "needs-red-run",
            "true needs a red run in this round, and there is none",
            "run a probe that fails while the defect is there: git hypo probe -- COMMAND",
        )
    if finding == "false" and reds:
        raise Refused(
            "red-run-stands",
            f"false needs no red run, and run {reds[0].id[:8]} is red",
            f"git hypo verdict true -m WHY, or git hypo probe --withdraw {reds[0].id[:8]} -m WHY",
        )
    support = evidence.grounds(current, finding)
    if finding == "false" and not support:
        raise Refused(
            "needs-green-run",
            "false needs a green run in this round, and there is none",
            "run a probe that would fail if the defect were there: git hypo probe -- COMMAND",
        )
    if data["runs"] != [run.id for run in support]:
        raise _moved_on(state)


def require_subject(state: State, event_id: str) -> Event:
    """Return the verdict or attempt that is under review, which must be this one."""
    allow(state, "review")
    subject = state.current.attempts[-1] if state.phase == "repair-review" else state.current.verdict
    if subject is None or subject.id != event_id:
        raise _moved_on(state)
    return subject


def _review(state: State, data: Review) -> None:
    current, in_repair = state.current, state.phase == "repair-review"
    subject = require_subject(state, data["of"])
    if not in_repair and (data["decision"] == "fail" or data.get("partial")):
        raise Refused("not-a-fix", "fail and --partial judge a fix, and this is a diagnosis", next_hint(state))
    if ("rollback" in data) != (data["decision"] == "fail" and current.strikes + 1 >= STRIKES):
        raise Refused("three-strikes", "the third failed attempt, and no other, is rolled back", next_hint(state))
    if data["decision"] != "approve":
        return
    runs = state.cited(data)
    if in_repair:
        partial = data.get("partial", False)
        problem = evidence.against_attempt(state, partial) or evidence.why_not_fixed(state, runs, partial)
        compared = [run.data.get("suite", {}).get("result") for run in runs if run.data.get("of") == subject.id]
        if state.framing.get("suite") and (not compared or compared[-1] in (None, "regression")):
            problem = problem or "the suite did not clear this attempt"
    else:
        repeated = {(evidence.same_probe(run), run.data["outcome"]) for run in runs if run.data["role"] == "rerun"}
        cited = evidence.scripted(state.cited(subject.data))
        claimed = {(evidence.same_probe(run), run.data["outcome"]) for run in cited}
        holds = claimed <= repeated and not evidence.is_contradicted(current)
        problem = None if holds else "the probes did not give the same outcome again"
    if problem:
        raise Refused("evidence-does-not-hold", f"approval needs evidence that holds: {problem}", next_hint(state))


def _attempt(state: State, data: Attempt) -> None:
    runs = [run for run in state.cited(data) if not evidence.is_retired(run)]
    if not data["files"] or any(run.data["outcome"] == "broken" for run in runs):
        raise Refused("no-attempt", "an attempt changes something, and none of its runs is broken", next_hint(state))


def _retract(state: State, data: Any) -> None:
    if state.current.fix or state.current.retracted:
        raise Refused("round-is-over", "this round is already fixed or retracted", next_hint(state))


def _rank(state: State, data: Rank) -> None:
    for number in data["order"]:
        state.hypothesis(number)
    if data["escalation"] != state.new_impasses(len(state.pending)):
        raise Refused("escalation", "an impasse stops the rounds", next_hint(state))


def no_fix(state: State) -> Refused:
    hint = f"{next_hint(state)}; or git hypo close --mitigated|--abandon -m WHY"
    if is_explained(state) and str(EXPLAINED) not in hint:
        hint += f"\nif the cause is all that was asked for: {EXPLAINED}"
    return Refused("needs-approved-fix", "solved needs an approved fix, and there is none", hint)


def _require_explanation(state: State) -> None:
    if has_changed_source(state):
        why = "explained is for a topic that changed no source, and this one has a change to prove"
        raise Refused("has-changes", why, f"{CLOSE}; or git hypo close --mitigated|--abandon -m WHY")
    if not causes(state):
        why = "explained needs a confirmed round, or a current trace report whose leader has support"
        raise Refused("needs-explanation", why, next_hint(state))


def _close(state: State, data: Close) -> None:
    if data["ending"] == "explained":
        _require_explanation(state)
    if data["ending"] != "solved":
        return
    if not (state.fixes or has_plan(state)):
        raise no_fix(state)
    runs = [run for run in state.cited(data) if run.data["role"] == "repro"]
    needed = repeats.repro_runs(state)
    if evidence.reproduction(state) and not (runs and all(evidence.is_clean(run, needed) for run in runs)):
        raise Refused("needs-green-reproduction", "solved needs a green reproduction now", next_hint(state))


_CHECKS: dict[str, Callable[[State, Any], None]] = {
    "add": _add,
    "revise": _revise,
    "round": _round,
    "decide": _decide,
    "run": _run,
    "verdict": _verdict,
    "review": _review,
    "attempt": _attempt,
    "retract": _retract,
    "rank": _rank,
    "close": _close,
}
