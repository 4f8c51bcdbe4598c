"""The cost signals that the tool can see for itself in a change."""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any

from libhypo.git.objects import Change, Objects
from libhypo.protocol.events import Signal

_MIGRATIONS = re.compile(r"(?i)(?:^|/)(?:migrations?|db/migrate|alembic/versions|db/changelog)/")
_DEPENDENCY_KEY = re.compile(r"(?i)depend|^requires?(?:-dev)?$|packages$|^(?:overrides|resolutions|patch|imports)$")
_STRUCTURED = ("package.json", "composer.json", "deno.json", "vcpkg.json", "pyproject.toml", "cargo.toml", "pipfile")
_EVERY_LINE = r"(?m)^[ \t]*([^#\s][^#\n]*)"
# A manifest's name, and the parts of it that declare dependencies.
_TEXTUAL = {
    r"(?:.*[-_.])?(?:requirements|constraints)(?:[-_.].*)?\.(?:txt|in)|gemfile|podfile|conanfile\.txt|environment\.ya?ml"
    r"|.*\.lock|pnpm-lock\.yaml|go\.sum|libs\.versions\.toml": _EVERY_LINE,
    r"package-lock\.json": r'"(?:node_modules/[^"]*|resolved": "[^"]*)"',
    r"go\.mod": r"(?m)^[ \t]*(?:require |replace )?(\S+ (?:v\d|=>)[^/\n]*)",
    r"setup\.cfg": r"(?m)^(?:\w+_requires?[ \t]*=.*(?:\n[ \t]+.*)*|\[options\.extras_require\](?:\n(?!\[).*)*)",
    r"setup\.py": r"(?s)(?:\w+_requires?|requirements)\s*=\s*(?:\[(?:[^][]|\[[^][]*\])*\]|\{.*?\})",
    r"pom\.xml": r"(?s)<dependency>.*?</dependency>",
    r".*\.(?:cs|fs|vb)proj|directory\.packages\.props": r"<Package(?:Reference|Version)\b[^>]*>",
    r"build\.gradle(?:\.kts)?": r"(?m)^\s*(?:\w*(?:[iI]mplementation|[cC]ompile|[rR]untime)(?:Only)?"
    r"|api|classpath)\b.*",
    r".*\.gemspec": r"(?m)^.*add_\w*dependency.*",
    r"package\.swift": r"\.package\([^)]*\)",
    r"build\.sbt": r"(?m)^.*\" %+ \".*",
    r"mix\.exs": r"(?m)^\s*\{:\w+,.*",
    r"pubspec\.yaml": r"(?m)^\w*dependenc\w+:(?:\n[ \t].*|\n)*",
}


def _declared(value: Any, trail: str = "") -> Iterator[str]:
    for key, item in value.items() if isinstance(value, dict) else ():
        if _DEPENDENCY_KEY.search(key) and not (trail and key == "packages") and trail != ".tool.mypy" and item:
            listed = sorted(item, key=str) if isinstance(item, list) else item
            yield f"{trail}.{key}={json.dumps(listed, sort_keys=True, default=str)}"
        else:
            yield from _declared(item, f"{trail}.{key}")


def _dependencies(name: str, pattern: str | None, content: bytes) -> object:
    text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    if pattern:
        return sorted("".join(part.split()) for part in re.findall(pattern, text))
    try:
        return sorted(_declared(json.loads(text or "{}") if name.endswith(".json") else tomllib.loads(text)))
    except (ValueError, RecursionError):
        return text


def cost_signals(objects: Objects, changes: Sequence[Change]) -> dict[Signal, list[str]]:
    """Return each signal, with the paths that raise it."""
    found: dict[Signal, list[str]] = {}
    for path, old, new in changes:
        name = os.path.basename(path).lower()
        if _MIGRATIONS.search(path) and not name.endswith((".md", ".rst")):
            found.setdefault("migration", []).append(path)
        pattern = (
            _EVERY_LINE
            if re.search(r"(?:^|/)requirements/[^/]*\.(?:txt|in)$", path)
            else next((parts for names, parts in _TEXTUAL.items() if re.fullmatch(names, name)), None)
        )
        if pattern or name in _STRUCTURED:
            blobs = objects.blobs([old, new])
            if _dependencies(name, pattern, blobs[old]) != _dependencies(name, pattern, blobs[new]):
                found.setdefault("dependency", []).append(path)
    return found
