"""Tell which values are secret, from their names and from how easy they are to guess."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

_SECRET_NAME = (
    r"(?i)secret|token(?!i[sz]|s)|passw(?:or)?d|passphrase|credential|api.?key|access.?key|private.?key|webhook"
)
_VAGUE_NAME = r"(?i)cookie|tokens|(?:^|_)(?:key|pass|pwd|auth|authorization|dsn|pat)(?:$|_)"
_SETTING = r"[0-9.]{1,9}|[a-z]{1,12}_[a-z]{1,12}|[A-Z]{1,12}_[A-Z]{1,12}"  # under a vague name, that is no secret
WORDS = ("enabled", "disabled", "default", "required", "requires", "expired", "invalid", "missing", "option")
_DEFAULT = (
    r"(?i)(?:(?:my|the|your|top|super|no|not|a|dev|development|local|test|testing|dummy|fake|example|sample|demo|default"
    r"|change|me|this|it|here|root|admin|administrator|user|guest|db|database|app|api|pass|passwd|password|secret|token"
    r"|key|postgres|postgresql|mysql|mariadb|mongo|mongodb|redis|rabbitmq|minio|elastic|neo4j|oracle|cassandra|grafana"
    r"|keycloak|airflow|docker|vagrant|ubuntu|localhost|placeholder|redacted|x{3}|\*{3})[-_ ]?){1,4}(?:1|123|1234)?"
    r"|123456(?:7|78|789|7890)?|x+|\*+"
)
_NOT_SECRET = (
    r"PWD|.*_(?:FILE|PATH|DIR|SOCK|HOST|NAME|USER|USERNAME|TYPE|MODE|METHOD)|(?!.*(?:SECRET|WEBHOOK)).*_URL"
    r"|GIT_CONFIG_KEY_\d+|.*_(?:PROVIDER|BACKEND|ALGORITHM|HASHER|ISSUER|AUDIENCE|DOMAIN|REGION|TTL|MINUTES|SECONDS)"
    r"|.*_(?:LIMIT|COUNT|SIZE|LENGTH|MAX|MIN|BUDGET|ROUNDS|PORT|MS|HOURS|DAYS|EXPIRY|EXPIRES|EXPIRATION|TIMEOUT|LIFETIME)"
    r"|.*_(?:ENCODING|SAMESITE|PREFIX|FORMAT|VERSION|ENABLED|SCOPES?|POLICY|MODEL)|(?!.*WEBHOOK).*_ENDPOINT"
)
_EITHER = r".*_(?:HEADER|HASH)"  # holds a secret, or only names a header or an algorithm
_OPEN_NAME = r"(?:.*_)?(?:USER|USERNAME|DB|DATABASE|NAME|HOST)|PG(?:USER|DATABASE)"
_URL_PASSWORD = r"://([^\s/:@]*):(?!\d+[/?#])([^\s/]{1,512}|[^\s@]{1,512})@|[?&;](?i:password|pwd)=([^\s&;]+)"
SHORTEST = 6  # a shorter value would blank out ordinary words, unless it mixes letters and digits
_STRONG = 10
MARK = r"\[(?:redacted:(\w+)|\$(HOME|WORKTREE|BRACKET))\]"


def is_secret_name(name: str) -> bool:
    return bool(re.search(_SECRET_NAME, name) or re.search(_VAGUE_NAME, name)) and not re.fullmatch(_NOT_SECRET, name)


def is_default(value: str) -> bool:
    """Whether a value is a well-known password or a placeholder."""
    return value.lower() in WORDS or re.fullmatch(_DEFAULT, value) is not None


def is_secret(name: str, value: str) -> bool:
    return (
        is_secret_name(name)
        and (len(value) >= SHORTEST or bool(re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])\S{4,}", value)))
        and bool(re.search(_SECRET_NAME, name) or not re.fullmatch(_SETTING, value))
        and not (re.fullmatch(_EITHER, name) and is_weak(value))
        and not (re.fullmatch(r"[0-9]{1,9}", value) and not re.search(r"(?i)pass|pwd|secret|(?:token|key)$", name))
        and not re.fullmatch(MARK, value)
        and not is_default(value)
        and value.lower().replace("-", "_") not in name.lower()
        and not (value.startswith("/") and os.path.exists(value))
    )


def is_word(text: str) -> bool:
    """Whether a run of letters can be pronounced."""
    odd = r"[b-df-hj-np-tv-xz]{5}|^[b-df-hj-np-tv-xz]{4}|q[^ul]|j[^aeiousw]|[^aeiounr][xz]|[jqxz].+[jqxz]"
    return len(text) <= 20 and not re.search(odd, text.lower().replace("zz", "z"))


@lru_cache(maxsize=4096)
def is_wordlike(value: str) -> bool:
    """Whether a value is words, a number, or words and then a number."""
    stem = value.rstrip("!?.").rstrip("0123456789")
    if not stem:
        return len(value) < 16
    words = re.findall(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+", stem)
    is_plain = not re.search(r"[^\w\s./-]|\d", stem) and len(value) - len(stem) <= 6
    is_jumbled = re.search(r"[a-z][A-Z]{2,}[a-z]|[a-z][A-Z][a-z][A-Z][a-z]?[A-Z]", stem)
    return is_plain and not is_jumbled and all(map(is_word, words)) and len(stem) >= 3 * len(words)


def is_weak(value: str) -> bool:
    """Whether a value may stand in ordinary text by chance."""
    return len(value) < _STRONG or is_wordlike(value)


def secrets_among(settings: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Yield the settings that are secret. The password in the URL that NAME holds is named NAME_PASSWORD."""
    names = {value for name, value in settings if re.fullmatch(_OPEN_NAME, name)}
    found = [(name, value) for name, value in settings if is_secret(name, value)]
    for name, value in settings:
        for user, password, option in re.findall(_URL_PASSWORD, value) if "://" in value else ():
            from urllib.parse import unquote

            names.add(user)
            spellings = dict.fromkeys((password or option, unquote(password or option, errors="surrogateescape")))
            name_of = f"{name}_PASSWORD"
            found += [(name_of, text) for text in spellings if is_secret(name_of, text) and text[0] != "$"]
    return ((name, value) for name, value in found if not (value in names and is_wordlike(value)))
