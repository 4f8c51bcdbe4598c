"""What a scan found."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from libhypo.errors import first_few
from libhypo.views.document import Block, Para


class Finding(NamedTuple):
    path: str
    line: int
    kind: str
    text: str
    key: str  # unique in a result, and the same wherever in its file the site moves
    only_in: str = ""  # "staged" or "committed", where the working tree no longer has it

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.kind}: {self.text}" + (f" (as {self.only_in})" if self.only_in else "")


class Result:
    def __init__(self, merge_base: str, acceptance_source: str, notes: list[str]) -> None:
        self.merge_base, self.acceptance_source, self.notes = merge_base, acceptance_source, notes
        self.findings: list[Finding] = []
        self.acceptance_changes: dict[str, str] = {}  # path: the id of its content on disk
        self.allowed: list[str] = []
        self.not_scanned: dict[str, str] = {}  # path: why
        self.tests: list[str] = []  # changed test code, which may catch what it likes

    @staticmethod
    def joined(results: Sequence[Result]) -> Result:
        """Return the scans of several pushed commits, as one."""
        whole = results[0] if results else Result("", "", [])
        for more in results[1:]:
            known = {finding.key for finding in whole.findings}
            whole.findings += [finding for finding in more.findings if finding.key not in known]
            whole.acceptance_changes |= more.acceptance_changes
            whole.not_scanned |= more.not_scanned
            whole.allowed, whole.tests = sorted({*whole.allowed, *more.allowed}), sorted({*whole.tests, *more.tests})
        return whole

    def facts(self) -> dict[str, Any]:
        return {
            "merge_base": self.merge_base,
            "findings": [
                {"path": path, "line": line, "kind": kind, "text": text} | ({"only_in": only_in} if only_in else {})
                for path, line, kind, text, _, only_in in self.findings
            ],
            "acceptance_changes": list(self.acceptance_changes),
            "acceptance_source": self.acceptance_source,
            "allowed": self.allowed,
            "not_scanned": [{"path": path, "reason": why} for path, why in sorted(self.not_scanned.items())],
            "skipped_tests": self.tests,
            "notes": self.notes,
        }

    def blocks(self) -> list[Block]:
        lines = [
            *map(str, self.findings),
            *(f"{path}: acceptance-surface ({self.acceptance_source})" for path in self.acceptance_changes),
            *(f"allowed: {path}" for path in self.allowed),
            *(f"not scanned: {path} ({why})" for path, why in sorted(self.not_scanned.items())),
        ]
        if self.tests:
            lines.append(f"not scanned: {first_few(self.tests)} (test code)")
        lines += (f"note: {note}" for note in self.notes)
        return [Para(line) for line in lines]
