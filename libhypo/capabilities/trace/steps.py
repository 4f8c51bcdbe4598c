"""The steps of a trace. None of them changes source."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from libhypo.capabilities.trace import events, rules
from libhypo.capabilities.trace.completeness import ADD, is_reported, probe_target, unanswered
from libhypo.capabilities.trace.events import Basis, Side, Source, Stance, Tier
from libhypo.capabilities.trace.ranking import rank
from libhypo.capabilities.trace.record import Observation, report_name
from libhypo.capabilities.trace.tiers import HUNCH, earned, withdrawn_runs
from libhypo.errors import Refused, UsageError
from libhypo.protocol import rules as loop_rules
from libhypo.protocol.events import Check, Event, Open
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.labels import labels_of
from libhypo.views.pages import stamped


def record(topic: Topic, kind: str, data: Any) -> Event:
    with writing(topic) as draft:
        return draft.add(f"trace.{kind}", data)


def _sources(topic: Topic, pointers: Sequence[str]) -> tuple[list[Source], list[str]]:
    """The sources, and what is wrong with those that do not resolve."""
    if not pointers:
        return [], []
    from libhypo.capabilities.trace.sources import distinct, resolve_sources

    resolved = resolve_sources(topic, pointers)
    problems = [f"{one.source['pointer']} does not resolve: {one.problem}" for one in resolved.values() if one.problem]
    return distinct(resolved[pointer] for pointer in pointers), problems


def observe(
    topic: Topic,
    claim: str,
    sides: Mapping[Side, Sequence[str]],
    tier: int | None = None,
    pointers: Sequence[str] = (),
    replaces: str | None = None,
) -> Observation:
    """Record evidence. One that `replaces` another takes from it whatever is not given anew."""
    sources, problems = _sources(topic, pointers)
    with writing(topic) as draft:
        state = topic.state
        pairs = dict.fromkeys((state.hypothesis(name).number, side) for side, names in sides.items() for name in names)
        stances = [Stance(hypothesis=number, side=side) for number, side in pairs]
        if replaces:
            old = rank(state).trace.observation(replaces)
            claim, stances, sources = claim or old.claim, stances or old.stances, sources or old.sources
            tier = tier or min(old.tier, earned(state, old.claimed, sources, withdrawn_runs(state)))
            draft.add("trace.withdraw", events.Withdrawal(of=old.origin, message=""))
        data = events.Evidence(claim=claim, bears=stances, tier=cast(Tier, tier or HUNCH), sources=sources)
        try:
            event = draft.add("trace.evidence", data)
        except Refused as refusal:
            if refusal.code == "tier-not-earned":
                raise rules.tier_not_earned(data["tier"], problems) from None
            raise
    for problem in problems:
        topic.listener.notice(f"{problem}. It is kept, but does not count as a source")
    return rank(topic.state).trace.observations[event.id]


def withdraw(topic: Topic, name: str, why: str) -> Observation:
    with writing(topic) as draft:
        found = rank(topic.state).trace.observation(name)
        draft.add("trace.withdraw", events.Withdrawal(of=found.origin, message=why))
        return found


def challenge(topic: Topic, challenger: str | None, message: str) -> Event:
    """Record the strongest runner-up's challenge to the leader."""
    with writing(topic) as draft:
        leader, second = rules.rivals(topic.state)
        number = topic.state.hypothesis(challenger).number if challenger else second.number
        return draft.add("trace.challenge", events.Challenge(hypothesis=number, other=leader.number, message=message))


def answer(topic: Topic, cites: Sequence[str], message: str, conceded: bool = False) -> Event:
    with writing(topic) as draft:
        ranking = rank(topic.state)
        if not (waiting := unanswered(ranking)):
            raise rules.no_challenge()
        origins = list(dict.fromkeys(ranking.trace.observation(name).origin for name in cites))
        data = events.Answer(of=waiting[-1].origin, conceded=conceded, cites=origins, message=message)
        return draft.add("trace.answer", data)


def merge(topic: Topic, hypothesis: str, into: str, basis: Basis | None, message: str) -> Event:
    one, other = (topic.state.hypothesis(name).number for name in (hypothesis, into))
    if basis is None:
        raise Refused(
            "merge-needs-basis",
            "two hypotheses merge only for one mechanism or for independent evidence, never for sounding alike",
            f"pass --basis mechanism or --basis evidence, or: git hypo trace separate H{one} H{other} -m WHY",
        )
    return record(topic, "merge", events.Merge(hypothesis=one, other=other, basis=basis, message=message))


def set_probe(topic: Topic, hypothesis: str | None, message: str, check: Check | None, for_round: bool) -> Event:
    """Record the discriminating probe. Its command is red while one defect is there, so it keeps its hypothesis."""
    with writing(topic) as draft:
        state = topic.state
        leader = rank(state).leader
        target = state.hypothesis(hypothesis) if hypothesis else leader and leader.hypothesis
        if target is None:
            raise UsageError("no-hypothesis", "there is no hypothesis to probe", str(ADD))
        data = events.Probe(message=message, hypothesis=target.number)
        if check:
            data["check"] = check
        if for_round:
            loop_rules.check(state, "round", Open(round=state.last_round + 1, hypothesis=target.number, why=""), "")
        return draft.add("trace.probe", data)


def probe_round(topic: Topic, hypothesis: str | None, check: Check | None, jobs: int | None = None) -> None:
    """Open a round on the discriminating probe. `check` is its command, with any options of this run."""
    ranking = rank(topic.state)
    probe, target = ranking.trace.probe, probe_target(ranking)
    if probe is None or target is None:
        raise Refused(
            "no-probe", "no discriminating probe is recorded", "git hypo trace probe H -m WHAT --round -- COMMAND"
        )
    named = topic.state.hypothesis(hypothesis or target.number)
    if "check" in probe and named is not target.hypothesis:
        raise Refused(
            "other-hypothesis",
            f"the recorded probe tests {target.id}, not {named.id}",
            f"git hypo trace probe {named.id} -m WHAT --round -- COMMAND",
        )
    if topic.state.solo:
        from libhypo.loop.solo import solo_round

        solo_round(topic, named.id, probe["message"], check, jobs)
    else:
        from libhypo.loop.board import open_round

        open_round(topic, named.id, probe["message"], check)


def write_report(topic: Topic) -> str:
    """Write the report and commit it with the archive. Return its path from the worktree's root."""
    from libhypo.capabilities.trace.report import report_page

    with writing(topic) as draft:
        state = topic.state
        leader = rules.require_complete(state)
        if not state.ending and not is_reported(rank(state)):
            draft.add("trace.report", events.Report(hypothesis=leader.number))
        summary = labels_of(state)("report {topic}: {id} leads", topic=topic.name, id=leader.id)
        job = draft.commit("trace", summary, [leader.hypothesis.claim])
        job["pages"] = {report_name(state): stamped(report_page(state))}
    return topic.path(report_name(topic.state))
