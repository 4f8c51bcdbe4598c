"""Remove a folder that other programs have written to."""

import os
from contextlib import suppress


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


def remove_unawaited(folder: str) -> None:
    """Have `rm` remove a folder, and then its parent if that is empty. It goes on after this program has ended."""
    script = '{ rm -rf "$1" || { chmod -R u+rwx "$1"; rm -rf "$1"; }; rmdir "${1%/*}"; } &'
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in range(3)]
    os.waitpid(os.posix_spawnp("sh", ["sh", "-c", script, "sh", folder], os.environ, file_actions=quiet), 0)
