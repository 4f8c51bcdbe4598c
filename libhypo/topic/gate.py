"""The one gate for the files that the tool commits for the record. What may not pass stays in the journal."""

import shlex

from libhypo.protocol.events import Local, Stored
from libhypo.topic.topic import Topic

SIZE_LIMIT = 5 << 20
REASONS: dict[Local, str] = {
    "secret": "it holds a secret",
    "kept-out": "it holds content that is kept out of git",
    "size": f"it is over {SIZE_LIMIT >> 20} MiB",
    "rewritten": "a hook rewrites it",
    "withheld": "it was withheld",
}


def why_local(topic: Topic, content: bytes) -> Local | None:
    """Return why a file with this content may not be committed, if it may not."""
    if len(content) > SIZE_LIMIT:
        return "size"
    return "secret" if topic.redactor.secret_in(content) else None


def restore_command(topic: Topic, name: str) -> str:
    return f"git hypo restore -t {topic.dated} {shlex.quote(name)}"


def stand_in(topic: Topic, file: Stored) -> bytes:
    """Return what the archive has in place of a local file, so that links to it still lead somewhere."""
    return (
        f"This file is local: {REASONS[file['local']]}.\n"
        f"The clone that recorded it has it whole. There, run:\n\n    {restore_command(topic, file['path'])}\n"
    ).encode()
