"""Find the judge's part of an edit to a file that is otherwise the work: its assertions and its inline tests."""

import re
from collections.abc import Callable
from functools import partial

from libhypo.changes.judges.assertions import ASSERTION, check_lines
from libhypo.changes.judges.outline import Outline, names_in, outline
from libhypo.changes.judges.parts import Edit, Parts, by_hunks, by_sections, unique

_SKIP = (
    r"^\s*(?:@(?:\w+\.)*(?:skip(?:if|If|Unless)?|xfail|expectedFailure|Disabled|Ignore)\b|#\[ignore\b|pytestmark\b"
    r"|(?:pytest\.(?:skip|xfail)|self\.skipTest|t\.Skip\w*|(?:it|test|describe)\.(?:skip|only|todo))\("
    r"|__test__ *= *False|//[/!] *```.*\b(?:ignore|no_run|should_panic)|# *define +(?:NDEBUG|assert)\b)"
    r"|doctest: *\+SKIP"
)
_SUCCEEDS = r"(?:(?:sys|os|process)\.)?_?[Ee]xit(?:\(0?\)| 0\b)|raise SystemExit(?:\(0?\))?\s*$"
_SHELL_SUCCEEDS = r"\|\| *(?:true\b|:|exit 0|echo\b[^;&]*$)|\bexit 0\b|\bset \+e|; *true\s*$|^true\s*$"


def _doctest_lines(code: Outline) -> set[int]:
    found, is_inside = set(), False
    for number, line in enumerate(map(str.strip, code.lines)):
        is_inside = line.startswith(">>> ") or (is_inside and bool(line) and not line.startswith(('"""', "'''", "```")))
        if is_inside or re.match(rf"//[/!] *{ASSERTION}", line):
            found.add(number)
    return found


def _rust_tests(text: str) -> dict[str, range]:
    """Return the test modules, and the tests that are in none."""
    code, end = outline(text, "rust"), 0
    found: dict[str, range] = {}
    for start, item in code.matching(r"(?:#\[.*\] *)?(?:pub\S* )?(?:async )?((?:mod|fn) \w+)"):
        span = code.decorated(start)
        marks = " ".join(code.code[span.start : start + 1])
        if start >= end and re.search(r"#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b)", marks):
            found[unique(item[1], found)], end = span, span.stop
    return found


def _is_renaming(before: str, after: str, old: str, new: str) -> bool:
    """Whether some lines only follow the renaming of something that the rest of the file uses."""
    was, now = re.split(r"(\w+)", before.strip()), re.split(r"(\w+)", after.strip())
    pairs = [(a, b) for a, b in zip(was, now, strict=True) if a != b] if len(was) == len(now) else [("", "")]
    return all(
        a.isidentifier() and a not in names_in(new) and b not in names_in(old) and new.count(b) > 1 for a, b in pairs
    )


def _hunks(language: str, is_run: Callable[[], bool], old: str, new: str) -> Parts | None:
    was, now = outline(old, language), outline(new, language)
    examples, new_examples = _doctest_lines(was), _doctest_lines(now)
    assertions, checks = (was.lines_in(ASSERTION), check_lines(was)) if language else (set(), set())
    # A program may rightly end early with success, but not one that checks, and none at its top level.
    succeeds = _SHELL_SUCCEEDS if language == "shell" else rf"\b(?:{_SUCCEEDS})" if checks else f"^(?:{_SUCCEEDS})"

    def is_judge(edit: Edit) -> bool:
        def gains(pattern: str) -> bool:
            before = sum(bool(re.search(pattern, was.lines[number][:400])) for number in edit.removed)
            return sum(bool(re.search(pattern, now.lines[number][:400])) for number in edit.added) > before

        removed = {number for number in edit.removed if was.code[number] or number in examples}
        added = {number for number in edit.added if now.lines[number].strip()}
        if (removed and removed <= examples) or (added and added <= new_examples and not removed):
            return True
        if not language:
            return False
        if removed and removed <= assertions | examples:
            return not _is_renaming(was.text(edit.removed), now.text(edit.added), old, new)
        if removed and not checks and all(re.fullmatch(r"false|exit \d+", was.code[n].strip()) for n in removed):
            return False  # a program that only failed, and checked nothing
        is_within_check = (
            not removed and {edit.removed.start - 1, edit.removed.start} <= checks and gains(r"\bor\b|\|\|")
        )
        stops_failing = language == "shell" and any(re.match(r"set -\w*e|set .*pipefail", was.code[n]) for n in removed)
        is_lenient = stops_failing and not re.search(r"set -\w*e", now.text(edit.added))
        return gains(_SKIP) or (bool(removed & checks or is_within_check or is_lenient or gains(succeeds)) and is_run())

    return by_hunks(old, new, is_judge)


def inline_parts(old: str, new: str, language: str, is_run: Callable[[], bool]) -> Parts | None:
    """Return the parts of an edit, if any is a judge's. `is_run` says whether a check rests on the file's status."""
    if not language and ">>> " not in old:
        return None
    split = partial(_hunks, language, is_run)
    return by_sections(old, new, _rust_tests, split) if language == "rust" else split(old, new)
