"""Which files are a check's own, as against the code that it judges. It is read from the command."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from libhypo.git.objects import Change
from libhypo.protocol.events import Check, Command
from libhypo.source.path_kinds import is_runner_setting, is_test, is_under
from libhypo.topic.topic import Topic
from libhypo.views.runs import command_text

_TOKEN = r"""[;&|()`\n]+|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;&|()`<>'"])+"""
_PREFIX = r"\w+=.*|[!{]|if|then|else|do|while|until|time|env|exec|command|nice|timeout|[\d.]+[smh]?|-.*"
_SHELL = r"(?:ba|z|da|k)?sh"
_INTERPRETER = rf"{_SHELL}|(?:python|pypy)[\d.]*|node|deno|bun|tsx|ts-node|ruby|perl|php|lua|Rscript|source"
_RUNNER = r"py\.?test|unittest|nose2|tox|nox|jest|vitest|mocha|rspec|bats|phpunit|prove|ctest|--test|test(?::\S+)?"
# These read the files that they name.
_READER = r"[ef]?grep|rg|git|test|\[\[?|cat|wc|ls|find|sed|awk|head|tail|diff|cmp|jq|echo|mypy|ruff|eslint|tsc"
# Where another command judges a program's output, that program is the work, unless its name says otherwise.
_IS_JUDGED = r"\|\s*(?:[ef]?grep|rg|diff|cmp|jq)\b|[$<]\("
_CHECK_NAME = r"(?i)(?:^|[/_.-])(?:check|bench|verify|validate|guard|probe|smoke|done)[^/]*$"
_EXPECTED_NAME = r"(?i)expected|golden"
_NAMES_NO_TEST = r"-[kmt]|-run|--(?:cov|doctest-modules|grep|ignore|deselect)"


def looks_like_check(path: str) -> bool:
    return is_test(path) or re.search(_CHECK_NAME, path) is not None


def _commands(command: Command) -> Iterator[list[str]]:
    """The words of each simple command."""
    if not isinstance(command, str):
        yield command
        return
    words: list[str] = []
    for token in (*re.findall(_TOKEN, command), ";"):
        if token[0] in ";&|()`\n":
            yield words
            words = []
        else:
            words.append(re.sub(r"""(["'])(.*?)\1""", r"\2", token, flags=re.DOTALL))
            if token[0] == '"' and "$(" in token:
                yield from _commands(words[-1].replace('"', ""))


class CheckFiles:
    """`files` are what the command runs as its check. `suites` are the folders whose tests a test runner collects."""

    def __init__(self, topic: Topic, check: Check, more: Sequence[str] = (), subjects: Sequence[str] = ()) -> None:
        self.check, self._topic, self._more, self._subjects = check, topic, more, subjects
        self._cwd = os.path.join(topic.root, check.get("cwd", ""))
        self._is_judged = re.search(_IS_JUDGED, str(check["command"])) is not None
        self.files: set[str] = set()
        self.suites: set[str] = set()
        self.runs_tests = False
        self.runs_code = False  # else it only reads files, as grep does, and no test has a say in it
        for words in _commands(check["command"]):
            self._read(words)
        self.files = {path for path in self.files if not is_under(path, subjects)}

    def _paths(self, word: str) -> set[str]:
        """What a word names in the worktree, with symlinks followed and not."""
        name, root = word.partition("::")[0], self._topic.root
        if "[redacted" in name or "\0" in name:
            return set()
        file = os.path.normpath(os.path.join(self._cwd, self._topic.redactor.restore(name, root)))
        return {path[len(root) + 1 :] for path in (file, os.path.realpath(file)) if (path + "/").startswith(root + "/")}

    def _read(self, words: list[str]) -> None:
        start = next((index for index, word in enumerate(words) if not re.fullmatch(_PREFIX, word)), len(words))
        if not (words := words[start:]):
            return
        program, names = words[0], [os.path.basename(word) for word in words]
        self._take(word for word in words[1:] if re.search(_EXPECTED_NAME, word) and "." in word)
        if program == "cd" and words[1:]:
            self._cwd = os.path.join(self._cwd, words[1])
        if program == "cd" or ("/" not in program and re.fullmatch(_READER, program)):
            return
        self.runs_code = True
        if "/" in program:
            self._runs(program)
        if names[0] == "make":
            self._take(("Makefile", "makefile", "GNUmakefile"))
        for index, name in enumerate(names):
            if re.fullmatch(_RUNNER, name):
                self._runner(words[index + 1 :])
                return
            if re.fullmatch(_INTERPRETER, name) or (index, name) == (0, "."):
                self._interpreter(name, words[index + 1 :])
                return
        self._take(word for word in words[1:] if "." in word and looks_like_check(word))

    def _take(self, words: Iterable[str]) -> None:
        self.files.update(path for word in words for path in self._paths(word))

    def _runs(self, script: str) -> None:
        if not self._is_judged or looks_like_check(script):
            self._take([script])

    def _interpreter(self, name: str, words: list[str]) -> None:
        for index, word in enumerate(words):
            rest = words[index + 1 :]
            if re.fullmatch(_SHELL, name) and re.fullmatch(r"-\w*c", word):
                for inner in _commands(rest[0] if rest else ""):
                    self._read(inner)
            elif word == "-m" and rest and not re.fullmatch(_RUNNER, rest[0]):
                for ending in (".py", "/__main__.py"):
                    self._runs(rest[0].replace(".", "/") + ending)
            elif re.fullmatch(_RUNNER, word):
                self._runner(rest)
            elif word in ("-c", "-p", "--eval") or (word == "-e" and not re.fullmatch(_SHELL, name)):
                pass  # the check is in the command itself
            elif word.startswith("-") or not ("." in word or self._exists(word)):
                continue
            else:
                self._runs(word)
            return

    def _exists(self, word: str) -> bool:
        return any(os.path.lexists(self._topic.checkout.path(path)) for path in self._paths(word))

    def _runner(self, words: list[str]) -> None:
        self.runs_tests, is_narrowed = True, False
        for option, word in zip(["", *words], words, strict=False):
            if word.startswith("-") or re.fullmatch(_NAMES_NO_TEST, option):
                continue
            parts = word.split(".")[:20]  # unittest takes package.module.Class.method
            modules = ["/".join(parts[:depth]) + ".py" for depth in range(1, len(parts) + 1)]
            for name in filter(self._exists, (word, *filter(is_test, modules))):
                is_narrowed = True
                for path in self._paths(name):
                    (self.suites if os.path.isdir(self._topic.checkout.path(path)) else self.files).add(path)
            self._take(name for name in (word.partition("::")[0], *modules) if is_test(name) and not self._exists(name))
        if not is_narrowed:
            self.suites |= self._paths(".")

    def names(self, path: str) -> bool:
        """Whether the path is the check's by name."""
        return (path in self.files or is_under(path, self._more)) and not is_under(path, self._subjects)

    def covers(self, path: str) -> bool:
        """Whether the path has a say in the check: by name, as a test that it collects, or as their fixture."""
        if self.names(path) or is_under(path, self._subjects):
            return self.names(path)
        if self.runs_tests and is_runner_setting(path):
            return True
        beside = [os.path.dirname(file) for file in self.files if is_test(file)]
        is_fixture = not is_test(os.path.basename(path)) and is_under(path, beside)
        return is_test(path) and (is_fixture or is_under(path, self.suites))

    def is_edited_by(self, change: Change) -> bool:
        """A new test beside the check's own can only make it harder to pass."""
        is_new_test = not change.old and not self.names(change.path) and not is_runner_setting(change.path)
        return change.old != change.new and self.covers(change.path) and not is_new_test


OUTSIDE = "(outside) "  # marks a script that lies outside the worktree


_SCRIPT = r".*\.(?:py|sh|bash|zsh|[cm]?[jt]sx?|rb|pl|t|php|go|rs|lua|bats|R|sql)"


def named_files(topic: Topic, check: Check) -> dict[str, str]:
    """The scripts that a command names: a key that can be recorded, and the absolute path."""
    command = check["command"]
    words = re.split(r"[\s;&|<>()'\"]+", command) if isinstance(command, str) else command
    found = {}
    for index, word in enumerate(words[:1000]):
        name = word.partition("::")[0]
        if (
            "[redacted" in name
            or "\0" in name
            or not (re.fullmatch(_SCRIPT, name) or (index == 0 and name[:2] == "./"))
        ):
            continue
        file = os.path.realpath(
            os.path.join(topic.root, check.get("cwd", ""), topic.redactor.restore(name, topic.root))
        )
        if os.path.isfile(file):
            inside = file.removeprefix(topic.root + "/")
            found[OUTSIDE + os.path.basename(file) if inside == file or inside.startswith(".git/") else inside] = file
    return found


def junit_reports(tree: str, check: Check) -> set[str]:
    """Where the command's own --junitxml leads. That wins over ours."""
    folder, found = os.path.join(tree, check.get("cwd", "")), set()
    for word, path in re.findall(r"(\bcd |--junit-?xml[= ])['\"]?([^\s'\";&|)]+)", command_text(check["command"])):
        if word == "cd ":
            folder = os.path.join(folder, path)
        else:
            found.add(os.path.join(folder, path))
    return found
