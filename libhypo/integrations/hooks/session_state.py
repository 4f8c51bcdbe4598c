"""What the hooks remember, in the git folder that all worktrees share: when each ran, and each session's state."""

from __future__ import annotations

import json
import os
import re
import time
from zlib import crc32

from libhypo.disk.atomic import replace_file
from libhypo.git.checkout import Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KEPT_SECONDS = 30 * 86400


def _file_name(text: str) -> str:
    """Return a file name for any id or path."""
    return re.sub(r"[^\w-]", "_", text[-64:], flags=re.ASCII) + f"-{crc32(ascii(text).encode()):08x}"


def _writable(checkout: Checkout) -> str:
    folder = os.path.join(checkout.common_dir, "hypo", "hooks")
    if os.access(folder if os.path.exists(folder) else checkout.common_dir, os.W_OK):
        os.makedirs(folder, 0o700, exist_ok=True)
        return folder
    from libhypo.git.private import Private

    return os.path.dirname(Private(checkout).writable("hooks/"))


def record_run(checkout: Checkout, client: str, event: str, failure: str = "") -> None:
    with open(f"{_writable(checkout)}/{client}.{event}", "wb") as file:
        file.write(failure.encode(errors="backslashreplace"))


def _settings_seen(client: str, path: str) -> str:
    with open(path, "rb") as file:
        return f"{client}.settings-{crc32(file.read()):08x}"


def record_settings(checkout: Checkout, client: str, paths: list[str]) -> None:
    """Note that a client has started our hook under these settings files, as they are now."""
    for path in paths:
        if os.path.isfile(path) and os.access(path, os.R_OK):
            replace_file(f"{_writable(checkout)}/{_settings_seen(client, path)}", b"")


def ran_under(checkout: Checkout, client: str, path: str) -> bool:
    """Whether a session has begun with a settings file as it is now, in any worktree."""
    return _last_record(checkout, _settings_seen(client, path)) is not None


def last_run(checkout: Checkout, client: str, event: str) -> tuple[str, str] | None:
    """Return when a hook last ran, in UTC, and why it failed if it did."""
    return _last_record(checkout, f"{client}.{event}")


def _last_record(checkout: Checkout, name: str) -> tuple[str, str] | None:
    from libhypo.git.private import Private

    name = f"hooks/{name}"
    paths = (os.path.join(checkout.common_dir, "hypo", name), Private(checkout).find(name))
    path = max((path for path in paths if path and os.path.isfile(path)), key=os.path.getmtime, default=None)
    if path is None:
        return None
    with open(path, errors="replace", encoding="utf-8") as file:
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(os.path.getmtime(path))), file.read()


class SessionState:
    """One session's state for one worktree. Hold a lock on `folder` while using it."""

    def __init__(self, checkout: Checkout, session: str) -> None:
        self.checkout = checkout
        self.folder = f"{_writable(checkout)}/sessions/{_file_name(session)}"
        self._stem = f"{self.folder}/{_file_name(checkout.root)}"
        os.makedirs(self.folder, 0o700, exist_ok=True)

    def path(self, part: str) -> str:
        return f"{self._stem}.{part}"

    def load(self, part: str) -> dict[str, Any]:
        """Return a saved part, or {}. A file cut short by a crash counts as none, which forgives no edit."""
        return _loaded(self.path(part))

    def save(self, part: str, value: dict[str, Any]) -> None:
        replace_file(self.path(part), json.dumps(value).encode())

    def starts(self) -> list[dict[str, Any]]:
        """Return the starting point of each worktree that this session was seen in."""
        starts = (_loaded(f"{self.folder}/{name}") for name in os.listdir(self.folder) if name.endswith(".start"))
        return sorted(filter(None, starts), key=lambda start: start["root"])

    def forget_old_sessions(self) -> None:
        os.utime(self.folder)
        for entry in os.scandir(os.path.dirname(self.folder)):
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                import shutil

                shutil.rmtree(entry.path, ignore_errors=True)


def _loaded(path: str) -> dict[str, Any]:
    try:
        with open(path, "rb") as file:
            value = json.load(file)
    except (FileNotFoundError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}
