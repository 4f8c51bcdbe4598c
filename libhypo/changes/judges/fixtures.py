"""Decide which files of data are judges: expected outputs, and the inputs of checks."""

import os
import re

from libhypo.changes.judges.imports import IMPORT
from libhypo.changes.judges.outline import language_of
from libhypo.changes.judges.reach import Reach, Step
from libhypo.changes.judges.roles import EXPECTED_NAME, Roles
from libhypo.source.path_kinds import is_test, is_under

_CONFIGURATION = (
    r"(?i)(?:^|[/_.-])(?:conf|config\w*|settings?|defaults?|schemas?|requirements\w*|manifest|package|tsconfig|env)[/_.-]"
    r"|\.(?:ini|cfg|conf|toml|env|properties|lock|mod|sum|gradle|kts|cmake|build|gemspec)$|(?:^|/)\.[^/]*(?:$|/workflows/)"
    r"|(?:^|/)(?:CMakeLists\.txt|pom\.xml|composer\.json|\w+file|LICENSE\w*|VERSION)$"
)
_PROSE = r"\.(?:md|rst|adoc)$|(?:^|/)(?:README|CHANGE|NEWS|HISTORY|AUTHORS)[^/]*$"
_SOURCE_FOLDERS = ("", "src", "lib", "app", "bin", "docs", "doc", "scripts", "main", "resources")


def _is_expected(path: str) -> bool:
    return is_test(path) or is_test(path + "/") or re.search(EXPECTED_NAME, path) is not None


def _is_compared_with(step: Step, path: str) -> bool:
    """Whether a path is an operand of a comparison, and no other operand is named as the expected one."""
    groups = [group for group in step.compared if is_under(path, group)]
    return bool(groups) and not any(_is_expected(one) for group in groups for one in group if not is_under(path, [one]))


def is_fixture(reach: Reach, roles: Roles, path: str) -> bool:
    """Whether a changed file that is no code, and no test by its name, is a judge."""
    if re.search(EXPECTED_NAME, path):
        return True
    for step in reach.steps:
        is_input = path in step.fed and roles.uses_project(step)
        if path in step.settings or ((is_input or _is_compared_with(step, path)) and roles.is_judging(step)):
            return True
    if re.search(f"{_CONFIGURATION}|{_PROSE}", path):
        return False
    if any(path in step.paths(step.reading.searched).union(*step.compared) for step in reach.steps):
        return False
    readers = _readers(reach, roles, path)
    return all(map(roles.is_judging, readers)) and any(map(roles.uses_project, readers))


def _readers(reach: Reach, roles: Roles, path: str) -> list[Step]:
    """Return the steps and the files that mention a file, by its name or by its folder, if that holds only data."""
    parent, name = os.path.split(path)
    words, pattern = [name], rf"(?<![\w.-]){re.escape(name)}(?![\w.-])"
    folder = os.path.basename(parent)
    if folder not in _SOURCE_FOLDERS and not any(map(language_of, reach.versions.names_in(parent))):
        words.append(folder)
        quoted = rf"""["'/]{re.escape(folder)}/?["'](?! *[:\]]| *[,/+] *["'][\w.-]+\.\w+["'])"""
        pattern += rf"|{quoted}|\b{re.escape(folder)}/[*${{%\s]"

    def said(step: Step) -> str:
        """Return a step's text as it was, without imports and lines of comment."""
        if not step.is_file:
            return step.text
        return re.sub(rf"(?m)^[ \t]*(?:#|//|{IMPORT})(?!.*\.json\b).*", "", reach.versions.text(step.path))

    return [step for step in roles.mentioning(words, path) if re.search(pattern, said(step))]
