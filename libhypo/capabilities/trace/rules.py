"""The rules of a trace. Every write is checked here, and `verify` replays a ledger through them."""

from collections.abc import Callable, Sequence
from typing import Any

from libhypo.capabilities.trace import tiers
from libhypo.capabilities.trace.completeness import ADD, ANSWER, SEARCHED, needs_search, todos, unanswered
from libhypo.capabilities.trace.events import Answer, Challenge, Evidence, Merge, Separation, Withdrawal
from libhypo.capabilities.trace.ranking import RankedHypothesis, rank
from libhypo.capabilities.trace.record import SOURCE_LIMIT, named_hypotheses, origin_of
from libhypo.errors import Refused, UsageError, first_few
from libhypo.protocol.state import State
from libhypo.views.labels import Labels

_EARN = {
    1: "record one (git hypo probe -- COMMAND, or git hypo proof FILE --purpose P), and pass its id as --source",
    2: "pass --source FILE:LINE, a commit, a run or a proof; a URL is not checked",
    3: "pass a second --source",
}


def check(state: State, kind: str, data: Any) -> None:
    for number in named_hypotheses(data):
        state.hypothesis(number)
    # What a merge carries over was checked on its own branch, against the ranking there.
    original = state.events.get(data.get("origin", ""))
    if kind in _CHECKS and (original is None or original.kind != kind):
        _CHECKS[kind](state, data)


def _evidence(state: State, data: Evidence) -> None:
    numbers, tier = named_hypotheses(data), data["tier"]
    if not numbers:
        raise UsageError("no-bearing", "evidence bears on a hypothesis", "pass --for H, --against H or --gap H")
    if len(set(numbers)) < len(numbers):
        twice = next(number for number in numbers if numbers.count(number) > 1)
        raise UsageError(
            "both-sides", f"one observation takes one side on H{twice}", "record each side as its own observation"
        )
    if tier not in tiers.TIERS:
        raise UsageError("bad-value", f"there is no tier {tier}", "pass --tier 1 to 6")
    if len(data["sources"]) > SOURCE_LIMIT:
        raise UsageError("bad-value", f"an observation has at most {SOURCE_LIMIT} sources", "cite those that matter")
    if data.get("imported"):
        return
    if not tiers.earns(state, tier, data["sources"], tiers.withdrawn_runs(state) if tier == 1 else ()):
        raise tier_not_earned(tier)


def tier_not_earned(tier: int, problems: Sequence[str] = ()) -> Refused:
    """Return the refusal of a tier. `problems` say which of its sources do not resolve."""
    return Refused(
        "tier-not-earned",
        "; ".join([f"tier {tier} ({tiers.TIERS[tier]}) needs {tiers.NEEDS[tier]}", *problems]),
        f"{_EARN[tier]}\nor claim less: --tier 4 for an inference, 5 for circumstance",
    )


def _withdraw(state: State, data: Withdrawal) -> None:
    for event in reversed(state.events_of("trace")):  # `verify` asks for each one, so this spares the ranking
        if event.kind == "trace.evidence" and origin_of(event) == data["of"]:
            return
        if event.data.get("of") == data["of"]:
            break
    found = next((found for found in rank(state).trace.evidence if found.origin == data["of"]), None)
    if found is None:
        raise Refused("withdrawn", "that evidence is withdrawn already", "see what stands: git hypo trace")
    if found.is_round:
        raise Refused(
            "round-stands",
            f"{found.name} is an approved round, and only another round replaces it",
            f"git hypo set H{found.stances[0]['hypothesis']} --reopen -m WHY",
        )


def rivals(state: State) -> tuple[RankedHypothesis, RankedHypothesis]:
    """Return the leader and the strongest runner-up."""
    ranking = rank(state)
    if not (ranking.leader and ranking.runner_up):
        raise Refused("no-rival", "a rebuttal takes two hypotheses that still stand", str(ADD))
    return ranking.leader, ranking.runner_up


def _challenge(state: State, data: Challenge) -> None:
    leader, second = rivals(state)
    if (data["hypothesis"], data["other"]) != (second.number, leader.number):
        raise Refused(
            "not-the-runner-up",
            f"the strongest runner-up challenges the leader, and that is {second.id} against {leader.id}",
            f"git hypo trace rebuttal {second.id} -m CHALLENGE",
        )


def _answer(state: State, data: Answer) -> None:
    ranking = rank(state)
    trace = ranking.trace
    rebuttal = next((rebuttal for rebuttal in unanswered(ranking) if rebuttal.origin == data["of"]), None)
    if rebuttal is None:
        raise no_challenge()
    rebuttal = rebuttal._replace(answer=data)
    winner, loser = (ranking.of[trace.roots[number]] for number in rebuttal.sides)
    if not trace.is_answered(rebuttal):
        usable = [found.name for found in trace.evidence if trace.favours(found, winner.number, loser.number)]
        raise Refused(
            "answer-needs-evidence",
            f"the answer must cite evidence that stands, for {winner.id} or against {loser.id}",
            f"pass --cite with any of {first_few(usable, 10)}"
            if usable
            else f"record some first: git hypo evidence --for {winner.id} --source POINTER -m CLAIM",
        )
    if data["conceded"] and loser.strength_rank < winner.strength_rank:
        raise Refused(
            "evidence-outweighs",
            f"{loser.id} has stronger evidence than {winner.id}, and a concession cannot outweigh that",
            f"record what changed your mind: git hypo evidence --against {loser.id} --tier N --source POINTER -m CLAIM"
            f"\nor let {loser.id} stand: {ANSWER}",
        )


def no_challenge() -> Refused:
    return Refused("no-challenge", "no challenge waits for an answer", "git hypo trace rebuttal -m CHALLENGE")


def _pair(state: State, data: Separation) -> None:
    if data["hypothesis"] == data["other"]:
        raise UsageError("usage", f"H{data['other']} is named twice", "name two hypotheses")


def _separate(state: State, data: Separation) -> None:
    _pair(state, data)
    trace, one, other = rank(state).trace, data["hypothesis"], data["other"]
    links = [trace.merges[number] for number in (one, other) if number in trace.merges]
    if trace.roots[one] == trace.roots[other] and not any(link["other"] in (one, other) for link in links):
        raise Refused(
            "merged",
            f"H{one} and H{other} are merged through another hypothesis",
            f"undo that first: git hypo trace separate H{links[0]['hypothesis']} H{links[0]['other']} -m WHY",
        )


def _is_independent(one: RankedHypothesis, other: RankedHypothesis) -> bool:
    """Whether each has checked support that rests on no source of the other's."""
    ours, theirs = (
        [source for found in entry.evidence["for"] for source in found.sources if tiers.is_checked(source)]
        for entry in (one, other)
    )
    return all(
        any(not any(tiers.is_same(source, rival) for rival in rivals) for source in own)
        for own, rivals in ((ours, theirs), (theirs, ours))
    )


def _merge(state: State, data: Merge) -> None:
    _pair(state, data)
    ranking = rank(state)
    one, other = ranking.of[data["hypothesis"]], ranking.of[data["other"]]
    for entry in (one, other):
        if entry.root != entry.number:
            raise Refused(
                "merged",
                f"{entry.id} is merged into H{entry.root} already",
                f"name H{entry.root}, or undo that: git hypo trace separate {entry.id} H{entry.root} -m WHY",
            )
    if data["basis"] == "evidence" and not _is_independent(one, other):
        raise Refused(
            "not-independent",
            f"a merge on evidence needs support for {one.id} and for {other.id}, each from a checked source of its own",
            f"record that evidence, or keep them apart: git hypo trace separate {one.id} {other.id} -m WHY",
        )


def require_complete(state: State) -> RankedHypothesis:
    """Refuse unless the trace has all that its report needs. Return the leader."""
    ranking, tr = rank(state), Labels()
    missing = [todo for todo in todos(ranking) if todo.blocks]
    if missing or ranking.leader is None:
        commands = [*dict.fromkeys(str(todo.command) for todo in missing)]
        if needs_search(missing):
            commands.append(f"where you looked and found nothing: {SEARCHED}")
        raise Refused(
            "trace-incomplete",
            "the report lacks:" + "".join(f"\n- {tr(todo.what, **todo.values)}" for todo in missing),
            "\n".join([*commands, "or see it as it is: git hypo trace report --draft"]),
        )
    return ranking.leader


_CHECKS: dict[str, Callable[[State, Any], object]] = {
    "trace.evidence": _evidence,
    "trace.withdraw": _withdraw,
    "trace.challenge": _challenge,
    "trace.answer": _answer,
    "trace.merge": _merge,
    "trace.separate": _separate,
    "trace.report": lambda state, _data: require_complete(state),
}
