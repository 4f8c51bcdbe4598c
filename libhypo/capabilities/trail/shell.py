"""The programs in a command line, and what the line's exit status says about each. Nothing is run."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

Words = tuple[str, ...]

_HEREDOC = re.compile(r"""(?s)(?<!<)<<-? ?(["']?)(\w+)\1([^\n]*+)\n.*?(?:(?<=\n)\t*\2(?=\n|\Z)|\Z)""")
_TOKEN = re.compile(
    r"""(?sx) \#[^\n]* | \\\n
    | (?P<redirection> [0-9]?[<>]&[0-9-] | (?:[0-9&]?>>?|<{1,3})\ *[^\s;&|()]* )
    | (?P<operator> &&|\|\||\|&?|[;&\n()] )
    | (?P<word> (?:[^\s;&|()<>'"\\]++|\\.|'[^']*+'?|"(?:[^"\\]++|\\.)*+"?)++ )"""
)
_QUOTING = re.compile(r"""(?s)\\(.)|'([^']*)'?|"((?:[^"\\]++|\\.)*+)"?""")
# What runs the program after it, and ends as that does.
_WRAPPER = re.compile(
    r"(?:\w+=\S*|env|time|nice|exec|sudo|npx|bunx|uvx|timeout(?: -\S+)* [0-9.]+[smh]?|python -m|xvfb-run"
    r"|(?:uv|poetry|pipenv|pdm|hatch) run|(?:bundle|pnpm|npm) exec) (?=.)"
)
_SHELLS = ("sh", "bash", "zsh", "dash")
_CONTROL = frozenset({"if", "then", "elif", "else", "while", "until", "do", "!", "{", "case"})
_PREPARING = ("cd", "export", "set", "source", ".", "pushd", "echo")
# These change what a test run prints or where it stops, never whether it passes.
_NOISE = re.compile(r"-[qvsx]+|-r[a-zA-Z]|--(?:quiet|verbose|silent|no-header|tb=\w+|(?:no-)?colou?r(?:=\w+)?|)")
_TESTER = re.compile(
    r"(?:py\.?test|unittest|tox|nox|jest|vitest(?: run)?|mocha|rspec|phpunit|ctest|bats|prove|node --test"
    r"|cargo nextest run|make check|npm t|(?:python )?(?:\S*/)?manage\.py test"
    r"|(?:go|cargo|npm|yarn|pnpm|bun|deno|dotnet|mix|swift|make|just|rake|bazel|playwright|mvnw?|gradlew?) test"
    r"|(?:(?:python|node|bash|sh) )?(?:\S*/)?(?:run[_-]?)?tests?\.(?:sh|py|m?js))(?= |$)"
)
_RUNS_NOTHING = frozenset({"--version", "-V", "--help", "-h", "--collect-only", "--co", "--no-run", "--list", "-list"})


class Step(NamedTuple):
    """One program of a command line."""

    words: Words
    owns_success: bool  # the line can only exit 0 if this did
    owns_failure: bool  # if the line fails, this did


def _unquoted(word: str) -> str:
    return _QUOTING.sub(lambda match: match[1] or match[2] or re.sub(r'\\(["\\$`])', r"\1", match[3] or ""), word)


def _plain(words: list[str]) -> Words:
    """One spelling for what runs the same thing."""
    while words:
        if not re.match(r"\w+=", words[0]):
            name = words[0].removeprefix("./")
            name = name.rpartition("/")[2] if re.search(r"(?:^|/)\.?bin/[^/]+$", name) else name
            words = [re.sub(r"^python[0-9.]+$", "python", name), *words[1:]]
        wrapper = _WRAPPER.match(" ".join(word.replace(" ", "_") for word in words[:6]))
        if not wrapper:
            break
        words = words[wrapper[0].count(" ") :]
    if words[:2] in (["npm", "run"], ["yarn", "run"], ["pnpm", "run"]):
        del words[1]
    elif words[1:] and words[0] in _SHELLS and words[1].endswith(".sh"):
        del words[0]
    words = [word.removeprefix("./").rstrip("/") or word for word in words]
    return tuple(word for word in words if not _NOISE.fullmatch(word)) if tester(tuple(words)) else tuple(words)


def without_heredocs(line: str) -> str:
    """Their text is input, whatever commands it holds."""
    return _HEREDOC.sub(r"\3", line) if "<<" in line else line


def _split(line: str) -> Iterator[tuple[list[str], str]]:
    """Each program's words, and the operator after it."""
    words: list[str] = []
    for token in _TOKEN.finditer(line):
        if token["word"]:
            words.append(_unquoted(token["word"]))
        elif token["operator"] and (words or token["operator"] != "\n"):
            yield words, token["operator"].replace("\n", ";").replace("|&", "|")
            words = []
    if words:
        yield words, ";"


@lru_cache(32)
def steps(line: str, depth: int = 0) -> tuple[Step, ...]:
    parts = list(_split(line))
    if re.fullmatch(r"\s*\([^()]*\)\s*", line):
        return steps(line.strip()[1:-1], depth)
    # In loops, conditions and substitutions, anything may not have run.
    is_straight = not any(after in "()" or not _CONTROL.isdisjoint(words[:1]) for words, after in parts)
    carrying = ("&&", "|") if re.match(r"\s*set -\w*o pipefail|\s*set -\w+ -o pipefail", line) else ("&&",)
    last_break = max(
        (at for at, (_, after) in enumerate(parts) if after not in carrying and (after, at + 1) != (";", len(parts))),
        default=-1,
    )
    found, before, is_alone = [], ";", True
    for at, (words, after) in enumerate(parts):
        words = words[1:] if words and words[0] in _CONTROL else words
        is_sure = is_straight and before != "||" and at > last_break
        own = Step(_plain(words), is_sure, is_sure and is_alone and at == len(parts) - 1)
        if depth < 3 and len(own.words) > 2 and own.words[0] in _SHELLS and re.fullmatch(r"-\w*c", own.words[-2]):
            inner = steps(("set -o pipefail; " if "pipefail" in own.words[:-1] else "") + words[-1], depth + 1)
            found += [
                Step(one.words, one.owns_success and is_sure, one.owns_failure and own.owns_failure) for one in inner
            ]
        elif own.words:
            found.append(own)
        before, is_alone = after, after == ";" or (is_alone and is_preparing(own.words))
    return tuple(found)


def is_preparing(words: Words) -> bool:
    return not words or words[0] in _PREPARING


def tester(words: Words) -> str:
    """The test runner that the words start, as they name it, or ""."""
    match = _TESTER.match(" ".join(words[:4]))
    return match[0] if match and _RUNS_NOTHING.isdisjoint(words) else ""


def is_whole_suite(words: Words) -> bool:
    """Whether a test command is known to select nothing."""
    rest = words[tester(words).count(" ") + 1 :]
    return all(word in (".", "...", "tests", "test", "discover", "--all", "--workspace", "-race") for word in rest)
