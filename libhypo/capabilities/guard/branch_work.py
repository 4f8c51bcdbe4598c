"""A branch, as the subject of a review: what the checkout has gained since its merge base with a ref."""

from __future__ import annotations

import re
import shlex
from collections.abc import Collection, Sequence
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from libhypo.capabilities.guard.base import check_files
from libhypo.capabilities.guard.branch_ledger import BranchLedger
from libhypo.capabilities.guard.contents import Reader, in_commit, on_disk
from libhypo.capabilities.guard.events import Branch, Finding
from libhypo.capabilities.guard.result import Result
from libhypo.capabilities.guard.scan import scan
from libhypo.capabilities.guard.surfaces import Surfaces, is_record
from libhypo.capabilities.guard.work import Step, Work
from libhypo.errors import UsageError, first_few
from libhypo.git.revisions import fork_of
from libhypo.git.runner import split
from libhypo.protocol.events import Check, Event, Framing
from libhypo.protocol.state import State
from libhypo.source.model import Source
from libhypo.suggestions import Suggestion
from libhypo.topic.project import Project
from libhypo.views.document import one_line
from libhypo.views.labels import Labels

if TYPE_CHECKING:
    from libhypo.capabilities.guard.benches import FindingBench

_STAMP = "--format=%H %T %ae %at %s"


class BranchWork(Work):
    """The commits, and the edits to tracked files. Untracked files count only where there is no commit to review.

    `allow` holds the surfaces whose change the user approves of, and `conditions` what a new finding's runs need.
    """

    def __init__(
        self, project: Project, ref: str, actor: str, allow: Collection[str] = (), conditions: Framing | None = None
    ) -> None:
        self.project, self.ref, self.option = project, ref, f"--base {shlex.quote(ref)}"
        self._fork, self._allow, self._conditions = fork_of(project.checkout, ref), allow, conditions
        self._store = store = project.sources
        snapshot = store.snapshot()
        self.head = snapshot.head
        self.untracked = sorted(snapshot.untracked) if self.head != self._fork else []
        edited = snapshot.dirty.keys() - self.untracked
        self._source = Source(self.head, store.on_disk({path: snapshot.dirty[path] for path in edited}))
        self.uncommitted = [change.path for change in store.diff(Source(self.head), self._source)] if edited else []
        self._tree = store.objects.edited_tree(self.head, self._source.overlay)
        self._ledger = BranchLedger(project, actor, self.head)

    @cached_property
    def _stamps(self) -> dict[str, tuple[str, str]]:
        """Return for each commit under review what a rebase leaves of it, and its tree. With none, for HEAD."""
        commits = [f"{self._fork}..{self.head}"] if self.head != self._fork else ["-1", self.head]
        rows = self.project.checkout.exact("rev-list", "--no-commit-header", _STAMP, *commits, "--").split(b"\n")[:-1]
        parts = (row.split(b" ", 2) for row in rows)
        return {commit.decode(): (sha256(rest).hexdigest()[:16], tree.decode()) for commit, tree, rest in parts}

    @cached_property
    def branch(self) -> Branch:
        git = self.project.checkout.exact
        attached = git.ask("symbolic-ref", "--quiet", "HEAD")
        refs = attached or git.text("for-each-ref", "--points-at", self.head, "--format=%(refname)")
        names = {re.sub("^refs/(?:heads/|remotes/[^/]+/)?", "", ref) for ref in refs.split("\n")} - {"", "HEAD"}
        stamp, tree = self._stamps[self.head]
        return Branch(names=sorted(names), head=self.head, detached=not attached, stamp=stamp, tree=tree)

    def _is_ours(self, other: Branch) -> bool:
        """Whether an event was recorded on this branch, or on one of its commits, also if that was rewritten since."""
        here = self.branch
        is_detached = here["detached"] or other["detached"]
        if not set(here["names"]).isdisjoint(other["names"]):
            return True
        if self.head == self._fork and not is_detached:  # branches with no commit share nothing but their start
            return False
        return any(other["stamp"] == stamp or other["tree"] == tree for stamp, tree in self._stamps.values())

    @cached_property
    def state(self) -> State:
        return self._ledger.state(self._is_ours)

    @property
    def base(self) -> str:
        return self._fork

    @property
    def change(self) -> str:
        return sha256(f"{self._fork} {self._tree}".encode()).hexdigest()[:16]

    @cached_property
    def paths(self) -> list[str]:
        return [one.path for one in self._store.reader.differences(self._fork, self._tree) if not is_record(one.path)]

    def diff(self) -> dict[str, str]:
        """Return the diff of each file, by its new path. Renames are found, and secrets left out."""
        git = self._store.reader.git.using("core.quotePath=false")
        words = ("diff-tree", "-r", "-M", "--no-ext-diff", "--no-textconv", "--no-color", self._fork, self._tree)
        names = git.start(*words, "--name-only", "-z", "--")
        patch = git(*words, "--patch", "--src-prefix=a/", "--dst-prefix=b/", "--").decode(errors="replace")
        # A file that becomes a symlink has two sections, under one header.
        sections: dict[str, str] = {}
        for section in re.split(r"(?m)^(?=diff --git )", patch)[1:]:
            header = section.partition("\n")[0]
            sections[header] = sections.get(header, "") + re.sub(
                r"(?m)^index .*\n(?:--- .*\n\+\+\+ .*\n)?", "", section
            )
        found = zip(split(names.output()), sections.values(), strict=False)
        return {path: self.project.redactor.output(text) for path, text in found if not is_record(path)}

    @property
    def rules(self) -> Reader:
        return in_commit(self.project.checkout, self._fork)

    @cached_property
    def surfaces(self) -> Surfaces:
        return Surfaces(self.rules, self._at_ref, on_disk(self.project.checkout))

    @property
    def _at_ref(self) -> Reader:
        """Return what the branch will be merged into. What the owner has frozen there since the fork counts too."""
        checkout = self.project.checkout
        return in_commit(
            checkout, checkout.exact.text("rev-parse", "--verify", "--end-of-options", self.ref + "^{commit}")
        )

    def scanned(self, acceptance_only: bool) -> Result:
        checkout = self.project.checkout
        return scan(checkout, self._fork, allow=self._allow, acceptance_only=acceptance_only, also=[self._at_ref])

    def unapproved(self) -> list[str]:
        result = self.scanned(acceptance_only=True)
        self.allowed = result.allowed
        return list(result.acceptance_changes)

    def approving(self, paths: Sequence[str]) -> Suggestion:
        named = (f"./{path}" if path[0] == "-" else path for path in (*self.allowed, *paths))
        return self.command("report", "--review", f"--allow {shlex.join(named)}")

    def target(self, tr: Labels) -> tuple[str, dict[str, Any]]:
        name = None if self.branch["detached"] else self.branch["names"][0]
        text = tr(
            "{branch} at {head}, against {commit}, its merge base with {ref}",
            branch=one_line(name or "HEAD"),
            head=self.head[:12],
            commit=self._fork[:12],
            ref=one_line(self.ref),
        )
        facts = {"topic": None, "branch": name, "base": self._fork, "ref": self.ref, "head": self.head}
        return text, facts | {"uncommitted": self.uncommitted, "untracked": self.untracked}

    def doubts(self, tr: Labels) -> list[str]:
        if not self.uncommitted or self.head == self._fork:
            return []
        return [
            tr(
                "A merge would take other code than this. Commit or stash the edits to {paths}.",
                paths=first_few(self.uncommitted),
            )
        ]

    def remarks(self, tr: Labels) -> list[str]:
        if self.head == self._fork and self.uncommitted:
            return [tr("None of this change is committed yet.")]
        return [tr("Untracked, and so not under review: {paths}.", paths=first_few(self.untracked))][
            : len(self.untracked)
        ]

    def allow(self, step: Step) -> None:
        if not self.paths and step != "recheck":
            raise UsageError(
                "nothing-to-review",
                f"nothing has changed since the merge base with {self.ref}",
                "check out the branch to review, and give as --base the one that it will be merged into",
            )

    def record(self, kind: str, data: Any) -> Event:
        vars(self).pop("state", None)
        return self._ledger.append(kind, data | {"branch": self.branch})

    def completed(self, finding: Finding) -> Finding:
        if self._conditions:
            finding["conditions"] = self._conditions
        if self.untracked:
            finding["untracked"] = self.untracked
        return finding

    def bench(self, finding: Finding, jobs: int | None) -> FindingBench:
        from libhypo.capabilities.guard.benches import BranchBench
        from libhypo.loop.commands import added_to, recorded_framing

        framing = recorded_framing(self.project, self.project.framing)
        for more in (finding.get("conditions", {}), self._conditions or {}):
            framing |= added_to(framing, more)
        return BranchBench(self.project, jobs, framing, self._ledger.append)

    def _aids(self, finding: Finding) -> list[str]:
        """Return the untracked files that a finding began with. A later one cannot mend it, since no merge takes it."""
        return sorted(set(self.untracked).intersection(finding.get("untracked", ())))

    def present(self, finding: Finding) -> Source:
        if later := sorted(set(self.untracked).difference(aids := self._aids(finding))):
            self.project.listener.notice(f"it runs without {first_few(later)}: untracked, and newer than the finding")
        return self._source.laid(self._store.on_disk(aids))

    def before(self, finding: Finding, check: Check) -> Source:
        paths = {*check_files(self.project, check, self._fork, self.paths), *self._aids(finding)} - {finding["path"]}
        return Source(self._fork, self._store.on_disk(paths))
