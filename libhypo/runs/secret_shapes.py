"""Find what looks like a secret, though no variable is known to hold it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from libhypo.runs.secrets import WORDS, is_secret, is_weak

_KEY = r"(?=[pPsSaA])(?i:password|passwd|secret|api_?key|access_?token)"

# (text without which the pattern cannot match, pattern). Group 1 is the secret.
# A pattern is searched far faster if it starts with a literal, so what may not precede it is tested after that.
_PRIVATE_KEYS = (
    ("PRIVATE KEY", r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*KEY[A-Z ]*-----|\Z))"),
)
_URL_PASSWORDS = (
    ("://", r"://[^\s/:@]*:(?!\d+[?#])([^\s/]{1,512})@"),
    ("://", r"://[^\s/:@]*:(?!\d+[/?#]|\.+/)([^\s@'\"]{1,512})@[\w.-]+"),
)
_TOKENS = (
    ("gh", r"(gh(?<![A-Za-z0-9]..)[pousr]_[A-Za-z0-9]{20,})"),
    ("github_pat_", r"(github_pat_\w{20,})"),
    ("glpat-", r"(glpat-[\w-]{16,})"),
    ("IA", r"(A(?<!\w.)[KS]IA[0-9A-Z]{16})\b"),
    ("AIza", r"(AIza[\w-]{30,})"),
    ("xox", r"(xox[abeprs]-[\w-]{10,})"),
    ("hooks.slack.com", r"hooks\.slack\.com/services/([\w/]{20,})"),
    ("sk-", r"(sk-(?<!\w...)[\w-]{20,})"),
    ("k_", r"([sr]k_(?<!\w...)(?:live|test)_\w{16,})"),
    ("npm_", r"(npm_(?<!\w....)[A-Za-z0-9]{30,})"),
    ("pypi-", r"(pypi-(?<!\w.....)[\w-]{40,})"),
    ("hf_", r"(hf_(?<!\w...)[A-Za-z0-9]{30,})"),
    ("eyJ", r"(eyJ(?<![\w-]...)[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})"),
)
_VAGUE = (  # ordinary code and tests have these too
    ("://", r"://([\w-]{16,})@"),
    ("curl", r"curl(?<!\w....)\b[^\n]{0,500}? (?:-u|--user) ?['\"]?[^\s:'\"]+:([^\s'\"]+)"),
    ("-", r"(?i:X-(?:Api|Auth|Access)-(?:Key|Token)): ([\w.~+/=-]{8,})"),
    (":", rf"{_KEY}\\?['\"]: ?\\?['\"]([^\s'\"\\]{{6,}})\\?['\"]"),
    ("=", rf"{_KEY}=(?=[\w+/@#-]*\d)([\w+/@#-]{{6,}})(?![\w(.])"),
    ("earer ", r"earer (?<=\b[Bb]earer )(?=[\w.~+/=-]*\d)([\w.~+/=-]{12,})"),
    ("uthorization", r"[Aa]uthorization\\?['\"]?[:,] ?b?\\?['\"]?(?:Basic|Bearer|[Tt]oken) ([\w.~+/=-]{8,})"),
    ("--", r"--(?:password|passwd|token|secret|api-key)[= ]['\"]?([^\s'\"$\[-][^\s'\"]{5,})"),
    ("=", r"[?&](?:\w*token|password|secret|api_?key|sig(?:nature)?)=([^\s&'\"$\[{][^\s&'\"]{5,})"),
)
_ASSIGNMENT = r"([A-Z](?<!\w.)[A-Z0-9_]{2,60}+)=['\"]?([^\s'\"$\[{(][^\s'\";&|]{5,})"
_SURE = {"a private key": _PRIVATE_KEYS, "a password in a URL": _URL_PASSWORDS, "a token": _TOKENS}


class Shape(NamedTuple):
    start: int
    end: int
    label: str = ""  # only if it can hardly be anything else
    name: str = ""  # of the variable that it is assigned to


def shapes_in(text: str, sure_only: bool = False) -> Iterator[Shape]:
    for label, shapes in (_SURE if sure_only else {**_SURE, "": _VAGUE}).items():
        for clue, pattern in shapes:
            for match in re.finditer(pattern, text) if clue in text else ():
                if not match[1].startswith(("$", "[redacted")) and match[1].lower() not in WORDS:
                    yield Shape(*match.span(1), label if _is_sure(label, match[1]) else "")
    for match in re.finditer(_ASSIGNMENT, text) if "=" in text and not sure_only else ():
        if is_secret(match[1], match[2]):
            yield Shape(*match.span(2), name=match[1])


def _is_sure(label: str, found: str) -> bool:
    """Whether a match is more than a key's first line, a template's field or a name such as sk-learn-…."""
    if label == "a private key":
        return re.search(r"[A-Za-z0-9+/]{16}", found) is not None
    if label == "a token":
        return not is_weak(found) and len(set(found[-12:])) > 2
    return not re.search(r"""^[{<%#]|[{<][\w.]*[}>]|["'`]""", found)
