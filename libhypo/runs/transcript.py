"""What is kept of a run's output: redacted, bounded, and as whitespace fixers would leave it."""

import re

from libhypo.runs import runners
from libhypo.runs.capture import KEPT, MARGIN, Capture, plain
from libhypo.runs.excerpt import REMARK
from libhypo.runs.redact import Redactor

_AROUND = 4 << 10  # kept on each side of a failure in the middle


def _first_failure(capture: Capture, redactor: Redactor) -> str:
    """Return the lines round the first failure, if they are in neither the head nor the tail."""
    text = capture.whole()
    at = min((match.start() for match in runners.signs("fails", text)), default=0)
    if not KEPT < at < len(text) - KEPT:
        return ""
    kept = redactor.output(text[at - _AROUND - MARGIN : at + _AROUND + MARGIN])[MARGIN:-MARGIN]
    return kept.partition("\n")[2].rpartition("\n")[0] + "\n[… cut here …]\n"


def transcript(capture: Capture, redactor: Redactor, remark: str = "") -> str:
    """Return the text to store. The `remark` is what the tool knows beyond the output."""
    if capture.is_cut:
        # Cutting after redaction drops the margins, where half a secret may lie.
        head, tail = redactor.output(plain(capture.head)), redactor.output(plain(capture.tail))
        margin = len(capture.head) - KEPT
        text = (
            f"{head[: max(0, len(head) - margin)]}\n[… cut here: the whole output is {capture.size} bytes, "
            f"sha256 {capture.sha256.hexdigest()} …]\n{_first_failure(capture, redactor)}{tail[margin:]}"
        )
    else:
        text = redactor.output(capture.text())
    if remark:
        text += f"\n{REMARK}{redactor.output(remark)}"
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", lambda match: f"\\x{ord(match[0]):02x}", text)
    # A line of exactly seven marks would be taken for a merge conflict.
    text = re.sub(r"(?m)^(?=<{7} |={7}$|>{7} )", " ", "\n".join(line.rstrip() for line in text.split("\n"))).rstrip()
    return text + "\n" if text else ""
