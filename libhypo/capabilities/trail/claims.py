"""What a row says of a command: which one ran, and how it ended."""

import re
from typing import Literal, NamedTuple

from libhypo.capabilities.trail.commands import FAIL, PASS, command_in, starts_known_program
from libhypo.capabilities.trail.table import Row

_NEGATED = re.compile(rf"(?:\bnot|n't|\bnever|\bno longer|\bun)(?: yet| all)? ?(?:{PASS})\b")
_NO_FAILURE = re.compile(rf"\b(?:0|no|zero|without|not|no longer)(?: new| tests?)? (?:{FAIL})\b|\bfail\w*[:=] ?0\b")
_PAST = re.compile(rf"\b(?:was|were|previously) (?:{PASS}|{FAIL})\b|\b(?:{PASS}|{FAIL}) (?:before|at first)\b")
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


def _spell_out_marks(text: str) -> str:
    return re.sub("[✅✓✔]|通过", " passed ", re.sub("[❌✗✘]|[未不没]有?通过|失败", " failed ", text))


def _ending(text: str) -> Ending:
    text = re.sub(r"exit(?:ed with|[ _])? ?(?:code|status)?[:=]? ?(?=[0-9])", "exit ", text.lower())
    text = _HOPE.sub("", _PAST.sub("", _NO_FAILURE.sub("ok", _NEGATED.sub("failed", text))))
    if (score := re.search(r"\b([0-9]+)/([0-9]+) (?:tests )?pass", text)) and score[1] != score[2]:
        return "fail"
    for part in reversed(re.split(r"->|→|\bthen\b", text)):
        passes, fails = (re.search(rf"(?<![\w/.-])(?:{words})(?![\w/-]|\.\w)", part) for words in (PASS, FAIL))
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
    commands = cited or [text for text in quoted if starts_known_program(text)]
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
