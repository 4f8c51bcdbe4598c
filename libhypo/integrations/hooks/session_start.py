"""A session's starting point: HEAD, and the files that differed from it. What was there then is not the session's."""

from __future__ import annotations

import os
import re
import time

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


def _save(session: SessionState, head: str, stamps: dict[str, str], **more: Any) -> None:
    root, tips = session.checkout.root, session.checkout.exact.text("rev-parse", "--branches").split()
    entries = _store_files(session, stamps) if stamps else {}
    session.save("start", {"root": root, "head": head, "tips": tips, "stamps": stamps, "entries": entries} | more)


def save_start(session: SessionState) -> None:
    """Save the starting point, once: a resume or a compaction keeps the first."""
    if not session.load("start"):
        _save(session, *survey(session.checkout), began=time.time_ns())
    session.forget_old_sessions()


def _changed_at(checkout: Checkout, path: str) -> int:
    """Return when a file was last written. For one that is gone, its folder tells."""
    while not os.path.lexists(checkout.path(path)):
        path = os.path.dirname(path)
    return os.lstat(checkout.path(path)).st_ctime_ns


def _head_at(checkout: Checkout, began: int) -> str:
    """Return HEAD as it was at that time, or when the worktree was made if that is later. No reflog gives ""."""
    walk = ("log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd", "-1000", "HEAD", "--")
    moves = re.findall(r"(\w+) HEAD@\{(\d+)", checkout.exact.ask(*walk) or "")
    earlier = [commit for commit, second in moves if int(second) <= began // 10**9]
    return str(earlier[0] if earlier else moves[-1][0] if moves else "")


def assume_start(session: SessionState) -> None:
    """Save the start of a worktree that is first met in mid-session, perhaps after the session's first edits there.

    What is older than the session is not its work, nor is a copy of the work in the checkout where it began, as
    `git hypo start` makes. If its beginning is not known, all uncommitted work counts.
    """
    checkout, first = session.checkout, next((start for start in session.starts() if "began" in start), None)
    if first is None:
        _save(session, checkout.exact.ask(*_HEAD) or "", {})
        return
    from libhypo.source.snapshot import fingerprint

    head, stamps = survey(checkout)
    older = {
        path: stamp
        for path, stamp in stamps.items()
        if _changed_at(checkout, path) < first["began"]
        or (path in first["stamps"] and fingerprint(first["root"], path) == fingerprint(checkout.root, path))
    }
    _save(session, _head_at(checkout, first["began"]) or head, older, tips=first["tips"])


def starting_point(session: SessionState, start: dict[str, Any], head: str) -> tuple[Source, Objects, set[str]]:
    """Return the start with all that has come in since, the objects that hold it, and its untouched dirty paths."""
    from libhypo.git.objects import Entry
    from libhypo.source.history import across_branches
    from libhypo.source.model import Source

    objects, stamps, entries = _objects(session), start["stamps"], start.get("entries", {})
    source = Source(start["head"], {path: Entry.parse(entries.get(path)) for path in stamps})
    untouched = {path for path in stamps if stamps[path] == _stamp(session.checkout, path)}
    return across_branches(objects, source, head, start["tips"]), objects, untouched
