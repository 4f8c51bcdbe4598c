"""Ask whether the cause lies in the code: in the uncommitted edits, or in a commit."""

from collections.abc import Sequence

from libhypo.errors import Failed, UsageError
from libhypo.experiments.bisect import Bisection, Bisector
from libhypo.experiments.hunks import Hunks
from libhypo.experiments.lab import Version
from libhypo.experiments.travelling import Named, is_check_file
from libhypo.experiments.why.examiner import Examiner, Excluded, Finding, Kind, Reply, Unsettled
from libhypo.git.history import Commits, blamed, parents_of, subjects
from libhypo.git.objects import Change
from libhypo.runs.strategy import Sample
from libhypo.search.sets import Misled
from libhypo.source.model import Source
from libhypo.views.document import one_line

_STRIDE = 4  # a failure that is old takes fewer runs than with doubling, and a recent one about as many
_SAMPLES = 9
_WIDEST = 100  # files, of a range of commits whose hunks are still searched
_PARENTS = 8  # of a culprit or a range, that are tried for one that passes
_BLAMED = 8  # hunks


class Origins:
    """The `edits` lead from the commit `head` to the user's checkout. So do the `test_edits`, which every run has."""

    def __init__(
        self, examiner: Examiner, head: str, edits: Sequence[Change], test_edits: Sequence[Change], good: str | None
    ) -> None:
        self._examiner, self._lab, self._bench = examiner, examiner.lab, examiner.lab.bench
        self._head, self._edits, self._test_edits, self._good = head, edits, test_edits, good
        self._git, self._named = self._bench.store.checkout.exact, Named(self._bench.project, self._lab.check)
        self.under_way: Bisector | None = None

    def edits(self) -> Reply:
        if not self._edits:
            return Excluded("only the tests are edited" if self._test_edits else "nothing is uncommitted")
        self._examiner.ask("does it fail without the uncommitted edits?")
        fails = self._examiner.fails((head := Version("HEAD", Source(self._head)))._replace(is_good_end=True))
        if fails is None:
            return Unsettled(
                f"at HEAD it is broken ({self._lab.last_broken})",
                "if that is the same failure: --expect REGEX; if it lacks a file: --carry PATH",
            )
        return (
            Excluded("it fails at HEAD too", head) if fails else self._hunks("edits", Source(self._head), self._edits)
        )

    def test_edits(self) -> Finding | None:
        """Blame the edited tests, if those that fail did pass before. A new test only shows what is wrong."""
        bench, lab, samples = self._bench, self._lab, list[Sample]()
        if not self._test_edits:
            return None
        self._examiner.ask("does it fail with the tests as they were committed?")
        probes, paths = bench.probes, {change.path for change in self._test_edits}
        bench.probes = {path: entry for path, entry in probes.items() if path not in paths}
        reply: Reply | None = None
        try:
            with lab.watching(samples.append):
                passes = self._examiner.fails(Version("HEAD", Source(self._head))) is False
            if passes and any(map(lab.chased.have_passed, samples)):
                reply = self._hunks("edits", Source(self._head), [*self._edits, *self._test_edits])
        finally:
            bench.probes = bench.probes if isinstance(reply, Finding) else probes
        return reply if isinstance(reply, Finding) else None

    def _hunks(self, kind: Kind, old: Source, changes: Sequence[Change]) -> Finding | Unsettled:
        try:
            return self._examiner.isolate(kind, Hunks(self._lab, old, changes))
        except UsageError as error:  # there are too many
            return Unsettled(error.message)

    def commit(self) -> Reply:
        probes = self._bench.probes
        try:
            return self._commit(self._head, self._good)
        except Misled:
            self._bench.probes = probes
            raise
        except Failed as error:
            if error.code != "shallow-history":
                raise
            return Unsettled(error.message, error.hint)

    def _commit(self, bad: str, good: str | None) -> Reply:
        self._examiner.ask("which commit brought it in?")
        bisector = Bisector(self._lab, Commits(self._git, good, bad) if good else None, bad, self._named.checks())
        bisector.stride, bisector.samples = _STRIDE, _SAMPLES if self._lab.is_steady else _SAMPLES // 3
        self.under_way = bisector
        found = bisector.search(self._lab.counts)
        self.under_way = None
        if found.result == "no-change" and good:
            self._bench.project.listener.notice(f"it fails at {good[:12]} too, so the search goes further back")
            return self._commit(good, None)
        if found.result == "no-change":
            return Excluded(found.summary, bisector.version(bisector.oldest)._replace(is_good_end=False))
        parents = [] if found.result == "undecided" else self._parents(found.candidates)
        answers: list[bool | None] = []
        for old in (bisector.version(parent)._replace(is_good_end=False) for parent in parents):
            answers.append(self._examiner.fails(old))
            if answers[-1] is False:
                break
        else:
            if answers and all(answers):
                return self._examiner.doubt(f"{found.summary}, but it fails before that too")
            return Unsettled(f"{found.summary} ({self._lab.last_broken})", found.hint)
        return self._within(found._replace(undoing=found.undoing if bad == self._head else None), old, bisector)

    def _parents(self, commits: Sequence[str]) -> list[str]:
        """Return the commits just before these, the oldest one's first parent first."""
        parents = (parent for row in parents_of(self._git, commits).values() for parent in row)
        return [parent for parent in dict.fromkeys(parents) if parent not in commits][:_PARENTS]

    def _subject(self, found: Bisection) -> str:
        first, last = found.candidates[0], found.candidates[-1]
        if first == last:
            said = self._bench.project.redactor.output(subjects(self._git, [first])[first])
            return f"commit {first[:12]} ({one_line(said, 80)})"
        return f"one of {len(found.candidates)} commits, {first[:12]} to {last[:12]}"

    def _within(self, found: Bisection, old: Version, bisector: Bisector) -> Reply:
        """Name the hunks of a culprit. If it only brought the test, take that further back."""
        bench, new = self._bench, bisector.version(found.candidates[-1])
        assert old.source and new.source
        probes = bench.probes
        self._examiner.lead = subject = self._subject(found)
        changes = [change for change in bench.store.diff(old.source, new.source) if change.path not in probes]
        paths = set(filter(is_check_file, self._named.among([change.path for change in changes])))
        remark = "broken commits hide which one" * (len(found.candidates) > 1)
        if paths:
            bench.probes = {**probes, **{change.path: change.new for change in changes if change.path in paths}}
            fails = self._examiner.fails(old)
            if fails and isinstance(older := self._commit(old.source.commit, None), Finding):
                return older._replace(remark=older.remark or f"the test that shows it came with {subject}")
            if fails is False:
                changes = [change for change in changes if change.path not in paths]
            else:
                bench.probes = probes
                remark = "the code before it fails its tests too" if fails else remark
        is_narrow = len(found.candidates) == 1 or len(changes) <= _WIDEST
        reply = self._hunks("commit", old.source, changes) if changes and is_narrow else None
        if not isinstance(reply, Finding):
            if not (trial := self._examiner.confirm(subject, new, old)):
                return self._examiner.doubt(f"{subject} did not hold up in a trial")
            reply = Finding("commit", subject, trial, self._lab.last_red, new)
        if len(found.candidates) > 1 and (writer := self._writer(reply, found.candidates)):
            remark += f", but git blame gives those lines to {writer[:12]}"
        return reply._replace(subject=subject, commits=found.candidates, undoing=found.undoing, remark=remark)

    def _writer(self, finding: Finding, commits: Sequence[str]) -> str:
        """Return the one of the commits that wrote all the lines of the cause, if there is one."""
        places = [cause.facts for cause in finding.causes if not cause.is_support][:_BLAMED]
        writers = {blamed(self._git, commits[-1], str(one["path"]), int(str(one["line"]))) for one in places}
        return min(writers) if len(writers) == 1 and writers <= set(commits) else ""
