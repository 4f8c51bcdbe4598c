"""Tell a command that runs tests from one that only mentions them. It is read, and never run."""

import re

_LIMIT = 256 << 10
_SCRIPT = r"(?:\S*[:_-])?(?:tests?|specs?|e2e|check)(?:[:_.-]\S*)?"
# Matched against one simple command, from the last part of the program's path.
_RUNS_TESTS = (
    r"(?:py\.?test|tox|nox|nosetests|unittest|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|bats|prove|behave)(?: |$)"
    r"|(?!cargo check)(?:go|cargo|npm|pnpm|yarn|bun|deno|dotnet|swift|mix|dart|flutter|zig"
    r"|bazel|bazelisk|mvnw?|gradlew?|sbt|lein"
    r"|make|gmake|just|rake|rails|composer|stack|cabal|meson|playwright|hatch|manage\.py|artisan)"
    rf"(?! (?:install|i|add|remove|uninstall|get|new|init|generate) )(?: \S+){{0,8}}? {_SCRIPT}(?: |$)"
    r"|cargo nextest |npm t(?: |$)|node (?:\S+ ){0,8}?--test(?: |$)"
    r"|(?:run[_-]?)?tests?(?:_\w+)?\.(?:sh|py|rb|js)(?: |$)|[\w-]+[_.](?:test|spec)\.(?:sh|py|rb|[cm]?js|ts)(?: |$)"
)
_PRELUDE = (  # a word that stands before the program
    r"\w+=.*|-.*|\d+[smh]?|[{!]|env|time|timeout|nice|sudo|exec|run|npx|bunx|uvx?|poetry|pipenv|pdm|hatch|bundle"
    r"|pnpm|yarn|coverage|xvfb-run|python[\d.]*|pypy3?|node|ruby|php|bash|sh"
)
_TOKEN = r"""(?:[^\s;&|()<>'"\\#]|\\.|'[^']*'|"(?:[^"\\]|\\.)*+"|(?<=\S)#)++|#[^\n]*|&&|\|\||[<>]+&?|&>+|[;&|()\n]"""
_OPERATORS = ("&&", "||", ";", "&", "|", "(", ")", "\n")


def _without_documents(command: str) -> str:
    """Here-documents are data."""
    kept, end = [], None
    for line in command.replace("\\\n", " ").split("\n"):
        if end is None:
            kept.append(line)
            end = opened[1] if "<<" in line and (opened := re.search(r"(?<!<)<<-? ?['\"\\]?(\w+)", line)) else None
        elif line.strip() == end:
            end = None
    return "\n".join(kept)


def _simple_commands(command: str) -> list[list[str]]:
    """The words of each, without comments and redirections."""
    commands: list[list[str]] = [[]]
    tokens = iter(re.findall(_TOKEN, _without_documents(command), re.DOTALL))
    for token in tokens:
        if token in _OPERATORS:
            commands.append([])
        elif token.startswith(("<", ">", "&>")):
            next(tokens, None)
            commands[-1] = commands[-1][:-1] if commands[-1][-1:] in (["1"], ["2"]) else commands[-1]
        elif not token.startswith("#"):
            commands[-1].append(token)
    return [words for words in commands if words]


def _runs_tests(words: list[str]) -> bool:
    for index, word in enumerate(words[:12]):
        name = word.strip("'\"").rpartition("/")[2]
        if re.match(_RUNS_TESTS, " ".join([name, *words[index + 1 : index + 12]])[:500]):
            return True
        if not re.fullmatch(_PRELUDE, word if "=" in word else name) and not (index and words[index - 1][0] == "-"):
            return False
    return False


def testing_part(command: str) -> str:
    """The command from its test run on, however it was spaced or redirected; empty if it runs no tests.

    What comes first, such as an edit made with sed, is dropped. A change of folder is not.
    """
    signs = ("test", "spec", "check", "e2e", "ox", "jest", "mocha", "ava", "phpunit", "pest", "bats", "prove", "behave")
    if len(command) > _LIMIT or not any(sign in command for sign in (*signs, "npm t")):
        return ""
    commands = _simple_commands(command)
    first = next((index for index, words in enumerate(commands) if _runs_tests(words)), None)
    if first is None:
        return ""
    kept = [words for index, words in enumerate(commands) if index >= first or words[0] in ("cd", "pushd")]
    return "; ".join(" ".join(words) for words in kept)
