"""Bring the files that follow from the ledger up to date, and never overwrite what a person wrote."""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from libhypo.ledger import files
from libhypo.ledger.layout import ASIDE, Layout
from libhypo.protocol.state import Round, State
from libhypo.topic.probes import SHIELD
from libhypo.topic.topic import Topic
from libhypo.topic.tracked_folder import TrackedFolder
from libhypo.views.pages import PAGE_VERSION, has_same_words, is_reworded, is_unedited, page_version, pages

_ATTRIBUTES = """*.patch -text whitespace=-trailing-space,-space-before-tab
*.diff -text whitespace=-trailing-space,-space-before-tab
*.md whitespace=-trailing-space,-space-before-tab
*-probes/** -text
*-proofs/** -text
*-decisions.tsv merge=union
"""
# A forge folds these. That leaves the story, and what people wrote: their probes, and any file of their own.
_GENERATED = (
    *("*-ledger.jsonl", "/*-board.md", "/*-log.md", "/*-trace.md", "/*-decisions.tsv"),
    *("*-verdicts/**", "*-proofs/**", "*-probes/failed-fixes/**", "/.gitattributes", *(f"/{name}" for name in SHIELD)),
)


def _write_attributes(folder: TrackedFolder) -> None:
    """Add the lines that the file lacks. They go first, so that a person's own lines win."""
    found = folder.read(".gitattributes") or b""
    wanted = (_ATTRIBUTES + "".join(f"{pattern} linguist-generated\n" for pattern in _GENERATED)).encode()
    lacking = (line + b"\n" for line in wanted.splitlines() if line not in found.splitlines())
    folder.write(".gitattributes", b"".join(lacking) + found)


def render(folder: TrackedFolder, state: State, rounds: Iterable[int]) -> None:
    """Write the story, the board, the log and the pages of `rounds`; every page, if the board is of another version."""
    layout, rounds = folder.topic.layout, list(rounds)
    is_converting = page_version((folder.read(layout.board) or b"").decode(errors="replace")) != PAGE_VERSION
    if is_converting or not folder.has(".gitattributes"):
        _write_attributes(folder)
    board, *others = pages(state, state.rounds if is_converting else rounds)
    for name, wanted in others:
        write_page(folder, name, wanted, is_converting)
    write_page(folder, *board)  # last, so that the next write finishes a conversion after a crash
    for number in rounds:
        copies = {name: folder.read(source) for name, source in failed_fixes(layout, state.rounds[number])}
        for name, patch in copies.items():
            if patch is not None and (found := folder.read(name)) != patch:
                if found and files.tidy(found) not in (*copies.values(), *folder.before.values()):
                    _save_aside(folder.topic, name, found)
                folder.write(name, patch)


def write_page(folder: TrackedFolder, name: str, wanted: str, may_be_reworded: bool = False) -> None:
    """Write a page, unless it says that already. One that a person edited is first saved aside."""
    found = folder.read(name)
    text = (found or b"").decode(errors="replace")
    if found is not None and has_same_words(text, wanted):
        return
    if found and not (is_unedited(text, wanted) or (may_be_reworded and is_reworded(text, wanted))):
        _save_aside(folder.topic, name, found)
    folder.write(name, wanted.encode())


def failed_fixes(layout: Layout, round_: Round) -> Iterator[tuple[str, str]]:
    """Yield (name under failed-fixes, the recorded patch that it copies). The last has no attempt number."""
    patches = {number: round_.attempts[number - 1].data["patch"]["path"] for number, _ in round_.failed}
    for event in round_.of_kind("retract"):
        if "patch" in event.data:
            patches[event.data["attempt"]] = event.data["patch"]["path"]
    for number, source in patches.items():
        yield layout.failed_fix(round_.name, "" if number == max(patches) else f"-attempt{number}"), source


def _save_aside(topic: Topic, name: str, content: bytes) -> None:
    aside = topic.path(name) + ASIDE + sha256(content).hexdigest()[:8]
    files.write(topic.root, aside, content, durable=True)
    topic.listener.notice(f"{name} was edited by hand, and is made from the ledger. Your version is saved as {aside}")
