"""Read risks from text alone: what a fix adds that may only hide the bug, and a probe that runs no code."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from libhypo.changes.text_probes import reads_only_text
from libhypo.git.objects import Change, Entry, Objects

__all__ = ["Sign", "reads_only_text", "signs_in"]

_MOST = 3  # signs of each kind
_WIDTH = 120
_LINE_LIMIT = 500
_FILE_LIMIT = 512 << 10
_TOTAL_LIMIT = 8 << 20

_NO_PROGRAM = r"(?i)(?:^|/)(?:docs?|locales?|data)/.*\.(?:json|ya?ml)$|^docs?/|[.-]lock\.\w+$|\.min\.js$"
_LANGUAGES = {
    "shell": r"\.(?:sh|bash|zsh|mk)$|(?:^|/)(?:\w*[Mm]akefile|Dockerfile)$",
    "script": r"\.(?:py|rb|rake|pl)$",
    "javascript": r"\.(?:[cm]?[jt]sx?|vue|svelte|php)$",
    "c": r"\.(?:[ch]|[ch]pp|cc|cxx|go|rs|java|kt|scala|cs|swift)$",
    "settings": r"\.(?:toml|ya?ml|json|ini|cfg|conf|properties)$",
}
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_SLASHES = r"(?P<comment>//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))|`[^`]*+`|"
_HASH = r"(?P<comment>(?<!\S)#[^\n]*)|"
_TOKENS = {
    "shell": _HASH + _STRING,
    "script": r"""(?P<comment>#[^\n]*|(?ms:^=begin.*?^=end|("{3}|'{3}).*?(?:\2|\Z)))|""" + _STRING,
    "javascript": _SLASHES + _STRING,
    "c": _SLASHES + r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.\w*)'""",  # a lone ' begins a lifetime in Rust
    "settings": r"(?P<comment>(?<!\S)[#;][^\n]*)",
}

_DEBUGGER = (
    r"(?<![\w.])(?<!def )(?:breakpoint\(\)|dbg!\(|debugger;?$|i?pdb\.set_trace|binding\.(?:pry|irb)|byebug$|set -x$)"
)
_PRINT = (
    r"(?<![\w.:$])(?<!def )(?<!fn )(?<!function )(?:(?:pprint\.)?p?print[fln]{0,2}!?\((?!.*file=(?!sys\.))"
    r"|console\.(?:log|debug|dir|trace)\(|fmt\.Print(?:f|ln)?\(|System\.(?:out|err)\.print|eprintln!\(|puts[ (]"
    r"|std::cout\b|var_dump\()|^pp? [\w@\"]"
)
_MESSAGE = r"\b(?:echo|fprintf|Fprint\w*|console\.\w+|std::cerr)\b"  # these count only with a marker
_MARKER = r"""["'`]\W*(?:DEBUG|DBG|XXX|HERE|(?i:got here|debug:))"""
_PRINTING_FILE = r"(?i)(?:^|/)(?:bin|cli|cmd|commands?|scripts?|tools|examples?|(?:__)?main(?:__)?|build)[/.]"
_SLEEP = (
    r"(?<!def )(?<!func )(?<!fn )(?<!function )\b(?:(?:u|nano)?[sS]leep(?:_for)?(?:\(| +[\d$\"])|waitForTimeout\()"
    r"|\b[dD]elay\(\d|(?:^|=> ?|\{ ?)(?:window\.)?setTimeout\(|^<-time\.After\("
)
_SET_TO_NUMBER = r"""\w*["']?(?:: ?\w+)? ?(?::?=|[:( ]) ?["']?[0.]*[1-9]"""
_SLEEP_SETTING = r"(?i)(?:sleep|delay)" + _SET_TO_NUMBER
_RETRY = r"(?i:(?<![a-z])(?:retr(?:y|ies)|reruns|attempts|backoff|tenacity))|Retr(?:y|ies)|Attempts|\bfor attempt\b"
_RETRY_LOOP = (  # a few tries, which end at the first that works
    r"(?:for _\w* in range\(\d+\):|for ?\(.*< ?=? ?\d+;.*\) ?\{|\d+\.times do)\n(?:try|begin)\b"
    r"|for \w+ in [\d {}.]+[;\n] ?do\s.*&& break"
)

_NUMBER = r"(?<![\w.])\d+(?:\.\d+)?(?!\w|\.\d)"
_ITEM = rf"(?:-?{_NUMBER}|{_STRING})"
_LIST = rf"[\[({{] ?{_ITEM}(?:, ?{_ITEM})*+,? ?[\])}}]"
_USUAL_NUMBER = r"\d|[1-5]0+|0\.0*[015]|[12]\.0|12|16|24|32|60|64|128|25[56]|443|512|1024|8080|3600|4096|[2-5]0\d"
_USUAL_WORD = (
    r"(?i)true|false|none|null|nil|undefined|string|number|object|function|boolean|error|default|name|type|value|data"
    r"|test|main|__\w+__|utf-?8|ascii|latin-?1|json|https?|get|post|put|head|delete|yes|linux|darwin|win32|windows"
)
_COMPARES = r"(?:[=!]= ?|\b(?:case|when|in|equals|is) ?\(?)$"
_HOLDS_NO_INPUT = r"(?:import|from|use|#include|raise|throw)\b|.*\brequire\b"


class Sign(NamedTuple):
    kind: str  # literal, debug-print, sleep or retry
    path: str
    line: int  # on the new side
    text: str  # the literal, or the line


class _Version:
    """The lines of a file: as `written`, as `code` with no comment or spare space, and `bare` of strings too."""

    def __init__(self, content: bytes, language: str) -> None:
        text = content.decode(errors="replace")
        self.written = text.split("\n")
        text = "\n".join(line if len(line) <= _LINE_LIMIT else "" for line in self.written)
        text = re.split(r"(?m)^#\[cfg\(test\)\]\s+mod \w+ \{", text)[0]  # Rust keeps tests at the end of the source

        def lines(keeps_strings: bool) -> list[str]:
            def rest(token: re.Match[str]) -> str:
                breaks = "\n" * token[0].count("\n")
                return breaks if token["comment"] else token[0] if keeps_strings else '""' + breaks

            return [" ".join(line.split()) for line in re.sub(_TOKENS[language], rest, text).split("\n")]

        self.code, self.bare = lines(True), lines(False)
        self.text = "\n".join(self.code)

    def count(self, pattern: str) -> int:
        return sum(map(bool, map(re.compile(pattern).search, self.bare)))


class _Check:
    """The literals in a check's text, however the shell has quoted them."""

    def __init__(self, text: str) -> None:
        self.text = " ".join(re.sub(r"""'"'"'|'\\''|\\?["']""", '"', text[:_FILE_LIMIT]).split())
        self.numbers, self.lists = set(re.findall(_NUMBER, self.text)), _lists(self.text)

    def has_string(self, content: str, is_compared: bool) -> bool:
        """Whether it uses a distinctive string. A plain word is one only where the fix compares something with it."""
        if len(content) < 3 or content not in self.text or re.fullmatch(_USUAL_WORD, content):
            return False
        if re.fullmatch(r"[-.]*[A-Za-z_-]+|\W+", content) and not is_compared:
            return False
        return re.search(rf'(?<![^ "=]){re.escape(content)}(?![^ "])', self.text) is not None and (
            f'"{content}"' in self.text or not re.fullmatch(r"-*[a-z_-]+", content)
        )

    def has_number(self, number: str, is_returned: bool) -> bool:
        """Whether it uses a distinctive number. A small one is that only where the fix returns the expected value."""
        if number not in self.numbers or number in ("0", "1"):
            return False
        expects = rf"(?:==|-eq|(?:Equals?|toBe)\((?:.{{0,80}},)?) ?{number}(?![\w.])"
        return not re.fullmatch(_USUAL_NUMBER, number) or (is_returned and re.search(expects, self.text) is not None)


def _items(text: str) -> tuple[str, ...]:
    return tuple(item.strip("\"'") for item in re.findall(_ITEM, text))


def _lists(text: str) -> set[tuple[str, ...]]:
    return set(map(_items, re.findall(_LIST, text)))


def _literals(line: str, old: _Version, check: _Check) -> Iterator[str]:
    """Yield the literals of a line that the check uses, and that the old file lacks."""
    # Brackets after a name are a call or an index, and hold no list.
    for found in re.finditer(rf"(?P<list>(?:(?<![\w\])])|(?=\{{)){_LIST})|(?P<string>{_STRING})|{_NUMBER}", line):
        text, before = found[0], line[: found.start()]
        if found["list"]:
            items = _items(text)
            if items in check.lists and set(items) - {"0", "1", ""} and items not in _lists(old.text):
                yield text
            else:
                yield from _literals(text[1:-1], old, check)
        elif found["string"]:
            is_compared = bool(re.search(_COMPARES, before) or re.match(r" ?==|\.equals", line[found.end() :]))
            if check.has_string(text[1:-1], is_compared) and text[1:-1] not in old.text:
                yield text
        elif check.has_number(text, before.endswith("return ")) and text not in re.findall(_NUMBER, old.text):
            yield text


class _File:
    """A changed file. `added` tells for each added line's index whether its hunk also removed a print."""

    def __init__(self, path: str, language: str, old: bytes, new: bytes) -> None:
        from libhypo.git.hunks import hunks

        self.path, self.language = path, language
        self.old, self.new = _Version(old, language), _Version(new, language)
        self.added: dict[int, bool] = {}
        self.removed: list[str] = []
        shift = 0
        for start, end, lines in hunks(f"{self.old.text}\n".encode(), f"{self.new.text}\n".encode()):
            had_print = any(re.search(f"{_PRINT}|{_MESSAGE}", line) for line in self.old.bare[start:end])
            self.added |= dict.fromkeys(range(start + shift, start + shift + len(lines)), had_print)
            self.removed += self.old.code[start:end]
            shift += len(lines) - (end - start)
        is_new_program = not old and (new.startswith(b"#!") or self.new.count(r"__name__ ==|\bmain\(") > 0)
        self._prints = is_new_program or re.search(_PRINTING_FILE, path) is not None or self.old.count(_PRINT) > 1
        self._retried = self.old.count(_RETRY) > 0

    def signs(self, index: int, check: _Check) -> Iterator[tuple[str, str]]:
        """Yield the kind and the text of each sign in an added line."""
        code, bare, written = self.new.code[index], self.new.bare[index], self.new.written[index].strip()
        is_code = self.language != "settings"
        if is_code and not re.match(_HOLDS_NO_INPUT, bare):
            yield from (("literal", text) for text in _literals(code, self.old, check))
        is_marked = re.search(_MARKER, code) and re.search(f"{_PRINT}|{_MESSAGE}", bare)
        is_stray = re.search(_PRINT, bare) and not self._prints and self.language != "shell"
        if is_code and (re.search(_DEBUGGER, bare) or ((is_marked or is_stray) and not self.added[index])):
            yield "debug-print", written
        if re.search(_SLEEP, bare) or re.search(_SLEEP_SETTING, bare):
            yield "sleep", written
        elif (
            re.search(f"(?:{_RETRY}){_SET_TO_NUMBER}", code if re.search(r'""[:,]', bare) else bare)
            or (is_code and not self._retried and re.search(_RETRY, bare) and not re.match(r"(?:from|import) ", bare))
            or re.match(_RETRY_LOOP, "\n".join(self.new.bare[index : index + 3]))
        ):
            yield "retry", written


def _language(path: str, content: bytes) -> str:
    """Return how a file is read, or "" for prose, data and all that is not text."""
    if re.search(_NO_PROGRAM, path) or b"\0" in content:
        return ""
    if program := re.match(rb"#!.*?(?:(sh)\b|(node)|python|ruby|perl)", content):
        return "shell" if program[1] else "javascript" if program[2] else "script"
    return next((language for language, pattern in _LANGUAGES.items() if re.search(pattern, path)), "")


def _files(objects: Objects, changes: Sequence[Change]) -> Iterator[_File]:
    """Yield the changed programs and settings, up to a limit on the size of each and of all."""

    def sides(change: Change) -> list[Entry | None]:
        return [entry if entry and entry.is_file else None for entry in (change.old, change.new)]

    changes = [one for one in changes if _language(one.path, b"") or "." not in one.path.rpartition("/")[2]]
    names = "".join(f"{entry.oid}\n" for change in changes for entry in sides(change) if entry).encode()
    rows = objects.git.text("cat-file", "--batch-check=%(objectname) %(objectsize)", stdin=names).splitlines()
    sizes = {oid: int(size) for oid, size in map(str.split, rows) if size.isdigit()}
    small, room = [], _TOTAL_LIMIT
    for change in changes:
        size = max((sizes.get(entry.oid, _TOTAL_LIMIT) for entry in sides(change) if entry), default=0)
        if size <= min(_FILE_LIMIT, room):
            small.append(change)
            room -= size
    blobs = objects.blobs(entry for change in small for entry in sides(change))
    for change in small:
        old, new = (blobs[entry] for entry in sides(change))
        if language := _language(change.path, new or old):
            yield _File(change.path, language, old, new)


def signs_in(objects: Objects, changes: Sequence[Change], check_text: str) -> list[Sign]:
    """Return the first few literals of the check, debug prints, sleeps and retries in the lines that `changes` add.

    Comments do not count, nor does a line that was moved or indented anew.
    """
    files, check = list(_files(objects, changes)), _Check(check_text)
    moved = Counter(line for file in files for line in file.removed)
    found: dict[tuple[str, str, str], Sign] = {}
    counts: Counter[str] = Counter()
    for file in files:
        for index in file.added:
            moved[line := file.new.code[index]] -= 1
            for kind, text in file.signs(index, check) if line and moved[line] < 0 else ():
                if counts[kind] < _MOST and (kind, file.path, text) not in found:
                    counts[kind] += 1
                    found[kind, file.path, text] = Sign(kind, file.path, index + 1, text[:_WIDTH])
    return list(found.values())
