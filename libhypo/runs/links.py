"""Share ignored things, such as .venv, with a checkout that lacks them."""

import os
from collections.abc import Iterable, Iterator

from libhypo.disk.paths import confined


def share_all(source: str, target: str, paths: Iterable[str]) -> None:
    """Make `paths` of the checkout `source` available in the checkout `target`."""
    paths = list(paths)
    # Node looks in the folders above, where it would find workspace links that lead to the other checkout.
    if not os.path.lexists(target + "/node_modules") and _has_workspaces(source, "node_modules"):
        paths.append("node_modules")
    for path in paths if source != target else ():
        confined(source, path)
        confined(target, path)
        _share(source, target, path)


def _share(source: str, target: str, path: str) -> None:
    origin, link = os.path.join(source, path), os.path.join(target, path)
    if not os.path.exists(origin) or (os.path.islink(link) and os.path.exists(link)):
        return
    if os.path.islink(link):  # the project was moved
        os.unlink(link)
    if os.path.basename(path) == "node_modules" and _has_workspaces(source, path):
        _mirror(origin, link, source, target)
    elif not os.path.lexists(link):
        os.makedirs(os.path.dirname(link), exist_ok=True)
        os.symlink(origin, link)


def _has_workspaces(source: str, path: str) -> bool:
    """Whether this node_modules links back to the checkout's own packages."""
    modules = os.path.join(source, path)
    return os.path.isdir(modules) and any(_workspace(entry, source) for entry in _packages(modules))


def _packages(modules: str) -> Iterator[str]:
    for entry in os.scandir(modules):
        if (entry.name.startswith("@") or entry.name == ".bin") and entry.is_dir(follow_symlinks=False):
            yield from (inner.path for inner in os.scandir(entry.path))
        else:
            yield entry.path


def _workspace(entry: str, source: str) -> str | None:
    """Return where in `source` a link leads, if to its own code."""
    if not os.path.islink(entry):
        return None
    inside = os.path.relpath(os.path.realpath(entry), source)
    return None if {"..", "node_modules"} & set(inside.split("/")) else inside


def _mirror(origin: str, copy: str, source: str, target: str) -> None:
    """Link each package on its own, so that workspace packages lead to `target`'s code."""
    for entry in _packages(origin):
        link = copy + entry[len(origin) :]
        if not os.path.lexists(link) and os.path.basename(entry) not in (".cache", ".vite", ".package-lock.json"):
            own = _workspace(entry, source)
            os.makedirs(os.path.dirname(link), exist_ok=True)
            os.symlink(os.path.join(target, own) if own else entry, link)
