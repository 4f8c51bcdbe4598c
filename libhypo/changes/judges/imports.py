"""Read import statements: the files that they may load, and the names that they bind."""

import os
import re
from collections.abc import Iterator

from libhypo.changes.judges.outline import Outline

IMPORT = (
    r"import\b(?!\()|from \S+ import\b|(?:pub(?:\(\w+\))? )?use |require(?:_relative)?\b|#include\b"
    r"|(?:const|let|var) [^=]+= *require\(|export (?:\{.*\}|\*) from\b"
)
_PYTHON = r"""(?m)(?:^|[;"'])[ \t]*+(?:from ([\w.]+) import +(\([^)]{0,2000}|[\w, *]+)|import ([\w., ]+))"""
_QUOTED = r"""\b(?:require(?:_relative|_once)?|include(?:_once)?|import|from|load|dofile)[ (]*\\?["']([\w./@-]+)"""
_ENDINGS = ("", ".js", ".ts", ".cjs", ".mjs", ".jsx", ".tsx", "/index.js", "/index.ts", ".rb", ".lua")


def module_files(module: str) -> list[str]:
    """Return the files that a Python module may be. Those of a relative one start with a dot."""
    name = module.lstrip(".")
    dots = len(module) - len(name)
    path = ("./" + "../" * (dots - 1) if dots else "") + name.replace(".", "/")
    return [f"{path}.py", f"{path}/__init__.py"]


def imported_files(text: str) -> Iterator[str]:
    """Yield the relative paths that the imports in some code may mean, also where a command line holds the code."""
    for package, names, modules in re.findall(_PYTHON, text):
        items = [item.split()[0] for item in (names.lstrip("(") or modules).split(",") if item.strip()]
        prefix = package if package.endswith(".") or not package else package + "."
        for module in filter(None, (package, *(prefix + item for item in items))):
            yield from module_files(module)
    for name in re.findall(_QUOTED, text):
        yield from (name + ending for ending in _ENDINGS)
        if name.endswith(".js"):
            yield name[:-2] + "ts"


def module_name(path: str) -> str:
    """Return the word by which other code imports a file."""
    folder, name = os.path.split(os.path.splitext(path)[0])
    return os.path.basename(folder) if folder and name in ("__init__", "__main__", "index", "mod") else name


def _single_imports(statement: str, language: str) -> Iterator[tuple[str, str]]:
    if language == "go":
        for alias, path in re.findall(r'(?:([\w.]+) +)?"([^"]+)"', statement.removeprefix("import")):
            name = alias or re.sub(r"[./]v\d+$", "", path).rpartition("/")[2]
            yield name, f'import {alias + " " if alias else ""}"{path}"'
        return
    if language == "python":
        found = re.fullmatch(r"((?:from \S+ )?import )\(?(.*?)\)?()", statement)
    else:
        found = re.fullmatch(r"([^{]*\{)(.*)(\}[^}]*)", statement)
        if found and (default := re.fullmatch(r"import ([\w$]+), *\{", found[1])):
            yield from _single_imports(f"import {default[1]}{found[3][1:]}", language)
            yield from _single_imports("import {" + found[2] + found[3], language)
            return
    found = found or re.fullmatch(r"()([^=]*?)( from .*| *=.*|;?)", statement)
    for item in filter(None, map(str.strip, found[2].split(","))) if found else ():
        is_package = language == "python" and statement.startswith("import") and " as " not in item
        names = re.findall(r"""[\w$]+|[*"'>]""", item) or ["*"]
        yield names[0 if is_package else -1], f"{found[1]}{item}{found[3]}" if found else ""


def bindings(code: Outline) -> Iterator[tuple[int, str, str]]:
    """Yield each imported name, after the number of its line, and before a statement that imports it alone.

    Where an import binds no name, or all that a module has, the name is a mark of punctuation.
    """
    for start, _ in code.matching(IMPORT):
        lines = (re.sub(r"\s(?:#|//).*|\\\s*$", "", code.lines[line]).strip() for line in code.statement(start))
        for name, statement in _single_imports(" ".join(lines)[:4000], code.language):
            yield start, name, statement
