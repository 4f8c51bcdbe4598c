"""The programs in a command line, and what the line's exit status says about each."""

import re
from functools import lru_cache
from typing import NamedTuple

from libhypo import shell
from libhypo.shell import Words

_SETUP = ("cd", "export", "set", "source", ".", "pushd", "echo")
# These change what a test run prints or where it stops, never whether it passes.
_NOISE = re.compile(r"-[qvsx]+|-r[a-zA-Z]|--(?:quiet|verbose|silent|no-header|tb=\w+|(?:no-)?colou?r(?:=\w+)?|)")
_RUNS_NOTHING = frozenset({"--version", "-V", "--help", "-h", "--collect-only", "--co", "--no-run", "--list", "-list"})
_LENIENT = frozenset({"grep", "egrep", "fgrep", "rg", "diff", "cmp", "test", "[", "find"})
_WHOLE_SUITE = frozenset({".", "...", "tests", "test", "discover", "--all", "--workspace", "-race", "--test"})


class Program(NamedTuple):
    """One program of a command line."""

    words: Words
    owns_success: bool  # the line can only exit 0 if this did
    owns_failure: bool  # if the line fails, this did


def _normalize(unwrapped: Words) -> Words:
    """Return one spelling for all that run the same thing."""
    words = [*map(shell.program_name, unwrapped[:1]), *unwrapped[1:]]
    if words[:2] in (["npm", "run"], ["yarn", "run"], ["pnpm", "run"]):
        del words[1]
    elif words[1:] and words[0] in shell.SHELLS and words[1].endswith(".sh"):
        del words[0]
    words = [word.removeprefix("./").rstrip("/") or word for word in words]
    return tuple(word for word in words if not _NOISE.fullmatch(word)) if runner_name(tuple(words)) else tuple(words)


@lru_cache(32)
def programs_in(line: str, depth: int = 0) -> tuple[Program, ...]:
    """Return the programs that a line starts, in order, also those inside `sh -c`."""
    commands = shell.split(line)
    operators = [command.operator for command in commands]
    if operators[:1] == ["("] and not commands[0].words and operators[-1] == ")":  # one subshell around it all
        commands, operators = commands[1:], [*operators[1:-1], ";"]
    # In loops, conditions and substitutions, anything may not have run.
    is_straight = {"(", ")", "$(", "`"}.isdisjoint(operators) and all(
        shell.KEYWORDS.isdisjoint(command.words[:1]) for command in commands
    )
    first = commands[0].words if commands else []
    has_pipefail = first[:1] == ["set"] and "pipefail" in first and not any(word.startswith("+") for word in first)
    carrying = ("&&", "|") if has_pipefail else ("&&",)
    last_break = max(
        (at for at, after in enumerate(operators) if after not in carrying and (after, at + 1) != (";", len(commands))),
        default=-1,
    )
    found, before, is_alone = [], ";", True
    for at, (command, after) in enumerate(zip(commands, operators, strict=True)):
        words = shell.unwrap(command.words)
        is_sure = is_straight and before != "||" and at > last_break
        own = Program(_normalize(words), is_sure, is_sure and is_alone and at == len(commands) - 1)
        if depth < shell.MAX_DEPTH and (script := shell.inline_script(words)):
            if "pipefail" in words[: words.index(script)]:
                script = f"set -o pipefail; {script}"
            found += [
                Program(inner.words, inner.owns_success and is_sure, inner.owns_failure and own.owns_failure)
                for inner in programs_in(script, depth + 1)
            ]
        elif own.words:
            found.append(own)
        before, is_alone = after, after == ";" or (is_alone and is_setup(own.words))
    return tuple(found)


def is_setup(words: Words) -> bool:
    """Return whether a program only prepares for the next, as `cd` does."""
    return not words or words[0] in _SETUP


def is_lenient(words: Words) -> bool:
    """Return whether Claude Code reports exit 1 of a program as a success."""
    return bool(words) and (words[0] in _LENIENT or (words[0] == "git" and not {"diff", "grep"}.isdisjoint(words)))


def ends_leniently(line: str) -> bool:
    """Return whether Claude Code reports exit 1 of a whole line as a success, whichever of its programs failed."""
    return any(is_lenient(program.words) for program in programs_in(line)[-1:])


def runner_name(words: Words) -> str:
    """Return the name of the test runner that the words start, or "" if they run no test."""
    call = shell.find_runner(words)
    return call.name if call and _RUNS_NOTHING.isdisjoint(words) else ""


def is_whole_suite(words: Words) -> bool:
    """Return whether a test command is known to run every test."""
    call = shell.find_runner(words)
    return call is not None and _WHOLE_SUITE.issuperset(call.arguments)
