"""Tell whether an edit to tests only adds whole new ones, and so cannot weaken an old one. In doubt, it does not."""

import re

from libhypo.changes.judges.imports import IMPORT, bindings
from libhypo.changes.judges.outline import Outline, names_in, outline

_TITLE = r"""[ (]*(?P<title>(?P<quote>["'`]).+?(?P=quote))"""
_TESTS = {
    "python": r"(?:(?:async )?def (?=test)|class (?=Test|\w+\((?:\w+\.)*\w*TestCase))(?P<name>\w+)",
    "js": rf"(?:it|test|describe){_TITLE}",
    "go": r"func (?!TestMain\b)(?P<name>(?:Test|Benchmark|Example|Fuzz)\w*)\(",
    "ruby": rf"def (?P<name>test_\w+)|(?:it|test|specify|describe|context){_TITLE}",
    "rust": r"(?:pub )?(?:async )?(?:fn|mod) (?P<name>\w+)",
    "java": r"(?:@\w+ +)?(?:\w+ )*(?:void|fun) (?P<name>\w+)\(",
    "shell": rf"@test{_TITLE}",
}
_MARKS = {"rust": r"#\[(?:cfg\(test\)|(?:\w+::)?test\b)", "java": r"@\w*Test\b"}  # where names say nothing
# What reaches beyond the test that holds it.
_REACHES_OTHERS = (
    r"(?m)\.only\b|^\s*f(?:it|describe|context)\b|\bfocus: *true|:focus\b|\bautouse\b|\bTestMain\b|^func init\("
    r"|\b(?:process|os|pytest|System)(?:\.|::)_?[Ee]xit\(|\bpytest_plugins\b|^sys\.modules\b|^setattr\("
    r"|^(?!(?:module\.)?exports\b)\w+(?:\.\w+)+ *=[^=]|^(?:before|after)(?:Each)?\("
)


def is_self_contained(text: str, language: str) -> bool:
    """Whether new tests leave the others alone, as those that patch a module for good, or take the focus, do not."""
    return not language or not re.search(_REACHES_OTHERS, "\n".join(outline(text, language).code))


def _new_tests(code: Outline, old: str) -> set[int]:
    lines: set[int] = set()
    known = names_in(old)
    for start, found in code.matching(_TESTS[code.language], as_written=True):
        span, name, title = code.decorated(start), found.groupdict().get("name"), found.groupdict().get("title")
        is_marked = re.search(_MARKS.get(code.language, ""), " ".join(code.code[span.start : start + 1]))
        is_taken = (
            re.search(rf"\b(?:def|class|func|fn|mod|void|fun) {name}\b", old) if code.language in _MARKS else None
        )
        if is_marked and (
            title not in old if title else not is_taken and (code.language in _MARKS or name not in known)
        ):
            lines.update(span)
    return lines


def _rest(code: Outline, without: set[int]) -> list[str]:
    """Return the lines that have an effect, less imports. A comment has one if it is a directive."""
    left_out = without | code.lines_in(IMPORT)
    return [
        line.rstrip()
        for number, line in enumerate(code.lines)
        if number not in left_out and (code.code[number] or re.search(r"go:build|\+build|Output:|@\w+-env", line))
    ]


def adds_only_tests(old: str, new: str, language: str) -> bool:
    """Whether `new` is `old` with whole tests under new names, and with imports that rebind nothing."""
    if language not in _TESTS:
        return False
    was, now = outline(old, language), outline(new, language)
    added = _new_tests(now, old)
    if not added or _rest(was, set()) != _rest(now, added):
        return False
    before = {(name, statement) for _, name, statement in bindings(was)}
    after = {(name, statement) for line, name, statement in bindings(now) if line not in added}
    used = names_in("\n".join(was.code))
    return (
        before <= after
        and all(name not in used and name.isidentifier() and name != "pytestmark" for name, _ in after - before)
        and is_self_contained("".join(now.lines[number] for number in sorted(added)), language)
    )
