"""Measure a failure, and ask one question after another, the cheapest first, until a cause is confirmed.

A failure that has shown in every run is taken to be steady, so that one run answers a question. That guess leads
to no false cause, since each needs a trial. At the first sign against it, the questions are asked again, of more runs.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from libhypo.errors import first_few
from libhypo.experiments.lab import Lab, Version
from libhypo.experiments.why.difference import Difference, difference
from libhypo.experiments.why.examiner import HERE, Examiner, Excluded, Finding, Kind, Reply, Unsettled
from libhypo.experiments.why.origins import Origins
from libhypo.experiments.why.seeds import Seeds
from libhypo.experiments.why.surroundings import Surroundings
from libhypo.git.objects import Change
from libhypo.runs.results import FAILURES
from libhypo.runs.strategy import Sample
from libhypo.search.contrast import RISK
from libhypo.search.rates import Counts
from libhypo.search.search import BASELINE_REDS
from libhypo.search.sets import Misled
from libhypo.source.model import Source
from libhypo.views.runs import REASONS

_FLAKY_REDS = 5  # from which a rate is told
_STEADY_REDS = 15  # in a row, after which no seed is sought; half as many do where other runs have failed too
_PATIENCE, _FEWEST = 60_000, 5  # milliseconds for runs that only watch for a rare outcome, and the fewest of those
_PAIR: tuple[Kind, Kind] = "environment", "commit"
_QUIET = 90  # runs
_OUTPUTS = 3  # of each outcome, that are compared


class Explanation(NamedTuple):
    result: Literal["found", "no-change", "undecided"]
    kind: Kind | Literal["passes", "broken", "unknown"]
    summary: str
    hint: str = ""
    findings: Sequence[Finding] = ()  # the deepest last
    excluded: Mapping[Kind, Excluded] = {}
    unsettled: Mapping[Kind, Unsettled] = {}
    difference: Difference | None = None
    confidence: float = 0
    candidates: Sequence[str] = ()  # the commits that are left, if the search among them was cut short

    @property
    def decisive(self) -> Version | None:
        return self.findings[-1].version if self.findings else None


class Inquiry:
    """`code` is the source of the user's checkout, less the edits to the `unread` paths. See `Origins` for the rest."""

    def __init__(
        self,
        lab: Lab,
        code: Source,
        edits: Sequence[Change],
        test_edits: Sequence[Change],
        good: str | None = None,
        unread: Sequence[str] = (),
    ) -> None:
        self._lab, self._examiner, self._head = lab, (examiner := Examiner(lab)), code.commit
        self._around, self._origins = (
            Surroundings(examiner, code),
            Origins(examiner, code.commit, edits, test_edits, good),
        )
        self._unread = unread
        self._replies: dict[Kind, Reply] = {}
        self._samples: dict[bool, list[Sample]] = {True: [], False: []}  # red ones, and green ones
        self._key, lab.announces = lab.key(HERE), False

    @property
    def rate(self) -> Counts:
        """The runs of the command as it was given."""
        outcomes = self._lab.outcomes.get(self._key, [])
        return Counts(outcomes.count("red"), len(outcomes) - outcomes.count("broken"))

    def run(self) -> Explanation:
        lab, examiner = self._lab, self._examiner
        examiner.ask("does it fail?")
        self._measure(1, 1)
        if not lab.reds and not examiner.is_declared:
            self._measure(1, self._affordable(lab.tries) - 1)
        if not lab.reds:
            runs = self.rate.bad_runs
            return Explanation(
                "no-change", "passes", f"it does not fail, in {runs} of {runs} runs", "for a rarer failure: --repeat N"
            )
        examiner.ask("does it fail every time?")
        self._watch_for_green(BASELINE_REDS)
        is_steady = examiner.rate.bad_reds == examiner.rate.bad_runs
        while True:
            try:
                self._ask_all(is_steady)
            except Misled:
                if lab.is_steady:  # no run that was believed stands
                    self._replies = {kind: reply for kind, reply in self._replies.items() if kind == "seed"}
                    examiner.bad = HERE
                lab.pinned, is_steady = {}, False
            else:
                stopped = f"it has stopped failing: the last {_QUIET} runs passed"
                return self._explanation(stopped if self._has_stopped else "no cause was found", "")

    def so_far(self, why: str, hint: str) -> Explanation:
        """Return what is known of an inquiry that was cut short."""
        if not self._lab.reds and self._lab.last_broken:
            return Explanation("undecided", "broken", self._lab.last_broken, hint)
        lead, bisector = self._examiner.lead, self._origins.under_way
        if commits := bisector.so_far(why, hint).candidates if bisector else ():
            self._replies["commit"] = Unsettled(f"{len(commits)} are left, {commits[0][:12]} to {commits[-1][:12]}")
        found = self._explanation(f"{why} before {f'{lead} was confirmed' if lead else 'a cause was found'}", hint)
        return found._replace(candidates=commits)

    @property
    def _has_stopped(self) -> bool:
        """Whether it failed at once, and then for good no more, as in an outage or with a cold cache."""
        outcomes = self._lab.outcomes[self._key]
        return outcomes[:2] == ["red"] * 2 and outcomes[-_QUIET:] == ["green"] * _QUIET

    def _affordable(self, runs: int) -> int:
        """Return how many of these runs are worth their time, unless the user has said so."""
        ms = sum(int(str(row["ms"])) for row in self._lab.rows[:1])
        return runs if "repeat" in self._lab.bench.framing else min(runs, max(_FEWEST, _PATIENCE // max(1, ms)))

    def _measure(self, reds: int, tries: int) -> None:
        """Run the command as it was given, until it has failed so many more times."""
        samples: list[Sample] = []
        known = len(self._lab.outcomes.get(self._key, ()))
        with self._lab.watching(samples.append):
            self._lab.baseline(HERE, reds, tries)
        for sample, outcome in zip(samples, self._lab.outcomes.get(self._key, [])[known:], strict=False):
            if outcome != "broken" and len(kept := self._samples[outcome == "red"]) < _OUTPUTS:
                kept.append(sample)
        self._examiner.rate = self.rate

    def _watch_for_green(self, reds: int) -> bool:
        """Run it until it has failed so often in all. Return whether it has passed."""
        while not self._examiner.is_declared and self.rate.bad_reds == self.rate.bad_runs:
            if (due := min(reds - len(self._lab.outcomes[self._key]), self._lab.bench.jobs)) <= 0:
                break
            self._measure(due, due)
        return self.rate.bad_reds < self.rate.bad_runs

    def _ask_all(self, is_steady: bool) -> None:
        lab, examiner, replies = self._lab, self._examiner, self._replies
        if not is_steady and "seed" not in replies:
            examiner.take_as(False)
            examiner.ask("how often does it fail?")
            if self._watch_for_green(self._affordable(_STEADY_REDS)):
                self._measure(max(1, _FLAKY_REDS - self.rate.bad_reds), lab.tries)
                if self._has_stopped:
                    return
                examiner.ask("does it come and go with a seed?")
                replies["seed"] = (seeds := Seeds(examiner, bool(self._victim))).reply()
                lab.pinned = seeds.pinned
        examiner.take_as(is_steady or bool(lab.pinned))
        for kind, question in self._questions():
            if not isinstance(replies.get(kind), Excluded) and (kind != "ignored-files" or not examiner.bad.source):
                replies[kind] = question()
                if isinstance(replies[kind], Finding):
                    return
        if examiner.bad.source and self._head and (finding := self._origins.test_edits()):
            replies["edits"] = finding
            return
        examiner.recheck(reply.witness for reply in replies.values() if isinstance(reply, Excluded))
        if is_steady and self._watch_for_green(self._affordable(_STEADY_REDS // 2)):
            raise Misled
        self._ask_of_both()

    def _ask_of_both(self) -> None:
        """Rule out neither the environment nor the commits, if it passes only without both."""
        plain, old = (getattr(self._replies[kind], "witness", None) for kind in _PAIR)
        if plain and old and self._examiner.fails(old._replace(env=plain.env)) is False:
            reason = "it passes only with old code and a plain environment together, so each may be enough"
            unset = "".join(f"-u {name} " for name, value in plain.env.items() if value is None)
            hint = f"to find the commit: env {unset}git hypo why -- COMMAND"
            self._replies |= dict.fromkeys(_PAIR, Unsettled(reason, hint))

    def _questions(self) -> Iterator[tuple[Kind, Callable[[], Reply]]]:
        yield "ignored-files", self._around.ignored_files
        yield "edits", lambda: self._of_other_code(self._origins.edits)
        yield "test-order", lambda: self._around.test_order(self._victim, self._samples[True][0].result.results.ran)
        yield "environment", self._around.environment
        edits = self._replies["edits"]
        is_head_bad = isinstance(edits, Excluded) or edits == self._blind_spot
        yield "commit", lambda: self._of_other_code(self._origins.commit) if is_head_bad else edits

    @property
    def _blind_spot(self) -> Unsettled | None:
        """Why a failure of other code may not rule that code out."""
        reason = f"the edits in {first_few(self._unread)} are not searched"
        return Unsettled(reason, "for a submodule, run this inside it") if self._unread else self._around.blind_spot

    def _of_other_code(self, question: Callable[[], Reply]) -> Reply:
        if not self._head:
            return Unsettled("there is no commit yet")
        if not self._examiner.bad.source:
            return Unsettled("it fails only in this checkout, so no other code can be tried")
        reply = question()
        return self._blind_spot or reply if isinstance(reply, Excluded) else reply

    @property
    def _victim(self) -> str:
        """The first test of pytest that fails, and is still chased."""
        failed = (test.name for sample in self._samples[True] for test in sample.result.results.having(*FAILURES))
        return next((name for name in failed if re.match(r"[^:]+\.py::", name) and self._lab.chased.has(name)), "")

    def _explanation(self, summary: str, hint: str) -> Explanation:
        replies, (reds, runs, *_) = dict(self._replies), self.rate
        findings = sorted(
            (one for one in replies.values() if isinstance(one, Finding)), key=lambda one: one.kind != "seed"
        )
        if reds == runs > 1 and (findings or not hint):
            replies.setdefault("seed", Excluded("it failed in every run"))
        ordered = {kind: replies[kind] for kind in get_args(Kind) if kind in replies}
        outputs = [list(map(self._lab.bench.transcript, self._samples[is_red])) for is_red in (True, False)]
        found = Explanation(
            "undecided",
            "unknown",
            summary,
            hint,
            findings,
            {kind: reply for kind, reply in ordered.items() if isinstance(reply, Excluded)},
            {kind: reply for kind, reply in ordered.items() if isinstance(reply, Unsettled)},
            difference(*outputs) if all(outputs) else None,
        )
        if findings:
            confidence = 0 if self._examiner.is_declared else 1 - RISK
            return found._replace(
                result="found", kind=findings[-1].kind, summary=findings[-1].subject, confidence=confidence
            )
        first = self._samples[True][0].result if self._samples[True] else None
        if first and first.outcome == "broken" and first.reason not in ("timeout", "killed") and not hint:
            return found._replace(
                kind="broken", summary=f"{REASONS.get(first.reason, first.reason)}: {self._lab.failure}"
            )
        return found
