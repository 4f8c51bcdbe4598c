"""Put questions to a lab, and let no cause pass until a trial of its own has confirmed it."""

from collections.abc import Iterable, Sequence
from functools import partial
from random import getrandbits
from typing import Any, Literal, NamedTuple

from libhypo.errors import first_few
from libhypo.experiments.bisect import Undoing
from libhypo.experiments.isolate import Cause, Isolation, Isolator
from libhypo.experiments.lab import Lab, Version
from libhypo.protocol.events import Check, Outcome
from libhypo.search.contrast import Contrast
from libhypo.search.rates import Counts
from libhypo.search.search import CHECKOUTS, Baseline
from libhypo.search.sets import Misled, each_left_out

Kind = Literal["edits", "ignored-files", "test-order", "environment", "seed", "commit"]
HERE = Version("this checkout")
_RECHECKS = 2
_CONFIDENCE = 0.95  # of an answer that is no finding yet


class Finding(NamedTuple):
    kind: Kind
    subject: str  # the cause, in a few words
    trial: Counts  # with the cause, and without it
    failure: str  # as the trial showed it
    version: Version | None = None  # that has the cause, if a record can name it
    causes: Sequence[Cause] = ()
    patch: bytes = b""
    check: Check | None = None  # that shows the failure, if it is not the command itself
    commits: Sequence[str] = ()  # one, unless broken commits hide which
    undoing: Undoing | None = None
    remark: str = ""


class Excluded(NamedTuple):
    evidence: str
    witness: Version | None = None  # that lacks this kind of cause, and fails


class Unsettled(NamedTuple):
    reason: str
    hint: str = ""


Reply = Finding | Excluded | Unsettled


def _described(cause: Cause) -> str:
    if cause.facts.get("imported"):
        return f"importing {cause.name}"
    return cause.name + " (which is not set)" * (cause.facts.get("state") == "unset")


class Examiner:
    """While the lab is steady, each run is believed. That is a guess unless the user has declared it."""

    def __init__(self, lab: Lab) -> None:
        self.lab, self.is_declared = lab, lab.is_steady
        self.bad = HERE  # or a scratch checkout that fails as it does
        self.rate = Counts()  # of the command as it was given
        self.lead = ""  # a cause that awaits its trial
        self._lost, self._second_chances = 0, 1

    def ask(self, question: str) -> None:
        self.lab.bench.project.listener.asking(question)

    def take_as(self, is_steady: bool) -> None:
        """Choose between a search that believes each run and one that weighs them."""
        lab, (reds, runs, *_) = self.lab, self.rate
        lab.is_steady, lab.counts = is_steady, Counts(reds, reds) if is_steady else self.rate
        if not is_steady and reds == runs:  # only other versions have shown that it comes and goes
            lab.counts = Counts(reds, runs + 1)
        lab.bench.pool.builds = 1 if is_steady else CHECKOUTS

    def once(self, version: Version) -> Outcome:
        """Run a version anew."""
        with self.lab.watching(id):
            self.lab.play(Baseline(1, 1), lambda _: version)
        return self.lab.outcomes[self.lab.key(version)][-1]

    def fails(self, version: Version) -> bool | None:
        """Return whether a version fails as the bad one does, or None if it is broken."""
        return self.lab.fails(version, self.bad, self.lab.counts, _CONFIDENCE)

    def _fails_anew(self, version: Version) -> bool | None:
        with self.lab.watching(id):
            return self.fails(version)

    def trial(self, with_it: Version, without: Version, is_steady: bool) -> Counts | None:
        """Return the runs of a trial, if they show the cause. They are new, and use no build of other code."""
        lab, contrast = self.lab, Contrast(is_steady, self.rate, partial(getrandbits, 1), self._lost)
        kept, lab.keeps_builds = lab.keeps_builds, False
        with lab.watching(id):
            lab.play(contrast, (without, with_it).__getitem__)
        lab.keeps_builds = kept
        self._lost += contrast.verdict != "cause"
        return contrast.counts if contrast.verdict == "cause" else None

    def doubt(self, reason: str) -> Unsettled:
        """Give up a lead. Chance may have led there, above all if runs were believed, so it is worth another search."""
        self.lead = ""
        if not self.is_declared and (self.lab.is_steady or self._second_chances):
            self._second_chances -= not self.lab.is_steady
            raise Misled
        return Unsettled(reason)

    def recheck(self, witnesses: Iterable[Version | None]) -> None:
        """Run again the versions whose one red run was believed. They may fail only at times."""
        if self.lab.is_steady and not self.is_declared:
            self.ask("does what was ruled out hold?")
            if "green" in (self.once(version) for version in witnesses if version for _ in range(_RECHECKS)):
                raise Misled

    def confirm(self, lead: str, with_it: Version, without: Version) -> Counts | None:
        """Put a cause to its trial. That has no fixed seed, since any change may alter what one seed brings."""
        lab, self.lead = self.lab, lead
        if self.is_declared:
            return Counts(1, 1, 0, 1) if self.fails(with_it) and self.fails(without) is False else None
        self.ask(f"is it really {lead}?")
        pinned, lab.pinned = lab.pinned, {}
        trial = self.trial(with_it, without, lab.is_steady and not pinned)
        lab.pinned, self.lead = pinned, ""
        return trial

    def isolate(self, kind: Kind, isolator: Isolator[Any]) -> Finding | Unsettled:
        """Find the items that make the difference, where it fails with all of them and passes with none."""
        self.ask(f"which of the {isolator.noun}?")
        found = isolator.search()
        return self.confirmed(kind, isolator, found) if found.result == "found" else self.doubt(found.summary)

    def confirmed(
        self, kind: Kind, isolator: Isolator[Any], found: Isolation, beside: Sequence[object] = ()
    ) -> Finding | Unsettled:
        """Confirm what an isolator has found, against a run with only the items `beside` it."""
        causes = [cause for cause in found.causes if not cause.is_support] or found.causes
        chosen, subject = isolator.chosen, first_few(list(map(_described, causes)), 3)
        less = map(isolator.version, each_left_out(chosen))
        if not self.is_declared and len(chosen) > 1 and any(map(self._fails_anew, less)):
            return self.doubt(f"it fails with only a part of {subject}")
        if not (trial := self.confirm(subject, isolator.version(chosen), isolator.version(beside))):
            return self.doubt(f"{subject} did not hold up in a trial")
        patch = found.output if isolator.noun == "hunks" else b""
        return Finding(kind, subject, trial, self.lab.last_red, found.decisive, found.causes, patch, found.check)
