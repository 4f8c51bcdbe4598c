"""Tell from its name what a path is: junk, a dependency, a test or a runner's settings."""

import re
from collections.abc import Container, Iterable

from libhypo.disk.atomic import PARTIAL

DEPENDENCIES = (".venv", "venv", "node_modules", "vendor")
_CACHES = frozenset(
    {
        "__pycache__",
        ".pytest_cache",
        ".mypy_cache",
        ".ruff_cache",
        ".hypothesis",
        ".cache",
        ".tox",
        ".nox",
        "node_modules",
        ".venv",
        ".DS_Store",
        ".coverage",
        ".ipynb_checkpoints",
    }
)
_IN_VENV = frozenset({"bin", "include", "lib", "lib64", "share", "pyvenv.cfg"})
_EXAMPLES = (".example", ".sample", ".template", ".dist")
_TEST = (
    r"(?i)(?:^|/)(?:tests?|specs?|__tests__|__snapshots__|testdata|fixtures?|e2e)/"
    r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$|[_.-](?:tests?|spec)\.\w+$|(?-i:Tests?)\.\w+$|\.(?:t|bats)$"
)
_RUNNER_SETTINGS = r"(?:.*/)?(?:conftest\.py|\.?pytest\.ini|(?:jest|vitest)\.config\.\w+|\.mocharc\.\w+|\.rspec)"
_SECRET_FILE = (
    r"(?i)(?:^|/)(?:\.(?:ssh|aws|gnupg|kube|docker)/|\.?secrets?/|id_(?:rsa|dsa|ecdsa|ed25519)[^/]*$"
    r"|[._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)$)"
    r"|\.(?:pem|key|p12|pfx|jks|keystore|ppk|tfvars|tfstate|secrets?)$"
    r"|(?:secret|credential|password|token)s?(?:[._-][\w.-]{0,40})?\.(?:json|ya?ml|toml|ini|cfg|conf|txt|xml|properties)$"
    r"|(?:^|/)\.?(?:secret|credential|password|token)s?$"
)
_SCRAP = (
    r"(?:^|/)(?:\.(?:worktrees|git-hypo|idea|vscode|claude|codex|cursor|direnv|husky|gradle|turbo|nx|nyc_output)"
    r"|htmlcov|coverage|[^/]*\.egg-info)(?:/|$)|(?:^|/)(?:tags|TAGS|\.coverage\.[^/]*|\.eslintcache)$|\.(?:log|orig|bak)$"
)
_PROSE = r"(?i)\.(?:md|rst|adoc)$|(?:^|/)(?:change(?:log|s)|news|authors|readme)(?:\.txt)?$"
_INSTALLED = {"node_modules", "site-packages", ".venv", "venv"}


def is_env(name: str) -> bool:
    return name == ".envrc" or name.endswith(".env") or (name.startswith(".env.") and not name.endswith(_EXAMPLES))


def is_secret_file(path: str) -> bool:
    """Whether a file's name says that it holds secrets."""
    return is_env(path.rpartition("/")[2]) or re.search(_SECRET_FILE, path) is not None


def is_junk(path: str) -> bool:
    """Whether a path is a cache, an editor's backup or a .env file. A new one is never committed unless named."""
    parts = path.rstrip("/").split("/")
    if "venv" in parts and _IN_VENV.issuperset(parts[parts.index("venv") + 1 :][:1]):
        return True
    name = parts[-1]
    return is_env(name) or name.endswith((".pyc", ".swp", "~", PARTIAL)) or not _CACHES.isdisjoint(parts)


def is_under(path: str, folders: Iterable[str]) -> bool:
    return any(not folder or path == folder or path.startswith(folder + "/") for folder in folders)


def is_test(path: str) -> bool:
    """Whether a path is a test file by convention."""
    return re.search(_TEST, path) is not None


def is_prose(path: str) -> bool:
    return re.search(_PROSE, path) is not None


def is_runner_setting(path: str) -> bool:
    """Whether a test runner reads this file to learn what to run."""
    return re.fullmatch(_RUNNER_SETTINGS, path) is not None


def is_cache(path: str) -> bool:
    """Whether a tool wrote this for itself. Unlike other junk, it cannot hold anything that a person meant."""
    return re.search(r"(?:^|/)(?:__pycache__/|\.(?:pytest|mypy|ruff)_cache/|\.DS_Store$)", path) is not None


def is_dependency(path: str) -> bool:
    """Whether a package manager fills a folder of this name."""
    return path.rpartition("/")[2] in DEPENDENCIES


def is_scrap(path: str) -> bool:
    """Whether an ignored path is one that no test reads: junk, an editor's settings, a log or a report."""
    return is_junk(path) or re.search(_SCRAP, path) is not None


def is_installed(path: str) -> bool:
    """Whether a package manager put this here."""
    return not _INSTALLED.isdisjoint(path.split("/"))


def is_among(path: str, folders: Container[str]) -> bool:
    """Whether a path is under one of very many folders. Unlike `is_under`, it does not go through them all."""
    while path and path not in folders:
        path = path.rpartition("/")[0]
    return bool(path)
