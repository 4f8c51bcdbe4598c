"""The text of a cited line, made fit to commit."""

import re
from collections.abc import Sequence

from libhypo.runs.redact import Redactor, is_secret_name

_WIDTH = 300
_SCANNED = 16 * _WIDTH  # a secret that starts within the width is seen whole
_SETTING = (
    r"""(?<![\w.-])([\w.-]{1,80})["'\]]{0,2}(?:: ?\w{1,20} )?\s{0,40}(?::=|=>|[:=])[ \t]{0,40}"""  # a name, and its sign
    r"""(?:[bru]?(["'`])(.+?)\2|([^\s"'`,;]+))"""  # a value, quoted or bare
)
_SETTINGS_FILE = r"(?i)\.(?:ya?ml|ini|cfg|conf|cnf|properties|toml|txt|log)$|(?:^|/)\.?[^./]+$"
_KEY_BODY = r"(?m)^[ \t]*(?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9+/]{40,}={0,2}$"


def pin(redactor: Redactor, path: str, lines: Sequence[str]) -> str:
    """Source and settings hold secrets in forms that output does not: `password: x`, or one line of a key."""
    is_settings = re.search(_SETTINGS_FILE, path) is not None

    def masked(match: re.Match[str]) -> str:
        name, group = re.sub(r"[.-]", "_", match[1].upper()), 3 if match[3] else 4
        value = match[group]
        is_literal = group == 3 or is_settings or re.fullmatch(r"(?=.*[0-9])[^(\[.]+", value)
        # A cache key or a sort key is evidence; an API key is not.
        is_secret = name != "KEY" and is_secret_name(name.replace("_KEY", "KEY"))
        start, end = (place - match.start() for place in match.span(group))
        if is_secret and is_literal and not value.startswith(("$", "{", "[redacted")):
            return f"{match[0][:start]}[redacted]{match[0][end:]}"
        return match[0][:start] + (re.sub(_SETTING, masked, value) if len(value) < _WIDTH else value) + match[0][end:]

    text = redactor.output("\n".join(line[:_SCANNED] for line in lines))
    text = re.sub(_KEY_BODY, "[redacted]", re.sub(_SETTING, masked, text))
    return "\n".join(line[:_WIDTH] + "…" * (len(line) > _WIDTH) for line in text.split("\n"))
