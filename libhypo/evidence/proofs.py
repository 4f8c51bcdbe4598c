"""File evidence that the tool did not make itself."""

import os
import re
from collections.abc import Sequence

from libhypo.disk.paths import root_of
from libhypo.errors import UsageError
from libhypo.git.checkout import open_checkout
from libhypo.ledger import files
from libhypo.ledger.layout import hidden_from_jekyll
from libhypo.protocol import rules
from libhypo.protocol.events import Event, Proof, Stored
from libhypo.source.kept_out import partly_kept_out
from libhypo.source.path_kinds import is_secret_file
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing

PROOF_LIMIT = 64 << 20
# Unlike a log or a screenshot, an ignored file of this kind is no output.
_SETTINGS = (
    r"(?i)\.(?:ya?ml|toml|ini|cfg|conf|properties|local)$"
    r"|(?:config|settings|local)[^/]*\.(?:json|py|[jt]s|rb|php|xml)$"
)
# A documentation build would take these for its own.
_PAGES = (".md", ".markdown", ".mdown", ".mkdown", ".mkdn", ".mkd", ".rst", ".ipynb")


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


def _name(topic: Topic, path: str) -> str:
    return re.sub(r"\[redacted[:\w]*\]", "redacted", topic.redactor.output(os.path.basename(path)))


def _is_kept_out(topic: Topic, path: str) -> bool:
    """Whether a file is a store of secrets, ignored settings, or one that git may see only in part."""
    real = os.path.realpath(path)
    root = root_of(real, (tree.root for tree in topic.worktrees))
    inside = real[len(root) + 1 :]
    if not root or is_secret_file(inside):
        return is_secret_file(inside)
    checkout = open_checkout(root)
    is_ignored = re.search(_SETTINGS, inside) and checkout.exact.ask("check-ignore", "--", "./" + inside) is not None
    return bool(is_ignored or partly_kept_out(checkout, [inside]))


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
        name = re.sub(r"[\x00-\x1f\x7f#?%\\\ud800-\udfff]|^\.", "_", _name(topic, path))
        name += ".txt" if name.lower().endswith(_PAGES) else ""
        name = topic.layout.proof(topic.state.node(topic.state.filing_round), folder, hidden_from_jekyll(name, content))
        taken = topic.read(name)
        is_free = name not in topic.state.files and os.path.realpath(path) == topic.checkout.path(topic.path(name))
        stored.append(
            draft.store(
                name
                if is_free or taken in (None, content)
                else files.name_with_checksum(name, files.checksum(content)),
                content,
                "kept-out" if _is_kept_out(topic, path) else None,
            )
        )
    return stored


def file_proofs(topic: Topic, paths: Sequence[str], purpose: str) -> Event:
    with writing(topic) as draft:
        return draft.add(
            "proof", Proof(round=topic.state.filing_round, purpose=purpose, files=store_proofs(draft, paths, purpose))
        )
