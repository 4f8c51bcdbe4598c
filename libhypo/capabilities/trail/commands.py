"""Tell a command from prose, in text that need not mark it as one."""

import re

PASS = r"pass(?:e[ds]|ing)?|green|ok|verified|succe(?:ss(?:ful(?:ly)?)?|ed(?:s|ed))|clean|exit(?:ed|s)? 0"
FAIL = r"fail(?:s|ed|ing|ures?)?|red|broken|exit(?:ed|s)? [1-9][0-9]*"
_ALONE = r"py\.?test|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|bats|prove|mypy|pyright|tsc|eslint|flake8|make"
# After one of these, any word may be the name of a task.
_TASK_RUNNERS = (
    r"just|task|go-task|mise|make|gmake|rake|mage|invoke|inv|poe|doit|nx|turbo|moon|lerna|rush|gulp|grunt|pixi|pdm"
    r"|hatch|rye|pipenv|npm|npx|yarn|pnpm|pnpx|bun|bunx|deno|uvx|composer|mix|sbt|lein|bb|mill|ant|gradlew?|mvnw?"
    r"|bazel(?:isk)?|buck2|pants|ninja|meson|scons|xmake|earthly|dagger|devbox|fastlane|melos|xcodebuild"
)
_WITH_WORDS = (
    rf"{_TASK_RUNNERS}|python[0-9.]*|node|cargo|ruff|uv|poetry|pip3?|bash|sh|git|gh|dotnet|docker|podman"
    r"|curl|ruby|perl|php|bundle|rails|cmake|kubectl|terraform|pre-commit|shellcheck|pylint|black|grep|rg"
    r"|go(?= (?:test|build|run|vet|mod|fmt|generate)\b)|\./[\w./-]+"
    r"|(?:swift|dart|flutter|zig|nix|stack|cabal|dune|playwright)(?= (?:test|build|run|analyze|flake|develop)\b)"
    r"|[a-z][\w.-]*(?= (?:[a-z]+ )?(?:--[a-z]|-[a-z]\b))"
)
_ASSIGNMENT = r"""[A-Z_][A-Z0-9_]*=(?:"[^"]*"|'[^']*'|\S*) """
_PROGRAM = re.compile(
    rf"(?:(?:env )?{_ASSIGNMENT}|cd \S+ && |[\w./]*bin/)*+(?P<program>(?:{_ALONE})(?= |$)|(?:{_WITH_WORDS})(?= \S))"
)
# Where a command ends, and the words about it begin.
_REMARK = re.compile(
    rf"(?i)(?::| [-=]*>| [-\u2013\u2014]) | \(| ?[→\uff08\uff1a。✅❌]| ?(?:全部|均|未)?(?:通过|失败)"
    rf"| (?:[0-9]+(?:/[0-9]+)? |all |now |is |was |still ){{0,3}}(?:{PASS}|{FAIL})(?![^ .])"
    r"(?<!make clean)(?<!just clean)(?<!task clean)(?<! run clean)| exit (?:code|status)"
)
_LEAD = re.compile(r"(?i)(?:\$|(?:cmd|command|run|ran):|(?:re-?)?ran) +|(?:运行|执行)[\uff1a:]? *")
_ENGLISH = frozenset({"the", "it", "is", "was", "sure", "that", "and", "to", "of", "looks", "shows", "says", "output"})
# In "just looked fine" and "task done", the first word is no program.
_NO_TASK = (
    r"(?:[a-z]{2,}[^\We]ed|an?|as|in|on|for|my|our|this|works|seems|fine|good|done|now|ran|saw|did|trust|guess"
    r"|sense|complete|list|notes?|report|transcript|description|brief|[0-9]+)(?: |$)"
)
# Unmarked, "node crashed twice" is prose: a command has an option, a path or a usual verb, or stands alone.
_COMMAND_LIKE = re.compile(
    rf"^\S+$|^(?:{_TASK_RUNNERS}) (?!{_NO_TASK})\S+(?: \S+){{0,3}}$|^\./|\s-|[a-z.][/.=_:][\w.]|/$| \.$"
    r"|^(?:pytest|mypy|jest|vitest) \S+$"
    r"|^\S+ (?:t|tests?|run|build|check|lint|vet|fmt|clippy|ci|bench|install|exec|verify|format|typecheck|compose"
    r"|diff|log|show|status|plan|src|analyze)\b"
)
_TOOLS = (
    r"ls|cat|wc|du|df|ps|pgrep|lsof|ss|dig|ssh|scp|rsync|jq|sed|awk|diff|cmp|stat|which|sha256sum|shasum|openssl|psql"
    r"|sqlite3|mysql|adb|xcrun|codesign|systemctl|journalctl|launchctl|ffprobe|ffmpeg|aws|gcloud|az|helm|brew|pwsh"
    r"|powershell|wrangler|vercel|vite|biome|prettier|oxlint|clippy|gofmt|golangci-lint|hyperfine|playwright|go"
)
_NO_PROGRAM = r"manual|visual|unit|smoke|quick|local|live|full|first|second|final|last|sanity|spot|dry|code|an?|the|no"
_SUBCOMMANDS = r"list|ls|get|status|search|deploy|show|view|apply|inspect|info|doctor|describe|validate|install|init"
# Any program may be called with a task, an option or a variable.
_MAY_BE_COMMAND = re.compile(
    rf"(?:time |sudo )?(?:{_ALONE}|{_WITH_WORDS}|{_TOOLS})(?:$| (?!{_NO_TASK}|(?:{'|'.join(sorted(_ENGLISH))}) ))"
    rf"|(?!(?:{_NO_PROGRAM}) )[a-z][\w./-]* (?:run \S|exec \S|(?:test|build|lint|check|verify|e2e|ci)(?: \S+)?$)"
    rf"|(?!(?:{_NO_PROGRAM}) )[a-z][\w./-]* (?:[a-z]+ )?(?:{_SUBCOMMANDS})(?: |$)"
    rf"|{_ASSIGNMENT}[a-z.]|.* --[a-z]{{2}}"
)


def starts_known_program(text: str) -> bool:
    """Return whether the text opens with a common tool, or with a word that has an option."""
    return bool(_PROGRAM.match(text))


def without_remarks(text: str) -> str:
    """Strip the words around a command: `ran X (twice)` is X."""
    lead = _LEAD.match(text)
    return _REMARK.split(text[lead.end() if lead else 0 :], 1)[0].strip()


def command_in(text: str, is_marked: bool = False) -> str:
    """Return the command that `text` opens with, or "". Backticks, or a lead such as `$`, mark it as one."""
    lead = _LEAD.match(text)
    text = text[lead.end() if lead else 0 :] if is_marked else without_remarks(text)
    if known := _PROGRAM.match(text):
        words = re.sub(r"'[^']*'|\"[^\"]*\"", "", text).split()
        is_like = known.start("program") or _COMMAND_LIKE.search(text)
        return text if is_marked or (is_like and _ENGLISH.isdisjoint(words)) else ""
    is_marked = is_marked or bool(lead and not lead[0].lower().startswith("r"))
    is_shaped = re.match(rf"(?:{_ASSIGNMENT})*(?:[a-z][\w./-]* [^=\s]|\./[\w./-]+(?:\.sh|/\w+)$|\./\w+$)", text)
    return text if is_marked and is_shaped and not re.match(r"(?:commit|run|branch|tag) \S+$", text) else ""


def may_be_command(text: str) -> bool:
    """Return whether text that is not certainly a command could well be one."""
    return bool(_MAY_BE_COMMAND.match(text))
