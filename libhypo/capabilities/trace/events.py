"""What a trace records. Events name each other by origin, which a merge of two branches does not change."""

from typing import Literal, NotRequired, TypedDict

from libhypo.protocol.events import Check, EventSpec, Hex, Origin, Prose

Side = Literal["for", "against", "gap"]
LensName = Literal["systems", "premortem", "science"]
Tier = Literal[1, 2, 3, 4, 5, 6]
Basis = Literal["mechanism", "evidence"]
Judgement = Literal["needs-extra-assumptions", "explains-less"]


class Step(TypedDict, total=False):
    origin: Origin  # the event that first recorded this, on another branch


class Source(TypedDict):
    kind: Literal["line", "file", "commit", "run", "proof", "url", "unresolved"]
    pointer: str
    event: NotRequired[Hex]  # that of the run or proof
    text: NotRequired[Prose]  # the cited lines, as they stood


class Stance(TypedDict):
    hypothesis: int
    side: Side


class Evidence(Step):
    claim: Prose
    bears: list[Stance]
    tier: Tier
    sources: list[Source]
    imported: NotRequired[bool]  # then the tier is only claimed


class Withdrawal(Step):
    of: Hex
    message: Prose


class Search(Step):
    """Someone looked on one side of a hypothesis, and found nothing."""

    hypothesis: int
    side: Literal["for", "against"]
    message: Prose


class Lens(Step):
    lens: LensName
    applies: bool
    message: Prose


class Challenge(Step):
    hypothesis: int  # the challenger
    other: int  # the leader
    message: Prose


class Answer(Step):
    of: Hex
    conceded: bool
    cites: list[Hex]
    message: Prose


class Merge(Step):
    hypothesis: int
    other: int  # the one that stands for both
    basis: Basis
    message: Prose


class Separation(Step):
    hypothesis: int
    other: int
    message: Prose


class Reason(Step):
    hypothesis: int
    judgement: Judgement
    message: Prose


class Unknown(Step):
    message: Prose


class Probe(Step):
    hypothesis: NotRequired[int]  # the one whose defect turns it red
    check: NotRequired[Check]
    message: Prose


class Import(Step, total=False):
    """What a trace.json said that cannot be checked here."""

    trace_id: str
    observation: str
    challenger: str
    challenge: str
    leader_response: str
    re_ranked: bool
    convergence: str


class Report(Step):
    hypothesis: int  # the leader


KINDS = {
    "trace.evidence": EventSpec(Evidence),
    "trace.withdraw": EventSpec(Withdrawal),
    "trace.search": EventSpec(Search),
    "trace.lens": EventSpec(Lens),
    "trace.challenge": EventSpec(Challenge),
    "trace.answer": EventSpec(Answer),
    "trace.merge": EventSpec(Merge),
    "trace.separate": EventSpec(Separation),
    "trace.reason": EventSpec(Reason),
    "trace.unknown": EventSpec(Unknown),
    "trace.probe": EventSpec(Probe),
    "trace.import": EventSpec(Import),
    "trace.report": EventSpec(Report, ends_turn="orchestrator"),
}
