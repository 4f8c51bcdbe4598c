"""Replace a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

PARTIAL = ".git-hypo-partial"  # the ending of a file that a crash left half written


@contextmanager
def _replacing(path: str, stem: str) -> Iterator[str]:
    """Yield a free name beside `path`. The file that is made under it then takes the place of `path`."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    partial = f"{os.path.dirname(path)}/.{stem}{PARTIAL}"
    try:
        if os.path.lexists(partial):
            os.unlink(partial)
        yield partial
        os.replace(partial, path)
    finally:
        if os.path.lexists(partial):
            os.unlink(partial)


def replace_file(
    path: str, content: bytes, mode: int | None = None, executable: bool = False, durable: bool = False
) -> None:
    """Write a file. Without a `mode`, the umask decides. A `durable` write also outlasts a power cut."""
    with _replacing(path, os.urandom(6).hex()) as partial:
        descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o777 if executable else 0o666)
        with open(descriptor, "wb") as file:
            if mode is not None:
                os.fchmod(descriptor, mode | 0o100 if executable else mode)
            file.write(content)
            if durable:
                file.flush()
                os.fsync(descriptor)


def copy_file(source: str, target: str) -> None:
    """Copy a file with its mode, or a symlink. Doing it again after a crash leaves nothing behind."""
    import shutil

    with _replacing(target, "copy") as partial:
        shutil.copy(source, partial, follow_symlinks=False)
