"""Tell from a command whose exit status it ends with."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from libhypo import shell
from libhypo.protocol.events import Command
from libhypo.runs import runners
from libhypo.source.builds import is_shadowed

# negated: the opposite of a command's. check: that of grep or the like, at the end of a pipeline. runner: a test
# runner's. make: make's. program: an interpreter's or a check's own. script: anything's, so a failure may be hidden.
Owner = Literal["negated", "check", "runner", "make", "program", "script"]

_CHECK = r"[ef]?grep|rg|ag|diff|cmp|jq|yq|awk|test|\[\[?|(?:md5|sha\d+)sum"
_OWN_CHECK = r"python|node|ruby|perl|.*check.*"
_FAIL_FAST = r" (?:--?fail-?fast|--bail|--stop-on-failure)\b|\bunittest\b.* -\w?f\b|\bmocha\b.* -b\b"
_SCRIPT_LIMIT = 64 << 10
_PLAIN = rf"{_CHECK}|cat|git|cd|pushd|export|source|\.|set|mkdir|rm|cp|touch|sleep|true|echo|printf|tee|tail|head"


def _program(command: shell.SimpleCommand) -> str:
    words = shell.unwrap(command.words)
    return shell.program_name(words[0]).rpartition("/")[2] if words else ""


def _is_check(command: shell.SimpleCommand) -> bool:
    program = _program(command)
    if program in ("awk", "jq", "yq"):
        return any(re.search(r"\bexit\b|^-\w*e$|^--exit-status$", word) for word in command.words)
    return bool(re.fullmatch(_CHECK, program))


def ends_in_check(line: str) -> bool:
    """Whether a pipeline of this line ends in a check or in the author's own script, whose status is the one meant."""
    commands = shell.split(line) if "|" in line else []
    return any(
        before.operator == "|"
        and command.operator != "|"
        and (_is_check(command) or re.fullmatch(_OWN_CHECK, _program(command)))
        for before, command in zip(commands, commands[1:], strict=False)
    )


def arguments(command: Command) -> Sequence[str]:
    """Return the arguments that run a command. Any other pipeline than a check's fails if a part of it does."""
    if not isinstance(command, str):
        return command
    return ["bash", *(() if ends_in_check(command) else ("-o", "pipefail")), "-c", command]


def _owner(command: shell.SimpleCommand, has_redirection: bool) -> Owner:
    words, program = shell.unwrap(command.words), _program(command)
    if shell.inline_script(words):
        return status_owner(words)
    call = shell.find_runner(words)
    tasks = any(re.fullmatch(r"(?:\S*:)?(?:test|\w+Test|verify|check)", word) for word in words[1:])
    calls = {name for row in runners.rows().values() for name in row.get("calls", ())}
    if (call and call.name in calls) or (program in calls and tasks):
        return "program" if has_redirection else "runner"
    if program in ("make", "gmake"):
        return "make"
    is_plain = program in shell.INTERPRETERS - shell.SHELLS or not program or re.fullmatch(_PLAIN, program)
    return "program" if is_plain and not call else "script"


def _shell_script(words: Sequence[str], cwd: str) -> str:
    """Return the text of the shell script that these words run, or ""."""
    is_named = len(words) > 1 and shell.program_name(words[0]) in shell.SHELLS
    name = next((word for word in words[1:] if not word.startswith("-")), "") if is_named else "".join(words[:1])
    if cwd and (is_named or "/" in name) and os.path.isfile(path := os.path.join(cwd, name)):
        with suppress(OSError), open(path, errors="replace") as file:
            text = file.read(_SCRIPT_LIMIT)
            return text if len(text) < _SCRIPT_LIMIT and (is_named or re.match(r"#!.*\b(?:ba|da)?sh\b", text)) else ""
    return ""


def status_owner(argv: Sequence[str], cwd: str = "") -> Owner:
    """Return whose exit status a command ends with. A shell script in `cwd` is read, but not those that it runs."""
    words = shell.unwrap(argv)
    if script := _shell_script(words, cwd):
        owner = status_owner(["sh", "-c", script])
        return "program" if owner == "runner" else owner  # it may fail by itself too
    if not (line := shell.inline_script(words)):
        command = shell.SimpleCommand()
        command.words = list(argv)
        return _owner(command, False)
    commands = [command for command in shell.split(line) if command.words and command.words[0] not in ("}", "fi")]
    if not commands:
        return "program"
    if len(commands) == 1 and _shell_script(shell.unwrap(commands[0].words), cwd) and commands[0].words[0] != "!":
        return status_owner(commands[0].words, cwd)
    first = len(commands) - 1
    while first and commands[first - 1].operator == "|":
        first -= 1
    if commands[first].words[0] == "!":
        return "negated"
    has_pipefail = any("pipefail" in word for word in words)
    stops = re.search(r"(?m)^(?:\s*set|#!\S+) -\w*e", line) and not re.search(r"\bset \+\w*e", line)
    if _reads_others(commands):
        return "check"
    owners = [_owner(command, re.search(r">(?!&)", line) is not None) for command in commands]
    joints = {command.operator for command in commands[:-1]} - {"&&", *";" * bool(stops)}
    if joints - ({"|"} if has_pipefail else set()) or "script" in owners or {"negated", "check"} & {*owners[:-1]}:
        return "script"
    if owners[-1] == "program" and "make" in owners:
        return "script"
    return "program" if joints or stops else owners[-1]


def _reads_others(commands: Sequence[shell.SimpleCommand]) -> bool:
    """Whether the line ends in a check of what other commands printed, as `test "$(a)" = b` and `a >f; grep b f` do."""
    while commands[1:] and _program(commands[-1]) in ("echo", "printf", "exit", "true", "false", "else"):
        commands = commands[:-1]
    is_last = _is_check(commands[-1]) and commands[-1].operator != ")"
    is_after = len(commands) > 1 and commands[-2].operator in (";", "|")
    is_around = any(command.operator == "$(" and re.fullmatch(_CHECK, _program(command)) for command in commands)
    return is_around or (is_last and (is_after or bool(commands[-1].substitutions)))


def stops_at_failure(command: Command) -> bool:
    """Whether a failed test keeps the command from running other tests, by an option or by `&&`."""
    commands = [one for _, one in shell.walk(command)]
    tests = [index for index, one in enumerate(commands) if shell.may_run_tests(one.words)]
    return any(commands[index].operator == "&&" for index in tests[:-1]) or any(
        re.search(_FAIL_FAST, " ".join(commands[index].words)) for index in tests
    )


def ends_in_idle_make(argv: Sequence[str], cwd: str) -> bool:
    """Whether the last command is a make that has nothing to do. Told to be silent, it does not say so."""
    *_, (folder, command) = shell.walk(argv, cwd)
    words = shell.unwrap(command.words)[1:]
    is_forced = any(re.fullmatch(r"-[a-zA-Z]*[BCf]\S*|--always-make", word) for word in words)
    targets = [word for word in words if re.fullmatch(r"[A-Za-z][\w-]*", word)]
    return bool(targets) and not is_forced and all(is_shadowed(folder, target) for target in targets)
