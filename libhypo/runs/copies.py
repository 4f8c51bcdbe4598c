"""Copy ignored files into a checkout that lacks them."""

import os
from collections.abc import Iterable
from contextlib import suppress

from libhypo.disk.atomic import copy_file
from libhypo.disk.paths import confined, files_in

_LONG_AGO = 10**9  # seconds after 1970: before any source, and within what a zip file can hold


def copy_absent(source: str, target: str, paths: Iterable[str]) -> None:
    """Copy the files at or below `paths` that `target` lacks. They are dated long ago, so that a build remakes them."""
    for path in paths if source != target else ():
        origin, copy = confined(source, path), confined(target, path)
        if os.path.isdir(origin) and not os.path.islink(origin) and not os.path.lexists(copy):
            os.makedirs(copy)
        for name in files_in(source, path):
            if not os.path.lexists(os.path.join(target, name)):
                _copy(source, target, name)


def copy_dates(source: str, target: str, files: Iterable[str]) -> None:
    """Give these files of `target` the time of the last change that they have in `source`, if both have them."""
    for name in files:
        with suppress(OSError):
            time, copy = os.lstat(f"{source}/{name}").st_mtime_ns, f"{target}/{name}"
            if os.lstat(copy).st_mtime_ns != time:
                os.utime(copy, ns=(time, time), follow_symlinks=False)


def _copy(source: str, target: str, name: str) -> None:
    file, copy = os.path.join(source, name), confined(target, name)
    copy_file(file, copy)
    if os.path.islink(file) and (goal := os.readlink(file)).startswith(source + "/"):
        os.unlink(copy)
        os.symlink(target + goal[len(source) :], copy)
    os.utime(copy, (_LONG_AGO, _LONG_AGO), follow_symlinks=False)
