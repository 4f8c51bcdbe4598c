"""What a trace still needs before its report, and the command that supplies each part."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, get_args

from libhypo.capabilities.trace.events import LensName
from libhypo.capabilities.trace.ranking import RankedHypothesis, Ranking
from libhypo.capabilities.trace.record import Rebuttal
from libhypo.suggestions import Suggestion

LANES_NEEDED = 3
SOURCED_PERCENT = 80
LENSES: tuple[str, ...] = get_args(LensName)
ANSWER = Suggestion("trace answer", "--cite EVIDENCE", "-m ANSWER")
ADD = Suggestion("add", "CLAIM --lane LANE --predicts TEXT")
SEARCHED = Suggestion("trace searched", "H for|against", "-m WHERE")
_NAMED = 8
# The core's events that can change a report.
_REPORTED_KINDS = ("add", "revise", "frame", "review", "withdraw", "waive", "retract", "stale", "reconcile")


class Todo(NamedTuple):
    """A part that a trace still needs, or is only advised. `what` is a label, with fields for `values`."""

    code: str
    what: str
    values: dict[str, object]
    command: Suggestion
    blocks: bool = True


def some_of(ids: Iterable[str]) -> str:
    """Return the first few ids, and an ellipsis for any others."""
    first = list(islice(ids, _NAMED + 1))
    return ", ".join(first[:_NAMED]) + (", …" if len(first) > _NAMED else "")


def _lanes(ranking: Ranking) -> Iterator[Todo]:
    lanes = ranking.lanes()
    if (count := sum(map(bool, lanes.values()))) < LANES_NEEDED:
        empty = next(lane for lane, entries in lanes.items() if not entries)
        command = Suggestion("add", f"CLAIM --lane {empty} --predicts TEXT --refuted-by TEXT")
        if unassigned := next((entry for entry in ranking.entries if not entry.lane), None):
            command = Suggestion("set", f"{unassigned.id} --lane LANE", "-m WHY")
        yield Todo("lanes", "three hypotheses in different lanes (lanes in use: {n})", {"n": count}, command)


def _sides(ranking: Ranking) -> Iterator[Todo]:
    """The leader has to be tried from both sides, and so has one hypothesis in each of three lanes."""
    covered = {entry.lane for entry in ranking.entries if entry.lane and not entry.unsought}
    for entry in ranking.entries:
        is_needed = entry is ranking.leader or (len(covered) < LANES_NEEDED and entry.lane not in ("", *covered))
        if entry.unsought and entry.lane:
            covered.add(entry.lane)
        for side in entry.unsought if is_needed or entry.is_contender else ():
            what = "evidence sought for {id}" if side == "for" else "evidence sought against {id}"
            command = Suggestion("evidence", f"--{side} {entry.id} --source POINTER", "-m CLAIM")
            yield Todo(f"evidence-{side}", what, {"id": entry.id}, command, is_needed)


def needs_search(missing: Iterable[Todo]) -> bool:
    """Whether evidence is missing. Callers then say that an empty search counts, so that nobody invents any."""
    return any(todo.code.startswith("evidence-") for todo in missing)


def unanswered(ranking: Ranking) -> list[Rebuttal]:
    """Return the challenges that wait for an answer, those against the present leader last."""
    waiting = [rebuttal for rebuttal in ranking.trace.rebuttals.values() if not ranking.trace.is_answered(rebuttal)]
    return sorted(waiting, key=lambda rebuttal: ranking.of[rebuttal.leader] is ranking.leader)


def _rebuttal(ranking: Ranking) -> Iterator[Todo]:
    leader, challenges = ranking.leader, ranking.challenges()
    if leader is None:
        yield Todo("rebuttal", "an answered rebuttal against the leader", {}, ADD)
    elif challenges and not all(map(ranking.trace.is_answered, challenges)):
        yield Todo("rebuttal", "an answer to the rebuttal against {id}, citing evidence", {"id": leader.id}, ANSWER)
    elif not any(rebuttal.sides[0] == leader.number for rebuttal in challenges):
        what = "an answered rebuttal against the present leader, {id}"
        yield Todo("rebuttal", what, {"id": leader.id}, Suggestion("trace rebuttal", "", "-m CHALLENGE"))


def _sources(ranking: Ranking) -> Iterator[Todo]:
    claims = ranking.trace.evidence
    bare = [found.name for found in claims if not found.is_sourced]
    sourced = len(claims) - len(bare)
    if sourced * 100 < len(claims) * SOURCED_PERCENT:
        yield Todo(
            "sources",
            "sources on 80% of claims ({n} of {all} have one; not {ids})",
            {"n": sourced, "all": len(claims), "ids": some_of(bare)},
            Suggestion("evidence", f"--replace {bare[0]} --source POINTER"),
        )


def critical_unknown(ranking: Ranking) -> str:
    """Return the trace's critical unknown, else the leader's."""
    return ranking.trace.unknown or (ranking.leader.hypothesis.traits.get("unknown", "") if ranking.leader else "")


def _unsorted_todos(ranking: Ranking) -> Iterator[Todo]:
    yield from _lanes(ranking)
    yield from _sides(ranking)
    yield from _sources(ranking)
    for lens in LENSES:
        if lens not in ranking.trace.lenses:
            yield Todo("lens", f"the {lens} lens", {}, Suggestion("trace lens", lens, "-m FINDING"))
    yield from _rebuttal(ranking)
    for entry in ranking.entries[1:]:
        if not entry.reasons and not ranking.entries[0].unsought:
            ids: dict[str, object] = {"id": entry.id, "leader": ranking.entries[0].id}
            command = Suggestion("trace reason", f"{entry.id} needs-extra-assumptions", "-m WHY")
            yield Todo("reason", "a reason why {id} ranks below {leader}: the evidence is level", ids, command)
    if not critical_unknown(ranking):
        yield Todo("unknown", "the critical unknown", {}, Suggestion("trace unknown", "", "-m FACT"), False)
    if not ranking.trace.probe:
        yield Todo("probe", "the discriminating probe", {}, Suggestion("trace probe", "", "-m WHAT -- COMMAND"), False)


def todos(ranking: Ranking) -> list[Todo]:
    """Return what the trace still needs in the order of the work, with all that blocks the report first."""
    return sorted(_unsorted_todos(ranking), key=lambda todo: not todo.blocks)


def is_reported(ranking: Ranking) -> bool:
    """Whether the last report was made after all that it could show."""
    for event in reversed(ranking.state.events.values()):
        if event.kind.startswith("trace.") or event.kind in _REPORTED_KINDS:
            return event.kind == "trace.report"
    return False


def next_command(ranking: Ranking) -> Suggestion | None:
    """Return the next command, or None once the report is current and its probe has had a round."""
    if not is_reported(ranking):
        return next((todo.command for todo in todos(ranking) if todo.blocks), Suggestion("trace report"))
    target = probe_target(ranking)
    is_due = ranking.trace.probe and target and target.hypothesis.status == "pending"
    return Suggestion("trace probe", "--round") if is_due else None


def probe_target(ranking: Ranking) -> RankedHypothesis | None:
    """Return the hypothesis that the discriminating probe tests: the one that it names, else the leader."""
    probe = ranking.trace.probe
    return ranking.of[probe["hypothesis"]] if probe and "hypothesis" in probe else ranking.leader
