"""Read the tasks of a Makefile, a justfile or a package.json, and tell the lines that build from those that judge."""

import json
import re
from typing import Any, NamedTuple

from libhypo.changes.judges.outline import BOM, lines_of

TEST_TASK = r"(?i)test|(?<![a-z])(?:check|spec|e2e|verify|repro|smoke|ci)s?(?![a-z])"
_VARIABLE = r"(?:(?:export|override) +)?([\w.-]+) *(?::*|[?+!])=(.*)"
_BUILD_VARIABLE = (
    r"(?i)(?!.*(?:test|check|make|shell|skip))(?:.*(?:flags|libs?|srcs?|sources?|obj(?:ect)?s?|headers?|hdrs|inc(?:lude)?s?"
    r"|def(?:ine)?s|deps|dirs?|version|prefix|std|opt|warn\w*)|cc|cxx|ld|ar|bin|target|prog(?:ram)?)"
)
_COMPILES = (
    r"(?:\$[({](?:CC|CXX|LD|AR|COMPILE\S*|LINK\S*)[)}]|cc|gcc|g\+\+|c\+\+|clang\S*|ld|ar|javac|rustc|tsc|mkdir"
    r"|(?:go|cargo) build) [^;&|]*"
)
_BUILD_GOAL = r"all|build|clean|distclean|install|uninstall|dist|docs?|gen(?:erate)?|\.PHONY|[^.].*[./%].*|[$%].*"


class Rule(NamedTuple):
    targets: list[str]
    needs: list[str]
    lines: range  # of its head
    recipe: list[tuple[range, str]]


class Makefile:
    """The rules and variables of a Makefile or a justfile, as far as they can be read without running anything."""

    def __init__(self, text: str) -> None:
        self.rules: list[Rule] = []
        self.variables: dict[str, str] = {}
        self._building: set[int] = set()
        start, pending = 0, ""
        for number, line in enumerate(lines_of(text)):
            pending += line.rstrip("\r\n")
            if pending.endswith("\\"):
                pending = pending[:-1] + " "
            else:
                self._read(range(start, number + 1), pending[:8000])
                start, pending = number + 1, ""

    def _read(self, span: range, line: str) -> None:
        if not line.strip() or line.lstrip().startswith("#"):
            self._building.update(span)
        elif not line.startswith("\t") and (variable := re.fullmatch(_VARIABLE, line.strip())):
            earlier = self.variables.get(variable[1], "") if "+=" in line else ""
            self.variables[variable[1]] = f"{earlier} {variable[2].strip()}".strip()
            self._building.update(span if re.fullmatch(_BUILD_VARIABLE, variable[1]) else ())
        elif line[0].isspace() and self.rules:
            self.rules[-1].recipe.append((span, line.strip()))
        elif head := re.fullmatch(r"@?([^:]+)::?([^;]*);?(.*)", line):
            self.rules.append(Rule(head[1].split(), head[2].split(), span, [(span, head[3])] if head[3] else []))

    def expand(self, text: str) -> str:
        def value(match: re.Match[str]) -> str:
            name = match[1] or match[2]
            return self.variables.get(name, "make" if name == "MAKE" else "$" + name)

        for _ in range(4):
            text = re.sub(r"(?<!\$)\$[({](\w+)[)}]|\{\{ *(\w+) *\}\}", value, text)[:8000]
        return text.replace("$$", "$")

    def commands(self, goals: list[str]) -> list[str]:
        """Return the recipes that these goals lead to, or the first rule does."""
        wanted = (
            list(goals) or [rule.targets[0] for rule in self.rules if rule.targets and rule.targets[0][0] != "."][:1]
        )
        by_target: dict[str, list[Rule]] = {}
        for rule in self.rules:
            for target in self.expand(" ".join(rule.targets)).split():
                by_target.setdefault(target, []).append(rule)
        found: list[str] = []
        for goal in wanted:
            for rule in by_target.pop(goal, ()):
                wanted += self.expand(" ".join(rule.needs)).split()
                first = rule.needs[0] if rule.needs else ""
                found += [self.expand(line.replace("$<", first)).strip().lstrip("@+-") for _, line in rule.recipe]
        return found

    def building_lines(self) -> set[int]:
        """Return the lines that only say how to build: flags, lists of sources, and rules that make a file."""
        found = set(self._building)
        for rule in self.rules:
            compiling = [span for span, line in rule.recipe if re.fullmatch(_COMPILES, line.lstrip("@"))]
            only_compiles = bool(compiling) and len(compiling) == len(rule.recipe)
            is_build = bool(compiling) or all(re.fullmatch(_BUILD_GOAL, target) for target in rule.targets)
            named = rule.targets if rule.recipe or rule.targets == [".PHONY"] else rule.targets + rule.needs
            if only_compiles or (is_build and not re.search(TEST_TASK, " ".join(named))):
                found.update(rule.lines)
                compiling = [
                    span for span, line in rule.recipe if not re.search(rf"{TEST_TASK}|\b(?:diff|cmp) ", line)
                ] + compiling
            found.update(*compiling)
        return found


def package_of(text: str) -> dict[str, Any] | None:
    """Return what a package.json holds, or None if no tool could read it."""
    try:
        package = json.loads(text.removeprefix(BOM) or "{}")
    except (ValueError, RecursionError):
        return None
    return package if isinstance(package, dict) and isinstance(package.get("scripts", {}), dict) else None
