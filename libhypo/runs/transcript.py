"""What is kept of a run's output: redacted, bounded, and as whitespace fixers would leave it."""

import re

from libhypo.runs.capture import KEPT, Capture, plain
from libhypo.runs.outcome import key_line
from libhypo.runs.redact import Redactor

_EXCERPT_LINES = 8
_EXCERPT_WIDTH = 160


def transcript(capture: Capture, redactor: Redactor) -> str:
    if capture.is_cut:
        # Cutting after redaction drops the margins, where half a secret may lie.
        head, tail = redactor.output(plain(capture.head)), redactor.output(plain(capture.tail))
        margin = len(capture.head) - KEPT
        text = (
            f"{head[: max(0, len(head) - margin)]}\n[… cut here: the whole output is {capture.size} bytes, "
            f"sha256 {capture.sha256.hexdigest()} …]\n{tail[margin:]}"
        )
    else:
        text = redactor.output(capture.text())
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", lambda match: f"\\x{ord(match[0]):02x}", text)
    # A line of exactly seven marks would be taken for a merge conflict.
    text = re.sub(r"(?m)^(?=<{7} |={7}$|>{7} )", " ", "\n".join(line.rstrip() for line in text.split("\n"))).rstrip()
    return text + "\n" if text else ""


def excerpt(text: str, has_failed: bool) -> str:
    """Return the last few lines, and the one that names the failure if it is not among them."""
    lines = [line for line in text.splitlines() if line.strip(" =-_^~")]
    shown = lines[-_EXCERPT_LINES:] if has_failed else lines[-3:]
    key = key_line(text) if has_failed else ""
    if not any(key in line for line in shown):
        shown = [key, "…", *shown[2:]] if key else []
    return "\n".join(line if len(line) <= _EXCERPT_WIDTH else line[:_EXCERPT_WIDTH] + "…" for line in shown)
