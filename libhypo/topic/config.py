"""Shared defaults: .hypo.toml at the repository's root."""

import os
import re
from typing import Any

from libhypo.errors import UsageError
from libhypo.git.worktrees import HOME
from libhypo.ledger import files
from libhypo.ledger.layout import DEFAULT_ROOT, SETTINGS, SETTINGS_LIMIT
from libhypo.protocol.events import Framing, Path
from libhypo.protocol.shapes import checker

_FRAMING = ("lang", "suite", "env", "link", "copy", "setup", "timeout", "jobs")
_KEYS = ("root", "worktrees", "subject", "signoff", "ticket", *_FRAMING)
_HINT = f"correct {SETTINGS}; git help hypo describes it"


def parse_toml(content: bytes, name: str, hint: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError("bad-toml", f"{name} is not UTF-8", f"save it as UTF-8; {hint}") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError("bad-toml", f"{name} is not valid TOML: {error}", hint) from None


def normalized_keys(table: dict[str, Any], name: str, known: tuple[str, ...], hint: str) -> dict[str, Any]:
    """Return the table with its keys in lower case. Refuse a key that is not `known`, or stands twice."""
    found: dict[str, Any] = {}
    for typed, value in table.items():
        key = typed.strip().lower().replace("-", "_")
        if key not in known or key in found:
            why = "stands twice" if key in found else f"is not one of {', '.join(known)}"
            raise UsageError("bad-key", f"{name}: the key {typed!r} {why}", hint)
        found[key] = value
    return found


def _bad_config(why: str) -> UsageError:
    return UsageError("bad-config", f"{SETTINGS}: {why}", _HINT)


def _setting(table: dict[str, Any], key: str, default: Any, what: str) -> Any:
    value = table.pop(key, default)
    if type(value) is not type(default) or not str(value).isprintable():
        raise _bad_config(f"{key} must be {what}")
    return value


def framing_of(table: dict[str, Any]) -> Any:
    """Convert a framing from TOML's natural forms to those that the ledger holds."""
    framing = dict(table)
    if isinstance(framing.get("lang"), str):
        framing["lang"] = framing["lang"].strip().lower()
    for key in ("link", "copy"):
        if isinstance(typed := framing.get(key), (str, list)):
            paths = [typed] if isinstance(typed, str) else typed
            framing[key] = [os.path.normpath(path) if isinstance(path, str) else path for path in paths]
    if isinstance(env := framing.get("env"), list) and all(isinstance(pair, str) and "=" in pair for pair in env):
        framing["env"] = dict(pair.split("=", 1) for pair in env)
    elif isinstance(env, dict):
        framing["env"] = {name: str(value) if type(value) is int else value for name, value in env.items()}
    if type(framing.get("timeout")) in (int, float):
        framing["timeout"] = str(framing["timeout"])
    return framing


class Config:
    def __init__(self, worktree: str, content: bytes | None = None) -> None:
        """Read a worktree's settings, or this `content` in their place."""
        content = files.read(worktree, SETTINGS, SETTINGS_LIMIT) if content is None else content
        table = normalized_keys(parse_toml(content, SETTINGS, _HINT), SETTINGS, _KEYS, _HINT) if content else {}
        root, subject = table.pop("root", DEFAULT_ROOT), table.pop("subject", None)
        if checker(Path)(root) or os.path.normpath(root) == ".":
            raise _bad_config(f"root must be a folder inside the repository, such as {DEFAULT_ROOT!r}")
        self.root: str = os.path.normpath(root)
        if subject is not None and (
            not isinstance(subject, str)
            or not subject.strip()
            or set(re.findall(r"\{(\w*)\}", subject)) - {"kind", "summary", "topic", "ticket"}
        ):
            raise _bad_config("subject must be text, with no other fields than {kind}, {summary}, {topic} and {ticket}")
        self.subject: str | None = subject
        self.signoff: bool = _setting(table, "signoff", False, "true or false")
        self.ticket: str = _setting(table, "ticket", "", 'text, such as "ABC-123"').strip()
        self.worktrees: str = _setting(table, "worktrees", HOME, 'a folder, such as "../worktrees"').strip() or HOME
        self.framing: Framing = framing_of(table)
        if wrong := checker(Framing)(self.framing):
            raise _bad_config(f"{wrong.path[1:]} {wrong.problem}")
