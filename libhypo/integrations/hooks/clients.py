"""All that is known about the agent clients: where their settings are, what they send, and what they accept."""

from __future__ import annotations

import json
import os
import re

from libhypo.errors import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

EVENT_LIMIT = 64 << 20
START, STOP, SUBAGENT_STOP, TOOL, TOOL_FAILURE = _EVENTS = (
    "SessionStart",
    "Stop",
    "SubagentStop",
    "PostToolUse",
    "PostToolUseFailure",
)
_STATED_STATUS = re.compile(r"\s*(?:Error: )?(?:Command (?:failed|exited) with )?(?:exit )?code:? (\d{1,3})\b", re.I)


class Client:
    """An agent client. `is_flat` is Cursor's dialect: lowerCamelCase events, no groups, and answers of its own."""

    def __init__(
        self,
        name: str,
        files: tuple[str, ...],
        shell: str,
        events: tuple[str, ...] = _EVENTS,
        home_variable: str = "",
        is_flat: bool = False,
        editors: tuple[str, ...] = (),
    ) -> None:
        self.name, self.files, self.shell, self.events = name, files, shell, events
        self.home_variable, self.is_flat, self.editors = home_variable, is_flat, editors

    def matcher(self, event: str) -> str:
        """Return the tools after which an event is wanted; "" for an event that follows no tool."""
        return {TOOL: "|".join((self.shell, *self.editors)), TOOL_FAILURE: self.shell}.get(event, "")

    def event_name(self, event: str) -> str:
        """Return an event's name as this client writes it."""
        return event[0].lower() + event[1:] if self.is_flat else event

    def folder(self, root: str | None) -> str:
        """Return where a project's settings are, or without a `root`, the user's."""
        if root is not None:
            return os.path.join(root, f".{self.name}")
        return os.path.abspath(os.environ.get(self.home_variable) or os.path.expanduser(f"~/.{self.name}"))


CLAUDE = Client(
    "claude",
    ("settings.json", "settings.local.json"),
    "Bash",
    _EVENTS,
    "CLAUDE_CONFIG_DIR",
    editors=("Edit", "Write", "NotebookEdit"),
)
CODEX = Client("codex", ("hooks.json", "config.toml"), "Bash", _EVENTS[:-1], "CODEX_HOME", editors=("apply_patch",))
CURSOR = Client("cursor", ("hooks.json",), "Shell", is_flat=True)
CLIENTS = {client.name: client for client in (CLAUDE, CODEX, CURSOR)}


def _text(table: dict[str, Any], *keys: str) -> str:
    """Return the first of these fields that holds text."""
    return next((value for key in keys if isinstance(value := table.get(key), str) and value), "")


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _sender(payload: dict[str, Any], named: str | None) -> Client:
    if "cursor_version" in payload or "conversation_id" in payload:  # Cursor also runs Claude's hooks
        return CURSOR
    if named:
        return CLIENTS[named]
    if _text(payload, "hook_event_name")[:1].islower():
        return CURSOR
    is_codex = "turn_id" in payload or ("model" in payload and "/.claude/" not in _text(payload, "transcript_path"))
    return CODEX if is_codex else CLAUDE


class Event:
    """One event, in the same terms for every client. `name` is empty for an event that is not ours."""

    def __init__(self, content: bytes, client: str | None = None) -> None:
        hint = "an agent client writes the event to stdin; git hypo install claude|codex|cursor sets that up"
        if len(content) > EVENT_LIMIT:
            raise UsageError("bad-event", f"the event is over the limit of {EVENT_LIMIT >> 20} MiB", hint)
        try:
            payload = json.loads(content.decode("utf-8-sig", "surrogateescape"))
        except (ValueError, RecursionError) as error:
            raise UsageError("bad-event", f"stdin is not JSON: {error}", hint) from None
        if not (name := _text(_table(payload), "hook_event_name")):
            raise UsageError("bad-event", "stdin is not an object with a hook_event_name", hint)
        self._payload: dict[str, Any] = payload
        self._input = _table(payload.get("tool_input"))
        self.client = _sender(payload, client)
        self.name = next((known for known in _EVENTS if known.lower() == name.lower()), "")
        self.session = _text(payload, "conversation_id", "session_id", "transcript_path")
        self.agent = _text(payload, "agent_id")
        self.is_aborted = payload.get("status") in ("aborted", "error")
        self.follows_block = bool(payload.get("stop_hook_active") or payload.get("loop_count"))
        is_shell = payload.get("tool_name") in [client.shell for client in CLIENTS.values()]
        self.command = _text(self._input, "command") if is_shell else ""

    @property
    def folders(self) -> list[str]:
        """Return where the agent works. The hook's own folder comes last: Cursor starts user hooks in ~/.cursor."""
        listed = self._payload.get("workspace_roots")
        roots = [root for root in listed if isinstance(root, str) and root] if isinstance(listed, list) else ["."]
        here = _text(self._input, "working_directory") or _text(self._payload, "cwd")
        return [os.path.join(*roots[:1], here)] if here else roots

    @property
    def edited(self) -> list[str]:
        """Return the files that an edit tool wrote."""
        if self._payload.get("tool_name") not in self.client.editors:
            return []
        patched = re.findall(r"(?m)^\*\*\* (?:\w+ File|Move to): (.+)", _text(self._input, "command"))
        return patched or [_text(self._input, "file_path", "notebook_path")]

    @property
    def exit_status(self) -> int | None:
        """Return the shell command's exit status; None if the client does not state it or the command did not end."""
        payload = self._payload
        if self.name == TOOL_FAILURE:
            if payload.get("is_interrupt") or payload.get("failure_type") in ("timeout", "permission_denied"):
                return None
            stated = _STATED_STATUS.match(_text(payload, "error", "error_message"))
            return int(stated[1]) if stated else None
        result = payload.get("tool_response")
        if self.client is CURSOR:
            result = payload.get("tool_output")
            try:
                result = json.loads(result) if isinstance(result, str) else result
            except (ValueError, RecursionError):
                return None
        if not isinstance(result, dict):  # Codex gives only the output, and a command can print anything
            return None
        if result.get("interrupted") or result.get("backgroundTaskId") or self._input.get("run_in_background"):
            return None
        status = result.get("exitCode", result.get("exit_code"))
        if type(status) is int:
            return status
        return 0 if self.client is CLAUDE else None  # Claude Code has another event for failures

    def answer(self, message: str) -> dict[str, Any]:
        """Return the reply that blocks a stop, or gives advice after a tool. Codex rejects any further key."""
        if self.name in (STOP, SUBAGENT_STOP):
            return {"followup_message": message} if self.client.is_flat else {"decision": "block", "reason": message}
        if self.client.is_flat:
            return {"additional_context": message}
        return {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": message}}
