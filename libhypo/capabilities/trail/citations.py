"""Take an evidence cell apart: a list of pointers and commands, with prose around them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from libhypo.capabilities.trail.claims import command_in, without_remarks
from libhypo.evidence.pointers import Pointer, classify

_ITEM = re.compile(
    r"""`([^`]*+)`|((?:\w{2,9}://[^\s,;]++(?:[,;][^\s,;]++)*+|(?<= )(?:"[^"`]*+"|'[^'`]*+')|[^,;`])++)"""
)
_SPELLED_LINE = re.compile(r"(?<=\w)(\.[a-z]{1,5}),? \(?lines? ([0-9]+(?:-[0-9]+)?)\)?")
_LISTED_LINES = re.compile(
    r"(?<![^\s,;`(])([\w./-]+\.[a-z]\w*):([0-9-]+(?:,[0-9]{1,6}(?:-[0-9]+)?){1,50})(?![\w/]|\.\w)"
)
_WORD = re.compile(
    r"(?i)\b(?:(?:commit|sha|rev|run):? +[0-9a-f]{4,64}\b|(?:pr|mr|pull request|issue) [#!]?[0-9]+\b)"
    r"|[^\s()\[\]{}<>\"'“”，；、（）]++"
)
_SUFFIX = re.compile(
    r"\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|swift|c|h|cc|cpp|cs|php|sh|sql|md|rst|txt|log|out|jsonl?|ya?ml|toml|ini|cfg"
    r"|xml|html|css|[ct]sv|png|jpe?g|gif|svg|pdf|mp4|webm|patch|diff|har|prof|lock|zip|gz)$"
)
_POINTING = r"[ /\\.:#!]|[0-9a-fA-F]{7}"  # a word without any of this is prose
_PATH_LIMIT = 4096
_ID, _REVISION = r"[0-9a-f]{7,64}", r"\w[\w/~^-]*(?:\.[\w/~^-]+)*"


class Citation(NamedTuple):
    text: str
    pointer: Pointer
    is_sure: bool  # else it counts only if it resolves: "and/or", "3.5s" and "defaced" are prose


class Cited(NamedTuple):
    citations: list[Citation]
    commands: list[str]
    guesses: list[str]  # any program may have such a name, so only a transcript can show these to be commands


def _is_sure(text: str, pointer: Pointer, is_alone: bool) -> bool:
    target = pointer.target
    if pointer.kind == "commit" and text != target:
        return bool(re.search(r"[0-9]|HEAD|^[a-f]{7,}$", target))
    if pointer.kind in ("commit", "run"):
        return is_alone or text != target or not (target.isdigit() or target.isalpha())
    if pointer.kind in ("line", "path"):
        if len(target) > _PATH_LIMIT:
            return False
        is_rooted = bool(re.match(r"(?:~|\.\.?|\$\{?\w+\}?)?/[\w.]|[A-Za-z]:\\|%\w+%", target))
        has_suffix = bool(_SUFFIX.search(target)) and not re.fullmatch(r"[A-Z][a-z]+\.js", text)
        is_named = bool(re.search(r"[^\W\d]{2}.*/|/[^\W\d]{2}" if is_alone else r"/.*\.[a-z]\w*$|\w\w/$", target))
        is_line = pointer.kind == "line" and bool(re.search(r"[^\W\d]/|\.[a-z]\w*$|file$", target))
        return " " not in target and (is_rooted or has_suffix or is_named or (is_line and (is_alone or "/" in target)))
    return pointer.kind != "prose"


def _citations(text: str, is_alone: bool) -> Iterator[Citation]:
    text = text.partition("::")[0] if "://" not in text else text  # a test's id starts with its file
    if (ends := re.fullmatch(rf"({_REVISION})\.\.\.?({_REVISION})", text)) and re.search(_ID, text):
        yield from (Citation(end, Pointer("commit", end), True) for end in ends.groups())
    elif both := re.fullmatch(rf"({_ID}):(.+)", text):
        yield from (Citation(part, classify(part), True) for part in both.groups())
    else:
        pointer = classify(text)
        yield Citation(text, pointer, _is_sure(text, pointer, is_alone))


@lru_cache(4096)  # rows cite the same things again and again
def _in_item(item: str) -> tuple[Citation, ...]:
    words = [word.rstrip(".:!?,;。").strip("*") or word for word in _WORD.findall(item)]
    if len(words) == 1:
        return tuple(_citations(words[0], True))
    whole = classify(item)
    if whole.kind == "commit":
        return (Citation(item, whole, _is_sure(item, whole, True)),)
    inside = (one for word in words if re.search(_POINTING, word) for one in _citations(word, False))
    named = [Citation(item, whole, False)] if re.search(r"/|\.\w", item) else []  # a file with spaces in its name
    return (*named, *(one for one in inside if one.pointer.kind != "prose"))


def cited_in(cell: str) -> Cited:
    """Return the pointers and commands in an evidence cell."""
    citations: list[Citation] = []
    commands, guesses = [], []
    cell = _LISTED_LINES.sub(lambda lines: " ".join(f"{lines[1]}:{one}" for one in lines[2].split(",")), cell)
    for quoted, bare in _ITEM.findall(_SPELLED_LINE.sub(r"\1:\2", cell)):
        item = (quoted or bare).strip()
        if command := command_in(item, bool(quoted)):
            commands.append(command)
            # A command's arguments are no evidence, but a script in a temporary folder is as good as gone.
            citations += [one._replace(is_sure=False) for one in _in_item(command) if one.text.startswith("/")]
            citations += [one for one in _in_item(command) if one.pointer.kind == "commit" and command[:4] == "git "]
            item = item.partition(command)[2].strip(" :")
        elif re.fullmatch(r"\./\S+\.sh", item):  # both a file and a command
            commands.append(item)
        elif re.match(r"[a-z./][\w./-]*(?: |$)", guess := without_remarks(item)):
            guesses.append(guess)
        citations += _in_item(item) if item else ()
    return Cited(citations, commands, guesses)
