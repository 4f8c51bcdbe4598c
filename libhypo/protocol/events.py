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
Ending = Literal["solved", "explained", "mitigated", "abandoned"]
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
    "without",
    "control",
]
Control = Literal["new", "old", "old-judges", "uncommitted", "ignored", "worktree", "part", "clean", "unlike", "edited"]
Local = Literal["secret", "kept-out", "size", "rewritten", "withheld"]
Language = Literal["en", "zh"]
Command = str | list[str]

# A cloned archive is untrusted, so whatever can reach the file system or git has a pattern.
Path = Annotated[str, r"(?!/)(?!(?:[^/]*/)*(?:\.\.|\.[gG][iI][tT])(?:/|$))[^\x00]*"]
Hex = Annotated[str, r"[0-9a-f]{8,64}"]
Prose = Annotated[str, "", "prose"]  # people type it freely, so it is redacted like output
RunId = Annotated[str, r"[0-9a-f]{8,64}", "run"]  # a run that the event rests on
Origin = Annotated[str, r"[0-9a-f]{8,64}", "origin"]  # the event repeats this one, which passed the rules on its branch
Entry = Annotated[str, r"[0-7]{6} [0-9a-f]{40,64}"]  # a mode and a git object id
Decimal = Annotated[str, r"-?[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?"]  # floats have no canonical form


class Event(NamedTuple):
    id: str
    parents: list[str]
    time: str
    actor: str
    kind: str
    data: Any  # of its kind's shape


class EventSpec(NamedTuple):
    """What a kind of event means. The types in its shape mark its prose, its stored files and the runs it cites."""

    shape: type
    ends_turn: str = ""  # the role whose step it finishes
    is_users: bool = False  # only the user may record it
    is_any_time: bool = False  # no phase refuses it, nor does a closed topic


class Stored(TypedDict):
    """A file in the topic's folder."""

    path: Path
    checksum: Hex
    local: NotRequired[Local]  # why it stays in the clone that made it


class Framing(TypedDict, total=False):
    symptom: Prose
    success: Prose
    repro: str
    cwd: Path  # where the reproduction and the suite run
    suite: str
    expect: str
    env: dict[str, str]
    link: list[Path]
    copy: list[Path]
    setup: str  # run in each checkout that the tool makes, and again when its code has changed
    lang: Language
    repeat: int
    once: bool
    timeout: Decimal
    jobs: int
    non_goals: list[Prose]
    predict: Prose
    done: str  # for planned work: the command that passes when the work is done
    scope: Prose
    rigor: Literal["low", "high"]


class Start(TypedDict):
    topic: str
    branch: str
    in_place: bool
    solo: bool
    autonomous: bool
    framing: Framing
    head: Hex
    recent: list[Prose]
    dirty: list[str]


class Resume(TypedDict):
    branch: str


class Frame(TypedDict):
    framing: Framing
    reason: Prose


class Traits(TypedDict, total=False):
    claim: Prose
    criterion: Prose
    likelihood: Level
    cost: Level
    gain: Level
    probe: str
    cwd: Path
    expect: str
    lane: str  # this and the rest are for rival explanations
    predicts: Prose
    refuted_by: Prose
    unknown: Prose
    confidence: Level


class Add(TypedDict):
    hypothesis: int
    traits: Traits
    status: Status
    origin: NotRequired[Origin]  # the event that added it on another branch


class Revise(TypedDict):
    hypothesis: int
    traits: Traits
    reason: Prose
    status: NotRequired[Status]
    escalation: NotRequired[list[Impasse]]


class Metric(TypedDict):
    pattern: str
    red: Literal["above", "below"]
    limit: NotRequired[Decimal]  # without one, old code is compared with new


class Version(TypedDict, total=False):
    """The code and the environment of a run that was not on the worktree."""

    commit: Required[Hex]
    patch: Stored  # what differed from the commit
    env: dict[str, str | None]  # None unsets


class Check(TypedDict, total=False):
    """All that is needed to run something again."""

    command: Required[Command]
    cwd: Path
    expect: str
    timeout: Decimal
    repeat: int
    metric: Metric
    on: Version


class Open(TypedDict):
    round: int
    hypothesis: int
    why: Prose
    check: NotRequired[Check]


class Rollback(TypedDict):
    paths: list[Path]
    archives: list[Stored]  # what the attempt's own patch does not restore


class Decide(TypedDict):
    choice: Choice
    message: Prose
    rollback: NotRequired[Rollback]  # of a fix that is deferred
    round: NotRequired[int]  # with fix: the round whose deferred fix is taken up


def is_take_up(kind: str, data: Any) -> bool:
    """Whether an event takes up a deferred fix."""
    return kind == "decide" and "round" in data


class Comparison(TypedDict):
    """The suite after a fix, against the suite before it. Long lists are cut; the counts are whole."""

    result: Literal["clean", "regression", "tests-lost", "unknown"]
    regressed: list[str]
    vanished: list[str]
    skipped: list[str]
    counts: dict[str, int]


class Experiment(TypedDict):
    """Many runs that answered one question. The event's other fields are those of the run that decided it."""

    kind: str
    parameters: dict[str, str]
    conclusion: Prose
    result: NotRequired[str]  # of a search; with `found` or `range`, a verdict of true may rest on it
    samples: Stored  # a line of JSON for each run


class Run(TypedDict):
    """A command, run once or repeatedly. Status and output are those of the run that decided the outcome."""

    round: int
    role: Role
    outcome: Outcome
    reason: str
    content: Hex
    tree: NotRequired[Hex]  # the git tree of the source, without records and probes
    scratch: NotRequired[bool]  # it ran in a clean checkout of that tree
    control: NotRequired[Control]  # for that role, what it ran on
    in_review: NotRequired[bool]  # for triage, that it is a reviewer's probe
    without: NotRequired[list[Path]]  # for a probe, the edits that it was green with, and ran without
    check: NotRequired[Check]  # absent for an observation
    inputs: NotRequired[dict[Path, Hex]]  # the files that the command names
    count: int
    reds: int
    pooled: NotRequired[int]  # earlier clean runs on the same tree
    reused: NotRequired[RunId]  # the run of the suite on the same tree that this repeats; nothing ran
    needed: NotRequired[int]  # the clean runs that it takes to show this failure gone
    once: NotRequired[bool]  # the user declared the topic deterministic
    exit: NotRequired[int]  # negative for a signal
    ms: NotRequired[int]
    seeds: NotRequired[list[int]]  # HYPO_SEED of each run
    seed: NotRequired[int]  # that of the run shown
    excerpt: NotRequired[str]
    signature: NotRequired[str]
    output: NotRequired[Stored]
    green: NotRequired[Stored]  # for a flaky baseline, the output of a run that passed
    missing: NotRequired[list[Path]]  # what it failed for want of, and another checkout has
    ran: NotRequired[int]  # how many tests passed or failed, where a runner said so
    decisive: NotRequired[list[str]]  # the tests that failed; in a green run, those that had failed before
    bytes: NotRequired[int]
    sha256: NotRequired[Hex]
    median: NotRequired[Decimal]
    values: NotRequired[list[Decimal]]
    tests: NotRequired[Stored]
    proofs: NotRequired[list[Stored]]
    of: NotRequired[Hex]  # for a suite run, the attempt
    suite: NotRequired[Comparison]
    experiment: NotRequired[Experiment]


class Proof(TypedDict):
    round: int
    purpose: str
    files: list[Stored]


class Withhold(TypedDict):
    """Files that are taken out of the archive, or kept from entering it."""

    files: list[Stored]
    reason: Prose


class Withdraw(TypedDict):
    round: int
    runs: list[RunId]
    reason: Prose


class Waive(TypedDict):
    """Reds that the user has withdrawn after a diagnosis, as after an outage."""

    runs: list[RunId]
    reason: Prose


class Remark(TypedDict):
    kind: str  # a key of views.remarks.REMARKS
    about: list[Prose]  # paths, lines or names of tests


class Trial(TypedDict):
    """What a change was tried as, and what that left open."""

    tree: Hex  # of the source with the change, as it will be committed
    needs: dict[Path, Entry | None]  # earlier uncommitted work that is committed with it
    doubts: list[Remark]  # why it earns no PASS
    risks: list[Remark]  # what needs a person


class Verdict(TypedDict):
    round: int
    finding: Finding
    message: Prose
    runs: list[RunId]
    probes: dict[Path, Hex]


class Base(TypedDict):
    """The source when a diagnosis was approved: a commit, and what differed from it."""

    head: Hex
    dirty: dict[Path, str]


class Review(TypedDict):
    round: int
    of: Hex
    decision: Decision
    message: Prose
    runs: list[RunId]
    base: NotRequired[Base]
    partial: NotRequired[bool]
    trial: NotRequired[Trial]
    rollback: NotRequired[Rollback]


class Cost(TypedDict):
    round: int
    signals: list[Signal]
    message: Prose


class FileChange(TypedDict):
    path: Path
    old: Entry | None
    new: Entry | None
    added: int | None  # lines; None for a binary file
    removed: int | None


class Attempt(TypedDict):
    round: int
    message: Prose
    files: list[FileChange]
    patch: Stored
    exact: NotRequired[Stored]  # files of which a filter lets the patch hold only a part
    runs: list[RunId]
    named: list[Path]
    also: list[Path]  # tests that are committed whole, with what they held before the fix
    source: list[Path]  # judges that were declared to be at fault
    tests: NotRequired[list[Path]]  # declared to be tests, whatever they look like
    left_out: list[str]
    trial: NotRequired[Trial]


class Retract(TypedDict):
    round: int
    message: Prose
    attempt: NotRequired[int]
    patch: NotRequired[Stored]  # the edits that were rolled back
    rollback: NotRequired[Rollback]


class Stale(TypedDict):
    round: int
    of: Hex
    paths: list[str]


class Rank(TypedDict):
    order: list[int]
    message: Prose
    next: int | None
    escalation: list[Impasse]
    recommendation: NotRequired[Prose]  # what the user should do about it


class Close(TypedDict):
    ending: Ending
    message: Prose
    monitoring: Prose
    runs: list[RunId]
    trial: NotRequired[Trial]  # of the whole branch
    head: NotRequired[Hex]  # the commit that held that tree
    source: NotRequired[list[Path]]  # judges that were declared to be at fault at closing
    edited: NotRequired[list[Path]]  # for explained: the source that commits made by hand have changed


class Moment(TypedDict):
    phase: Phase
    event: Hex


class Carry(TypedDict):
    """A round from the other side of a merge, under a fresh number."""

    round: int
    hypothesis: int
    origin: Hex
    claim: Prose
    criterion: Prose
    status: Status
    story: list[Moment]


class Reconcile(TypedDict):
    message: Prose


KINDS = {
    "start": EventSpec(Start),
    "resume": EventSpec(Resume, is_any_time=True),
    "frame": EventSpec(Frame),
    "add": EventSpec(Add),
    "revise": EventSpec(Revise),
    "round": EventSpec(Open, ends_turn="orchestrator"),
    "decide": EventSpec(Decide, is_users=True),
    "run": EventSpec(Run),
    "proof": EventSpec(Proof),
    "withhold": EventSpec(Withhold, is_any_time=True),
    "withdraw": EventSpec(Withdraw),
    "waive": EventSpec(Waive, is_users=True),
    "verdict": EventSpec(Verdict, ends_turn="diagnostician"),
    "review": EventSpec(Review, ends_turn="reviewer"),
    "cost": EventSpec(Cost, ends_turn="diagnostician"),
    "attempt": EventSpec(Attempt, ends_turn="diagnostician"),
    "retract": EventSpec(Retract, ends_turn="diagnostician"),
    "stale": EventSpec(Stale, is_any_time=True),
    "rank": EventSpec(Rank, ends_turn="orchestrator"),
    "close": EventSpec(Close, ends_turn="orchestrator"),
    "carry": EventSpec(Carry, is_any_time=True),
    "reconcile": EventSpec(Reconcile, is_any_time=True),
}
