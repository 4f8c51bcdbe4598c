"""File evidence that the tool did not make itself."""

import os
import re
from collections.abc import Sequence

from libhypo.errors import UsageError
from libhypo.ledger import files
from libhypo.protocol import rules
from libhypo.protocol.events import Event, Proof, Stored
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing

PROOF_LIMIT = 64 << 20
_PAGES = (".md", ".markdown", ".rst", ".ipynb")  # a documentation build would take these for its own


def name_with_checksum(path: str, checksum: str) -> str:
    """Return where a file goes when another one has its name."""
    stem, suffix = os.path.splitext(path)
    return f"{stem}-{checksum[:8]}{suffix}"


def _content(topic: Topic, path: str) -> bytes:
    if not os.path.isfile(path):
        raise UsageError(
            "no-file", f"{path} is not a file", "name each file of the proof: git hypo proof FILE… --purpose P"
        )
    if os.path.getsize(path) > PROOF_LIMIT:
        raise UsageError(
            "proof-too-large",
            f"{path} is over the limit of {PROOF_LIMIT >> 20} MiB",
            "file the part that matters, or compress it",
        )
    with open(path, "rb") as file:
        content = file.read()
    if b"\0" in content:
        return content
    return topic.redactor.output(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def store_proofs(draft: Draft, paths: Sequence[str], purpose: str) -> list[Stored]:
    topic = draft.topic
    folder = "-".join(purpose.split())
    if not re.fullmatch(r"[^\W_][\w.-]{0,59}", folder):
        raise UsageError(
            "bad-purpose", f"{purpose!r} cannot name a folder", "use a word or two, as in: --purpose screenshots"
        )
    rules.allow(topic.state, "proof")
    stored = []
    for path, content in [(path, _content(topic, path)) for path in paths]:
        name = re.sub(r"[\x00-\x1f\x7f#?%\\\ud800-\udfff]|^\.", "_", os.path.basename(path))
        name += ".txt" if name.lower().endswith(_PAGES) else ""
        name = topic.layout.proof(topic.state.node(topic.state.filing_round), folder, name)
        taken = topic.read(name)
        is_free = name not in topic.state.files and os.path.realpath(path) == topic.checkout.path(topic.path(name))
        stored.append(
            draft.store(
                name if is_free or taken in (None, content) else name_with_checksum(name, files.checksum(content)),
                content,
            )
        )
    return stored


def file_proofs(topic: Topic, paths: Sequence[str], purpose: str) -> Event:
    with writing(topic) as draft:
        return draft.add(
            "proof", Proof(round=topic.state.filing_round, purpose=purpose, files=store_proofs(draft, paths, purpose))
        )
