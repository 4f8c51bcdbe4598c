"""The rules, read from rules/*.toml. rules/common.toml explains the format."""

import os
import re
import tomllib
from functools import cache, cached_property
from typing import Any

Table = dict[str, Any]


@cache
def _table(name: str) -> Table:
    with open(os.path.join(os.path.dirname(__file__), "rules", name + ".toml"), "rb") as file:
        return tomllib.load(file)


class Patterns(dict[str, re.Pattern[str]]):
    """The regular expressions of a table, each compiled when it is first used. A missing one matches nothing."""

    def __init__(self, table: Table, words: Table) -> None:
        self.table, self._words = table, words

    def _expanded(self, pattern: str) -> str:
        return re.sub("<([A-Z_]+)>", lambda name: f"(?:{self._expanded(self._words[name[1].lower()])})", pattern)

    def __missing__(self, key: str) -> re.Pattern[str]:
        return self.setdefault(key, re.compile(self._expanded(self.table.get(key, "(?!)")), re.DOTALL))


class Language:
    def __init__(self, rules: str, grammar: str) -> None:
        own, words = _table(rules), dict(_table("common")["words"])
        for key, pattern in own.get("words", {}).items():
            words[key] = words[key] + pattern if pattern.startswith("|") else pattern
        self.grammar, self.words = grammar, Patterns(words, words)
        self.rules = [Patterns(rule, words) for rule in own["rule"] if rule.get("grammar", grammar) == grammar]
        self.bare = [Patterns({"triggers": [""], "kind": "removed-reraise"} | r, words) for r in own.get("bare", ())]
        self.modes = [re.compile(mode.encode()) for mode in own.get("modes", ())]
        self.within: bytes = own.get("within", "").encode()
        self.tops = tuple(word.encode() for word in own.get("tops", ()))
        self.long_quotes = [b'"""', b"'''", b"`"]
        if "quote" in own:
            self.long_quotes.append(own["quote"].encode())
        self.wrappers = frozenset(_table("common")["wrappers"])
        self.functions = frozenset(_table("common")["functions"])

    @cached_property
    def triggers(self) -> list[bytes]:
        return list({word.encode(): None for rule in self.rules for word in rule.table["triggers"]})


@cache
def _paths() -> Patterns:
    return Patterns(_table("common")["paths"], {})


@cache
def _language(suffix: str) -> Language | None:
    found = _table("common")["suffixes"].get(suffix)
    return Language(*found) if found else None


def suffix_of(path: str) -> str:
    stem, _, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if stem else ""


def is_source(path: str) -> bool:
    """Whether a path names source code, with or without rules for its language."""
    suffix = suffix_of(path)
    return suffix in _table("common")["suffixes"] or _paths()["other_suffixes"].fullmatch(suffix) is not None


def is_test_code(path: str) -> bool:
    return _paths()["tests"].search("/" + path) is not None


def language_of(path: str, content: bytes) -> Language | None:
    """Return a file's language, by its suffix, else by its `#!` line. None if there are no rules for it."""
    if suffix := suffix_of(path):
        return _language(suffix)
    program = re.match(rb"#!\s*\S*/(?:env\s+(?:-\S+\s+)*)?([a-z]+)", content)
    return _language(_table("common")["interpreters"].get(program[1].decode(), "")) if program else None
