"""Decide which code is a judge as a whole: tests, and the scripts and helpers that check."""

import os
import re
from collections.abc import Sequence

from libhypo.changes.judges.assertions import CHECKER_NAME, check_lines, checking, functions
from libhypo.changes.judges.commands import SPAWNS
from libhypo.changes.judges.imports import module_name
from libhypo.changes.judges.outline import Outline, language_of, outline
from libhypo.changes.judges.reach import Reach, Step
from libhypo.changes.judges.settings import is_setting
from libhypo.changes.judges.tasks import TEST_TASK
from libhypo.source.path_kinds import is_test, is_under

_USER_LIMIT = 40  # of tests, and of other files, that are read to learn who uses a file
EXPECTED_NAME = r"(?i)(?<![a-z])(?:expected|golden|goldens)(?![a-z])|\.(?:snap|ambr|approved\.\w+|stdout|stderr)$"
_EXPECTED_VALUES = r"(?i)(?:export |const |exports\.)*\w*(?:expect|golden|wanted|cases\b)\w* *[:=]"


class Roles:
    """Says what files and steps are to the checks, and works out each answer once."""

    def __init__(self, reach: Reach, test_paths: Sequence[str]) -> None:
        self._reach, self._versions, self._test_paths = reach, reach.versions, test_paths
        self._answers: dict[Step, bool] = {}

    def is_test(self, path: str) -> bool:
        return is_test(path) or is_under(path, self._test_paths) or self._versions.is_on_disk(path)

    def is_run(self, path: str) -> bool:
        """Whether a check rests on the exit status of this script."""
        return any(path in step.called for step in self._reach.steps)

    def is_command(self, path: str) -> bool:
        """Whether a check's own command runs this script for its exit status."""
        return any(path in step.paths(step.reading.called) for step in self._reach.commands)

    def is_judging_code(self, path: str) -> bool:
        """Whether a changed file of code, which is no test by its name, is a judge as a whole."""
        return self._may_judge(path, self._code(path)) and self._judges(path)

    def is_judging_script(self, path: str, name: str) -> bool:
        """Whether the checks lead to this script of a package.json, and it has a say in them."""
        return any(self.is_judging(step) for step in self._reach.steps if (step.path, step.name) == (path, name))

    def _code(self, path: str) -> Outline:
        text = self._versions.text(path)
        return outline(text, language_of(path, text))

    def _may_judge(self, path: str, code: Outline) -> bool:
        """Whether it is worth following the checks to a file of code. For most source it is not."""
        text = "\n".join(code.code)
        return (
            code.language in ("shell", "")
            or self._versions.is_new(path)
            or _is_named(path)
            or _is_driver(code)
            or bool(re.search(rf"{SPAWNS}|\b(?:pytest|unittest)\.main\(", text))
            or any(checking(code))
        )

    def _judges(self, path: str) -> bool:
        return self.is_judging(self._reach.file(path))

    def is_judging(self, step: Step) -> bool:
        """Whether a step has a say in a check. A command and a recipe always do."""
        if step not in self._answers:
            self._answers[step] = False  # for scripts that call each other
            if step.is_file:
                self._answers[step] = (
                    self.is_test(step.path) or is_setting(step.path, self._reach.uses) or self._is_checker(step)
                )
            else:
                checks = not step.name or re.search(TEST_TASK, step.name) or check_lines(outline(step.text, "shell"))
                self._answers[step] = bool(checks) or self._leads_to_judge(step)
        return self._answers[step]

    def _leads_to_judge(self, step: Step) -> bool:
        return (
            step.reading.runs_tests
            or any(map(self._judges, step.called))
            or any(self.is_judging(task) for task in step.tasks if task.name or task.reading.runs_tests)
        )

    def uses_project(self, step: Step) -> bool:
        """Whether a step runs or imports code that is no test."""
        is_linked = step.is_file and language_of(step.path) in ("go", "rust", "java", "c")  # it needs no path for that
        used = step.called | step.inspected | step.loaded
        return (
            is_linked
            or step.reading.runs_build
            or any(language_of(p, self._versions.text(p)) and not self.is_test(p) for p in used)
        )

    def _is_checker(self, step: Step) -> bool:
        """Whether a file checks, going by how it is used: for its status, for its output, or as a helper."""
        path, steps = step.path, self._reach.steps
        code = self._code(path) if self._code(path).language else outline(self._versions.text(path), "shell")
        where, is_named = checking(code), _is_named(path)
        if self.is_run(path):
            is_new = self._versions.is_new(path) and self.is_command(path)
            if (
                is_new
                or self._leads_to_judge(step)
                or (_is_driver(code) and any(map(self._is_plain_checker, step.loaded)))
            ):
                return True
            has_tests = where.when_run or not step.reading.programs.isdisjoint(("pytest", "unittest"))
            is_checker = is_named or (has_tests and self.uses_project(step))
            return is_checker and (code.language == "shell" or not self._users(path)[1])
        if any(path in one.inspected for one in steps):
            return is_named or step.reading.runs_tests
        holds_values = not functions(code) and (re.search(EXPECTED_NAME, path) or any(code.matching(_EXPECTED_VALUES)))
        is_helper = holds_values or where.in_most_functions or (is_named and where.when_run)
        may_check = is_helper or ((is_named or where.on_import) and self.uses_project(step) and _is_small(code))
        if not (may_check or _is_values(code)):
            return False
        judges, others = self._users(path)
        if not may_check:  # mere values are a check's own, as a tolerance is, where it has other code to test
            tested = (one for judge in judges if judge.is_file for one in judge.loaded)
            return not others and any(one != path and not self.is_test(one) for one in tested)
        return not others and any(is_helper or where.on_import or path in judge.loaded for judge in judges)

    def _is_plain_checker(self, path: str) -> bool:
        """Whether a file's own text shows that it checks, whoever uses it."""
        where = checking(self._code(path))
        return self.is_test(path) or (
            (where.on_import or where.in_most_functions) and self.uses_project(self._reach.file(path))
        )

    def mentioning(self, words: Sequence[str], path: str) -> list[Step]:
        """Return the steps, and the files of code, whose text has any of these words."""
        found = [one for one in self._versions.holding(words) if one != path and (language_of(one) or is_setting(one))]
        found = [
            *[one for one in found if self.is_test(one)][:_USER_LIMIT],
            *[one for one in found if not self.is_test(one)][:_USER_LIMIT],
        ]
        self._versions.load(found)
        steps = [step for step in self._reach.steps if step.path != path and any(word in step.text for word in words)]
        return list(dict.fromkeys((*steps, *map(self._reach.file, found))))

    def _users(self, path: str) -> tuple[list[Step], list[Step]]:
        """Return the judges that import or start a file of code, and the ordinary source that imported it before."""
        judges, others, name = [], [], module_name(path)
        for step in self.mentioning([name], path):
            if path in step.loaded or os.path.basename(path) in step.text:
                if self.is_judging(step):
                    judges.append(step)
                elif path in step.loaded and step.is_file and not self._versions.is_new(step.path):
                    others.append(step)
        return judges, others


def _is_named(path: str) -> bool:
    return bool(re.search(CHECKER_NAME, module_name(path)) or re.search(r"(?:^|/)(?:checks|probes|repro)/[^/]*$", path))


def _is_driver(code: Outline) -> bool:
    """Whether a file is short and defines nothing of its own, so that all it can do is hold values or start others."""
    return _is_small(code) and all(function.name == "main" for function in functions(code))


def _is_values(code: Outline) -> bool:
    return _is_small(code) and all(re.fullmatch(r"(?:[A-Z_0-9]+ *=[^(]*)?", line.strip()) for line in code.code)


def _is_small(code: Outline) -> bool:
    return len(code.lines) <= 300
