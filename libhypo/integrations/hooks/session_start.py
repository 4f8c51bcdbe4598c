"""A session's starting point: HEAD, and the files that differed from it. What was there then is not the session's."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping

from libhypo.git.checkout import Checkout
from libhypo.integrations.hooks.session_state import SessionState

_BUDGET = 64 << 20  # of saved content; a file past it is known by its stat data alone
_HEAD = ("rev-parse", "--verify", "--quiet", "HEAD")


def _stamp(checkout: Checkout, path: str) -> str:
    try:
        facts = os.lstat(checkout.path(path))
    except (FileNotFoundError, NotADirectoryError):
        return ""
    return f"{facts.st_size}:{facts.st_mtime_ns}:{facts.st_ctime_ns}:{facts.st_ino}"


def survey(checkout: Checkout) -> tuple[str, dict[str, str]]:
    """HEAD (empty if unborn), and for each dirty path a stamp that any write changes."""
    from libhypo.git.changes import uncommitted

    head = checkout.exact.start(*_HEAD)
    paths = {path.rstrip("/") for path in uncommitted(checkout).all()}
    return head.answer() or "", {path: _stamp(checkout, path) for path in paths}


def _save_contents(session: SessionState, paths: list[str]) -> dict[str, tuple[int, int]]:
    """The place and length of each file's copy. Caches and .env files are not copied."""
    from libhypo.capabilities.guard.versions import SIZE_LIMIT, read_file
    from libhypo.source.path_kinds import is_junk

    checkout, places = session.checkout, {}
    with open(session.path("contents"), "wb") as file:
        for path in paths:
            if file.tell() < _BUDGET and not is_junk(path) and os.access(checkout.path(path), os.R_OK):
                content = read_file(checkout, path)
                if content is not None and len(content) <= SIZE_LIMIT:
                    places[path] = (file.tell(), file.write(content))
    return places


def _save(session: SessionState, head: str, stamps: dict[str, str]) -> None:
    tips = session.checkout.exact.text("rev-parse", "--branches").split()
    places = _save_contents(session, sorted(stamps, key=lambda path: path.count("/"))) if stamps else {}
    session.save(
        "start", {"root": session.checkout.root, "head": head, "tips": tips, "stamps": stamps, "places": places}
    )


def save_start(session: SessionState) -> None:
    """Once: a resume or a compaction keeps the first."""
    if not session.load("start"):
        _save(session, *survey(session.checkout))
    session.forget_old_sessions()


def assume_start(session: SessionState) -> None:
    """For a worktree that is first met in mid-session. Nobody knows who made its edits, so they all count."""
    _save(session, session.checkout.exact.ask(*_HEAD) or "", {})


class Earlier(Mapping[str, bytes | None]):
    """The files that were dirty at the start, as they were. Each is read when it is asked for."""

    def __init__(self, session: SessionState, stamps: dict[str, str], places: dict[str, list[int]]) -> None:
        self._memory, self._stamps, self._places = session, stamps, places

    def __iter__(self) -> Iterator[str]:
        return iter(self._stamps)

    def __len__(self) -> int:
        return len(self._stamps)

    def __contains__(self, path: object) -> bool:
        return path in self._stamps

    def __getitem__(self, path: str) -> bytes | None:
        from libhypo.capabilities.guard.versions import read_file
        from libhypo.source.snapshot import FILE_LIMIT

        if path in self._places:
            with open(self._memory.path("contents"), "rb") as file:
                file.seek(self._places[path][0])
                return file.read(self._places[path][1])
        if self._stamps[path] == _stamp(self._memory.checkout, path):
            return read_file(self._memory.checkout, path, FILE_LIMIT)
        return b"" if self._stamps[path] else None  # there is no copy, so all that it holds now is new
