"""Bring the files that follow from the ledger up to date, and never overwrite what a person wrote."""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from libhypo.ledger import files
from libhypo.ledger.layout import ASIDE, Layout
from libhypo.protocol.state import Round
from libhypo.topic.topic import Topic
from libhypo.views.pages import PAGE_VERSION, has_same_words, is_reworded, is_unedited, page_version, pages


def render(topic: Topic, rounds: Iterable[int], board: bool = True, log: bool = True) -> list[str]:
    """Write the board, the log and the pages of `rounds`. Return the names of the files that changed.

    If the board is not of the present version, every page is written.
    """
    rounds = list(rounds)
    if page_version((topic.read(topic.layout.board) or b"").decode(errors="replace")) == PAGE_VERSION:
        written = [name for name, wanted in pages(topic.state, rounds, board, log) if write_page(topic, name, wanted)]
    else:
        written = _convert(topic)
    for number in rounds:
        copies = {name: topic.read(source) for name, source in failed_fixes(topic.layout, topic.state.rounds[number])}
        for name, patch in copies.items():
            if patch is not None and (found := topic.read(name)) != patch:
                if found and files.tidy(found) not in copies.values():
                    _save_aside(topic, name, found)
                files.write(topic.root, topic.path(name), patch)
                written.append(name)
    return written


def _convert(topic: Topic) -> list[str]:
    """Write every page in the present version. The board goes last, so that the next write finishes after a crash."""
    (board, text), *others = pages(topic.state, topic.state.rounds)
    written = [name for name, wanted in others if write_page(topic, name, wanted, may_be_reworded=True)]
    return [board, *written] if write_page(topic, board, text) else written


def write_page(topic: Topic, name: str, wanted: str, may_be_reworded: bool = False) -> bool:
    """Write a page, first saving aside one that a person edited. Return False if it says that already."""
    found = topic.read(name)
    text = (found or b"").decode(errors="replace")
    if found is not None and has_same_words(text, wanted):
        return False
    if found and not (is_unedited(text, wanted) or (may_be_reworded and is_reworded(text, wanted))):
        _save_aside(topic, name, found)
    files.write(topic.root, topic.path(name), wanted.encode())
    return True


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
