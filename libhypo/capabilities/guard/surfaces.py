"""Acceptance surfaces: the paths that say whether work is done, and that only the user may change."""

import os
import re
from collections.abc import Iterable, Iterator

from libhypo.capabilities.guard.contents import SIZE_LIMIT, Reader
from libhypo.errors import Failed
from libhypo.source.model import Symlink

REVIEW = "REVIEW.md"
CONVENTION = "directory convention"
FOLDERS = frozenset(
    ("acceptance", "autoresearch", "benchmark", "benchmarks", "eval", "evals")
    + ("golden", "grader", "graders", "harness", "oracle")
)
_WILDCARD_LIMIT = 8
_RECORD = re.compile(
    r"/\d{4}-\d\d-\d\d-([^/]+)/\1-(?:(?:probes|proofs|verdicts)/|(?:board\.md|log\.md|ledger\.jsonl)$)"
)
_ITEM = re.compile(r"(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?(?:(?:\*\*|\[)?(`+)(.+?)\1|\[.*?\]\((\S+?)\)|(\S+))")


def is_record(path: str) -> bool:
    """Whether a path is part of a topic's archive."""
    return _RECORD.search(path) is not None


def _prose(text: str) -> Iterator[str]:
    """Yield the stripped lines, with fenced code and comments blanked."""
    fence = ""
    for line in map(str.strip, re.sub(r"(?ms)^[ \t]*<!--(?:(?!<!--).)*?-->", "", text).splitlines()):
        if fence:
            fence = "" if line.startswith(fence) and not line.strip(fence[0]) else fence
            yield ""
        elif opening := re.match(r"`{3,}(?=[^`]*$)|~{3,}", line):
            fence = opening[0]
            yield ""
        else:
            yield line


def _heading(line: str, below: str) -> str | None:
    if re.match(r"#{1,6}(?:\s|$)", line):
        return line
    return line if line and re.fullmatch("=+|--+", below) and not _ITEM.match(line) else None


def listed_globs(text: str) -> list[str] | None:
    """Return the globs under `Acceptance surfaces`, or None where there is no such section."""
    lines, globs, is_inside, has_section = list(_prose(text)), [], False, False
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        if (heading := _heading(line, below)) is not None:
            is_inside = re.findall(r"[^\W\d_]+", heading.lower()) == ["acceptance", "surfaces"]
            has_section |= is_inside
        elif is_inside and (item := _ITEM.match(line)):
            if quoted := item[2] or item[3]:
                globs.append(quoted.strip())
            elif re.search(r"[/*.\\]", bare := item[4].rstrip(":,;").strip("\"'“”‘’")):
                globs.append(bare)
    return globs if has_section else None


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


def read_review(version: Reader) -> tuple[list[str] | None, str]:
    """Return the globs, and the file that holds them: REVIEW.md may be a symlink."""
    name, content = REVIEW, version([REVIEW]).get(REVIEW, b"")
    if isinstance(content, Symlink):
        name = os.path.normpath(os.fsdecode(content))
        content = Symlink() if name.startswith(("/", "..")) else version([name]).get(name, Symlink())
    if isinstance(content, Symlink):
        raise Failed("bad-review", f"{REVIEW} is a symlink to no file of the repository", "make it a plain file")
    if len(content) > SIZE_LIMIT:
        raise Failed("bad-review", f"{REVIEW} is over the limit of {SIZE_LIMIT >> 20} MiB", "shorten it")
    globs = listed_globs(content.decode("utf-8-sig", "replace"))
    if b"\0" in content or any("\ufffd" in glob for glob in globs or ()):
        raise Failed("bad-review", f"{REVIEW} is not UTF-8, so its surfaces cannot be read", "save it as UTF-8")
    return globs, name


class Surfaces:
    """The paths that any of these versions freezes, so that an edit to REVIEW.md cannot unfreeze one."""

    def __init__(self, base: Reader, *later: Reader) -> None:
        read = [read_review(version) for version in (base, *later)]
        self._files = {REVIEW, *(name for _, name in read)}
        self._globs = Globs(dict.fromkeys(glob for globs, _ in read for glob in globs or ()))
        self._by_convention = read[0][0] is None
        self.source = CONVENTION if all(globs is None for globs, _ in read) else REVIEW

    def __contains__(self, path: str) -> bool:
        is_listed = path in self._globs or self._globs.lie_under(path)
        is_conventional = self._by_convention and not FOLDERS.isdisjoint(path.lower().split("/"))
        return path in self._files or ((is_listed or is_conventional) and not is_record(path))

    def warnings(self) -> list[str]:
        """Return a note for each glob that looks like another tool's, and so freezes less than its author meant."""
        return [
            f"{REVIEW}: {glob} is taken literally: globs have no braces, brackets or negation"
            for glob in self._globs.globs
            if re.search(r"^!|\{.*,|\[\w-\w", glob)
        ]
