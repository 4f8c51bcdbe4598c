"""What is installed, and when each hook last really ran. It only reads."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from importlib.util import find_spec
from typing import Any

from libhypo.errors import Failed
from libhypo.git.checkout import Checkout
from libhypo.integrations.hooks.clients import CLIENTS, CODEX, Client
from libhypo.integrations.hooks.session_state import last_run, ran_under
from libhypo.integrations.install.alias import has_alias
from libhypo.integrations.install.completion import SHELLS, completion_path
from libhypo.integrations.install.man import man_prefix
from libhypo.integrations.install.plan import read_if_exists
from libhypo.integrations.install.pre_push import calls_git_hypo, hook_path
from libhypo.integrations.install.settings import CODEX_TRUST, Settings
from libhypo.integrations.install.skill import shipped_skill, skill_folders
from libhypo.ledger.files import checksum


def missing_requirements(checkout: Checkout | None, reads_code: bool = True) -> list[str]:
    """Return what would keep any hook from doing its whole job."""
    found = []
    if not shutil.which("git-hypo") and not has_alias(checkout):
        found.append("git-hypo is not on PATH, so no hook can start it; pipx or uv tool puts it there")
    if reads_code and not find_spec("ast_grep_py"):
        found.append(f"hooks read no code without the scan extra: {sys.executable} -m pip install 'git-hypo[scan]'")
    return found


def calling_files(checkout: Checkout | None) -> set[str]:
    """Return the installed files that call `git hypo`: a repository's, or without a `checkout`, the user's."""
    root = checkout.root if checkout else None
    found = {f"{skill_folders(root, name)[0]}/SKILL.md" for name in CLIENTS}
    for client in CLIENTS.values():
        for path in (f"{client.folder(root)}/{name}" for name in client.files):
            with suppress(Failed, OSError):
                found.update([path] if Settings(client, path).events() else ())
    if checkout and _calls_us(path := hook_path(checkout)):
        found.add(path)
    return set(filter(os.path.isfile, found))


def _calls_us(script: str) -> bool:
    return os.path.isfile(script) and calls_git_hypo(os.fsdecode(read_if_exists(script) or b""))


class InstallReport:
    """What is installed. Outside a repository, `checkout` is None and only the user's own settings are seen."""

    def __init__(self, checkout: Checkout | None, program: str) -> None:
        self._checkout, self._roots = checkout, [checkout.root, None] if checkout else [None]
        self.notes = missing_requirements(checkout)
        self.hooks = [row for client in CLIENTS.values() for row in self._client(client)]
        if checkout:
            self.hooks.append(self._pre_push(checkout))
        prefixes = dict.fromkeys(
            [os.path.expanduser("~/.local"), man_prefix(program), os.path.dirname(os.path.dirname(program))]
        )
        self.parts = {
            "skill": list(self._skills()),
            "man": [f"{top}/share/man" for top in prefixes if os.path.exists(f"{top}/share/man/man1/git-hypo.1")],
            "completion": [path for shell in SHELLS if os.path.exists(path := completion_path(shell))],
        }

    def _row(self, client: str, event: str, files: list[str]) -> dict[str, Any]:
        when, failure = (self._checkout and last_run(self._checkout, client, event)) or (None, "")
        if failure:
            self.notes.append(f"{client} {event} failed when it last ran: {failure}")
        row = {"client": client, "event": event, "installed": bool(files), "files": files}
        return row | {"lastRan": when, "lastError": failure or None}

    def _client(self, client: Client) -> list[dict[str, Any]]:
        files_of: dict[str, list[str]] = {event: [] for event in client.events}
        for path in dict.fromkeys(f"{client.folder(root)}/{name}" for root in self._roots for name in client.files):
            try:
                settings = Settings(client, path)
                for event in settings.events():
                    files_of[event].append(path)
                if settings.table.get("disableAllHooks") is True:
                    self.notes.append(f"{path} sets disableAllHooks")
            except (Failed, OSError) as error:
                self.notes.append(str(error))
        rows = [self._row(client.name, event, files) for event, files in files_of.items()]
        if any(files_of.values()) and not all(files_of.values()):
            self.notes.append(f"{client.name} lacks some of the hooks: git hypo install {client.name}")
        if client is CODEX and not all(self._is_trusted(path, rows) for paths in files_of.values() for path in paths):
            self.notes.append(CODEX_TRUST)
        return rows

    def _is_trusted(self, path: str, rows: list[dict[str, Any]]) -> bool:
        """Whether Codex has run a hook of a file as it is now. An edit costs its trust, and some events are rare."""
        runs = (datetime.fromisoformat(row["lastRan"]) for row in rows if row["lastRan"] and path in row["files"])
        return any(ran.timestamp() >= int(os.path.getmtime(path)) for ran in runs) or bool(
            self._checkout and ran_under(self._checkout, CODEX.name, path)
        )

    def _pre_push(self, checkout: Checkout) -> dict[str, Any]:
        path = hook_path(checkout)
        is_ours = _calls_us(path)
        if is_ours and not os.access(path, os.X_OK):
            self.notes.append(f"{path} is not executable, so git skips it")
        return self._row("git", "pre-push", [path] if is_ours else [])

    def _skills(self) -> Iterator[str]:
        for folder in dict.fromkeys(skill_folders(root, client)[0] for root in self._roots for client in CLIENTS):
            if os.path.isfile(folder + "/SKILL.md"):
                yield folder
                shipped = shipped_skill().items()
                if any(checksum(read_if_exists(f"{folder}/{name}") or b"") != checksum(text) for name, text in shipped):
                    self.notes.append(f"{folder} is not this release's skill: git hypo install skill")
