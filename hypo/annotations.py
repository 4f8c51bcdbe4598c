"""Annotations and step summaries for GitHub Actions."""

import os
from collections.abc import Iterable

from hypo.process import write
from libhypo.views.document import Block, Heading, visible

_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def annotate(as_json: bool, file: str, line: int, title: str, message: str, always: bool = False) -> None:
    """Print an annotation on GitHub Actions, or `always`. Under --json it goes to stderr, which the runner reads."""
    if always or os.environ.get("GITHUB_ACTIONS") == "true":
        where = f"file={visible(file).translate(_PROPERTY)}" + (f",line={line}" if line else "")
        command = f"::error {where},title={title.translate(_PROPERTY)}::{visible(message).translate(_DATA)}\n"
        write(command, 2 if as_json else 1)


def summarize(title: str, blocks: Iterable[Block]) -> None:
    """Add to the step's summary on GitHub Actions."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        from libhypo.views.markdown import markdown

        with open(path, "a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(f"\n{markdown([Heading(3, title), *blocks])}")
