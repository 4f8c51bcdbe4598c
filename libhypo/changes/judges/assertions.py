"""Find the lines of code that check something, and tell a checker from a program that guards its own inputs."""

import re
from typing import NamedTuple

from libhypo.changes.judges.outline import Outline

CHECKER_NAME = r"(?i)(?<![a-z])(?:check(?:er)?|repro|reproduce|probe|(?:self|run)?test|verify|assert|smoke)s?(?![a-z])"
ASSERTION = r"(?:await )?(?:\w+\.){0,2}(?:(?:debug_|static_)?assert|ASSERT|expect\(|EXPECT_)(?![\w.]* *[:=][^=]|ion)"
_FAILS = r"\b(?:exit|_exit|Exit|SystemExit|quit)\b(?![ (]*(?:0\b|\)|$))|\b(?:AssertionError|exitCode|abort|fail|die)\b"
_THROWS = r"\bthrow\b|\braise (?:Exception|RuntimeError|\"\")"
_REJECTS_ONE_VALUE = r"\s*(?:(?:el|\} else )?if)\b(?!.*(?:\bnot\b|[!<>])).*=="  # as programs do with bad input
_CONTROL = r"(?:if|elif|else|for|while|until|unless|with|try|except|case)\b|\S*\.(?:forEach|each|then)\b"
_COMPARES = r"[=!]=|\s[<>]=?\s|[Ee]qual|\bexpect\(|_eq\b"
_ABOUT_USAGE = r"\bargv\b|\bargc\b|\bARGV\b|\b[Aa]rgs\b|__name__|require\.main|version_info|\$#|\berr\b|\bNULL\b"
_SHELL_TEST = r"(?:^|[|&;!] *|\bif )(?:test |\[\[? |[ef]?grep +-\w*q|diff |cmp )"
_SHELL_GUARD = r"(?:test|\[\[?) +(?:! +)?-[a-z] "
_FUNCTION = (
    r"(?:\w+ )*?(?:def|function\*?|func|fn|sub) +(?:\([^)]*\) *)?([\w.]+)"
    r"|(?:\w+ )*([\w.]+) *[=:] *(?:async )?(?:function\b|\([^)]*\) *=>|\w+ *=>)"
    r"|(?!(?:if|for|while|switch|catch|else|return|with|assert)\b)(?:[\w:<>*\[\]]+ +\**)*(\w+)\([^;]*\) *\{$"
    r"|(?:int|void) (\w+)\([^;]*$"
)
_RETURNS_VALUE = r"\b(?:return|yield) +(?!(?:\d|None|True|False|true|false|nil);?$)"


class Function(NamedTuple):
    name: str
    lines: range


def functions(code: Outline) -> list[Function]:
    return [Function(found[found.lastindex or 0], code.statement(start)) for start, found in code.matching(_FUNCTION)]


def _shell_checks(code: Outline) -> set[int]:
    found: set[int] = set()
    for start, _ in code.matching(f".*?{_SHELL_TEST}"):
        line, span = code.lines[start], code.statement(start)
        is_branch = re.search(r"^\s*(?:if|elif|while|until)\b|\|\||&&(?! *(?:test|\[|grep|diff|cmp))", code.code[start])
        is_guard = re.search(f"{_SHELL_GUARD}|{_ABOUT_USAGE}", line)
        if not is_branch or (not is_guard and len(span) < 8 and any(re.search(_FAILS, code.code[n]) for n in span)):
            found.update(span)
    return found


def check_lines(code: Outline) -> set[int]:
    """Return the lines that decide an exit status: assertions, and comparisons that end the program."""
    found = code.lines_in(ASSERTION)
    if code.language == "shell":
        return found | _shell_checks(code)
    for start, _ in code.matching(r".*[:;{] *assert\b"):
        found.add(start)
    for start, _ in code.matching(f".*?(?:{_COMPARES})"):
        span, line = code.statement(start), code.code[start]
        fails = f"{_FAILS}|{_THROWS}" if code.is_top_level(start) else _FAILS
        if (
            len(span) < 8
            and not re.search(f"{_ABOUT_USAGE}|^{_REJECTS_ONE_VALUE}", line)
            and any(re.search(fails, code.code[n]) for n in span)
        ):
            found.update(span)
    return found


class Checking(NamedTuple):
    """Where a file checks. An assertion in a function that computes a value only guards that function."""

    on_import: bool  # outside any function
    when_run: bool  # there, under a guard for the main program, or in a function that is there to check
    in_most_functions: bool


def checking(code: Outline) -> Checking:
    lines = check_lines(code)
    every = functions(code) if lines else []

    def is_checker(function: Function) -> bool:
        if not (own := [code.code[number] for number in function.lines if number in lines]):
            return False
        computes = any(re.search(_RETURNS_VALUE, code.code[number]) for number in function.lines)
        is_named = re.search(f"{CHECKER_NAME}|^(?:expect|main$)", function.name)
        compares = any(re.search(r"assert.*(?:==|[Ee]qual)|expect\(", one) for one in own)
        return bool(is_named or (compares and not computes and code.language in ("python", "js", "ruby")))

    checkers = [function for function in every if is_checker(function)]
    tops = [start for start, _ in code.matching(_CONTROL) if code.is_top_level(start)] if lines else []
    flow = {number for number in lines if code.is_top_level(number)}.union(*map(code.statement, tops))
    outside = (lines & flow).difference(*(function.lines for function in every))
    guarded = code.lines_in(r"if\b.*(?:__name__|require\.main|__FILE__|import\.meta)")
    helpers = [function for function in checkers if function.name != "main"]
    return Checking(
        bool(outside - guarded),
        bool(outside) or (bool(checkers) and 4 * len(checkers) >= len(every)),
        2 * len(helpers) > len(every),
    )
