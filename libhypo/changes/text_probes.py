"""Tell a probe that only reads the source's text from one that runs it. In doubt, it runs it."""

from __future__ import annotations

import ast
import os
import re
import shlex
from collections.abc import Sequence

from libhypo import shell
from libhypo.evidence.check_files import CheckFiles, looks_like_check
from libhypo.protocol.events import Check
from libhypo.source.path_kinds import is_under
from libhypo.topic.project import Project

_SCRIPT_LIMIT = 256 << 10
_READER = r"(?:[ef]?grep|rg|ag|g?awk|sed|cat|head|tail|wc|cut|tr|sort|uniq|nl|diff|cmp|test|\[\[?|git (?:grep|show)) "
_IDLE = r"(?:cd|echo|printf|exit|set|true|false|:|fi|done|for|\}) "
_SEARCHES_ALL = r"(?:git grep|rg|ag|grep -\w*[rR]\w*)(?: -\S+)* \S+ $"
_PROGRAM_AS_INPUT = r"""(?s)\b(python[\d.]*|node) +(?:- +)?<<-? ?["']?(\w+)["']?\n(.*?)\n\2\b"""
_TEXT_MODULES = {"__future__", "ast", "glob", "inspect", "io", "os", "pathlib", "pytest", "re", "sys", "unittest"}
_RUNS = r"(?:eval|exec\w*|__import__|system|popen|(?:posix_)?spawn\w*|Function)"


class _RunsCode(Exception):
    """A part of the probe does more than read text, or may."""


def reads_only_text(project: Project, check: Check) -> bool:
    """Return whether a probe reads the text of the project's files, and runs none of its code."""
    reading = _Reading(project, check)
    try:
        reading.command(check["command"], os.path.join(project.root, check.get("cwd", "")), 0)
    except (_RunsCode, OSError, SyntaxError, ValueError, RecursionError):
        return False
    inside = [path for path in reading.paths if (path + "/").startswith(project.root + "/")][:1000]
    known = ("ls-files", "--cached", "--others", "--exclude-standard", "--")  # so neither a log nor a build
    return reading.reads_source or bool(inside and project.checkout.exact.ask(*known, *inside))


class _Reading:
    """Goes through a probe, and collects the `paths` that it may read."""

    def __init__(self, project: Project, check: Check) -> None:
        self._project, self._check = project, check
        self.paths: list[str] = []
        self.reads_source = False  # without naming a file

    def _path(self, cwd: str, word: str) -> str:
        word = word if "[redacted" in word else self._project.redactor.restore(word, self._project.root)
        return os.path.normpath(os.path.join(cwd, word))

    def _note(self, cwd: str, words: Sequence[str]) -> None:
        self.paths += [self._path(cwd, word) for word in words if re.fullmatch(r"[^\0\n\\]*\w", word) or word == "."]

    def command(self, line: str | Sequence[str], top: str, depth: int) -> None:
        if isinstance(line, str):
            line = re.sub(_PROGRAM_AS_INPUT, lambda found: shlex.join([found[1], "-c", found[3]]), line)
        for folder, command in shell.walk(line):
            words, cwd = shell.unwrap(command.words), self._path(top, folder)
            if not words or shell.inline_script(words):  # the walk goes into it
                continue
            name = shell.program_name(os.path.basename(words[0]))
            text = " ".join([shell.program_name(words[0]), *(re.sub(r"\s", "_", word) for word in words[1:]), ""])
            if shell.find_runner(words) and (files := CheckFiles(self._project, self._check)).runs_tests:
                if files.suites or not files.files:
                    raise _RunsCode
                for file in files.files:
                    self._script(self._project.checkout.path(file), cwd, depth)
            elif {"-m", "run"}.intersection(command.words[: -len(words)]) and name not in shell.INTERPRETERS:
                raise _RunsCode  # a module or a task, whatever its name
            elif re.match(_READER, text) and not re.search(r"system\(|getline", text):
                self._note(cwd, [word.removeprefix("HEAD:") for word in (*words[1:], *command.inputs)])
                self.reads_source |= re.match(_SEARCHES_ALL, text) is not None and cwd.startswith(self._project.root)
            elif not re.match(_IDLE, text):
                self._program(name, words, cwd, depth)

    def _program(self, name: str, words: Sequence[str], cwd: str, depth: int) -> None:
        if name not in shell.INTERPRETERS:
            return self._script(self._path(cwd, words[0]), cwd, depth)
        index = next((index for index, word in enumerate(words) if index and not word.startswith("-")), 0)
        if not index:
            raise _RunsCode
        self._note(cwd, words[index + 1 :])
        if name not in shell.SHELLS and words[index - 1] in ("-c", "-e", "-p", "--eval"):
            return self._code(name, words[index], cwd, depth)
        return self._script(self._path(cwd, words[index]), cwd, depth, name)

    def _script(self, path: str, cwd: str, depth: int, language: str = "") -> None:
        """Read a script. One that the project tracks is the code under test, unless it is named as a check."""
        name = os.path.relpath(path, self._project.root)
        is_probe = looks_like_check(name) or is_under(name, self._project.archive)
        if not is_probe and self._project.checkout.exact.ask("--literal-pathspecs", "ls-files", "--", name):
            raise _RunsCode
        if depth >= shell.MAX_DEPTH or not os.path.isfile(path) or os.path.getsize(path) > _SCRIPT_LIMIT:
            raise _RunsCode
        with open(path) as file:
            code = file.read()
        program = re.match(r"#!.*?(python|node|sh)", code)
        by_name = {".py": "python", ".sh": "sh", ".js": "node", ".mjs": "node"}.get(os.path.splitext(path)[1], "")
        self._code(language or (program[1] if program else by_name), code, cwd, depth)

    def _code(self, language: str, code: str, cwd: str, depth: int) -> None:
        if language in shell.SHELLS:
            return self.command(code, cwd, depth + 1)
        if language == "python":
            self._python(ast.parse(code))
        elif language == "node":
            modules = re.findall(r"""\b(?:require ?\(|import ?\(?|from ) ?["']?(?:node:)?([\w./@-]+)["')]""", code)
            if not {"fs", "fs/promises", "path", "assert", "assert/strict", "test"}.issuperset(modules):
                raise _RunsCode
        if language not in ("python", "node") or re.search(rf"(?<!\w)(?<!/\.){_RUNS}\(", code):
            raise _RunsCode
        if re.search(r"\b(?:open|read_text|read_bytes|readFile(?:Sync)?)\(", code):
            self._note(cwd, re.findall(r"""["']([^"'\s]+)(?=["'])""", code))
        return None

    def _python(self, tree: ast.AST) -> None:
        """Allow the import of other modules only for `inspect.getsource`."""
        foreign: set[str] = set()
        shown: set[ast.AST] = set()
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    if (getattr(node, "module", None) or alias.name).partition(".")[0] not in _TEXT_MODULES:
                        foreign.add((alias.asname or alias.name).partition(".")[0])
            elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("getsource", "getsourcelines")):
                shown.update(ast.walk(node))
        uses = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in foreign]
        if foreign != {node.id for node in uses} or not shown.issuperset(uses):
            raise _RunsCode
        self.reads_source |= bool(uses)
