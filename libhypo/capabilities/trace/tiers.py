"""The six tiers of evidence, and what it takes to earn each. A lower number is stronger."""

import re
from collections.abc import Collection, Sequence

from libhypo.capabilities.trace.events import Source
from libhypo.protocol.state import State

TIERS = {
    1: "controlled experiment",
    2: "primary artefact",
    3: "independent sources that agree",
    4: "inference from one code path",
    5: "circumstantial",
    6: "hunch",
}
NEEDS = {
    1: "a recorded run that is neither broken nor withdrawn, or a proof",
    2: "a source that resolves",
    3: "two distinct sources",
}
INFERENCE, HUNCH = 4, 6
NONE = HUNCH + 1  # weaker than any evidence


def is_checked(source: Source) -> bool:
    return source["kind"] not in ("url", "unresolved")


def is_same(one: Source, other: Source) -> bool:
    """Whether two sources are one: the same run, page or commit, or parts of a file that overlap."""
    (name, first, last), (other_name, other_first, other_last) = _extent(one), _extent(other)
    return name == other_name and first <= other_last and other_first <= last


def _extent(source: Source) -> tuple[str, int, int]:
    name = source["event"] if source["kind"] == "run" and "event" in source else source["pointer"]
    if source["kind"] == "url":
        name = re.sub(r"^(?:[^:]*://)?(?:www\.)?", "", name.casefold().partition("#")[0]).rstrip("/")
    elif source["kind"] in ("line", "proof") and (match := re.search(r":([0-9]{1,9})(?:-([0-9]{1,9}))?$", name)):
        return name[: match.start()], int(match[1]), int(match[2] or match[1])
    return name, 0, 1 << 32


def withdrawn_runs(state: State) -> set[str]:
    return {
        run for round_ in state.rounds.values() for event in round_.of_kind("withdraw") for run in event.data["runs"]
    }


def _is_experiment(state: State, source: Source, withdrawn: Collection[str]) -> bool:
    event = state.events.get(source.get("event", ""))
    return event is not None and (
        event.kind == "proof"
        or (event.kind == "run" and event.data["outcome"] != "broken" and event.id not in withdrawn)
    )


def earns(state: State, tier: int, sources: Sequence[Source], withdrawn: Collection[str]) -> bool:
    if tier == 1:
        return any(_is_experiment(state, source, withdrawn) for source in sources)
    if tier == 2:
        return any(map(is_checked, sources))
    if tier == 3:
        named = [source for source in sources if source["kind"] != "unresolved"]
        return any(not is_same(one, other) for index, one in enumerate(named) for other in named[:index])
    return True


def earned(state: State, claimed: int, sources: Sequence[Source], withdrawn: Collection[str]) -> int:
    """Return the tier at which a claim counts. It is never stronger than the one claimed."""
    if claimed not in NEEDS:
        return claimed
    fallback = INFERENCE if any(map(is_checked, sources)) else HUNCH
    return next((tier for tier in range(claimed, INFERENCE) if earns(state, tier, sources, withdrawn)), fallback)
