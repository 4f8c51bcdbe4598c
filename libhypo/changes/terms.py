"""What a caller tells `validate` of a change, and what that answers."""

from collections.abc import Collection, Container, Sequence
from typing import Literal, NamedTuple

from libhypo.git.objects import Change, Overlay
from libhypo.protocol.events import Event, Remark, Trial
from libhypo.source.model import Source


class Scope(NamedTuple):
    """What the caller knows of the change."""

    subject: str = ""  # the event that a run of the suite is about
    work: Collection[str] = ()  # paths that may look like judges, and are not to be held to their old selves
    test_paths: Sequence[str] = ()  # paths that are tests, whatever they look like
    owed: Overlay = {}  # approved changes whose commits are still to be made
    takeable: Container[str] = ()  # earlier uncommitted work that may be committed with it, if it needs that
    lendable: Overlay = {}  # more uncommitted work, which may not
    older: Overlay = {}  # the uncommitted work that the topic began with
    needs: Collection[str] = ()  # earlier work that it is known to need
    suite_base: Source | None = None  # what the suite is compared with, if not the code without the change
    defers_suite: bool = False  # a review will compare it; for now it only tries the old judges
    is_kept: bool = False  # it is committed already, so a control that fails costs only the PASS
    finds_risks: bool = False
    hunks: Literal["none", "few", "all"] = "few"  # how many are left out in turn, to find those that no check needs
    is_judged_alone: bool = False  # the edits that it leaves out are other work, and may fail its checks meanwhile


class Flaw(NamedTuple):
    """Why green runs are not the change's doing, or do not count."""

    code: Literal[
        "needs-left-out", "needs-ignored", "passes-without", "within-noise", "test-weakened", "names-new", "red-stands"
    ]
    paths: Sequence[str] = ()
    run: Event | None = None


class Validation(NamedTuple):
    runs: list[Event]  # the evidence, for the caller's event to cite
    trial: Trial
    is_met: bool
    flaw: Flaw | None = None
    broken: Event | None = None  # the run that stopped it, by proving nothing
    needs: Sequence[Change] = ()  # earlier uncommitted work, without which the commit would prove nothing


class Tally:
    """What a trial has found so far."""

    def __init__(self) -> None:
        self.runs: list[Event] = []
        self.flaw: Flaw | None = None
        self.doubts: list[Remark] = []
        self.risks: list[Remark] = []

    def doubt(self, kind: str, *about: str) -> None:
        if (remark := Remark(kind=kind, about=list(about))) not in self.doubts:
            self.doubts.append(remark)

    def risk(self, kind: str, *about: str) -> None:
        self.risks.append(Remark(kind=kind, about=list(about)))
