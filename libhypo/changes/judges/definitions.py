"""Give old code the new names that a test mentions, so that the test can fail only by what the old code does."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from libhypo.changes.judges.imports import IMPORT, bindings, imported_files, module_name
from libhypo.changes.judges.outline import BOM, Outline, language_of, names_in, outline
from libhypo.changes.judges.versions import encoded, read_texts
from libhypo.git.objects import Change, Entry, Objects
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_test

_MODIFIERS = (
    r"(?:(?:export|declare|abstract|async|unsafe|public|final|static(?= \w+ \w)|const(?= fn)|pub(?:\(\w+\))?) )*"
)
_KEYWORDS = "def|class|module|function|func|fn|const|let|var|type|interface|enum|struct|trait|static|mod|macro_rules!"
_DEFINITION = (
    rf"{_MODIFIERS}(?:{_KEYWORDS})\*? +(?:\([^)]*\) *)?(?:mut )?([\w$]+)"
    r"|impl\b(?:<[^>]*>)? (?:.* for )?(\w+)|(?:module\.)?exports\.([\w$]+) *=|(\w+) *(?::[^=]+)?=(?!=)|(\w+)\(\) *\{"
)
_C_DEFINITION = r"# *define +(\w+)|(?:\w+[ *]+)+(\w+) *[(=\[]|(?:struct|enum|class) (\w+) *\{"
_EXPORT_LIST = r"(?m)^(module\.exports *=|export) *\{([^}]*)\}(?! *from\b)"


class _Definition(NamedTuple):
    name: str
    text: str
    kind: str = "code"  # or "import", or "export"


def _definitions(code: Outline) -> Iterator[_Definition]:
    """Yield what a file binds at its top level. Each imported or exported name is a statement of its own."""
    imports = code.lines_in(IMPORT)
    for line, name, statement in bindings(code):
        if code.is_top_level(line) and "__future__" not in statement:
            yield _Definition(name if name.isidentifier() else statement, statement + "\n", "import")
    for start, found in code.matching(_C_DEFINITION if code.language == "c" else _DEFINITION):
        if code.is_top_level(start) and start not in imports:
            kind = "export" if re.match(r"(?:module\.)?exports\.", found[0]) else "code"
            yield _Definition(found[found.lastindex or 0], code.text(code.decorated(start)).rstrip() + "\n", kind)
    for start, group in code.matching(r"(const|var) \($") if code.language == "go" else ():
        for line in code.statement(start)[1:-1] if code.is_top_level(start) else ():
            if item := re.match(r"\t(\w+)[^=]*=(?!.*\biota\b)", code.code[line]):
                yield _Definition(item[1], f"{group[1]} {code.text(code.statement(line)).strip()}\n")
    for how, items in re.findall(_EXPORT_LIST, "\n".join(code.code)):
        for item in re.finditer(r"(?:^|,)\s*(([\w$]+)(?: as ([\w$]+)|: *([\w$]+))?)\s*(?=,|$)", items):
            text = (
                f"export {{ {item[1]} }};" if how == "export" else f"module.exports.{item[2]} = {item[4] or item[2]};"
            )
            yield _Definition(item[3] or item[2], text + "\n", "export")


def _fresh(old: str, new: str, language: str) -> list[_Definition]:
    """Return the definitions that only `new` has. One that the old code already relies on would be the fix."""
    was = outline(old, language)
    before = list(_definitions(was))
    exported = {one.name for one in before if one.kind == "export" or one.text.startswith("export ")}
    bound = {one.name for one in before if one.kind != "export"} | {name for _, name, _ in bindings(was)}
    used = re.findall(r"(?<![\w.$])(?:([A-Z][A-Z_\d]+)\b|([\w$]+)\()", "\n".join(was.code))
    taken = bound | exported | {constant or called for constant, called in used}
    after = _definitions(outline(new, language))
    return [one for one in after if one.name not in (exported if one.kind == "export" else taken)]


def _extended(old: str, definitions: Sequence[_Definition], language: str) -> str:
    ending = "\r\n" if "\r\n" in old else "\n"
    imports, rest = (
        gap.join(re.sub(r"\r?\n", ending, one.text) for one in definitions if (one.kind == "import") == is_import)
        for is_import, gap in ((True, ""), (False, ending))
    )
    text = old if old.endswith("\n") or not old.removeprefix(BOM) else old + ending
    if language == "go" and (package := re.search(r"(?m)^\ufeff?package .*\n", text)):  # its imports come first
        text, imports = text[: package.end()] + imports + text[package.end() :], ""
    return text + ending + imports + rest


def _is_named(path: str, content: str, text: str, defined: set[str]) -> bool:
    """Whether some code imports a new file, names it, or uses what it defines where that takes no import."""
    name, language = module_name(path), language_of(path)
    imported = {part for file in imported_files(text) for part in os.path.splitext(file)[0].split("/")}
    if name in imported or re.search(rf"\bmod {re.escape(name)};", text):
        return bool(language)
    if re.search(rf"(?<![\w.-]){re.escape(os.path.basename(path))}\b", text):
        return True
    if language not in ("go", "java", "c"):
        return False
    own = {one.name for one in _definitions(outline(content, language)) if one.kind == "code"}
    return own.isdisjoint(defined) and not own.isdisjoint(names_in(text))


def new_definitions(
    objects: Objects, source: Source, changes: Sequence[Change], test_text: str
) -> dict[str, Entry | None]:
    """Return an overlay for `source` that supplies the new names which a test mentions, and those that they need.

    New files come whole. New top-level definitions are appended to the old text, of which no line changes.
    """
    wanted = {c.path: c.new for c in changes if c.new and c.new.is_file and c.old != c.new and not is_test(c.path)}
    olds = source.entries(objects, wanted)
    texts = read_texts(objects, [*wanted.values(), *olds.values()])
    files = [path for path in wanted if not olds[path]]
    fresh: dict[str, list[_Definition]] = {}
    defined: set[str] = set()
    for path, entry in wanted.items():
        old, new, base = texts[olds[path]], texts[entry], olds[path]
        if base and base.is_file and old is not None and new and (language := language_of(path, new)):
            fresh[path] = _fresh(old, new, language)
            defined.update(one.name for one in _definitions(outline(old, language)) if one.kind == "code")

    overlay: dict[str, Entry | None] = {}
    chosen: set[tuple[str, _Definition]] = set()
    needs = [("", test_text)]
    for origin, text in needs:
        for path in files:
            is_code = bool(origin or language_of(path))  # data that only the test reads is a judge, or else the cure
            if is_code and path not in overlay and _is_named(path, content := texts[wanted[path]] or "", text, defined):
                overlay[path] = wanted[path]
                needs.append((path, content if language_of(path) else ""))
        names = names_in("\n".join(outline(text, "go").code) if origin.endswith(".go") else text)
        for path, one in ((path, one) for path, found in fresh.items() for one in found):
            if (path, one) not in chosen and _is_needed(one, path, origin, text, names):
                chosen.add((path, one))
                needs.append((path, one.text))
    for path, found in fresh.items():
        if (kept := [one for one in found if (path, one) in chosen]) and (base := olds[path]):
            old = texts[base] or ""
            overlay[path] = objects.store(encoded(_extended(old, kept, language_of(path, old))), base.mode)
    return overlay


def _is_needed(one: _Definition, path: str, origin: str, text: str, names: set[str]) -> bool:
    """Whether `text`, which comes from the file `origin`, needs a definition in `path`."""
    if one.kind != "import":
        return one.name in names
    if path == origin:
        return one.name in names or one.name == one.text.strip()  # as `#include`, it may bind anything
    module = module_name(path)
    if path.endswith("__init__.py") or one.text.startswith(("export ", "pub use ")):
        return one.name in names
    return re.search(rf"\b{re.escape(module)}(?:\.| import .*\b){re.escape(one.name)}\b", text) is not None
