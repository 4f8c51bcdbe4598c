"""A recorded patch, as someone would want to read it."""

import re

from libhypo.errors import Failed
from libhypo.git.objects import FILE, Entry
from libhypo.protocol.events import Stored
from libhypo.topic.topic import Topic


def _text_hunks(topic: Topic, section: bytes) -> bytes:
    """Return hunks for text that a patch holds as binary (CRLF, trailing spaces), if this checkout has its objects."""
    from libhypo.git.hunks import hunks

    ids = re.search(rb"(?m)^index ([0-9a-f]+)\.\.([0-9a-f]+)", section)
    entries = [Entry.of(FILE, oid.decode()) for oid in (ids.groups() if ids else (b"", b""))]
    try:
        blobs = topic.sources.reader.blobs(entries)
    except Failed:
        return b"(held as binary: read the file)\n"
    old, new = (blobs[entry] for entry in entries)
    if b"\0" in old or b"\0" in new:
        return b"(binary)\n"
    lines = old.split(b"\n")
    return b"".join(
        line.rstrip(b"\r\n") + b"\n"
        for hunk in hunks(old, new)
        for line in (
            b"@@ -%d @@" % (hunk.start + 1),
            *(b"-" + line for line in lines[hunk.start : hunk.end]),
            *(b"+" + line for line in hunk.lines),
        )
    )


def readable_diff(topic: Topic, patch: Stored) -> str:
    content = topic.read(patch["path"])
    if content is None:
        return f"(the patch is missing: {topic.path(patch['path'])})"
    parts = []
    for section in re.split(rb"(?m)^(?=diff --git )", content.removesuffix(b"# end of patch\n")):
        head, mark, body = (re.split(rb"(?m)^(@@|GIT binary patch$)", section, maxsplit=1) + [b"", b""])[:3]
        parts.append(re.sub(rb"(?m)^(?:index|---|\+\+\+) .*\n", b"", head))
        parts.append(_text_hunks(topic, head) if mark.startswith(b"GIT") else mark + body)
    return b"".join(parts).decode(errors="replace")
