"""Yield the texts that a file holds, one level into gzip and zip."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import Any

_LIMIT = 32 << 20  # of all that is unpacked
_CHUNK = 1 << 20
_OVERLAP = 8 << 10
_UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, OverflowError)  # cut short, damaged or encrypted


def texts_in(content: bytes) -> Iterator[str]:
    yield _text(content)
    room = _LIMIT
    for chunk in _unpacked(content):
        yield _text(chunk)
        if (room := room - max(len(chunk), 1024)) <= 0:
            return


def _text(content: bytes) -> str:
    return content.decode("utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8", "replace")


def _unpacked(content: bytes) -> Iterator[bytes]:
    """Yield overlapping chunks of what is packed, as far as it can be read."""
    if not content.startswith((b"\x1f\x8b", b"PK\3\4")):
        return
    import gzip
    import zipfile

    if content.startswith(b"\x1f\x8b"):
        yield from _chunks(lambda: gzip.GzipFile(fileobj=BytesIO(content)))
        return
    with suppress(zipfile.BadZipFile, *_UNREADABLE), zipfile.ZipFile(BytesIO(content)) as archive:
        for member in archive.infolist():
            if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile bounds only these
                yield from _chunks(partial(archive.open, member))


def _chunks(opened: Callable[[], Any]) -> Iterator[bytes]:
    from zipfile import BadZipFile
    from zlib import error

    chunk = b""
    with suppress(BadZipFile, error, *_UNREADABLE), opened() as file:
        while more := file.read1(_OVERLAP * 8):
            if len(chunk := chunk + more) >= _CHUNK:
                yield chunk
                chunk = chunk[-_OVERLAP:]
    yield chunk
