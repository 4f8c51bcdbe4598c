"""Copy ignored files into a checkout that lacks them."""

import os
from collections.abc import Iterable, Iterator

from libhypo.disk.atomic import copy_file
from libhypo.disk.paths import confined

_LONG_AGO = 10**9  # seconds after 1970: before any source, and within what a zip file can hold


def files_in(root: str, path: str) -> Iterator[str]:
    """Yield the path if it is a file or a symlink, else those below it. Repositories' own folders are left out."""
    file = os.path.join(root, path)
    if os.path.islink(file) or os.path.isfile(file):
        yield path
    elif os.path.isdir(file) and os.access(file, os.R_OK | os.X_OK):
        for name in os.listdir(file):
            yield from files_in(root, f"{path}/{name}") if name != ".git" else ()


def copy_absent(source: str, target: str, paths: Iterable[str]) -> None:
    """Copy the files at or below `paths` that `target` lacks. They are dated long ago, so that a build remakes them."""
    for path in paths if source != target else ():
        origin, copy = confined(source, path), confined(target, path)
        if os.path.isdir(origin) and not os.path.islink(origin) and not os.path.lexists(copy):
            os.makedirs(copy)
        for name in files_in(source, path):
            if not os.path.lexists(os.path.join(target, name)):
                _copy(source, target, name)


def _copy(source: str, target: str, name: str) -> None:
    file, copy = os.path.join(source, name), confined(target, name)
    copy_file(file, copy)
    if os.path.islink(file) and (goal := os.readlink(file)).startswith(source + "/"):
        os.unlink(copy)
        os.symlink(target + goal[len(source) :], copy)
    os.utime(copy, (_LONG_AGO, _LONG_AGO), follow_symlinks=False)
