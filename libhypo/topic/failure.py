"""What a recorded run says of its failure: the line that tells it, what marks it out, and the files that it names."""

import os
import re

from libhypo.protocol.events import Run
from libhypo.runs.failures import cause_line
from libhypo.runs.results import stable, whole
from libhypo.views.document import one_line
from libhypo.views.runs import command_text

_WIDTH = 120
_ERROR_NAME = r"[\w.]*(?:Error|Exception|Exit|Interrupt)\b|\bERR_\w+|\bSIG[A-Z]+\b"
_PLACE = r"\S+(?::| line )\d+\b"
_COMPLAINT = r"(?i)\b(?:assert(?:ion)?|error|expected|want|fail(?:ed|ure)?|fatal|panic)\b"
# Cuts, frames, headings and summaries, which read the same whatever has failed.
_BOILERPLATE = (
    r"\[… |Traceback |File \"|at |[-=_]{3}|Node\.js v|g?make(?:\[\d+\])?: |npm (?:ERR|error)|ninja: |FAIL(?:ED)?\s"
    r"|(?:Tests?|Test Suites|Test Files|test result):?\s|error: test failed|note: run with|\d+ (?:failed|failing)\b"
    r"|thread '.*' .*panicked at \S+:$|(?:Error: )?expect\(|\S+:\d+: (?:in \S+|\w+)$|error: \|-$"
    r"|test \S+ \.\.\. |\d+/\d+ Test +#|\d+% tests passed|\S+ \(Wstat: |>? *\d+ \|"
)
# A failure that is told in these words alone could be any.
_COMMON_WORDS = (
    "aborted actual and are assert assertion bad be but check checks code command core deep deeply differ dumped equal "
    "equality error errors evaluated exit exited expected expression fail failed failing fails failure failures false "
    "falsy fatal fault got is killed left lists main mismatch nil non none not null object out panic passed raised "
    "received result returned right segmentation should status strictly terminated test tests the timed timeout true "
    "undefined unexpected value values want wanted was with wrong zero"
)


def _telling_words(line: str) -> set[str]:
    """Return the words that are neither common, nor the name of an error, nor a place: a file has many failures."""
    words = re.findall(r"[a-z_]{3,}|[^\W\x00-\x7f]{2,}", re.sub(f"{_ERROR_NAME}|{_PLACE}", "", line).lower())
    return set(words).difference(_COMMON_WORDS.split())


def failure_line(run: Run) -> str:
    """Return the line of a run's output that best says how it failed, or "" if none does."""
    text = run.get("excerpt") or run.get("signature", "").partition(" ")[2]
    lines = [line for line in map(str.strip, text.split("\n")) if line and not re.match(_BOILERPLATE, line)]
    explained = [line[1:] for line in lines if line.startswith("E  ")]  # by pytest
    complaints = [line for line in lines if re.search(_COMPLAINT, line)]
    last = [] if "ran" in run else lines[-1:]  # a runner ends with its summary
    return one_line(next(filter(None, (*explained, cause_line("\n".join(lines)), *complaints, *last)), ""), _WIDTH)


def failed_tests(run: Run) -> list[str]:
    return list(dict.fromkeys(map(whole, run.get("decisive", ())))) if run["outcome"] == "red" else []


def marks(run: Run) -> set[str]:
    """Return what another run of the same failure would have too: its message without numbers, and its tests.

    A message that any failure could have, such as a bare AssertionError, is none.
    """
    line = stable(failure_line(run)) if run["outcome"] != "green" else ""
    message = [re.sub(r"\d+", "#", line)] if _telling_words(line) else []
    return {*message, *filter(_telling_words, failed_tests(run))}


def _paths(text: str, run: Run) -> set[str]:
    folder = run["check"].get("cwd", "") if "check" in run else ""
    names = re.findall(r"(?<![\w./@+-])[\w./@+-]+\.[A-Za-z]\w*", text)
    return {os.path.normpath(os.path.join(at, name)) for name in names for at in (folder, "")}


def paths_in_output(run: Run) -> set[str]:
    """Return what may be files, from the checkout's root. Only a checkout can say which of them are."""
    return _paths(run.get("excerpt", ""), run)


def paths_in_command(run: Run) -> set[str]:
    """Return likewise what the command names, or imports in a line of Python."""
    text = command_text(run["check"]["command"]) if "check" in run else ""
    modules = (name.replace(".", "/") + ".py" for name in re.findall(r"\b(?:from|import) ([\w.]+)", text))
    return _paths(" ".join([text, *modules]), run)
