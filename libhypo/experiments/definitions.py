"""Guess from the names in a diff which of its hunks cannot run without which. It reads any language, roughly."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")

_KEYWORD = r"\b(?:def|class|function|fn|func|struct|enum|trait|interface|type|define)\s+(?:\([^)\n]*\)\s*)?(\w+)"
_C_FUNCTION = r"(?m)^\w[\w \t*]*[ *](\w+)\([^;\n]*$"
_GLOBAL = r"(?m)^(?:(?:export|pub|const|let|var|static)\s+)*(\w+)\s*(?::[^=\n]+)?:?=(?!=)"
_MEMBER = r"\b(?:self|this|cls)\.(\w+)\s*(?::[^=\n]+)?=(?!=)"
_IMPORT = r"(?m)^\s*(?:from\s+\S+\s+)?(?:import|use)\s+(.*)|^\s+(\w+),\s*$"
_LOCAL = r"(?m)^\s+(?:(?:const|let|var)\s+)?(\w+)\s*(?::[^=\n]+)?:?=(?!=)"
_AMBIGUOUS = 4  # definitions of one name, beyond which it tells nothing


class Text(NamedTuple):
    """What a hunk adds, or what it removes."""

    path: str
    text: str
    is_whole_file: bool = False


class _Names(NamedTuple):
    used: set[str]
    shared: set[str]  # defined for any file
    own: set[str]  # defined for its own file


def _names(path: str, text: str, is_whole_file: bool) -> _Names:
    shared = {name for pattern in (_KEYWORD, _C_FUNCTION, _GLOBAL, _MEMBER) for name in re.findall(pattern, text)}
    imported = " ".join(part for parts in re.findall(_IMPORT, text) for part in parts)
    if is_whole_file:
        shared.add(os.path.basename(path).partition(".")[0])
    return _Names(set(re.findall(r"\w+", text)), shared, {*re.findall(r"\w+", imported), *re.findall(_LOCAL, text)})


def _users(sides: Mapping[Item, tuple[str, _Names, _Names]]) -> list[tuple[Item, Item]]:
    """Return each hunk that uses a name only on its first side, with a hunk that defines it only on its first side."""
    definers: dict[tuple[str, str], list[Item]] = {}
    for item, (path, first, second) in sides.items():
        for key in (
            *(("", name) for name in first.shared - second.shared),
            *((path, name) for name in first.own - second.own),
        ):
            definers.setdefault(key, []).append(item)
    return [
        (item, definer)
        for item, (path, first, second) in sides.items()
        for name in sorted(first.used - second.used - first.shared)
        for key in (("", name), (path, name))
        if len(found := definers.get(key, ())) <= _AMBIGUOUS and item not in found
        for definer in found
    ]


def needs_among(hunks: Mapping[Item, Sequence[Text]]) -> dict[Item, list[Item]]:
    """Return what each hunk needs. A new use needs its definition, and a definition can go only with its uses.

    Each hunk has the text that it removes, and the text that it adds.
    """
    names = {item: (old.path, _names(*old), _names(*new)) for item, (old, new) in hunks.items()}
    found: dict[Item, list[Item]] = {}
    for user, definer in _users({item: (path, new, old) for item, (path, old, new) in names.items()}):
        found.setdefault(user, []).append(definer)
    for user, definer in _users(names):
        found.setdefault(definer, []).append(user)
    return found
