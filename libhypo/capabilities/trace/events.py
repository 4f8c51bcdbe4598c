"""What a trace records. Events name each other by origin, which a merge of two branches does not change."""

from typing import Literal, NotRequired, TypedDict

from libhypo.protocol.events import Check, Hex

Side = Literal["for", "against", "gap"]
LensName = Literal["systems", "premortem", "science"]
Basis = Literal["mechanism", "evidence"]
Judgement = Literal["needs-extra-assumptions", "explains-less"]


class Step(TypedDict, total=False):
    origin: Hex  # the event that first recorded this, on another branch


class Source(TypedDict):
    kind: Literal["line", "file", "commit", "run", "proof", "url", "unresolved"]
    pointer: str
    event: NotRequired[Hex]  # that of the run or proof
    text: NotRequired[str]  # the cited lines, as they stood


class Bearing(TypedDict):
    hypothesis: int
    side: Side


class Evidence(Step):
    claim: str
    bears: list[Bearing]
    tier: int
    sources: list[Source]
    imported: NotRequired[bool]  # then the tier is only claimed


class Withdrawal(Step):
    of: Hex
    message: str


class Search(Step):
    """Someone looked on one side of a hypothesis, and found nothing."""

    hypothesis: int
    side: Literal["for", "against"]
    message: str


class Lens(Step):
    lens: LensName
    applies: bool
    message: str


class Challenge(Step):
    hypothesis: int  # the challenger
    other: int  # the leader
    message: str


class Answer(Step):
    of: Hex
    conceded: bool
    cites: list[Hex]
    message: str


class Merge(Step):
    hypothesis: int
    other: int  # the one that stands for both
    basis: Basis
    message: str


class Separation(Step):
    hypothesis: int
    other: int
    message: str


class Reason(Step):
    hypothesis: int
    judgement: Judgement
    message: str


class Unknown(Step):
    message: str


class Probe(Step):
    hypothesis: NotRequired[int]  # the one whose defect turns it red
    check: NotRequired[Check]
    message: str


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


KINDS: dict[str, type] = {
    "trace.evidence": Evidence,
    "trace.withdraw": Withdrawal,
    "trace.search": Search,
    "trace.lens": Lens,
    "trace.challenge": Challenge,
    "trace.answer": Answer,
    "trace.merge": Merge,
    "trace.separate": Separation,
    "trace.reason": Reason,
    "trace.unknown": Unknown,
    "trace.probe": Probe,
    "trace.import": Import,
    "trace.report": Report,
}
