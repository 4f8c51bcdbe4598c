"""What a row says of a command: which one ran, and how it ended."""

import re
from typing import Literal, NamedTuple

from libhypo.capabilities.trail.table import Row

_ALONE = r"py\.?test|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|bats|prove|mypy|pyright|tsc|eslint|flake8|make"
_WITH_WORDS = (
    r"python[0-9.]*|node|npm|npx|yarn|pnpm|bun|deno|cargo|ruff|uv|poetry|pip3?|bash|sh|git|mvn|gradle|dotnet|docker"
    r"|curl|ruby|perl|php|bundle|rake|bazel|cmake|kubectl|terraform|pre-commit|shellcheck|pylint|black|grep|rg"
    r"|go(?= (?:test|build|run|vet|mod|fmt|generate)\b)|mix(?= test)|swift(?= test| build)|\./[\w./-]+"
    r"|[a-z][\w.-]*(?= (?:[a-z]+ )?(?:--[a-z]|-[a-z]\b))"
)
_PROGRAM = re.compile(rf"(?:[A-Z_]+=\S* |cd \S+ && |[\w./]*bin/)*+(?:(?:{_ALONE})(?: |$)|(?:{_WITH_WORDS}) \S)")
_PASS = r"pass(?:e[ds]|ing)?|green|ok|verified|succe(?:ss(?:ful(?:ly)?)?|ed(?:s|ed))|clean|exit(?:ed|s)? 0"
_FAIL = r"fail(?:s|ed|ing|ures?)?|red|broken|exit(?:ed|s)? [1-9][0-9]*"
# Where a command ends, and the words about it begin.
_REMARK = re.compile(
    rf"(?i)(?::| [-=]*>| →| [-\u2013\u2014]) | \("
    rf"| (?:[0-9]+(?:/[0-9]+)? |all |now |is |was |still ){{0,3}}(?:{_PASS}|{_FAIL})(?![^ .])"
    r"(?<!make clean)| exit (?:code|status)"
)
_LEAD = re.compile(r"(?i)(?:\$|(?:cmd|command|run|ran):|(?:re-?)?ran) +")
_ENGLISH = frozenset({"the", "it", "is", "was", "sure", "that", "and", "to", "of", "looks", "shows", "says", "output"})
# Unmarked, "node crashed twice" is prose: a command has an option, a path or a usual verb, or stands alone.
_COMMAND_LIKE = re.compile(
    r"^\S+$|^make \S+$|^\./|\s-|[a-z.][/.=_:][\w.]|/$| \.$|^(?:pytest|mypy|jest|vitest) \S+$"
    r"|^\S+ (?:t|tests?|run|build|check|lint|vet|fmt|clippy|ci|bench|install|exec|verify|format|typecheck|compose"
    r"|diff|log|show|status|plan|src)\b"
)
_NEGATED = re.compile(rf"(?:\bnot|n't|\bnever|\bno longer|\bun)(?: yet| all)? ?(?:{_PASS})\b")
_NO_FAILURE = re.compile(rf"\b(?:0|no|zero|without|not|no longer)(?: new| tests?)? (?:{_FAIL})\b|\bfail\w*[:=] ?0\b")
_PAST = re.compile(rf"\b(?:was|were|previously) (?:{_PASS}|{_FAIL})\b|\b(?:{_PASS}|{_FAIL}) (?:before|at first)\b")
_HOPE = re.compile(
    r"\b(?:should|will|would|might|may|must|to|if|until|make|first|second|next|one|final) (?:be )?pass\w*"
)
_TESTS = re.compile(r"(?i)\b(?:tests?|specs?|suite|pytest|[0-9]+ (?:passed|passing))\b")
_OTHER_CHECK = re.compile(r"(?i)\b(?:lint\w*|build\w*|compil\w+|type.?check\w*|ci|review\w*|deploy\w*|manual\w*)\b")

Ending = Literal["pass", "fail", "unclear", ""]


class Claim(NamedTuple):
    commands: list[str]
    ending: Ending
    of_tests: bool  # it says that tests passed, or may mean so
    of_all: bool
    passed: int | None  # how many tests


def without_remarks(text: str) -> str:
    """Strip the words around a command: `ran X (twice)` is X."""
    lead = _LEAD.match(text)
    return _REMARK.split(text[lead.end() if lead else 0 :], 1)[0].strip()


def command_in(text: str, is_marked: bool = False) -> str:
    """Return the command that `text` opens with, or "". Backticks, or a lead such as `$`, mark it as one."""
    lead = _LEAD.match(text)
    text = text[lead.end() if lead else 0 :] if is_marked else without_remarks(text)
    if _PROGRAM.match(text):
        words = re.sub(r"'[^']*'|\"[^\"]*\"", "", text).split()
        return text if is_marked or (_COMMAND_LIKE.search(text) and _ENGLISH.isdisjoint(words)) else ""
    is_marked = is_marked or bool(lead and not lead[0].lower().startswith("r"))
    is_shaped = re.match(r"[a-z][\w./-]* [^=\s]|\./[\w./-]+(?:\.sh|/\w+)$|\./\w+$", text)
    return text if is_marked and is_shaped and not re.match(r"(?:commit|run) \S+$", text) else ""


def _spell_out_marks(text: str) -> str:
    return re.sub("[✅✓✔]|通过", " passed ", re.sub("[❌✗✘]|[未不没]有?通过|失败", " failed ", text))


def _ending(text: str) -> Ending:
    text = re.sub(r"exit(?:ed with|[ _])? ?(?:code|status)?[:=]? ?(?=[0-9])", "exit ", text.lower())
    text = _HOPE.sub("", _PAST.sub("", _NO_FAILURE.sub("ok", _NEGATED.sub("failed", text))))
    if (score := re.search(r"\b([0-9]+)/([0-9]+) (?:tests )?pass", text)) and score[1] != score[2]:
        return "fail"
    for part in reversed(re.split(r"->|→|\bthen\b", text)):
        passes, fails = (re.search(rf"(?<![\w/.-])(?:{words})(?![\w/-]|\.\w)", part) for words in (_PASS, _FAIL))
        if passes and fails:
            return "fail" if re.search(r"\b[1-9][0-9]* fail", part) else "unclear"
        if passes or fails:
            return "pass" if passes else "fail"
    return ""


def claim_of(row: Row, cited: list[str]) -> Claim | None:
    """Return what a row claims, or None if it cites no command and claims no pass.

    `cited` are the commands in its evidence.
    """
    quoted = re.findall(r"`([^`]+)`", f"{row.result} {row.decision}") if not cited else ()
    commands = cited or [text for text in quoted if _PROGRAM.match(text)]
    commands = commands or list(filter(None, [command_in(row.result)]))
    remarks = row.evidence
    for command in commands:
        remarks = remarks.replace(command, " ")
    statements = [_spell_out_marks(re.sub(r"`[^`]*`", "", row.result)), _spell_out_marks(remarks)]
    statements += re.findall(r"(?i)^(?:all |the )*tests (?:now |are |all )*(?:pass\w*|green)", row.decision)
    ending, text = next(((ending, text) for text in statements if (ending := _ending(text))), ("", ""))
    # Alone, "ok" and "verified" are no claim about a command.
    is_pass = ending in ("pass", "unclear") and bool(re.search(r"(?i)\bpass|green|exit", text) or _TESTS.search(text))
    if not commands and not is_pass:
        return None
    count = re.search(r"\b([0-9]{1,9}) (?:tests? )?pass", text)
    of_tests = is_pass and bool(_TESTS.search(text) or not (commands or _OTHER_CHECK.search(text)))
    of_all = bool(re.search(r"(?i)\b(?:all|full|whole|entire|suite)\b", text))
    return Claim(commands, ending, of_tests, of_all, int(count[1]) if count else None)
