"""The environment in which a run uses the code of its own tree, and no other."""

import os
from collections.abc import Mapping, Sequence

_SHIM = os.path.join(os.path.dirname(__file__), "shim")
_SEARCH_PATHS = ("PATH", "NODE_PATH", "PERL5LIB", "RUBYLIB")
_INSTALLED = {"node_modules", "site-packages", ".venv", "venv"}


def run_environment(inherited: Mapping[str, str], root: str, others: Sequence[str]) -> dict[str, str]:
    """`others` are the other checkouts of the repository."""
    environment = dict(inherited)
    for name in _SEARCH_PATHS:
        if name in environment:
            environment[name] = os.pathsep.join(
                _own(entry, root, others) for entry in environment[name].split(os.pathsep)
            )
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, (_SHIM, environment.get("PYTHONPATH"))))
    environment.update(PYTHONDONTWRITEBYTECODE="1", HYPO_ROOT=root, HYPO_OTHER_ROOTS="\n".join(others))
    return environment


def _own(entry: str, root: str, others: Sequence[str]) -> str:
    """A search path entry in another checkout becomes its twin in this one, where there is one."""
    home = max((top for top in (root, *others) if (entry + "/").startswith(top + "/")), key=len, default=root)
    twin = root + entry[len(home) :]
    is_source = _INSTALLED.isdisjoint(entry[len(home) :].split("/"))
    return twin if home != root and is_source and os.path.isdir(twin) else entry


def drop_bytecode(root: str, paths: Sequence[str]) -> None:
    """Python trusts bytecode by size and whole seconds, so a quick edit of the same size can go unseen."""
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
