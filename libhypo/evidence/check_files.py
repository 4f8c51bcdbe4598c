"""Which files belong to a check, as opposed to the code under test. They are read from the check's command."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

from libhypo import shell
from libhypo.git.objects import Change
from libhypo.protocol.events import Check
from libhypo.source.path_kinds import is_runner_setting, is_test, is_under
from libhypo.topic.project import Project

OUTSIDE = "(outside) "  # marks a script that lies outside the worktree

_MATCHER = r"[ef]?grep|rg|diff|cmp|jq"
# These run none of the files that they name.
_READER = rf"{_MATCHER}|cd|pushd|git|test|\[\[?|cat|tee|wc|ls|find|sed|awk|head|tail|echo|mypy|ruff|eslint|tsc"
_SEARCH = r"(?:(?:git )?[ef]?grep|rg)(?!.* (?:-\w*f\b|--file\b)) |(?:cd|test|\[\[?|ls|find|wc|mypy|ruff|eslint|tsc) "
_CHECK_NAME = r"(?i)(?:^|[/_.-])(?:check|bench|verify|validate|guard|probe|smoke|done)[^/]*$"
_EXPECTED_NAME = r"(?i)expected|golden"
_SCRIPT = r".*\.(?:py|sh|bash|zsh|[cm]?[jt]sx?|rb|pl|t|php|go|rs|lua|bats|R|sql)"


def looks_like_check(path: str) -> bool:
    """Return whether a path is named like a test or another kind of check."""
    return is_test(path) or re.search(_CHECK_NAME, path) is not None


def _inspects_output(commands: Sequence[shell.SimpleCommand]) -> bool:
    """Return whether a program's output is captured, or piped into a command such as grep."""
    piped = (shell.unwrap(after.words) for before, after in pairwise(commands) if before.operator == "|")
    is_matched = any(words and re.fullmatch(_MATCHER, words[0]) for words in piped)
    return is_matched or any(command.operator == "$(" for command in commands)


def _find_runner(words: Sequence[str]) -> shell.RunnerCall | None:
    """Return the test runner that the words start with. Any tool's task `test` counts, and no script does."""
    if re.fullmatch(r"test(?::\S+)?|--test", words[0]):
        return shell.RunnerCall(words[0], words[1:], shell.UNKNOWN_OPTIONS)
    call = shell.find_runner(words)
    return call if call and not call.is_script else None


class CheckFiles:
    """The files of a check. `files` are those that its command runs, `suites` the folders that a runner collects."""

    def __init__(self, project: Project, check: Check, more: Sequence[str] = (), subjects: Sequence[str] = ()) -> None:
        self.check, self._project, self._more, self._subjects = check, project, more, subjects
        self.files: set[str] = set()
        self.suites: set[str] = set()
        self.runs_tests = False
        self.only_searches = True  # as grep does: then what it reads is the work, even a test
        commands = list(shell.walk(check["command"]))
        self._inspects_output = _inspects_output([command for _, command in commands])
        for folder, command in commands:
            self._cwd = os.path.join(project.root, check.get("cwd", ""), folder)
            self._read_command(command)
        self.files = {path for path in self.files if not is_under(path, subjects)}

    def _paths(self, word: str) -> set[str]:
        """Return what a word names in the worktree, with symlinks followed and not."""
        name, root = word.partition("::")[0], self._project.root
        if "[redacted" in name or "\0" in name:
            return set()
        file = os.path.normpath(os.path.join(self._cwd, self._project.redactor.restore(name, root)))
        return {path[len(root) + 1 :] for path in (file, os.path.realpath(file)) if (path + "/").startswith(root + "/")}

    def _existing(self, word: str) -> set[str]:
        return {path for path in self._paths(word) if os.path.lexists(self._project.checkout.path(path))}

    def _add_files(self, words: Iterable[str]) -> None:
        self.files.update(path for word in words for path in self._paths(word))

    def _add_script(self, script: str) -> None:
        """Where the check inspects a script's output, that script is the code under test, unless named as a check."""
        if not self._inspects_output or looks_like_check(script):
            self._add_files([script])

    def _add_module(self, module: str) -> None:
        for ending in (".py", "/__main__.py"):
            self._add_script(module.replace(".", "/") + ending)

    def _read_command(self, command: shell.SimpleCommand) -> None:
        if not (words := shell.unwrap(command.words)):
            return
        program, arguments, wrapper = words[0], (*words[1:], *command.inputs), command.words[: -len(words)]
        self._add_files(word for word in arguments if re.search(_EXPECTED_NAME, word) and "." in word)
        self.only_searches &= bool(re.match(_SEARCH, " ".join(words))) and "run" not in wrapper
        is_module = wrapper[-1:] == ["-m"]
        if re.fullmatch(_READER, program) and not is_module and "run" not in wrapper:  # `hatch run test` is a task
            return
        if "/" in program:
            self._add_script(program)
        if os.path.basename(program) == "make":
            self._add_files(("Makefile", "makefile", "GNUmakefile"))
        if is_module and not shell.find_runner(words):
            self._add_module(program)
            return
        for index, word in enumerate(words[:1000]):  # a launcher such as `docker run` may come first
            name = shell.program_name(os.path.basename(word))
            if name in shell.INTERPRETERS or name == "source" or (index, word) == (0, "."):
                self._read_interpreter(name, (*words[index:], *command.inputs), command)
                return
            if call := _find_runner((name, *words[index + 1 :])):
                self._read_runner(call, command)
                return
        self._add_files(word for word in (program, *arguments) if "." in word and looks_like_check(word))

    def _read_interpreter(self, name: str, words: shell.Words, command: shell.SimpleCommand) -> None:
        if shell.inline_script(words):
            return
        for index, word in enumerate(words[:1000]):
            if word in ("-c", "-p", "--eval") or (word == "-e" and name not in shell.SHELLS):
                return  # the check is in the command itself
            if call := _find_runner(words[index:]):
                self._add_files(script for script in words[1 : len(words) - len(call.arguments)] if "." in script)
                self._read_runner(call, command)
                return
            if index and words[index - 1] == "-m":
                self._add_module(word)
                return
            if index and not word.startswith("-") and ("." in word or self._existing(word)):
                self._add_script(word)
                return

    def _read_runner(self, call: shell.RunnerCall, command: shell.SimpleCommand) -> None:
        """Add what a test runner collects. That is every test, unless each operand is known to select some."""
        self.runs_tests = True
        selects = [False] if command.operator in ("$(", "`") else []  # a substitution may add operands
        named_folders = self._paths(".") if os.path.isdir(self._cwd) else {""}  # as after `cd "$ROOT"`
        for option, word in call.parse():
            parts = word.split(".")[:20]  # unittest takes package.module.Class.method
            modules = ["/".join(parts[:depth]) + ".py" for depth in range(1, len(parts) + 1)]
            tests = [name for name in (word.partition("::")[0], *modules) if is_test(name)]
            paths = {path for name in (word, *tests) for path in self._existing(name)}
            folders = {path for path in paths if os.path.isdir(self._project.checkout.path(path))}
            named_folders |= folders
            is_value = option in call.options.values
            if option in call.options.config or not (is_value or option in call.options.source):
                self.files |= paths - folders
            if is_value:
                continue
            self.suites |= folders
            self._add_files(name for name in tests if not self._existing(name))
            is_path = call.options.takes_paths or "/" in word or is_test(word + "/")
            selects.append(not option and (is_path if folders else any(map(is_test, paths))))
        if not selects or not all(selects):
            self.suites |= named_folders

    def names(self, path: str) -> bool:
        """Return whether the check names the path."""
        return (path in self.files or is_under(path, self._more)) and not is_under(path, self._subjects)

    def covers(self, path: str) -> bool:
        """Return whether the path affects the check: by name, as a test that it collects, or as their fixture."""
        if self.names(path) or is_under(path, self._subjects):
            return self.names(path)
        if self.runs_tests and is_runner_setting(path):
            return True
        beside = [os.path.dirname(file) for file in self.files if is_test(file)]
        is_fixture = not is_test(os.path.basename(path)) and is_under(path, beside)
        return is_test(path) and (is_fixture or is_under(path, self.suites))

    def is_edited_by(self, change: Change) -> bool:
        """Return whether a change edits the check. A new test does not: it can only make it harder to pass."""
        is_new_test = not change.old and not self.names(change.path) and not is_runner_setting(change.path)
        return change.old != change.new and self.covers(change.path) and not is_new_test


def only_searches(project: Project, check: Check) -> bool:
    return CheckFiles(project, check).only_searches


def script_words(check: Check) -> Iterator[str]:
    """Yield the words of a command that look like the names of scripts."""
    command = check["command"]
    words = shell.all_words(command) if isinstance(command, str) else command
    for index, word in enumerate(islice(words, 1000)):
        name = word.partition("::")[0]
        if (
            "[redacted" not in name
            and "\0" not in name
            and (re.fullmatch(_SCRIPT, name) or (index == 0 and name[:2] == "./"))
        ):
            yield name


def named_files(project: Project, check: Check) -> dict[str, str]:
    """Return the scripts that a command names: a key that can be recorded, and the absolute path."""
    found = {}
    for name in script_words(check):
        file = os.path.realpath(
            os.path.join(project.root, check.get("cwd", ""), project.redactor.restore(name, project.root))
        )
        if os.path.isfile(file):
            inside = file.removeprefix(project.root + "/")
            found[OUTSIDE + os.path.basename(file) if inside == file or inside.startswith(".git/") else inside] = file
    return found
