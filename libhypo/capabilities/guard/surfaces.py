"""Acceptance surfaces: the paths that say whether work is done, and that only the user may change."""

import re
from collections.abc import Iterable

from libhypo.capabilities.guard.contents import Reader
from libhypo.capabilities.guard.review_file import REVIEW, SENSITIVE, SURFACES, ReviewFile, read_review
from libhypo.errors import Failed
from libhypo.views.labels import Labels

CONVENTION = "directory convention"
FOLDERS = frozenset(
    ("acceptance", "autoresearch", "benchmark", "benchmarks", "eval", "evals")
    + ("golden", "grader", "graders", "harness", "oracle")
)
_WILDCARD_LIMIT = 8
_RECORD = re.compile(
    r"/\d{4}-\d\d-\d\d-([^/]+)/\1-(?:(?:probes|proofs|verdicts)/|(?:board\.md|log\.md|ledger\.jsonl)$)"
)


def is_record(path: str) -> bool:
    """Whether a path is part of a topic's archive."""
    return _RECORD.search(path) is not None


class Globs:
    """Globs from the root. `**` spans folders; a glob with no wildcard, or a final slash, takes in all below it."""

    def __init__(self, globs: Iterable[str]) -> None:
        self.globs = [re.sub(r"^(?:\.?/)+", "", glob.replace("\\", "/")) for glob in globs]
        self._regex = re.compile("|".join(map(self._translated, self.globs)) or "(?!)", re.DOTALL)

    @staticmethod
    def _translated(glob: str) -> str:
        if glob in ("", "."):
            return ".*"
        parts = re.findall(r"(?:\*{2,}/)+|\*+|\?|[^*?]+", glob.rstrip("/"))
        if sum(part[0] == "*" for part in parts) > _WILDCARD_LIMIT:
            raise Failed("bad-glob", f"{glob[:80]!r} has over {_WILDCARD_LIMIT} wildcards", "write it more simply")
        wild = {"*": "[^/]*", "?": "[^/]"}
        regex = "".join(
            wild.get(part) or (re.escape(part) if part[0] != "*" else "(?:.*/)?" if part[-1] == "/" else ".*")
            for part in parts
        )
        return regex + ("(?:/.*)?" if glob.endswith("/") or not re.search("[*?]", glob) else "")

    def __contains__(self, path: str) -> bool:
        return self._regex.fullmatch(path) is not None

    def lie_under(self, path: str) -> bool:
        """Whether `path`, a submodule or a symlink, stands where a glob has a folder."""
        return any(glob.startswith(path + "/") for glob in self.globs)


def sensitive_among(rules: ReviewFile, paths: Iterable[str]) -> list[str]:
    """Return the paths that the owner has called sensitive."""
    globs = Globs(rules.globs(SENSITIVE) or ())
    return [path for path in paths if path in globs or globs.lie_under(path)]


class Surfaces:
    """The paths that any of these versions freezes, so that an edit to REVIEW.md cannot unfreeze one."""

    def __init__(self, base: Reader, *later: Reader) -> None:
        self._read = [read_review(version) for version in (base, *later)]
        lists = [file.globs(SURFACES) for file in self._read]
        self._files = {REVIEW, *(file.name for file in self._read)}
        self._globs = Globs(dict.fromkeys(glob for globs in lists for glob in globs or ()))
        self._by_convention = lists[0] is None
        self.source = CONVENTION if all(globs is None for globs in lists) else REVIEW

    def __contains__(self, path: str) -> bool:
        is_listed = path in self._globs or self._globs.lie_under(path)
        is_conventional = self._by_convention and not FOLDERS.isdisjoint(path.lower().split("/"))
        return path in self._files or ((is_listed or is_conventional) and not is_record(path))

    def warnings(self, tr: Labels | None = None) -> list[str]:
        """Return a note for each way in which REVIEW.md may freeze less than its author meant."""
        tr = tr or Labels()
        notes = [
            tr("REVIEW.md: {glob} is taken literally: globs have no braces, brackets or negation", glob=glob)
            for glob in self._globs.globs
            if re.search(r"^!|\{.*,|\[\w-\w", glob)
        ]
        if self.source == CONVENTION and any(file.exists for file in self._read):
            notes.append(
                tr(
                    "REVIEW.md has no heading `Acceptance surfaces` or `验收面`, so it freezes nothing but itself; "
                    "only the directory convention applies"
                )
            )
        elif self.source == REVIEW and not self._globs.globs:
            notes.append(tr("REVIEW.md lists no acceptance surface as a bullet, so it freezes nothing but itself"))
        return notes
