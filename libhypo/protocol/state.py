"""What the events of a topic add up to."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar, cast

from libhypo.errors import RESTORE, Damaged, UsageError
from libhypo.protocol.events import Check, Ending, Event, Framing, Impasse, Phase, Status, Stored, Traits
from libhypo.protocol.ids import node_name, parse_hypothesis

Model = TypeVar("Model")
BETWEEN_ROUNDS = ("ready", "escalation")
IN_ROUND = ("checkpoint", "diagnosis", "diagnosis-review", "repair", "cost-gate", "repair-review")
IN_REPAIR = ("repair", "cost-gate", "repair-review")
CONFIRMED = ("confirmed", "fixed", "deferred", "fix-failed")
WEIGHT = {"high": 3, "medium": 2, "low": 1}
DEFAULT_TRAITS: Traits = {"claim": "", "criterion": "", "likelihood": "medium", "cost": "medium", "gain": "medium"}


class Hypothesis:
    def __init__(self, number: int, traits: Traits, origin: str) -> None:
        self.number, self.origin = number, origin
        self.traits: Traits = DEFAULT_TRAITS | traits
        self.status: Status = "pending"
        self.rounds: list[Round] = []

    @property
    def id(self) -> str:
        return f"H{self.number}"

    @property
    def claim(self) -> str:
        return self.traits["claim"]

    @property
    def criterion(self) -> str:
        """Return the criterion, or else what the hypothesis predicts."""
        return self.traits["criterion"] or self.traits.get("predicts", "")

    @property
    def priority(self) -> float:
        return WEIGHT[self.traits["gain"]] / WEIGHT[self.traits["cost"]]


class Round:
    """One hypothesis under test. The claim and criterion are as they stood when it opened."""

    def __init__(self, number: int, hypothesis: Hypothesis, opening: Event, claim: str, criterion: str) -> None:
        self.number, self.hypothesis, self.opening = number, hypothesis, opening
        self.claim, self.criterion = claim, criterion
        self.origin = opening.id
        self.events: list[tuple[Phase, Event]] = []  # each event, with the phase in which it happened
        self.check: Check | None = None
        self.probes: list[Event] = []  # the runs that count towards the verdict
        self.verdict: Event | None = None
        self.diagnosis: Event | None = None  # the approval of the diagnosis
        self.attempts: list[Event] = []
        self.failed: list[tuple[int, Event]] = []  # (attempt number, the review that failed it)
        self.fix: Event | None = None  # the approval of the fix
        self.accepted: set[str] = set()  # cost signals that the user has said yes to
        self.raised: list[str] = []
        self.retracted = False

    @property
    def name(self) -> str:
        return node_name(self.number, self.hypothesis.number)

    @property
    def strikes(self) -> int:
        return len(self.failed)

    @property
    def deferred_patch(self) -> str:
        """Return the archive of the edits that were rolled back when the fix was last deferred, if there were any."""
        rollbacks = [event.data["rollback"] for event in self.of_kind("decide") if "rollback" in event.data]
        return str(rollbacks[-1]["archives"][0]["path"]) if rollbacks and rollbacks[-1]["archives"] else ""

    def of_kind(self, kind: str) -> list[Event]:
        return [event for _, event in self.events if event.kind == kind]

    def runs(self, role: str) -> list[Event]:
        return [event for event in self.of_kind("run") if event.data["role"] == role]


class BoardChange(NamedTuple):
    hypothesis: int  # 0 for the framing
    what: str  # "added", "revised", or the new status
    text: str


class LogEntry(NamedTuple):
    """One entry of the log. It holds copies, so that later events cannot change how it reads."""

    event: Event
    round: Round | None
    changes: tuple[BoardChange, ...] = ()
    next_claim: str = ""


class State:
    def __init__(self, start: Event) -> None:
        self.start = self.last = start
        self.name: str = start.data["topic"]
        self.branch: str = start.data["branch"]
        self.solo: bool = start.data["solo"]
        self.autonomous: bool = start.data["autonomous"]
        self.framing: Framing = start.data["framing"]
        self.phase: Phase = "ready"
        self.ending: Ending | None = None
        self.resume_phase: Phase = "ready"
        self.hypotheses: dict[int, Hypothesis] = {}
        self.pending: set[int] = set()
        self.pinned: list[int] = []
        self.rounds: dict[int, Round] = {}
        self.round: Round | None = None  # the open round, else the last one
        self.last_round = 0
        self.baseline: Event | None = None
        self.outside: list[Event] = []  # runs and proofs that belong to no round
        self.log: list[LogEntry] = []
        self.changes: list[BoardChange] = []  # since the last B entry
        self.fixes: list[Round] = []
        self.has_recurred = False  # the symptom has returned since the last fix, or the solved topic was reopened
        self.waived: set[str] = set()  # red runs that the user has withdrawn
        self.failures: set[int] = set()  # hypotheses that are fix-failed
        self.regressions: set[int] = set()  # rounds in which a fix broke the suite
        self.acknowledged = (0, 0)  # how many of those two the user has already decided on
        self.impasses: list[Impasse] = []
        self.events: dict[str, Event] = {start.id: start}
        self.files: dict[str, Stored] = {}
        self.capability_events: dict[str, list[Event]] = {}  # by the prefix of their kind
        self.fields = {key for key, value in self.framing.items() if value}  # of the framing and of hypotheses
        self._models: dict[str, tuple[Event, int, Any]] = {}

    def events_of(self, package: str) -> list[Event]:
        return self.capability_events.get(package, [])

    def model(self, package: str, fold: Callable[["State", Model | None, Sequence[Event]], Model]) -> Model:
        """Return what a capability's events add up to. `fold` gets its last result, and its events since then."""
        events = self.events_of(package)
        last, count, model = self._models.pop(package, (None, 0, None))
        if last is not self.last:
            try:
                model = fold(self, model, events[count:])
            except LookupError as error:
                why = f"an event refers to something that is not there ({error})"
                raise Damaged("damaged-ledger", why, RESTORE) from None
        self._models[package] = self.last, len(events), model
        return cast(Model, model)

    @property
    def standing(self) -> str:
        return self.ending or "open"

    @property
    def open_round(self) -> Round | None:
        return self.round if self.phase in IN_ROUND else None

    @property
    def current(self) -> Round:
        """Return the round, where a rule has already shown that there is one."""
        if self.round is None:
            raise LookupError("no round was opened")
        return self.round

    @property
    def filing_round(self) -> int:
        """Return the round under which new runs and proofs are filed; 0 between rounds."""
        return self.current.number if self.phase in (*IN_ROUND, "rerank") else 0

    @property
    def is_fixed(self) -> bool:
        return not self.has_recurred and any(fixed.fix and not fixed.fix.data.get("partial") for fixed in self.fixes)

    @property
    def closing(self) -> Event | None:
        """Return the event that closed the topic, unless it is open."""
        closings = (entry.event for entry in reversed(self.log) if entry.event.kind == "close")
        return next(closings, None) if self.ending else None

    def confirmed_rounds(self) -> list[Round]:
        """Return the rounds whose fix stands, and for each other cause the last round that confirmed it."""
        rounds = set(self.fixes)
        for h in self.hypotheses.values():
            if h.status in ("confirmed", "deferred", "fix-failed") or (
                h.status == "fixed" and rounds.isdisjoint(h.rounds)
            ):
                rounds.update(
                    [one for one in h.rounds if not one.verdict or one.verdict.data["finding"] == "true"][-1:]
                )
        return sorted(rounds, key=lambda round_: round_.number)

    def deferred_rounds(self) -> list[Round]:
        return [round_ for round_ in self.confirmed_rounds() if round_.hypothesis.status == "deferred"]

    def new_impasses(self, pending: int) -> list[Impasse]:
        """Return the reasons to stop and ask the user. Those that they have acknowledged do not count again."""
        found: list[Impasse] = []
        if not pending and not self.is_fixed:
            found.append("nothing-pending")
        if len(self.failures) >= max(2, self.acknowledged[0] + 1):
            found.append("fixes-failed")
        if len(self.regressions) >= max(2, self.acknowledged[1] + 1):
            found.append("regressions")
        return found

    def node(self, round_number: int) -> str:
        return self.rounds[round_number].name if round_number else node_name(0, 0)

    def hypothesis(self, name: str | int) -> Hypothesis:
        number = parse_hypothesis(name)
        if number not in self.hypotheses:
            raise UsageError("no-hypothesis", f"there is no H{number} on the board", "see the ids: git hypo board")
        return self.hypotheses[number]

    def cited(self, data: Any) -> list[Event]:
        """Return the runs that a verdict, review, attempt or closing rests on."""
        return [self.event(run, "run") for run in data["runs"]]

    def event(self, key: str, *kinds: str) -> Event:
        """Return an event that another refers to, and check its kind: a clone's ledger may point anywhere."""
        if self.events[key].kind not in kinds:
            raise LookupError(f"{key} is no {kinds[0]}")
        return self.events[key]

    def ranked(self, pinned: Sequence[int] | None = None) -> list[Hypothesis]:
        """Return the hypotheses in rank order: open ones first, then by pin, priority, likelihood and id."""
        pins = {number: index for index, number in enumerate(self.pinned if pinned is None else pinned)}
        return sorted(
            self.hypotheses.values(),
            key=lambda h: (
                h.status not in ("pending", "confirmed"),
                pins.get(h.number, len(pins)),
                -h.priority,
                -WEIGHT[h.traits["likelihood"]],
                h.number,
            ),
        )

    def queue(self) -> list[Hypothesis]:
        return [hypothesis for hypothesis in self.ranked() if hypothesis.status == "pending"]
