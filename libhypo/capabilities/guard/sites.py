"""Find the places in a file where errors are caught or dropped, and judge each by its language's rules."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ast_grep_py import SgNode, SgRoot

from libhypo.capabilities.guard.languages import Language, Patterns

BROAD, SWALLOWED, DEFAULT, UNRAISED = "broad-exception", "swallowed-exception", "default-after-catch", "removed-reraise"
_WORD = re.compile(r"\w+")

# Gives the names that a pattern finds in a file's package.
Declared = Callable[[re.Pattern[str]], Container[str]]


class Site(NamedTuple):
    """Code that catches or drops an error. Its tuples hold words only, so layout, quotes and comments do not count."""

    line: int
    kind: str  # empty where nothing is wrong
    rule: str
    scope: str  # the name of the function around it
    guarded: tuple[str, ...]
    caught: tuple[str, ...] = ()
    body: tuple[str, ...] = ()
    is_broad: bool = False
    raises: bool = False
    may_pass_on: bool = False  # by some other means than raising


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


@cache
def _parsed(selector: str) -> list[list[list[str]]]:
    return [[steps.split() for steps in part.split(" | ")] for part in selector.split(",")]


def _select(node: SgNode, selector: str) -> list[SgNode]:
    selected = []
    for alternatives in _parsed(selector):
        for steps in alternatives:
            nodes = [node]
            for step in steps:
                nodes = _step(nodes[0], step) if nodes else nodes
            if nodes:
                selected += nodes
                break
    return selected


class Tree:
    """The syntax tree of `text`, a part of a file that has `skipped` lines above it."""

    def __init__(self, text: str, language: Language, skipped: int, declared: Declared) -> None:
        self._declared = declared
        self._language, self._words, self._first = language, language.words, skipped + 1
        if "unread" in self._words.table:
            text = self._words["unread"].sub(lambda match: "\n" * match[0].count("\n"), text)
        self._text, self._root = text, SgRoot(text, language.grammar).root()

    def sites(self, rules: Iterable[Patterns]) -> list[Site]:
        """Return the sites that these rules find. Where two rules find fault with one line, the first has it."""
        found = []
        faulted: dict[int, str] = {}
        for rule in rules:
            if any(map(self._text.__contains__, rule.table["triggers"])):
                for node in self._root.find_all(**rule.table["node"]):
                    site = self._handler(node, rule) if "body" in rule.table else self._idiom(node, rule)
                    if site and faulted.get(site.line, site.rule) == site.rule:
                        found.append(site)
                        if site.kind:
                            faulted[site.line] = site.rule
        return sorted(found)

    def broken_spans(self) -> list[range]:
        """Return the lines that the grammar could not make sense of."""
        spans = (node.range() for node in self._root.find_all(kind="ERROR"))
        return [range(self._first + span.start.line, self._first + span.end.line + 1) for span in spans]

    def _code(self, nodes: Iterable[SgNode]) -> str:
        """Return the text of these nodes, without comments."""
        text = " ".join([node.text() for node in nodes])
        if "#" not in text and "/" not in text:
            return text.strip()
        return self._words["lexeme"].sub(lambda match: match["string"] or "", text).strip()

    def _shape(self, code: str) -> str:
        """Return the code on one line, with every string emptied."""
        if '"' in code or "'" in code or "`" in code:
            code = self._words["lexeme"].sub('""', code)
        return " ".join(code.split()).rstrip(";, ")

    def _statements(self, nodes: Iterable[SgNode]) -> Iterator[str]:
        for node in nodes:
            if node.kind() == "expression_statement" and _step(node, "sequence_expression"):
                node = _parts(node)[0]
            if node.kind() in self._language.wrappers:
                yield from self._statements(_parts(node))
            elif code := self._code([node]):
                yield code

    def _functions(self, node: SgNode) -> Iterator[SgNode]:
        return (outer for outer in node.ancestors() if outer.kind() in self._language.functions)

    def _scope(self, node: SgNode) -> str:
        function = next(self._functions(node), None)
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
        if (callee := rule["callee"].search(shape)) and callee[1] in self._declared(rule["harmless"]):
            return None
        line = self._first + node.range().start.line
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
        kind, raises, works = self._judge(node, rule, statements, name or rule.table.get("error", ""), is_broad)
        may_be_expected = kind and not is_broad and "expected" in rule.table
        if may_be_expected and rule["expected"].fullmatch(f"{types} @ {self._shape(guarded)}"):
            kind = ""
        return Site(
            self._first + node.range().start.line,
            kind,
            rule.table["name"],
            self._scope(node),
            tuple(_WORD.findall(guarded)),
            tuple(sorted(_WORD.findall(types))),
            tuple(_WORD.findall(" ".join(statements))),
            is_broad,
            raises,
            works and "is_value" in rule.table,
        )

    def _judge(
        self, node: SgNode, rule: Patterns, statements: list[str], name: str, is_broad: bool
    ) -> tuple[str, bool, bool]:
        """Return what is wrong with a handler, whether the error can leave it, and whether it does any work."""
        words, shapes = self._words, [self._shape(code) for code in statements]
        around = self._functions(node) if "implicit" in rule.table and shapes[-1:] == ["return"] else ()
        if any(rule["implicit"].match(function.text()) for function in around):
            return "", True, False
        if exits := [shape for shape in shapes if words["raises"].search(shape) and not words["defines"].match(shape)]:
            conditions = [words["optional"].match(shape) for shape in exits]
            is_optional = all(found and name not in _WORD.findall(found[0]) for found in conditions)
            return (BROAD if is_broad and is_optional else ""), True, False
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
            is_broad |= "catches_all" in rule.table and not work
            return DEFAULT if gives_default and not any(work) else (BROAD if is_broad else ""), False, bool(work)
        return DEFAULT if defaults else SWALLOWED, False, False

    def _is_reset(self, rule: Patterns, shape: str, is_broad: bool) -> bool:
        return (is_broad or "catches_all" in rule.table) and self._words["reset"].fullmatch(shape) is not None
