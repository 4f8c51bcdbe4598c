"""The text of a cited line, made fit to commit.

Source and settings hold secrets in forms that output does not: `password: x`, or one line out of a key.
"""

import re
from collections.abc import Sequence

from libhypo.runs.redact import Redactor
from libhypo.runs.secrets import is_secret_name

_WIDTH = 300
_SCANNED = 16 * _WIDTH  # a secret that starts within the width is seen whole
_NAME = r"""(?<![\w.-])(?P<name>[\w.-]{1,80})["'\]]{0,2}(?:: ?\w{1,20} )?[ \t]{0,40}(?::=|=>|[:=])[ \t]{0,40}"""
_BARE = r"""[^\s"'`,;]"""
# Each looks ahead for its value, so that a setting within another's value is found too.
_IN_ANY_FILE = (
    _NAME + r"""(?=[bru]?(?P<quote>["'`])(?P<value>.+?)(?:(?<!\\)(?P=quote)|$))""",
    _NAME + r"(?=(?P<value>(?=[\w+/=!@#%^&*-]{0,200}[0-9])[\w+/=!@#%^&*-]{1,300})(?![\w(\[.]))",
    r"<(?P<name>[\w.-]{1,80})>(?=(?P<value>[^<\n]+)</)",
)
_IN_SETTINGS = (rf"^[ \t-]{{0,40}}{_NAME}(?=(?P<value>{_BARE}.*))", rf"{_NAME}(?=(?P<value>{_BARE}{{1,300}}))")
_SETTINGS_FILE = r"(?i)\.(?:ya?ml|ini|cfg|conf|cnf|properties|toml|txt|log)$|(?:^|/)\.?[^./]+$"
_HARMLESS = r"(?i)[${].*|\[redacted.*|[0-9.]{1,5}[a-z]?|true|false|none|null|yes|no|on|off|enabled|disabled"
_KEY_BODY = r"(?m)^[ \t]*(?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9+/]{40,}={0,2}$"


def _is_secret(match: re.Match[str]) -> bool:
    """A cache key or a token's lifetime is evidence. An API key is not."""
    name = re.sub(r"[.-]", "_", match["name"].upper())
    is_named = name == "PWD" or (name != "KEY" and is_secret_name(name.replace("_KEY", "KEY")))
    return is_named and not re.fullmatch(_HARMLESS, match["value"])


def _masked(line: str, patterns: Sequence[str]) -> str:
    secrets = sorted(match.span("value") for form in patterns for match in re.finditer(form, line) if _is_secret(match))
    kept, at = "", 0
    for start, end in secrets:
        kept += f"{line[at:start]}[redacted]" if start >= at else ""
        at = max(at, end)
    return kept + line[at:]


def redacted_excerpt(redactor: Redactor, path: str, lines: Sequence[str]) -> str:
    patterns = _IN_ANY_FILE + (_IN_SETTINGS if re.search(_SETTINGS_FILE, path) else ())
    text = re.sub(_KEY_BODY, "[redacted]", redactor.output("\n".join(line[:_SCANNED] for line in lines)))
    masked = (_masked(line, patterns) for line in text.split("\n"))
    return "\n".join(line[:_WIDTH] + ("…" if len(line) > _WIDTH else "") for line in masked)
