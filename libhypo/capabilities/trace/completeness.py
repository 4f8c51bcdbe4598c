"""What a trace still needs before its report, and the command that supplies each part."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, get_args

from libhypo.capabilities.trace.events import LensName
from libhypo.capabilities.trace.ranking import RankedHypothesis, Ranking
from libhypo.capabilities.trace.record import Rebuttal
from libhypo.suggestions import Suggestion

LANES_NEEDED = 3
SOURCED_PERCENT = 80
LENSES: tuple[str, ...] = get_args(LensName)
ANSWER = Suggestion("trace answer", "--cite EVIDENCE", "-m ANSWER")
SEARCHED = Suggestion("trace searched", "H for|against", "-m WHERE")
NAMED = 8
_SHOWN = (
    "add",
    "revise",
    "frame",
    "review",
    "withdraw",
    "retract",
    "stale",
    "reconcile",
)  # the core events in a report


class Gap(NamedTuple):
    """`what` is a label, with places for `values`. A lack that does not block is only advice."""

    code: str
    what: str
    values: dict[str, object]
    command: Suggestion
    blocks: bool = True


def some_of(ids: list[str]) -> str:
    return ", ".join(ids[:NAMED]) + (", …" if len(ids) > NAMED else "")


def _lanes(ranking: Ranking) -> Iterator[Gap]:
    lanes = ranking.lanes()
    if (count := sum(map(bool, lanes.values()))) < LANES_NEEDED:
        empty = next(lane for lane, entries in lanes.items() if not entries)
        homeless = next((entry for entry in ranking.entries if not entry.lane), None)
        yield Gap(
            "lanes",
            "three hypotheses in different lanes (lanes in use: {n})",
            {"n": count},
            Suggestion("set", f"{homeless.id} --lane LANE", "-m WHY")
            if homeless
            else Suggestion("add", f"CLAIM --lane {empty} --predicts TEXT --refuted-by TEXT"),
        )


def _sides(ranking: Ranking) -> Iterator[Gap]:
    """The leader has to be tried from both sides, and so has one hypothesis in each of three lanes."""
    covered = {entry.lane for entry in ranking.entries if entry.lane and not entry.unsought}
    for entry in ranking.entries:
        is_needed = entry is ranking.leader or (len(covered) < LANES_NEEDED and entry.lane not in ("", *covered))
        if entry.unsought and entry.lane:
            covered.add(entry.lane)
        for side in entry.unsought if is_needed or entry.is_contender else ():
            what = "evidence sought for {id}" if side == "for" else "evidence sought against {id}"
            command = Suggestion("evidence", f"--{side} {entry.id} --source POINTER", "-m CLAIM")
            yield Gap(f"evidence-{side}", what, {"id": entry.id}, command, is_needed)


def needs_search(missing: Iterable[Gap]) -> bool:
    """Then say that an empty search counts too, so that nobody has to invent evidence."""
    return any(gap.code.startswith("evidence-") for gap in missing)


def unanswered(ranking: Ranking) -> list[Rebuttal]:
    """The challenges that wait for an answer, those against the present leader last."""
    waiting = [rebuttal for rebuttal in ranking.trace.rebuttals.values() if not ranking.trace.is_answered(rebuttal)]
    return sorted(waiting, key=lambda rebuttal: ranking.of[rebuttal.leader] is ranking.leader)


def _rebuttal(ranking: Ranking, leader: RankedHypothesis | None) -> Iterator[Gap]:
    challenges = ranking.challenges()
    if leader is None:
        yield Gap(
            "rebuttal",
            "an answered rebuttal against the leader",
            {},
            Suggestion("add", "CLAIM --lane LANE --predicts TEXT"),
        )
    elif challenges and not all(map(ranking.trace.is_answered, challenges)):
        yield Gap("rebuttal", "an answer to the rebuttal against {id}, citing evidence", {"id": leader.id}, ANSWER)
    elif not any(rebuttal.sides[0] == leader.number for rebuttal in challenges):
        what = "an answered rebuttal against the present leader, {id}"
        yield Gap("rebuttal", what, {"id": leader.id}, Suggestion("trace rebuttal", "", "-m CHALLENGE"))


def _sources(ranking: Ranking) -> Iterator[Gap]:
    claims = ranking.trace.evidence
    bare = [found.name for found in claims if not found.is_sourced]
    sourced = len(claims) - len(bare)
    if sourced * 100 < len(claims) * SOURCED_PERCENT:
        yield Gap(
            "sources",
            "sources on 80% of claims ({n} of {all} have one; not {ids})",
            {"n": sourced, "all": len(claims), "ids": some_of(bare)},
            Suggestion("evidence", f"--replace {bare[0]} --source POINTER"),
        )


def critical_unknown(ranking: Ranking) -> str:
    """The trace's own, else the leader's."""
    return ranking.trace.unknown or (ranking.leader.hypothesis.traits.get("unknown", "") if ranking.leader else "")


def gaps(ranking: Ranking) -> list[Gap]:
    """In the order of the work, with those that block the report first."""
    trace = ranking.trace
    found = [*_lanes(ranking), *_sides(ranking), *_sources(ranking)]
    found += [
        Gap("lens", f"the {lens} lens", {}, Suggestion("trace lens", f"{lens}", "-m FINDING"))
        for lens in LENSES
        if lens not in trace.lenses
    ]
    found += _rebuttal(ranking, ranking.leader)
    found += [
        Gap(
            "reason",
            "a reason why {id} ranks below {leader}: the evidence is level",
            {"id": entry.id, "leader": ranking.entries[0].id},
            Suggestion("trace reason", f"{entry.id} needs-extra-assumptions", "-m WHY"),
        )
        for entry in ranking.entries[1:]
        if not entry.reasons and not ranking.entries[0].unsought
    ]
    if not critical_unknown(ranking):
        found.append(Gap("unknown", "the critical unknown", {}, Suggestion("trace unknown", "", "-m FACT"), False))
    if not trace.probe:
        found.append(
            Gap("probe", "the discriminating probe", {}, Suggestion("trace probe", "", "-m WHAT -- COMMAND"), False)
        )
    return sorted(found, key=lambda gap: not gap.blocks)


def is_reported(ranking: Ranking) -> bool:
    """Whether the last report was made after all that it could show."""
    for event in reversed(ranking.state.events.values()):
        if event.kind.startswith("trace.") or event.kind in _SHOWN:
            return event.kind == "trace.report"
    return False


def next_command(ranking: Ranking) -> Suggestion | None:
    """None once the report is current and its probe has had a round."""
    if not is_reported(ranking):
        return next((gap.command for gap in gaps(ranking) if gap.blocks), Suggestion("trace report"))
    target = probe_target(ranking)
    is_due = ranking.trace.probe and target and target.hypothesis.status == "pending"
    return Suggestion("trace probe", "--round") if is_due else None


def probe_target(ranking: Ranking) -> RankedHypothesis | None:
    """The hypothesis that the discriminating probe tests: the one that it names, else the leader."""
    probe = ranking.trace.probe
    return ranking.of[probe["hypothesis"]] if probe and "hypothesis" in probe else ranking.leader
