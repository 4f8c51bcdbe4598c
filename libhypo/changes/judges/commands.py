"""Read what a command line or a script does with the files that it names."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from libhypo import shell
from libhypo.changes.judges.imports import imported_files, module_files
from libhypo.changes.judges.outline import language_of

SPAWNS = r"\b(?:subprocess\.\w+|os\.system|check_call|check_output|(?:exec|spawn)(?:File)?(?:Sync)?|system|Command)\("
_COMMAND_LIMIT = 2000
_MATCHER = r"[ef]?grep|rg|diff|cmp|jq|wc|awk|sha\d+sum|md5sum"
_READER = rf"{_MATCHER}|cd|pushd|git|test|\[\[?|cat|tee|ls|find|sed|head|tail|echo|printf|mypy|ruff|eslint|tsc|rm|chmod"
_FOLDER_OPTIONS = ("-C", "--directory", "--prefix", "--dir", "--cwd")
_OWN_FOLDER = r"""\$\(cd [^()]*\$\(dirname [^()]*\)[^()]*\)|\$\(dirname [^()]*\)|`dirname [^`]*`|\$\(pwd\)"""


class Task(NamedTuple):
    tool: str  # make, just or npm
    folder: str
    goals: list[str]
    file: str = ""  # if it is named
    is_everywhere: bool = False  # in each package of a workspace


class Reading:
    """What some shell commands name, by the use that they make of it. The names are as written, after any `cd`."""

    def __init__(self) -> None:
        self.called: set[str] = set()  # scripts whose exit status counts
        self.inspected: set[str] = set()  # programs whose output counts
        self.loaded: set[str] = set()  # imported, or given to a compiler or a runner
        self.searched: set[str] = set()
        self.settings: set[str] = set()
        self.compared: list[set[str]] = []  # the operands of each comparison
        self.fed: set[str] = set()  # standard input, and files whose text is captured
        self.tasks: list[Task] = []
        self.programs: set[str] = set()
        self.runs_tests = False
        self.runs_build = False  # it builds a program, or starts one by its path

    def read_shell(self, line: str | Sequence[str]) -> None:
        text = line if isinstance(line, str) else "\n".join(line)
        self.loaded.update(imported_files(text))
        if isinstance(line, str):
            line = re.sub(_OWN_FOLDER, "$HERE", line.replace("\r\n", "\n"))
            values = dict(re.findall(r"""(?m)(?:^|[;\s])(\w+)=["']?([\w./$-]+)["']?(?=[;\s])""", line))
            line = re.sub(r"\$\{?(\w+)\}?", lambda found: values.get(found[1], found[0]), line)
        commands = list(islice(shell.walk(line), _COMMAND_LIMIT))
        programs = [(*shell.unwrap(command.words), "")[0] for _, command in commands]
        matches = any(re.fullmatch(_MATCHER, program) for program in programs)
        opened: list[str] = []
        for index, (folder, command) in enumerate(commands):
            end = next((n for n in range(index, len(commands)) if commands[n][1].operator != "|"), index)
            is_piped = any(re.fullmatch(_MATCHER, program) for program in programs[index + 1 : end + 1])
            saved = rf"{re.escape(command.words[-1])}['\"]? *>(?! *(?:/dev/null|&))" if command.words else ""
            is_saved = bool(matches and saved and re.search(saved, text))
            self._read_command(folder, command, is_piped or is_saved or "$(" in opened or "`" in opened)
            if command.operator == ")" or (command.operator == "`" and "`" in opened):
                del opened[-1:]
            elif command.operator in ("(", "$(", "`"):
                opened.append(command.operator)

    def read_code(self, text: str) -> None:
        """Read a program's imports, and the commands that it starts where their words are written out."""
        self.loaded.update(imported_files(text))
        self.programs.update(re.findall(r"\b(pytest|unittest)\.main\(", text))
        for call in islice(re.finditer(rf"{SPAWNS}([^()]*(?:\([^()]*\)[^()]*)?)", text), 100):
            literals = re.findall(r"""(sys\.executable|process\.execPath)|["'`]([^"'`\n]*)["'`]""", call[1])
            line = " ".join("python" if interpreter else word for interpreter, word in literals)
            self.read_shell(f"$({line})" if re.search(r"output|stdout", call[0]) else line)

    def _read_command(self, folder: str, command: shell.SimpleCommand, is_inspected: bool) -> None:
        def at(names: Iterable[str]) -> set[str]:
            return {os.path.join(folder, name.partition("::")[0]) for name in names}

        if not (words := shell.unwrap(command.words)):
            return
        program, wrapper = os.path.basename(shell.program_name(words[0])), command.words[: -len(words)]
        operands = [word for word in words[1:] if not word.startswith("-")]
        runs = self.inspected if is_inspected else self.called
        if re.fullmatch(_READER, words[0]) and "run" not in wrapper and "-m" not in wrapper:
            patterns = at(_values(words, r"-[a-zA-Z]*f|--file")) if re.search("grep|rg", program) else set()
            if program in ("diff", "cmp"):
                self.compared.append(at((*operands, *command.inputs)))
            elif program == "cat" and is_inspected and command.operator != "|":
                self.fed |= at((*operands, *command.inputs))
            else:
                self.compared += [patterns] if patterns else []
                self.searched |= at((*operands, *command.inputs)) - patterns
            return
        self.programs.update((program, *map(os.path.basename, wrapper)))
        self.runs_build |= (
            "/" in words[0] and not words[0].startswith("/") or program in ("cargo", "go", "make", "java")
        )
        if "/" in words[0] or language_of(words[0]):
            runs |= at(words[:1])
        if wrapper[-1:] == ["-m"] and not shell.find_runner(words):
            runs |= at([*module_files(words[0])[:1], words[0].replace(".", "/") + "/__main__.py"])
        code = [word for word in operands if language_of(word.partition("::")[0])]
        (runs if program in ("for", "go") else self.loaded).update(at(code))
        self.fed |= at(command.inputs)
        for index, word in enumerate(words[:30]):  # a launcher such as `docker run` may come first
            name, rest = shell.program_name(os.path.basename(word)), words[index + 1 :]
            if self._read_tool(folder, (name, *rest)):
                break
            if name in shell.INTERPRETERS or (not index and (word in ("source", ".") or word[:1] == "$")):
                if script := _script((*rest, *command.inputs), name in shell.SHELLS):
                    runs |= at([script])
                    self.loaded -= at([script])
                if script or "-m" not in rest:
                    break

    def _read_tool(self, folder: str, words: shell.Words) -> bool:
        """Note a test runner or a task that the words start with, and return whether they do."""
        tool, call = words[0], shell.find_runner(words)
        if call and not call.is_script:
            self.runs_tests = True
            self.programs.add(call.name.split()[0])
            self.settings |= {
                os.path.join(folder, word) for option, word in call.parse() if option in call.options.config
            }
            self.settings |= {file for name in _values(words, "-p") for file in module_files(name) if tool == "pytest"}
        if tool not in (
            "make",
            "gmake",
            "just",
            "npm",
            "pnpm",
            "yarn",
            "bun",
            "turbo",
            "lerna",
            "run-s",
            "npm-run-all",
        ):
            return bool(call and not call.is_script)
        self.programs.add(tool)
        folders, files = _values(words, "|".join(_FOLDER_OPTIONS)), _values(words, "-f|--file|--justfile")
        goals = [word for word in words[1:] if not re.search(r"^-|=|^\d+$", word) and word not in (*folders, *files)]
        is_everywhere = tool in ("turbo", "lerna") or any(
            re.match(r"-[rwF]|--(?:filter|rec)|-*workspace", w) for w in words
        )
        kind = {"make": "make", "gmake": "make", "just": "just"}.get(tool, "npm")
        self.tasks.append(Task(kind, os.path.join(folder, *folders), goals, "".join(files[:1]), is_everywhere))
        if kind == "npm" and (runner := shell.find_runner(words[1:])) and not runner.is_script:  # yarn jest
            self._read_tool(folder, words[1:])
        return tool != "bun"


def _values(words: Sequence[str], option: str) -> list[str]:
    """Return the values of the options that a pattern matches."""
    joined = [word.partition("=")[2] for word in words if re.match(f"(?:{option})=", word)]
    return joined + [words[index + 1] for index, word in enumerate(words[:-1]) if re.fullmatch(option, word)]


def _script(arguments: Sequence[str], is_shell: bool) -> str:
    """Return the script that an interpreter is given, or "" if its code is in the command."""
    for before, word in zip(("", *arguments), arguments, strict=False):
        if re.fullmatch(r"-[a-z]*c" if is_shell else r"-[cepm]|--eval", word):
            break
        is_value = before in ("-W", "-X", "-r", "-I", "--require", "--import") or (
            is_shell and re.match(r"-\w*o$", before)
        )
        if not word.startswith("-") and word != "run" and not is_value:
            return word
    return ""
