"""Keep secrets and the home path out of what gets committed.

A secret becomes `[redacted:NAME]`. In a command that is reversible: a rerun reads NAME from the environment.
"""

import os
import re
from collections.abc import Mapping

_SECRET_NAME = (
    r"(?i)secret|token(?!i[sz]|s)|passw(?:or)?d|passphrase|credential|api.?key|access.?key|private.?key|webhook"
)
_VAGUE_NAME = r"(?i)cookie|tokens|(?:^|_)(?:key|pass|pwd|auth|authorization|dsn|pat)(?:$|_)"
_SETTING = r"[0-9.]{1,9}|[a-z]{1,12}_[a-z]{1,12}|[A-Z]{1,12}_[A-Z]{1,12}"  # under a vague name, that is no secret
_WORDS = ("enabled", "disabled", "default", "required", "requires", "expired", "invalid", "missing", "option")
_NOT_SECRET = (
    r"PWD|.*_(?:FILE|PATH|DIR|SOCK|HOST|NAME|USER|USERNAME|TYPE|MODE|METHOD)|(?!.*(?:SECRET|WEBHOOK)).*_URL"
    r"|GIT_CONFIG_KEY_\d+"
)
_SHORTEST = 6  # a shorter value would blank out ordinary words, unless it mixes letters and digits
_KEY = r"(?i:password|passwd|secret|api_?key|access_?token)"
_MARK = r"\[(?:redacted:(\w+)|\$(HOME|WORKTREE))\]"

# (text without which the pattern cannot match, pattern). Group 1 is the secret.
_SHAPES = (
    ("PRIVATE KEY", r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*KEY[A-Z ]*-----|\Z))"),
    ("://", r"://[^\s/:@]*:(?!\d+[?#])([^\s/]{1,512})@"),
    ("://", r"://[^\s/:@]*:(?!\d+[/?#]|\.+/)([^\s@'\"]{1,512})@[\w.-]+"),
    ("://", r"://([\w-]{16,})@"),
    ("curl", r"\bcurl\b[^\n]{0,500}? (?:-u|--user) ?['\"]?[^\s:'\"]+:([^\s'\"]+)"),
    ("-", r"(?i:X-(?:Api|Auth|Access)-(?:Key|Token)): ([\w.~+/=-]{8,})"),
    (":", rf"{_KEY}\\?['\"]: ?\\?['\"]([^\s'\"\\]{{6,}})\\?['\"]"),
    ("=", rf"{_KEY}=(?=[\w+/@#-]*\d)([\w+/@#-]{{6,}})(?![\w(.])"),
    ("gh", r"(?<![A-Za-z0-9])(gh[pousr]_[A-Za-z0-9]{20,})"),
    ("github_pat_", r"(github_pat_\w{20,})"),
    ("glpat-", r"(glpat-[\w-]{16,})"),
    ("IA", r"\b((?:AKIA|ASIA)[0-9A-Z]{16})\b"),
    ("AIza", r"(AIza[\w-]{30,})"),
    ("xox", r"(xox[abeprs]-[\w-]{10,})"),
    ("hooks.slack.com", r"hooks\.slack\.com/services/([\w/]{20,})"),
    ("sk-", r"\b(sk-[\w-]{20,})"),
    ("k_", r"\b([sr]k_(?:live|test)_\w{16,})"),
    ("npm_", r"\b(npm_[A-Za-z0-9]{30,})"),
    ("pypi-", r"\b(pypi-[\w-]{40,})"),
    ("hf_", r"\b(hf_[A-Za-z0-9]{30,})"),
    ("eyJ", r"(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})"),
    ("earer ", r"\b[Bb]earer (?=[\w.~+/=-]*\d)([\w.~+/=-]{12,})"),
    ("uthorization", r"[Aa]uthorization['\"]?: ['\"]?(?:Basic|Bearer|[Tt]oken) ([\w.~+/=-]{8,})"),
    ("--", r"--(?:password|passwd|token|secret|api-key)[= ]['\"]?([^\s'\"$\[-][^\s'\"]{5,})"),
    ("=", r"[?&](?:\w*token|password|secret|api_?key|sig(?:nature)?)=([^\s&'\"$\[{][^\s&'\"]{5,})"),
)
_ASSIGNMENT = r"\b([A-Z][A-Z0-9_]{2,60})=['\"]?([^\s'\"$\[{(][^\s'\";&|]{5,})"


class MissingSecret(Exception):
    """A recorded command needs the variable `args[0]`, and it is not set."""


def is_secret_name(name: str) -> bool:
    return bool(re.search(_SECRET_NAME, name) or re.search(_VAGUE_NAME, name)) and not re.fullmatch(_NOT_SECRET, name)


def _is_secret(name: str, value: str) -> bool:
    return (
        (len(value) >= _SHORTEST or bool(re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])\S{4,}", value)))
        and is_secret_name(name)
        and bool(re.search(_SECRET_NAME, name) or not re.fullmatch(_SETTING, value))
        and not re.fullmatch(_MARK, value)
        and value.lower() not in _WORDS
        and not (value.startswith("/") and os.path.exists(value))
    )


def _printed(value: str) -> list[str]:
    """The forms in which programs print a value: as it is, escaped, or line by line."""
    if value.isalnum():
        return [value]
    import json
    from urllib.parse import quote

    escaped = (repr(value)[1:-1], json.dumps(value)[1:-1], quote(value, "", errors="surrogateescape"))
    return [value, *escaped, *(line for line in value.splitlines() if len(line) >= _SHORTEST and line[0].isalnum())]


class Redactor:
    def __init__(self, environment: Mapping[str, str], worktree: str) -> None:
        self._environment, self._worktree = environment, worktree
        self._home = environment.get("HOME", "").rstrip("/")
        self._secrets = {name: value for name, value in environment.items() if _is_secret(name, value)}

    def variable(self, name: str, value: str) -> str:
        """Return the recorded form of `--env NAME=VALUE`."""
        if not _is_secret(name, value) and "[redacted:HYPO_" not in (recorded := self.command(value, name)):
            return recorded
        self._secrets[name] = value
        return f"[redacted:{name}]"

    def output(self, text: str) -> str:
        return self._paths(self._hide(text, None), ".", "~")

    def command(self, text: str, name: str = "SECRET") -> str:
        """Redact a command so that `restore` can undo it: at once, or later with the secrets in the environment."""
        return self._paths(self._hide(text, f"HYPO_{name}"), "[$WORKTREE]", "[$HOME]")

    def restore(self, text: str, worktree: str) -> str:
        def value(match: re.Match[str]) -> str:
            if match[2]:
                return worktree if match[2] == "WORKTREE" else self._home
            found = self._secrets.get(match[1], self._environment.get(match[1]))
            if found is None:
                raise MissingSecret(match[1])
            return found

        return re.sub(_MARK, value, text) if "[" in text else text

    def secret_in(self, content: bytes, known_only: bool = False) -> str:
        """Return the name of a secret that the content holds, or a label for its shape, or ""."""
        text = re.sub(_MARK, " ", content.decode(errors="replace").replace("\0", ""))
        for name, value in self._secrets.items():
            if any(form in text for form in _printed(value)):
                return name
        sure = () if known_only else ("PRIVATE KEY", "gh", "github_pat_", "IA")
        return "a token" if any(clue in sure and re.search(shape, text) for clue, shape in _SHAPES) else ""

    def _hide(self, text: str, stem: str | None) -> str:
        for name, value in sorted(self._secrets.items(), key=lambda item: -len(item[1])):
            for form in [value] if stem else _printed(value):
                text = text.replace(form, f"[redacted:{name}]")
        for clue, shape in _SHAPES:
            if clue in text:
                text = re.sub(shape, lambda match: self._mark(match, 1, stem), text)
        if "=" in text:
            text = re.sub(
                _ASSIGNMENT,
                lambda match: self._mark(match, 2, stem and match[1]) if _is_secret(match[1], match[2]) else match[0],
                text,
            )
        return text

    def _mark(self, match: re.Match[str], group: int, stem: str | None) -> str:
        secret, mark = match[group], "[redacted]"
        if secret.startswith(("$", "[redacted")) or secret.lower() in _WORDS:
            return match[0]
        if stem:
            name = next((name for name, value in self._environment.items() if value == secret), stem)
            while self._secrets.setdefault(name, secret) != secret:
                name += "_2"
            mark = f"[redacted:{name}]"
        return match.string[match.start() : match.start(group)] + mark + match.string[match.end(group) : match.end()]

    def _paths(self, text: str, worktree: str, home: str) -> str:
        for path, name in ((self._worktree, worktree), (self._home, home)):
            if path and path in text:
                text = re.sub(rf"(?<![\w.~-]){re.escape(path)}(?![\w-]|\.\w)", name, text)
        return text
