"""Share ignored things, such as .venv, with a checkout that lacks them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from libhypo.disk.paths import confined

_OWN_TO_EACH = (".cache", ".vite", ".vite-temp", ".package-lock.json")  # in node_modules


def share_all(source: str, target: str, paths: Iterable[str]) -> None:
    """Make `paths` of the checkout `source` available in the checkout `target`."""
    for path in paths if source != target else ():
        confined(source, path)
        confined(target, path)
        _share(source, target, path)


def unshare(source: str, target: str, path: str) -> None:
    """Take back what `share_all` made. What was installed in `target` since then stays."""
    link = confined(target, path)
    if source == target or not os.path.lexists(link):
        return
    if os.path.islink(link):
        os.unlink(link)
    elif _is_modules(link):
        for entry in list(_packages(link)):
            if os.path.islink(entry) and os.path.isabs(os.readlink(entry)):
                os.unlink(entry)
        for folder in (*(entry.path for entry in os.scandir(link)), link):
            with suppress(OSError):
                os.rmdir(folder)


def _is_modules(path: str) -> bool:
    return os.path.basename(path) == "node_modules" and os.path.isdir(path)


def _share(source: str, target: str, path: str) -> None:
    origin, link = os.path.join(source, path), os.path.join(target, path)
    if not os.path.exists(origin) or (os.path.islink(link) and os.path.exists(link)):
        return
    if os.path.islink(link):  # the project was moved
        os.unlink(link)
    if _is_modules(origin):
        _mirror(origin, link, source, target)
    elif not os.path.lexists(link):
        os.makedirs(os.path.dirname(link), exist_ok=True)
        os.symlink(origin, link)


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
    """Link each package on its own. Workspaces then lead to `target`'s code, and `npm ci` removes only links."""
    os.makedirs(copy, exist_ok=True)
    for entry in _packages(origin):
        link = copy + entry[len(origin) :]
        if not os.path.exists(link) and os.path.basename(entry) not in _OWN_TO_EACH:
            own = _workspace(entry, source)
            if os.path.islink(link):
                os.unlink(link)
            os.makedirs(os.path.dirname(link), exist_ok=True)
            os.symlink(os.path.join(target, own) if own else entry, link)
