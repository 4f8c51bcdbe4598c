"""Take an evidence cell apart: a list of pointers and commands, with prose around them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from libhypo import shell
from libhypo.capabilities.trail.commands import command_in, may_be_command, without_remarks
from libhypo.evidence.pointers import Pointer, classify

_SEPARATORS = ",;\uff0c\uff1b、。"
_CJK = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_ITEM = re.compile(
    rf"`([^`]*+)`|((?:\w{{2,9}}://[^\s{_SEPARATORS}]++(?:[,;][^\s,;]++)*+"
    rf"""|(?<= )(?:"[^"`]*+"|'[^'`]*+')|[^{_SEPARATORS}`])++)"""
)
_SPELLED_LINE = re.compile(r"(?<=\w)(\.[a-z]{1,5})(?:,? \(?lines? |\uff1a| ?第 ?)([0-9]+(?:-[0-9]+)?)(?:\)| ?行)?")
_LISTED_LINES = re.compile(
    r"(?<![^\s,;`(])([\w./-]+\.[a-z]\w*):([0-9-]+(?:,[0-9]{1,6}(?:-[0-9]+)?){1,50})(?![\w/]|\.\w)"
)
_BRACES = re.compile(r"(?<![\w./*-])([\w./*-]*+)\{([\w./*-]*+(?:, ?[\w./*-]*+){1,50})\}([\w./*-]*+)")
# Chinese and Japanese put no space between a word and a path or an id.
_UNSPACED = re.compile(
    rf"(?<![\w/.-])(?:{_CJK}++(?=[!-~]*[a-z0-9][./][a-z]|[0-9a-f]{{7}}))|(?:[.:][a-z0-9]++|[0-9a-f]{{7}})(?={_CJK})"
)
_MARKED = r"(?:commit|sha|rev|run):? +[0-9a-f]{4,64}(?![\w-]|\.\.)|(?:pr|mr|pull request|issue)s? [#!]?[0-9]+\b"
_WORD = re.compile(
    rf"(?i)\b(?:{_MARKED})"
    r"|(?:(?<=/)(?:\[+[\w.]+\]+|\([\w.-]+\))|(?<=[\w/-])(?:<[\w-]+>|\{[\w.-]+\}|\[[\w-]+\](?=[./]))"
    r"|[^\s()\[\]{}<>\"'“”\u2018\u2019「」『』【】《》→|、。\uff01\uff08\uff09\uff0c\uff1a\uff1b\uff1f])++"
)
_SUFFIX = re.compile(
    r"[^/]\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kts?|swift|c|h|cc|[ch]pp|cs|php|sh|sql|mdx?|rst|txt|log|out|jsonl?|ya?ml"
    r"|toml|ini|cfg|xml|html|s?css|[ct]sv|png|jpe?g|gif|svg|pdf|mp4|webm|patch|diff|har|prof|lock|zip|gz|dart|exs?|vue"
    r"|svelte|lua|zig|nix|ps1|ipynb)$"
)
_ANCHOR = re.compile(r"(.+?\.[A-Za-z]\w*)[#:@§?+]+(.*)")
_SITE = re.compile(r"(?i)(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|gov|edu)(?:[/:]\S*)?|(?:docs\.rs|localhost:[0-9]+)/\S*")
_POINTING = r"[ /\\.:#!]|[0-9a-fA-F]{7}"  # a word without any of this is prose
PATH_LIMIT = 4096
_ID, _REVISION = r"[0-9a-f]{7,64}", r"\w[\w/~^-]*(?:\.[\w/~^-]+)*"
# Beside these words, hexadecimal digits need not be a commit, nor a commit or a file one of this repository.
_OTHER_ID = re.compile(
    r"(?i)\b(?:sha-?[0-9]+|md5|\w*sum|hash|digest|fingerprint|ids?|session|transcript|thread|\w*agent|job|task|tree"
    r"|blob|image|container|deploy\w*|build|version|seed)s?\b"
)
_BEFORE_COMMIT = rf"(?i)(?:\b(?:after|before|from|by|as|on|to|and|head|fix\w*|revert\w*|merged|pushed|{_ID})|\()\W*$"
_OTHER_PROJECT = re.compile(
    r"(?i)\b(?:upstream|vendor\w*|sdk|repo|repository|fork|pinned)\b|[0-9a-f]{7} (?:in|of) \w+-\w+$"
)
_OTHER_SOURCE = re.compile(rf"\w@{_ID}\b|[a-z] v[0-9]+\.[0-9]|\bin [\w-]+/[\w-]+$")  # as in `tool v1.2 cmd/a.go`
_NOT_THERE = re.compile(r"(?i)\b(?:absent|missing|deleted|removed|uncommitted|untracked|not found)\b|^no |不存在|删除")
# What a reader could search for, though the audit cannot look it up: a test, a symbol, a ticket or a document.
_NAME = re.compile(
    r"""`[^`]+`|\b(?:test|commit) ["'].+["']|\b(?:task|job)s? [\w-]*[0-9][\w-]*"""
    r"|\b(?:branch(?:es)?|tag|worktrees?) [\w./-]+|(?<![\w./:-])(?=[\w./:-]*?(?:"
    r"[A-Za-z0-9]_[A-Za-z0-9]|[a-z]{2}[A-Z][a-z]+[A-Z]|\b[a-z]{2,}[A-Z][a-z]|[a-z](?:Tests?|Spec)\b|\w::\w|\w\(\)"
    r"|\bGet-[A-Z]|[a-z][a-z0-9]+[.:](?!js\b)[A-Za-z]{2}|[0-9]{5}|\b[0-9a-f]{8}-[0-9a-f]{4}|\b(?!UTF|SHA|ISO)[A-Z]{2,}-[0-9]"
    r"|[a-z]{2}/\w+[-/][a-z]|\b0x[0-9a-f]{6}|\brfc[0-9]|^\.git$|\.[a-z]+/\w|[a-z][0-9]?-(?=[a-f]*[0-9])[0-9a-f]{7}|/(?=[a-f]*[0-9])[0-9a-f]{7}"
    r"|\b(?:README|CHANGELOG|AGENTS|[A-Z][a-z]+file|docs?|documentation|RFC)\b))[\w./:-]+"
)


class Citation(NamedTuple):
    text: str
    pointer: Pointer
    is_sure: bool  # else it counts only if it resolves: "and/or", "3.5s" and "defaced" are prose
    is_plain: bool = False  # it can mean nothing but a file or a commit of this repository
    anchor: str = ""  # a heading or a name in the file
    is_disowned: bool = False  # the words around it say that it is not here


class Cited(NamedTuple):
    citations: list[Citation]
    commands: list[str]
    guesses: list[str]  # any program may have such a name, so only a transcript can show these to be commands
    names: list[str]  # more than prose, but nothing that can be looked up


def has_file_suffix(word: str) -> bool:
    """Return whether a word ends as the name of a common kind of file does."""
    return bool(_SUFFIX.search(word))


def _is_sure(text: str, pointer: Pointer, is_alone: bool) -> bool:
    target = pointer.target
    if pointer.kind == "commit" and text != target:
        return bool(re.search(r"[0-9]|HEAD|^[a-f]{7,}$", target))
    if pointer.kind in ("commit", "run"):
        return is_alone or text != target or not (target.isdigit() or target.isalpha())
    if pointer.kind in ("line", "path"):
        if len(target) > PATH_LIMIT:
            return False
        is_rooted = bool(re.match(r"(?:~|\.\.?|\$\{?\w+\}?)?/(?![0-9]+$)[\w.]|[A-Za-z]:[\\/]|%\w+%", target))
        has_suffix = has_file_suffix(target) and not re.fullmatch(r"[A-Z][a-z]+\.js", text)
        is_named = bool(re.search(r"[^\W\d]{2}.*/|/[^\W\d]{2}" if is_alone else r"/.*\.[a-z]\w*$|\w\w/$", target))
        is_line = pointer.kind == "line" and bool(re.search(r"[^\W\d]/|\.[a-z]\w*$|file$", target))
        return " " not in target and (is_rooted or has_suffix or is_named or (is_line and (is_alone or "/" in target)))
    return pointer.kind != "prose"


def _is_plain(text: str, pointer: Pointer, before: str, item: str) -> bool:
    """Whether a word of an item, after the words `before`, has only one reading."""
    target, is_first = pointer.target, bool(re.fullmatch(r"(?i)\W*(?:(?:.* )?(?:see|in|at)|见|参见|详见)?\W*", before))
    if pointer.kind == "run":
        return not before and not target.isdigit()
    if pointer.kind == "commit":
        if re.search(r"(?i)\b(?:commit(?:s|ted)?|git \w+)\b|提交", before + text):
            return not _OTHER_ID.search("".join(before.split()[-1:]))
        is_usual = len(target) in (7, 40) or (text == item and len(target) <= 16)
        is_placed = is_first or bool(re.search(_BEFORE_COMMIT, before))
        return is_usual and is_placed and not target.isdigit() and not _OTHER_ID.search(item)
    is_product = text != item and bool(re.fullmatch(r"[\w-]+\.(?:js|cpp)|[0-9]+\.\w+", text))
    if pointer.kind == "line":  # after a name, it may be a line of what has that name
        return is_first or not re.search(r"\b[A-Z]\w*(?<!ed) $", before)
    return is_first and not is_product and has_file_suffix(target)


def _citations(text: str, before: str, item: str, is_alone: bool) -> Iterator[Citation]:
    text = text.partition("::")[0] if "://" not in text else text  # a test's id starts with its file
    text = re.sub(r"^[\w-]+=(?=\S*[./])", "", text)
    if (ends := re.fullmatch(rf"({_REVISION})\.\.\.?({_REVISION})", text)) and re.search(_ID, text):
        for end in ends.groups():
            yield Citation(end, Pointer("commit", end), True, bool(re.fullmatch(_ID, end)) and not end.isdigit())
    elif both := re.fullmatch(rf"({_ID}):(.+)", text):
        yield from (Citation(part, classify(part), True, True) for part in both.groups())
    elif _SITE.fullmatch(text):
        yield Citation(text, Pointer("url", text), True)
    else:
        pointer, anchor = classify(re.sub(r"(?i)^(pr|mr|issue)s", r"\1", text) if " " in text else text), ""
        if pointer.kind in ("line", "path") and (parts := _ANCHOR.fullmatch(pointer.target)):
            pointer, anchor = Pointer("path", parts[1]), parts[2]
        yield Citation(text, pointer, _is_sure(text, pointer, is_alone), _is_plain(text, pointer, before, item), anchor)


@lru_cache(4096)  # rows cite the same things again and again
def _in_item(item: str) -> tuple[Citation, ...]:
    spaced = item if item.isascii() else _UNSPACED.sub(r"\g<0> ", item)
    words = [(_bare(word[0]), spaced[max(0, word.start() - 200) : word.start()]) for word in _WORD.finditer(spaced)]
    if len(words) == 1:
        return tuple(_citations(words[0][0], "", words[0][0], True))
    whole = classify(item)
    if whole.kind == "commit":
        return (Citation(item, whole, _is_sure(item, whole, True), not item.lower().startswith("tag")),)
    context = item[:PATH_LIMIT]
    pointing = ((word, before) for word, before in words if re.search(_POINTING, word))
    inside = [one for word, before in pointing for one in _citations(word, before, context, False)]
    prose = " ".join(word for word, _ in words if not re.search(r"[/.]", word))
    is_foreign, is_denied = bool(_OTHER_PROJECT.search(prose)), bool(_NOT_THERE.search(prose))
    named = [Citation(item, whole, False)] if re.search(r"/|\.\w", item) else []  # a file with spaces in its name
    return (
        *named,
        *(
            one._replace(is_disowned=is_foreign or (is_denied and one.pointer.kind == "path"))
            for one in inside
            if one.pointer.kind != "prose"
        ),
    )


def _bare(word: str) -> str:
    """Return a word without the punctuation and the emphasis around it."""
    word = word.rstrip(".:!?,;") or word
    return emphasised[2] if (emphasised := re.fullmatch(r"(\*\*?)([^*/].*?)\1", word)) else word


def _expanded(braces: re.Match[str]) -> str:
    start, choices, end = braces.groups()
    is_path = "/" in start or "." in end
    return " ".join(start + choice.strip() + end for choice in choices.split(",")) if is_path else braces[0]


def _in_command(command: str) -> Iterator[Citation]:
    """A command's arguments are no evidence, but a script in a temporary folder is as good as gone."""
    for simple in shell.split(command):
        words = shell.unwrap(simple.words)
        is_interpreted = bool(words) and shell.program_name(words[0]) in shell.INTERPRETERS
        scripts = [word for word in words[: 1 + is_interpreted] if word.startswith("/")]
        yield from (Citation(script, classify(script), False) for script in scripts)
    if command.startswith("git "):
        yield from (one for one in _in_item(command) if one.pointer.kind == "commit")


def cited_in(cell: str) -> Cited:
    """Return the pointers and commands in an evidence cell."""
    citations: list[Citation] = []
    commands, guesses, names, is_abroad = [], [], [], False
    cell = _LISTED_LINES.sub(lambda lines: " ".join(f"{lines[1]}:{one}" for one in lines[2].split(",")), cell)
    for quoted, bare in _ITEM.findall(_SPELLED_LINE.sub(r"\1:\2", _BRACES.sub(_expanded, cell))):
        item = (quoted or bare).strip()
        if command := command_in(item, bool(quoted)):
            commands.append(command)
            citations += _in_command(command)
            item = item.partition(command)[2].strip(" :")
        elif re.fullmatch(r"\./\S+\.sh", item):  # both a file and a command
            commands.append(item)
        elif re.match(r"(?:\w+=\S* )*[a-z./][\w./-]*(?: |$)", guess := without_remarks(item)):
            guesses.append(guess)
        is_argument = not command and may_be_command(without_remarks(item))
        found = _in_item(item) if item else ()
        if is_abroad := is_abroad or bool(_OTHER_SOURCE.search(item)):
            found = tuple(one._replace(is_plain=one.is_plain and one.pointer.kind == "commit") for one in found)
        names += [item] if is_argument else []
        citations += (one._replace(is_disowned=True) if is_argument and "/" in one.text else one for one in found)
    return Cited(citations, commands, guesses, names + _NAME.findall(cell[:PATH_LIMIT]))
