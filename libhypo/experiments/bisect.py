"""Find the commit that raised the failure rate, and see whether undoing it cures the bad end."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Literal, NamedTuple

from libhypo.errors import Failed, UsageError
from libhypo.experiments.lab import Lab, Version
from libhypo.git.history import (
    COMMIT_LIMIT,
    Commits,
    before,
    first_parents,
    reverting,
    step_back,
    subjects,
    touching_again,
)
from libhypo.git.revisions import shallow_boundary
from libhypo.search.belief import Segment
from libhypo.search.graph import History
from libhypo.search.rates import Counts
from libhypo.search.search import CONFIDENCE, Answer, Search
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_prose

_LOOKS_GOOD = 0.9  # enough to begin a search, which finds out if it was wrong
_SUSPECTS = 3  # later commits that are tried for having mended the failure
_AGAIN = 5  # searches after the first

Undoing = Literal["cures", "does-not-cure", "not-shown"]


class Bisection(NamedTuple):
    result: Literal["found", "range", "no-change", "undecided"]
    summary: str
    hint: str = ""
    candidates: Sequence[str] = ()  # the oldest first
    confidence: float = 0
    undoing: Undoing | None = None
    also: Sequence[str] = ()  # later commits that cause the failure even with the culprit undone
    decisive: Version | None = None


class _Range(NamedTuple):
    """A search, and the code of each commit in it."""

    history: History
    search: Search
    version_of: Callable[[str], Version]


class Bisector:
    """`commits` lead from the good end, if one is known, to the commit `bad`. Its `tests` go where they are absent."""

    stride = 2  # by which each step back is longer than the last
    samples = 0  # of the commits between the steps, if none of those is good

    def __init__(self, lab: Lab, commits: Commits | None, bad: str, tests: Sequence[str] = ()) -> None:
        self._lab, self._store, self.good, self.bad = lab, lab.bench.store, commits.good if commits else None, bad
        self._git, self._tests = self._store.checkout.exact, self._store.reader.committed(bad, tests)
        self._versions: dict[str, Version] = {}
        self._range: _Range | None = None
        self._elsewhere = Counts()
        self.oldest = bad  # of the commits that steps back have found to fail
        self._found: Bisection | None = None  # while it is being checked
        self._first = self._read(commits) if commits else None

    def _history(self, good: str, *options: str) -> History:
        return self._read(Commits(self._git, good, self.bad, *options))

    def _read(self, commits: Commits) -> History:
        good, parents = commits.good, commits.parents()
        if not parents:
            raise UsageError(
                "empty-range",
                f"the bad end {self.bad[:12]} has no commit that the good end {good[:12]} lacks",
                "--good names an older commit, where it passes, and --bad a newer one, where it fails",
            )
        if len(parents) > COMMIT_LIMIT:
            raise UsageError(
                "too-many", f"the range is over the limit of {COMMIT_LIMIT:,} commits", "name a later --good"
            )
        if not any(good in named for named in parents.values()):  # it is on another branch
            good = self._git.ask("merge-base", good, self.bad) or good
        return History(good, self.bad, parents)

    def version(self, commit: str) -> Version:
        """Return a commit, with the tests that it lacks."""
        if commit not in self._versions:
            present = self._store.reader.committed(commit, self._tests)
            absent = {path: entry for path, entry in self._tests.items() if path not in present}
            self._versions[commit] = Version(commit, Source(commit, absent), is_good_end=commit == self.good)
        return self._versions[commit]

    def run(self) -> Bisection:
        lab = self._lab
        if not lab.baseline(self.version(self.bad)):
            hint = (
                "for a rarer failure: --repeat N\nif it fails only with your uncommitted edits: git hypo isolate hunks"
            )
            return Bisection(
                "no-change", f"the bad end does not fail, in {len(lab.rows)} of {len(lab.rows)} runs", hint
            )
        return self.search()

    def search(self, elsewhere: Counts = Counts()) -> Bisection:  # noqa: B008
        """Find the commit, for a failure that the lab knows. The runs from `elsewhere` tell of the bad end's rate."""
        self._elsewhere = elsewhere
        found = self._from_good_end()
        has_doubt = self._lab.distrust_builds()
        found = self._with_undoing(found)
        if has_doubt and found.undoing != "cures":
            again = self._once_more(found)
            if (again.result, again.candidates) != (found.result, found.candidates):
                found = self._with_undoing(again)
        for _ in range(_AGAIN):
            if found.result != "found" or not (later := self._later_cause(found)):
                break
            if later.also:
                return later
            found = later
        return found

    def so_far(self, why: str, hint: str) -> Bisection:
        """Return what is known of a search that was cut short."""
        if self._found or not self._range:
            return self._found or Bisection("undecided", f"{why} before any commit was ruled out", hint)
        numbers, confidence = self._range.search.so_far()
        commits = [self._range.history.ids[number] for number in numbers if number]
        summary = f"{why} with {len(commits)} of {self._range.history.size - 1} commits left"
        return Bisection("undecided", summary + ", if any is the cause" * (0 in numbers), hint, commits, confidence)

    def _from_good_end(self) -> Bisection:
        if self._first and self.good:
            found = self._search(self._first, self.version)
            if found.result != "no-change" or self._first.ids[0] == self.good or self._fails(self.good) is not False:
                return found
            self._notice("it fails where the good end's branch left this one, so the search goes further back")
            return self._stepping_back(self._first.ids[0])
        return self._stepping_back(self.bad)

    def _stepping_back(self, start: str) -> Bisection:
        """Lengthen the steps until a commit is good. Where the old ones are broken, search from the first of those."""
        last, broken, failing = start, "", 0
        for steps in (self.stride**power for power in count()):
            if (commit := step_back(self._git, start, steps)) == last:
                break
            is_oldest = step_back(self._git, last := commit, 1) == commit  # no later step makes up for a mistake there
            fails, found = self._try_as_good(commit, CONFIDENCE if is_oldest else _LOOKS_GOOD)
            if found:
                return found
            broken, failing = (broken or commit, failing) if fails is None else ("", steps)
        if not broken:
            self._require_history([last])
        for commit in self._skipped(start, failing):
            if found := self._try_as_good(commit, _LOOKS_GOOD)[1]:
                return found
        if broken:
            return self._search(self._history(broken), self.version)
        self.oldest, tried = last, len(self._versions.keys() | {start})
        hint = "it may never have worked, or the cause is not in the commits: git hypo isolate env --good FILE"
        summary = f"it fails as far back as the first commit, {last[:12]}" + f" ({tried} tried)" * (tried > 2)
        return Bisection("no-change", summary, hint, (), _LOOKS_GOOD)

    def _try_as_good(self, commit: str, confidence: float) -> tuple[bool | None, Bisection | None]:
        """Return whether a commit fails, and if it does not, what a search from there finds."""
        fails = self._fails(self.version(commit)._replace(is_good_end=True), confidence)
        found = self._search(self._history(commit), self.version) if fails is False else None
        return fails, found if found and found.result != "no-change" else None

    def _skipped(self, start: str, steps: int) -> list[str]:
        """Return commits that the steps went over, evenly spread. It may have worked only for a while."""
        if not self.samples:
            return []
        line = first_parents(self._git, start, steps)[1:]
        spread = (line[len(line) * part // (self.samples + 1)] for part in range(1, self.samples + 1) if line)
        return [commit for commit in dict.fromkeys(spread) if commit not in self._versions]

    def _require_history(self, commits: Sequence[str]) -> None:
        if cut := shallow_boundary(self._store.checkout).intersection(commits):
            raise Failed(
                "shallow-history",
                f"this clone is shallow, and it fails at {min(cut)[:12]} already, where its history is cut",
                "fetch the history: git fetch --unshallow (in GitHub Actions, set fetch-depth: 0)",
            )

    def _notice(self, text: str) -> None:
        self._lab.bench.project.listener.notice(text)

    @property
    def _counts(self) -> Counts:
        """The runs so far, on each side of the likeliest culprit."""
        search = self._range and self._range.search
        return search.tally.counts_of(search.belief.leader.start) if search else self._lab.counts

    def _fails(self, version: str | Version, confidence: float = CONFIDENCE) -> bool | None:
        """Return whether a commit or a version fails as the bad end does, or None if it is broken."""
        version = self.version(version) if isinstance(version, str) else version
        return self._lab.fails(version, self.version(self.bad), self._counts, confidence)

    def _search(
        self, history: History, version_of: Callable[[str], Version], prior: Sequence[Segment] | None = None
    ) -> Bisection:
        """Search a range. With a `prior`, the runs so far tell only of the rates."""
        lab, earlier = self._lab, self._counts if prior or version_of != self.version else Counts()
        search = Search(history, lab.is_steady, prior, earlier if any(earlier) else self._elsewhere, moves_cost=True)
        search.first = [0] * (not prior)
        if earlier == Counts():
            for commit in [commit for commit in self._versions if commit in history.numbers]:
                for outcome in lab.outcomes.get(lab.key(self.version(commit)), ()):
                    search.tell(history.numbers[commit], outcome)
        self._range, self._found = _Range(history, search, version_of), None
        answer = lab.play(search, lambda number: version_of(history.ids[number]))
        if version_of == self.version and 0 not in answer.candidates and (green := self._green_aside(history, search)):
            return self._search(self._history(green), version_of)
        return self._told(self._range, answer)

    def _green_aside(self, history: History, search: Search) -> str:
        """Return a commit that passed, if the good end is broken and no such commit descends from it.

        The search has then taken the good end to be good, on the word of a branch that began before it.
        """
        if 0 not in search.broken:
            return ""
        lab, tried = self._lab, [commit for commit in self._versions if commit in history.numbers]
        greens = [commit for commit in tried if set(lab.outcomes.get(lab.key(self.version(commit)), ())) == {"green"}]
        if any(self._git.ask("merge-base", "--is-ancestor", history.ids[0], green) is not None for green in greens):
            return ""
        return max(greens, key=history.numbers.__getitem__, default="")

    def _told(self, searched: _Range, answer: Answer) -> Bisection:
        ids, confidence = searched.history.ids, answer.confidence
        commits = [ids[number] for number in answer.candidates if number]
        if not commits:
            hint = "name an older --good, or leave it out; if the test itself is at fault, mend it and --carry it"
            return Bisection(
                "no-change", f"the good end {ids[0][:12]} fails as often as the bad end", hint, (), confidence
            )
        self._require_history(commits)
        decisive = searched.version_of(commits[-1])
        if len(answer.candidates) == 1:
            summary = f"{commits[0][:12]} {subjects(self._git, commits)[commits[0]]}"
            return Bisection("found", summary, "", commits, confidence, "not-shown", decisive=decisive)
        hint = (
            "make the broken commits run: --setup COMMAND, --carry PATH, or --expect REGEX if they fail in other words"
        )
        if 0 in answer.candidates and not self.good:
            summary = f"it fails from {commits[-1][:12]} on, and no older commit can be run"
            return Bisection("undecided", summary, hint, commits, confidence)
        summary = f"one of {len(commits)} commits, {commits[0][:12]} to {commits[-1][:12]}; broken ones hide which"
        summary += ". The good end is broken too" * (0 in answer.candidates)
        return Bisection("range", summary, hint, commits, confidence, decisive=decisive)

    def _once_more(self, found: Bisection) -> Bisection:
        """Search in clean checkouts, beginning with the answer that kept builds gave."""
        self._notice("builds were kept between commits, so the answer is checked in clean checkouts")
        if not self._range or (found.result == "no-change" and not self.good):
            return self._from_good_end()
        history = self._range.history
        last = history.numbers[found.candidates[-1]] if found.candidates else 0
        rest = 0.5 / history.size
        prior = [Segment(0, last, rest), Segment(last, last + 1, 0.5), Segment(last + 1, history.size, rest)]
        return self._search(history, self.version, prior)

    def _undone(self, culprit: str, commit: str) -> tuple[Version, bool]:
        """Return a commit with the culprit reverted as far as that does not conflict, and whether it is wholly."""
        changes, conflicts = reverting(self._store.objects, culprit, commit)
        source = self.version(commit).source or Source(commit)
        # A changelog conflicts in most reverts. It matters only if it may be the cause.
        is_whole = not conflicts or (all(map(is_prose, conflicts)) and not all(map(is_prose, self._paths(culprit))))
        return Version(f"{commit} without {culprit}", source.apply(changes)), is_whole

    def _paths(self, commit: str) -> list[str]:
        return [change.path for change in self._store.reader.differences(before(self._git, commit), commit)]

    def _with_undoing(self, found: Bisection) -> Bisection:
        """A part of the culprit that cures when it is undone shows enough. One that does not shows nothing."""
        if found.result != "found":
            return found
        self._found = found
        version, is_whole = self._undone(found.candidates[0], self.bad)
        fails = version.source == self.version(self.bad).source or self._fails(version)
        self._found = found._replace(
            undoing="cures" if fails is False else "does-not-cure" if fails and is_whole else "not-shown"
        )
        return self._found

    def _later_cause(self, found: Bisection) -> Bisection | None:
        """Look for a sign that the failure was mended after the culprit, and came back. Return the cause of that."""
        assert self._range
        (culprit,), history = found.candidates, self._range.history
        if found.undoing != "cures" and (fork := self._fork(history, culprit)) and self._fails(fork):
            self._notice(
                f"the branch of {culprit[:12]} began before the good end, where it failed; searching without it"
            )
            return self._answer(self._search(self._history(history.ids[0], "--ancestry-path"), self.version))
        if culprit == self.bad:
            return None
        if found.undoing == "does-not-cure":
            return self._with_it_undone(found)
        undone = self._undone(culprit, self.bad)[0].source if found.undoing == "cures" else None
        paths = undone.overlay if undone else self._paths(culprit)
        suspects = [commit for commit in touching_again(self._git, culprit, self.bad, paths) if commit != self.bad]
        for commit in dict.fromkeys([*suspects[: _SUSPECTS - 1], *suspects[-1:]]):
            if self._fails(commit, _LOOKS_GOOD) is False:
                self._notice(f"{culprit[:12]} broke it, but it passes at {commit[:12]}; searching again from there")
                return self._answer(self._search(self._history(commit), self.version))
        return None

    def _fork(self, history: History, culprit: str) -> str:
        """Return the culprit's parent, if that was only taken to be good."""
        if history.parents(history.numbers[culprit]) != [0]:
            return ""
        parent = step_back(self._git, culprit, 1)
        return parent if parent not in (culprit, history.ids[0]) else ""

    def _answer(self, later: Bisection) -> Bisection | None:
        return self._with_undoing(later) if later.result != "no-change" else None

    def _with_it_undone(self, found: Bisection) -> Bisection | None:
        (culprit,) = found.candidates
        self._notice(f"{culprit[:12]} broke it, but undoing that does not cure; searching again with it undone")
        history = self._history(culprit)
        after = {culprit, *Commits(self._git, culprit, self.bad, "--ancestry-path").parents()}
        versions: dict[str, Version] = {}

        def version_of(commit: str) -> Version:
            if commit not in versions:
                versions[commit] = self._undone(culprit, commit)[0] if commit in after else self.version(commit)
            return versions[commit]

        later = self._answer(self._search(history, version_of))
        if later and later.undoing == "does-not-cure" and self._still_there(culprit):
            return found._replace(also=later.candidates)
        return later

    def _still_there(self, culprit: str) -> bool:
        return self._undone(culprit, self.bad)[0].source != self.version(self.bad).source
