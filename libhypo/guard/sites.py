"""Find the places in a file where errors are caught or dropped, and judge each by its language's rules."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ast_grep_py import SgNode, SgRoot

from libhypo.guard.languages import Language, Patterns

BROAD, SWALLOWED, DEFAULT, UNRAISED = "broad-exception", "swallowed-exception", "default-after-catch", "removed-reraise"
_WORD = re.compile(r"\w+")


class Site(NamedTuple):
    """`guarded`, `caught` and `body` hold words only, so layout, quotes and comments do not count."""

    line: int
    kind: str  # empty where nothing is wrong
    rule: str
    scope: str  # the name of the function around it
    guarded: tuple[str, ...]
    caught: tuple[str, ...] = ()
    body: tuple[str, ...] = ()
    is_broad: bool = False
    raises: bool = False


def _parts(node: SgNode) -> list[SgNode]:
    return [child for child in node.children() if child.is_named() and "comment" not in child.kind()]


def _step(node: SgNode, step: str) -> list[SgNode]:
    if step == "..":
        return [parent] if (parent := node.parent()) else []
    if step == "<":
        earlier = node.prev()
        while earlier and (not earlier.is_named() or "comment" in earlier.kind()):
            earlier = earlier.prev()
        return [earlier] if earlier else []
    if step[0] == "@":
        return node.field_children(step[1:])
    if step[-1].isdigit():
        return _parts(node)[int(step) :][:1]
    return [child for child in node.children() if child.kind() == step]


def _select(node: SgNode, selector: str) -> list[SgNode]:
    if "," in selector:
        return [found for part in selector.split(",") for found in _select(node, part)]
    for steps in selector.split("|"):
        nodes = [node]
        for step in steps.split():
            nodes = [found for each in nodes for found in _step(each, step)]
        if nodes:
            return nodes
    return []


class Tree:
    def __init__(self, text: str, language: Language) -> None:
        self._language, self._words = language, language.words
        self._text = self._words["unread"].sub(lambda match: "\n" * match[0].count("\n"), text)
        self._root = SgRoot(self._text, language.grammar).root()

    def sites(self) -> list[Site]:
        """One a line: where two rules match, the first that finds fault has it."""
        found: dict[tuple[int, str], Site] = {}
        faulted: dict[int, str] = {}
        for rule in self._language.rules:
            if any(word in self._text for word in rule.table["triggers"]):
                for node in self._root.find_all(**rule.table["node"]):
                    site = self._handler(node, rule) if "body" in rule.table else self._idiom(node, rule)
                    if site and faulted.get(site.line, site.rule) == site.rule:
                        found[site.line, f"{site.rule} {node.range().start.column}"] = site
                        if site.kind:
                            faulted[site.line] = site.rule
        return sorted(found.values())

    def broken_spans(self) -> list[range]:
        """The lines that the grammar could not make sense of."""
        places = (node.range() for node in self._root.find_all(kind="ERROR"))
        return [range(place.start.line + 1, place.end.line + 2) for place in places]

    def _code(self, nodes: Iterable[SgNode]) -> str:
        """Without comments."""
        text = " ".join([node.text() for node in nodes])
        return self._words["lexeme"].sub(lambda match: match["string"] or "", text).strip()

    def _shape(self, code: str) -> str:
        """With every string emptied, and on one line."""
        return " ".join(self._words["lexeme"].sub('""', code).split()).rstrip(";, ")

    def _statements(self, nodes: Iterable[SgNode]) -> Iterator[str]:
        for node in nodes:
            if node.kind() in self._language.wrappers:
                yield from self._statements(_parts(node))
            elif code := self._code([node]):
                yield code

    def _function(self, node: SgNode) -> SgNode | None:
        return next((outer for outer in node.ancestors() if outer.kind() in self._language.functions), None)

    def _scope(self, node: SgNode) -> str:
        function = self._function(node)
        names = _select(function, "@name | @declarator @declarator | simple_identifier") if function else []
        return names[0].text() if names else ""

    def _idiom(self, node: SgNode, rule: Patterns) -> Site | None:
        raw = node.text()
        if "text" in rule.table and not any(word in raw for word in rule.table["triggers"]):
            return None
        code = self._code([node])
        shape = self._shape(code)
        if ("text" in rule.table and not rule["text"].fullmatch(shape)) or rule["unless"].search(shape):
            return None
        line = node.range().start.line + 1
        if rule.table.get("at_trigger"):
            line += raw.count("\n", 0, max(raw.rfind(word) for word in rule.table["triggers"]))
        return Site(line, rule.table["kind"], rule.table["name"], self._scope(node), tuple(_WORD.findall(code)))

    def _handler(self, node: SgNode, rule: Patterns) -> Site | None:
        header = rule["header"].match(self._shape(self._code(_select(node, rule.table.get("head", "")))))
        if not header:
            return None
        types, name = (header.groupdict().get(group) or "" for group in ("types", "name"))
        statements = list(self._statements(_select(node, rule.table["body"])))
        guarded = self._code(_select(node, rule.table["guards"]))
        is_broad = rule["broad"].search(types) is not None
        kind, raises = self._judge(node, rule, statements, name or rule.table.get("error", ""), is_broad)
        if kind and not is_broad and rule["expected"].fullmatch(f"{types} @ {self._shape(guarded)}"):
            kind = ""
        return Site(
            node.range().start.line + 1,
            kind,
            rule.table["name"],
            self._scope(node),
            tuple(_WORD.findall(guarded)),
            tuple(sorted(_WORD.findall(types))),
            tuple(_WORD.findall(" ".join(statements))),
            is_broad,
            raises,
        )

    def _judge(
        self, node: SgNode, rule: Patterns, statements: list[str], name: str, is_broad: bool
    ) -> tuple[str, bool]:
        """What is wrong with a handler, and whether the error can leave it."""
        words, shapes = self._words, [self._shape(code) for code in statements]
        if "implicit" in rule.table and shapes[-1:] == ["return"]:
            function = self._function(node)
            if function and rule["implicit"].match(function.text()):
                return "", True
        if exits := [shape for shape in shapes if words["raises"].search(shape) and not words["defines"].match(shape)]:
            conditions = [words["optional"].match(shape) for shape in exits]
            is_optional = all(found and name not in _WORD.findall(found[0]) for found in conditions)
            return BROAD * (is_broad and is_optional), True
        logs, defaults, work = False, [], []
        for code, shape in zip(statements, shapes, strict=True):
            uses_error = name not in ("", "_") and name in _WORD.findall(code)
            if words["idle"].fullmatch(shape):
                continue
            if words["logs"].match(shape):
                logs = True
            elif not uses_error and (words["default"].fullmatch(shape) or self._is_reset(rule, shape, is_broad)):
                defaults.append(shape)
            else:
                work.append(uses_error)
        if logs or work:  # the error was dealt with, unless the caller is then told that all is well
            gives_default = (
                bool(defaults) and defaults[-1] == shapes[-1] and not words["gives_up"].fullmatch(shapes[-1])
            )
            return DEFAULT if gives_default and not any(work) else BROAD * is_broad, False
        return DEFAULT if defaults else SWALLOWED, False

    def _is_reset(self, rule: Patterns, shape: str, is_broad: bool) -> bool:
        return (is_broad or "catches_all" in rule.table) and self._words["reset"].fullmatch(shape) is not None
