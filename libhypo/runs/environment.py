"""The environment in which a run uses the code of its own tree, and no other."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence

from libhypo.disk.paths import root_of
from libhypo.source.path_kinds import is_installed

SHIM = os.path.join(os.path.dirname(__file__), "shim")
_SEARCH_PATHS = ("PATH", "NODE_PATH", "PERL5LIB", "RUBYLIB")
_UPWARDS = r"""(?<![\w./$})-])(?:\.\./)+[^\s'";:&|)]+"""
_SETS_PATH = r"(?:^|[;&|(\n])\s*(?:(?:env|export)\s+)?(?:\w+=\S*\s+)*?PYTHONPATH=(?=[^\s;])"


def run_environment(inherited: Mapping[str, str], root: str, others: Sequence[str]) -> dict[str, str]:
    """Return the environment of a run in `root`. `others` are the other checkouts of the repository."""
    environment = dict(inherited)
    environment.pop("PYTEST_CURRENT_TEST", None)  # the run's own pytest is no test's child, even if this program is
    for name in _SEARCH_PATHS:
        if name in environment:
            environment[name] = os.pathsep.join(
                _own(entry, root, others) for entry in environment[name].split(os.pathsep)
            )
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, (SHIM, environment.get("PYTHONPATH"))))
    environment.update(PYTHONDONTWRITEBYTECODE="1", HYPO_ROOT=root, HYPO_OTHER_ROOTS="\n".join(others))
    if os.path.islink(root + "/.venv"):
        environment["UV_NO_SYNC"] = "1"  # `uv run` would point the user's environment at this checkout
    return environment


def _own(entry: str, root: str, others: Sequence[str]) -> str:
    """Return a search path entry, moved from another checkout to this one if that has the folder."""
    home = root_of(entry, (root, *others)) or root
    twin = root + entry[len(home) :]
    is_source = not is_installed(entry[len(home) :])
    return twin if home != root and is_source and os.path.isdir(twin) else entry


def anchored(argv: Sequence[str], home: str, cwd: str) -> list[str]:
    """Return the arguments with each `../` path made absolute that leads out of the checkout `home`, from its `cwd`."""

    def absolute(match: re.Match[str]) -> str:
        path = os.path.normpath(os.path.join(home, cwd, match[0]))
        is_plain = match[0] == match.string or shlex.quote(path) == path
        is_outside = not root_of(path, [home]) and os.path.lexists(path)
        return path if is_plain and is_outside and not re.search(r"\b(?:cd|pushd)\s", match.string) else match[0]

    return [re.sub(_UPWARDS, absolute, word) for word in argv]


def with_shim(argv: Sequence[str]) -> list[str]:
    """Return the arguments with the shim in front of any PYTHONPATH that they set, which would drop it."""
    if not any("PYTHONPATH=" in word for word in argv):
        return list(argv)
    if os.path.basename(argv[0]) == "env":
        return [re.sub(r"^PYTHONPATH=(?=.)", lambda match: f"{match[0]}{SHIM}:", word) for word in argv]
    return [
        re.sub(_SETS_PATH, lambda match: f"{match[0]}{shlex.quote(SHIM)}:", word)
        if before == "-c" and argv[0].endswith("sh")
        else word
        for before, word in zip(["", *argv], argv, strict=False)
    ]


def drop_bytecode(root: str, paths: Sequence[str]) -> None:
    """Delete these files' bytecode. Python trusts it by size and whole seconds, so a quick edit can go unseen."""
    stems: dict[str, set[str]] = {}
    for path in paths:
        if path.endswith(".py"):
            folder, name = os.path.split(os.path.join(root, path))
            stems.setdefault(folder + "/__pycache__", set()).add(name[:-3])
    for cache, names in stems.items():
        if os.path.realpath(cache) == cache and os.access(cache, os.W_OK):
            for entry in os.scandir(cache):
                if entry.name.endswith(".pyc") and entry.name.partition(".")[0] in names:
                    os.unlink(entry.path)
