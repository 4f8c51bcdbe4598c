"""Read shell command lines: their simple commands, wrappers and test runners. Nothing is run or expanded.

Client hooks import this on every tool call, so it needs only `re`, and compiles no pattern before it is used.
"""

import re
from collections.abc import Iterator, Sequence

Words = tuple[str, ...]

KEYWORDS = frozenset({"if", "then", "elif", "else", "while", "until", "do", "!", "{", "case"})
SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh"})
_LANGUAGES = "python pypy node deno bun tsx ts-node ruby perl php lua Rscript"
INTERPRETERS = SHELLS.union(_LANGUAGES.split())
MAX_DEPTH = 3  # of command lines within command lines
_PATH_LIMIT = 4096

_HEREDOC = r"""(?s)(?<!<)<<-? ?\\?(["']?)(\w+)\1(?P<rest>[^\n]*+)\n(?P<body>.*?)(?:(?<=\n)\t*\2(?=\r?\n|\Z)|\Z)"""
_TOKEN = r"""(?sxa) \#[^\n]* | \\\n
    | (?P<operator> &&|\|\||\|&?|[$<]\(|&(?!>)|[;\n()`] )
    | (?P<redirection> [0-9]*+(?:<<<|<<-?|>[>|&]?|<[>&]?) | &>>? )
    | (?P<word> (?:[^\s;&|()<>`'"\\$]++|\$(?!\()|\\.|'[^']*+'?|"(?:[^"\\]++|\\.)*+"?)++ )"""
_QUOTING = r"""(?s)\\\n|\\(.)|'([^']*)'?|"((?:[^"\\]++|\\.)*+)"?"""
_SAME_OPERATOR = {"\n": ";", "|&": "|", "<(": "$("}


class Options:
    """What is known of a test runner's options. Any other option may take the words after it as its values."""

    def __init__(
        self, flags: str = "", values: str = "", config: str = "", source: str = "", takes_paths: bool = False
    ) -> None:
        self.flags = frozenset(flags.split())  # take no value
        self.values = frozenset(values.split())  # take exactly one
        self.config = frozenset(config.split())  # name a file of settings or set-up code
        self.source = frozenset(source.split())  # are followed by the code under test
        self.takes_paths = takes_paths  # else an operand may be a pattern or a test's name


_UV_VALUES = (
    "--with --with-editable --with-requirements --from -p --python --project --directory --package --extra --group"
    " --only-group --no-group --env-file --index"
)
# What runs the program after it and ends as that does, with its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("nohup", "bunx", "poetry run", "pipenv run", "pdm run", "hatch run", "bundle exec"), ""),
    **dict.fromkeys(("npx", "npm exec", "pnpm exec"), "-p --package -w --workspace"),
    **dict.fromkeys(("uvx", "uv run"), _UV_VALUES),
    **dict.fromkeys(("python", "pypy"), "-W -X"),  # only with -m
    "coverage run": "--rcfile --source --include --omit --data-file --context --concurrency",
    "env": "-u --unset -C --chdir",
    "exec": "-a",
    "nice": "-n --adjustment",
    "sudo": "-u --user -g --group",
    "time": "-f --format -o --output",
    "timeout": "-k --kill-after -s --signal",  # and then a duration
    "xvfb-run": "-s --server-args -n --server-num -e --error-file -f --auth-file",
}
_PYTEST = Options(
    "-q -v -x -s -l --quiet --verbose --exitfirst --showlocals --lf --last-failed --ff --failed-first --nf --sw"
    " --strict-config --strict-markers --no-header --no-summary --disable-warnings --full-trace --cache-clear"
    " --runxfail --noconftest --no-cov",
    "-k -m -c -o -p -r -W -n --config-file --override-ini --rootdir --confcutdir --basetemp --ignore --ignore-glob"
    " --deselect --import-mode --maxfail --durations --tb --capture --show-capture --color --junitxml --junit-xml"
    " --log-file --log-level --log-cli-level --numprocesses --dist --timeout --cov --cov-report --cov-config",
    "-c --config-file",
    "--doctest-modules",
    takes_paths=True,
)
_UNITTEST = Options(
    "-v -q -f -c -b --verbose --quiet --locals --failfast --catch --buffer",
    "-k -s -p -t --start-directory --pattern --top-level-directory",
    takes_paths=True,
)
_JEST = Options(
    "-i -e --runInBand --ci --coverage --silent --verbose --forceExit --detectOpenHandles --json --no-cache"
    " --passWithNoTests --runTestsByPath",
    "-c -t -w --config --testNamePattern --maxWorkers --rootDir --outputFile --coverageDirectory --cacheDirectory"
    " --collectCoverageFrom --env --testEnvironment --testTimeout --shard --seed",
    "-c --config --globalSetup --globalTeardown --setupFiles --setupFilesAfterEnv",
    "--findRelatedTests",
)
_VITEST = Options(
    "--run --globals --passWithNoTests --no-color",
    "-c -r -t --config --root --dir --testNamePattern --reporter --outputFile --exclude --project --workspace --mode"
    " --environment --pool --maxWorkers --testTimeout --bail --retry --shard",
    "-c --config --workspace",
)
_MOCHA = Options(
    "-b -c -i -p --bail --color --invert --parallel --exit --recursive --check-leaks --forbid-only --full-trace",
    "-f -g -j -r -s -t -u -O -R --config --package --require --file --fgrep --grep --jobs --slow --timeout --ui"
    " --retries --reporter --reporter-option --reporter-options --ignore --exclude --extension",
    "-r --config --package --require --file",
    takes_paths=True,
)
_NODE = Options(
    "--test --test-only --test-force-exit",
    "-r --require --import --env-file --test-name-pattern --test-reporter --test-reporter-destination --test-timeout"
    " --test-concurrency",
    "-r --require --import",
    takes_paths=True,
)
_GO = Options(
    "-v -race -short -cover -failfast -json -benchmem -trimpath",
    "-run -skip -bench -benchtime -fuzz -fuzztime -count -timeout -parallel -cpu -shuffle -tags -vet -mod -modfile"
    " -covermode -coverpkg -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace -outputdir",
    takes_paths=True,
)
UNKNOWN_OPTIONS = Options(config="-c --config --config-file --configuration --conf --noxfile --options")
_OTHER_RUNNERS = "tox nox nose2 nosetests ava rspec phpunit pest ctest bats prove behave"
# These run the tests when given the task `test`.
_BUILD_TOOLS = (
    "go cargo npm pnpm yarn bun deno dotnet swift mix dart flutter zig bazel bazelisk mvn mvnw gradle gradlew sbt lein"
    " make gmake just rake rails composer stack cabal meson playwright hatch manage.py artisan"
)
_RUNNERS = {
    **dict.fromkeys((f"{tool} test" for tool in _BUILD_TOOLS.split()), UNKNOWN_OPTIONS),
    **dict.fromkeys((*_OTHER_RUNNERS.split(), "cargo nextest run", "make check", "npm t"), UNKNOWN_OPTIONS),
    **dict.fromkeys(("pytest", "py.test"), _PYTEST),
    **dict.fromkeys(("vitest", "vitest run"), _VITEST),
    "unittest": _UNITTEST,
    "jest": _JEST,
    "mocha": _MOCHA,
    "node --test": _NODE,
    "go test": _GO,
}
_NOT_TASKS = ("install", "i", "add", "remove", "uninstall", "get", "new", "init", "generate")
_TEST_TASK = r"(?:\S*[:_-])?(?:tests?|specs?|e2e|check)(?:[:_.-]\S*)?"
_SUITE_SCRIPT = r"(?:run[_-]?)?tests?\.(?:sh|py|rb|m?js)"
_TEST_SCRIPT = r"(?:run[_-]?)?tests?_\w+\.(?:sh|py|rb|js)|[\w-]+[_.](?:test|spec)\.(?:sh|py|rb|[cm]?js|ts)"


class SimpleCommand:
    """One program with its arguments."""

    def __init__(self) -> None:
        self.words: list[str] = []  # unquoted, without redirections
        self.inputs: list[str] = []  # the files after `<`
        self.substitutions: list[str] = []  # each `$(…)` inside double quotes
        self.operator = ";"  # what follows it: ; & && || | ( ) $( or a backtick


def _unquote(word: str) -> str:
    def content(match: re.Match[str]) -> str:
        return re.sub(r'\\\n|\\(["\\$`])', r"\1", match[3]) if match[3] else match[1] or match[2] or ""

    return re.sub(_QUOTING, content, word) if "'" in word or '"' in word or "\\" in word else word


def without_heredocs(line: str) -> str:
    """Return the line without its here-documents, whose text is input whatever commands it holds."""
    return re.sub(_HEREDOC, r"\g<rest>", line) if "<<" in line and "\n" in line else line


def split(line: str) -> list[SimpleCommand]:
    """Split a line into simple commands. One has no words where two operators meet, as in `a && (b)`."""
    commands, redirection = [SimpleCommand()], ""
    for token in re.finditer(_TOKEN, without_heredocs(line)):
        command, word, operator = commands[-1], token["word"], token["operator"]
        if word:
            text = _unquote(word)
            if "$(" in word and any("$(" in double for *_, double in re.findall(_QUOTING, word)):
                command.substitutions.append(text[text.find("$(") : text.rfind(")") + 1])
            if not redirection:
                command.words.append(text)
            elif redirection == "<":
                command.inputs.append(text)
        elif operator and (command.words or operator != "\n"):
            command.operator = _SAME_OPERATOR.get(operator, operator)
            commands.append(SimpleCommand())
        redirection = token["redirection"] or ""
    return commands if commands[-1].words else commands[:-1]


def walk(line: str | Sequence[str], folder: str = ".", depth: int = 0) -> Iterator[tuple[str, SimpleCommand]]:
    """Yield all that a line or an argument list may run, each with the folder that `cd` has led to.

    It looks inside `sh -c`, whatever starts that, and inside substitutions and here-documents.
    """
    if isinstance(line, str):
        commands, documents = split(line), [match["body"] for match in re.finditer(_HEREDOC, line)]
    else:
        commands, documents = [SimpleCommand()], []
        commands[0].words = list(line)
    outer_folders = []
    for command in commands:
        yield folder, command
        words = unwrap(command.words)
        shell = next((index for index, word in enumerate(words) if program_name(word) in SHELLS), len(words))
        for inner in (*command.substitutions, inline_script(words[shell:])) if depth < MAX_DEPTH else ():
            yield from walk(inner, folder, depth + 1)
        if words[1:] and words[0] in ("cd", "pushd"):
            folder = words[-1] if words[-1].startswith("/") else f"{folder}/{words[-1]}"[:_PATH_LIMIT]
        if command.operator in ("(", "$("):
            outer_folders.append(folder)
        elif command.operator == ")" and outer_folders:
            folder = outer_folders.pop()
    for document in documents if depth < MAX_DEPTH else ():
        yield from walk(document, folder, depth + 1)


def all_words(line: str, depth: int = 0) -> Iterator[str]:
    """Yield every word, also those of redirections and here-documents, and those inside quoted text."""
    for token in re.finditer(_TOKEN, line):
        if word := token["word"]:
            yield _unquote(word)
            for _, single, double in re.findall(_QUOTING, word) if depth < MAX_DEPTH else ():
                yield from all_words(single or double, depth + 1)


def is_assignment(word: str) -> bool:
    """Return whether a word has the form NAME=value."""
    return "=" in word and word.partition("=")[0].isidentifier()


def program_name(word: str) -> str:
    """Return a program's usual name: `.venv/bin/python3.12` is `python`. A path outside a bin folder stays."""
    folder, _, name = word.rpartition("/")
    if folder and folder.rpartition("/")[2] not in ("bin", ".bin"):
        return word
    return name.rstrip("0123456789.") if name.rstrip("0123456789.") in ("python", "pypy") else name


def unwrap(words: Sequence[str]) -> Words:
    """Return the words from the real program on: without keywords, assignments and wrappers such as `uv run`."""
    start = 0
    while start < len(words):
        if words[start] in KEYWORDS or is_assignment(words[start]):
            start += 1
            continue
        name, end = program_name(words[start]), start + 1
        if name not in _WRAPPERS:
            name, end = " ".join([name, *words[end : end + 1]]), end + 1
        if name not in _WRAPPERS:
            break
        while end < len(words) and words[end].startswith("-") and words[end - 1] != "-m":
            end += 2 if words[end] in _WRAPPERS[name].split() else 1
        if name == "timeout":
            end += 1
        if end >= len(words) or (name in INTERPRETERS and words[end - 1] != "-m"):
            break
        start = end
    return tuple(words[start:])


def inline_script(words: Sequence[str]) -> str:
    """Return the command line that `sh -c` is given, or "" for any other command."""
    for index, word in enumerate(words[1:-1], 1) if words and program_name(words[0]) in SHELLS else ():
        if re.fullmatch(r"-[a-zA-Z]*c[a-zA-Z]*", word):
            return words[index + 1]
        if not word.startswith("-") and not words[index - 1].endswith(("o", "O")):  # a script, not `-o pipefail`
            break
    return ""


class RunnerCall:
    """A call of a test runner. `is_script` is for a project's own, such as run_tests.sh."""

    def __init__(self, name: str, arguments: Sequence[str], options: Options, is_script: bool = False) -> None:
        self.name, self.arguments, self.options, self.is_script = name, tuple(arguments), options, is_script

    def parse(self) -> Iterator[tuple[str, str]]:
        """Yield (option, value), with "" for an operand's option. Words after an unknown option count as its values."""
        flags, values, option = self.options.flags, self.options.values, ""
        for word in self.arguments:
            if not word.startswith("-"):
                yield option, word
                option = "" if option in values else option
                continue
            while word[:2] in flags and word[2:] and word.partition("=")[0] not in flags | values:  # -xvs
                word = "-" + word[2:]
            option, has_value, value = word.partition("=")
            if option not in flags | values and word[:2] in values:  # -n4
                option, has_value, value = word[:2], "=", word[2:]
            if has_value and (option in values or option in self.options.config):
                yield option, value
            if option in flags or option == "--" or (has_value and option in values):
                option = ""


def _past_interpreter(words: Sequence[str]) -> Sequence[str]:
    """Drop the `python -u` before a script."""
    if words and program_name(words[0]) in INTERPRETERS:
        script = next((index for index, word in enumerate(words[1:12], 1) if not word.startswith("-")), 0)
        if "." in words[script] or words[script] == "artisan":
            return words[script:]
    return words


def find_runner(words: Sequence[str]) -> RunnerCall | None:
    """Return the call of a test runner that unwrapped words start with, or None."""
    if words and program_name(words[0]) == "node" and "--test" in words[:12]:
        return RunnerCall("node --test", words[1:], _RUNNERS["node --test"])
    if not (words := _past_interpreter(words)):
        return None
    program = words[0].rpartition("/")[2]
    for length in (3, 2, 1):
        if (name := " ".join([program, *words[1:length]])) in _RUNNERS:
            return RunnerCall(name, words[length:], _RUNNERS[name])
    if "test" in program and re.fullmatch(_SUITE_SCRIPT, program):
        return RunnerCall(words[0], words[1:], UNKNOWN_OPTIONS, is_script=True)
    return None


def may_run_tests(words: Sequence[str], depth: int = 0) -> bool:
    """Return whether a simple command starts a test runner, or a task or script that is named like a test."""
    unwrapped = unwrap(words)
    if script := inline_script(unwrapped):
        return depth < MAX_DEPTH and any(may_run_tests(inner.words, depth + 1) for inner in split(script))
    if not unwrapped or find_runner(unwrapped):
        return bool(unwrapped)
    path, *arguments = _past_interpreter(unwrapped)
    program = path.rpartition("/")[2]
    if "." in program and re.fullmatch(_TEST_SCRIPT, program):
        return True
    if f"{program} test" not in _RUNNERS:
        return "run" in words[: -len(unwrapped)] and re.fullmatch(_TEST_TASK, program) is not None  # hatch run test
    if not arguments or arguments[0] in _NOT_TASKS or (program, arguments[0]) == ("cargo", "check"):
        return False
    tasks = arguments[1:9] if arguments[0] == "run" else arguments[:9]
    return find_runner(tasks) is not None or any(re.fullmatch(_TEST_TASK, task) for task in tasks)
