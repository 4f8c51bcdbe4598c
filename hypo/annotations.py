"""Annotations and step summaries for GitHub Actions."""

import os
from collections.abc import Iterable

from hypo.process import write
from libhypo.views.document import Block, Code, Heading, Items, Para, one_line, visible

_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})
_SUMMARY_LIMIT = 1 << 20  # bytes for one step; GitHub drops a longer summary whole
_MESSAGE_LIMIT = 2000  # characters of one annotation in the summary
_LEFT_OUT = "The summary is full. The step's log has the rest."
_RESERVE = 4096  # bytes, for that sentence and for what else the step adds

_listing: set[tuple[str, str]] = set()  # each summary and command whose heading this process has written
_stopped: set[str] = set()  # the summaries that take no more


def annotate(as_json: bool, file: str, line: int, title: str, message: str, always: bool = False) -> None:
    """Print an annotation on GitHub Actions, or `always`. Under --json it goes to stderr, which the runner reads.

    A step shows only ten, so each is also listed in its summary. `file` leads from the repository's root, and
    `title` is the command, with the kind of finding after a colon.
    """
    if always or os.environ.get("GITHUB_ACTIONS") == "true":
        where = f"file={visible(file).translate(_PROPERTY)}" + (f",line={line}" if line else "")
        command = f"::error {where},title={title.translate(_PROPERTY)}::{visible(message).translate(_DATA)}\n"
        write(command, 2 if as_json else 1)
    if (path := os.environ.get("GITHUB_STEP_SUMMARY")) and path not in _stopped:
        heading, _, kind = title.partition(": ")
        place = Code(one_line(f"{file}:{line}" if line else file))
        item = Items([(place, f": {kind}: " if kind else ": ", one_line(message, _MESSAGE_LIMIT))])
        try:
            if (path, heading) in _listing:
                _append(path, [item], "")
            else:
                _listing.add((path, heading))
                summarize(heading, [item])
        except OSError as error:
            _stopped.add(path)
            write(f"note: the step summary cannot be written: {error.strerror}\n", 2)


def summarize(title: str, blocks: Iterable[Block]) -> None:
    """Add to the step's summary on GitHub Actions, as far as it has room."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        _append(path, [Heading(3, title), *blocks], "\n")


def _append(path: str, blocks: Iterable[Block], gap: str) -> None:
    """Write whole blocks, each after `gap`. Earlier commands of the step may have used some of the room."""
    from libhypo.views.markdown import markdown

    with open(path, "ab") as file:
        size = os.fstat(file.fileno()).st_size
        for block in blocks:
            text = (gap + markdown([block])).encode(errors="backslashreplace")
            if size + len(text) > _SUMMARY_LIMIT - _RESERVE:
                _stopped.add(path)
                notice = f"\n{markdown([Para(_LEFT_OUT)])}".encode()
                file.write(notice if size + len(notice) < _SUMMARY_LIMIT else b"")
                return
            size += file.write(text)
