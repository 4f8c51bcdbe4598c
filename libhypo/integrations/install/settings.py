"""Merge our hooks into an agent client's settings file, and take them out again."""

import json
import os
import re
from typing import Any

from libhypo.errors import Failed
from libhypo.integrations.hooks.clients import CODEX, Client
from libhypo.integrations.install.plan import Edit, InstallPlan, read_if_exists

HOOK_CALL = re.compile(r"\bgit[ -]hypo['\"]?[ -]hook\b")
_PLAIN_CALL = re.compile(r"\s*(?:\S*/)?git[ -]hypo[ -]hook(?: --client[ =]\w+)?\s*")
CODEX_TRUST = "Codex skips hooks that you have not trusted, without a word: open /hooks in Codex and trust these"


class Settings:
    """A settings file. What is not ours keeps its value and order, and the file its indentation and line endings."""

    def __init__(self, client: Client, path: str) -> None:
        self.client, self.path, self.content = client, path, read_if_exists(path)
        try:
            self._text = (self.content or b"").decode("utf-8-sig")
        except UnicodeDecodeError:
            raise self._invalid("is not UTF-8") from None
        if "\0" in self._text:
            raise self._invalid("is not UTF-8")
        self.table = self._parse()
        if not isinstance(self.table, dict):
            raise self._invalid("does not hold an object")
        self._hooks = {} if self.table.get("hooks") is None else self.table["hooks"]
        if not isinstance(self._hooks, dict):
            raise self._invalid('has "hooks" that are not an object of events')
        if client.is_flat and self.table.get("version", 1) != 1:
            raise self._invalid(f"has version {self.table['version']!r}, and only the number 1 is known")

    def _invalid(self, why: str) -> Failed:
        return Failed("bad-settings", f"{self.path} {why}", "correct that file, and run the command again")

    def _unique(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for key, value in pairs:
            if key in table:
                raise self._invalid(f"has the key {key!r} twice in one object, so a rewrite would lose one")
            table[key] = value
        return table

    def _parse(self) -> Any:
        try:
            if self.path.endswith(".toml"):
                import tomllib

                return tomllib.loads(self._text)
            return json.loads(self._text, object_pairs_hook=self._unique) if self._text.strip() else {}
        except (ValueError, RecursionError) as error:
            form = "valid TOML" if self.path.endswith(".toml") else "plain JSON (no comments, no trailing commas)"
            raise self._invalid(f"is not {form}: {error}") from None

    def _entries(self, event: str) -> list[Any]:
        entries = self._hooks.get(name := self.client.event_name(event))
        if not isinstance(entries, list | None):
            raise self._invalid(f"has {name} hooks that are not a list")
        return entries or []

    def _handlers(self, entry: Any) -> list[Any]:
        if self.client.is_flat:
            return [entry]
        return entry["hooks"] if isinstance(entry, dict) and isinstance(entry.get("hooks"), list) else []

    def _calls_us(self, entry: Any) -> bool:
        return any(HOOK_CALL.search(_command(handler)) for handler in self._handlers(entry))

    def events(self) -> list[str]:
        """Return the events that call us, also from within a command of the user's own."""
        return [event for event in self.client.events if any(map(self._calls_us, self._entries(event)))]

    def add(self) -> None:
        """Add our hook to each event that lacks it."""
        command = f"git hypo hook --client {self.client.name}"
        present = self.events()
        for event in (event for event in self.client.events if event not in present):
            matcher = {"matcher": tools} if (tools := self.client.matcher(event)) else {}
            if self.client.is_flat:
                self.table.setdefault("version", 1)
                entry: dict[str, Any] = {"command": command, **matcher}
            else:
                entry = {**matcher, "hooks": [{"type": "command", "command": command}]}
            self._hooks[self.client.event_name(event)] = [*self._entries(event), entry]
            self.table["hooks"] = self._hooks

    def remove(self) -> None:
        """Drop our plain calls, and the groups and lists that only they filled."""
        for event in self.events():
            kept = []
            for entry in self._entries(event):
                handlers = self._handlers(entry)
                others = [handler for handler in handlers if not _PLAIN_CALL.fullmatch(_command(handler))]
                if others == handlers:
                    kept.append(entry)
                elif others:
                    kept.append(entry | {"hooks": others})
            self._hooks[self.client.event_name(event)] = kept
            if not kept:
                del self._hooks[self.client.event_name(event)]
            if not self._hooks:
                del self.table["hooks"]

    def serialize(self) -> bytes | None:
        """Return the file's new content, or None if it should be deleted."""
        if self.table == self._parse():
            return self.content
        if self.table in ({}, {"version": 1}) and not os.path.islink(self.path):
            return None
        indent = re.search(r"[\r\n]([ \t]+)\S", self._text)
        try:
            text = json.dumps(self.table, ensure_ascii=False, allow_nan=False, indent=indent[1] if indent else 2)
        except (ValueError, RecursionError) as error:
            raise self._invalid(f"cannot be written back as it is: {error}") from None
        newline = "\r\n" if "\r\n" in self._text else "\n"
        return (text + "\n").replace("\n", newline).encode(errors="backslashreplace")


def _command(handler: Any) -> str:
    return str(handler.get("command")) if isinstance(handler, dict) else ""


def plan_hooks(client: Client, root: str | None, is_local: bool, remove: bool) -> InstallPlan:
    """Plan to add or remove a client's hooks, for the project at `root` or else for the user.

    `is_local` picks Claude Code's uncommitted file.
    """
    folder = client.folder(root)
    settings = Settings(client, os.path.join(folder, client.files[is_local]))
    notes = []
    if remove:
        settings.remove()
        if settings.events():
            notes.append(f"{settings.path} still calls git hypo hook in a command of your own")
    else:
        settings.add()
        if client is CODEX:
            notes.append(CODEX_TRUST)
        notes.append("the hooks apply from the next session; git hypo doctor then shows whether they ran")
    return InstallPlan([Edit(settings.path, settings.content, settings.serialize())], notes, root or "")
