"""See the statements of source code by its indentation, in any common language, with no parser."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache

BOM = "\ufeff"
_WIDTH = 400  # of a line, beyond which no pattern looks
_EXTENSIONS = {
    "python": "py pyi pyx",
    "js": "js cjs mjs jsx ts cts mts tsx vue svelte",
    "shell": "sh bash zsh ksh bats",
    "ruby": "rb rake",
    "go": "go",
    "rust": "rs",
    "c": "c h cc cpp cxx hpp hh m mm",
    "java": "java kt scala groovy cs swift dart",
    "other": "php lua zig hs ml erl clj sql",
    "script": "pl pm t r jl ex exs awk tcl ps1",
}
_LANGUAGES = {ending: language for language, endings in _EXTENSIONS.items() for ending in endings.split()}
_SHEBANGS = {"python": "python", "js": "node|deno|bun", "ruby": "ruby", "shell": r"\b(?:ba|z|da|k)?sh\b", "script": ""}
_STRING = r""""{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
_HASH_COMMENT, _SLASH_COMMENT = r"(?<![$\{])#[^\n]*", r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_RUST_STRING = r"""r(\#+)".*?(?:"\1|\Z)|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\\n]|\\.)'"""
_HIDDEN = {
    **dict.fromkeys(("python", "ruby", "shell", "script"), f"{_STRING}|{_HASH_COMMENT}"),
    **dict.fromkeys(("js", "go"), rf"{_STRING}|`[^`]*+`?|{_SLASH_COMMENT}"),
    "rust": f"{_RUST_STRING}|{_SLASH_COMMENT}",
}
_INSIDE_STRING = " " * 80 + '""'
_CLOSER = r"[)\]}{]|(?:end|fi|done|esac|where)\b"


def language_of(path: str, text: str = "") -> str:
    """Return the family of languages that a file is written in, or "" if it is no code."""
    if language := _LANGUAGES.get(os.path.splitext(path)[1][1:].lower()):
        return language
    first = text[:_WIDTH].removeprefix(BOM).partition("\n")[0]
    return next(name for name, word in _SHEBANGS.items() if re.search(word, first)) if first[:2] == "#!" else ""


def lines_of(text: str) -> list[str]:
    """Return the lines as git counts them, with their endings and without a byte order mark."""
    return re.findall(r"[^\n]*\n|[^\n]+", text.removeprefix(BOM))


def names_in(text: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_$][\w$]*", text))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _blank(match: re.Match[str]) -> str:
    breaks = match[0].count("\n")
    return "\n" * breaks if match[0][0] in "#/" else '""' + ("\n" + _INSIDE_STRING) * breaks


class Outline:
    """`lines` are as written. `code` has the same lines with no comments, and with every string emptied."""

    def __init__(self, text: str, language: str) -> None:
        self.language, self.lines = language, lines_of(text)
        hidden = _HIDDEN.get(language, f"{_STRING}|{_SLASH_COMMENT}")
        code = re.sub(hidden, _blank, text.removeprefix(BOM), flags=re.S).split("\n")
        self.code = [line[:_WIDTH].rstrip() for line in code[: len(self.lines)]]

    def matching(self, pattern: str, as_written: bool = False) -> Iterator[tuple[int, re.Match[str]]]:
        """Yield the lines that start with a pattern, past their indentation. No line in a comment or string does."""
        compiled = re.compile(pattern)
        for number, code in enumerate(self.code):
            is_code = code and not code.startswith(_INSIDE_STRING)
            if is_code and (match := compiled.match((self.lines[number][:_WIDTH] if as_written else code).strip())):
                yield number, match

    def statement(self, start: int) -> range:
        """Return the lines of the statement that starts here, with its body and its closing bracket."""
        depth, end = _indent(self.code[start]), start + 1
        for number in range(end, len(self.code)):
            if not (line := self.code[number]) or re.match(r"#\s*(?:if|el|endif)", line):
                continue
            if _indent(line) < depth or (_indent(line) == depth and not re.match(_CLOSER, line.lstrip())):
                break
            end = number + 1
        return range(start, end)

    def decorated(self, start: int) -> range:
        """Return a statement with the decorators or attributes above it."""
        depth, first = _indent(self.code[start]), start
        for number in range(start - 1, -1, -1):
            line = self.code[number]
            if _indent(line) == depth and line.lstrip().startswith(("@", "#[")):
                first = number
            elif line and _indent(line) <= depth and not line.lstrip().startswith((")", "]")):
                break
        return range(first, self.statement(start).stop)

    def lines_in(self, pattern: str) -> set[int]:
        """Return all lines of the statements that start with a pattern."""
        return {line for start, _ in self.matching(pattern) for line in self.statement(start)}

    def is_top_level(self, number: int) -> bool:
        return not _indent(self.code[number])

    def text(self, span: range) -> str:
        return "".join(self.lines[span.start : span.stop])


@lru_cache(maxsize=32)
def outline(text: str, language: str) -> Outline:
    return Outline(text, language)
