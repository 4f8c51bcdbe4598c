"""Remove a folder that other programs have written to."""

import os
from collections.abc import Sequence
from contextlib import suppress

_THREADS = 8


def remove_all(path: str) -> None:
    """Remove a path with all that is below it, read-only folders too. No symlink is followed, and nothing is raised."""
    import shutil

    if os.path.islink(path) or not os.path.isdir(path):
        with suppress(OSError):
            os.unlink(path)
        return
    shutil.rmtree(path, ignore_errors=True)
    if os.path.lexists(path):
        _open_up(path)
        for folder, names, _ in os.walk(path):
            for name in names:
                _open_up(f"{folder}/{name}")
        shutil.rmtree(path, ignore_errors=True)


def _open_up(folder: str) -> None:
    if not os.path.islink(folder):
        with suppress(OSError):
            os.chmod(folder, 0o700)


def remove_large(folders: Sequence[str]) -> None:
    """Remove folders as `remove_all` does, but with threads, since freeing blocks mostly waits for the disk."""
    from concurrent.futures import ThreadPoolExecutor

    def inside(paths: Sequence[str]) -> list[str]:
        found: list[str] = []
        for path in paths:
            with suppress(OSError):
                found += [] if os.path.islink(path) else [f"{path}/{name}" for name in os.listdir(path)]
        return found

    with ThreadPoolExecutor(_THREADS) as threads:
        list(threads.map(remove_all, inside(inside(folders))))
    for folder in folders:
        remove_all(folder)
