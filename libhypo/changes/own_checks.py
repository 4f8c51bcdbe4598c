"""Run a change's own checks in clean checkouts. Where one does not turn green there, find out why."""

import os
from collections.abc import Sequence
from itertools import islice

from libhypo.changes.contrast import Contrast, contrast, fails, look
from libhypo.changes.sides import Pair, Sides
from libhypo.changes.terms import Flaw, Scope, Tally
from libhypo.disk.paths import files_in
from libhypo.errors import first_few
from libhypo.evidence.bench import Bench, Measurement
from libhypo.evidence.check_files import named_files
from libhypo.git.objects import Overlay
from libhypo.git.worktrees import ignored_paths
from libhypo.protocol.earlier_runs import is_unlike_in_scratch, standing_red
from libhypo.protocol.events import Control
from libhypo.protocol.evidence import command_key
from libhypo.protocol.requirements import Requirement
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_dependency, is_scrap, is_under
from libhypo.subsets import fewest
from libhypo.views.runs import command_text

_CALLS_NOTHING = ("typo", "setup", "cannot-start", "no-tests", "runner", "unstarted", "test-lost")
_IGNORED_SEEN, _IGNORED_LENT = 20_000, 32 << 20  # files, and bytes


class OwnChecks:
    """`green` has the checks that passed in a clean checkout, and `shown` those that also failed without the change."""

    def __init__(
        self, bench: Bench, sides: Sides, scope: Scope, tally: Tally, requirements: Sequence[Requirement]
    ) -> None:
        self._bench, self._sides, self._scope, self._tally = bench, sides, scope, tally
        self._is_unlike = any(is_unlike_in_scratch(bench.events, one.check) for one in requirements)
        self._has_failed = False
        self.green: list[tuple[Requirement, Pair]] = []
        self.shown: list[Requirement] = []
        self._unshown: list[tuple[Requirement, list[Measurement]]] = []
        self._retiring: list[tuple[Requirement, Measurement]] = []
        self._notes: list[tuple[Measurement, Control]] = []
        self._met: dict[object, Contrast] = {}  # for a command that has two roles

    def run(self, requirement: Requirement, tests: Overlay, pair: Pair | None = None) -> bool:
        """Run and record a check, and return whether it is green. `tests` are the change's, for the old code."""
        bench, pair = self._bench, pair or self._pair(requirement, tests)
        first = found = self._met.get(self._key(requirement, pair)) or contrast(bench, requirement, pair)
        is_cited = False
        try:
            is_lost = self._has_failed and first.new[-1].outcome == "red"  # no explanation could save the change
            if not (first.is_green or is_lost) or (first.is_green and self._passes_without(requirement, first)):
                pair, found = self._explained(requirement, pair, first)
            is_cited = found is first and not self._tally.flaw
        finally:
            if is_cited:
                self._record(requirement, first)
            else:
                self._notes[:0] = [*((one, "new") for one in first.new), *((one, "old") for one in first.old)]
            while self._notes:
                bench.note(*self._notes.pop(0))
        if self._tally.flaw:
            return False
        if found is not first:
            self._record(requirement, found)
        if found.is_green and found.is_shown and "metric" not in requirement.check and requirement.expect != "new-test":
            cited = zip([*found.new, *found.old], self._tally.runs[-2:], strict=True)
            new, old = (one.having(reused=event.id) for one, event in cited)
            self._met[self._key(requirement, pair)] = Contrast([new], [old], True)
        return self._is_met(requirement, pair, found)

    def _key(self, requirement: Requirement, pair: Pair) -> object:
        check = requirement.check
        return command_key(check), check.get("expect"), requirement.expect, *map(self._bench.tree, pair)

    def _pair(self, requirement: Requirement, tests: Overlay) -> Pair:
        """Return the two sides. A probe brings the scripts that it names, where git has never had them."""
        spare, earlier = self._sides.spare, self._sides.earlier
        named = named_files(self._bench.project, requirement.check) if requirement.stands_in and spare else ()
        old, new = self._sides.pair([path for path in spare if path in named and not earlier[path].old])
        return Pair(old.laid(tests) if requirement.travels else old, new)

    @staticmethod
    def _passes_without(requirement: Requirement, found: Contrast) -> bool:
        return requirement.expect == "turns-green" and not any(fails(requirement, one) for one in found.old)

    def _record(self, requirement: Requirement, found: Contrast) -> None:
        bench, last = self._bench, found.new[-1]
        if requirement.stands_in and last.outcome == "broken" and last.run["reason"] in _CALLS_NOTHING:
            self._retiring.append((requirement, last))
            return
        is_control = found.is_green and found.is_shown
        if found.is_green and found.old and not is_control and requirement.expect != "improves":
            self._unshown.append((requirement, found.old))
        elif not is_control and requirement.expect != "improves":
            self._notes[:0] = [(one, "old") for one in found.old]
        self._tally.runs += (bench.record(one.having(check=requirement.check), requirement.role) for one in found.new)
        if is_control or requirement.expect == "improves":
            self._tally.runs += (
                bench.record(one.having(check=requirement.check), requirement.old_role) for one in found.old
            )

    def _is_met(self, requirement: Requirement, pair: Pair, found: Contrast) -> bool:
        bench, last = self._bench, found.new[-1]
        if not found.is_green:
            is_retiring = any(one is last for _, one in self._retiring)
            self._has_failed |= last.outcome == "red" and not requirement.is_optional
            return is_retiring or (requirement.is_optional and all(one.outcome != "broken" for one in found.new))
        in_scratch, others = "scratch" in last.run, self._sides.candidate.others
        places = [(last.run.get("tree", ""), in_scratch)]
        if (self._sides.spare or others) and (self._scope.is_kept or not others):  # the worktree's own reds count too
            places.append((bench.tree(self._sides.full.new.apply(others)), False))
        checks = (requirement.check, *requirement.replaces)
        reds = (standing_red(bench.events, one, *place) for one in checks for place in places)
        if red := next(filter(None, reds), None):
            self._tally.flaw = Flaw("red-stands", run=red)
            return False
        if in_scratch:
            self.green.append((requirement, pair))
        if found.is_shown:
            self.shown.append(requirement)
        return found.is_shown or requirement.expect != "improves"

    def _look(self, requirement: Requirement, source: Source | None, control: Control) -> Measurement:
        self._notes.append((found := look(self._bench, requirement, source), control))
        return found

    def _passes(self, requirement: Requirement, source: Source, control: Control) -> bool:
        return self._look(requirement, source, control).outcome == "green"

    def _explained(self, requirement: Requirement, pair: Pair, found: Contrast) -> tuple[Pair, Contrast]:
        """Return the runs to go by. The worktree has more than a clean checkout: try that, a kind at a time."""
        sides, others = self._sides, self._sides.candidate.others

        def works(both: Pair) -> bool:
            return self._passes(requirement, both.new, "uncommitted") and (
                not found.is_green or fails(requirement, self._look(requirement, both.old, "uncommitted"))
            )

        def was_luck() -> bool:
            return not found.is_green and self._passes(requirement, pair.new, "new")

        if sides.spare and pair != sides.full:
            self._bench.project.listener.notice(
                f"finding out whether it needs the uncommitted {first_few(sides.spare)}"
            )
            if works(sides.full):
                if was_luck():
                    return pair, found
                if requirement.stands_in:
                    return sides.full, contrast(self._bench, requirement, sides.full)
                raise sides.take(works)
        if others and not found.is_green and self._passes(requirement, sides.full.new.apply(others), "uncommitted"):
            if not (was_luck() or self._scope.is_judged_alone):
                edits = {change.path: change.new for change in others}
                self._tally.flaw = Flaw("needs-left-out", self._fewest(requirement, edits, "uncommitted"))
            return pair, found
        is_scratch_fit = found.is_green and not self._is_unlike  # then the worktree could only add the others' faults
        if not self._bench.has_worktree or requirement.expect == "improves" or (others and is_scratch_fit):
            return pair, found
        there = look(self._bench, requirement, None, requirement.tries if found.is_green else requirement.clean_runs)
        if there.outcome != "green":
            if found.is_green or (there.outcome, found.new[-1].outcome) == ("red", "broken"):
                return pair, Contrast([there], [])
        elif not found.is_green and not was_luck() and not self._needs_ignored(requirement, pair):
            self._tally.doubt(
                "no-scratch", command_text(requirement.check["command"]), *found.new[-1].run.get("missing", ())
            )
            return pair, Contrast([there], [])
        self._notes.append((there, "worktree"))
        return pair, found

    def _fewest(self, requirement: Requirement, entries: Overlay, control: Control) -> list[str]:
        def suffices(paths: Sequence[str]) -> bool:
            return self._passes(requirement, self._sides.full.new.laid({p: entries[p] for p in paths}), control)

        return fewest(suffices, [], sorted(entries))

    def _needs_ignored(self, requirement: Requirement, pair: Pair) -> bool:
        """Whether ignored files that have changed since the base make it pass, where the old code runs without them."""
        store = self._bench.store
        if self._is_unlike or not (since := self._sides.candidate.base.saved_at(store)):
            return False
        folders = (p for p in ignored_paths(store.checkout) if not is_dependency(p) and not is_under(p, store.links))
        files = islice(
            (name for path in folders if not is_scrap(path) for name in files_in(store.root, path)), _IGNORED_SEEN
        )
        facts = {path: os.lstat(store.checkout.path(path)) for path in files if not is_scrap(path)}
        changed = [path for path in facts if facts[path].st_ctime_ns >= since and not is_under(path, store.records)]
        if not changed or sum(facts[path].st_size for path in changed) > _IGNORED_LENT:
            return False
        entries = store.on_disk(changed)
        if self._look(requirement, pair.old, "old").outcome == "broken" or not entries:
            return False
        if self._passes(requirement, self._sides.full.new.laid(entries), "ignored"):
            self._tally.flaw = Flaw("needs-ignored", self._fewest(requirement, entries, "ignored"))
        return bool(self._tally.flaw)

    def conclude(self, is_met: bool) -> bool:
        """Record what had to wait for the other checks, and return whether a change that `is_met` so far stands."""
        bench, tally = self._bench, self._tally
        is_replaced = self._scope.is_kept or any(not one.stands_in for one in self.shown)
        for requirement, found in self._retiring:
            tally.runs.append(bench.record(found.having(reason="retired") if is_replaced else found))
            tally.risk("probe-retired", command_text(requirement.check["command"]))
        olds = [one for _, some in self._unshown for one in some]
        if (
            is_met
            and not (self.shown or tally.doubts or self._scope.is_kept)
            and any(one.outcome != "broken" for one in olds)
        ):
            if any(one.outcome == "red" for one in olds):
                tally.flaw = Flaw("within-noise")
            elif not self._is_unlike:
                tally.flaw = Flaw("passes-without")
        for requirement, some in self._unshown:
            if tally.flaw:
                tally.runs += (bench.record(one, requirement.old_role) for one in some)
                continue
            for one in some:
                bench.note(one, "old")
            if requirement.is_the_problem or not self.shown or self._scope.is_kept:
                tally.doubt("no-control", command_text(requirement.check["command"]))
        return is_met and not tally.flaw and (is_replaced or not self._retiring)
