"""Read and write below a root that may have been cloned from anyone."""

import os
import re
import stat
from collections.abc import Iterable

from libhypo.disk.atomic import replace_file
from libhypo.disk.paths import confined
from libhypo.errors import Damaged, Failed

_SETTINGS_READ = 1 << 20


def read(root: str, relative: str, limit: int) -> bytes | None:
    """Return a regular file's content, or None if there is no such file."""
    path = confined(root, relative)
    try:
        facts = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISREG(facts.st_mode):
        raise Damaged(
            "not-a-file",
            f"{relative} is a symlink or a folder, where a file belongs",
            "remove it, or restore the file from git",
        )
    if facts.st_size > limit:
        raise Failed("too-large", f"{relative} is over the limit of {limit >> 20} MiB", "restore the file from git")
    with open(path, "rb") as file:
        return file.read()


def write(root: str, relative: str, content: bytes, durable: bool = False) -> None:
    replace_file(confined(root, relative), content, durable=durable)


def tidy(content: bytes) -> bytes:
    """Return the text as whitespace and end-of-file fixers leave it."""
    text = b"\n".join(line.rstrip() for line in content.splitlines()).rstrip()
    return text + b"\n" if text else b""


def checksum(content: bytes) -> str:
    """Return the SHA-256. Text is tidied first, so that CRLF or a whitespace fixer is not taken for tampering."""
    from hashlib import sha256

    return sha256(content if b"\0" in content else tidy(content)).hexdigest()


def name_with_checksum(path: str, checksum: str) -> str:
    """Return where a file goes when another one has its name."""
    stem, suffix = os.path.splitext(path)
    return f"{stem}-{checksum[:8]}{suffix}"


def mentions(root: str, names: Iterable[str], pattern: bytes) -> bool:
    """Whether any of these settings files of a project matches the pattern."""
    for path in (os.path.join(root, name) for name in names):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                if re.search(pattern, file.read(_SETTINGS_READ)):
                    return True
    return False
