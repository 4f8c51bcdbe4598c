"""A session's starting point: HEAD, and the files that differed from it. What was there then is not the session's."""

from __future__ import annotations

import os

from libhypo.git.checkout import Checkout
from libhypo.integrations.hooks.session_state import SessionState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from libhypo.git.objects import Objects
    from libhypo.source.model import Source

_BUDGET = 64 << 20  # of saved content; a file past it is known by its stat data alone
_HEAD = ("rev-parse", "--verify", "--quiet", "HEAD")


def _stamp(checkout: Checkout, path: str) -> str:
    try:
        facts = os.lstat(checkout.path(path))
    except (FileNotFoundError, NotADirectoryError):
        return ""
    return f"{facts.st_size}:{facts.st_mtime_ns}:{facts.st_ctime_ns}:{facts.st_ino}"


def survey(checkout: Checkout) -> tuple[str, dict[str, str]]:
    """Return HEAD (empty if unborn), and for each dirty path a stamp that any write changes."""
    from libhypo.git.changes import uncommitted

    head = checkout.exact.start(*_HEAD)
    paths = {path.rstrip("/") for path in uncommitted(checkout).all()}
    return head.answer() or "", {path: _stamp(checkout, path) for path in paths}


def _objects(session: SessionState) -> Objects:
    """Return the repository's objects and the session's own, which go when the session does."""
    from libhypo.git.objects import Objects

    os.makedirs(folder := session.path("objects"), exist_ok=True)
    return Objects(session.checkout.exact.writing_objects_to(folder, session.checkout.objects))


def _store_files(session: SessionState, stamps: dict[str, str]) -> dict[str, str]:
    """Store the dirty files, byte for byte. Junk, such as .env, and what is too large are stored as empty."""
    from libhypo.capabilities.guard.contents import SIZE_LIMIT, read_file
    from libhypo.git.objects import FILE, SYMLINK
    from libhypo.source.model import Symlink
    from libhypo.source.path_kinds import is_junk

    checkout, contents, room = session.checkout, {}, _BUDGET
    for path in sorted(filter(stamps.get, stamps), key=lambda path: path.count("/")):
        is_wanted = room > 0 and not is_junk(path) and os.access(checkout.path(path), os.R_OK)
        content = (read_file(checkout, path) if is_wanted else None) or b""
        contents[path] = content if len(content) <= SIZE_LIMIT else b""
        room -= len(contents[path])
    ids = _objects(session).store_all(list(contents.values()))
    modes = (SYMLINK if isinstance(content, Symlink) else FILE for content in contents.values())
    return {path: f"{mode} {oid}" for path, mode, oid in zip(contents, modes, ids, strict=True)}


def _save(session: SessionState, head: str, stamps: dict[str, str]) -> None:
    root, tips = session.checkout.root, session.checkout.exact.text("rev-parse", "--branches").split()
    entries = _store_files(session, stamps) if stamps else {}
    session.save("start", {"root": root, "head": head, "tips": tips, "stamps": stamps, "entries": entries})


def save_start(session: SessionState) -> None:
    """Save the starting point, once: a resume or a compaction keeps the first."""
    if not session.load("start"):
        _save(session, *survey(session.checkout))
    session.forget_old_sessions()


def assume_start(session: SessionState) -> None:
    """Save HEAD as the start of a worktree first met in mid-session. Its edits have no known author, so all count."""
    _save(session, session.checkout.exact.ask(*_HEAD) or "", {})


def starting_point(session: SessionState, start: dict[str, Any], head: str) -> tuple[Source, Objects, set[str]]:
    """Return the start with all that has come in since, the objects that hold it, and its untouched dirty paths."""
    from libhypo.git.objects import Entry
    from libhypo.source.history import across_branches
    from libhypo.source.model import Source

    objects, stamps, entries = _objects(session), start["stamps"], start.get("entries", {})
    source = Source(start["head"], {path: Entry.parse(entries.get(path)) for path in stamps})
    untouched = {path for path in stamps if stamps[path] == _stamp(session.checkout, path)}
    return across_branches(objects, source, head, start["tips"]), objects, untouched
