"""Read REVIEW.md: the paths that its owner froze, and what they ask of a reviewer."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from libhypo.capabilities.guard.contents import SIZE_LIMIT, Reader
from libhypo.errors import Failed
from libhypo.source.model import Symlink

REVIEW = "REVIEW.md"
SURFACES, MATTERS, SENSITIVE, SKIP = "Acceptance surfaces", "What matters", "Sensitive paths", "Skip"
UNWRITTEN, NO_CANDIDATE = "To be written by the owner.", "No candidate was found."  # as a draft has them

_TITLES = {
    SURFACES: ("acceptance surfaces", "acceptance surface", "验收面", "驗收面"),
    MATTERS: ("what matters", "关注点", "关注重点", "审查重点", "评审重点", "重点"),
    SENSITIVE: ("sensitive paths", "sensitive path", "敏感路径"),
    SKIP: ("skip", "跳过", "忽略", "不审查", "无需审查"),
}
_BULLET = r"(?:(?:[-*+]|\d+[.)])\s+|\d+、\s*)(?:\[[ xX]\]\s+)?"
_ITEM = re.compile(_BULLET + r"(?:(?:\*\*|\[)?(`+)(.+?)\1|\[.*?\]\((\S+?)\)|([^\s：，；。]+))")
_NEXT = r"(?:\s*[,，、]\s*(?:and\s+)?|\s+and\s+|\s*和\s*)`([^`]+)`"  # a further path, in a list that opens a bullet


class ReviewFile(NamedTuple):
    name: str  # of the file that holds the text: REVIEW.md may be a symlink
    exists: bool
    sections: dict[str, list[str]]  # the lines under each heading that is recognised, by its English name

    def globs(self, title: str) -> list[str] | None:
        """Return the globs that a section's bullets begin with, or None where there is no such section."""
        return list(_globs(self.sections[title])) if title in self.sections else None

    def remarks(self, title: str) -> list[str]:
        """Return the bullets and paragraphs of a section, each as one line."""
        found = [""]
        for line in self.sections.get(title, ()):
            if not line or re.match(_BULLET + r"|#|\|", line) or found[-1].startswith("#"):
                found.append("")
            found[-1] += f"{' ' * bool(found[-1])}{re.sub('^' + _BULLET, '', line)}"
        return [text for text in found if text not in ("", UNWRITTEN, NO_CANDIDATE)]


def _globs(lines: Iterable[str]) -> Iterator[str]:
    for item in filter(None, map(_ITEM.match, lines)):
        if quoted := item[2] or item[3]:
            yield quoted.strip()
            rest = re.match(f"(?:{_NEXT})*", item.string[item.end() :])
            yield from map(str.strip, re.findall(_NEXT, rest[0] if rest else ""))
        elif re.search(r"[/*.\\]", bare := re.sub("（[^）]*）?$", "", item[4]).rstrip(":,;").strip("\"'“”‘’")):
            yield bare


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each stripped line outside comments, and whether it is fenced code. The fences themselves are blank."""
    fence = ""
    for line in map(str.strip, re.sub(r"(?ms)^[ \t]*<!--(?:(?!<!--).)*?-->", "", text).splitlines()):
        if fence:
            fence = "" if line.startswith(fence) and not line.strip(fence[0]) else fence
            yield line if fence else "", True
        elif opening := re.match(r"`{3,}(?=[^`]*$)|~{3,}", line):
            fence = opening[0]
            yield "", True
        else:
            yield line, False


def _level(line: str, below: str) -> int:
    """Return the level of a heading, and 0 for any other line."""
    if marks := re.match(r"#{1,6}(?=\s|$|[\u4e00-\u9fff])", line):
        return len(marks[0])
    return (1 if below[0] == "=" else 2) if line and re.fullmatch("=+|--+", below) and not _ITEM.match(line) else 0


def _title(heading: str) -> str | None:
    """Return the section that a heading names, in English, in Chinese or in both. Numbers and marks do not count."""
    text = re.sub(r"^\W*[一二三四五六七八九十]+[、.）)]", "", heading.lower())
    spellings = {" ".join(re.findall(letters, text)) for letters in ("[a-z]+", r"[^\W\d_a-z]+")} - {""}
    return next((title for title, known in _TITLES.items() if spellings and spellings.issubset(known)), None)


def sections_in(text: str) -> dict[str, list[str]]:
    """Return the lines of each known section. The surfaces end at any heading; the others hold their subheadings."""
    lines = list(_lines(text))
    sections: dict[str, list[str]] = {}
    title, depth = None, 0
    for (line, is_code), (below, _) in zip(lines, [*lines[1:], ("", False)], strict=False):
        level = 0 if is_code else _level(line, below)
        if level and ((named := _title(line)) or level <= depth or title == SURFACES):
            title, depth, line = named, level, ""
        if title and not re.fullmatch("=+|--+", line):
            sections.setdefault(title, []).append("" if is_code and title == SURFACES else line)
    return sections


def read_review(version: Reader) -> ReviewFile:
    """Read one version of the file. One that cannot be read is an error, since it would else freeze nothing."""
    name, content = REVIEW, version([REVIEW]).get(REVIEW)
    if content is None:
        return ReviewFile(name, False, {})
    if isinstance(content, Symlink):
        name = os.path.normpath(os.fsdecode(content))
        content = Symlink() if name.startswith(("/", "..")) else version([name]).get(name, Symlink())
    if isinstance(content, Symlink):
        raise Failed("bad-review", f"{REVIEW} is a symlink to no file of the repository", "make it a plain file")
    if len(content) > SIZE_LIMIT:
        raise Failed("bad-review", f"{REVIEW} is over the limit of {SIZE_LIMIT >> 20} MiB", "shorten it")
    text = content.decode("utf-8-sig", "replace")
    found = ReviewFile(name, True, sections_in(text))
    globs = found.globs(SURFACES)
    if "\0" in text or "\ufffd" in "".join(re.findall("(?m)^#.*", text) if globs is None else globs):
        raise Failed("bad-review", f"{REVIEW} is not UTF-8, so its surfaces cannot be read", "save it as UTF-8")
    return found
