"""What a ledger can say.

These types are the format: the reader checks events against them, and the JSON Schema is made from them.
"""

from typing import Annotated, Any, Literal, NamedTuple, NotRequired, Required, TypedDict

FORMAT_VERSION = 1

Level = Literal["high", "medium", "low"]
Status = Literal["pending", "confirmed", "fixed", "deferred", "fix-failed", "ruled-out", "inconclusive", "moot"]
Phase = Literal[
    "ready",
    "checkpoint",
    "diagnosis",
    "diagnosis-review",
    "repair",
    "cost-gate",
    "repair-review",
    "rerank",
    "escalation",
    "closed",
]
Outcome = Literal["red", "green", "broken"]
Finding = Literal["true", "false", "inconclusive"]
Choice = Literal["go", "fix", "defer", "continue", "autonomous", "supervised"]
Decision = Literal["approve", "rework", "fail"]
Signal = Literal["refactor", "interface", "migration", "risk", "dependency", "effort"]
Ending = Literal["solved", "mitigated", "abandoned"]
Impasse = Literal["nothing-pending", "fixes-failed", "regressions"]
Role = Literal[
    "baseline",
    "triage",
    "probe",
    "rerun",
    "repro",
    "test-before",
    "test",
    "suite-before",
    "suite",
    "unit-before",
    "unit",
    "done",
]
Language = Literal["en", "zh"]
Command = str | list[str]

# A cloned archive is untrusted, so whatever can reach the file system or git has a pattern.
Path = Annotated[str, r"(?!/)(?!(?:[^/]*/)*(?:\.\.|\.[gG][iI][tT])(?:/|$))[^\x00]*"]
Hex = Annotated[str, r"[0-9a-f]{8,64}"]
Entry = Annotated[str, r"[0-7]{6} [0-9a-f]{40,64}"]  # a mode and a git object id
Decimal = Annotated[str, r"-?[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?"]  # floats have no canonical form


class Event(NamedTuple):
    id: str
    parents: list[str]
    time: str
    actor: str
    kind: str
    data: Any  # KINDS[kind]


class Stored(TypedDict):
    """A file in the topic's folder."""

    path: Path
    checksum: Hex


class Framing(TypedDict, total=False):
    symptom: str
    success: str
    repro: str
    cwd: Path  # where the reproduction and the suite run
    suite: str
    expect: str
    env: dict[str, str]
    link: list[Path]
    lang: Language
    repeat: int
    once: bool
    timeout: Decimal
    jobs: int
    non_goals: list[str]
    predict: str
    done: str  # for planned units: the command that passes when the work is done
    scope: str
    rigor: Literal["low", "high"]


class Start(TypedDict):
    topic: str
    branch: str
    in_place: bool
    solo: bool
    autonomous: bool
    framing: Framing
    head: Hex
    recent: list[str]
    dirty: list[str]


class Resume(TypedDict):
    branch: str


class Frame(TypedDict):
    framing: Framing
    reason: str


class Traits(TypedDict, total=False):
    claim: str
    criterion: str
    likelihood: Level
    cost: Level
    gain: Level
    probe: str
    cwd: Path
    expect: str
    lane: str  # this and the rest are for a trace
    predicts: str
    refuted_by: str
    unknown: str
    confidence: Level


class Add(TypedDict):
    hypothesis: int
    traits: Traits
    status: Status
    origin: NotRequired[Hex]  # the event that added it on another branch


class Revise(TypedDict):
    hypothesis: int
    traits: Traits
    reason: str
    status: NotRequired[Status]
    escalation: NotRequired[list[Impasse]]


class Metric(TypedDict):
    pattern: str
    red: Literal["above", "below"]
    limit: NotRequired[Decimal]  # a unit has none: it compares old with new


class Check(TypedDict, total=False):
    """All that is needed to run something again."""

    command: Required[Command]
    cwd: Path
    expect: str
    timeout: Decimal
    repeat: int
    metric: Metric


class Open(TypedDict):
    round: int
    hypothesis: int
    why: str
    check: NotRequired[Check]


class Rollback(TypedDict):
    paths: list[Path]
    archives: list[Stored]  # what the attempt's own patch does not restore


class Decide(TypedDict):
    choice: Choice
    message: str
    rollback: NotRequired[Rollback]  # of a fix that is deferred


class Comparison(TypedDict):
    """The suite after a fix, against the suite before it. Long lists are cut; the counts are whole."""

    result: Literal["clean", "regression", "tests-lost", "unknown"]
    regressed: list[str]
    vanished: list[str]
    skipped: list[str]
    counts: dict[str, int]


class Run(TypedDict):
    """A command, run once or repeatedly. Status and output are those of the run that decided the outcome."""

    round: int
    role: Role
    outcome: Outcome
    reason: str
    content: Hex
    check: NotRequired[Check]  # absent for an observation
    inputs: NotRequired[dict[Path, Hex]]  # the files that the command names
    count: int
    reds: int
    needed: NotRequired[int]  # the clean runs that it takes to show this failure gone
    once: NotRequired[bool]  # the user declared the topic deterministic
    exit: NotRequired[int]  # negative for a signal
    ms: NotRequired[int]
    seeds: NotRequired[list[int]]  # HYPO_SEED of each run
    seed: NotRequired[int]  # that of the run shown
    excerpt: NotRequired[str]
    signature: NotRequired[str]
    output: NotRequired[Stored]
    bytes: NotRequired[int]
    sha256: NotRequired[Hex]
    median: NotRequired[Decimal]
    values: NotRequired[list[Decimal]]
    tests: NotRequired[Stored]
    proofs: NotRequired[list[Stored]]
    of: NotRequired[Hex]  # for a suite run, the attempt
    suite: NotRequired[Comparison]


class Proof(TypedDict):
    round: int
    purpose: str
    files: list[Stored]


class Withdraw(TypedDict):
    round: int
    runs: list[Hex]
    reason: str


class Verdict(TypedDict):
    round: int
    finding: Finding
    message: str
    runs: list[Hex]
    probes: dict[Path, Hex]


class Base(TypedDict):
    """The source when a diagnosis was approved: a commit, and what differed from it."""

    head: Hex
    dirty: dict[Path, str]


class Review(TypedDict):
    round: int
    of: Hex
    decision: Decision
    message: str
    runs: list[Hex]
    base: NotRequired[Base]
    partial: NotRequired[bool]
    rollback: NotRequired[Rollback]


class Cost(TypedDict):
    round: int
    signals: list[Signal]
    message: str


class FileChange(TypedDict):
    path: Path
    old: Entry | None
    new: Entry | None
    added: int | None  # lines; None for a binary file
    removed: int | None


class Attempt(TypedDict):
    round: int
    message: str
    files: list[FileChange]
    patch: Stored
    runs: list[Hex]
    named: list[Path]
    also: list[Path]  # tests that are committed whole, with what they held before the fix
    source: list[Path]  # declared to be the code at fault, though they look like tests
    left_out: list[str]


class Retract(TypedDict):
    round: int
    message: str
    attempt: NotRequired[int]
    patch: NotRequired[Stored]  # the edits that were rolled back
    rollback: NotRequired[Rollback]


class Stale(TypedDict):
    round: int
    of: Hex
    paths: list[str]


class Rank(TypedDict):
    order: list[int]
    message: str
    next: int | None
    escalation: list[Impasse]


class Close(TypedDict):
    ending: Ending
    message: str
    monitoring: str
    runs: list[Hex]


class Moment(TypedDict):
    phase: Phase
    event: Hex


class Carry(TypedDict):
    """A round from the other side of a merge, under a fresh number."""

    round: int
    hypothesis: int
    origin: Hex
    claim: str
    criterion: str
    status: Status
    story: list[Moment]


class Reconcile(TypedDict):
    message: str


KINDS: dict[str, type] = {
    "start": Start,
    "resume": Resume,
    "frame": Frame,
    "add": Add,
    "revise": Revise,
    "round": Open,
    "decide": Decide,
    "run": Run,
    "proof": Proof,
    "withdraw": Withdraw,
    "verdict": Verdict,
    "review": Review,
    "cost": Cost,
    "attempt": Attempt,
    "retract": Retract,
    "stale": Stale,
    "rank": Rank,
    "close": Close,
    "carry": Carry,
    "reconcile": Reconcile,
}
