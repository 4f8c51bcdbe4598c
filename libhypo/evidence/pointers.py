"""Pointers to evidence, as people type them, and whether they resolve in the repository."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from libhypo.errors import UsageError
from libhypo.git.checkout import Checkout
from libhypo.git.objects import NAMED_PATHS
from libhypo.git.runner import split
from libhypo.protocol.events import Event
from libhypo.protocol.state import State

Kind = Literal["url", "pull-request", "run", "commit", "line", "path", "prose"]
QUOTED_LINES = 20  # of a longer range, the start is quoted
ABSENT, OUTSIDE, PROSE = "no such file in the worktree", "it lies outside the worktree", "it is only prose"
_SHORTEST_PREFIX = 4  # digits of an id, as in git

_FORMS: tuple[tuple[Kind, str], ...] = (
    ("url", r"(?i)<?(?!file:)([a-z][a-z0-9+.-]{0,30}://[^\s>]+)>?"),
    ("url", r"(?i)(www\.[\w-]+\.\S+|(?:[\w-]++\.)+[a-z]+/\S+/(?:pull|issues|merge_requests)/[0-9]+/?)"),
    ("pull-request", r"(?i)((?:(?:pr|mr|pull request|pull|issue)[ /-]?[#!]?|(?:[\w.-]+/[\w.-]+)?#|!)[0-9]+)"),
    ("run", r"(?i)run(?::\s*|\s+)([0-9a-f]{4,64})"),
    ("commit", r"(?i)(?:commit|sha|rev|tag)(?::\s*|\s+)(\S+)"),
    ("commit", r"([0-9a-fA-F]{7,64})"),
)
_LINE = r"(.+?)(?::L?|#L)([0-9]{1,9})(?:[-\u2013]L?([0-9]{1,9})|:[0-9]+)?:?"


class Pointer(NamedTuple):
    """`target` is the URL, run id, revision or path. `first` and `last` are line numbers, else 0."""

    kind: Kind
    target: str
    first: int = 0
    last: int = 0


class Found(NamedTuple):
    """A pointer, in its one spelling where it resolves: a path from the root, or a full commit id.

    `problem` says why it does not resolve. `lines` is the cited text, or None where it may not be copied.
    """

    pointer: Pointer
    problem: str = ""
    lines: list[str] | None = None


class EventIndex:
    """The events of some kinds, for look-up by a prefix of their ids."""

    def __init__(self, events: Iterable[Event], kinds: Sequence[str] = ("run",)) -> None:
        self._by_prefix: dict[str, list[Event]] = {}
        for event in events:
            if event.kind in kinds:
                self._by_prefix.setdefault(event.id[:_SHORTEST_PREFIX], []).append(event)

    def find(self, prefix: str) -> Event | None:
        """Return the one event whose id starts so, or None if the prefix is unknown, ambiguous or too short."""
        prefix = prefix.strip().lower()
        found = [event for event in self._by_prefix.get(prefix[:_SHORTEST_PREFIX], ()) if event.id.startswith(prefix)]
        return found[0] if len(found) == 1 else None


def find_run(state: State, name: str) -> Event:
    """Return the run that a prefix of its id names. For many look-ups, keep an `EventIndex`."""
    if run := EventIndex(state.events.values()).find(name):
        return run
    raise UsageError("no-run", f"{name!r} does not name one run", "see a round's runs: git hypo show R01")


def classify(typed: str) -> Pointer:
    """Return the kind and target that a pointer seems to have. A bare id may also be a run, and prose a file's name."""
    text = typed.strip().strip("`").strip()
    for kind, form in _FORMS:
        if match := re.fullmatch(form, text):
            return Pointer(kind, match[1])
    text = text.removeprefix("file://")
    if match := re.fullmatch(_LINE, text):
        return Pointer("line", match[1], int(match[2]), int(match[3] or match[2]))
    return Pointer("path" if re.fullmatch(r"\S+", text) and re.search(r"/|\.\w", text) else "prose", text)


def resolve(checkout: Checkout, pointers: Sequence[Pointer], folders: Sequence[str] = ("",)) -> list[Found]:
    """Look up commits, lines and paths, with at most two calls of git. Other kinds come back as they are.

    A relative path is tried under each of `folders`, which lead from the root. Prose may name a path too.
    """
    found = {pointer: _on_disk(checkout.root, pointer, folders) for pointer in set(pointers)}
    found |= _commits(checkout, [pointer for pointer in found if found[pointer].pointer.kind == "commit"])
    cited = {one.pointer for one in found.values() if one.pointer.kind == "line" and not one.problem}
    quoted = _quote(checkout, cited) if cited else {}
    return [quoted.get(found[pointer].pointer, found[pointer]) for pointer in pointers]


def _on_disk(root: str, pointer: Pointer, folders: Sequence[str]) -> Found:
    if pointer.kind not in ("line", "path", "prose") or not pointer.target:
        return Found(pointer)
    kind: Kind = "line" if pointer.kind == "line" else "path"
    problem = ABSENT
    for folder in folders if pointer.target.isprintable() else ():
        path = os.path.realpath(os.path.join(root, folder, pointer.target))
        if not path.startswith(root + "/") or "/.git/" in path[len(root) :].lower() + "/":
            problem = OUTSIDE
        elif os.path.isfile(path) or (kind == "path" and os.path.isdir(path)):
            return Found(pointer._replace(kind=kind, target=path[len(root) + 1 :]))
    return Found(pointer, PROSE if pointer.kind == "prose" else problem)


def _commits(checkout: Checkout, pointers: list[Pointer]) -> dict[Pointer, Found]:
    found = {pointer: Found(pointer, "it names no single commit in this repository") for pointer in pointers}
    # Only plain names and ancestry: `@{upstream}` and the like can make git give up on the whole batch.
    asked = [pointer for pointer in pointers if re.fullmatch(r"\w[\w./+-]*(?:[~^][0-9]{0,6})*", pointer.target)]
    if asked:
        names = "".join(f"{pointer.target}^{{commit}}\n" for pointer in asked).encode()
        answers = checkout.exact.start("cat-file", "--batch-check=%(objectname)", stdin=names).wait()[1].splitlines()
        for pointer, answer in zip(asked, answers, strict=False):
            if answer.isalnum():
                found[pointer] = Found(Pointer("commit", answer.decode()))
    return found


def _quotable(checkout: Checkout, paths: Iterable[str]) -> set[str]:
    """The files that git tracks or would add as they are, less those whose name says that they hold secrets."""
    from libhypo.source.kept_out import partly_kept_out
    from libhypo.source.path_kinds import is_junk, is_secret_file

    allowed = {path for path in paths if not is_junk(path) and not is_secret_file(path)}
    if not allowed:
        return allowed
    names = allowed if len(allowed) <= NAMED_PATHS else ()
    listing = checkout.exact("--literal-pathspecs", "ls-files", "-zco", "--exclude-standard", "--", *names)
    return allowed.intersection(split(listing)) - partly_kept_out(checkout, allowed)


def quote(file: str, cited: list[Pointer], is_quotable: bool) -> dict[Pointer, Found]:
    """Look up lines of one file."""
    try:
        text, length = _read(file, cited)
    except OSError as error:
        return {pointer: Found(pointer, f"it cannot be read: {error.strerror}") for pointer in cited}
    found: dict[Pointer, Found] = {}
    for pointer in cited:
        if not 1 <= pointer.first <= pointer.last:
            found[pointer] = Found(pointer, "lines count upwards from 1")
        elif pointer.last > length:
            found[pointer] = Found(pointer, f"the file has {length} line{'s' if length != 1 else ''}")
        else:
            lines = [text[number] for number in _quoted_range(pointer)]
            is_text = not any("\0" in line for line in lines)
            found[pointer] = Found(pointer, lines=lines if is_quotable and is_text else None)
    return found


def _quote(checkout: Checkout, pointers: Iterable[Pointer]) -> dict[Pointer, Found]:
    by_file: dict[str, list[Pointer]] = {}
    for pointer in pointers:
        by_file.setdefault(pointer.target, []).append(pointer)
    quotable = _quotable(checkout, by_file)
    found = (quote(checkout.path(path), cited, path in quotable) for path, cited in by_file.items())
    return {pointer: one for some in found for pointer, one in some.items()}


def _quoted_range(pointer: Pointer) -> range:
    return range(pointer.first, min(pointer.last + 1, pointer.first + QUOTED_LINES))


def _read(path: str, cited: list[Pointer]) -> tuple[dict[int, str], int]:
    """The quoted lines by number, and how many lines there are, counted as far as the last one cited."""
    wanted = {number for pointer in cited for number in _quoted_range(pointer)}
    text, length = {}, 0
    with open(path, encoding="utf-8-sig", errors="replace", newline="\n") as file:
        for length, line in enumerate(islice(file, max(pointer.last for pointer in cited)), 1):
            if length in wanted:
                text[length] = line.rstrip()
    return text, length
