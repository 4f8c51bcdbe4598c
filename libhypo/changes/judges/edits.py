"""Sort the edits of a change into those to judges and the work."""

import os
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from libhypo.changes.judges.added_tests import adds_only_tests, is_self_contained
from libhypo.changes.judges.fixtures import is_fixture
from libhypo.changes.judges.inline import inline_parts
from libhypo.changes.judges.outline import language_of
from libhypo.changes.judges.parts import Parts
from libhypo.changes.judges.reach import Reach
from libhypo.changes.judges.roles import Roles
from libhypo.changes.judges.settings import build_file_parts, is_makefile, is_setting, package_parts
from libhypo.changes.judges.versions import Versions, encoded
from libhypo.evidence.check_files import CheckFiles
from libhypo.git.objects import FILE, Change, Entry
from libhypo.protocol.events import Check
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_test, is_under
from libhypo.topic.project import Project


class JudgeEdit(NamedTuple):
    """The part of one file's change that edits a judge. An entry of None is no file."""

    path: str
    undone: Entry | None  # the new file, with the judge's part as it was
    alone: Entry | None  # the old file, with only the judge's part changed
    adds_only: bool  # it only adds whole new tests, so it cannot weaken an old one


def edited_judges(
    project: Project,
    old: Source,
    changes: Sequence[Change],
    checks: Sequence[Check],
    test_paths: Sequence[str] = (),
    work: Collection[str] = (),
) -> list[JudgeEdit]:
    """Return the edits to whatever has a say in these checks, in the order of `changes`.

    Paths under `work` are never judges. Any other under `test_paths` always is.
    """
    changes = [change for change in changes if change.old != change.new]
    versions = Versions(project.sources.objects, old, changes, project.root, project.archive)
    reach = Reach(project, versions, checks)
    searched = _searched(reach, [CheckFiles(project, check).only_searches for check in checks])
    due = [
        change
        for change in changes
        if not is_under(change.path, work)
        and (is_under(change.path, test_paths) or not is_under(change.path, searched))
    ]
    versions.load([change.path for change in due])
    roles = Roles(reach, test_paths)
    edits = (_whole(reach, roles, c) if _is_judge(reach, roles, c.path) else _partly(reach, roles, c) for c in due)
    return [edit for edit in edits if edit]


def _searched(reach: Reach, only_searches: Sequence[bool]) -> set[str]:
    """Return the files and the folders of tests that checks only search. If no check runs code, that is all."""
    if all(only_searches):
        return {""}
    steps = [step for step, is_search in zip(reach.commands, only_searches, strict=True) if is_search]
    paths = {path for step in steps for path in step.paths(step.reading.searched)}
    return {path for path in paths if path in reach.versions.changes or is_test(path + "/")}


def _is_judge(reach: Reach, roles: Roles, path: str) -> bool:
    """Whether a changed file is a judge as a whole."""
    if roles.is_test(path) or is_setting(path, reach.uses):
        return True
    if is_makefile(path) or os.path.basename(path) == "package.json":
        return False
    if not language_of(path, reach.versions.text(path)):
        return is_fixture(reach, roles, path) or (roles.is_run(path) and roles.is_judging_code(path))
    return any(path in step.paths(step.reading.settings) for step in reach.commands) or roles.is_judging_code(path)


def _whole(reach: Reach, roles: Roles, change: Change) -> JudgeEdit:
    path, versions = change.path, reach.versions
    sides = versions.sides(path)
    language = language_of(path, versions.text(path))
    if is_setting(path) or not change.new or not change.new.is_file:
        adds_only = False
    elif change.old:
        adds_only = bool(sides and change.old.mode == change.new.mode and adds_only_tests(*sides, language))
    else:
        is_alone = roles.is_command(path) or (roles.is_test(path) and is_self_contained(versions.text(path), language))
        adds_only = is_alone and not _hides_module(versions, path)
    return JudgeEdit(path, change.old, change.new, adds_only)


def _hides_module(versions: Versions, path: str) -> bool:
    """Whether the tests beside a new Python file would import it in place of one of the project's modules."""
    name = os.path.basename(path).removesuffix(".py")
    if not path.endswith(".py") or is_test(name + ".py"):
        return False
    modules = {f"{root}{name}{ending}" for root in ("", "src/") for ending in (".py", "/__init__.py")}
    return bool(versions.existing(modules - {path}))


def _partly(reach: Reach, roles: Roles, change: Change) -> JudgeEdit | None:
    path = change.path
    if not (sides := reach.versions.sides(path)) or sides[0] == sides[1]:
        return None
    (old, new), language = sides, language_of(path, sides[0])
    parts: Parts | None
    if os.path.basename(path) == "package.json":
        parts = package_parts(old, new, reach.uses, partial(roles.is_judging_script, path))
    else:
        parts = build_file_parts(path, old, new, reach.uses)
    if not parts and change.old and change.new:
        parts = inline_parts(old, new, language, partial(roles.is_run, path))
    if not parts:
        return None

    def entry(text: str, like: Entry | None) -> Entry | None:
        mode = (like or change.old or change.new or Entry(FILE)).mode
        for side, known in ((change.old, old), (change.new, new)):
            if text == known:
                return side and Entry(f"{mode} {side.oid}")
        return reach.versions.objects.store(encoded(text), mode)

    adds_only = adds_only_tests(old, parts.alone, language)
    return JudgeEdit(path, entry(parts.undone, change.new), entry(parts.alone, change.old), adds_only)
